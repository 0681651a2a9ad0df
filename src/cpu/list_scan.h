/* Finds the nearest of a listed target, and counts those in sight. A list is in slot order, so the first of
 * equals is the right one. */
#ifndef SK_CPU_LIST_SCAN_H
#define SK_CPU_LIST_SCAN_H

#include "cpu/scan.h"

/* What a vector of lookers has found in a list so far. */
typedef struct {
    sk_ints least, place, count;
} sk_progress;

/* One world's list. */
typedef struct {
    const uint32_t *x, *y;
    int count;
} sk_list;

/* Takes `n` things from `first` on as one, and so notes only the `place` where they start. */
SK_RULE void sk_scan_group(sk_list list, const sk_lookers *us, int lane, const float *vacant, bool own,
                           bool counted, ptrdiff_t first, int n, sk_ints place, sk_progress *so_far) {
    const sk_ints x = sk_load(us->x + lane), y = sk_load(us->y + lane),
                  beyond = sk_load(us->sight2 + lane) + 1;
    sk_ints least = {0};
    SK_UNROLL
    for (ptrdiff_t at = first; at < first + n; at++) {
        const sk_ints d2 = sk_distances2(us, x, y, sk_splat((int)list.x[at]), sk_splat((int)list.y[at]),
                                         own ? sk_load(vacant + at * SK_WIDTH) : sk_splat(0));
        least = at == first ? d2 : sk_min(least, d2);
        if (counted) so_far->count = sk_count_less(so_far->count, d2, beyond);
    }
    so_far->place = sk_if_less(least, so_far->least, place, so_far->place);
    so_far->least = sk_min(so_far->least, least);
}

/* The coordinates of four things for each lane, from `more` beyond its place. */
SK_RULE void sk_gather_things(const sk_index *index, const int *places, ptrdiff_t more, sk_floats xs[4],
                              sk_floats ys[4]) {
    _Alignas(64) int offsets[SK_WIDTH];
    for (int i = 0; i < SK_WIDTH; i++) offsets[i] = places[i] * 4;
    sk_gather_records(index->x + more, offsets, xs);
    sk_gather_records(index->y + more, offsets, ys);
}

/* Finds the first of four things that lies at the least distance. */
SK_RULE void sk_settle_group(const sk_index *index, const sk_lookers *us, int lane, bool own,
                             sk_sighting *found) {
    const sk_ints first = sk_load(found->place + lane), least = sk_load(found->d2 + lane);
    sk_floats xs[4], ys[4];
    sk_gather_things(index, found->place + lane, 0, xs, ys);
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

SK_RULE void sk_note_progress(sk_progress so_far, int lane, sk_sighting *found) {
    sk_store(found->d2 + lane, so_far.least);
    sk_store(found->count + lane, so_far.count);
    sk_store(found->place + lane, so_far.place);
}

/* For a vector of lookers, in the list of one world. vacant: (SK_MOST_LISTED, SK_WIDTH), all 0 before and
 * after. */
SK_RULE sk_progress sk_scan_one_list(const sk_index *index, const sk_lookers *us, int lane, int world,
                                     float *vacant, bool own, bool counted) {
    const int start = world * index->room;
    const sk_list list = {index->x + start, index->y + start, index->counts[world]};
    sk_ints place = sk_splat(start);
    sk_progress so_far = {sk_splat((int)sk_bits(SK_FAR)), place, {0}};
    for (int i = 0; own && i < SK_WIDTH; i++)
        vacant[(unsigned)(us->place[lane + i] - start) % SK_MOST_LISTED * SK_WIDTH + i] = SK_FAR;
    int first = 0;
    for (; first + 4 <= list.count; first += 4, place += 4)
        sk_scan_group(list, us, lane, vacant, own, counted, first, 4, place, &so_far);
    for (; first < list.count; first++, place += 1)
        sk_scan_group(list, us, lane, vacant, own, counted, first, 1, place, &so_far);
    for (int i = 0; own && i < SK_WIDTH; i++)
        vacant[(unsigned)(us->place[lane + i] - start) % SK_MOST_LISTED * SK_WIDTH + i] = 0;
    return so_far;
}

/* For a vector of lookers in several worlds, each of which reads its own world's list. */
SK_RULE void sk_scan_own_lists(const sk_index *index, const sk_lookers *us, int lane, bool own, bool counted,
                               sk_sighting *found) {
    const sk_ints worlds = sk_looker_worlds(us, lane), x = sk_load(us->x + lane), y = sk_load(us->y + lane),
                  beyond = sk_load(us->sight2 + lane) + 1, far = sk_splat(INT32_MAX);
    sk_ints place = worlds * index->room, best_x = {0}, best_y = {0};
    const sk_ints end = place + sk_gather(index->counts, worlds);
    sk_progress so_far = {sk_splat((int)sk_bits(SK_FAR)), place, {0}};
    _Alignas(64) int starts[SK_WIDTH];
    sk_store(starts, place);
    for (ptrdiff_t first = 0; sk_lanes_less(place, end); first += 4) {
        sk_floats xs[4], ys[4];
        sk_gather_things(index, starts, first, xs, ys);
        SK_UNROLL
        for (int n = 0; n < 4; n++, place += 1) {
            if (n == 1 && !sk_lanes_less(place, end)) break;
            sk_ints d2 = sk_if_less(
                place, end, sk_distances2(us, x, y, (sk_ints)xs[n], (sk_ints)ys[n], sk_splat(0)), far);
            if (own) d2 = sk_if_equal(place, sk_load(us->place + lane), far, d2);
            if (counted) so_far.count = sk_count_less(so_far.count, d2, beyond);
            best_x = sk_if_less(d2, so_far.least, (sk_ints)xs[n], best_x);
            best_y = sk_if_less(d2, so_far.least, (sk_ints)ys[n], best_y);
            so_far.place = sk_if_less(d2, so_far.least, place, so_far.place);
            so_far.least = sk_min(so_far.least, d2);
        }
    }
    sk_store(found->x + lane, best_x);
    sk_store(found->y + lane, best_y);
    sk_note_progress(so_far, lane, found);
}

/* Vectors of lookers that read whole lists. A vector that spans two worlds has a turn in each. */
typedef struct {
    struct {
        int lane, world;
    } turns[2 * SK_LANES / SK_WIDTH];
    int count;
    uint64_t vectors; /* a bit for the first lane of each */
} sk_turns;

/* A vector's first turn sets all of its lanes, and a second only those of that turn's world. */
SK_RULE void sk_scan_turns(const sk_index *index, const sk_lookers *lookers, const sk_turns *turns,
                           float *vacant, bool own, bool counted, sk_sighting *found) {
    const sk_lookers us = *lookers;
    for (int t = 0; t < turns->count; t++) {
        const int lane = turns->turns[t].lane, world = turns->turns[t].world;
        sk_progress seen = sk_scan_one_list(index, &us, lane, world, vacant, own, counted);
        if (t && turns->turns[t - 1].lane == lane) {
            const sk_ints worlds = sk_looker_worlds(&us, lane), ours = sk_splat(world);
            seen.least = sk_if_equal(worlds, ours, seen.least, sk_load(found->d2 + lane));
            seen.place = sk_if_equal(worlds, ours, seen.place, sk_load(found->place + lane));
            seen.count = sk_if_equal(worlds, ours, seen.count, sk_load(found->count + lane));
        }
        sk_note_progress(seen, lane, found);
    }
    SK_EACH_BIT (lane, turns->vectors) sk_settle_group(index, &us, (int)lane, own, found);
}

/* Each scan is a function of its own, or the compiler spills the registers of its inner loop. */
static __attribute__((noinline)) void sk_search_in_turns(const sk_index *index, const sk_lookers *lookers,
                                                         const sk_turns *turns, float *vacant,
                                                         sk_sighting *found) {
    SK_FOR_CASE(lookers, sk_scan_turns, found, index, lookers, turns, vacant);
}

static __attribute__((noinline)) void sk_search_own_lists(const sk_index *index, const sk_lookers *lookers,
                                                          uint64_t vectors, sk_sighting *found) {
    const sk_lookers us = *lookers;
    SK_EACH_BIT (lane, vectors) SK_FOR_CASE(&us, sk_scan_own_lists, found, index, &us, (int)lane);
}

/* Lanes whose range2 is negative do not search, and so may be of any world. */
SK_RULE void sk_search_lists(const sk_index *index, const sk_lookers *us, const float *range2, float *vacant,
                             sk_sighting *found) {
    sk_turns turns;
    uint64_t mixed = turns.vectors = turns.count = 0;
    for (int lane = 0; lane < us->n; lane += SK_WIDTH) {
        const sk_ints worlds = sk_looker_worlds(us, lane);
        const uint32_t searching = sk_lanes_less(sk_splat(-1), sk_load(range2 + lane));
        const int first = sk_looker_world(us, lane + (searching ? __builtin_ctz(searching) : 0));
        const uint32_t others = searching & sk_lanes_nonzero(worlds ^ first);
        const int second = others ? sk_looker_world(us, lane + __builtin_ctz(others)) : first;
        if (others && (index->room <= 8 || others & sk_lanes_nonzero(worlds ^ second))) {
            mixed |= 1ull << lane;
            continue;
        }
        turns.vectors |= 1ull << lane;
        turns.turns[turns.count].lane = turns.turns[turns.count + 1].lane = lane;
        turns.turns[turns.count].world = first;
        turns.turns[turns.count + 1].world = second;
        turns.count += others ? 2 : 1;
    }
    if (turns.count) sk_search_in_turns(index, us, &turns, vacant, found);
    if (mixed) sk_search_own_lists(index, us, mixed, found);
}

#endif
