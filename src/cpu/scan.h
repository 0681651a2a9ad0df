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
} sk_lookers;

/* Four buckets for each looker. */
typedef struct {
    _Alignas(64) int at[4][SK_LANES];
    int goes_on[SK_LANES]; /* set by the scan: not 0 if any of the four has a next */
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

/* From looker i to the 32 places of four buckets. It is far from itself. */
SK_RULE void sk_distances2_to_buckets(const sk_lookers *us, int i, const sk_bucket *const buckets[4],
                                      bool own, sk_ints d2[SK_VECTORS_OF_32]) {
    const uint32_t *xs[4], *ys[4], *vacant[4], *slots[4];
    SK_UNROLL
    for (int q = 0; q < 4; q++) {
        xs[q] = buckets[q]->x;
        ys[q] = buckets[q]->y;
        vacant[q] = (const uint32_t *)buckets[q]->vacant;
        slots[q] = (const uint32_t *)buckets[q]->slot;
    }
    SK_UNROLL
    for (int v = 0; v < SK_VECTORS_OF_32; v++) {
        d2[v] = sk_distances2(us, sk_splat((int)us->x[i]), sk_splat((int)us->y[i]), sk_load_runs(xs, v),
                              sk_load_runs(ys, v), sk_load_runs(vacant, v));
        if (own)
            d2[v] = sk_if_equal(sk_load_runs(slots, v), sk_splat(us->slot[i]), sk_splat(INT32_MAX), d2[v]);
    }
}

/* Of the places whose bits are set, the one with the lowest slot. */
static __attribute__((noinline)) int sk_break_tie(const sk_bucket *buckets, const sk_quads *quads, int i,
                                                  uint32_t tied) {
    int best = SK_NONE;
    SK_EACH_BIT (bit, tied) {
        const int word = sk_word_of_bit((int)bit),
                  place = sk_place_at(quads->at[word / SK_BUCKET_SIZE][i], word % SK_BUCKET_SIZE);
        if (best == SK_NONE || *sk_place_slot(buckets, place) < *sk_place_slot(buckets, best)) best = place;
    }
    return best;
}

/* Sets each looker's d2, count and place. It goes in passes over all of them, each with short chains of
 * dependence. One pass that did everything for a looker would wait on its own latency. */
SK_RULE void sk_scan_quads(const sk_grid *grid, sk_quads *quads, const sk_lookers *lookers, bool own,
                           bool counted, sk_sighting *found) {
    const sk_lookers us = *lookers;
    const sk_bucket *buckets = grid->buckets;
    const int *next = grid->next;
    sk_ints d2[SK_LANES][SK_VECTORS_OF_32], least[SK_LANES];
    _Alignas(64) uint32_t nearest[SK_LANES];
    for (int i = 0; i < us.n; i++) {
        const sk_bucket *four[4];
        sk_ints d[SK_VECTORS_OF_32], low;
        int goes_on = 0;
        SK_UNROLL
        for (int q = 0; q < 4; q++) {
            const unsigned at = (unsigned)quads->at[q][i];
            four[q] = &buckets[at];
            goes_on |= next[at];
        }
        quads->goes_on[i] = goes_on;
        sk_distances2_to_buckets(&us, i, four, own, d);
        low = d2[i][0] = d[0];
        SK_UNROLL
        for (int v = 1; v < SK_VECTORS_OF_32; v++) low = sk_min(low, d2[i][v] = d[v]);
        least[i] = low;
    }
    for (int i = 0; i < us.n; i += SK_WIDTH) /* just under SK_FAR, so that no vacancy equals it */
        sk_store(found->d2 + i, sk_min(sk_least_of_each(least + i), sk_splat((int)sk_bits(SK_FAR) - 1)));
    for (int i = 0; i < us.n; i++) {
        nearest[i] = ~sk_bits_above(d2[i], sk_splat((int)sk_bits(found->d2[i])));
        found->count[i] =
            counted ? __builtin_popcount(~sk_bits_above(d2[i], sk_splat((int)sk_bits(us.sight2[i])))) : 0;
    }
    uint64_t tied = 0;
    for (int i = 0; i < us.n; i += SK_WIDTH) {
        const sk_ints bits = sk_load(nearest + i), bit = sk_word_of_bit(sk_bit_numbers(bits) & 31),
                      odd = bit & 8;
        const sk_ints bucket =
            sk_if_less(bit, sk_splat(16),
                       sk_if_less(odd, sk_splat(8), sk_load(quads->at[0] + i), sk_load(quads->at[1] + i)),
                       sk_if_less(odd, sk_splat(8), sk_load(quads->at[2] + i), sk_load(quads->at[3] + i)));
        sk_store(found->place + i, bucket * SK_BUCKET_WORDS + (bit & 7));
        tied |= (uint64_t)sk_lanes_nonzero(bits & (sk_ints)((sk_words)bits - 1)) << i;
    }
    SK_EACH_BIT (i, tied) found->place[i] = sk_break_tie(buckets, quads, (int)i, nearest[i]);
}

/* What a vector of lookers has found in a list so far. */
typedef struct {
    sk_ints least, place, count;
} sk_progress;

/* Takes `n` things from `first` on as one, and so notes only where they start. */
SK_RULE void sk_scan_group(const sk_index *index, const sk_lookers *us, int lane, const float *vacant,
                           bool own, bool counted, ptrdiff_t first, int n, sk_progress *so_far) {
    const sk_ints x = sk_load(us->x + lane), y = sk_load(us->y + lane),
                  beyond = sk_load(us->sight2 + lane) + 1;
    sk_ints least = {0};
    SK_UNROLL
    for (ptrdiff_t place = first; place < first + n; place++) {
        const sk_ints d2 = sk_distances2(us, x, y, sk_splat((int)index->list[0][place]),
                                         sk_splat((int)index->list[1][place]),
                                         own ? sk_load(vacant + place * SK_WIDTH) : sk_splat(0));
        least = place == first ? d2 : sk_min(least, d2);
        if (counted) so_far->count = sk_count_less(so_far->count, d2, beyond);
    }
    so_far->place = sk_if_less(least, so_far->least, sk_splat(index->places[first]), so_far->place);
    so_far->least = sk_min(so_far->least, least);
}

/* Finds the first of four things that lies at the least distance. */
SK_RULE void sk_settle_group(const sk_index *index, const sk_lookers *us, int lane, bool own,
                             sk_sighting *found) {
    const sk_ints first = sk_load(found->place + lane), least = sk_load(found->d2 + lane);
    _Alignas(64) int offsets[SK_WIDTH];
    sk_floats xs[4], ys[4];
    for (int i = 0; i < SK_WIDTH; i++) offsets[i] = found->place[lane + i] * 4;
    sk_gather_records(index->list[0], offsets, xs);
    sk_gather_records(index->list[1], offsets, ys);
    sk_ints x = (sk_ints)xs[3], y = (sk_ints)ys[3], place = first + 3;
    SK_UNROLL
    for (int n = 2; n >= 0; n--) {
        sk_ints d2 = sk_distances2(us, sk_load(us->x + lane), sk_load(us->y + lane), (sk_ints)xs[n],
                                   (sk_ints)ys[n], sk_splat(0));
        if (own) d2 |= first + n == sk_load(us->place + lane);
        x = sk_if_equal(d2, least, (sk_ints)xs[n], x);
        y = sk_if_equal(d2, least, (sk_ints)ys[n], y);
        place = sk_if_equal(d2, least, first + n, place);
    }
    sk_store(found->x + lane, x);
    sk_store(found->y + lane, y);
    sk_store(found->place + lane, place);
}

/* The candidates are in slot order, so the first of equals is the right one. vacant: (SK_MOST_LISTED,
 * SK_WIDTH), all 0 before and after. */
SK_RULE void sk_scan_list(const sk_index *index, const sk_lookers *lookers, float *vacant, bool own,
                          bool counted, sk_sighting *found) {
    const sk_lookers us = *lookers;
    const int candidates = index->count;
    for (int lane = 0; lane < us.n; lane += SK_WIDTH) {
        sk_progress so_far = {sk_splat((int)sk_bits(SK_FAR)), {0}, {0}};
        for (int i = 0; own && i < SK_WIDTH; i++)
            vacant[(unsigned)us.place[lane + i] % SK_MOST_LISTED * SK_WIDTH + i] = SK_FAR;
        int first = 0;
        for (; first + 4 <= candidates; first += 4)
            sk_scan_group(index, &us, lane, vacant, own, counted, first, 4, &so_far);
        for (; first < candidates; first++)
            sk_scan_group(index, &us, lane, vacant, own, counted, first, 1, &so_far);
        for (int i = 0; own && i < SK_WIDTH; i++)
            vacant[(unsigned)us.place[lane + i] % SK_MOST_LISTED * SK_WIDTH + i] = 0;
        sk_store(found->d2 + lane, so_far.least);
        sk_store(found->count + lane, so_far.count);
        sk_store(found->place + lane, so_far.place);
    }
    for (int lane = 0; lane < us.n; lane += SK_WIDTH) sk_settle_group(index, &us, lane, own, found);
}

#endif
