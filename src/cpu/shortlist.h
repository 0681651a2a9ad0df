/* Which things of a list may be in range of each of a block's lookers. It works on 16 bits of each
 * coordinate, and so also passes a few that lie just beyond.
 *
 * A lane tests two things at once, one from each half of the list. So things are numbered 16 from the first
 * half, then 16 from the second, and so on. */
#ifndef SK_CPU_SHORTLIST_H
#define SK_CPU_SHORTLIST_H

#include "cpu/listing.h"

typedef struct {
    _Alignas(64) uint32_t passed[SK_MOST_LISTED / 32][SK_LANES]; /* a bit for each number */
    int x[SK_MOST_LISTED / 2], y[SK_MOST_LISTED / 2];            /* as sk_halves: of two things each */
    sk_packed things[SK_MOST_LISTED];                            /* by number */
    int half;                                                    /* of the count, rounded up */
} sk_shortlist;

/* What lookers face, and how many pixels behind them still matter. */
typedef struct {
    const float *x, *y; /* NULL where all that is in range does */
    float behind;
} sk_field_of_view;

/* In units of an offset: more than the dropped bits can add to a length, or to how far behind a thing is. */
enum { SK_SLACK = 16 };

/* Both halves of a lane get the same, which lies in (-1, 1]. */
SK_RULE sk_halves sk_fractions(sk_floats values) {
    const sk_ints whole = __builtin_convertvector(values * 0x1.fffp30f, sk_ints);
    return sk_halves_of(whole, whole);
}

/* In a world that is not square, offsets are first scaled so that their two units are the same. */
SK_RULE void sk_shortlist_pass(sk_shortlist *list, const sk_lookers *us, const float *range2,
                               sk_field_of_view view, bool is_square, bool faces) {
    const float per_longer = 1 / sk_most(us->pixel_x, us->pixel_y),
                per_pixel = (is_square ? 0x1p-16f : 0x1p-17f) * per_longer;
    const sk_halves scale_x = sk_fractions((sk_floats){0} + us->pixel_x * per_longer),
                    scale_y = sk_fractions((sk_floats){0} + us->pixel_y * per_longer);
    const sk_shorts least =
        (sk_shorts){0} - (int16_t)sk_least(0.5f * (view.behind * per_pixel + SK_SLACK), INT16_MAX);
    for (int i = 0; i < us->n; i += SK_WIDTH) {
        /* (range + slack)^2 is at most (1 + 1 / 128) range^2 + 129 slack^2, which needs no root. */
        const sk_floats loose2 =
            (sk_floats)(sk_load(range2 + i) & INT32_MAX) * (per_pixel * per_pixel * (129.f / 128)) +
            129.f * SK_SLACK * SK_SLACK;
        const sk_ints beyond = __builtin_convertvector(
            (sk_floats)sk_min((sk_ints)loose2, sk_splat((int)sk_bits(0x1.fffffep30f))), sk_ints);
        const sk_halves x = sk_halves_of(sk_load(us->x + i), sk_load(us->x + i)),
                        y = sk_halves_of(sk_load(us->y + i), sk_load(us->y + i)),
                        facing_x = faces ? sk_fractions((sk_floats)sk_load(view.x + i)) : x,
                        facing_y = faces ? sk_fractions((sk_floats)sk_load(view.y + i)) : y;
        const sk_shorts most = (sk_shorts)sk_halves_of(beyond, beyond);
        for (int first = 0; first < list->half; first += 16) {
            const int end = SK_MIN(first + 16, list->half);
            sk_halves failed = {0};
#pragma GCC unroll 2
            for (int pair = first; pair < end; pair++) {
                sk_halves dx = (sk_halves)sk_splat(list->x[pair]) - x,
                          dy = (sk_halves)sk_splat(list->y[pair]) - y;
                if (!is_square) dx = sk_times_high(dx, scale_x), dy = sk_times_high(dy, scale_y);
                sk_shorts fails = (sk_shorts)(sk_times_high(dx, dx) + sk_times_high(dy, dy)) > most;
                if (faces)
                    fails |= (sk_shorts)(sk_times_high(dx, facing_x) + sk_times_high(dy, facing_y)) < least;
                failed = sk_shift_in(failed, fails);
            }
            sk_store(list->passed[first / 16] + i,
                     (sk_ints)(~failed >> (first + 16 - end)) & ((sk_floats)sk_load(range2 + i) >= 0));
        }
    }
}

SK_RULE void sk_shortlist_copy(sk_shortlist *list, const sk_index *index) {
    const int half = list->half = (index->count + 1) / 2;
    for (int pair = 0; pair < half; pair += SK_WIDTH) {
        for (int side = 0; side < 2; side++) {
            sk_floats words[4] = {0};
            for (int row = 0; row < 3; row++)
                words[row] = (sk_floats)sk_load(index->list[row] + pair + side * half);
            sk_store_records(list->things + pair / 16 * 32 + side * 16 + pair % 16, words);
        }
        sk_store(list->x + pair, (sk_ints)sk_halves_of(sk_load(index->list[0] + pair),
                                                       sk_load(index->list[0] + pair + half)));
        sk_store(list->y + pair, (sk_ints)sk_halves_of(sk_load(index->list[1] + pair),
                                                       sk_load(index->list[1] + pair + half)));
    }
}

static __attribute__((noinline)) void sk_shortlist_make(sk_shortlist *list, const sk_index *index,
                                                        const sk_lookers *lookers, const float *range2,
                                                        sk_field_of_view view) {
    const sk_lookers us = *lookers;
    sk_shortlist_copy(list, index);
    if (us.pixel_x == us.pixel_y)
        view.x ? sk_shortlist_pass(list, &us, range2, view, true, true)
               : sk_shortlist_pass(list, &us, range2, view, true, false);
    else
        view.x ? sk_shortlist_pass(list, &us, range2, view, false, true)
               : sk_shortlist_pass(list, &us, range2, view, false, false);
    const int half = list->half;
    if (index->count % 2) /* the second half is one short */
        SK_EACH (i, us.n) list->passed[(half - 1) / 16][i] &= ~(0x10000u << (half - 1) % 16);
    for (int word = 0; us.own && word * 16 < half; word++)
        SK_EACH (i, us.n) {
            const int second = -(us.place[i] >= half), pair = us.place[i] - (half & second);
            list->passed[word][i] &= ~((uint32_t)(pair >> 4 == word) << ((pair & 15) + (16 & second)));
        }
}

enum { SK_MOST_PAIRS = 4096 };

/* Lists for one vector of lookers from `first` on, or as many as cannot have over SK_MOST_PAIRS. It writes a
 * looker's pairs four at a time, even past the last: their number is too irregular to branch on. */
static __attribute__((noinline)) sk_listing
sk_shortlist_pairs(const sk_shortlist *list, const sk_lookers *lookers, int first, sk_buffer *memory) {
    const sk_lookers us = *lookers;
    const int half = list->half;
    int n = us.n - first;
    while (n > SK_WIDTH && 2 * half * n > SK_MOST_PAIRS) n -= SK_WIDTH;
    sk_packed *const start = sk_room_for_pairs(memory, 2 * half * n), *end = start;
    for (ptrdiff_t word = 0; word * 16 < half; word += 2) {
        static const uint32_t none[SK_LANES];
        const uint32_t *low = list->passed[word] + first,
                       *high = (word + 1) * 16 < half ? list->passed[word + 1] + first : none;
        const sk_packed *things = list->things + word * 32;
        SK_EACH_OF_WHERE (i, n, (int)(low[i] | high[i])) {
            const sk_packed looker = sk_pack_looker(&us, first + i, first);
            uint64_t bits = (uint64_t)high[i] << 32 | low[i];
            sk_packed *next = end;
            end += __builtin_popcountll(bits);
            do {
                SK_UNROLL
                for (int step = 0; step < 4; step++, bits &= bits - 1)
                    *next++ = things[__builtin_ctzll(bits | 1ull << 63)] - looker;
            } while (next < end);
        }
    }
    return (sk_listing){first, first + n, (int)(end - start)};
}

#endif
