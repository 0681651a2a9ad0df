#include "cpu/lanes.h"

#include "core/memory.h"
#include "cpu/brains.h"
#include "cpu/grid.h"

/* These only steer speed. Each was set by measurement. */
enum {
    TILE = 48,         /* creatures that count as neighbours */
    UNTILED = 256,     /* up to this many in a world, only their brains order them */
    DRIFTING = 4096,   /* above this many, it pays to sort again those that have parted */
    SHAPES = 16,       /* networks are grouped by their hidden nodes, up to this many */
    PACKING_COST = 12, /* of a creature, in idle lane-ticks */
    DRIFT_TICKS = 128  /* after which neighbours have parted */
};

static size_t lanes_for(const sk_group *group, int k) {
    return SK_ROUND_UP((size_t)group->count * (size_t)group->plan->kinds[k].count, SK_BLOCK_LANES);
}

static void attach_kind(sk_lanes *lanes, int shares) {
    const sk_kind_plan *kind = lanes->kind;
    const size_t count = lanes_for(lanes->group, lanes->k);
    lanes->genomes = sk_buffer_reuse(&lanes->memory, count * (sizeof(sk_genome *) + sizeof(int)) +
                                                         count / SK_BLOCK_LANES * sizeof(sk_bundle));
    lanes->members = (int *)(lanes->genomes + count);
    lanes->bundles = (sk_bundle *)(lanes->members + count);
    if (!lanes->shares)
        lanes->shares = sk_alloc_aligned((size_t)(lanes->share_count = shares), sizeof(sk_share));
    for (int parameter = 0; kind->acts && parameter < SK_BODY_PARAMETERS; parameter++)
        for (int i = 0; i < SK_BLOCK_LANES; i++) lanes->body[parameter][i] = kind->body[parameter];
}

sk_tick sk_lanes_attach(sk_lanes *kinds, sk_buffer *memory, const sk_group *group, int width, int shares) {
    const sk_plan *plan = group->plan;
    const size_t rows = SK_LANE_ROWS + (size_t)plan->rows + (size_t)plan->scratch_rows,
                 slots = sk_group_slots(group);
    size_t count = 0;
    for (int k = 0; k < plan->kind_count; k++) count += lanes_for(group, k);
    const size_t vectors = count / (size_t)width;
    uint32_t *blocks = sk_buffer_reuse(memory, (count * rows + 3 * slots + vectors) * sizeof *blocks);
    uint64_t *winners = memset(blocks + count * rows, 0xff, slots * sizeof *winners);
    int *lane_of = (int *)(winners + slots);
    uint32_t *wakes = memset(lane_of + slots, 0, vectors * sizeof *wakes);
    count = 0;
    for (int k = 0; k < plan->kind_count; k++) {
        sk_lanes *lanes = &kinds[k];
        lanes->group = group;
        lanes->kind = &plan->kinds[lanes->k = k];
        lanes->width = width;
        lanes->blocks = blocks + count * rows;
        lanes->block_words = rows * SK_BLOCK_LANES;
        lanes->first_lane = (int)count;
        lanes->lane_of = lane_of;
        attach_kind(lanes, shares);
        count += lanes_for(group, k);
    }
    return (sk_tick){.plan = plan,
                     .status = &group->worlds[0]->status,
                     .rows = sk_lanes_at(kinds, 0, SK_LANE_ROWS),
                     .scratch = sk_lanes_at(kinds, 0, SK_LANE_ROWS + plan->rows),
                     .stride = SK_BLOCK_LANES,
                     .lane_of = lane_of,
                     .block_words = kinds->block_words,
                     .winners = winners,
                     .wakes = wakes,
                     .worlds = group->worlds,
                     .slot_bits = group->slot_bits};
}

static bool has_births(const sk_lanes *lanes) {
    return lanes->group->worlds[0]->setup.births;
}

/* Rent or buy: pack once the dead have wasted as much as packing costs. */
bool sk_lanes_are_stale(sk_lanes *lanes) {
    if (!lanes->kind->thinks) return false;
    const int alive = sk_group_alive(lanes->group, lanes->k), spare = lanes->width - 1;
    const int needed = alive + (has_births(lanes) ? lanes->corpses : 0);
    lanes->idle += SK_MAX(((lanes->living + spare) & ~spare) - ((needed + spare) & ~spare), 0);
    return (++lanes->ticks >= DRIFT_TICKS && alive > DRIFTING) || lanes->idle > (int64_t)PACKING_COST * alive;
}

static const sk_world *world_of(const sk_lanes *lanes, int slot) {
    return lanes->group->worlds[sk_group_world(lanes->group, slot)];
}

static const sk_genome *genome_of(const sk_lanes *lanes, int slot) {
    return sk_genome_in(&world_of(lanes, slot)->setup, lanes->kind, sk_group_own_slot(lanes->group, slot));
}

static void give_lane(sk_lanes *lanes, int slot, int lane) {
    lanes->lane_of[slot] = lanes->first_lane + lane;
    *sk_lanes_at(lanes, lane, SK_SLOT_ROW) = (uint32_t)slot;
    if (lanes->kind->thinks) lanes->genomes[lane] = genome_of(lanes, slot);
}

/* Lists the slots that need a lane, and counts the corpses among them. */
static void list_members(sk_lanes *lanes) {
    const sk_group *group = lanes->group;
    const sk_kind_plan *kind = lanes->kind;
    int count = 0, corpses = 0;
    for (int w = 0; w < group->count; w++) {
        const sk_state all = group->worlds[w]->state;
        const int end = group->retired[w] ? 0 : kind->first + kind->count, first_slot = w << group->slot_bits;
        for (int own = kind->first; own < end; own++) {
            const int target = sk_target_of(group->plan, lanes->k, all, own);
            lanes->lane_of[first_slot + own] = SK_NONE;
            lanes->members[count] = first_slot + own;
            count += target != SK_NONE || !kind->thinks;
            corpses += target >= SK_CORPSES;
        }
    }
    lanes->packed = count;
    lanes->corpses = corpses;
    lanes->living = has_births(lanes) || !kind->thinks ? count : count - corpses;
}

/* A counting sort by world, by tile, and then by hidden nodes. Worlds that are too small to fill a vector
 * gain nothing by staying together, and brains that gain by sharing stay beside their clones. */
static void sort_creatures(sk_lanes *lanes) {
    const sk_group *group = lanes->group;
    const int *members = lanes->members, count = lanes->packed, each = lanes->living / group->running;
    const bool is_tiled = each > UNTILED && !sk_brains_gain_by_sharing(lanes->kind);
    int across = 1;
    while (is_tiled && across * across * TILE < each) across++;
    const int tiles = lanes->kind->count < lanes->width ? 0 : across * across;
    const int corpse = (tiles * group->count + 2) * SHAPES;
    int *start = sk_buffer_reuse(&lanes->keys, (size_t)(corpse + 1 + count) * sizeof(int)),
        *key_of = start + corpse + 1;
    memset(start, 0, (size_t)(corpse + 1) * sizeof(int));
    for (int i = 0; i < count; i++) {
        const int slot = members[i], own = sk_group_own_slot(group, slot);
        const sk_state all = world_of(lanes, slot)->state;
        const int tile = sk_group_world(group, slot) * tiles +
                         sk_grid_cell(across, across, group->plan->space.walls, all.x[own], all.y[own]);
        key_of[i] = all.status[own] != SK_ALIVE ? corpse
                    : lanes->kind->layers.count
                        ? tile * SHAPES
                        : tile * SHAPES + SK_MIN(genome_of(lanes, slot)->hidden, SHAPES - 1);
        start[key_of[i]]++;
    }
    for (int key = 0, total = 0; key <= corpse; key++) {
        total += start[key];
        start[key] = total - start[key];
    }
    for (int i = 0; i < count; i++) give_lane(lanes, members[i], start[key_of[i]]++);
}

void sk_lanes_sort(sk_lanes *lanes, int shares) {
    list_members(lanes);
    if (lanes->kind->thinks) {
        sort_creatures(lanes);
        sk_brains_choose(lanes);
    } else {
        for (int i = 0; i < lanes->packed; i++) give_lane(lanes, lanes->members[i], i);
    }
    lanes->idle = lanes->ticks = 0;
    const int64_t blocks = (lanes->packed + SK_BLOCK_LANES - 1) / SK_BLOCK_LANES;
    for (int s = 0; s < shares; s++) {
        lanes->shares[s].first = (int)(blocks * s / shares) * SK_BLOCK_LANES;
        lanes->shares[s].end = SK_MIN((int)(blocks * (s + 1) / shares) * SK_BLOCK_LANES, lanes->packed);
    }
}

/* A lane's word in the first row of its world's state. */
static uint32_t *home_of(const sk_lanes *lanes, int lane) {
    const int slot = sk_lanes_slot(lanes, lane);
    return world_of(lanes, slot)->state.x + sk_group_own_slot(lanes->group, slot);
}

static void vacate(const sk_lanes *lanes, int lane) {
    const sk_state self = sk_lanes_state(lanes, lane);
    const int remains_row = lanes->group->plan->remains_row;
    *self.status = SK_VACANT;
    *self.due = INT32_MAX;
    if (remains_row != SK_NONE) *sk_state_ints(self, remains_row) = 0;
}

/* Fills `count` lanes of a block from their slots. The rest of `n` are dead copies of the last. */
SK_RULE void fill_state(const sk_lanes *lanes, int first, int count, int n) {
    const size_t rows = (size_t)lanes->group->plan->rows, slots = (size_t)lanes->group->plan->slots;
    uint32_t *slot = sk_lanes_at(lanes, first, SK_SLOT_ROW), *to = sk_lanes_at(lanes, first, SK_LANE_ROWS);
    const uint32_t *homes[SK_BLOCK_LANES];
    for (int i = count; i < n; i++) slot[i] = slot[count - 1];
    for (int i = 0; i < n; i++) homes[i] = home_of(lanes, first + i);
    for (size_t row = 0; row < rows; row++, to += SK_BLOCK_LANES)
        for (int i = 0; i < n; i++) memcpy(&to[i], &homes[i][row * slots], sizeof *to);
    for (int i = count; i < n; i++) vacate(lanes, first + i);
}

static void clear_block(const sk_lanes *lanes, int first) {
    const sk_plan *plan = lanes->group->plan;
    const size_t bytes = SK_BLOCK_LANES * sizeof(uint32_t);
    memset(sk_lanes_at(lanes, first, SK_LANE_ROWS + plan->rows), 0, (size_t)plan->scratch_rows * bytes);
    memset(sk_lanes_at(lanes, first, SK_CELL_ROW), 0, (SK_LANE_ROWS - SK_CELL_ROW) * bytes);
}

void sk_lanes_fill(sk_lanes *lanes, int number) {
    sk_share *share = &lanes->shares[number];
    sk_bundle_store_empty(&share->store);
    share->movers.size = 0;
    share->most_hidden = lanes->kind->layers.hidden;
    share->taken = 0;
    for (int first = share->first; first < share->end; first += SK_BLOCK_LANES) {
        clear_block(lanes, first);
        fill_state(lanes, first, SK_MIN(SK_BLOCK_LANES, share->end - first),
                   sk_block_length(first, share->end, lanes->width));
        if (lanes->kind->thinks && first < lanes->living) sk_brains_fill(lanes, share, first);
    }
}

/* Copies `count` lanes of a block to their slots, but for their bodies, which no rule changes. */
SK_RULE void flush_state(const sk_lanes *lanes, int first, int count) {
    const sk_plan *plan = lanes->group->plan;
    const int rows = plan->rows, body_row = plan->body_row;
    const size_t slots = (size_t)plan->slots;
    const uint32_t *lane = sk_lanes_at(lanes, first, SK_LANE_ROWS);
    uint32_t *homes[SK_BLOCK_LANES];
    for (int i = 0; i < count; i++) homes[i] = home_of(lanes, first + i);
    for (ptrdiff_t row = 0; row < rows; row++) {
        if (row == body_row) row += SK_BODY_PARAMETERS;
        for (int i = 0; row < rows && i < count; i++)
            memcpy(&homes[i][(size_t)row * slots], &lane[row * SK_BLOCK_LANES + i], sizeof *lane);
    }
}

static bool is_retired(const sk_lanes *lanes, int lane) {
    return lanes->group->retired[sk_group_world(lanes->group, sk_lanes_slot(lanes, lane))];
}

void sk_lanes_flush(const sk_lanes *lanes, int number, bool learnt) {
    const sk_share *share = &lanes->shares[number];
    for (int first = share->first, end; first < share->end; first = end) {
        const int limit = SK_MIN(SK_ROUND_UP(first + 1, SK_BLOCK_LANES), share->end);
        while (first < limit && is_retired(lanes, first)) first++;
        for (end = first; end < limit && !is_retired(lanes, end);) end++;
        flush_state(lanes, first, end - first);
        for (int lane = first; learnt && lanes->kind->learns && lane < end; lane++)
            sk_brains_flush(lanes, lane);
    }
}

void sk_lanes_flush_places(const sk_lanes *lanes) {
    const sk_state home = lanes->group->worlds[0]->state;
    for (int first = 0; first < lanes->packed; first += SK_BLOCK_LANES) {
        const sk_state own = sk_lanes_state(lanes, first);
        const uint32_t *slots = sk_lanes_at(lanes, first, SK_SLOT_ROW);
        for (int i = 0; i < SK_MIN(SK_BLOCK_LANES, lanes->packed - first); i++) {
            home.x[slots[i]] = own.x[i];
            home.y[slots[i]] = own.y[i];
        }
    }
}

void sk_lanes_flush_one(const sk_lanes *lanes, int lane) {
    flush_state(lanes, lane, 1);
}

/* It goes from the last slot, which is the cheapest to take out of a list. */
void sk_lanes_retire(sk_lanes *lanes, int world) {
    const int first = world << lanes->group->slot_bits | lanes->kind->first;
    for (int slot = first + lanes->kind->count; slot-- > first;) {
        if (lanes->lane_of[slot] == SK_NONE) continue;
        const int lane = lanes->lane_of[slot] - lanes->first_lane;
        sk_lanes_flush_one(lanes, lane);
        sk_brains_flush(lanes, lane);
        vacate(lanes, lane);
        SK_PUT(&lanes->shares->movers, lane);
    }
}

/* Gives a slot a new lane, at the end of the last share. */
static void append(sk_lanes *lanes, int slot, sk_share *last) {
    const int lane = lanes->packed;
    give_lane(lanes, lanes->members[lane] = slot, lane);
    last->end = lanes->living = ++lanes->packed;
    if (lane % SK_BLOCK_LANES == 0) clear_block(lanes, lane);
    if (lane % lanes->width == 0) fill_state(lanes, lane, 1, lanes->width);
}

static void take(sk_lanes *lanes, sk_changed_slot changed, int shares) {
    const sk_plan *plan = lanes->group->plan;
    const bool is_new = lanes->lane_of[changed.slot] == SK_NONE;
    if (is_new) append(lanes, changed.slot, &lanes->shares[shares - 1]);
    const int lane = lanes->lane_of[changed.slot] - lanes->first_lane;
    fill_state(lanes, lane, 1, 1);
    lanes->genomes[lane] = genome_of(lanes, changed.slot); /* a leaver's slot may have a newborn by now */
    if (changed.is_newborn || *sk_lanes_state(lanes, lane).status != SK_ALIVE)
        SK_PUT(&lanes->shares->movers, lane);
    if (!changed.is_newborn) return;
    for (int row = 0; row < plan->scratch_rows; row++)
        *sk_lanes_at(lanes, lane, SK_LANE_ROWS + plan->rows + row) = 0;
    sk_brains_take(lanes, lane, is_new);
}

void sk_lanes_take(sk_lanes *lanes, const sk_changed_slot *changed, int count, int shares) {
    for (int i = 0; i < count; i++)
        if (sk_plan_kind_of(lanes->group->plan, changed[i].slot) == lanes->k) take(lanes, changed[i], shares);
}

void sk_lanes_free(sk_lanes *lanes) {
    for (sk_share *share = lanes->shares; share && share < lanes->shares + lanes->share_count; share++) {
        sk_bundle_store_free(&share->store);
        sk_buffer_free(&share->movers);
    }
    sk_buffer_free(&lanes->memory);
    sk_buffer_free(&lanes->keys);
    sk_buffer_free(&lanes->weight_memory);
    free(lanes->shares);
    lanes->shares = NULL;
}
