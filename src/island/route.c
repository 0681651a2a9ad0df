#include "island/route.h"

#include "config/schedule.h"
#include "core/memory.h"
#include "core/random.h"

static int add_once(int *sources, int count, int source, int destination) {
    for (int i = 0; i < count; i++)
        if (sources[i] == source) return count;
    sources[count] = source;
    return count + (source != destination);
}

/* Left, right, above and below, on the squarest grid that the islands fill. */
static int torus_sources(int islands, int destination, int *sources) {
    int rows = 1, count = 0;
    for (int r = 2; r * r <= islands; r++)
        if (islands % r == 0) rows = r;
    const int cols = islands / rows, row_start = destination / cols * cols;
    count = add_once(sources, count, row_start + (destination + cols - 1) % cols, destination);
    count = add_once(sources, count, row_start + (destination + 1) % cols, destination);
    count = add_once(sources, count, (destination + islands - cols) % islands, destination);
    return add_once(sources, count, (destination + cols) % islands, destination);
}

static int first_edge_to(const sk_migration *migration, int destination) {
    int low = 0;
    for (int high = migration->edge_count; low < high;) {
        const int middle = (low + high) / 2;
        if (migration->edges[middle][1] < destination)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The islands that one takes from: those listed, or with `all` every other one. */
typedef struct {
    int *listed;
    int count;
    bool all;
} neighbours;

static neighbours neighbours_of(const sk_migration *migration, int islands, int destination) {
    const int first = first_edge_to(migration, destination), end = first_edge_to(migration, destination + 1);
    neighbours n = {SK_NEW(int, end - first + 4), 0, false};
    switch (migration->topology) {
    case SK_RING: n.listed[n.count++] = (destination + islands - 1) % islands; break;
    case SK_TORUS: n.count = torus_sources(islands, destination, n.listed); break;
    case SK_EDGES:
        for (int e = first; e < end; e++)
            n.count = add_once(n.listed, n.count, migration->edges[e][0], destination);
        break;
    default:
        n.all = migration->topology != SK_STAR || destination == 0; /* a star's other islands list island 0 */
        n.count = n.all ? islands - 1 : 1;
    }
    return n;
}

static int count_arrivals(const sk_migration *migration, int seats, sk_rng *rng) {
    if (migration->rate == 0) return SK_MIN(migration->count, seats);
    int arrivals = 0;
    for (int seat = -1; (seat += 1 + sk_rng_misses(rng, migration->rate)) < seats;) arrivals++;
    return arrivals;
}

/* Neighbours take turns, carrying on from one migration to the next. picks: (islands), all 0 before and
 * after. */
static void list_migrants(const sk_config *config, const sk_kind *kind, int generation, int destination,
                          int k, int *picks, sk_buffer *routes) {
    const sk_migration *migration = &kind->migration;
    if (config->islands == 1 || migration->topology == SK_ISOLATED || !kind->neat.evolve) return;
    if (!migration->interval || (generation + 1) % migration->interval) return;
    const neighbours n = neighbours_of(migration, config->islands, destination);
    sk_rng rng = sk_rng_make(sk_random_key(config->seed, destination, k, SK_FOR_ROUTING, 0), generation, 0);
    const int arrivals = n.count ? count_arrivals(migration, kind->population, &rng) : 0;
    const int64_t earlier = (int64_t)(generation / migration->interval) * arrivals;
    const bool drawn = migration->topology == SK_RANDOM_SOURCES || migration->rate > 0;
    sk_route *added = sk_buffer_grow(routes, (size_t)arrivals * sizeof *added);
    for (int arrival = 0; arrival < arrivals; arrival++) {
        const int turn = drawn ? sk_rng_below(&rng, n.count) : (int)((earlier + arrival) % n.count);
        const int source = n.all ? (destination + 1 + turn) % config->islands : n.listed[turn];
        added[arrival] = (sk_route){source, destination, k, picks[source]++, false};
    }
    for (int arrival = 0; arrival < arrivals; arrival++) picks[added[arrival].source] = 0;
    free(n.listed);
}

/* Each island is compared with one other, and with each of the others in turn. */
static void list_samples(const sk_config *config, int generation, int destination, int k, sk_buffer *routes) {
    if (!config->diversity_interval || (generation + 1) % config->diversity_interval) return;
    int shift = 1 + generation / config->diversity_interval % SK_MAX(config->islands - 1, 1);
    for (int pick = 0; pick < SK_DIVERSITY_SAMPLES; pick++) {
        sk_route route = {(destination + shift) % config->islands, destination, k, pick, true};
        SK_PUT(routes, route);
    }
}

void sk_routes_list(const sk_config *config, int generation, sk_buffer *routes) {
    const int departure = generation - sk_config_delay(config);
    int *picks = SK_NEW(int, config->islands);
    sk_scheduled scheduled = {0};
    for (int destination = 0; departure >= 0 && destination < config->islands; destination++) {
        const sk_scenario *scenario = sk_schedule_at(config, destination, departure, &scheduled);
        for (int k = 0; k < scenario->kind_count; k++) {
            if (!sk_kind_thinks(&scenario->kinds[k])) continue;
            list_migrants(config, &scenario->kinds[k], departure, destination, k, picks, routes);
            list_samples(config, generation, destination, k, routes);
        }
    }
    sk_scheduled_free(&scheduled);
    free(picks);
}

int sk_routes_count_arrivals(const sk_config *config, int generation, int destination, int k) {
    const int departure = generation - sk_config_delay(config);
    if (departure < 0) return 0;
    int *picks = SK_NEW(int, config->islands);
    sk_scheduled scheduled = {0};
    sk_buffer routes = {0};
    const sk_kind *kind = &sk_schedule_at(config, destination, departure, &scheduled)->kinds[k];
    list_migrants(config, kind, departure, destination, k, picks, &routes);
    const int count = (int)(routes.size / sizeof(sk_route));
    sk_buffer_free(&routes);
    sk_scheduled_free(&scheduled);
    free(picks);
    return count;
}
