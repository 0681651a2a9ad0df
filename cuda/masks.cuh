/* The index of a small world, which needs no sort. Each axis is cut into 32 stripes, and each stripe has a
 * bit for every slot that lies before it. The slots within a box are then four loads away, 64 at a time. */
#ifndef SK_CUDA_MASKS_CUH
#define SK_CUDA_MASKS_CUH

#include "cuda/index.cuh"

/* Lane n gets the lanes whose coordinate lies before stripe n. The stripes are compared bit by bit. */
SK_DEVICE uint32_t sk_lanes_before_stripe(uint32_t coordinate) {
    uint32_t before = 0;
#pragma unroll
    for (int bit = 0; bit < 5; bit++) {
        const uint32_t lower = sk_lanes_where(!(coordinate & 1u << (27 + bit)));
        before = sk_lane() >> bit & 1 ? before | lower : before & lower;
    }
    return before;
}

/* A warp notes where its 32 slots are, which are word `word` of the world's masks. A thread beyond its kind's
 * last slot has SK_NONE. */
SK_DEVICE void sk_masks_place(const sk_index *index, int word, sk_state all, int slot) {
    const int walls = index->plan->plan.space.walls;
    const uint32_t x = slot == SK_NONE ? 0 : all.x[slot], y = slot == SK_NONE ? 0 : all.y[slot];
    sk_mask_group *group = &index->groups[word / 2u];
    if (index->x != all.x && slot != SK_NONE) index->x[slot] = x, index->y[slot] = y;
    group->before_x[sk_lane()].words[word % 2u] = sk_lanes_before_stripe(x << walls);
    group->before_y[sk_lane()].words[word % 2u] = sk_lanes_before_stripe(y << walls);
}

/* A warp notes which of its slots are alive, and which hold corpses. Returns whether any is either. */
SK_DEVICE bool sk_masks_note(const sk_index *index, int word, bool alive, bool remains) {
    const uint32_t living = sk_lanes_where(alive), corpses = sk_lanes_where(remains);
    if (sk_lane() < 2)
        index->groups[word / 2u].present[sk_lane()].words[word % 2u] = sk_lane() ? corpses : living;
    return living | corpses;
}

/* A warp adds the slots that are `present` to a target's total. Returns each one's number within that. */
SK_DEVICE int sk_masks_count(const sk_index *index, int target, bool present) {
    const uint32_t lanes = sk_lanes_where(present);
    const int before = sk_lane() ? 0 : atomicAdd(&index->totals[target], __popc(lanes));
    return sk_from_lane(before, 0) + __popc(lanes & ((1u << sk_lane()) - 1));
}

/* Goes through the groups of a target, from the last to the first. */
struct sk_mask_box {
    const sk_mask_group *group; /* the one after the next */
    int first_slot;             /* of that group */
    uint32_t left, right, top, bottom;
    uint32_t wraps_x, wraps_y; /* all ones if the box runs over a side */
};

SK_DEVICE sk_mask_box sk_masks_around(const sk_block *b, float pixels) {
    const sk_index *index = sk_index_of(b);
    const sk_device_plan *plan = index->plan;
    const sk_mask_range range = plan->masks[b->query->target % SK_CORPSES];
    const int walls = plan->plan.space.walls;
    const sk_span across = sk_span_around(index->x[*b->slot], walls, pixels * plan->reach_x, SK_STRIPES),
                  down = sk_span_around(index->y[*b->slot], walls, pixels * plan->reach_y, SK_STRIPES);
    return {index->groups + range.end_group,
            range.end_slot,
            (uint32_t)across.first % SK_STRIPES,
            (uint32_t)across.end % SK_STRIPES,
            (uint32_t)down.first % SK_STRIPES,
            (uint32_t)down.end % SK_STRIPES,
            (uint32_t)((across.first >> 5) - (across.end >> 5)),
            (uint32_t)((down.first >> 5) - (down.end >> 5))};
}

SK_DEVICE bool sk_masks_have_more(const sk_block *b, const sk_mask_box *box) {
    return box->first_slot > sk_index_of(b)->plan->masks[b->query->target % SK_CORPSES].first_slot;
}

/* The next group's slots in the box, but for the creature's own. */
SK_DEVICE sk_things sk_masks_next(const sk_block *b, sk_mask_box *box) {
    const sk_mask_group *group = --box->group;
    const sk_mask left = group->before_x[box->left], right = group->before_x[box->right],
                  top = group->before_y[box->top], bottom = group->before_y[box->bottom],
                  present = group->present[b->query->target >= SK_CORPSES];
    const unsigned own = (unsigned)(*b->slot - (box->first_slot -= 64));
    uint32_t words[2];
#pragma unroll
    for (unsigned w = 0; w < 2; w++)
        words[w] = (left.words[w] ^ right.words[w] ^ box->wraps_x) &
                   (top.words[w] ^ bottom.words[w] ^ box->wraps_y) & present.words[w] &
                   ~__funnelshift_lc(0, 1, own - 32 * w); /* 0 where the shift is 32 or more */
    return {box->first_slot, words[0], words[1]};
}

/* Slots are tried from the last to the first, so that of equals the lowest stays. */
SK_DEVICE sk_best sk_masks_nearest(const sk_block *b, float pixels, float sight2) {
    const sk_index *index = sk_index_of(b);
    const sk_space space = b->tick.plan->space;
    const uint32_t x = index->x[*b->slot], y = index->y[*b->slot];
    sk_best best = {SK_FAR, SK_NONE, 0};
    for (sk_mask_box box = sk_masks_around(b, pixels); sk_masks_have_more(b, &box);) {
        const sk_things things = sk_masks_next(b, &box);
#pragma unroll
        for (int w = 1; w >= 0; w--)
            for (uint32_t bits = w ? things.high : things.low; bits;) {
                const int slot = things.first + 32 * w + sk_take_highest_bit(&bits);
                const float d2 = sk_distance2(&space, x, y, index->x[slot], index->y[slot]);
                best.count += d2 <= sight2;
                if (d2 <= best.d2) best.d2 = d2, best.place = slot;
            }
    }
    return best;
}

#endif
