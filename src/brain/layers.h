/* Brains of fixed shape, whose genomes are flat. Where links are needed, a hidden node's id is the number of
 * fixed nodes plus its place among the hidden. */
#ifndef SK_BRAIN_LAYERS_H
#define SK_BRAIN_LAYERS_H

#include "brain/genome.h"

/* NULL for a form with no layers. */
const sk_shape *sk_layers_shape(const sk_form *form);
/* A flat genome with weights of 0. */
sk_genome *sk_layers_genome(const sk_form *form);
/* Replaces a genome that has links, as a file gives it, with its flat equal. False, and no change, unless
 * those are exactly the form's links, all enabled. */
bool sk_layers_flatten(sk_genome **genome, const sk_form *form);

/* The first weights, which neither mutate nor learn. */
SK_RULE int sk_layers_frozen(const sk_layers *layers) {
    return layers->layer[layers->frozen].first_weight;
}

/* The bytes of a network of layers, which holds only its weights, in the order of evaluation (dense.h). */
SK_RULE size_t sk_layers_room(const sk_layers *layers) {
    return sizeof(sk_network) + (size_t)SK_ROUND_UP(layers->weights, 2) * sizeof(float);
}
/* Copies weights, in the order of evaluation, into the genome. */
void sk_layers_store(sk_genome *genome, const sk_layers *layers, const float *weights);
/* The values that weight `w` joins. */
void sk_layers_ends(const sk_layers *layers, int inputs, int w, int *from, int *to);

#endif
