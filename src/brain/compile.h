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

/* Adds the hidden nodes that feed an output to the order, depth first. `path` holds the link that is being
 * followed at each depth. Returns the order's new length. */
SK_RULE int sk_order_upstream(const sk_genome *genome, int output, int ordered, sk_walk *walk) {
    const sk_gene *genes = genome->genes;
    const int fixed = sk_genome_fixed_nodes(genome);
    int *path = walk->path;
    path[0] = sk_genome_seek(genome, fixed, output);
    for (int depth = 0;;) {
        const int node = depth ? genes[path[depth - 1]].from : output, at = path[depth];
        if (at == genome->link_count || genes[at].to != node) {
            if (!depth) return ordered;
            walk->order[ordered++] = (uint16_t)node;
            walk->numbers[node] = (uint16_t)(genome->inputs + ordered);
            path[--depth]++;
        } else if (genes[at].from >= fixed && genes[at].enabled && !walk->numbers[genes[at].from]) {
            path[++depth] = walk->firsts[genes[at].from - fixed];
        } else {
            path[depth]++;
        }
    }
}

/* Gives the walk a feedforward genome's hidden nodes in the `order` of evaluation, without those that reach
 * no output, and returns their count. For each hidden node, `firsts` then has its first link, and `numbers`
 * has the number of its value, or 0 if it is left out. */
SK_RULE int sk_order_hidden(const sk_genome *genome, sk_walk *walk) {
    const int fixed = sk_genome_fixed_nodes(genome);
    int ordered = 0;
    if (!genome->hidden) return 0;
    for (int i = genome->link_count; i-- && genome->genes[i].to >= fixed;) {
        walk->firsts[genome->genes[i].to - fixed] = i;
        walk->numbers[genome->genes[i].to] = 0;
    }
    for (int output = genome->inputs + 1; output < fixed; output++)
        ordered = sk_order_upstream(genome, output, ordered, walk);
    return ordered;
}

/* The value that a recurrent genome's links read from a node. Every link from an output or a hidden node
 * reads the last tick, as in neat-python, so those values become `memory` more inputs, before the bias. */
SK_RULE int sk_recurrent_source(int inputs, int memory, int node) {
    return node == inputs ? inputs + memory : node - (node > inputs);
}

/* A network under way. The walk has where each compiled node's terms end. */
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

/* Appends a node's terms. Its links start at `gene`, if it has any. Returns the end of its links. */
SK_RULE const sk_gene *sk_compile_node(sk_compiler *c, int node, const sk_gene *gene) {
    const sk_gene *end = c->genome->genes + c->genome->link_count;
    const uint32_t to_bias = (uint32_t)node << 16 | (uint32_t)c->genome->inputs;
    const bool *silent = c->silent;
    sk_term *terms = (sk_term *)sk_network_terms(c->network), *term = terms + c->used;
    for (; gene < end && sk_gene_key(gene) <= to_bias; gene++) {
        const sk_term added = {gene->weight, gene->from};
        const int counts = gene->enabled & !silent[gene->from];
        *term = added;
        term += counts;
    }
    for (const sk_term *first = term; gene < end && gene->to == node; gene++) {
        if (!gene->enabled) continue;
        const sk_term added = {gene->weight, c->walk->numbers[gene->from]};
        sk_term *at = term++;
        for (; at > first && at[-1].source > added.source; at--) *at = at[-1];
        *at = added;
    }
    c->walk->ends[c->nodes++] = c->used = (int)(term - terms);
    return gene;
}

SK_RULE void sk_compile_feedforward(const sk_genome *genome, const bool *silent, sk_network *network,
                                    sk_walk *walk) {
    sk_compiler c = {genome, silent, network, walk, sk_order_hidden(genome, walk), 0, 0};
    const int fixed = sk_genome_fixed_nodes(genome);
    for (int h = 0; h < c.hidden; h++)
        sk_compile_node(&c, walk->order[h], genome->genes + walk->firsts[walk->order[h] - fixed]);
    const sk_gene *gene = genome->genes;
    for (int output = genome->inputs + 1; output < fixed; output++) gene = sk_compile_node(&c, output, gene);
    sk_compiler_finish(&c, genome->inputs);
}

/* The hidden nodes are evaluated by ascending id. */
SK_RULE void sk_compile_recurrent(const sk_genome *genome, int memory, const bool *silent,
                                  sk_network *network, sk_walk *walk) {
    sk_compiler c = {genome, silent, network, walk, genome->hidden, 0, 0};
    const int bias = genome->inputs, fixed = sk_genome_fixed_nodes(genome);
    const sk_gene *gene = genome->genes + sk_genome_seek(genome, 0, fixed);
    sk_term *terms = (sk_term *)sk_network_terms(network);
    for (; c.nodes < c.hidden + genome->outputs; walk->ends[c.nodes++] = c.used) {
        const int node = c.nodes < c.hidden ? fixed + c.nodes : bias + 1 + c.nodes - c.hidden;
        const sk_gene *from_bias = NULL;
        if (c.nodes == c.hidden) gene = genome->genes;
        for (; gene < genome->genes + genome->link_count && gene->to == node; gene++) {
            if (!gene->enabled || (gene->from < bias && silent[gene->from])) continue;
            const sk_term term = {gene->weight, sk_recurrent_source(bias, memory, gene->from)};
            if (gene->from == bias)
                from_bias = gene;
            else
                terms[c.used++] = term;
        }
        if (!from_bias) continue;
        const sk_term term = {from_bias->weight, sk_recurrent_source(bias, memory, bias)};
        terms[c.used++] = term;
    }
    sk_compiler_finish(&c, genome->inputs + memory);
}

#endif
