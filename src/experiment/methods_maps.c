#include "experiment/methods_maps.h"

#include "config/json.h"

static void describe_start(const sk_map *map, sk_buffer *text) {
    sk_prose(text, "The map %s is a grid of %d × %d cells over the world, whose levels %s",
             sk_named(map->name).text, map->cols, map->rows, sk_map_changes(map) ? "start as" : "are always");
    if (map->file)
        sk_prose(text, "those of an image, from %g for black to %g for white.", map->low, map->high);
    else if (map->noise > 0)
        sk_prose(text, "value noise (%s, the first with a spacing of %s, from the seed %d),",
                 sk_counted(map->noise_octaves, "octave").text, sk_counted(map->noise, "pixel").text,
                 map->noise_seed);
    else if (cJSON_IsArray(map->initial_json))
        sk_prose(text, "those that the settings list.");
    else
        sk_prose(text, "%s.", map->initial_json ? map->initial_json->valuestring : "0");
    if (map->noise > 0 && isnan(map->cover))
        sk_prose(text, "scaled to run from %g to %g.", map->low, map->high);
    else if (map->noise > 0)
        sk_prose(text, "cut so that a fraction %g of the cells have %g and the rest %g.", map->cover,
                 map->high, map->low);
}

static void describe_growth(const sk_map *map, sk_buffer *text) {
    sk_prose(text, "A cell's capacity K is %g", map->capacity);
    if (map->capacity_map) sk_prose(text, "times the level of %s", sk_named(map->capacity_map).text);
    if (map->fertility_map)
        sk_buffer_printf(text, ", and its fertility f is the level of %s", sk_named(map->fertility_map).text);
    sk_buffer_printf(text, ".");
    const char *f = map->fertility_map ? " f" : "";
    if (map->growth > 0)
        sk_prose(text, "In each tick a level v grows logistically, to v K (1 + g) / (K + g v) with g = %g%s.",
                 map->growth, f);
    if (map->regrowth > 0) sk_prose(text, "A cell gains %g%s per tick, up to K.", map->regrowth, f);
    if (map->sprout == 0 && map->sprout_beside == 0) return;
    sk_prose(text, "A cell fills to K with a probability of %g per tick", map->sprout);
    if (map->sprout_beside > 0)
        sk_buffer_printf(text, ", plus %g%s if one of its four neighbours holds more than K / 2",
                         map->sprout_beside, f);
    sk_buffer_printf(text, ".");
}

void sk_describe_maps(const sk_scenario *world, sk_buffer *text) {
    for (const sk_map *map = world->maps; map < world->maps + world->map_count; map++) {
        if (map->scent_of != SK_NONE) continue;
        describe_start(map, text);
        if (map->spread > 0 || map->fade > 0)
            sk_prose(text,
                     "In each tick a cell loses a fraction %g of its level, and passes a fraction %g of the "
                     "rest to its four neighbours.",
                     map->fade, map->spread);
        if (map->growth + map->regrowth + map->sprout + map->sprout_beside > 0) describe_growth(map, text);
    }
}
