/* The kernels. Teams take worlds from a queue, and play each for all its ticks. */
#include "cuda/team.cuh"

/* A thread's creature. With a slot of SK_NONE it has none. */
struct creature {
    int k, slot;
};

/* Numbers the living kind by kind, and with `corpses` each kind's corpses after them. In cells, NEAT's go in
 * the order of their cells, so that neighbours search alike. Those of layers go by slot there, where their
 * weights lie side by side. */
template <sk_kernel_form form>
SK_DEVICE creature creature_at(const member<form> &me, int number, bool corpses) {
    const sk_index *index = &me.index;
    for (int k = 0; k < me.tick.plan->kind_count; k++) {
        const sk_kind_plan *kind = &me.tick.plan->kinds[k];
        if (!kind->thinks) continue;
        const bool by_slot = index->in_cells && kind->layers.count;
        const int living = by_slot ? kind->count : index->totals[k],
                  count = living + (corpses ? index->totals[SK_CORPSES + k] : 0);
        if (number < count)
            return {k, by_slot           ? kind->first + number
                       : index->in_cells ? index->entries[index->plan->meshes[k].first_entry + number].slot
                                         : index->lists[kind->first_creature + number +
                                                        (number < living ? 0 : kind->count - count)]};
        number -= count;
    }
    return {0, SK_NONE};
}

/* `slot` and `locals` must outlast the block. */
template <bool full, sk_kernel_form form>
SK_DEVICE sk_block block_of(member<form> &me, int k, const int *slot, sk_locals *locals) {
    asm volatile("" : "+r"(me.tick.stride)); /* or the compiler keeps a register pair for every row */
    sk_block b = sk_block_of(&me.tick, k, slot, locals);
    b.backend = &me.index;
    b.lean = !full;
    b.values = me.values + ((full ? SK_WARP_ROWS : 0) + b.kind->temporaries) * SK_VALUE_STRIDE;
    return b;
}

/* Runs the rules that go through neighbours. A warp may hold several kinds, and all its threads work on the
 * pairs of one kind after another. */
template <sk_kernel_form form>
SK_DEVICE void visit_neighbours(member<form> &me, creature own, bool leads, sk_phase phase) {
    const uint32_t kinds =
        phase == SK_ON_CONTACTS ? me.index.plan->touching_kinds : me.index.plan->looking_kinds;
    for (uint32_t waiting = sk_lanes_where(leads && kinds >> own.k & 1); waiting;) {
        const int lane = sk_highest_bit(waiting), k = sk_from_lane(own.k, lane),
                  any = sk_from_lane(own.slot, lane);
        const bool searches = own.slot != SK_NONE && own.k == k;
        const int slot = searches ? own.slot : any;
        waiting &= ~sk_lanes_where(searches);
        sk_locals locals = {};
        sk_block b = block_of<true>(me, k, &slot, &locals);
        if (phase == SK_ON_NEIGHBOURS) sk_take_local_bodies(&b);
        const sk_op_range queries = phase == SK_ON_CONTACTS ? b.kind->contacts : b.kind->queries;
        for (int q = queries.first; q < queries.end; q++) {
            b.n = 1;
            sk_start_query(&b, q);
            if (sk_is_empty(b.query->neighbours)) continue;
            float *ranges = sk_lane_row(&b, SK_LANE_ROWS_OF_RULE);
            b.n = searches && leads;
            b.range2 = ranges;
            *ranges = b.n ? *locals.range2 : -1;
            sk_visit_neighbours(&b, phase);
        }
    }
}

template <bool full, sk_kernel_form form> SK_DEVICE void think(member<form> &me, creature own, bool leads) {
    sk_locals locals = {};
    sk_block b = block_of<full>(me, own.k, &own.slot, &locals);
    const sk_kind_plan *kind = b.kind;
    sk_take_local_bodies(&b);
    for (int q = kind->queries.first; q < kind->queries.end; q++) {
        b.n = 1;
        sk_start_query(&b, q);
        b.n = form != SK_IN_CELLS || leads;
        if (!full || !sk_is_empty(b.query->nearest)) sk_sense_nearest(&b);
    }
    if (form == SK_IN_CELLS && !leads) return;
    b.n = 1;
    if (full && kind->layers.count) {
        float *weights = sk_weights_of(kind, me.weights, own.slot);
        sk_think_in_layers(&b, weights, (size_t)kind->count);
        if (kind->learns) sk_learn(&b, weights, (size_t)kind->count);
    } else {
        b.outputs = sk_network_run(network_of(me.networks, kind, own.slot), kind->activation, b.values,
                                   SK_VALUE_STRIDE);
    }
    sk_intend(&b);
}

/* A creature has `searchers` threads, of which the first leads: the others only help it to search. */
template <bool full, sk_kernel_form form> SK_DEVICE void decide(member<form> &me, bool touching) {
    const int searchers = me.index.searchers, shift = sk_highest_bit((uint32_t)searchers);
    for (int number = me.rank;; number += me.size) {
        creature own = creature_at(me, form == SK_IN_CELLS ? number >> shift : number, false);
        if (!sk_lanes_where(own.slot != SK_NONE)) return;
        if (full && form == SK_IN_CELLS && own.slot != SK_NONE && !sk_is_alive(state_of(me), own.slot))
            own.slot = SK_NONE;
        const bool leads = own.slot != SK_NONE && !(number & (searchers - 1));
        if (touching) {
            visit_neighbours(me, own, leads, SK_ON_CONTACTS);
            continue;
        }
        if (leads) {
            sk_locals locals = {};
            const sk_block b = block_of<full>(me, own.k, &own.slot, &locals);
            sk_sense_self(&b);
        }
        if (full) {
            __syncwarp();
            visit_neighbours(me, own, leads, SK_ON_NEIGHBOURS);
        }
        if (own.slot != SK_NONE) think<full>(me, own, leads);
    }
}

template <bool full, sk_kernel_form form> SK_DEVICE void act(member<form> &me, creature own) {
    sk_locals locals = {};
    const sk_block b = block_of<full>(me, own.k, &own.slot, &locals);
    sk_act(&b);
}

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

/* Closes the tick that was just `played`, if any, and tells the team whether to stop. */
template <sk_kernel_form form> SK_DEVICE void close_tick(const sk_job &job, member<form> &me, bool played) {
    sk_team_state *team = me.team;
    if (played) sk_status_close(me.tick.plan, &team->status);
    const int interval = me.match->birth_interval;
    const bool done = team->status.over || team->status.tick >= team->last_tick,
               pauses = played && (is_late(team) || (interval && team->status.tick % interval == 0));
    if (pauses && !done) ((sk_launch_status *)job.down)->unfinished = 1;
    team->stop = done || pauses;
}

/* From the barrier before the creatures decide until the one before they act. */
template <bool full, sk_kernel_form form>
SK_DEVICE void decide_and_touch(const sk_job &job, member<form> &me) {
    if (full) sk_scents_spread(&me.tick, me.rank, me.size);
    decide<full>(me, false);
    barrier(job, me);
    if (full && me.index.plan->touching_kinds) {
        decide<full>(me, true);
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
            if (!plan->kinds[k].thinks)
                regrow(me, k, slot, tick);
            else if (sk_target_of(plan, k, state_of(me), slot) != SK_NONE)
                act<full>(me, {k, slot});
            sk_cells_count(&me.index, plan, k, state_of(me), slot);
            if (logged) log_slot(job, me, k, slot, tick);
        }
    }
}

/* Each warp takes 32 slots of a kind at a time. It ends the tick that was just `played` for them, and then
 * notes them in the masks and lists. */
template <bool full, sk_kernel_form form>
SK_DEVICE void index_words(const sk_job &job, member<form> &me, bool played, int tick) {
    const sk_index *index = &me.index;
    const sk_plan *plan = me.tick.plan;
    const bool logged = played && sk_tick_is_logged(tick, me.match->log_every);
    for (int at = me.rank / SK_WARP; at < index->plan->word_count; at += me.size / SK_WARP) {
        const sk_mask_word word = ((const sk_mask_word *)(job.up + index->plan->words))[at];
        const int k = word.kind, slot = sk_lane() < word.count ? word.first_slot + sk_lane() : SK_NONE;
        const bool moved = word.thinks || !played || (slot != SK_NONE && regrow(me, k, slot, tick));
        if (logged && slot != SK_NONE) log_slot(job, me, k, slot, tick);
        if (!sk_lanes_where(moved)) continue;
        const bool alive = slot != SK_NONE && sk_is_alive(state_of(me), slot),
                   remains = full && slot != SK_NONE && !alive && sk_remains_of(plan, state_of(me), slot);
        if (!sk_masks_note(index, word.number, alive, remains)) continue;
        sk_masks_place(index, word.number, state_of(me), slot);
        if (!word.thinks) continue;
        const sk_kind_plan *kind = &plan->kinds[k];
        const int living = sk_masks_count(index, k, alive);
        if (alive) index->lists[kind->first_creature + living] = slot;
        if (!full || !sk_lanes_where(remains)) continue;
        const int corpse = sk_masks_count(index, SK_CORPSES + k, remains);
        if (remains) index->lists[kind->first_creature + kind->count - 1 - corpse] = slot;
    }
}

/* The lists of one tick are read until the next tick's are begun, so ticks take the two rows of totals in
 * turn. */
template <bool full, sk_kernel_form form> SK_DEVICE void play_in_masks(const sk_job &job, member<form> &me) {
    const int first = me.tick.status->tick;
    for (int tick = first;; tick++) {
        barrier(job, me);
        me.index.totals = me.team->totals[tick % 2u];
        if (is_clerk(me)) close_tick(job, me, tick > first);
        index_words<full>(job, me, tick > first, tick - 1);
        barrier(job, me);
        if (me.team->stop) return;
        decide_and_touch<full>(job, me);
        if (me.rank < SK_MOST_TARGETS) me.team->totals[(tick + 1) % 2u][me.rank] = 0;
        creature own;
        for (int number = me.rank; (own = creature_at(me, number, full)).slot != SK_NONE; number += me.size)
            act<full>(me, own);
    }
}

template <bool full, sk_kernel_form form>
static __global__ void __launch_bounds__(SK_MOST_BLOCK_THREADS, full ? 1 : 2) play(const sk_job job) {
    member<form> me = join<form>(job);
    if (form == SK_IN_CELLS) {
        EACH_OF (word, me, job.layout.segments * (SK_SEGMENT + 1)) me.index.counts[word] = 0;
    }
    if (is_clerk(me)) {
        me.team->start = clock64();
        take_world(job, me.team, false);
    }
    for (;;) {
        wait_for_team(job, me);
        if (me.team->world == SK_NONE) return;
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

sk_kernel sk_play_kernel(sk_kernel_form form, bool full) {
    static const sk_kernel kernels[SK_KERNEL_FORMS][2] = {
        {play<false, SK_IN_CELLS>, play<true, SK_IN_CELLS>},
        {play<false, SK_IN_MASKS>, play<true, SK_IN_MASKS>},
        {play<false, SK_WITH_STATE>, play<true, SK_WITH_STATE>}};
    return kernels[form][full];
}

sk_kernel sk_outcome_kernel(void) {
    return find_outcomes;
}
