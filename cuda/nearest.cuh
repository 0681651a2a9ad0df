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
    return index->in_cells ? index->entries[place] : sk_entry{index->x[place], index->y[place], place, 0};
}

/* It looks close by first, and further only if that could change the answer. */
SK_DEVICE void sk_find_nearest(const sk_block *b) {
    const sk_index *index = sk_index_of(b);
    const int target = b->query->target, enough = b->query->enough,
              total = index->in_cells || target >= SK_CORPSES ? index->totals[target]
                                                              : b->tick.status->count[target][SK_ALIVE];
    const float sight2 = *sk_body_row(b, SK_SIGHT2), range = sqrtf(*b->locals->range2);
    sk_best best = {SK_FAR, SK_NONE, 0};
    float pixels = sk_rough_root_of_ratio(
        index->plan->radius2 * sk_most(SK_FIRST_SEARCH, 2.f * (float)enough), (float)total);
    if (1.25f * pixels > range || (index->in_cells && total <= SK_LISTED)) pixels = range;
    while (total) {
        best = index->in_cells ? sk_cells_nearest(b, pixels, sight2) : sk_masks_nearest(b, pixels, sight2);
        if (pixels >= range || (best.count >= enough && best.d2 <= pixels * pixels)) break;
        pixels = sk_least(range, best.count >= enough && best.place != SK_NONE ? 1.001f * sqrtf(best.d2)
                                                                               : 3 * pixels + 0x1p-60f);
    }
    const sk_entry nearest =
        best.place == SK_NONE ? sk_entry{0, 0, SK_NONE, 0} : sk_thing_at(index, best.place);
    b->locals->seen = {{nearest.x}, {nearest.y}, {best.d2}, {best.count}, {nearest.slot}};
}

#endif
