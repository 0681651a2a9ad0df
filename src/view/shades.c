#include "view/shades.h"

#include "config/maps.h"
#include "core/memory.h"
#include "view/reply.h"
#include "world/maps.h"

/* A finer grid is thinned, to keep frames small. */
enum { MOST_ACROSS = 400 };

/* The first kind that marks a map, or SK_NONE. */
static int marker_of(const sk_scenario *scenario, int m) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (sk_marked_map(scenario, k) == m) return k;
    return SK_NONE;
}

/* A scent has no highest level. Any other map is shaded up to its highest, or its capacity. */
static void add_digits(const sk_map *map, const float *levels, cJSON *item) {
    const int step = (SK_MAX(map->cols, map->rows) + MOST_ACROSS - 1) / MOST_ACROSS;
    float highest = SK_MAX((float)map->capacity, SK_LEAST_LEVEL);
    for (int cell = 0; cell < map->cols * map->rows; cell++) highest = sk_most(highest, levels[cell]);
    char *digits = SK_NEW(char, MOST_ACROSS *MOST_ACROSS + 1), *digit = digits;
    for (int row = 0; row < map->rows; row += step)
        for (int col = 0; col < map->cols; col += step) {
            const float level = levels[row * map->cols + col];
            *digit++ = (char)('0' + (int)(9 * level / (map->is_marked ? 1 + level : highest) + 0.5f));
        }
    const int cols = (map->cols + step - 1) / step;
    sk_reply_number(item, "cols", cols);
    cJSON_AddStringToObject(item, "digits", digits[strspn(digits, "0")] ? digits : "");
    free(digits);
}

void sk_shades_add(const sk_scenario *scenario, const sk_world *world, cJSON *list) {
    for (int m = 0; m < scenario->map_count; m++) {
        const sk_map *map = &scenario->maps[m];
        const bool hinders = map->speed < 1 || map->sight < 1 || map->cost > 0;
        cJSON *item = sk_reply_item(list);
        cJSON_AddStringToObject(item, "role",
                                map->is_marked   ? "scent"
                                : map->is_grazed ? "food"
                                : hinders        ? "hindrance"
                                                 : "soil");
        sk_reply_number(item, "kind", marker_of(scenario, m));
        add_digits(map, sk_world_levels(world, m), item);
    }
}
