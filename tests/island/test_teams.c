/* Genomes dealt out to worlds. */
#include "support/stage.h"

/* Member i of kind a goes i + 1 pixels a tick, for 10 ticks. */
static scene *stage(int backend, const char *a, const char *top) {
    scene *s = stage_world(backend,
                           "'generation_ticks': 10, %s 'kinds': [{'name': 'a', 'speed': 100, 'motion': "
                           "'vector', 'senses': {'sense': 'energy'}, %s},"
                           " {'name': 'food', 'count': 1}, {'name': 'b', 'count': 1, 'population': 2, "
                           "'senses': {'sense': 'energy'}}]",
                           top, a);
    for (int i = 0; i < s->island.populations[0].count; i++) wire(s, i, 0, (float)(i + 1) / 100);
    return s;
}

static void play_generation(scene *s) {
    sk_batch batch = {.backend = s->backend, .islands = &s->island, .count = 1, .threads = 1};
    sk_batch_play(&batch);
    sk_batch_free(&batch);
}

static int member_in(const scene *s, int world, int kind, int slot) {
    return (int)(sk_island_member(&s->island, world, kind, slot) - s->island.populations[kind].members);
}

/* Five creatures make teams of 2, 2 and 1, so seven genomes take three worlds, and two of them play twice. */
START_TEST(every_genome_plays_in_every_episode_and_earns_what_its_team_did) {
    scene *s = stage(_i, "'count': 5, 'team': 2, 'population': 7", "'episodes': 2,");
    play_generation(s);
    ck_assert_int_eq(s->island.scenario->worlds, 6);
    ck_assert_int_eq(s->island.steps, 6L * 6 * 10);
    for (int first = 0; first < 6; first += 3) {
        unsigned played = 0;
        for (int w = first; w < first + 3; w++) {
            for (int slot = 0; slot < 5; slot++) played |= 1u << member_in(s, w, 0, slot);
            ck_assert(member_in(s, w, 0, 0) == member_in(s, w, 0, 1) &&
                      member_in(s, w, 0, 2) == member_in(s, w, 0, 3));
        }
        ck_assert_uint_eq(played, 127);
    }
    for (int i = 0; i < 7; i++)
        ck_assert_double_eq_tol(sk_island_measures(&s->island, 0, i)[SK_MEASURE_DISTANCE], 10 * (i + 1),
                                1e-3);
    strike(s);
}

START_TEST(a_group_shares_its_credit) {
    scene *s = stage(_i, "'count': 2, 'population': 6, 'credit': 'group'", "");
    play_generation(s);
    for (int w = 0; w < 3; w++) {
        const int one = member_in(s, w, 0, 0), other = member_in(s, w, 0, 1);
        ck_assert_double_eq_tol(sk_island_measures(&s->island, 0, one)[SK_MEASURE_DISTANCE],
                                10 * (one + 1 + other + 1) / 2., 1e-3);
        ck_assert_float_eq(sk_island_measures(&s->island, 0, other)[SK_MEASURE_DISTANCE],
                           sk_island_measures(&s->island, 0, one)[SK_MEASURE_DISTANCE]);
    }
    strike(s);
}

START_TEST(rivals_are_drawn_at_random) {
    scene *s = stage(REFERENCE, "'count': 1, 'population': 4", "");
    int met[4][2] = {{0}};
    for (; s->island.generation < 400; s->island.generation++) {
        sk_island_deal(&s->island);
        for (int w = 0; w < 4; w++) met[member_in(s, w, 0, 0)][member_in(s, w, 2, 0)]++;
    }
    for (int a = 0; a < 4; a++) ck_assert_double_eq_tol(met[a][0], 200, 40);
    strike(s);
}

/* The hall holds one that goes 50 pixels a tick, whose worlds must count for no member of its kind. */
START_TEST(past_champions_play_but_earn_nothing) {
    scene *s =
        stage(REFERENCE, "'count': 2, 'team': 2, 'population': 3", "'episodes': 3, 'hall_of_fame': 1,");
    wire(s, 0, 0, 0.5f);
    for (int k = 0; k < 3; k += 2)
        sk_hall_admit(&s->island.halls[k], sk_genome_copy(s->island.populations[k].members->genome), 1);
    wire(s, 0, 0, 0.01f);
    play_generation(s);
    for (int w = 0; w < 9; w++)
        ck_assert((sk_island_setup(&s->island, w, 0).genomes[0] == s->island.halls[0].genomes[0]) ==
                  (w >= 6));
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(sk_island_measures(&s->island, 0, i)[SK_MEASURE_DISTANCE], 10 * (i + 1),
                                1e-3);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, every_genome_plays_in_every_episode_and_earns_what_its_team_did, 0, BACKENDS);
    tcase_add_loop_test(all, a_group_shares_its_credit, 0, BACKENDS);
    tcase_add_test(all, rivals_are_drawn_at_random);
    tcase_add_test(all, past_champions_play_but_earn_nothing);
}
