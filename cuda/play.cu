/* The kernels. Teams take worlds from a queue, and play each for all its ticks. */
#include "cuda/decide.cuh"

/* Lets a thing with no brain be eaten or return in `tick`. Returns whether it did. */
template <sk_kernel_form form> SK_DEVICE bool regrow(member<form> &me, int k, int slot, int tick) {
    const sk_block b = sk_block_of(&me.tick, k, &slot, NULL);
    const bool changes = sk_plant_changes(&b, 0, tick);
    if (changes) sk_plant_change(&b, 0, tick);
    return changes;
}

template <sk_kernel_form form>
SK_DEVICE void log_slot(const sk_job &job, member<form> &me, int k, int slot, int tick) {
    sk_tick_sample *frames = (sk_tick_sample *)(job.down + me.match->frames);
    frames[(size_t)(tick / me.match->log_every) * me.tick.stride + (size_t)slot] =
        sk_sample_of(me.tick.plan, &me.tick.plan->kinds[k], state_of(me), slot);
}

/* Closes the tick that was just `played`, if any, and tells the team whether to stop. Returns how many
 * creatures were alive after that tick. */
template <sk_kernel_form form> SK_DEVICE int close_tick(const sk_job &job, member<form> &me, bool played) {
    sk_team_state *team = me.team;
    const int64_t survivals = team->status.survivals;
    if (played) sk_status_close(me.tick.plan, &team->status);
    const int interval = me.match->birth_interval;
    const bool done = team->status.over || team->status.tick >= team->last_tick,
               pauses = played && (is_late(team) || (interval && team->status.tick % interval == 0));
    if (pauses && !done) ((sk_launch_status *)job.down)->unfinished = 1;
    team->stop = done || pauses;
    return (int)(team->status.survivals - survivals);
}

/* From the barrier before the creatures decide until the one before they act. */
template <bool full, sk_kernel_form form>
SK_DEVICE void decide_and_touch(const sk_job &job, member<form> &me) {
    if (full) look(job, me);
    if (full) sk_scents_spread(&me.tick, me.rank, me.size);
    decide<full>(job, me, false);
    barrier(job, me);
    if (full && me.index.plan->touching_kinds) {
        decide<full>(job, me, true);
        barrier(job, me);
    }
    if (full) sk_scents_settle(&me.tick, me.rank, me.size);
}

template <bool full> SK_DEVICE void play_in_cells(const sk_job &job, member<SK_IN_CELLS> &me) {
    for (bool played = false;; played = true) {
        barrier(job, me);
        if (is_clerk(me)) close_tick(job, me, played);
        EACH_OF (segment, me, me.index.plan->segments) sk_cells_sum(&me.index, segment);
        barrier(job, me);
        if (me.team->stop) return;
        EACH_OF (slot, me, me.tick.plan->slots) sk_cells_place(&me.index, me.tick.plan, state_of(me), slot);
        barrier(job, me);
        decide_and_touch<full>(job, me);
        const sk_plan *plan = me.tick.plan;
        const int tick = me.tick.status->tick;
        const bool logged = sk_tick_is_logged(tick, me.match->log_every);
        EACH_OF (target, me, SK_MOST_TARGETS) me.index.totals[target] = 0;
        EACH_OF (slot, me, plan->slots) {
            const int k = sk_plan_kind_of(plan, slot);
            if (!plan->kinds[k].acts)
                regrow(me, k, slot, tick);
            else
                act<full>(job, me, creature_in(k, slot));
            sk_cells_count(&me.index, plan, k, state_of(me), slot);
            if (logged) log_slot(job, me, k, slot, tick);
        }
    }
}

/* Each warp takes 32 slots of a kind at a time, and notes them in the masks. Things with no brain first end
 * the tick that was just `played`, and are noted again only if they change. */
template <bool full, sk_kernel_form form> SK_DEVICE void note_words(member<form> &me, bool played, int tick) {
    const sk_device_plan *plan = me.index.plan;
    const int creature_words = plan->creature_words, words = plan->words;
    for (int at = me.rank / SK_WARP; at < words; at += me.size / SK_WARP) {
        const sk_mask_word word = ((const sk_mask_word *)(plan + 1))[at];
        const int slot = word.first_slot + sk_lane();
        const bool exists = slot < word.end_slot;
        if (played && at >= creature_words && !sk_lanes_where(exists && regrow(me, word.kind, slot, tick)))
            continue;
        const bool alive = exists && sk_is_alive(state_of(me), slot),
                   remains = full && exists && !alive && sk_remains_of(me.tick.plan, state_of(me), slot);
        sk_masks_note(&me.index, word.number, state_of(me), slot, alive, remains);
    }
}

/* The clerk's warp closes a tick. None are born during a launch, so the roster only needs to be made again
 * when the living would then take fewer warps. */
template <sk_kernel_form form>
SK_DEVICE void close_tick_and_enrol(const sk_job &job, member<form> &me, bool played) {
    sk_team_state *team = me.team;
    bool is_due = !played;
    if (is_clerk(me)) is_due |= close_tick(job, me, played) <= (played ? (team->deciding - 1) & -SK_WARP : 0);
    if (!sk_lanes_where(is_due)) return;
    const int living = enrol(me, 0, true),
              all = me.index.plan->only_the_living_act ? living : enrol(me, living, false);
    if (is_clerk(me)) team->deciding = living, team->acting = all;
}

template <bool full, sk_kernel_form form> SK_DEVICE void play_in_masks(const sk_job &job, member<form> &me) {
    for (;;) {
        barrier(job, me);
        const int tick = me.team->played;
        const bool played = tick != SK_NONE;
        if (me.rank >= me.size - SK_WARP) close_tick_and_enrol(job, me, played);
        note_words<full>(me, played, tick);
        barrier(job, me);
        if (me.match->log_every && played && sk_tick_is_logged(tick, me.match->log_every)) {
#pragma unroll 1
            EACH_OF (slot, me, me.tick.plan->slots)
                log_slot(job, me, sk_plan_kind_of(me.tick.plan, slot), slot, tick);
            barrier(job, me);
        }
        if (me.team->stop) return;
        decide_and_touch<full>(job, me);
        if (is_clerk(me)) me.team->played = me.tick.status->tick;
        EACH_OF (number, me, me.team->acting) act<full>(job, me, {me.roster[number]});
    }
}

/* The threads that a multiprocessor must be able to hold, which limits their registers: as many as can be
 * without spills. */
static constexpr int resident_threads(bool full, sk_kernel_form form) {
    return (full && form == SK_IN_CELLS ? 16 : 24) * SK_WARP;
}

template <bool full, sk_kernel_form form>
static __global__ void __launch_bounds__(resident_threads(full, form), 1) play(const sk_job job) {
    member<form> me = join<form>(job, blockIdx.x, threadIdx.x);
    if (form == SK_IN_CELLS) {
        EACH_OF (word, me, job.layout.segments * (SK_SEGMENT + 1)) me.index.counts[word] = 0;
    }
    if (is_clerk(me)) {
        me.team->start = clock64();
        take_world(job, me.team, false);
    }
    for (;;) {
        wait_for_team(job, me);
        if (me.team->world.number == SK_NONE) return;
        barrier(job, me);
        enter(job, me, me.team->stop);
        if constexpr (form == SK_IN_CELLS)
            play_in_cells<full>(job, me);
        else
            play_in_masks<full>(job, me);
        leave(job, me);
    }
}

/* Its blocks are shared out evenly among the worlds. */
static __global__ void take_measures(const sk_job job) {
    const int each = (int)gridDim.x / job.layout.worlds;
    const sk_device_match *match = (const sk_device_match *)job.up + (int)blockIdx.x / each;
    const sk_plan *plan = (const sk_plan *)(job.up + match->plan);
    const int slot = (int)blockIdx.x % each * (int)blockDim.x + (int)threadIdx.x;
    if (!match->measured || slot >= plan->slots || ((const sk_launch_status *)job.down)->unfinished) return;
    const int k = sk_plan_kind_of(plan, slot);
    const sk_kind_plan *kind = &plan->kinds[k];
    if (!kind->thinks) return;
    const int creature = kind->first_creature + slot - kind->first;
    float *measures = (float *)(job.down + match->measures) + (size_t)creature * (size_t)plan->measures;
    const sk_state state = sk_state_over(words_of(job, match), (size_t)plan->slots);
    sk_measures_of(plan, kind, state, slot, measures);
    job.down[match->deaths + (size_t)creature] = (char)state.status[slot];
}

sk_kernel sk_play_kernel(sk_kernel_form form, bool full) {
    static const sk_kernel kernels[SK_KERNEL_FORMS][2] = {
        {play<false, SK_IN_CELLS>, play<true, SK_IN_CELLS>},
        {play<false, SK_IN_MASKS>, play<true, SK_IN_MASKS>},
        {play<false, SK_WITH_STATE>, play<true, SK_WITH_STATE>}};
    return kernels[form][full];
}

sk_kernel sk_measuring_kernel(void) {
    return take_measures;
}
