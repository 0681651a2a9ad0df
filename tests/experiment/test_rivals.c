/* The scripted rival and the hall of fame. */
#include "brain/links.h"
#include "core/memory.h"
#include "experiment/scripted.h"
#include "island/batch.h"
#include "island/migrate.h"
#include "support/networks.h"
#include "support/support.h"

/* A scripted prey sees a predator, then food: a unit vector and closeness each. */
static void check_wish(const float seen[6], float x, float y) {
    sk_config *config = config_from("{}");
    sk_scenario world = *config->scenarios[0];
    sk_genome *genome = sk_scripted_make(&world, 1);
    sk_network *network = compile_network(genome, NULL);
    const sk_activation activation = {world.kinds[1].life.activation_function, 1};
    float values[16];
    ck_assert_int_eq(network->inputs, 6);
    memcpy(values, seen, 6 * sizeof(float));
    float *wish = sk_network_run(network, activation, values, 1);
    for (int i = 0; i < 2; i++) wish[i] = sk_signed(sk_signing_of(activation), wish[i]);
    ck_assert_float_eq_tol(wish[0], x, 1e-6f);
    ck_assert_float_eq_tol(wish[1], y, 1e-6f);
    free(network);
    free(genome);
    sk_config_free(config);
}

START_TEST(the_script_seeks_food_flees_hunters_and_otherwise_goes_straight) {
    check_wish((float[]){0, 0, 0, 0, 0, 0}, 0.8f, 0.6f);
    check_wish((float[]){0, 0, 0, -0.6f, 0.8f, 0.1f}, -0.6f, 0.8f);
    check_wish((float[]){0, 1, 0.5f, 0, 0, 0}, 0, -1);
    check_wish((float[]){1, 0, 0.1f, 1, 0, 0.9f}, -1, 0); /* food behind a predator is given up */
}

#define HALL_WORLD                                                                                           \
    "{'predator_count': 4, 'prey_count': 9, 'grid_width': 200, 'grid_height': 200, 'generation_ticks': 40, " \
    "'episodes': 3, 'hall_of_fame': 2, 'hall_interval': 2}"

START_TEST(a_hall_keeps_the_newest_champions_and_scores_only_the_living) {
    sk_config *config = config_from(HALL_WORLD);
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_batch batch = {
        .backend = sk_reference_create(), .islands = &island, .count = 1, .threads = 1, .whole = true};
    uint64_t champions[6];
    for (int generation = 0; generation < 6; generation++) {
        sk_batch_play(&batch);
        champions[generation] = sk_genome_hash(sk_population_nth_best(&island.populations[1], 0)->genome);
        if (generation < 5) sk_batch_breed(&batch);
    }
    const sk_hall *hall = &island.halls[1];
    ck_assert_int_eq(hall->count, 2);
    ck_assert_uint_eq(sk_genome_hash(hall->genomes[0]), champions[2]);
    ck_assert_uint_eq(sk_genome_hash(hall->genomes[1]), champions[4]);

    /* Episode 1 tries the predators against the prey's hall, and episode 2 the prey against theirs. */
    const sk_world *worlds = batch.worlds[0];
    for (int i = 0; i < 9; i++) {
        const sk_genome *rival = worlds[1].setup.genomes[4 + i];
        ck_assert(rival == hall->genomes[0] || rival == hall->genomes[1]);
        ck_assert(worlds[2].setup.genomes[4 + i] == island.populations[1].members[i].genome);
        ck_assert_float_eq(sk_island_measures(&island, 1, i)[SK_MEASURE_AGE],
                           (float)(worlds[0].state.age[4 + i] + worlds[2].state.age[4 + i]) / 2);
    }
    for (int i = 0; i < 4; i++)
        ck_assert_float_eq(sk_island_measures(&island, 0, i)[SK_MEASURE_MEALS],
                           (float)(worlds[0].state.meals[i] + worlds[1].state.meals[i]) / 2);
    batch.backend->destroy(batch.backend);
    sk_batch_free(&batch);
    sk_island_free(&island);
    sk_config_free(config);
}

static sk_genome *heading_right(const sk_island *island, float bias) {
    sk_genome *genome = sk_genome_full(island->plan.kinds[1].inputs, 2);
    genome->genes[sk_genome_seek(genome, genome->inputs, genome->inputs + 1)].weight = bias;
    return genome;
}

/* Prey are paid by distance, so the hall's runner always beats the living, and its idlers never do. */
START_TEST(one_that_still_wins_plays_more_and_outlasts_newer_ones) {
    sk_config *config = config_from("{'predator_count': 1, 'attack_range': 1e-3, 'prey_count': 300, "
                                    "'generation_ticks': 2, 'episodes': 3, 'hall_of_fame': 3, "
                                    "'hall_interval': 1000, 'hall_draw': 'winners', 'hall_shared': true, "
                                    "'evolve': false, 'kinds': {'prey': {'fitness': {'distance': 1}}}}");
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_batch batch = {.backend = sk_reference_create(), .islands = &island, .count = 1, .threads = 1};
    island.generation = 1;
    sk_hall *hall = &island.halls[1];
    sk_hall_admit(&island.halls[0], sk_genome_copy(island.populations[0].members->genome), 3);
    for (int i = 0; i < 3; i++) sk_hall_admit(hall, heading_right(&island, i ? 0 : 50), 3);
    const sk_genome *runner = hall->genomes[0];
    int runners = 0;
    for (int generation = 0; generation < 10; generation++) {
        sk_batch_play(&batch);
        sk_batch_breed(&batch);
    }
    ck_assert_double_eq_tol(hall->wins[0], 1 - 0.5 * pow(0.8, 10), 1e-12);
    ck_assert_double_eq_tol(hall->wins[2], 0.5 * pow(0.8, 10), 1e-12);
    sk_island_deal(&island);
    for (int i = 0; i < 300; i++) runners += sk_island_setup(&island, 1, 0).genomes[1 + i] == runner;
    ck_assert_double_eq_tol(runners / 300.0, 0.996 / (0.996 + 2 * 0.104), 0.07);

    sk_migrant arrival = {.original.genome = heading_right(&island, 7)};
    island.populations[1].elites = 0;
    sk_migrate_admit(&island, 1, &arrival, 1);
    ck_assert(hall->count == 3 && hall->genomes[0] == runner);
    ck_assert_uint_eq(sk_genome_hash(hall->genomes[2]), sk_genome_hash(arrival.original.genome));
    free(arrival.original.genome);
    batch.backend->destroy(batch.backend);
    sk_batch_free(&batch);
    sk_island_free(&island);
    sk_config_free(config);
}

START_TEST(a_kind_that_has_died_out_sends_no_champion_to_its_hall) {
    sk_config *config = config_from(
        "{'generation_ticks': 20, 'episodes': 2, 'hall_of_fame': 2, 'hall_interval': 1, 'kinds': ["
        "{'name': 'a', 'count': 4, 'speed': 1, 'senses': [{'sense': 'energy'}]}, "
        "{'name': 'b', 'count': 4, 'speed': 1, 'senses': [{'sense': 'energy'}]}, "
        "{'name': 'c', 'count': 4, 'speed': 1, 'senses': [{'sense': 'energy'}], "
        "'breeding': 'spawn', 'max_count': 8, 'initial_energy': 1}]}");
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_batch batch = {.backend = sk_reference_create(), .islands = &island, .count = 1, .threads = 1};
    for (int generation = 0; generation < 3; generation++) {
        sk_batch_play(&batch);
        sk_batch_breed(&batch);
    }
    ck_assert_int_eq(island.populations[2].count, 0);
    ck_assert_int_eq(island.halls[0].count, 2);
    ck_assert_int_eq(island.halls[2].count, 1);
    batch.backend->destroy(batch.backend);
    sk_batch_free(&batch);
    sk_island_free(&island);
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_test(all, the_script_seeks_food_flees_hunters_and_otherwise_goes_straight);
    tcase_add_test(all, a_hall_keeps_the_newest_champions_and_scores_only_the_living);
    tcase_add_test(all, one_that_still_wins_plays_more_and_outlasts_newer_ones);
    tcase_add_test(all, a_kind_that_has_died_out_sends_no_champion_to_its_hall);
}
