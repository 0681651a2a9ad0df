/* How the device holds a wide brain of layers, whose nodes are shared out among a warp's lanes (wide.cuh).
 *
 * Its values are numbered in quads of four floats: first the inputs and then each layer's nodes, each padded
 * to whole quads. A layer's weights are its biases (nodes), and then its tiles (quads that it reads, nodes,
 * 4). Padding has weights of 0, which change no sum. */
#ifndef SK_CUDA_TILES_H
#define SK_CUDA_TILES_H

#include "world/plan.h"

SK_BEGIN_C

/* A warp thinks for 8 creatures at once, and gives each 4 lanes. */
enum { SK_QUAD = 4, SK_THINKERS = 8, SK_LANES_OF_THINKER = 4 };

typedef struct __attribute__((aligned(16))) {
    sk_op_range inputs, sources; /* the quads that it reads before its bias, and after */
    int first_value, nodes;      /* `nodes` is padded to whole quads */
    int first_weight, activation;
    int size;
    int row; /* where its nodes go among the creature's own values, or SK_NONE if no rule reads them */
} sk_tiled_layer;

typedef struct {
    sk_tiled_layer layers[SK_MOST_LAYERS];
    int weights;
    int values;       /* floats from one thinker's values to the next thinker's */
    int first_output; /* among the creature's own values */
} sk_tiling;

/* Warp instructions for one thought in tiles, or 0 where that is no cheaper than a lane for each creature.
 * Only the kinds with a cost are wide. */
int sk_tiling_cost(const sk_kind_plan *kind);
sk_tiling sk_tiling_of(const sk_kind_plan *kind);

/* A tiled network has the head and the tail of any other. Its size is a multiple of 16. */
SK_RULE size_t sk_tiled_bytes(const sk_kind_plan *kind, const sk_tiling *tiling) {
    return sizeof(sk_network) +
           (size_t)(tiling->weights + SK_ROUND_UP(sk_body_words(kind), SK_QUAD)) * sizeof(float);
}
void sk_tile(const sk_plan *plan, const sk_kind_plan *kind, const sk_tiling *tiling, const sk_genome *genome,
             sk_network *tiled);

/* Where a hidden value of a network lies among the tiling's values. */
SK_RULE int sk_tiled_value(const sk_layers *layers, const sk_tiling *tiling, int value) {
    int l = 0;
    while (value >= layers->layer[l].first + layers->layer[l].size) l++;
    return tiling->layers[l].first_value + value - layers->layer[l].first;
}

/* Copies a network's weights into tiles, and leaves the padding as it is. Thread `rank` of `size` takes its
 * share. */
SK_RULE void sk_tile_weights(const sk_kind_plan *kind, const sk_tiling *tiling, const float *weights,
                             float *tiled, int rank, int size) {
    for (int l = 0; l < kind->layers.count; l++) {
        const sk_layer layer = kind->layers.layer[l];
        const sk_tiled_layer made = tiling->layers[l];
        const int skipped = SK_QUAD * (made.sources.first - (made.inputs.end - made.inputs.first)),
                  terms = layer.inputs + 1 + layer.sources;
        for (int term = rank; term < terms; term += size) {
            const bool is_bias = term == layer.inputs;
            /* among the floats that the layer reads, padding included */
            const int at =
                term <= layer.inputs
                    ? layer.first_input % SK_QUAD + term
                    : sk_tiled_value(&kind->layers, tiling, layer.first_source + term - layer.inputs - 1) -
                          skipped;
            const float *from = weights + layer.first_weight + term;
            float *to = tiled + made.first_weight +
                        (is_bias ? 0 : made.nodes * (1 + at - at % SK_QUAD) + at % SK_QUAD);
            for (int node = 0; node < layer.size; node++, from += terms, to += is_bias ? 1 : SK_QUAD)
                *to = *from;
        }
    }
}

SK_END_C

#endif
