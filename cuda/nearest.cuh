/* The search for the nearest that tick.h asks for, in either index. */
#ifndef SK_CUDA_NEAREST_CUH
#define SK_CUDA_NEAREST_CUH

#include "cuda/cells.cuh"
#include "cuda/masks.cuh"

/* Things that a first search expects to find. It only steers speed. */
#define SK_FIRST_SEARCH 4.f

/* The root of a / b, within a tenth, from the bits of their exponents. */
SK_DEVICE float sk_rough_root_of_ratio(float a, float b) {
    return sk_from_bits((uint32_t)(((int)sk_bits(a) - (int)sk_bits(b)) / 2) + sk_bits(1));
}

SK_DEVICE sk_entry sk_thing_at(const sk_index *index, int place) {
    if (place == SK_NONE) return {0, 0, SK_NONE, 0};
    if (index->in_cells) return index->entries[place];
    const sk_point point = index->points[place];
    return {point.x, point.y, place, 0};
}

/* How many things a target has. Masks do not count corpses, so this may then be too many. */
SK_DEVICE int sk_things_of(const sk_block *b, unsigned target) {
    if (sk_index_of(b)->in_cells) return sk_index_of(b)->team->totals[target];
    const int living = b->tick.status->count[target % SK_CORPSES][SK_ALIVE];
    return b->lean || target < SK_CORPSES ? living : b->tick.plan->kinds[target % SK_CORPSES].count - living;
}

/* It looks close by first, and further only if that could change the answer. */
SK_DEVICE void sk_find_nearest(const sk_block *b) {
    const sk_index *index = sk_index_of(b);
    const int enough = b->query->enough, total = sk_things_of(b, (unsigned)b->query->target);
    const float sight2 = *sk_body_row(b, SK_SIGHT2), range = sqrtf(*b->locals->range2);
    sk_best best = {SK_FAR, SK_NONE, 0};
    float pixels = sk_rough_root_of_ratio(
        index->plan->scales.radius2 * sk_most(SK_FIRST_SEARCH, 2.f * (float)enough), (float)total);
    if (1.25f * pixels > range || (index->in_cells && total <= SK_LISTED)) pixels = range;
    while (total) {
        best = index->in_cells ? sk_cells_nearest(b, pixels, sight2) : sk_masks_nearest(b, pixels, sight2);
        if (pixels >= range || (best.count >= enough && best.d2 <= pixels * pixels)) break;
        pixels = sk_least(range, best.count >= enough && best.place != SK_NONE ? 1.001f * sqrtf(best.d2)
                                                                               : 3 * pixels + 0x1p-60f);
    }
    const sk_entry nearest = sk_thing_at(index, best.place);
    b->locals->seen = {{nearest.x}, {nearest.y}, {best.d2}, {best.count}, {nearest.slot}};
}

#endif
