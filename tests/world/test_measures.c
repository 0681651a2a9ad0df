/* Hand-worked measures. */
#include "support/stage.h"

#include "config/measures.h"

#define CHECK(s, k, slot, name, expected) ck_assert_double_eq_tol(measured(s, k, slot, name), expected, 1e-3)

static double measured(const scene *s, int k, int slot, const char *name) {
    const sk_plan *plan = &s->island.plan;
    const int m = sk_measure_find(&s->island.scenario->kinds[k], name);
    ck_assert_int_ne(m, SK_NONE);
    return s->world.measures[(plan->kinds[k].first_creature + slot) * plan->measures + m];
}

/* The first goes from 92 to 96, and then at half speed within the zone to 98, 100 and 102. The second, which
 * has a wall 6 pixels ahead, moves 4, 2, 0 and 0. */
START_TEST(each_take_follows_a_walk) {
    scene *s = stage_world(
        _i,
        "'generation_ticks': 4, 'boundary_mode': 'clamp', 'initial_energy': 50,"
        " 'zones': {'x': 100, 'y': 0, 'radius': 5, 'speed': 0.5},"
        " 'kinds': [{'name': 'a', 'count': 2, 'speed': 4, 'motion': 'vector', 'senses': {'sense': 'energy'},"
        " 'measures': [{'name': 'total', 'of': 'x', 'take': 'sum'}, {'name': 'again', 'of': 'x', 'take': "
        "'sum'},"
        " {'name': 'middle', 'of': 'x', 'take': 'mean'}, {'name': 'left', 'of': 'x', 'take': 'least'},"
        " {'name': 'end', 'of': 'x', 'take': 'last'}, {'name': 'inside', 'of': 'zones.0', 'take': 'mean'},"
        " {'name': 'top', 'of': 'speed', 'take': 'most'}, {'name': 'path', 'of': 'speed', 'take': 'sum'},"
        " {'name': 'finish', 'of': 'speed', 'take': 'last'}, {'name': 'start', 'of': 'speed', 'take': "
        "'first'},"
        " {'name': 'endowed', 'of': 'energy', 'take': 'first'}, {'name': 'fullest', 'of': 'energy', 'take': "
        "'most'},"
        " {'name': 'ticked', 'of': 'tick', 'take': 'sum'}]}]");
    for (int i = 0; i < 2; i++) wire(s, i, 0, 7);
    place(s, (double[]){92, 1018}, 2);
    play(s, 4);
    CHECK(s, 0, 0, "total", 96 + 98 + 100 + 102);
    CHECK(s, 0, 0, "again", 96 + 98 + 100 + 102);
    CHECK(s, 0, 0, "middle", 99);
    CHECK(s, 0, 0, "left", 96);
    CHECK(s, 0, 0, "end", 102);
    CHECK(s, 0, 0, "inside", 1);
    CHECK(s, 0, 1, "inside", 0);
    CHECK(s, 0, 0, "top", 4);
    CHECK(s, 0, 0, "start", 4);
    CHECK(s, 0, 0, "finish", 2);
    CHECK(s, 0, 1, "finish", 0);
    CHECK(s, 0, 0, "path", 10);
    CHECK(s, 0, 1, "path", 6);
    CHECK(s, 0, 1, "distance", 6);
    CHECK(s, 0, 0, "endowed", 50);
    CHECK(s, 0, 0, "fullest", 49);
    CHECK(s, 0, 0, "ticked", 0 + 1 + 2 + 3);
    strike(s);
}

/* Input 0 is silent, so that nothing fills it, and the other kind leaves 0.75 in its place. */
START_TEST(inputs_and_outputs_are_those_of_the_brain) {
    scene *s = stage_world(
        _i, "'generation_ticks': 3, 'measures': [{'name': 'in0', 'of': 'input.0', 'take': 'most'},"
            " {'name': 'in1', 'of': 'input.1', 'take': 'sum'}, {'name': 'out1', 'of': 'output.1', 'take': "
            "'mean'}],"
            " 'kinds': [{'name': 'a', 'count': 2, 'motion': 'vector', 'senses': {'sense': 'constant', "
            "'values': [0, 0.5]}},"
            " {'name': 'b', 'count': 1, 'motion': 'vector', 'senses': {'sense': 'constant', 'values': [0.75, "
            "-2]}}]");
    wire(s, 0, 1, 0.25f);
    load(s);
    play(s, 3);
    CHECK(s, 0, 0, "in0", 0);
    CHECK(s, 1, 0, "in0", 0.75);
    CHECK(s, 0, 1, "in1", 1.5);
    CHECK(s, 1, 0, "in1", -6);
    CHECK(s, 0, 0, "out1", 0.25);
    CHECK(s, 0, 1, "out1", 0);
    strike(s);
}

/* The prey go toward +x at 10 pixels a tick. The first is eaten at once, and the second after two moves. */
START_TEST(a_life_is_measured_until_it_ends) {
    scene *s = stage_world(
        _i, "'generation_ticks': 5, 'kinds': [{'name': 'prey', 'count': 3, 'speed': 10, 'motion': 'vector',"
            " 'senses': {'sense': 'energy'}, 'measures': [{'name': 'total', 'of': 'x', 'take': 'sum'},"
            " {'name': 'middle', 'of': 'x', 'take': 'mean'}, {'name': 'left', 'of': 'x', 'take': 'least'}]},"
            " {'name': 'trap', 'count': 1, 'motion': 'vector', 'senses': {'sense': 'energy'},"
            " 'diet': {'kind': 'prey', 'reach': 3}}]");
    for (int i = 0; i < 3; i++) wire(s, i, 0, 7);
    place(s, (double[]){101, 80, 500, 100}, 4);
    play(s, 5);
    static const double totals[] = {0, 90 + 100, 5 * 530}, middles[] = {101, 95, 530},
                        lefts[] = {101, 90, 510};
    for (int i = 0; i < 3; i++) {
        CHECK(s, 0, i, "total", totals[i]);
        CHECK(s, 0, i, "middle", middles[i]);
        CHECK(s, 0, i, "left", lefts[i]);
    }
    CHECK(s, 1, 0, "meals", 2);
    strike(s);
}

/* Its total passes 10^8, where floats lie 8 apart. */
START_TEST(a_long_life_loses_nothing_to_rounding) {
    scene *s = stage_world(
        PORTABLE,
        "'generation_ticks': 200000, 'initial_energy': 1e6, 'kinds': [{'name': 'a', 'count': 1,"
        " 'senses': {'sense': 'energy'}, 'measures': {'name': 'middle', 'of': 'x', 'take': 'mean'}}]");
    place(s, (double[]){700.7}, 1);
    play(s, 200000);
    CHECK(s, 0, 0, "middle", 700.7);
    strike(s);
}

START_TEST(the_last_value_of_a_field_adds_nothing_to_a_tick) {
    scene *plain = stage_world(REFERENCE, "'seed': 1"),
          *s = stage_world(REFERENCE, "'measures': {'name': 'end', 'of': 'x', 'take': 'last'}");
    ck_assert_int_eq(plain->island.plan.measures, SK_STANDARD_MEASURES);
    ck_assert_int_eq(plain->island.plan.first_tally_row, plain->island.plan.rows);
    ck_assert_int_eq(s->island.plan.rows, plain->island.plan.rows);
    ck_assert_int_eq(s->island.plan.op_count,
                     plain->island.plan.op_count + 2); /* where each kind's is read */
    strike(plain);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, each_take_follows_a_walk, 0, BACKENDS);
    tcase_add_loop_test(all, inputs_and_outputs_are_those_of_the_brain, 0, BACKENDS);
    tcase_add_loop_test(all, a_life_is_measured_until_it_ends, 0, BACKENDS);
    tcase_add_test(all, a_long_life_loses_nothing_to_rounding);
    tcase_add_test(all, the_last_value_of_a_field_adds_nothing_to_a_tick);
}
