/* Roulette breeding, the other ways of mutating, and traits. */
#include "core/memory.h"
#include "evolve/population.h"
#include "evolve/vary.h"
#include "optimiser/breeder.h"
#include "support/support.h"

static sk_config *kind_with(const char *settings) {
    return config_from(
        "{'mutation_rate': 1, 'weight_replace_rate': 0, 'kinds': {'name': 'a', 'count': 1,"
        " 'speed': 0, 'senses': {'sense': 'constant', 'values': [0, 0, 0, 0]}, 'layers': [300, 2], %s}}",
        settings);
}

static sk_genome *uniform(const sk_neat *neat, float weight, int level) {
    sk_rng rng = sk_rng_make(1, 0, 0);
    sk_genome *genome = sk_vary_found(4, 2, neat, &rng);
    for (int i = 0; i < genome->link_count; i++) *sk_genome_weight(genome, i) = weight;
    memset(genome->heritage.traits, level, (size_t)genome->heritage.trait_count);
    return genome;
}

START_TEST(the_wheel_gives_each_its_stretch) {
    const double ends[] = {2, 2, 3, 8}; /* fitness 2, 0, 1 and 5 */
    static const uint32_t words[] = {0, 0x3fffffff, 0x40000000, 0x5fffffff, 0x60000000, 0xffffffff};
    static const int chosen[] = {0, 0, 2, 2, 3, 3};
    for (int i = 0; i < SK_COUNT(words); i++)
        ck_assert_int_eq(sk_roulette_spin(ends, 4, words[i]), chosen[i]);
}

/* Four groups of 1,000, whose fitness is a row of this, and the shares of parents that they should get. */
START_TEST(roulette_breeds_in_proportion_to_shifted_fitness) {
    static const double cases[][2][4] = {{{2, 1, 4, 3}, {0.2, 0.1, 0.4, 0.3}},
                                         {{-5, -4, -2, -1}, {0, 0.125, 0.375, 0.5}},
                                         {{0, 0, 0, 0}, {0.25, 0.25, 0.25, 0.25}},
                                         {{-3, -3, -3, -3}, {0.25, 0.25, 0.25, 0.25}}};
    sk_config *config =
        config_from("{'crossover_rate': 0, 'elites': 0, 'kinds': {'predator': {'breeding': 'roulette'}}}");
    const sk_neat *neat = &config->scenarios[0]->kinds[0].neat;
    int64_t next_id = 0;
    const sk_breeding breeding = {.seed = 1, .next_id = &next_id, .id_step = 1, .threads = 2};
    sk_population population;
    sk_population_init(&population, 1, 1);
    sk_population_resize(&population, 4000, neat, &breeding);
    for (int i = 0; i < 4000; i++) population.members[i].fitness = cases[_i][0][i % 4];
    sk_population_rank(&population, neat, 1);
    const sk_breeder breeder =
        sk_breeder_of(config->scenarios[0]->kinds, &population, &(sk_kept){0}, breeding);
    sk_breeder_breed(&breeder);
    double shares[4] = {0};
    for (int i = 0; i < population.count; i++) shares[population.members[i].parent_a % 4] += 1.0 / 4000;
    for (int i = 0; i < 4; i++) ck_assert_double_eq_tol(shares[i], cases[_i][1][i], 0.025);
    sk_population_free(&population);
    sk_config_free(config);
}

START_TEST(crossover_takes_each_weight_and_trait_from_either_parent) {
    sk_config *config =
        kind_with("'traits': [{'name': 'x', 'distance': 2.5}, {'name': 'y', 'distance': 0.25}]");
    const sk_neat *neat = &config->scenarios[0]->kinds[0].neat;
    sk_genome *a = uniform(neat, 1, 10), *b = uniform(neat, -1, 20);
    int mixes[2][2] = {{0}};
    ck_assert_double_eq_tol(sk_vary_distance(a, b, neat), 0.4 * 2 + 2.5 + 0.25, 1e-12);
    for (int i = 0; i < 200; i++) {
        sk_rng rng = sk_rng_make(2, 0, i);
        sk_genome *child = sk_vary_cross(a, b, neat, &rng);
        double sum = 0, size = 0;
        for (int l = 0; l < child->link_count; l++)
            sum += *sk_genome_weight(child, l), size += fabsf(*sk_genome_weight(child, l));
        ck_assert_double_eq(size, 2102);
        ck_assert_double_lt(fabs(sum), 4.5 * sqrt(2102));
        mixes[child->heritage.traits[0] / 10 - 1][child->heritage.traits[1] / 10 - 1]++;
        free(child);
    }
    for (int i = 0; i < 4; i++) ck_assert_int_gt(mixes[i / 2][i % 2], 30);
    free(a);
    free(b);
    sk_config_free(config);
}

/* From weights of 2: the share that change, and the largest change. */
START_TEST(weights_mutate_as_often_and_as_far_as_asked) {
    static const struct {
        const char *settings;
        int depth;
        double share, reach;
    } cases[] = {
        {"'weight_mutation': 'uniform', 'weight_mutation_power': 0.3, 'weight_mutation_chance': 0.25", 0,
         0.25, 0.3},
        {"'weight_mutation': 'scale', 'weight_mutation_power': 0.1, 'mutation_floor': 0.01, "
         "'mutation_halflife': 10",
         0, 1, 0.2},
        {"'weight_mutation': 'scale', 'weight_mutation_power': 0.1, 'mutation_floor': 0.01, "
         "'mutation_halflife': 10",
         20, 1, 2 * (0.01 + 0.09 / 4)}};
    sk_config *config = kind_with(cases[_i].settings);
    const sk_neat *neat = &config->scenarios[0]->kinds[0].neat;
    sk_rng rng = sk_rng_make(3, 0, 0);
    sk_genome *genome = uniform(neat, 2, 0);
    double changed = 0, least = 2, most = 2;
    genome->heritage.depth = cases[_i].depth;
    genome = sk_vary_mutate(genome, neat, 1, &rng);
    ck_assert(sk_genome_fits(genome, &neat->form));
    for (int i = 0; i < genome->link_count; i++) {
        changed += *sk_genome_weight(genome, i) != 2;
        least = fmin(least, *sk_genome_weight(genome, i));
        most = fmax(most, *sk_genome_weight(genome, i));
    }
    ck_assert_double_eq_tol(changed / genome->link_count, cases[_i].share, 0.03);
    ck_assert_double_eq_tol((most - 2) / cases[_i].reach, 0.99, 0.0101);
    ck_assert_double_eq_tol((2 - least) / cases[_i].reach, 0.99, 0.0101);
    ck_assert_int_eq(genome->heritage.depth, _i ? cases[_i].depth + 1 : 0);
    free(genome);
    sk_config_free(config);
}

START_TEST(a_trait_steps_either_way_within_its_levels) {
    sk_config *config = kind_with(
        "'weight_mutation_chance': 0, 'trait_mutation_rate': 1, 'traits': {'name': 'x', 'levels': 6}");
    const sk_neat *neat = &config->scenarios[0]->kinds[0].neat;
    int reached[7] = {0};
    for (int i = 0; i < 100; i++) {
        sk_rng rng = sk_rng_make(4, 0, i);
        sk_genome *genome = sk_vary_mutate(uniform(neat, 0, _i), neat, 1, &rng);
        reached[genome->heritage.traits[0]]++;
        free(genome);
    }
    const int down = reached[SK_MAX(_i - 1, 0)], up = reached[SK_MIN(_i + 1, 5)];
    ck_assert(down + up == 100 && down > 35 && up > 35);
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_test(all, the_wheel_gives_each_its_stretch);
    tcase_add_loop_test(all, roulette_breeds_in_proportion_to_shifted_fitness, 0, 4);
    tcase_add_test(all, crossover_takes_each_weight_and_trait_from_either_parent);
    tcase_add_loop_test(all, weights_mutate_as_often_and_as_far_as_asked, 0, 3);
    tcase_add_loop_test(all, a_trait_steps_either_way_within_its_levels, 0, 6);
}
