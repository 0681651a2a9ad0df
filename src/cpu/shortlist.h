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
    int first_thing[SK_LANES];                                   /* of the looker's world, in the sieve */
    const sk_packed *things;
    int half; /* of the longest list, rounded up */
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

/* Brings the sieve of a world's list up to date. */
SK_RULE void sk_sieve_make(const sk_index *index, ptrdiff_t world) {
    const ptrdiff_t half = (index->counts[world] + 1) / 2, first = world * index->sieve.pairs;
    const uint32_t *list[3] = {index->x + world * index->room, index->y + world * index->room,
                               index->slot + world * index->room};
    const sk_sieve sieve = index->sieve;
    for (ptrdiff_t pair = 0; pair < half; pair += SK_WIDTH) {
        for (ptrdiff_t side = 0; side < 2; side++) {
            sk_floats words[4] = {0};
            for (int row = 0; row < 3; row++) words[row] = (sk_floats)sk_load(list[row] + pair + side * half);
            sk_store_records(sieve.things + 2 * first + (pair & ~15) * 2 + side * 16 + (pair & 15), words);
        }
        sk_store(sieve.x + first + pair,
                 (sk_ints)sk_halves_of(sk_load(list[0] + pair), sk_load(list[0] + pair + half)));
        sk_store(sieve.y + first + pair,
                 (sk_ints)sk_halves_of(sk_load(list[1] + pair), sk_load(list[1] + pair + half)));
    }
}

/* What a vector of lookers compares things with. In a world that is not square, offsets are first scaled so
 * that their two units are the same. */
typedef struct {
    bool is_square, faces;
    sk_halves scale_x, scale_y, x, y, facing_x, facing_y;
    sk_shorts most, least; /* the square of the range, and how far behind */
} sk_sifter;

/* Tests two things in each lane, and shifts the results into `failed`. */
SK_RULE sk_halves sk_sift(const sk_sifter *s, sk_halves failed, sk_ints x, sk_ints y) {
    sk_halves dx = (sk_halves)x - s->x, dy = (sk_halves)y - s->y;
    if (!s->is_square) dx = sk_times_high(dx, s->scale_x), dy = sk_times_high(dy, s->scale_y);
    sk_shorts fails = (sk_shorts)(sk_times_high(dx, dx) + sk_times_high(dy, dy)) > s->most;
    if (s->faces)
        fails |= (sk_shorts)(sk_times_high(dx, s->facing_x) + sk_times_high(dy, s->facing_y)) < s->least;
    return sk_shift_in(failed, fails);
}

/* These two give a bit for each thing that passes, of up to 16 pairs. In the first, all lanes have the same.
 */
SK_RULE sk_ints sk_sift_shared(const sk_sifter *s, const int *x, const int *y, int pairs) {
    sk_halves failed = {0};
#pragma GCC unroll 2
    for (int pair = 0; pair < pairs; pair++)
        failed = sk_sift(s, failed, sk_splat(x[pair]), sk_splat(y[pair]));
    return (sk_ints)(~failed >> (16 - pairs));
}

/* offsets: (SK_WIDTH), the bytes to each lane's pairs. */
SK_RULE sk_ints sk_sift_own(const sk_sifter *s, const int *x, const int *y, const int *offsets, int pairs) {
    sk_halves failed = {0};
    int pair = 0;
    for (; pair < pairs; pair += 4) {
        sk_floats xs[4], ys[4];
        sk_gather_records(x + pair, offsets, xs);
        sk_gather_records(y + pair, offsets, ys);
        SK_UNROLL
        for (int n = 0; n < 4; n++) failed = sk_sift(s, failed, (sk_ints)xs[n], (sk_ints)ys[n]);
    }
    return (sk_ints)(~failed >> (16 - pair));
}

/* The low `count` bits of each lane, up to 16. */
SK_RULE sk_ints sk_low_bits(sk_ints count) {
    return (sk_splat(1) << sk_min(count & (count > 0), sk_splat(16))) - 1;
}

/* Sifts for the vector at `lane`, whose lists have `counts` things. Places beyond a list's end do not pass,
 * and nor does the looker itself. */
SK_RULE void sk_shortlist_vector(sk_shortlist *list, const sk_index *index, const sk_lookers *us, int lane,
                                 const sk_sifter *sifter, sk_ints counts, sk_ints alive) {
    const sk_ints worlds = sk_looker_worlds(us, lane), half = (counts + 1) >> 1;
    const bool shared = sk_lookers_share_a_world(us, lane);
    const int end = shared ? half[0] : list->half, start = shared ? worlds[0] * index->sieve.pairs : 0;
    const sk_ints place = sk_load(us->place + lane) - worlds * index->room, second = place >= half,
                  own_pair = place - (half & second);
    _Alignas(64) int offsets[SK_WIDTH];
    sk_store(offsets, worlds * (index->sieve.pairs * (int)sizeof(int)));
    sk_store(list->first_thing + lane, worlds * (2 * index->sieve.pairs));
    for (int first = 0; first < list->half; first += 16) {
        const int pairs = SK_MIN(end - first, 16), *x = index->sieve.x + start + first,
                  *y = index->sieve.y + start + first;
        sk_ints passed =
            pairs <= 0 ? sk_splat(0)
            : shared   ? sk_sift_shared(sifter, x, y, pairs)
                       : sk_sift_own(sifter, x, y, offsets, pairs) & (sk_low_bits(half - first) | ~0xffff);
        passed &= alive & (sk_ints)((sk_words)sk_low_bits(counts - half - first) << 16 | 0xffff);
        if (us->own)
            passed &= ~(sk_ints)((sk_words)((own_pair >> 4 == first >> 4) & 1)
                                 << (sk_words)((own_pair & 15) + (16 & second)));
        sk_store(list->passed[first / 16] + lane, passed);
    }
}

SK_RULE void sk_shortlist_pass(sk_shortlist *list, const sk_index *index, const sk_lookers *us,
                               const float *range2, sk_field_of_view view, bool is_square, bool faces) {
    const float per_longer = 1 / sk_most(us->pixel_x, us->pixel_y),
                per_pixel = (is_square ? 0x1p-16f : 0x1p-17f) * per_longer;
    sk_sifter s = {.is_square = is_square,
                   .faces = faces,
                   .scale_x = sk_fractions((sk_floats){0} + us->pixel_x * per_longer),
                   .scale_y = sk_fractions((sk_floats){0} + us->pixel_y * per_longer),
                   .least = (sk_shorts){0} -
                            (int16_t)sk_least(0.5f * (view.behind * per_pixel + SK_SLACK), INT16_MAX)};
    _Alignas(64) int counts[SK_LANES];
    int longest = 0;
    for (int i = 0; i < us->n; i += SK_WIDTH) {
        const bool shared = sk_lookers_share_a_world(us, i);
        sk_store(counts + i, shared ? sk_splat(index->counts[sk_looker_world(us, i)])
                                    : sk_gather(index->counts, sk_looker_worlds(us, i)));
        for (int n = 0; n < (shared ? 1 : SK_WIDTH); n++) longest = SK_MAX(longest, counts[i + n]);
    }
    list->half = (longest + 1) / 2;
    for (int i = 0; i < us->n; i += SK_WIDTH) {
        /* (range + slack)^2 is at most (1 + 1 / 128) range^2 + 129 slack^2, which needs no root. */
        const sk_floats loose2 =
            (sk_floats)(sk_load(range2 + i) & INT32_MAX) * (per_pixel * per_pixel * (129.f / 128)) +
            129.f * SK_SLACK * SK_SLACK;
        const sk_ints beyond = __builtin_convertvector(
            (sk_floats)sk_min((sk_ints)loose2, sk_splat((int)sk_bits(0x1.fffffep30f))), sk_ints);
        s.most = (sk_shorts)sk_halves_of(beyond, beyond);
        s.x = sk_halves_of(sk_load(us->x + i), sk_load(us->x + i));
        s.y = sk_halves_of(sk_load(us->y + i), sk_load(us->y + i));
        if (faces) s.facing_x = sk_fractions((sk_floats)sk_load(view.x + i));
        if (faces) s.facing_y = sk_fractions((sk_floats)sk_load(view.y + i));
        sk_shortlist_vector(list, index, us, i, &s, sk_load(counts + i), (sk_floats)sk_load(range2 + i) >= 0);
    }
}

static __attribute__((noinline)) void sk_shortlist_make(sk_shortlist *list, const sk_index *index,
                                                        const sk_lookers *lookers, const float *range2,
                                                        sk_field_of_view view) {
    const sk_lookers us = *lookers;
    list->things = index->sieve.things;
    if (us.pixel_x == us.pixel_y)
        view.x ? sk_shortlist_pass(list, index, &us, range2, view, true, true)
               : sk_shortlist_pass(list, index, &us, range2, view, true, false);
    else
        view.x ? sk_shortlist_pass(list, index, &us, range2, view, false, true)
               : sk_shortlist_pass(list, index, &us, range2, view, false, false);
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
        SK_EACH_OF_WHERE (i, n, (int)(low[i] | high[i])) {
            const sk_packed looker = sk_pack_looker(&us, first + i, first);
            const sk_packed *things = list->things + list->first_thing[first + i] + word * 32;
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
