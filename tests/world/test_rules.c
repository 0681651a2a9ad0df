/* Hand-worked ticks, on every backend. Worlds are 1024 x 512, so that whole pixels are exact. */
#include "core/memory.h"
#include "support/backends.h"
#include "support/scenes.h"
#include "support/support.h"
#include "world/life.h"

typedef struct {
    sk_config *config;
    sk_island island;
    sk_backend *backend;
    sk_world world;
} scene;

/* Creatures stand still, until a test wires them. With relu, sums pass through unchanged. */
static scene *stage(int backend, int predators, int prey, int food, const char *more) {
    scene *s = SK_NEW(scene, 1);
    s->config = config_from(
        "{'grid_width': 1024, 'grid_height': 512, 'predator_count': %d, 'prey_count': %d, 'food_count': %d,"
        " 'activation_function': 'relu', 'initial_weight_range': 0, 'predator_speed': 4, %s}",
        predators, prey, food, more);
    sk_island_found(&s->island, s->config, 0);
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < s->island.populations[k].count; i++) {
            sk_genome *genome = s->island.populations[k].members[i].genome;
            genome->genes[genome->inputs].weight = genome->genes[2 * genome->inputs + 1].weight = 0.5f;
        }
    s->backend = backend_number(backend);
    return s;
}

static sk_gene *links_of(scene *s, int kind) {
    return s->island.populations[kind].members[0].genome->genes;
}

/* places: (slots) of pixels. */
static void play(scene *s, const double (*places)[2], int slots, int ticks) {
    ck_assert_int_eq(slots, s->island.plan.slots);
    sk_batch_load(
        &(sk_batch){.backend = s->backend, .islands = &s->island, .count = 1, .threads = 1, .whole = true});
    s->world = *s->backend->read(s->backend, NULL);
    for (int slot = 0; slot < slots; slot++) {
        s->world.state.x[slot] = (uint32_t)(places[slot][0] * 0x1p22) >> s->island.plan.space.walls;
        s->world.state.y[slot] = (uint32_t)(places[slot][1] * 0x1p23) >> s->island.plan.space.walls;
    }
    s->backend->patch(s->backend, 0, &s->world.status, s->world.state);
    s->backend->advance(s->backend, ticks, NULL);
    s->world = *s->backend->read(s->backend, NULL);
}

static void strike(scene *s) {
    s->backend->destroy(s->backend);
    sk_island_free(&s->island);
    sk_config_free(s->config);
    free(s);
}

static double x_of(const scene *s, int slot) {
    return sk_space_pixels(&s->island.plan.space, s->world.state.x[slot], 1024);
}

/* Reads one input of a kind's first creature, by wiring it to the x of its velocity. */
static double reading(scene *s, const double (*places)[2], int slots, int kind, int input) {
    links_of(s, kind)[input].weight = 0.5f;
    play(s, places, slots, 1);
    links_of(s, kind)[input].weight = 0;
    return s->world.state.vx[s->island.plan.kinds[kind].first];
}

/* The first prey is at (10, 20). Across the edge a predator is 30 left and 40 below; another is
 * 100 below, just in sight. Its fellow is out of sight, and food is 20 above. */
static const double sights[][2] = {{1004, 60}, {10, 120}, {10, 20}, {111, 20}, {10, 0}};

START_TEST(polar_senses_read_as_worked_by_hand) {
    const double expected[15] = {0.5, 0.7048328, -1, 0, 0.8, -0.5, 1, 0, 0, 0.2, 0, 0, 0, 0, 0};
    scene *s = stage(_i, 2, 2, 1, "");
    for (int input = 0; input < 15; input++)
        ck_assert_double_eq_tol(reading(s, sights, SK_COUNT(sights), 1, input), expected[input], 1e-6);
    ck_assert_double_eq(reading(s, sights, SK_COUNT(sights), 0, 4), -1); /* a predator sees no food */
    strike(s);
}

START_TEST(vector_senses_stop_at_walls_and_feel_them) {
    const double expected[18] = {
        0, 1, 0, 0, 0, 0, 0, -1, 0.8, 1, 0, 0, 0.1, 0, 10. / 1024, 1014. / 1024, 20. / 512, 492. / 512};
    scene *s = stage(_i, 2, 2, 1, "'sensors': 'vector', 'boundary_mode': 'clamp'");
    for (int input = 0; input < 18; input++)
        ck_assert_double_eq_tol(reading(s, sights, SK_COUNT(sights), 1, input), expected[input], 1e-6);
    strike(s);
}

/* Predators 0 and 1 both claim prey 4; 1 is nearer, and 0 gets nothing though prey 5 is in reach.
 * Predators 2 and 3 tie for prey 6, at exactly their reach and out of their sight. Prey 4 still eats. */
START_TEST(meals_go_to_the_nearest_claimant_and_are_simultaneous) {
    const double places[][2] = {{110, 100}, {95, 100},  {515, 300}, {485, 300},
                                {100, 100}, {122, 100}, {500, 300}, {100, 108}};
    const int meals[] = {0, 1, 1, 0, 1, 0, 0}, fates[] = {0, 0, 0, 0, SK_EATEN, SK_ALIVE, SK_EATEN, SK_EATEN};
    scene *s = stage(_i, 4, 3, 1, "'vision_range': 12, 'food_respawn_rate': 0");
    play(s, places, SK_COUNT(places), 1);
    ck_assert_mem_eq(s->world.state.meals, meals, sizeof meals);
    ck_assert_mem_eq(s->world.state.status, fates, sizeof fates);
    ck_assert(s->world.state.earned[1] == 150 && s->world.state.earned[4] == 130);
    ck_assert(s->world.state.age[4] == 0 && s->world.state.age[5] == 1);
    strike(s);
}

START_TEST(moves_are_capped_at_top_speed_and_wrap_or_stop) {
    const double places[][2] = {{1023, 100}, {500, 400}};
    for (int walls = 0; walls < 2; walls++) {
        scene *s = stage(_i, 1, 1, 0, walls ? "'boundary_mode': 'clamp'" : "");
        links_of(s, 0)[15].weight = 9;      /* x: 1 */
        links_of(s, 0)[31].weight = 0.875f; /* y: 0.75, so the direction is (0.8, 0.6) */
        links_of(s, 1)[15].weight = 0.25f;  /* half speed, leftward */
        play(s, places, SK_COUNT(places), 1);
        ck_assert_double_eq_tol(x_of(s, 0), walls ? 1024 : 2.2, 1e-5);
        ck_assert_double_eq_tol(s->world.state.distance[0], walls ? 2.6 : 4, 1e-5);
        ck_assert_double_eq_tol(x_of(s, 1), 498.25, 1e-5);
        strike(s);
    }
}

START_TEST(starving_ends_a_life_and_extinction_an_episode) {
    const double places[][2] = {{0, 0}, {500, 300}};
    for (int stops = 0; stops < 2; stops++) {
        scene *s = stage(_i, 1, 1, 0,
                         stops ? "'initial_energy': 2, 'stop_on_extinction': true" : "'initial_energy': 2");
        play(s, places, SK_COUNT(places), 30);
        ck_assert(s->world.state.status[0] == SK_STARVED && s->world.state.age[0] == 20);
        ck_assert_int_eq(s->world.status.tick, stops ? 20 : 30);
        strike(s);
    }
}

START_TEST(eaten_food_returns_with_its_rate_in_every_tick) {
    enum { FOOD = 100000 };
    sk_config *config = config_from("{'food_respawn_rate': 0.2, 'food_count': %d}", FOOD);
    sk_plan plan;
    sk_plan_make(&plan, config->scenarios[0]);
    const sk_keys keys = sk_keys_make(1, 0, 0, 0, 3);
    int waits[4] = {0};
    for (int slot = plan.kinds[2].first; slot < plan.slots; slot++) {
        const sk_block food = {
            .tick = {.plan = &plan, .keys = &keys}, .kind = &plan.kinds[2], .k = 2, .slot = &slot};
        waits[SK_MIN(sk_due(&food, 0, 7) - 7, 3)]++;
    }
    for (int wait = 0; wait < 3; wait++)
        ck_assert_double_eq_tol(waits[wait], FOOD * 0.2 * pow(0.8, wait), 500);
    sk_plan_free(&plan);
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, polar_senses_read_as_worked_by_hand, 0, BACKENDS);
    tcase_add_loop_test(all, vector_senses_stop_at_walls_and_feel_them, 0, BACKENDS);
    tcase_add_loop_test(all, meals_go_to_the_nearest_claimant_and_are_simultaneous, 0, BACKENDS);
    tcase_add_loop_test(all, moves_are_capped_at_top_speed_and_wrap_or_stop, 0, BACKENDS);
    tcase_add_loop_test(all, starving_ends_a_life_and_extinction_an_episode, 0, BACKENDS);
    tcase_add_test(all, eaten_food_returns_with_its_rate_in_every_tick);
}
