/* A tick, for one block at a time. A backend lets every block of creatures decide, then touch, and then lets
 * every block act. Within one of those steps the blocks may go in any order, or all at once.
 *
 * A backend defines how neighbours are found, the first two before it includes this:
 * - SK_EACH_NEIGHBOUR(other, b) loops over a `const sk_neighbour *` (pairs.h), for what is within b's range2.
 *   It may add some beyond, and leave out those behind the query's field of view.
 * - sk_find_nearest(b) fills b->locals->seen. What it finds beyond range2 is dropped here.
 * - sk_visit_neighbours(b, phase), in SIMD lanes, calls sk_run on the query's operations, for the whole block
 *   or for one part of it after another.
 *
 * A GPU puts the steps of sk_perceive and sk_touch together itself, since a warp may hold several kinds.
 *
 * A backend also advances the maps while creatures decide (maps.h).
 *
 * Senses are fixed before anything is eaten, so thinking before the meals are settled changes no meal. */
#ifndef SK_WORLD_TICK_H
#define SK_WORLD_TICK_H

#include "brain/dense.h"
#include "world/life.h"
#include "world/parts/rules.h"

SK_RULE void sk_visit_neighbours(sk_block *b, sk_phase phase);

/* The phase is a constant wherever this is called, so only the rules that join it are built. */
SK_RULE void sk_run(const sk_block *b, sk_op_range ops, sk_phase phase) {
    if (sk_is_empty(ops)) return;
    const sk_op *op = b->tick.plan->ops + ops.first;
    for (int left = ops.end - ops.first; left; left--) sk_apply(b, op++, phase);
}

SK_RULE void sk_run_phase(const sk_block *b, sk_phase phase) {
    sk_run(b, b->kind->ops[phase], phase);
}

#if SK_WIDTH == 1
SK_RULE void sk_visit_neighbours(sk_block *b, sk_phase phase) {
    sk_run(b, b->query->neighbours, phase);
}

SK_RULE void sk_be_born(const sk_block *b, const float *body) {
    const sk_state self = sk_self(b);
    if (*self.status == SK_UNBORN) sk_appear(b, 0, sk_keys_of(b, 0)->placing[b->k], 0, 0);
    *self.vx = *self.vy = *self.distance = 0;
    const bool endowed = *self.status == SK_UNBORN_HERE && *self.earned > 0; /* by its parent */
    *self.earned = sk_least(endowed ? *self.earned : b->kind->initial_energy, body[SK_MAX_ENERGY]);
    *self.age = *self.meals = 0;
    *self.status = SK_ALIVE;
    *self.due = b->kind->first_spawn;
    sk_run_phase(b, SK_AT_BIRTH);
}

/* Brings a slot to tick 0, from rows that were carried over or else are all 0. `network` is NULL for a slot
 * with no brain. Returns whether the slot is alive. */
SK_RULE bool sk_begin(const sk_block *b, const sk_network *network, bool carried) {
    const sk_plan *plan = b->tick.plan;
    const sk_kind_plan *kind = b->kind;
    const sk_state self = sk_self(b);
    if (!carried) *self.status = network || !kind->thinks ? SK_UNBORN : SK_VACANT;
    if (kind->thinks && !network) return false;
    const float *body = network && kind->varies ? sk_network_body(network) : kind->body;
    const bool born = *self.status >= SK_UNBORN;
    if (plan->body_row != SK_NONE) {
        const float drained = *sk_field_floats(b, plan->body_row + SK_DRAIN);
        if (!born && body[SK_DRAIN] != drained) /* a branch changed it: the energy must not jump */
            *self.earned += (body[SK_DRAIN] - drained) * (float)*self.age;
        for (int i = 0; i < SK_BODY_PARAMETERS; i++) *sk_field_floats(b, plan->body_row + i) = body[i];
    }
    if (network && kind->lineage_decay != 0)
        *sk_field_ints(b, plan->depth_row) = *sk_network_depth(kind, network);
    for (int row = plan->first_part_row; born && row < plan->rows; row++) *sk_field_ints(b, row) = 0;
    for (int n = 0; !b->lean && network && n < kind->inherited_count; n++)
        *sk_field_ints(b, kind->inherited[n].row) = (int)sk_network_inherited(kind, network)[n];
    if (born) sk_be_born(b, body);
    if (network && kind->hidden_row) *sk_field_ints(b, kind->hidden_row) = network->hidden;
    return sk_is_alive(self, 0);
}

/* Gives a learner its genome's weights. */
SK_RULE void sk_begin_weights(const sk_kind_plan *kind, const sk_genome *genome, sk_state all, int slot) {
    if (kind->learns && genome)
        memcpy(sk_weights_of(kind, all, slot), sk_genome_weights(genome),
               (size_t)kind->layers.weights * sizeof(float));
}
#endif

/* Works out how far each lane searches. */
SK_RULE void sk_set_ranges(sk_block *b, const sk_reach range) {
    const sk_state self = sk_self(b);
    const float *sight2 = sk_body_row(b, SK_SIGHT2);
    float *range2 = b->locals->range2;
    b->range2 = range2;
    if (b->kind->varies) {
        SK_EACH (i, b->n) range2[i] = sk_pick(sk_is_alive(self, i), sk_reach_squared(&range, sight2[i]), -1);
    } else {
        SK_EACH (i, b->n) range2[i] = sk_pick(sk_is_alive(self, i), range.longest2, -1);
    }
}

/* The three steps of perceiving. The first fills the bias, and the inputs that need no search. */
SK_RULE void sk_sense_self(const sk_block *b) {
    float *bias = b->values + (ptrdiff_t)b->kind->inputs * SK_VALUE_STRIDE;
    SK_EACH (i, b->n) bias[i] = 1;
    for (ptrdiff_t input = 0; b->kind->silences && input < b->kind->inputs; input++)
        if (b->kind->silent[input])
            SK_EACH (i, b->n) b->values[input * SK_VALUE_STRIDE + i] = 0;
    sk_run_phase(b, SK_ON_SENSING);
}

/* For the rest of the decision, the block has the bodies that its creatures have where they now are. */
SK_RULE void sk_take_local_bodies(sk_block *b) {
    if (b->lean || !b->kind->local_body_row) return;
    b->body = sk_scratch_floats(b, b->kind->local_body_row);
    b->body_stride = b->tick.stride;
}

/* Finds the nearest for the query under way, and runs the rules that want it. */
SK_RULE void sk_sense_nearest(sk_block *b) {
    sk_locals *my = b->locals;
    sk_find_nearest(b);
    SK_EACH (i, b->n) {
        const bool found = my->seen.d2[i] <= my->range2[i];
        my->seen.x[i] &= 0u - found;
        my->seen.y[i] &= 0u - found;
        my->seen.d2[i] = sk_pick(found, my->seen.d2[i], SK_FAR);
    }
    if (b->n) sk_run(b, b->query->nearest, SK_ON_NEAREST);
}

/* Fills the inputs and the bias. No rule depends on whether the neighbours or the nearest come first. */
SK_RULE void sk_perceive(sk_block *b) {
    sk_sense_self(b);
    sk_take_local_bodies(b);
    for (int q = b->kind->queries.first; q < b->kind->queries.end; q++) {
        b->query = &b->tick.plan->queries[q];
        if (!sk_is_empty(b->query->neighbours)) {
            sk_set_ranges(b, b->query->range);
            sk_visit_neighbours(b, SK_ON_NEIGHBOURS);
        }
        if (!sk_is_empty(b->query->nearest)) {
            sk_set_ranges(b, b->query->nearest_range);
            sk_sense_nearest(b);
        }
    }
}

/* Runs a brain of layers, and sets b->outputs. weights: (layers.weights, stride). */
SK_RULE void sk_think_in_layers(sk_block *b, const float *weights, size_t stride) {
    const sk_kind_plan *kind = b->kind;
    sk_dense_run(&kind->layers, kind->inputs, kind->activation.slope, weights, stride, b->values,
                 SK_VALUE_STRIDE, b->n);
    b->outputs = b->values + (ptrdiff_t)(kind->inputs + 1 + kind->layers.hidden) * SK_VALUE_STRIDE;
}

/* One step of learning, after sk_think_in_layers. The senses say where reward lies, and the motion says which
 * outputs lead there. */
SK_RULE void sk_learn(sk_block *b, float *weights, size_t stride) {
    const sk_kind_plan *kind = b->kind;
    const sk_state self = sk_self(b);
    const float excess = kind->learning_excess, decay = kind->learning_decay, floor = kind->learning_floor;
    sk_locals *my = b->locals;
    float *pushes = b->outputs + (ptrdiff_t)kind->outputs * SK_VALUE_STRIDE;
    b->pushes = pushes + (b->outputs - b->values);
    const float per_birth = kind->lineage_decay;
    const int *depth =
        per_birth != 0 ? sk_field_ints(b, b->tick.plan->depth_row) : self.age; /* else times 0 */
    SK_EACH (i, b->n) {
        my->turn_x[i] = my->turn_y[i] = my->move_x[i] = my->move_y[i] = 0;
        my->rate[i] =
            sk_pick(sk_is_alive(self, i),
                    fmaf(excess, sk_exp(decay * (float)self.age[i] + per_birth * (float)depth[i]), floor), 0);
    }
    sk_run_phase(b, SK_ON_REWARD);
    sk_run_phase(b, SK_ON_TEACHING);
    sk_dense_learn(&kind->layers, kind->inputs, kind->activation.slope, weights, stride, b->values, pushes,
                   SK_VALUE_STRIDE, b->n);
}

/* From the outputs: wishes, claims and blows. */
SK_RULE void sk_intend(const sk_block *b) {
    SK_EACH (i, b->n) b->locals->abstains[i] = 0;
    sk_run_phase(b, SK_ON_INTENDING);
}

SK_RULE void sk_touch(sk_block *b) {
    for (int q = b->kind->contacts.first; q < b->kind->contacts.end; q++) {
        b->query = &b->tick.plan->queries[q];
        sk_set_ranges(b, b->query->range);
        sk_visit_neighbours(b, SK_ON_CONTACTS);
    }
}

/* For creatures and their corpses. It writes only their own rows, and the counts of the status. */
SK_RULE void sk_act(const sk_block *b) {
    const sk_state self = sk_self(b);
    int *claimed = sk_scratch_ints(b, SK_CLAIMED), *was_alive = b->locals->was_alive;
    SK_EACH (i, b->n) {
        was_alive[i] = sk_is_alive(self, i);
        self.status[i] += (was_alive[i] & claimed[i]) * (SK_EATEN - SK_ALIVE);
    }
    sk_run_phase(b, SK_BEFORE_MOVING);
    sk_move(b);
    sk_age(b);
    sk_run_phase(b, SK_AFTER_MOVING);
    SK_EACH (i, b->n) claimed[i] = 0;
    SK_EACH_WHERE (i, b, was_alive[i] & !sk_is_alive(self, i)) {
        sk_atomic_add(&sk_status_of(b, i)->count[b->k][SK_ALIVE], -1);
        sk_atomic_add(&sk_status_of(b, i)->count[b->k][self.status[i]], 1);
    }
}

#endif
