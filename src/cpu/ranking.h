/* Finds the few nearest of a target, in order, for a vector of lookers at a time.
 *
 * Each lane reads its own candidates. A candidate's key is its squared distance with its number in the lowest
 * bits, so that minima and maxima alone put them in order. Where those bits could have decided the order,
 * the looker is left open, for a search of all its neighbours. */
#ifndef SK_CPU_RANKING_H
#define SK_CPU_RANKING_H

#include "cpu/list_scan.h"
#include "cpu/neighbours.h"

enum { SK_CANDIDATES = 128, SK_NUMBER_BITS = SK_CANDIDATES - 1, SK_SELECTED_AT_ONCE = 6 };

/* The key of no candidate. */
#define SK_NO_KEY ((int)sk_bits(SK_FAR) & ~SK_NUMBER_BITS)

typedef struct {
    sk_ints keys[SK_CANDIDATES], dx[SK_CANDIDATES], dy[SK_CANDIDATES];
} sk_candidates;

/* The search of one vector. */
typedef struct {
    const sk_index *index;
    const sk_lookers *us;
    sk_ints x, y, own_place; /* SK_NONE where the lookers are not among the things */
    sk_candidates *held;
    int count, wanted;
} sk_ranker;

/* Puts the least of the keys in order, one more than are wanted. Each pass shifts the keys so that those
 * which earlier passes took wrap round to the top. */
static __attribute__((noinline)) void sk_select_keys(const sk_ints *keys, int count, int wanted,
                                                     sk_ints *least) {
    sk_words shift = (sk_words)sk_splat(INT32_MIN);
    for (int first = 0; first <= wanted; first += SK_SELECTED_AT_ONCE) {
        sk_ints kept[SK_SELECTED_AT_ONCE];
        SK_UNROLL
        for (int n = 0; n < SK_SELECTED_AT_ONCE; n++) kept[n] = (sk_ints)(shift + (uint32_t)SK_NO_KEY);
        for (int c = 0; c < count; c++) {
            const sk_ints key = (sk_ints)((sk_words)keys[c] + shift);
            SK_UNROLL
            for (int n = SK_SELECTED_AT_ONCE - 1; n; n--) kept[n] = sk_min(kept[n], sk_max(kept[n - 1], key));
            kept[0] = sk_min(kept[0], key);
        }
        SK_UNROLL
        for (int n = 0; n < SK_SELECTED_AT_ONCE; n++) least[first + n] = (sk_ints)((sk_words)kept[n] - shift);
        shift = (sk_words)sk_splat(INT32_MIN) -
                (sk_words)sk_min(least[first + SK_SELECTED_AT_ONCE - 1] + 1, sk_splat(SK_NO_KEY));
    }
}

/* Leaves only the nearest candidates, in order, one more than are wanted. The last keeps only its key unless
 * the search `goes_on`. */
static __attribute__((noinline)) void sk_keep_nearest(sk_candidates *held, int count, int wanted,
                                                      bool goes_on) {
    sk_ints keys[SK_MOST_RANKED + SK_SELECTED_AT_ONCE], dx[SK_MOST_RANKED + 1], dy[SK_MOST_RANKED + 1];
    sk_select_keys(held->keys, count, wanted, keys);
    for (int n = 0; n <= wanted; n++) {
        const sk_ints at = (keys[n] & SK_NUMBER_BITS) * SK_WIDTH + sk_lane_numbers();
        const bool is_read = n < wanted + goes_on && sk_lanes_less(keys[n], sk_splat(SK_NO_KEY));
        dx[n] = is_read ? sk_gather(held->dx, at) : sk_splat(0);
        dy[n] = is_read ? sk_gather(held->dy, at) : sk_splat(0);
    }
    for (int n = 0; n <= wanted; n++) {
        held->keys[n] = (keys[n] & ~SK_NUMBER_BITS) | n;
        held->dx[n] = dx[n];
        held->dy[n] = dy[n];
    }
}

/* Takes in `counts` things in each lane, from its place on. */
SK_RULE void sk_rank_things(sk_ranker *r, sk_ints places, sk_ints counts) {
    _Alignas(64) int starts[SK_WIDTH];
    sk_store(starts, places);
    const sk_ints own = r->own_place - places, none = sk_splat(SK_NO_KEY);
    for (int first = 0; sk_lanes_less(sk_splat(first), counts); first += 4) {
        if (r->count + 4 > SK_CANDIDATES) {
            sk_keep_nearest(r->held, r->count, r->wanted, true);
            r->count = r->wanted + 1;
        }
        sk_floats xs[4], ys[4];
        sk_gather_things(r->index, starts, first, xs, ys);
        SK_UNROLL
        for (int n = 0; n < 4; n++) {
            const sk_ints d2 = sk_distances2(r->us, r->x, r->y, (sk_ints)xs[n], (sk_ints)ys[n], sk_splat(0));
            const sk_ints number = sk_splat(first + n), key = (d2 & ~SK_NUMBER_BITS) | r->count;
            r->held->keys[r->count] = sk_if_equal(number, own, none, sk_if_less(number, counts, key, none));
            r->held->dx[r->count] = (sk_ints)((sk_words)xs[n] - (sk_words)r->x);
            r->held->dy[r->count] = (sk_ints)((sk_words)ys[n] - (sk_words)r->y);
            r->count += sk_lanes_less(number, counts) != 0;
        }
    }
}

/* Takes in a cell for each lane, or 0 for none. A looker with enough on its own spot needs no more. */
SK_RULE void sk_rank_cells(sk_ranker *r, sk_ints buckets) {
    const sk_grid *grid = &r->index->grid;
    for (;;) {
        const sk_ints fills = sk_gather(grid->fill, buckets >> 2) >> (buckets & 3) * 8;
        const int before = r->count;
        sk_rank_things(r, buckets * SK_BUCKET_WORDS, fills & (SK_GOES_ON - 1));
        if (!sk_lanes_nonzero(fills & SK_GOES_ON)) return;
        buckets &= (fills & SK_GOES_ON) != 0;
        if (r->count < before) buckets &= r->held->keys[r->wanted - 1] > SK_NUMBER_BITS;
        buckets = sk_gather(&grid->notes->next, buckets * SK_BUCKET_WORDS);
    }
}

/* Takes in the cells within reach of the vector at `lane`. reach2: (SK_WIDTH), negative for none. */
SK_RULE void sk_rank_window(sk_ranker *r, int lane, const float *reach2) {
    const sk_grid *grid = &r->index->grid;
    sk_windows windows;
    sk_windows_around(grid, r->us, lane, reach2, &windows);
    const sk_ints planes = 1 + sk_looker_worlds(r->us, lane) * (grid->cols * grid->rows);
    const sk_ints widths = sk_load(windows.widths), heights = sk_load(windows.heights);
    for (int down = 0; sk_lanes_less(sk_splat(down), heights); down++) {
        const sk_ints row = planes + sk_wrap_each(sk_load(windows.tops) + down, grid->rows) * grid->cols;
        for (int across = 0; sk_lanes_less(sk_splat(across), widths); across++)
            sk_rank_cells(r, (row + sk_wrap_each(sk_load(windows.lefts) + across, grid->cols)) &
                                 (across < widths) & (down < heights));
    }
}

/* The lanes in which two that matter are too alike for their keys to order them. On one spot they need no
 * order, but further ones may be as near as the last that is wanted. */
SK_RULE sk_ints sk_ranks_in_doubt(const sk_candidates *held, int wanted, sk_ints sight2) {
    sk_ints doubt = {0};
    for (int n = 0; n < wanted; n++) {
        const sk_ints near = held->keys[n] & ~SK_NUMBER_BITS, next = held->keys[n + 1] & ~SK_NUMBER_BITS;
        sk_ints alike = (near == next) & (near != 0) & (near <= sight2);
        if (n + 1 < wanted) alike &= ((held->dx[n] ^ held->dx[n + 1]) | (held->dy[n] ^ held->dy[n + 1])) != 0;
        doubt |= alike;
    }
    return doubt;
}

/* Writes the lanes of `settled` into a block's rows of ranks, from `ranks` on. */
SK_RULE void sk_note_ranks(const sk_ranker *r, sk_ints settled, sk_ints keeps, float *ranks) {
    const sk_ints zero = {0};
    for (int n = 0; n < r->wanted; n++, ranks += (ptrdiff_t)SK_RANK_ROWS * SK_LANES) {
        const sk_ints dx = r->held->dx[n], dy = r->held->dy[n];
        const sk_ints d2 =
            sk_if_less(r->held->keys[n] | (~settled & INT32_MAX), sk_splat(SK_NO_KEY),
                       sk_distances2(r->us, zero, zero, dx, dy, zero), sk_splat((int)sk_bits(SK_FAR)));
        const sk_ints rows[SK_RANK_ROWS] = {dx, dy, d2};
        SK_UNROLL
        for (ptrdiff_t row = 0; row < SK_RANK_ROWS; row++)
            sk_store(ranks + row * SK_LANES,
                     (sk_load(ranks + row * SK_LANES) & keeps) | (rows[row] & ~keeps));
    }
}

/* A grid is first searched as far as should hold enough, and then twice as far, until that is all in sight.
 * Returns the lanes that it leaves open. */
SK_RULE uint32_t sk_rank_vector(sk_ranker *r, int lane, sk_ints waiting, float reach2, float *ranks) {
    const sk_index *index = r->index;
    const sk_ints sight2 = sk_load(r->us->sight2 + lane);
    uint32_t open = 0;
    for (sk_ints done = {0};; reach2 *= 4) {
        const sk_ints within = sk_min(sight2, sk_splat((int)sk_bits(reach2)));
        r->count = 0;
        if (index->listed) {
            const sk_ints worlds = sk_looker_worlds(r->us, lane);
            sk_rank_things(r, worlds * index->room, sk_gather(index->counts, worlds) & waiting);
        } else {
            _Alignas(64) float reaches2[SK_WIDTH];
            sk_store(reaches2, (within & waiting) | (~waiting & (int)sk_bits(-1)));
            sk_rank_window(r, lane, reaches2);
        }
        sk_keep_nearest(r->held, r->count, r->wanted, false);
        const sk_ints final =
            waiting & ((within == sight2) | ((r->held->keys[r->wanted - 1] | SK_NUMBER_BITS) < within));
        const sk_ints doubt = final & sk_ranks_in_doubt(r->held, r->wanted, sight2);
        sk_note_ranks(r, final & ~doubt, done, ranks);
        open |= sk_lanes_nonzero(doubt);
        done |= final;
        waiting &= ~final;
        if (!sk_lanes_nonzero(waiting)) return open;
    }
}

/* Fills a block's `ranks` (see sk_block) for the lookers whose range2 is not negative. Returns a bit for each
 * that it leaves open, with no ranks. */
static __attribute__((noinline)) uint64_t sk_search_ranks(const sk_index *index, const sk_lookers *lookers,
                                                          const float *range2, int wanted, float *ranks) {
    const sk_lookers us = *lookers;
    const float reach2 = index->listed ? SK_FAR : sk_ranking_reach2(index->area_each, wanted);
    sk_candidates held;
    uint64_t open = 0;
    for (int lane = 0; lane < us.n; lane += SK_WIDTH) {
        sk_ranker r = {.index = index,
                       .us = &us,
                       .x = sk_load(us.x + lane),
                       .y = sk_load(us.y + lane),
                       .own_place = us.own ? sk_load(us.place + lane) : sk_splat(SK_NONE),
                       .held = &held,
                       .wanted = wanted};
        const sk_ints alive = (sk_floats)sk_load(range2 + lane) >= 0;
        open |= (uint64_t)sk_rank_vector(&r, lane, alive, reach2, ranks + lane) << lane;
    }
    return open;
}

#endif
