/* What the two indexes have in common: masks.cuh is for a small world, and cells.cuh for a large one. Either
 * finds the things in a box around a creature, and only ever discards what cannot matter. */
#ifndef SK_CUDA_INDEX_CUH
#define SK_CUDA_INDEX_CUH

#include "cuda/warp.cuh"
#include "world/pairs.h"

/* One thread's view of its world's index. */
struct sk_index {
    bool in_cells; /* a constant in each kernel, which so has the code of only one index */
    const sk_device_plan *plan;
    int *totals; /* (SK_MOST_TARGETS): the things of each; in masks, only of the kinds that think */

    sk_mask_group *groups;
    uint32_t *x, *y; /* (slots) */
    int *lists; /* (creatures): in each kind's stretch, its living from the front and its corpses from the
                   back */

    sk_entry *entries;
    int *counts, *starts; /* (segments, SK_SEGMENT + 1); the counts are all 0 after each sum */
    int *places;          /* (slots): each one's place within its cell */
    int searchers;        /* adjacent threads that search for one creature: a power of 2 */
};

SK_DEVICE const sk_index *sk_index_of(const sk_block *b) {
    return (const sk_index *)b->backend;
}

/* Cells or stripes along one axis, from `first` to before `end`. On a torus they may run over either side,
 * but never meet. */
struct sk_span {
    int first, end;
};

/* Those within `reach` of a coordinate. The reach is in 2^-24ths of the world, and gains a margin for
 * rounding.
 */
SK_DEVICE sk_span sk_span_around(uint32_t coordinate, int walls, float reach, int parts) {
    const int at = (int)(coordinate << walls >> 8), units = (int)sk_least(reach + 3, 0x1p24f);
    const int first = (int)((int64_t)(at - units) * parts >> 24),
              end = (int)((int64_t)(at + units) * parts >> 24) + 1;
    return {walls ? SK_MAX(first, 0) : first, SK_MIN(end, walls ? parts : first + parts)};
}

/* Up to 64 things that lie together in an index: bit n of `low` and then of `high` is the thing at `first` +
 * n.
 */
struct sk_things {
    int first;
    uint32_t low, high;
};

/* A search's best so far. `place` is in the index, or SK_NONE. */
struct sk_best {
    float d2;
    int place, count; /* the last of those in sight */
};

#endif
