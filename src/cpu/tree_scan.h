/* Finds the nearest of a target in a tree, and counts those in sight up to `enough`. */
#ifndef SK_CPU_TREE_SCAN_H
#define SK_CPU_TREE_SCAN_H

#include "cpu/scan.h"

/* One looker's search so far. */
typedef struct {
    uint64_t best; /* as sk_rank */
    int place, count;
} sk_descent;

/* Pixels from a coordinate to the nearer end of a node's box, or 0 within it. */
SK_RULE float sk_gap_to(const sk_tree_node *node, int word, uint32_t at, float pixel) {
    const uint32_t least = node->least.word[word], most = node->most.word[word];
    const uint32_t gap = SK_MIN(least - at, at - most) & (0u - (at - least > most - least));
    return (float)gap * pixel;
}

/* No thing of the node ranks before this. It is rounded as their distances are. */
SK_RULE uint64_t sk_node_rank(const sk_tree_node *node, const sk_lookers *us, ptrdiff_t i) {
    return sk_rank(sk_length2(sk_gap_to(node, SK_TREE_X, us->x[i], us->pixel_x),
                              sk_gap_to(node, SK_TREE_Y, us->y[i], us->pixel_y)),
                   (int)node->least.word[SK_TREE_SLOT]);
}

SK_RULE void sk_scan_leaf(const sk_tree_thing *things, int count, const sk_lookers *us, ptrdiff_t i,
                          sk_descent *so_far) {
    _Alignas(64) int offsets[SK_WIDTH];
    sk_ints d2[SK_VECTORS_OF_32], least = sk_splat(INT32_MAX);
    for (int n = 0; n < SK_WIDTH; n++) offsets[n] = n * (int)sizeof *things;
    SK_UNROLL
    for (int v = 0; v < SK_VECTORS_OF_32; v++) {
        sk_floats words[4];
        sk_gather_records(things + (ptrdiff_t)v * SK_WIDTH, offsets, words);
        const sk_ints left_out =
            ((sk_ints)words[SK_TREE_SLOT] == us->slot[i]) | (sk_lane_numbers() + v * SK_WIDTH >= count);
        d2[v] = sk_distances2(us, sk_splat((int)us->x[i]), sk_splat((int)us->y[i]), (sk_ints)words[SK_TREE_X],
                              (sk_ints)words[SK_TREE_Y], sk_splat(0)) |
                (left_out & INT32_MAX);
        least = sk_min(least, d2[v]);
    }
    if (us->enough)
        so_far->count += __builtin_popcount(~sk_bits_above(d2, sk_splat((int)sk_bits(us->sight2[i]))));
    int nearest = (int)(so_far->best >> 32);
    for (int n = 0; n < SK_WIDTH; n++) nearest = SK_MIN(nearest, least[n]);
    SK_EACH_BIT (bit, ~sk_bits_above(d2, sk_splat(nearest))) {
        const uint32_t *word = things[sk_word_of_bit(bit)].word;
        const uint64_t rank = sk_rank(sk_from_bits((uint32_t)nearest), (int)word[SK_TREE_SLOT]);
        so_far->place = rank < so_far->best ? (int)word[SK_TREE_PLACE] : so_far->place;
        so_far->best = SK_MIN(rank, so_far->best);
    }
}

SK_RULE void sk_descend(const sk_tree *tree, const sk_lookers *us, ptrdiff_t i, float range2,
                        sk_sighting *found) {
    const uint64_t out_of_range = sk_rank(range2, INT32_MAX),
                   out_of_sight = sk_rank(us->sight2[i], INT32_MAX);
    sk_descent so_far = {out_of_range, 0, 0};
    struct {
        uint64_t rank;
        int node;
    } waiting[SK_TREE_DEPTH + 1];
    waiting[0].rank = 0;
    waiting[0].node = sk_looker_world(us, i);
    for (int top = 1; top--;) {
        if (waiting[top].rank >= so_far.best &&
            (so_far.count >= us->enough || waiting[top].rank >= out_of_sight))
            continue;
        const sk_tree_node *node = &tree->nodes[waiting[top].node];
        for (; node->children; top++) {
            const sk_tree_node *children = &tree->nodes[node->children];
            const uint64_t first = sk_node_rank(children, us, i), second = sk_node_rank(children + 1, us, i);
            waiting[top].rank = SK_MAX(first, second);
            waiting[top].node = node->children + (first <= second);
            node = children + (first > second);
        }
        sk_scan_leaf(tree->things + node->first, node->count, us, i, &so_far);
    }
    found->d2[i] = so_far.best < out_of_range ? sk_from_bits((uint32_t)(so_far.best >> 32)) : SK_FAR;
    found->place[i] = so_far.place;
    found->count[i] = so_far.count;
}

/* Searches afresh for the lookers that have a bit in `lanes`. */
static __attribute__((noinline)) void sk_search_tree(const sk_tree *tree, const sk_lookers *lookers,
                                                     const float *range2, uint64_t lanes,
                                                     sk_sighting *found) {
    const sk_lookers us = *lookers;
    SK_EACH_BIT (i, lanes) sk_descend(tree, &us, i, range2[i], found);
}

#endif
