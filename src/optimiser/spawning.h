/* The rules of the breeding `spawn`, which the host and a device both compile. `state` starts at the first
 * slot of kind k, and `own` is the heritage of the creature in `slot`. */
#ifndef SK_OPTIMISER_SPAWNING_H
#define SK_OPTIMISER_SPAWNING_H

#include "brain/genome.h"
#include "core/random.h"
#include "world/barrier.h"
#include "world/births.h"

/* Whether a creature has reached its own spawn_min_energy, which a trait may set. */
SK_RULE bool sk_is_willing(const sk_kind *settings, const sk_heritage *own, float energy) {
    return energy >= SK_OWN_SPAWNING(settings, own, spawn_min_energy);
}

/* Whether a parent gets one of the `room` slots that remain for `left` parents, itself included. */
SK_RULE bool sk_wins_lot(uint32_t word, int room, int left) {
    return sk_random_below(word, left) < room;
}

/* Whether a blocked zone lies on the way from a parent to its child, which is (across, down) long. The way is
 * tried in steps no longer than a move, so that a wall that holds the parent holds the child. */
SK_RULE bool sk_spawn_is_barred(const sk_plan *plan, int k, double distance, sk_state state, int slot,
                                float across, float down) {
    enum { FEWEST_STEPS = 64, MOST_STEPS = 4096 };
    const sk_kind_plan *kind = &plan->kinds[k];
    if (!kind->barred || distance == 0) return false;
    const double speed = sk_body_of(plan, kind, state, slot, SK_SPEED);
    const int steps =
        speed > 0 ? (int)SK_MIN(FEWEST_STEPS + distance / speed, (double)MOST_STEPS) : MOST_STEPS;
    for (int step = 1; step < steps; step++) {
        const float share = (float)step / (float)steps;
        if (sk_zones_hold(plan, kind->barred, sk_step_along(plan->space.walls, state.x[slot], across * share),
                          sk_step_along(plan->space.walls, state.y[slot], down * share)))
            return true;
    }
    return false;
}

/* Where the child of the parent in a slot appears, in the direction that a random word gives. */
SK_RULE sk_newborn sk_spawn_beside(const sk_plan *plan, int k, const sk_kind *settings,
                                   const sk_heritage *own, sk_state state, int slot, uint32_t word) {
    const sk_space *space = &plan->space;
    const sk_kind_plan *kind = &plan->kinds[k];
    const double distance = SK_OWN_SPAWNING(settings, own, spawn_distance);
    const sk_vector way = sk_direction(sk_random_unit(word));
    const float across = way.x * (float)(distance / space->width),
                down = way.y * (float)(distance / space->height);
    const sk_newborn by = {true, state.x[slot], state.y[slot], 0},
                     away = {true, sk_step_along(space->walls, by.x, across),
                             sk_step_along(space->walls, by.y, down), 0};
    const bool stays = sk_zones_hold(plan, kind->barred, away.x, away.y) ||
                       sk_barriers_stop(plan, k, sk_body_of(plan, kind, state, slot, SK_RADIUS), by.x, by.y,
                                        away.x, away.y) ||
                       (!settings->spawning.spawn_across_zones &&
                        sk_spawn_is_barred(plan, k, distance, state, slot, across, down));
    return stays ? by : away;
}

/* Takes the cost of a child from the parent in a slot, and restarts its timer. Returns the energy that the
 * child gets from this parent. */
SK_RULE float sk_spawn_charge(const sk_plan *plan, int k, const sk_kind *settings, const sk_heritage *own,
                              sk_state state, int slot) {
    const bool gives = settings->spawning.child_energy == SK_CHILD_GETS_PAID;
    float cost = (float)SK_OWN_SPAWNING(settings, own, spawn_cost);
    if (gives) cost = SK_MIN(cost, sk_energy_of(plan, &plan->kinds[k], state, slot));
    state.earned[slot] -= cost;
    if (plan->children_row != SK_NONE) sk_state_ints(state, plan->children_row)[slot]++;
    state.due[slot] = state.age[slot] + (int)SK_OWN_SPAWNING(settings, own, spawn_interval);
    return gives ? cost : 0;
}

#endif
