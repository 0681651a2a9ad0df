#include "run/driver.h"

#include "core/clock.h"
#include "core/memory.h"
#include "island/dispersal.h"

static void charge(sk_driver *driver, double *account) {
    *account += sk_clock_lap(&driver->mark);
}

static sk_migrant *migrants_of(const sk_driver *driver, int *count) {
    *count = (int)(driver->migrants.size / sizeof(sk_migrant));
    return (sk_migrant *)driver->migrants.data;
}

/* An island's place in a batch, or SK_NONE. */
static int place_in(const sk_batch *batch, int island) {
    const int place = island - batch->islands->index;
    return place >= 0 && place < batch->count ? place : SK_NONE;
}

static void empty_migrants(sk_buffer *migrants) {
    for (size_t m = 0; m < migrants->size / sizeof(sk_migrant); m++)
        free(((sk_migrant *)migrants->data)[m].original.genome);
    migrants->size = 0;
}

static void forget_generation(sk_driver *driver) {
    empty_migrants(&driver->migrants);
    driver->standings.size = 0;
    for (int i = 0; driver->undo && i < driver->batches->count; i++) sk_buffer_free(&driver->undo[i]);
    for (int i = 0; driver->sampled && i < driver->batches->count; i++)
        for (int k = 0; k < SK_MOST_KINDS; k++) sk_population_free(&driver->sampled[i].populations[k]);
    free(driver->undo);
    free(driver->sampled);
    driver->undo = NULL;
    driver->sampled = NULL;
    driver->first_is_waiting = driver->is_cancelled = false;
}

/* Appends a migrant with no genome for each route that ends in that generation, and may concern the driver.
 */
static void list_routes(const sk_driver *driver, int arrival, sk_buffer *migrants) {
    sk_buffer routes = {0};
    const sk_island *first = driver->batches->islands;
    sk_routes_list(first->config, arrival, first->index, first->index + sk_driver_island_count(driver),
                   &routes);
    for (size_t r = 0; r < routes.size / sizeof(sk_route); r++) {
        const sk_migrant migrant = {.route = ((const sk_route *)routes.data)[r], .id = SK_NONE};
        SK_PUT(migrants, migrant);
    }
    sk_buffer_free(&routes);
}

/* Whether any route of that sort leads to the batch. */
static bool expects(const sk_driver *driver, const sk_batch *batch, bool samples) {
    int count;
    const sk_migrant *migrants = migrants_of(driver, &count);
    for (int m = 0; m < count; m++)
        if (migrants[m].route.is_sample == samples && place_in(batch, migrants[m].route.destination) >= 0)
            return true;
    return false;
}

/* Where creatures move, a driver has one batch. */
static void carry_travellers(sk_driver *driver) {
    const sk_batch *batch = driver->batches;
    sk_buffer travellers = {0};
    for (int i = 0; i < batch->count; i++) sk_dispersal_take(&batch->islands[i], &travellers);
    if (driver->peers.carry) driver->peers.carry(driver->peers.context, &travellers);
    SK_EACH_TRAVELLER (one, &travellers)
        sk_buffer_put(&batch->islands[place_in(batch, one->destination)].incoming, one, (size_t)one->size);
    sk_buffer_free(&travellers);
    charge(driver, &driver->spent.migrate);
}

/* A rank whose work is cancelled still takes part in each exchange, since the others wait for it. */
static void start_in_legs(sk_driver *driver, sk_batch *batch) {
    sk_backend *backend = batch->backend;
    bool whole = true;
    sk_batch_load(batch);
    backend->only_waits = !batch->onlooker.see;
    for (int tick = SK_LEG_TICKS; sk_dispersal_ends_leg(batch->islands->scenario, tick);
         tick += SK_LEG_TICKS) {
        if (whole) sk_batch_advance(batch, SK_LEG_TICKS, driver->cancel);
        whole = whole && backend->read(backend, driver->cancel);
        charge(driver, &driver->spent.simulate);
        carry_travellers(driver);
    }
    backend->only_waits = false;
    driver->is_cancelled = !whole;
    if (whole) sk_batch_advance(batch, SK_TO_THE_END, driver->cancel);
}

static bool plays_in_legs(const sk_island *island) {
    return island->borders == SK_OPEN && sk_scenario_is_tiled(island->scenario);
}

static void start(sk_driver *driver, int b) {
    sk_batch *batch = &driver->batches[b];
    if (!driver->started[b] && plays_in_legs(batch->islands))
        start_in_legs(driver, batch);
    else if (!driver->started[b])
        sk_batch_start(batch, driver->cancel);
    driver->started[b] = true;
    charge(driver, &driver->spent.simulate);
}

static void start_next(sk_driver *driver, int b) {
    if (driver->goes_on && driver->batch_count > 1) start(driver, b);
}

/* A batch that started early may have been cancelled in a generation that turns out not to allow it. It is
 * then played again. */
static bool await(sk_driver *driver, int b) {
    bool whole;
    do {
        start(driver, b);
        whole = !driver->is_cancelled && sk_batch_wait(&driver->batches[b], driver->cancel);
        driver->started[b] = false;
    } while (!whole && !driver->cancel);
    charge(driver, &driver->spent.simulate);
    if (!whole || !driver->assessor.assess) return whole;
    whole = driver->assessor.assess(driver->assessor.context, &driver->batches[b]);
    charge(driver, &driver->spent.breed);
    return whole;
}

static void note_standings(sk_driver *driver, const sk_island *island) {
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        const sk_population *population = &island->populations[k];
        if (!population->count) continue;
        sk_standing standing = {sk_population_nth_best(population, 0)->fitness,
                                0,
                                k,
                                population->count,
                                population->species_count,
                                0};
        for (int i = 0; i < population->count; i++) {
            standing.sum += population->members[i].fitness;
            standing.alive += island->results[k].deaths[i] == SK_ALIVE;
        }
        SK_PUT(&driver->standings, standing);
    }
}

static void choose_leavers(sk_driver *driver, const sk_batch *batch) {
    const int arrival = batch->islands->generation + sk_config_delay(batch->islands->config);
    sk_buffer listed = {0};
    sk_routes_list(batch->islands->config, arrival, batch->islands->index,
                   batch->islands->index + batch->count, &listed);
    for (size_t r = 0; r < listed.size / sizeof(sk_route); r++) {
        const sk_route *route = (const sk_route *)listed.data + r;
        const int place = place_in(batch, route->source);
        const sk_individual *leaver = place >= 0 ? sk_migrate_choose(&batch->islands[place], route) : NULL;
        if (leaver) sk_outbox_add(&batch->islands[place].outbox, arrival, *route, leaver);
    }
    sk_buffer_free(&listed);
    charge(driver, &driver->spent.migrate);
}

/* Gives the migrants that come from the batch copies from its outboxes. */
static void fill_routes(const sk_batch *batch, int arrival, sk_buffer *migrants) {
    for (size_t m = 0; m < migrants->size / sizeof(sk_migrant); m++) {
        sk_migrant *migrant = (sk_migrant *)migrants->data + m;
        const int place = place_in(batch, migrant->route.source);
        const sk_individual *leaver =
            place >= 0 ? sk_outbox_find(&batch->islands[place].outbox, arrival, migrant->route) : NULL;
        if (!leaver) continue;
        migrant->original = *leaver;
        migrant->original.genome = sk_genome_copy(leaver->genome);
    }
}

static void take_due(sk_driver *driver, const sk_batch *batch) {
    fill_routes(batch, batch->islands->generation, &driver->migrants);
    for (int i = 0; i < batch->count; i++)
        sk_outbox_expire(&batch->islands[i].outbox, batch->islands->generation);
    charge(driver, &driver->spent.migrate);
}

/* Sends the migrants that are still unsent: as a rule those that have just left, but at a launch all that the
 * outboxes hold. */
static void dispatch(sk_driver *driver) {
    const sk_peers *peers = &driver->peers;
    const int now = sk_driver_generation(driver),
              end = now + 1 + sk_config_delay(driver->batches->islands->config);
    for (int arrival = SK_MAX(driver->dispatched, now); arrival < end; arrival++) {
        sk_buffer later = {0}, *migrants = arrival == now ? &driver->migrants : &later;
        if (arrival > now) list_routes(driver, arrival, &later);
        for (int b = 0; b < driver->batch_count; b++) fill_routes(&driver->batches[b], arrival, &later);
        peers->dispatch(peers->context, (sk_migrant *)migrants->data,
                        (int)(migrants->size / sizeof(sk_migrant)));
        empty_migrants(&later);
        sk_buffer_free(&later);
    }
    driver->dispatched = end;
}

static void score(sk_driver *driver, sk_batch *batch) {
    if (driver->recorder.played) driver->recorder.played(driver->recorder.context, batch);
    charge(driver, &driver->spent.write);
    sk_batch_score(batch);
    for (int i = 0; i < batch->count; i++) note_standings(driver, &batch->islands[i]);
    charge(driver, &driver->spent.breed);
    choose_leavers(driver, batch);
    take_due(driver, batch);
}

static void record(sk_driver *driver, const sk_batch *batch) {
    if (driver->recorder.scored) driver->recorder.scored(driver->recorder.context, batch);
    charge(driver, &driver->spent.write);
}

static void breed(sk_driver *driver, sk_batch *batch) {
    if (batch->islands->borders != SK_CLOSED && sk_scenario_moves(batch->islands->scenario)) {
        for (int i = 0; i < batch->count; i++) sk_dispersal_end_generation(&batch->islands[i]);
        if (batch->islands->borders == SK_OPEN) carry_travellers(driver);
    }
    if (driver->recorder.breeding) driver->recorder.breeding(driver->recorder.context, batch);
    charge(driver, &driver->spent.write);
    sk_batch_breed(batch);
    charge(driver, &driver->spent.breed);
}

static void keep_for_undo(sk_driver *driver, const sk_batch *batch) {
    driver->undo = SK_NEW(sk_buffer, batch->count);
#pragma omp parallel for schedule(dynamic) num_threads(batch->threads) if (batch->count > 1)
    for (int i = 0; i < batch->count; i++) sk_island_pack(&batch->islands[i], &driver->undo[i]);
    charge(driver, &driver->spent.write);
}

/* Samples are compared with the members as they were scored, and may arrive after those have bred. */
static void keep_for_samples(sk_driver *driver, const sk_batch *batch) {
    driver->sampled = SK_NEW(sk_island, batch->count);
#pragma omp parallel for schedule(dynamic) num_threads(batch->threads) if (batch->count > 1)
    for (int i = 0; i < batch->count; i++) {
        const sk_island *island = &batch->islands[i];
        sk_island *copy = &driver->sampled[i];
        copy->config = island->config;
        copy->scenario = island->scenario;
        copy->index = island->index;
        copy->generation = island->generation;
        for (int k = 0; k < SK_MOST_KINDS; k++) {
            const sk_population *from = &island->populations[k];
            sk_population *to = &copy->populations[k];
            to->members = SK_NEW(sk_individual, to->count = from->count);
            for (int m = 0; m < from->count; m++)
                to->members[m].genome = sk_genome_copy(from->members[m].genome);
        }
    }
    charge(driver, &driver->spent.migrate);
}

static bool same_group(const sk_route *a, const sk_route *b) {
    return a->destination == b->destination && a->kind == b->kind && a->is_sample == b->is_sample;
}

static void take_in(const sk_recorder *recorder, sk_island *island, sk_migrant *group, int count) {
    if (group->route.is_sample) {
        if (recorder->sampled) recorder->sampled(recorder->context, island, group, count);
        return;
    }
    sk_migrate_admit(island, group->route.kind, group, count);
    for (int m = 0; recorder->admitted && m < count && group[m].id != SK_NONE; m++)
        recorder->admitted(recorder->context, island, &group[m]);
}

/* Hands each of the batch's islands what has arrived for it, a kind at a time. islands: (batch->count). */
static void receive(sk_driver *driver, const sk_batch *batch, sk_island *islands, bool samples) {
    int count;
    const sk_migrant *migrants = migrants_of(driver, &count);
    sk_buffer group = {0};
    for (int m = 0; m < count; m++) {
        const sk_route *route = &migrants[m].route;
        const int place = place_in(batch, route->destination);
        if (place < 0 || route->is_sample != samples) continue;
        if (migrants[m].original.genome) SK_PUT(&group, migrants[m]);
        if (!group.size || (m + 1 < count && same_group(route, &migrants[m + 1].route))) continue;
        take_in(&driver->recorder, &islands[place], (sk_migrant *)group.data,
                (int)(group.size / sizeof(sk_migrant)));
        group.size = 0;
    }
    sk_buffer_free(&group);
    charge(driver, &driver->spent.migrate);
}

/* All that the first of two batches can do without the second. */
static void move_ahead(sk_driver *driver) {
    sk_batch *first = driver->batches;
    if (driver->cancel || driver->assessor.assess) keep_for_undo(driver, first);
    score(driver, first);
    record(driver, first);
    if (expects(driver, first, true)) keep_for_samples(driver, first);
    breed(driver, first);
    driver->first_is_waiting = expects(driver, first, false);
    if (!driver->first_is_waiting) start_next(driver, 0);
}

bool sk_driver_play(sk_driver *driver) {
    driver->mark = sk_clock();
    forget_generation(driver);
    list_routes(driver, sk_driver_generation(driver), &driver->migrants);
    charge(driver, &driver->spent.migrate);
    for (int b = 0; b < driver->batch_count; b++) start(driver, b);
    if (!await(driver, 0)) return false;
    if (driver->batch_count == 1) return true;
    move_ahead(driver);
    return await(driver, 1);
}

void sk_driver_drop(sk_driver *driver) {
    for (int i = 0; driver->undo && i < driver->batches->count; i++) {
        sk_island *island = &driver->batches->islands[i];
        const sk_config *config = island->config;
        const sk_cursor bytes = {.data = driver->undo[i].data, .left = driver->undo[i].size};
        sk_island_free(island);
        if (!sk_island_unpack(island, config, bytes)) sk_fatal("an island's own state does not unpack");
    }
    for (int b = 0; b < driver->batch_count; b++) driver->started[b] = false;
    for (int i = 0; i < sk_driver_island_count(driver); i++)
        sk_island_forget_given(&driver->batches->islands[i]);
    if (driver->recorder.dropped) driver->recorder.dropped(driver->recorder.context);
    forget_generation(driver);
}

void sk_driver_score(sk_driver *driver) {
    sk_batch *last = &driver->batches[driver->batch_count - 1];
    score(driver, last);
    if (!driver->first_is_waiting) record(driver, last);
}

void sk_driver_breed(sk_driver *driver) {
    sk_batch *first = driver->batches, *last = &driver->batches[driver->batch_count - 1];
    int count;
    sk_migrant *migrants = migrants_of(driver, &count);
    if (driver->peers.dispatch) dispatch(driver);
    if (count && driver->peers.exchange)
        driver->peers.exchange(driver->peers.context, sk_driver_generation(driver), migrants, count);
    if (driver->first_is_waiting) {
        receive(driver, first, first->islands, false);
        start_next(driver, 0);
        record(driver, last);
    }
    if (driver->sampled) receive(driver, first, driver->sampled, true);
    receive(driver, last, last->islands, true);
    breed(driver, last);
    receive(driver, last, last->islands, false);
    start_next(driver, driver->batch_count - 1);
    if (driver->recorder.ended) driver->recorder.ended(driver->recorder.context, &driver->spent);
}

void sk_driver_free(sk_driver *driver) {
    forget_generation(driver);
    sk_buffer_free(&driver->migrants);
    sk_buffer_free(&driver->standings);
}
