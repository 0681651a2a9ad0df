/* A genome compiled for running: a flat (CSR) list of nodes in the order of evaluation.
 *
 * Values are numbered inputs, bias, hidden nodes, outputs. A node sums its terms in ascending
 * order of source, starting from 0, each with one fused multiply-add. */
#ifndef SK_BRAIN_NETWORK_H
#define SK_BRAIN_NETWORK_H

#include "brain/activation.h"

SK_BEGIN_C

typedef struct __attribute__((aligned(8))) {
    float weight;
    int source;
} sk_term;

/* The head of a block of `bytes` bytes, which holds no pointer and so can be copied anywhere. The terms
 * follow, and then the index at which each node's terms end. A brain of layers has only weights instead (see
 * layers.h). */
typedef struct __attribute__((aligned(8))) {
    int bytes; /* a multiple of 8 */
    int terms;
    int16_t inputs, hidden, outputs;
    int16_t linear_outputs; /* 1 where the outputs are left as sums */
} sk_network;

SK_RULE const sk_term *sk_network_terms(const sk_network *network) {
    return (const sk_term *)(network + 1);
}
/* (hidden + outputs) */
SK_RULE const int *sk_network_ends(const sk_network *network) {
    return (const int *)(sk_network_terms(network) + network->terms);
}
SK_RULE const float *sk_network_weights(const sk_network *network) {
    return (const float *)(network + 1);
}

static inline int sk_network_values(const sk_network *network) {
    return network->inputs + 1 + network->hidden + network->outputs;
}

/* values: (sk_network_values, stride), with the inputs filled in. Returns the outputs, within it. */
SK_RULE float *sk_network_run(const sk_network *network, sk_activation activation, float *values,
                              int stride) {
    const sk_network head = *network;
    const sk_term *terms = sk_network_terms(network);
    const int *ends = sk_network_ends(network);
    float *nodes = values + (ptrdiff_t)(head.inputs + 1) * stride;
    nodes[-stride] = 1;
    /* Two passes, so that the threads of a warp meet again at the outputs. */
    for (int pass = 0, node = 0, at = 0; pass < 2; pass++) {
        if (pass && head.linear_outputs) activation.function = SK_LINEAR;
        for (const int last = head.hidden + pass * head.outputs; node < last; node++) {
            float sum = 0;
            for (const int end = ends[node]; at < end; at++) {
                const sk_term term = terms[at];
                sum = fmaf(term.weight, values[(ptrdiff_t)term.source * stride], sum);
            }
            nodes[(ptrdiff_t)node * stride] = sk_activated(activation, sum);
        }
    }
    return nodes + (ptrdiff_t)head.hidden * stride;
}

SK_END_C

#endif
