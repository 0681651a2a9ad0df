#include "cpu/engine.h"

#include "core/clock.h"
#include "core/memory.h"
#include "cpu/cpu.h"
#include "world/control.h"
#include "world/life.h"
#include "world/scent.h"

#include <omp.h>

/* A thread that has decided for its own share helps with the next ones: crowds cost more, and cores differ.
 */
enum { SHARES_TRIED = 4 };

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
    for (int k = me->thread; k < count; k += me->threads)
        if (kinds >> k & 1) sk_index_build(engine->indexes, &engine->kinds[k]);
    barrier(me);
    end_phase(me, SK_PHASE_PACK);
}

static void decide(member *me) {
    const sk_engine *engine = me->engine;
    bool touches = false;
    sk_scents_spread(&engine->tick, me->thread, me->threads);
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

static void act(member *me, bool logged) {
    const sk_engine *engine = me->engine;
    for (int k = 0; k < me->plan->kind_count; k++)
        if (!me->plan->kinds[k].acts) engine->kernels->regrow(engine, k, me->thread);
    end_phase(me, SK_PHASE_EAT);
    for (int k = 0; k < me->plan->kind_count; k++)
        if (me->plan->kinds[k].acts) engine->kernels->act(engine, k, me->thread);
    sk_scents_settle(&engine->tick, me->thread, me->threads);
    if (logged) flush(me, ALL_KINDS, false);
    barrier(me);
    end_phase(me, SK_PHASE_MOVE);
}

static void keep_up(member *me, sk_cancel cancel) {
    sk_engine *engine = me->engine;
    sk_world *world = engine->world;
    for (int k = me->thread; k < me->plan->kind_count; k += me->threads)
        sk_index_update(engine->indexes, &engine->kinds[k], me->threads);
    if (!me->thread) {
        engine->stale = 0;
        for (int k = 0; k < me->plan->kind_count; k++)
            engine->stale |= (unsigned)sk_lanes_are_stale(&engine->kinds[k]) << k;
        sk_world_log(world);
        sk_status_close(me->plan, &world->status);
        engine->births_are_due = sk_births_are_due(world);
        engine->cancelled = cancel && *cancel;
        engine->done = world->status.over || world->status.tick == engine->last_tick || engine->cancelled;
    }
    barrier(me);
    end_phase(me, SK_PHASE_UPKEEP);
}

static void fetch_weights(const void *context, int slot) {
    const sk_engine *engine = context;
    sk_lanes_flush_weights(&engine->kinds[sk_plan_kind_of(engine->tick.plan, slot)], slot);
}

static void give_birth(member *me) {
    sk_engine *engine = me->engine;
    for (int k = 0; k < me->plan->kind_count; k++)
        if (me->plan->kinds[k].thinks) flush(me, 1u << k, false);
    barrier(me);
    if (!me->thread) {
        sk_births_hold_round(engine->world, (sk_weight_source){fetch_weights, engine});
        const sk_buffer *list = &engine->world->match.births->changed;
        const sk_changed_slot *changed = (const sk_changed_slot *)list->data;
        for (size_t i = 0; i < list->size / sizeof *changed; i++)
            sk_lanes_take(&engine->kinds[sk_plan_kind_of(me->plan, changed[i].slot)], changed[i],
                          me->threads);
        for (int k = 0; k < me->plan->kind_count; k++) sk_index_update(engine->indexes, &engine->kinds[k], 1);
    }
    barrier(me);
    make_room_for_values(me);
    end_phase(me, SK_PHASE_PACK);
}

static void report_inputs(member *me) {
    const sk_engine *engine = me->engine;
    for (int k = 0; k < me->plan->kind_count; k++) {
        if (!sk_is_controlled(&engine->world->match, k)) continue;
        if (!me->thread) sk_clear_inputs(&engine->world->match, k);
        barrier(me);
        engine->kernels->sense(engine, k, me->thread);
    }
}

static void play(member me, bool has_ticks, sk_cancel cancel) {
    sk_engine *engine = me.engine;
    const bool is_packed = engine->threads == me.threads;
    if (!is_packed || engine->stale) pack(&me, is_packed ? engine->stale : ALL_KINDS);
    while (has_ticks) {
        decide(&me);
        act(&me, sk_tick_is_logged(engine->world->status.tick, engine->world->match.log_every));
        keep_up(&me, cancel);
        if (engine->births_are_due) give_birth(&me);
        if (engine->done) break;
        if (!engine->stale) continue;
        flush(&me, engine->stale, true);
        barrier(&me);
        pack(&me, engine->stale);
    }
    flush(&me, ALL_KINDS, true);
    report_inputs(&me);
    barrier(&me);
    if (!me.thread) engine->threads = me.threads;
    end_phase(&me, SK_PHASE_PACK);
}

bool sk_engine_play(sk_engine *engine, sk_world *world, int ticks, int threads, sk_cancel cancel) {
    const bool has_ticks = !world->status.over && ticks > 0;
    if (!has_ticks && !world->match.controls) return true;
    const sk_plan *plan = world->match.plan;
    const double start = engine->profile ? sk_clock() : 0;
    if (engine->world != world || world->packed_by != engine) {
        engine->tick = sk_lanes_attach(engine->kinds, &engine->memory, world, engine->kernels->width,
                                       engine->most_threads);
        engine->world = world;
        engine->threads = 0;
        world->packed_by = engine;
    }
    engine->cancelled = false;
    engine->last_tick = world->status.tick + SK_MIN(ticks, plan->ticks);
    if (threads == 1) {
        play((member){engine, plan, 0, 1, start}, has_ticks, cancel);
    } else {
#pragma omp parallel num_threads(threads)
        play((member){engine, plan, omp_get_thread_num(), omp_get_num_threads(), start}, has_ticks, cancel);
    }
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
    for (int k = 0; k < SK_MOST_KINDS; k++) sk_lanes_free(&engine->kinds[k]);
    for (int target = 0; target < SK_MOST_TARGETS; target++) sk_grid_free(&engine->indexes[target].grid);
    for (sk_worker *worker = engine->workers; worker < engine->workers + engine->most_threads; worker++) {
        sk_buffer_free(&worker->memory);
        sk_buffer_free(&worker->pairs);
        sk_buffer_free(&worker->neighbours);
    }
    sk_buffer_free(&engine->memory);
    free(engine->workers);
    free(engine);
}
