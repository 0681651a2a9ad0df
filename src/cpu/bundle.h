/* NEAT networks merged to run in lockstep, one in each lane of a block.
 *
 * For each node, a vector of lanes has the union of its networks' links, with weight 0 where one lacks a
 * link. So every lane reads the same source at the same time, and no load is a gather. Each network's terms
 * keep their order, and so its results keep their bits. */
#ifndef SK_CPU_BUNDLE_H
#define SK_CPU_BUNDLE_H

#include "core/buffer.h"
#include "world/block.h"

/* A step sums one node for one vector. The vectors take turns, since their steps do not wait for each other.
 */
typedef struct {
    int hidden;           /* rows of values */
    size_t code, weights; /* where they start in the store */
} sk_bundle;

/* Code gives places among the values in this many floats. */
enum { SK_CODE_UNIT = 2 };

/* Zeroed is empty. */
typedef struct {
    /* uint16_t: for each node its number of steps, and for each step its number of terms, their sources, and
     * where the sum goes */
    sk_buffer code;
    sk_buffer weights; /* float (terms, width) */
} sk_bundle_store;

/* Merges up to a block of networks with the same inputs and outputs. */
sk_bundle sk_bundle_make(sk_bundle_store *store, const sk_network *const *networks, int count, int width);

/* Puts another network in one lane, if the lane's vector has all its links. After false, the bundle must be
 * made again. */
bool sk_bundle_replace(sk_bundle_store *store, sk_bundle bundle, int lane, const sk_network *network,
                       int width);

#if SK_WIDTH > 1
/* Returns where the sum went. */
SK_RULE float *sk_bundle_step(const uint16_t **code, const float **weights, float *values) {
    sk_floats sum = {0};
    for (int terms = *(*code)++; terms; terms--, *weights += SK_WIDTH)
        sum = sk_fma((sk_floats)sk_load(*weights),
                     (sk_floats)sk_load(values + (ptrdiff_t)SK_CODE_UNIT * *(*code)++), sum);
    float *to = values + (ptrdiff_t)SK_CODE_UNIT * *(*code)++;
    sk_store(to, (sk_ints)sum);
    return to;
}

/* values: (inputs + 1 + hidden + outputs, SK_LANES), with the inputs and the bias filled in. Returns the
 * outputs. */
SK_RULE float *sk_bundle_run(const sk_bundle_store *store, sk_bundle bundle, const sk_kind_plan *kind,
                             float *values) {
    const uint16_t *code = (const uint16_t *)(store->code.data + bundle.code);
    const float *weights = (const float *)(store->weights.data + bundle.weights);
    for (int node = 0; node < bundle.hidden + kind->outputs; node++) {
        const sk_activation activation = node < bundle.hidden ? kind->activation : kind->output_activation;
        const int steps = *code++;
        float *sums[SK_LANES / SK_WIDTH];
        for (int step = 0; step < steps; step++) sums[step] = sk_bundle_step(&code, &weights, values);
        for (int step = 0; step < steps; step++) sk_activate(activation, sums[step], 1, 0, SK_WIDTH);
    }
    return values + (ptrdiff_t)(kind->inputs + 1 + bundle.hidden) * SK_LANES;
}
#endif

#endif
