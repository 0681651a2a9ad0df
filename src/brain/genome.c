#include "brain/genome.h"

#include "brain/layers.h"
#include "brain/links.h"

#include <math.h>

sk_genome *sk_genome_blank(int inputs, int outputs, int hidden, int links) {
    sk_genome *genome = sk_alloc(sk_genome_bytes_with(links, hidden), 1);
    *genome = (sk_genome){.inputs = inputs, .outputs = outputs, .hidden = hidden, .link_count = links};
    return genome;
}

sk_genome *sk_genome_full(int inputs, int outputs) {
    sk_genome *genome = sk_genome_blank(inputs, outputs, 0, (inputs + 1) * outputs);
    sk_gene *gene = genome->genes;
    for (int to = inputs + 1; to <= inputs + outputs; to++)
        for (int from = 0; from <= inputs; from++)
            *gene++ = (sk_gene){.from = (uint16_t)from, .to = (uint16_t)to, .enabled = true};
    return genome;
}

sk_genome *sk_genome_copy(const sk_genome *genome) {
    return sk_copy(genome, sk_genome_bytes(genome));
}

sk_genome *sk_genome_with_links(const sk_genome *genome) {
    sk_genome *copy = sk_genome_copy(sk_genome_wiring(genome));
    copy->heritage = genome->heritage;
    for (int i = 0; i < genome->link_count; i++) copy->genes[i].weight = *sk_genome_weight(genome, i);
    return copy;
}

enum { UNSEEN, OPEN, CLOSED };

/* Walks upstream from a hidden node. True on meeting a cycle. state: (hidden). */
static bool meets_cycle(const sk_genome *genome, int node, char *state) {
    const int fixed = sk_genome_fixed_nodes(genome);
    if (state[node - fixed] != UNSEEN) return state[node - fixed] == OPEN;
    state[node - fixed] = OPEN;
    for (int i = sk_genome_seek(genome, fixed, node); i < genome->link_count && genome->genes[i].to == node;
         i++)
        if (meets_cycle(genome, genome->genes[i].from, state)) return true;
    state[node - fixed] = CLOSED;
    return false;
}

/* Why a sound genome needs a recurrent brain, if it does. */
static const char *loop_fault(const sk_genome *genome) {
    for (const sk_gene *gene = genome->genes; gene < genome->genes + genome->link_count; gene++)
        if (gene->from > genome->inputs && !sk_genome_is_hidden(genome, gene->from))
            return "a link leaves an output";
    char state[SK_MOST_HIDDEN];
    memset(state, UNSEEN, (size_t)genome->hidden);
    for (int node = sk_genome_fixed_nodes(genome); node < sk_genome_nodes(genome); node++)
        if (meets_cycle(genome, node, state)) return "its links form a cycle";
    return NULL;
}

static const char *link_fault(const sk_link *links, int index, int inputs) {
    const sk_link *link = &links[index];
    if (index && sk_link_order(link - 1, link) >= 0) return "a link is repeated or out of order";
    if (!(fabsf(link->weight) <= SK_MOST_WEIGHT)) return "a weight is not between -1024 and 1024";
    if (link->to > SK_EXACT_MASK || link->from > SK_EXACT_MASK) return "a node's id is 2^53 or more";
    return link->to <= (sk_node)inputs ? "a link leads into an input" : NULL;
}

sk_genome *sk_genome_from_sorted_links(int inputs, int outputs, const sk_link *links, int count,
                                       const char **fault) {
    const int fixed = inputs + 1 + outputs;
    sk_node ids[SK_MOST_HIDDEN];
    int hidden = 0;
    for (int i = 0; i < count; i++) {
        if ((*fault = link_fault(links, i, inputs))) return NULL;
        if (links[i].to < (sk_node)fixed || (hidden && ids[hidden - 1] == links[i].to)) continue;
        if (hidden == SK_MOST_HIDDEN) return *fault = "it has more than 1000 hidden nodes", NULL;
        ids[hidden++] = links[i].to;
    }
    if (fixed + hidden > SK_MOST_NODES) return *fault = "it has more than 32767 nodes", NULL;
    sk_genome *genome = sk_genome_blank(inputs, outputs, hidden, count);
    memcpy(sk_genome_hidden_ids(genome), ids, (size_t)hidden * sizeof *ids);
    *fault = NULL;
    for (int i = 0, to = 0; i < count; i++) {
        const sk_link *link = &links[i];
        const int from = sk_genome_number(genome, link->from);
        if (!i || link->to != link[-1].to) to = sk_genome_number(genome, link->to);
        if (from == SK_NONE) *fault = "a hidden node has no link into it";
        genome->genes[i] = (sk_gene){(uint16_t)from, (uint16_t)to, link->weight, link->born, link->enabled};
    }
    if (!*fault) return genome;
    free(genome);
    return NULL;
}

static int by_link_order(const void *a, const void *b) {
    return sk_link_order(a, b);
}

sk_genome *sk_genome_from_links(int inputs, int outputs, const sk_link *links, int count, bool may_loop,
                                const char **fault) {
    sk_link *sorted = sk_copy(links, (size_t)count * sizeof *links);
    qsort(sorted, (size_t)count, sizeof *links, by_link_order);
    sk_genome *genome = sk_genome_from_sorted_links(inputs, outputs, sorted, count, fault);
    free(sorted);
    if (!genome || may_loop || !(*fault = loop_fault(genome))) return genome;
    free(genome);
    return NULL;
}

bool sk_genome_fits(const sk_genome *genome, const sk_form *form) {
    bool fits = genome->inputs == form->inputs && genome->outputs == form->outputs &&
                genome->heritage.trait_count == form->trait_count && genome->heritage.depth >= 0;
    for (int t = 0; t < form->trait_count; t++) fits &= genome->heritage.traits[t] < form->traits[t].levels;
    if (form->layers.count || genome->shape) return fits && genome->shape == sk_layers_shape(form);
    return fits && (form->memory ? genome->outputs + genome->hidden <= form->memory : !loop_fault(genome));
}
