/* Finds the few nearest of a target, in order, for a vector of lookers at a time.
 *
 * Each lane reads its own candidates. A candidate's key is its squared distance with its number in the lowest
 * bits, so that minima and maxima alone put them in order. Where those bits could have decided the order,
 * the looker is left open, for a search of all its neighbours. */
#ifndef SK_CPU_RANKING_H
#define SK_CPU_RANKING_H

#include "cpu/neighbours.h"

/* Candidates come in runs of up to four, and a number is a run's and a place in it. */
enum { SK_RUN = 4, SK_MOST_RUNS = 128, SK_NUMBER_BITS = SK_MOST_RUNS * SK_RUN - 1, SK_SELECTED_AT_ONCE = 6 };

/* The key of no candidate. */
#define SK_NO_KEY ((int)sk_bits(SK_FAR) & ~SK_NUMBER_BITS)

/* The search of one vector. Runs are first only listed, so that making their keys waits on no branch. */
typedef struct {
    sk_ints x, y, own_place;
    const sk_index *index;
    const sk_lookers *us;
    int wanted, runs;
    int kept;                     /* the first runs, which are of one candidate each and have their keys */
    int longest[SK_MOST_RUNS];    /* the most of each run's counts */
    sk_ints starts[SK_MOST_RUNS]; /* the runs' first places */
    sk_ints counts[SK_MOST_RUNS];
    sk_ints keys[SK_MOST_RUNS * SK_RUN];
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

/* Each lane's word four times over, as sk_load_fours lays out its candidates. */
SK_RULE void sk_spread_over_fours(sk_ints words, sk_floats v[4]) {
    v[0] = v[1] = v[2] = v[3] = (sk_floats)words;
    sk_transpose_fours(v);
}

/* Makes the keys of the runs that have none. Returns the number of all keys. */
SK_RULE int sk_make_keys(sk_ranker *r, bool has_own) {
    const sk_lookers us = *r->us;
    const float *all_x = (const float *)r->index->x, *all_y = (const float *)r->index->y;
    const sk_ints none = sk_splat(SK_NO_KEY);
    sk_floats from_x[SK_RUN], from_y[SK_RUN];
    sk_spread_over_fours(r->x, from_x);
    sk_spread_over_fours(r->y, from_y);
    sk_ints *keys = r->keys + r->kept, numbers = (sk_lane_numbers() & (SK_RUN - 1)) + r->kept * SK_RUN;
    for (int run = r->kept, end = r->runs; run < end; keys += r->longest[run++], numbers += SK_RUN) {
        const uint32_t *starts = sk_stored_lanes(&r->starts[run]);
        const float *xs[SK_WIDTH], *ys[SK_WIDTH];
#pragma GCC unroll 16
        for (int i = 0; i < SK_WIDTH; i++) xs[i] = all_x + starts[i], ys[i] = all_y + starts[i];
        sk_floats x[SK_RUN], y[SK_RUN], made[SK_RUN];
        sk_load_fours(xs, 0, x);
        sk_load_fours(ys, 0, y);
        SK_UNROLL
        for (int n = 0; n < SK_RUN; n++) {
            const sk_ints d2 = sk_distances2(&us, (sk_ints)x[n], (sk_ints)y[n], (sk_ints)from_x[n],
                                             (sk_ints)from_y[n], sk_splat(0));
            made[n] = (sk_floats)((d2 & ~SK_NUMBER_BITS) | numbers);
        }
        sk_transpose_fours(made);
        const sk_ints own = r->own_place - r->starts[run], counts = r->counts[run];
        SK_UNROLL
        for (int n = 0; n < SK_RUN; n++) {
            const sk_ints key = (sk_ints)made[n], place = sk_splat(n);
            keys[n] = sk_if_less(place, counts, has_own ? sk_if_equal(own, place, none, key) : key, none);
        }
    }
    return (int)(keys - r->keys);
}

/* Leaves only the nearest candidates, in order and each as a run, one more than are wanted. */
static __attribute__((noinline)) void sk_keep_nearest(sk_ranker *r) {
    sk_ints keys[SK_MOST_RANKED + SK_SELECTED_AT_ONCE], places[SK_MOST_RANKED + 1];
    sk_select_keys(r->keys, r->us->own ? sk_make_keys(r, true) : sk_make_keys(r, false), r->wanted, keys);
    for (int n = 0; n <= r->wanted; n++) {
        const sk_words number = (sk_words)keys[n] & SK_NUMBER_BITS;
        places[n] = sk_gather(r->starts, (sk_ints)(number / SK_RUN * SK_WIDTH) + sk_lane_numbers()) +
                    (sk_ints)(number % SK_RUN);
    }
    r->kept = r->runs = r->wanted + 1;
    for (int n = 0; n < r->runs; n++) {
        r->keys[n] = (keys[n] & ~SK_NUMBER_BITS) | n * SK_RUN;
        r->starts[n] = places[n];
    }
}

SK_RULE bool sk_ranker_is_full(const sk_ranker *r) {
    return r->runs + SK_BUCKET_SIZE / SK_RUN > SK_MOST_RUNS;
}

/* Takes in up to a bucket's size of things for each lane, which has `counts` from its place on. */
SK_RULE void sk_rank_run(sk_ranker *r, sk_ints places, sk_ints counts) {
    if (sk_ranker_is_full(r)) sk_keep_nearest(r);
    const int most = -sk_least_lane(-counts);
    int run = r->runs;
    SK_UNROLL
    for (int first = 0; first < SK_BUCKET_SIZE; first += SK_RUN) {
        r->starts[run] = places + first;
        r->counts[run] = counts - first;
        r->longest[run] = SK_MIN(most - first, SK_RUN);
        run += most > first;
    }
    r->runs = run;
}

SK_RULE void sk_rank_lists(sk_ranker *r, const sk_lookers *us, int lane, sk_ints waiting) {
    const sk_ints worlds = sk_looker_worlds(us, lane), counts = sk_gather(r->index->counts, worlds) & waiting;
    for (int first = 0; sk_lanes_less(sk_splat(first), counts); first += SK_BUCKET_SIZE)
        sk_rank_run(r, worlds * r->index->room + first,
                    sk_min(sk_max(counts - first, sk_splat(0)), sk_splat(SK_BUCKET_SIZE)));
}

/* Takes in a cell for each lane, whose fill is the low byte of `fills`. A looker with enough on its own spot
 * needs no more. */
SK_RULE void sk_rank_cells(sk_ranker *r, sk_ints buckets, sk_ints fills) {
    const sk_grid *grid = &r->index->grid;
    for (;;) {
        const bool sorts = sk_ranker_is_full(r);
        sk_rank_run(r, buckets * SK_BUCKET_WORDS, fills & (SK_GOES_ON - 1));
        if (!sk_lanes_nonzero(fills & SK_GOES_ON)) return;
        buckets &= (fills & SK_GOES_ON) != 0;
        if (sorts) buckets &= r->keys[r->wanted - 1] > SK_NUMBER_BITS;
        buckets = sk_gather(grid->next, buckets);
        fills = sk_gather_bytes(grid->fill, buckets);
    }
}

/* Starts to fetch the first windows of the vector at `lane`. It does not wrap them. */
SK_RULE void sk_fetch_windows(const sk_grid *grid, const sk_lookers *us, int lane, float reach2) {
    _Alignas(64) float reaches2[SK_WIDTH];
    _Alignas(64) int corners[SK_WIDTH];
    sk_windows windows;
    SK_EACH (i, SK_WIDTH) reaches2[i] = sk_least(us->sight2[lane + i], reach2);
    sk_windows_around(grid, us, lane, reaches2, &windows);
    SK_EACH (i, SK_WIDTH)
        corners[i] = sk_grid_plane(grid, sk_looker_world(us, lane + i)) + windows.tops[i] * grid->cols +
                     windows.lefts[i];
    const int width = -sk_least_lane(-sk_load(windows.widths)),
              height = -sk_least_lane(-sk_load(windows.heights));
    for (int down = 0; down < height; down++)
        for (int across = 0; across < width; across++) {
            const int *firsts = (const int *)sk_stored_lanes(corners);
            const sk_bucket *buckets = grid->buckets + (ptrdiff_t)down * grid->cols + across;
#pragma GCC unroll 16
            for (int i = 0; i < SK_WIDTH; i++) sk_prefetch(buckets, (size_t)firsts[i] * sizeof *buckets, 1);
        }
}

/* Takes in the cells within reach of the vector at `lane`. reach2: (SK_WIDTH), negative for none. */
SK_RULE void sk_rank_window(sk_ranker *r, const sk_lookers *us, int lane, const float *reach2) {
    const sk_grid *grid = &r->index->grid;
    sk_windows windows;
    sk_windows_around(grid, us, lane, reach2, &windows);
    const sk_ints planes = 1 + sk_looker_worlds(us, lane) * (grid->cols * grid->rows);
    const sk_ints widths = sk_load(windows.widths), heights = sk_load(windows.heights);
    for (int down = 0; sk_lanes_less(sk_splat(down), heights); down++) {
        const sk_ints row = planes + sk_wrap_each(sk_load(windows.tops) + down, grid->rows) * grid->cols;
        sk_ints fills = {0};
        for (int across = 0; sk_lanes_less(sk_splat(across), widths); across++, fills >>= 8) {
            const sk_ints col = sk_wrap_each(sk_load(windows.lefts) + across, grid->cols);
            const sk_ints inside = (across < widths) & (down < heights), cells = (row + col) & inside;
            if (across % 4 == 0 || sk_lanes_less(col, sk_splat(1)))
                fills = sk_gather_bytes(grid->fill, cells);
            sk_rank_cells(r, cells, fills & inside);
        }
    }
}

/* The lanes in which two that matter are too alike for their keys to order them. Those on the looker's own
 * spot need no order. */
SK_RULE sk_ints sk_ranks_in_doubt(const sk_ranker *r, sk_ints sight2) {
    sk_ints doubt = {0};
    for (int n = 0; n < r->wanted; n++) {
        const sk_ints near = r->keys[n] & ~SK_NUMBER_BITS, next = r->keys[n + 1] & ~SK_NUMBER_BITS;
        doubt |= (near == next) & (near != 0) & (near <= sight2);
    }
    return doubt;
}

/* Writes the vector at `lane` into a block's ranks, but for the lanes that it `keeps`. Those that are not
 * `settled` get none. */
SK_RULE void sk_note_ranks(const sk_ranker *r, const sk_lookers *us, int lane, sk_ints settled, sk_ints keeps,
                           float *ranks) {
    const sk_ints x = sk_load(us->x + lane), y = sk_load(us->y + lane), far = sk_splat((int)sk_bits(SK_FAR));
    const sk_ints beyond = ((sk_load(us->sight2 + lane) | SK_NUMBER_BITS) + 1) & settled;
    ranks += lane;
    for (int n = 0; n < r->wanted; n++, ranks += (ptrdiff_t)SK_RANK_ROWS * SK_LANES) {
        sk_ints rows[SK_RANK_ROWS] = {x, y, far};
        if (sk_lanes_less(r->keys[n], beyond)) {
            const sk_ints to_x = sk_gather(r->index->x, r->starts[n]),
                          to_y = sk_gather(r->index->y, r->starts[n]);
            rows[0] = (sk_ints)((sk_words)to_x - (sk_words)x);
            rows[1] = (sk_ints)((sk_words)to_y - (sk_words)y);
            rows[2] = sk_if_less(r->keys[n], beyond, sk_distances2(us, x, y, to_x, to_y, sk_splat(0)), far);
        }
        SK_UNROLL
        for (ptrdiff_t row = 0; row < SK_RANK_ROWS; row++)
            sk_store(ranks + row * SK_LANES,
                     (sk_load(ranks + row * SK_LANES) & keeps) | (rows[row] & ~keeps));
    }
}

/* A grid is first searched as far as should hold enough, and then twice as far, until that is all in sight.
 * Returns the lanes that it leaves open. */
SK_RULE uint32_t sk_rank_vector(sk_ranker *r, const sk_lookers *us, int lane, sk_ints waiting, float reach2,
                                float *ranks) {
    const sk_ints sight2 = sk_load(us->sight2 + lane);
    uint32_t open = 0;
    r->own_place = sk_load(us->place + lane);
    r->x = sk_load(us->x + lane), r->y = sk_load(us->y + lane);
    for (sk_ints done = {0};; reach2 *= 4) {
        const sk_ints within = sk_min(sight2, sk_splat((int)sk_bits(reach2)));
        _Alignas(64) float reaches2[SK_WIDTH];
        sk_store(reaches2, (within & waiting) | (~waiting & (int)sk_bits(-1)));
        r->kept = r->runs = 0;
        r->starts[0] = sk_splat(0); /* the place of no candidate, if there are no runs */
        if (r->index->listed)
            sk_rank_lists(r, us, lane, waiting);
        else
            sk_rank_window(r, us, lane, reaches2);
        sk_keep_nearest(r);
        const sk_ints final =
            waiting & ((within == sight2) | ((r->keys[r->wanted - 1] | SK_NUMBER_BITS) < within));
        const sk_ints doubt = final & sk_ranks_in_doubt(r, sight2);
        sk_note_ranks(r, us, lane, final & ~doubt, done, ranks);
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
    sk_ranker r; /* too large to clear */
    r.index = index;
    r.wanted = wanted;
    r.us = lookers;
    uint64_t open = 0;
    const bool is_far = sk_index_is_far(index);
    if (is_far) sk_fetch_windows(&index->grid, &us, 0, reach2);
    for (int lane = 0; lane < us.n; lane += SK_WIDTH) {
        if (is_far && lane + SK_WIDTH < us.n) sk_fetch_windows(&index->grid, &us, lane + SK_WIDTH, reach2);
        const sk_ints alive = (sk_floats)sk_load(range2 + lane) >= 0;
        open |= (uint64_t)sk_rank_vector(&r, &us, lane, alive, reach2, ranks) << lane;
    }
    return open;
}

#endif
