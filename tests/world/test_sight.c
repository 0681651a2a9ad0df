/* Eyes and rays against published and hand-worked readings. */
#include "core/memory.h"
#include "core/random.h"
#include "island/batch.h"
#include "support/support.h"
#include "world/probe.h"

typedef struct {
    double x, y;
} point;

/* What a creature senses of some things. The world is 4 x 4, so that nothing in its unit square wraps. */
static void sense(const char *sense, double range, point me, double turns, const point *things, int count,
                  float *values) {
    sk_config *config =
        config_from("{'grid_width': 4, 'format': 2, 'grid_height': 4, 'vision_range': %.17g, 'kinds': ["
                    "{'name': 'me', 'count': 1, 'speed': 0, 'motion': 'steer', 'senses': {'kind': 'it', %s}},"
                    "{'name': 'it', 'count': %d, 'radius': 0.1}]}",
                    range, sense, count);
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_batch batch = {
        .backend = sk_reference_create(), .islands = &island, .count = 1, .threads = 1, .whole = true};
    sk_batch_load(&batch);
    const sk_world *world = batch.backend->read(batch.backend, NULL);
    for (int slot = 0; slot <= count; slot++) {
        world->state.x[slot] = (uint32_t)((slot ? things[slot - 1].x : me.x) * 0x1p30);
        world->state.y[slot] = (uint32_t)((slot ? things[slot - 1].y : me.y) * 0x1p30);
    }
    *sk_state_floats(world->state, island.plan.heading_row) = (float)(turns - round(turns));
    sk_world_probe(world, 0, values);
    batch.backend->destroy(batch.backend);
    sk_island_free(&island);
    sk_config_free(config);
}

/* The cases of Patryk Wychowaniec's "Learning to Fly" (Shorelark), whose rotation 0 is along +y. It draws
 * 13 cells as # from 0.7, + from 0.3, and a dot above 0. Angles are in half turns. */
static void check_eye(double range, double field, point me, double rotation, const point *foods, int count,
                      const char *expected) {
    float values[SK_MOST_VALUES];
    char drawn[14] = "", *eye = sk_format("'sense': 'eye', 'cells': 13, 'angle': %g", field * 180);
    sense(eye, range, me, rotation / 2 + 0.25, foods, count, values);
    for (int i = 0; i < 13; i++)
        drawn[i] = " .+#"[(values[i] > 0) + (values[i] >= 0.3f) + (values[i] >= 0.7f)];
    ck_assert_str_eq(drawn, expected);
    free(eye);
}

static const point middle = {0.5, 0.5};

START_TEST(an_eye_sees_less_as_its_range_shrinks) {
    const char *expected = _i < 3 ? "      +      " : _i < 5 ? "      .      " : "             ";
    check_eye((10 - _i) / 10.0, 0.5, middle, 0, &(point){0.5, 1}, 1, expected);
}

START_TEST(food_goes_round_an_eye_that_turns) {
    static const int cells[] = {9, 8, 6, 4, 3, 1, 12, 11, 9, 8, 6};
    char expected[] = "             ";
    expected[cells[_i]] = '+';
    check_eye(1, 2, middle, 0.25 * _i, &(point){0, 0.5}, 1, expected);
}

START_TEST(two_foods_shift_as_an_eye_moves) {
    static const char *const expected[] = {
        "#           #", "  #       #  ", "   +     +   ", "    +   +    ", "    +   +    ",
        "     + +     ", "     . .     ", "     . .     ", "     . .     ", "             ",
        "            +", "          + .", "         +  +", "        + +  ", "      +  +   ",
        "   +  +      ", "  + +        ", "+  +         ", ". +          ", "+            "};
    const point me = _i < 10 ? (point){(9 - _i) / 10.0, 0.5} : (point){0.5, (_i - 10 + (_i >= 15)) / 10.0};
    check_eye(1, 0.5, me, 1.5, (point[]){{1, 0.4}, {1, 0.6}}, 2, expected[_i]);
}

START_TEST(a_wider_eye_sees_more) {
    static const char *const expected[] = {" +         + ", ".  +     +  .", "  . +   + .  ",
                                           "   . + + .   ", "   . + + .   ", ".   .+ +.   .",
                                           ".   .+ +.   .", "+.  .+ +.  .+"};
    static const point foods[] = {{0, 0}, {0, 0.33}, {0, 0.66}, {0, 1}, {1, 0}, {1, 0.33}, {1, 0.66}, {1, 1}};
    check_eye(1, 0.25 * (_i + 1), middle, 1.5, foods, 8, expected[_i]);
}

START_TEST(a_cell_adds_what_it_sees) {
    float values[SK_MOST_VALUES];
    sense("'sense': 'eye', 'cells': 3, 'angle': 90, 'offset': 90", 1, middle, 0,
          (point[]){{0.5, 0.75}, {0.5, 1.25}, {0.5, 0.25}}, 3, values);
    ck_assert_float_eq(values[0] + values[2], 0);
    ck_assert_float_eq_tol(values[1], 0.75 + 0.25, 1e-5);
}

/* Rays at -30, 0 and 30 degrees, and discs of radius 0.1. */
START_TEST(a_ray_reads_the_nearest_disc_that_it_meets) {
    const char *rays = "'sense': 'rays', 'cells': 3, 'angle': 60";
    float values[SK_MOST_VALUES];
    /* 0.06 off the middle ray, half a chord is 0.08. The second disc is hidden, and the third behind. */
    sense(rays, 1, middle, 0, (point[]){{1.08, 0.56}, {1.4, 0.5}, {0.2, 0.5}}, 3, values);
    ck_assert_float_eq_tol(values[1], 0.5 * 0.5, 1e-5);
    ck_assert_float_eq(values[0] + values[2], 0);
    /* Only its edge is within range, along the last ray of a creature that faces 60 degrees. */
    sense(rays, 1, middle, 1.0 / 6, &(point){0.5, 1.55}, 1, values);
    ck_assert_float_eq_tol(values[2], 0.05 * 0.05, 1e-5);
    ck_assert_float_eq(values[0] + values[1], 0);
    sense(rays, 1, middle, 0, &(point){0.45, 0.5}, 1, values);
    for (int i = 0; i < 3; i++) ck_assert_float_eq(values[i], 1);
}

START_TEST(one_that_steers_senses_the_nearest_from_its_heading) {
    float values[SK_MOST_VALUES];
    sense("'sense': 'nearest'", 1, middle, 0.375, &(point){0.5, 0.25}, 1, values);
    ck_assert_float_eq_tol(values[0], 0.75, 1e-6);
    ck_assert_float_eq_tol(values[1], 0.75, 1e-6); /* -90 - 135 degrees */
}

/* Up to 32 cells are found in another way than more. */
START_TEST(a_binary_eye_reads_1_wherever_a_plain_one_reads_anything) {
    sk_rng rng = sk_rng_make(1, _i, 0);
    point things[12];
    float plain[SK_MOST_VALUES], binary[SK_MOST_VALUES];
    for (int i = 0; i < SK_COUNT(things); i++)
        things[i] = (point){0.5 + sk_rng_within(&rng, 0.5), 0.5 + sk_rng_within(&rng, 0.5)};
    const int cells = _i + 1;
    const double turns = sk_rng_within(&rng, 0.5);
    for (int is_binary = 0; is_binary < 2; is_binary++) {
        char *eye = sk_format("'sense': 'eye', 'cells': %d, 'angle': %d, 'offset': %d, 'binary': %d", cells,
                              90 * (1 + _i % 4), 50 * (_i % 3), is_binary);
        sense(eye, 0.5, middle, turns, things, SK_COUNT(things), is_binary ? binary : plain);
        free(eye);
    }
    for (int cell = 0; cell < cells; cell++) ck_assert_float_eq(binary[cell], plain[cell] > 0);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_binary_eye_reads_1_wherever_a_plain_one_reads_anything, 0, 40);
    tcase_add_loop_test(all, an_eye_sees_less_as_its_range_shrinks, 0, 10);
    tcase_add_loop_test(all, food_goes_round_an_eye_that_turns, 0, 11);
    tcase_add_loop_test(all, two_foods_shift_as_an_eye_moves, 0, 20);
    tcase_add_loop_test(all, a_wider_eye_sees_more, 0, 8);
    tcase_add_test(all, a_cell_adds_what_it_sees);
    tcase_add_test(all, a_ray_reads_the_nearest_disc_that_it_meets);
    tcase_add_test(all, one_that_steers_senses_the_nearest_from_its_heading);
}
