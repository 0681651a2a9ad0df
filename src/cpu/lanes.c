#include "cpu/lanes.h"

#include "core/memory.h"
#include "cpu/grid.h"

/* These only steer speed. Each was set by measurement. */
enum {
    TILE = 48,             /* creatures that count as neighbours */
    UNTILED = 256,         /* up to this many, only their networks order them */
    DRIFTING = 4096,       /* above this many, it pays to sort again those that have parted */
    SHAPES = 16,           /* networks are grouped by their hidden nodes, up to this many */
    PACKING_COST = 12,     /* of a creature, in idle lane-ticks */
    REBUNDLING_COST = 128, /* of the room that a block's old bundle wastes, in the same */
    DRIFT_TICKS = 128      /* after which neighbours have parted */
};

static size_t lanes_for(const sk_kind_plan *kind) {
    return SK_ROUND_UP((size_t)kind->count, SK_BLOCK_LANES);
}

static void attach_kind(sk_lanes *lanes, int shares) {
    const sk_kind_plan *kind = lanes->kind;
    const size_t count = lanes_for(kind), weights = count * (size_t)kind->layers.weights;
    lanes->weights =
        sk_buffer_reuse(&lanes->memory, (weights + count) * 4 + count / SK_BLOCK_LANES * sizeof(sk_bundle));
    lanes->members = (int *)(lanes->weights + weights);
    lanes->bundles = (sk_bundle *)(lanes->members + count);
    if (!lanes->shares)
        lanes->shares = sk_alloc_aligned((size_t)(lanes->share_count = shares), sizeof(sk_share));
    for (int parameter = 0; kind->acts && parameter < SK_BODY_PARAMETERS; parameter++)
        for (int i = 0; i < SK_BLOCK_LANES; i++) lanes->body[parameter][i] = kind->body[parameter];
}

sk_tick sk_lanes_attach(sk_lanes *kinds, sk_buffer *memory, sk_world *world, int width, int shares) {
    const sk_plan *plan = world->match.plan;
    const size_t rows = SK_LANE_ROWS + (size_t)plan->rows + (size_t)plan->scratch_rows,
                 slots = (size_t)plan->slots;
    size_t count = 0;
    for (int k = 0; k < plan->kind_count; k++) count += lanes_for(&plan->kinds[k]);
    uint32_t *blocks = sk_buffer_reuse(memory, (count * rows + 3 * slots) * sizeof *blocks);
    uint64_t *winners = memset(blocks + count * rows, 0xff, slots * sizeof *winners);
    int *lane_of = (int *)(winners + slots);
    count = 0;
    for (int k = 0; k < plan->kind_count; k++) {
        sk_lanes *lanes = &kinds[k];
        lanes->world = world;
        lanes->kind = &plan->kinds[lanes->k = k];
        lanes->width = width;
        lanes->blocks = blocks + count * rows;
        lanes->block_words = rows * SK_BLOCK_LANES;
        lanes->first_lane = (int)count;
        lanes->lane_of = lane_of;
        attach_kind(lanes, shares);
        count += lanes_for(lanes->kind);
    }
    return (sk_tick){plan,
                     &world->match.keys,
                     &world->status,
                     sk_lanes_at(kinds, 0, SK_LANE_ROWS),
                     sk_lanes_at(kinds, 0, SK_LANE_ROWS + plan->rows),
                     SK_BLOCK_LANES,
                     lane_of,
                     kinds->block_words,
                     winners,
                     sk_scents_of(plan, world->state.x),
                     &kinds->world,
                     31,
                     0};
}

/* Rent or buy: pack once the dead have wasted as much as packing costs. */
bool sk_lanes_are_stale(sk_lanes *lanes) {
    if (!lanes->kind->thinks) return false;
    const int alive = lanes->world->status.count[lanes->k][SK_ALIVE];
    const int needed = alive + (lanes->world->match.births ? lanes->corpses : 0);
    lanes->idle += SK_MAX(SK_ROUND_UP(lanes->living, lanes->width) - SK_ROUND_UP(needed, lanes->width), 0);
    return (++lanes->ticks >= DRIFT_TICKS && alive > DRIFTING) || lanes->idle > (int64_t)PACKING_COST * alive;
}

static const sk_network *network_of(const sk_lanes *lanes, int slot) {
    return lanes->world->match.networks[lanes->kind->first_creature + slot - lanes->kind->first];
}

static void seat(sk_lanes *lanes, int slot, int lane) {
    lanes->lane_of[slot] = lanes->first_lane + lane;
    *sk_lanes_at(lanes, lane, SK_SLOT_ROW) = (uint32_t)slot;
}

/* A counting sort by tile, and then by hidden nodes. */
static void sort_creatures(sk_lanes *lanes) {
    const sk_plan *plan = lanes->world->match.plan;
    const sk_state all = lanes->world->state;
    const int first = lanes->kind->first, end = first + lanes->kind->count;
    int *members = lanes->members, n = 0, across = 1;
    for (int slot = first; slot < end; slot++) {
        lanes->lane_of[slot] = SK_NONE;
        members[n] = slot;
        n += sk_target_of(plan, lanes->k, all, slot) != SK_NONE;
    }
    lanes->packed = n;
    lanes->corpses = n - lanes->world->status.count[lanes->k][SK_ALIVE];
    lanes->living = lanes->world->match.births ? n : n - lanes->corpses;
    while (lanes->living > UNTILED && across * across * TILE < lanes->living) across++;
    const int corpse = (across * across + 1) * SHAPES;
    int *start = sk_buffer_reuse(&lanes->keys, (size_t)(corpse + 1 + n) * sizeof(int)),
        *key_of = start + corpse + 1;
    memset(start, 0, (size_t)(corpse + 1) * sizeof(int));
    for (int i = 0; i < n; i++) {
        const int slot = members[i],
                  tile = sk_grid_cell(across, across, plan->space.walls, all.x[slot], all.y[slot]);
        key_of[i] = all.status[slot] != SK_ALIVE
                        ? corpse
                        : tile * SHAPES + SK_MIN(network_of(lanes, slot)->hidden, SHAPES - 1);
        start[key_of[i]]++;
    }
    for (int key = 0, total = 0; key <= corpse; key++) {
        total += start[key];
        start[key] = total - start[key];
    }
    for (int i = 0; i < n; i++) seat(lanes, members[i], start[key_of[i]]++);
}

void sk_lanes_sort(sk_lanes *lanes, int shares) {
    if (lanes->kind->thinks) {
        sort_creatures(lanes);
    } else {
        lanes->packed = lanes->living = lanes->kind->count;
        lanes->corpses = 0;
        for (int i = 0; i < lanes->packed; i++) seat(lanes, lanes->members[i] = lanes->kind->first + i, i);
        for (int i = 0; lanes->kind->acts && i < lanes->packed; i++)
            lanes->corpses +=
                sk_remains_of(lanes->world->match.plan, lanes->world->state, lanes->members[i]) != 0;
    }
    lanes->idle = lanes->ticks = 0;
    const int64_t blocks = (lanes->packed + SK_BLOCK_LANES - 1) / SK_BLOCK_LANES;
    for (int s = 0; s < shares; s++) {
        lanes->shares[s].first = (int)(blocks * s / shares) * SK_BLOCK_LANES;
        lanes->shares[s].end = SK_MIN((int)(blocks * (s + 1) / shares) * SK_BLOCK_LANES, lanes->packed);
    }
}

/* Fills `count` lanes of a block from their slots. The rest of `n` are dead copies of the first. */
static void fill_state(const sk_lanes *lanes, int first, int count, int n) {
    const sk_plan *plan = lanes->world->match.plan;
    uint32_t *slot = sk_lanes_at(lanes, first, SK_SLOT_ROW), *to = sk_lanes_at(lanes, first, SK_LANE_ROWS);
    const uint32_t *from = lanes->world->state.x;
    for (int i = count; i < n; i++) slot[i] = slot[0];
    for (int row = 0; row < plan->rows; row++, from += plan->slots, to += SK_BLOCK_LANES) {
        if (!lanes->kind->thinks) memcpy(to, from + slot[0], (size_t)count * sizeof *to);
        for (int i = lanes->kind->thinks ? 0 : count; i < n; i++) memcpy(&to[i], &from[slot[i]], sizeof *to);
    }
    const sk_state self = sk_state_over(sk_lanes_at(lanes, first, SK_LANE_ROWS), SK_BLOCK_LANES);
    for (int i = count; i < n; i++) {
        self.status[i] = SK_VACANT;
        self.due[i] = INT32_MAX;
        if (plan->remains_row != SK_NONE) sk_state_ints(self, plan->remains_row)[i] = 0;
    }
}

static void clear_block(const sk_lanes *lanes, int first) {
    const sk_plan *plan = lanes->world->match.plan;
    const size_t bytes = SK_BLOCK_LANES * sizeof(uint32_t);
    memset(sk_lanes_at(lanes, first, SK_LANE_ROWS + plan->rows), 0, (size_t)plan->scratch_rows * bytes);
    memset(sk_lanes_at(lanes, first, SK_CELL_ROW), 0, bytes);
}

static void copy_weights(const sk_lanes *lanes, int first, bool to_lanes) {
    const sk_kind_plan *kind = lanes->kind;
    const int n = sk_block_length(first, lanes->living, lanes->width),
              count = SK_MIN(n, lanes->living - first);
    const int *slot = (const int *)sk_lanes_at(lanes, first, SK_SLOT_ROW);
    for (int i = 0; i < (to_lanes ? n : count); i++) {
        float *packed = sk_lanes_weights(lanes, first) + i;
        const sk_network *network = network_of(lanes, slot[i]);
        static const float zero = 0;
        if (!network && !to_lanes) continue;
        const sk_weights home = network ? sk_present_weights(kind, lanes->world->state, slot[i], network)
                                        : (sk_weights){&zero, 0};
        for (size_t w = 0; w < (size_t)kind->layers.weights; w++)
            if (to_lanes)
                packed[w * (size_t)n] = home.first[w * home.stride];
            else
                ((float *)home.first)[w * home.stride] = packed[w * (size_t)n];
    }
}

static sk_bundle bundle_of(const sk_lanes *lanes, sk_share *share, int first) {
    const sk_network *networks[SK_BLOCK_LANES];
    const int count = SK_MIN(SK_BLOCK_LANES, lanes->living - first),
              *slot = (const int *)sk_lanes_at(lanes, first, SK_SLOT_ROW);
    const struct {
        sk_network head;
        int ends[SK_MOST_OUTPUTS];
    } none = {.head = {.inputs = (int16_t)lanes->kind->inputs, .outputs = (int16_t)lanes->kind->outputs}};
    for (int i = 0; i < count; i++)
        networks[i] = *(int *)sk_lanes_at(lanes, first + i, SK_LANE_ROWS + SK_STATUS_ROW) == SK_ALIVE
                          ? network_of(lanes, slot[i])
                          : &none.head;
    const sk_bundle bundle = sk_bundle_make(&share->store, networks, count, lanes->width);
    share->most_hidden = SK_MAX(share->most_hidden, bundle.hidden);
    return bundle;
}

void sk_lanes_fill(sk_lanes *lanes, int number) {
    sk_share *share = &lanes->shares[number];
    share->store.code.size = share->store.weights.size = share->movers.size = 0;
    share->most_hidden = lanes->kind->layers.hidden;
    share->taken = 0;
    for (int first = share->first; first < share->end; first += SK_BLOCK_LANES) {
        clear_block(lanes, first);
        fill_state(lanes, first, SK_MIN(SK_BLOCK_LANES, share->end - first),
                   sk_block_length(first, share->end, lanes->width));
        if (!lanes->kind->thinks || first >= lanes->living) continue;
        if (lanes->kind->layers.count)
            copy_weights(lanes, first, true);
        else
            lanes->bundles[first / SK_BLOCK_LANES] = bundle_of(lanes, share, first);
    }
}

void sk_lanes_flush(const sk_lanes *lanes, int number, bool learnt) {
    const sk_plan *plan = lanes->world->match.plan;
    const sk_share *share = &lanes->shares[number];
    for (int first = share->first; first < share->end; first += SK_BLOCK_LANES) {
        const int count = SK_MIN(SK_BLOCK_LANES, share->end - first);
        const uint32_t *slot = sk_lanes_at(lanes, first, SK_SLOT_ROW);
        for (int row = 0; row < plan->rows; row++) {
            if (row == plan->body_row) row += SK_BODY_PARAMETERS; /* no rule changes them */
            if (row == plan->rows) break;
            const uint32_t *from = sk_lanes_at(lanes, first, SK_LANE_ROWS + row);
            uint32_t *to = lanes->world->state.x + (size_t)row * (size_t)plan->slots;
            if (!lanes->kind->thinks) memcpy(to + slot[0], from, (size_t)count * sizeof *to);
            for (int i = 0; lanes->kind->thinks && i < count; i++) memcpy(&to[slot[i]], &from[i], sizeof *to);
        }
        if (learnt && lanes->kind->learns && first < lanes->living) copy_weights(lanes, first, false);
    }
}

static void copy_lane_weights(const sk_lanes *lanes, int slot, bool to_lane) {
    const sk_kind_plan *kind = lanes->kind;
    const int lane = lanes->lane_of[slot] - lanes->first_lane, first = lane - lane % SK_BLOCK_LANES;
    const int n = sk_block_length(first, lanes->living, lanes->width);
    const sk_weights present = sk_present_weights(kind, lanes->world->state, slot, network_of(lanes, slot));
    float *packed = sk_lanes_weights(lanes, first) + (lane - first), *home = (float *)present.first;
    for (int w = 0; w < kind->layers.weights; w++, packed += n, home += present.stride)
        *(to_lane ? packed : home) = *(to_lane ? home : packed);
}

void sk_lanes_flush_weights(const sk_lanes *lanes, int slot) {
    if (lanes->lane_of[slot] != SK_NONE) copy_lane_weights(lanes, slot, false);
}

/* Gives a slot a new lane. Where that starts a vector, its block's rows of weights grow by one. */
static void append(sk_lanes *lanes, int slot, sk_share *last) {
    const int lane = lanes->packed, n = lane % SK_BLOCK_LANES, width = lanes->width;
    seat(lanes, lanes->members[lane] = slot, lane);
    last->end = lanes->living = ++lanes->packed;
    if (lane % width) return;
    if (!n) clear_block(lanes, lane);
    fill_state(lanes, lane, 1, width);
    float *weights = sk_lanes_weights(lanes, lane - n);
    for (ptrdiff_t w = lanes->kind->layers.weights; w--;) {
        memmove(weights + w * (n + width), weights + w * n, (size_t)n * sizeof *weights);
        memset(weights + w * (n + width) + n, 0, (size_t)width * sizeof *weights);
    }
}

/* A bundle that is made again leaves the old one in the store, until the next packing. */
static void take_network(sk_lanes *lanes, int slot, int lane, bool has_bundle) {
    sk_share *share = lanes->shares;
    while (lane >= share->end) share++;
    sk_bundle *bundle = &lanes->bundles[lane / SK_BLOCK_LANES];
    if (has_bundle && sk_bundle_replace(&share->store, *bundle, lane % SK_BLOCK_LANES,
                                        network_of(lanes, slot), lanes->width))
        return;
    *bundle = bundle_of(lanes, share, lane - lane % SK_BLOCK_LANES);
    lanes->idle += REBUNDLING_COST;
}

void sk_lanes_take(sk_lanes *lanes, sk_changed_slot changed, int shares) {
    const sk_plan *plan = lanes->world->match.plan;
    const int slot = changed.slot;
    const bool appended = lanes->lane_of[slot] == SK_NONE;
    if (appended) append(lanes, slot, &lanes->shares[shares - 1]);
    const int lane = lanes->lane_of[slot] - lanes->first_lane;
    fill_state(lanes, lane, 1, 1);
    if (!changed.is_newborn) return;
    for (int row = 0; row < plan->scratch_rows; row++)
        *sk_lanes_at(lanes, lane, SK_LANE_ROWS + plan->rows + row) = 0;
    SK_PUT(&lanes->shares->movers, lane);
    if (lanes->kind->layers.count)
        copy_lane_weights(lanes, slot, true);
    else
        take_network(lanes, slot, lane, !appended || lane % SK_BLOCK_LANES);
}

void sk_lanes_free(sk_lanes *lanes) {
    for (sk_share *share = lanes->shares; share && share < lanes->shares + lanes->share_count; share++) {
        sk_buffer_free(&share->store.code);
        sk_buffer_free(&share->store.weights);
        sk_buffer_free(&share->movers);
    }
    sk_buffer_free(&lanes->memory);
    sk_buffer_free(&lanes->keys);
    free(lanes->shares);
}
