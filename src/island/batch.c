#include "island/batch.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "island/trials.h"

static void deal(void *context, int i) {
    const sk_batch *batch = context;
    batch->islands[i].judge = batch->judge;
    sk_island_deal(&batch->islands[i]);
}

static void score(void *context, int i) {
    const sk_batch *batch = context;
    sk_island_score(&batch->islands[i], batch->worlds[i], sk_batch_threads_within(batch));
}

static void breed(void *context, int i) {
    const sk_batch *batch = context;
    sk_island_breed(&batch->islands[i], sk_batch_threads_within(batch));
}

void sk_batch_load(sk_batch *batch) {
    sk_parallel_for(batch->count, sk_batch_threads_over(batch), deal, batch);
    sk_buffer setups = {0};
    for (const sk_island *island = batch->islands; island < batch->islands + batch->count; island++)
        for (int episode = 0; episode < island->scenario->worlds; episode++) {
            sk_setup setup =
                sk_island_setup(island, episode, episode == batch->log_episode ? batch->log_every : 0);
            setup.brief &= !batch->whole;
            SK_PUT(&setups, setup);
        }
    batch->backend->load(batch->backend, (const sk_setup *)setups.data,
                         (int)(setups.size / sizeof(sk_setup)));
    sk_buffer_free(&setups);
    batch->onlooker.played = batch->onlooker.seen = 0;
}

void sk_batch_advance(sk_batch *batch, int ticks, sk_cancel cancel) {
    sk_onlooker *onlooker = &batch->onlooker;
    const int length = batch->islands->plan.ticks;
    if (!onlooker->see) batch->backend->advance(batch->backend, ticks, cancel);
    for (int step; onlooker->see && ticks > 0 && onlooker->played < length; ticks -= step) {
        step = SK_MIN(ticks, onlooker->every
                                 ? SK_ROUND_UP(onlooker->played, onlooker->every) + 1 - onlooker->played
                                 : length);
        batch->backend->advance(batch->backend, step, cancel);
        const sk_world *worlds = batch->backend->read(batch->backend, cancel);
        if (!worlds) return;
        const sk_world *world = &worlds[onlooker->episode];
        const int tick = world->status.tick;
        if (tick > onlooker->seen &&
            (onlooker->every ? sk_tick_is_logged(tick - 1, onlooker->every) : world->status.over))
            onlooker->see(onlooker->context, world);
        onlooker->seen = tick;
        onlooker->played += step;
    }
}

/* A task that has no world needs no backend, and is played while the caller waits. */
typedef struct {
    const sk_batch *batch;
    sk_cancel cancel;
    bool *is_whole; /* (islands) */
} trials;

static void try_island(void *context, int i) {
    const trials *t = context;
    sk_island *island = &t->batch->islands[i];
    const int threads = t->batch->count < t->batch->threads ? t->batch->threads : 1;
    sk_island_deal(island);
    t->is_whole[i] = !sk_scenario_task(island->scenario)->score || sk_trials_play(island, threads, t->cancel);
    t->batch->worlds[i] = &island->trials.world;
}

static bool try_islands(const sk_batch *batch, sk_cancel cancel) {
    trials t = {batch, cancel, SK_NEW(bool, batch->count)};
    sk_parallel_for(batch->count, batch->count < batch->threads ? 1 : batch->threads, try_island, &t);
    const bool is_whole = !memchr(t.is_whole, false, (size_t)batch->count);
    free(t.is_whole);
    return is_whole;
}

void sk_batch_start(sk_batch *batch, sk_cancel cancel) {
    if (!sk_scenario_has_world(batch->islands->scenario)) return;
    sk_batch_load(batch);
    sk_batch_advance(batch, SK_TO_THE_END, cancel);
}

bool sk_batch_wait(sk_batch *batch, sk_cancel cancel) {
    if (!batch->worlds) batch->worlds = SK_NEW(const sk_world *, batch->count);
    if (!sk_scenario_has_world(batch->islands->scenario)) return try_islands(batch, cancel);
    const sk_world *worlds = batch->backend->read(batch->backend, cancel);
    if (!worlds) return false;
    for (int i = 0; i < batch->count; worlds += batch->islands[i++].scenario->worlds)
        batch->worlds[i] = worlds;
    return true;
}

void sk_batch_score(sk_batch *batch) {
    sk_parallel_for(batch->count, sk_batch_threads_over(batch), score, batch);
}

void sk_batch_breed(sk_batch *batch) {
    sk_parallel_for(batch->count, sk_batch_threads_over(batch), breed, batch);
}

void sk_batch_play(sk_batch *batch) {
    sk_batch_start(batch, NULL);
    if (sk_batch_wait(batch, NULL)) sk_batch_score(batch);
}

void sk_batch_free(sk_batch *batch) {
    free(batch->worlds);
    batch->worlds = NULL;
}
