/* The threads that play one world: their memory, their barrier, and how they take a world and begin it. */
#ifndef SK_CUDA_TEAM_CUH
#define SK_CUDA_TEAM_CUH

#include "cuda/pairs.cuh"
#include "world/tick.h"

/* A launch ends after about this many cycles, which is under a second, and the host then launches again. */
#define LAUNCH_CYCLES (1ll << 30)

/* One thread's view of its team and its world. */
template <sk_kernel_form form> struct member {
    int rank, size;
    sk_team_state *team;
    char *work; /* where its scratch lies */
    sk_index index;
    int *roster; /* (creatures): see play_in_masks */
    float *values;
    sk_tick tick;
    const sk_device_match *match;
    sk_state home;    /* the world's words in global memory */
    sk_state weights; /* the same, or their copy, for sk_weights_of and sk_scents_of */
    const char *networks;
};

#define EACH_OF(i, me, count) for (int i = (me).rank, i##_end = (count); i < i##_end; i += (me).size)

template <sk_kernel_form form> SK_DEVICE sk_state state_of(const member<form> &me) {
    return sk_state_over(me.tick.rows, me.tick.stride);
}

/* The thread least likely to have other work takes worlds, and closes ticks. */
template <sk_kernel_form form> SK_DEVICE bool is_clerk(const member<form> &me) {
    return me.rank == me.size - 1;
}

SK_DEVICE uint32_t *words_of(const sk_job &job, const sk_device_match *match) {
    return (uint32_t *)(job.down + (match->brief ? job.kept : 0) + match->words);
}

SK_DEVICE const sk_network *network_of(const char *networks, const sk_kind_plan *kind, int slot) {
    const uint32_t place = ((const uint32_t *)networks)[kind->first_creature + slot - kind->first];
    return place ? (const sk_network *)(networks + (size_t)place * 8) : NULL;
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
SK_DEVICE member<form> join(const sk_job &job, unsigned block, unsigned thread) {
    extern __shared__ __align__(16) char shared[];
    const sk_shape &shape = job.shape;
    member<form> me = {};
    const int blocks = form == SK_IN_CELLS ? shape.team_blocks : 1;
    me.rank = (int)(block % blocks * shape.threads + thread);
    me.size = blocks * shape.threads;
    char *far = job.far + (size_t)(block / blocks) * shape.far_bytes,
         *near = form == SK_IN_CELLS && shape.path == SK_GPU_TEAMS ? far : shared;
    me.work = form == SK_WITH_STATE ? near : far;
    me.team = (sk_team_state *)near;
    me.index.in_cells = form == SK_IN_CELLS;
    me.index.totals = me.team->totals;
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

/* Works out the thread's view of the world afresh, so that no registers need hold it in between. In a team of
 * several blocks a thread's own place takes a division, and so is kept. */
template <sk_kernel_form form> SK_DEVICE void look(const sk_job &job, member<form> &me) {
    if (form != SK_IN_CELLS) me = join<form>(job, sk_afresh(blockIdx.x), sk_afresh(threadIdx.x));
    const sk_world_place world = me.team->world;
    me.match = (const sk_device_match *)job.up + world.number;
    me.index.plan = (const sk_device_plan *)(job.up + (size_t)world.plan * 16);
    me.home = sk_state_over((uint32_t *)(job.down + (size_t)world.words * SK_LINE_BYTES), world.slots);
    uint32_t *copy = (uint32_t *)(me.work + job.shape.words);
    const bool shared = form == SK_WITH_STATE && job.shape.path == SK_GPU_SHARED;
    me.weights = shared ? sk_state_over(copy, world.slots) : me.home;
    me.networks = shared ? me.work + job.shape.networks : job.up + me.match->networks;
    me.tick = {&me.index.plan->plan,
               &me.match->keys,
               &me.team->status,
               form == SK_WITH_STATE ? copy : me.home.x,
               (uint32_t *)(me.work + job.shape.scratch),
               world.slots,
               NULL,
               0,
               (uint64_t *)(me.work + job.shape.winners),
               sk_scents_of(&me.index.plan->plan, me.weights.x)};
}

template <sk_kernel_form form> SK_DEVICE void barrier(const sk_job &job, member<form> &me) {
    wait_for_team(job, me);
    look(job, me);
}

SK_DEVICE bool is_late(const sk_team_state *team) {
    return clock64() - team->start > LAUNCH_CYCLES;
}

/* Takes the next world that has work left in this advance. `stop` then says whether it has begun. */
SK_DEVICE void take_world(const sk_job &job, sk_team_state *team, bool late) {
    sk_launch_status *launch = (sk_launch_status *)job.down;
    team->world.number = SK_NONE;
    for (int world; (world = atomicAdd(&launch->next_world, 1)) < job.layout.worlds;) {
        sk_device_status *saved = sk_device_statuses(job.down) + world;
        const sk_device_match *match = (const sk_device_match *)job.up + world;
        const bool reached = saved->advance == job.advance;
        if (reached && (saved->status.over || saved->status.tick >= saved->last_tick)) continue;
        if (late) {
            launch->unfinished = 1;
            return;
        }
        team->world = {world, (unsigned)(match->plan / 16),
                       (unsigned)((size_t)((char *)words_of(job, match) - job.down) / SK_LINE_BYTES),
                       (unsigned)((const sk_plan *)(job.up + match->plan))->slots};
        team->status = saved->status;
        team->played = SK_NONE;
        team->stop = saved->advance != 0;
        for (int target = 0; target < SK_MOST_TARGETS; target++) team->totals[target] = 0;
        if (!reached)
            saved->last_tick = saved->status.tick + SK_MIN(job.ticks, INT32_MAX - saved->status.tick);
        saved->advance = job.advance;
        team->last_tick = saved->last_tick;
        return;
    }
}

/* Brings the world into the team's memory. A thread only touches its own slots here, so that it needs no
 * barrier. */
template <sk_kernel_form form> SK_DEVICE void enter(const sk_job &job, member<form> &me, bool begun) {
    const sk_plan *plan = me.tick.plan;
    const uint32_t *from = begun               ? me.home.x
                           : me.match->carried ? (const uint32_t *)(job.up + me.match->carried)
                                               : NULL;
    if (form == SK_WITH_STATE && job.shape.path == SK_GPU_SHARED) {
        EACH_OF (word, me, (int)(me.match->network_bytes / 8))
            ((uint64_t *)me.networks)[word] = ((const uint64_t *)(job.up + me.match->networks))[word];
        for (size_t word = (size_t)(plan->rows * plan->slots + me.rank); begun && word < plan->words;
             word += (size_t)me.size)
            me.weights.x[word] = me.home.x[word];
    }
    const int groups = form == SK_IN_CELLS ? 0 : job.layout.groups;
    EACH_OF (group, me, groups) /* a kind's last group may have a word that is never noted */
        me.index.groups[group].present[0] = me.index.groups[group].present[1] = {};
    EACH_OF (word, me, begun ? 0 : plan->scent_words)
        me.tick.scents[word] = from ? sk_scents_of(plan, (uint32_t *)from)[word] : 0;
    EACH_OF (slot, me, plan->slots) {
        for (size_t row = 0, at = (size_t)slot; row < (size_t)plan->rows; row++, at += me.tick.stride)
            me.tick.rows[at] = from ? from[at] : 0;
        for (size_t row = 0; row < (size_t)plan->scratch_rows; row++)
            me.tick.scratch[row * me.tick.stride + (size_t)slot] = 0;
        me.tick.winners[slot] = SK_NO_CLAIM;
    }
    EACH_OF (slot, me, plan->slots) {
        look(job, me);
        const int k = sk_plan_kind_of(me.tick.plan, slot);
        const sk_kind_plan *kind = &me.tick.plan->kinds[k];
        if (!begun) {
            const sk_block b = sk_block_of(&me.tick, k, &slot, NULL);
            const sk_network *network =
                kind->thinks ? network_of(job.up + me.match->networks, kind, slot) : NULL;
            sk_begin_weights(kind, network, sk_weights_of(kind, me.weights, slot), sk_weight_stride(kind));
            if (sk_begin(&b, network, me.match->carried))
                sk_atomic_add(&me.tick.status->count[k][SK_ALIVE], 1);
        }
        if (form == SK_IN_CELLS) sk_cells_count(&me.index, me.tick.plan, k, state_of(me), slot);
    }
}

/* Writes back what was played in shared memory, and takes the next world. */
template <sk_kernel_form form> SK_DEVICE void leave(const sk_job &job, member<form> &me) {
    const sk_plan *plan = me.tick.plan;
    if (form == SK_WITH_STATE)
        EACH_OF (word, me, job.shape.path == SK_GPU_SHARED ? (int)plan->words : plan->rows * plan->slots)
            me.home.x[word] = me.tick.rows[word];
    wait_for_team(job, me);
    if (!is_clerk(me)) return;
    sk_device_statuses(job.down)[me.team->world.number].status = me.team->status;
    take_world(job, me.team, is_late(me.team));
}

#endif
