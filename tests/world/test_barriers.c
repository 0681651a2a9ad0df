/* Hand-worked barriers, rangefinders and starts. */
#include "support/stage.h"

#define MOVER "'motion': 'vector', 'senses': {'sense': 'energy'}"

/* Each goes toward +x at 30 pixels a tick, with a radius of 5. The last barrier is for food alone. */
START_TEST(a_move_that_would_cross_or_touch_a_barrier_is_cancelled) {
    scene *s = stage_world(
        _i,
        "'kinds': [{'name': 'a', 'count': 7, 'speed': 30, 'radius': 5, " MOVER
        "}, {'name': 'food', 'count': 1}],"
        " 'barriers': [{'x1': 100, 'y1': 0, 'x2': 100, 'y2': 50}, {'x1': 300, 'y1': 4, 'x2': 300, 'y2': 50},"
        " {'x1': 400, 'y1': 6, 'x2': 400, 'y2': 50}, {'x1': 500, 'y1': 0, 'x2': 500, 'y2': 50, 'kinds': "
        "'food'}]");
    static const double from[] = {64, 66, 85, 102, 285, 385, 485, 0}, to[] = {94, 66, 85, 132, 285, 415, 515};
    for (int i = 0; i < 7; i++) wire(s, i, 0, 7);
    place(s, from, SK_COUNT(from));
    play(s, 1);
    for (int i = 0; i < 7; i++) ck_assert_double_eq_tol(x_of(s, i), to[i], 1e-3);
    strike(s);
}

/* A square on its corner holds the one kind, and on a torus two fences hold the other, across its edge. */
START_TEST(nothing_crosses_a_barrier_at_any_speed) {
    static const double speeds[] = {0.7, 40, 333, 1e6};
    const double speed = speeds[_i / 2];
    scene *s = stage_world(
        AVX2,
        "'boundary_mode': '%s', 'kinds': [{'name': 'a', 'count': 1, 'speed': 0, " MOVER "},"
        " {'name': 'boxed', 'count': 300, 'drift': %g, 'start': {'x': 500, 'y': 418}},"
        " {'name': 'fenced', 'count': 300, 'drift': %g, 'radius': 1, 'start': {'x': 90, 'y': 1000}}], "
        "'barriers': ["
        "{'x1': 500, 'y1': 400, 'x2': 600, 'y2': 500}, {'x1': 600, 'y1': 500, 'x2': 500, 'y2': 600},"
        "{'x1': 500, 'y1': 600, 'x2': 400, 'y2': 500}, {'x1': 400, 'y1': 500, 'x2': 500, 'y2': 400},"
        "{'x1': 100, 'y1': 0, 'x2': 100, 'y2': 1024}, {'x1': 900, 'y1': 1024, 'x2': 900, 'y2': 0}]",
        _i % 2 ? "clamp" : "wrap", speed, speed);
    load(s);
    int moved = 0;
    for (int tick = 0; tick < 400; tick += 4) {
        play(s, 4);
        for (int slot = 1; slot <= 300; slot++) {
            ck_assert(fabs(x_of(s, slot) - 500) + fabs(y_of(s, slot) - 500) < 100);
            ck_assert(x_of(s, slot + 300) < 99 || (_i % 2 == 0 && x_of(s, slot + 300) > 901));
        }
    }
    for (int slot = 1; slot <= 600; slot++) moved += s->world.state.distance[slot] > 0;
    ck_assert_int_gt(moved, 200);
    strike(s);
}

START_TEST(a_child_stays_on_its_parents_side) {
    scene *s = stage_world(
        AVX2, "'birth_interval': 1, 'barriers': {'x1': 100, 'y1': 0, 'x2': 100, 'y2': 1024}, 'kinds': "
              "[{'name': 'a',"
              " 'count': 1, 'max_count': 60, 'breeding': 'spawn', 'spawn_interval': 1, 'spawn_distance': 20,"
              " 'start': {'x': 99, 'y': 500}, " MOVER "}]");
    load(s);
    play(s, 8);
    int apart = 0;
    for (int slot = 0; slot < 60; slot++) {
        ck_assert(s->world.state.status[slot] == SK_ALIVE && x_of(s, slot) < 100);
        apart += x_of(s, slot) < 98;
    }
    ck_assert_int_gt(apart, 20);
    strike(s);
}

/* From (1000, 40), facing +y, the rays go along +x, +y and -x, and the last sense's along -y. */
START_TEST(rangefinders_see_barriers_blocked_zones_and_walls) {
    scene *s = stage_world(REFERENCE,
                           "'boundary_mode': '%s', 'kinds': [{'name': 'a', 'count': 1, 'start': {'x': 1000, "
                           "'y': 40, 'heading': 90},"
                           " 'senses': [{'sense': 'rangefinders', 'cells': 3, 'angle': 180},"
                           " {'sense': 'rangefinders', 'cells': 1, 'offset': 180, 'range': 800}]}, {'name': "
                           "'food', 'count': 0}],"
                           " 'barriers': [{'x1': 990, 'y1': 80, 'x2': 1020, 'y2': 110}, {'x1': 0, 'y1': 300, "
                           "'x2': 1024, 'y2': 300},"
                           " {'x1': 0, 'y1': 50, 'x2': 1024, 'y2': 50, 'kinds': 'food'}],"
                           " 'zones': [{'x': 930, 'y': 43, 'radius': 5, 'blocked': true}, {'x': 970, 'y': "
                           "40, 'radius': 5, 'speed': 0},"
                           " {'x': 70, 'y': 40, 'width': 20, 'height': 20, 'blocked': true}]",
                           _i ? "clamp" : "wrap");
    load(s);
    CHECK_INPUTS(s, 0, _i ? 0.24 : 0.84, 0.5, 0.66, (_i ? 40 : 40 + 1024 - 300) / 800.);
    strike(s);
}

/* Its first output adds 1 degree to its turn in each tick, up to 3, and its second slows it into reverse. */
START_TEST(one_that_starts_with_a_heading_keeps_turning_and_reverses) {
    scene *s = stage_world(
        _i,
        "'kinds': [{'name': 'a', 'count': 1, 'start': {'x': 100, 'y': 200, 'heading': -9}, 'motion': 'steer',"
        " 'speed': 3, 'min_speed': -2, 'acceleration': 0.5, 'turn': 3, 'turn_acceleration': 1,"
        " 'senses': {'sense': 'energy'}, 'measures': {'name': 'left', 'of': 'nearest.goal', 'take': 'last'}},"
        " {'name': 'goal', 'count': 1, 'start': {'x': 500, 'y': 500}}], 'generation_ticks': 6");
    wire(s, 0, 0, 1);
    load(s);
    double x = 100, y = 200, left = 0;
    static const double headings[] = {-8, -6, -3, 0, 3, 6}, paces[] = {-0.5, -1, -1.5, -2, -2, -2};
    for (int tick = 0; tick < 6; tick++) {
        left = hypot(500 - x, 500 - y);
        x += paces[tick] * cos(headings[tick] * SK_PI / 180);
        y += paces[tick] * sin(headings[tick] * SK_PI / 180);
    }
    play(s, 6);
    ck_assert_double_eq_tol(x_of(s, 0), x, 1e-4);
    ck_assert_double_eq_tol(y_of(s, 0), y, 1e-4);
    ck_assert_double_eq_tol(s->world.measures[SK_STANDARD_MEASURES], left, 1e-3);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_move_that_would_cross_or_touch_a_barrier_is_cancelled, 0, BACKENDS);
    tcase_add_loop_test(all, nothing_crosses_a_barrier_at_any_speed, 0, 8);
    tcase_add_test(all, a_child_stays_on_its_parents_side);
    tcase_add_loop_test(all, rangefinders_see_barriers_blocked_zones_and_walls, 0, 2);
    tcase_add_loop_test(all, one_that_starts_with_a_heading_keeps_turning_and_reverses, 0, BACKENDS);
}
