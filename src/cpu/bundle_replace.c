/* Changes one lane of a bundle, for a birth. */
#include "cpu/bundle.h"

enum { MOST_SOURCES = SK_MOST_INPUTS + 1 + SK_MOST_HIDDEN };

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

/* A step as it is being made. */
typedef struct {
    sk_step head;
    uint16_t sources[MOST_SOURCES + 1];
} draft;

static size_t bytes_of(const sk_step *step) {
    return sizeof *step + step->terms * sizeof(uint16_t);
}

static uint32_t *spare_list(sk_bundle_store *store, int rows) {
    while (store->spare.size <= (size_t)rows * sizeof(uint32_t))
        *(uint32_t *)sk_buffer_grow(&store->spare, sizeof(uint32_t)) = 0;
    return (uint32_t *)store->spare.data + rows;
}

/* Gives a step rows of its own, all 0. */
static void take_rows(sk_bundle_store *store, sk_step *step, int width) {
    const size_t bytes = (size_t)step->terms * (size_t)width * sizeof(float);
    uint32_t *list = spare_list(store, step->terms);
    const uint32_t first = *list ? *list - 1 : sk_bundle_rows_in(store, width);
    memcpy(step->row, &first, sizeof first);
    if (*list)
        memcpy(list, sk_step_weights(step, store->weights.data, width), sizeof *list);
    else
        sk_buffer_grow_aligned(&store->weights, bytes);
    memset(sk_step_weights(step, store->weights.data, width), 0, bytes);
    store->moved += step->terms;
}

static void give_up_rows(sk_bundle_store *store, const sk_step *step, int width) {
    if (!step->terms) return;
    uint32_t *list = spare_list(store, step->terms);
    memcpy(sk_step_weights(step, store->weights.data, width), list, sizeof *list);
    memcpy(list, step->row, sizeof *list);
    ++*list;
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
                  ours = own.first != own.end ? sk_code_place(own.first->source, lane - column) : INT32_MAX;
        step->sources[rows] = (uint16_t)SK_MIN(ours, theirs);
        old_row[rows] = theirs <= ours ? row++ : SK_NONE;
        own_weight[rows] = ours <= theirs ? own.first++->weight : 0;
    }
    step->head = *old;
    step->head.terms = (uint16_t)rows;
    if (rows > old->terms) take_rows(store, &step->head, width);
    float *weights = sk_step_weights(&step->head, store->weights.data, width);
    const float *old_weights = sk_step_weights(old, store->weights.data, width);
    for (ptrdiff_t row = 0; row < rows; row++) {
        if (rows > old->terms && old_row[row] != SK_NONE)
            memcpy(weights + row * width, old_weights + (ptrdiff_t)old_row[row] * width,
                   (size_t)width * sizeof *weights);
        weights[row * width + column] = own_weight[row];
    }
    if (rows > old->terms) give_up_rows(store, old, width);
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
        copy->to = sk_code_place(row, first_lane);
        steps++;
    }
    if (old) {
        draft step;
        merge(store, &step, old, own, lane, width);
        step.head.to = sk_code_place(row, lane - lane % width);
        sk_buffer_put(&store->code, &step, bytes_of(&step.head));
        steps++;
    }
    memcpy(store->code.data + head, &steps, sizeof steps);
    return code;
}

/* The new code is made at the end of the store. It stays there, with room to grow, unless it fits the old
 * code's room. */
int sk_bundle_replace(sk_bundle_store *store, sk_bundle *bundle, int lane, const sk_network *network,
                      int width) {
    const int hidden = SK_MAX(bundle->hidden, network->hidden), nodes = hidden + network->outputs;
    store->moved = 0;
    const size_t end = store->code.size;
    const size_t most_growth =
        (size_t)nodes * (sizeof(uint16_t) + sizeof(sk_step)) + (size_t)network->terms * sizeof(uint16_t);
    sk_buffer_grow(&store->code, bundle->code_room + most_growth); /* so that the old code stays put */
    store->code.size = end;
    const uint16_t *code = (const uint16_t *)(store->code.data + bundle->code);
    for (int node = 0; node < nodes; node++) {
        const bool is_new = node >= bundle->hidden && node < hidden;
        const uint16_t *next = replace_node(store, is_new ? NULL : code, network->inputs + 1 + node,
                                            terms_of(network, node, hidden), lane, width);
        if (!is_new) code = next;
    }
    const uint32_t bytes = (uint32_t)(store->code.size - end);
    if (bytes <= bundle->code_room) {
        memcpy(store->code.data + bundle->code, store->code.data + end, bytes);
        store->code.size = end;
    } else {
        const uint32_t slack = SK_ROUND_UP(bytes / 4, 2);
        sk_buffer_grow(&store->code, slack);
        bundle->code = end;
        bundle->code_room = bytes + slack;
    }
    bundle->hidden = hidden;
    return store->moved;
}
