/* A world's maps, as skerry.h gives them. */
#ifndef SK_LIBRARY_MAPS_H
#define SK_LIBRARY_MAPS_H

#include "world/maps.h"

#include <skerry.h>

static inline skerry_map sk_map_publish(const sk_scenario *scenario, const sk_world *world, int m) {
    const sk_map *map = &scenario->maps[m];
    return (skerry_map){map->name, map->rows, map->cols, sk_world_levels(world, m)};
}

#endif
