#include "support/scenes.h"

#include "evolve/vary.h"
#include "support/picks.h"
#include "support/support.h"

static void add_life(sk_buffer *text, sk_rng *rng) {
    static const char *const activations[] = {"sigmoid", "tanh", "relu"};
    add_number(text, "vision_range", AMONG(2, 25, 60, 100, 100, 5000));
    add_number(text, "energy_drain_per_tick", AMONG(0, 0.1, 4, 7));
    add_number(text, "density_cap", AMONG(1, 10, 10, 500));
    sk_buffer_printf(text, "'activation_function': '%s', ", activations[sk_rng_below(rng, 3)]);
    sk_buffer_printf(text, "'sensors': '%s', ", sk_rng_below(rng, 2) ? "polar" : "vector");
}

static void add_web_kind(sk_buffer *text, sk_rng *rng, int k, int kinds) {
    static const char *const senses[] = {"nearest", "nearest", "density", "energy", "velocity", "walls"};
    sk_buffer_printf(text, "{'name': 'k%d', ", k);
    if (k == kinds - 1 ? sk_rng_below(rng, 2) : k && !sk_rng_below(rng, 4)) {
        add_number(text, "count", AMONG(0, 3, 150));
        add_number(text, "respawn_rate", AMONG(0, 0.1, 1));
        sk_buffer_printf(text, "}, ");
        return;
    }
    add_number(text, "count", AMONG(1, 9, 40, 130));
    add_number(text, "speed", AMONG(0, 3, 3, 900));
    add_life(text, rng);
    sk_buffer_printf(text, "'diet': [");
    for (int other = 0; other < kinds; other++)
        if (!sk_rng_below(rng, 3))
            sk_buffer_printf(text, "{'kind': 'k%d', 'energy': %d, 'reach': %g}, ", other, 5 + other,
                             AMONG(0.5, 4, 70));
    sk_buffer_printf(text, "], 'senses': [");
    for (int count = 1 + sk_rng_below(rng, 7); count--;) {
        int sense = sk_rng_below(rng, SK_COUNT(senses)), target = sk_rng_below(rng, kinds + 1);
        if (sense < 3 && target == kinds)
            sk_buffer_printf(text, "{'sense': 'constant', 'values': [-1, 0, 0.5]}, ");
        else
            sk_buffer_printf(text, sense < 3 ? "{'sense': '%s', 'kind': 'k%d'}, " : "{'sense': '%s'}, ",
                             senses[sense], target);
    }
    sk_buffer_printf(text, "]}, ");
}

sk_config *random_config(int seed) {
    sk_rng rolled = sk_rng_make((uint64_t)seed, 0, 0), *rng = &rolled;
    sk_buffer text = {0};
    add_number(&text, "format", 2); /* under which a setting that does nothing is let be */
    add_number(&text, "seed", seed + 1);
    add_number(&text, "grid_width", AMONG(3, 90, 400, 800, 800, 2500, 1e9));
    add_number(&text, "grid_height", AMONG(2, 70, 300, 600, 600, 1500));
    add_number(&text, "generation_ticks", AMONG(1, 20, 45));
    add_number(&text, "episodes", AMONG(1, 1, 3));
    add_number(&text, "stop_on_extinction", AMONG(0, 1));
    sk_buffer_printf(&text, "'boundary_mode': '%s', ", sk_rng_below(rng, 2) ? "wrap" : "clamp");
    if (seed % 2) {
        sk_buffer_printf(&text, "'kinds': [");
        for (int kinds = 1 + sk_rng_below(rng, 5), k = 0; k < kinds; k++)
            add_web_kind(&text, rng, kinds == 1 ? 0 : k, SK_MAX(kinds, 2));
        if (!strstr(text.data, "'name': 'k1'")) sk_buffer_printf(&text, "{'name': 'k1', 'count': 1}");
        sk_buffer_printf(&text, "]");
    } else {
        add_life(&text, rng);
        add_number(&text, "predator_count", AMONG(1, 7, 50, 120));
        add_number(&text, "prey_count", AMONG(1, 30, 150, 260));
        add_number(&text, "food_count", AMONG(0, 5, 200));
        add_number(&text, "prey_speed", AMONG(3.5, 3.5, 40));
        add_number(&text, "attack_range", AMONG(0.1, 3, 15));
        add_number(&text, "food_respawn_rate", AMONG(0, 0.05, 1));
    }
    sk_config *config = config_from("{%s}", text.data);
    sk_buffer_free(&text);
    return config;
}

void grow_networks(sk_island *island, int rounds) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        sk_neat neat = island->scenario->kinds[k].neat;
        neat.add_node_rate = neat.add_connection_rate = 0.8;
        neat.toggle_rate = 0.3;
        neat.max_hidden_nodes = SK_MOST_HIDDEN;
        for (int i = 0; i < island->populations[k].count; i++) {
            sk_genome **genome = &island->populations[k].members[i].genome;
            sk_rng rng = sk_rng_make(island->config->seed, k, i);
            for (int round = i % 3 ? rounds : rounds / 3; round > 0; round--)
                *genome = sk_vary_mutate(*genome, &neat, round, &rng);
        }
    }
}
