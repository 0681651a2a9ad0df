/* Running and training n brains of layers at once: one on the GPU, many in SIMD lanes.
 * weights: (layers->weights, weight_stride), from the first of those lanes.
 * values: (inputs + 1 + hidden + outputs, stride), numbered as a network's. */
#ifndef SK_BRAIN_DENSE_H
#define SK_BRAIN_DENSE_H

#include "brain/activation.h"

/* The sums of this many nodes are kept together: they read the same values, and hide each other's latency. */
enum { SK_NODES_AT_ONCE = 4 };

/* `from` + rows * stride. On a GPU this is one instruction, which keeps the compiler from holding a pair of
 * registers for every offset. */
SK_RULE const float *sk_rows_on(const float *from, size_t stride, unsigned rows) {
#ifdef __CUDA_ARCH__
    if (rows) asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(from) : "r"((unsigned)stride), "r"(rows * 4));
    return from;
#else
    return from + rows * stride;
#endif
}

/* Adds `terms` terms to the sums of `nodes` nodes, whose weights are `apart` floats apart. */
SK_RULE const float *sk_dense_add(float (*sums)[2 * SK_WIDTH], int nodes, int lanes, size_t apart,
                                  const float *weights, size_t weight_stride, const float *values,
                                  ptrdiff_t stride, int terms) {
    SK_UNROLL_ON_GPU(2)
    for (; terms; terms--, weights = sk_rows_on(weights, weight_stride, 1), values += stride) {
        SK_UNROLL
        for (int node = 0; node < nodes; node++) {
            const float *row = sk_rows_on(weights, apart, (unsigned)node);
            SK_EACH (i, lanes) sums[node][i] = fmaf(row[i], values[i], sums[node][i]);
        }
    }
    return weights;
}

/* The sums of some nodes of a layer, from its `first` on, for one or two vectors of lanes. */
SK_RULE void sk_dense_sum(const sk_layer *layer, int first, int nodes, int lanes, int bias,
                          const float *weights, size_t weight_stride, float *values, ptrdiff_t stride) {
    const size_t apart = (size_t)(layer->inputs + 1 + layer->sources) * sk_afresh(weight_stride);
    float sums[SK_NODES_AT_ONCE][2 * SK_WIDTH];
    SK_UNROLL
    for (int node = 0; node < nodes; node++)
        SK_EACH (i, lanes) sums[node][i] = 0;
    weights += (size_t)layer->first_weight * weight_stride + (size_t)first * apart;
    weights = sk_dense_add(sums, nodes, lanes, apart, weights, weight_stride,
                           values + layer->first_input * stride, stride, layer->inputs);
    weights =
        sk_dense_add(sums, nodes, lanes, apart, weights, weight_stride, values + bias * stride, stride, 1);
    sk_dense_add(sums, nodes, lanes, apart, weights, weight_stride, values + layer->first_source * stride,
                 stride, layer->sources);
    SK_UNROLL
    for (int node = 0; node < nodes; node++)
        SK_EACH (i, lanes) values[(layer->first + first + node) * stride + i] = sums[node][i];
}

SK_RULE void sk_dense_sums(const sk_layer *layer, int lanes, int bias, const float *weights,
                           size_t weight_stride, float *values, ptrdiff_t stride) {
    int node = 0;
    for (; node + SK_NODES_AT_ONCE <= layer->size; node += SK_NODES_AT_ONCE)
        sk_dense_sum(layer, node, SK_NODES_AT_ONCE, lanes, bias, weights, weight_stride, values, stride);
    for (; node + 2 <= layer->size; node += 2)
        sk_dense_sum(layer, node, 2, lanes, bias, weights, weight_stride, values, stride);
    if (node < layer->size) sk_dense_sum(layer, node, 1, lanes, bias, weights, weight_stride, values, stride);
}

/* The inputs and the bias must be filled in. */
SK_RULE void sk_dense_run(const sk_layers *layers, int inputs, float slope, const float *weights,
                          size_t weight_stride, float *values, ptrdiff_t stride, int n) {
    for (int l = 0; l < layers->count; l++) {
        const sk_layer layer = layers->layer[l];
        const sk_activation activation = {layer.activation, slope};
        int lane = 0;
        for (; SK_WIDTH > 1 && lane + 2 * SK_WIDTH <= n; lane += 2 * SK_WIDTH)
            sk_dense_sums(&layer, 2 * SK_WIDTH, inputs, weights + lane, weight_stride, values + lane, stride);
        if (lane < n)
            sk_dense_sums(&layer, SK_WIDTH, inputs, weights + lane, weight_stride, values + lane, stride);
        sk_activate(activation, values + layer.first * stride, layer.size, stride, n);
    }
}

/* A lane with no push keeps its bits, so that the dead may share a vector with the living. */
SK_RULE float *sk_dense_nudge(float *weights, size_t weight_stride, const float *push, const float *values,
                              ptrdiff_t stride, int terms, int n) {
#ifdef __CUDA_ARCH__ /* one lane, which reads its push once */
    const float own = *push;
    if (own == 0) return weights + (size_t)terms * weight_stride;
    push = &own;
#endif
    for (; terms; terms--, weights += weight_stride, values += stride)
        SK_EACH (i, n)
            weights[i] = sk_pick(push[i] != 0, sk_clamp(fmaf(push[i], values[i], weights[i]), SK_MOST_WEIGHT),
                                 weights[i]);
    return weights;
}

/* One step of backpropagation after sk_dense_run, in the layers that are not frozen.
 * pushes: shaped as values. Its outputs hold rate * (wanted - found); the rest is scratch. */
SK_RULE void sk_dense_learn(const sk_layers *layers, int inputs, float slope, float *weights,
                            size_t weight_stride, const float *values, float *pushes, ptrdiff_t stride,
                            int n) {
    for (int l = layers->count - 1; l >= layers->frozen; l--) {
        const sk_layer layer = layers->layer[l];
        const sk_activation activation = {layer.activation, slope};
        const int below = l > layers->frozen ? layer.sources : 0;
        float *w = weights + (size_t)layer.first_weight * weight_stride;
        float *back = pushes + layer.first_source * stride;
        for (int source = 0; source < below; source++)
            SK_EACH (i, n) back[source * stride + i] = 0;
        for (int node = layer.first; node < layer.first + layer.size; node++) {
            float *push = pushes + node * stride;
            const float *value = values + node * stride;
            SK_EACH (i, n)
                push[i] = sk_clamp(push[i] * sk_activation_slope(activation, value[i]), SK_MOST_SUM);
            w = sk_dense_nudge(w, weight_stride, push, values + layer.first_input * stride, stride,
                               layer.inputs, n);
            w = sk_dense_nudge(w, weight_stride, push, values + inputs * stride, stride, 1, n);
            for (int source = 0; source < below; source++) {
                float *total = back + source * stride;
                const float *weight = w + (size_t)source * weight_stride;
                SK_EACH (i, n) total[i] = fmaf(push[i], weight[i], total[i]);
            }
            w = sk_dense_nudge(w, weight_stride, push, values + layer.first_source * stride, stride,
                               layer.sources, n);
        }
    }
}

#endif
