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
    int hidden;             /* rows of values */
    uint32_t weights, rows; /* the rows of weights that it was made with, in the store */
    uint32_t code_room;     /* bytes */
    size_t code;            /* where it starts in the store */
} sk_bundle;

typedef struct __attribute__((may_alias)) {
    uint16_t terms, to;
    uint16_t row[2]; /* the halves of the number of its first row of weights */
} sk_step;

SK_RULE const uint16_t *sk_step_sources(const sk_step *step) {
    return (const uint16_t *)(step + 1);
}

SK_RULE float *sk_step_weights(const sk_step *step, char *weights, int width) {
    uint32_t row;
    memcpy(&row, step->row, sizeof row);
    return (float *)weights + (size_t)row * (size_t)width;
}

/* Code gives places among the values in this many floats. */
enum { SK_CODE_UNIT = 2 };

_Static_assert((SK_MOST_INPUTS + 1 + SK_MOST_HIDDEN + SK_MOST_OUTPUTS) * SK_BLOCK_LANES / SK_CODE_UNIT <=
                   UINT16_MAX,
               "code holds any place in the values");

static inline uint16_t sk_code_place(int row, int lane) {
    return (uint16_t)((row * SK_BLOCK_LANES + lane) / SK_CODE_UNIT);
}

/* Zeroed is empty. */
typedef struct {
    /* uint16_t: for each node its number of steps, and for each step an sk_step and its sources */
    sk_buffer code;
    sk_buffer weights; /* float (terms, width) */
    /* uint32_t: for each count of rows, a list of the stretches of that many that steps have left. An entry
     * is 1 more than a first row, or 0 at the list's end, and the next entry lies in that row. */
    sk_buffer spare;
    int moved; /* the rows that the last replacement gave out */
    sk_buffer scratch;
} sk_bundle_store;

static inline uint32_t sk_bundle_rows_in(const sk_bundle_store *store, int width) {
    return (uint32_t)(store->weights.size / sizeof(float) / (size_t)width);
}

/* Emptying keeps the memory. */
void sk_bundle_store_empty(sk_bundle_store *store);
void sk_bundle_store_free(sk_bundle_store *store);

/* Merges the networks of up to a block of a kind's genomes. A genome may be NULL. */
sk_bundle sk_bundle_make(sk_bundle_store *store, const sk_kind_plan *kind, const sk_genome *const *genomes,
                         int count, int width);

/* Puts another network in one lane. Its vector keeps the links that it had, and gains any that are new.
 * Returns how many rows of weights have moved for that. */
int sk_bundle_replace(sk_bundle_store *store, sk_bundle *bundle, int lane, const sk_network *network,
                      int width);

#if SK_WIDTH > 1
/* Starts to fetch a bundle, or the start of a large one. */
SK_RULE void sk_bundle_fetch(const sk_bundle_store *store, sk_bundle bundle) {
    enum { MOST_BYTES = 6 << 10, CODE_BYTES = 256 };
    sk_prefetch(store->code.data, bundle.code, CODE_BYTES);
    sk_prefetch(store->weights.data, bundle.weights * sizeof(sk_floats),
                SK_MIN(bundle.rows * sizeof(sk_floats), MOST_BYTES));
}

/* Returns where the sum went. */
SK_RULE float *sk_bundle_step(const uint16_t **code, char *all_weights, float *values) {
    const sk_step *step = (const sk_step *)*code;
    const float *weights = sk_step_weights(step, all_weights, SK_WIDTH);
    const uint16_t *source = sk_step_sources(step);
    float *to = values + (ptrdiff_t)SK_CODE_UNIT * step->to;
    sk_floats sum = {0};
    for (*code = source + step->terms; source < *code; source++, weights += SK_WIDTH)
        sum = sk_fma((sk_floats)sk_load(weights),
                     (sk_floats)sk_load(values + (ptrdiff_t)SK_CODE_UNIT * *source), sum);
    sk_store(to, (sk_ints)sum);
    return to;
}

/* values: (inputs + 1 + hidden + outputs, SK_LANES), with the inputs and the bias filled in. Returns the
 * outputs. */
SK_RULE float *sk_bundle_run(const sk_bundle_store *store, sk_bundle bundle, const sk_kind_plan *kind,
                             float *values) {
    const uint16_t *code = (const uint16_t *)(store->code.data + bundle.code);
    char *weights = store->weights.data;
    for (int node = 0; node < bundle.hidden + kind->outputs; node++) {
        const sk_activation activation = node < bundle.hidden ? kind->activation : kind->output_activation;
        const int steps = *code++;
        float *sums[SK_LANES / SK_WIDTH];
        for (int step = 0; step < steps; step++) sums[step] = sk_bundle_step(&code, weights, values);
        for (int step = 0; step < steps; step++) sk_activate(activation, sums[step], 1, 0, SK_WIDTH);
    }
    return values + (ptrdiff_t)(kind->inputs + 1 + bundle.hidden) * SK_LANES;
}
#endif

#endif
