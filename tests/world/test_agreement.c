/* Every fast backend against the reference, bit for bit: all state, and every logged tick. */
#include "support/backends.h"
#include "support/scenes.h"
#include "support/support.h"

static const sk_world *play(sk_backend *backend, sk_island *island, int stride) {
    sk_batch batch = {.backend = backend,
                      .islands = island,
                      .count = 1,
                      .threads = 1,
                      .whole = true,
                      .log_every = stride == 7 ? 1 : 4};
    sk_batch_load(&batch);
    for (int tick = 0; tick < island->plan.ticks; tick += stride) backend->advance(backend, stride, NULL);
    return backend->read(backend, NULL);
}

/* Takes the config. `stride` is the ticks per call. */
static void compare(sk_config *config, int growth, int stride) {
    sk_island island;
    sk_island_found(&island, config, 0);
    grow_networks(&island, growth);
    sk_backend *reference = backend_number(REFERENCE);
    const sk_world *expected = play(reference, &island, stride);
    ck_assert_int_gt(expected->status.tick, 0);
    for (int b = REFERENCE + 1; b < BACKENDS; b++) {
        sk_backend *backend = backend_number(b);
        const sk_world *found = play(backend, &island, stride);
        for (int e = 0; e < island.scenario->worlds; e++)
            ck_assert_msg(sk_worlds_agree(&expected[e], &found[e]), "backend %d, episode %d of %s", b, e,
                          sk_config_text(config));
        backend->destroy(backend);
    }
    reference->destroy(reference);
    sk_island_free(&island);
    sk_config_free(config);
}

START_TEST(random_worlds_agree) {
    compare(random_config(_i), _i % 3 * 8, _i % 5 ? 1000 : 7);
}

/* Over several generations, and with each backend's island packed and unpacked between them. */
START_TEST(random_parts_agree) {
    sk_config *config = random_parts(_i);
    sk_island islands[BACKENDS];
    sk_batch batches[BACKENDS];
    for (int b = 0; b < BACKENDS; b++) {
        sk_island_found(&islands[b], config, 0);
        batches[b] = (sk_batch){.backend = backend_number(b),
                                .islands = &islands[b],
                                .count = 1,
                                .threads = 1,
                                .whole = true,
                                .log_every = 3};
    }
    for (int generation = 0; generation < 5; generation++) {
        for (int b = 0; b < BACKENDS; b++) sk_batch_play(&batches[b]);
        for (int b = REFERENCE + 1; b < BACKENDS; b++)
            for (int e = 0; e < islands->scenario->worlds; e++)
                ck_assert_msg(sk_worlds_agree(&batches[REFERENCE].worlds[0][e], &batches[b].worlds[0][e]),
                              "backend %d, generation %d, episode %d", b, generation, e);
        for (int b = 0; b < BACKENDS; b++) sk_batch_breed(&batches[b]);
        for (int b = REFERENCE + 1; b < BACKENDS; b++) {
            sk_buffer bytes = {0};
            sk_island_pack(&islands[b], &bytes);
            sk_island_free(&islands[b]);
            ck_assert(
                sk_island_unpack(&islands[b], config, (sk_cursor){.data = bytes.data, .left = bytes.size}));
            sk_buffer_free(&bytes);
        }
    }
    for (int b = 0; b < BACKENDS; b++) {
        batches[b].backend->destroy(batches[b].backend);
        sk_batch_free(&batches[b]);
        sk_island_free(&islands[b]);
    }
    sk_config_free(config);
}

/* Large enough for a team of threads, and for one of blocks. */
START_TEST(a_large_world_of_many_parts_agrees) {
    compare(
        config_from(
            "{'grid_width': 1600, 'grid_height': 1200, 'generation_ticks': 8, 'vision_range': 60, 'kinds': ["
            "{'name': 'a', 'count': 1600, 'speed': 5, 'radius': 6, 'solid': true, 'motion': 'steer', "
            "'layers': [3, 2], 'learning_rate': 1,"
            " 'attacks': {'kind': 'b', 'reach': 30}, 'diet': {'kind': 'b', 'corpses': true, 'reach': 30, "
            "'energy': 5},"
            " 'senses': {'sense': 'rays', 'kind': 'b', 'turn_reward': 1}},"
            "{'name': 'b', 'count': 1500, 'speed': 5, 'radius': 6, 'solid': true, 'motion': 'actions', "
            "'health': 3, 'corpse_ticks': 3,"
            " 'senses': {'sense': 'eye', 'kind': 'a'}}]}"),
        0, 1000);
}

/* The same, where many threads count the hunters of one thing. */
START_TEST(a_large_world_of_packs_agrees) {
    compare(
        config_from(
            "{'grid_width': 600, 'grid_height': 500, 'generation_ticks': 6, 'vision_range': 40, 'kinds': ["
            "{'name': 'a', 'count': 3000, 'speed': 5, 'diet': {'kind': 'b', 'energy': 9, 'shared': %d},"
            " 'senses': {'sense': 'trait', 'kind': 'a', 'trait': 't'}, 'traits': {'name': 't', 'least': 2,"
            " 'most': 30, 'sets': ['diet.b.reach', 'diet.b.needs']}},"
            "{'name': 'b', 'count': 200, 'respawn_rate': 0.5}]}",
            _i),
        0, 1000);
}

/* One kind grows from a few lanes to many blocks, with new shapes of network. It has slots enough for
 * a team of threads. */
START_TEST(a_world_that_fills_by_births_agrees) {
    compare(config_from(
                "{'generation_ticks': 14, 'birth_interval': 1, 'vision_range': 40, 'add_node_rate': 0.5,"
                " 'add_connection_rate': 0.5, 'kinds': ["
                "{'name': 'a', 'count': 3, 'max_count': 3000, 'speed': 5, 'breeding': 'spawn', "
                "'spawn_interval': 2, 'spawn_cost': 1, 'child_energy': 'initial',"
                " 'spawn_distance': 90, 'max_age': 7, 'corpse_ticks': 2, 'diet': {'kind': 'b', 'reach': 9, "
                "'energy': 9},"
                " 'senses': {'sense': 'nearest', 'kind': 'a'%s},"
                "{'name': 'b', 'count': 300, 'speed': 5, 'breeding': 'replace', 'senses': ["
                "{'sense': 'nearest', 'kind': 'a'}, {'sense': 'nearest', 'kind': 'a', 'corpses': true}]}]}",
                _i ? ", 'move_reward': 1}, 'layers': [3, 2], 'learning_rate': 0.1" : "}"),
            0, 5);
}

START_TEST(a_whole_classic_episode_agrees) {
    compare(config_from("{'boundary_mode': '%s'}", _i ? "clamp" : "wrap"), 3, 1000);
}

START_TEST(networks_too_large_for_shared_memory_agree) {
    compare(
        config_from(
            "{'predator_count': 3, 'prey_count': 5, 'generation_ticks': 10, 'activation_function': 'relu'}"),
        _i ? 1100 : 200, 1000);
}

/* Large enough for a team of threads, several tiles and pieces, and the GPU's grid. */
START_TEST(a_large_world_agrees) {
    compare(config_from("{'grid_width': 3600, 'grid_height': 2700, 'predator_count': 700, 'prey_count': "
                        "4200, 'food_count': 1500,"
                        " 'generation_ticks': 12, 'attack_range': 40, 'boundary_mode': '%s'}",
                        _i ? "clamp" : "wrap"),
            2, 1000);
}

/* Whole-pixel steps in a world of 2^n pixels make exact ties, and walls pile creatures on one point. */
START_TEST(exact_ties_agree) {
    sk_config *config = config_from(
        "{'grid_width': 256, 'grid_height': 256, 'predator_count': 120, 'prey_count': 200, 'food_count': 300,"
        " 'vision_range': 32, 'attack_range': 16, 'food_pickup_range': 16, 'seed': %d}",
        _i + 1);
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_backend *backends[BACKENDS];
    const sk_world *worlds[BACKENDS];
    for (int b = 0; b < BACKENDS; b++) {
        sk_backend *backend = backends[b] = backend_number(b);
        sk_batch_load(
            &(sk_batch){.backend = backend, .islands = &island, .count = 1, .threads = 1, .whole = true});
        const sk_world start = *backend->read(backend, NULL);
        for (int slot = 0; slot < island.plan.slots; slot++) {
            start.state.x[slot] &= 0xf0000000;
            start.state.y[slot] &= _i % 2 ? 0xf0000000 : 0xc0000000;
        }
        backend->patch(backend, 0, &start.status, start.state);
        backend->advance(backend, 2, NULL);
        worlds[b] = backend->read(backend, NULL);
        ck_assert_msg(sk_worlds_agree(worlds[REFERENCE], worlds[b]), "backend %d", b);
    }
    ck_assert_int_lt(worlds[REFERENCE]->status.count[1][SK_ALIVE], 200);
    for (int b = 0; b < BACKENDS; b++) backends[b]->destroy(backends[b]);
    sk_island_free(&island);
    sk_config_free(config);
}

/* On a lattice, with headings along it, things lie exactly on the edges of fields of view, at the limit of
 * sight, and half way round the torus. Each is then nudged by less than a rough search can tell. */
START_TEST(things_on_the_edge_of_view_agree) {
    static const char *const senses[] = {"'eye', 'angle': 180, 'binary': true",
                                         "'eye', 'angle': 90, 'offset': 90", "'rays', 'angle': 180",
                                         "'eye', 'angle': 360, 'binary': true"};
    const int height = _i / 4 % 3 == 0   ? 256
                       : _i / 4 % 3 == 1 ? 192
                                         : 4096,
              sight = _i % 4 == 3 && _i < 12 ? 9000 : 64;
    sk_config *config = config_from("{'grid_width': 256, 'grid_height': %d, 'boundary_mode': '%s', "
                                    "'vision_range': %d, 'seed': %d, 'kinds': ["
                                    "{'name': 'a', 'count': %d, 'radius': 0.001, 'speed': 1, 'motion': "
                                    "'steer', 'layers': [2], 'activations': 'tanh',"
                                    " 'senses': {'kind': 'a', 'cells': 31, 'sense': %s}}]}",
                                    height, _i < 12 ? "wrap" : "clamp", sight, _i + 1,
                                    _i % 4 == 3 ? 31 : 97 + 7 * _i, senses[_i % 4]);
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_backend *backends[BACKENDS];
    const sk_world *worlds[BACKENDS];
    for (int b = 0; b < BACKENDS; b++) {
        sk_backend *backend = backends[b] = backend_number(b);
        sk_batch_load(
            &(sk_batch){.backend = backend, .islands = &island, .count = 1, .threads = 1, .whole = true});
        const sk_world start = *backend->read(backend, NULL);
        float *heading = sk_state_floats(start.state, island.plan.heading_row);
        for (int slot = 0; slot < island.plan.slots; slot++) {
            start.state.x[slot] &= slot % 2 ? 0xf0000000 : 0xf001ffff;
            start.state.y[slot] &= slot % 2 ? 0xf0000000 : 0xf001ffff;
            heading[slot] = roundf(8 * heading[slot]) / 8;
        }
        backend->patch(backend, 0, &start.status, start.state);
        backend->advance(backend, 1, NULL);
        worlds[b] = backend->read(backend, NULL);
        ck_assert_msg(sk_worlds_agree(worlds[REFERENCE], worlds[b]), "backend %d", b);
    }
    for (int b = 0; b < BACKENDS; b++) backends[b]->destroy(backends[b]);
    sk_island_free(&island);
    sk_config_free(config);
}

/* A few lookers have all the pairs, and their one cell reaches the most that it can hold. With more lookers a
 * GPU's team gives each fewer threads to search with. */
START_TEST(a_crowd_that_fills_an_eye_agrees) {
    static const int lookers[] = {1, 35, 400}, crowds[] = {1300, 500, 30};
    compare(config_from(
                "{'grid_width': 40, 'grid_height': 30, 'generation_ticks': 2, 'vision_range': %d, 'kinds': ["
                "{'name': 'a', 'count': %d, 'speed': 1, 'layers': [2], 'activations': 'tanh',"
                " 'initial_weight_range': 0.0005, 'senses': [{'sense': 'density', 'kind': 'a'},"
                " {'sense': 'eye', 'kind': 'b', 'cells': 1, 'angle': 360}]}, {'name': 'b', 'count': %d}]}",
                _i < 2 ? 900 : 9, lookers[_i], crowds[_i]),
            0, 1000);
}

/* There are enough for several threads, which then mark and graze the same cells. */
START_TEST(a_crowd_on_few_cells_agrees) {
    compare(
        config_from(
            "{'generation_ticks': 3, 'maps': {'name': 'a', 'cells': 20, 'noise': 200, 'high': 9, 'growth': "
            "0.5},"
            " 'kinds': {'name': 'k', 'count': 3100, 'speed': 30, 'layers': [3], 'marks': true, 'mark_map': "
            "'a',"
            " 'grazes': {'map': 'a', 'bite': 0.7, 'energy': 1}, 'senses': {'sense': 'smell', 'map': 'a'}}}"),
        0, 1000);
}

START_TEST(three_wide_windows_agree) {
    compare(
        config_from(
            "{'generation_ticks': 2, 'boundary_mode': '%s', 'maps': [{'name': 'a', 'noise': 90, 'fade': 0.1},"
            " {'name': 'b', 'noise': 50, 'high': 2}], 'kinds': {'name': 'k', 'count': 20, 'speed': 30, %s"
            " 'initial_weight_range': 0.05, 'senses': [{'sense': 'window', 'map': 'a', 'cells': 15, "
            "'beyond': 1},"
            " {'sense': 'window', 'map': 'b', 'cells': 15}, {'sense': 'window', 'kind': 'k', 'cells': 15}]}}",
            _i ? "wrap" : "clamp", _i ? "'layers': [8, 2]," : ""),
        0, 1000);
}

START_TEST(work_that_is_given_up_gives_no_worlds_and_leaves_the_backend_usable) {
    sk_config *config = config_from("{'generation_ticks': 5}");
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_batch batch = {
        .backend = backend_number(_i), .islands = &island, .count = 1, .threads = 1, .whole = true};
    const sig_atomic_t now = 1;
    sk_batch_start(&batch, &now);
    const bool whole = sk_batch_wait(&batch, &now);
    ck_assert(!whole ||
              (_i >= GPU && batch.worlds[0]->status.tick == 5)); /* a real GPU may be done already */
    sk_batch_play(&batch);
    ck_assert_int_eq(batch.worlds[0]->status.tick, 5);
    batch.backend->destroy(batch.backend);
    sk_batch_free(&batch);
    sk_island_free(&island);
    sk_config_free(config);
}

/* The sanitizers slow the host, and look for other faults than a rare mismatch. */
#ifdef __SANITIZE_ADDRESS__
enum { SEEDS = 20 };
#else
enum { SEEDS = 120 };
#endif

void tests(TCase *all) {
    tcase_add_loop_test(all, random_worlds_agree, 0, SEEDS);
    tcase_add_loop_test(all, random_parts_agree, 0, SEEDS);
    tcase_add_test(all, a_large_world_of_many_parts_agrees);
    tcase_add_loop_test(all, a_large_world_of_packs_agrees, 0, 2);
    tcase_add_loop_test(all, a_world_that_fills_by_births_agrees, 0, 2);
    tcase_add_loop_test(all, a_whole_classic_episode_agrees, 0, 2);
    tcase_add_loop_test(all, networks_too_large_for_shared_memory_agree, 0, 2);
    tcase_add_loop_test(all, a_large_world_agrees, 0, 2);
    tcase_add_test(all, a_crowd_on_few_cells_agrees);
    tcase_add_loop_test(all, three_wide_windows_agree, 0, 2);
    tcase_add_loop_test(all, exact_ties_agree, 0, 4);
    tcase_add_loop_test(all, a_crowd_that_fills_an_eye_agrees, 0, 3);
    tcase_add_loop_test(all, things_on_the_edge_of_view_agree, 0, 24);
    tcase_add_loop_test(all, work_that_is_given_up_gives_no_worlds_and_leaves_the_backend_usable, 0,
                        BACKENDS);
}
