/* Losing links and nodes. */
#include "brain/links.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "support/support.h"

/* The input feeds the output directly, through 10 and 11 in a row, and through 12, which the bias feeds too.
 */
START_TEST(a_deletion_takes_the_nodes_that_it_cuts_off) {
    static const sk_link links[] = {{2, 0, 1, 0, true},  {10, 0, 1, 0, true}, {11, 10, 1, 0, false},
                                    {2, 11, 1, 0, true}, {12, 0, 1, 0, true}, {12, 1, 1, 0, true},
                                    {2, 12, 1, 0, true}};
    static const int left[][2] = {{6, 3}, {4, 1}, {4, 1}, {4, 1},
                                  {6, 3}, {6, 3}, {4, 2}}; /* links and nodes */
    const char *fault;
    sk_genome *genome = sk_genome_from_links(1, 1, links, SK_COUNT(links), false, &fault);
    sk_genome_delete(genome, sk_genome_seek(genome, links[_i].from, links[_i].to), 1);
    ck_assert(!sk_genome_has_link(genome, links[_i].from, links[_i].to));
    ck_assert_int_eq(genome->link_count, left[_i][0]);
    ck_assert_int_eq(genome->hidden, left[_i][1]);
    free(genome);
}

/* With no selection, so that genomes pass through every shape, the empty one included. */
START_TEST(genomes_stay_sound_and_small_under_deletion) {
    sk_config *config = config_from("{'recurrent': %d, 'add_node_rate': 0.2, 'add_connection_rate': 0.5, "
                                    "'delete_node_rate': 0.1, 'delete_connection_rate': 0.6}",
                                    _i);
    const sk_neat *neat = &config->scenarios[0]->kinds[0].neat;
    sk_rng rng = sk_rng_make(1, 0, 0);
    sk_genome *genome = sk_vary_found(neat->form.inputs, 2, neat, &rng);
    int loops = 0, hidden = 0;
    for (int round = 0; round < 3000; round++) {
        const char *fault;
        genome = sk_vary_mutate(genome, neat, round, &rng);
        sk_genome *again =
            sk_genome_from_links(genome->inputs, 2, genome->links, genome->link_count, true, &fault);
        ck_assert(again && again->hidden == genome->hidden && sk_genome_fits(genome, &neat->form) &&
                  genome->link_count < 60);
        loops += !sk_genome_fits(genome, &(sk_form){.inputs = genome->inputs, .outputs = 2});
        hidden += genome->hidden;
        free(again);
    }
    ck_assert(hidden > 0 && (loops > 0) == _i);
    free(genome);
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_deletion_takes_the_nodes_that_it_cuts_off, 0, 7);
    tcase_add_loop_test(all, genomes_stay_sound_and_small_under_deletion, 0, 2);
}
