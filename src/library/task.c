/* skerry.h: the caller's function as the task. */
#include "config/measures.h"
#include "core/memory.h"
#include "island/trials.h"
#include "island/visit.h"
#include "library/simulation.h"
#include "task/brains.h"

#include <float.h>

/* One measure of one population, as the function gave it. */
typedef struct {
    char *name;
    float *values; /* (members) */
} given_measure;

/* One call of the function. */
typedef struct {
    skerry_brains shown;
    sk_brains brains;
    given_measure measures[SK_MOST_MEASURES];
    int measure_count;
} turn;

bool sk_run_check_task(const sk_run *run, sk_error *error) {
    const int task = run->metadata.config->scenarios[0]->task;
    if (run->options.task)
        return task == SK_TASK_FUNCTION ||
               sk_fail(error, SK_BAD_INPUT,
                       "a function is given as the task, but the config's task is %s; a function needs kinds "
                       "that have inputs and outputs, or dimensions, and no other task",
                       sk_task_names[task]);
    return task != SK_TASK_FUNCTION ||
           sk_fail(error, SK_BAD_INPUT,
                   "the task is a function, and none is given: pass task= to skerry.Simulation, or set the "
                   "option task in C. For a task that is built in, name it in the config's task");
}

/* The caller's arguments. */
typedef struct {
    turn *turn;
    const float *inputs;
    float *outputs;
    const char *name;
    const double *values;
} request;

static void step(void *argument, sk_error *error) {
    const request *r = argument;
    const skerry_brains *shown = &r->turn->shown;
    const size_t count = (size_t)shown->count * (size_t)shown->input_count;
    if (!count) {
        sk_fail(error, SK_BAD_INPUT, "%s has dimensions, and so no brain to run: use its weights",
                shown->kind);
        return;
    }
    int unsound = 0;
    for (size_t i = 0; i < count; i++) unsound |= !(fabsf(r->inputs[i]) <= (float)SK_LARGE);
    for (size_t i = 0; unsound && !error->count; i++)
        if (!(fabsf(r->inputs[i]) <= (float)SK_LARGE))
            sk_fail(error, SK_BAD_INPUT, "input %zu of row %zu is %g, but inputs must be between %g and %g",
                    i % (size_t)shown->input_count, i / (size_t)shown->input_count, r->inputs[i], -SK_LARGE,
                    SK_LARGE);
    if (!unsound) sk_brains_step(&r->turn->brains, r->inputs, r->outputs);
}

skerry_status skerry_brains_step(skerry_brains *brains, const float *inputs, float *outputs) {
    return sk_call_concurrent(step, &(request){.turn = (turn *)brains, .inputs = inputs, .outputs = outputs});
}

void skerry_brains_reset(skerry_brains *brains) {
    sk_brains_forget(&((turn *)brains)->brains);
}

static const given_measure *find_given(const turn *t, const char *name) {
    for (int m = 0; m < t->measure_count; m++)
        if (!strcmp(t->measures[m].name, name)) return &t->measures[m];
    return NULL;
}

static void measure(void *argument, sk_error *error) {
    const request *r = argument;
    turn *t = r->turn;
    if (!strcmp(r->name, "score"))
        sk_fail(error, SK_BAD_INPUT, "the measure score is taken: it holds the fitness that the task gives");
    else if (find_given(t, r->name))
        sk_fail(error, SK_BAD_INPUT, "the task gave the measure %s twice", r->name);
    else if (t->measure_count == SK_MOST_MEASURES)
        sk_fail(error, SK_BAD_INPUT, "the task gave more than %d measures", SK_MOST_DECLARED - 1);
    for (int i = 0; i < t->shown.count && !error->count; i++)
        if (!(fabs(r->values[i]) <= FLT_MAX))
            sk_fail(error, SK_BAD_INPUT,
                    "the task gave %g as the measure %s of row %d, but it must be between %g and %g",
                    r->values[i], r->name, i, -FLT_MAX, FLT_MAX);
    if (error->count) return;
    float *values = SK_NEW(float, t->shown.count);
    for (int i = 0; i < t->shown.count; i++) values[i] = (float)r->values[i];
    t->measures[t->measure_count++] = (given_measure){sk_copy_text(r->name), values};
}

skerry_status skerry_brains_measure(skerry_brains *brains, const char *name, const double *values) {
    return sk_call_concurrent(measure, &(request){.turn = (turn *)brains, .name = name, .values = values});
}

static void take_turn(const sk_run *run, const sk_island *island, int k, turn *t, sk_error *error) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const sk_population *population = &island->populations[k];
    const int count = population->count;
    int64_t *ids = SK_NEW(int64_t, count);
    double *fitness = SK_NEW(double, count);
    for (int i = 0; i < count; i++) ids[i] = population->members[i].id, fitness[i] = NAN;
    sk_buffer weights = {0};
    sk_island_put_weights(island, k, &weights);
    sk_rng rng = sk_trials_rng(island, k);
    const sk_network **networks = SK_NEW(const sk_network *, count);
    sk_buffer *rooms = SK_NEW(sk_buffer, count);
    for (int i = 0; i < count; i++)
        networks[i] = sk_plan_network(&island->plan.kinds[k], population->members[i].genome, &rooms[i]);
    t->brains = (sk_brains){.kind = kind, .networks = networks, .count = count};
    t->shown =
        (skerry_brains){.kind = kind->name,
                        .island = island->index,
                        .generation = island->generation,
                        .seed = sk_rng_word(&rng),
                        .count = count,
                        .input_count = kind->inputs,
                        .output_count = kind->dimensions ? 0 : kind->outputs,
                        .weight_count = kind->neat.form.layers.weights,
                        .least = sk_unsigned(sk_signing_of(island->plan.kinds[k].output_activation), -1),
                        .most = 1,
                        .ids = ids,
                        .weights = (const float *)weights.data,
                        .fitness = fitness};
    if (run->options.task(run->options.context, &t->shown))
        sk_fail(error, SK_FAILED, "the task failed for %s of island %d, generation %d", kind->name,
                island->index, island->generation);
    for (int i = 0; i < count && !error->count; i++)
        if (!(fabs(fitness[i]) <= SK_MOST_FITNESS))
            sk_fail(error, SK_BAD_INPUT,
                    "the task gave %g for row %d of %s on island %d, but fitness must be between %g and %g",
                    fitness[i], i, kind->name, island->index, -SK_MOST_FITNESS, SK_MOST_FITNESS);
    sk_brains_free(&t->brains);
    for (int i = 0; i < count; i++) sk_buffer_free(&rooms[i]);
    free(rooms);
    free(networks);
    sk_buffer_free(&weights);
    free(ids);
}

/* Puts the run under a config that differs only in its measures. The config keeps its address. */
static void change_config(sk_run *run, sk_config *changed) {
    sk_config *config = run->metadata.config;
    sk_buffer *packed = SK_NEW(sk_buffer, run->island_count);
    for (int i = 0; i < run->island_count; i++) {
        sk_island_pack(&run->islands[i], &packed[i]);
        sk_island_free(&run->islands[i]);
    }
    const sk_config old = *config;
    *config = *changed;
    *changed = old;
    sk_config_free(changed);
    for (int i = 0; i < run->island_count; i++) {
        if (!sk_island_unpack(&run->islands[i], config,
                              (sk_cursor){.data = packed[i].data, .left = packed[i].size}))
            sk_fatal("an island's own state does not unpack");
        sk_island_deal(&run->islands[i]);
        sk_buffer_free(&packed[i]);
    }
    free(packed);
    sk_progress_show_config(run);
    run->recording.checkpoint = SK_NONE; /* an existing checkpoint has the old config */
    run->has_new_config = true;
}

/* Collective: adds to the config the measures that any rank's calls gave and the config lacks. Ranks hold
 * islands in order, so the order of the new columns does not depend on the ranks. False if any rank has
 * failed. */
static bool declare_measures(sk_run *run, const turn *turns, sk_error *error) {
    const sk_scenario *scenario = run->metadata.config->scenarios[0];
    double failed = error->count;
    sk_ranks_most(run->ranks, &failed, 1);
    if (failed > 0) return false;
    sk_buffer names = {0};
    for (int i = 0; i < run->island_count * scenario->kind_count; i++)
        for (int m = 0, k = i % scenario->kind_count; m < turns[i].measure_count; m++)
            if (sk_measure_find(&scenario->kinds[k], turns[i].measures[m].name) == SK_NONE)
                sk_measure_list_put(&names, k, turns[i].measures[m].name);
    sk_ranks_gather(run->ranks, &names);
    sk_ranks_share_buffer(run->ranks, &names);
    sk_config *changed = names.size ? sk_config_with_measures(run->metadata.config, &names, error) : NULL;
    if (changed) change_config(run, changed);
    sk_buffer_free(&names);
    return !error->count;
}

static void enter_results(sk_island *island, int k, const turn *t, sk_error *error) {
    const sk_kind *kind = &island->scenario->kinds[k];
    for (int m = SK_MEASURE_SCORE + 1; m < kind->measure_count && !error->count; m++)
        if (!find_given(t, kind->measures[m].name))
            sk_fail(error, SK_BAD_INPUT,
                    "the task gave no measure %s for %s of island %d, generation %d. It must give each that "
                    "the kind's fitness, descriptors or measures name, and each that it gave in the first "
                    "generation",
                    kind->measures[m].name, kind->name, island->index, island->generation);
    for (const given_measure *given = t->measures; given < t->measures + t->measure_count && !error->count;
         given++) {
        const int m = sk_measure_find(kind, given->name);
        if (m == SK_NONE)
            sk_fail(error, SK_BAD_INPUT,
                    "the task gave the new measure %s in generation %d, but a run's first generation fixes "
                    "its measures",
                    given->name, island->generation);
        for (int i = 0; m != SK_NONE && i < t->shown.count; i++)
            sk_trials_measures(island, k, i)[m] = given->values[i];
    }
    for (int i = 0; i < t->shown.count; i++) sk_trials_score(island, k, i, t->shown.fitness[i]);
    sk_trials_count_steps(island, SK_MAX(t->brains.steps, t->shown.count));
}

bool sk_run_call_task(sk_run *run, sk_error *error) {
    const int kinds = run->islands->plan.kind_count, count = run->island_count * kinds;
    turn *turns = SK_NEW(turn, count);
    for (int i = 0; i < count && !error->count; i++)
        take_turn(run, &run->islands[i / kinds], i % kinds, &turns[i], error);
    const bool is_declared =
        run->metadata.end_generation > run->metadata.first_generation || declare_measures(run, turns, error);
    for (int i = 0; i < count && is_declared && !error->count; i++) {
        if (i % kinds == 0) sk_trials_begin(&run->islands[i / kinds]);
        enter_results(&run->islands[i / kinds], i % kinds, &turns[i], error);
    }
    for (turn *t = turns; t < turns + count; t++) {
        for (int m = 0; m < t->measure_count; m++) {
            free(t->measures[m].name);
            free(t->measures[m].values);
        }
        free(t->shown.fitness);
    }
    free(turns);
    return is_declared && !error->count;
}
