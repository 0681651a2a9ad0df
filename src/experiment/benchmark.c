#include "experiment/benchmark.h"

#include "config/measures.h"
#include "io/founders.h"
#include "optimiser/breeder.h"
#include "run/driver.h"
#include "task/player.h"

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

#include "brain/recurrent.h"
#include "core/memory.h"

static sk_player player_of(const sk_scenario *scenario, const sk_genome *genome) {
    static const bool none_silent[SK_MOST_INPUTS];
    const int memory = scenario->kinds->neat.form.memory;
    sk_network *network = sk_resize(NULL, sk_network_room(genome), 1);
    if (memory)
        sk_recurrent_compile(genome, memory, none_silent, network);
    else
        sk_network_compile(genome, NULL, network);
    return sk_player_make(scenario, 0, network, sk_rng_make(0, 0, 0));
}

static void free_player(const sk_player *player) {
    free(player->inputs);
    free((void *)player->network);
}

/* The first member that is a solution, or NULL once all have been scored. */
static const sk_individual *evaluate(const sk_scenario *scenario, sk_population *population,
                                     sk_attempt *attempt) {
    const sk_task *task = sk_scenario_task(scenario);
    for (sk_individual *one = population->members; one < population->members + population->count; one++) {
        sk_player player = player_of(scenario, one->genome);
        one->fitness = task->score(&player);
        attempt->solved = !task->exam.mark && player.measures[0] != 0;
        attempt->evaluations++;
        free_player(&player);
        if (attempt->solved) return one;
    }
    return NULL;
}

static void found(const sk_kind *kind, sk_population *population, const sk_breeding *breeding) {
    sk_population_init(population, kind->inputs, 1);
    sk_population_resize(population, kind->population, &kind->neat, breeding);
}

sk_attempt sk_benchmark_run(const sk_config *config, int run) {
    const sk_scenario *scenario = config->scenarios[0];
    const sk_task *task = sk_scenario_task(scenario);
    const sk_kind *kind = scenario->kinds;
    int64_t next_id = 0, examined = SK_NONE;
    sk_breeding breeding = {
        .seed = config->seed + (uint64_t)run, .next_id = &next_id, .id_step = 1, .threads = 1};
    sk_population population;
    found(kind, &population, &breeding);
    sk_attempt attempt = {0};
    const sk_individual *last;
    while (breeding.generation = ++attempt.generations, !(last = evaluate(scenario, &population, &attempt))) {
        sk_population_rank(&population, &kind->neat, 1);
        last = sk_population_nth_best(&population, 0);
        if (task->exam.mark && last->id != examined) {
            sk_player player = player_of(scenario, last->genome);
            examined = last->id;
            attempt.mark = task->exam.mark(&player);
            attempt.solved = attempt.mark >= task->exam.pass;
            free_player(&player);
        }
        if (attempt.solved || attempt.generations == config->max_generations) break;
        if (scenario->restart_interval && attempt.generations % scenario->restart_interval == 0) {
            sk_population_free(&population);
            found(kind, &population, &breeding);
        } else {
            const sk_breeder breeder = sk_breeder_of(kind, &population, &(sk_kept){0}, breeding);
            sk_breeder_breed(&breeder);
        }
    }
    attempt.hidden_nodes = last->genome->hidden;
    attempt.links = sk_genome_enabled_links(last->genome);
    sk_population_free(&population);
    return attempt;
}
