/* Comparing a block of lookers with candidates, to find the nearest and count those in sight.
 * Squared distances are compared as integers, which order as floats of +0 or more do. */
#ifndef SK_CPU_SCAN_H
#define SK_CPU_SCAN_H

#include "cpu/index.h"

typedef struct {
    const uint32_t *x, *y;
    const int *slot;
    const float *sight2;
    int n; /* a multiple of SK_WIDTH */
    float pixel_x, pixel_y;
    bool own; /* they may be among the candidates */
    int enough;
    const int *place; /* of each that lives, among the candidates */
    int slot_bits;    /* see sk_group */
} sk_lookers;

SK_RULE int sk_looker_world(const sk_lookers *us, ptrdiff_t i) {
    return us->slot[i] >> us->slot_bits;
}

/* These two are for the vector that starts at `lane`. */
SK_RULE sk_ints sk_looker_worlds(const sk_lookers *us, int lane) {
    return sk_load(us->slot + lane) >> us->slot_bits;
}
SK_RULE bool sk_lookers_share_a_world(const sk_lookers *us, int lane) {
    return !sk_lanes_nonzero(sk_looker_worlds(us, lane) ^ sk_looker_world(us, lane));
}

/* One build of each scan for each case, so that none tests its flags in the loop. */
#define SK_FOR_CASE(lookers, scan, found, ...)                   \
    ((lookers)->own      ? scan(__VA_ARGS__, true, true, found)  \
     : (lookers)->enough ? scan(__VA_ARGS__, false, true, found) \
                         : scan(__VA_ARGS__, false, false, found))

/* Four buckets for each looker. */
typedef struct {
    _Alignas(64) int at[4][SK_LANES];
    uint64_t goes_on; /* a bit for each looker with a bucket that has a next */
} sk_quads;

/* sk_distance2. Adding a `vacant` of 0 inside the fused product leaves its bits alone. */
SK_RULE sk_ints sk_distances2(const sk_lookers *us, sk_ints x, sk_ints y, sk_ints to_x, sk_ints to_y,
                              sk_ints vacant) {
    const sk_floats dx =
        __builtin_convertvector((sk_ints)((sk_words)to_x - (sk_words)x), sk_floats) * us->pixel_x;
    const sk_floats dy =
        __builtin_convertvector((sk_ints)((sk_words)to_y - (sk_words)y), sk_floats) * us->pixel_y;
    return (sk_ints)sk_fma(dx, dx, sk_fma(dy, dy, (sk_floats)vacant));
}

/* From a looker at (x, y) to the 32 places of four buckets, which begin at `firsts` and have these `rows` of
 * vacancies.
 */
SK_RULE void sk_distances2_to_buckets(const sk_grid *grid, const sk_lookers *us, uint32_t x, uint32_t y,
                                      const uint32_t firsts[4], const uint32_t rows[4],
                                      sk_ints d2[SK_VECTORS_OF_32]) {
    const uint32_t *xs[4], *ys[4], *vacant[4];
    SK_UNROLL
    for (int q = 0; q < 4; q++) {
        xs[q] = (const uint32_t *)grid->buckets + firsts[q];
        ys[q] = xs[q] + SK_BUCKET_SIZE;
        vacant[q] = (const uint32_t *)sk_vacancies + (size_t)rows[q] * SK_BUCKET_SIZE;
    }
    SK_UNROLL
    for (int v = 0; v < SK_VECTORS_OF_32; v++) /* a square is the same either way, and this way saves loads */
        d2[v] = sk_distances2(us, sk_load_runs(xs, v), sk_load_runs(ys, v), sk_splat((int)x),
                              sk_splat((int)y), sk_load_runs(vacant, v));
}

/* Of the places whose bits are set, the one with the lowest slot. */
static __attribute__((noinline)) int sk_break_tie(const sk_grid *grid, const sk_quads *quads, int i,
                                                  uint32_t tied) {
    int best = SK_NONE;
    SK_EACH_BIT (bit, tied) {
        const int word = sk_word_of_bit((int)bit),
                  place = sk_place_at(quads->at[word / SK_BUCKET_SIZE][i], word % SK_BUCKET_SIZE);
        if (best == SK_NONE || sk_place_slot(grid, place) < sk_place_slot(grid, best)) best = place;
    }
    return best;
}

/* Of n lookers, those whose buckets are worth reading. In a large grid they are the buckets that hold
 * anything, and it starts to fetch them. Telling them apart costs more than it saves in a small grid. */
SK_RULE uint64_t sk_quads_survey(const sk_grid *grid, const sk_quads *quads, int n) {
    if (grid->used <= SK_CACHED_BUCKETS) return ~0ull >> (SK_LANES - n);
    _Alignas(64) int fills[SK_LANES];
    for (int i = 0; i < n; i++) {
        int any = 0;
        SK_UNROLL
        for (int q = 0; q < 4; q++) any |= grid->fill[(unsigned)quads->at[q][i]];
        fills[i] = any;
    }
    const uint64_t busy = sk_nonzero(fills, n);
    SK_EACH_BIT (i, busy) {
        SK_UNROLL
        for (int q = 0; q < 4; q++) __builtin_prefetch(&grid->buckets[(unsigned)quads->at[q][i]]);
    }
    return busy;
}

/* Sets each looker's d2, count and place. It goes in passes over all of them, each with short chains of
 * dependence. One pass that did everything for a looker would wait on its own latency. */
SK_RULE void sk_scan_quads(const sk_grid *shared, sk_quads *quads, const sk_lookers *lookers, bool own,
                           bool counted, sk_sighting *found) {
    const sk_lookers us = *lookers;
    const sk_grid grid = *shared;
    const uint64_t busy = sk_quads_survey(&grid, quads, us.n);
    /* All on the stack, so that the main loop needs few registers to address them. */
    _Alignas(64) uint32_t buckets[4][SK_LANES], firsts[4][SK_LANES], rows[4][SK_LANES], from[2][SK_LANES];
    _Alignas(64) int fills[SK_LANES];
    SK_EACH (i, us.n) {
        SK_UNROLL
        for (int q = 0; q < 4; q++) {
            firsts[q][i] = (buckets[q][i] = (uint32_t)quads->at[q][i]) * SK_BUCKET_WORDS;
            if (own) rows[q][i] = sk_vacancy_rows(firsts[q][i], us.place[i]);
        }
        from[0][i] = us.x[i], from[1][i] = us.y[i], fills[i] = 0;
    }
    sk_ints d2[SK_LANES][SK_VECTORS_OF_32], least[SK_LANES];
    _Alignas(64) uint32_t nearest[SK_LANES];
    SK_EACH (i, us.n) nearest[i] = found->count[i] = 0;
    SK_EACH_BIT (i, ~busy & ~0ull >> (SK_LANES - us.n)) least[i] = sk_splat((int)sk_bits(SK_FAR));
    SK_EACH_BIT (i, busy) {
        uint32_t four_firsts[4], four_rows[4], any = 0;
        SK_UNROLL
        for (int q = 0; q < 4; q++) {
            const uint32_t fill = grid.fill[buckets[q][i]];
            four_firsts[q] = firsts[q][i];
            four_rows[q] = own ? rows[q][i] + fill : fill;
            any |= fill;
        }
        fills[i] = (int)any;
        sk_ints d[SK_VECTORS_OF_32], low;
        sk_distances2_to_buckets(&grid, &us, from[0][i], from[1][i], four_firsts, four_rows, d);
        low = d2[i][0] = d[0];
        SK_UNROLL
        for (int v = 1; v < SK_VECTORS_OF_32; v++) low = sk_min(low, d2[i][v] = d[v]);
        least[i] = low;
    }
    quads->goes_on = SK_LANES_WHERE(i, us.n, fills[i] & SK_GOES_ON);
    for (int i = 0; i < us.n; i += SK_WIDTH) /* just under SK_FAR, so that no vacancy equals it */
        sk_store(found->d2 + i, sk_min(sk_least_of_each(least + i), sk_splat((int)sk_bits(SK_FAR) - 1)));
    SK_EACH_BIT (i, busy) {
        nearest[i] = ~sk_bits_above(d2[i], sk_splat((int)sk_bits(found->d2[i])));
        if (counted)
            found->count[i] = __builtin_popcount(~sk_bits_above(d2[i], sk_splat((int)sk_bits(us.sight2[i]))));
    }
    uint64_t tied = 0;
    for (int i = 0; i < us.n; i += SK_WIDTH) {
        const sk_ints bits = sk_load(nearest + i), bit = sk_word_of_bit(sk_bit_numbers(bits) & 31),
                      odd = bit & 8;
        const sk_ints bucket =
            sk_if_less(bit, sk_splat(16),
                       sk_if_less(odd, sk_splat(8), sk_load(quads->at[0] + i), sk_load(quads->at[1] + i)),
                       sk_if_less(odd, sk_splat(8), sk_load(quads->at[2] + i), sk_load(quads->at[3] + i)));
        sk_store(found->place + i,
                 sk_if_equal(bits, sk_splat(0), bits, bucket * SK_BUCKET_WORDS + (bit & 7)));
        tied |= (uint64_t)sk_lanes_nonzero(bits & (sk_ints)((sk_words)bits - 1)) << i;
    }
    SK_EACH_BIT (i, tied) found->place[i] = sk_break_tie(shared, quads, (int)i, nearest[i]);
}

#endif
