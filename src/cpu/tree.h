/* A k-d tree over the things of a grid. Where they crowd into a few cells, it is built afresh in each tick,
 * and finds the nearest without reading the whole crowd. */
#ifndef SK_CPU_TREE_H
#define SK_CPU_TREE_H

#include "cpu/grid.h"

/* Things are told apart by x, by y, and at one spot by slot. */
enum { SK_TREE_X, SK_TREE_Y, SK_TREE_SLOT, SK_TREE_PLACE, SK_TREE_WORDS };
enum { SK_LEAF_SIZE = 32 };
/* Each split halves the span of one of three words. */
enum { SK_TREE_DEPTH = 3 * 32 + 1 };

typedef struct {
    uint32_t word[SK_TREE_WORDS];
} sk_tree_thing;

typedef struct {
    sk_tree_thing least, most;
    int first, count; /* its things */
    int children;     /* the first of two, or 0 in a leaf */
} sk_tree_node;

/* Zeroed is empty. */
typedef struct {
    sk_tree_thing *things; /* a search may read a leaf's worth beyond the last */
    sk_tree_node *nodes;   /* the root for each plane of the grid comes first */
    int node_count;
    sk_buffer memory;
} sk_tree;

/* The grid holds `count` things. */
void sk_tree_build(sk_tree *tree, const sk_grid *grid, int planes, int count);

#endif
