/* Feed-forward and recurrent networks as neat-python exports them. Its inputs are the nodes -1, -2 and so on,
 * and its outputs 0, 1 and so on. A node there has its own bias, response and activation, which go into the
 * weights here, so that the network computes the same. */
#ifndef SK_IO_NEAT_PYTHON_H
#define SK_IO_NEAT_PYTHON_H

#include "config/config.h"
#include "io/genome_json.h"

/* Whether a node of the object has a negative id. */
bool sk_neat_python_wrote(const cJSON *object);
/* The number of an activation that both neat-python and Skerry have, such as SK_TANH, or SK_NONE. */
int sk_neat_python_activation(const char *name);
/* The network must have the kind's activation, be recurrent only if the kind is, and have the form's inputs
 * and outputs. `kind` and `form` may each be NULL, to allow any. NULL on error. */
sk_genome *sk_neat_python_read(const cJSON *object, const sk_kind *kind, const sk_form *form,
                               const sk_genome_place *place);

#endif
