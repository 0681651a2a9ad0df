/* Births within a generation, worked by hand on every backend. */
#include "support/stage.h"

static scene *stage_kind(int backend, int interval, const char *kind) {
    return stage_world(backend,
                       "'generation_ticks': 12, 'birth_interval': %d, 'mutation_rate': 0, 'add_node_rate': 0,"
                       " 'add_connection_rate': 0, 'kinds': [{'name': 'a', %s]",
                       interval, kind);
}

static int alive(const scene *s) {
    return s->world.status.count[0][SK_ALIVE];
}

static const sk_individual *member(const scene *s, int i) {
    return &sk_island_players(&s->island, 0, 0)->members[i];
}

#define DOUBLING                                                                                            \
    "'count': 1, 'max_count': 6, 'senses': {'sense': 'energy'}, 'breeding': 'spawn', 'spawn_interval': 3, " \
    "'spawn_cost': 10}"

/* The fourth round has room for two of four. */
START_TEST(each_spawns_at_the_tick_that_it_is_due) {
    static const int expected[] = {1, 1, 2, 2, 2, 4, 4, 4, 6, 6, 6, 6};
    scene *s = stage_kind(_i, 1, DOUBLING);
    place(s, (double[]){100, 0, 0, 0, 0, 0}, 6);
    for (int tick = 0; tick < 12; tick++) {
        play(s, 1);
        ck_assert_int_eq(alive(s), expected[tick]);
        if (tick != 6) continue;
        ck_assert_float_eq(energy_of(s, 0), 100 - 7 - 20);
        ck_assert_float_eq(energy_of(s, 1), 100 - 4 - 10);
        ck_assert_float_eq(energy_of(s, 3), 100 - 1);
        ck_assert_double_eq(x_of(s, 3), 100);
    }
    ck_assert_int_eq(sk_world_steps(&s->world), 3 * (1 + 2 + 4 + 6));
    ck_assert_int_eq(member(s, 2)->parent_a, member(s, 0)->id);
    ck_assert_int_eq(member(s, 3)->parent_a, member(s, 1)->id);
    strike(s);
}

START_TEST(those_who_are_due_wait_for_the_next_round) {
    scene *s = stage_kind(_i, 5, DOUBLING);
    load(s);
    play(s, 12);
    const sk_lives *lives = sk_island_lives(&s->island, 0, 0);
    ck_assert_int_eq(alive(s), 4);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(sk_lives_row(lives, i)->first_tick, ((int[]){0, 5, 10, 10})[i]);
    strike(s);
}

/* Each has a child at 3 and dies at 4, so two slots serve four lives, and a fifth begins the next generation.
 */
START_TEST(the_dead_give_up_their_slots_and_keep_their_results) {
    scene *s = stage_kind(_i, 1,
                          "'count': 1, 'max_count': 2, 'senses': {'sense': 'energy'}, 'breeding': 'spawn',"
                          " 'spawn_interval': 3, 'max_age': 4, 'fitness': {'age': 2}}");
    load(s);
    play(s, 12);
    sk_island_score(&s->island, &s->world, 1);
    ck_assert_int_eq(s->island.populations[0].count, 4);
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(sk_lives_slot(sk_island_lives(&s->island, 0, 0), i), i < 2 ? SK_NONE : i - 2);
        ck_assert_int_eq(s->island.results[0].deaths[i], i < 3 ? SK_AGED : SK_ALIVE);
        ck_assert_double_eq(member(s, i)->fitness, i < 3 ? 8 : 6);
    }
    const int64_t last = member(s, 3)->id;
    sk_island_breed(&s->island, 1);
    ck_assert_int_eq(s->island.populations[0].count, 2);
    ck_assert_int_eq(member(s, 0)->id, last);
    ck_assert_int_eq(member(s, 1)->parent_a, last);
    strike(s);
}

/* Only the one in slot 1 moves, and so only it has any fitness when the one in slot 2 starves. */
START_TEST(one_that_dies_is_replaced_at_once_from_the_fittest_so_far) {
    scene *s = stage_kind(_i, 1,
                          "'count': 3, 'speed': 2, 'motion': 'vector', 'senses': {'sense': 'energy'},"
                          " 'breeding': 'replace', 'survival_fraction': 0.1, 'fitness': {'distance': 1}}");
    wire(s, 1, 0, 1);
    place(s, (double[]){100, 200, 300}, 3);
    s->world.state.earned[2] = 2;
    s->backend->patch(s->backend, 0, &s->world.status, s->world.state);
    play(s, 5);
    ck_assert_int_eq(s->world.status.count[0][SK_STARVED], 1);
    ck_assert_int_eq(sk_island_member(&s->island, 0, 0, 2)->parent_a, member(s, 1)->id);
    ck_assert_double_eq(x_of(s, 2), 300 + 3 * 2);
    strike(s);
}

START_TEST(a_child_starts_with_what_its_parent_has_learnt) {
    scene *s =
        stage_kind(_i, 1,
                   "'count': 1, 'max_count': 2, 'layers': [2], 'activations': 'tanh', 'learning_rate': 0.1,"
                   " 'senses': {'sense': 'nearest', 'kind': 'food', 'move_reward': 1}, 'breeding': 'spawn',"
                   " 'spawn_interval': 3}, {'name': 'food', 'count': 1}");
    place(s, (double[]){100, 0, 130}, 3);
    play(s, 3);
    const sk_kind_plan *kind = s->island.plan.kinds;
    double learnt = 0;
    for (ptrdiff_t w = 0; w < kind->layers.weights; w++) {
        const float both[] = {sk_weights_of(kind, s->world.state, 0)[w],
                              sk_weights_of(kind, s->world.state, 1)[w]};
        ck_assert_float_eq(both[1], both[0]);
        learnt += fabsf(both[0]);
    }
    ck_assert_double_gt(learnt, 0.01);
    strike(s);
}

START_TEST(an_island_packs_as_it_began_until_it_is_scored) {
    scene *s = stage_kind(_i, 1, DOUBLING);
    sk_buffer before = {0}, after = {0};
    sk_island_pack(&s->island, &before);
    load(s);
    play(s, 12);
    sk_island_pack(&s->island, &after);
    ck_assert_int_eq(sk_island_players(&s->island, 0, 0)->count, 6);
    ck_assert_uint_eq(after.size, before.size);
    ck_assert_mem_eq(after.data, before.data, before.size);
    sk_buffer_free(&before);
    sk_buffer_free(&after);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, each_spawns_at_the_tick_that_it_is_due, 0, BACKENDS);
    tcase_add_loop_test(all, those_who_are_due_wait_for_the_next_round, 0, BACKENDS);
    tcase_add_loop_test(all, the_dead_give_up_their_slots_and_keep_their_results, 0, BACKENDS);
    tcase_add_loop_test(all, one_that_dies_is_replaced_at_once_from_the_fittest_so_far, 0, BACKENDS);
    tcase_add_loop_test(all, a_child_starts_with_what_its_parent_has_learnt, 0, BACKENDS);
    tcase_add_loop_test(all, an_island_packs_as_it_began_until_it_is_scored, 0, BACKENDS);
}
