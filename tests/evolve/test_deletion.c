/* Losing links and nodes. */
#include "brain/links.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "support/networks.h"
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
    sk_genome_delete(genome,
                     sk_genome_seek(genome, sk_genome_number(genome, links[_i].from),
                                    sk_genome_number(genome, links[_i].to)),
                     1);
    for (int i = 0; i < genome->link_count; i++) {
        const sk_link kept = sk_genome_link(genome, i);
        int found = SK_NONE;
        for (int l = 0; l < SK_COUNT(links); l++) found = sk_link_order(&kept, &links[l]) ? found : l;
        ck_assert(found != SK_NONE && found != _i);
    }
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
        genome = sk_vary_mutate(genome, neat, round, &rng);
        ck_assert(is_as_its_links_make_it(genome, true) && sk_genome_fits(genome, &neat->form) &&
                  genome->link_count < 60);
        loops += !sk_genome_fits(genome, &(sk_form){.inputs = genome->inputs, .outputs = 2});
        hidden += genome->hidden;
    }
    ck_assert(hidden > 0 && (loops > 0) == _i);
    free(genome);
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, a_deletion_takes_the_nodes_that_it_cuts_off, 0, 7);
    tcase_add_loop_test(all, genomes_stay_sound_and_small_under_deletion, 0, 2);
}
