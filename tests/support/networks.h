/* For genomes that belong to no kind. */
#ifndef SK_TESTS_NETWORKS_H
#define SK_TESTS_NETWORKS_H

#include "brain/compile.h"

/* silent: (inputs + 1), or NULL for none. The caller frees the result. */
static inline sk_network *compile_network(const sk_genome *genome, const bool *silent) {
    static const bool none[SK_MOST_INPUTS + 1];
    sk_network *network = sk_resize(NULL, sk_network_room(genome), 1);
    sk_walk walk;
    sk_compile_feedforward(genome, silent ? silent : none, network, &walk);
    return network;
}

/* Whether a genome's links make a sound genome, which is the same byte for byte. */
static inline bool is_as_its_links_make_it(const sk_genome *genome, bool may_loop) {
    sk_link *links = SK_NEW(sk_link, genome->link_count);
    const char *fault;
    for (int i = 0; i < genome->link_count; i++) links[i] = sk_genome_link(genome, i);
    sk_genome *again =
        sk_genome_from_links(genome->inputs, genome->outputs, links, genome->link_count, may_loop, &fault);
    const bool is =
        again && again->hidden == genome->hidden && !memcmp(again, genome, sk_genome_bytes(genome));
    free(again);
    free(links);
    return is;
}

#endif
