#include "cpu/brains.h"

/* These only steer speed. Each was set by measurement. */
enum {
    WORTH_SHARING = 128,   /* weights: fewer are quicker in rows, even if all lanes have the same */
    MOST_IN_ROWS = 1024,   /* weights: more cost too much to copy, and to run for the dead */
    ROWS_FOR_IDLE_LANE = 2 /* of weights that move for a newborn, which count as one idle lane-tick */
};

bool sk_brains_gain_by_sharing(const sk_kind_plan *kind) {
    return !kind->learns && kind->layers.weights >= WORTH_SHARING;
}

static bool wants_rows(const sk_lanes *lanes) {
    const sk_kind_plan *kind = lanes->kind;
    if (!sk_brains_gain_by_sharing(kind)) return kind->layers.count;
    int runs = 1;
    for (int lane = 1; lane < lanes->living; lane++) runs += lanes->genomes[lane] != lanes->genomes[lane - 1];
    return kind->layers.weights <= MOST_IN_ROWS && (int64_t)runs * lanes->width > lanes->living;
}

void sk_brains_choose(sk_lanes *lanes) {
    const int most = lanes->group->worlds[0]->setup.births ? lanes->kind->count : lanes->living;
    const size_t floats = SK_ROUND_UP((size_t)most, SK_BLOCK_LANES) * (size_t)lanes->kind->layers.weights;
    lanes->weights =
        wants_rows(lanes) ? sk_buffer_reuse(&lanes->weight_memory, floats * sizeof(float)) : NULL;
}

/* A lane's weights among its block's rows. */
typedef struct {
    float *first;
    size_t stride;
} column;

static column column_of(const sk_lanes *lanes, int lane) {
    const int first = lane - lane % SK_BLOCK_LANES;
    return (column){sk_brains_rows(lanes, first) + (lane - first),
                    (size_t)sk_block_length(first, lanes->living, lanes->width)};
}

static sk_weights weights_in_world(const sk_lanes *lanes, int lane) {
    const sk_group *group = lanes->group;
    const int slot = sk_lanes_slot(lanes, lane);
    return sk_present_weights(lanes->kind, group->worlds[sk_group_world(group, slot)]->state,
                              sk_group_own_slot(group, slot), sk_genome_network(lanes->genomes[lane]));
}

static void copy_weights(const sk_lanes *lanes, float *to, size_t to_stride, sk_weights from) {
    const size_t count = (size_t)lanes->kind->layers.weights;
#pragma GCC unroll 4
    for (size_t w = 0; w < count; w++) to[w * to_stride] = from.first[w * from.stride];
}

/* A lane with no genome gets zeros, since its values must be finite. */
static void fill_column(const sk_lanes *lanes, int lane) {
    static const float zero = 0;
    const column to = column_of(lanes, lane);
    const bool has_genome = lane < lanes->living && lanes->genomes[lane];
    copy_weights(lanes, to.first, to.stride,
                 has_genome ? weights_in_world(lanes, lane) : (sk_weights){&zero, 0});
}

void sk_brains_flush(const sk_lanes *lanes, int lane) {
    if (!lanes->kind->learns || lane >= lanes->living || !lanes->genomes[lane]) return;
    const column from = column_of(lanes, lane);
    const sk_weights to = weights_in_world(lanes, lane);
    copy_weights(lanes, (float *)to.first, to.stride, (sk_weights){from.first, from.stride});
}

static void make_bundle(const sk_lanes *lanes, sk_share *share, int first) {
    const sk_genome *genomes[SK_BLOCK_LANES];
    const int count = SK_MIN(SK_BLOCK_LANES, lanes->living - first);
    for (int i = 0; i < count; i++)
        genomes[i] = sk_lanes_state(lanes, first).status[i] == SK_ALIVE ? lanes->genomes[first + i] : NULL;
    const sk_bundle bundle = sk_bundle_make(&share->store, lanes->kind, genomes, count, lanes->width);
    share->most_hidden = SK_MAX(share->most_hidden, bundle.hidden);
    lanes->bundles[first / SK_BLOCK_LANES] = bundle;
}

void sk_brains_fill(sk_lanes *lanes, sk_share *share, int first) {
    if (!lanes->kind->layers.count) make_bundle(lanes, share, first);
    for (int i = 0; lanes->weights && i < sk_block_length(first, lanes->living, lanes->width); i++)
        fill_column(lanes, first + i);
}

/* Lengthens the rows of a block by the vector that starts at `lane`. */
static void widen_rows(const sk_lanes *lanes, int lane) {
    const ptrdiff_t n = lane % SK_BLOCK_LANES, width = lanes->width;
    float *weights = sk_brains_rows(lanes, lane - (int)n);
    for (ptrdiff_t w = lanes->kind->layers.weights; w--;) {
        memmove(weights + w * (n + width), weights + w * n, (size_t)n * sizeof *weights);
        memset(weights + w * (n + width) + n, 0, (size_t)width * sizeof *weights);
    }
}

/* Steps that gain links are scattered and hold links that no lane needs, until the next packing. */
static void take_into_bundle(sk_lanes *lanes, int lane, bool has_bundle) {
    sk_share *share = lanes->shares;
    while (lane >= share->end) share++;
    if (!has_bundle) {
        make_bundle(lanes, share, lane);
        return;
    }
    sk_bundle *bundle = &lanes->bundles[lane / SK_BLOCK_LANES];
    const sk_network *network = sk_plan_network(lanes->kind, lanes->genomes[lane], &share->store.scratch);
    const int rows = sk_bundle_replace(&share->store, bundle, lane % SK_BLOCK_LANES, network, lanes->width);
    share->most_hidden = SK_MAX(share->most_hidden, bundle->hidden);
    lanes->idle += rows / ROWS_FOR_IDLE_LANE;
}

void sk_brains_take(sk_lanes *lanes, int lane, bool is_new) {
    if (!lanes->kind->layers.count) take_into_bundle(lanes, lane, !is_new || lane % SK_BLOCK_LANES);
    if (!lanes->weights) return;
    if (is_new && lane % lanes->width == 0) widen_rows(lanes, lane);
    fill_column(lanes, lane);
}
