#include "world/ground.h"

#include "config/levels.h"
#include "core/memory.h"
#include "world/maps.h"

static int cells_of(const sk_map_plan *map) {
    return map->cols * map->rows;
}

/* Returns where `count` more floats begin. */
static int extend(sk_plan *plan, int count) {
    plan->ground_words += count;
    plan->ground = sk_resize(plan->ground, (size_t)plan->ground_words, sizeof *plan->ground);
    return plan->ground_words - count;
}

static void add_levels(sk_plan *plan, const sk_scenario *scenario, bool changing) {
    for (int m = 0; m < plan->map_count; m++) {
        sk_map_plan *map = &plan->maps[m];
        if (map->changes != changing) continue;
        map->first = extend(plan, cells_of(map));
        sk_levels_make(scenario, &scenario->maps[m], plan->ground + map->first);
    }
}

/* `scale` in each cell of `map`, times the level there of the map `from`, unless that is SK_NONE. */
static sk_soil add_soil(sk_plan *plan, const sk_map_plan *map, int from, double scale) {
    const int count = from == SK_NONE ? map->cols : cells_of(map);
    const sk_soil soil = {extend(plan, count), from == SK_NONE ? 0 : map->cols};
    float *values = plan->ground + soil.first;
    if (from != SK_NONE) {
        const sk_map_plan *source = &plan->maps[from];
        sk_levels_resample(plan->ground + source->first, source->cols, source->rows, values, map->cols,
                           map->rows);
    }
    for (int i = 0; i < count; i++) values[i] = (float)scale * (from == SK_NONE ? 1 : values[i]);
    return soil;
}

static void add_shares(sk_plan *plan, sk_map_plan *map) {
    map->shares = extend(plan, cells_of(map));
    const float *levels = plan->ground + map->first;
    double total = 0, sum = 0;
    for (int cell = 0; cell < cells_of(map); cell++) total += levels[cell];
    for (int cell = 0; cell < cells_of(map); cell++) {
        sum += levels[cell];
        plan->ground[map->shares + cell] = total > 0 ? (float)(sum / total) : 1;
    }
}

/* The least power of 2 in which the bites of all grazers, in one cell, still fit an int. */
static float bite_unit(const sk_plan *plan, const sk_scenario *scenario, int m) {
    double all = 0;
    for (int k = 0; k < plan->kind_count; k++)
        for (int g = 0; g < scenario->kinds[k].grazing_count; g++)
            if (scenario->kinds[k].grazings[g].map == m)
                all += scenario->kinds[k].grazings[g].bite * SK_MAX(plan->kinds[k].count, 1);
    int exponent;
    frexp(all, &exponent);
    return ldexpf(1, exponent - 30);
}

static sk_map_plan map_of(const sk_map *map) {
    const double kept = 1 - map->fade;
    return (sk_map_plan){.cols = map->cols,
                         .rows = map->rows,
                         .changes = sk_map_changes(map),
                         .grows = map->growth > 0 || map->regrowth > 0,
                         .sprouts = map->sprout > 0 || map->sprout_beside > 0,
                         .visit_words = map->is_grazed   ? SK_BITES + 1
                                        : map->is_marked ? SK_MARKS + 1
                                                         : 0,
                         .rates = {(float)(kept * (1 - map->spread)), (float)(kept * map->spread / 4),
                                   (float)map->growth, (float)map->regrowth, (float)map->sprout,
                                   (float)map->sprout_beside}};
}

void sk_ground_plan(sk_plan *plan, const sk_scenario *scenario) {
    plan->map_count = scenario->map_count;
    for (int m = 0; m < plan->map_count; m++) plan->maps[m] = map_of(&scenario->maps[m]);
    add_levels(plan, scenario, true);
    plan->level_words = plan->ground_words;
    plan->map_words = 2 * plan->level_words;
    add_levels(plan, scenario, false);
    for (int k = 0; k < plan->kind_count; k++) plan->kinds[k].home_map = SK_NONE;
    for (int m = 0; m < plan->map_count; m++) {
        const sk_map *given = &scenario->maps[m];
        sk_map_plan *map = &plan->maps[m];
        map->visits = plan->map_words;
        plan->map_words += map->visit_words * cells_of(map);
        if (given->is_grazed) map->bite_unit = bite_unit(plan, scenario, m);
        if (map->grows || map->sprouts) {
            map->capacity = add_soil(plan, map, given->capacity_from, given->capacity);
            map->fertility = add_soil(plan, map, given->fertility_from, 1);
        }
        if (given->grows) add_shares(plan, map);
        for (int k = 0; k < plan->kind_count; k++)
            if (given->grows >> k & 1) plan->kinds[k].home_map = m;
    }
}

void sk_maps_begin(const sk_plan *plan, uint32_t *words) {
    uint32_t *maps = sk_maps_of(plan, words);
    for (int word = 0; word < plan->map_words; word++) maps[word] = sk_maps_first_word(plan, word);
}

void sk_maps_carry(const sk_plan *plan, uint32_t *words, int ticks) {
    uint32_t *even = sk_maps_of(plan, words), *odd = even + plan->level_words;
    if (ticks & 1) memcpy(even, odd, (size_t)plan->level_words * sizeof *even);
    memset(odd, 0, (size_t)plan->level_words * sizeof *odd);
}
