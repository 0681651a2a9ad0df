/* Counted random numbers. A draw is a pure function of who asks and when, so no order of work,
 * thread count or restart can change it. */
#ifndef SK_CORE_RANDOM_H
#define SK_CORE_RANDOM_H

#include "core/hash.h"
#include "core/maths.h"

/* The numbers are part of every result: add at the end. */
typedef enum {
    SK_FOR_PLACING,
    SK_FOR_REGROWING,
    SK_FOR_FOUNDING,
    SK_FOR_BREEDING,
    SK_FOR_ROUTING,
    SK_FOR_LEAVING,
    SK_FOR_REPLACING,
    SK_FOR_SAMPLING,
    SK_FOR_TRIALS,
    SK_FOR_DEALING,
    SK_FOR_RIVALS,
    SK_FOR_POINTS,
    SK_FOR_NICHES,
    SK_FOR_MOVING,
    SK_FOR_REMOVING
} sk_purpose;

SK_RULE uint64_t sk_random_key(uint64_t seed, int island, int kind, sk_purpose purpose, int episode) {
    uint64_t key = sk_hash(sk_hash(0, seed), (uint64_t)island);
    return sk_hash(sk_hash(sk_hash(key, (uint64_t)kind), (uint64_t)purpose), (uint64_t)episode);
}

typedef struct {
    uint32_t word[4];
} sk_draw;

/* Philox4x32-10, of Salmon and others (2011), on four variables: numbers, or vectors of them. Only their low
 * 32 bits count. `times` gives the 64-bit product of those. */
#define SK_PHILOX(a, b, c, d, key, times)                                                            \
    SK_UNROLL                                                                                        \
    for (uint32_t round = 0; round < 10; round++) {                                                  \
        const __typeof__(times(a, 0)) first = times(a, 0xd2511f53u), second = times(c, 0xcd9e8d57u); \
        (a) = second >> 32 ^ ((b) ^ ((uint32_t)(key) + round * 0x9e3779b9u));                        \
        (b) = second;                                                                                \
        (c) = first >> 32 ^ ((d) ^ ((uint32_t)((key) >> 32) + round * 0xbb67ae85u));                 \
        (d) = first;                                                                                 \
    }

SK_RULE uint64_t sk_wide_product(uint32_t a, uint32_t b) {
    return (uint64_t)a * b;
}

SK_RULE sk_draw sk_random_draw(uint64_t key, int generation, int tick, int slot, uint32_t draw) {
    uint32_t a = (uint32_t)generation, b = (uint32_t)tick, c = (uint32_t)slot, d = draw;
    SK_PHILOX(a, b, c, d, key, sk_wide_product)
    const sk_draw result = {{a, b, c, d}};
    return result;
}

/* Uniform in [0, 1). */
SK_RULE float sk_random_unit(uint32_t word) {
    return (float)(int32_t)(word >> 8) * 0x1p-24f;
}

/* Uniform in (0, 1], for logarithms. */
SK_RULE float sk_random_positive(uint32_t word) {
    return 1 - sk_random_unit(word);
}

/* A standard normal number, by Box and Muller's transform. */
SK_RULE float sk_random_normal(uint32_t first, uint32_t second) {
    return sqrtf(-2 * sk_log(sk_random_positive(first))) * sk_cos_turns(sk_random_unit(second));
}

/* An sk_rng hands out the draws 0, 1, 2, ... of one (generation, slot), a word at a time. */
#ifdef __CUDACC__
typedef struct sk_rng {
    uint64_t key;
    int generation, slot;
    uint32_t at;     /* words used so far */
    uint32_t number; /* of the draw that is held */
    sk_draw held;
} sk_rng;

SK_RULE sk_rng sk_rng_make(uint64_t key, int generation, int slot) {
    return {key, generation, slot, 0, UINT32_MAX, {}};
}

SK_RULE uint32_t sk_rng_word(sk_rng *rng) {
    const uint32_t at = rng->at++, *word = rng->held.word;
    if (rng->number != at / 4)
        rng->held = sk_random_draw(rng->key, rng->generation, 0, rng->slot, rng->number = at / 4);
    return at & 2 ? (at & 1 ? word[3] : word[2]) : (at & 1 ? word[1] : word[0]);
}
#else /* The host makes many draws at once. */
enum { SK_RNG_BATCH = 32, SK_RNG_MOST_AHEAD = 96 };

typedef struct sk_rng {
    uint64_t key;
    int generation, slot;
    uint32_t draws; /* made so far */
    int at, end;    /* the words in `held` that have not been used */
    uint32_t held[SK_RNG_MOST_AHEAD + SK_RNG_BATCH];
} sk_rng;

static inline sk_rng sk_rng_make(uint64_t key, int generation, int slot) {
    sk_rng rng; /* `held` is too large to clear */
    rng.key = key;
    rng.generation = generation;
    rng.slot = slot;
    rng.draws = rng.at = rng.end = 0;
    return rng;
}

/* Sees that at least this many words are held, up to SK_RNG_MOST_AHEAD. */
void sk_rng_hold(sk_rng *rng, int words);

static inline uint32_t sk_rng_word(sk_rng *rng) {
    if (rng->at == rng->end) sk_rng_hold(rng, 1);
    return rng->held[rng->at++];
}
#endif

/* Uniform in 0 .. limit - 1. */
SK_RULE int sk_random_below(uint32_t word, int limit) {
    return (int)((uint64_t)word * (uint32_t)limit >> 32);
}
SK_RULE int sk_rng_below(sk_rng *rng, int limit) {
    return sk_random_below(sk_rng_word(rng), limit);
}

/* The least of several such draws: the winner of a tournament in a list ranked best first. */
SK_RULE int sk_rng_least_below(sk_rng *rng, int limit, int draws) {
    int least = limit - 1;
    for (int i = 0; i < draws; i++) {
        int drawn = sk_rng_below(rng, limit);
        least = SK_MIN(least, drawn);
    }
    return least;
}

SK_RULE bool sk_random_chance(uint32_t word, double probability) {
    return (double)word * 0x1p-32 < probability;
}
SK_RULE bool sk_rng_chance(sk_rng *rng, double probability) {
    return sk_random_chance(sk_rng_word(rng), probability);
}

/* How many trials fail before one with that chance succeeds, up to 10^9. */
SK_RULE int sk_rng_misses(sk_rng *rng, double chance) {
    if (chance < 1e-30 || (float)chance >= 1) return chance < 1e-30 ? 1000000000 : 0;
    const float misses = sk_log(sk_random_positive(sk_rng_word(rng))) / sk_log_complement((float)chance);
    return (int)SK_MIN(misses, 1e9f);
}

/* Uniform in [-range, range). */
SK_RULE float sk_random_within(uint32_t word, float range) {
    return (2 * sk_random_unit(word) - 1) * range;
}
SK_RULE float sk_rng_within(sk_rng *rng, double range) {
    return sk_random_within(sk_rng_word(rng), (float)range);
}

SK_RULE float sk_rng_normal(sk_rng *rng) {
    uint32_t first = sk_rng_word(rng);
    return sk_random_normal(first, sk_rng_word(rng));
}

#endif
