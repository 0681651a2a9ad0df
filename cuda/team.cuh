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
    return (uint32_t *)((match->brief ? job.kept : job.down) + match->words);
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

template <sk_kernel_form form> SK_DEVICE member<form> join(const sk_job &job) {
    extern __shared__ __align__(16) char shared[];
    const sk_shape &shape = job.shape;
    member<form> me = {};
    const int blocks = form == SK_IN_CELLS ? shape.team_blocks : 1;
    const int team = (int)blockIdx.x / blocks;
    me.rank = (int)blockIdx.x % blocks * shape.threads + (int)threadIdx.x;
    me.size = blocks * shape.threads;
    char *far = job.far + (size_t)team * shape.far_bytes,
         *near = form == SK_IN_CELLS && shape.path == SK_GPU_TEAMS ? far : shared;
    me.work = form == SK_WITH_STATE ? near : far;
    me.team = (sk_team_state *)near;
    me.index.in_cells = form == SK_IN_CELLS;
    me.index.totals = me.team->totals[0];
    me.index.groups = (sk_mask_group *)(near + shape.groups);
    me.index.x = (uint32_t *)(near + (form == SK_WITH_STATE ? shape.words : shape.x));
    me.index.y = (uint32_t *)(near + shape.y);
    me.index.lists = (int *)(near + shape.lists);
    me.index.entries = (sk_entry *)(near + shape.entries);
    me.index.counts = (int *)(near + shape.counts);
    me.index.starts = (int *)(near + shape.starts);
    me.index.places = (int *)(near + shape.places);
    me.index.searchers = form == SK_IN_CELLS ? shape.searchers : 1;
    const bool values_are_shared = form != SK_IN_CELLS || shape.values_are_shared;
    const unsigned thread = values_are_shared ? threadIdx.x : (unsigned)me.rank;
    me.values = (float *)((values_are_shared ? shared : far) + shape.values) +
                (size_t)(thread / SK_WARP) * SK_WARP * (size_t)job.layout.value_rows + thread % SK_WARP;
    return me;
}

/* Waits, and then reads the thread's view of the world afresh. */
template <sk_kernel_form form> SK_DEVICE void barrier(const sk_job &job, member<form> &me) {
    wait_for_team(job, me);
    const sk_team_state *team = me.team;
    me.match = (const sk_device_match *)job.up + team->world;
    me.index.plan = (const sk_device_plan *)(job.up + team->plan);
    me.home = sk_state_over((uint32_t *)(job.down + team->words), team->slots);
    uint32_t *copy = (uint32_t *)(me.work + job.shape.words);
    const bool shared = form == SK_WITH_STATE && job.shape.path == SK_GPU_SHARED;
    me.weights = shared ? sk_state_over(copy, team->slots) : me.home;
    me.networks = shared ? me.work + job.shape.networks : job.up + me.match->networks;
    me.tick = {&me.index.plan->plan,
               &me.match->keys,
               &me.team->status,
               form == SK_WITH_STATE ? copy : me.home.x,
               (uint32_t *)(me.work + job.shape.scratch),
               team->slots,
               NULL,
               0,
               (uint64_t *)(me.work + job.shape.winners),
               sk_scents_of(&me.index.plan->plan, me.weights.x)};
    if (form == SK_WITH_STATE) me.index.y = state_of(me).y;
}

SK_DEVICE bool is_late(const sk_team_state *team) {
    return clock64() - team->start > LAUNCH_CYCLES;
}

/* Takes the next world that has work left in this advance. `stop` then says whether it has begun. */
SK_DEVICE void take_world(const sk_job &job, sk_team_state *team, bool late) {
    sk_launch_status *launch = (sk_launch_status *)job.down;
    team->world = SK_NONE;
    for (int world; (world = atomicAdd(&launch->next_world, 1)) < job.layout.worlds;) {
        sk_device_status *saved = sk_device_statuses(job.down) + world;
        const sk_device_match *match = (const sk_device_match *)job.up + world;
        const bool reached = saved->advance == job.advance;
        if (reached && (saved->status.over || saved->status.tick >= saved->last_tick)) continue;
        if (late) {
            launch->unfinished = 1;
            return;
        }
        team->world = world;
        team->plan = match->plan;
        team->words = (char *)words_of(job, match) - job.down;
        team->slots = (unsigned)((const sk_plan *)(job.up + match->plan))->slots;
        team->status = saved->status;
        team->stop = saved->advance != 0;
        for (int target = 0; target < SK_MOST_TARGETS; target++)
            team->totals[0][target] = team->totals[1][target] = 0;
        if (!reached)
            saved->last_tick = saved->status.tick + SK_MIN(job.ticks, INT32_MAX - saved->status.tick);
        saved->advance = job.advance;
        team->last_tick = saved->last_tick;
        return;
    }
}

/* Brings the world into the team's memory. A thread only touches its own slots here, so that it needs no
 * barrier.
 */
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
    EACH_OF (group, me,
             form == SK_IN_CELLS ? 0 : job.layout.groups) /* a kind's last may have only one word */
        me.index.groups[group].present[0] = me.index.groups[group].present[1] = {};
    EACH_OF (word, me, begun ? 0 : plan->scent_words)
        me.tick.scents[word] = from ? sk_scents_of(plan, (uint32_t *)from)[word] : 0;
    EACH_OF (slot, me, plan->slots) {
        const int k = sk_plan_kind_of(plan, slot);
        const sk_kind_plan *kind = &plan->kinds[k];
        for (size_t row = 0, at = (size_t)slot; row < (size_t)plan->rows; row++, at += me.tick.stride)
            me.tick.rows[at] = from ? from[at] : 0;
        for (size_t row = 0; row < (size_t)plan->scratch_rows; row++)
            me.tick.scratch[row * me.tick.stride + (size_t)slot] = 0;
        me.tick.winners[slot] = SK_NO_CLAIM;
        if (!begun) {
            const sk_block b = sk_block_of(&me.tick, k, &slot, NULL);
            const sk_network *network =
                kind->thinks ? network_of(job.up + me.match->networks, kind, slot) : NULL;
            sk_begin_weights(kind, &network, 1, sk_weights_of(kind, me.weights, slot));
            if (sk_begin(&b, network, from)) sk_atomic_add(&me.tick.status->count[k][SK_ALIVE], 1);
        }
        if (form == SK_IN_CELLS) sk_cells_count(&me.index, plan, k, state_of(me), slot);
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
    sk_device_statuses(job.down)[me.team->world].status = me.team->status;
    take_world(job, me.team, is_late(me.team));
}

#endif
