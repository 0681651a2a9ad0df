/* Searching and editing a genome's links, on the host or on a device. */
#ifndef SK_BRAIN_LINKS_H
#define SK_BRAIN_LINKS_H

#include "brain/genome.h"
#include "core/hash.h"
#include "core/memory.h"

/* Room for a walk through one genome's hidden nodes. It need not be cleared. */
typedef struct {
    sk_node nodes[SK_MOST_HIDDEN];
    int path[SK_MOST_HIDDEN + 1];
    int ends[SK_MOST_HIDDEN + SK_MOST_OUTPUTS + 1];
} sk_walk;

/* The index of the first link at or after (to, from) in the genome's order. */
SK_RULE int sk_genome_seek(const sk_genome *genome, sk_node from, sk_node to) {
    if (genome->shape) genome = genome->shape->wiring;
    const sk_link *low = genome->links;
    for (int count = genome->link_count; count; count /= 2) { /* with no branch to mispredict */
        const sk_link *middle = low + count / 2;
        low += middle->to < to + (middle->from < from) ? count - count / 2 : 0;
    }
    return (int)(low - genome->links);
}

SK_RULE bool sk_genome_has_link(const sk_genome *genome, sk_node from, sk_node to) {
    if (genome->shape) genome = genome->shape->wiring;
    const int at = sk_genome_seek(genome, from, to);
    return at < genome->link_count && genome->links[at].to == to && genome->links[at].from == from;
}

/* Where the links into `node` start, or SK_NONE. Every hidden node has some. */
SK_RULE int sk_genome_first_into(const sk_genome *genome, sk_node node) {
    const int at = sk_genome_seek(genome, 0, node);
    return at < genome->link_count && genome->links[at].to == node ? at : SK_NONE;
}

SK_RULE bool sk_genome_starts_hidden_node(const sk_genome *genome, int link) {
    const sk_node to = genome->links[link].to;
    return sk_genome_is_hidden(genome, to) && (link == 0 || genome->links[link - 1].to != to);
}

/* Writes the `hidden` ids in ascending order. */
SK_RULE void sk_genome_hidden_nodes(const sk_genome *genome, sk_node *nodes) {
    if (genome->shape) genome = genome->shape->wiring;
    for (int i = 0; i < genome->link_count; i++)
        if (sk_genome_starts_hidden_node(genome, i)) *nodes++ = genome->links[i].to;
}

/* The rest need a genome that is not flat. */

/* Whether any path, over disabled links too, leads from a hidden node to another node. It uses the walk's
 * `path`. */
SK_RULE bool sk_genome_reaches(const sk_genome *genome, sk_node from, sk_node to, sk_walk *walk) {
    int *found = walk->path, count = 1; /* the first link into each node upstream of `to` */
    if (from == to) return true;
    found[0] = sk_genome_first_into(genome, to);
    for (int next = 0; next < count && found[0] != SK_NONE; next++) {
        const sk_link *first = genome->links + found[next], *end = genome->links + genome->link_count;
        for (const sk_link *link = first; link < end && link->to == first->to; link++) {
            if (link->from == from) return true;
            if (!sk_genome_is_hidden(genome, link->from)) continue;
            const int source = sk_genome_first_into(genome, link->from);
            int known = 0;
            while (known < count && found[known] != source) known++;
            if (known == count) found[count++] = source;
        }
    }
    return false;
}

/* The link must be new and keep the genome sound. On the host the genome may move. On a device the genome
 * must already have room for the link. */
SK_RULE sk_genome *sk_genome_add_link(sk_genome *genome, sk_link link) {
    const int at = sk_genome_seek(genome, link.from, link.to);
#ifndef __CUDACC__
    genome = sk_resize(genome, sk_genome_bytes_with(genome->link_count + 1), 1);
#endif
    for (ptrdiff_t i = genome->link_count++; i > at; i--) genome->links[i] = genome->links[i - 1];
    genome->links[at] = link;
    return genome;
}

/* An enabled link. */
SK_RULE sk_link sk_link_make(sk_node from, sk_node to, float weight, int generation) {
    const sk_link link = {to, from, weight, (uint32_t)generation & INT32_MAX, true};
    return link;
}

/* Disables a link and bridges it with a new node: weight 1 in, the old weight out. */
SK_RULE sk_genome *sk_genome_split(sk_genome *genome, int link, int generation) {
    const sk_link old = genome->links[link];
    sk_node node;
    uint64_t splits = 0; /* a link that was enabled again can be split again */
    do node = sk_hash(sk_hash(sk_hash(0, old.from), old.to), splits++) & SK_EXACT_MASK;
    while (!sk_genome_is_hidden(genome, node) || sk_genome_first_into(genome, node) != SK_NONE);
    genome->links[link].enabled = false;
    genome->hidden++;
    genome = sk_genome_add_link(genome, sk_link_make(old.from, node, 1, generation));
    return sk_genome_add_link(genome, sk_link_make(node, old.to, old.weight, generation));
}

SK_RULE bool sk_genome_is_source(const sk_genome *genome, sk_node node) {
    for (int i = 0; i < genome->link_count; i++)
        if (genome->links[i].from == node && genome->links[i].to != node) return true;
    return false;
}

SK_RULE bool sk_genome_cuts_off(const sk_genome *genome, const sk_link *link) {
    return (sk_genome_is_hidden(genome, link->from) && sk_genome_first_into(genome, link->from) == SK_NONE) ||
           (sk_genome_is_hidden(genome, link->to) && !sk_genome_is_source(genome, link->to));
}

SK_RULE void sk_genome_take_out(sk_genome *genome, int first, int count) {
    const int left = genome->link_count -= count;
    for (ptrdiff_t i = first; i < left; i++) genome->links[i] = genome->links[i + count];
}

/* Removes some links that lie together, and then each hidden node that has none left into it or out of it. */
SK_RULE void sk_genome_delete(sk_genome *genome, int first, int count) {
    sk_genome_take_out(genome, first, count);
    for (int before = SK_NONE; before != genome->link_count;) {
        before = genome->link_count;
        for (int i = before; i--;)
            if (sk_genome_cuts_off(genome, &genome->links[i])) sk_genome_take_out(genome, i, 1);
    }
    genome->hidden = 0;
    for (int i = 0; i < genome->link_count; i++) genome->hidden += sk_genome_starts_hidden_node(genome, i);
}

#endif
