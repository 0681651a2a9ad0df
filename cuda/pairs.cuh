/* The loop over neighbours that tick.h asks for. Each thread finds some of its creature's neighbours in the
 * index, and the warp then deals all those pairs out evenly, so that one crowded creature leaves no thread
 * idle. */
#ifndef SK_CUDA_PAIRS_CUH
#define SK_CUDA_PAIRS_CUH

#include "cuda/nearest.cuh"

/* Pairs are numbered lane by lane, and a thread is dealt a stretch of them. */
struct sk_deal {
    /* Where the thread finds more neighbours of its creature. With masks it searches the groups before
     * `found`, within `box`, which has a byte for the stripe of each side. With cells it uses `window`. */
    uint32_t box;
    sk_window window;
    sk_things found;    /* for its own creature */
    uint32_t finders;   /* the lanes that found any */
    int turns;          /* pairs left for each thread */
    int finder;         /* the lane whose pairs it is working on */
    uint32_t low, high; /* that lane's pairs that are left */
};

/* The offset from this thread's lane to the lane of the creature that `lane` searches for. */
SK_DEVICE int sk_to_creature(const sk_block *b, int lane) {
    const sk_index *index = sk_index_of(b);
    return (index->in_cells ? lane & -index->searchers : lane) - sk_lane();
}

/* edges: as for SK_EACH_NEIGHBOUR_BETWEEN, or NULL. */
SK_DEVICE sk_deal sk_deal_start(const sk_block *b, const sk_vector *edges) {
    __syncwarp();
    sk_deal deal = {};
    const int lane = sk_to_creature(b, sk_lane());
    if (sk_index_of(b)->in_cells) {
        if (b->range2[lane] >= 0) deal.window = sk_window_within(b, sk_box_between(b, lane, edges));
        return deal;
    }
    const sk_mask_range range = sk_masks_of_target(b);
    deal.found.first = range.end_slot;
    deal.box = SK_STRIPES << 24 | SK_STRIPES << 8;
    if (range.count == 1) return deal; /* one turn takes all the pairs, so a smaller box would save nothing */
    const auto [across, down] = sk_spans_of(b, sk_box_between(b, lane, edges), SK_STRIPES, SK_STRIPES);
    deal.box = __byte_perm(__byte_perm(across.first, across.end, 0x40),
                           __byte_perm(down.first, down.end, 0x40), 0x5410);
    return deal;
}

/* False once no thread has anything left to search. */
SK_DEVICE bool sk_deal_find(const sk_block *b, sk_deal *deal) {
    if (sk_index_of(b)->in_cells) {
        const bool more = sk_window_has_more(b, &deal->window);
        deal->found = sk_window_sift(b, &deal->window, b->range2[sk_to_creature(b, sk_lane())]);
        return sk_lanes_where(more);
    }
    const sk_mask_range range = sk_masks_of_target(b);
    const int first = deal->found.first - 64;
    if (first < range.first_slot) return false;
    const int box = (int)sk_afresh(deal->box);
    deal->found =
        sk_masks_within(b, sk_index_of(b)->groups + (range.end_group - ((range.end_slot - first) >> 6)),
                        first, {{(int8_t)box, (int8_t)(box >> 8)}, {(int8_t)(box >> 16), box >> 24}});
    if (!b->n) deal->found.low = deal->found.high = 0;
    return true;
}

/* Keeps the lowest `count` of the pairs that are left, at least one. */
SK_DEVICE void sk_deal_cut(sk_deal *deal, int count) {
    const int in_high = count - __popc(deal->low);
    const uint32_t word = in_high > 0 ? deal->high : deal->low;
    uint32_t dropped = ~0u;
#pragma unroll
    for (int step = 16; step; step /= 2)
        if (__popc(word & ~(dropped << step)) < (in_high > 0 ? in_high : count)) dropped <<= step;
    deal->high = in_high > 0 ? word & ~(dropped << 1) : 0;
    deal->low = in_high > 0 ? deal->low : word & ~(dropped << 1);
}

/* Finds more pairs and shares them out. A thread starts at the last pair of its stretch, and works down. */
SK_DEVICE bool sk_deal_out(const sk_block *b, sk_deal *deal) {
    int own;
    do {
        if (!sk_deal_find(b, deal)) return __syncwarp(), false;
        own = __popc(deal->found.low) + __popc(deal->found.high);
    } while (!(deal->finders = sk_lanes_where(own)));
    if (!sk_lanes_where(own > 1)) { /* each keeps its own */
        deal->turns = 1, deal->finder = own ? sk_lane() : 0;
        deal->low = deal->found.low, deal->high = deal->found.high;
        return true;
    }
    const int end = sk_sum_up_to_lane(own), total = sk_from_lane(end, SK_WARP - 1);
    deal->turns = (int)((unsigned)(total + SK_WARP - 1) / SK_WARP);
    const int last = total - sk_lane() * deal->turns; /* counting from 1 */
    deal->finder = 0;
#pragma unroll
    for (int step = SK_WARP / 2; step; step /= 2)
        if (sk_from_lane(end, deal->finder + step - 1) < last) deal->finder += step;
    deal->low = sk_from_lane(deal->found.low, deal->finder);
    deal->high = sk_index_of(b)->in_cells ? 0 : sk_from_lane(deal->found.high, deal->finder);
    sk_deal_cut(deal, last - sk_from_lane(end - own, deal->finder));
    if (last <= 0) deal->low = deal->high = 0;
    return true;
}

/* Gives every thread its next pair, or an empty one. */
SK_DEVICE bool sk_deal_next(const sk_block *b, sk_deal *deal, sk_neighbour *other) {
    const sk_index *index = sk_index_of(b);
    if (deal->turns) {
        const uint32_t lower = deal->finders & ~(~0u << deal->finder);
        const bool moves_on = !(deal->low | deal->high) && lower;
        deal->finder = moves_on ? sk_highest_bit(lower) : deal->finder;
        const uint32_t low = sk_from_lane(deal->found.low, deal->finder),
                       high = index->in_cells ? 0 : sk_from_lane(deal->found.high, deal->finder);
        if (moves_on) deal->low = low, deal->high = high;
    } else if (!sk_deal_out(b, deal)) {
        return false;
    }
    deal->turns--;
    const bool is_high = !index->in_cells && deal->high;
    const uint32_t word = is_high ? deal->high : deal->low;
    const int bit = sk_highest_bit(word | 1), creature = sk_from_lane(*b->slot, deal->finder),
              first = index->in_cells || index->bundled ? sk_from_lane(deal->found.first, deal->finder)
                                                        : deal->found.first;
    deal->high &= ~(1u << bit);
    deal->low &= is_high ? ~0u : ~(1u << bit);
    const sk_entry thing = sk_thing_at(index, word ? first + bit + (is_high ? 32 : 0) : SK_NONE);
    const sk_point from = sk_point_of(b, creature);
    *other = {thing.x - from.x,
              thing.y - from.y,
              {thing.slot},
              sk_to_creature(b, deal->finder),
              creature - *b->slot};
    return true;
}

#define SK_EACH_NEIGHBOUR_BETWEEN(other, b, edges)                                 \
    for (sk_deal deal = sk_deal_start(b, edges), *once = &deal; once; once = NULL) \
        for (sk_neighbour other[1]; sk_deal_next(b, &deal, other);)
#define SK_EACH_NEIGHBOUR(other, b) SK_EACH_NEIGHBOUR_BETWEEN (other, b, NULL)

/* The rest is what pairs.h leaves to a warp. */
SK_DEVICE float *sk_warp_row(const sk_block *b, int number) {
    return sk_index_of(b)->warp_rows + number * SK_VALUE_STRIDE;
}

/* Tells the warp how far the thread's creature looks in the query under way, if it has one. */
SK_DEVICE void sk_share_ranges(sk_block *b) {
    float *range2 = sk_warp_row(b, SK_RANGE2_ROW);
    __syncwarp();
    *range2 = b->n ? *b->range2 : -1;
    *sk_warp_row(b, SK_SIGHT2_ROW) = *sk_body_row(b, SK_SIGHT2);
    *sk_warp_row(b, SK_PER_SIGHT_ROW) = *sk_body_row(b, SK_PER_SIGHT);
    b->range2 = range2;
}

SK_DEVICE sk_looker sk_looker_of(const sk_block *b, sk_facing rows, const sk_neighbour *other, ptrdiff_t) {
    return {sk_facing_of(b, rows, other->lane), sk_warp_row(b, SK_SIGHT2_ROW)[other->lane],
            sk_warp_row(b, SK_PER_SIGHT_ROW)[other->lane]};
}

#define SK_LANE_ROW(type, name, b, number) type *const name = (type *)sk_warp_row(b, number)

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
