/* Runs the same islands on the plain backend and on the emulator. */
#ifndef SK_TESTS_COMPARE_H
#define SK_TESTS_COMPARE_H

#include "cuda/gpu.h"
#include "experiment/speed.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

/* With all their genomes, ids and ancestry. */
static inline bool islands_agree(const sk_island *a, const sk_island *b) {
    sk_buffer first = {0}, second = {0};
    sk_island_pack(a, &first);
    sk_island_pack(b, &second);
    const bool agree = first.size == second.size && !memcmp(first.data, second.data, first.size);
    sk_buffer_free(&first);
    sk_buffer_free(&second);
    return agree;
}

/* Plays two generations of the config's islands, and takes the config. */
static inline sk_gpu_launch compare(sk_config *config, sk_gpu_options options) {
    sk_batch batches[2];
    for (int b = 0; b < 2; b++) {
        batches[b] = (sk_batch){.backend = b ? sk_gpu_create(0, options, 2) : sk_reference_create(),
                                .islands = calloc((size_t)config->islands, sizeof(sk_island)),
                                .count = config->islands,
                                .threads = 1,
                                .log_every = 3,
                                .whole = true};
        for (int i = 0; i < config->islands; i++) sk_island_found(&batches[b].islands[i], config, i);
    }
    for (int generation = 0; generation < 2; generation++) {
        for (int b = 0; b < 2; b++) sk_batch_play(&batches[b]);
        for (int i = 0; i < config->islands; i++)
            for (int w = 0; w < batches->islands[i].scenario->worlds; w++)
                ck_assert_msg(sk_worlds_agree(&batches[0].worlds[i][w], &batches[1].worlds[i][w]),
                              "generation %d, island %d, world %d", generation, i, w);
        for (int b = 0; b < 2; b++) sk_batch_breed(&batches[b]);
        for (int i = 0; i < config->islands; i++)
            ck_assert_msg(islands_agree(&batches[0].islands[i], &batches[1].islands[i]),
                          "after generation %d, island %d", generation, i);
    }
    const sk_gpu_launch launch = sk_gpu_last_launch(batches[1].backend);
    for (int b = 0; b < 2; b++) {
        batches[b].backend->destroy(batches[b].backend);
        sk_speed_end(&batches[b]);
    }
    sk_config_free(config);
    return launch;
}

#endif
