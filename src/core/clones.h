/* For a loop outside the kernels that spends its time in core/maths.h. The baseline of x86-64 calls the maths
 * library for each fmaf, so this builds the function again with the instruction. The bits are the same. */
#ifndef SK_CORE_CLONES_H
#define SK_CORE_CLONES_H

#ifdef __x86_64__
#define SK_ALSO_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define SK_ALSO_WITH_FMA
#endif

#endif
