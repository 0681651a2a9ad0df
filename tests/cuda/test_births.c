/* Births on the device: the same children as the host makes, and no world copied for them. */
#include "cuda/compare.h"
#include "cuda/warpsim/warpsim.h"

/* Voles starve and are eaten, so slots change hands several times in a generation. */
static sk_config *marsh(int ticks, const char *voles) {
    return config_from(
        "{'grid_width': 120, 'grid_height': 90, 'generation_ticks': %d, 'birth_interval': 1, 'islands': 2,"
        " 'vision_range': 30, 'markers': 9, 'stop_on_extinction': false, 'kinds': ["
        "{'name': 'reed', 'count': 30, 'respawn_rate': 0.3},"
        "{'name': 'owl', 'count': 3, 'speed': 4, 'diet': {'kind': 'vole', 'reach': 7, 'energy': 9},"
        " 'senses': {'sense': 'nearest', 'kind': 'vole'}},"
        "{'name': 'vole', 'count': 37, 'speed': 3, 'initial_energy': 9, 'energy_drain_per_tick': 1,"
        " 'diet': {'kind': 'reed', 'reach': 12, 'energy': 6}, %s}]}",
        ticks, voles);
}

#define SEES "'senses': {'sense': 'nearest', 'kind': 'reed'}, "
#define SPAWNS "'breeding': 'spawn', 'max_count': 70, 'spawn_interval': 4, 'spawn_cost': 2, "
#define GROWS "'add_node_rate': 0.1, 'add_connection_rate': 0.6, 'delete_connection_rate': 0.1, "
#define HUE                                                                                               \
    "'traits': [{'name': 'hue', 'least': 0, 'most': 9}, {'name': 'fat', 'sets': 'nutrients', 'least': 1," \
    " 'most': 5}], 'trait_mutation_rate': 0.5, "
#define LEARNS                                                                                              \
    "'senses': {'sense': 'nearest', 'kind': 'reed', 'move_reward': 1}, 'layers': [3, 2], 'learning_rate': " \
    "0.1, "

static const char *const voles[] = {
    SEES SPAWNS GROWS "'child_energy': 'initial'",
    SEES SPAWNS GROWS HUE "'recurrent': true, 'child_energy': 'paid', 'spawn_distance': 9",
    SEES SPAWNS GROWS HUE
    "'child_energy': 'initial', 'mate_range': 25, 'mate_trait': 'hue', 'mate_tolerance': 4",
    SEES SPAWNS "'layers': [40, 33, 2], 'child_energy': 'initial', 'mate_range': 200",
    SEES SPAWNS "'evolve': false, 'child_energy': 'initial', 'mate_range': 12",
    LEARNS SPAWNS "'inherit_learning': true, 'child_energy': 'initial', 'mate_range': 30",
    SEES GROWS HUE "'breeding': 'replace', 'compatibility_threshold': 0.3, 'regrow_lost_species': true",
    LEARNS "'breeding': 'replace', 'weight_mutation': 'scale', 'weight_mutation_chance': 0.4"};

START_TEST(children_are_the_hosts) {
    compare(marsh(12, voles[_i]), (sk_gpu_options){.path = (sk_gpu_path)(_i % SK_GPU_PATHS)});
}

/* The copies that a generation takes. It must have births. */
static long copies_for(sk_config *config) {
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_batch batch = {
        .backend = sk_gpu_create(0, (sk_gpu_options){0}, 1), .islands = &island, .count = 1, .threads = 1};
    const int64_t first_id = island.next_id;
    warpsim_called = (warpsim_calls){0};
    sk_batch_play(&batch);
    const long copies = warpsim_called.copies;
    ck_assert_int_gt(island.next_id, first_id);
    batch.backend->destroy(batch.backend);
    sk_batch_free(&batch);
    sk_island_free(&island);
    sk_config_free(config);
    return copies;
}

/* The worlds go up, and come down with the log of births. */
START_TEST(nothing_is_copied_within_a_generation) {
    ck_assert_int_eq(copies_for(marsh(16, voles[_i])), 3);
}

static sk_config *lone_spawner(int ticks, int interval) {
    return config_from(
        "{'generation_ticks': %d, 'birth_interval': 1, 'kinds': [{'name': 'a', 'count': 2,"
        " 'max_count': 40, 'speed': 1, 'senses': {'sense': 'energy'}, 'layers': [2], 'breeding': 'spawn',"
        " 'spawn_interval': %d, 'spawn_cost': 0, 'child_energy': 'initial', 'max_age': %d}]}",
        ticks, interval, interval + 2);
}

START_TEST(a_long_generation_adds_only_a_look_at_the_status_after_160_rounds) {
    ck_assert_int_eq(copies_for(lone_spawner(200, 50)), 4);
    compare(lone_spawner(170, 50), (sk_gpu_options){0});
}

/* Its children fill the log, or their networks outgrow the rows of values. */
START_TEST(the_host_takes_over_a_round_that_does_not_fit) {
    static const char *const growing =
        SEES SPAWNS "'add_node_rate': 1, 'max_age': 6, 'child_energy': 'initial'";
    ck_assert_int_gt(copies_for(_i ? marsh(26, growing) : lone_spawner(40, 1)), 3);
    compare(_i ? marsh(26, growing) : lone_spawner(40, 1), (sk_gpu_options){0});
}

void tests(TCase *all) {
    tcase_add_loop_test(all, children_are_the_hosts, 0, SK_COUNT(voles));
    tcase_add_loop_test(all, nothing_is_copied_within_a_generation, 0, SK_COUNT(voles));
    tcase_add_test(all, a_long_generation_adds_only_a_look_at_the_status_after_160_rounds);
    tcase_add_loop_test(all, the_host_takes_over_a_round_that_does_not_fit, 0, 2);
}
