#include "cuda/tiles.h"

/* Instructions, as the emulator counts them. These only steer speed. */
enum { FOR_A_WEIGHT = 4, FOR_A_NODE = 36, FOR_A_TILE = 7, FOR_A_LAYER = 110, BUSY_LANES = 24 };

static int quads_of(int floats) {
    return (floats + SK_QUAD - 1) / SK_QUAD;
}

int sk_tiling_cost(const sk_kind_plan *kind) {
    const sk_layers *layers = &kind->layers;
    int alone = FOR_A_WEIGHT * layers->weights, together = FOR_A_LAYER;
    for (const sk_layer *layer = layers->layer; layer < layers->layer + layers->count; layer++) {
        const int passes = (layer->size + SK_LANES_OF_THINKER - 1) / SK_LANES_OF_THINKER;
        alone += FOR_A_NODE * layer->size;
        together +=
            FOR_A_LAYER + passes * (FOR_A_NODE + FOR_A_TILE * quads_of(layer->inputs + layer->sources));
    }
    return !kind->learns && together / SK_THINKERS < alone / BUSY_LANES ? together / SK_THINKERS : 0;
}

/* Where a hidden value of a network lies among the tiling's values. */
static int place_of(const sk_layers *layers, const sk_tiling *tiling, int value) {
    int l = 0;
    while (value >= layers->layer[l].first + layers->layer[l].size) l++;
    return tiling->layers[l].first_value + value - layers->layer[l].first;
}

static int quads_read(const sk_tiled_layer *layer) {
    return layer->inputs.end - layer->inputs.first + layer->sources.end - layer->sources.first;
}

sk_tiling sk_tiling_of(const sk_kind_plan *kind) {
    const sk_layers *layers = &kind->layers;
    sk_tiling tiling = {.values = SK_ROUND_UP(kind->inputs, SK_QUAD),
                        .first_output = kind->inputs + 1 + (kind->memory ? layers->hidden : 0)};
    for (int l = 0; l < layers->count; l++) {
        const sk_layer *layer = &layers->layer[l];
        sk_tiled_layer *made = &tiling.layers[l];
        *made = (sk_tiled_layer){.first_value = tiling.values,
                                 .nodes = SK_ROUND_UP(layer->size, SK_QUAD),
                                 .first_weight = tiling.weights,
                                 .activation = layer->activation,
                                 .size = layer->size,
                                 .row = l == layers->count - 1 ? tiling.first_output
                                        : kind->memory         ? layer->first
                                                               : SK_NONE};
        if (layer->inputs)
            made->inputs =
                (sk_op_range){layer->first_input / SK_QUAD, quads_of(layer->first_input + layer->inputs)};
        if (layer->sources)
            made->sources = (sk_op_range){
                place_of(layers, &tiling, layer->first_source) / SK_QUAD,
                quads_of(place_of(layers, &tiling, layer->first_source + layer->sources - 1) + 1)};
        tiling.values += made->nodes;
        tiling.weights += made->nodes * (1 + SK_QUAD * quads_read(made));
    }
    /* The thinkers' values then start in different banks of shared memory. */
    tiling.values = SK_ROUND_UP(tiling.values, SK_LANES_OF_THINKER) | SK_LANES_OF_THINKER;
    return tiling;
}

static size_t body_bytes(const sk_kind_plan *kind) {
    return kind->varies ? SK_BODY_PARAMETERS * sizeof(float) : 0;
}

size_t sk_tiled_bytes(const sk_kind_plan *kind, const sk_tiling *tiling) {
    return sizeof(sk_network) + (size_t)tiling->weights * sizeof(float) + SK_ROUND_UP(body_bytes(kind), 16);
}

/* Where the first node's weight for a term lies, from the layer's first weight. `at` counts the floats that
 * the layer reads, padding included. */
static int tile_place(const sk_tiled_layer *layer, int at) {
    return layer->nodes * (1 + at - at % SK_QUAD) + at % SK_QUAD;
}

void sk_tile(const sk_kind_plan *kind, const sk_tiling *tiling, const sk_network *network,
             sk_network *tiled) {
    const sk_layers *layers = &kind->layers;
    const float *weight = sk_network_weights(network);
    memset(tiled, 0, sk_tiled_bytes(kind, tiling));
    *tiled = *network;
    tiled->bytes = (int)sk_tiled_bytes(kind, tiling);
    if (kind->varies) memcpy((float *)sk_network_body(tiled), sk_network_body(network), body_bytes(kind));
    for (int l = 0; l < layers->count; l++) {
        const sk_layer *layer = &layers->layer[l];
        const sk_tiled_layer *made = &tiling->layers[l];
        const int skipped = SK_QUAD * (made->sources.first - (made->inputs.end - made->inputs.first));
        int inputs[SK_MOST_INPUTS], sources[SK_MOST_HIDDEN];
        for (int i = 0; i < layer->inputs; i++)
            inputs[i] = tile_place(made, layer->first_input % SK_QUAD + i);
        for (int i = 0; i < layer->sources; i++)
            sources[i] = tile_place(made, place_of(layers, tiling, layer->first_source + i) - skipped);
        float *biases = (float *)sk_network_weights(tiled) + made->first_weight, *tiles = biases;
        for (int node = 0; node < layer->size; node++, tiles += SK_QUAD) {
            for (int i = 0; i < layer->inputs; i++) tiles[inputs[i]] = *weight++;
            biases[node] = *weight++;
            for (int i = 0; i < layer->sources; i++) tiles[sources[i]] = *weight++;
        }
    }
}
