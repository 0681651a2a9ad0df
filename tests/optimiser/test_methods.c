/* CMA-ES, PGPE, MAP-Elites and novelty on plain vectors, against hand-worked cases and pycma's counts. */
#include "evolve/vary.h"
#include "optimiser/novelty.h"
#include "optimiser/samples.h"
#include "support/support.h"

enum { X = SK_MEASURE_SCORE + 1, Y, MEASURES, MOST_MEMBERS = 400 };

typedef double objective(const float *x, int n);

typedef struct {
    sk_config *config;
    const sk_kind *kind;
    sk_population population;
    sk_kept kept;
    int64_t next_id;
    int generation;
    float measures[MOST_MEMBERS][MEASURES];
} trial;

static sk_breeder breeder_of(trial *t) {
    const sk_breeding breeding = {.seed = t->config->seed,
                                  .generation = t->generation,
                                  .next_id = &t->next_id,
                                  .id_step = 1,
                                  .threads = 1};
    sk_breeder breeder = sk_breeder_of(t->kind, &t->population, &t->kept, breeding);
    breeder.measures = t->measures[0];
    breeder.measure_count = MEASURES;
    return breeder;
}

static trial *begin(int seed, const char *settings) {
    trial *t = SK_NEW(trial, 1);
    t->config =
        config_from("{'seed': %d, 'kinds': [{'name': 'v', 'measures': ['x', 'y'], %s}]}", seed, settings);
    t->kind = t->config->scenarios[0]->kinds;
    const sk_breeder breeder = breeder_of(t);
    sk_population_init(&t->population, 0, t->kind->dimensions);
    sk_population_resize(&t->population, t->kind->population, &t->kind->neat, &breeder.breeding);
    sk_breeder_found(&breeder);
    return t;
}

static void end(trial *t) {
    sk_population_free(&t->population);
    sk_kept_free(&t->kept);
    sk_config_free(t->config);
    free(t);
}

static float *point(const trial *t, int member) {
    return sk_sample_point(t->kind, &t->population.members[member]);
}

/* The first two numbers are the measures. Returns the least cost. */
static double score(trial *t, objective *cost) {
    const sk_breeder breeder = breeder_of(t);
    double fitness[MOST_MEMBERS];
    for (int i = 0; i < t->population.count; i++) {
        fitness[i] = -cost(point(t, i), t->kind->dimensions);
        memcpy(&t->measures[i][X], point(t, i), 2 * sizeof(float));
    }
    sk_novelty_add(&breeder, fitness);
    for (int i = 0; i < t->population.count; i++) t->population.members[i].fitness = fitness[i];
    sk_population_rank(&t->population, &t->kind->neat, 1);
    sk_breeder_tell(&breeder);
    return -sk_population_nth_best(&t->population, 0)->fitness;
}

static double turn(trial *t, objective *cost) {
    const double least = score(t, cost);
    t->generation++;
    const sk_breeder breeder = breeder_of(t);
    sk_breeder_breed(&breeder);
    return least;
}

static double mean_of(const trial *t, int i) {
    double sum = 0;
    for (int m = 0; m < t->population.count; m++) sum += point(t, m)[i];
    return sum / t->population.count;
}

/* The last member becomes a migrant with this value throughout. */
static void arrive(trial *t, float value) {
    const int last = t->population.count - 1;
    t->population.members[last].birth = SK_MIGRANT;
    for (int i = 0; i < t->kind->dimensions; i++) point(t, last)[i] = value;
}

static double nothing(const float *x, int n) {
    (void)x, (void)n;
    return 0;
}

static double slope(const float *x, int n) {
    (void)n;
    return -x[0];
}

static double sphere(const float *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += (double)x[i] * x[i];
    return sum;
}

static double ellipsoid(const float *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += pow(1e6, i / (n - 1.0)) * x[i] * x[i];
    return sum;
}

/* The same after a reflection, so that its axes are not the coordinates'. */
static double turned_ellipsoid(const float *x, int n) {
    double along = 0, sum = 0;
    for (int i = 0; i < n; i++) along += 2.0 * x[i] / n;
    for (int i = 0; i < n; i++) sum += pow(1e6, i / (n - 1.0)) * pow(x[i] - along, 2);
    return sum;
}

#define CMA "'dimensions': 10, 'population': 10, 'breeding': 'cma_es', 'start_point': 1, 'step_size': 0.5"

static int evaluations(trial *t, objective *cost) {
    while (turn(t, cost) > 1e-8 && t->generation < 1000) continue;
    const int count = t->generation * t->population.count;
    end(t);
    return count;
}

/* pycma 4.6.0 took these, as means of 20 seeds from the same start. */
START_TEST(cma_es_takes_as_many_evaluations_as_pycma) {
    static const struct {
        objective *cost;
        double pycma;
    } cases[] = {{sphere, 1350}, {ellipsoid, 3950}, {turned_ellipsoid, 3946}};
    double mean = 0;
    for (int seed = 1; seed <= 10; seed++) mean += evaluations(begin(seed, CMA), cases[_i].cost) / 10.0;
    ck_assert_double_eq_tol(mean / cases[_i].pycma, 1, 0.15);
}

START_TEST(the_diagonal_form_learns_only_the_scales_of_the_coordinates) {
    ck_assert_int_lt(evaluations(begin(1, CMA ", 'covariance': 'diagonal'"), ellipsoid), 3000);
    ck_assert_int_eq(evaluations(begin(1, CMA ", 'covariance': 'diagonal'"), turned_ellipsoid), 10000);
}

START_TEST(cma_es_begins_again_only_if_it_may) {
    trial *t = begin(1, _i ? CMA ", 'restarts': false" : CMA);
    int restarts = 0;
    for (double before = 1, now; t->generation < 1500; before = now) {
        now = turn(t, sphere);
        restarts += before < 1e-12 && now > 1;
    }
    ck_assert(_i ? !restarts && turn(t, sphere) < 1e-20 : restarts >= 3);
    end(t);
}

START_TEST(cma_es_stays_finite_where_fitness_says_nothing_or_has_no_top) {
    trial *t = begin(1 + _i, "'dimensions': 3, 'population': 4, 'breeding': 'cma_es', 'restarts': false");
    while (t->generation < 5000) turn(t, _i % 2 ? slope : nothing);
    for (int i = 0; i < 3; i++) ck_assert(fabsf(point(t, 0)[i]) <= SK_MOST_WEIGHT);
    if (_i % 2) ck_assert_double_gt(mean_of(t, 0), 1000);
    end(t);
}

/* The best of 10 has the weight 0.456, and a migrant's step is cut to sqrt(10) + 20 / 12 deviations. */
START_TEST(a_far_migrant_draws_cma_es_by_no_more_than_a_long_sample) {
    double moved = 0;
    for (int seed = 1; seed <= 200; seed++) {
        trial *t = begin(seed, CMA);
        arrive(t, 1000);
        turn(t, slope);
        for (int i = 1; i < 10; i++) moved += (mean_of(t, i) - 1) / 9 / 200;
        end(t);
    }
    ck_assert_double_eq_tol(moved, 0.456 * 0.5 * (sqrt(10) + 20. / 12) / sqrt(10), 0.03);
}

#define PGPE "'dimensions': 40, 'population': 41, 'breeding': 'pgpe', 'start_point': 1, 'centre_rate': 0.03"

/* Adam's first step is its rate, whatever the gradient's size. */
START_TEST(pgpe_mirrors_its_samples_and_follows_adam) {
    trial *t = begin(1, PGPE);
    double squares = 0;
    for (int m = 1; m < 41; m += 2)
        for (int i = 0; i < 40; i++) {
            ck_assert_float_eq_tol(point(t, m)[i] + point(t, m + 1)[i], 2, 1e-6);
            squares += pow(point(t, m)[i] - 1, 2) / 800;
        }
    ck_assert_double_eq_tol(sqrt(squares), 0.1, 0.01);
    turn(t, slope);
    ck_assert_float_eq_tol(point(t, 0)[0], 1.03, 1e-5);
    for (int i = 0; i < 40; i++) ck_assert_float_eq_tol(fabsf(point(t, 0)[i] - 1), 0.03, 1e-3);
    while (t->generation < 400) turn(t, sphere);
    ck_assert_double_lt(sphere(point(t, 0), 40), 0.05);
    end(t);
}

START_TEST(pgpe_moves_only_to_a_migrant_that_beats_every_sample) {
    trial *t = begin(1, PGPE);
    turn(t, nothing);
    ck_assert_float_eq(point(t, 0)[5], 1); /* equal fitness gives no gradient */
    arrive(t, 500);
    turn(t, sphere);
    ck_assert_float_eq_tol(point(t, 0)[5], 1, 0.03);
    arrive(t, 0.25f);
    turn(t, sphere);
    ck_assert_float_eq(point(t, 0)[5], 0.25f);
    end(t);
}

static void put(trial *t, const float (*points)[2]) {
    for (int m = 0; m < t->population.count; m++) memcpy(point(t, m), points[m], sizeof *points);
}

#define MAP                                                                                               \
    "'dimensions': 2, 'breeding': 'map_elites', 'descriptors': [{'measure': 'x', 'least': 0, 'most': 4, " \
    "'cells': 2}, {'measure': 'y', 'least': 0, 'most': 3, 'cells': 3}]"

START_TEST(a_map_keeps_the_fittest_of_each_cell_and_breeds_from_those) {
    trial *t = begin(1, MAP ", 'population': 4, 'crossover_rate': 0");
    put(t, (const float[][2]){{1, 0.5f}, {0.5f, 0.5f}, {9, 1}, {-1, 3}});
    turn(t, sphere);
    static const int first[] = {1, SK_NONE, 3, SK_NONE, 2, SK_NONE},
                     second[] = {1, SK_NONE, 3, 7, 5, SK_NONE};
    for (int round = 0; round < 2; round++) {
        for (int niche = 0; niche < 6; niche++) {
            const sk_occupant *one = sk_niches_find(&t->kept.niches, niche);
            ck_assert_int_eq(one ? one->elite.id : SK_NONE, (round ? second : first)[niche]);
        }
        for (int m = 0; m < 4; m++) ck_assert_int_ne(t->population.members[m].parent_a, 0);
        put(t, (const float[][2]){{0.5f, 0.5f}, {2, 1.5f}, {0, 8}, {3, 0}}); /* equal, better, worse, new */
        if (!round) turn(t, sphere);
    }
    end(t);
}

START_TEST(novelty_is_the_mean_distance_to_the_nearest_of_the_members_and_the_archive) {
    trial *t =
        begin(1, "'dimensions': 2, 'population': 3, 'fitness': 'novelty', 'novelty_neighbours': 2, "
                 "'novelty_archive_rate': 0, 'descriptors': ['x', {'measure': 'y', 'least': 0, 'most': 2}]");
    put(t, (const float[][2]){{0, 0}, {3, 8}, {3, 0}});
    score(t, nothing);
    for (int m = 0; m < 3; m++)
        ck_assert_double_eq(t->population.members[m].fitness, ((double[]){4, 4.5, 3.5})[m]);
    ck_assert_int_eq(sk_niches_count(&t->kept.niches), 1); /* the fittest */
    t->population.members[2].birth = SK_MIGRANT;
    score(t, nothing);
    for (int m = 0; m < 3; m++)
        ck_assert_double_eq(t->population.members[m].fitness, ((double[]){4, 2, 3.5})[m]);
    ck_assert_int_eq(sk_niches_count(&t->kept.niches), 3); /* and a migrant */
    end(t);
}

/* From 50, a step stays far above any weight that is drawn afresh. The length is no multiple of a batch. */
START_TEST(a_vector_takes_normal_steps_and_has_some_numbers_replaced) {
    trial *t =
        begin(1, "'dimensions': 301, 'population': 100, 'mutation_rate': 1, 'weight_mutation_power': 0.5, "
                 "'weight_replace_rate': 0.2");
    double replaced = 0, stepped = 0, sum = 0, squares = 0, beyond_two = 0;
    for (int m = 0; m < 100; m++) {
        sk_genome **genome = &t->population.members[m].genome;
        sk_rng rng = sk_rng_make(7, 0, m);
        for (int i = 0; i < 301; i++) point(t, m)[i] = 50;
        *genome = sk_vary_mutate(*genome, &t->kind->neat, 1, &rng);
        for (int i = 0; i < 301; i++) {
            const double step = (point(t, m)[i] - 50) / 0.5;
            if (fabsf(point(t, m)[i]) <= t->kind->neat.weight_replace_range)
                replaced++;
            else
                stepped++, sum += step, squares += step * step, beyond_two += fabs(step) > 2;
        }
        ck_assert_float_ne(point(t, m)[300], 50);
        const uint64_t hash = sk_genome_hash(*genome);
        point(t, m)[3 * m + 3]++;
        ck_assert_uint_ne(sk_genome_hash(*genome), hash);
    }
    ck_assert_double_eq_tol(replaced / (replaced + stepped), 0.2, 0.01);
    ck_assert_double_eq_tol(sum / stepped, 0, 0.03);
    ck_assert_double_eq_tol(squares / stepped, 1, 0.04);
    ck_assert_double_eq_tol(beyond_two / stepped, 0.0455, 0.006);
    end(t);
}

START_TEST(what_is_kept_unpacks_whole_or_not_at_all) {
    static const char *const kinds[] = {CMA, PGPE, MAP,
                                        "'dimensions': 2, 'fitness': 'novelty', 'descriptors': 'x'"};
    trial *t = begin(1, kinds[_i]), *other = begin(1, kinds[(_i + 1) % 4]);
    while (t->generation < 3) turn(t, sphere);
    sk_buffer bytes = {0}, again = {0};
    sk_kept_pack(&t->kept, &bytes);
    for (size_t size = 0; size <= bytes.size; size++) {
        sk_kept kept = {0};
        sk_cursor cursor = {.data = bytes.data, .left = size};
        sk_kept_unpack(&kept, t->kind, &cursor);
        ck_assert(cursor.failed == (size < bytes.size));
        if (!cursor.failed) sk_kept_pack(&kept, &again);
        sk_kept_free(&kept);
    }
    ck_assert_mem_eq(again.data, bytes.data, bytes.size);
    sk_kept kept = {0}; /* another optimiser starts afresh */
    sk_kept_unpack(&kept, other->kind, &(sk_cursor){.data = bytes.data, .left = bytes.size});
    for (size_t i = 0; i < kept.state_size; i++) ck_assert(!((const char *)kept.state)[i]);
    ck_assert_int_eq(sk_niches_count(&kept.niches), 0);
    sk_kept_free(&kept);
    sk_buffer_free(&bytes);
    sk_buffer_free(&again);
    end(t);
    end(other);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, cma_es_takes_as_many_evaluations_as_pycma, 0, 3);
    tcase_add_test(all, the_diagonal_form_learns_only_the_scales_of_the_coordinates);
    tcase_add_loop_test(all, cma_es_begins_again_only_if_it_may, 0, 2);
    tcase_add_loop_test(all, cma_es_stays_finite_where_fitness_says_nothing_or_has_no_top, 0, 4);
    tcase_add_test(all, a_far_migrant_draws_cma_es_by_no_more_than_a_long_sample);
    tcase_add_test(all, pgpe_mirrors_its_samples_and_follows_adam);
    tcase_add_test(all, pgpe_moves_only_to_a_migrant_that_beats_every_sample);
    tcase_add_test(all, a_map_keeps_the_fittest_of_each_cell_and_breeds_from_those);
    tcase_add_test(all, novelty_is_the_mean_distance_to_the_nearest_of_the_members_and_the_archive);
    tcase_add_test(all, a_vector_takes_normal_steps_and_has_some_numbers_replaced);
    tcase_add_loop_test(all, what_is_kept_unpacks_whole_or_not_at_all, 0, 4);
}
