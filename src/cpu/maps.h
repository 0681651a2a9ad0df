/* sk_maps_advance in vectors along each row. */
#ifndef SK_CPU_MAPS_H
#define SK_CPU_MAPS_H

#include "world/maps.h"

/* For all of a row but its ends. Its last vector overlaps the one before. The two flags are constants. */
SK_RULE void sk_map_advance_row(const sk_tick *tick, const sk_map_plan *map, sk_draw luck, int row,
                                bool grows, bool sprouts) {
    const sk_plan *plan = tick->plan;
    const sk_map_rates rates = map->rates;
    const int now = tick->status->tick, cols = map->cols, first_cell = row * cols;
    const int down = plan->space.walls ? 0 : (map->rows - 1) * cols;
    const float *here = sk_map_plane(plan, tick->maps, map, now) + first_cell,
                *above = here + (row ? -cols : down), *below = here + (row + 1 < map->rows ? cols : -down),
                *capacity = sk_soil_row(plan, map->capacity, row),
                *fertility = sk_soil_row(plan, map->fertility, row);
    float *next = sk_map_plane(plan, tick->maps, map, now + 1) + first_cell;
    for (int from = 1; from < cols - 1; from += SK_WIDTH) {
        const ptrdiff_t first = SK_MIN(from, cols - 1 - SK_WIDTH);
        const int cell = first_cell + (int)first;
        SK_VECTORISE for (int i = 0; i < SK_WIDTH; i++) {
            const ptrdiff_t col = first + i;
            const sk_levels near = {here[col], here[col - 1], here[col + 1], above[col], below[col]};
            float level = sk_level_spread(&rates, near);
            if (grows) level = sk_level_grow(&rates, level, capacity[col], fertility[col]);
            if (sprouts)
                level = sk_level_sprout(&rates, level, near, capacity[col], fertility[col], luck, cell + i);
            next[col] = level;
        }
    }
}

/* Each of `threads` takes a band of each map's rows. */
static void sk_maps_advance_rows(const sk_tick *tick, int thread, int threads) {
    for (int m = 0; m < tick->plan->map_count; m++) {
        const sk_map_plan *map = &tick->plan->maps[m];
        if (!map->changes) continue;
        const sk_draw luck = map->sprouts ? sk_map_luck(tick, m) : (sk_draw){{0}};
        const bool is_narrow = map->cols < SK_WIDTH + 2;
        for (int row = map->rows * thread / threads; row < map->rows * (thread + 1) / threads; row++) {
            for (int col = 0; col < map->cols; col += is_narrow ? 1 : map->cols - 1)
                sk_map_advance_cell(tick, map, luck, col, row);
            if (is_narrow) continue;
            if (map->grows && map->sprouts)
                sk_map_advance_row(tick, map, luck, row, true, true);
            else if (map->grows)
                sk_map_advance_row(tick, map, luck, row, true, false);
            else if (map->sprouts)
                sk_map_advance_row(tick, map, luck, row, false, true);
            else
                sk_map_advance_row(tick, map, luck, row, false, false);
        }
    }
}

#endif
