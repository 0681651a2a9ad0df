#include "experiment/benchmark.h"

#include "config/measures.h"
#include "core/memory.h"
#include "io/founders.h"
#include "island/trials.h"
#include "optimiser/breeder.h"
#include "run/driver.h"

enum { USUAL_GENERATIONS = 500 };

static bool check_solvable(const sk_reading *reading, const cJSON *tree, const sk_config *config) {
    const sk_scenario *scenario = config->scenarios[0];
    const sk_task *task = sk_scenario_task(scenario);
    if (!task->score)
        return sk_reading_fail(
            reading, sk_json_get(tree, "task"),
            "task is %s, but solve needs one that the engine scores by itself, such as xor",
            sk_json_get(tree, "task") ? sk_task_names[scenario->task] : "missing");
    if (scenario->kind_count > 1)
        return sk_reading_fail(reading, sk_json_get(tree, "kinds"), "kinds lists %d, but solve takes one",
                               scenario->kind_count);
    return task->exam.mark || sk_measure_find(scenario->kinds, "solved") != SK_NONE ||
           sk_config_has_target(config) ||
           sk_reading_fail(reading, tree,
                           "target_fitness is missing: the task %s does not say what solves it",
                           sk_task_names[scenario->task]);
}

sk_config *sk_benchmark_read(const cJSON *tree, const char *file, sk_error *error) {
    sk_config *config = sk_config_read(tree, file, 1, !sk_json_get(tree, "seed"), error);
    if (config && !config->max_generations) config->max_generations = USUAL_GENERATIONS;
    if (config && check_solvable(&(sk_reading){.file = file, .error = error}, tree, config) &&
        sk_founders_check(config, error))
        return config;
    sk_config_free(config);
    return NULL;
}

/* Counts an island's members in turn, up to any that is a solution, and returns that member or NULL. */
static const sk_individual *count_evaluations(const sk_island *island, sk_attempt *attempt) {
    const sk_kind *kind = island->scenario->kinds;
    const sk_population *population = island->populations;
    const int solved = sk_measure_find(kind, "solved");
    for (int i = 0; i < population->count; i++) {
        attempt->evaluations++;
        if (population->members[i].fitness >= kind->life.target_fitness ||
            (solved != SK_NONE && isnan(kind->life.target_fitness) &&
             sk_island_measures(island, 0, i)[solved] != 0))
            return &population->members[i];
    }
    return NULL;
}

/* Returns an island's champion if it passes the task's exam. `examined` is the last champion to have failed.
 */
static const sk_individual *examine(const sk_island *island, int64_t *examined, sk_attempt *attempt) {
    const sk_task *task = sk_scenario_task(island->scenario);
    const sk_individual *champion = sk_island_nth_best(island, 0, 0);
    if (!task->exam.mark || champion->id == *examined) return NULL;
    sk_player player = sk_trials_player(island, 0, (int)(champion - island->populations->members));
    *examined = champion->id;
    attempt->mark = task->exam.mark(&player);
    sk_player_free(&player);
    return attempt->mark >= task->exam.pass ? champion : NULL;
}

/* Adds a scored generation to an attempt, and returns whether the attempt goes on. examined: (islands). */
static bool review(const sk_batch *batch, int64_t *examined, sk_attempt *attempt) {
    const sk_individual *solution = NULL, *best = sk_island_nth_best(batch->islands, 0, 0);
    for (int i = 0; i < batch->count && !solution; i++) {
        const sk_island *island = &batch->islands[i];
        solution = count_evaluations(island, attempt);
        if (!solution) solution = examine(island, &examined[i], attempt);
        if (sk_island_nth_best(island, 0, 0)->fitness > best->fitness)
            best = sk_island_nth_best(island, 0, 0);
    }
    const sk_genome *genome = (solution ? solution : best)->genome;
    attempt->solved = solution;
    attempt->hidden_nodes = genome->hidden;
    attempt->links = sk_genome_enabled_links(genome);
    return ++attempt->generations < batch->islands->config->max_generations && !solution;
}

sk_attempt sk_benchmark_run(const sk_config *config, int run) {
    sk_config own = *config; /* it borrows all else */
    own.seed += (uint64_t)run;
    sk_batch batch = {.islands = SK_NEW(sk_island, own.islands), .count = own.islands, .threads = 1};
    sk_driver driver = {.batches = &batch, .batch_count = 1};
    int64_t *examined = SK_NEW(int64_t, own.islands);
    for (int i = 0; i < own.islands; i++) {
        sk_island_found(&batch.islands[i], &own, i);
        examined[i] = SK_NONE;
    }
    sk_error error = {0};
    if (!sk_founders_apply(batch.islands, batch.count, &error))
        sk_fatal("%s", error.lines.data); /* they were checked */
    sk_attempt attempt = {0};
    for (bool goes_on = true; goes_on;) {
        sk_driver_play(&driver);
        sk_driver_score(&driver);
        if ((goes_on = review(&batch, examined, &attempt))) sk_driver_breed(&driver);
    }
    sk_driver_free(&driver);
    for (int i = 0; i < own.islands; i++) sk_island_free(&batch.islands[i]);
    sk_batch_free(&batch);
    free(batch.islands);
    free(examined);
    return attempt;
}
