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

/* A network under way. For each hidden node the walk has its first link, and in `numbers` its value's number,
 * or 0 until it is compiled. It also has where each compiled node's terms end. */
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

/* Compiles, depth first, the hidden nodes that feed an output. `path` holds the link that is being followed
 * at each depth. */
SK_RULE void sk_compile_upstream(sk_compiler *c, int output) {
    const sk_genome *genome = c->genome;
    const sk_gene *genes = genome->genes;
    const int fixed = sk_genome_fixed_nodes(genome), *firsts = c->walk->firsts;
    int *path = c->walk->path;
    path[0] = sk_genome_seek(genome, fixed, output);
    for (int depth = 0;;) {
        const int node = depth ? genes[path[depth - 1]].from : output, at = path[depth];
        if (at == genome->link_count || genes[at].to != node) {
            if (!depth) return;
            sk_compile_node(c, node, genes + firsts[node - fixed]);
            c->walk->numbers[node] = (uint16_t)(genome->inputs + 1 + c->hidden++);
            path[--depth]++;
        } else if (genes[at].from >= fixed && genes[at].enabled && !c->walk->numbers[genes[at].from]) {
            path[++depth] = firsts[genes[at].from - fixed];
        } else {
            path[depth]++;
        }
    }
}

/* Also leaves out the hidden nodes that reach no output. */
SK_RULE void sk_compile_feedforward(const sk_genome *genome, const bool *silent, sk_network *network,
                                    sk_walk *walk) {
    sk_compiler c = {genome, silent, network, walk, 0, 0, 0};
    const int first_output = genome->inputs + 1, fixed = sk_genome_fixed_nodes(genome);
    for (int i = genome->link_count; genome->hidden && i-- && genome->genes[i].to >= fixed;) {
        walk->firsts[genome->genes[i].to - fixed] = i;
        walk->numbers[genome->genes[i].to] = 0;
    }
    for (int o = 0; o < genome->outputs && genome->hidden; o++) sk_compile_upstream(&c, first_output + o);
    const sk_gene *gene = genome->genes;
    for (int o = 0; o < genome->outputs; o++) gene = sk_compile_node(&c, first_output + o, gene);
    sk_compiler_finish(&c, genome->inputs);
}

/* Every link from an output or a hidden node reads the last tick, as in neat-python, so those values become
 * `memory` more inputs: the outputs, and then the hidden nodes by ascending id. */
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
            const sk_term term = {gene->weight, gene->from - (gene->from > bias)};
            if (gene->from == bias)
                from_bias = gene;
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
