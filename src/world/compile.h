/* Makes the network of a genome of some kind, on the host or on a device. Backends are given genomes, and
 * each compiles them as it needs to, so that no other copy of the brains is kept. */
#ifndef SK_WORLD_COMPILE_H
#define SK_WORLD_COMPILE_H

#include "brain/compile.h"
#include "world/plan.h"

/* What follows the brain in a network: any depth, padded, and any body. */
SK_RULE size_t sk_tail_bytes(const sk_kind_plan *kind) {
    return (kind->lineage_decay != 0 ? 2 * sizeof(int) : 0) + (size_t)sk_body_words(kind) * sizeof(uint32_t);
}

SK_RULE void sk_compile_links(const sk_kind_plan *kind, const sk_genome *genome, sk_network *network,
                              sk_walk *walk) {
    if (kind->memory)
        sk_compile_recurrent(genome, kind->memory, kind->silent, network, walk);
    else
        sk_compile_feedforward(genome, kind->silent, network, walk);
    network->linear_outputs = (int16_t)(kind->output_activation.function == SK_LINEAR);
}

/* Completes a network that has its brain. */
SK_RULE void sk_compile_tail(const sk_plan *plan, const sk_kind_plan *kind, const sk_genome *genome,
                             sk_network *network) {
    network->bytes += (int)sk_tail_bytes(kind);
    if (kind->lineage_decay != 0) {
        int *depth = (int *)sk_network_depth(kind, network);
        depth[0] = genome->heritage.depth;
        depth[1] = 0;
    }
    if (kind->varies) sk_plan_body(plan, kind, genome->heritage.traits, (float *)sk_network_body(network));
    uint32_t *words = (uint32_t *)sk_network_inherited(kind, network);
    for (int n = 0; n < kind->inherited_count; n++) {
        const sk_curve *curve = &kind->inherited[n].curve;
        words[n] =
            sk_convert(sk_curve_value(curve, genome->heritage.traits[curve->trait]), kind->inherited[n].as);
    }
    for (int n = kind->inherited_count; n % 4; n++) words[n] = 0;
}

/* A network with a tail and no brain. It is all that sk_begin reads. */
typedef struct {
    sk_network head;
    char tail[(2 + SK_ROUND_UP(SK_MOST_INHERITED, 4) + SK_BODY_PARAMETERS) * sizeof(uint32_t)];
} sk_bare_network;

/* NULL for no genome. The genome is read only where the kind needs that. */
SK_RULE const sk_network *sk_compile_bare(const sk_plan *plan, const sk_kind_plan *kind,
                                          const sk_genome *genome, sk_bare_network *room) {
    if (!genome) return NULL;
    room->head.bytes = sizeof room->head;
    room->head.hidden = (int16_t)(kind->hidden_row ? genome->hidden : 0);
    sk_compile_tail(plan, kind, genome, &room->head);
    return &room->head;
}

#endif
