/* Reads and writes a scenario's maps, and what its kinds graze. */
#ifndef SK_CONFIG_MAPS_H
#define SK_CONFIG_MAPS_H

#include "config/settings.h"

extern const sk_section sk_map_settings, sk_grazing_settings;

/* Once the kinds have their own settings. It also makes a map of each kind's scent. */
void sk_maps_read(const sk_reading *reading, sk_scenario *scenario);
/* `reading` lies within the kind, which `object` describes. It also checks the kind's mark_map. */
void sk_grazings_read(const sk_reading *reading, const sk_scenario *scenario, const cJSON *object,
                      sk_kind *kind);
/* Once the kinds and the zones are complete. */
void sk_maps_settle(const sk_reading *reading, sk_scenario *scenario);

/* The map with this name, which may be NULL; or SK_NONE. */
int sk_map_named(const sk_scenario *scenario, const char *name);
/* As sk_map_named, but a name that no map has is an error about `item`, the value of `key`. */
int sk_map_find(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, const char *key,
                const char *name);
const sk_marking *sk_marking_of(const sk_kind *kind);
/* The map that a kind marks, or SK_NONE. */
int sk_marked_map(const sk_scenario *scenario, int kind);

bool sk_maps_start_alike(const sk_map *a, const sk_map *b);

/* Adds a map's settings to `object`, but for those that its way of starting does not use. */
void sk_map_write(const sk_map *map, cJSON *object);

#endif
