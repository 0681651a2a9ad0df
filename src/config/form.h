/* What a kind's genomes look like. */
#ifndef SK_CONFIG_FORM_H
#define SK_CONFIG_FORM_H

#include "core/portable.h"

struct cJSON;

enum {
    SK_MOST_INPUTS = 1000,
    SK_MOST_HIDDEN = 1000,
    SK_MOST_OUTPUTS = 24,
    SK_MOST_DIMENSIONS = 30000, /* of a vector, which is held as a network's outputs */
    SK_MOST_SIGNALS = 8,
    SK_MOST_LAYERS = 12,
    SK_MOST_TRAITS = 16
};

#define SK_MOST_WEIGHT 1024.0f

/* Each node of a layer reads some inputs, the bias, and some hidden values, in that order.
 * Values are numbered as in a network: inputs, bias, hidden nodes, outputs. */
typedef struct {
    int first, size;
    int first_input, inputs;
    int first_source, sources;
    int first_weight;
    int activation;
} sk_layer;

/* A brain of fixed shape. With no layers, NEAT grows the shape instead. */
typedef struct {
    int count;
    int frozen; /* the first layers, which neither mutate nor learn */
    int hidden, weights;
    sk_layer layer[SK_MOST_LAYERS]; /* in the order of evaluation */
} sk_layers;

/* A genome holds a trait as a level, from 0 to levels - 1. */
typedef struct {
    const char *name;
    const struct cJSON *sets_json;
    int levels, step;
    double least, most, initial, cost, distance;
    bool blends;
    int first_level; /* the founders', or SK_NONE where they draw theirs */
    int number;      /* among the different names that the traits of all kinds have, in order of first use */
} sk_trait;

SK_RULE double sk_trait_value(const sk_trait *trait, double level) {
    return trait->least + (trait->most - trait->least) * level / (trait->levels - 1);
}

typedef struct {
    int inputs, outputs;
    /* `memory` counts the values that a recurrent brain carries from tick to tick, which are its network's
     * last inputs. With layers, `inputs` counts them too, and they are copied from the values that start at
     * `first_remembered`. With NEAT, `inputs` does not, and they are the outputs and then `max_hidden_nodes`
     * hidden nodes. */
    int memory, first_remembered;
    sk_layers layers;
    bool counts_depth; /* something fades with the length of a lineage */
    int trait_count;
    sk_trait traits[SK_MOST_TRAITS];
} sk_form;

/* Whether its genomes' links may go in any direction. */
SK_RULE bool sk_form_loops(const sk_form *form) {
    return form->memory && !form->layers.count;
}

#endif
