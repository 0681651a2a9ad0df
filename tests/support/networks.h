/* Compiles a feedforward genome that belongs to no kind. */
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

#endif
