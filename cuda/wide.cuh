/* Runs wide brains of layers (tiles.h). A warp takes a few of its creatures at a time, and shares each one's
 * nodes out among some lanes. A node's sum keeps its order, and so its bits. */
#ifndef SK_CUDA_WIDE_CUH
#define SK_CUDA_WIDE_CUH

#include "cuda/warp.cuh"

#include "brain/dense.h"

/* Adds some quads of terms to the sums of `count` nodes. Returns the tile that follows. */
template <int count, bool roomy>
SK_DEVICE const float4 *sk_wide_add(float *sums, const float4 *tile, int nodes, const float *values,
                                    sk_op_range quads) {
    const float4 *terms = (const float4 *)values + quads.first, *end = (const float4 *)values + quads.end;
#pragma unroll(count <= (roomy ? 4 : 1) ? 2 : 1)
    for (; terms != end;
         terms++, tile = (const float4 *)sk_rows_on((const float *)tile, (unsigned)nodes, SK_QUAD)) {
        const float4 value = *terms;
#pragma unroll
        for (int n = 0; n < count; n++) {
            const float4 weight = tile[n * SK_LANES_OF_THINKER];
            sums[n] = fmaf(weight.y, value.y, fmaf(weight.x, value.x, sums[n]));
            sums[n] = fmaf(weight.w, value.w, fmaf(weight.z, value.z, sums[n]));
        }
    }
    return tile;
}

/* Works out `count` nodes of a layer: `node`, and those that follow it at intervals of a thinker's lanes. */
template <int count, bool roomy>
SK_DEVICE void sk_wide_nodes(const sk_tiled_layer &layer, int node, float slope, const float *weights,
                             float *values) {
    const float *biases = weights + (unsigned)(layer.first_weight + node);
    float sums[count] = {};
    const float4 *tile = sk_wide_add<count, roomy>(
        sums, (const float4 *)(weights + (unsigned)(layer.first_weight + layer.nodes + SK_QUAD * node)),
        layer.nodes, values, layer.inputs);
#pragma unroll
    for (int n = 0; n < count; n++) sums[n] += biases[n * SK_LANES_OF_THINKER];
    sk_wide_add<count, roomy>(sums, tile, layer.nodes, values, layer.sources);
    float *found = values + layer.first_value + node;
    /* The function is chosen once for all the nodes. */
    const auto activate = [&](int function) {
#pragma unroll
        for (int n = 0; n < count; n++)
            found[n * SK_LANES_OF_THINKER] = sk_activated({function, slope}, sums[n]);
    };
    if (layer.activation == SK_TANH)
        activate(SK_TANH);
    else if (layer.activation == SK_RELU)
        activate(SK_RELU);
    else if (layer.activation == SK_SIGMOID)
        activate(SK_SIGMOID);
    else
        activate(SK_LINEAR);
}

/* One lane's share of a layer: every node that leaves the remainder `lane`. */
template <bool roomy>
SK_DEVICE void sk_wide_layer(const sk_tiled_layer &layer, int lane, float slope, const float *weights,
                             float *values) {
    enum { AT_ONCE = roomy ? 8 : 4, STRETCH = AT_ONCE * SK_LANES_OF_THINKER };
    int node = lane;
#pragma unroll 1
    for (; node - lane + STRETCH <= layer.nodes; node += STRETCH)
        sk_wide_nodes<AT_ONCE, roomy>(layer, node, slope, weights, values);
    if (roomy && node - lane + STRETCH / 2 <= layer.nodes) {
        sk_wide_nodes<AT_ONCE / 2, roomy>(layer, node, slope, weights, values);
        node += STRETCH / 2;
    }
#pragma unroll 1
    for (; node < layer.nodes; node += SK_LANES_OF_THINKER)
        sk_wide_nodes<1, roomy>(layer, node, slope, weights, values);
}

/* Thinks for the creatures in some `lanes`, which are of one kind. Each of those has its network at `place`,
 * so many 16 bytes into `up`. own: the lane's rows of values, with the inputs filled in. room: the warp's,
 * for (SK_THINKERS, tiling->values). A kernel that is `roomy` has the registers for longer turns of the
 * loops. */
template <bool roomy>
SK_DEVICE void sk_think_wide(const sk_kind_plan *kind, const sk_tiling *tiling, uint32_t lanes,
                             const char *up, uint32_t place, float *own, float *room) {
    const int own_lane = sk_afresh(sk_lane()), thinker = (int)((unsigned)own_lane / SK_LANES_OF_THINKER),
              lane = own_lane & (SK_LANES_OF_THINKER - 1);
    float *values = room + thinker * tiling->values;
    while (lanes) {
        int creature = SK_NONE; /* its lane */
#pragma unroll
        for (int t = 0; t < SK_THINKERS; t++) {
            const int next = sk_highest_bit(lanes); /* SK_NONE for no lanes */
            lanes &= ~__funnelshift_lc(0, 1, (unsigned)next);
            creature = t == thinker ? next : creature;
        }
        const float *weights = sk_network_weights(
            (const sk_network *)(up + (size_t)sk_from_lane(place, creature & (SK_WARP - 1)) * 16));
        float *rows = own + (creature - own_lane);
        const int inputs = kind->inputs;
        __syncwarp();
#pragma unroll 1
        for (int i = lane; creature != SK_NONE && i < SK_ROUND_UP((unsigned)inputs, SK_QUAD);
             i += SK_LANES_OF_THINKER)
            values[i] = i < inputs ? rows[i * SK_VALUE_STRIDE] : 0;
        for (const sk_tiled_layer *layer = tiling->layers, *end = layer + kind->layers.count; layer < end;
             layer++) {
            __syncwarp();
            if (creature == SK_NONE) continue;
            sk_wide_layer<roomy>(*layer, lane, kind->activation.slope, weights, values);
            if (layer->row == SK_NONE) continue;
#pragma unroll 1
            for (int node = lane; node < layer->size; node += SK_LANES_OF_THINKER)
                rows[(layer->row + node) * SK_VALUE_STRIDE] = values[layer->first_value + node];
        }
    }
    __syncwarp();
}

#endif
