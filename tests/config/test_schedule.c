/* A schedule's values, worked by hand, and what it refuses. */
#include "config/schedule.h"
#include "support/support.h"

#include <string.h>

static const struct {
    const char *change;
    int counts[12]; /* of food, by generation */
} cases[] = {
    {"'generations': [2, 5], 'values': [10, 20]", {200, 200, 10, 10, 10, 20, 20, 20, 20, 20, 20, 20}},
    {"'generations': [2, 5], 'values': [10, 20], 'ramp': true",
     {200, 200, 10, 13, 17, 20, 20, 20, 20, 20, 20, 20}},
    {"'generations': [0, 1], 'values': [7, 9], 'period': 3", {7, 9, 9, 7, 9, 9, 7, 9, 9, 7, 9, 9}},
    {"'generations': [0, 2, 4], 'values': [0, 8, 0], 'period': 4, 'ramp': true",
     {0, 4, 8, 4, 0, 4, 8, 4, 0, 4, 8, 4}},
    {"'generations': 0, 'values': 1}, {'setting': 'food_count', 'generations': 9, 'values': 2",
     {1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2}},
    {"'generations': 1, 'values': 5, 'islands': 0",
     {200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200}}};

START_TEST(a_setting_steps_ramps_and_cycles_over_its_islands_own) {
    sk_config *config = config_from("{'islands': 2, 'overrides': {'islands': 1, 'set': {'prey_count': 33}}, "
                                    "'schedule': [{'setting': 'food_count', %s}]}",
                                    cases[_i].change);
    sk_scheduled held = {0};
    for (int generation = 0; generation < 12; generation++) {
        const sk_scenario *scenario = sk_schedule_at(config, 1, generation, &held);
        ck_assert_int_eq(scenario->kinds[2].count, cases[_i].counts[generation]);
        ck_assert_int_eq(scenario->kinds[1].count, 33);
    }
    sk_scheduled_free(&held);
    sk_config_free(config);
}

START_TEST(a_ramp_rounds_only_whole_settings) {
    sk_config *config = config_from("{'schedule': {'setting': 'kinds.prey.speed', 'generations': [0, 4], "
                                    "'values': [3, 4], 'ramp': true}}");
    sk_scheduled held = {0};
    ck_assert_double_eq(sk_schedule_at(config, 0, 1, &held)->kinds[1].speed, 3.25);
    sk_scheduled_free(&held);
    sk_config_free(config);
}

START_TEST(a_food_named_like_a_whole_setting_keeps_its_fractions) {
    sk_config *config = config_from(
        "{'kinds': [{'name': 'cells', 'count': 1, 'respawn_rate': 0}, {'name': 'a', 'count': 1, 'speed': 1, "
        "'senses': {'sense': 'energy'},"
        " 'diet': {'kind': 'cells', 'reach': 1, 'energy': 1}, 'fitness': {'meals.cells': 1}}], 'schedule': "
        "{'setting':"
        " 'kinds.a.fitness.meals.cells', 'generations': [0, 4], 'values': [3, 4], 'ramp': true}}");
    sk_scheduled held = {0};
    ck_assert_double_eq(sk_schedule_at(config, 0, 1, &held)->kinds[1].fitness.meals[0], 3.25);
    sk_scheduled_free(&held);
    sk_config_free(config);
}

static const char *const refusals[][2] = {
    {"{'setting': 'food_cont', 'generations': 5, 'values': 1}", "the nearest is food_count"},
    {"{'setting': 'mutation_rate', 'generations': [5, 900], 'values': [1, 3]}",
     "in generation 900, on island 0"},
    {"{'setting': 'seed', 'generations': 5, 'values': 1}", "seed belongs to the whole run"},
    {"{'setting': 'sensors', 'generations': 5, 'values': 'vector'}", "a schedule cannot change sensors"},
    {"{'setting': 'sensors', 'generations': 5, 'values': 'polar', 'ramp': true}", "must be numbers"},
    {"{'setting': 'food_count', 'generations': [5, 5], 'values': [1, 2]}", "in ascending order"},
    {"{'setting': 'food_count', 'generations': [5, 6], 'values': 1}", "lists of one length"},
    {"{'setting': 'food_count', 'generations': 5, 'values': 1, 'period': 9}", "must start at 0"},
    {"{'setting': 'food_count', 'generations': 5, 'values': 1, 'islands': 1}", "islands from 0 to 0"},
    {"{'setting': 'food_count', 'generations': 5, 'values': 1}, 'kinds': {'prey': {'breeding': 'replace'}}",
     "count or max_count in a world that persists"},
    /* Each is sound alone, and they first meet in generation 11. */
    {"[{'setting': 'episodes', 'generations': [0, 2], 'values': [2, 1], 'period': 3}, {'setting': "
     "'hall_of_fame', 'generations': [0, 3], 'values': [0, 1], 'period': 4}]",
     "in generation 11,"}};

START_TEST(what_would_fail_later_is_refused_at_once) {
    sk_error error = {0};
    sk_buffer text = {0};
    sk_buffer_printf(&text, "{'schedule': %s}", refusals[_i][0]);
    ck_assert_ptr_null(try_config(text.data, &error));
    ck_assert_msg(strstr(error.lines.data, refusals[_i][1]), "%s", error.lines.data);
    sk_error_clear(&error);
    sk_buffer_free(&text);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_setting_steps_ramps_and_cycles_over_its_islands_own, 0, SK_COUNT(cases));
    tcase_add_test(all, a_ramp_rounds_only_whole_settings);
    tcase_add_test(all, a_food_named_like_a_whole_setting_keeps_its_fractions);
    tcase_add_loop_test(all, what_would_fail_later_is_refused_at_once, 0, SK_COUNT(refusals));
}
