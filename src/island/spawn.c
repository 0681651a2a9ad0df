/* The breeding `spawn`: a creature with enough energy has a child beside it, on a timer. */
#include "core/memory.h"
#include "island/round.h"

#include <float.h>

/* Whether a blocked zone lies on the way from a parent to its child, which is (across, down) long. The way is
 * tried in steps no longer than a move, so that a wall that holds the parent holds the child. */
static bool way_is_barred(const sk_birth_round *round, int slot, float across, float down) {
    enum { FEWEST_STEPS = 64, MOST_STEPS = 4096 };
    const sk_plan *plan = round->plan;
    const sk_kind_plan *kind = &plan->kinds[round->breeding.kind];
    const double distance = round->kind->spawning.spawn_distance;
    if (!kind->barred || distance == 0) return false;
    const double speed = sk_body_of(plan, kind, round->state, slot, SK_SPEED);
    const int steps = speed > 0 ? (int)SK_MIN(FEWEST_STEPS + distance / speed, MOST_STEPS) : MOST_STEPS;
    for (int step = 1; step < steps; step++) {
        const float share = (float)step / (float)steps;
        if (sk_zones_hold(plan, kind->barred,
                          sk_step_along(plan->space.walls, round->state.x[slot], across * share),
                          sk_step_along(plan->space.walls, round->state.y[slot], down * share)))
            return true;
    }
    return false;
}

static void place_beside(const sk_birth_round *round, int slot, sk_birth *birth, sk_rng *rng) {
    const sk_space *space = &round->plan->space;
    const sk_spawning *spawning = &round->kind->spawning;
    const sk_vector way = sk_direction(sk_random_unit(sk_rng_word(rng)));
    const float across = way.x * (float)(spawning->spawn_distance / space->width),
                down = way.y * (float)(spawning->spawn_distance / space->height);
    birth->placed = true;
    birth->x = sk_step_along(space->walls, round->state.x[slot], across);
    birth->y = sk_step_along(space->walls, round->state.y[slot], down);
    if (sk_zones_hold(round->plan, round->plan->kinds[round->breeding.kind].barred, birth->x, birth->y) ||
        (!spawning->spawn_across_zones && way_is_barred(round, slot, across, down))) {
        birth->x = round->state.x[slot];
        birth->y = round->state.y[slot];
    }
}

/* Takes the cost of a child from the parent in a slot, and restarts its timer. */
static void charge(sk_birth_round *round, int slot, sk_birth *birth) {
    const sk_plan *plan = round->plan;
    const sk_spawning *spawning = &round->kind->spawning;
    const sk_state state = round->state;
    float cost = (float)spawning->spawn_cost;
    if (spawning->child_energy == SK_CHILD_GETS_PAID)
        birth->energy += cost =
            SK_MIN(cost, sk_energy_of(plan, &plan->kinds[round->breeding.kind], state, slot));
    state.earned[slot] -= cost;
    if (plan->children_row != SK_NONE) sk_state_ints(state, plan->children_row)[slot]++;
    state.due[slot] = state.age[slot] + spawning->spawn_interval;
    round->changed(round, slot);
}

static void spawn_from(sk_birth_round *round, int slot) {
    sk_rng rng = sk_child_rng(&round->breeding, slot);
    sk_birth *birth = sk_round_add(round);
    place_beside(round, slot, birth, &rng);
    round->mate(round, &birth->child, (sk_parents){round->holders[slot], round->holders[slot]}, &rng);
    charge(round, slot, birth);
}

/* ready: (held). Returns how many slots it lists. */
static int list_ready(const sk_birth_round *round, int *ready) {
    const sk_kind_plan *kind = &round->plan->kinds[round->breeding.kind];
    const sk_spawning *spawning = &round->kind->spawning;
    const sk_state state = round->state;
    /* A parent that has paid all that it had lives until the next tick, with nothing to give. */
    const double least = spawning->child_energy == SK_CHILD_GETS_PAID
                             ? SK_MAX(spawning->spawn_min_energy, FLT_MIN)
                             : spawning->spawn_min_energy;
    int count = 0;
    for (int slot = 0; slot < round->held; slot++) {
        ready[count] = slot;
        count += (state.status[slot] == SK_ALIVE) & (state.age[slot] >= state.due[slot]) &
                 (sk_energy_of(round->plan, kind, state, slot) >= least);
    }
    return count;
}

/* Where more parents are ready than there is room for, lots are drawn, and the others stay ready. */
void sk_spawn_give_birth(sk_birth_round *round) {
    int *ready = sk_resize(NULL, (size_t)round->held, sizeof *ready);
    const int count = list_ready(round, ready);
    sk_rng lots = sk_child_rng(&round->breeding, SK_NONE);
    for (int i = 0, room = sk_round_room(round, count); i < count && room; i++) {
        if (room < count - i && sk_rng_below(&lots, count - i) >= room) continue;
        spawn_from(round, ready[i]);
        room--;
    }
    free(ready);
}
