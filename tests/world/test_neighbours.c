/* The sense `nearest` with `neighbours`, against hand-worked readings. */
#include "config/part.h"
#include "support/stage.h"

#define SEEKER "{'name': 'a', 'count': 1, 'senses': {'sense': 'nearest', 'kind': 'b', 'neighbours': %d}}"

/* Sight is 100. The thing at 1014 is 30 behind, round the torus, and ties with the one at 50, a later slot.
 */
START_TEST(neighbours_come_nearest_first_and_the_unseen_read_as_nothing) {
    static const char *const sensors[] = {"polar", "vector", "offset"};
    scene *s = stage_world(REFERENCE, "'sensors': '%s', 'kinds': [" SEEKER ", {'name': 'b', 'count': 5}]",
                           sensors[_i], 5);
    place(s, (double[]){20, 100, 1014, 121, 30, 50}, 6);
    if (_i == 0) CHECK_INPUTS(s, 0, 0.9, 0, 0.7, 1, 0.7, 0, 0.2, 0, -1, 0);
    if (_i == 1) CHECK_INPUTS(s, 0, 1, 0, 0.9, -1, 0, 0.7, 1, 0, 0.7, 1, 0, 0.2, 0, 0, 0);
    if (_i == 2) CHECK_INPUTS(s, 0, 0.1, 0, -0.3, 0, 0.3, 0, 0.8, 0, 0, 0);
    strike(s);
}

START_TEST(kinds_that_look_alike_share_one_list) {
    scene *s = stage_world(REFERENCE,
                           "'sensors': 'offset', 'kinds': [" SEEKER ", {'name': 'b', 'count': 2},"
                           " {'name': 'c', 'count': 2, 'looks_like': 'b'}]",
                           3);
    place(s, (double[]){200, 290, 220, 170, 210}, 5);
    CHECK_INPUTS(s, 0, 0.1, 0, 0.2, 0, -0.3, 0);
    cJSON *labels = sk_input_labels(s->island.scenario, s->island.scenario->kinds);
    ck_assert_str_eq(cJSON_GetArrayItem(labels, 0)->valuestring, "b x");
    ck_assert_str_eq(cJSON_GetArrayItem(labels, 5)->valuestring, "b 3 y");
    cJSON_Delete(labels);
    strike(s);
}

/* Its first output is the x of its second nearest, which is 40 of its 100 pixels of sight ahead. */
START_TEST(a_brain_acts_on_its_second_neighbour) {
    scene *s = stage_world(
        _i, "'sensors': 'offset', 'kinds': [{'name': 'a', 'count': 1, 'speed': 10, 'motion': 'vector',"
            " 'senses': {'sense': 'nearest', 'kind': 'b', 'neighbours': 2}}, {'name': 'b', 'count': 3}]");
    *sk_genome_weight(s->island.populations[0].members[0].genome, 2) = 1;
    place(s, (double[]){200, 260, 240, 190}, 4);
    play(s, 1);
    ck_assert_double_eq_tol(x_of(s, 0), 204, 1e-3);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, neighbours_come_nearest_first_and_the_unseen_read_as_nothing, 0, 3);
    tcase_add_test(all, kinds_that_look_alike_share_one_list);
    tcase_add_loop_test(all, a_brain_acts_on_its_second_neighbour, 0, BACKENDS);
}
