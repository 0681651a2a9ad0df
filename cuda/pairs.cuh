/* The loop over neighbours that tick.h asks for. Each thread finds some of its creature's neighbours in the
 * index, and the warp then deals all those pairs out evenly, so that one crowded creature leaves no thread
 * idle.
 */
#ifndef SK_CUDA_PAIRS_CUH
#define SK_CUDA_PAIRS_CUH

#include "cuda/nearest.cuh"

/* Pairs are numbered lane by lane, and a thread is dealt a stretch of them. */
struct sk_deal {
    sk_mask_box box; /* where its creature's next neighbours come from: one of these two */
    sk_window window;
    bool searches;
    sk_things found;  /* for its own creature */
    uint32_t finders; /* the lanes that found any */
    int turns;        /* pairs left for each thread */
    int finder;       /* the lane whose pairs it is working on */
    uint64_t left;    /* of those */
};

/* The lane of the creature that a lane searches for. */
SK_DEVICE int sk_creature_lane(const sk_index *index, int lane) {
    return index->in_cells ? lane & -index->searchers : lane;
}

SK_DEVICE float sk_searched_range2(const sk_block *b) {
    return b->range2[sk_creature_lane(sk_index_of(b), sk_lane()) - sk_lane()];
}

SK_DEVICE sk_deal sk_deal_start(const sk_block *b) {
    __syncwarp();
    sk_deal deal = {};
    const float range2 = sk_searched_range2(b), range = sqrtf(sk_most(range2, 0));
    deal.searches = range2 >= 0;
    if (!sk_index_of(b)->in_cells)
        deal.box = sk_masks_around(b, range);
    else if (deal.searches)
        deal.window = sk_window_around(b, range);
    return deal;
}

/* False once no thread has anything left to search. */
SK_DEVICE bool sk_deal_find(const sk_block *b, sk_deal *deal) {
    if (sk_index_of(b)->in_cells) {
        const bool more = sk_window_has_more(b, &deal->window);
        deal->found = sk_window_sift(b, &deal->window, sk_searched_range2(b));
        return sk_lanes_where(more);
    }
    if (!sk_masks_have_more(b, &deal->box)) return false;
    deal->found = sk_masks_next(b, &deal->box);
    if (!deal->searches) deal->found.low = deal->found.high = 0;
    return true;
}

SK_DEVICE uint64_t sk_found_by(const sk_block *b, const sk_deal *deal, int lane) {
    const uint64_t high = sk_index_of(b)->in_cells ? 0 : sk_from_lane(deal->found.high, lane);
    return high << 32 | sk_from_lane(deal->found.low, lane);
}

/* Keeps the lowest `count` of the bits that are set. */
SK_DEVICE uint64_t sk_lowest_bits(uint64_t bits, int count) {
    const bool reaches_high = __popc((uint32_t)bits) < count;
    const uint32_t word = (uint32_t)(reaches_high ? bits >> 32 : bits);
    uint32_t dropped = ~0u;
    count -= reaches_high ? __popc((uint32_t)bits) : 0;
#pragma unroll
    for (int step = 16; step; step /= 2)
        if (__popc(word & ~(dropped << step)) < count) dropped <<= step;
    const uint32_t kept = word & ~(dropped << 1);
    return reaches_high ? (uint64_t)kept << 32 | (uint32_t)bits : kept;
}

/* Finds more pairs and shares them out. A thread starts at the last pair of its stretch, and works down. */
SK_DEVICE bool sk_deal_out(const sk_block *b, sk_deal *deal) {
    do {
        if (!sk_deal_find(b, deal)) return __syncwarp(), false;
        deal->finders = sk_lanes_where(deal->found.low | deal->found.high);
    } while (!deal->finders);
    const int own = __popc(deal->found.low) + __popc(deal->found.high), end = sk_sum_up_to_lane(own),
              total = sk_from_lane(end, SK_WARP - 1);
    deal->turns = (int)((unsigned)(total + SK_WARP - 1) / SK_WARP);
    const int last = total - sk_lane() * deal->turns; /* counting from 1 */
    deal->finder = 0;
#pragma unroll
    for (int step = SK_WARP / 2; step; step /= 2)
        if (sk_from_lane(end, deal->finder + step - 1) < last) deal->finder += step;
    const int before = sk_from_lane(end - own, deal->finder);
    deal->left = sk_lowest_bits(sk_found_by(b, deal, deal->finder), last - before);
    if (last <= 0) deal->left = 0;
    return true;
}

/* Gives every thread its next pair, or an empty one. */
SK_DEVICE bool sk_deal_next(const sk_block *b, sk_deal *deal, sk_neighbour *other) {
    if (!deal->turns && !sk_deal_out(b, deal)) return false;
    const sk_index *index = sk_index_of(b);
    const uint32_t lower = deal->finders & ((1u << deal->finder) - 1);
    const bool moves_on = !deal->left && lower;
    deal->turns--;
    deal->finder = moves_on ? sk_highest_bit(lower) : deal->finder;
    const uint64_t fresh = sk_found_by(b, deal, deal->finder), left = moves_on ? fresh : deal->left;
    const int bit =
        left >> 32 ? 32 + sk_highest_bit((uint32_t)(left >> 32)) : sk_highest_bit((uint32_t)left | 1);
    deal->left = left & ~(1ull << bit);
    /* An empty pair is the first finder's, with the first thing of its group, so that it can be read. */
    const int finder = left ? deal->finder : sk_highest_bit(deal->finders),
              first = index->in_cells ? sk_from_lane(deal->found.first, finder) : deal->found.first,
              creature = sk_from_lane(*b->slot, finder);
    const sk_entry thing = sk_thing_at(index, first + bit);
    const uint32_t x = index->in_cells ? b->tick.rows[creature] : index->x[creature],
                   y = index->in_cells ? b->tick.rows[b->tick.stride + creature] : index->y[creature];
    *other = {thing.x - x,
              thing.y - y,
              {left ? thing.slot : SK_NONE},
              sk_creature_lane(index, finder) - sk_lane(),
              creature - *b->slot};
    return true;
}

#define SK_EACH_NEIGHBOUR(other, b)                                         \
    for (sk_deal deal = sk_deal_start(b), *once = &deal; once; once = NULL) \
        for (sk_neighbour other[1]; sk_deal_next(b, &deal, other);)

/* The rest is pairs.h's interface for changing a lane. Lane rows lie before the temporaries, and after the
 * row of ranges. */
SK_DEVICE float *sk_lane_row(const sk_block *b, int number) {
    return sk_temporary(b, b->kind->temporaries + number);
}

#define SK_LANE_ROW(type, name, b, number) type *const name = (type *)sk_lane_row(b, number)

#define SK_EACH_PAIR_WHERE(i, condition)                                             \
    for (uint32_t i = 0, waiting = sk_lanes_where(condition); waiting; __syncwarp()) \
        for (bool mine = sk_take_highest_bit(&waiting) == sk_lane(); mine; mine = false)

/* At most 32 amounts are added at once, so the sum cannot overflow before it is cut back. */
SK_DEVICE void sk_lane_add(void *word, int amount) {
    if (amount && atomicAdd((int *)word, amount) > SK_MOST_LANE_SUM - amount)
        atomicMin((int *)word, SK_MOST_LANE_SUM);
}
SK_DEVICE void sk_lane_or(int *bits, int more) {
    if (more) atomicOr(bits, more);
}
SK_DEVICE void sk_lane_least(float *least, float value) {
    atomicMin((int *)least, (int)sk_bits(value));
}
SK_DEVICE void sk_lanes_settle() {
    __syncwarp();
}
SK_DEVICE bool sk_for_any_pair(bool flag) {
    return sk_lanes_where(flag);
}

#endif
