#include "experiment/response.h"

#include "config/part.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "world/backend.h"
#include "world/probe.h"

/* Plans a world for one creature of kind k and one thing of kind `other`. It has no zones or barriers, no map
 * hinders, and the two neither eat, strike nor block each other, so that the creature always gets to move. */
static void plan_pair(sk_plan *plan, const sk_scenario *home, int k, int other) {
    sk_scenario *world = sk_copy(home, sizeof *home);
    for (sk_kind *kind = world->kinds; kind < world->kinds + world->kind_count; kind++) {
        const int own = (int)(kind - world->kinds);
        kind->count = SK_MAX((own == k) + (own == other), sk_kind_thinks(kind));
        kind->spawning.max_count = kind->diet_count = kind->attack_count = 0;
        kind->body.solid = false;
    }
    world->zone_count = world->barrier_count = 0;
    for (int m = 0; m < world->map_count; m++) world->maps[m].kinds = 0;
    sk_plan_make(plan, world);
    free(world);
}

static bool steers(const sk_kind *kind) {
    return sk_motion_part(kind)->flags & SK_STEERS;
}

static void write_heading(const sk_kind *kind, sk_csv *csv) {
    cJSON *labels = sk_output_labels(kind, false);
    sk_csv_names(csv, "x,y,move_x,move_y");
    if (steers(kind)) sk_csv_names(csv, "turn");
    for (const cJSON *label = labels->child; label; label = label->next) {
        sk_buffer name = {0};
        sk_buffer_printf(&name, "output %s", label->valuestring);
        sk_csv_text(csv, name.data);
        sk_buffer_free(&name);
    }
    cJSON_Delete(labels);
    sk_csv_end_row(csv);
}

/* A coordinate this far from the middle, in lengths of the world. */
static uint32_t from_middle(const sk_space *space, double share) {
    return (uint32_t)((0.5 + share) * 0x1p32) >> space->walls;
}

static void write_place(sk_backend *backend, const sk_setup *setup, int k, bool turns, int slot, double x,
                        double y, sk_csv *csv) {
    const sk_plan *plan = setup->plan;
    const int self = plan->kinds[k].first;
    backend->load(backend, setup, 1);
    const sk_world *world = backend->read(backend, NULL);
    world->state.x[self] = world->state.y[self] = from_middle(&plan->space, 0);
    world->state.x[slot] = from_middle(&plan->space, x / plan->space.width);
    world->state.y[slot] = from_middle(&plan->space, y / plan->space.height);
    if (plan->heading_row != SK_NONE) sk_state_floats(world->state, plan->heading_row)[self] = 0;
    backend->patch(backend, 0, &world->status, world->state);
    float values[SK_MOST_VALUES];
    const float *outputs = sk_world_probe(world, self, values);
    backend->advance(backend, 1, NULL);
    world = backend->read(backend, NULL);
    sk_csv_real(csv, x);
    sk_csv_real(csv, y);
    sk_csv_float(csv, world->state.vx[self]);
    sk_csv_float(csv, world->state.vy[self]);
    if (turns) sk_csv_float(csv, 360 * sk_state_floats(world->state, plan->heading_row)[self]);
    for (int o = 0; o < plan->kinds[k].outputs; o++) sk_csv_float(csv, outputs[o]);
    sk_csv_end_row(csv);
}

void sk_response_write(const sk_island *island, int k, int other, int cells, sk_csv *csv) {
    sk_plan plan;
    plan_pair(&plan, island->scenario, k, other);
    const sk_kind_plan *kind = &plan.kinds[k], *theirs = &plan.kinds[other];
    const sk_genome **genomes = SK_NEW(const sk_genome *, plan.creatures);
    const sk_genome *champion = genomes[kind->first_creature] = sk_island_nth_best(island, k, 0)->genome;
    sk_genome *seen = NULL;
    if (theirs->thinks) {
        const sk_population *population = &island->populations[other];
        sk_rng rng = sk_rng_make(0, 0, 0);
        genomes[theirs->first_creature + (other == k)] = seen =
            population->count ? sk_genome_copy(sk_island_nth_best(island, other, 0)->genome)
                              : sk_vary_found(population->inputs, theirs->outputs,
                                              &island->scenario->kinds[other].neat, &rng);
    }
    const sk_setup setup = {
        .plan = &plan, .genomes = genomes, .keys = sk_keys_make(1, 0, 0, 0, plan.kind_count)};
    float body[SK_BODY_PARAMETERS];
    sk_plan_body(&plan, kind, champion->heritage.traits, body);
    const double sight = sqrtf(body[SK_SIGHT2]);
    const double side = SK_MIN(2 * sight, SK_MIN(plan.space.width, plan.space.height));
    sk_backend *backend = sk_reference_create();
    write_heading(&island->scenario->kinds[k], csv);
    for (int row = 0; row < cells; row++)
        for (int column = 0; column < cells; column++)
            write_place(backend, &setup, k, steers(&island->scenario->kinds[k]), theirs->first + (other == k),
                        side * ((column + 0.5) / cells - 0.5), side * ((row + 0.5) / cells - 0.5), csv);
    backend->destroy(backend);
    free(seen);
    free(genomes);
    sk_plan_free(&plan);
}
