/* How a team's threads are given creatures, and take them through the steps of tick.h. */
#ifndef SK_CUDA_DECIDE_CUH
#define SK_CUDA_DECIDE_CUH

#include "cuda/team.cuh"

/* Sets *own to the creature with this number, if it is alive, and returns whether the number is in range.
 * Creatures go in the order of their cells, so that adjacent threads search alike. A kind whose weights lie
 * in the team's rows goes by slot, as those rows do. */
SK_DEVICE bool find_creature(const member<SK_IN_CELLS> &me, int number, thing<SK_IN_CELLS> *own) {
    const sk_index *index = &me.index;
    *own = {SK_NONE};
    for (int k = 0; k < me.tick.plan->kind_count; k++) {
        const sk_kind_plan *kind = &me.tick.plan->kinds[k];
        const bool by_slot = kind->layers.count && !(index->plan->brains.wide_kinds >> k & 1);
        const int count = !kind->thinks ? 0 : by_slot ? index->team->ranges[k].count : index->team->totals[k];
        if (number < count) {
            if (!by_slot)
                *own = own->in(0, k, index->entries[index->plan->meshes[k].first_entry + number].slot);
            else if (sk_is_alive(state_of(me), kind->first + number))
                *own = own->in(0, k, kind->first + number);
            return true;
        }
        number -= count;
    }
    return false;
}

/* With masks, threads take creatures from a roster: first those that were alive when it was made, and then
 * the corpses. */
template <sk_kernel_form form>
SK_DEVICE bool find_creature(const member<form> &me, int number, thing<form> *own) {
    *own = {SK_NONE};
    if (number >= me.team->deciding) return false;
    if (const thing<form> listed = {me.roster[number]}; sk_is_alive(state_of(me), listed.slot()))
        *own = listed;
    return true;
}

/* The thread's thing in a word of the masks, if it has one. */
template <sk_kernel_form form> SK_DEVICE thing<form> thing_in(const member<form> &me, sk_mask_word word) {
    const int w = sk_is_bundled(form) ? lane_of(me) >> word.log : 0;
    return {word.first +
            thing<form>::in(w, 0, w * (int)me.team->bundle.slots + lane_of(me) - (w << word.log)).word};
}

/* One warp appends to the roster either the living creatures, or else the corpses and the things with no
 * brain that act. It skips the worlds that have stopped. Returns the roster's new length. */
template <sk_kernel_form form> SK_DEVICE int enrol(member<form> &me, int length, bool living) {
#pragma unroll 1
    for (int at = 0; at < me.team->creature_words; at++) {
        const thing<form> own = thing_in(me, me.mask_words[at]);
        const int k = own.k();
        const bool joins =
            me.mask_words[at].lanes >> lane_of(me) & 1 &&
            !(sk_is_bundled(form) && me.team->worlds[own.world()].stop) &&
            (me.tick.plan->kinds[k].thinks
                 ? sk_target_of(me.tick.plan, k, state_of(me), own.slot()) == k + (living ? 0 : SK_CORPSES)
                 : !living);
        const uint32_t lanes = sk_lanes_where(joins);
        if (joins) me.roster[length + __popc(lanes & ~(~0u << lane_of(me)))] = own.word;
        length += __popc(lanes);
    }
    return length;
}

/* As block_at, with a creature's values. */
template <bool full, sk_kernel_form form>
SK_DEVICE sk_block block_of(const sk_job &job, member<form> &me, thing<form> own, int *slot,
                            sk_locals *locals) {
    if (full || form != SK_IN_MASKS) own.word = sk_afresh(own.word);
    if (full || form == SK_IN_CELLS)
        look(job, me, own.world());
    else if (sk_is_bundled(form))
        turn_to(job, me, own.world());
    *slot = own.slot();
    sk_block b = block_at(me, own.k(), slot, locals);
    b.lean = !full;
    b.values = me.values + ((full ? SK_WARP_ROWS : 0) + b.kind->temporaries) * SK_VALUE_STRIDE;
    return b;
}

/* Declares the block of a thread's creature. Each step of a decision has its own, so that no step keeps
 * another's registers. */
#define OWN_BLOCK(b, full, own) \
    int b##_slot;               \
    sk_locals b##_locals = {};  \
    sk_block b = block_of<full>(job, me, own, &b##_slot, &b##_locals)

template <sk_kernel_form form>
SK_DEVICE sk_op_range queries_of(const member<form> &me, thing<form> of, sk_phase phase) {
    const sk_kind_plan *kind = &me.tick.plan->kinds[thing<form>{sk_afresh(of.word)}.k()];
    return phase == SK_ON_CONTACTS ? kind->contacts : kind->queries;
}

/* Runs the rules that go through neighbours. A warp may hold several kinds, and all its threads work on the
 * pairs of one kind after another. A thread with no creature of that kind borrows a block, with no lanes. */
template <sk_kernel_form form>
SK_DEVICE void visit_neighbours(const sk_job &job, member<form> &me, thing<form> own, bool leads,
                                sk_phase phase) {
    const uint32_t kinds =
        phase == SK_ON_CONTACTS ? me.index.plan->touching_kinds : me.index.plan->looking_kinds;
    for (uint32_t waiting = sk_lanes_where(leads && kinds >> own.k() & 1); waiting;) {
        const thing<form> any = {sk_from_lane(own.word, sk_highest_bit(waiting))};
        const bool searches = own.exists() && own.k() == any.k();
        const thing<form> held = searches ? own : any;
        waiting &= ~sk_lanes_where(searches);
        for (int q = queries_of(me, held, phase).first; q < queries_of(me, held, phase).end; q++)
            for (int op = me.tick.plan->queries[q].neighbours.first;
                 op < me.tick.plan->queries[q].neighbours.end; op++) {
                OWN_BLOCK(b, true, held);
                if (phase == SK_ON_NEIGHBOURS) sk_take_local_bodies(&b);
                b.query = &b.tick.plan->queries[sk_afresh(q)];
                b.n = sk_afresh(held.word) == own.word && (form != SK_IN_CELLS || leads);
                sk_set_ranges(&b, b.query->range);
                sk_share_ranges(&b);
                sk_apply(&b, &b.tick.plan->ops[sk_afresh(op)], phase);
                look(job, me);
            }
    }
}

template <bool full, sk_kernel_form form>
SK_DEVICE void sense_self(const sk_job &job, member<form> &me, thing<form> own) {
    OWN_BLOCK(b, full, own);
    sk_sense_self(&b);
}

template <bool full, sk_kernel_form form>
SK_DEVICE void sense_nearest(const sk_job &job, member<form> &me, thing<form> own, bool leads) {
    if (full && !(me.index.plan->seeking_kinds >> own.k() & 1)) return;
    OWN_BLOCK(b, full, own);
    sk_take_local_bodies(&b);
    const sk_op_range queries = b.kind->queries;
    for (int q = queries.first; q < queries.end; q++) {
        b.query = &b.tick.plan->queries[q];
        if (full && sk_is_empty(b.query->nearest)) continue;
        b.n = 1;
        sk_set_ranges(&b, b.query->nearest_range);
        b.n = form != SK_IN_CELLS || leads;
        sk_sense_nearest(&b);
    }
}

/* The whole warp thinks for its creatures of wide kinds, one kind after another. */
template <sk_kernel_form form>
SK_DEVICE void think_together(const sk_job &job, member<form> me, thing<form> own, bool leads) {
    const uint32_t kinds = me.index.plan->brains.wide_kinds;
    for (uint32_t waiting = kinds ? sk_lanes_where(leads && kinds >> own.k() & 1) : 0; waiting;) {
        const thing<form> any = {sk_from_lane(own.word, sk_highest_bit(waiting))};
        const bool thinks = leads && own.k() == any.k();
        const uint32_t lanes = sk_lanes_where(thinks);
        waiting &= ~lanes;
        OWN_BLOCK(b, true, thinks ? own : any);
        sk_think_wide<sk_resident_warps(true, form) <= 16>(
            b.kind, &me.index.plan->brains.tilings[b.k], lanes, job.up,
            place_of(job.up + me.setup->networks, &b), b.values,
            me.values - lane_of(me) + (job.layout.value_rows - job.layout.wide_rows) * SK_VALUE_STRIDE);
    }
}

/* Returns the outputs. */
template <bool full, sk_kernel_form form>
SK_DEVICE float *think(const sk_job &job, member<form> &me, thing<form> own) {
    OWN_BLOCK(b, full, own);
    if (!full || !b.kind->layers.count)
        return sk_network_run(network_in(me.networks, &b), b.kind->activation, b.values, SK_VALUE_STRIDE);
    if (me.index.plan->brains.wide_kinds >> b.k & 1)
        return b.values + me.index.plan->brains.tilings[b.k].first_output * SK_VALUE_STRIDE;
    weight_rows weights = rows_of(job, me, &b);
    if (me.setup->cloned_kinds >> b.k & 1)
        weights = {(float *)sk_network_weights(network_in(job.up + me.setup->networks, &b)), 1};
    sk_think_in_layers(&b, weights.first, weights.stride);
    if (b.kind->learns) {
        OWN_BLOCK(learner, full, own);
        sk_take_local_bodies(&learner);
        learner.outputs = b.outputs;
        weights = rows_of(job, me, &learner);
        sk_learn(&learner, weights.first, weights.stride);
    }
    return b.outputs;
}

template <bool full, sk_kernel_form form>
SK_DEVICE void intend(const sk_job &job, member<form> &me, thing<form> own, float *outputs) {
    OWN_BLOCK(b, full, own);
    sk_take_local_bodies(&b);
    b.outputs = outputs;
    sk_intend(&b);
}

/* Where a thread keeps its creature's number while the rules need all its registers. */
template <sk_kernel_form form> SK_DEVICE volatile int *parked_number(const member<form> &me) {
    return (int *)me.values + SK_NUMBER_ROW * SK_VALUE_STRIDE;
}

/* A creature has `searchers` threads, of which the first leads: the others only help it to search. */
template <bool full, sk_kernel_form form>
SK_DEVICE void decide(const sk_job &job, member<form> &me, bool touching) {
    const int searchers = me.index.searchers;
    for (int number = me.rank;; number += me.size) {
        thing<form> own;
        if (!sk_lanes_where(find_creature(
                me, form == SK_IN_CELLS ? number >> sk_highest_bit((uint32_t)searchers) : number, &own)))
            return;
        const auto leads = [&] { return own.exists() && !(number & (searchers - 1)); };
        if (full && form != SK_IN_CELLS) *parked_number(me) = number;
        if (touching) {
            visit_neighbours(job, me, own, leads(), SK_ON_CONTACTS);
        } else {
            if (leads()) sense_self<full>(job, me, own);
            if (full) {
                __syncwarp();
                look(job, me);
                visit_neighbours(job, me, own, leads(), SK_ON_NEIGHBOURS);
                own.word = sk_afresh(own.word);
            }
            if (own.exists()) sense_nearest<full>(job, me, own, leads());
            if (full) look(job, me);
            if (full) think_together(job, me, own, leads());
            if (leads()) intend<full>(job, me, own, think<full>(job, me, own));
        }
        if (full) look(job, me);
        if (full && form != SK_IN_CELLS) number = *parked_number(me);
    }
}

/* For a creature or its corpse, and for every slot of a kind with no brain that acts. */
template <bool full, sk_kernel_form form>
SK_DEVICE void act(const sk_job &job, member<form> &me, thing<form> own) {
    if (sk_target_of(me.tick.plan, own.k(), state_of(me), own.slot()) == SK_NONE &&
        (!full || me.tick.plan->kinds[own.k()].thinks))
        return;
    OWN_BLOCK(b, full, own);
    sk_act(&b);
}

#endif
