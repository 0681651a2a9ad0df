/* skerry.h: a world that the caller plays. */
#include "config/task.h"
#include "core/memory.h"
#include "cpu/cpu.h"
#include "library/bounds.h"
#include "library/simulation.h"
#include "library/stepper.h"
#include "world/probe.h"

static int sensed_by(const sk_kind_plan *kind) {
    return kind->inputs - kind->memory;
}

static void sense(const sk_stepper *s, int k) {
    const sk_kind_plan *kind = &s->island.plan.kinds[k];
    const size_t bytes = (size_t)sensed_by(kind) * sizeof(float);
    float values[SK_MOST_VALUES];
    for (int i = 0; i < kind->count; i++) {
        if (s->world->state.status[kind->first + i] == SK_ALIVE)
            sk_world_probe(s->world, kind->first + i, values);
        else
            memset(values, 0, bytes);
        memcpy(s->kinds[k].inputs + (ptrdiff_t)i * sensed_by(kind), values, bytes);
    }
}

/* Whether the episode's rules end it, whatever its length. */
static bool ends_by_extinction(const sk_plan *plan, const sk_world_status *status) {
    for (int k = 0; k < plan->kind_count && plan->stop_on_extinction; k++)
        if (plan->kinds[k].thinks && !status->count[k][SK_ALIVE]) return true;
    return false;
}

void sk_stepper_refresh(sk_stepper *s) {
    s->world = s->backend->read(s->backend, NULL);
    s->shown.tick = s->world->status.tick;
    s->shown.is_over = s->world->status.over;
    s->shown.is_extinct = s->shown.is_over && ends_by_extinction(&s->island.plan, &s->world->status);
    for (int k = 0; k < s->island.plan.kind_count; k++) {
        s->states[k] = sk_state_table_fill(&s->tables[k], &s->island, s->number, k, s->world);
        if (s->kinds[k].inputs) sense(s, k);
    }
}

static void load(sk_stepper *s, int episode) {
    const sk_island *island = &s->island;
    const int worlds = island->scenario->worlds;
    s->episode = episode;
    s->number = episode < worlds ? episode : episode % (worlds / island->scenario->episodes);
    sk_match match = sk_island_lone_match(island, s->number);
    match.keys =
        sk_keys_make(s->config->seed, island->index, island->generation, episode, island->plan.kind_count);
    s->backend->load(s->backend, &match, 1);
    sk_stepper_refresh(s);
}

static skerry_table bounds_of(const sk_kind *kind, sk_state_table *table) {
    sk_bounds_collect(kind, &table->rows);
    return sk_table_publish(&sk_bounds_table, &table->rows, &table->columns, &table->values);
}

sk_stepper *sk_stepper_create(const char *config, sk_cursor island, int isa, int threads, int episode) {
    sk_stepper *s = SK_NEW(sk_stepper, 1);
    sk_error error = {0};
    s->config = sk_config_parse(config, "the config", &error);
    if (!s->config || !sk_island_unpack(&s->island, s->config, island))
        sk_fatal("an island's own state does not unpack");
    s->shown = (skerry_world){.width = s->island.scenario->grid_width,
                              .height = s->island.scenario->grid_height,
                              .states = s->states,
                              .inputs = s->inputs};
    for (int k = 0; k < s->island.plan.kind_count; k++)
        s->inputs[k] = bounds_of(&s->island.scenario->kinds[k], &s->bounds[k]);
    s->is_reference = isa == SK_NONE;
    s->threads = threads;
    s->backend = s->is_reference ? sk_reference_create() : sk_cpu_create((sk_isa)isa, threads);
    sk_island_compile(&s->island, threads);
    load(s, episode);
    return s;
}

/* The caller's arguments. */
typedef struct {
    sk_stepper *stepper;
    int number;
    const char *name;
    skerry_controls *controls;
} request;

static void open_world(sk_run *run, void *argument, sk_error *error) {
    request *r = argument;
    sk_buffer bytes = {0};
    if (!sk_run_meet(run, error, "opens a world of island %d", r->number) ||
        !sk_config_check_world(run->metadata.config, "the simulation", "stepping", error) ||
        !sk_run_pack_island(run, r->number, &bytes, error))
        return;
    r->stepper = sk_stepper_create(
        run->progress.info.config, (sk_cursor){.data = bytes.data, .left = bytes.size},
        run->machine.backend == SK_REFERENCE ? SK_NONE : (int)run->machine.isa, run->machine.threads, 0);
    sk_buffer_free(&bytes);
}

skerry_status skerry_world_open(skerry_simulation *simulation, int island, skerry_world **world) {
    request r = {.number = island};
    const skerry_status status = sk_run_call(simulation, open_world, &r);
    *world = (skerry_world *)r.stepper;
    return status;
}

void skerry_world_close(skerry_world *world) {
    sk_stepper *s = (sk_stepper *)world;
    if (!s) return;
    s->backend->destroy(s->backend);
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        sk_state_table_free(&s->tables[k]);
        sk_state_table_free(&s->bounds[k]);
        free(s->kinds[k].inputs);
        free(s->kinds[k].outputs);
        free(s->kinds[k].bounded);
    }
    sk_island_free(&s->island);
    sk_config_free(s->config);
    free(s);
}

static void reset(void *argument, sk_error *error) {
    const request *r = argument;
    if (r->number < 0)
        sk_fail(error, SK_BAD_INPUT, "episode is %d, but cannot be negative", r->number);
    else
        load(r->stepper, r->number);
}

skerry_status skerry_world_reset(skerry_world *world, int episode) {
    return sk_call_concurrent(reset, &(request){.stepper = (sk_stepper *)world, .number = episode});
}

static float least_output(const sk_kind_plan *kind) {
    return sk_unsigned(sk_signing_of(kind->output_activation), -1);
}

static bool bound_outputs(const sk_stepper *s, int k, sk_error *error) {
    const sk_kind_plan *kind = &s->island.plan.kinds[k];
    const sk_controlled *own = &s->kinds[k];
    const int function = kind->output_activation.function;
    const float most = function == SK_RELU || function == SK_LINEAR ? 0x1p20f : 1,
                least = least_output(kind) * most;
    for (size_t i = 0; own->outputs && i < (size_t)kind->count * (size_t)kind->outputs; i++) {
        if (isnan(own->outputs[i]))
            return sk_fail(error, SK_BAD_INPUT, "an output of %s in slot %zu is not a number",
                           s->island.scenario->kinds[k].name, i / (size_t)kind->outputs);
        own->bounded[i] = fminf(fmaxf(own->outputs[i], least), most);
    }
    return true;
}

static void step(void *argument, sk_error *error) {
    const request *r = argument;
    sk_stepper *s = r->stepper;
    if (r->number < 0) sk_fail(error, SK_BAD_INPUT, "ticks is %d, but cannot be negative", r->number);
    for (int k = 0; k < s->island.plan.kind_count; k++) bound_outputs(s, k, error);
    if (error->count) return;
    s->backend->advance(s->backend, r->number, NULL);
    sk_stepper_refresh(s);
}

skerry_status skerry_world_step(skerry_world *world, int ticks) {
    return sk_call_concurrent(step, &(request){.stepper = (sk_stepper *)world, .number = ticks});
}

static void move_to_reference(sk_stepper *s) {
    sk_backend *reference = sk_reference_take_over(s->world);
    s->backend->destroy(s->backend);
    s->backend = reference;
    s->is_reference = true;
}

void sk_stepper_control(sk_stepper *s, int k) {
    const sk_kind_plan *kind = &s->island.plan.kinds[k];
    const size_t inputs = (size_t)kind->count * (size_t)sensed_by(kind),
                 outputs = (size_t)kind->count * (size_t)kind->outputs;
    sk_controlled *own = &s->kinds[k];
    if (!own->inputs)
        *own = (sk_controlled){SK_NEW(float, inputs), SK_NEW(float, outputs), SK_NEW(float, outputs)};
    if (!s->is_reference) move_to_reference(s);
    sk_reference_override(s->backend, k, own->bounded);
    s->island.controlled |= 1u << k;
}

static int find_thinker(const sk_scenario *scenario, const char *name, sk_error *error) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (!strcmp(scenario->kinds[k].name, name) && sk_kind_thinks(&scenario->kinds[k])) return k;
    sk_fail(error, SK_BAD_INPUT, "there is no kind with a brain called %s", name);
    return SK_NONE;
}

static void control(void *argument, sk_error *error) {
    const request *r = argument;
    sk_stepper *s = r->stepper;
    const int k = find_thinker(s->island.scenario, r->name, error);
    if (k == SK_NONE) return;
    const sk_kind_plan *kind = &s->island.plan.kinds[k];
    const sk_controlled *own = &s->kinds[k];
    sk_stepper_control(s, k);
    sk_stepper_refresh(s);
    *r->controls = (skerry_controls){kind->count, sensed_by(kind), kind->outputs, least_output(kind),
                                     1,           own->inputs,     own->outputs};
}

skerry_status skerry_world_control(skerry_world *world, const char *kind, skerry_controls *controls) {
    return sk_call_concurrent(control,
                              &(request){.stepper = (sk_stepper *)world, .name = kind, .controls = controls});
}
