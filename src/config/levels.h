/* The levels that a map starts from: a number, rows of them, an image or noise. */
#ifndef SK_CONFIG_LEVELS_H
#define SK_CONFIG_LEVELS_H

#include "config/config.h"
#include "config/setting.h"

#define SK_MOST_LEVEL 1e6

/* Checks a map's `initial` or its `file`. True if that is a grid, whose `cols` and `rows` the map then has.
 */
bool sk_levels_check(const sk_reading *reading, const cJSON *item, sk_map *map);
/* For a map that was read without error. levels: (map->rows, map->cols). */
void sk_levels_make(const sk_scenario *scenario, const sk_map *map, float *levels);
/* Each cell of `to` takes the level at its middle. */
void sk_levels_resample(const float *from, int from_cols, int from_rows, float *to, int cols, int rows);

#endif
