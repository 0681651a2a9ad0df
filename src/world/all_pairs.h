/* Finding neighbours in the plainest way, for tick.h: a creature is compared with every slot of a kind. */
#ifndef SK_WORLD_ALL_PAIRS_H
#define SK_WORLD_ALL_PAIRS_H

#include "world/pairs.h"

/* Moves on to the next slot in range. Start with a slot of SK_NONE. */
static inline bool sk_next_neighbour(const sk_block *b, sk_neighbour *other) {
    const sk_plan *plan = b->tick.plan;
    const sk_state all = sk_state_over(b->tick.rows, b->tick.stride), self = sk_self(b);
    const int target = b->query->target, k = target % SK_CORPSES;
    const int first = plan->kinds[k].first, end = first + plan->kinds[k].count;
    for (int slot = SK_MAX(*other->slot + 1, first); slot < end; slot++) {
        if (slot == *b->slot || sk_target_of(plan, k, all, slot) != target ||
            sk_distance2(&plan->space, *self.x, *self.y, all.x[slot], all.y[slot]) > *b->locals->range2)
            continue;
        *other = (sk_neighbour){.dx = all.x[slot] - *self.x, .dy = all.y[slot] - *self.y, .slot = {slot}};
        return true;
    }
    return false;
}

#define SK_EACH_NEIGHBOUR(other, b) \
    for (sk_neighbour other[1] = {{.slot = {SK_NONE}}}; sk_next_neighbour(b, other);) /* NOLINT */

static inline void sk_find_nearest(const sk_block *b) {
    const sk_state self = sk_self(b);
    sk_sighting seen = {{0}, {0}, {SK_FAR}, {0}, {SK_NONE}};
    SK_EACH_NEIGHBOUR (other, b) {
        const float d2 = sk_distance2(&b->tick.plan->space, 0, 0, other->dx, other->dy);
        if (d2 < *seen.d2)
            seen = (sk_sighting){
                {*self.x + other->dx}, {*self.y + other->dy}, {d2}, {*seen.count}, {*other->slot}};
        *seen.count += d2 <= *sk_body_row(b, SK_SIGHT2);
    }
    b->locals->seen = seen;
}

#endif
