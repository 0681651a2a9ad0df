/* The index of a small world, which needs no sort. Each axis is cut into 32 stripes, and each stripe has a
 * bit for every slot that lies before it. The slots within a box are then four loads away, 64 at a time.
 *
 * The worlds of a bundle share the masks, and a search keeps only the bits of its own. */
#ifndef SK_CUDA_MASKS_CUH
#define SK_CUDA_MASKS_CUH

#include "cuda/index.cuh"

/* Lane n gets the lanes whose coordinate lies before stripe n. The stripes are compared bit by bit. */
SK_DEVICE uint32_t sk_lanes_before_stripe(uint32_t coordinate, int lane) {
    uint32_t before = 0;
#pragma unroll
    for (int bit = 0; bit < 5; bit++)
        before = sk_majority(before, sk_lanes_where(!(coordinate & 1u << (27 + bit))),
                             0 - (uint32_t)(lane >> bit & 1));
    return before;
}

/* A warp notes where its 32 slots are, and unless `word` is SK_NONE makes them that word of the world's
 * masks. A slot that is neither `alive` nor `remains` as a corpse need not exist. */
SK_DEVICE void sk_masks_note(const sk_index *index, int word, sk_state all, int slot, bool alive,
                             bool remains) {
    sk_point point = {};
    if (alive || remains) index->points[slot] = point = {all.x[slot], all.y[slot]};
    if (word == SK_NONE) return;
    const uint32_t living = sk_lanes_where(alive), corpses = sk_lanes_where(remains);
    const int walls = index->plan->scales.walls, lane = sk_afresh(sk_lane());
    sk_mask_group *group = &index->groups[word >> 1];
    if (lane < 2) group->present[lane].words[word & 1] = lane ? corpses : living;
    if (!(living | corpses)) return;
    group->before_x[lane].words[word & 1] = sk_lanes_before_stripe(point.x << walls, lane);
    group->before_y[lane].words[word & 1] = sk_lanes_before_stripe(point.y << walls, lane);
}

/* The slots and groups of the query's target, in the creature's own world. Where that world shares a group
 * with others, `first_slot` is the slot that the group's first bit would stand for. */
SK_DEVICE sk_mask_range sk_masks_of_target(const sk_block *b) {
    const sk_index *index = sk_index_of(b);
    const sk_mask_range range = index->team->ranges[(unsigned)b->query->target % SK_CORPSES];
    if (!index->bundled) return range;
    const int bit = sk_afresh(index->world) << sk_bits_log(range.count),
              shift = sk_own_tick(b).first_slot - (bit & 63);
    return {range.first_slot + shift, range.end_slot + shift, range.end_group + (bit >> 6), range.count};
}

/* The bits of the creature's own world, in a word whose first stands for the slot `first`. */
SK_DEVICE uint32_t sk_masks_own_bits(const sk_block *b, int first) {
    const sk_mask_range range = sk_index_of(b)->team->ranges[(unsigned)b->query->target % SK_CORPSES];
    if (!sk_index_of(b)->bundled || range.count > 32) return ~0u;
    return __funnelshift_lc(0, __funnelshift_lc(~0u, 0, (unsigned)range.count),
                            (unsigned)(range.first_slot + sk_own_tick(b).first_slot - first));
}

/* The slots of a group that lie in a box of stripes, except the creature's own. `first` is the slot of the
 * group's first bit. */
SK_DEVICE sk_things sk_masks_within(const sk_block *b, const sk_mask_group *group, int first, sk_spans box) {
    const sk_mask left = group->before_x[box.across.first & (SK_STRIPES - 1)],
                  right = group->before_x[box.across.end & (SK_STRIPES - 1)],
                  top = group->before_y[box.down.first & (SK_STRIPES - 1)],
                  bottom = group->before_y[box.down.end & (SK_STRIPES - 1)],
                  present = group->present[!b->lean && b->query->target >= SK_CORPSES];
    /* All ones if the box runs over a side. */
    const uint32_t wraps_x = (uint32_t)((box.across.first >> 5) - (box.across.end >> 5)),
                   wraps_y = (uint32_t)((box.down.first >> 5) - (box.down.end >> 5));
    uint32_t words[2];
#pragma unroll
    for (int w = 0; w < 2; w++)
        words[w] = sk_all_of(sk_odd_of(left.words[w], right.words[w], wraps_x),
                             sk_odd_of(top.words[w], bottom.words[w], wraps_y), present.words[w]) &
                   sk_masks_own_bits(b, first + 32 * w) &
                   ~__funnelshift_lc(0, 1, (unsigned)(*b->slot - first - 32 * w)); /* 0 from 32 bits on */
    return {first, words[0], words[1]};
}

/* Slots are tried from the last to the first, so that of equals the lowest stays. */
SK_DEVICE sk_best sk_masks_nearest(const sk_block *b, float pixels, float sight2) {
    const sk_point *points = sk_index_of(b)->points, at = points[*b->slot];
    const sk_space space = b->tick.plan->space;
    sk_best best = {SK_FAR, SK_NONE, 0};
    const sk_mask_range range = sk_masks_of_target(b);
    const sk_spans box = sk_spans_of(b, {pixels, pixels, pixels, pixels}, SK_STRIPES, SK_STRIPES);
    const sk_mask_group *group = sk_index_of(b)->groups + range.end_group;
    for (int first = range.end_slot - 64; first >= range.first_slot; first -= 64) {
        const sk_things things = sk_masks_within(b, --group, first, box);
#pragma unroll
        for (int w = 1; w >= 0; w--)
            for (uint32_t bits = w ? things.high : things.low; bits;) {
                const int slot = things.first + 32 * w + sk_take_highest_bit(&bits);
                const sk_point other = points[slot];
                const float d2 = sk_distance2(&space, at.x, at.y, other.x, other.y);
                best.count += d2 <= sight2;
                if (d2 <= best.d2) best.d2 = d2, best.place = slot;
            }
    }
    return best;
}

#endif
