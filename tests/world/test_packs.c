/* Hand-worked meals that need several eaters, or that they share. */
#include "support/stage.h"

#define STILL "'motion': 'vector', 'senses': {'sense': 'energy'}, "

/* Three wolves are by the first deer, and two by the second. The nearest to the first is in slot 1. */
static scene *hunt(int backend, const char *meal, int ticks) {
    scene *s = stage_world(backend,
                           "'kinds': [{'name': 'wolf', 'count': 5, " STILL
                           "'diet': {'kind': 'deer', 'reach': 5, %s}}, {'name': 'deer', 'count': 2}]",
                           meal);
    place(s, (double[]){97, 101, 104, 298, 303, 100, 300}, 7);
    play(s, ticks);
    return s;
}

/* Two ticks show that those who were too few in one tick do not count in the next. */
START_TEST(a_meal_goes_to_enough_eaters) {
    static const struct {
        const char *meal;
        float gains[5];
        int eaten[2];
    } cases[] = {{"'energy': 60, 'needs': 3", {0, 60, 0, 0, 0}, {1, 0}},
                 {"'energy': 60, 'needs': 4", {0, 0, 0, 0, 0}, {0, 0}},
                 {"'energy': 60, 'needs': 3, 'shared': true", {20, 20, 20, 0, 0}, {1, 0}},
                 {"'energy': 60, 'shared': true", {20, 20, 20, 30, 30}, {1, 1}},
                 {"'energy': 60, 'needs': 3, 'used_up': false", {120, 120, 120, 0, 0}, {0, 0}},
                 {"'energy': 60, 'shared': true, 'used_up': false", {40, 40, 40, 60, 60}, {0, 0}}};
    for (int c = 0; c < SK_COUNT(cases); c++) {
        scene *s = hunt(_i, cases[c].meal, 2);
        for (int i = 0; i < 5; i++) {
            ck_assert_float_eq_tol(energy_of(s, i), 98 + cases[c].gains[i], 1e-4);
            ck_assert_int_eq(s->world.state.meals[i] > 0, cases[c].gains[i] > 0);
        }
        for (int i = 0; i < 2; i++)
            ck_assert_int_eq(s->world.state.status[5 + i], cases[c].eaten[i] ? SK_EATEN : SK_ALIVE);
        strike(s);
    }
}

/* A lion is half of what it takes and a jackal a quarter. The first deer has a lion and two jackals by it,
 * and the second a lion and one. */
START_TEST(kinds_that_need_different_numbers_hunt_together) {
    scene *s =
        stage_world(_i, "'kinds': [{'name': 'lion', 'count': 2, " STILL
                        "'diet': {'kind': 'deer', 'reach': 5, 'energy': 60, 'needs': 2, 'shared': true}},"
                        "{'name': 'jackal', 'count': 3, " STILL
                        "'diet': {'kind': 'deer', 'reach': 5, 'energy': 30, 'needs': 4, 'shared': true}},"
                        "{'name': 'deer', 'count': 2, " STILL "}]");
    place(s, (double[]){101, 301, 102, 103, 302, 100, 300}, 7);
    play(s, 1);
    for (int i = 0; i < 5; i++)
        ck_assert_float_eq_tol(energy_of(s, i), 99 + ((float[]){20, 0, 10, 10, 0})[i], 1e-4);
    ck_assert_int_eq(s->world.state.status[5], SK_EATEN);
    ck_assert_int_eq(s->world.state.status[6], SK_ALIVE);
    strike(s);
}

/* They lack 60 each, of which the three get a third and the two a half. */
START_TEST(a_shared_meal_refills_by_a_share) {
    scene *s = stage_world(_i, "'kinds': [{'name': 'wolf', 'count': 5, 'max_energy': 160, " STILL
                               "'diet': {'kind': 'deer', 'reach': 5, 'refill': true, 'shared': true}}, "
                               "{'name': 'deer', 'count': 2}]");
    place(s, (double[]){97, 101, 104, 298, 303, 100, 300}, 7);
    play(s, 1);
    for (int i = 0; i < 5; i++) ck_assert_float_eq_tol(energy_of(s, i), i < 3 ? 119 : 129, 1e-4);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_meal_goes_to_enough_eaters, 0, BACKENDS);
    tcase_add_loop_test(all, kinds_that_need_different_numbers_hunt_together, 0, BACKENDS);
    tcase_add_loop_test(all, a_shared_meal_refills_by_a_share, 0, BACKENDS);
}
