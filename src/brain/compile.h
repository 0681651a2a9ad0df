/* Compiles a NEAT genome into a network, on the host or on a device. Feedforward and recurrent networks both
 * leave out disabled links, and the inputs marked in `silent` (inputs + 1), which must always be 0. A network
 * needs sk_network_room bytes. */
#ifndef SK_BRAIN_COMPILE_H
#define SK_BRAIN_COMPILE_H

#include "brain/links.h"

SK_RULE size_t sk_network_bytes_for(int terms, int nodes) {
    return sizeof(sk_network) + (size_t)terms * sizeof(sk_term) + (size_t)SK_ROUND_UP(nodes, 2) * sizeof(int);
}

SK_RULE size_t sk_network_room(const sk_genome *genome) {
    return sk_network_bytes_for(genome->link_count, genome->hidden + genome->outputs);
}

/* A network under way. The walk has its hidden nodes in the order of evaluation, and where each node's terms
 * end. */
typedef struct {
    const sk_genome *genome;
    const bool *silent;
    sk_network *network;
    sk_walk *walk;
    int hidden, nodes, used;
} sk_compiler;

SK_RULE void sk_compiler_finish(const sk_compiler *c, int inputs) {
    const sk_network head = {(int)sk_network_bytes_for(c->used, c->nodes),
                             c->used,
                             (int16_t)inputs,
                             (int16_t)c->hidden,
                             (int16_t)c->genome->outputs,
                             0};
    *c->network = head;
    int *ends = (int *)sk_network_ends(c->network);
    for (int n = 0; n < c->nodes; n++) ends[n] = c->walk->ends[n];
    if (c->nodes % 2) ends[c->nodes] = 0;
}

/* The number of a hidden node's value, or SK_NONE if the node has not been compiled. */
SK_RULE int sk_compiler_value(const sk_compiler *c, sk_node node) {
    for (int i = 0; i < c->hidden; i++)
        if (c->walk->nodes[i] == node) return c->genome->inputs + 1 + i;
    return SK_NONE;
}

/* Appends a node's terms. Its links start at `link`, if it has any. Returns the end of its links. */
SK_RULE const sk_link *sk_compile_node(sk_compiler *c, sk_node node, const sk_link *link) {
    const sk_link *end = c->genome->links + c->genome->link_count;
    const sk_node bias = (sk_node)c->genome->inputs;
    const bool *silent = c->silent;
    sk_term *terms = (sk_term *)sk_network_terms(c->network), *term = terms + c->used;
    for (; link < end && link->to == node && link->from <= bias; link++) {
        const sk_term added = {link->weight, (int)link->from};
        *term = added;
        term += link->enabled & !silent[link->from];
    }
    for (const sk_term *first = term; link < end && link->to == node; link++) {
        if (!link->enabled) continue;
        const sk_term added = {link->weight, sk_compiler_value(c, link->from)};
        sk_term *at = term++;
        for (; at > first && at[-1].source > added.source; at--) *at = at[-1];
        *at = added;
    }
    c->walk->ends[c->nodes++] = c->used = (int)(term - terms);
    return link;
}

/* Compiles, depth first, the hidden nodes that feed an output. `path` holds the link that is being followed
 * at each depth. */
SK_RULE void sk_compile_upstream(sk_compiler *c, sk_node output) {
    const sk_genome *genome = c->genome;
    const sk_link *links = genome->links;
    const sk_node first_hidden = (sk_node)sk_genome_fixed_nodes(genome);
    int *path = c->walk->path;
    path[0] = sk_genome_seek(genome, first_hidden, output);
    for (int depth = 0;;) {
        const sk_node node = depth ? links[path[depth - 1]].from : output;
        const int at = path[depth];
        if (at == genome->link_count || links[at].to != node) {
            if (!depth) return;
            sk_compile_node(c, node, links + sk_genome_seek(genome, 0, node));
            c->walk->nodes[c->hidden++] = node;
            path[--depth]++;
        } else if (links[at].enabled && sk_compiler_value(c, links[at].from) == SK_NONE) {
            path[++depth] = sk_genome_seek(genome, first_hidden, links[at].from);
        } else {
            path[depth]++;
        }
    }
}

/* Also leaves out the hidden nodes that reach no output. */
SK_RULE void sk_compile_feedforward(const sk_genome *genome, const bool *silent, sk_network *network,
                                    sk_walk *walk) {
    sk_compiler c = {genome, silent, network, walk, 0, 0, 0};
    const sk_node first_output = (sk_node)genome->inputs + 1;
    for (int o = 0; o < genome->outputs && genome->hidden; o++)
        sk_compile_upstream(&c, first_output + (sk_node)o);
    const sk_link *link = genome->links;
    for (int o = 0; o < genome->outputs; o++) link = sk_compile_node(&c, first_output + (sk_node)o, link);
    sk_compiler_finish(&c, genome->inputs);
}

/* The value that a recurrent genome's link reads, for any but the bias's. hidden: (genome->hidden),
 * ascending. */
SK_RULE int sk_recurrent_source(const sk_genome *genome, const sk_node *hidden, sk_node from) {
    if (!sk_genome_is_hidden(genome, from)) return (int)from - (from > (sk_node)genome->inputs);
    int low = 0;
    for (int count = genome->hidden; count; count /= 2)
        low += hidden[low + count / 2] < from ? count - count / 2 : 0;
    return genome->inputs + genome->outputs + low;
}

/* Every link from an output or a hidden node reads the last tick, as in neat-python, so those values become
 * `memory` more inputs: the outputs, and then the hidden nodes by ascending id. */
SK_RULE void sk_compile_recurrent(const sk_genome *genome, int memory, const bool *silent,
                                  sk_network *network, sk_walk *walk) {
    sk_compiler c = {genome, silent, network, walk, genome->hidden, 0, 0};
    const sk_node bias = (sk_node)genome->inputs;
    sk_term *terms = (sk_term *)sk_network_terms(network);
    sk_genome_hidden_nodes(genome, walk->nodes);
    for (; c.nodes < c.hidden + genome->outputs; walk->ends[c.nodes++] = c.used) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the genome has that many hidden nodes */
        const sk_node node =
            c.nodes < c.hidden ? walk->nodes[c.nodes] : bias + 1 + (sk_node)(c.nodes - c.hidden);
        const sk_link *from_bias = NULL, *link = genome->links + sk_genome_seek(genome, 0, node);
        for (; link < genome->links + genome->link_count && link->to == node; link++) {
            if (!link->enabled || (link->from < bias && silent[link->from])) continue;
            const sk_term term = {link->weight, sk_recurrent_source(genome, walk->nodes, link->from)};
            if (link->from == bias)
                from_bias = link;
            else
                terms[c.used++] = term;
        }
        if (!from_bias) continue;
        const sk_term term = {from_bias->weight, genome->inputs + memory};
        terms[c.used++] = term;
    }
    sk_compiler_finish(&c, genome->inputs + memory);
}

#endif
