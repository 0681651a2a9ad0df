/* Searching and editing a genome's links, on the host or on a device. Nodes go by their numbers. */
#ifndef SK_BRAIN_LINKS_H
#define SK_BRAIN_LINKS_H

#include "brain/genome.h"
#include "core/hash.h"
#include "core/memory.h"

/* Room for a walk through one genome's nodes. It need not be cleared. */
typedef struct {
    int firsts[SK_MOST_HIDDEN], path[SK_MOST_HIDDEN + 1];
    int ends[SK_MOST_HIDDEN + SK_MOST_OUTPUTS + 1];
    uint16_t order[SK_MOST_HIDDEN], numbers[SK_MOST_INPUTS + 1 + SK_MOST_OUTPUTS + SK_MOST_HIDDEN];
} sk_walk;

/* Genes are sorted by this. */
SK_RULE uint32_t sk_gene_key(const sk_gene *gene) {
    return (uint32_t)gene->to << 16 | gene->from;
}

/* The index of the first link at or after (to, from) in the genome's order. */
SK_RULE int sk_genome_seek(const sk_genome *genome, int from, int to) {
    const sk_gene *genes = sk_genome_wiring(genome)->genes, *low = genes;
    const uint32_t key = (uint32_t)to << 16 | (uint32_t)from;
    for (int count = genome->link_count; count; count /= 2) /* with no branch to mispredict */
        low += sk_gene_key(low + count / 2) < key ? count - count / 2 : 0;
    return (int)(low - genes);
}

SK_RULE bool sk_genome_has_link(const sk_genome *genome, int from, int to) {
    const int at = sk_genome_seek(genome, from, to);
    const sk_gene *gene = sk_genome_wiring(genome)->genes + at;
    return at < genome->link_count && gene->to == to && gene->from == from;
}

/* How many of the hidden nodes have a lower id. */
SK_RULE int sk_genome_seek_id(const sk_genome *genome, sk_node id) {
    const sk_node *ids = sk_genome_hidden_ids(genome);
    int low = 0;
    for (int count = genome->hidden; count; count /= 2)
        low += ids[low + count / 2] < id ? count - count / 2 : 0;
    return low;
}

/* The number of the node with that id, or SK_NONE. */
SK_RULE int sk_genome_number(const sk_genome *genome, sk_node id) {
    if (!sk_genome_is_hidden(genome, id)) return (int)id;
    const int at = sk_genome_seek_id(genome, id);
    return at < genome->hidden && sk_genome_hidden_ids(genome)[at] == id ? sk_genome_fixed_nodes(genome) + at
                                                                         : SK_NONE;
}

/* The rest need a genome that is not flat. */

/* Where the links into `node` start, or SK_NONE. Every hidden node has some. */
SK_RULE int sk_genome_first_into(const sk_genome *genome, int node) {
    const int at = sk_genome_seek(genome, 0, node);
    return at < genome->link_count && genome->genes[at].to == node ? at : SK_NONE;
}

/* Numbers the nodes of `theirs` so that the two genomes' links can be compared. A node that is n in `ours`
 * gets 2 n + 1, and any other gets the even number that keeps the order. numbers: (the nodes of `theirs`). */
SK_RULE void sk_genome_align(const sk_genome *ours, const sk_genome *theirs, uint16_t *numbers) {
    const sk_node *own = sk_genome_hidden_ids(ours), *other = sk_genome_hidden_ids(theirs);
    const int fixed = sk_genome_fixed_nodes(ours);
    for (int node = 0; node < fixed; node++) numbers[node] = (uint16_t)(2 * node + 1);
    for (int at = 0, h = 0; h < theirs->hidden; h++) {
        while (at < ours->hidden && own[at] < other[h]) at++;
        const int is_shared = at < ours->hidden && own[at] == other[h];
        numbers[fixed + h] = (uint16_t)(2 * (fixed + at) + is_shared);
        at += is_shared;
    }
}

/* The keys of the genes of two aligned genomes. Two links are the same where these are equal. */
SK_RULE uint32_t sk_our_key(const sk_gene *gene) {
    return 2 * sk_gene_key(gene) + 0x10001;
}
SK_RULE uint32_t sk_their_key(const sk_gene *gene, const uint16_t *numbers) {
    return (uint32_t)numbers[gene->to] << 16 | numbers[gene->from];
}

/* Whether any path, over disabled links too, leads from a hidden node to another node. It uses the walk's
 * `path`. */
SK_RULE bool sk_genome_reaches(const sk_genome *genome, int from, int to, sk_walk *walk) {
    const sk_gene *end = genome->genes + genome->link_count;
    const int fixed = sk_genome_fixed_nodes(genome);
    int *found = walk->path, count = 1; /* the nodes upstream of `to` */
    if (from == to) return true;
    found[0] = to;
    for (int next = 0; next < count; next++)
        for (const sk_gene *gene = genome->genes + sk_genome_seek(genome, fixed, found[next]);
             gene < end && gene->to == found[next]; gene++) {
            if (gene->from == from) return true;
            int known = 0;
            while (known < count && found[known] != gene->from) known++;
            if (known == count) found[count++] = gene->from;
        }
    return false;
}

/* Moves the ids, which lie at `ids`, to where the genome's count of links now puts them. */
SK_RULE void sk_genome_move_ids(sk_genome *genome, const sk_node *ids) {
    sk_node *to = sk_genome_hidden_ids(genome);
    for (int h = 0; to < ids && h < genome->hidden; h++) to[h] = ids[h];
    for (int h = genome->hidden; to > ids && h--;) to[h] = ids[h];
    if (genome->link_count % 2) memset(genome->genes + genome->link_count, 0, sizeof(uint32_t));
}

/* On the host the genome may move. On a device it must already have the room. */
SK_RULE sk_genome *sk_genome_make_room(sk_genome *genome, int links, int hidden) {
#ifndef __CUDACC__
    genome = sk_resize(genome, sk_genome_bytes_with(genome->link_count + links, genome->hidden + hidden), 1);
#endif
    return genome;
}

/* Adds an enabled link to a genome that has room for it. The link must be new and keep the genome sound. */
SK_RULE void sk_genome_add_link(sk_genome *genome, int from, int to, float weight, int generation) {
    const sk_gene gene = {(uint16_t)from, (uint16_t)to, weight, (uint32_t)generation & INT32_MAX, true};
    const sk_node *ids = sk_genome_hidden_ids(genome);
    const int at = sk_genome_seek(genome, from, to), last = genome->link_count++;
    sk_genome_move_ids(genome, ids);
    for (ptrdiff_t i = last; i > at; i--) genome->genes[i] = genome->genes[i - 1];
    genome->genes[at] = gene;
}

/* Adds `by` to the number of every node from `first` on. */
SK_RULE void sk_genome_renumber(sk_genome *genome, int first, int by) {
    for (sk_gene *gene = genome->genes; gene < genome->genes + genome->link_count; gene++) {
        gene->from = (uint16_t)(gene->from + (gene->from >= first ? by : 0));
        gene->to = (uint16_t)(gene->to + (gene->to >= first ? by : 0));
    }
}

/* Disables a link and bridges it with a new node: weight 1 in, the old weight out. */
SK_RULE sk_genome *sk_genome_split(sk_genome *genome, int link, int generation) {
    const sk_link old = sk_genome_link(genome, link);
    sk_node id;
    uint64_t splits = 0; /* a link that was enabled again can be split again */
    do id = sk_hash(sk_hash(sk_hash(0, old.from), old.to), splits++) & SK_EXACT_MASK;
    while (sk_genome_number(genome, id) != SK_NONE);
    genome = sk_genome_make_room(genome, 2, 1);
    sk_node *ids = sk_genome_hidden_ids(genome);
    const int at = sk_genome_seek_id(genome, id), node = sk_genome_fixed_nodes(genome) + at;
    for (int h = genome->hidden++; h > at; h--) ids[h] = ids[h - 1];
    ids[at] = id;
    sk_genome_renumber(genome, node, 1);
    genome->genes[link].enabled = false;
    const sk_gene bridged = genome->genes[link];
    sk_genome_add_link(genome, bridged.from, node, 1, generation);
    sk_genome_add_link(genome, node, bridged.to, bridged.weight, generation);
    return genome;
}

SK_RULE bool sk_genome_is_source(const sk_genome *genome, int node) {
    for (int i = 0; i < genome->link_count; i++)
        if (genome->genes[i].from == node && genome->genes[i].to != node) return true;
    return false;
}

SK_RULE bool sk_genome_cuts_off(const sk_genome *genome, const sk_gene *gene) {
    return (sk_genome_is_hidden(genome, gene->from) && sk_genome_first_into(genome, gene->from) == SK_NONE) ||
           (sk_genome_is_hidden(genome, gene->to) && !sk_genome_is_source(genome, gene->to));
}

/* It leaves the ids where they were. */
SK_RULE void sk_genome_take_out(sk_genome *genome, int first, int count) {
    const int left = genome->link_count -= count;
    for (ptrdiff_t i = first; i < left; i++) genome->genes[i] = genome->genes[i + count];
}

/* Removes some links that lie together, and then each hidden node that has none left into it or out of it. */
SK_RULE void sk_genome_delete(sk_genome *genome, int first, int count) {
    sk_node *ids = sk_genome_hidden_ids(genome);
    sk_genome_take_out(genome, first, count);
    for (int before = SK_NONE; before != genome->link_count;) {
        before = genome->link_count;
        for (int i = before; i--;)
            if (sk_genome_cuts_off(genome, &genome->genes[i])) sk_genome_take_out(genome, i, 1);
    }
    const int hidden = genome->hidden;
    genome->hidden = 0;
    for (int h = 0; h < hidden; h++) {
        if (sk_genome_first_into(genome, sk_genome_nodes(genome)) == SK_NONE)
            sk_genome_renumber(genome, sk_genome_nodes(genome), -1);
        else
            ids[genome->hidden++] = ids[h];
    }
    sk_genome_move_ids(genome, ids);
}

#endif
