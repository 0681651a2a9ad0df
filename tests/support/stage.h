/* Worlds that are set up by hand: 1024 pixels a side, with relu brains whose weights are all 0 at first.
 * They are worked out for the defaults of format 2, such as polar senses and direct motion. */
#ifndef SK_TESTS_STAGE_H
#define SK_TESTS_STAGE_H

#include "core/memory.h"
#include "island/batch.h"
#include "support/backends.h"
#include "support/support.h"
#include "world/probe.h"

typedef struct {
    sk_config *config;
    sk_island island;
    sk_backend *backend;
    sk_world world;
} scene;

/* The format gives the config's other keys. */
static inline SK_PRINTF(2, 3) scene *stage_world(int backend, const char *format, ...) {
    scene *s = SK_NEW(scene, 1);
    sk_buffer text = {0};
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(&text, format, values);
    va_end(values);
    s->config = config_from(
        "{'grid_width': 1024, 'grid_height': 1024, 'initial_weight_range': 0, 'activation_function': 'relu',"
        " 'format': 2, 'stop_on_extinction': false, 'energy_drain_per_tick': 1, %s}",
        text.data);
    sk_buffer_free(&text);
    sk_island_found(&s->island, s->config, 0);
    s->backend = backend_number(backend);
    return s;
}

/* Sets the bias of an output, for a member of kind 0 that has no hidden nodes. */
static inline void wire(scene *s, int member, int output, float value) {
    sk_genome *genome = s->island.populations[0].members[member].genome;
    *sk_genome_weight(genome, (genome->inputs + 1) * (output + 1) - 1) = value;
}

/* Leaves all where they were born. */
static inline void load(scene *s) {
    sk_batch_load(
        &(sk_batch){.backend = s->backend, .islands = &s->island, .count = 1, .threads = 1, .whole = true});
    s->world = *s->backend->read(s->backend, NULL);
}

/* All stand in a row, at these x, and face along it. */
static inline void place(scene *s, const double *xs, int slots) {
    ck_assert_int_eq(slots, s->island.plan.slots);
    load(s);
    for (int slot = 0; slot < slots; slot++) {
        s->world.state.x[slot] = (uint32_t)(xs[slot] * 0x1p22) >> s->island.plan.space.walls;
        s->world.state.y[slot] = 0;
        if (s->island.plan.heading_row != SK_NONE)
            sk_state_floats(s->world.state, s->island.plan.heading_row)[slot] = 0;
    }
    s->backend->patch(s->backend, 0, &s->world.status, s->world.state);
}

static inline void play(scene *s, int ticks) {
    s->backend->advance(s->backend, ticks, NULL);
    s->world = *s->backend->read(s->backend, NULL);
}

static inline double x_of(const scene *s, int slot) {
    return sk_space_pixels(&s->island.plan.space, s->world.state.x[slot], 1024);
}

static inline double y_of(const scene *s, int slot) {
    return sk_space_pixels(&s->island.plan.space, s->world.state.y[slot], 1024);
}

static inline float energy_of(const scene *s, int slot) {
    return sk_energy_of(&s->island.plan, s->island.plan.kinds, s->world.state, slot);
}

/* That a creature now senses these. */
#define CHECK_INPUTS(s, slot, ...) \
    check_inputs(s, slot, (double[]){__VA_ARGS__}, SK_COUNT(((double[]){__VA_ARGS__})))
static inline void check_inputs(const scene *s, int slot, const double *expected, int count) {
    float values[SK_MOST_VALUES];
    sk_world_probe(&s->world, slot, values);
    for (int i = 0; i < count; i++)
        ck_assert_msg(fabs(values[i] - expected[i]) < 1e-5, "input %d is %g, not %g", i, values[i],
                      expected[i]);
}

static inline void strike(scene *s) {
    s->backend->destroy(s->backend);
    sk_island_free(&s->island);
    sk_config_free(s->config);
    free(s);
}

#endif
