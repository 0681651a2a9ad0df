/* The threads that play one bundle of worlds: their memory, their barrier, and their view of each world. */
#ifndef SK_CUDA_TEAM_CUH
#define SK_CUDA_TEAM_CUH

#include "cuda/pairs.cuh"
#include "cuda/wide.cuh"
#include "world/tick.h"

/* One thread's view of its team and its world. */
template <sk_kernel_form form> struct member {
    unsigned team_number;
    int rank, size;
    sk_team_state *team;
    char *work, *far; /* the world's scratch lies in `work` */
    sk_index index;
    sk_mask_word *mask_words;
    int *roster; /* see enrol in decide.cuh */
    float *values;
    sk_tick tick;
    sk_world_in_hand *world;
    const sk_device_setup *setup;
    sk_state home; /* the world's words in global memory */
    const char *networks;
    float *brains; /* see sk_brain_plan */
};

/* A creature or another thing in one word, or SK_NONE. In a bundle, slots are numbered through all its
 * worlds. */
template <sk_kernel_form form> struct thing {
    int word;

    __device__ bool exists() const { return word != SK_NONE; }
    __device__ int slot() const { return word >> (sk_is_bundled(form) ? 8 : 3); }
    __device__ int world() const { return sk_is_bundled(form) ? word >> 3 & (SK_WARP - 1) : 0; }
    __device__ int k() const { return word & 7; }

    static __device__ thing in(int world, int k, int slot) {
        return {sk_is_bundled(form) ? slot << 8 | world << 3 | k : slot << 3 | k};
    }
};
static_assert(SK_MOST_KINDS <= 8, "a thing has three bits for its kind");

#define EACH_OF(i, me, count) for (int i = (me).rank, i##_end = (count); i < i##_end; i += (me).size)

template <sk_kernel_form form> SK_DEVICE sk_state state_of(const member<form> &me) {
    return sk_state_over(me.tick.rows, me.tick.stride);
}

/* Unlike sk_lane(), this is worked out afresh with the rest of the thread's view. */
template <sk_kernel_form form> SK_DEVICE int lane_of(const member<form> &me) {
    return me.rank & (SK_WARP - 1);
}

/* The clerks' warp takes bundles and closes ticks, with one lane, its clerk, for each world. It is the team's
 * last warp, which is the least likely to have other work. */
template <sk_kernel_form form> SK_DEVICE bool is_clerks_warp(const member<form> &me) {
    return me.rank >= me.size - SK_WARP;
}

template <sk_kernel_form form> SK_DEVICE int worlds_of(const member<form> &me) {
    return sk_is_bundled(form) ? me.team->bundle.worlds : 1;
}

/* The world that a thread is the clerk of, if that is below worlds_of. */
template <sk_kernel_form form> SK_DEVICE unsigned clerks_world(const member<form> &me) {
    return (unsigned)(me.rank - (me.size - SK_WARP));
}

template <sk_kernel_form form> SK_DEVICE bool is_clerk(const member<form> &me) {
    return clerks_world(me) < (unsigned)worlds_of(me);
}

SK_DEVICE uint32_t *words_of(const sk_job &job, const sk_device_setup *setup) {
    return (uint32_t *)(job.down + (setup->brief ? job.kept : 0) + setup->words);
}

/* `slot` and `locals` must outlast the block. */
template <sk_kernel_form form>
SK_DEVICE sk_block block_at(member<form> &me, int k, const int *slot, sk_locals *locals) {
    sk_block b = sk_block_of(&me.tick, k, slot, locals);
    b.backend = &me.index;
    return b;
}

/* A slot's entry in its world's table of networks (brains.h). */
SK_DEVICE uint32_t place_of(const char *networks, const sk_block *b) {
    return ((const uint32_t *)networks)[b->kind->first_creature + sk_place_in_kind(b, 0)];
}

SK_DEVICE const sk_network *network_in(const char *networks, const sk_block *b) {
    return (const sk_network *)(networks + (size_t)place_of(networks, b) * 8);
}

/* A creature's weights in the team's rows. */
struct weight_rows {
    float *first;
    size_t stride;
};

template <sk_kernel_form form>
SK_DEVICE weight_rows rows_of(const sk_job &job, const member<form> &me, const sk_block *b) {
    const unsigned worlds = sk_is_bundled(form) ? (unsigned)job.shape.bundle : 1;
    return {me.brains + me.index.plan->brains.first_floats[b->k] * worlds +
                (unsigned)(me.index.world * b->kind->count + sk_place_in_kind(b, 0)),
            worlds * (unsigned)b->kind->count};
}

/* A cooperative launch keeps all blocks resident, so they may wait for each other. The top bit of the count
 * flips when all have arrived, since the first block adds what the others leave short of it. */
template <sk_kernel_form form> SK_DEVICE void wait_for_team(const sk_job &job, const member<form> &me) {
    __syncthreads();
    const unsigned blocks = (unsigned)job.shape.team_blocks;
    if (form != SK_IN_CELLS || blocks == 1) return;
    if (!threadIdx.x) {
        unsigned *arrivals = job.arrivals + blockIdx.x / blocks * (SK_LINE_BYTES / sizeof(unsigned));
        __threadfence();
        const unsigned before = atomicAdd(arrivals, me.rank ? 1 : 0x80000000u - (blocks - 1));
        while (!((before ^ *(volatile unsigned *)arrivals) >> 31)) __nanosleep(40);
        __threadfence();
    }
    __syncthreads();
}

template <sk_kernel_form form>
SK_DEVICE member<form> join_as(const sk_job &job, unsigned team_number, int rank, unsigned thread) {
    extern __shared__ __align__(16) char shared[];
    const sk_launch_shape &shape = job.shape;
    member<form> me = {};
    me.team_number = team_number;
    me.rank = rank;
    me.size = (form == SK_IN_CELLS ? shape.team_blocks : 1) * shape.threads;
    char *far = job.far + (size_t)team_number * shape.far_bytes,
         *near = form == SK_IN_CELLS && shape.path == SK_GPU_TEAMS ? far : shared;
    me.far = far;
    me.work = form == SK_WITH_STATE ? near : far;
    me.team = (sk_team_state *)near;
    me.index.in_cells = form == SK_IN_CELLS;
    me.index.bundled = sk_is_bundled(form);
    me.index.may_be_near = form == SK_WITH_STATE;
    me.index.job = &job;
    me.index.team = me.team;
    me.mask_words = (sk_mask_word *)(near + shape.mask_words);
    me.index.groups = (sk_mask_group *)(near + shape.groups);
    me.index.points = (sk_point *)(near + shape.points);
    me.roster = (int *)(near + shape.roster);
    me.index.entries = (sk_entry *)(near + shape.entries);
    me.index.counts = (int *)(near + shape.counts);
    me.index.starts = (int *)(near + shape.starts);
    me.index.places = (int *)(near + shape.places);
    me.index.searchers = form == SK_IN_CELLS ? shape.searchers : 1;
    if (form != SK_IN_CELLS || shape.values_are_shared)
        me.values =
            (float *)(shared + ((unsigned)shape.values +
                                4 * (thread / SK_WARP * SK_WARP * (job.layout.value_rows - 1) + thread)));
    else
        me.values =
            (float *)(far + shape.values) + (size_t)(me.rank - sk_lane()) * job.layout.value_rows + sk_lane();
    me.index.warp_rows = me.values;
    return me;
}

template <sk_kernel_form form>
SK_DEVICE member<form> join(const sk_job &job, unsigned block, unsigned thread) {
    const int blocks = form == SK_IN_CELLS ? job.shape.team_blocks : 1;
    return join_as<form>(job, block / blocks, (int)(block % blocks * job.shape.threads + thread), thread);
}

/* Turns the thread to one of the bundle's worlds. */
template <sk_kernel_form form> SK_DEVICE void turn_to(const sk_job &job, member<form> &me, int w) {
    const sk_bundle_place bundle = me.team->bundle;
    me.index.world = sk_is_bundled(form) ? w : 0;
    me.world = me.team->worlds + me.index.world;
    me.setup = (const sk_device_setup *)job.up + me.world->place.number;
    me.index.plan = (const sk_device_plan *)(job.up + (size_t)bundle.plan * 16);
    me.home = sk_state_over(sk_home_of(&me.index, me.index.world), bundle.slots);
    uint32_t *copy = (uint32_t *)(me.work + job.shape.rows);
    me.networks = sk_all_is_near(&me.index) && me.setup->network_bytes ? me.work + job.shape.networks
                                                                       : job.up + me.setup->networks;
    me.brains = (float *)((sk_all_is_near(&me.index) ? me.work : me.far) + job.shape.brains);
    me.tick = {};
    me.tick.plan = &me.index.plan->plan;
    me.tick.rows = sk_is_bundled(form) ? copy : me.home.x;
    me.tick.scratch = (uint32_t *)(me.work + job.shape.scratch);
    me.tick.stride = bundle.stride;
    me.tick.winners = (uint64_t *)(me.work + job.shape.winners);
    me.tick = sk_tick_in_world(me.tick, &me.index, me.index.world);
}

/* These two work out the thread's view afresh, so that no registers need hold it in between. In a team of
 * several blocks a thread's own place takes a division, and so is kept. */
template <sk_kernel_form form> SK_DEVICE void rejoin(const sk_job &job, member<form> &me) {
    me = form == SK_IN_CELLS
             ? join_as<form>(job, sk_afresh(me.team_number), sk_afresh(me.rank), sk_afresh(threadIdx.x))
             : join<form>(job, sk_afresh(blockIdx.x), sk_afresh(threadIdx.x));
}

template <sk_kernel_form form> SK_DEVICE void look(const sk_job &job, member<form> &me, int w = 0) {
    rejoin(job, me);
    turn_to(job, me, w);
}

template <sk_kernel_form form> SK_DEVICE void barrier(const sk_job &job, member<form> &me) {
    wait_for_team(job, me);
    look(job, me);
}

/* The thing with this number among the bundle's slots, or SK_NONE past the last. With `held`, a world that is
 * not bundled counts only its held slots. */
template <sk_kernel_form form>
SK_DEVICE thing<form> thing_number(const member<form> &me, int number, bool held) {
    const sk_plan *plan = me.tick.plan;
    const int w = sk_is_bundled(form) ? (int)((unsigned)number / (unsigned)plan->slots) : 0;
    number -= w * plan->slots;
#pragma unroll 1
    for (int k = 0; w < worlds_of(me) && k < plan->kind_count; k++) {
        const int count = held && !sk_is_bundled(form) ? me.team->ranges[k].count : plan->kinds[k].count;
        if (number < count) return thing<form>::in(w, k, w * plan->slots + plan->kinds[k].first + number);
        number -= count;
    }
    return {SK_NONE};
}

template <sk_kernel_form form> struct numbered {
    thing<form> own;
    int number;
};

#define EACH_THING(own, me, held)                                  \
    for (auto [own, own##_number] = numbered<form>{{}, (me).rank}; \
         (own = thing_number(me, own##_number, held)).exists(); own##_number += (me).size)

#endif
