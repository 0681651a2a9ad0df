/* Finds, for each of a block's lookers, all things of a grid that are in its range. */
#ifndef SK_CPU_NEIGHBOURS_H
#define SK_CPU_NEIGHBOURS_H

#include "cpu/listing.h"

/* The cells along one axis that lie within `reach` cells of a coordinate. The first may need wrapping. */
typedef struct {
    int first, count;
} sk_span;

SK_RULE sk_span sk_span_around(uint32_t coordinate, int shift, int cells, float reach) {
    const float at = (float)sk_grid_scale(coordinate, shift, cells) / (1 << SK_CELL_BITS) + (float)cells;
    reach =
        sk_least(reach + 0.01f, (float)cells); /* for the bits that sk_grid_scale drops, and for rounding */
    int first = (int)(at - reach) - cells, last = (int)(at + reach) - cells;
    first = SK_MAX(first, (shift - 1) * cells); /* nothing is seen across a wall */
    last = SK_MIN(last, (3 - 2 * shift) * cells - 1);
    return (sk_span){first, SK_MIN(last - first + 1, cells)};
}

/* The spans of a vector of lookers. */
typedef struct {
    _Alignas(64) int lefts[SK_WIDTH];
    int widths[SK_WIDTH], tops[SK_WIDTH], heights[SK_WIDTH];
} sk_windows;

/* For the vector at `lane`. range2: (SK_WIDTH); where it is negative, the window is empty. */
SK_RULE void sk_windows_around(const sk_grid *grid, const sk_lookers *us, int lane, const float *range2,
                               sk_windows *windows) {
    const int shift = grid->shift, cols = grid->cols, rows = grid->rows;
    const float per_width = 1 / grid->cell_width, per_height = 1 / grid->cell_height;
    SK_EACH (i, SK_WIDTH) {
        const float range = sqrtf(fabsf(range2[i]));
        const sk_span across = sk_span_around(us->x[lane + i], shift, cols, range * per_width),
                      down = sk_span_around(us->y[lane + i], shift, rows, range * per_height);
        windows->lefts[i] = across.first;
        windows->widths[i] = across.count & -(range2[i] >= 0);
        windows->tops[i] = down.first;
        windows->heights[i] = down.count & -(range2[i] >= 0);
    }
}

/* sk_grid_wrap. */
SK_RULE sk_ints sk_wrap_each(sk_ints at, int cells) {
    const sk_ints all = sk_splat(cells);
    return sk_if_less(at, sk_splat(0), at + all, sk_if_less(at, all, at, at - all));
}

/* Appends those of four buckets that are in looker i's range to `count` pairs. Returns the new count. */
SK_RULE int sk_neighbours_in_buckets(const sk_grid *grid, const uint32_t firsts[4], const uint32_t rows[4],
                                     const sk_lookers *us, int i, sk_packed looker, float range2,
                                     sk_buffer *memory, int count) {
    sk_ints d2[SK_VECTORS_OF_32];
    sk_distances2_to_buckets(grid, us, us->x[i], us->y[i], firsts, rows, d2);
    sk_packed *pairs = sk_room_for_pairs(memory, count + 32);
    const uint32_t *words = (const uint32_t *)grid->buckets, *slots = (const uint32_t *)grid->notes;
    SK_EACH_BIT (bit, ~sk_bits_above(d2, sk_splat((int)sk_bits(range2)))) {
        const unsigned word = sk_word_of_bit((unsigned)bit);
        const size_t place = firsts[word >> 3] + (word & 7);
        pairs[count++] = (sk_packed){words[place], words[place + SK_BUCKET_SIZE], slots[place]} - looker;
    }
    return count;
}

/* Appends the pairs of the vector of lookers at `lane` to `count`. Returns the new count. */
SK_RULE int sk_neighbours_in_grid(const sk_grid *grid, const sk_lookers *us, const float *range2, int lane,
                                  int first, sk_buffer *memory, int count) {
    sk_windows windows;
    sk_windows_around(grid, us, lane, range2 + lane, &windows);
    for (int i = lane, n = 0; n < SK_WIDTH; i++, n++) {
        if (range2[i] < 0) continue;
        const sk_span across = {windows.lefts[n], windows.widths[n]},
                      down = {windows.tops[n], windows.heights[n]};
        const sk_packed looker = sk_pack_looker(us, i, first);
        const int plane = sk_grid_plane(grid, sk_looker_world(us, i));
        const int own_place = us->own ? us->place[i] : SK_BUCKET_SIZE;
        uint32_t firsts[4], rows[4];
        int held = 0;
        for (int row = down.first; row < down.first + down.count; row++)
            for (int col = across.first, cells = plane + sk_grid_wrap(row, grid->rows) * grid->cols;
                 col < across.first + across.count; col++)
                for (int at = cells + sk_grid_wrap(col, grid->cols); at; at = sk_grid_next(grid, at)) {
                    firsts[held] = (uint32_t)at * SK_BUCKET_WORDS;
                    rows[held] = sk_vacancy_rows(firsts[held], own_place) + grid->fill[at];
                    held += grid->fill[at] != 0;
                    if (held < 4) continue;
                    count =
                        sk_neighbours_in_buckets(grid, firsts, rows, us, i, looker, range2[i], memory, count);
                    held = 0;
                }
        for (int q = held; q < 4; q++) firsts[q] = rows[q] = 0;
        if (held)
            count = sk_neighbours_in_buckets(grid, firsts, rows, us, i, looker, range2[i], memory, count);
    }
    return count;
}

/* So that the rules find them in the first cache. */
enum { SK_ENOUGH_PAIRS = 256 };

/* Lists for vectors of lookers from `first` on, until there are enough. */
static __attribute__((noinline)) sk_listing sk_grid_pairs(const sk_grid *shared, const sk_lookers *lookers,
                                                          const float *range2, int first, sk_buffer *memory) {
    const sk_grid grid = *shared;
    const sk_lookers us = *lookers;
    sk_listing found = {first, first, 0};
    for (; found.end < us.n && found.count < SK_ENOUGH_PAIRS; found.end += SK_WIDTH)
        found.count = sk_neighbours_in_grid(&grid, &us, range2, found.end, first, memory, found.count);
    return found;
}

#endif
