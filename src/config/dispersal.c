#include "config/dispersal.h"

/* A tile must be this many of a creature's moves wide, so that one lap is told from another. */
enum { MOVES_PER_TILE = 25 };

bool sk_scenario_is_tiled(const sk_scenario *scenario) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (sk_kind_crosses_borders(&scenario->kinds[k])) return true;
    return false;
}

int sk_torus_columns(int islands) {
    int rows = 1;
    for (int r = 2; r * r <= islands; r++)
        if (islands % r == 0) rows = r;
    return islands / rows;
}

int sk_torus_step(int islands, int island, int across, int down) {
    const int cols = sk_torus_columns(islands), rows = islands / cols;
    return (island / cols + down % rows + rows) % rows * cols + (island % cols + across % cols + cols) % cols;
}

/* What the select `border` needs that a kind lacks, or NULL. */
static const char *border_lacks(const sk_scenario *scenario, const sk_kind *kind) {
    if (!kind->migration.move) return "move to be true";
    if (kind->migration.topology != SK_TORUS) return "the topology torus";
    if (kind->migration.rate > 0)
        return "a rate of 0, since the creatures that leave are those that walk off";
    if (scenario->boundary_mode != SK_WRAP)
        return "the boundary_mode wrap, since nothing walks through a wall";
    if (scenario->birth_interval != 1) return "a birth_interval of 1";
    return scenario->generation_ticks < 2 ? "generation_ticks of at least 2" : NULL;
}

void sk_dispersal_check(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                        const sk_kind *kind) {
    const sk_migration *migration = &kind->migration;
    if (!sk_kind_thinks(kind)) return;
    if (migration->move && !sk_kind_spawns(kind))
        sk_reading_fail(
            reading, item,
            "migration.move goes only with the breeding spawn, since any other keeps a population "
            "at one size; state it in the migration of the kinds that spawn");
    if (migration->move && migration->delay)
        sk_reading_fail(reading, item, "migration.move goes only with a delay of 0");
    if (migration->select != SK_SELECT_BORDER) return;
    const char *lack = border_lacks(scenario, kind);
    const double side = SK_MIN(scenario->grid_width, scenario->grid_height);
    if (lack)
        sk_reading_fail(reading, item, "migration.select is border, which needs %s", lack);
    else if (side < MOVES_PER_TILE * kind->speed)
        sk_reading_fail(reading, item,
                        "migration.select is border, which needs a world that is %d moves wide and high: at "
                        "least %g pixels at this speed",
                        MOVES_PER_TILE, MOVES_PER_TILE * kind->speed);
}

const char *sk_dispersal_misfit(const sk_scenario *a, const sk_scenario *b) {
    for (int k = 0; k < a->kind_count; k++) {
        const sk_kind *one = &a->kinds[k], *other = &b->kinds[k];
        if (sk_kind_moves(one) != sk_kind_moves(other)) return "migration.move";
        if (sk_kind_crosses_borders(one) != sk_kind_crosses_borders(other))
            return "whether migration.select is border";
        if (sk_kind_moves(one) && a->boundary_mode != b->boundary_mode)
            return "boundary_mode, where creatures move";
        if (sk_kind_crosses_borders(one) &&
            (a->generation_ticks != b->generation_ticks || a->grid_width != b->grid_width ||
             a->grid_height != b->grid_height))
            return "generation_ticks or the world's size, where creatures cross borders";
    }
    return NULL;
}

static const int ways[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

/* How far into the next tile a creature can come before the exchange, in pixels. */
static double depth_of(const sk_kind *kind) {
    return SK_LEG_TICKS * kind->speed + kind->spawning.spawn_distance + kind->body.radius;
}

/* From the index `at` on, the next barrier that a creature could meet after it has entered the tile by going
 * along `way`; or NULL. */
static const sk_barrier *next_met(const sk_scenario *tile, int k, double depth, const int way[2], int *at) {
    const double side = way[0] ? tile->grid_width : tile->grid_height, behind = tile->kinds[k].body.radius;
    const bool enters_at_0 = way[0] + way[1] > 0;
    while (*at < tile->barrier_count) {
        const sk_barrier *barrier = &tile->barriers[(*at)++];
        const double a = way[0] ? barrier->x1 : barrier->y1, b = way[0] ? barrier->x2 : barrier->y2;
        if (barrier->kinds >> k & 1 && (SK_MIN(a, b) <= (enters_at_0 ? depth : behind) ||
                                        SK_MAX(a, b) >= side - (enters_at_0 ? behind : depth)))
            return barrier;
    }
    return NULL;
}

/* Until the exchange a creature meets the barriers of its own tile, in place of those of the next. Returns a
 * kind for which the two differ, or NULL. */
static const sk_kind *misled_kind(const sk_scenario *own, const sk_scenario *next, const int way[2]) {
    for (int k = 0; k < own->kind_count && own != next; k++) {
        const double depth = depth_of(&own->kinds[k]);
        for (int i = 0, j = 0; sk_kind_crosses_borders(&own->kinds[k]);) {
            const sk_barrier *a = next_met(own, k, depth, way, &i), *b = next_met(next, k, depth, way, &j);
            if (!a && !b) break;
            if (!a || !b || a->x1 != b->x1 || a->y1 != b->y1 || a->x2 != b->x2 || a->y2 != b->y2)
                return &own->kinds[k];
        }
    }
    return NULL;
}

void sk_dispersal_check_barriers(const sk_reading *reading, const sk_config *config) {
    for (int island = 0; island < config->islands && config->scenario_count > 1; island++)
        for (int w = 0; w < SK_COUNT(ways); w++) {
            const int next = sk_torus_step(config->islands, island, ways[w][0], ways[w][1]);
            const sk_kind *kind =
                misled_kind(sk_config_island(config, island), sk_config_island(config, next), ways[w]);
            if (!kind) continue;
            sk_reading_fail(reading, config->overrides_json,
                            "islands %d and %d are neighbouring tiles, and differ in their barriers near a "
                            "border, which %s could then cross; keep those over %g pixels from the sides, or "
                            "give both islands the same",
                            island, next, kind->name, depth_of(kind));
            return;
        }
}

bool sk_dispersal_keeps_barriers(const sk_scenario *a, const sk_scenario *b) {
    for (int w = 0; w < SK_COUNT(ways); w++)
        if (misled_kind(a, b, ways[w])) return false;
    return true;
}
