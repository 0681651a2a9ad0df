#include "config/dispersal.h"

/* A tile must be this many of a creature's moves wide, so that one lap is told from another. */
enum { MOVES_PER_TILE = 25 };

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
