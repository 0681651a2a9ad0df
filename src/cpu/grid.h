/* Things by cell, with a plane of cells for each world of a group. It is kept up as they move, not rebuilt
 * each tick.
 *
 * A cell is a chain of buckets, of which only the first or else the second has room. Cells are sized to hold
 * about half a bucket, so that a search usually reads just the four cells around the looker, with no loop. */
#ifndef SK_CPU_GRID_H
#define SK_CPU_GRID_H

#include "core/buffer.h"
#include "world/space.h"

enum { SK_BUCKET_SIZE = 8, SK_CELL_BITS = 20, SK_MOST_CELLS_ACROSS = 2048 };

/* One cache line. */
typedef struct {
    uint32_t x[SK_BUCKET_SIZE], y[SK_BUCKET_SIZE];
} sk_bucket;

/* What a search seldom needs of a bucket. It is as large, so that one place serves both. */
typedef struct {
    _Alignas(sizeof(sk_bucket)) int slot[SK_BUCKET_SIZE];
    int lane[SK_BUCKET_SIZE];
} sk_bucket_notes;

/* A bucket's fill is the number of its things, plus this if the chain goes on. */
enum { SK_GOES_ON = 16, SK_FILLS = SK_GOES_ON + SK_BUCKET_SIZE + 1 };

/* Zeroed is empty. Bucket 0 stays vacant. A cell goes by the number of its first bucket, and a
 * place counts the words from the first bucket to a thing's x. */
typedef struct {
    int cols, rows, shift;
    float cell_width, cell_height; /* pixels */
    sk_bucket *buckets;
    sk_bucket_notes *notes; /* (buckets) */
    int *next;              /* (buckets), where the fill has SK_GOES_ON */
    int *population;        /* (buckets): of a cell that goes on, at its first */
    uint8_t *fill;          /* (buckets); and it may be read four at a time */
    int used, spare;        /* buckets; `spare` heads a chain of released ones */
    int64_t crowding;       /* pairs of things that share a cell, apart from those within its first bucket */
    sk_buffer memory;
} sk_grid;

enum { SK_BUCKET_WORDS = sizeof(sk_bucket) / sizeof(uint32_t) };

/* A grid with more buckets than this is not in the nearer caches. */
enum { SK_CACHED_BUCKETS = 2048 };

/* Rows to add to a bucket's squared distances: 0 where a thing is, and SK_FAR at a vacancy and at the
 * looker's own place. They go by that place plus 1, or by 0 if it is in another bucket, and then by the fill.
 */
extern const float sk_vacancies[SK_BUCKET_SIZE + 1][SK_FILLS][SK_BUCKET_SIZE];

/* The first of those rows for the bucket that begins at the place `first`. For a looker that is not in the
 * grid, `own_place` is SK_BUCKET_SIZE, which is no thing's. */
SK_RULE uint32_t sk_vacancy_rows(uint32_t first, int own_place) {
    const uint32_t own = (uint32_t)own_place - first;
    return ((own + 1) & -(uint32_t)(own < SK_BUCKET_SIZE)) * SK_FILLS;
}

SK_RULE int sk_place_at(int bucket, int lane) {
    return bucket * SK_BUCKET_WORDS + lane;
}
SK_RULE int sk_place_slot(const sk_grid *grid, int place) {
    return ((const int *)grid->notes)[place];
}

/* The next bucket of a chain, or 0. */
SK_RULE int sk_grid_next(const sk_grid *grid, int bucket) {
    return grid->next[grid->fill[bucket] & SK_GOES_ON ? bucket : 0];
}

/* A coordinate in cells, with SK_CELL_BITS bits of fraction. */
SK_RULE uint32_t sk_grid_scale(uint32_t coordinate, int shift, int cells) {
    return (coordinate << shift >> (32 - SK_CELL_BITS)) * (uint32_t)cells;
}

/* In the first plane. */
SK_RULE int sk_grid_cell(int cols, int rows, int shift, uint32_t x, uint32_t y) {
    return 1 + (int)(sk_grid_scale(y, shift, rows) >> SK_CELL_BITS) * cols +
           (int)(sk_grid_scale(x, shift, cols) >> SK_CELL_BITS);
}

/* The first cell of a world's plane. */
SK_RULE int sk_grid_plane(const sk_grid *grid, int world) {
    return 1 + world * (grid->cols * grid->rows);
}

/* A column or row that is at most one lap out. */
SK_RULE int sk_grid_wrap(int at, int cells) {
    return at + (at < 0 ? cells : at >= cells ? -cells : 0);
}

/* Empties the grid. Each plane gets up to `most_cells` cells of at least `side` pixels, and there is room for
 * `most_things` in all. */
void sk_grid_reset(sk_grid *grid, const sk_space *space, double side, int planes, int most_cells,
                   int most_things);
/* Returns the place. */
int sk_grid_add(sk_grid *grid, int cell, uint32_t x, uint32_t y, int slot, int lane);
/* Returns the lane of the thing that was moved into the gap, or SK_NONE. */
int sk_grid_remove(sk_grid *grid, int cell, int place);

#endif
