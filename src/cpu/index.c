#include "cpu/index.h"

#include <stdlib.h>

/* These only steer speed. Each was set by measurement. */
enum { CHANGED = 3 }; /* cells are sized again when the count has changed by this factor */
/* What a search of the grid costs, in comparisons with a listed thing. */
enum { NEAREST_COST = 120, COUNTING_COST = 176 };
/* The same for neighbours: for a search, for each lane of a vector, since lists gain more by width, and for
 * each found. */
enum { NEIGHBOURS_COST = 128, LANE_COST = 12, NEIGHBOUR_COST = 24 };
#define PER_CELL 4.0
#define PER_SPARSE_CELL 2.0

static bool belongs(const sk_index *index, const sk_lanes *lanes, int lane) {
    const sk_state self = sk_state_over(sk_lanes_at(lanes, lane, SK_LANE_ROWS), SK_BLOCK_LANES);
    return sk_target_of(lanes->world->match.plan, lanes->k, self, 0) == index->target;
}

static void note_place(const sk_lanes *lanes, uint32_t slot, int place) {
    *sk_lanes_at(lanes, lanes->lane_of[slot] - lanes->first_lane, SK_PLACE_ROW) = (uint32_t)place;
}

static void move_in_list(sk_index *index, const sk_lanes *lanes, int from, int to) {
    for (int row = 0; row < SK_COUNT(index->list); row++) index->list[row][to] = index->list[row][from];
    note_place(lanes, index->slot[to], to);
}

/* A list that is full only counts, and must then be built again. */
static void add(sk_index *index, const sk_lanes *lanes, int lane) {
    uint32_t *own = sk_lanes_at(lanes, lane, 0);
    const uint32_t x = own[(SK_LANE_ROWS + SK_X_ROW) * SK_BLOCK_LANES],
                   y = own[(SK_LANE_ROWS + SK_Y_ROW) * SK_BLOCK_LANES], slot = *own;
    const int cell = sk_index_cell(sk_index_cells(index), true, x, y);
    int place = index->count++;
    if (!index->listed) {
        place = sk_grid_add(&index->grid, abs(cell), x, y, (int)slot);
    } else if (place < index->most_listed) {
        for (; place && index->slot[place - 1] > slot; place--) move_in_list(index, lanes, place - 1, place);
        index->x[place] = x;
        index->y[place] = y;
        index->slot[place] = slot;
    }
    own[SK_CELL_ROW * SK_BLOCK_LANES] = (uint32_t)cell;
    own[SK_PLACE_ROW * SK_BLOCK_LANES] = (uint32_t)place;
}

static void take_out(sk_index *index, const sk_lanes *lanes, int cell, int place) {
    index->count--;
    for (; index->listed && place < index->count; place++) move_in_list(index, lanes, place + 1, place);
    const int moved = index->listed ? SK_NONE : sk_grid_remove(&index->grid, cell, place);
    if (moved != SK_NONE) note_place(lanes, (uint32_t)moved, place);
}

/* Chooses between a list and a grid, and returns the side of a cell. A search for the nearest reads at least
 * half a cell in every direction. That should usually settle it: by holding the nearest thing and enough to
 * fill a density sense, or by covering all that matters. */
static double choose_shape(sk_index *index, const sk_plan *plan, int width, int count) {
    const double area = plan->space.width * plan->space.height, each = area / SK_MAX(count, 1);
    double side = sqrt(PER_SPARSE_CELL * each), in_list = 0,
           in_grid = 0; /* for each thing listed, and in all */
    for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
        for (int q = kind->queries.first; q < kind->contacts.end; q++) {
            const sk_query *query = &plan->queries[q];
            if (query->target != index->target) continue;
            const double per_cell = SK_MAX(PER_CELL, 1.5 * query->enough), lookers = kind->count;
            side = SK_MAX(side, SK_MIN(sqrt(per_cell * each), 1.999 * sqrt((double)query->range.longest2)));
            if (!sk_is_empty(query->nearest)) {
                in_list += lookers;
                in_grid += lookers * (query->enough ? COUNTING_COST : NEAREST_COST);
            }
            if (!sk_is_empty(query->neighbours)) {
                in_list += lookers * (1 - NEIGHBOUR_COST * SK_MIN(SK_PI * query->range.longest2 / area, 1));
                in_grid += lookers * (NEIGHBOURS_COST + LANE_COST * width);
            }
        }
    index->most_listed = in_list * SK_MOST_LISTED > in_grid ? (int)(in_grid / in_list) : SK_MOST_LISTED;
    index->listed = count <= index->most_listed;
    return side;
}

static void build(sk_index *index, const sk_lanes *lanes, int count) {
    const sk_space *space = &lanes->world->match.plan->space;
    const double side = choose_shape(index, lanes->world->match.plan, lanes->width, count);
    index->built_for = count;
    index->count = 0;
    if (index->listed) {
        index->grid.cols = index->grid.rows = 1;
        for (int place = 0; place < index->most_listed; place++) index->places[place] = place;
        index->x = index->list[0];
        index->y = index->list[1];
        index->slot = index->list[2];
    } else {
        sk_grid_reset(&index->grid, space, side,
                      lanes->world->match.births ? lanes->kind->count : lanes->packed);
        index->x = sk_place_x(index->grid.buckets, 0);
        index->y = sk_place_y(index->grid.buckets, 0);
        index->slot = (uint32_t *)sk_place_slot(index->grid.buckets, 0);
    }
    for (int i = 0; i < lanes->packed; i++) {
        const int lane = index->listed ? lanes->lane_of[lanes->members[i]] - lanes->first_lane : i;
        if (belongs(index, lanes, lane)) add(index, lanes, lane);
    }
}

void sk_index_build(sk_index *indexes, const sk_lanes *lanes) {
    const sk_plan *plan = lanes->world->match.plan;
    for (int target = lanes->k; target < SK_MOST_TARGETS; target += SK_CORPSES) {
        sk_index *index = &indexes[target];
        index->target = target;
        index->sought = false;
        for (int q = 0; q < plan->query_count; q++) index->sought |= plan->queries[q].target == target;
        if (index->sought)
            build(index, lanes,
                  target == lanes->k ? lanes->world->status.count[target][SK_ALIVE] : lanes->corpses);
    }
}

static bool fits(const sk_index *index) {
    if (index->listed) return index->count <= index->most_listed;
    return 4 * index->count > 3 * index->most_listed && index->count / CHANGED < index->built_for &&
           index->count > index->built_for / CHANGED;
}

void sk_index_update(sk_index *indexes, const sk_lanes *lanes, int shares) {
    sk_index *living = &indexes[lanes->k], *corpses = living + SK_CORPSES;
    for (int adding = 0; adding < 2; adding++) /* so that nothing leaves a list that has overflowed */
        for (sk_share *share = lanes->shares; share < lanes->shares + shares; share++) {
            const int *movers = (const int *)share->movers.data;
            for (size_t i = 0; i < share->movers.size / sizeof *movers; i++) {
                const int lane = movers[i];
                int *cell = (int *)sk_lanes_at(lanes, lane, SK_CELL_ROW);
                if (!adding && *cell)
                    take_out(*cell > 0 ? living : corpses, lanes, abs(*cell),
                             (int)*sk_lanes_at(lanes, lane, SK_PLACE_ROW));
                *cell = 0;
                if (adding && living->sought && belongs(living, lanes, lane))
                    add(living, lanes, lane);
                else if (adding && corpses->sought && belongs(corpses, lanes, lane))
                    add(corpses, lanes, lane);
            }
            if (adding) share->movers.size = 0;
        }
    if (living->sought && !fits(living)) build(living, lanes, living->count);
    if (corpses->sought && !fits(corpses)) build(corpses, lanes, corpses->count);
}
