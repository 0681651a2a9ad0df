/* A genome whose genes need no coordination between islands.
 *
 * Nodes are numbered inputs first, then the bias, then the outputs, and then the hidden nodes by ascending
 * id. A hidden node's id is a hash of the link that it split, so the same split gives the same node on any
 * island. Any other node's id is its number. A link is its (from, to) pair. Unless its brain is recurrent, a
 * genome's links, disabled ones included, never form a cycle, and none leaves an output.
 *
 * A genome of layers is flat: it holds only an array of weights, and shares its links with all of its shape
 * (layers.h). It is recorded and exported as if it had them, and hashed so too unless it is a vector. */
#ifndef SK_BRAIN_GENOME_H
#define SK_BRAIN_GENOME_H

#include "brain/network.h"
#include "core/buffer.h"

typedef uint64_t sk_node; /* below 2^53, so that doubles hold it */

enum { SK_MOST_NODES = INT16_MAX };

/* A link as files and digests have it: between the ids of two nodes. */
typedef struct {
    sk_node to, from;
    float weight;
    uint32_t born : 31; /* generation */
    uint32_t enabled : 1;
} sk_link;

/* A link as a genome holds it, in half the room: between the numbers of two nodes. */
typedef struct {
    uint16_t from, to;
    float weight;
    uint32_t born : 31;
    uint32_t enabled : 1;
} sk_gene;

/* What is inherited beside the brain. */
typedef struct {
    int depth; /* births since its founder; counted only where something fades with them */
    int trait_count;
    uint8_t traits[SK_MOST_TRAITS]; /* levels */
} sk_heritage;

/* What all flat genomes of one geometry have in common. It lasts as long as the process. */
typedef struct {
    const struct sk_genome *wiring; /* their links, with weights of 0 */
    int output_links;               /* these come first among the links, and last among the weights */
} sk_shape;

/* One allocation, released with free(). Functions that add links may move it. */
typedef struct sk_genome {
    const sk_shape *shape; /* NULL unless it is flat */
    sk_heritage heritage;
    int inputs, outputs; /* inputs do not count the bias */
    int hidden;
    int link_count;
    /* Sorted by (to, from), and followed by the hidden nodes' ids. A flat genome has an sk_network here
     * instead. */
    sk_gene genes[];
} sk_genome;

/* A flat genome holds its network, and so needs no compiling. */
SK_RULE const sk_network *sk_genome_network(const sk_genome *flat) {
    return (const sk_network *)(const void *)flat->genes;
}
/* (link_count), in the order of evaluation. */
SK_RULE float *sk_genome_weights(const sk_genome *flat) {
    return (float *)sk_network_weights(sk_genome_network(flat));
}

/* A vector is a flat genome with no inputs. */
static inline bool sk_genome_is_vector(const sk_genome *genome) {
    return genome->shape && !genome->inputs;
}

SK_RULE int sk_genome_fixed_nodes(const sk_genome *genome) {
    return genome->inputs + 1 + genome->outputs;
}
SK_RULE int sk_genome_nodes(const sk_genome *genome) {
    return sk_genome_fixed_nodes(genome) + genome->hidden;
}
SK_RULE bool sk_genome_is_hidden(const sk_genome *genome, sk_node node) {
    return node >= (sk_node)sk_genome_fixed_nodes(genome);
}

/* Of a genome that is not flat. */
SK_RULE size_t sk_genome_bytes_with(int links, int hidden) {
    return sizeof(sk_genome) + SK_ROUND_UP((size_t)links * sizeof(sk_gene), sizeof(sk_node)) +
           (size_t)hidden * sizeof(sk_node);
}

/* The rest serve any genome, flat or not. */
SK_RULE size_t sk_genome_bytes(const sk_genome *genome) {
    return genome->shape ? sizeof *genome + (size_t)sk_genome_network(genome)->bytes
                         : sk_genome_bytes_with(genome->link_count, genome->hidden);
}
SK_RULE const sk_genome *sk_genome_wiring(const sk_genome *genome) {
    return genome->shape ? genome->shape->wiring : genome;
}
/* (hidden), ascending. */
SK_RULE sk_node *sk_genome_hidden_ids(const sk_genome *genome) {
    return (sk_node *)((char *)sk_genome_wiring(genome) + sk_genome_bytes_with(genome->link_count, 0));
}
SK_RULE sk_node sk_genome_id(const sk_genome *genome, int node) {
    const int fixed = sk_genome_fixed_nodes(genome);
    return node < fixed ? (sk_node)node : sk_genome_hidden_ids(genome)[node - fixed];
}
SK_RULE float *sk_genome_weight(const sk_genome *genome, int link) {
    if (!genome->shape) return (float *)&genome->genes[link].weight;
    const int at = link - genome->shape->output_links;
    return sk_genome_weights(genome) + (at < 0 ? at + genome->link_count : at);
}
SK_RULE sk_link sk_genome_link(const sk_genome *genome, int index) {
    const sk_gene *gene = sk_genome_wiring(genome)->genes + index;
    const sk_link link = {sk_genome_id(genome, gene->to), sk_genome_id(genome, gene->from),
                          *sk_genome_weight(genome, index), gene->born, gene->enabled};
    return link;
}

SK_RULE int sk_link_order(const sk_link *a, const sk_link *b) {
    return a->to != b->to ? SK_ORDER(a->to, b->to) : SK_ORDER(a->from, b->from);
}

SK_RULE int sk_genome_enabled_links(const sk_genome *genome) {
    if (genome->shape) return genome->link_count;
    int count = 0;
    for (int i = 0; i < genome->link_count; i++) count += genome->genes[i].enabled;
    return count;
}

/* A genome whose links and ids are all zero. */
sk_genome *sk_genome_blank(int inputs, int outputs, int hidden, int links);
/* Every input and the bias linked to every output, with weights of 0. */
sk_genome *sk_genome_full(int inputs, int outputs);
sk_genome *sk_genome_copy(const sk_genome *genome);
/* A copy that has its own links, even if the genome is flat. */
sk_genome *sk_genome_with_links(const sk_genome *genome);
/* From links in any order. NULL, with the cause in *fault, unless they make a sound genome. */
sk_genome *sk_genome_from_links(int inputs, int outputs, const sk_link *links, int count, bool may_loop,
                                const char **fault);
/* The same from links in their order, which may loop. */
sk_genome *sk_genome_from_sorted_links(int inputs, int outputs, const sk_link *links, int count,
                                       const char **fault);

uint64_t sk_genome_hash(const sk_genome *genome);
void sk_genome_pack(const sk_genome *genome, sk_buffer *bytes);
/* NULL, with the cursor failed, unless the bytes are a sound genome of that form. */
sk_genome *sk_genome_unpack(sk_cursor *bytes, const sk_form *form);
/* Whether a sound genome has the form's inputs, outputs, layers and traits, and needs no more memory. Only a
 * flat genome fits layers. */
bool sk_genome_fits(const sk_genome *genome, const sk_form *form);

#endif
