/* What is behind skerry.h's world. */
#ifndef SK_LIBRARY_STEPPER_H
#define SK_LIBRARY_STEPPER_H

#include "library/state.h"
#include "world/backend.h"

/* A kind that the caller controls, in all of a stepper's worlds. */
typedef struct {
    float *inputs, *outputs;
    float *bounded; /* the outputs as the backends get them */
} sk_controlled;

/* One of a stepper's worlds. */
typedef struct {
    sk_island *island; /* the first world's, unless births change it */
    sk_backend *backend;
    int episode;
    int number;            /* of the island's world whose creatures it has */
    const sk_world *world; /* the backend's */
    sk_control controls[SK_MOST_KINDS];
} sk_stepped;

typedef struct {
    skerry_world shown;
    sk_config *config;
    sk_stepped *worlds; /* (count) */
    int count, threads;
    bool is_reference;
    skerry_table states[SK_MOST_KINDS], inputs[SK_MOST_KINDS], episodes;
    sk_state_table tables[SK_MOST_KINDS];
    struct {
        sk_buffer columns, values;
    } published[SK_MOST_KINDS + 1];     /* what `inputs` point into, and then `episodes` */
    sk_buffer standings;                /* the rows of `episodes` */
    sk_controlled kinds[SK_MOST_KINDS]; /* zeroed for those that their brains drive */
} sk_stepper;

/* `count` worlds of a packed island, none of them loaded. `isa` is an sk_isa, or SK_NONE for the reference
 * backend. */
sk_stepper *sk_stepper_create(const char *config, sk_cursor island, int isa, int threads, int count);
/* From now on the kind's `outputs` stand in for its brains. */
void sk_stepper_control(sk_stepper *stepper, int kind);
/* Sets the world at a place to tick 0 of an episode. */
void sk_stepper_load(sk_stepper *stepper, int place, int episode);
/* Plays 0 ticks or more in each world, and brings all that the stepper shows up to date. */
void sk_stepper_advance(sk_stepper *stepper, int ticks);

#endif
