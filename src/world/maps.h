/* Maps: grids of levels over a world. A kind's scent is one of them.
 *
 * A map that never changes lies only in the plan's ground. The others lie in the world's words, after its
 * rows: first a plane of levels for even ticks, then one for odd ticks, and then the visits to their cells.
 *
 * A tick only reads its own plane. While creatures decide, the backend fills the next tick's plane from that
 * one (sk_maps_advance), and those that mark or graze a cell announce it (sk_map_visit). While they act, the
 * last of them to leave a cell changes its next level for all (sk_map_leave). So maps need no barrier of
 * their own, and only one pass over their cells. */
#ifndef SK_WORLD_MAPS_H
#define SK_WORLD_MAPS_H

#include "world/block.h"

/* The words of a cell's visits. SK_VISITORS is negative, and counts up to 0 as the visitors leave. Only a map
 * that is grazed has SK_BITES. */
enum { SK_VISITORS, SK_MARKS, SK_BITES };

/* Marks are summed as whole numbers of this, so that the sum has no order. Bites have their map's unit. */
#define SK_MARK_UNIT 0x1p-7f
/* A level below this becomes 0, long before it would be subnormal and slow. */
#define SK_LEAST_LEVEL 0x1p-30f

/* Where a changing map has its levels (rows, cols) after this many ticks. `maps` is a world's. */
SK_RULE float *sk_map_plane(const sk_plan *plan, uint32_t *maps, const sk_map_plan *map, int ticks) {
    return (float *)maps + (ticks & 1) * plan->level_words + map->first;
}

/* The same for any map. */
SK_RULE const float *sk_map_levels(const sk_plan *plan, uint32_t *maps, const sk_map_plan *map, int ticks) {
    return map->changes ? sk_map_plane(plan, maps, map, ticks) : plan->ground + map->first;
}

SK_RULE const float *sk_world_levels(const sk_world *world, int map) {
    const sk_plan *plan = world->setup.plan;
    return sk_map_levels(plan, sk_maps_of(plan, world->state.x), &plan->maps[map], world->status.tick);
}

/* A map's levels in lane i's world, as the tick began. */
SK_RULE const float *sk_levels_for(const sk_block *b, const sk_map_plan *map, ptrdiff_t i) {
    return sk_map_levels(b->tick.plan, sk_maps_for(b, i), map, sk_now(b));
}

/* A word of a new world's maps. */
SK_RULE uint32_t sk_maps_first_word(const sk_plan *plan, int word) {
    return word < plan->level_words ? sk_bits(plan->ground[word]) : 0;
}

/* The column or row of a coordinate. */
SK_RULE int sk_map_along(uint32_t coordinate, int walls, int cells) {
    return (int)((uint64_t)(coordinate << walls) * (uint32_t)cells >> 32);
}

/* The cell that lane i stands in. */
SK_RULE int sk_cell_under(const sk_block *b, const sk_map_plan *map, ptrdiff_t i) {
    const int walls = b->tick.plan->space.walls;
    return sk_map_along(sk_self(b).y[i], walls, map->rows) * map->cols +
           sk_map_along(sk_self(b).x[i], walls, map->cols);
}

/* A coordinate within a column or a row, from a random word. The margin makes up for the rounded width. */
SK_RULE uint32_t sk_map_pick_along(int cell, int cells, int walls, uint32_t word) {
    const uint32_t width = UINT32_MAX / (uint32_t)cells, margin = (uint32_t)cells;
    const sk_extent within = {(uint32_t)cell * width + margin, width - margin};
    return sk_extent_pick(within, word) >> walls;
}

/* A cell of a map that things grow in, with a chance in proportion to its level. */
SK_RULE int sk_map_pick(const sk_plan *plan, const sk_map_plan *map, uint32_t word) {
    const float *shares = plan->ground + map->shares, drawn = sk_random_unit(word);
    int first = 0;
    SK_UNROLL_ON_GPU(1)
    for (int last = map->cols * map->rows - 1; first < last;) {
        const int middle = (first + last) >> 1;
        if (shares[middle] > drawn)
            last = middle;
        else
            first = middle + 1;
    }
    return first;
}

/* The levels in a cell and in the four beside it. A cell at a wall is its own neighbour there, so no level is
 * lost. */
typedef struct {
    float here, left, right, above, below;
} sk_levels;

SK_RULE sk_levels sk_map_around(const sk_plan *plan, const sk_map_plan *map, const float *levels, int col,
                                int row) {
    const int cols = map->cols, wraps = !plan->space.walls;
    const int across = wraps * (cols - 1), down = wraps * (map->rows - 1) * cols;
    const float *at = levels + (ptrdiff_t)row * cols + col;
    const sk_levels near = {*at, at[col ? -1 : across], at[col + 1 < cols ? 1 : -across],
                            at[row ? -cols : down], at[row + 1 < map->rows ? cols : -down]};
    return near;
}

/* A cell's next level comes from these steps, in this order. */
SK_RULE float sk_level_spread(const sk_map_rates *rates, sk_levels near) {
    const float level =
        rates->stays * near.here + rates->spreads * ((near.left + near.right) + (near.above + near.below));
    return sk_pick(level < SK_LEAST_LEVEL, 0, level);
}

/* Beverton and Holt's form of logistic growth, which never overshoots. */
SK_RULE float sk_level_grow(const sk_map_rates *rates, float level, float capacity, float fertility) {
    const float gain = rates->growth * fertility * level;
    const float grown = sk_most(level + (capacity - level) * (gain / sk_most(capacity + gain, 0x1p-100f)), 0);
    return sk_most(grown, sk_least(grown + rates->regrowth * fertility, capacity));
}

/* Philox for every cell would cost more than all else in a tick, so it only keys a hash of the cell. */
SK_RULE sk_draw sk_map_luck(const sk_tick *tick, int map) {
    return sk_random_draw(tick->keys->regrowing[0], tick->keys->generation, tick->status->tick, -1 - map, 0);
}

SK_RULE float sk_level_sprout(const sk_map_rates *rates, float level, sk_levels near, float capacity,
                              float fertility, sk_draw luck, int cell) {
    const float beside = sk_most(sk_most(near.left, near.right), sk_most(near.above, near.below));
    const float chance = rates->sprout + sk_pick(2 * beside > capacity, rates->sprout_beside * fertility, 0);
    const uint32_t word = sk_scramble(sk_scramble((uint32_t)cell + luck.word[0]) ^ luck.word[1]);
    return sk_pick((float)(int32_t)(word >> 1) * 0x1.fffffep-32f < chance, sk_most(level, capacity), level);
}

SK_RULE const float *sk_soil_row(const sk_plan *plan, sk_soil soil, int row) {
    return plan->ground + soil.first + (ptrdiff_t)row * soil.stride;
}

SK_RULE void sk_map_advance_cell(const sk_tick *tick, const sk_map_plan *map, sk_draw luck, int col,
                                 int row) {
    const sk_plan *plan = tick->plan;
    const int now = tick->status->tick, cell = row * map->cols + col;
    const sk_levels near = sk_map_around(plan, map, sk_map_plane(plan, tick->maps, map, now), col, row);
    float level = sk_level_spread(&map->rates, near);
    if (map->grows || map->sprouts) {
        const float capacity = sk_soil_row(plan, map->capacity, row)[col],
                    fertility = sk_soil_row(plan, map->fertility, row)[col];
        if (map->grows) level = sk_level_grow(&map->rates, level, capacity, fertility);
        if (map->sprouts) level = sk_level_sprout(&map->rates, level, near, capacity, fertility, luck, cell);
    }
    sk_map_plane(plan, tick->maps, map, now + 1)[cell] = level;
}

/* Fills the next tick's levels, as worker `rank` among `size`. cpu/maps.h does the same in vectors. */
SK_RULE void sk_maps_advance(const sk_tick *tick, int rank, int size) {
    SK_UNROLL_ON_GPU(1)
    for (int m = 0; m < tick->plan->map_count; m++) {
        const sk_map_plan *map = &tick->plan->maps[m];
        if (!map->changes) continue;
        sk_draw luck = {{0, 0, 0, 0}};
        if (map->sprouts) luck = sk_map_luck(tick, m);
        SK_UNROLL_ON_GPU(1)
        for (int cell = rank; cell < map->cols * map->rows; cell += size)
            sk_map_advance_cell(tick, map, luck, cell % map->cols, cell / map->cols);
    }
}

SK_RULE int *sk_visits_to(const sk_block *b, const sk_map_plan *map, ptrdiff_t i, int cell) {
    return (int *)sk_maps_for(b, i) + map->visits + (ptrdiff_t)cell * map->visit_words;
}

/* While it decides, lane i adds to the SK_MARKS or SK_BITES of its cell. The lane must then call sk_map_leave
 * before it moves. */
SK_RULE void sk_map_visit(const sk_block *b, const sk_map_plan *map, ptrdiff_t i, int what, int units) {
    int *visits = sk_visits_to(b, map, i, sk_cell_under(b, map, i));
    sk_atomic_add(visits + SK_VISITORS, -1);
    sk_atomic_add(visits + what, units);
}

/* Ends lane i's visit to its cell. Returns the share of a bite that each grazer of that cell gets. */
SK_RULE float sk_map_leave(const sk_block *b, const sk_map_plan *map, ptrdiff_t i) {
    const int cell = sk_cell_under(b, map, i);
    int *visits = sk_visits_to(b, map, i, cell);
    float *next = sk_map_plane(b->tick.plan, sk_maps_for(b, i), map, sk_now(b) + 1) + cell;
    const bool is_grazed = map->visit_words > SK_BITES;
    const float level = *next, wanted = is_grazed ? (float)visits[SK_BITES] * map->bite_unit : 0;
    if (sk_atomic_count_off(visits + SK_VISITORS) == 0) {
        *next = sk_most(level - wanted, 0) + (float)visits[SK_MARKS] * SK_MARK_UNIT;
        visits[SK_MARKS] = 0;
        if (is_grazed) visits[SK_BITES] = 0;
    }
    return wanted > level ? level / wanted : 1;
}

#endif
