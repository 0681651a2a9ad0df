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

static uint16_t place_of(int row, int lane) {
    return (uint16_t)((row * SK_BLOCK_LANES + lane) / SK_CODE_UNIT);
}

static uint32_t rows_in(const sk_bundle_store *store, int width) {
    return (uint32_t)(store->weights.size / sizeof(float)) / (uint32_t)width;
}

/* Gives a step rows of its own, all 0. */
static float *add_rows(sk_bundle_store *store, sk_step *step, int width) {
    const uint32_t first = rows_in(store, width);
    const size_t bytes = (size_t)step->terms * (size_t)width * sizeof(float);
    memcpy(step->row, &first, sizeof first);
    return memset(sk_buffer_grow_aligned(&store->weights, bytes), 0, bytes);
}

/* A step as it is being made. */
typedef struct {
    sk_step head;
    uint16_t sources[MOST_SOURCES + 1];
} draft;

static size_t bytes_of(const sk_step *step) {
    return sizeof *step + step->terms * sizeof(uint16_t);
}

/* Adds the step of one node, for the vector that starts at `lane`. False if none of its networks has it. */
static bool add_step(sk_bundle_store *store, const sk_network *const *networks, int count, int width,
                     int lane, int node, int hidden) {
    span spans[MOST_WIDTH];
    bool any = false;
    for (int i = 0; i < count; i++) any |= (spans[i] = terms_of(networks[i], node, hidden)).first != NULL;
    if (!any) return false;
    const int fixed = networks[0]->inputs + 1, sources = fixed + SK_MIN(node, hidden);
    uint16_t row_of[MOST_SOURCES], rows = 0;
    draft step;
    memset(row_of, 0, (size_t)sources * sizeof *row_of);
    for (int i = 0; i < count; i++)
        for (const sk_term *term = spans[i].first; term != spans[i].end; term++) row_of[term->source] = 1;
    for (int source = 0; source < sources; source++) {
        const uint16_t used = row_of[source];
        row_of[source] = rows;
        step.sources[rows] = place_of(source, lane);
        rows += used;
    }
    step.head = (sk_step){.terms = rows, .to = place_of(fixed + node, lane)};
    float *weights = add_rows(store, &step.head, width);
    sk_buffer_put(&store->code, &step, bytes_of(&step.head));
    for (int i = 0; i < count; i++)
        for (const sk_term *term = spans[i].first; term != spans[i].end; term++)
            weights[row_of[term->source] * width + i] = term->weight;
    return true;
}

sk_bundle sk_bundle_make(sk_bundle_store *store, const sk_network *const *networks, int count, int width) {
    sk_bundle bundle = {.code = store->code.size, .weights = rows_in(store, width)};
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
    bundle.rows = rows_in(store, width) - bundle.weights;
    bundle.code_bytes = (uint32_t)(store->code.size - bundle.code);
    return bundle;
}

/* Makes a vector's step from its `old` one, with other terms in one lane. The weights stay where they are
 * unless there are new sources. */
static void merge(sk_bundle_store *store, draft *step, const sk_step *old, span own, int lane, int width) {
    const uint16_t *had = sk_step_sources(old);
    const int column = lane % width;
    int old_row[MOST_SOURCES], rows = 0;
    float own_weight[MOST_SOURCES];
    for (int row = 0; row < old->terms || own.first != own.end; rows++) {
        const int theirs = row < old->terms ? had[row] : INT32_MAX,
                  ours = own.first != own.end ? place_of(own.first->source, lane - column) : INT32_MAX;
        step->sources[rows] = (uint16_t)SK_MIN(ours, theirs);
        old_row[rows] = theirs <= ours ? row++ : SK_NONE;
        own_weight[rows] = ours <= theirs ? own.first++->weight : 0;
    }
    step->head = *old;
    step->head.terms = (uint16_t)rows;
    if (rows > old->terms) add_rows(store, &step->head, width);
    float *weights = sk_step_weights(&step->head, store->weights.data, width);
    const float *old_weights = sk_step_weights(old, store->weights.data, width);
    for (ptrdiff_t row = 0; row < rows; row++) {
        if (rows > old->terms && old_row[row] != SK_NONE)
            memcpy(weights + row * width, old_weights + (ptrdiff_t)old_row[row] * width,
                   (size_t)width * sizeof *weights);
        weights[row * width + column] = own_weight[row];
    }
}

/* Writes a node's code again, from `code` on, or from nothing. Returns the end of what it read. */
static const uint16_t *replace_node(sk_bundle_store *store, const uint16_t *code, int row, span own, int lane,
                                    int width) {
    static const sk_step none;
    const sk_step *old = own.first ? &none : NULL;
    const size_t head = store->code.size;
    uint16_t steps = 0;
    SK_PUT(&store->code, steps);
    for (int left = code ? *code++ : 0; left; left--) {
        const sk_step *step = (const sk_step *)code;
        const int first_lane = step->to * SK_CODE_UNIT % SK_BLOCK_LANES;
        code = sk_step_sources(step) + step->terms;
        if (first_lane == lane - lane % width) {
            old = step;
            continue;
        }
        sk_step *copy = memcpy(sk_buffer_grow(&store->code, bytes_of(step)), step, bytes_of(step));
        copy->to = place_of(row, first_lane);
        steps++;
    }
    if (old) {
        draft step;
        merge(store, &step, old, own, lane, width);
        step.head.to = place_of(row, lane - lane % width);
        sk_buffer_put(&store->code, &step, bytes_of(&step.head));
        steps++;
    }
    memcpy(store->code.data + head, &steps, sizeof steps);
    return code;
}

/* The new code goes at the end of the store, or if it is no longer, in the old one's place. */
int sk_bundle_replace(sk_bundle_store *store, sk_bundle *bundle, int lane, const sk_network *network,
                      int width) {
    const int hidden = SK_MAX(bundle->hidden, network->hidden), nodes = hidden + network->outputs;
    const uint32_t rows = rows_in(store, width);
    const size_t end = store->code.size;
    const size_t most_growth =
        (size_t)nodes * (sizeof(uint16_t) + sizeof(sk_step)) + (size_t)network->terms * sizeof(uint16_t);
    sk_buffer_grow(&store->code, bundle->code_bytes + most_growth); /* so that the old code stays put */
    store->code.size = end;
    const uint16_t *code = (const uint16_t *)(store->code.data + bundle->code);
    for (int node = 0; node < nodes; node++) {
        const bool is_new = node >= bundle->hidden && node < hidden;
        const uint16_t *next = replace_node(store, is_new ? NULL : code, network->inputs + 1 + node,
                                            terms_of(network, node, hidden), lane, width);
        if (!is_new) code = next;
    }
    const uint32_t bytes = (uint32_t)(store->code.size - end);
    if (bytes == bundle->code_bytes) {
        memcpy(store->code.data + bundle->code, store->code.data + end, bytes);
        store->code.size = end;
    } else {
        bundle->code = end;
    }
    bundle->code_bytes = bytes;
    bundle->hidden = hidden;
    return (int)(rows_in(store, width) - rows);
}
