/* How a team's threads are given creatures, and take them through the steps of tick.h. */
#ifndef SK_CUDA_DECIDE_CUH
#define SK_CUDA_DECIDE_CUH

#include "cuda/team.cuh"

/* A thread's creature in one word: its slot and its kind, or SK_NONE. */
struct creature {
    int word;

    __device__ bool exists() const { return word != SK_NONE; }
    __device__ int slot() const { return word >> 3; }
    __device__ int k() const { return word & 7; }
};
static_assert(SK_MOST_KINDS <= 8, "a creature has three bits for its kind");

SK_DEVICE creature creature_in(int k, int slot) {
    return {slot << 3 | k};
}

/* Gives the creature with this number, if it is alive, and returns whether the number is in range. In cells,
 * NEAT's go in the order of their cells, so that neighbours search alike. Those of layers go by slot, where
 * their weights lie side by side. */
SK_DEVICE bool find_creature(const member<SK_IN_CELLS> &me, int number, creature *own) {
    const sk_index *index = &me.index;
    *own = {SK_NONE};
    for (int k = 0; k < me.tick.plan->kind_count; k++) {
        const sk_kind_plan *kind = &me.tick.plan->kinds[k];
        const int count = !kind->thinks ? 0 : kind->layers.count ? kind->count : index->totals[k];
        if (number < count) {
            if (!kind->layers.count)
                *own = creature_in(k, index->entries[index->plan->meshes[k].first_entry + number].slot);
            else if (sk_is_alive(state_of(me), kind->first + number))
                *own = creature_in(k, kind->first + number);
            return true;
        }
        number -= count;
    }
    return false;
}

/* With masks, threads take creatures from a roster: first those that were alive when it was made, and then
 * the corpses. */
template <sk_kernel_form form>
SK_DEVICE bool find_creature(const member<form> &me, int number, creature *own) {
    *own = {SK_NONE};
    if (number >= me.team->deciding) return false;
    if (const creature listed = {me.roster[number]}; sk_is_alive(state_of(me), listed.slot())) *own = listed;
    return true;
}

/* One warp adds the creatures that are alive, or else the corpses and the things with no brain that act, to
 * the roster. Returns its new length. */
template <sk_kernel_form form> SK_DEVICE int enrol(member<form> &me, int length, bool living) {
    const sk_plan *plan = me.tick.plan;
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_kind_plan *kind = &plan->kinds[k];
#pragma unroll 1
        for (int at = 0; (living ? kind->thinks : kind->acts) && at < kind->count; at += SK_WARP) {
            const int slot = kind->first + at + sk_lane();
            const bool joins =
                at + sk_lane() < kind->count &&
                (!kind->thinks || sk_target_of(plan, k, state_of(me), slot) == (living ? k : SK_CORPSES + k));
            const uint32_t lanes = sk_lanes_where(joins);
            if (joins) me.roster[length + __popc(lanes & ~(~0u << sk_lane()))] = creature_in(k, slot).word;
            length += __popc(lanes);
        }
    }
    return length;
}

/* `slot` and `locals` must outlast the block. */
template <bool full, sk_kernel_form form>
SK_DEVICE sk_block block_of(const sk_job &job, member<form> &me, creature own, int *slot, sk_locals *locals) {
    if (full || form == SK_IN_CELLS) look(job, me), own.word = sk_afresh(own.word);
    *slot = own.slot();
    sk_block b = sk_block_of(&me.tick, own.k(), slot, locals);
    b.backend = &me.index;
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
SK_DEVICE sk_op_range queries_of(const member<form> &me, creature of, sk_phase phase) {
    const sk_kind_plan *kind = &me.tick.plan->kinds[creature{sk_afresh(of.word)}.k()];
    return phase == SK_ON_CONTACTS ? kind->contacts : kind->queries;
}

/* Runs the rules that go through neighbours. A warp may hold several kinds, and all its threads work on the
 * pairs of one kind after another. A thread with no creature of that kind borrows a block, with no lanes. */
template <sk_kernel_form form>
SK_DEVICE void visit_neighbours(const sk_job &job, member<form> &me, creature own, bool leads,
                                sk_phase phase) {
    const uint32_t kinds =
        phase == SK_ON_CONTACTS ? me.index.plan->touching_kinds : me.index.plan->looking_kinds;
    for (uint32_t waiting = sk_lanes_where(leads && kinds >> own.k() & 1); waiting;) {
        const creature any = {sk_from_lane(own.word, sk_highest_bit(waiting))};
        const bool searches = own.exists() && own.k() == any.k();
        const creature held = searches ? own : any;
        waiting &= ~sk_lanes_where(searches);
        for (int q = queries_of(me, held, phase).first; q < queries_of(me, held, phase).end; q++)
            for (int op = me.tick.plan->queries[q].neighbours.first;
                 op < me.tick.plan->queries[q].neighbours.end; op++) {
                OWN_BLOCK(b, true, held);
                if (phase == SK_ON_NEIGHBOURS) sk_take_local_bodies(&b);
                b.query = &b.tick.plan->queries[sk_afresh(q)];
                b.n = searches && leads;
                sk_set_ranges(&b, b.query->range);
                sk_share_ranges(&b);
                sk_apply(&b, &b.tick.plan->ops[sk_afresh(op)], phase);
                look(job, me);
            }
    }
}

template <bool full, sk_kernel_form form>
SK_DEVICE void sense_self(const sk_job &job, member<form> &me, creature own) {
    OWN_BLOCK(b, full, own);
    sk_sense_self(&b);
}

template <bool full, sk_kernel_form form>
SK_DEVICE void sense_nearest(const sk_job &job, member<form> &me, creature own, bool leads) {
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

/* Returns the outputs. */
template <bool full, sk_kernel_form form>
SK_DEVICE float *think(const sk_job &job, member<form> &me, creature own) {
    OWN_BLOCK(b, full, own);
    if (!full || !b.kind->layers.count)
        return sk_network_run(network_of(me.networks, b.kind, *b.slot), b.kind->activation, b.values,
                              SK_VALUE_STRIDE);
    const sk_weights weights = sk_present_weights(
        b.kind, me.weights, *b.slot, b.kind->learns ? NULL : network_of(me.networks, b.kind, *b.slot));
    sk_think_in_layers(&b, weights.first, weights.stride);
    if (b.kind->learns) {
        OWN_BLOCK(learner, full, own);
        sk_take_local_bodies(&learner);
        learner.outputs = b.outputs;
        sk_learn(&learner, sk_weights_of(learner.kind, me.weights, *learner.slot),
                 sk_weight_stride(learner.kind));
    }
    return b.outputs;
}

template <bool full, sk_kernel_form form>
SK_DEVICE void intend(const sk_job &job, member<form> &me, creature own, float *outputs) {
    OWN_BLOCK(b, full, own);
    sk_take_local_bodies(&b);
    b.outputs = outputs;
    sk_intend(&b);
}

/* A creature has `searchers` threads, of which the first leads: the others only help it to search. */
template <bool full, sk_kernel_form form>
SK_DEVICE void decide(const sk_job &job, member<form> &me, bool touching) {
    const int searchers = me.index.searchers;
    for (int number = me.rank;; number += me.size) {
        creature own;
        if (!sk_lanes_where(find_creature(
                me, form == SK_IN_CELLS ? number >> sk_highest_bit((uint32_t)searchers) : number, &own)))
            return;
        const bool leads = own.exists() && !(number & (searchers - 1));
        if (touching) {
            visit_neighbours(job, me, own, leads, SK_ON_CONTACTS);
        } else {
            if (leads) sense_self<full>(job, me, own);
            if (full) {
                __syncwarp();
                look(job, me);
                visit_neighbours(job, me, own, leads, SK_ON_NEIGHBOURS);
            }
            if (own.exists()) sense_nearest<full>(job, me, own, leads);
            if (leads) intend<full>(job, me, own, think<full>(job, me, own));
        }
        if (full) look(job, me);
    }
}

/* For a creature or its corpse, and for every slot of a kind with no brain that acts. */
template <bool full, sk_kernel_form form>
SK_DEVICE void act(const sk_job &job, member<form> &me, creature own) {
    if (sk_target_of(me.tick.plan, own.k(), state_of(me), own.slot()) == SK_NONE &&
        (!full || me.tick.plan->kinds[own.k()].thinks))
        return;
    OWN_BLOCK(b, full, own);
    sk_act(&b);
}

#endif
