/* Children with two parents, or by their parents' own traits, worked by hand on every backend. */
#include "support/stage.h"

static scene *stage_suitors(int backend, const char *more) {
    return stage_world(
        backend,
        "'generation_ticks': 4, 'birth_interval': 1, 'mutation_rate': 0, 'add_node_rate': 0,"
        " 'add_connection_rate': 0, 'kinds': [{'name': 'a', 'count': 5, 'max_count': 8, 'senses':"
        " {'sense': 'energy'}, 'breeding': 'spawn', 'spawn_interval': 3, 'spawn_cost': 10,"
        " 'child_energy': 'paid', 'mate_range': 20, %s}]",
        more);
}

/* The parents of the child in a slot, as a bit for each of their slots. */
static unsigned parents_of(const scene *s, int slot) {
    const sk_individual *child = sk_island_member(&s->island, 0, 0, slot);
    unsigned slots = 0;
    for (int i = 0; child && i < 5; i++) {
        const int64_t id = sk_island_member(&s->island, 0, 0, i)->id;
        slots |= (unsigned)(id == child->parent_a || id == child->parent_b) << i;
    }
    return slots;
}

/* The first takes the third, which is nearer than the second. The last two meet across the torus's edge. */
START_TEST(each_takes_the_nearest_single_mate_and_both_pay) {
    scene *s = stage_suitors(_i, "");
    place(s, (double[]){100, 115, 90, 1020, 5, 0, 0, 0}, 8);
    play(s, 3);
    ck_assert_uint_eq(parents_of(s, 5), 1 | 4);
    ck_assert_uint_eq(parents_of(s, 6), 8 | 16);
    ck_assert_int_eq(s->world.status.count[0][SK_ALIVE], 7);
    for (int slot = 0; slot < 7; slot++)
        ck_assert_float_eq(energy_of(s, slot), slot > 4 ? 20 : slot == 1 ? 97 : 87);
    ck_assert(x_of(s, 5) == 100 || x_of(s, 5) == 90);
    strike(s);
}

START_TEST(a_mate_must_be_alike_enough) {
    scene *s = stage_suitors(_i, "'traits': {'name': 'hue', 'least': 0, 'most': 255}, 'mate_trait': 'hue',"
                                 " 'mate_tolerance': 10");
    for (int i = 0; i < 5; i++)
        s->island.populations[0].members[i].genome->heritage.traits[0] = ((uint8_t[]){50, 60, 61, 0, 200})[i];
    place(s, (double[]){100, 115, 90, 1020, 5, 0, 0, 0}, 8);
    play(s, 3);
    ck_assert_uint_eq(parents_of(s, 5), 1 | 2);
    ck_assert_int_eq(s->world.status.count[0][SK_ALIVE], 6);
    strike(s);
}

static void give_levels(scene *s, int trait, const uint8_t *levels) {
    for (int i = 0; i < 5; i++)
        s->island.populations[0].members[i].genome->heritage.traits[trait] = levels[i];
}

/* The first would have the third, who will not have it. Their child lies between them. */
START_TEST(each_has_a_tolerance_of_its_own_and_a_trait_may_blend) {
    scene *s = stage_suitors(_i, "'traits': [{'name': 'hue', 'blends': true}, {'name': 'taste', 'sets': "
                                 "'mate_tolerance'}], 'mate_trait': 'hue', 'trait_mutation_rate': 0");
    give_levels(s, 0, (uint8_t[]){50, 90, 61, 0, 200});
    give_levels(s, 1, (uint8_t[]){40, 40, 10, 255, 199});
    place(s, (double[]){100, 115, 90, 1020, 5, 0, 0, 0}, 8);
    play(s, 3);
    ck_assert_uint_eq(parents_of(s, 5), 1 | 2);
    ck_assert_int_eq(s->world.status.count[0][SK_ALIVE], 6);
    ck_assert_int_eq(sk_island_member(&s->island, 0, 0, 5)->genome->heritage.traits[0], 70);
    strike(s);
}

/* At the levels 0 to 4 they are due at the ages 2 to 6, pay 10 to 50, and throw a child 0 to 40 pixels. The
 * one at level 1 wants more energy than it has. */
START_TEST(each_spawns_by_its_own_traits) {
    scene *s = stage_world(
        _i,
        "'birth_interval': 1, 'trait_mutation_rate': 0, 'kinds': [{'name': 'a', 'count': 5, 'max_count': 9,"
        " 'senses': {'sense': 'energy'}, 'breeding': 'spawn', 'child_energy': 'paid', 'spawn_interval': 2,"
        " 'traits': {'name': 'care', 'levels': 5, 'most': 4, 'sets': ['spawn_delay',"
        " {'setting': 'spawn_cost', 'values': [10, 50]}, {'setting': 'spawn_distance', 'values': [0, 40]},"
        " {'setting': 'spawn_min_energy', 'values': [90, 99, 90, 90, 90]}]}}]");
    give_levels(s, 0, (uint8_t[]){0, 1, 2, 3, 4});
    place(s, (double[]){100, 200, 300, 400, 500, 0, 0, 0, 0}, 9);
    play(s, 6);
    ck_assert_float_eq(energy_of(s, 1), 94);
    for (int child = 5; child < 9; child++) {
        const int level = child == 5 ? 0 : child - 4, age = 4 - level;
        ck_assert_uint_eq(parents_of(s, child), 1u << level);
        ck_assert_int_eq(s->world.state.age[child], age);
        ck_assert_float_eq(energy_of(s, child), 10 + 10 * level - age);
        ck_assert_float_eq(energy_of(s, level), 94 - 10 - 10 * level);
        const sk_state at = s->world.state;
        ck_assert_float_eq_tol(
            sqrtf(sk_distance2(&s->island.plan.space, at.x[level], at.y[level], at.x[child], at.y[child])),
            10 * level, 0.01);
    }
    strike(s);
}

/* Against a search of all pairs, in crowds of every density, on a torus and between walls. */
START_TEST(couples_are_those_that_a_search_of_all_pairs_finds) {
    enum { COUNT = 150 };
    const double range = ((double[]){15, 60, 400, 3000})[_i / 2];
    scene *s = stage_world(REFERENCE,
                           "'boundary_mode': '%s', 'birth_interval': 1, 'kinds': [{'name': 'a', 'count': %d,"
                           " 'max_count': 300, 'senses': {'sense': 'energy'}, 'breeding': 'spawn',"
                           " 'spawn_interval': 1, 'mate_range': %g}]",
                           _i % 2 ? "clamp" : "wrap", COUNT, range);
    load(s);
    play(s, 1);
    const sk_state at = s->world.state;
    bool taken[COUNT] = {0};
    int child = COUNT;
    for (int i = 0; i < COUNT; i++) {
        int mate = SK_NONE;
        float least = (float)(range * range);
        for (int j = COUNT; j-- && !taken[i];) {
            const float d2 = sk_distance2(&s->island.plan.space, at.x[i], at.y[i], at.x[j], at.y[j]);
            if (j != i && !taken[j] && d2 <= least) mate = j, least = d2;
        }
        if (mate == SK_NONE) continue;
        taken[i] = taken[mate] = true;
        const sk_individual *born = sk_island_member(&s->island, 0, 0, child++);
        ck_assert_int_eq(SK_MIN(born->parent_a, born->parent_b), SK_MIN(i, mate));
        ck_assert_int_eq(SK_MAX(born->parent_a, born->parent_b), SK_MAX(i, mate));
    }
    ck_assert_int_gt(child, COUNT);
    ck_assert_int_eq(s->world.status.count[0][SK_ALIVE], child);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, each_takes_the_nearest_single_mate_and_both_pay, 0, BACKENDS);
    tcase_add_loop_test(all, a_mate_must_be_alike_enough, 0, BACKENDS);
    tcase_add_loop_test(all, each_has_a_tolerance_of_its_own_and_a_trait_may_blend, 0, BACKENDS);
    tcase_add_loop_test(all, each_spawns_by_its_own_traits, 0, BACKENDS);
    tcase_add_loop_test(all, couples_are_those_that_a_search_of_all_pairs_finds, 0, 8);
}
