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

/* For a vector of lookers in one world. vacant: (SK_MOST_LISTED, SK_WIDTH), all 0 before and after. */
SK_RULE void sk_scan_one_list(const sk_index *index, const sk_lookers *us, int lane, float *vacant, bool own,
                              bool counted, sk_sighting *found) {
    const int world = sk_looker_world(us, lane), start = world * index->room;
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
    sk_note_progress(so_far, lane, found);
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

SK_RULE void sk_scan_lists(const sk_index *index, const sk_lookers *lookers, float *vacant, bool own,
                           bool counted, sk_sighting *found) {
    const sk_lookers us = *lookers;
    uint64_t unsettled = 0;
    for (int lane = 0; lane < us.n; lane += SK_WIDTH) {
        if (sk_lookers_share_a_world(&us, lane)) {
            sk_scan_one_list(index, &us, lane, vacant, own, counted, found);
            unsettled |= 1ull << lane;
        } else {
            sk_scan_own_lists(index, &us, lane, own, counted, found);
        }
    }
    SK_EACH_BIT (lane, unsettled) sk_settle_group(index, &us, (int)lane, own, found);
}

#endif
