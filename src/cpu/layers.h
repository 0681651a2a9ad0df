/* Brains of layers, run straight from their genomes for one vector of lanes. Every node sums its terms in
 * the order of dense.h, so the bits are the same.
 * - Lanes that share a network have each weight broadcast to them.
 * - Any other lane has a wide layer's nodes in the lanes of a vector, and so the dead cost nothing.
 * - For a narrow layer, those other lanes stay side by side. */
#ifndef SK_CPU_LAYERS_H
#define SK_CPU_LAYERS_H

#include "world/block.h"

enum { SK_SHARED_NODES = 8, SK_MOST_SUMS = 4 };

/* One layer's work for a vector of lanes. */
typedef struct {
    const sk_layer *layer;
    int terms;             /* of each node */
    const sk_floats *read; /* (terms): the values that the terms read */
    float *sums;           /* (layer->size, SK_LANES) */
} sk_layer_work;

/* Changes only the lanes that have a bit in `lanes`. */
SK_RULE void sk_store_some(float *to, sk_floats values, uint32_t lanes) {
    const sk_ints bits = sk_splat((int)lanes) & sk_splat(1) << sk_lane_numbers();
    sk_store(to, sk_if_equal(bits, sk_splat(0), sk_load(to), (sk_ints)values));
}

SK_RULE void sk_sum_shared_nodes(const sk_layer_work *work, const float *weights, uint32_t lanes,
                                 ptrdiff_t first, int nodes) {
    const ptrdiff_t terms = work->terms;
    sk_floats sums[SK_SHARED_NODES] = {0};
    weights += first * terms;
    for (ptrdiff_t term = 0; term < terms; term++) {
        SK_UNROLL
        for (int node = 0; node < nodes; node++)
            sums[node] = sk_fma(sk_splat_float(weights[node * terms + term]), work->read[term], sums[node]);
    }
    SK_UNROLL
    for (int node = 0; node < nodes; node++)
        sk_store_some(work->sums + (first + node) * SK_LANES, sums[node], lanes);
}

static __attribute__((noinline)) void sk_sum_shared(sk_layer_work work, const float *weights,
                                                    uint32_t lanes) {
    const int size = work.layer->size;
    int node = 0;
    for (; node + SK_SHARED_NODES <= size; node += SK_SHARED_NODES)
        sk_sum_shared_nodes(&work, weights, lanes, node, SK_SHARED_NODES);
    if (size & 4) sk_sum_shared_nodes(&work, weights, lanes, node, 4), node += 4;
    if (size & 2) sk_sum_shared_nodes(&work, weights, lanes, node, 2), node += 2;
    if (size & 1) sk_sum_shared_nodes(&work, weights, lanes, node, 1);
}

/* The value that a term reads: that of `lane` in all lanes, or with SK_NONE each lane's own. */
SK_RULE sk_floats sk_term_value(const sk_floats *read, int lane) {
    return lane == SK_NONE ? *read : sk_splat_float(((const float *)read)[lane]);
}

/* Lane i of sums[s] gets the sum of the node whose weights start at rows[i] + starts[s]. For one `lane`, as
 * many weights are meanwhile fetched from `ahead`. */
SK_RULE void sk_sum_rows(const sk_layer_work *work, const float *const rows[SK_WIDTH],
                         const ptrdiff_t *starts, int count, int lane, const void *ahead, sk_floats *sums) {
    const sk_floats *read = work->read;
    const ptrdiff_t terms = work->terms;
    ptrdiff_t term = 0;
    SK_UNROLL
    for (int s = 0; s < count; s++) sums[s] = (sk_floats){0};
    for (; term + 4 <= terms; term += 4) {
        sk_floats values[4];
        SK_UNROLL
        for (int n = 0; n < 4; n++) values[n] = sk_term_value(read + term + n, lane);
        SK_UNROLL
        for (int s = 0; s < count; s++) {
            sk_floats weights[4];
            sk_gather_fours(rows, starts[s] + term, weights);
            SK_UNROLL
            for (int n = 0; n < 4; n++) sums[s] = sk_fma(weights[n], values[n], sums[s]);
            if (lane != SK_NONE)
                sk_prefetch(ahead, (size_t)(term / 4 * count + s) * sizeof weights, sizeof weights);
        }
    }
    for (; term < terms; term++) {
        SK_UNROLL
        for (int s = 0; s < count; s++) {
            sk_floats weight;
#pragma GCC unroll 16
            for (int i = 0; i < SK_WIDTH; i++) weight[i] = rows[i][starts[s] + term];
            sums[s] = sk_fma(weight, sk_term_value(read + term, lane), sums[s]);
        }
    }
}

/* `count` vectors of nodes, from node `first` on. The last vector of a layer overlaps the one before. */
SK_RULE void sk_sum_node_vectors(const sk_layer_work *work, const float *weights, int lane, int first,
                                 int count, const float *next) {
    const ptrdiff_t size = work->layer->size, terms = work->terms, end = first + count * SK_WIDTH;
    const float *rows[SK_WIDTH];
    ptrdiff_t nodes[SK_MOST_SUMS], starts[SK_MOST_SUMS];
    sk_floats sums[SK_MOST_SUMS];
    for (ptrdiff_t i = 0; i < SK_WIDTH; i++) rows[i] = weights + SK_MIN(i, size - 1) * terms;
    SK_UNROLL
    for (int s = 0; s < count; s++) {
        nodes[s] = SK_MAX(SK_MIN(first + s * SK_WIDTH, size - SK_WIDTH), 0);
        starts[s] = nodes[s] * terms;
    }
    sk_sum_rows(work, rows, starts, count, lane, end < size ? weights + end * terms : next, sums);
    SK_UNROLL
    for (int s = 0; s < count; s++) {
        float *to = work->sums + nodes[s] * SK_LANES + lane;
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < SK_WIDTH; i++)
            if (i < size) to[i * SK_LANES] = sums[s][i];
    }
}

/* `next` is the weights that will be wanted after these. */
static __attribute__((noinline)) void sk_sum_across_nodes(sk_layer_work work, const float *weights, int lane,
                                                          const float *next) {
    if (lane < 0) __builtin_unreachable();
    int node = 0;
    for (; work.layer->size - node > 2 * SK_WIDTH; node += SK_MOST_SUMS * SK_WIDTH)
        sk_sum_node_vectors(&work, weights, lane, node, SK_MOST_SUMS, next);
    if (node < work.layer->size) sk_sum_node_vectors(&work, weights, lane, node, 2, next);
}

SK_RULE const float *sk_first_weights(const sk_layer *layer, const sk_genome *const *genomes,
                                      uint32_t lanes) {
    return sk_genome_weights(genomes[__builtin_ctz(lanes)]) + layer->first_weight;
}

static __attribute__((noinline)) void sk_sum_across_lanes(sk_layer_work work, const sk_genome *const *genomes,
                                                          uint32_t lanes) {
    const float *rows[SK_WIDTH];
    for (int i = 0; i < SK_WIDTH; i++)
        rows[i] = sk_first_weights(work.layer, genomes, lanes >> i & 1 ? 1u << i : lanes);
    for (ptrdiff_t node = 0; node < work.layer->size; node += 2) {
        const ptrdiff_t second = SK_MIN(node + 1, work.layer->size - 1);
        sk_floats sums[2];
        sk_sum_rows(&work, rows, (ptrdiff_t[]){node * work.terms, second * work.terms}, 2, SK_NONE, NULL,
                    sums);
        sk_store_some(work.sums + node * SK_LANES, sums[0], lanes);
        sk_store_some(work.sums + second * SK_LANES, sums[1], lanes);
    }
}

/* The lanes of a vector, a bit each, by how they get their weights. */
typedef struct {
    int runs;
    uint32_t shared[2], alone;
} sk_sharing;

/* Broadcasting costs as much as about half a vector of lanes that go alone. */
SK_RULE sk_sharing sk_sharing_of(const sk_genome *const *genomes, uint32_t alive) {
    sk_sharing sharing = {.runs = 0};
    while (alive) {
        const sk_genome *genome = genomes[__builtin_ctz(alive)];
        uint32_t run = 0;
        for (; alive && genomes[__builtin_ctz(alive)] == genome; alive &= alive - 1) run |= alive & -alive;
        if (2 * __builtin_popcount(run) >= SK_WIDTH)
            sharing.shared[sharing.runs++] = run;
        else
            sharing.alone |= run;
    }
    return sharing;
}

SK_RULE void sk_sum_alone(sk_layer_work work, const sk_genome *const *genomes, uint32_t alone) {
    const sk_layer *layer = work.layer;
    if (__builtin_popcount(alone) * SK_ROUND_UP(layer->size, 2 * SK_WIDTH) >
        SK_ROUND_UP(layer->size, 2) * SK_WIDTH) {
        sk_sum_across_lanes(work, genomes, alone);
        return;
    }
    const float *next_layer = sk_first_weights(layer, genomes, alone) + (ptrdiff_t)layer->size * work.terms;
    for (uint32_t later; alone; alone = later) {
        later = alone & (alone - 1);
        sk_sum_across_nodes(work, sk_first_weights(layer, genomes, alone), __builtin_ctz(alone),
                            later ? sk_first_weights(layer, genomes, later) : next_layer);
    }
}

/* genomes: (SK_WIDTH), read only for the lanes that have a bit in `alive`. values: from the vector's first
 * lane, with the inputs and the bias filled in. */
static __attribute__((noinline)) void sk_layers_run(const sk_kind_plan *kind, const sk_genome *const *genomes,
                                                    uint32_t alive, float *values) {
    const sk_sharing sharing = sk_sharing_of(genomes, alive);
    sk_floats read[SK_MOST_INPUTS + 1 + SK_MOST_HIDDEN];
    for (const sk_layer *layer = kind->layers.layer; layer < kind->layers.layer + kind->layers.count;
         layer++) {
        sk_layer_work work = {layer, 0, read, values + (ptrdiff_t)layer->first * SK_LANES};
        const ptrdiff_t spans[3][2] = {
            {layer->first_input, layer->inputs}, {kind->inputs, 1}, {layer->first_source, layer->sources}};
        for (int s = 0; s < 3; s++)
            for (ptrdiff_t row = spans[s][0]; row < spans[s][0] + spans[s][1]; row++)
                read[work.terms++] = (sk_floats)sk_load(values + row * SK_LANES);
        for (int run = 0; run < sharing.runs; run++)
            sk_sum_shared(work, sk_first_weights(layer, genomes, sharing.shared[run]), sharing.shared[run]);
        if (sharing.alone) sk_sum_alone(work, genomes, sharing.alone);
        sk_activate((sk_activation){layer->activation, kind->activation.slope}, work.sums, layer->size,
                    SK_LANES, SK_WIDTH);
    }
}

#endif
