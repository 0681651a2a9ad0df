#include "cpu/index.h"

#include <stdlib.h>

/* These only steer speed. Each was set by measurement. */
enum { CHANGED = 3 }; /* cells are sized again when the count has changed by this factor */
/* What a search of the grid costs, in comparisons with a listed thing. */
enum { NEAREST_COST = 120, COUNTING_COST = 176 };
/* The same for neighbours: for a search, for each lane of a vector, since lists gain more by width, and for
 * each found. */
enum { NEIGHBOURS_COST = 128, LANE_COST = 24, NEIGHBOUR_COST = 24 };
/* Stripes need a vector this wide, and this many things in each world. Making them costs as much as some
 * lookers. */
enum { STRIPES_WIDTH = 16, STRIPES_THINGS = 8, STRIPING_COST = 8 };
/* What they cost for each thing, and for each that is in a looker's box. */
#define STRIPED_COST 0.15
#define BOXED_COST 3.5
/* The same for ranks: for a listed thing, and for a search of the grid. */
enum { LISTED_RANK_COST = 3, RANKING_COST = 240 };
/* The same for a thing in a crowded cell, and for a tree: to search it, and to build it for one thing. */
enum { CROWD_COST = 16, TREE_COST = 1200, BUILDING_COST = 250 };
#define PER_CELL 4.0
#define MOST_PER_CELL 5.0
/* However short the ranges, there are no more cells than this for each thing, or for each looker. */
#define CELLS_FOR_EACH 1.0

#define MOVERS_AHEAD ((size_t)8)

/* A search may read this many places beyond the lists. */
enum { SLACK = 64 };

static bool belongs(const sk_index *index, const sk_lanes *lanes, int lane) {
    return sk_target_of(lanes->group->plan, lanes->k, sk_lanes_state(lanes, lane), 0) == index->target;
}

/* Moves `count` things of a list by one place. Only those that act are told their new places. */
static void shift_list(sk_index *index, const sk_lanes *lanes, int from, int to, int count) {
    uint32_t *rows[] = {index->x, index->y, index->slot};
    for (int row = 0; count && row < SK_COUNT(rows); row++)
        memmove(rows[row] + to, rows[row] + from, (size_t)count * sizeof **rows);
    for (int place = to; lanes->kind->acts && place < to + count; place++)
        *sk_lanes_at(lanes, lanes->lane_of[index->slot[place]] - lanes->first_lane, SK_PLACE_ROW) =
            (uint32_t)place;
}

/* Where a slot is in a list, or would be. */
static int place_in_list(const sk_index *index, int first, int count, int slot) {
    if (!count || (int)index->slot[first + count - 1] < slot) return first + count;
    for (; count > 1; count -= count / 2)
        first += (int)index->slot[first + count / 2 - 1] < slot ? count / 2 : 0;
    return first;
}

/* A list that is full only counts, and must then be built again. */
static void add(sk_index *index, const sk_lanes *lanes, int lane) {
    const sk_state self = sk_lanes_state(lanes, lane);
    const int slot = sk_lanes_slot(lanes, lane), world = sk_group_world(lanes->group, slot);
    const int cell = sk_index_cell(sk_index_cells(index, lanes->group), true, slot, *self.x, *self.y);
    const int first = world * index->room;
    int place = first + index->counts[world]++;
    index->count++;
    index->changed[world] = true;
    if (!index->listed) {
        place = sk_grid_add(&index->grid, abs(cell), *self.x, *self.y, slot, lane);
    } else if (index->counts[world] > index->room) {
        index->overflowed = true;
    } else {
        const int end = place;
        place = place_in_list(index, first, end - first, slot);
        shift_list(index, lanes, place, place + 1, end - place);
        index->x[place] = *self.x;
        index->y[place] = *self.y;
        index->slot[place] = (uint32_t)slot;
    }
    *sk_lanes_at(lanes, lane, SK_CELL_ROW) = (uint32_t)cell;
    *sk_lanes_at(lanes, lane, SK_PLACE_ROW) = (uint32_t)place;
}

static void take_out(sk_index *index, const sk_lanes *lanes, int lane, int cell) {
    const int slot = sk_lanes_slot(lanes, lane), world = sk_group_world(lanes->group, slot);
    const int first = world * index->room, count = index->counts[world]--;
    index->count--;
    index->changed[world] = true;
    if (index->listed) {
        const int place = place_in_list(index, first, count, slot);
        shift_list(index, lanes, place + 1, place, first + count - 1 - place);
        return;
    }
    const uint32_t place = *sk_lanes_at(lanes, lane, SK_PLACE_ROW);
    const int moved = sk_grid_remove(&index->grid, cell, (int)place);
    if (moved != SK_NONE) *sk_lanes_at(lanes, moved, SK_PLACE_ROW) = place;
}

/* What the searches for a target ask of its index, in one world. */
typedef struct {
    double side, each;                  /* of a cell; and the area for each thing */
    double in_list, in_grid;            /* their cost for each thing listed, and in all */
    double striping_saves;              /* of `in_list` */
    double for_nearest, for_neighbours; /* searches in a tick */
} demand;

/* A search for ranks reads as many cells as any of a vector's lookers needs. So a whole number of cells
 * should just span its reach. */
static double side_for_ranks(const sk_query *query, double each) {
    const double span =
        2 * sqrt((double)SK_MIN(query->range.longest2, sk_ranking_reach2((float)each, query->ranked)));
    return span / (SK_MAX(ceil(span / sqrt(MOST_PER_CELL * each)), 1) - 0.03);
}

/* For each listed thing. The worlds of a vector take turns. */
static double striped_cost(const sk_space *space, const sk_query *query, double lookers) {
    const double span = 2 * sqrt((double)query->nearest_range.longest2);
    const double boxed =
        SK_MIN(span / space->width + 1.0 / 32, 1) * SK_MIN(span / space->height + 1.0 / 32, 1);
    return (lookers + STRIPES_WIDTH) * (STRIPED_COST + BOXED_COST * boxed);
}

/* A search for the nearest reads at least half a cell in every direction. That should usually settle it: by
 * holding the nearest thing and enough to fill a density sense, or by covering all that matters. */
static demand demand_on(const sk_index *index, const sk_lanes *kinds) {
    const sk_plan *plan = kinds->group->plan;
    const double worlds = kinds->group->running, area = plan->space.width * plan->space.height;
    const double each = area / SK_MAX(index->count / worlds, 1);
    demand all = {.each = each};
    for (int k = 0; k < plan->kind_count; k++)
        for (int q = plan->kinds[k].queries.first; q < plan->kinds[k].contacts.end; q++) {
            const sk_query *query = &plan->queries[q];
            if (query->target != index->target) continue;
            const double per_cell = SK_MAX(PER_CELL, 1.5 * query->enough),
                         lookers = SK_MAX(kinds[k].living / worlds, 1);
            const double side = SK_MIN(sqrt(per_cell * each), 1.999 * sqrt((double)query->range.longest2));
            all.side = SK_MAX(all.side, query->ranked ? side_for_ranks(query, each) : side);
            if (!sk_is_empty(query->nearest)) {
                all.for_nearest += lookers;
                all.in_list += lookers;
                all.striping_saves += lookers - striped_cost(&plan->space, query, lookers);
                all.in_grid += lookers * (query->enough ? COUNTING_COST : NEAREST_COST);
            }
            if (query->ranked) {
                all.for_neighbours += lookers;
                all.in_list += lookers * LISTED_RANK_COST;
                all.in_grid += lookers * RANKING_COST;
            } else if (!sk_is_empty(query->neighbours)) {
                all.for_neighbours += lookers;
                all.in_list +=
                    lookers * (1 - NEIGHBOUR_COST * SK_MIN(SK_PI * query->range.longest2 / area, 1));
                all.in_grid += lookers * (NEIGHBOURS_COST + LANE_COST * kinds->width);
            }
        }
    return all;
}

static void lay_out_lists(sk_index *index, int worlds) {
    sk_sieve *sieve = &index->sieve;
    sieve->pairs = SK_ROUND_UP(index->room / 2, 16);
    const size_t places = (size_t)worlds * (size_t)index->room + SLACK,
                 pairs = index->sifted ? (size_t)worlds * (size_t)sieve->pairs + SLACK : 0;
    index->stripe_words = index->striped ? (index->room + 31) / 32 : 0;
    const size_t words = (size_t)worlds * (size_t)index->stripe_words;
    index->stripes = sk_buffer_reuse(&index->memory, words * sizeof(sk_stripes) +
                                                         pairs * 2 * (sizeof(sk_packed) + sizeof(int)) +
                                                         places * 3 * sizeof(int));
    sieve->things = (sk_packed *)(index->stripes + words);
    sieve->x = (int *)(sieve->things + 2 * pairs);
    sieve->y = sieve->x + pairs;
    index->x = (uint32_t *)(sieve->y + pairs);
    index->y = index->x + places;
    index->slot = index->y + places;
    index->grid.cols = index->grid.rows = 1;
}

static void lay_out_grid(sk_index *index, const sk_lanes *lanes, demand asked) {
    const sk_group *group = lanes->group;
    const sk_space *space = &group->plan->space;
    const double cells = CELLS_FOR_EACH * SK_MAX((double)index->count / group->running,
                                                 asked.for_nearest + asked.for_neighbours);
    sk_grid_reset(&index->grid, space, SK_MAX(asked.side, sqrt(space->width * space->height / cells)),
                  group->count, (int)SK_MIN(cells, INT32_MAX),
                  group->worlds[0]->setup.births ? lanes->kind->count : lanes->packed);
    index->x = (uint32_t *)index->grid.buckets;
    index->y = index->x + SK_BUCKET_SIZE;
    index->slot = (uint32_t *)index->grid.notes;
}

/* Chooses between lists and a grid by the counts, which must be right, and then fills the index. */
static void build(sk_index *index, const sk_lanes *kinds, int k) {
    const sk_lanes *lanes = &kinds[k];
    const sk_group *group = lanes->group;
    const demand asked = demand_on(index, kinds);
    const bool stripes_pay = lanes->width >= STRIPES_WIDTH && asked.striping_saves > STRIPING_COST &&
                             index->count >= STRIPES_THINGS * group->running;
    index->room = SK_ROUND_UP(SK_MIN(lanes->kind->count, SK_MOST_LISTED), 4);
    index->most_listed = asked.in_list * SK_MOST_LISTED > asked.in_grid ? (int)(asked.in_grid / asked.in_list)
                                                                        : SK_MOST_LISTED;
    const bool are_few = index->count <= index->most_listed * group->running;
    index->overflowed = false;
    for (int w = 0; w < group->count; w++) {
        index->overflowed |= are_few && index->counts[w] > index->room;
        index->counts[w] = 0;
        index->changed[w] = true;
    }
    index->listed = are_few && !index->overflowed;
    index->striped = index->listed && stripes_pay;
    index->grid.shift = group->plan->space.walls;
    index->sifted = index->listed && asked.for_neighbours > 0;
    if (index->listed)
        lay_out_lists(index, group->count);
    else
        lay_out_grid(index, lanes, asked);
    index->built_for = index->count;
    index->area_each = (float)asked.each;
    index->count = 0;
    for (int i = 0; i < lanes->packed; i++) {
        const int lane = index->listed ? lanes->lane_of[lanes->members[i]] - lanes->first_lane : i;
        if (belongs(index, lanes, lane)) add(index, lanes, lane);
    }
}

static void count_things(sk_index *index, const sk_lanes *lanes) {
    const sk_group *group = lanes->group;
    const bool are_corpses = index->target >= SK_CORPSES;
    for (int w = 0; w < group->count; w++)
        index->counts[w] =
            are_corpses || group->retired[w] ? 0 : group->worlds[w]->status.count[lanes->k][SK_ALIVE];
    for (int lane = 0; are_corpses && lane < lanes->packed; lane++)
        index->counts[sk_group_world(group, sk_lanes_slot(lanes, lane))] += belongs(index, lanes, lane);
    index->count = are_corpses ? lanes->corpses : sk_group_alive(group, lanes->k);
}

void sk_index_build(sk_index *indexes, const sk_lanes *kinds, int k) {
    const sk_plan *plan = kinds->group->plan;
    for (int target = k; target < SK_MOST_TARGETS; target += SK_CORPSES) {
        sk_index *index = &indexes[target];
        index->target = target;
        index->sought = index->sifted = index->striped = false;
        for (int q = 0; q < plan->query_count; q++) index->sought |= plan->queries[q].target == target;
        if (!index->sought) continue;
        count_things(index, &kinds[k]);
        build(index, kinds, k);
    }
}

static bool fits(const sk_index *index, int worlds) {
    if (index->listed) return !index->overflowed && index->count <= index->most_listed * worlds;
    return (index->overflowed || 4 * (int64_t)index->count > 3 * (int64_t)index->most_listed * worlds) &&
           index->count / CHANGED < index->built_for && index->count > index->built_for / CHANGED;
}

static void fetch_bucket(const sk_grid *grid, int bucket) {
    __builtin_prefetch(&grid->buckets[bucket], 1);
    __builtin_prefetch(&grid->notes[bucket], 1);
}

/* Starts to fetch the rows of a mover far ahead, and the cell that a nearer one leaves or enters. */
static void fetch_ahead(const sk_index *living, const sk_lanes *lanes, const int *movers, size_t left,
                        bool adding) {
    if (left > 2 * MOVERS_AHEAD) {
        const int lane = movers[2 * MOVERS_AHEAD];
        for (int row = 0; row <= SK_LANE_ROWS + SK_Y_ROW; row++)
            __builtin_prefetch(sk_lanes_at(lanes, lane, row));
        __builtin_prefetch(sk_lanes_state(lanes, lane).status);
    }
    if (left <= MOVERS_AHEAD) return;
    const int lane = movers[MOVERS_AHEAD], cell = (int)*sk_lanes_at(lanes, lane, SK_CELL_ROW);
    const sk_state self = sk_lanes_state(lanes, lane);
    fetch_bucket(&living->grid, adding ? sk_index_cell(sk_index_cells(living, lanes->group), true,
                                                       sk_lanes_slot(lanes, lane), *self.x, *self.y)
                                       : SK_MAX(cell, 0));
}

void sk_index_update(sk_index *indexes, const sk_lanes *kinds, int k, int shares) {
    const sk_lanes *lanes = &kinds[k];
    sk_index *living = &indexes[k], *corpses = living + SK_CORPSES;
    for (int adding = 0; adding < 2; adding++) /* so that nothing leaves a list that has overflowed */
        for (sk_share *share = lanes->shares; share < lanes->shares + shares; share++) {
            const int *movers = (const int *)share->movers.data;
            for (size_t i = 0, count = share->movers.size / sizeof *movers; i < count; i++) {
                if (sk_index_is_far(living)) fetch_ahead(living, lanes, movers + i, count - i, adding);
                const int lane = movers[i];
                int *cell = (int *)sk_lanes_at(lanes, lane, SK_CELL_ROW);
                if (!adding && *cell) take_out(*cell > 0 ? living : corpses, lanes, lane, abs(*cell));
                *cell = 0;
                if (adding && living->sought && belongs(living, lanes, lane))
                    add(living, lanes, lane);
                else if (adding && corpses->sought && belongs(corpses, lanes, lane))
                    add(corpses, lanes, lane);
            }
            if (adding) share->movers.size = 0;
        }
    if (living->sought && !fits(living, lanes->group->running)) build(living, kinds, k);
    if (corpses->sought && !fits(corpses, lanes->group->running)) build(corpses, kinds, k);
}

/* It assumes that the lookers are where the things are. */
static bool wants_tree(const sk_index *index, const sk_lanes *kinds) {
    if (!index->sought || index->listed) return false;
    const double saving =
        2.0 * CROWD_COST * (double)index->grid.crowding / SK_MAX(index->count, 1) - TREE_COST;
    return saving > 0 && saving * demand_on(index, kinds).for_nearest * kinds->group->running >
                             (double)BUILDING_COST * index->count;
}

void sk_index_build_trees(sk_index *indexes, const sk_lanes *kinds, int k) {
    for (sk_index *index = &indexes[k]; index <= &indexes[k + SK_CORPSES]; index += SK_CORPSES) {
        index->has_tree = wants_tree(index, kinds);
        if (index->has_tree) sk_tree_build(&index->tree, &index->grid, kinds->group->count, index->count);
    }
}

void sk_index_free(sk_index *index) {
    sk_buffer_free(&index->grid.memory);
    sk_buffer_free(&index->tree.memory);
    sk_buffer_free(&index->memory);
}
