/* What is behind skerry.h's world. */
#ifndef SK_LIBRARY_STEPPER_H
#define SK_LIBRARY_STEPPER_H

#include "library/state.h"
#include "world/backend.h"

/* A kind that the caller controls. */
typedef struct {
    float *inputs, *outputs;
    float *bounded; /* the outputs as the backend gets them */
} sk_controlled;

typedef struct {
    skerry_world shown;
    sk_config *config;
    sk_island island;
    sk_backend *backend;
    bool is_reference;
    int threads, episode;
    int number;            /* of the island's world whose creatures it has */
    const sk_world *world; /* the backend's */
    skerry_table states[SK_MOST_KINDS], inputs[SK_MOST_KINDS];
    sk_state_table tables[SK_MOST_KINDS], bounds[SK_MOST_KINDS];
    sk_controlled kinds[SK_MOST_KINDS]; /* zeroed for those that their brains drive */
} sk_stepper;

/* At tick 0 of an episode of a packed island. `isa` is an sk_isa, or SK_NONE for the reference backend. */
sk_stepper *sk_stepper_create(const char *config, sk_cursor island, int isa, int threads, int episode);
/* From now on the kind's `outputs` stand in for its brains. */
void sk_stepper_control(sk_stepper *stepper, int kind);
/* Brings all that it shows up to date with its backend. */
void sk_stepper_refresh(sk_stepper *stepper);

#endif
