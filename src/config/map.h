/* The settings of a map, and of a kind's use of one. maps.c describes each field. */
#ifndef SK_CONFIG_MAP_H
#define SK_CONFIG_MAP_H

#include "core/portable.h"

struct cJSON;

/* The maps that a config may list, besides its kinds' scents, and a map's columns or rows. */
enum { SK_MOST_MAPS = 8, SK_MOST_MAP_CELLS = 4096 };

typedef struct {
    const char *name;
    const char *file; /* once a config is read, the image itself: see image.h */
    const struct cJSON *initial_json, *kinds_json, *grows_json;
    int cells, noise_octaves, noise_seed;
    double noise, cover, low, high; /* without noise, `noise` is 0; without patches, `cover` is NaN */
    double growth, regrowth, capacity, sprout, sprout_beside, spread, fade;
    const char *capacity_map, *fertility_map;
    double speed, sight, cost;

    int cols, rows;
    int capacity_from, fertility_from; /* maps, or SK_NONE */
    unsigned kinds, grows;             /* a bit for each kind */
    int scent_of;                      /* a kind, whose name it has; SK_NONE for a map that is listed */
    bool is_marked, is_grazed;
} sk_map;

static inline bool sk_map_changes(const sk_map *map) {
    return map->is_marked || map->is_grazed ||
           map->growth + map->regrowth + map->sprout + map->sprout_beside + map->spread + map->fade > 0;
}

typedef struct {
    const char *map_name;
    int map;
    double bite, energy;
} sk_grazing;

/* The settings of the part `marks`. */
typedef struct {
    bool marks;
    const char *mark_map;
    int mark_cells;
    double mark_spread, mark_fade, mark_cost;
} sk_marking;

#endif
