/* Recurrent brains, worked by hand. Their first output, in hundredths, is a move in pixels along x. */
#include "brain/links.h"
#include "support/stage.h"

static scene *stage(int backend, const char *brain) {
    return stage_world(backend,
                       "'recurrent': true, 'kinds': {'name': 'a', 'count': 2, 'speed': 100, 'motion': "
                       "'vector', 'senses': {'sense': 'health'}, %s}",
                       brain);
}

static void check_moves(scene *s, const double moves[4][2]) {
    place(s, (double[]){100, 300}, 2);
    for (int tick = 0; tick < 4; tick++) {
        const double before[] = {x_of(s, 0), x_of(s, 1)};
        play(s, 1);
        for (int i = 0; i < 2; i++) ck_assert_double_eq_tol(x_of(s, i) - before[i], moves[tick][i], 1e-4);
    }
    strike(s);
}

/* The first has a hidden node that counts ticks: 1, 2, 3. The second's output feeds itself. */
START_TEST(every_link_from_a_node_reads_the_last_tick) {
    enum { HEALTH, BIAS, X, COUNTER = 77 };
    const sk_link links[2][3] = {
        {{COUNTER, BIAS, 1, 0, true}, {COUNTER, COUNTER, 1, 0, true}, {X, COUNTER, 0.01f, 0, true}},
        {{X, HEALTH, 0.08f, 0, true}, {X, X, -0.5f, 0, true}, {X, X + 1, 9, 0, false}}};
    scene *s = stage(_i, "'max_hidden_nodes': 1");
    for (int i = 0; i < 2; i++) {
        const char *fault;
        sk_genome **genome = &s->island.populations[0].members[i].genome;
        free(*genome);
        *genome = sk_genome_from_links(1, 2, links[i], 3, true, &fault);
        ck_assert(sk_genome_fits(*genome, &s->island.scenario->kinds[0].neat.form));
        ck_assert(!sk_genome_fits(*genome, &(sk_form){.inputs = 1, .outputs = 2}));
    }
    check_moves(s, (const double[4][2]){{0, 8}, {1, 4}, {2, 6}, {3, 5}});
}

/* The one hidden node adds 1 to what it was, times 1 or 2. The outputs read it in the same tick. */
START_TEST(the_first_layer_reads_the_last_hidden_one) {
    enum { HEALTH, MEMORY, BIAS, X, HIDDEN = X + 2 };
    scene *s = stage(_i, "'layers': [1, 2]");
    for (int i = 0; i < 2; i++) {
        sk_genome *genome = s->island.populations[0].members[i].genome;
        *sk_genome_weight(genome, sk_genome_seek(genome, BIAS, HIDDEN)) = 1;
        *sk_genome_weight(genome, sk_genome_seek(genome, MEMORY, HIDDEN)) = (float)(1 + i);
        *sk_genome_weight(genome, sk_genome_seek(genome, HIDDEN, X)) = 0.01f;
    }
    check_moves(s, (const double[4][2]){{1, 1}, {2, 3}, {3, 7}, {4, 15}});
}

void tests(TCase *all) {
    tcase_add_loop_test(all, every_link_from_a_node_reads_the_last_tick, 0, BACKENDS);
    tcase_add_loop_test(all, the_first_layer_reads_the_last_hidden_one, 0, BACKENDS);
}
