#include "config/barriers.h"

#include "config/assembly.h"

static void check(const sk_reading *outer, const sk_scenario *world, const cJSON *item,
                  const sk_barrier *barrier) {
    if (barrier->x1 == barrier->x2 && barrier->y1 == barrier->y2)
        sk_reading_fail(outer, item, "a barrier has both of its ends at (%g, %g)", barrier->x1, barrier->y1);
    if (SK_MAX(barrier->x1, barrier->x2) > world->grid_width ||
        SK_MAX(barrier->y1, barrier->y2) > world->grid_height)
        sk_reading_fail(outer, item, "a barrier goes from (%g, %g) to (%g, %g), but the world is %g by %g",
                        barrier->x1, barrier->y1, barrier->x2, barrier->y2, world->grid_width,
                        world->grid_height);
}

void sk_barriers_read(const sk_reading *outer, sk_scenario *scenario) {
    const sk_reading reading = sk_reading_within(outer, "barriers");
    const cJSON *list = scenario->barriers_json;
    unsigned stopped = 0;
    for (const cJSON *item = sk_json_first(list); item && scenario->kind_count;
         item = sk_json_next(list, item)) {
        if (scenario->barrier_count == SK_MOST_BARRIERS) {
            sk_reading_fail(outer, item, "barriers lists more than %d", SK_MOST_BARRIERS);
            return;
        }
        sk_barrier *barrier = &scenario->barriers[scenario->barrier_count++];
        const int errors_before = reading.error->count;
        sk_settings_load(&reading, &sk_barrier_settings, item, barrier);
        barrier->kinds = barrier->kinds_json ? sk_kinds_find(&reading, scenario, barrier->kinds_json) : ~0u;
        stopped |= barrier->kinds;
        if (reading.error->count == errors_before) check(outer, scenario, item, barrier);
    }
    /* world/barrier.h relies on this limit. */
    const double most = SK_MIN(scenario->grid_width, scenario->grid_height) / 10;
    for (int k = 0; k < scenario->kind_count && scenario->boundary_mode == SK_WRAP; k++)
        if (stopped >> k & 1 && scenario->kinds[k].body.radius > most)
            sk_reading_fail(outer, list,
                            "barriers on a torus can stop a radius of at most %g, a tenth of its shorter "
                            "side, but that of %s reaches %g",
                            most, scenario->kinds[k].name, scenario->kinds[k].body.radius);
}
