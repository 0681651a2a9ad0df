#include "config/maps.h"

#include "config/assembly.h"
#include "config/levels.h"
#include "config/part.h"
#include "config/time_step.h"
#include "core/memory.h"
#include "core/text.h"

#include <string.h>

enum { USUAL_CELLS = 40 };

#define KEY(field) SK_KEY(sk_map, field)
#define VALUES(field) #field, offsetof(sk_map, field##_json), SK_VALUES, NULL, 0, 0
#define LEVEL SK_MOST_LEVEL

/* clang-format off */
static const sk_setting map_keys[] = {
    {KEY(name), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The map's name in senses, `grazes` and other maps", NULL},
    {KEY(cells), SK_INT, "0", 0, SK_MOST_MAP_CELLS, 0, "Cells along the world's longer side; 0 takes the grid of `file` or of the rows of `initial`, or else 40", NULL},
    {VALUES(initial), 0, "The starting level: a number, or a list of rows of numbers; by default 0", NULL},
    {KEY(file), SK_TEXT, NULL, 0, SK_JSON_MOST_BYTES, 0, "In place of `initial`: a PGM image, which is stretched over the world. A stored config holds the image itself", NULL},
    {KEY(noise), SK_REAL, NULL, SK_SMALL, SK_BIG, 0, "In place of `initial`: random hills about this many pixels apart", NULL},
    {KEY(noise_octaves), SK_INT, "3", 1, 12, 0, "Layers of hills, each half as wide and half as high as the last", NULL},
    {KEY(noise_seed), SK_INT, "1", 0, SK_BIG, 0, "Decides the hills, together with the map's name. The run's `seed` has no effect on them", NULL},
    {KEY(cover), SK_REAL, NULL, 0, 1, SK_OPTIONAL, "Turns noise into patches: this share of the cells is `high`, and the rest `low`", NULL},
    {KEY(low), SK_REAL, "0", 0, LEVEL, 0, "The level of black in a `file`, or of the lowest noise", NULL},
    {KEY(high), SK_REAL, "1", 0, LEVEL, 0, "The level of white in a `file`, or of the highest noise", NULL},
    {KEY(spread), SK_REAL, "0", 0, 1, SK_HAZARD, "Share of a cell's level that goes to its four neighbours in a tick", NULL},
    {KEY(fade), SK_REAL, "0", 0, 1, SK_HAZARD, "Share of a cell's level that is lost in a tick", NULL},
    {KEY(growth), SK_REAL, "0", 0, 1000, SK_RATE, "Logistic growth toward `capacity`: the share that a nearly empty cell gains in a tick", NULL},
    {KEY(regrowth), SK_REAL, "0", 0, LEVEL, SK_RATE, "The level that every cell gains in a tick, up to `capacity`", NULL},
    {KEY(sprout), SK_REAL, "0", 0, 1, SK_HAZARD, "Chance per tick that a cell fills to `capacity`", NULL},
    {KEY(sprout_beside), SK_REAL, "0", 0, 1, SK_HAZARD, "Added to `sprout` where one of a cell's four neighbours holds over half of that cell's capacity", NULL},
    {KEY(capacity), SK_REAL, "1", 0, LEVEL, 0, "The level that a cell grows to", NULL},
    {KEY(capacity_map), SK_TEXT, NULL, 0, 60, 0, "A map that never changes, whose level multiplies `capacity`", NULL},
    {KEY(fertility_map), SK_TEXT, NULL, 0, 60, 0, "A map that never changes, whose level multiplies `growth`, `regrowth` and `sprout_beside`", NULL},
    {KEY(speed), SK_REAL, "1", 0, 1, 0, "Multiplies a move that starts at a level of 1 or more. At lower levels the effect is in proportion", NULL},
    {KEY(sight), SK_REAL, "1", 0.01, 1, 0, "Multiplies the range of sight at a level of 1 or more. At lower levels the effect is in proportion", NULL},
    {KEY(cost), SK_REAL, "0", 0, SK_BIG, SK_RATE, "Energy per tick at a level of 1 or more, and in proportion at lower levels", NULL},
    {VALUES(kinds), 0, "The kinds that `speed`, `sight` and `cost` apply to; by default all", NULL},
    {VALUES(grows), 0, "Kinds that appear and return in the map's cells, in proportion to the cells' levels. The map must never change", NULL},
};

static const sk_setting grazing_keys[] = {
    {"map", offsetof(sk_grazing, map_name), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The map grazed", NULL},
    {SK_KEY(sk_grazing, bite), SK_REAL, "1", SK_SMALL, LEVEL, SK_RATE, "The most that a creature takes from its cell in a tick", NULL},
    {SK_KEY(sk_grazing, energy), SK_REAL, NULL, -SK_BIG, SK_BIG, SK_REQUIRED, "Energy from a level of 1. Below 0 the map is poison, and is not counted among `meals`", NULL},
};
/* clang-format on */

const sk_section sk_map_settings = {"An item of `maps`", map_keys, SK_COUNT(map_keys)};
const sk_section sk_grazing_settings = {"An item of `grazes`", grazing_keys, SK_COUNT(grazing_keys)};

int sk_map_named(const sk_scenario *scenario, const char *name) {
    for (int m = 0; name && m < scenario->map_count; m++)
        if (!strcmp(scenario->maps[m].name, name)) return m;
    return SK_NONE;
}

int sk_map_find(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, const char *key,
                const char *name) {
    const int found = sk_map_named(scenario, name);
    const char *nearest = NULL;
    if (!name || found != SK_NONE) return found;
    for (int m = 0; m < scenario->map_count; m++) sk_keep_nearest(name, scenario->maps[m].name, &nearest);
    sk_reading_fail(reading, item, "%s is \"%s\", but there is no such map; %s%s", key, name,
                    nearest ? "the nearest is " : "list it under maps", nearest ? nearest : "");
    return SK_NONE;
}

const sk_marking *sk_marking_of(const sk_kind *kind) {
    const sk_part *const *part = sk_parts[SK_BODY_PARTS];
    while (!(*part)->settings || !sk_setting_find((*part)->settings, "marks")) part++;
    return sk_part_settings(kind, *part);
}

int sk_marked_map(const sk_scenario *scenario, int k) {
    const sk_marking *marking = sk_marking_of(&scenario->kinds[k]);
    return !marking->marks
               ? SK_NONE
               : sk_map_named(scenario, marking->mark_map ? marking->mark_map : scenario->kinds[k].name);
}

/* The way of starting that a key needs, if the map lacks it; or NULL. */
static const char *start_lacked(const sk_map *map, const char *key) {
    if (map->noise > 0) return NULL;
    if (!strcmp(key, "low") || !strcmp(key, "high")) return map->file ? NULL : "noise or a file";
    return !strncmp(key, "noise", strlen("noise")) || !strcmp(key, "cover") ? "noise" : NULL;
}

bool sk_maps_start_alike(const sk_map *a, const sk_map *b) {
    if (a->low != b->low || a->high != b->high || a->noise != b->noise) return false;
    if (a->noise > 0)
        return a->noise_octaves == b->noise_octaves && a->noise_seed == b->noise_seed &&
               (a->cover == b->cover || (isnan(a->cover) && isnan(b->cover)));
    if (a->file || b->file) return a->file && b->file && !strcmp(a->file, b->file);
    return a->initial_json ? sk_json_same(a->initial_json, b->initial_json) : !b->initial_json;
}

void sk_map_write(const sk_map *map, cJSON *object) {
    sk_settings_write(&sk_map_settings, map, object);
    for (const sk_setting *key = map_keys; key < map_keys + SK_COUNT(map_keys); key++)
        if (start_lacked(map, key->name)) cJSON_DeleteItemFromObjectCaseSensitive(object, key->name);
}

/* Cells are as nearly square as they can be. */
static void cut_into_cells(const sk_scenario *world, sk_map *map) {
    const double side = SK_MAX(world->grid_width, world->grid_height) / map->cells;
    map->cols = SK_MAX((int)(world->grid_width / side + 0.5), 1);
    map->rows = SK_MAX((int)(world->grid_height / side + 0.5), 1);
}

static void read_map(const sk_reading *outer, const sk_scenario *scenario, const cJSON *item, sk_map *map) {
    const char *name = cJSON_GetStringValue(sk_json_get(item, "name"));
    const sk_reading reading = name ? sk_reading_within(outer, name) : *outer;
    const int errors_before = reading.error->count;
    *map = (sk_map){.name = "?", .scent_of = SK_NONE, .cols = 1, .rows = 1};
    sk_settings_load(&reading, &sk_map_settings, item, map);
    sk_time_step_apply(&reading, item, &sk_map_settings, scenario->time_step, map);
    map->grows = sk_kinds_find(&reading, scenario, map->grows_json);
    map->kinds = map->kinds_json ? sk_kinds_find(&reading, scenario, map->kinds_json) : ~0u;
    if (reading.error->count > errors_before) return;
    if (!!map->initial_json + !!map->file + (map->noise > 0) > 1)
        sk_reading_fail(&reading, item, "initial, file and noise each say how it starts; keep one");
    for (const cJSON *key = item->child; key; key = key->next)
        if (start_lacked(map, key->string))
            sk_reading_fail(&reading, key, "%s goes only with %s", key->string,
                            start_lacked(map, key->string));
    if (!sk_levels_check(&reading, item, map) && !map->cells) map->cells = USUAL_CELLS;
    if (map->cells) cut_into_cells(scenario, map);
}

static void add_scent(const sk_reading *reading, sk_scenario *scenario, int k) {
    const sk_marking *marking = sk_marking_of(&scenario->kinds[k]);
    if (!marking->marks || marking->mark_map) return;
    if (sk_map_named(scenario, scenario->kinds[k].name) != SK_NONE)
        sk_reading_fail(reading, scenario->maps_json,
                        "maps lists %s, which is also the name of that kind's scent; rename the map, or give "
                        "it as the kind's mark_map",
                        scenario->kinds[k].name);
    sk_map *map = &scenario->maps[scenario->map_count++];
    sk_settings_default(&sk_map_settings, map);
    map->name = scenario->kinds[k].name;
    map->scent_of = k;
    map->cells = marking->mark_cells;
    map->spread = marking->mark_spread;
    map->fade = marking->mark_fade;
    cut_into_cells(scenario, map);
}

void sk_maps_read(const sk_reading *outer, sk_scenario *scenario) {
    const sk_reading reading = sk_reading_within(outer, "maps");
    const cJSON *list = scenario->maps_json;
    for (const cJSON *item = sk_json_first(list); item && scenario->kind_count;
         item = sk_json_next(list, item)) {
        if (scenario->map_count == SK_MOST_MAPS) {
            sk_reading_fail(outer, item, "maps lists more than %d", SK_MOST_MAPS);
            break;
        }
        sk_map *map = &scenario->maps[scenario->map_count];
        read_map(&reading, scenario, item, map);
        if (sk_map_named(scenario, map->name) != SK_NONE)
            sk_reading_fail(outer, item, "maps lists %s twice", map->name);
        scenario->map_count++;
    }
    for (int k = 0; k < scenario->kind_count; k++) add_scent(outer, scenario, k);
}

void sk_grazings_read(const sk_reading *outer, const sk_scenario *scenario, const cJSON *object,
                      sk_kind *kind) {
    const sk_reading reading = sk_reading_within(outer, "grazes");
    const cJSON *list = kind->grazes_json;
    unsigned listed = 0;
    sk_map_find(outer, scenario, sk_json_get(object, "mark_map"), "mark_map", sk_marking_of(kind)->mark_map);
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(reading.error);
         item = sk_json_next(list, item)) {
        sk_grazing grazing = {0};
        sk_settings_load(&reading, &sk_grazing_settings, item, &grazing);
        sk_time_step_apply(&reading, item, &sk_grazing_settings, scenario->time_step, &grazing);
        grazing.map = sk_map_find(&reading, scenario, item, "map", grazing.map_name);
        if (grazing.map == SK_NONE) continue;
        if (listed >> grazing.map & 1)
            sk_reading_fail(outer, item, "grazes lists %s twice", grazing.map_name);
        else
            kind->grazings[kind->grazing_count++] = grazing;
        listed |= 1u << grazing.map;
    }
}

static int find_soil(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                     const char *key, const char *name) {
    const int m = sk_map_find(reading, scenario, sk_json_get(item, key), key, name);
    if (m != SK_NONE && sk_map_changes(&scenario->maps[m]))
        sk_reading_fail(reading, sk_json_get(item, key), "%s is %s, but must be a map that never changes",
                        key, name);
    return m;
}

static bool is_bare(const sk_scenario *scenario, const sk_map *map) {
    float *levels = SK_NEW(float, map->cols * map->rows), most = 0;
    sk_levels_make(scenario, map, levels);
    for (int cell = 0; cell < map->cols * map->rows; cell++) most = SK_MAX(most, levels[cell]);
    free(levels);
    return most == 0;
}

static void check_grows(const sk_reading *reading, const sk_scenario *scenario, const sk_map *map) {
    unsigned housed = 0;
    for (const sk_map *other = scenario->maps; other < map; other++) housed |= other->grows;
    for (int z = 0; z < scenario->zone_count; z++) housed |= scenario->zones[z].grows;
    for (int k = 0; k < scenario->kind_count; k++)
        if (map->grows >> k & 1 && (housed >> k & 1 || scenario->kinds[k].start_json))
            sk_reading_fail(reading, map->grows_json,
                            "grows lists %s, which already has a start, a zone or a map to appear in",
                            scenario->kinds[k].name);
    if (sk_map_changes(map))
        sk_reading_fail(reading, map->grows_json, "grows goes only with a map that never changes");
    else if (!reading->error->count && is_bare(scenario, map))
        sk_reading_fail(reading, map->grows_json, "grows needs a level above 0 in some cell");
}

void sk_maps_settle(const sk_reading *top, sk_scenario *scenario) {
    const sk_reading outer = sk_reading_within(top, "maps");
    for (int k = 0; k < scenario->kind_count; k++) {
        const int marked = sk_marked_map(scenario, k);
        if (marked != SK_NONE) scenario->maps[marked].is_marked = true;
        for (int g = 0; g < scenario->kinds[k].grazing_count; g++)
            scenario->maps[scenario->kinds[k].grazings[g].map].is_grazed = true;
    }
    const cJSON *item = sk_json_first(scenario->maps_json);
    for (sk_map *map = scenario->maps; map < scenario->maps + scenario->map_count;
         map++, item = sk_json_next(scenario->maps_json, item)) {
        const sk_reading reading = sk_reading_within(&outer, map->name);
        map->capacity_from = find_soil(&reading, scenario, item, "capacity_map", map->capacity_map);
        map->fertility_from = find_soil(&reading, scenario, item, "fertility_map", map->fertility_map);
        if (map->grows) check_grows(&reading, scenario, map);
        if (map->growth > 0 && !map->is_marked && map->regrowth + map->sprout == 0 && !reading.error->count &&
            is_bare(scenario, map))
            sk_reading_fail(&reading, sk_json_get(item, "growth"),
                            "growth has nothing to grow from; give the map an initial level");
    }
}
