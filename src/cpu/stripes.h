/* Finds the nearest of a listed target, and counts those in sight, where lookers see little of their world.
 *
 * Each axis is cut into stripes, and a stripe has a bit for every thing that lies before it. So four look-ups
 * give the things in a box, 32 at a time, and each lane then tries only its own, in the order of their slots.
 */
#ifndef SK_CPU_STRIPES_H
#define SK_CPU_STRIPES_H

#include "cpu/list_scan.h"

enum { SK_STRIPE_SHIFT = 27 };

/* Brings the stripes of a world's list up to date. `walls` is the space's. */
SK_RULE void sk_stripes_make(const sk_index *index, ptrdiff_t world, int walls) {
    const uint32_t *list[2] = {index->x + world * index->room, index->y + world * index->room};
    sk_stripes *stripes = index->stripes + world * index->stripe_words;
    sk_words edges[SK_VECTORS_OF_32];
    for (int v = 0; v < SK_VECTORS_OF_32; v++)
        edges[v] = (sk_words)(sk_lane_numbers() + v * SK_WIDTH) << (SK_STRIPE_SHIFT - walls);
    for (int first = 0, count = index->counts[world]; first < count; first += 32, stripes++) {
        sk_ints before[2][SK_VECTORS_OF_32] = {0};
        sk_words bit = (sk_words)sk_splat(1);
        for (ptrdiff_t at = first, end = SK_MIN(first + 32, count); at < end; at++, bit += bit) {
            SK_UNROLL
            for (int axis = 0; axis < 2; axis++) {
                SK_UNROLL
                for (int v = 0; v < SK_VECTORS_OF_32; v++)
                    before[axis][v] = sk_or_if_below(before[axis][v], (sk_ints)bit,
                                                     (sk_words)sk_splat((int)list[axis][at]), edges[v]);
            }
        }
        memcpy(stripes->before, before, sizeof before);
    }
}

/* For each lane, the stripes from `first` up to `end`. Where `wraps` is -1 they go round the world's edge. */
typedef struct {
    sk_ints first, end, wraps;
} sk_band;

/* reach: in 2^-32 of the world. */
SK_RULE sk_band sk_band_around(const uint32_t *coordinates, int walls, sk_floats reach) {
    const sk_ints most = sk_splat((int)sk_bits(0x1.cp30f)); /* beyond this the ends could meet */
    const sk_words at = (sk_words)sk_load(coordinates) << walls,
                   half =
                       (sk_words) __builtin_convertvector((sk_floats)sk_min((sk_ints)reach, most), sk_ints) +
                       2;
    const sk_ints first = (sk_ints)((at - half) >> SK_STRIPE_SHIFT);
    const sk_ints end =
        sk_if_less((sk_ints)reach, most, ((sk_ints)((at + half) >> SK_STRIPE_SHIFT) + 1) & 31, first);
    return (sk_band){first, end, end <= first};
}

SK_RULE sk_ints sk_things_in_band(const int before[32], sk_band band) {
    return sk_look_up(before, band.end) ^ sk_look_up(before, band.first) ^ band.wraps;
}

/* What a vector of lookers has found, with the nearest's coordinates. */
typedef struct {
    sk_progress so_far;
    sk_ints x, y;
} sk_finds;

/* Tries the things that have a bit in `bits`, among the 32 from place `first` on. */
SK_RULE void sk_scan_bits(const sk_index *index, const sk_lookers *us, int lane, int first, sk_ints bits,
                          bool counted, sk_finds *finds) {
    const sk_ints x = sk_load(us->x + lane), y = sk_load(us->y + lane),
                  beyond = sk_load(us->sight2 + lane) + 1;
    sk_progress *so_far = &finds->so_far;
    const sk_ints earlier = so_far->least;
    sk_ints best = {0};
    do {
        SK_UNROLL
        for (int turn = 0; turn < 2; turn++) {
            const sk_ints lowest = bits & (sk_ints) - (sk_words)bits, number = sk_bit_numbers(lowest);
            const sk_ints d2 = sk_if_equal(bits, sk_splat(0), sk_splat(INT32_MAX),
                                           sk_distances2(us, x, y, sk_look_up(index->x + first, number),
                                                         sk_look_up(index->y + first, number), sk_splat(0)));
            if (counted) so_far->count = sk_count_less(so_far->count, d2, beyond);
            best = sk_if_less(d2, so_far->least, number, best);
            so_far->least = sk_min(so_far->least, d2);
            bits ^= lowest;
        }
    } while (sk_lanes_nonzero(bits));
    so_far->place = sk_if_less(so_far->least, earlier, best + first, so_far->place);
    finds->x = sk_if_less(so_far->least, earlier, sk_look_up(index->x + first, best), finds->x);
    finds->y = sk_if_less(so_far->least, earlier, sk_look_up(index->y + first, best), finds->y);
}

/* The worlds of a vector take turns. */
SK_RULE void sk_scan_stripes(const sk_index *index, const sk_lookers *lookers, const float *range2, bool own,
                             bool counted, sk_sighting *found) {
    const sk_lookers us = *lookers;
    const int walls = index->grid.shift;
    const float units_x = (1.0001f + (float)walls * 1.0001f) / us.pixel_x,
                units_y = (1.0001f + (float)walls * 1.0001f) / us.pixel_y;
    _Alignas(64) float ranges[SK_LANES];
    SK_EACH (i, us.n) ranges[i] = sqrtf(fabsf(range2[i]));
    for (int lane = 0; lane < us.n; lane += SK_WIDTH) {
        const sk_floats range = (sk_floats)sk_load(ranges + lane);
        const sk_band across = sk_band_around(us.x + lane, walls, range * units_x),
                      down = sk_band_around(us.y + lane, walls, range * units_y);
        const sk_ints worlds = sk_looker_worlds(&us, lane);
        sk_finds finds = {.so_far.least = sk_splat((int)sk_bits(SK_FAR))};
        sk_ints waiting = (sk_floats)sk_load(range2 + lane) >= 0;
        for (uint32_t left; (left = sk_lanes_nonzero(waiting));) {
            const int world = sk_looker_world(&us, lane + __builtin_ctz(left)), start = world * index->room;
            const sk_ints ours = waiting & (worlds == world), place = sk_load(us.place + lane) - start;
            const sk_stripes *stripes = index->stripes + (ptrdiff_t)world * index->stripe_words;
            for (int first = 0, count = index->counts[world]; first < count; first += 32, stripes++) {
                sk_ints bits = sk_things_in_band(stripes->before[0], across) &
                               sk_things_in_band(stripes->before[1], down) & ours &
                               (int)(~0u >> (32 - SK_MIN(count - first, 32)));
                if (own)
                    bits =
                        sk_if_equal(place & ~31, sk_splat(first),
                                    bits & ~(sk_ints)((sk_words)sk_splat(1) << (sk_words)(place & 31)), bits);
                sk_scan_bits(index, &us, lane, start + first, bits, counted, &finds);
            }
            waiting &= ~ours;
        }
        sk_store(found->x + lane, finds.x);
        sk_store(found->y + lane, finds.y);
        sk_note_progress(finds.so_far, lane, found);
    }
}

static __attribute__((noinline)) void sk_search_stripes(const sk_index *index, const sk_lookers *lookers,
                                                        const float *range2, sk_sighting *found) {
    SK_FOR_CASE(lookers, sk_scan_stripes, found, index, lookers, range2);
}

#endif
