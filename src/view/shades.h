/* A world's maps, as the page draws them. */
#ifndef SK_VIEW_SHADES_H
#define SK_VIEW_SHADES_H

#include "config/json.h"
#include "world/world.h"

/* Adds an item to `list` for each map: what page/types.d.ts calls Shades. */
void sk_shades_add(const sk_scenario *scenario, const sk_world *world, cJSON *list);

#endif
