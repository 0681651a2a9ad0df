/* The cuda backend's layouts for worlds of unusual shape, against the plain backend, on the emulator. */
#include "cuda/compare.h"

/* The last bundle is not full. */
START_TEST(bundles_of_random_parts_agree) {
    sk_config *one = random_parts(_i);
    cJSON *tree = sk_speed_scale(one, 1, 3);
    compare(sk_config_read(tree, "random", 1, 1, &(sk_error){0}),
            (sk_gpu_options){
                .path = _i % 2 ? SK_GPU_STATE : SK_GPU_BLOCKS, .threads = 64, .bundle = 2 << _i / 2 % 2});
    cJSON_Delete(tree);
    sk_config_free(one);
}

static sk_config *duels(int hunters, int ticks, int population) {
    return config_from(
        "{'grid_width': 60, 'grid_height': 60, 'generation_ticks': %d, 'kinds': ["
        "{'name': 'a', 'count': 1, 'population': %d, 'speed': 3, 'senses': {'sense': 'nearest', 'kind': "
        "'b'}},"
        "{'name': 'b', 'count': %d, 'speed': 3, 'diet': {'kind': 'a', 'reach': 12, 'energy': 1},"
        " 'senses': [{'sense': 'nearest', 'kind': 'a'}, {'sense': 'density', 'kind': 'b'}]}]}",
        ticks, population, hunters);
}

/* A world ends when its one prey is eaten, and the others of its bundle go on. */
START_TEST(worlds_of_a_bundle_end_at_their_own_ticks) {
    static const int hunters[] = {1, 3, 33, 65};
    if (_i % 2) setenv("WARPSIM_CLOCK_SCALE", "200000", true);
    const sk_gpu_options options = {.path = SK_GPU_STATE, .bundle = _i < 2 ? 32 : 4};
    ck_assert_int_eq(compare(duels(hunters[_i], 12, _i < 2 ? 45 : 6), options).worlds_per_block,
                     options.bundle);
    unsetenv("WARPSIM_CLOCK_SCALE");
}

START_TEST(small_worlds_share_a_warp_only_where_they_would_still_fill_the_card) {
    ck_assert_int_eq(compare(duels(1, 2, 20), (sk_gpu_options){0}).worlds_per_block, 1);
    ck_assert_int_ge(compare(duels(1, 2, 900), (sk_gpu_options){0}).worlds_per_block, 16);
}

/* Their sizes fill no tile, and a warp holds two wide kinds and a narrow one. */
START_TEST(wide_layers_agree) {
    static const char *const brains[] = {
        "'layers': [67, 37, 2], 'activations': ['relu', 'sigmoid', 'tanh']",
        ("'layers': [45, 50, 2], 'recurrent': true, "
         "'traits': {'name': 't', 'sets': 'nutrients', 'least': 1, 'most': 9}"),
        "'layers': [61, 2], 'parts': [{'layers': [21, 35, 2]}, {'layers': [30, 2]}]"};
    static const sk_gpu_options launches[] = {{.path = SK_GPU_TEAMS, .threads = 32},
                                              {.path = SK_GPU_BLOCKS},
                                              {.path = SK_GPU_BLOCKS, .bundle = 4},
                                              {.path = SK_GPU_STATE, .bundle = 2},
                                              {.path = SK_GPU_SHARED}};
    const sk_gpu_launch launch = compare(
        config_from(
            "{'grid_width': 90, 'grid_height': 90, 'generation_ticks': 4, 'episodes': 3, 'vision_range': 40,"
            " 'activation_function': 'tanh', 'initial_weight_range': 0.3, 'kinds': ["
            "{'name': 'a', 'count': 11, 'speed': 3, 'radius': 4, %s, 'senses': [{'sense': 'rays', 'kind': "
            "'b', 'cells': 7},"
            " {'sense': 'eye', 'kind': 'a', 'cells': 6}, {'sense': 'energy'}]},"
            "{'name': 'b', 'count': 3, 'speed': 3, 'radius': 4, 'layers': [3, 2], 'senses': {'sense': "
            "'nearest', 'kind': 'a'}},"
            "{'name': 'c', 'count': 5, 'team': 5, 'speed': 3, 'layers': [64, 64, 2], 'senses': {'sense': "
            "'nearest', 'kind': 'a'}}]}",
            brains[_i % SK_COUNT(brains)]),
        launches[_i % SK_COUNT(launches)]);
    ck_assert_int_eq(launch.path, launches[_i % SK_COUNT(launches)].path);
}

START_TEST(a_block_has_threads_for_its_members_and_not_for_its_empty_slots) {
    const sk_gpu_launch launch = compare(
        config_from(
            "{'generation_ticks': 3, 'kinds': [{'name': 'a', 'count': 20, 'max_count': 400, 'speed': 3,"
            " 'breeding': 'spawn', 'senses': {'sense': 'nearest', 'kind': 'a'}}]}"),
        (sk_gpu_options){0});
    ck_assert_int_eq(launch.threads, 32);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, bundles_of_random_parts_agree, 0, 16);
    tcase_add_loop_test(all, worlds_of_a_bundle_end_at_their_own_ticks, 0, 4);
    tcase_add_test(all, small_worlds_share_a_warp_only_where_they_would_still_fill_the_card);
    tcase_add_loop_test(all, wide_layers_agree, 0, 5);
    tcase_add_test(all, a_block_has_threads_for_its_members_and_not_for_its_empty_slots);
}
