/* Finds, for a block of lookers, the nearest of a target and how many of it are in sight.
 *
 * In a grid each looker reads the 2 x 2 cells around it. That is final when nothing outside them could change
 * the answer; otherwise the window widens until it is, or among crowds the tree is searched. So the grid
 * never changes a result. */
#ifndef SK_CPU_NEAREST_H
#define SK_CPU_NEAREST_H

#include "cpu/stripes.h"
#include "cpu/tree_scan.h"

/* The two cells, along one axis, whose shared edge is nearest to a coordinate. */
typedef struct {
    int low, high;
    float margin; /* cells from the coordinate to the nearer end of the pair, rounded down */
} sk_two_cells;

SK_RULE sk_two_cells sk_cells_around(uint32_t coordinate, int shift, int cells) {
    const int half = 1 << (SK_CELL_BITS - 1);
    uint32_t shifted = sk_grid_scale(coordinate, shift, cells) + (uint32_t)half;
    int high = (int)(shifted >> SK_CELL_BITS), off_edge = (int)(shifted & (2u * (uint32_t)half - 1)) - half;
    int slack = 2 * cells + 16; /* for the bits that sk_grid_scale drops, and for rounding */
    sk_two_cells pair = {high ? high - 1 : cells - 1, high < cells ? high : 0,
                         (float)(2 * half - SK_MAX(off_edge, -off_edge) - slack) * (0.5f / (float)half)};
    return pair;
}

/* The squared distance within which a window of `span` cells a side has missed nothing. */
SK_RULE float sk_window_covers(const sk_grid *grid, sk_two_cells across, sk_two_cells down, int span) {
    float more = 0.5f * (float)(span - 2);
    float x = (across.margin + more) * grid->cell_width + (span >= grid->cols ? 1e15f : 0);
    float y = (down.margin + more) * grid->cell_height + (span >= grid->rows ? 1e15f : 0);
    return sk_least(x, y) * sk_least(x, y) * 0.9999f;
}

SK_RULE bool sk_search_is_final(const sk_lookers *us, const sk_sighting *found, ptrdiff_t i, float range2,
                                float covered) {
    return (sk_least(found->d2[i], range2) < covered) &
           ((found->count[i] >= us->enough) | (us->sight2[i] < covered));
}

static __attribute__((noinline)) void sk_scan(const sk_grid *grid, sk_quads *quads, const sk_lookers *lookers,
                                              sk_sighting *found) {
    SK_FOR_CASE(lookers, sk_scan_quads, found, grid, quads, lookers);
}

/* Further quads of buckets for some lookers. They are scanned together, which keeps branches predictable. */
typedef struct {
    sk_quads quads;
    uint32_t x[SK_LANES], y[SK_LANES];
    float sight2[SK_LANES];
    int place[SK_LANES], looker[SK_LANES];
    int count;
} sk_queue;

SK_RULE int sk_queue_put(sk_queue *queue, int at, const sk_lookers *lookers, int i, int a, int b, int c,
                         int d) {
    queue->quads.at[0][at] = a;
    queue->quads.at[1][at] = b;
    queue->quads.at[2][at] = c;
    queue->quads.at[3][at] = d;
    queue->looker[at] = i;
    queue->x[at] = lookers->x[i];
    queue->y[at] = lookers->y[i];
    queue->sight2[at] = lookers->sight2[i];
    queue->place[at] = lookers->place[i];
    return at + 1;
}

/* Queues for looker i the buckets that follow those of quad e. */
SK_RULE int sk_queue_put_next(const sk_grid *grid, sk_queue *queue, int at, const sk_lookers *lookers, int i,
                              const sk_quads *quads, ptrdiff_t e) {
    return sk_queue_put(queue, at, lookers, i, sk_grid_next(grid, quads->at[0][e]),
                        sk_grid_next(grid, quads->at[1][e]), sk_grid_next(grid, quads->at[2][e]),
                        sk_grid_next(grid, quads->at[3][e]));
}

/* Adds what the queued quads hold to their lookers' sightings, following chains to their ends. */
static void sk_queue_run(const sk_grid *grid, sk_queue *queue, const sk_lookers *lookers,
                         sk_sighting *found) {
    const sk_lookers us = *lookers;
    sk_lookers queued = us;
    queued.x = queue->x, queued.y = queue->y, queued.sight2 = queue->sight2, queued.place = queue->place;
    queued.slot = NULL;
    sk_sighting more;
    for (int count = queue->count, left; count; count = left) {
        queued.n = SK_ROUND_UP(count, SK_WIDTH);
        for (int e = count; e < queued.n; e++) sk_queue_put(queue, e, &us, 0, 0, 0, 0, 0);
        sk_scan(grid, &queue->quads, &queued, &more);
        left = 0;
        for (int e = 0; e < count; e++) {
            const int i = queue->looker[e], places[2] = {found->place[i], more.place[e]};
            const uint32_t old = sk_bits(found->d2[i]), fresh = sk_bits(more.d2[e]);
            bool better = fresh < old;
            if (__builtin_expect(fresh == old, 0))
                better = sk_place_slot(grid, places[1]) < sk_place_slot(grid, places[0]);
            found->place[i] = places[better];
            found->d2[i] = sk_least(found->d2[i], more.d2[e]);
            found->count[i] += more.count[e];
        }
        SK_EACH_BIT (e, queue->quads.goes_on)
            left = sk_queue_put_next(grid, queue, left, &us, queue->looker[e], &queue->quads, e);
    }
    queue->count = 0;
}

/* Starts one looker's sighting afresh, and queues a window of `span` cells a side. */
static void sk_queue_window(const sk_grid *grid, sk_queue *queue, const sk_lookers *lookers, int i, int span,
                            sk_sighting *found) {
    const int width = SK_MIN(span, grid->cols), height = SK_MIN(span, grid->rows);
    const int left =
        width < grid->cols ? sk_cells_around(lookers->x[i], grid->shift, grid->cols).low + 1 - span / 2 : 0;
    int row =
        height < grid->rows ? sk_cells_around(lookers->y[i], grid->shift, grid->rows).low + 1 - span / 2 : 0;
    const int plane = sk_grid_plane(grid, sk_looker_world(lookers, i));
    found->d2[i] = SK_FAR;
    found->count[i] = 0;
    for (int down = 0; down < height; down++, row++) {
        row = sk_grid_wrap(row, grid->rows);
        for (int across = 0; across < width; across += 4) {
            int cells[4];
            for (int q = 0; q < 4; q++)
                cells[q] = across + q < width
                               ? plane + row * grid->cols + sk_grid_wrap(left + across + q, grid->cols)
                               : 0;
            if (queue->count == SK_LANES) sk_queue_run(grid, queue, lookers, found);
            queue->count =
                sk_queue_put(queue, queue->count, lookers, i, cells[0], cells[1], cells[2], cells[3]);
        }
    }
}

static __attribute__((noinline)) void sk_search_wider(const sk_grid *grid, sk_queue *queue,
                                                      const sk_lookers *lookers, const float *range2,
                                                      uint64_t open, sk_sighting *found) {
    for (int span = 4; open; span *= 2) {
        SK_EACH_BIT (i, open) sk_queue_window(grid, queue, lookers, (int)i, span, found);
        sk_queue_run(grid, queue, lookers, found);
        SK_EACH_BIT (i, open) {
            const float covered =
                sk_window_covers(grid, sk_cells_around(lookers->x[i], grid->shift, grid->cols),
                                 sk_cells_around(lookers->y[i], grid->shift, grid->rows), span);
            open ^= (uint64_t)sk_search_is_final(lookers, found, i, range2[i], covered) << i;
        }
    }
}

static void sk_search_grid(const sk_index *index, const sk_lookers *lookers, const float *range2,
                           sk_sighting *found) {
    const sk_grid *shared = &index->grid, grid = *shared;
    const sk_lookers us = *lookers;
    const int wide = grid.cols > 1 ? -1 : 0,
              tall = grid.rows > 1 ? -1 : 0; /* else a pair is one cell twice */
    sk_quads quads;
    sk_queue queue;
    _Alignas(64) float covered[SK_LANES];
    SK_EACH (i, us.n) {
        const sk_two_cells across = sk_cells_around(us.x[i], grid.shift, grid.cols),
                           down = sk_cells_around(us.y[i], grid.shift, grid.rows);
        const int plane = sk_grid_plane(&grid, sk_looker_world(&us, i));
        const int upper = plane + down.low * grid.cols, lower = plane + down.high * grid.cols,
                  alive = -(range2[i] >= 0);
        quads.at[0][i] = (upper + across.low) & alive;
        quads.at[1][i] = (upper + across.high) & wide & alive;
        quads.at[2][i] = (lower + across.low) & tall & alive;
        quads.at[3][i] = (lower + across.high) & wide & tall & alive;
        covered[i] = sk_window_covers(&grid, across, down, 2);
    }
    sk_scan(shared, &quads, lookers, found);
    int count = 0;
    SK_EACH_BIT (i, index->has_tree ? 0 : quads.goes_on)
        count = sk_queue_put_next(&grid, &queue, count, &us, (int)i, &quads, i);
    queue.count = count;
    if (count) sk_queue_run(shared, &queue, lookers, found);
    const uint64_t open =
        SK_LANES_WHERE(i, us.n, (range2[i] >= 0) & !sk_search_is_final(&us, found, i, range2[i], covered[i]));
    if (index->has_tree)
        sk_search_tree(&index->tree, lookers, range2, open | quads.goes_on, found);
    else if (open)
        sk_search_wider(shared, &queue, lookers, range2, open, found);
}

/* What the dead find means nothing, and nor does a nearest that is beyond range2. */
static __attribute__((noinline)) void sk_search_nearest(const sk_index *index, const sk_lookers *lookers,
                                                        const float *range2, float *vacant,
                                                        sk_sighting *found) {
    if (index->striped) {
        sk_search_stripes(index, lookers, range2, found);
        return;
    }
    if (index->listed) {
        sk_search_lists(index, lookers, range2, vacant, found);
        return;
    }
    const uint32_t *x = index->x, *y = index->y;
    sk_search_grid(index, lookers, range2, found);
    for (int first = 0, n = lookers->n; first < n; first += SK_WIDTH) {
        const sk_ints place = sk_load(found->place + first);
        sk_store(found->x + first, sk_gather(x, place));
        sk_store(found->y + first, sk_gather(y, place));
    }
}

#endif
