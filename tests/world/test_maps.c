/* Hand-worked maps. The world is 1024 pixels a side, and its creatures stand along the top row. */
#include "support/stage.h"
#include "world/maps.h"

#define STILL "'speed': 0, 'senses': {'sense': 'energy'}"

static float level_of(const scene *s, int map, int col, int row) {
    return sk_world_levels(&s->world, map)[row * s->island.plan.maps[map].cols + col];
}

static double total_of(const scene *s, int m) {
    const sk_map_plan *map = &s->island.plan.maps[m];
    double total = 0;
    for (int cell = 0; cell < map->cols * map->rows; cell++) total += sk_world_levels(&s->world, m)[cell];
    return total;
}

/* A grid of 20 by 20 is wide enough for vectors. With a growth of g, a level of 1 under a capacity of K is
 * K / (1 + (K - 1) / (1 + g)^t) after t ticks. The soil is twice as good in the right half. */
START_TEST(a_map_follows_the_logistic_curve_on_its_soil) {
    scene *s = stage_world(
        _i, "'maps': [{'name': 'soil', 'initial': [1, 2]},"
            " {'name': 'a', 'cells': 20, 'initial': 1, 'growth': 0.25, 'capacity': 5,"
            "  'capacity_map': 'soil', 'fertility_map': 'soil'},"
            " {'name': 'b', 'cells': 20, 'regrowth': 0.25, 'capacity': 2, 'fertility_map': 'soil'},"
            " {'name': 'c', 'cells': 20, 'initial': 4, 'growth': 1, 'regrowth': 1}],"
            "'kinds': {'name': 'k', 'count': 1, " STILL "}");
    load(s);
    play(s, 5);
    for (int col = 0; col < 20; col++) {
        ck_assert_float_eq_tol(level_of(s, 1, col, 7),
                               col < 10 ? 5 / (1 + 4 / pow(1.25, 5)) : 10 / (1 + 9 / pow(1.5, 5)), 1e-5);
        ck_assert_float_eq(level_of(s, 2, col, 19), col < 10 ? 1.25 : 2);
        ck_assert_float_eq_tol(level_of(s, 3, col, 0), 1 / (1 - 0.75 / 32), 1e-5);
    }
    strike(s);
}

START_TEST(a_map_spreads_and_fades_and_walls_keep_it_in) {
    const bool walls = _i % 2;
    scene *s = stage_world(
        _i / 2,
        "'boundary_mode': '%s', 'kinds': {'name': 'k', 'count': 1, " STILL "}, 'maps': "
        "{'name': 'a', 'initial': [[16, 0, 0], [0, 0, 0], [0, 0, 0]], 'spread': 0.5, 'fade': 0.5}",
        walls ? "clamp" : "wrap");
    load(s);
    play(s, 1);
    ck_assert_float_eq(level_of(s, 0, 0, 0), walls ? 6 : 4);
    ck_assert_float_eq(level_of(s, 0, 0, 1), 1);
    ck_assert_float_eq(level_of(s, 0, 2, 0), !walls);
    play(s, 2);
    ck_assert_double_eq(total_of(s, 0), 2);
    strike(s);
}

/* Of 4,096 cells a quarter sprout in each tick: 1,024 and then 1,792, with deviations of 28 and 32. Beside a
 * full cell they all do, which makes a diamond. */
START_TEST(cells_sprout_by_chance_and_beside_full_ones) {
    scene *s =
        stage_world(_i, "'seed': 1, 'kinds': {'name': 'k', 'count': 1, " STILL "}, 'maps': ["
                        "{'name': 'a', 'cells': 64, 'sprout': 0.25, 'capacity': 2},"
                        "{'name': 'b', 'cells': 64, 'noise': 1, 'cover': 0.00025, 'sprout_beside': 1}]");
    load(s);
    play(s, 1);
    ck_assert_double_eq_tol(total_of(s, 0) / 2, 1024, 3 * 28);
    ck_assert_double_eq(total_of(s, 1), 5);
    play(s, 1);
    ck_assert_double_eq_tol(total_of(s, 0) / 2, 1792, 3 * 32);
    ck_assert_double_eq(total_of(s, 1), 13);
    strike(s);
}

/* In the first cell, two cows and a goat want 2.5 of the 1.25 that it holds, so each gets half its bite. The
 * cow in the second is limited first by its bite and then by its max_energy. */
START_TEST(grazers_share_a_cell_by_their_bites) {
    scene *s = stage_world(_i, "'maps': {'name': 'grass', 'initial': [1.25, 9]}, 'kinds': ["
                               "{'name': 'cow', 'count': 3, 'max_energy': 112, " STILL ","
                               " 'grazes': {'map': 'grass', 'energy': 10}},"
                               "{'name': 'goat', 'count': 1, " STILL ","
                               " 'grazes': {'map': 'grass', 'bite': 0.5, 'energy': -8}}]");
    place(s, (double[]){10, 500, 600, 20}, 4);
    play(s, 1);
    const float energies[] = {104, 104, 109, 97};
    for (int slot = 0; slot < 4; slot++) {
        ck_assert_float_eq(energy_of(s, slot), energies[slot]);
        ck_assert_int_eq(s->world.state.meals[slot], slot == 2);
    }
    ck_assert_float_eq(level_of(s, 0, 0, 0), 0);
    ck_assert_float_eq(level_of(s, 0, 1, 0), 8);
    play(s, 1);
    ck_assert_float_eq(energy_of(s, 0), 103);
    ck_assert_float_eq(energy_of(s, 2), 111);
    ck_assert_float_eq(sk_state_floats(s->world.state, sk_plan_row(&s->island.plan, "grazed.grass"))[2], 2);
    strike(s);
}

/* A mark lands after the bites of its tick. */
START_TEST(one_kind_grazes_what_another_marks) {
    scene *s = stage_world(
        _i, "'maps': {'name': 'honey', 'cells': 2}, 'kinds': ["
            "{'name': 'aphid', 'count': 1, 'marks': true, 'mark_map': 'honey', " STILL "},"
            "{'name': 'ant', 'count': 1, 'speed': 0, 'senses': {'sense': 'smell', 'kind': 'aphid'},"
            " 'grazes': {'map': 'honey', 'bite': 0.25, 'energy': 8}}]");
    wire(s, 0, 2, 1);
    place(s, (double[]){10, 20}, 2);
    play(s, 1);
    ck_assert_float_eq(energy_of(s, 1), 99);
    CHECK_INPUTS(s, 1, 0.5, 0, 0);
    play(s, 1);
    ck_assert_float_eq(energy_of(s, 1), 100);
    ck_assert_float_eq(level_of(s, 0, 0, 0), 1.75);
    strike(s);
}

#define NUMBERED "{'name': 'a', 'initial': [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 9]]}"

START_TEST(a_window_wraps_or_sees_beyond_the_walls) {
    scene *s = stage_world(0,
                           "'boundary_mode': '%s', 'maps': " NUMBERED ", 'kinds': {'name': 'k', 'count': 1,"
                           " 'senses': {'sense': 'window', 'map': 'a', 'cells': 3, 'beyond': -1}}",
                           _i ? "clamp" : "wrap");
    place(s, (double[]){10}, 1);
    if (_i)
        CHECK_INPUTS(s, 0, -1, -1, -1, -1, 0.1, 0.2, -1, 0.4, 0.5);
    else
        CHECK_INPUTS(s, 0, 1, 0.7, 0.8, 0.3, 0.1, 0.2, 0.6, 0.4, 0.5);
    strike(s);
}

/* It heads toward +y, so the cell below it is ahead, and the others, along +x, are to its left. The last of
 * them is just outside. */
START_TEST(the_windows_of_one_that_steers_turn_with_it) {
    scene *s =
        stage_world(0,
                    "'maps': " NUMBERED ", 'kinds': {'name': 'k', 'count': 5, 'motion': '%s', 'senses': ["
                    "{'sense': 'window', 'kind': 'k', 'cells': 3, 'cell_size': 10},"
                    "{'sense': 'window', 'map': 'a', 'cells': 3}]}",
                    _i ? "steer" : "direct");
    place(s, (double[]){500, 506, 514, 503, 484}, 5);
    if (_i) {
        sk_state_floats(s->world.state, s->island.plan.heading_row)[0] = 0.25f;
        CHECK_INPUTS(s, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0.3, 0.6, 0.8, 0.2, 0.5, 0.7, 0.1, 0.4);
    } else {
        CHECK_INPUTS(s, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0.7, 0.8, 1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6);
    }
    strike(s);
}

/* The four cells have none, half, all and again all of each effect. The stone is 50 from the second. */
START_TEST(a_map_slows_dims_and_tires_in_proportion) {
    scene *s = stage_world(
        _i, "'maps': {'name': 'mud', 'initial': [0, 0.5, 1, 7], 'speed': 0.5, 'sight': 0.25, 'cost': 2},"
            "'kinds': [{'name': 'k', 'count': 4, 'speed': 8, 'motion': 'vector', 'vision_range': 128,"
            " 'senses': {'sense': 'nearest', 'kind': 'stone'}}, {'name': 'stone', 'count': 1}]");
    for (int i = 0; i < 4; i++) wire(s, i, 0, 100);
    place(s, (double[]){10, 300, 600, 900, 350}, 5);
    CHECK_INPUTS(s, 1, 1 - 50 / 80.0);
    play(s, 1);
    const double xs[] = {18, 306, 604, 904}, energies[] = {99, 98, 97, 97};
    for (int slot = 0; slot < 4; slot++) {
        ck_assert_double_eq_tol(x_of(s, slot), xs[slot], 1e-3);
        ck_assert_float_eq(energy_of(s, slot), energies[slot]);
    }
    strike(s);
}

/* 300 of 400 are expected in the last of six cells, with a deviation of 8.7. */
START_TEST(things_appear_in_proportion_to_a_level) {
    scene *s = stage_world(_i / 2,
                           "'seed': 1, 'boundary_mode': '%s', 'maps': {'name': 'a', 'initial': [[0, 1, 0], "
                           "[0, 0, 3]], 'grows': 'weed'},"
                           "'kinds': [{'name': 'k', 'count': 1, " STILL "}, {'name': 'weed', 'count': 400}]",
                           _i % 2 ? "clamp" : "wrap");
    int counts[6] = {0};
    load(s);
    for (int slot = 1; slot <= 400; slot++)
        counts[(int)(y_of(s, slot) / 512) * 3 + (int)(x_of(s, slot) * 3 / 1024)]++;
    ck_assert_int_eq(counts[1] + counts[5], 400);
    ck_assert_double_eq_tol(counts[5], 300, 3 * 8.7);
    strike(s);
}

START_TEST(a_place_that_is_picked_in_a_cell_lies_in_it) {
    for (int cells = 1; cells <= SK_MOST_MAP_CELLS; cells += 13)
        for (int end = 0; end < 8; end++) {
            const int cell = end & 1 ? cells - 1 : cells / 2, walls = end >> 1 & 1;
            ck_assert_int_eq(
                sk_map_along(sk_map_pick_along(cell, cells, walls, end & 4 ? UINT32_MAX : 0), walls, cells),
                cell);
        }
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_map_follows_the_logistic_curve_on_its_soil, 0, BACKENDS);
    tcase_add_loop_test(all, a_map_spreads_and_fades_and_walls_keep_it_in, 0, 2 * BACKENDS);
    tcase_add_loop_test(all, cells_sprout_by_chance_and_beside_full_ones, 0, BACKENDS);
    tcase_add_loop_test(all, grazers_share_a_cell_by_their_bites, 0, BACKENDS);
    tcase_add_loop_test(all, one_kind_grazes_what_another_marks, 0, BACKENDS);
    tcase_add_loop_test(all, a_window_wraps_or_sees_beyond_the_walls, 0, 2);
    tcase_add_loop_test(all, the_windows_of_one_that_steers_turn_with_it, 0, 2);
    tcase_add_loop_test(all, a_map_slows_dims_and_tires_in_proportion, 0, BACKENDS);
    tcase_add_loop_test(all, things_appear_in_proportion_to_a_level, 0, 2 * BACKENDS);
    tcase_add_test(all, a_place_that_is_picked_in_a_cell_lies_in_it);
}
