/* Vectors of SK_WIDTH words, as GCC's vector types. Only what those types cannot say has a form for each
 * instruction set, and any width also builds with none. */
#ifndef SK_CORE_SIMD_H
#define SK_CORE_SIMD_H

#include "core/maths.h"

#if SK_WIDTH == 16 && defined(__AVX512F__)
#define SK_AVX512
#include <immintrin.h>
#elif SK_WIDTH == 8 && defined(__AVX2__)
#define SK_AVX2
#include <immintrin.h>
#elif SK_WIDTH == 4 && defined(__SSE2__)
#define SK_SSE2
#include <emmintrin.h>
#elif SK_WIDTH == 4 && defined(__aarch64__)
#define SK_NEON
#include <arm_neon.h>
#endif

typedef float sk_floats __attribute__((vector_size(4 * SK_WIDTH)));
typedef int32_t sk_ints __attribute__((vector_size(4 * SK_WIDTH))); /* a comparison gives -1 or 0 */
typedef uint32_t sk_words __attribute__((vector_size(4 * SK_WIDTH)));

/* The vectors that hold 32 words. */
enum { SK_VECTORS_OF_32 = 32 / SK_WIDTH };

SK_RULE sk_ints sk_load(const void *from) {
    sk_ints v;
    memcpy(&v, from, sizeof v);
    return v;
}

SK_RULE void sk_store(void *to, sk_ints v) {
    memcpy(to, &v, sizeof v);
}

SK_RULE sk_ints sk_splat(int32_t value) {
    return (sk_ints){0} + value;
}

SK_RULE sk_floats sk_splat_float(float value) {
    return (sk_floats)sk_splat((int32_t)sk_bits(value));
}

/* 0, 1, 2, ... */
SK_RULE sk_ints sk_lane_numbers(void) {
    return sk_load((const int32_t[16]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

/* Starts to fetch some bytes, from `offset` on. They need not exist. */
SK_RULE void sk_prefetch(const void *base, size_t offset, size_t bytes) {
    SK_UNROLL
    for (size_t line = 0; line < bytes; line += 64)
        __builtin_prefetch(
            (const void *)((uintptr_t)base + offset + line)); /* NOLINT(performance-no-int-to-ptr) */
}

/* Vector v of the sequence that some runs of eight words make, laid end to end. */
SK_RULE sk_ints sk_load_runs(const uint32_t *const *runs, int v) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)runs[2 * v])),
                                       _mm256_loadu_si256((const void *)runs[2 * v + 1]), 1);
#elif SK_WIDTH == 16
    sk_ints both;
    for (int i = 0; i < SK_WIDTH; i++) both[i] = (int32_t)runs[2 * v + i / 8][i % 8];
    return both;
#else
    return sk_load(runs[v * SK_WIDTH / 8] + v * SK_WIDTH % 8);
#endif
}

SK_RULE sk_ints sk_gather(const void *words, sk_ints at) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_i32gather_epi32((__m512i)at, words, 4);
#else
    sk_ints found;
    for (int i = 0; i < SK_WIDTH; i++) found[i] = ((const int32_t *)words)[at[i]];
    return found;
#endif
}

/* Lane i gets words[at[i] & 31]. Only AVX-512 is quick at this. */
SK_RULE sk_ints sk_look_up(const void *words, sk_ints at) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_permutex2var_epi32((__m512i)sk_load(words), (__m512i)at,
                                              (__m512i)sk_load((const int *)words + 16));
#else
    return sk_gather(words, at & 31);
#endif
}

/* The four bytes from each of `at` on. */
SK_RULE sk_ints sk_gather_bytes(const uint8_t *bytes, sk_ints at) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_i32gather_epi32((__m512i)at, bytes, 1);
#else
    _Alignas(64) int32_t found[SK_WIDTH];
    for (int i = 0; i < SK_WIDTH; i++) memcpy(&found[i], bytes + at[i], sizeof *found);
    return sk_load(found);
#endif
}

/* The lanes of a vector that has just been stored. Loading them is quicker than taking the vector apart,
 * which a compiler would do if it knew that they are the same. */
SK_RULE const uint32_t *sk_stored_lanes(const void *vector) {
    __asm__ volatile("" : "+r"(vector));
    return vector;
}

SK_RULE sk_floats sk_fma(sk_floats a, sk_floats b, sk_floats c) {
#if defined(SK_AVX512)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(SK_AVX2)
    return _mm256_fmadd_ps(a, b, c);
#elif defined(SK_NEON)
    return vfmaq_f32(c, a, b);
#else
    for (int i = 0; i < SK_WIDTH; i++) c[i] = fmaf(a[i], b[i], c[i]);
    return c;
#endif
}

/* Lane by lane: a < b ? yes : no. */
SK_RULE sk_ints sk_if_less(sk_ints a, sk_ints b, sk_ints yes, sk_ints no) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_mask_mov_epi32((__m512i)no, _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b),
                                          (__m512i)yes);
#elif defined(SK_AVX2)
    return (sk_ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)(a < b));
#else
    return (yes & (a < b)) | (no & ~(a < b));
#endif
}

SK_RULE sk_ints sk_if_equal(sk_ints a, sk_ints b, sk_ints yes, sk_ints no) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_mask_mov_epi32((__m512i)no, _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b),
                                          (__m512i)yes);
#elif defined(SK_AVX2)
    return (sk_ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)(a == b));
#else
    return (yes & (a == b)) | (no & ~(a == b));
#endif
}

/* Lane by lane: a < b ? bits | more : bits, without sign. */
SK_RULE sk_ints sk_or_if_below(sk_ints bits, sk_ints more, sk_words a, sk_words b) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_mask_or_epi32((__m512i)bits, _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b),
                                         (__m512i)bits, (__m512i)more);
#else
    return bits | (more & (a < b));
#endif
}

/* Lane by lane: count + (a < b). */
SK_RULE sk_ints sk_count_less(sk_ints count, sk_ints a, sk_ints b) {
#if defined(SK_AVX512)
    return sk_if_less(a, b, (sk_ints)((sk_words)count + 1), count);
#else
    return (sk_ints)((sk_words)count - (sk_words)(a < b));
#endif
}

SK_RULE sk_ints sk_min(sk_ints a, sk_ints b) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif defined(SK_AVX2)
    return (sk_ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return sk_if_less(a, b, a, b);
#endif
}

SK_RULE sk_ints sk_max(sk_ints a, sk_ints b) {
#if defined(SK_AVX512)
    return (sk_ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif defined(SK_AVX2)
    return (sk_ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return sk_if_less(a, b, b, a);
#endif
}

/* A vector with two numbers in each lane. */
typedef int16_t sk_shorts __attribute__((vector_size(4 * SK_WIDTH)));
typedef uint16_t sk_halves __attribute__((vector_size(4 * SK_WIDTH))); /* its sums wrap */

/* The high halves of two words. */
SK_RULE sk_halves sk_halves_of(sk_ints first, sk_ints second) {
    return (sk_halves)((sk_ints)((sk_words)first >> 16) | (second & ~0xffff));
}

/* The signed product over 2^16, rounded down. */
SK_RULE sk_halves sk_times_high(sk_halves a, sk_halves b) {
#if defined(SK_AVX512)
    return (sk_halves)_mm512_mulhi_epi16((__m512i)a, (__m512i)b);
#elif defined(SK_AVX2)
    return (sk_halves)_mm256_mulhi_epi16((__m256i)a, (__m256i)b);
#elif defined(SK_SSE2)
    return (sk_halves)_mm_mulhi_epi16((__m128i)a, (__m128i)b);
#else
    typedef int32_t wide __attribute__((vector_size(8 * SK_WIDTH)));
    return __builtin_convertvector(
        __builtin_convertvector((sk_shorts)a, wide) * __builtin_convertvector((sk_shorts)b, wide) >> 16,
        sk_halves);
#endif
}

/* Shifts even numbers down, and sets their top bits by a comparison's result. That is a mean, rounded up. */
SK_RULE sk_halves sk_shift_in(sk_halves bits, sk_shorts holds) {
#if defined(SK_AVX2)
    return (sk_halves)_mm256_avg_epu16((__m256i)bits, (__m256i)holds);
#else
    return bits >> 1 | ((sk_halves)holds & 0x8000);
#endif
}

/* A bit for each lane in which a < b. */
SK_RULE uint32_t sk_lanes_less(sk_ints a, sk_ints b) {
#if defined(SK_AVX512)
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
#elif defined(SK_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)(a < b));
#elif defined(SK_NEON)
    return (uint32_t)vaddvq_s32((a < b) & (sk_ints){1, 2, 4, 8});
#else
    uint32_t bits = 0;
    for (int i = 0; i < SK_WIDTH; i++) bits |= (uint32_t)(a[i] < b[i]) << i;
    return bits;
#endif
}

/* A bit for each of 32 words that is above `most`, in an order that sk_word_of_bit undoes. */
SK_RULE uint32_t sk_bits_above(const sk_ints a[SK_VECTORS_OF_32], sk_ints most) {
#if defined(SK_AVX2)
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_packs_epi16(_mm256_packs_epi32((__m256i)(a[0] > most), (__m256i)(a[1] > most)),
                           _mm256_packs_epi32((__m256i)(a[2] > most), (__m256i)(a[3] > most))));
#else
    uint32_t bits = 0;
    for (int v = 0; v < SK_VECTORS_OF_32; v++) bits |= sk_lanes_less(most, a[v]) << v * SK_WIDTH;
    return bits;
#endif
}

/* The word that a bit of sk_bits_above stands for. `bit` is a number or a vector of them. */
#if defined(SK_AVX2)
#define sk_word_of_bit(bit) (((bit)&3) | ((bit) >> 2 & 4) | ((bit) << 1 & 24))
#else
#define sk_word_of_bit(bit) ((bit)&31)
#endif

SK_RULE uint32_t sk_lanes_nonzero(sk_ints v) {
    return sk_lanes_less(sk_splat(INT32_MIN), v ^ INT32_MIN);
}

/* A bit for each of n <= 64 values that is not 0. */
SK_RULE uint64_t sk_nonzero(const int *values, int n) {
    uint64_t bits = 0;
    for (int i = 0; i < n; i += SK_WIDTH) bits |= (uint64_t)sk_lanes_nonzero(sk_load(values + i)) << i;
    return bits;
}

/* The number of each lane's one set bit: as a float, that is its exponent. Negative where none is set. */
SK_RULE sk_ints sk_bit_numbers(sk_ints bits) {
    return ((sk_ints) __builtin_convertvector(bits, sk_floats) >> 23 & 255) - 127;
}

/* The even and odd lanes of two vectors, by fours, and then the even and odd fours: x86 is slow across fours.
 */
#define SK_IN_FOUR(n) n, (n) + 2, SK_WIDTH + (n), SK_WIDTH + (n) + 2
#define SK_FOUR(n) 4 * (n), 4 * (n) + 1, 4 * (n) + 2, 4 * (n) + 3
#if SK_WIDTH == 16
#define SK_LANES_BY_FOURS(n) SK_IN_FOUR(n), SK_IN_FOUR((n) + 4), SK_IN_FOUR((n) + 8), SK_IN_FOUR((n) + 12)
#define SK_FOURS(n) SK_FOUR(n), SK_FOUR((n) + 2), SK_FOUR((n) + 4), SK_FOUR((n) + 6)
#elif SK_WIDTH == 8
#define SK_LANES_BY_FOURS(n) SK_IN_FOUR(n), SK_IN_FOUR((n) + 4)
#define SK_FOURS(n) SK_FOUR(n), SK_FOUR((n) + 2)
#else
#define SK_LANES_BY_FOURS(n) SK_IN_FOUR(n)
#define SK_FOURS(n) SK_FOUR(n)
#endif
#ifdef __clang__
#define SK_SHUFFLE(a, b, lanes) __builtin_shufflevector(a, b, lanes)
#else
#define SK_SHUFFLE(a, b, lanes) __builtin_shuffle(a, b, (sk_ints){lanes})
#endif

/* Within each four lanes, swaps lane m of v[n] with lane n of v[m]. */
SK_RULE void sk_transpose_fours(sk_floats v[4]) {
    SK_UNROLL
    for (int step = 0; step < 2; step++) {
        const sk_floats a = v[0], b = v[1], c = v[2], d = v[3];
        v[0] = SK_SHUFFLE(a, b, SK_LANES_BY_FOURS(0));
        v[1] = SK_SHUFFLE(c, d, SK_LANES_BY_FOURS(0));
        v[2] = SK_SHUFFLE(a, b, SK_LANES_BY_FOURS(1));
        v[3] = SK_SHUFFLE(c, d, SK_LANES_BY_FOURS(1));
    }
}

/* A record is four words. */
typedef float sk_four_words __attribute__((vector_size(16)));

/* As sk_gather_fours, but not yet transposed. */
SK_RULE void sk_load_fours(const float *const rows[SK_WIDTH], ptrdiff_t at, sk_floats v[4]) {
    SK_UNROLL
    for (int n = 0; n < 4; n++) {
        sk_four_words each[SK_WIDTH / 4];
        SK_UNROLL
        for (int q = 0; q < SK_WIDTH / 4; q++) memcpy(&each[q], rows[4 * q + n] + at, sizeof *each);
#if defined(SK_AVX512)
        v[n] = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(each[1], each[0])),
                                  _mm256_set_m128(each[3], each[2]), 1);
#elif defined(SK_AVX2)
        v[n] = _mm256_set_m128(each[1], each[0]);
#else
        memcpy(&v[n], each, sizeof each);
#endif
    }
}

/* Lane i of v[n] gets rows[i][at + n]. */
SK_RULE void sk_gather_fours(const float *const rows[SK_WIDTH], ptrdiff_t at, sk_floats v[4]) {
    sk_load_fours(rows, at, v);
    sk_transpose_fours(v);
}

/* Lane i of v[n] gets word n of the record that starts offsets[i] bytes on. */
SK_RULE void sk_gather_records(const void *records, const int *offsets, sk_floats v[4]) {
    const float *rows[SK_WIDTH];
#pragma GCC unroll 16
    for (int i = 0; i < SK_WIDTH; i++) rows[i] = (const float *)((const char *)records + offsets[i]);
    sk_gather_fours(rows, 0, v);
}

/* Record i gets lane i of each of v, which is used up. */
SK_RULE void sk_store_records(void *records, sk_floats v[4]) {
    sk_transpose_fours(v);
    SK_UNROLL
    for (ptrdiff_t n = 0; n < 4; n++) {
#if defined(SK_AVX512)
        float *first = (float *)records + 4 * n;
        _mm_storeu_ps(first, _mm512_castps512_ps128(v[n]));
        _mm_storeu_ps(first + 16, _mm512_extractf32x4_ps(v[n], 1));
        _mm_storeu_ps(first + 32, _mm512_extractf32x4_ps(v[n], 2));
        _mm_storeu_ps(first + 48, _mm512_extractf32x4_ps(v[n], 3));
#elif defined(SK_AVX2)
        _mm256_storeu2_m128((float *)records + 16 + 4 * n, (float *)records + 4 * n, v[n]);
#else
        SK_UNROLL
        for (int q = 0; q < SK_WIDTH / 4; q++) {
            const sk_four_words one = {v[n][4 * q], v[n][4 * q + 1], v[n][4 * q + 2], v[n][4 * q + 3]};
            memcpy((char *)records + sizeof one * (size_t)(4 * q + n), &one, sizeof one);
        }
#endif
    }
}

SK_RULE int32_t sk_least_lane(sk_ints v) {
#if defined(SK_AVX512)
    return _mm512_reduce_min_epi32((__m512i)v);
#elif defined(SK_AVX2)
    v = sk_min(v, (sk_ints)_mm256_permute2x128_si256((__m256i)v, (__m256i)v, 1));
    v = sk_min(v, (sk_ints)_mm256_shuffle_epi32((__m256i)v, 0x4e));
    return sk_min(v, (sk_ints)_mm256_shuffle_epi32((__m256i)v, 0xb1))[0];
#else
    int32_t least = v[0];
    for (int i = 1; i < SK_WIDTH; i++) least = SK_MIN(least, v[i]);
    return least;
#endif
}

/* Lane i gets the least of all lanes of vectors[i]. */
SK_RULE sk_ints sk_least_of_each(const sk_ints vectors[SK_WIDTH]) {
    sk_ints v[SK_WIDTH];
    memcpy(v, vectors, sizeof v);
#pragma GCC unroll 4
    for (int count = SK_WIDTH / 2; count; count /= 2)
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < count; i++) {
            const sk_floats a = (sk_floats)v[2 * i], b = (sk_floats)v[2 * i + 1];
            v[i] = 4 * count >= SK_WIDTH ? sk_min((sk_ints)SK_SHUFFLE(a, b, SK_LANES_BY_FOURS(0)),
                                                  (sk_ints)SK_SHUFFLE(a, b, SK_LANES_BY_FOURS(1)))
                                         : sk_min((sk_ints)SK_SHUFFLE(a, b, SK_FOURS(0)),
                                                  (sk_ints)SK_SHUFFLE(a, b, SK_FOURS(1)));
        }
    return v[0];
}

#endif
