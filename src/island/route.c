#include "island/route.h"

#include "config/schedule.h"
#include "core/memory.h"
#include "core/random.h"

#include <stdlib.h>

static int add_once(int *sources, int count, int source, int destination) {
    for (int i = 0; i < count; i++)
        if (sources[i] == source) return count;
    sources[count] = source;
    return count + (source != destination);
}

/* Left, right, above and below. */
static int torus_sources(int islands, int destination, int *sources) {
    static const int steps[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int count = 0;
    for (int i = 0; i < SK_COUNT(steps); i++)
        count = add_once(sources, count, sk_torus_step(islands, destination, steps[i][0], steps[i][1]),
                         destination);
    return count;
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

/* The islands that `destination` takes migrants from. */
static sk_neighbours neighbours_of(const sk_migration *migration, int islands, int destination) {
    const int first = first_edge_to(migration, destination), end = first_edge_to(migration, destination + 1);
    sk_neighbours n = {.listed = SK_NEW(int, end - first + 4), .of = destination, .islands = islands};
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

/* Every topology but a ring and a list of edges goes both ways. */
sk_neighbours sk_routes_takers(const sk_migration *migration, int islands, int source) {
    if (islands == 1 || migration->topology == SK_ISOLATED) return (sk_neighbours){0};
    if (migration->topology != SK_RING && migration->topology != SK_EDGES)
        return neighbours_of(migration, islands, source);
    sk_neighbours n = {.listed = SK_NEW(int, migration->edge_count + 1)};
    if (migration->topology == SK_RING) n.listed[n.count++] = (source + 1) % islands;
    for (int e = 0; migration->topology == SK_EDGES && e < migration->edge_count; e++)
        if (migration->edges[e][0] == source)
            n.count = add_once(n.listed, n.count, migration->edges[e][1], source);
    return n;
}

static int count_arrivals(const sk_migration *migration, int members, sk_rng *rng) {
    if (migration->rate == 0) return SK_MIN(migration->count, members);
    int arrivals = 0;
    for (int member = -1; (member += 1 + sk_rng_misses(rng, migration->rate)) < members;) arrivals++;
    return arrivals;
}

static bool migrants_leave(const sk_config *config, const sk_kind *kind, int generation) {
    const sk_migration *migration = &kind->migration;
    return config->islands > 1 && migration->topology != SK_ISOLATED && sk_kind_thinks(kind) &&
           !migration->move && kind->neat.evolve && migration->interval &&
           (generation + 1) % migration->interval == 0;
}

static bool draws_sources(const sk_migration *migration) {
    return migration->topology == SK_RANDOM_SOURCES || migration->rate > 0;
}

/* Where sources are not drawn, neighbours take turns, carrying on from one migration to the next. */
static int turn_of(const sk_migration *migration, int generation, int arrival, int arrivals, int sources) {
    return (int)(((int64_t)(generation / migration->interval) * arrivals + arrival) % sources);
}

int sk_routes_turn(const sk_migration *migration, int generation, int nth, int migrants, int neighbours,
                   sk_rng *rng) {
    return draws_sources(migration) ? sk_rng_below(rng, neighbours)
                                    : turn_of(migration, generation, nth, migrants, neighbours);
}

/* picks: int, scratch that is all 0 before and after. */
static void list_migrants(const sk_config *config, const sk_kind *kind, int generation, int destination,
                          int k, sk_buffer *picks, sk_buffer *routes) {
    const sk_migration *migration = &kind->migration;
    if (!migrants_leave(config, kind, generation)) return;
    const sk_neighbours n = neighbours_of(migration, config->islands, destination);
    sk_rng rng = sk_rng_make(sk_random_key(config->seed, destination, k, SK_FOR_ROUTING, 0), generation, 0);
    const int arrivals = n.count ? count_arrivals(migration, kind->population, &rng) : 0;
    const bool drawn = draws_sources(migration);
    while (drawn && picks->size < (size_t)n.count * sizeof(int)) SK_PUT(picks, (int){0});
    int *taken = (int *)picks->data; /* from each neighbour */
    sk_route *added = sk_buffer_grow(routes, (size_t)arrivals * sizeof *added);
    for (int arrival = 0; arrival < arrivals; arrival++) {
        const int turn = sk_routes_turn(migration, generation, arrival, arrivals, n.count, &rng);
        added[arrival] = (sk_route){turn, destination, k, drawn ? taken[turn]++ : arrival / n.count, false};
    }
    for (sk_route *route = added; route < added + arrivals; route++) {
        const int turn = route->source;
        if (drawn) taken[turn] = 0;
        route->source = sk_neighbour_at(&n, turn);
    }
    free(n.listed);
}

/* Each island takes its samples from the island this many places on, which is each of the others in turn. The
 * shift is 0 in a generation with no samples. */
static int sample_shift(const sk_config *config, int generation) {
    if (!config->diversity_interval || (generation + 1) % config->diversity_interval) return 0;
    return 1 + generation / config->diversity_interval % SK_MAX(config->islands - 1, 1);
}

/* Islands from `first` to before `end`. */
typedef struct {
    int first, end;
} stretch;

static bool holds(stretch islands, int island) {
    return island >= islands.first && island < islands.end;
}

/* Appends a stretch of islands, which may run on round the last, as far as it lies within `among`. */
static void add_stretch(sk_buffer *stretches, int first, int count, int islands, stretch among) {
    for (int start = (first + islands) % islands - islands; start < islands; start += islands) {
        const stretch part = {SK_MAX(start, among.first), SK_MIN(start + count, among.end)};
        if (part.first < part.end) SK_PUT(stretches, part);
    }
}

/* Appends stretches that hold each island of `among` that may take this kind from an island of `own`. Where
 * sources are drawn from all other islands, that is all of `among`. */
static void add_takers(const sk_config *config, const sk_kind *kind, int generation, stretch own,
                       stretch among, sk_buffer *takers) {
    const sk_migration *migration = &kind->migration;
    const int islands = config->islands, count = own.end - own.first, topology = migration->topology;
    if (topology == SK_RING) {
        add_stretch(takers, own.first + 1, count, islands, among);
    } else if (topology == SK_STAR) {
        add_stretch(takers, 0, own.first ? 1 : islands, islands, among);
    } else if (topology == SK_EDGES) {
        for (int e = first_edge_to(migration, among.first), end = first_edge_to(migration, among.end);
             e < end; e++)
            if (holds(own, migration->edges[e][0]))
                add_stretch(takers, migration->edges[e][1], 1, islands, among);
    } else if (topology == SK_TORUS && count < among.end - among.first) {
        for (int source = own.first, around[4]; source < own.end; source++)
            for (int n = torus_sources(islands, source, around); n--;)
                add_stretch(takers, around[n], 1, islands, among);
    } else if (topology == SK_TORUS || draws_sources(migration)) {
        SK_PUT(takers, among);
    } else {
        const int arrivals = count_arrivals(migration, kind->population, NULL);
        for (int arrival = 0; arrival < SK_MIN(arrivals, islands - 1); arrival++)
            add_stretch(takers,
                        own.first - 1 - turn_of(migration, generation, arrival, arrivals, islands - 1), count,
                        islands, among);
    }
}

static int by_first(const void *left, const void *right) {
    return SK_ORDER(((const stretch *)left)->first, ((const stretch *)right)->first);
}

/* Sorted stretches, which may overlap, of all the islands whose routes may concern `own`. */
static sk_buffer list_destinations(const sk_config *config, int generation, int departure, stretch own) {
    const int islands = config->islands, count = own.end - own.first;
    sk_buffer found = {0};
    sk_scheduled scheduled = {0};
    SK_PUT(&found, own);
    add_stretch(&found, own.first - sample_shift(config, generation), count, islands, (stretch){0, islands});
    for (stretch alike = {0}; count < islands && alike.end < islands;) {
        alike = (stretch){alike.end, sk_schedule_end_of_alike(config, alike.end)};
        const sk_scenario *scenario = sk_schedule_at(config, alike.first, departure, &scheduled);
        for (const sk_kind *kind = scenario->kinds; kind < scenario->kinds + scenario->kind_count; kind++)
            if (migrants_leave(config, kind, departure))
                add_takers(config, kind, departure, own, alike, &found);
    }
    sk_scheduled_free(&scheduled);
    qsort(found.data, found.size / sizeof(stretch), sizeof(stretch), by_first);
    return found;
}

static void list_routes_to(const sk_config *config, const sk_scenario *scenario, int generation,
                           int destination, sk_buffer *picks, sk_buffer *routes) {
    const int shift = sample_shift(config, generation);
    for (int k = 0; k < scenario->kind_count; k++) {
        list_migrants(config, &scenario->kinds[k], generation - sk_config_delay(config), destination, k,
                      picks, routes);
        for (int pick = 0; shift && sk_kind_thinks(&scenario->kinds[k]) && pick < SK_DIVERSITY_SAMPLES;
             pick++)
            SK_PUT(routes, ((sk_route){(destination + shift) % config->islands, destination, k, pick, true}));
    }
}

void sk_routes_list(const sk_config *config, int generation, int first, int end, sk_buffer *routes) {
    const int departure = generation - sk_config_delay(config);
    if (departure < 0) return;
    const stretch own = {first, end};
    sk_buffer destinations = list_destinations(config, generation, departure, own), picks = {0};
    sk_scheduled scheduled = {0};
    int destination = 0;
    for (size_t s = 0; s < destinations.size / sizeof(stretch); s++) {
        const stretch next = ((const stretch *)destinations.data)[s];
        for (destination = SK_MAX(destination, next.first); destination < next.end; destination++) {
            const size_t before = routes->size;
            list_routes_to(config, sk_schedule_at(config, destination, departure, &scheduled), generation,
                           destination, &picks, routes);
            bool concerns = holds(own, destination);
            for (size_t at = before; at < routes->size && !concerns; at += sizeof(sk_route))
                concerns = holds(own, ((const sk_route *)(routes->data + at))->source);
            if (!concerns) routes->size = before;
        }
    }
    sk_scheduled_free(&scheduled);
    sk_buffer_free(&destinations);
    sk_buffer_free(&picks);
}

int sk_routes_count_arrivals(const sk_config *config, int generation, int destination, int k) {
    const int departure = generation - sk_config_delay(config);
    if (departure < 0) return 0;
    sk_scheduled scheduled = {0};
    sk_buffer routes = {0}, picks = {0};
    const sk_kind *kind = &sk_schedule_at(config, destination, departure, &scheduled)->kinds[k];
    list_migrants(config, kind, departure, destination, k, &picks, &routes);
    const int count = (int)(routes.size / sizeof(sk_route));
    sk_buffer_free(&routes);
    sk_scheduled_free(&scheduled);
    sk_buffer_free(&picks);
    return count;
}
