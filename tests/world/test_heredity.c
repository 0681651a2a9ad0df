/* Hand-worked traits that set the numbers of rules, and the sense that reads them. */
#include "support/stage.h"

#define STILL "'motion': 'vector', 'senses': {'sense': 'energy'}, "

/* Gives the members of a kind the levels 0, 1, 2 and so on in its first trait. */
static void grade(scene *s, int k) {
    for (int i = 0; i < s->island.populations[k].count; i++)
        s->island.populations[k].members[i].genome->heritage.traits[0] = (uint8_t)i;
}

/* Five beaks: seeds give 40, 22, 4, 2 and 0, and nuts the reverse. Each has one food in reach. */
START_TEST(one_trait_trades_one_food_off_against_another) {
    scene *s =
        stage_world(_i, "'kinds': [{'name': 'a', 'count': 5, " STILL "'diet': [{'kind': 'seed', 'reach': 5},"
                        " {'kind': 'nut', 'reach': 5}], 'traits': {'name': 'beak', 'levels': 5, 'sets': ["
                        "{'setting': 'diet.seed.energy', 'values': [40, 4, 0]},"
                        "{'setting': 'diet.1.energy', 'values': [0, 4, 40]}]}},"
                        "{'name': 'seed', 'count': 3}, {'name': 'nut', 'count': 2}]");
    grade(s, 0);
    place(s, (double[]){100, 200, 300, 400, 500, 100, 200, 400, 300, 500}, 10);
    play(s, 1);
    for (int i = 0; i < 5; i++) ck_assert_float_eq(energy_of(s, i), 99 + ((float[]){40, 22, 4, 2, 40})[i]);
    strike(s);
}

/* Reaches of 2, 6 and 10, each with food at 6. An angle makes the meal one that is aimed. */
START_TEST(each_reaches_as_far_as_its_own_trait_says) {
    scene *s =
        stage_world(_i / 2,
                    "'kinds': [{'name': 'a', 'count': 3, " STILL "'diet': {'kind': 'food', 'angle': %d},"
                    " 'traits': {'name': 'neck', 'levels': 3, 'least': 2, 'most': 10, 'sets': "
                    "'diet.food.reach'}}, {'name': 'food', 'count': 3}]",
                    _i % 2 ? 90 : 360);
    grade(s, 0);
    place(s, (double[]){100, 200, 300, 106, 206, 306}, 6);
    play(s, 1);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(s->world.state.meals[i], i > 0);
    strike(s);
}

/* With a time step of 0.5, lives of 2, 4 and 6 are twice as many ticks, and costs are half as much a tick. */
START_TEST(whole_numbers_and_rates_follow_the_time_step) {
    scene *s =
        stage_world(_i, "'time_step': 0.5, 'kinds': {'name': 'a', 'count': 3, 'speed': 1, 'motion': 'vector',"
                        " 'senses': {'sense': 'age'}, 'traits': {'name': 'pace', 'levels': 3, 'least': 2, "
                        "'most': 6, 'sets': ['max_age', {'setting': 'move_cost', 'values': [8, 0]}]}}");
    grade(s, 0);
    for (int i = 0; i < 3; i++) wire(s, i, 0, 1);
    place(s, (double[]){100, 200, 300}, 3);
    play(s, 2);
    for (int i = 0; i < 3; i++) {
        CHECK_INPUTS(s, i, 2.0 / (4 + 4 * i));
        ck_assert_float_eq(energy_of(s, i), 100 - 2 * (0.5f + 4 - 2 * (float)i));
    }
    play(s, 20);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(s->world.state.age[i], 4 + 4 * i);
    strike(s);
}

static scene *learners(int backend, const char *rate) {
    scene *s =
        stage_world(backend,
                    "'kinds': [{'name': 'a', 'count': 3, 'motion': 'vector', 'layers': 2, 'senses': "
                    "{'sense': 'nearest', 'kind': 'food', 'move_reward': 1}, 'learning_halflife': 2, %s},"
                    " {'name': 'food', 'count': 3}]",
                    rate);
    if (strstr(rate, "traits")) grade(s, 0);
    place(s, (double[]){100, 400, 700, 110, 410, 710}, 6);
    play(s, 3);
    return s;
}

START_TEST(each_learns_as_a_kind_with_its_rate_would) {
    scene *own = learners(_i, "'traits': {'name': 'wit', 'levels': 3, 'most': 0.5, 'sets': 'learning_rate'}");
    scene *all = learners(REFERENCE, "'learning_rate': 0.25");
    const sk_kind_plan *kind = own->island.plan.kinds;
    const float *usual = sk_weights_of(all->island.plan.kinds, all->world.state, 1);
    float learnt = 0;
    for (int w = 0; w < kind->layers.weights; w++) {
        ck_assert_float_eq(sk_weights_of(kind, own->world.state, 0)[w], 0);
        ck_assert_float_eq(sk_weights_of(kind, own->world.state, 1)[w], usual[w]);
        learnt += fabsf(usual[w]);
    }
    ck_assert_float_gt(learnt, 0.1);
    strike(own);
    strike(all);
}

/* The moths' hues are -1, -0.5, 0, 0.5 and 1. The bird at 700 has none in sight, and the leaf is nearer to
 * the one at 500 than its moth is. */
START_TEST(a_sense_reads_the_trait_of_the_nearest_in_sight) {
    scene *s = stage_world(
        REFERENCE, "'vision_range': 20, 'kinds': [{'name': 'bird', 'count': 4, 'traits': {'name': 'size', "
                   "'levels': 5}, 'senses': [{'sense': 'trait', 'kind': 'moth', 'trait': 'hue'}, {'sense': "
                   "'trait', 'trait': 'size'}]}, {'name': 'moth', 'count': 5, " STILL
                   "'traits': {'name': 'hue', 'levels': 5}}, {'name': 'leaf', 'count': 1, 'looks_like': "
                   "'moth'}]");
    grade(s, 0);
    grade(s, 1);
    place(s, (double[]){100, 300, 500, 700, 110, 95, 721, 320, 510, 495}, 10);
    CHECK_INPUTS(s, 0, -0.5, -1);
    CHECK_INPUTS(s, 1, 0.5, -0.5);
    CHECK_INPUTS(s, 2, 0, 0);
    CHECK_INPUTS(s, 3, 0, 0.5);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, one_trait_trades_one_food_off_against_another, 0, BACKENDS);
    tcase_add_loop_test(all, each_reaches_as_far_as_its_own_trait_says, 0, 2 * BACKENDS);
    tcase_add_loop_test(all, whole_numbers_and_rates_follow_the_time_step, 0, BACKENDS);
    tcase_add_loop_test(all, each_learns_as_a_kind_with_its_rate_would, 0, BACKENDS);
    tcase_add_test(all, a_sense_reads_the_trait_of_the_nearest_in_sight);
}
