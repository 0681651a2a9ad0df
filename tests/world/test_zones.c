/* Hand-worked zones. */
#include "support/stage.h"

/* Each goes toward +x at 4 pixels a tick. */
START_TEST(zones_slow_and_block_those_that_they_hold_for) {
    scene *s = stage_world(
        _i,
        "'kinds': [{'name': 'a', 'count': 5, 'speed': 4, 'motion': 'vector', 'senses': {'sense': 'energy'}},"
        " {'name': 'food', 'count': 1}], 'zones': [{'x': 100, 'y': 0, 'radius': 5, 'speed': 0.5},"
        " {'x': 200, 'y': 1020, 'width': 20, 'height': 10, 'blocked': true},"
        " {'x': 300, 'y': 0, 'radius': 20, 'blocked': true, 'kinds': 'food'},"
        " {'x': 0, 'y': 0, 'radius': 400, 'outside': true, 'speed': 0.25}]");
    static const double from[] = {92, 181, 207, 275, 394, 0},
                        to[] = {92 + 4 + 2 + 2, 189, 219, 287, 394 + 4 + 4 + 1};
    for (int i = 0; i < 5; i++) wire(s, i, 0, 7);
    place(s, from, SK_COUNT(from));
    play(s, 3);
    for (int i = 0; i < 5; i++) ck_assert_double_eq_tol(x_of(s, i), to[i], 1e-4);
    strike(s);
}

/* Both have food 30 and 70 ahead, and go toward +x by the closeness of the nearest. */
START_TEST(a_zone_shortens_sight) {
    scene *s = stage_world(_i, "'kinds': [{'name': 'a', 'count': 2, 'speed': 10, 'motion': 'vector', "
                               "'senses': [{'sense': 'nearest', 'kind': 'food'},"
                               " {'sense': 'density', 'kind': 'food'}]}, {'name': 'food', 'count': 4}], "
                               "'zones': {'x': 100, 'y': 0, 'radius': 5, 'sight': 0.5}");
    for (int i = 0; i < 2; i++) s->island.populations[0].members[i].genome->genes[0].weight = 1;
    place(s, (double[]){100, 500, 130, 170, 530, 570}, 6);
    CHECK_INPUTS(s, 0, 0.4, 0, 0.1);
    CHECK_INPUTS(s, 1, 0.7, 0, 0.2);
    play(s, 1);
    ck_assert_double_eq_tol(x_of(s, 0), 104, 1e-4);
    ck_assert_double_eq_tol(x_of(s, 1), 507, 1e-4);
    strike(s);
}

/* Of the disc at the corner, a torus has all and walls leave a quarter. Half of the rectangle is blocked. */
START_TEST(food_grows_and_returns_evenly_over_its_zones_and_nowhere_else) {
    scene *s = stage_world(
        AVX2,
        "'boundary_mode': '%s', 'kinds': [{'name': 'a', 'count': 200, 'senses': {'sense': 'energy'},"
        " 'diet': {'kind': 'food', 'reach': 900}}, {'name': 'food', 'count': 4000, 'respawn_rate': 1}], "
        "'zones': ["
        "{'x': 0, 'y': 0, 'radius': 100, 'grows': 'food'}, {'x': 500, 'y': 500, 'width': 200, 'height': 100, "
        "'grows': 'food'},"
        " {'x': 700, 'y': 500, 'width': 400, 'height': 400, 'blocked': true}]",
        _i ? "clamp" : "wrap");
    const double disc = SK_PI * 100 * 100 / (_i ? 4 : 1);
    load(s);
    for (int slot = 0; slot < 200; slot++)
        ck_assert(fabs(x_of(s, slot) - 700) > 200 || fabs(y_of(s, slot) - 500) > 200);
    for (int round = 0; round < 2; round++, play(s, 5)) {
        int in_disc = 0;
        for (int slot = 200; slot < 4200; slot++) {
            const double x = x_of(s, slot), y = y_of(s, slot);
            const bool is_in_disc =
                _i ? hypot(x, y) < 100.001 : hypot(remainder(x, 1024), remainder(y, 1024)) < 100.001;
            ck_assert(is_in_disc || (fabs(x - 450) < 50.001 && fabs(y - 500) < 50.001));
            in_disc += is_in_disc;
        }
        if (!round) ck_assert_double_eq_tol(in_disc / 4000., disc / (disc + 100 * 100), 0.03);
    }
    ck_assert_int_gt(s->world.state.meals[0] + s->world.state.meals[1] + s->world.state.meals[2], 0);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, zones_slow_and_block_those_that_they_hold_for, 0, BACKENDS);
    tcase_add_loop_test(all, a_zone_shortens_sight, 0, BACKENDS);
    tcase_add_loop_test(all, food_grows_and_returns_evenly_over_its_zones_and_nowhere_else, 0, 2);
}
