/* All the brains of one population, which take a step together. Each gives the bits that it would give in a
 * world, or to an sk_player. */
#ifndef SK_TASK_BRAINS_H
#define SK_TASK_BRAINS_H

#include "brain/network.h"

/* The caller sets the first group and zeroes the rest. */
typedef struct {
    const sk_kind *kind;
    const sk_network *const *networks; /* (count); borrowed */
    int count;

    int64_t steps;  /* of all members so far */
    float *values;  /* made at the first step */
    size_t bytes;   /* of the values */
    float *weights; /* of layers: (blocks of members, weights, lanes) */
} sk_brains;

/* inputs: (count, kind->inputs). outputs: (count, kind->outputs). */
void sk_brains_step(sk_brains *brains, const float *inputs, float *outputs);
/* Blanks the memory of recurrent brains, as it is at first. */
void sk_brains_forget(sk_brains *brains);
void sk_brains_free(sk_brains *brains);

#endif
