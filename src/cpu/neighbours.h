/* Lists, for one vector of lookers, all things of a grid that are in range: a row of sk_neighbour for each.
 */
#ifndef SK_CPU_NEIGHBOURS_H
#define SK_CPU_NEIGHBOURS_H

#include "cpu/scan.h"

/* Room for this many rows, on a cache line. Rows already there are kept. */
SK_RULE sk_neighbour *sk_neighbour_rows(sk_buffer *memory, int count) {
    const size_t bytes = (size_t)count * sizeof(sk_neighbour);
    if (bytes > memory->size) sk_buffer_grow_aligned(memory, bytes - memory->size);
    return (sk_neighbour *)memory->data;
}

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

/* Appends to lane i those of four buckets that are in its range. Returns its new count. */
SK_RULE int sk_neighbours_in_buckets(const sk_bucket *const four[4], const sk_lookers *us, int i,
                                     float range2, sk_buffer *memory, int count) {
    sk_ints d2[SK_VECTORS_OF_32];
    sk_distances2_to_buckets(us, i, four, true, d2);
    sk_neighbour *rows = sk_neighbour_rows(memory, count + 32);
    SK_EACH_BIT (bit, ~sk_bits_above(d2, sk_splat((int)sk_bits(range2)))) {
        const int word = sk_word_of_bit((int)bit);
        const sk_bucket *bucket = four[word >> 3];
        rows[count].x[i] = bucket->x[word & 7];
        rows[count].y[i] = bucket->y[word & 7];
        rows[count++].slot[i] = bucket->slot[word & 7];
    }
    return count;
}

/* Returns the number of rows, which start `memory`. */
static __attribute__((noinline)) int sk_neighbours_in_grid(const sk_grid *shared, const sk_lookers *lookers,
                                                           const float *range2, sk_buffer *memory) {
    const sk_grid grid = *shared;
    const sk_lookers us = *lookers;
    _Alignas(64) int counts[SK_WIDTH] = {0};
    int most = 0;
    _Alignas(64) int spans[4][SK_WIDTH];
    SK_EACH (i, SK_WIDTH) {
        const float range = sqrtf(fabsf(range2[i]));
        const sk_span across = sk_span_around(us.x[i], grid.shift, grid.cols, range / grid.cell_width);
        const sk_span down = sk_span_around(us.y[i], grid.shift, grid.rows, range / grid.cell_height);
        spans[0][i] = across.first;
        spans[1][i] = across.count;
        spans[2][i] = down.first;
        spans[3][i] = down.count;
    }
    for (int i = 0; i < SK_WIDTH; i++) {
        if (range2[i] < 0) continue;
        const sk_span across = {spans[0][i], spans[1][i]}, down = {spans[2][i], spans[3][i]};
        const sk_bucket *four[4];
        int held = 0, count = 0;
        for (int row = down.first; row < down.first + down.count; row++)
            for (int col = across.first, cells = 1 + sk_grid_wrap(row, grid.rows) * grid.cols;
                 col < across.first + across.count; col++)
                for (int at = cells + sk_grid_wrap(col, grid.cols); at; at = grid.next[at]) {
                    four[held++] = &grid.buckets[at];
                    if (held < 4) continue;
                    count = sk_neighbours_in_buckets(four, &us, i, range2[i], memory, count);
                    held = 0;
                }
        for (int q = held; q < 4; q++) four[q] = grid.buckets;
        counts[i] = held ? sk_neighbours_in_buckets(four, &us, i, range2[i], memory, count) : count;
        most = SK_MAX(most, counts[i]);
    }
    sk_neighbour *rows = (sk_neighbour *)memory->data;
    for (int row = 0; row < most; row++)
        sk_store(rows[row].slot, sk_load(rows[row].slot) | (sk_load(counts) <= row));
    return most;
}

#endif
