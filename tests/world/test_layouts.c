/* The layouts that the cpu backend chooses by cost, each against the reference, bit for bit. */
#include "support/backends.h"
#include "support/scenes.h"
#include "support/support.h"

enum { MOST_WORLDS = 400 };

/* Plays the setups in steps of `stride` ticks. Returns how many of the worlds ended before the last. */
static int compare_setups(const sk_setup *setups, int count, int stride) {
    sk_backend *backends[GPU];
    const sk_world *worlds[GPU];
    for (int b = REFERENCE; b < GPU; b++) {
        sk_backend *backend = backends[b] = backend_number(b);
        backend->load(backend, setups, count);
        for (int tick = 0; tick < setups->plan->ticks; tick += stride)
            backend->advance(backend, stride, NULL);
        worlds[b] = backend->read(backend, NULL);
        for (int w = 0; w < count; w++)
            ck_assert_msg(sk_worlds_agree(&worlds[REFERENCE][w], &worlds[b][w]), "backend %d, world %d", b,
                          w);
    }
    int early = 0, last = 0;
    for (int w = 0; w < count; w++) last = SK_MAX(last, worlds[REFERENCE][w].status.tick);
    for (int w = 0; w < count; w++) early += worlds[REFERENCE][w].status.tick < last;
    for (int b = REFERENCE; b < GPU; b++) backends[b]->destroy(backends[b]);
    return early;
}

/* Plays an island's worlds, each `copies` times over with other keys. It takes the config. */
static int compare_copies(sk_config *config, int copies, int log_every, int stride) {
    sk_island island;
    sk_island_found(&island, config, 0);
    bool remembers = false; /* such a brain has room for only so many nodes */
    for (int k = 0; k < island.plan.kind_count; k++) remembers |= island.plan.kinds[k].memory;
    grow_networks(&island, remembers ? 0 : 3);
    sk_island_deal(&island);
    static sk_setup setups[MOST_WORLDS];
    const int count = SK_MIN(island.scenario->worlds * copies, MOST_WORLDS);
    for (int w = 0; w < count; w++) {
        setups[w] = sk_island_lone_setup(&island, w % island.scenario->worlds);
        setups[w].keys = sk_keys_make(config->seed, 0, w % 3, w, island.plan.kind_count);
        setups[w].log_every = log_every;
        setups[w].births = NULL;
    }
    const int early = compare_setups(setups, count, stride);
    sk_island_free(&island);
    sk_config_free(config);
    return early;
}

START_TEST(random_parts_agree_in_groups) {
    compare_copies(random_parts(_i), 7 + _i % 7, _i % 4 ? 0 : 3, _i % 5 ? 1000 : 3);
}

/* Food is listed or in a grid, and the hunter learns or not. */
START_TEST(worlds_that_end_early_leave_their_group) {
    const int early = compare_copies(
        config_from(
            "{'grid_width': 120, 'grid_height': 90, 'seed': 1, 'generation_ticks': 30, 'stop_on_extinction': "
            "true, 'vision_range': 25, 'kinds': ["
            "{'name': 'prey', 'count': %d, 'speed': 4, 'marks': true, 'mark_cells': 4, 'diet': {'kind': "
            "'food',"
            " 'reach': 4, 'energy': 1}, 'senses': [{'sense': 'nearest', 'kind': 'food'},"
            " {'sense': 'eye', 'kind': 'prey'}, {'sense': 'density', 'kind': 'prey'}]},"
            "{'name': 'hunter', 'count': 1, 'speed': 9, 'diet': {'kind': 'prey', 'reach': 35, 'energy': 1},"
            " 'senses': [{'sense': 'smell', 'kind': 'prey'}, {'sense': 'eye', 'kind': 'food'%s},"
            "{'name': 'food', 'count': %d, 'respawn_rate': 0.3}]}",
            1 + _i % 3, _i % 2 ? ", 'move_reward': 1}], 'layers': [3, 2], 'learning_rate': 0.1" : "}]",
            _i < 3 ? 5 : 400),
        45, _i == 2, _i == 1 ? 7 : 1000);
    ck_assert_int_gt(early, 4);
}

/* Clones in one world, the episodes of one genome, and brains that all differ, while many starve. */
START_TEST(wide_and_shared_layers_agree) {
    static const char *const layers[] = {"100, 2", "37, 33, 2", "5, 70, 17, 2", "64, 64, 2", "13, 2"};
    static const char *const shapes[] = {"'count': 70, 'team': 35, 'population': 2",
                                         "'count': 1, 'population': 3", "'count': 21",
                                         "'count': 22, 'team': 5, 'population': 5"};
    compare_copies(
        config_from(
            "{'grid_width': 300, 'grid_height': 300, 'generation_ticks': 9, 'seed': %d, 'kinds': ["
            "{'name': 'a', %s, 'layers': [%s], 'activation_function': '%s', 'recurrent': %s, 'speed': 9,"
            " 'initial_weight_range': 0.2, 'initial_energy': 4, 'energy_drain_per_tick': 1, 'vision_range': "
            "%d,"
            " 'diet': {'kind': 'food', 'reach': 25, 'energy': 3}, 'senses': [{'sense': 'velocity'},"
            " {'sense': 'rays', 'kind': 'food', 'cells': %d, 'angle': 300}]},"
            "{'name': 'food', 'count': 30, 'radius': 8, 'respawn_rate': 0.5}]}",
            _i + 1, shapes[_i % 4], layers[_i % 5], _i % 3 ? "tanh" : "relu", _i % 7 == 3 ? "true" : "false",
            _i % 3 == 1 ? 300 : 70, 20 + 3 * _i),
        _i % 4 == 1 ? 27 : 1, 0, 1000);
}

/* The crowd starts on one spot or near it, at a seam of the torus or by a wall, and others look on. */
START_TEST(a_crowd_in_one_spot_agrees) {
    compare_copies(
        config_from(
            "{'generation_ticks': 3, 'boundary_mode': '%s', 'vision_range': 300, 'sensors': 'vector',"
            " 'zones': [{'x': 1, 'y': 300, 'radius': %g, 'grows': 'a'}], 'kinds': ["
            "{'name': 'a', 'count': 700, 'speed': 2, 'density_cap': 40, 'senses': [{'sense': 'nearest',"
            " 'kind': 'a'}, {'sense': 'density', 'kind': 'a'}]},"
            "{'name': 'b', 'count': 200, 'speed': 2, 'diet': {'kind': 'a', 'reach': 90, 'energy': 1},"
            " 'senses': [{'sense': 'nearest', 'kind': 'a'}, {'sense': 'density', 'kind': 'a'}]}]}",
            _i % 2 ? "clamp" : "wrap", _i < 2 ? 9 : 1e-6),
        1, 0, 1000);
}

/* Lists and grids, sight that is short or long, and a crowd that is loose, tight or on one spot. Between
 * walls more gather in the corners. */
START_TEST(the_few_nearest_agree) {
    static const int wanted[] = {1, 5, 6, 13, 32}, sights[] = {9, 40, 400};
    static const double radii[] = {200, 12, 1e-3, 1e-6};
    const int count = _i % 7 < 2 ? 11 : 300;
    compare_copies(
        config_from(
            "{'generation_ticks': 4, 'seed': %d, 'grid_width': 400, 'grid_height': 250, 'boundary_mode': "
            "'%s',"
            " 'vision_range': %d, 'sensors': '%s', 'zones': [{'x': 1, 'y': 3, 'radius': %g, 'grows': 'a'}],"
            " 'kinds': [{'name': 'a', 'count': %d, 'speed': 3, 'senses': [{'sense': 'nearest', 'kind': 'a',"
            " 'neighbours': %d}, {'sense': 'nearest', 'kind': 'b', 'neighbours': 3}]},"
            "{'name': 'b', 'count': %d, 'speed': 30, 'diet': {'kind': 'a', 'reach': 10, 'energy': 1},"
            " 'senses': [{'sense': 'nearest', 'kind': 'a', 'neighbours': %d}, {'sense': 'nearest',"
            " 'kind': 'b', 'neighbours': 2}]}]}",
            _i + 1, _i % 7 % 2 ? "clamp" : "wrap", sights[_i % 3], _i % 5 && _i % 2 ? "vector" : "offset",
            radii[_i % 4], count, wanted[_i % 5], count / 2, wanted[(_i + 1) % 5]),
        count < 100 ? 9 : 1, 0, 1000);
}

/* Short sight in lists, with lists that change, and worlds that share a vector. */
START_TEST(lists_in_stripes_agree) {
    compare_copies(
        config_from("{'generation_ticks': 12, 'seed': %d, 'grid_width': 500, 'grid_height': %d, "
                    "'boundary_mode': '%s',"
                    " 'vision_range': %d, 'kinds': [{'name': 'a', 'count': %d, 'speed': 25,"
                    " 'diet': {'kind': 'food', 'reach': 20, 'energy': 1}, 'senses': [{'sense': 'nearest', "
                    "'kind': 'a'},"
                    " {'sense': 'density', 'kind': 'a'}, {'sense': 'nearest', 'kind': 'food'}]},"
                    "{'name': 'b', 'count': 27, 'speed': 25, 'diet': {'kind': 'a', 'reach': 6, 'energy': 1},"
                    " 'senses': {'sense': 'density', 'kind': 'a'}}, {'name': 'food', 'count': %d, "
                    "'respawn_rate': 0.3}]}",
                    _i + 1, _i % 3 ? 400 : 40, _i % 2 ? "clamp" : "wrap", 15 + 5 * _i, 40 + 9 * _i,
                    32 * (1 + _i % 4) + _i % 3),
        3, 0, 1000);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, random_parts_agree_in_groups, 0, 40);
    tcase_add_loop_test(all, worlds_that_end_early_leave_their_group, 0, 6);
    tcase_add_loop_test(all, wide_and_shared_layers_agree, 0, 20);
    tcase_add_loop_test(all, a_crowd_in_one_spot_agrees, 0, 4);
    tcase_add_loop_test(all, the_few_nearest_agree, 0, 30);
    tcase_add_loop_test(all, lists_in_stripes_agree, 0, 8);
}
