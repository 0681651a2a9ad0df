/* One episode: what goes into it, its state, and what is read from that. */
#ifndef SK_WORLD_WORLD_H
#define SK_WORLD_WORLD_H

#include "world/plan.h"

SK_BEGIN_C

/* What decides an episode's random draws. */
typedef struct {
    int generation;
    uint64_t placing[SK_MOST_KINDS];
    uint64_t regrowing[SK_MOST_KINDS]; /* a kind with a brain never regrows, and uses this key for meals */
} sk_keys;

sk_keys sk_keys_make(uint64_t seed, int island, int generation, int episode, int kinds);

typedef struct sk_births sk_births;

/* A kind that acts on a caller's outputs, and not on its brains'. Both are NULL for any other kind. */
typedef struct {
    float *inputs;        /* (its slots, sk_sensed_by): set as each `advance` ends, even one of 0 ticks */
    const float *outputs; /* (its slots, its outputs) */
} sk_control;

/* The inputs that a kind's senses fill. The rest are its brain's memory. */
SK_RULE int sk_sensed_by(const sk_kind_plan *kind) {
    return kind->inputs - kind->memory;
}

/* An episode to be played. What it points to is borrowed until its results have been read. */
typedef struct {
    const sk_plan *plan;
    const sk_genome *const *genomes; /* (plan->creatures); NULL for a slot with no member */
    sk_keys keys;
    int log_every;              /* ticks; 0 logs none */
    const uint32_t *carried;    /* the rows that a world which persists starts from, or NULL for a new one */
    bool measured;              /* its measures and deaths are wanted */
    bool brief;                 /* its state will not be read, so that a device need not send it back */
    sk_births *births;          /* or NULL, for none within it; see births.h */
    const sk_control *controls; /* (plan->kind_count), or NULL. Only for the lone setup of a host's backend */
} sk_setup;

/* The genome in a slot of a kind that thinks, or NULL. */
SK_RULE const sk_genome *sk_genome_in(const sk_setup *setup, const sk_kind_plan *kind, int slot) {
    return setup->genomes[kind->first_creature + slot - kind->first];
}

SK_RULE bool sk_is_controlled(const sk_setup *setup, int kind) {
    return setup->controls && setup->controls[kind].outputs;
}

/* How many of a kind's slots, from its first on, have a brain. */
int sk_setup_members(const sk_setup *setup, int kind);

typedef struct {
    int tick; /* ticks completed */
    int over;
    int64_t survivals;                   /* living creatures, summed over the ends of those ticks */
    int count[SK_MOST_KINDS][SK_CULLED]; /* by status: the living, and this episode's dead */
} sk_world_status;

/* One thing after a logged tick. */
typedef struct {
    uint32_t x, y;
    float vx, vy; /* along its heading; both 0 where it has none */
    float energy;
    int meals, status;
    uint32_t signals[SK_MOST_SIGNALS / 4]; /* a byte each, the first lowest, from 0 to 255 */
} sk_tick_sample;

/* Ticks 0, log_every, 2 log_every, ... are logged. */
SK_RULE int sk_frames_within(int ticks, int log_every) {
    return log_every && ticks ? (ticks - 1) / log_every + 1 : 0;
}
SK_RULE bool sk_tick_is_logged(int tick, int log_every) {
    return log_every && tick % log_every == 0;
}

typedef struct {
    sk_setup setup;
    sk_world_status status;
    sk_state state;         /* (plan->slots); may be NULL if the setup is brief */
    sk_tick_sample *frames; /* (logged ticks, plan->slots) */
    /* Where the setup is measured, and only for the slots that have a genome. */
    float *measures;       /* (plan->creatures, plan->measures) */
    int8_t *deaths;        /* (plan->creatures) */
    const void *packed_by; /* the engine that still holds this state in its own layout, or NULL */
} sk_world;

/* The ticks that creatures have lived through since tick 0. */
int64_t sk_world_steps(const sk_world *world);
/* Logs the tick under way, if it is one to log. */
void sk_world_log(sk_world *world);
/* Whether two worlds of one setup hold the same bits. */
bool sk_worlds_agree(const sk_world *a, const sk_world *b);

/* What a world that persists takes into its next generation. */
static inline size_t sk_carried_bytes(const sk_plan *plan) {
    return ((size_t)plan->slots * (size_t)plan->rows + (size_t)plan->map_words) * sizeof(uint32_t);
}

/* `words` is a whole world's state, or what it carries. */
SK_RULE uint32_t *sk_maps_of(const sk_plan *plan, uint32_t *words) {
    return words + (size_t)plan->slots * (size_t)plan->rows;
}

/* A learner's weights. `all` is the whole world's state. Other kinds' weights are only in their genomes.
 * What an empty slot has here is undefined. */
SK_RULE float *sk_weights_of(const sk_kind_plan *kind, sk_state all, int slot) {
    return (float *)all.x + kind->first_weight + (size_t)(slot - kind->first) * (size_t)kind->layers.weights;
}

/* Where the weights of a brain of layers now are. */
typedef struct {
    const float *first;
    size_t stride;
} sk_weights;

SK_RULE sk_weights sk_present_weights(const sk_kind_plan *kind, sk_state all, int slot,
                                      const sk_network *network) {
    const sk_weights learnt = {sk_weights_of(kind, all, slot), 1},
                     inherited = {sk_network_weights(network), 1};
    return kind->learns ? learnt : inherited;
}

SK_RULE float sk_body_of(const sk_plan *plan, const sk_kind_plan *kind, sk_state state, int slot,
                         int parameter) {
    return plan->body_row == SK_NONE ? kind->body[parameter]
                                     : sk_state_floats(state, plan->body_row + parameter)[slot];
}

SK_RULE float sk_energy_of(const sk_plan *plan, const sk_kind_plan *kind, sk_state state, int slot) {
    return sk_energy(state.earned[slot], sk_body_of(plan, kind, state, slot, SK_DRAIN), state.age[slot]);
}

SK_RULE int sk_remains_of(const sk_plan *plan, sk_state state, int slot) {
    return plan->remains_row == SK_NONE ? 0 : sk_state_ints(state, plan->remains_row)[slot];
}

/* The target that a slot of kind k can be found as, or SK_NONE. */
SK_RULE int sk_target_of(const sk_plan *plan, int k, sk_state state, int slot) {
    return state.status[slot] == SK_ALIVE ? k : sk_remains_of(plan, state, slot) ? SK_CORPSES + k : SK_NONE;
}

/* In radians, or NaN. */
SK_RULE float sk_sample_heading(const sk_tick_sample *sample) {
    return sample->vx == 0 && sample->vy == 0 ? NAN : sk_atan2_pi(sample->vy, sample->vx) * (float)SK_PI;
}

SK_RULE sk_tick_sample sk_sample_of(const sk_plan *plan, const sk_kind_plan *kind, sk_state state, int slot) {
    sk_vector way = {state.vx[slot], state.vy[slot]};
    if (kind->faces) way = sk_direction(sk_state_floats(state, plan->heading_row)[slot]);
    sk_tick_sample sample = {
        state.x[slot],     state.y[slot],      way.x, way.y, sk_energy_of(plan, kind, state, slot),
        state.meals[slot], state.status[slot], {0, 0}};
    for (int channel = 0; channel < kind->signals; channel++) {
        const uint32_t level =
            (uint32_t)(255 * sk_state_floats(state, plan->signal_rows[channel])[slot] + 0.5f);
        sample.signals[0] |= channel < 4 ? level << channel * 8 : 0;
        sample.signals[1] |= channel < 4 ? 0 : level << (channel - 4) * 8;
    }
    return sample;
}

SK_END_C

#endif
