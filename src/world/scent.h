/* Grids that creatures mark, and on which their marks spread and fade. Each has three planes of (rows, cols)
 * words.
 *
 * While creatures decide, they read the levels and add to the marks, and sk_scents_spread fills the third
 * plane. While they act, sk_scents_settle makes the new levels. So neither needs a barrier of its own. */
#ifndef SK_WORLD_SCENT_H
#define SK_WORLD_SCENT_H

#include "world/block.h"

enum { SK_SCENT_LEVELS, SK_SCENT_MARKS, SK_SCENT_SPREAD, SK_SCENT_PLANES };

/* Marks are summed as whole numbers of this, so that the sum has no order. */
#define SK_MARK_UNIT 0x1p-7f
/* A level below this becomes 0, long before it would be subnormal and slow. */
#define SK_LEAST_SCENT 0x1p-30f

SK_RULE uint32_t *sk_scent_plane(uint32_t *scents, const sk_scent *scent, int plane) {
    return scents + scent->first + (ptrdiff_t)plane * scent->cols * scent->rows;
}

/* The column or row of a coordinate. */
SK_RULE int sk_scent_along(uint32_t coordinate, int walls, int cells) {
    return (int)((uint64_t)(coordinate << walls) * (uint32_t)cells >> 32);
}

/* The levels in a cell and in the four beside it. Beyond a wall is the cell itself, so nothing is lost there.
 */
typedef struct {
    float here, left, right, above, below;
} sk_levels;

SK_RULE sk_levels sk_scent_around(const sk_plan *plan, uint32_t *scents, const sk_scent *scent, int col,
                                  int row) {
    const int cols = scent->cols, wraps = !plan->space.walls;
    const int across = wraps * (cols - 1), down = wraps * (scent->rows - 1) * cols;
    const float *at =
        (const float *)sk_scent_plane(scents, scent, SK_SCENT_LEVELS) + (ptrdiff_t)row * cols + col;
    const sk_levels levels = {*at, at[col ? -1 : across], at[col + 1 < cols ? 1 : -across],
                              at[row ? -cols : down], at[row + 1 < scent->rows ? cols : -down]};
    return levels;
}

/* These two do the share of the cells of worker `rank` among `size`. A CPU's threads take a stretch each, and
 * a GPU's take turns. */
typedef struct {
    int first, end, step;
} sk_cell_share;

SK_RULE sk_cell_share sk_scent_share(const sk_scent *scent, int rank, int size) {
    const int64_t cells = (int64_t)scent->cols * scent->rows;
#ifdef __CUDA_ARCH__
    const sk_cell_share share = {rank, (int)cells, size};
#else
    const sk_cell_share share = {(int)(cells * rank / size), (int)(cells * (rank + 1) / size), 1};
#endif
    return share;
}

SK_RULE void sk_scents_spread(const sk_tick *tick, int rank, int size) {
    for (int k = 0; tick->plan->scent_words && k < tick->plan->kind_count; k++) {
        const sk_scent scent = tick->plan->kinds[k].scent;
        const sk_cell_share share = sk_scent_share(&scent, rank, size);
        float *spread = (float *)sk_scent_plane(tick->scents, &scent, SK_SCENT_SPREAD);
        for (int cell = share.first; cell < share.end; cell += share.step) {
            const sk_levels near =
                sk_scent_around(tick->plan, tick->scents, &scent, cell % scent.cols, cell / scent.cols);
            spread[cell] = scent.stays * near.here +
                           scent.spreads * ((near.left + near.right) + (near.above + near.below));
        }
    }
}

SK_RULE void sk_scents_settle(const sk_tick *tick, int rank, int size) {
    for (int k = 0; tick->plan->scent_words && k < tick->plan->kind_count; k++) {
        const sk_scent scent = tick->plan->kinds[k].scent;
        const sk_cell_share share = sk_scent_share(&scent, rank, size);
        float *levels = (float *)sk_scent_plane(tick->scents, &scent, SK_SCENT_LEVELS);
        uint32_t *marks = sk_scent_plane(tick->scents, &scent, SK_SCENT_MARKS);
        const float *spread = (const float *)sk_scent_plane(tick->scents, &scent, SK_SCENT_SPREAD);
        for (int cell = share.first; cell < share.end; cell += share.step) {
            levels[cell] =
                (spread[cell] < SK_LEAST_SCENT ? 0 : spread[cell]) + (float)marks[cell] * SK_MARK_UNIT;
            marks[cell] = 0;
        }
    }
}

#endif
