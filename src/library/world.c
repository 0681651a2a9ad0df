/* skerry.h: worlds that the caller plays. */
#include "config/maps.h"
#include "config/task.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/text.h"
#include "cpu/cpu.h"
#include "library/bounds.h"
#include "library/maps.h"
#include "library/simulation.h"
#include "library/stepper.h"

/* About what a world's backend takes, whatever its size. */
enum { BACKEND_BYTES = 1 << 18 };

typedef struct {
    int32_t episode, tick;
    int8_t is_over, is_extinct;
} standing;

static const sk_column standing_columns[] = {
    SK_COLUMN(standing, episode, "index", "The one under way"),
    SK_COLUMN(standing, tick, "ticks", "Played so far"),
    SK_COLUMN(standing, is_over, "flag", "1 or 0"),
    SK_COLUMN(standing, is_extinct, "flag", "It is over because a kind has died out"),
};
static const sk_table standing_table = SK_TABLE("episodes", "", standing, standing_columns);

static const sk_plan *plan_of(const sk_stepper *s) {
    return &s->worlds->island->plan;
}

/* Whether the episode's rules end it, whatever its length. */
static bool ends_by_extinction(const sk_plan *plan, const sk_world_status *status) {
    for (int k = 0; k < plan->kind_count && plan->stop_on_extinction; k++)
        if (plan->kinds[k].thinks && !status->count[k][SK_ALIVE]) return true;
    return false;
}

static void advance_one(sk_stepper *s, int place, int ticks) {
    sk_stepped *one = &s->worlds[place];
    one->backend->advance(one->backend, ticks, NULL);
    one->world = one->backend->read(one->backend, NULL);
    const sk_world_status *status = &one->world->status;
    ((standing *)s->standings.data)[place] =
        (standing){one->episode, status->tick, (int8_t)status->over,
                   (int8_t)(status->over && ends_by_extinction(plan_of(s), status))};
    for (int k = 0; k < plan_of(s)->kind_count; k++)
        sk_state_table_fill(&s->tables[k], place, one->island, one->number, one->world);
}

static void show_standings(sk_stepper *s) {
    const standing *all = (const standing *)s->standings.data;
    s->episodes = sk_table_publish(&standing_table, &s->standings, &s->published[SK_MOST_KINDS].columns,
                                   &s->published[SK_MOST_KINDS].values);
    s->shown.tick = 0;
    s->shown.is_over = s->shown.is_extinct = true;
    for (const standing *one = all; one < all + s->count; one++) {
        s->shown.tick = SK_MAX(s->shown.tick, one->tick);
        s->shown.is_over &= one->is_over;
        s->shown.is_extinct &= one->is_extinct;
    }
}

/* The caller's arguments. */
typedef struct {
    sk_stepper *stepper;
    int number, count;
    const int *episodes;
    const char *name;
    skerry_controls *controls;
    skerry_map *map;
} request;

static void advance_place(void *argument, int place) {
    const request *r = argument;
    advance_one(r->stepper, place, r->number);
}

void sk_stepper_advance(sk_stepper *s, int ticks) {
    sk_parallel_for(s->count, s->threads, advance_place, &(request){.stepper = s, .number = ticks});
    show_standings(s);
}

void sk_stepper_load(sk_stepper *s, int place, int episode) {
    sk_stepped *one = &s->worlds[place];
    const sk_island *island = one->island;
    const int worlds = island->scenario->worlds;
    one->episode = episode;
    one->number = episode < worlds ? episode : episode % (worlds / island->scenario->episodes);
    sk_setup setup = sk_island_lone_setup(island, one->number);
    setup.keys =
        sk_keys_make(s->config->seed, island->index, island->generation, episode, island->plan.kind_count);
    setup.controls = one->controls;
    one->backend->load(one->backend, &setup, 1);
    advance_one(s, place, 0);
}

/* Births change an island, so each world that persists has its own. Other worlds play the first one's. */
static bool borrows_island(const sk_plan *plan, int place) {
    return place && !plan->persists;
}

sk_stepper *sk_stepper_create(const char *config, sk_cursor island, int isa, int threads, int count) {
    sk_stepper *s = SK_NEW(sk_stepper, 1);
    sk_error error = {0};
    *s = (sk_stepper){.config = sk_config_parse(config, "the config", &error),
                      .worlds = SK_NEW(sk_stepped, count),
                      .count = count,
                      .threads = threads,
                      .is_reference = isa == SK_NONE};
    const int own_threads = count > 1 ? 1 : threads;
    for (sk_stepped *one = s->worlds; one < s->worlds + count; one++) {
        one->backend = s->is_reference ? sk_reference_create() : sk_cpu_create((sk_isa)isa, own_threads);
        one->island = s->worlds->island;
        if (one->island && borrows_island(plan_of(s), (int)(one - s->worlds))) continue;
        one->island = SK_NEW(sk_island, 1);
        if (!s->config || !sk_island_unpack(one->island, s->config, island))
            sk_fatal("an island's own state does not unpack");
        sk_island_deal(one->island);
    }
    const sk_scenario *scenario = s->worlds->island->scenario;
    s->shown = (skerry_world){.width = scenario->grid_width,
                              .height = scenario->grid_height,
                              .states = s->states,
                              .inputs = s->inputs,
                              .episodes = &s->episodes};
    for (int k = 0; k < scenario->kind_count; k++) {
        sk_buffer rows = {0};
        sk_bounds_collect(&scenario->kinds[k], &rows);
        s->inputs[k] =
            sk_table_publish(&sk_bounds_table, &rows, &s->published[k].columns, &s->published[k].values);
        sk_buffer_free(&rows);
        s->states[k] = sk_state_table_make(&s->tables[k], s->worlds->island, k, count);
    }
    sk_buffer_grow(&s->standings, (size_t)count * sizeof(standing));
    return s;
}

/* An island takes about three times its packed size: as genomes, in lanes and in bundles. */
static bool check_count(const sk_run *run, int count, size_t packed_bytes, sk_error *error) {
    const sk_plan *plan = &run->islands->plan;
    const double islands = borrows_island(plan, 1) ? 1 : count,
                 need = count * (BACKEND_BYTES + 3.0 * (double)(plan->words * sizeof(uint32_t))) +
                        islands * 3 * (double)packed_bytes,
                 room = sk_memory_at_hand(run->machine.place.size);
    if (count < 1) return sk_fail(error, SK_BAD_INPUT, "count is %d, but must be at least 1", count);
    return count == 1 || need <= room ||
           sk_fail(error, SK_BAD_INPUT, "%d worlds need about %s of memory, but %s is at hand", count,
                   sk_word_bytes(need).text, sk_word_bytes(room).text);
}

static void open_worlds(sk_run *run, void *argument, sk_error *error) {
    request *r = argument;
    sk_buffer bytes = {0};
    if (sk_run_meet(run, error, "opens a world of island %d", r->number) &&
        sk_config_check_world(run->metadata.config, "the simulation", "stepping", error) &&
        sk_run_pack_island(run, r->number, &bytes, error) && check_count(run, r->count, bytes.size, error)) {
        r->stepper =
            sk_stepper_create(run->progress.info.config, (sk_cursor){.data = bytes.data, .left = bytes.size},
                              run->machine.backend == SK_REFERENCE ? SK_NONE : (int)run->machine.isa,
                              run->machine.threads, r->count);
        for (int place = 0; place < r->count; place++) sk_stepper_load(r->stepper, place, place);
        show_standings(r->stepper);
    }
    sk_buffer_free(&bytes);
}

skerry_status skerry_worlds_open(skerry_simulation *simulation, int island, int count,
                                 skerry_world **worlds) {
    request r = {.number = island, .count = count};
    const skerry_status status = sk_run_call(simulation, open_worlds, &r);
    *worlds = (skerry_world *)r.stepper;
    return status;
}

skerry_status skerry_world_open(skerry_simulation *simulation, int island, skerry_world **world) {
    return skerry_worlds_open(simulation, island, 1, world);
}

void skerry_world_close(skerry_world *world) {
    sk_stepper *s = (sk_stepper *)world;
    if (!s) return;
    for (int place = s->count; place--;) {
        const sk_stepped *one = &s->worlds[place];
        one->backend->destroy(one->backend);
        if (borrows_island(plan_of(s), place)) continue;
        sk_island_free(one->island);
        free(one->island);
    }
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        sk_state_table_free(&s->tables[k]);
        free(s->kinds[k].inputs);
        free(s->kinds[k].outputs);
        free(s->kinds[k].bounded);
    }
    for (int n = 0; n < SK_COUNT(s->published); n++) {
        sk_buffer_free(&s->published[n].columns);
        sk_buffer_free(&s->published[n].values);
    }
    sk_buffer_free(&s->standings);
    sk_config_free(s->config);
    free(s->worlds);
    free(s);
}

static void reset_place(void *argument, int place) {
    const request *r = argument;
    const int episode = r->episodes ? r->episodes[place] : r->number + place;
    if (episode >= 0) sk_stepper_load(r->stepper, place, episode);
}

static void reset(void *argument, sk_error *error) {
    const request *r = argument;
    sk_stepper *s = r->stepper;
    if (r->number < 0) sk_fail(error, SK_BAD_INPUT, "episode is %d, but cannot be negative", r->number);
    if (r->number > INT32_MAX - (s->count - 1))
        sk_fail(error, SK_BAD_INPUT, "episode is %d, which leaves too few numbers for %d worlds", r->number,
                s->count);
    if (error->count) return;
    sk_parallel_for(s->count, s->threads, reset_place, argument);
    show_standings(s);
}

skerry_status skerry_world_reset(skerry_world *world, int episode) {
    return sk_call_concurrent(reset, &(request){.stepper = (sk_stepper *)world, .number = episode});
}

skerry_status skerry_worlds_reset(skerry_world *worlds, const int *episodes) {
    return sk_call_concurrent(reset, &(request){.stepper = (sk_stepper *)worlds, .episodes = episodes});
}

static float least_output(const sk_kind_plan *kind) {
    return sk_unsigned(sk_signing_of(kind->output_activation), -1);
}

static bool bound_outputs(const sk_stepper *s, int k, sk_error *error) {
    const sk_kind_plan *kind = &plan_of(s)->kinds[k];
    const sk_controlled *own = &s->kinds[k];
    const int function = kind->output_activation.function;
    const float most = function == SK_RELU || function == SK_LINEAR ? 0x1p20f : 1,
                least = least_output(kind) * most;
    const size_t count = own->outputs ? (size_t)s->count * (size_t)kind->count * (size_t)kind->outputs : 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(own->outputs[i]))
            return sk_fail(error, SK_BAD_INPUT, "an output of %s in slot %zu is not a number",
                           s->worlds->island->scenario->kinds[k].name,
                           i / (size_t)kind->outputs % (size_t)kind->count);
        own->bounded[i] = SK_MIN(SK_MAX(own->outputs[i], least), most);
    }
    return true;
}

static void step(void *argument, sk_error *error) {
    const request *r = argument;
    if (r->number < 0) sk_fail(error, SK_BAD_INPUT, "ticks is %d, but cannot be negative", r->number);
    for (int k = 0; k < plan_of(r->stepper)->kind_count; k++) bound_outputs(r->stepper, k, error);
    if (!error->count) sk_stepper_advance(r->stepper, r->number);
}

skerry_status skerry_world_step(skerry_world *world, int ticks) {
    return sk_call_concurrent(step, &(request){.stepper = (sk_stepper *)world, .number = ticks});
}

void sk_stepper_control(sk_stepper *s, int k) {
    const sk_kind_plan *kind = &plan_of(s)->kinds[k];
    const size_t inputs = (size_t)kind->count * (size_t)sk_sensed_by(kind),
                 outputs = (size_t)kind->count * (size_t)kind->outputs, count = (size_t)s->count;
    sk_controlled *own = &s->kinds[k];
    if (own->outputs) return;
    *own = (sk_controlled){SK_NEW(float, count *inputs), SK_NEW(float, count *outputs),
                           SK_NEW(float, count *outputs)};
    for (size_t place = 0; place < count; place++) {
        s->worlds[place].controls[k] =
            (sk_control){own->inputs + place * inputs, own->bounded + place * outputs};
        s->worlds[place].island->controlled |= 1u << k;
    }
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
    const int k = find_thinker(s->worlds->island->scenario, r->name, error);
    if (k == SK_NONE) return;
    const sk_kind_plan *kind = &plan_of(s)->kinds[k];
    const sk_controlled *own = &s->kinds[k];
    sk_stepper_control(s, k);
    sk_stepper_advance(s, 0);
    *r->controls = (skerry_controls){kind->count, sk_sensed_by(kind), kind->outputs, least_output(kind),
                                     1,           own->inputs,        own->outputs};
}

skerry_status skerry_world_control(skerry_world *world, const char *kind, skerry_controls *controls) {
    return sk_call_concurrent(control,
                              &(request){.stepper = (sk_stepper *)world, .name = kind, .controls = controls});
}

static void find_map(void *argument, sk_error *error) {
    const request *r = argument;
    const sk_stepper *s = r->stepper;
    const sk_scenario *scenario = s->worlds->island->scenario;
    const int m = sk_map_named(scenario, r->name);
    if (m == SK_NONE)
        sk_fail(error, SK_BAD_INPUT, "there is no map or scent called %s", r->name ? r->name : "NULL");
    else if (r->number < 0 || r->number >= s->count)
        sk_fail(error, SK_BAD_INPUT, "index is %d, but must be from 0 to %d", r->number, s->count - 1);
    else
        *r->map = sk_map_publish(scenario, s->worlds[r->number].world, m);
}

skerry_status skerry_world_map(skerry_world *world, int index, const char *name, skerry_map *map) {
    return sk_call_concurrent(
        find_map, &(request){.stepper = (sk_stepper *)world, .number = index, .name = name, .map = map});
}
