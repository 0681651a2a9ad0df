/* Hand-worked things with no brain that drift, or are attacked. */
#include "support/stage.h"

/* They start 10 pixels from the left wall. One that reaches it stops there, and then goes back as fast. */
START_TEST(things_drift_steadily_and_bounce_off_walls) {
    enum { COUNT = 100 };
    scene *s = stage_world(
        _i, "'boundary_mode': 'clamp', 'kinds': [{'name': 'seed', 'count': 100, 'drift': 4,"
            " 'start': {'x': 10, 'y': 500}}, {'name': 'a', 'count': 1, 'senses': {'sense': 'age'}}]");
    double vx[COUNT], vy[COUNT], sum = 0, squares = 0;
    load(s);
    play(s, 1);
    for (int i = 0; i < COUNT; i++) {
        vx[i] = x_of(s, i) - 10;
        vy[i] = y_of(s, i) - 500;
        ck_assert(fabs(vx[i]) <= 4 && fabs(vy[i]) <= 4);
        sum += vx[i] + vy[i];
        squares += vx[i] * vx[i] + vy[i] * vy[i];
    }
    ck_assert_double_eq_tol(sum / (2 * COUNT), 0, 0.5);
    ck_assert_double_eq_tol(squares / (2 * COUNT), 16. / 3, 1);
    play(s, 7);
    for (int i = 0; i < COUNT; i++) {
        const double x = 10 + 8 * vx[i];
        ck_assert_double_eq_tol(x_of(s, i), x > 0 ? x : -vx[i] * (8 - ceil(10 / -vx[i])), 1e-3);
        ck_assert_double_eq_tol(y_of(s, i), 500 + 8 * vy[i], 1e-3);
    }
    strike(s);
}

/* Blows of 2, halved, crack the nut in the third tick. It is eaten in the fourth, and returns whole when its
 * corpse would have gone, at the end of the eighth. */
START_TEST(a_thing_is_killed_leaves_a_corpse_and_returns) {
    scene *s = stage_world(_i, "'kinds': [{'name': 'a', 'count': 1, 'start': {'x': 50, 'y': 50}, 'senses': "
                               "{'sense': 'age'}, 'attack': 2,"
                               " 'attacks': {'kind': 'nut', 'reach': 9}, 'diet': {'kind': 'nut', 'corpses': "
                               "true, 'reach': 9, 'energy': 30}},"
                               " {'name': 'nut', 'count': 1, 'start': {'x': 55, 'y': 50}, 'health': 3, "
                               "'defence': 0.5, 'corpse_ticks': 5,"
                               " 'respawn_rate': 1}]");
    static const int nuts[] = {1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0},
                     meals[] = {0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2};
    load(s);
    for (int tick = 0; tick < SK_COUNT(nuts); tick++) {
        play(s, 1);
        ck_assert_int_eq(s->world.status.count[1][SK_ALIVE], nuts[tick]);
        ck_assert_int_eq(s->world.state.meals[0], meals[tick]);
    }
    ck_assert_float_eq(energy_of(s, 0), 100 - 12 + 60);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, things_drift_steadily_and_bounce_off_walls, 0, BACKENDS);
    tcase_add_loop_test(all, a_thing_is_killed_leaves_a_corpse_and_returns, 0, BACKENDS);
}
