#include "cuda/tiles.h"

#include "world/compile.h"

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
                sk_tiled_value(layers, &tiling, layer->first_source) / SK_QUAD,
                quads_of(sk_tiled_value(layers, &tiling, layer->first_source + layer->sources - 1) + 1)};
        tiling.values += made->nodes;
        tiling.weights += made->nodes * (1 + SK_QUAD * quads_read(made));
    }
    /* The thinkers' values then start in different banks of shared memory. */
    tiling.values = SK_ROUND_UP(tiling.values, SK_LANES_OF_THINKER) | SK_LANES_OF_THINKER;
    return tiling;
}

void sk_tile(const sk_plan *plan, const sk_kind_plan *kind, const sk_tiling *tiling, const sk_genome *genome,
             sk_network *tiled) {
    memset(tiled, 0, sk_tiled_bytes(kind, tiling));
    *tiled = *sk_genome_network(genome);
    tiled->bytes = (int)(sk_tiled_bytes(kind, tiling) - sk_tail_bytes(kind));
    sk_compile_tail(plan, kind, genome, tiled);
    sk_tile_weights(kind, tiling, sk_genome_weights(genome), (float *)sk_network_weights(tiled), 0, 1);
}
