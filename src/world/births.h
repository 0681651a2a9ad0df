/* Births within an episode, in rounds between ticks. A backend on the host calls the island for each round,
 * and takes the children in. A device holds the rounds by itself where it can (optimiser/handover.h).
 *
 * A backend restarts a setup's births whenever it sets the world to tick 0, and holds a round after each tick
 * at which one is due. So only one backend at a time may play such a setup. */
#ifndef SK_WORLD_BIRTHS_H
#define SK_WORLD_BIRTHS_H

#include "core/buffer.h"
#include "world/world.h"

SK_BEGIN_C

typedef struct {
    int slot;
    bool is_newborn; /* else a parent, of which only the rows changed */
} sk_changed_slot;

/* What a round may ask to have brought up to date. Rows must be fetched before they are changed. */
typedef enum { SK_FETCH_ROWS, SK_FETCH_WEIGHTS, SK_FETCH_ROWS_OF_KIND, SK_FETCH_PLACES_OF_KIND } sk_fetching;

/* How a round gets at state that a backend keeps in a layout of its own. Zeroed means that the whole world is
 * up to date. Otherwise only these are: the rows of the dead, the statuses and bodies of the living, and the
 * positions of the creatures that are ready to spawn. */
typedef struct {
    void (*fetch)(void *context, sk_fetching what, int slot);
    void *context;
    const uint64_t *ready; /* a bit for each slot that was ready to spawn as the tick ended */
} sk_slot_source;

static inline void sk_source_fetch(const sk_slot_source *source, sk_fetching what, int slot) {
    if (source->fetch) source->fetch(source->context, what, slot);
}

SK_RULE bool sk_is_ready_to_spawn(sk_state state, ptrdiff_t i, float drain, float least_energy) {
    return (state.status[i] == SK_ALIVE) & (state.age[i] >= state.due[i]) &
           (sk_energy(state.earned[i], drain, state.age[i]) >= least_energy);
}

/* How a child begins. */
typedef struct {
    bool placed; /* at x and y; otherwise it appears anywhere */
    uint32_t x, y;
    float energy; /* that its parents gave it, or 0 for the kind's initial_energy */
} sk_newborn;

/* Readies a slot for sk_begin. `state` starts where slots are counted from. */
SK_RULE void sk_newborn_place(sk_newborn child, const sk_plan *plan, sk_state state, int slot) {
    const uint32_t within = UINT32_MAX >> plan->space.walls;
    state.status[slot] = child.placed ? SK_UNBORN_HERE : SK_UNBORN;
    state.x[slot] = child.x & within;
    state.y[slot] = child.y & within;
    state.earned[slot] = child.energy;
}

struct sk_births {
    int interval;    /* ticks from one round to the next */
    int last_tick;   /* of a round, or 0 */
    bool calls_back; /* a round calls a user's function, so only the caller of `advance` may hold it */
    float least_energy[SK_MOST_KINDS]; /* to spawn; infinite for a kind that does not */
    sk_buffer changed;                 /* sk_changed_slot: the slots that the last round changed */
    void (*restart)(sk_births *births);
    /* Changes the rows of the kinds that think, the status and the setup's genomes. */
    void (*hold_round)(sk_births *births, sk_world *world, sk_slot_source source);
    const struct sk_handover *handover; /* NULL where only the host can hold the rounds */
};

static inline bool sk_births_are_due(const sk_world *world) {
    const sk_births *births = world->setup.births;
    return births && !world->status.over && world->status.tick - births->last_tick == births->interval;
}

static inline bool sk_births_call_back(const sk_world *world) {
    return world->setup.births && world->setup.births->calls_back;
}

void sk_births_restart(const sk_setup *setup);
void sk_births_hold_round(sk_world *world, sk_slot_source source);
/* Holds a round of births in each world that is due one. Their weights must already be on the host. */
void sk_births_hold_rounds(sk_world *worlds, int count, int threads);

/* In a round: brings to life a slot that has its genome, and the status SK_UNBORN or SK_UNBORN_HERE. */
void sk_births_deliver(sk_world *world, int slot);

SK_END_C

#endif
