/* Kinds that a caller controls, on the cpu backend against the reference. */
#include "core/memory.h"
#include "support/backends.h"
#include "support/scenes.h"
#include "support/support.h"

/* Every second kind that thinks gets random outputs. Appends all inputs along the way, and the last state. */
static void play(sk_backend *backend, const sk_config *config, int steps, sk_buffer *seen) {
    sk_island island;
    sk_island_found(&island, config, 0);
    sk_island_deal(&island);
    const sk_plan *plan = &island.plan;
    const size_t room = (size_t)plan->slots * (SK_MOST_INPUTS + SK_MOST_OUTPUTS);
    float *inputs = SK_NEW(float, room), *outputs = SK_NEW(float, room);
    sk_control controls[SK_MOST_KINDS] = {0};
    size_t input_count = 0, output_count = 0;
    sk_setup setup = sk_island_lone_setup(&island, 0);
    setup.controls = controls;
    backend->load(backend, &setup, 1);
    backend->advance(backend, 2, NULL);
    for (int k = 0, thinkers = 0; k < plan->kind_count; k++) {
        if (!plan->kinds[k].thinks || thinkers++ % 2) continue;
        controls[k] = (sk_control){inputs + input_count, outputs + output_count};
        input_count += (size_t)plan->kinds[k].count * (size_t)sk_sensed_by(&plan->kinds[k]);
        output_count += (size_t)plan->kinds[k].count * (size_t)plan->kinds[k].outputs;
    }
    for (int step = 0; step < steps; step++) {
        for (size_t i = 0; i < output_count; i++) outputs[i] = (float)(sk_hash(step, i) % 101) / 100;
        backend->advance(backend, step % 3, NULL);
        sk_buffer_put(seen, inputs, input_count * sizeof *inputs);
    }
    sk_buffer_put(seen, backend->read(backend, NULL)->state.x, sk_carried_bytes(plan));
    backend->destroy(backend);
    sk_island_free(&island);
    free(inputs);
    free(outputs);
}

static void compare(sk_config *config, int steps) {
    sk_buffer expected = {0}, found = {0};
    play(backend_number(REFERENCE), config, steps, &expected);
    for (int b = PORTABLE; b <= THREADED; b++) {
        found.size = 0;
        play(backend_number(b), config, steps, &found);
        ck_assert_msg(!memcmp(expected.data, found.data, expected.size), "backend %d", b);
    }
    sk_buffer_free(&expected);
    sk_buffer_free(&found);
    sk_config_free(config);
}

START_TEST(random_worlds_sense_and_obey_alike) {
    compare(random_parts(_i), 20);
}

START_TEST(a_team_of_threads_senses_and_obeys_alike) {
    compare(config_from("{'grid_width': 2400, 'grid_height': 1800, 'predator_count': 1600, "
                        "'prey_count': 1600, 'attack_range': 30}"),
            3);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, random_worlds_sense_and_obey_alike, 0, 60);
    tcase_add_test(all, a_team_of_threads_senses_and_obeys_alike);
}
