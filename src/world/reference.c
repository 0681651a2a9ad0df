/* The tick in its plainest form: one thread, one slot at a time, and every creature compared with every
 * thing. */
#include "core/memory.h"
#include "world/all_pairs.h"
#include "world/births.h"
#include "world/control.h"
#include "world/host.h"
#include "world/probe.h"
#include "world/tick.h"

/* The caller frees `scratch` and `winners`. */
static sk_tick tick_of(sk_world *world) {
    const sk_plan *plan = world->setup.plan;
    const size_t slots = (size_t)plan->slots;
    return (sk_tick){.plan = plan,
                     .keys = &world->setup.keys,
                     .status = &world->status,
                     .rows = world->state.x,
                     .scratch = SK_NEW(uint32_t, slots * (size_t)plan->scratch_rows),
                     .stride = (unsigned)slots,
                     .maps = sk_maps_of(plan, world->state.x),
                     .winners = memset(SK_NEW(uint64_t, slots), 0xff, slots * sizeof(uint64_t))};
}

/* The network that was last compiled for a slot. */
typedef struct {
    const sk_genome *genome;
    const sk_network *network;
    sk_buffer room;
} brain;

static void think(const sk_world *world, sk_block *b, brain *own) {
    const sk_kind_plan *kind = b->kind;
    const sk_genome *genome = sk_genome_in(&world->setup, kind, *b->slot);
    if (!own->network || own->genome != genome)
        own->network = sk_plan_network(kind, own->genome = genome, &own->room);
    if (kind->layers.count) {
        const sk_weights weights = sk_present_weights(kind, world->state, *b->slot, own->network);
        sk_think_in_layers(b, weights.first, weights.stride);
    } else {
        b->outputs = sk_network_run(own->network, kind->activation, b->values, 1);
    }
}

/* values: room for any brain's, after its temporaries. */
static void sense(sk_block *b, float *values) {
    b->values = memset(values + b->kind->temporaries, 0, (size_t)b->kind->inputs * sizeof *values);
    sk_perceive(b);
}

static float *room_for_values(const sk_plan *plan) {
    int rows = 0;
    for (int k = 0; k < plan->kind_count; k++)
        rows = SK_MAX(rows, sk_plan_values(&plan->kinds[k], SK_MOST_HIDDEN));
    return SK_NEW(float, rows);
}

enum { DECIDE, TOUCH, ACT, STEPS };

/* brains: (creatures). */
static void step(const sk_world *world, sk_block *b, int which, float *values, brain *brains) {
    const sk_kind_plan *kind = b->kind;
    if (!kind->acts) {
        if (which == ACT && sk_plant_changes(b, 0, world->status.tick))
            sk_plant_change(b, 0, world->status.tick);
    } else if (which == ACT) {
        sk_act(b);
    } else if (!kind->thinks) {
        return;
    } else if (sk_is_alive(sk_self(b), 0) && which == TOUCH) {
        sk_touch(b);
    } else if (sk_is_alive(sk_self(b), 0)) {
        sense(b, values);
        think(world, b, &brains[kind->first_creature + *b->slot - kind->first]);
        if (kind->learns) sk_learn(b, sk_weights_of(kind, world->state, *b->slot), 1);
        sk_obey(b, &world->setup);
        sk_intend(b);
    }
}

static void report_inputs(const sk_world *world, const sk_tick *tick, int k, float *values) {
    const sk_kind_plan *kind = &tick->plan->kinds[k];
    sk_clear_inputs(&world->setup, k);
    for (int slot = kind->first; slot < kind->first + kind->count; slot++) {
        if (world->state.status[slot] != SK_ALIVE) continue;
        sk_locals locals = {0};
        sk_block b = sk_block_of(tick, k, &slot, &locals);
        sense(&b, values);
        sk_report_inputs(&b, &world->setup);
    }
}

static void advance(sk_backend *backend, int ticks, sk_cancel cancel) {
    sk_host *host = (sk_host *)backend;
    for (sk_world *world = host->worlds; world < host->worlds + host->count && !host->cancelled; world++) {
        const sk_tick tick = tick_of(world);
        float *values = room_for_values(tick.plan);
        brain *brains = SK_NEW(brain, tick.plan->creatures);
        for (int t = 0; t < ticks && !world->status.over && !host->cancelled; t++) {
            sk_maps_advance(&tick, 0, 1);
            for (int which = 0; which < STEPS; which++)
                for (int slot = 0; slot < tick.plan->slots; slot++) {
                    sk_locals locals = {0};
                    sk_block b = sk_block_of(&tick, sk_plan_kind_of(tick.plan, slot), &slot, &locals);
                    step(world, &b, which, values, brains);
                }
            sk_world_log(world);
            sk_status_close(tick.plan, &world->status);
            sk_births_hold_rounds(world, 1, 1);
            host->cancelled = cancel && *cancel;
        }
        for (int k = 0; k < tick.plan->kind_count; k++)
            if (sk_is_controlled(&world->setup, k)) report_inputs(world, &tick, k, values);
        for (int i = 0; i < tick.plan->creatures; i++) sk_buffer_free(&brains[i].room);
        free(brains);
        free(values);
        free(tick.scratch);
        free(tick.winners);
    }
}

sk_backend *sk_reference_create(void) {
    sk_host *host = SK_NEW(sk_host, 1);
    sk_host_init(host, 1);
    host->backend.advance = advance;
    return &host->backend;
}

const float *sk_world_probe(const sk_world *world, int slot, float *values) {
    sk_world copy = *world;
    const sk_tick tick = tick_of(&copy);
    float *room = room_for_values(tick.plan);
    sk_locals locals = {0};
    sk_block b = sk_block_of(&tick, sk_plan_kind_of(tick.plan, slot), &slot, &locals);
    sense(&b, room);
    brain own = {0};
    think(world, &b, &own);
    sk_buffer_free(&own.room);
    const ptrdiff_t first_output = b.outputs - b.values;
    memcpy(values, b.values, (size_t)(first_output + b.kind->outputs) * sizeof *values);
    free(room);
    free(tick.scratch);
    free(tick.winners);
    return values + first_output;
}
