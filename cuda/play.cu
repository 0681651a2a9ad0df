/* The kernels. Teams take worlds from a queue, and play each for all its ticks. SK_GPU_STATE's also serve
 * SK_GPU_SHARED. */
#define SK_VALUE_STRIDE SK_WARP
#include "cuda/index.cuh"
#include "world/tick.h"

#define SK_DEVICE static __device__ __forceinline__

/* A launch ends after about this many cycles, which is under a second, and the host then launches again. */
#define LAUNCH_CYCLES (1ll << 30)

/* One thread's view of its team and its world. */
template <sk_gpu_path path> struct member {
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

SK_DEVICE uint32_t *words_of(const sk_job &job, const sk_device_match *match) {
    return (uint32_t *)((match->brief ? job.kept : job.down) + match->words);
}

SK_DEVICE const sk_network *network_of(const char *networks, const sk_kind_plan *kind, int slot) {
    const uint32_t place = ((const uint32_t *)networks)[kind->first_creature + slot - kind->first];
    return place ? (const sk_network *)(networks + (size_t)place * 8) : NULL;
}

/* A cooperative launch keeps all blocks resident, so they may wait for each other. The top bit of the count
 * flips when all have arrived, since the first block adds what the others leave short of it. */
template <sk_gpu_path path> SK_DEVICE void wait_for_team(const sk_job &job, const member<path> &me) {
    __syncthreads();
    const unsigned blocks = (unsigned)job.shape.team_blocks;
    if (path != SK_GPU_TEAMS || blocks == 1) return;
    if (!threadIdx.x) {
        unsigned *arrivals = job.arrivals + blockIdx.x / blocks * (SK_LINE_BYTES / sizeof(unsigned));
        __threadfence();
        const unsigned before = atomicAdd(arrivals, me.rank ? 1 : 0x80000000u - (blocks - 1));
        while (!((before ^ *(volatile unsigned *)arrivals) >> 31)) __nanosleep(40);
        __threadfence();
    }
    __syncthreads();
}

template <sk_gpu_path path> SK_DEVICE member<path> join(const sk_job &job) {
    extern __shared__ __align__(16) char shared[];
    const sk_shape &shape = job.shape;
    member<path> me = {};
    const int blocks = path == SK_GPU_TEAMS ? shape.team_blocks : 1;
    const int team = (int)blockIdx.x / blocks;
    me.rank = (int)blockIdx.x % blocks * shape.threads + (int)threadIdx.x;
    me.size = blocks * shape.threads;
    char *far = job.far + (size_t)team * shape.far_bytes, *near = path == SK_GPU_TEAMS ? far : shared;
    me.work = path == SK_GPU_STATE ? near : far;
    me.team = (sk_team_state *)near;
    me.index = {NULL,
                (sk_entry *)(near + shape.entries),
                (int *)(near + shape.counts),
                (int *)(near + shape.starts),
                (int *)(near + shape.places),
                me.team->totals};
    const bool values_are_shared = path != SK_GPU_TEAMS || shape.values_are_shared;
    const unsigned thread = values_are_shared ? threadIdx.x : (unsigned)me.rank;
    me.values = (float *)((values_are_shared ? shared : far) + shape.values) +
                (size_t)(thread / SK_WARP) * SK_WARP * (size_t)job.layout.value_rows + thread % SK_WARP;
    return me;
}

/* Waits, and then reads the thread's view of the world afresh. */
template <sk_gpu_path path> SK_DEVICE void barrier(const sk_job &job, member<path> &me) {
    wait_for_team(job, me);
    const sk_team_state *team = me.team;
    me.match = team->match;
    me.index.meshes = team->plan->meshes;
    me.home = sk_state_over(team->words, team->slots);
    const bool shared = path == SK_GPU_STATE && job.shape.path == SK_GPU_SHARED;
    me.weights = shared ? sk_state_over((uint32_t *)(me.work + job.shape.words), team->slots) : me.home;
    me.networks = shared ? me.work + job.shape.networks : job.up + me.match->networks;
    me.tick = {&team->plan->plan,
               &me.match->keys,
               &me.team->status,
               path == SK_GPU_STATE ? (uint32_t *)(me.work + job.shape.words) : team->words,
               (uint32_t *)(me.work + job.shape.scratch),
               team->slots,
               NULL,
               0,
               (uint64_t *)(me.work + job.shape.winners),
               sk_scents_of(&team->plan->plan, me.weights.x)};
}

#define EACH_OF(i, me, count) for (int i = (me).rank, i##_end = (count); i < i##_end; i += (me).size)

template <sk_gpu_path path> SK_DEVICE sk_state state_of(const member<path> &me) {
    return sk_state_over(me.tick.rows, me.tick.stride);
}

/* A thread only touches its own slots here, so that it needs no barrier. */
template <sk_gpu_path path> SK_DEVICE void enter(const sk_job &job, member<path> &me, bool begun) {
    const sk_plan *plan = me.tick.plan;
    const uint32_t *from = begun               ? me.home.x
                           : me.match->carried ? (const uint32_t *)(job.up + me.match->carried)
                                               : NULL;
    if (path == SK_GPU_STATE && job.shape.path == SK_GPU_SHARED) {
        EACH_OF (word, me, (int)(me.match->network_bytes / 8))
            ((uint64_t *)me.networks)[word] = ((const uint64_t *)(job.up + me.match->networks))[word];
        for (size_t word = (size_t)(plan->rows * plan->slots + me.rank); begun && word < plan->words;
             word += (size_t)me.size)
            me.weights.x[word] = me.home.x[word];
    }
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
        sk_index_count(&me.index, plan, k, state_of(me), slot);
    }
}

/* The creature that the next thread takes, counting on from kind k, or SK_NONE. NEAT's go in the order of
 * their cells, so that neighbours search alike. Those of layers go by slot, where their weights lie side by
 * side. */
template <sk_gpu_path path> SK_DEVICE int creature_at(const member<path> &me, int *k, int *number) {
    for (const sk_plan *plan = me.tick.plan; *k < plan->kind_count; ++*k) {
        const sk_kind_plan *kind = &plan->kinds[*k];
        const int count = !kind->thinks ? 0 : kind->layers.count ? kind->count : me.index.totals[*k];
        if (*number < count)
            return kind->layers.count ? kind->first + *number
                                      : me.index.entries[me.index.meshes[*k].first_entry + *number].slot;
        *number -= count;
    }
    return SK_NONE;
}

template <bool full, sk_gpu_path path> SK_DEVICE void decide(member<path> &me, bool touching) {
    for (int k = 0, number = me.rank, slot; (slot = creature_at(me, &k, &number)) != SK_NONE;
         number += me.size) {
        asm volatile("" : "+r"(me.tick.stride)); /* or the compiler keeps a register pair for every row */
        sk_locals locals = {};
        sk_block b = sk_block_of(&me.tick, k, &slot, &locals);
        const sk_kind_plan *kind = b.kind;
        if (!sk_is_alive(sk_self(&b), 0)) continue;
        b.backend = &me.index;
        b.lean = !full;
        b.values = me.values + kind->temporaries * SK_VALUE_STRIDE;
        if (touching) {
            sk_touch(&b);
            continue;
        }
        sk_perceive(&b);
        if (full && kind->layers.count) {
            sk_think_in_layers(&b, sk_weights_of(kind, me.weights, slot), (size_t)kind->count);
            if (kind->learns) sk_learn(&b, sk_weights_of(kind, me.weights, slot), (size_t)kind->count);
        } else {
            b.outputs = sk_network_run(network_of(me.networks, kind, slot), kind->activation, b.values,
                                       SK_VALUE_STRIDE);
        }
        sk_intend(&b);
    }
}

template <bool full, sk_gpu_path path> SK_DEVICE void act(const sk_job &job, member<path> &me) {
    const sk_plan *plan = me.tick.plan;
    const int tick = me.tick.status->tick, log_every = me.match->log_every;
    const bool logged = sk_tick_is_logged(tick, log_every);
    EACH_OF (target, me, SK_MOST_TARGETS) me.index.totals[target] = 0;
    EACH_OF (slot, me, plan->slots) {
        const int k = sk_plan_kind_of(plan, slot);
        asm volatile("" : "+r"(me.tick.stride));
        sk_locals locals = {};
        sk_block b = sk_block_of(&me.tick, k, &slot, &locals);
        b.lean = !full;
        if (!b.kind->thinks && sk_plant_changes(&b, 0, tick)) sk_plant_change(&b, 0, tick);
        if (b.kind->thinks && sk_target_of(plan, k, state_of(me), slot) != SK_NONE) sk_act(&b);
        sk_index_count(&me.index, plan, k, state_of(me), slot);
        if (logged)
            ((sk_tick_sample *)(job.down + me.match->frames))[(size_t)(tick / log_every) * me.tick.stride +
                                                              (size_t)slot] =
                sk_sample_of(plan, b.kind, state_of(me), slot);
    }
}

SK_DEVICE bool is_late(const sk_team_state *team) {
    return clock64() - team->start > LAUNCH_CYCLES;
}

SK_DEVICE bool has_contacts(const sk_plan *plan) {
    bool any = false;
    for (int k = 0; k < plan->kind_count; k++)
        any |= plan->kinds[k].contacts.first != plan->kinds[k].contacts.end;
    return any;
}

template <bool full, sk_gpu_path path> SK_DEVICE void play_ticks(const sk_job &job, member<path> &me) {
    sk_team_state *team = me.team;
    for (bool played = false;; played = true) {
        barrier(job, me);
        if (me.rank == me.size - 1) { /* the thread least likely to have a segment */
            if (played) sk_status_close(me.tick.plan, &team->status);
            const int interval = me.match->birth_interval;
            const bool done = team->status.over || team->status.tick >= team->saved->last_tick,
                       pauses = played && (is_late(team) || (interval && team->status.tick % interval == 0));
            if (pauses && !done) ((sk_launch_status *)job.down)->unfinished = 1;
            team->stop = done || pauses;
        }
        EACH_OF (segment, me, team->plan->segments) sk_index_sum(&me.index, segment);
        barrier(job, me);
        if (team->stop) return;
        EACH_OF (slot, me, me.tick.plan->slots) sk_index_place(&me.index, me.tick.plan, state_of(me), slot);
        barrier(job, me);
        if (full) sk_scents_spread(&me.tick, me.rank, me.size);
        decide<full>(me, false);
        barrier(job, me);
        if (full && has_contacts(me.tick.plan)) {
            decide<full>(me, true);
            barrier(job, me);
        }
        if (full) sk_scents_settle(&me.tick, me.rank, me.size);
        act<full>(job, me);
    }
}

/* Takes the next world that has work left in this advance. `stop` then says whether it has begun. */
SK_DEVICE void take_world(const sk_job &job, sk_team_state *team, bool late) {
    sk_launch_status *launch = (sk_launch_status *)job.down;
    team->match = NULL;
    for (int world; (world = atomicAdd(&launch->next_world, 1)) < job.layout.worlds;) {
        sk_device_status *saved = sk_device_statuses(job.down) + world;
        const bool reached = saved->advance == job.advance;
        if (reached && (saved->status.over || saved->status.tick >= saved->last_tick)) continue;
        if (late) {
            launch->unfinished = 1;
            return;
        }
        team->match = (const sk_device_match *)job.up + world;
        team->plan = (const sk_device_plan *)(job.up + team->match->plan);
        team->saved = saved;
        team->words = words_of(job, team->match);
        team->slots = (unsigned)team->plan->plan.slots;
        team->status = saved->status;
        team->stop = saved->advance != 0;
        for (int target = 0; target < SK_MOST_TARGETS; target++) team->totals[target] = 0;
        if (!reached)
            saved->last_tick = saved->status.tick + SK_MIN(job.ticks, INT32_MAX - saved->status.tick);
        saved->advance = job.advance;
        return;
    }
}

/* The bound is the most threads that can be resident without spills. */
template <bool full, sk_gpu_path path>
static __global__ void __launch_bounds__(full                   ? SK_MOST_BLOCK_THREADS
                                         : path == SK_GPU_TEAMS ? 512
                                                                : 640,
                                         1) play(const sk_job job) {
    member<path> me = join<path>(job);
    EACH_OF (word, me, job.layout.segments * (SK_SEGMENT + 1)) me.index.counts[word] = 0;
    if (me.rank == me.size - 1) {
        me.team->start = clock64();
        take_world(job, me.team, false);
    }
    for (;;) {
        wait_for_team(job, me);
        if (!me.team->match) return;
        barrier(job, me);
        enter(job, me, me.team->stop);
        play_ticks<full>(job, me);
        if (path == SK_GPU_STATE)
            EACH_OF (word, me,
                     job.shape.path == SK_GPU_SHARED ? (int)me.tick.plan->words
                                                     : me.tick.plan->rows * me.tick.plan->slots)
                me.home.x[word] = me.tick.rows[word];
        wait_for_team(job, me);
        if (me.rank != me.size - 1) continue;
        me.team->saved->status = me.team->status;
        take_world(job, me.team, is_late(me.team));
    }
}

/* Its blocks are shared out evenly among the worlds. */
static __global__ void find_outcomes(const sk_job job) {
    const int each = (int)gridDim.x / job.layout.worlds;
    const sk_device_match *first = (const sk_device_match *)job.up + (int)blockIdx.x / each;
    const sk_plan *plan = (const sk_plan *)(job.up + first->plan);
    const int slot = (int)blockIdx.x % each * (int)blockDim.x + (int)threadIdx.x;
    if (!first->episodes || slot >= plan->slots || ((const sk_launch_status *)job.down)->unfinished) return;
    const int k = sk_plan_kind_of(plan, slot);
    const sk_kind_plan *kind = &plan->kinds[k];
    if (!kind->thinks) return;
    sk_outcome_sum sum = {};
    for (const sk_device_match *match = first; match < first + first->episodes; match++)
        if (!(match->unscored >> k & 1))
            sk_outcome_add(&sum, plan, kind, sk_state_over(words_of(job, match), (size_t)plan->slots), slot);
    const int creature = kind->first_creature + slot - kind->first;
    ((sk_outcome *)(job.down + first->outcomes))[creature] = sk_outcome_mean(sum);
    job.down[first->deaths + (size_t)creature] =
        (char)sk_state_over(words_of(job, first), (size_t)plan->slots).status[slot];
}

sk_kernel sk_play_kernel(sk_gpu_path path, bool full) {
    static const sk_kernel kernels[SK_GPU_PATHS][2] = {
        {},
        {play<false, SK_GPU_TEAMS>, play<true, SK_GPU_TEAMS>},
        {play<false, SK_GPU_BLOCKS>, play<true, SK_GPU_BLOCKS>},
        {play<false, SK_GPU_STATE>, play<true, SK_GPU_STATE>},
        {play<false, SK_GPU_STATE>, play<true, SK_GPU_STATE>}};
    return kernels[path][full];
}

sk_kernel sk_outcome_kernel(void) {
    return find_outcomes;
}
