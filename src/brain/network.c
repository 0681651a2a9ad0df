#include "brain/network.h"

#include "brain/compile.h"

sk_network *sk_network_compile(const sk_genome *genome, const bool *silent, sk_network *network) {
    static const bool none[SK_MOST_INPUTS + 1];
    sk_walk walk;
    if (!network) network = sk_resize(NULL, sk_network_room(genome), 1);
    sk_compile_feedforward(genome, silent ? silent : none, network, &walk);
    return network;
}
