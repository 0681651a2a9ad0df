#include "experiment/speed.h"

#include "config/dotted.h"
#include "core/clock.h"
#include "core/memory.h"
#include "evolve/vary.h"

enum { GROWTH_ROUNDS = 10 };

const char *const sk_step_names[SK_STEP_COUNT] = {"load", "play", "score", "breed"};

static void put(cJSON *object, const char *key, double value) {
    sk_json_put(object, key, sk_json_real(value));
}

cJSON *sk_speed_scale(const sk_config *config, int scale, int islands) {
    const sk_scenario *world = config->scenarios[0];
    cJSON *tree = cJSON_Duplicate(world->given, true);
    sk_json_put(tree, "seed", sk_json_whole(config->seed));
    put(tree, "islands", islands);
    put(tree, "grid_width", world->grid_width * sqrt(scale));
    put(tree, "grid_height", world->grid_height * sqrt(scale));
    sk_error ignored = {0};
    for (int k = 0; k < world->kind_count; k++) {
        const sk_kind *kind = &world->kinds[k];
        const int counts[] = {kind->count, kind->spawning.max_count};
        for (int most = 0; most <= (counts[1] > 0); most++) {
            char *key = sk_format("kinds.%d.%s", k, most ? "max_count" : "count");
            sk_dotted_set(tree, key, sk_json_real((double)counts[most] * scale), &ignored);
            free(key);
        }
    }
    sk_error_clear(&ignored);
    return sk_json_as_stored(tree);
}

/* Adds nodes and links to a kind's genomes. Each genome grows by itself, so they differ more than the members
 * of an evolved population do. */
static void grow(sk_island *island, int k, int threads) {
    const sk_population *population = &island->populations[k];
    sk_neat neat = island->scenario->kinds[k].neat;
    neat.add_node_rate = neat.add_connection_rate = 1;
    neat.mutation_rate = neat.toggle_rate = neat.trait_mutation_rate = 0;
    neat.effects.count = 0;
#pragma omp parallel for num_threads(threads) if (population->count >= SK_WORTH_THREADS)
    for (int i = 0; i < population->count; i++) {
        sk_rng rng =
            sk_rng_make(sk_random_key(island->config->seed, island->index, k, SK_FOR_TRIALS, 0), 0, i);
        for (int round = 0; round < GROWTH_ROUNDS; round++)
            population->members[i].genome = sk_vary_mutate(population->members[i].genome, &neat, 0, &rng);
    }
}

static void time_generation(sk_batch *batch, sk_speed *speed) {
    double mark = sk_clock();
    sk_batch_load(batch);
    speed->step_seconds[SK_STEP_LOAD] += sk_clock_lap(&mark);
    batch->backend->advance(batch->backend, SK_TO_THE_END, NULL);
    sk_batch_wait(batch, NULL);
    speed->step_seconds[SK_STEP_PLAY] += sk_clock_lap(&mark);
    sk_batch_score(batch);
    speed->step_seconds[SK_STEP_SCORE] += sk_clock_lap(&mark);
    sk_batch_breed(batch);
    speed->step_seconds[SK_STEP_BREED] += sk_clock_lap(&mark);
    for (int i = 0; i < batch->count; i++) speed->agent_steps += batch->islands[i].steps;
    speed->generations++;
}

sk_batch sk_speed_start(const sk_speed_trial *trial, int first, int count) {
    sk_batch batch = {.backend = trial->backend,
                      .islands = SK_NEW(sk_island, count),
                      .count = count,
                      .threads = trial->threads};
#pragma omp parallel for schedule(dynamic) num_threads(trial->threads) if (count > 1)
    for (int i = 0; i < count; i++) {
        sk_island_found(&batch.islands[i], trial->config, first + i);
        for (int k = 0; trial->grown && k < batch.islands[i].plan.kind_count; k++)
            grow(&batch.islands[i], k, trial->threads);
    }
    sk_batch_load(&batch);
    batch.backend->advance(batch.backend, 1, NULL);
    sk_batch_wait(&batch, NULL);
    return batch;
}

sk_speed sk_speed_measure(const sk_speed_trial *trial, sk_batch *batch) {
    sk_speed speed = {0};
    if (trial->on_cpu) sk_cpu_profile(batch->backend, speed.phase_seconds);
    const double start = sk_clock();
    do {
        time_generation(batch, &speed);
        speed.seconds = sk_clock() - start;
    } while (trial->generations ? speed.generations < trial->generations : speed.seconds < trial->seconds);
    if (trial->on_cpu) sk_cpu_profile(batch->backend, NULL);
    return speed;
}

void sk_speed_end(sk_batch *batch) {
    for (int i = 0; i < batch->count; i++) sk_island_free(&batch->islands[i]);
    free(batch->islands);
    sk_batch_free(batch);
}
