#include "view/replayer.h"

#include "core/clock.h"
#include "io/replay.h"

/* Generations on the way are kept this often, which makes stepping backward quick. */
enum { CACHING_INTERVAL = 10 };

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
                              .cancel = cancel};
}

void sk_replayer_free(sk_replayer *replayer) {
    replayer->batch.backend->destroy(replayer->batch.backend);
    sk_driver_free(&replayer->driver);
    sk_batch_free(&replayer->batch);
    sk_island_cache_free(&replayer->cache);
    sk_computed_free(&replayer->computed);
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

bool sk_replayer_play(sk_replayer *replayer, sk_island *island) {
    replayer->batch.islands = island;
    sk_driver *driver = &replayer->driver;
    if (is_recorded(replayer, island)) {
        if (!sk_replay_play(&replayer->source->record, driver)) return false;
    } else {
        if (!sk_driver_play(driver)) return false;
        sk_driver_score(driver);
        sk_computed_note(&replayer->computed, island, (const sk_migrant *)driver->migrants.data,
                         (int)(driver->migrants.size / sizeof(sk_migrant)));
    }
    replayer->has_played = true;
    replayer->last = (sk_moment){island->index, island->generation};
    return true;
}

static int awaited_by(const sk_replayer *replayer, const sk_island *island) {
    return is_recorded(replayer, island) ? SK_NONE : sk_computed_awaits(&replayer->computed, island);
}

/* The island that was last played. */
static bool breed(sk_replayer *replayer) {
    if (is_recorded(replayer, replayer->batch.islands))
        sk_replay_breed(&replayer->source->record, &replayer->driver);
    else
        sk_driver_breed(&replayer->driver);
    return reads_were_sound(replayer);
}

void sk_replayer_leave(sk_replayer *replayer, sk_island *island) {
    if (awaited_by(replayer, island) == SK_NONE && breed(replayer))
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
        if (!sk_replayer_play(replayer, island) || !breed(replayer)) return false;
    }
}

bool sk_replayer_reach(sk_replayer *replayer, sk_moment goal, sk_island *island, sk_error *error) {
    *island = (sk_island){0};
    for (sk_moment next = goal, awaited;;) {
        const bool there = walk(replayer, next, island, &awaited, error);
        if (there && next.generation == goal.generation) return true; /* the awaited are all earlier */
        if (there ? !sk_replayer_play(replayer, island) : awaited.island == SK_NONE) return false;
        if (there)
            sk_replayer_leave(replayer, island);
        else
            sk_island_free(island);
        next = there ? goal : awaited;
    }
}
