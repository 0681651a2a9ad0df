/* What the cuda backend asks of the device, and how it copes with too little of it, on the emulator. */
#include "cuda/gpu.h"
#include "cuda/warpsim/warpsim.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

enum { ISLANDS = 5, EPISODES = 3, CREATURES = 20 };
/* A launch then runs out of time within a few ticks. */
#define FAST_CLOCK "200000"

/* Plays a second generation, in steps of `stride` ticks, and compares it with the plain backend's. */
static warpsim_calls traffic_of(sk_config *config, sk_gpu_path path, int stride, bool whole,
                                sk_gpu_launch *launch) {
    const int ticks = config->scenarios[0]->generation_ticks;
    sk_island islands[ISLANDS];
    for (int i = 0; i < ISLANDS; i++) sk_island_found(&islands[i], config, i);
    sk_batch batch = {.backend = sk_gpu_create(0, (sk_gpu_options){.path = path}, 1),
                      .islands = islands,
                      .count = ISLANDS,
                      .threads = 1,
                      .log_every = whole,
                      .whole = whole};
    sk_batch plain = batch;
    plain.backend = sk_reference_create();
    for (int generation = 0; generation < 2; generation++) {
        sk_batch_play(&batch);
        sk_batch_breed(&batch);
    }
    warpsim_called = (warpsim_calls){0};
    sk_batch_load(&batch);
    for (int tick = 0; tick < ticks; tick += stride) batch.backend->advance(batch.backend, stride, NULL);
    sk_batch_wait(&batch, NULL);
    const warpsim_calls counted = warpsim_called;
    *launch = sk_gpu_last_launch(batch.backend);
    sk_batch_start(&plain, NULL);
    sk_batch_wait(&plain, NULL);
    for (int w = 0; w < ISLANDS * islands->scenario->worlds; w++)
        ck_assert(sk_worlds_agree(plain.worlds[0] + w, batch.worlds[0] + w));
    batch.backend->destroy(batch.backend);
    plain.backend->destroy(plain.backend);
    sk_batch_free(&batch);
    sk_batch_free(&plain);
    for (int i = 0; i < ISLANDS; i++) sk_island_free(&islands[i]);
    sk_config_free(config);
    return counted;
}

static warpsim_calls traffic(sk_gpu_path path, int ticks, int stride, bool whole, sk_gpu_launch *launch) {
    return traffic_of(
        config_from(
            "{'generation_ticks': %d, 'episodes': %d, 'islands': %d, 'predator_count': 5, 'prey_count': 15,"
            " 'hall_of_fame': 1, 'hall_interval': 1}",
            ticks, EPISODES, ISLANDS),
        path, stride, whole, launch);
}

START_TEST(a_generation_costs_two_launches_two_copies_and_one_wait_however_long) {
    sk_gpu_launch launch;
    const warpsim_calls counted = traffic((sk_gpu_path)(_i / 2), _i % 2 ? 2 : 25, 25, true, &launch);
    ck_assert_int_eq(counted.launches, 2);
    ck_assert_int_eq(counted.copies, 2);
    ck_assert_int_eq(counted.waits, 1);
    ck_assert_int_eq(counted.allocations, 0);
    ck_assert_int_eq(launch.threads, 32);
}

START_TEST(only_a_row_for_each_life_and_each_world_comes_down) {
    sk_gpu_launch launch;
    ck_assert_uint_le(traffic(SK_GPU_AUTO, 5, 5, false, &launch).bytes_down,
                      ISLANDS * EPISODES * (CREATURES * 24 + 256));
}

START_TEST(a_launch_that_runs_out_of_time_is_taken_up_again) {
    sk_gpu_launch launch;
    setenv("WARPSIM_CLOCK_SCALE", FAST_CLOCK, true);
    ck_assert_int_gt(traffic((sk_gpu_path)_i, 12, 7, true, &launch).launches, 8);
    unsetenv("WARPSIM_CLOCK_SCALE");
}

START_TEST(islands_that_do_not_fit_are_played_in_turns) {
    sk_gpu_launch launch;
    setenv("WARPSIM_MEMORY", "600000", true);
    traffic(SK_GPU_SHARED, 6, _i ? 2 : 6, true, &launch);
    unsetenv("WARPSIM_MEMORY");
    ck_assert_int_gt(launch.turns, 1);
}

/* Islands have their rounds at different ticks, and one has none. */
START_TEST(births_go_on_across_turns_and_launches_that_run_out_of_time) {
    sk_gpu_launch launch;
    if (_i & 1) setenv("WARPSIM_MEMORY", "400000", true);
    if (_i & 2) setenv("WARPSIM_CLOCK_SCALE", FAST_CLOCK, true);
    traffic_of(config_from("{'generation_ticks': 9, 'birth_interval': 4, 'islands': %d, 'predator_count': 5,"
                           " 'prey_count': 15, 'attack_range': 90, 'add_node_rate': 1, 'kinds': {'prey': "
                           "{'breeding': 'replace'}},"
                           " 'overrides': [{'islands': 1, 'set': {'birth_interval': 1}}, {'islands': 3, "
                           "'set': {'birth_interval': 0}}]}",
                           ISLANDS),
               SK_GPU_SHARED, _i & 4 ? 4 : 9, true, &launch);
    unsetenv("WARPSIM_CLOCK_SCALE");
    unsetenv("WARPSIM_MEMORY");
    ck_assert_int_eq(launch.turns > 1, _i & 1);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_generation_costs_two_launches_two_copies_and_one_wait_however_long, 0,
                        2 * SK_GPU_PATHS);
    tcase_add_test(all, only_a_row_for_each_life_and_each_world_comes_down);
    tcase_add_loop_test(all, a_launch_that_runs_out_of_time_is_taken_up_again, 1, SK_GPU_PATHS);
    tcase_add_loop_test(all, islands_that_do_not_fit_are_played_in_turns, 0, 2);
    tcase_add_loop_test(all, births_go_on_across_turns_and_launches_that_run_out_of_time, 0, 8);
}
