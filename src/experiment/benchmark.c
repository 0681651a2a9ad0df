#include "experiment/benchmark.h"

#include "config/classic.h"

#define KEY(field) #field, offsetof(sk_benchmark, field)
/* clang-format off */
static const sk_setting keys[] = {
    {KEY(task), SK_CHOICE, NULL, 0, 0, SK_REQUIRED, "What is to be solved", (const char *const[]){"xor", "double_pole", "double_pole_no_velocity", NULL}},
    {KEY(population), SK_INT, "150", 1, 1e5, 0, "Genomes in a generation", NULL},
    {KEY(max_generations), SK_INT, "500", 1, 1e6, 0, "Generations after which a run has failed", NULL},
    {KEY(restart_interval), SK_INT, "0", 0, 1e6, 0, "Generations after which new founders take over; 0 never", NULL},
    {KEY(runs), SK_INT, "100", 1, 1e5, 0, "Independent runs", NULL},
    {KEY(seed), SK_SEED, "1", 0, 0, 0, "The first run's; each later run takes the next", NULL},
    {KEY(activation_function), SK_CHOICE, "sigmoid", 0, 0, 0, "Activation of hidden and output nodes", (const char *const[]){"sigmoid", "tanh", NULL}},
    {KEY(sigmoid_slope), SK_REAL, "4.9", 0, 1024, SK_ABOVE_LEAST, "The s in 1 / (1 + exp(-s x))", NULL},
};
/* clang-format on */
static const sk_section section = {"A benchmark task", keys, SK_COUNT(keys)};

bool sk_benchmark_read(sk_benchmark *benchmark, const cJSON *tree, const char *file, sk_error *error) {
    const sk_reading reading = {
        .file = file, .error = error, .presets = sk_classic_presets}; /* the paper's too */
    *benchmark = (sk_benchmark){0};
    sk_settings_default(&section, benchmark);
    sk_settings_assume(&reading, &sk_neat_settings, &benchmark->neat);
    if (!sk_settings_check_keys(&reading, (const sk_section *[]){&section, &sk_neat_settings, NULL}, tree))
        return false;
    sk_settings_read(&reading, &section, tree, benchmark);
    sk_settings_read(&reading, &sk_neat_settings, tree, &benchmark->neat);
    if (!benchmark->neat.recurrent) return !error->count;
    if (benchmark->task == SK_XOR)
        sk_reading_fail(
            &reading, sk_json_get(tree, "recurrent"),
            "recurrent is true, but xor is answered in one step, which leaves nothing to remember");
    benchmark->neat.form.memory = 1 + benchmark->neat.max_hidden_nodes;
    return !error->count;
}

sk_task sk_benchmark_task(const sk_benchmark *benchmark) {
    return (sk_task){benchmark->task,
                     {benchmark->activation_function, (float)benchmark->sigmoid_slope},
                     benchmark->neat.recurrent};
}

/* The first member that is a solution, or NULL once all have been scored. */
static const sk_individual *evaluate(const sk_task *task, sk_population *population, sk_attempt *attempt) {
    for (sk_individual *one = population->members; one < population->members + population->count; one++) {
        const sk_task_result score = sk_task_score(task, one->genome);
        one->fitness = score.fitness;
        attempt->solved = score.solved;
        attempt->evaluations++;
        if (attempt->solved) return one;
    }
    return NULL;
}

static void found(const sk_benchmark *benchmark, const sk_task *task, sk_population *population,
                  const sk_breeding *breeding) {
    sk_population_init(population, sk_task_inputs(task), 1);
    sk_population_resize(population, benchmark->population, &benchmark->neat, breeding);
}

sk_attempt sk_benchmark_run(const sk_benchmark *benchmark, int run) {
    const sk_task task = sk_benchmark_task(benchmark);
    int64_t next_id = 0, examined = SK_NONE;
    sk_breeding breeding = {
        .seed = benchmark->seed + (uint64_t)run, .next_id = &next_id, .id_step = 1, .threads = 1};
    sk_population population;
    found(benchmark, &task, &population, &breeding);
    sk_attempt attempt = {0};
    const sk_individual *last;
    while (breeding.generation = ++attempt.generations, !(last = evaluate(&task, &population, &attempt))) {
        sk_population_rank(&population, &benchmark->neat, 1);
        last = sk_population_nth_best(&population, 0);
        if (sk_task_has_exam(&task) && last->id != examined) {
            examined = last->id;
            attempt.starts = sk_task_examine(&task, last->genome);
            attempt.solved = attempt.starts >= SK_STARTS_TO_PASS;
        }
        if (attempt.solved || attempt.generations == benchmark->max_generations) break;
        if (benchmark->restart_interval && attempt.generations % benchmark->restart_interval == 0) {
            sk_population_free(&population);
            found(benchmark, &task, &population, &breeding);
        } else {
            sk_population_breed(&population, &benchmark->neat, &breeding);
        }
    }
    attempt.hidden_nodes = last->genome->hidden;
    attempt.links = sk_genome_enabled_links(last->genome);
    sk_population_free(&population);
    return attempt;
}
