/* skerry.h under threads and forks, with the library's own mutex, which Python replaces. */
#include "core/memory.h"
#include "io/files.h"
#include "support/support.h"

#include <ftw.h>
#include <pthread.h>
#include <skerry.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GENERATIONS = 4, THREADS = 4 };

static const char config[] =
    "{\"seed\": 3, \"islands\": 2, \"generation_ticks\": 20, \"predator_count\": 4, \"prey_count\": 9, "
    "\"food_count\": 9, \"checkpoint_interval\": 1, \"birth_interval\": 2, "
    "\"kinds\": {\"prey\": {\"breeding\": \"replace\", \"max_age\": 5}}}";

static skerry_simulation *open_simulation(const char *output, int threads) {
    const skerry_options options = {
        .size = sizeof options, .config = config, .output = output, .backend = "cpu", .threads = threads};
    skerry_simulation *simulation;
    skerry_open(&options, &simulation);
    return simulation;
}

/* It closes the simulation. 0 if anything fails. */
static uint64_t final_digest(skerry_simulation *simulation) {
    uint64_t digest = 0;
    if (simulation && !skerry_run(simulation, GENERATIONS - skerry_describe(simulation)->generation))
        skerry_digest(simulation, &digest);
    return skerry_close(simulation) ? 0 : digest;
}

typedef struct {
    sk_path folder;
    uint64_t digest;
    skerry_status replayed;
    pthread_t thread;
} job;

static void *run_and_replay(void *argument) {
    job *j = argument;
    j->digest = final_digest(open_simulation(j->folder.text, 1));
    const skerry_recorded at = {
        .size = sizeof at, .record = j->folder.text, .generation = 2, .backend = "cpu", .threads = 1};
    j->replayed = skerry_replay(&at, 1, 0, 5, false, sk_path_in(j->folder.text, "again").text);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *found, int type, struct FTW *place) {
    (void)found, (void)type, (void)place;
    return remove(path);
}

START_TEST(threads_write_and_replay_their_own_runs) {
    char folder[] = "/tmp/skerry-test-XXXXXX";
    ck_assert(mkdtemp(folder));
    job jobs[THREADS];
    for (int t = 0; t < THREADS; t++) {
        jobs[t].folder = sk_path_in(folder, (char[]){(char)('a' + t), 0});
        pthread_create(&jobs[t].thread, NULL, run_and_replay, &jobs[t]);
    }
    const uint64_t right = final_digest(open_simulation(NULL, 1));
    for (int t = 0; t < THREADS; t++) pthread_join(jobs[t].thread, NULL);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    for (int t = 0; t < THREADS; t++) ck_assert(right && jobs[t].digest == right && !jobs[t].replayed);
}

START_TEST(a_child_runs_on_threads_after_its_parent_has) {
    const uint64_t right = final_digest(open_simulation(NULL, 2));
    if (!fork()) _exit(final_digest(open_simulation(NULL, 2)) != right);
    int status;
    wait(&status);
    ck_assert(right && !status);
}

START_TEST(copies_go_on_as_their_originals_do) {
    skerry_simulation *simulation = open_simulation(NULL, 1), *twin;
    skerry_world *worlds[2];
    const void *bytes;
    size_t size;
    ck_assert(!skerry_run(simulation, 2) && !skerry_pack(simulation, &bytes, &size));
    const skerry_options options = {.size = sizeof options, .backend = "cpu", .threads = 1};
    for (size_t cut = 0; cut < size; cut = 2 * cut + 7)
        ck_assert_int_eq(skerry_unpack(bytes, cut, &options, &twin), SKERRY_BAD_INPUT);
    ck_assert_int_eq(skerry_world_unpack(bytes, size, worlds), SKERRY_BAD_INPUT);
    ck_assert(!skerry_unpack(bytes, size, &options, &twin));
    ck_assert(!skerry_world_open(twin, 1, worlds) && !skerry_world_step(worlds[0], 9));
    ck_assert(!skerry_world_pack(worlds[0], &bytes, &size) && !skerry_world_unpack(bytes, size, worlds + 1));
    for (int w = 0; w < SK_COUNT(worlds); w++) skerry_world_step(worlds[w], 9);
    const skerry_table *prey[] = {&worlds[0]->states[1], &worlds[1]->states[1]};
    ck_assert_mem_eq(skerry_values(prey[0], "x", SKERRY_FLOAT64), skerry_values(prey[1], "x", SKERRY_FLOAT64),
                     (size_t)prey[0]->rows * sizeof(double));
    for (int w = 0; w < SK_COUNT(worlds); w++) skerry_world_close(worlds[w]);
    const uint64_t right = final_digest(simulation);
    ck_assert(right && final_digest(twin) == right);
}

/* A lone sum of two inputs and a bias. Its fitness is its answer to (1, 10), and it fails in one generation.
 */
static int add_up(void *fails_in, skerry_brains *brains) {
    enum { MEMBERS = 20 };
    float inputs[MEMBERS][2], outputs[MEMBERS];
    double biases[MEMBERS];
    ck_assert(brains->count == MEMBERS && brains->weight_count == 3);
    for (int i = 0; i < MEMBERS; i++) inputs[i][0] = 1, inputs[i][1] = 10;
    if (skerry_brains_step(brains, *inputs, outputs)) return 1;
    const float *weights = brains->weights;
    for (int i = 0; i < MEMBERS; i++, weights += 3) {
        ck_assert_float_eq_tol(outputs[i], weights[0] + 10 * weights[1] + weights[2], 1e-4);
        brains->fitness[i] = outputs[i];
        biases[i] = weights[2];
    }
    return skerry_brains_measure(brains, "bias", biases) || brains->generation == *(int *)fails_in;
}

START_TEST(a_task_runs_its_brains_and_adds_a_column) {
    int fails_in = 2;
    const skerry_options options = {
        .size = sizeof options,
        .config = "{\"seed\": 1, \"islands\": 2, \"kinds\": {\"name\": \"sum\", \"population\": 20, "
                  "\"inputs\": 2, \"outputs\": 1, \"layers\": [1], \"linear_outputs\": true}}",
        .context = &fails_in,
        .task = add_up};
    skerry_simulation *simulation;
    skerry_table rows;
    ck_assert(!skerry_open(&options, &simulation));
    ck_assert_int_eq(skerry_run(simulation, 5), SKERRY_FAILED);
    ck_assert_int_eq(skerry_describe(simulation)->generation, 2);
    ck_assert_str_eq(skerry_describe(simulation)->kinds[0], "sum");
    fails_in = -1;
    ck_assert(!skerry_run(simulation, 3) && !skerry_read(simulation, "population", &rows));
    ck_assert(rows.rows == 200 && skerry_values(&rows, "bias", SKERRY_FLOAT32));
    ck_assert(!skerry_close(simulation));
}

START_TEST(evaluating_among_births_changes_nothing) {
    const char *settings[] = {"kinds.predator.layers=[3,2]", NULL};
    const skerry_options options = {
        .size = sizeof options, .config = config, .settings = settings, .backend = "cpu"};
    skerry_simulation *tried, *untouched;
    skerry_weights weights;
    skerry_table rows;
    ck_assert(!skerry_open(&options, &tried) && !skerry_open(&options, &untouched));
    ck_assert(!skerry_run(tried, 1) && !skerry_run(untouched, 1));
    ck_assert(!skerry_read_weights(tried, "predator", 1, &weights));
    for (; weights.rows; weights.rows--) {
        ck_assert(!skerry_evaluate(tried, "predator", 1, 9, &weights, &rows));
        ck_assert_int_eq(rows.rows, weights.rows);
    }
    const uint64_t right = final_digest(untouched);
    ck_assert(right && final_digest(tried) == right);
}

void tests(TCase *all) {
    tcase_add_test(all, a_task_runs_its_brains_and_adds_a_column);
    tcase_add_test(all, evaluating_among_births_changes_nothing);
    tcase_add_test(all, threads_write_and_replay_their_own_runs);
    tcase_add_test(all, a_child_runs_on_threads_after_its_parent_has);
    tcase_add_test(all, copies_go_on_as_their_originals_do);
}
