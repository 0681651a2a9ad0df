#include "view/replayer.h"

#include "core/clock.h"
#include "core/memory.h"
#include "io/replay.h"

/* Generations on the way are kept this often, which makes stepping backward quick. */
enum { CACHING_INTERVAL = 10 };

#define LEAST_SECONDS_PER_ADVANCE 0.01

static bool is_recorded(const sk_replayer *replayer, const sk_island *island) {
    return island->generation < replayer->source->recorded;
}

static void exchange(void *context, int generation, sk_migrant *migrants, int count) {
    sk_replayer *replayer = context;
    const sk_island *island = replayer->batch.islands;
    if (is_recorded(replayer, island))
        sk_replay_arrivals(&replayer->source->record, island, migrants, count);
    else
        sk_computed_arrivals(&replayer->computed, generation, island->index, migrants, count);
}

static void admitted(void *context, const sk_island *island, const sk_migrant *migrant) {
    sk_computed_admit(&((sk_replayer *)context)->computed, island->generation - 1, migrant);
}

void sk_replayer_init(sk_replayer *replayer, sk_source *source, sk_backend *backend, int threads,
                      sk_cancel cancel) {
    *replayer = (sk_replayer){.source = source,
                              .batch = {.backend = backend, .count = 1, .threads = threads, .whole = true},
                              .driver = {.batches = &replayer->batch,
                                         .batch_count = 1,
                                         .peers = {.context = replayer, .exchange = exchange},
                                         .recorder = {.context = replayer, .admitted = admitted},
                                         .cancel = cancel},
                              .cancel = cancel,
                              .first_guess = SK_NONE};
}

static void drop_staged(sk_replayer *replayer) {
    sk_island_free(&replayer->staged);
    replayer->staged_ticks = 0;
}

static void forget_all(sk_replayer *replayer) {
    drop_staged(replayer);
    sk_company_free(&replayer->company);
    sk_island_cache_free(&replayer->cache);
    sk_computed_free(&replayer->computed);
    replayer->first_guess = SK_NONE;
}

void sk_replayer_free(sk_replayer *replayer) {
    replayer->batch.backend->destroy(replayer->batch.backend);
    sk_driver_free(&replayer->driver);
    sk_batch_free(&replayer->batch);
    forget_all(replayer);
}

bool sk_replayer_forget_guesses(sk_replayer *replayer) {
    if (replayer->first_guess == SK_NONE || replayer->first_guess == replayer->source->recorded) return false;
    forget_all(replayer);
    return true;
}

void sk_replayer_allow(sk_replayer *replayer, double seconds) {
    replayer->deadline = sk_clock() + seconds;
    replayer->has_played = false;
    sk_computed_forget_before(&replayer->computed, replayer->source->recorded);
}

bool sk_replayer_is_late(const sk_replayer *replayer) {
    return replayer->has_played && sk_clock() > replayer->deadline;
}

static bool reads_were_sound(const sk_replayer *replayer) {
    const sk_source *source = replayer->source;
    return !(source->is_open && source->record.failed) && sk_source_is_current(source);
}

void sk_replayer_give(sk_replayer *replayer, sk_island *island) {
    if (is_recorded(replayer, island))
        sk_replay_given(&replayer->source->record, island);
    else
        sk_computed_give_travellers(&replayer->computed, island);
}

/* Loads an island to be played. The batch holds only one, so any other that is staged is dropped. */
static void begin(sk_replayer *replayer, sk_island *island) {
    if (island != &replayer->staged && replayer->staged_ticks) drop_staged(replayer);
    replayer->batch.islands = island;
    sk_replayer_give(replayer, island);
    sk_batch_load(&replayer->batch);
}

/* Plays the rest of the island that has begun, and scores it. */
static bool finish(sk_replayer *replayer) {
    sk_driver *driver = &replayer->driver;
    const sk_island *island = replayer->batch.islands;
    replayer->batch.backend->advance(replayer->batch.backend, SK_TO_THE_END, replayer->cancel);
    driver->started[0] = true;
    if (!sk_driver_play(driver)) return false;
    sk_driver_score(driver);
    if (!is_recorded(replayer, island))
        sk_computed_note(&replayer->computed, island, (const sk_migrant *)driver->migrants.data,
                         (int)(driver->migrants.size / sizeof(sk_migrant)));
    else if (!sk_replay_check(&replayer->source->record, island))
        return false;
    replayer->has_played = true;
    replayer->last = (sk_moment){island->index, island->generation};
    return true;
}

static bool play(sk_replayer *replayer, sk_island *island) {
    begin(replayer, island);
    return finish(replayer);
}

static int awaited_by(const sk_replayer *replayer, const sk_island *island) {
    return is_recorded(replayer, island) ? SK_NONE : sk_computed_awaits(&replayer->computed, island);
}

/* Breeds the island that was last played. */
static bool breed(sk_replayer *replayer, sk_error *error) {
    sk_driver_breed(&replayer->driver);
    return sk_source_intervene(replayer->source, replayer->batch.islands, error) &&
           reads_were_sound(replayer);
}

static void leave(sk_replayer *replayer, sk_island *island, sk_error *error) {
    if (awaited_by(replayer, island) == SK_NONE && breed(replayer, error))
        sk_island_cache_put(&replayer->cache, island);
    sk_island_free(island);
}

static bool set_out(sk_replayer *replayer, sk_moment goal, sk_island *island, sk_error *error) {
    const sk_cached_island *kept = sk_island_cache_find(&replayer->cache, goal.island, goal.generation);
    const int start =
        kept && kept->generation == goal.generation ? 0 : sk_source_start(replayer->source, goal.generation);
    if (!kept || kept->generation < start)
        return sk_source_island(replayer->source, start, goal.island, island, error) &&
               reads_were_sound(replayer);
    return sk_island_unpack(island, replayer->source->config,
                            (sk_cursor){.data = kept->bytes.data, .left = kept->bytes.size}) ||
           sk_fail(error, SK_FAILED, "island %d could not be unpacked", goal.island);
}

/* Goes toward the goal until it is there, time is up, or another island must be played first. */
static bool walk(sk_replayer *replayer, sk_moment goal, sk_island *island, sk_moment *awaited,
                 sk_error *error) {
    awaited->island = SK_NONE;
    if (!set_out(replayer, goal, island, error)) return false;
    for (;;) {
        const bool there = island->generation == goal.generation;
        const bool late = sk_replayer_is_late(replayer);
        if (!there && !late) *awaited = (sk_moment){awaited_by(replayer, island), island->generation};
        const bool halts = there || late || awaited->island != SK_NONE;
        if (halts || island->generation % CACHING_INTERVAL == 0)
            sk_island_cache_put(&replayer->cache, island);
        if (halts) return there;
        if (!play(replayer, island) || !breed(replayer, error)) return false;
    }
}

static bool reach_alone(sk_replayer *replayer, sk_moment goal, sk_island *island, sk_error *error) {
    *island = (sk_island){0};
    for (sk_moment next = goal, awaited;;) {
        const bool there = walk(replayer, next, island, &awaited, error);
        if (there && next.generation == goal.generation) return true; /* awaited moments are all earlier */
        if (there ? !play(replayer, island) : awaited.island == SK_NONE) return false;
        if (there)
            leave(replayer, island, error);
        else
            sk_island_free(island);
        next = there ? goal : awaited;
    }
}

/* Brings each island to the first generation that the record lacks. */
static bool gather_company(sk_replayer *replayer, sk_error *error) {
    sk_company *company = &replayer->company;
    const sk_source *source = replayer->source;
    if (company->count && company->islands->generation < source->recorded) sk_company_free(company);
    if (!company->islands) company->islands = SK_NEW(sk_island, source->config->islands);
    for (; company->count < source->config->islands; company->count++) {
        sk_island *island = &company->islands[company->count];
        if (reach_alone(replayer, (sk_moment){company->count, source->recorded}, island, error)) continue;
        sk_island_free(island);
        return false;
    }
    return true;
}

/* Plays all islands until the travellers of that generation are known. */
static bool find_travellers(sk_replayer *replayer, int generation, sk_error *error) {
    sk_company *company = &replayer->company;
    if (!gather_company(replayer, error)) return false;
    while (company->islands->generation <= generation) {
        if (sk_replayer_is_late(replayer) ||
            !sk_company_play(company, &replayer->computed, replayer->batch.threads, replayer->cancel))
            return false;
        replayer->has_played = true;
        replayer->last = (sk_moment){0, company->islands->generation - 1};
        for (sk_island *island = company->islands; island < company->islands + company->count; island++) {
            if (!sk_source_intervene(replayer->source, island, error)) {
                sk_company_free(company);
                return false;
            }
            if (island->generation == generation || island->generation % CACHING_INTERVAL == 0)
                sk_island_cache_put(&replayer->cache, island);
        }
    }
    return true;
}

bool sk_replayer_reach(sk_replayer *replayer, sk_moment goal, sk_island *island, sk_error *error) {
    const sk_source *source = replayer->source;
    *island = (sk_island){0};
    if (replayer->first_guess == SK_NONE && goal.generation + 1 >= source->recorded)
        replayer->first_guess = source->recorded;
    const bool needs_all = goal.generation >= source->recorded && source->config->islands > 1 &&
                           sk_scenario_moves(source->config->scenarios[0]);
    return (!needs_all || find_travellers(replayer, goal.generation, error)) &&
           reach_alone(replayer, goal, island, error);
}

/* False if time runs out before the generation's last tick. */
static bool play_while_early(sk_replayer *replayer) {
    sk_backend *backend = replayer->batch.backend;
    for (int ticks = 1; replayer->staged_ticks + ticks < replayer->staged.scenario->generation_ticks;) {
        const double start = sk_clock();
        backend->advance(backend, ticks, replayer->cancel);
        replayer->staged_ticks += ticks;
        if (sk_clock() > replayer->deadline) return false;
        if (sk_clock() - start < LEAST_SECONDS_PER_ADVANCE) ticks *= 2;
    }
    return true;
}

/* A generation that interrupts another is played in one go, or two might interrupt each other for ever. */
bool sk_replayer_stage(sk_replayer *replayer, sk_moment goal, sk_error *error) {
    sk_island *island = &replayer->staged;
    const bool interrupts =
        replayer->staged_ticks && (island->index != goal.island || island->generation != goal.generation ||
                                   replayer->staged_is_recorded != is_recorded(replayer, island));
    if (interrupts || !replayer->staged_ticks) {
        drop_staged(replayer);
        if (!sk_replayer_reach(replayer, goal, island, error)) return false;
        replayer->staged_is_recorded = is_recorded(replayer, island);
        begin(replayer, island);
    }
    replayer->last = goal;
    if (!interrupts && !play_while_early(replayer)) return false;
    replayer->staged_ticks = 0;
    return finish(replayer);
}

void sk_replayer_unstage(sk_replayer *replayer, sk_error *error) {
    leave(replayer, &replayer->staged, error);
}
