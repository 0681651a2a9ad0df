#include "world/plan.h"

#include "brain/layers.h"
#include "core/hash.h"
#include "core/memory.h"
#include "world/compile.h"
#include "world/ground.h"
#include "world/planner.h"

const sk_network *sk_plan_network(const sk_kind_plan *kind, const sk_genome *genome, sk_buffer *room) {
    if (kind->layers.count) return sk_genome_network(genome);
    room->size = 0;
    sk_network *network = sk_buffer_grow(room, sk_network_room(genome));
    sk_walk walk;
    sk_compile_links(kind, genome, network, &walk);
    return network;
}

int sk_plan_row(const sk_plan *plan, const char *name) {
    for (int row = 0; row < plan->rows; row++)
        if (!strcmp(plan->fields[row].name, name)) return row;
    return SK_NONE;
}

static void plan_body(sk_kind_plan *plan, const sk_kind *kind, double time_step) {
    const sk_body *body = &kind->body;
    const sk_form *form = &kind->neat.form;
    const double effects[SK_EFFECTS] = {
        [SK_SETS_SPEED] = plan->thinks ? kind->speed : 2 * kind->drift, /* see drift.h */
        [SK_SETS_SIGHT] = kind->life.vision_range,
        [SK_SETS_RADIUS] = body->radius,
        [SK_SETS_ATTACK] = body->attack,
        [SK_SETS_DEFENCE] = body->defence,
        [SK_SETS_HEALTH] = body->health,
        [SK_SETS_STAMINA] = body->max_energy > 0 ? body->max_energy : SK_FAR,
        [SK_SETS_NUTRIENTS] = body->nutrients,
        [SK_SETS_DRAIN] = plan->acts && !plan->thinks ? 0 : kind->life.energy_drain_per_tick};
    memcpy(plan->effects, effects, sizeof effects);
    plan->initial_energy = (float)kind->life.initial_energy;
    plan->respawn_rate = (float)kind->respawn_rate;
    plan->first_spawn = plan->thinks ? kind->spawning.spawn_delay + kind->spawning.spawn_interval : 0;
    for (int i = 0; i < kind->diet_count; i++) plan->diet |= 1u << kind->diet[i].kind;
    plan->trait_count = form->trait_count;
    plan->varies = form->trait_count > 0;
    for (int t = 0; t < form->trait_count; t++)
        plan->upkeep[t] = (float)(form->traits[t].cost * time_step / (form->traits[t].levels - 1));
    const double *const settings[SK_EFFECTS] = {[SK_SETS_SPEED] = &kind->speed,
                                                [SK_SETS_SIGHT] = &kind->life.vision_range,
                                                [SK_SETS_RADIUS] = &body->radius,
                                                [SK_SETS_ATTACK] = &body->attack,
                                                [SK_SETS_DEFENCE] = &body->defence,
                                                [SK_SETS_HEALTH] = &body->health,
                                                [SK_SETS_STAMINA] = &body->max_energy,
                                                [SK_SETS_NUTRIENTS] = &body->nutrients,
                                                [SK_SETS_DRAIN] = &kind->life.energy_drain_per_tick};
    for (int e = 0; e < SK_EFFECTS; e++)
        if (sk_kind_effect(kind, settings[e])) plan->curves[e] = sk_kind_effect(kind, settings[e])->curve;
}

static void plan_brain(sk_kind_plan *plan, const sk_kind *kind) {
    const sk_learning *learning = &kind->learning;
    plan->layers = kind->neat.form.layers;
    plan->memory = kind->neat.form.memory;
    plan->inputs = sk_input_count(kind) + plan->memory;
    plan->outputs = sk_output_count(kind);
    plan->activation = plan->output_activation =
        (sk_activation){kind->life.activation_function, (float)kind->life.sigmoid_slope};
    if (plan->layers.count)
        plan->output_activation.function = plan->layers.layer[plan->layers.count - 1].activation;
    if (sk_kind_gives_sums(kind)) plan->output_activation.function = SK_LINEAR;
    plan->learns = learning->learning_rate > 0;
    plan->learning_floor = (float)learning->learning_floor;
    plan->learning_excess = (float)(learning->learning_rate - learning->learning_floor);
    plan->learning_decay = sk_from_bits(sk_convert(learning->learning_halflife, SK_AS_DECAY));
    if (plan->learns)
        plan->lineage_decay = sk_from_bits(sk_convert(learning->learning_lineage_halflife, SK_AS_DECAY));
}

/* The centre and the half width are fractions of the world. */
static sk_extent extent_of(const sk_space *space, double centre, double half) {
    if (half >= (space->walls ? 1 : 0.5)) return (sk_extent){0, UINT32_MAX >> space->walls};
    const uint32_t first = sk_space_coordinate(space, centre - half);
    return (sk_extent){first, sk_space_coordinate(space, centre + half) - first};
}

static void plan_zone(sk_plan *plan, const sk_zone *zone) {
    const sk_space *space = &plan->space;
    const bool is_disc = zone->radius > 0;
    const double x = zone->x / space->width, y = zone->y / space->height;
    const double half_width = is_disc ? zone->radius : zone->width / 2,
                 half_height = is_disc ? zone->radius : zone->height / 2;
    for (int k = 0; k < plan->kind_count; k++) {
        plan->kinds[k].homes |= (zone->grows >> k & 1) << plan->zone_count;
        plan->kinds[k].barred |= (zone->kinds >> k & zone->blocked) << plan->zone_count;
    }
    plan->zones[plan->zone_count++] =
        (sk_area){.x = sk_space_coordinate(space, x),
                  .y = sk_space_coordinate(space, y),
                  .half_width = (float)half_width,
                  .half_height = (float)half_height,
                  .radius2 = is_disc ? (float)(zone->radius * zone->radius) : SK_FAR,
                  .outside = zone->outside,
                  .across = extent_of(space, x, zone->outside ? 1 : half_width / space->width),
                  .down = extent_of(space, y, zone->outside ? 1 : half_height / space->height),
                  .speed = (float)zone->speed,
                  .sight = (float)zone->sight};
}

/* A start is a kind's only home. */
static void plan_start(sk_plan *plan, int k, const sk_start *start) {
    const uint32_t x = sk_space_coordinate(&plan->space, start->x / plan->space.width),
                   y = sk_space_coordinate(&plan->space, start->y / plan->space.height);
    plan->kinds[k].homes = 1u << plan->zone_count;
    plan->zones[plan->zone_count++] = (sk_area){.x = x, .y = y, .across = {x, 0}, .down = {y, 0}};
}

static uint64_t identity_of(const sk_plan *plan) {
    uint64_t hash = sk_hash_bytes(0, plan, offsetof(sk_plan, ops));
    hash = sk_hash_bytes(hash, plan->kinds, (size_t)plan->kind_count * sizeof *plan->kinds);
    hash = sk_hash_bytes(hash, plan->ops, (size_t)plan->op_count * sizeof *plan->ops);
    hash = sk_hash_bytes(hash, plan->ground, (size_t)plan->ground_words * sizeof *plan->ground);
    return sk_hash_bytes(hash, plan->queries, (size_t)plan->query_count * sizeof *plan->queries);
}

void sk_plan_make(sk_plan *plan, const sk_scenario *scenario) {
    memset(plan, 0, sizeof *plan);
    plan->space =
        sk_space_make(scenario->grid_width, scenario->grid_height, scenario->boundary_mode == SK_CLAMP);
    plan->ticks = scenario->generation_ticks;
    plan->persists = sk_scenario_persists(scenario);
    plan->stop_on_extinction = scenario->stop_on_extinction && !plan->persists;
    plan->kind_count = scenario->kind_count;
    for (int k = 0; k < plan->kind_count; k++) {
        sk_kind_plan *kind = &plan->kinds[k];
        kind->count = sk_kind_slots(&scenario->kinds[k]);
        kind->thinks = sk_kind_thinks(&scenario->kinds[k]);
        kind->acts = kind->thinks || scenario->kinds[k].drift > 0 || sk_scenario_is_struck(scenario, k);
        kind->first = plan->slots;
        kind->first_creature = plan->creatures;
        plan->slots += kind->count;
        plan->creatures += kind->thinks ? kind->count : 0;
        plan_body(kind, &scenario->kinds[k], scenario->time_step);
        plan_brain(kind, &scenario->kinds[k]);
        sk_plan_body(plan, kind, NULL, kind->body);
    }
    for (int z = 0; z < scenario->zone_count; z++) plan_zone(plan, &scenario->zones[z]);
    for (int k = 0; k < plan->kind_count; k++)
        if (scenario->kinds[k].start_json) plan_start(plan, k, &scenario->kinds[k].start);
    sk_ground_plan(plan, scenario);
    if (sk_scenario_has_world(scenario)) sk_planner_run(plan, scenario);
    for (int k = 0; k < plan->kind_count; k++)
        plan->measures = SK_MAX(plan->measures, scenario->kinds[k].measure_count);
    plan->words = (size_t)plan->slots * (size_t)plan->rows + (size_t)plan->map_words;
    for (sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++) {
        kind->first_weight = plan->words;
        if (kind->learns) plan->words += (size_t)kind->count * (size_t)kind->layers.weights;
    }
    plan->identity = identity_of(plan);
}

void sk_plan_free(sk_plan *plan) {
    free(plan->ops);
    free(plan->ground);
    free(plan->queries);
    free(plan->fields);
    free(plan->field_kinds);
}
