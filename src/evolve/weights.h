/* The loops over weights that variation spends its time in. */
#ifndef SK_EVOLVE_WEIGHTS_H
#define SK_EVOLVE_WEIGHTS_H

#include "brain/genome.h"
#include "core/random.h"

/* Mutates `count` weights that lie `stride` floats apart. A weight takes a word to say whether it changes,
 * unless all do, and one to say whether it is replaced. It then takes one for its value, or two for a normal
 * draw. */
void sk_weights_mutate(float *weights, ptrdiff_t stride, int count, float power, const sk_neat *neat,
                       sk_rng *rng);

/* The same in distribution, with a third of the words, where every weight takes a normal step or is replaced.
 * Brains keep to sk_weights_mutate, since stored runs depend on its draws. */
void sk_weights_step_all(float *weights, int count, float power, const sk_neat *neat, sk_rng *rng);

/* Fills values (count) with standard normal numbers. */
void sk_weights_draw_normal(float *values, int count, sk_rng *rng);

/* These two take flat genomes of one shape. */

/* Gives the child each of the other's weights by the toss of a coin. */
void sk_weights_cross(sk_genome *child, const sk_genome *other, sk_rng *rng);
/* The sum of the weights' absolute differences, as it would be rounded in the order of the links. */
double sk_weights_difference(const sk_genome *a, const sk_genome *b);

#endif
