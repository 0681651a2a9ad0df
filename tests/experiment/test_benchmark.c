#include "config/dotted.h"
#include "experiment/benchmark.h"
#include "support/support.h"
#include "task/cart.h"

#include <math.h>
#include <stdio.h>

/* The first `runs` attempts of a shipped file, with any settings. */
#define ATTEMPT(attempts, file, ...)                                                                   \
    attempt(SK_ROOT "/configs/tasks/" file, (const char *[]){"seed=1", ##__VA_ARGS__, NULL}, attempts, \
            SK_COUNT(attempts))

static void attempt(const char *path, const char *const *settings, sk_attempt *attempts, int runs) {
    sk_error error = {0};
    cJSON *tree = sk_json_load(path, &error);
    for (; *settings; settings++) ck_assert(sk_dotted_assign(tree, *settings, &error));
    sk_config *config = sk_benchmark_read(tree, path, &error);
    ck_assert_msg(config, "%s", error.lines.data);
    for (int run = 0; run < runs; run++) attempts[run] = sk_benchmark_run(config, run);
    sk_config_free(config);
    cJSON_Delete(tree);
}

START_TEST(xor_is_always_solved_within_half_again_the_papers_evaluations) {
    enum { RUNS = 40, POPULATION = 150 };
    sk_attempt attempts[RUNS];
    ATTEMPT(attempts, "xor-paper.json");
    int64_t evaluations = 0;
    for (const sk_attempt *one = attempts; one < attempts + RUNS; one++) {
        ck_assert(one->solved);
        ck_assert_int_ge(one->hidden_nodes, 1);
        ck_assert_int_eq((one->evaluations + POPULATION - 1) / POPULATION, one->generations);
        evaluations += one->evaluations;
    }
    ck_assert_double_le((double)evaluations / RUNS, 1.5 * 4755);
}

START_TEST(xor_is_never_solved_without_a_hidden_node) {
    sk_attempt one[1];
    ATTEMPT(one, "xor.json", "max_hidden_nodes=0", "max_generations=60");
    ck_assert(!one->solved);
    ck_assert_int_eq(one->evaluations, 9000);
}

START_TEST(two_poles_are_balanced) {
    sk_attempt one[1];
    ATTEMPT(one, "double-pole.json");
    ck_assert(one->solved);
    ck_assert_int_gt(one->generations, 1);
}

START_TEST(restarts_lose_all_that_had_evolved) {
    sk_attempt one[1];
    ATTEMPT(one, "xor.json", "max_generations=61");
    ck_assert(one->solved);
    ATTEMPT(one, "xor.json", "max_generations=61", "restart_interval=2");
    ck_assert(!one->solved);
    ck_assert_int_eq(one->evaluations, 61 * 150);
    ck_assert_int_eq(one->hidden_nodes, 0);
}

START_TEST(without_velocities_only_memory_balances_the_poles) {
    sk_attempt one[1];
    ATTEMPT(one, "double-pole-no-velocity.json");
    ck_assert(one->solved);
    ck_assert_int_ge(one->mark, 200);
    char twice[40];
    snprintf(twice, sizeof twice, "max_generations=%d", 2 * one->generations);
    ATTEMPT(one, "double-pole-no-velocity.json", "recurrent=false", twice);
    ck_assert(!one->solved);
}

/* At 0.05, 0.25, 0.5, 0.75 and 0.95 of 2.16 m, 1.35 m/s, 3.6 degrees and 8.6 degrees a second either way. */
START_TEST(the_other_starts_are_the_papers) {
    const sk_poles first = sk_poles_other_start(0),
                   mixed = sk_poles_other_start(1 + 2 * 5 + 3 * 25 + 4 * 125);
    ck_assert_double_eq_tol(first.place[0], -1.944, 1e-9);
    ck_assert_double_eq_tol(first.speed[0], -1.215, 1e-9);
    ck_assert_double_eq_tol(mixed.place[0], -1.08, 1e-9);
    ck_assert_double_eq(mixed.speed[0], 0);
    ck_assert_double_eq_tol(mixed.place[1], 0.0314159, 1e-6);
    ck_assert_double_eq_tol(mixed.speed[1], 0.1350885, 1e-6);
    ck_assert_double_eq(mixed.place[2], 0);
}

/* From first principles, for uniform rods of 1 m and 0.1 m at 0.1 kg/m, on a cart of 1 kg. */
static void measure(const sk_poles *p, double *energy, double *momentum) {
    *energy = p->speed[0] * p->speed[0] / 2;
    *momentum = p->speed[0];
    for (int i = 1; i < 3; i++) {
        const double length = i == 1 ? 1 : 0.1, mass = length / 10, arm = length / 2, turn = p->speed[i];
        const double vx = p->speed[0] + arm * turn * cos(p->place[i]), vy = arm * turn * sin(p->place[i]);
        *energy += mass * ((vx * vx + vy * vy) / 2 + length * length * turn * turn / 24 +
                           9.8 * arm * cos(p->place[i]));
        *momentum += mass * vx;
    }
}

START_TEST(the_poles_gain_the_work_and_impulse_of_the_force) {
    sk_poles poles = sk_poles_start();
    double energy, momentum, energy_after, momentum_after;
    measure(&poles, &energy, &momentum);
    int steps = 0;
    for (; sk_poles_stand(&poles); steps++) sk_poles_push(&poles, 2);
    measure(&poles, &energy_after, &momentum_after);
    ck_assert_int_gt(steps, 3);
    ck_assert_double_lt(poles.place[2], -0.628); /* the short pole falls first, backward */
    ck_assert_double_eq_tol(momentum_after - momentum, 2 * 0.02 * steps, 1e-5);
    ck_assert_double_eq_tol(energy_after - energy, 2 * poles.place[0], 2e-5);
}

void tests(TCase *all) {
    tcase_add_test(all, xor_is_always_solved_within_half_again_the_papers_evaluations);
    tcase_add_test(all, xor_is_never_solved_without_a_hidden_node);
    tcase_add_test(all, two_poles_are_balanced);
    tcase_add_test(all, restarts_lose_all_that_had_evolved);
    tcase_add_test(all, without_velocities_only_memory_balances_the_poles);
    tcase_add_test(all, the_other_starts_are_the_papers);
    tcase_add_test(all, the_poles_gain_the_work_and_impulse_of_the_force);
}
