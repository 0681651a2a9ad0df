/* What lets one source serve C, CUDA and the vectoriser. */
#ifndef SK_CORE_PORTABLE_H
#define SK_CORE_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A function that gives the same bits on the host and on the device. */
#ifdef __CUDACC__
#define SK_RULE static __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__) /* inlined, it would take minutes to build */
#define SK_RULE static inline
#else
#define SK_RULE static inline __attribute__((always_inline))
#endif

/* The words in a SIMD vector. The build sets it for the files that run in lanes. */
#ifndef SK_WIDTH
#define SK_WIDTH 1
#endif

/* A loop over n lanes, a multiple of SK_WIDTH, whose passes are independent and have no branches. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#if SK_WIDTH > 1
#ifdef __clang__ /* it would unroll so short a loop first, and then leave it scalar */
#define SK_VECTORISE _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define SK_VECTORISE _Pragma("omp simd")
#endif
#define SK_EACH(i, n)                                                                        \
    for (ptrdiff_t i##_first = 0, i##_end = (n); i##_first < i##_end; i##_first += SK_WIDTH) \
    SK_VECTORISE for (ptrdiff_t i = i##_first; i < i##_first + SK_WIDTH; i++)
#else
#define SK_EACH(i, n) for (int i = 0, i##_end = (n) > 0; i < i##_end; i++)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __CUDA_ARCH__
#define SK_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SK_UNROLL
#else
#define SK_UNROLL _Pragma("GCC unroll 10")
#endif

/* For a short loop, which a GPU's compiler would unroll so far as to cost registers, and more than it saves.
 */
#ifdef __CUDA_ARCH__
#define SK_PRAGMA(words) _Pragma(#words)
#define SK_UNROLL_ON_GPU(times) SK_PRAGMA(unroll times)
#else
#define SK_UNROLL_ON_GPU(times)
#endif

/* Returns its integer, but hides that from a GPU's compiler. Values derived from it are then recomputed where
 * they are used, and not hoisted out of a loop to hold registers throughout. */
#ifdef __CUDA_ARCH__
template <class T> SK_RULE T sk_afresh(T value) {
    if constexpr (sizeof value == 8)
        asm volatile("" : "+l"(value));
    else
        asm volatile("" : "+r"(value));
    return value;
}
#else
#define sk_afresh(value) (value)
#endif

#ifdef __cplusplus
#define SK_BEGIN_C extern "C" {
#define SK_END_C }
#else
#define SK_BEGIN_C
#define SK_END_C
#endif

#define SK_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#define SK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define SK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SK_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define SK_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define SK_ROUND_UP(n, step) (((n) + (step)-1) / (step) * (step))

enum { SK_NONE = -1 };

#endif
