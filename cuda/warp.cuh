/* What the threads of a warp do together. All 32 must call each of these, unless it says otherwise. A
 * kernel's file includes this header before the rules. */
#ifndef SK_CUDA_WARP_CUH
#define SK_CUDA_WARP_CUH

#include "core/random.h"
#include "world/world.h"

/* The rules that come after these headers call on the whole warp, so they are not built for the host. */
#define SK_IN_WARPS
#define SK_DEVICE static __device__ __forceinline__
#undef SK_RULE
#define SK_RULE SK_DEVICE
#define SK_VALUE_STRIDE 32

#include "cuda/launch.cuh"

#define SK_ALL_LANES 0xffffffffu

SK_DEVICE int sk_lane() {
    return (int)(threadIdx.x % SK_WARP);
}

SK_DEVICE uint32_t sk_lanes_where(bool condition) {
    return __ballot_sync(SK_ALL_LANES, condition);
}

template <class T> SK_DEVICE T sk_from_lane(T value, int lane) {
    return __shfl_sync(SK_ALL_LANES, value, lane);
}

/* The sum of this lane's value and those of the lanes below it. */
SK_DEVICE int sk_sum_up_to_lane(int value) {
#pragma unroll
    for (int step = 1; step < SK_WARP; step *= 2) {
        const int below = __shfl_up_sync(SK_ALL_LANES, value, step);
        if (sk_lane() >= step) value += below;
    }
    return value;
}

SK_DEVICE int sk_sum_of_lanes(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(SK_ALL_LANES, value);
#else
    return sk_from_lane(sk_sum_up_to_lane(value), SK_WARP - 1);
#endif
}

/* One thread may call these two alone. sk_highest_bit(0) is SK_NONE, and sk_take_highest_bit must not be
 * given 0. The highest bit takes one instruction to find, and the lowest would take two. */
SK_DEVICE int sk_highest_bit(uint32_t bits) {
    int bit;
    asm("bfind.u32 %0, %1;" : "=r"(bit) : "r"(bits));
    return bit;
}

SK_DEVICE int sk_take_highest_bit(uint32_t *bits) {
    const int bit = sk_highest_bit(*bits);
    *bits ^= 1u << bit;
    return bit;
}

/* Functions of three words, bit by bit. Each is one instruction, whose last operand is its table of truth. */
template <int table> SK_DEVICE uint32_t sk_logic(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table));
    return result;
}
#define sk_majority sk_logic<0xe8>
#define sk_odd_of sk_logic<0x96>
#define sk_all_of sk_logic<0x80>

#endif
