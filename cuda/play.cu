/* The kernels. Teams take bundles of worlds from a queue, and play each for all its ticks. */
#include "cuda/decide.cuh"
#include "cuda/queue.cuh"

/* Lets a thing with no brain be eaten or return in `tick`. Returns whether it did. */
template <sk_kernel_form form> SK_DEVICE bool regrow(member<form> &me, int k, int slot, int tick) {
    const sk_block b = block_at(me, k, &slot, NULL);
    const bool changes = sk_plant_changes(&b, 0, tick);
    if (changes) sk_plant_change(&b, 0, tick);
    return changes;
}

template <sk_kernel_form form> SK_DEVICE bool is_logged(const member<form> &me) {
    return me.world->played != SK_NONE && sk_tick_is_logged(me.world->played, me.setup->log_every);
}

/* Logs the tick that was just played, in the worlds that want it. */
template <sk_kernel_form form> SK_DEVICE void log_tick(const sk_job &job, member<form> me) {
    EACH_THING (own, me, false) {
        turn_to(job, me, own.world());
        if (!is_logged(me)) continue;
        const sk_plan *plan = me.tick.plan;
        sk_tick_sample *frame = (sk_tick_sample *)(job.down + me.setup->frames) +
                                (size_t)(me.world->played / me.setup->log_every) * (size_t)plan->slots;
        frame[own.slot() - me.tick.first_slot] =
            sk_sample_of(plan, &plan->kinds[own.k()], state_of(me), own.slot());
    }
}

/* A clerk closes the tick that its world has just played, if any, and says whether the world stops. Returns
 * how many creatures were alive after that tick. */
template <sk_kernel_form form> SK_DEVICE int close_tick(const sk_job &job, member<form> &me) {
    sk_world_in_hand *world = me.world;
    const bool played = world->played != SK_NONE;
    const int64_t survivals = world->status.survivals;
    if (played) sk_status_close(me.tick.plan, &world->status);
    const int interval = me.setup->birth_interval;
    const bool done = world->status.over || world->status.tick >= world->last_tick,
               pauses = played && (is_late(me.team) || (interval && world->status.tick % interval == 0));
    if (pauses && !done) ((sk_launch_status *)job.down)->unfinished = 1;
    if (done || pauses) world->stop = true;
    if (!sk_is_bundled(form)) me.team->stop = done || pauses, me.team->logs = is_logged(me);
    return (int)(world->status.survivals - survivals);
}

/* The clerks' warp closes a tick in a bundle. Returns how many creatures play on, or 0 if a world has just
 * stopped. */
template <sk_kernel_form form> SK_DEVICE int close_ticks(const sk_job &job, member<form> me) {
    bool played = false, goes_on = false, logs = false;
    int living = 0;
    if (is_clerk(me)) {
        turn_to(job, me, lane_of(me));
        living = close_tick(job, me);
        played = me.world->played != SK_NONE, goes_on = !me.world->stop, logs = is_logged(me);
    }
    const uint32_t going_on = sk_lanes_where(goes_on), logging = sk_lanes_where(logs);
    if (!lane_of(me)) me.team->stop = !going_on, me.team->logs = (int)logging;
    return sk_lanes_where(played) == going_on ? sk_sum_of_lanes(living) : 0;
}

/* Fills the next tick's maps in each world that has not stopped. */
template <sk_kernel_form form> SK_DEVICE void advance_maps(const sk_job &job, member<form> me) {
    if (!me.tick.plan->map_words) return;
#pragma unroll 1
    for (int w = 0; w < worlds_of(me); w++) {
        look(job, me, w);
        if (!me.world->stop) sk_maps_advance(&me.tick, me.rank, me.size);
    }
}

/* From the barrier before the creatures decide until the one before they act. */
template <bool full, sk_kernel_form form>
SK_DEVICE void decide_and_touch(const sk_job &job, member<form> &me) {
    if (full) look(job, me);
    if (full) advance_maps(job, me);
    decide<full>(job, me, false);
    barrier(job, me);
    if (full && me.index.plan->touching_kinds) {
        decide<full>(job, me, true);
        barrier(job, me);
    }
    if (!is_clerk(me)) return;
    sk_world_in_hand *world = me.team->worlds + (sk_is_bundled(form) ? lane_of(me) : 0);
    world->played = sk_is_bundled(form) && world->stop ? SK_NONE : world->status.tick;
    if (sk_is_bundled(form) && !lane_of(me)) me.team->played = true;
}

/* Whether the team is to stop, after a barrier. It first logs the tick that was just played. */
template <sk_kernel_form form> SK_DEVICE bool log_and_stop(const sk_job &job, member<form> &me) {
    if (me.team->logs) {
        log_tick(job, me);
        barrier(job, me);
    }
    return me.team->stop;
}

template <bool full> SK_DEVICE void play_in_cells(const sk_job &job, member<SK_IN_CELLS> &me) {
    constexpr sk_kernel_form form = SK_IN_CELLS;
    for (;;) {
        barrier(job, me);
        if (is_clerk(me)) close_tick(job, me);
        EACH_OF (segment, me, me.index.plan->segments) sk_cells_sum(&me.index, segment);
        barrier(job, me);
        if (log_and_stop(job, me)) return;
        EACH_THING (own, me, true) sk_cells_place(&me.index, me.tick.plan, own.k(), state_of(me), own.slot());
        barrier(job, me);
        decide_and_touch<full>(job, me);
        EACH_OF (target, me, SK_MOST_TARGETS) me.team->totals[target] = 0;
        EACH_THING (own, me, true) {
            if (!me.tick.plan->kinds[own.k()].acts)
                regrow(me, own.k(), own.slot(), me.tick.status->tick);
            else
                act<full>(job, me, own);
            sk_cells_count(&me.index, me.tick.plan, own.k(), state_of(me), own.slot());
        }
    }
}

/* Each warp takes 32 slots of a kind at a time, and notes them in the masks. Things with no brain first end
 * the tick that was just played, and are noted again only if they change. */
template <bool full, sk_kernel_form form> SK_DEVICE void note_words(member<form> me) {
    const int creature_words = me.team->creature_words, words = me.team->words;
    const bool played = sk_is_bundled(form) ? me.team->played : me.world->played != SK_NONE;
    for (int at = me.rank / SK_WARP; at < words; at += me.size / SK_WARP) {
        const sk_mask_word word = me.mask_words[at];
        const thing<form> own = thing_in(me, word);
        const int slot = own.slot();
        const bool exists = word.lanes >> lane_of(me) & 1;
        if (played && at >= creature_words) {
            me.index.world = exists ? own.world() : 0;
            const int tick = me.team->worlds[me.index.world].played;
            if (!sk_lanes_where(exists && tick != SK_NONE && regrow(me, own.k(), slot, tick))) continue;
        }
        const bool alive = exists && sk_is_alive(state_of(me), slot),
                   remains = full && exists && !alive && sk_remains_of(me.tick.plan, state_of(me), slot);
        sk_masks_note(&me.index, word.number, state_of(me), slot, alive, remains);
    }
}

/* The clerks' warp closes a tick. None are born during a launch, so the roster only needs to be made again
 * when a world stops, or the living would then take fewer warps. */
template <sk_kernel_form form> SK_DEVICE void close_tick_and_enrol(const sk_job &job, member<form> &me) {
    sk_team_state *team = me.team;
    const int alive = sk_is_bundled(form) ? close_ticks(job, me) : is_clerk(me) ? close_tick(job, me) : 0;
    if (!sk_lanes_where(!lane_of(me) && (!alive || alive <= ((team->deciding - 1) & -SK_WARP)))) return;
    __syncwarp();
    const int living = enrol(me, 0, true),
              all = me.index.plan->only_the_living_act ? living : enrol(me, living, false);
    if (!lane_of(me)) team->deciding = living, team->acting = all;
}

template <bool full, sk_kernel_form form> SK_DEVICE void play_in_masks(const sk_job &job, member<form> &me) {
    for (;;) {
        barrier(job, me);
        if (is_clerks_warp(me)) close_tick_and_enrol(job, me);
        note_words<full>(me);
        barrier(job, me);
        if (log_and_stop(job, me)) return;
        decide_and_touch<full>(job, me);
        EACH_OF (number, me, me.team->acting) act<full>(job, me, {me.roster[number]});
    }
}

template <bool full, sk_kernel_form form>
static __global__ void __launch_bounds__(sk_resident_warps(full, form) * SK_WARP, 1) play(const sk_job job) {
    member<form> me = join<form>(job, blockIdx.x, threadIdx.x);
    if (form == SK_IN_CELLS) {
        EACH_OF (word, me, job.layout.segments * (SK_SEGMENT + 1)) me.index.counts[word] = 0;
    }
    if (!clerks_world(me)) me.team->start = clock64(), me.team->bundle.worlds = 0;
    for (;;) {
        __syncwarp();
        rejoin(job, me);
        if (is_clerks_warp(me)) take_bundle(job, me);
        wait_for_team(job, me);
        rejoin(job, me);
        if (!me.team->bundle.worlds) return;
        look(job, me);
        enter<full>(job, me);
        if constexpr (form == SK_IN_CELLS)
            play_in_cells<full>(job, me);
        else
            play_in_masks<full>(job, me);
        leave<full>(job, me);
    }
}

/* Its blocks are shared out evenly among the worlds. */
static __global__ void take_measures(const sk_job job) {
    const int each = (int)gridDim.x / job.layout.worlds;
    const sk_device_setup *setup = (const sk_device_setup *)job.up + (int)blockIdx.x / each;
    const sk_plan *plan = (const sk_plan *)(job.up + setup->plan);
    const int slot = (int)blockIdx.x % each * (int)blockDim.x + (int)threadIdx.x;
    if (!setup->measured || slot >= plan->slots || ((const sk_launch_status *)job.down)->unfinished) return;
    const sk_kind_plan *kind = &plan->kinds[sk_plan_kind_of(plan, slot)];
    if (!kind->thinks) return;
    const size_t creature = (size_t)(kind->first_creature + slot - kind->first);
    const sk_state state = sk_state_over(words_of(job, setup), (size_t)plan->slots);
    float *measures = (float *)(job.down + setup->measures) + creature * (size_t)plan->measures;
    sk_measures_of(plan, kind, state, slot, measures);
    job.down[setup->deaths + creature] = (char)state.status[slot];
}

sk_kernel sk_play_kernel(sk_kernel_form form, bool full) {
    static const sk_kernel kernels[SK_KERNEL_FORMS][2] = {
        {play<false, SK_IN_CELLS>, play<true, SK_IN_CELLS>},
        {play<false, SK_IN_MASKS>, play<true, SK_IN_MASKS>},
        {play<true, SK_IN_BUNDLES>, play<true, SK_IN_BUNDLES>}, /* no lean world is given this form */
        {play<false, SK_WITH_STATE>, play<true, SK_WITH_STATE>}};
    return kernels[form][full];
}

sk_kernel sk_measuring_kernel(void) {
    return take_measures;
}
