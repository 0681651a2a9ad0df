/* Where the things of one target are: in a list for each world, by ascending slot, while they are few, and
 * otherwise in a grid, which has a tree beside it while they crowd. */
#ifndef SK_CPU_INDEX_H
#define SK_CPU_INDEX_H

#include "cpu/lanes.h"
#include "cpu/tree.h"

enum { SK_MOST_LISTED = 512 };

/* A thing as (x, y, slot, 0): see listing.h. */
typedef uint32_t sk_packed __attribute__((vector_size(16)));

/* The lists in the form that shortlist.h sifts, for a target whose neighbours are sought. */
typedef struct {
    int pairs;         /* of things, that each world has room for */
    int *x, *y;        /* (worlds, pairs) */
    sk_packed *things; /* (worlds, 2 pairs) */
} sk_sieve;

/* For 32 things of a list, along each axis: see stripes.h. */
typedef struct {
    _Alignas(64) int before[2][32];
} sk_stripes;

/* Zeroed is empty. */
typedef struct {
    _Alignas(64) uint32_t *x; /* these three are by place: in the lists, or in the grid's buckets */
    uint32_t *y, *slot;
    int target, count;
    bool sought, listed;
    bool sifted;     /* it is listed, and has a sieve */
    bool striped;    /* it is listed, and has stripes */
    bool overflowed; /* some world has too many to list */
    bool has_tree;
    int room;        /* places from one world's list to the next's */
    int most_listed; /* in a world, on average */
    int built_for;   /* the count that the cells were sized for */
    float area_each; /* square pixels for each of that count */
    int counts[SK_MOST_GROUPED];
    bool
        changed[SK_MOST_GROUPED]; /* things have come or gone since the world's sieve and stripes were made */
    sk_sieve sieve;
    sk_stripes *stripes; /* (worlds, stripe_words) */
    int stripe_words;
    sk_grid grid; /* a list counts as one cell */
    sk_tree tree;
    sk_buffer memory;
} sk_index;

/* Whether it lies beyond the nearer caches, so that fetching ahead pays. */
SK_RULE bool sk_index_is_far(const sk_index *index) {
    return index->sought && !index->listed && index->grid.used > SK_CACHED_BUCKETS;
}

/* The square of a distance that nearly always holds `wanted` things, if they are spread evenly. */
SK_RULE float sk_ranking_reach2(float area_each, int wanted) {
    return area_each * ((float)wanted + 3 * sqrtf((float)wanted) + 3) / (float)SK_PI;
}

/* The cell that a lane belongs in: positive among the living, negative among corpses, and 0 for none. */
typedef struct {
    int cols, rows, shift, sign, slot_bits;
} sk_cells;

SK_RULE sk_cells sk_index_cells(const sk_index *index, const sk_group *group) {
    const int sign = index->target < SK_CORPSES ? 1 : -1;
    return (sk_cells){index->grid.cols, index->grid.rows, index->grid.shift, index->sought ? sign : 0,
                      group->slot_bits};
}

SK_RULE int sk_index_cell(sk_cells cells, int belongs, int slot, uint32_t x, uint32_t y) {
    const int earlier = (slot >> cells.slot_bits) * (cells.cols * cells.rows);
    return (earlier + sk_grid_cell(cells.cols, cells.rows, cells.shift, x, y)) * cells.sign & -belongs;
}

/* These three work on kind k's living and its corpses, among `indexes` (SK_MOST_TARGETS). */
void sk_index_build(sk_index *indexes, const sk_lanes *kinds, int k);
/* Takes the movers of the first `shares` shares. Lanes that stayed in their cells have noted their own moves.
 */
void sk_index_update(sk_index *indexes, const sk_lanes *kinds, int k, int shares);
/* Before a tick: builds a tree wherever one would pay. */
void sk_index_build_trees(sk_index *indexes, const sk_lanes *kinds, int k);
void sk_index_free(sk_index *index);

#endif
