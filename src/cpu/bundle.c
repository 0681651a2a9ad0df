#include "cpu/bundle.h"

enum { MOST_SOURCES = SK_MOST_INPUTS + 1 + SK_MOST_HIDDEN, MOST_WIDTH = 16 };
_Static_assert((MOST_SOURCES + SK_MOST_OUTPUTS) * SK_BLOCK_LANES / SK_CODE_UNIT <= UINT16_MAX,
               "code holds any place in the values");

typedef struct {
    const sk_term *first, *end;
} span;

/* A network's terms for one of the bundle's nodes. Its outputs line up with the bundle's. */
static span terms_of(const sk_network *network, int node, int hidden) {
    if (node >= hidden)
        node += network->hidden - hidden;
    else if (node >= network->hidden)
        return (span){NULL, NULL};
    const int *ends = sk_network_ends(network);
    return (span){sk_network_terms(network) + (node ? ends[node - 1] : 0),
                  sk_network_terms(network) + ends[node]};
}

/* Adds the step of one node, for the vector that starts at `lane`. False if none of its networks has it. */
static bool add_step(sk_bundle_store *store, const sk_network *const *networks, int count, int width,
                     int lane, int node, int hidden) {
    span spans[MOST_WIDTH];
    bool any = false;
    for (int i = 0; i < count; i++) any |= (spans[i] = terms_of(networks[i], node, hidden)).first != NULL;
    if (!any) return false;
    const int fixed = networks[0]->inputs + 1, sources = fixed + SK_MIN(node, hidden);
    uint16_t row_of[MOST_SOURCES], code[MOST_SOURCES + 2], rows = 0;
    memset(row_of, 0, (size_t)sources * sizeof *row_of);
    for (int i = 0; i < count; i++)
        for (const sk_term *term = spans[i].first; term != spans[i].end; term++) row_of[term->source] = 1;
    for (int source = 0; source < sources; source++) {
        const uint16_t used = row_of[source];
        row_of[source] = rows;
        code[1 + rows] = (uint16_t)((source * SK_BLOCK_LANES + lane) / SK_CODE_UNIT);
        rows += used;
    }
    code[0] = rows;
    code[1 + rows] = (uint16_t)(((fixed + node) * SK_BLOCK_LANES + lane) / SK_CODE_UNIT);
    sk_buffer_put(&store->code, code, (2 + (size_t)rows) * sizeof *code);
    const size_t bytes = (size_t)rows * (size_t)width * sizeof(float);
    float *weights = memset(sk_buffer_grow_aligned(&store->weights, bytes), 0, bytes);
    for (int i = 0; i < count; i++)
        for (const sk_term *term = spans[i].first; term != spans[i].end; term++)
            weights[row_of[term->source] * width + i] = term->weight;
    return true;
}

sk_bundle sk_bundle_make(sk_bundle_store *store, const sk_network *const *networks, int count, int width) {
    sk_bundle bundle = {.code = store->code.size, .weights = store->weights.size};
    for (int i = 0; i < count; i++) bundle.hidden = SK_MAX(bundle.hidden, networks[i]->hidden);
    for (int node = 0; node < bundle.hidden + networks[0]->outputs; node++) {
        const size_t head = store->code.size;
        uint16_t steps = 0;
        SK_PUT(&store->code, steps);
        for (int lane = 0; lane < count; lane += width)
            steps += add_step(store, networks + lane, SK_MIN(width, count - lane), width, lane, node,
                              bundle.hidden);
        memcpy(store->code.data + head, &steps, sizeof steps);
    }
    return bundle;
}

bool sk_bundle_replace(sk_bundle_store *store, sk_bundle bundle, int lane, const sk_network *network,
                       int width) {
    if (network->hidden > bundle.hidden) return false;
    const uint16_t *code = (const uint16_t *)(store->code.data + bundle.code);
    float *weights = (float *)(store->weights.data + bundle.weights);
    for (int node = 0; node < bundle.hidden + network->outputs; node++) {
        span own = terms_of(network, node, bundle.hidden);
        bool has_step = false;
        for (int steps = *code++; steps; steps--, weights += (ptrdiff_t)*code * width, code += *code + 2) {
            if (code[1 + *code] * SK_CODE_UNIT % SK_BLOCK_LANES != lane - lane % width) continue;
            has_step = true;
            for (int row = 0; row < *code; row++) {
                const bool has = own.first != own.end &&
                                 own.first->source == code[1 + row] * SK_CODE_UNIT / SK_BLOCK_LANES;
                weights[row * width + lane % width] = has ? own.first++->weight : 0;
            }
        }
        if (own.first != own.end || (own.first && !has_step)) return false;
    }
    return true;
}
