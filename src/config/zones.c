#include "config/zones.h"

#include "config/assembly.h"
#include "config/migrate.h"

/* A thing has 1,000 draws to find a place. With this share of them allowed, under one in a million finds
 * none. */
#define LEAST_ROOM 0.015
enum { SAMPLES = 40 }; /* along each side */

static void check(const sk_reading *outer, const sk_scenario *scenario, const cJSON *item,
                  const sk_zone *zone) {
    const bool is_disc = zone->radius > 0 && zone->width == 0 && zone->height == 0;
    const bool is_rectangle = zone->radius == 0 && zone->width > 0 && zone->height > 0;
    if (!is_disc && !is_rectangle)
        sk_reading_fail(outer, item, "a zone needs either a radius, or a width and a height");
    if (zone->x > scenario->grid_width || zone->y > scenario->grid_height)
        sk_reading_fail(outer, item, "a zone's centre is at (%g, %g), but the world is %g by %g", zone->x,
                        zone->y, scenario->grid_width, scenario->grid_height);
    if (zone->blocked && zone->grows & zone->kinds)
        sk_reading_fail(outer, item,
                        "a zone is blocked to a kind that grows in it; list the others as its kinds");
}

static bool holds(const sk_scenario *world, const sk_zone *zone, double x, double y) {
    const bool wraps = world->boundary_mode == SK_WRAP;
    const double dx = wraps ? remainder(x - zone->x, world->grid_width) : x - zone->x,
                 dy = wraps ? remainder(y - zone->y, world->grid_height) : y - zone->y;
    const bool inside = zone->radius > 0 ? dx * dx + dy * dy <= zone->radius * zone->radius
                                         : 2 * fabs(dx) <= zone->width && 2 * fabs(dy) <= zone->height;
    return inside != zone->outside;
}

static bool is_barred(const sk_scenario *world, int k, double x, double y) {
    for (const sk_zone *zone = world->zones; zone < world->zones + world->zone_count; zone++)
        if (zone->blocked && zone->kinds >> k & 1 && holds(world, zone, x, y)) return true;
    return false;
}

typedef struct {
    double first, length;
} stretch;

/* The part of one axis that a zone's bounding box covers. `half` is half the box's side, or 0 for the whole
 * axis. */
static stretch stretch_of(const sk_scenario *world, double centre, double half, double side) {
    if (half == 0) return (stretch){0, side};
    if (world->boundary_mode == SK_WRAP) return (stretch){centre - half, SK_MIN(2 * half, side)};
    const double first = SK_MAX(centre - half, 0);
    return (stretch){first, SK_MIN(centre + half, side) - first};
}

/* `home` is a zone that kind k grows in, or NULL for the whole world. Adds the area of its bounding box to
 * `all`, and the area in which the kind may appear to `room`. */
static void measure_home(const sk_scenario *world, int k, const sk_zone *home, double *all, double *room) {
    const sk_zone box = home && !home->outside ? *home : (sk_zone){0};
    const stretch across = stretch_of(world, box.x, box.radius + box.width / 2, world->grid_width),
                  down = stretch_of(world, box.y, box.radius + box.height / 2, world->grid_height);
    *all += across.length * down.length;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            const double x = across.first + across.length * (column + 0.5) / SAMPLES,
                         y = down.first + down.length * (row + 0.5) / SAMPLES;
            if ((!home || holds(world, home, x, y)) && !is_barred(world, k, x, y))
                *room += across.length * down.length / (SAMPLES * SAMPLES);
        }
}

static void check_room(const sk_reading *reading, const sk_scenario *world, int k) {
    const sk_kind *kind = &world->kinds[k];
    double all = 0, room = 0;
    bool has_home = false, is_confined = false;
    for (const sk_zone *zone = world->zones; zone < world->zones + world->zone_count; zone++) {
        const bool bars = zone->blocked && zone->kinds >> k & 1;
        const double thickness = SK_MIN(zone->width, zone->height);
        has_home |= zone->grows >> k & 1;
        is_confined |= bars || (zone->grows >> k & 1 && zone->outside);
        if (bars && !zone->outside && thickness > 0 && thickness < kind->speed)
            sk_reading_fail(
                reading, world->zones_json,
                "a blocked zone is %g pixels thick, which %s would cross in one move of %g; make it thicker",
                thickness, kind->name, kind->speed);
    }
    if (!is_confined || !kind->count || kind->start_json) return;
    for (const sk_zone *zone = world->zones; zone < world->zones + world->zone_count; zone++)
        if (zone->grows >> k & 1) measure_home(world, k, zone, &all, &room);
    if (!has_home) measure_home(world, k, NULL, &all, &room);
    if (room < LEAST_ROOM * all)
        sk_reading_fail(
            reading, world->zones_json,
            "zones leave %s too little room to appear in; let it grow in a zone that is mostly open to it",
            kind->name);
}

static void check_start(const sk_reading *reading, const sk_scenario *world, int k) {
    const sk_kind *kind = &world->kinds[k];
    if (is_barred(world, k, kind->start.x, kind->start.y))
        sk_reading_fail(reading, kind->start_json, "the start of %s is in a zone that blocks it", kind->name);
    for (const sk_zone *zone = world->zones; zone < world->zones + world->zone_count; zone++)
        if (zone->grows >> k & 1)
            sk_reading_fail(reading, kind->start_json, "%s has both a start and a zone that it grows in",
                            kind->name);
}

void sk_zones_read(const sk_reading *outer, sk_scenario *scenario) {
    const sk_reading reading = sk_reading_within(outer, "zones");
    const cJSON *list = scenario->zones_json;
    const int errors_at_first = reading.error->count;
    for (const cJSON *item = sk_json_first(list); item && scenario->kind_count;
         item = sk_json_next(list, item)) {
        if (scenario->zone_count == SK_MOST_ZONES) {
            sk_reading_fail(outer, item, "zones lists more than %d", SK_MOST_ZONES);
            return;
        }
        sk_zone *zone = &scenario->zones[scenario->zone_count++];
        const int errors_before = reading.error->count;
        sk_settings_load(&reading, &sk_zone_settings, item, zone);
        zone->grows = sk_kinds_find(&reading, scenario, zone->grows_json);
        zone->kinds = zone->kinds_json ? sk_kinds_find(&reading, scenario, zone->kinds_json) : ~0u;
        if (reading.error->count == errors_before) check(outer, scenario, item, zone);
    }
    for (int k = 0; k < scenario->kind_count && reading.error->count == errors_at_first; k++)
        if (scenario->kinds[k].start_json) check_start(outer, scenario, k);
    if (scenario->format < SK_EXPANDED_FORMAT || reading.error->count > errors_at_first) return;
    for (int k = 0; k < scenario->kind_count; k++) check_room(outer, scenario, k);
}
