#include "cpu/engine.h"

#include "core/clock.h"
#include "core/memory.h"
#include "cpu/brains.h"
#include "cpu/cpu.h"
#include "world/control.h"
#include "world/life.h"

#include <omp.h>

/* A thread that has decided for its own share helps with the next ones: crowds cost more, and cores differ.
 */
enum { SHARES_TRIED = 4 };

/* An engine that holds more than this frees it when its world ends, so that saving the island can have the
 * memory. */
enum { MOST_IDLE_BYTES = 256 << 20 };

#define ALL_KINDS (~0u)

/* One thread's view of its team. */
typedef struct {
    sk_engine *engine;
    const sk_plan *plan;
    int thread, threads;
    double mark;
} member;

static void barrier(const member *me) {
    if (me->threads > 1) {
#pragma omp barrier
    }
}

static void end_phase(member *me, sk_cpu_phase phase) {
    if (me->engine->profile && !me->thread) me->engine->profile[phase] += sk_clock_lap(&me->mark);
}

static void flush(const member *me, unsigned kinds, bool learnt) {
    for (int k = 0; k < me->plan->kind_count; k++)
        if (kinds >> k & 1) sk_lanes_flush(&me->engine->kinds[k], me->thread, learnt);
}

/* Lanes with no network, or a shorter one, read what others left, so it must be finite. */
static void make_room_for_values(const member *me) {
    sk_worker *worker = &me->engine->workers[me->thread];
    int rows = 0;
    for (int k = 0; k < me->plan->kind_count; k++)
        for (int s = 0; s < me->threads; s++)
            rows =
                SK_MAX(rows, sk_plan_values(&me->plan->kinds[k], me->engine->kinds[k].shares[s].most_hidden));
    const size_t bytes = (size_t)rows * SK_BLOCK_LANES * sizeof(float);
    worker->values = memset(sk_buffer_reuse(&worker->memory, bytes), 0, bytes);
}

/* Makes what searches need beside a kind's indexes, once those are up to date. */
static void prepare_searches(const member *me, int k) {
    sk_engine *engine = me->engine;
    sk_index_build_trees(engine->indexes, engine->kinds, k);
    for (int target = k; target < SK_MOST_TARGETS; target += SK_CORPSES)
        if (engine->indexes[target].sifted || engine->indexes[target].striped)
            engine->kernels->sift(&engine->indexes[target], engine->group.count,
                                  target == k && me->plan->kinds[k].acts);
}

static void advance_maps(const member *me) {
    const sk_group *group = &me->engine->group;
    for (int w = 0; me->plan->map_words && w < group->count; w++) {
        sk_world *world = group->worlds[w];
        const sk_tick tick = {.plan = me->plan,
                              .keys = &world->setup.keys,
                              .status = &world->status,
                              .maps = sk_maps_of(me->plan, world->state.x)};
        if (!group->retired[w]) me->engine->kernels->advance_maps(&tick, me->thread, me->threads);
    }
}

static void pack(member *me, unsigned kinds) {
    sk_engine *engine = me->engine;
    const int count = me->plan->kind_count;
    for (int k = me->thread; k < count; k += me->threads)
        if (kinds >> k & 1) sk_lanes_sort(&engine->kinds[k], me->threads);
    barrier(me);
    for (int k = 0; k < count; k++)
        if (kinds >> k & 1) sk_lanes_fill(&engine->kinds[k], me->thread);
    barrier(me);
    make_room_for_values(me);
    for (int k = me->thread; k < count; k += me->threads) {
        if (!(kinds >> k & 1)) continue;
        sk_index_build(engine->indexes, engine->kinds, k);
        prepare_searches(me, k);
    }
    barrier(me);
    end_phase(me, SK_PHASE_PACK);
}

static void decide(member *me) {
    const sk_engine *engine = me->engine;
    bool touches = false;
    advance_maps(me);
    for (int turn = 0; turn < SK_MIN(me->threads, SHARES_TRIED); turn++)
        for (int k = 0; k < me->plan->kind_count; k++)
            if (me->plan->kinds[k].thinks)
                engine->kernels->decide(engine, k, (me->thread + turn) % me->threads, me->thread);
    barrier(me);
    for (int k = 0; k < me->plan->kind_count; k++) {
        if (sk_is_empty(me->plan->kinds[k].contacts)) continue;
        engine->kernels->touch(engine, k, me->thread);
        touches = true;
    }
    if (touches) barrier(me);
    end_phase(me, SK_PHASE_DECIDE);
}

static void act(member *me) {
    const sk_engine *engine = me->engine;
    const bool logged =
        sk_tick_is_logged(engine->tick.status->tick, engine->group.worlds[0]->setup.log_every);
    for (int k = 0; k < me->plan->kind_count; k++)
        if (!me->plan->kinds[k].acts) engine->kernels->regrow(engine, k, me->thread);
    end_phase(me, SK_PHASE_EAT);
    for (int k = 0; k < me->plan->kind_count; k++)
        if (me->plan->kinds[k].acts) engine->kernels->act(engine, k, me->thread);
    if (logged) flush(me, ALL_KINDS, false);
    barrier(me);
    end_phase(me, SK_PHASE_MOVE);
}

/* Takes the worlds that have ended out of a group that goes on. */
static void retire_worlds(sk_engine *engine) {
    sk_group *group = &engine->group;
    for (int w = 0; w < group->count; w++) {
        if (group->retired[w]) continue;
        if (!group->worlds[w]->status.over) {
            engine->tick.status = &group->worlds[w]->status;
            continue;
        }
        for (int k = 0; k < group->plan->kind_count; k++) sk_lanes_retire(&engine->kinds[k], w);
        group->retired[w] = true;
        group->running--;
    }
}

static void close_tick(sk_engine *engine, sk_cancel cancel) {
    const sk_group *group = &engine->group;
    const bool logged = sk_tick_is_logged(engine->tick.status->tick, group->worlds[0]->setup.log_every);
    int going_on = 0;
    for (int w = 0; w < group->count; w++) {
        if (group->retired[w]) continue;
        if (logged) sk_world_log(group->worlds[w]);
        sk_status_close(group->plan, &group->worlds[w]->status);
        going_on += !group->worlds[w]->status.over;
    }
    if (going_on && going_on < group->running) retire_worlds(engine);
    engine->stale = 0;
    for (int k = 0; k < group->plan->kind_count; k++)
        engine->stale |= (unsigned)sk_lanes_are_stale(&engine->kinds[k]) << k;
    engine->cancelled = cancel && *cancel;
    engine->done = !going_on || engine->tick.status->tick == engine->last_tick || engine->cancelled;
}

/* What a round of births has fetched so far. */
typedef struct {
    const sk_engine *engine;
    int threads;
    unsigned whole; /* a bit for each kind whose rows are all up to date, or have since been changed */
} fetcher;

static void fetch(void *context, sk_fetching what, int slot) {
    fetcher *f = context;
    const sk_lanes *lanes = &f->engine->kinds[sk_plan_kind_of(f->engine->tick.plan, slot)];
    const int lane = lanes->lane_of[slot] - lanes->first_lane;
    if (what == SK_FETCH_WEIGHTS && lanes->lane_of[slot] != SK_NONE) sk_brains_flush(lanes, lane);
    if (f->whole >> lanes->k & 1) return;
    if (what == SK_FETCH_ROWS) sk_lanes_flush_one(lanes, lane);
    if (what == SK_FETCH_PLACES_OF_KIND) sk_lanes_flush_places(lanes);
    if (what != SK_FETCH_ROWS_OF_KIND) return;
    for (int share = 0; share < f->threads; share++) sk_lanes_flush(lanes, share, false);
    f->whole |= 1u << lanes->k;
}

static void hold_round(sk_engine *engine, int threads) {
    sk_world *world = engine->group.worlds[0];
    engine->has_newborns = false;
    if (!sk_births_are_due(world)) return;
    const sk_buffer *all = &engine->workers->ready;
    uint64_t *ready = (uint64_t *)all->data;
    for (int thread = 1; thread < threads; thread++) {
        uint64_t *own = (uint64_t *)engine->workers[thread].ready.data;
        for (size_t word = 0, end = all->size / sizeof *ready; word < end; word++) ready[word] |= own[word];
        memset(own, 0, all->size);
    }
    sk_births_hold_round(world, (sk_slot_source){fetch, &(fetcher){engine, threads, 0}, ready});
    memset(ready, 0, all->size);
    engine->has_newborns = world->setup.births->changed.size;
}

static void take_newborns(member *me) {
    sk_engine *engine = me->engine;
    const sk_buffer *list = &engine->group.worlds[0]->setup.births->changed;
    for (int k = me->thread; k < me->plan->kind_count; k += me->threads)
        sk_lanes_take(&engine->kinds[k], (const sk_changed_slot *)list->data,
                      (int)(list->size / sizeof(sk_changed_slot)), me->threads);
    barrier(me);
    make_room_for_values(me);
    for (int k = me->thread; k < me->plan->kind_count; k += me->threads)
        sk_index_update(engine->indexes, engine->kinds, k, 1);
}

/* In a team, the first thread holds any round of births while the others bring the indexes up to date. */
static void keep_up(member *me, sk_cancel cancel) {
    sk_engine *engine = me->engine;
    const bool has_births = engine->group.worlds[0]->setup.births;
    const int kinds = me->plan->kind_count, spared = has_births && me->threads > 1;
    if (!me->thread) close_tick(engine, cancel);
    for (int k = me->thread - spared; k >= 0 && k < kinds; k += me->threads - spared)
        sk_index_update(engine->indexes, engine->kinds, k, me->threads);
    if (has_births) {
        end_phase(me, SK_PHASE_UPKEEP);
        if (!me->thread) hold_round(engine, me->threads);
        barrier(me);
        if (engine->has_newborns) take_newborns(me);
        end_phase(me, SK_PHASE_PACK);
    }
    for (int k = me->thread; k < kinds; k += me->threads) prepare_searches(me, k);
    barrier(me);
    end_phase(me, SK_PHASE_UPKEEP);
}

static void report_inputs(member *me) {
    const sk_engine *engine = me->engine;
    for (int k = 0; k < me->plan->kind_count; k++) {
        if (!sk_is_controlled(&engine->group.worlds[0]->setup, k)) continue;
        if (!me->thread) sk_clear_inputs(&engine->group.worlds[0]->setup, k);
        barrier(me);
        engine->kernels->sense(engine, k, me->thread);
    }
}

static void play(member me, bool has_ticks, bool is_read, sk_cancel cancel) {
    sk_engine *engine = me.engine;
    const bool is_packed = engine->threads == me.threads;
    if (!is_packed || engine->stale) pack(&me, is_packed ? engine->stale : ALL_KINDS);
    while (has_ticks) {
        decide(&me);
        act(&me);
        keep_up(&me, cancel);
        if (engine->done) break;
        if (!engine->stale) continue;
        flush(&me, engine->stale, true);
        barrier(&me);
        pack(&me, engine->stale);
    }
    flush(&me, is_read || engine->tick.status->over ? ALL_KINDS : engine->stale, true);
    report_inputs(&me);
    barrier(&me);
    if (!me.thread) engine->threads = me.threads;
    end_phase(&me, SK_PHASE_PACK);
}

static void attach(sk_engine *engine, sk_world *const *worlds, int count) {
    sk_group_set(&engine->group, worlds, count);
    engine->tick = sk_lanes_attach(engine->kinds, &engine->memory, &engine->group, engine->kernels->width,
                                   engine->most_threads);
    engine->threads = 0;
    for (int w = 0; w < count; w++) worlds[w]->packed_by = count == 1 ? engine : NULL;
    const size_t bytes = worlds[0]->setup.births ? SK_ROUND_UP((size_t)engine->group.plan->slots, 64) / 8 : 0;
    for (int thread = 0; thread < engine->most_threads; thread++)
        memset(sk_buffer_reuse(&engine->workers[thread].ready, bytes), 0, bytes);
}

static void release(sk_engine *engine) {
    for (int k = 0; k < SK_MOST_KINDS; k++) sk_lanes_free(&engine->kinds[k]);
    for (int target = 0; target < SK_MOST_TARGETS; target++) sk_index_free(&engine->indexes[target]);
    sk_buffer_free(&engine->memory);
    engine->group.worlds[0] = NULL;
}

static size_t bytes_held(const sk_engine *engine) {
    size_t bytes = engine->memory.size;
    for (const sk_lanes *lanes = engine->kinds; lanes < engine->kinds + engine->group.plan->kind_count;
         lanes++) {
        bytes += lanes->weight_memory.size;
        for (int s = 0; s < lanes->share_count; s++) bytes += lanes->shares[s].store.weights.size;
    }
    return bytes;
}

bool sk_engine_play(sk_engine *engine, sk_world *const *worlds, int count, int ticks, int threads,
                    bool is_read, sk_cancel cancel) {
    const sk_world *world = worlds[0];
    const bool has_ticks = !world->status.over && ticks > 0;
    if (!has_ticks && !world->setup.controls) return true;
    const sk_plan *plan = world->setup.plan;
    const double start = engine->profile ? sk_clock() : 0;
    if (count > 1 || engine->group.worlds[0] != world || world->packed_by != engine)
        attach(engine, worlds, count);
    engine->cancelled = false;
    engine->team = threads;
    engine->last_tick = world->status.tick + SK_MIN(ticks, plan->ticks);
    if (threads == 1) {
        play((member){engine, plan, 0, 1, start}, has_ticks, is_read, cancel);
    } else {
#pragma omp parallel num_threads(threads)
        play((member){engine, plan, omp_get_thread_num(), omp_get_num_threads(), start}, has_ticks, true,
             cancel);
    }
    if (world->status.over && bytes_held(engine) > MOST_IDLE_BYTES) release(engine);
    return !engine->cancelled;
}

sk_engine *sk_engine_create(const sk_kernels *kernels, int most_threads) {
    sk_engine *engine = sk_alloc_aligned(1, sizeof *engine);
    engine->kernels = kernels;
    engine->most_threads = most_threads;
    engine->workers = sk_alloc_aligned((size_t)most_threads, sizeof(sk_worker));
    return engine;
}

void sk_engine_free(sk_engine *engine) {
    release(engine);
    for (sk_worker *worker = engine->workers; worker < engine->workers + engine->most_threads; worker++) {
        sk_buffer_free(&worker->memory);
        sk_buffer_free(&worker->pairs);
        sk_buffer_free(&worker->neighbours);
        sk_buffer_free(&worker->ready);
    }
    free(engine->workers);
    free(engine);
}
