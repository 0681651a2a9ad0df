/* Teams, episodes, halls, learning and births in combination, worked by hand on every backend. */
#include "support/stage.h"

#define NO_VARIATION "'generation_ticks': 6, 'mutation_rate': 0, 'add_node_rate': 0, 'add_connection_rate': 0"
#define LEARNER                                                                 \
    "{'name': 'a', 'layers': [2], 'activations': 'tanh', 'learning_rate': 0.1," \
    " 'vision_range': 2000, 'senses': {'sense': 'nearest', 'kind': 'food', 'move_reward': 1}"
#define FOOD "{'name': 'food', 'count': 1}"

/* The worlds last until the backend is next called. */
static const sk_world *play_generation(scene *s) {
    sk_batch batch = {.backend = s->backend, .islands = &s->island, .count = 1, .threads = 1, .whole = true};
    sk_batch_play(&batch);
    const sk_world *worlds = batch.worlds[0];
    sk_batch_free(&batch);
    return worlds;
}

static float learnt(const sk_world *world, int slot, ptrdiff_t w) {
    const sk_kind_plan *kind = world->setup.plan->kinds;
    return sk_weights_of(kind, world->state, slot)[w];
}

static float inherited(const scene *s, int member, int w) {
    return sk_genome_weights(s->island.populations[0].members[member].genome)[w];
}

/* Kind a doubles at ticks 2, 4 and 6 of a generation, so 1 becomes 4 within it, and 8 as it ends. */
START_TEST(trials_start_from_the_carried_world_and_only_the_first_goes_on) {
    scene *s =
        stage_world(_i, NO_VARIATION ", 'birth_interval': 1, 'kinds': [{'name': 'a', 'count': 1,"
                                     " 'max_count': 99, 'senses': {'sense': 'energy'}, 'breeding': 'spawn',"
                                     " 'spawn_interval': 2}, {'name': 'b', 'count': 4, 'team': 2,"
                                     " 'population': 6, 'senses': {'sense': 'energy'}}]");
    ck_assert_int_eq(s->island.scenario->worlds, 3);
    for (int alive = 4; alive <= 32; alive *= 8) {
        const int64_t first_id = s->island.next_id;
        const sk_world *worlds = play_generation(s);
        for (int w = 0; w < 3; w++) ck_assert_int_eq(worlds[w].status.count[0][SK_ALIVE], alive);
        ck_assert_int_eq(s->island.populations[0].count, alive);
        ck_assert_int_eq(s->island.next_id - first_id, alive - alive / 4);
        for (int i = 0; i < 6; i++)
            ck_assert_float_eq(sk_island_measures(&s->island, 1, i)[SK_MEASURE_AGE], 6);
        sk_island_breed(&s->island, 1);
    }
    strike(s);
}

/* The learner is on trial in the second episode, and its hall plays the third. */
START_TEST(a_genome_takes_the_mean_of_what_its_lives_have_learnt) {
    scene *s = stage_world(_i, NO_VARIATION ", 'episodes': 3, 'hall_of_fame': 1, 'kinds': [" LEARNER
                                            ", 'count': 2, 'team': 2}, " FOOD
                                            ", {'name': 'b', 'count': 1, 'senses': {'sense': 'energy'}}]");
    for (int k = 0; k < 3; k += 2)
        sk_hall_admit(&s->island.halls[k], sk_genome_copy(s->island.populations[k].members->genome), 1);
    const sk_world *worlds = play_generation(s);
    ck_assert(!sk_island_plays_hall(&s->island, 1, 0) && sk_island_plays_hall(&s->island, 2, 0));
    double spread = 0;
    for (int w = 0; w < s->island.plan.kinds->layers.weights; w++) {
        const double sum = (double)learnt(worlds, 0, w) + learnt(worlds, 1, w) + learnt(worlds + 1, 0, w) +
                           learnt(worlds + 1, 1, w);
        ck_assert_double_eq_tol(inherited(s, 0, w), sum / 4, 1e-7);
        spread += fabsf(learnt(worlds, 0, w) - learnt(worlds + 1, 1, w));
    }
    ck_assert_double_gt(spread, 0.01);
    strike(s);
}

/* A child is born as each generation ends. Its parent goes on from what it has learnt, through a checkpoint.
 */
START_TEST(without_inheritance_only_the_learner_keeps_what_it_has_learnt) {
    scene *s = stage_world(_i, NO_VARIATION ", 'birth_interval': 1, 'kinds': [" LEARNER
                                            ", 'inherit_learning': false, 'count': 1, 'max_count': 2,"
                                            " 'breeding': 'spawn', 'spawn_interval': 6}, " FOOD "]");
    const int weights = s->island.plan.kinds->layers.weights;
    float before[16];
    const sk_world *world = play_generation(s);
    for (int w = 0; w < weights; w++) before[w] = learnt(world, 0, w);
    sk_island_breed(&s->island, 1);
    sk_buffer bytes = {0};
    sk_island_pack(&s->island, &bytes);
    sk_island_free(&s->island);
    ck_assert(sk_island_unpack(&s->island, s->config, (sk_cursor){.data = bytes.data, .left = bytes.size}));
    load(s);
    double size = 0;
    for (int w = 0; w < weights; w++) {
        ck_assert_float_eq(learnt(&s->world, 0, w), before[w]);
        ck_assert_float_eq(learnt(&s->world, 1, w), 0);
        ck_assert_float_eq(inherited(s, 0, w), 0);
        size += fabsf(before[w]);
    }
    ck_assert_double_gt(size, 0.01);
    sk_buffer_free(&bytes);
    strike(s);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, trials_start_from_the_carried_world_and_only_the_first_goes_on, 0, BACKENDS);
    tcase_add_loop_test(all, a_genome_takes_the_mean_of_what_its_lives_have_learnt, 0, BACKENDS);
    tcase_add_loop_test(all, without_inheritance_only_the_learner_keeps_what_it_has_learnt, 0, BACKENDS);
}
