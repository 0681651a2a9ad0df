/* For loops outside the backends that gain from AVX2 and FMA. Both forms of a function give the same bits. */
#ifndef SK_CORE_WIDE_H
#define SK_CORE_WIDE_H

#include "core/portable.h"

/* Begins the definition of a static void function, which is compiled twice. Calls choose by the processor.
 *     SK_WIDE(scale, (float *x, int n), (x, n)) { ... } */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#ifdef __x86_64__
#define SK_WIDE(name, parameters, arguments)                                  \
    static inline __attribute__((always_inline)) void name##_body parameters; \
    __attribute__((target("avx2,fma"))) static void name##_avx2 parameters {  \
        name##_body arguments;                                                \
    }                                                                         \
    static void name parameters {                                             \
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))  \
            name##_avx2 arguments;                                            \
        else                                                                  \
            name##_body arguments;                                            \
    }                                                                         \
    static inline __attribute__((always_inline)) void name##_body parameters
#else
#define SK_WIDE(name, parameters, arguments) static void name parameters
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
