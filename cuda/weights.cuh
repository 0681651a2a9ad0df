/* What evolve/variation.h leaves to a warp. All its threads call these, with the same arguments. */
#ifndef SK_CUDA_WEIGHTS_CUH
#define SK_CUDA_WEIGHTS_CUH

#include "cuda/warp.cuh"

#include "evolve/weights.h"

SK_DEVICE bool sk_rng_catch_up(sk_rng *rng) {
    __syncwarp();
    rng->at = sk_from_lane(rng->at, 0);
    return false;
}

#define SK_ALONE(rng)                                                         \
    for (bool once = (__syncwarp(), true); once; once = sk_rng_catch_up(rng)) \
        if (!sk_lane())

/* `bytes` is a multiple of 4. */
SK_DEVICE void sk_warp_copy(void *to, const void *from, size_t bytes) {
    __syncwarp();
    for (unsigned word = sk_lane(); word < (unsigned)(bytes / 4); word += SK_WARP)
        ((uint32_t *)to)[word] = ((const uint32_t *)from)[word];
    __syncwarp();
}

SK_DEVICE void sk_weights_cross(sk_genome *child, const sk_genome *other, sk_rng *rng) {
    __syncwarp();
    for (int link = sk_lane(); link - sk_lane() < child->link_count; link += SK_WARP)
        if (sk_rng_word(rng) >> sk_lane() & 1 && link < child->link_count)
            *sk_genome_weight(child, link) = *sk_genome_weight(other, link);
    __syncwarp();
}

/* A lane's four words of a random stream, and the three that follow. */
struct sk_stretch {
    uint32_t word[7];

    __device__ uint32_t from(int at, int on) const {
        return at & 2 ? (at & 1 ? word[3 + on] : word[2 + on]) : (at & 1 ? word[1 + on] : word[on]);
    }
};

/* Where weights begin among a lane's four words, as a bit for each. How many words a weight takes depends on
 * those words, so each lane first works out where the next would be entered from each of its own four. These
 * maps, of a byte for each entry, are then composed along the warp. */
SK_DEVICE uint32_t sk_weight_starts(const sk_mutation &how, const sk_stretch &own, int first_entry) {
    uint32_t exits = 0, starts = 0;
#pragma unroll
    for (int at = 3; at >= 0; at--) {
        const bool replaced = (how.all ? own.word[at] : own.word[at + 1]) < how.replace;
        const int next = at + !how.all +
                         (!how.all && own.word[at] >= how.chance ? 0
                          : replaced                             ? 2
                                                                 : how.words);
        exits |= (next < 4 ? exits >> 8 * next & 3 : next - 4) << 8 * at;
        starts |= (1u << at | (next < 4 ? starts >> 8 * next & 15 : 0)) << 8 * at;
    }
#pragma unroll
    for (int step = 1; step < SK_WARP; step *= 2) {
        const uint32_t below = __shfl_up_sync(SK_ALL_LANES, exits, step);
        if (sk_lane() >= step) exits = __byte_perm(exits, 0, __byte_perm(below | below >> 4, 0, 0x4420));
    }
    const uint32_t entries = __shfl_up_sync(SK_ALL_LANES, exits, 1);
    return starts >> 8 * (sk_lane() ? entries >> 8 * first_entry & 3 : first_entry) & 15;
}

/* Each lane makes one draw of four words at a time. The last lane's draw only supplies the words that follow
 * the others'. */
template <bool all>
SK_DEVICE void sk_mutate_as(sk_mutation how, float *weights, ptrdiff_t stride, int count, sk_rng *rng) {
    how.all = all;
    __syncwarp();
    for (int done = 0; done < count;) {
        const uint32_t number = rng->at / 4 + sk_lane();
        const sk_draw draw = sk_random_draw(rng->key, rng->generation, 0, rng->slot, number);
        sk_stretch own;
#pragma unroll
        for (int i = 0; i < 7; i++)
            own.word[i] = i < 4 ? draw.word[i % 4] : __shfl_down_sync(SK_ALL_LANES, draw.word[i % 4], 1);
        uint32_t starts = sk_weight_starts(how, own, rng->at % 4), end = 0;
        if (sk_lane() == SK_WARP - 1) starts = 0;
        const int through = sk_sum_up_to_lane(__popc(starts));
        for (int index = done + through - __popc(starts); starts && index < count;
             index++, starts &= starts - 1) {
            const int at = __ffs(starts) - 1;
            end = 4 * number + at + !how.all;
            if (!how.all && own.from(at, 0) >= how.chance) continue;
            const uint32_t a = own.from(at, 1), b = own.from(at, 2);
            const bool replaced = (how.all ? own.from(at, 0) : a) < how.replace;
            float *weight = weights + index * stride;
            *weight =
                sk_weight_mutated(how, *weight, replaced, how.all ? a : b, how.all ? b : own.from(at, 3));
            end += replaced ? 2 : how.words;
        }
        rng->at = sk_from_lane(end, sk_highest_bit(sk_lanes_where(end)));
        done += sk_from_lane(through, SK_WARP - 1);
    }
    __syncwarp();
}

SK_DEVICE void sk_weights_mutate(float *weights, ptrdiff_t stride, int count, sk_mutation how, sk_rng *rng) {
    if (how.all)
        sk_mutate_as<true>(how, weights, stride, count, rng);
    else
        sk_mutate_as<false>(how, weights, stride, count, rng);
}

#endif
