#include "cpu/tree.h"

#include "core/wide.h"

SK_WIDE(find_bounds, (const sk_tree_thing *things, sk_tree_node *node), (things, node)) {
    sk_tree_thing least = {{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}}, most = {{0}};
    for (const sk_tree_thing *thing = things + node->first; thing < things + node->first + node->count;
         thing++)
#pragma omp simd
        for (int n = 0; n < SK_TREE_WORDS; n++) {
            least.word[n] = SK_MIN(least.word[n], thing->word[n]);
            most.word[n] = SK_MAX(most.word[n], thing->word[n]);
        }
    node->least = least;
    node->most = most;
}

/* Moves the things whose word is at most `middle` to the front, and counts them. It has no branch to mistake.
 */
static int partition(sk_tree_thing *things, int count, int word, uint32_t middle) {
    int low = 0;
    for (int i = 0; i < count; i++) {
        const sk_tree_thing thing = things[i];
        const bool is_low = things[i].word[word] <= middle;
        things[i] = things[low];
        things[low] = thing;
        low += is_low;
    }
    return low;
}

/* Cuts a node's box in the middle of its longer side, so that neither child is empty. */
static void split(sk_tree *tree, sk_tree_node *node) {
    find_bounds(tree->things, node);
    if (node->count <= SK_LEAF_SIZE) return;
    const uint32_t *least = node->least.word, *most = node->most.word;
    const uint32_t across = most[SK_TREE_X] - least[SK_TREE_X], down = most[SK_TREE_Y] - least[SK_TREE_Y];
    const int word = across > down ? SK_TREE_X : down ? SK_TREE_Y : SK_TREE_SLOT;
    const int low = partition(tree->things + node->first, node->count, word,
                              least[word] + (most[word] - least[word]) / 2);
    sk_tree_node *children = tree->nodes + (node->children = tree->node_count);
    tree->node_count += 2;
    children[0] = (sk_tree_node){.first = node->first, .count = low};
    children[1] = (sk_tree_node){.first = node->first + low, .count = node->count - low};
    split(tree, &children[0]);
    split(tree, &children[1]);
}

void sk_tree_build(sk_tree *tree, const sk_grid *grid, int planes, int count) {
    const size_t things = (size_t)count + SK_LEAF_SIZE, nodes = 2 * (size_t)count + (size_t)planes;
    tree->things =
        sk_buffer_reuse(&tree->memory, things * sizeof(sk_tree_thing) + nodes * sizeof(sk_tree_node));
    tree->nodes = (sk_tree_node *)(tree->things + things);
    tree->node_count = planes;
    for (int plane = 0, listed = 0; plane < planes; plane++) {
        const int first = listed;
        for (int cell = sk_grid_plane(grid, plane); cell < sk_grid_plane(grid, plane + 1); cell++)
            for (int at = cell; at && grid->fill[at]; at = sk_grid_next(grid, at))
                for (int lane = 0; lane < grid->fill[at] % SK_GOES_ON; lane++)
                    tree->things[listed++] = (sk_tree_thing){
                        {grid->buckets[at].x[lane], grid->buckets[at].y[lane],
                         (uint32_t)grid->notes[at].slot[lane], (uint32_t)sk_place_at(at, lane)}};
        tree->nodes[plane] = (sk_tree_node){.first = first, .count = listed - first};
        split(tree, &tree->nodes[plane]);
    }
}
