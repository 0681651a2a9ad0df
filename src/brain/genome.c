#include "brain/genome.h"

#include "brain/layers.h"
#include "brain/links.h"
#include "core/hash.h"
#include "core/memory.h"

#include <math.h>

/* Links are hashed as they lie in memory. */
_Static_assert(sizeof(sk_link) == 24 && sizeof(sk_genome) == 48, "a genome has no padding");

sk_genome *sk_genome_blank(int inputs, int outputs, int links) {
    sk_genome *genome = sk_alloc(sk_genome_bytes_with(links), 1);
    *genome = (sk_genome){.inputs = inputs, .outputs = outputs, .link_count = links};
    return genome;
}

sk_genome *sk_genome_full(int inputs, int outputs) {
    sk_genome *genome = sk_genome_blank(inputs, outputs, (inputs + 1) * outputs);
    sk_link *link = genome->links;
    for (int to = inputs + 1; to <= inputs + outputs; to++)
        for (int from = 0; from <= inputs; from++)
            *link++ = (sk_link){.to = (sk_node)to, .from = (sk_node)from, .enabled = true};
    return genome;
}

sk_genome *sk_genome_copy(const sk_genome *genome) {
    return sk_copy(genome, sk_genome_bytes(genome));
}

sk_genome *sk_genome_with_links(const sk_genome *genome) {
    sk_genome *copy = sk_resize(NULL, sk_genome_bytes_with(genome->link_count), 1);
    *copy = *genome;
    copy->shape = NULL;
    for (int i = 0; i < genome->link_count; i++) copy->links[i] = sk_genome_link(genome, i);
    return copy;
}

enum { UNSEEN, OPEN, CLOSED };

/* Walks upstream from the node whose links start at `first`. True on meeting a cycle. */
static bool meets_cycle(const sk_genome *genome, int first, char *state) {
    if (first == SK_NONE || state[first] == CLOSED) return false;
    if (state[first] == OPEN) return true;
    state[first] = OPEN;
    for (int i = first; i < genome->link_count && genome->links[i].to == genome->links[first].to; i++) {
        sk_node from = genome->links[i].from;
        if (sk_genome_is_hidden(genome, from) &&
            meets_cycle(genome, sk_genome_first_into(genome, from), state))
            return true;
    }
    state[first] = CLOSED;
    return false;
}

static const char *link_fault(const sk_genome *genome, int index) {
    const sk_link *link = &genome->links[index];
    if (index && sk_link_order(link - 1, link) >= 0) return "a link is repeated or out of order";
    if (!(fabsf(link->weight) <= SK_MOST_WEIGHT)) return "a weight is not between -1024 and 1024";
    if (link->to > SK_EXACT_MASK || link->from > SK_EXACT_MASK) return "a node's id is 2^53 or more";
    if (link->to <= (sk_node)genome->inputs) return "a link leads into an input";
    if (!sk_genome_is_hidden(genome, link->from)) return NULL;
    return sk_genome_first_into(genome, link->from) == SK_NONE ? "a hidden node has no link into it" : NULL;
}

/* Counts the hidden nodes, and says why the genome is unsound for any brain, if it is. */
static const char *inspect(sk_genome *genome) {
    const char *fault = NULL;
    for (int i = 0; i < genome->link_count && !fault; i++) {
        fault = link_fault(genome, i);
        genome->hidden += sk_genome_starts_hidden_node(genome, i);
    }
    return !fault && genome->hidden > SK_MOST_HIDDEN ? "it has more than 1000 hidden nodes" : fault;
}

/* Why a sound genome needs a recurrent brain, if it does. */
static const char *loop_fault(const sk_genome *genome) {
    for (const sk_link *link = genome->links; link < genome->links + genome->link_count; link++)
        if (link->from > (sk_node)genome->inputs && !sk_genome_is_hidden(genome, link->from))
            return "a link leaves an output";
    if (!genome->hidden) return NULL;
    const char *fault = NULL;
    char *state = SK_NEW(char, genome->link_count);
    for (int i = 0; i < genome->link_count && !fault; i++)
        if (sk_genome_starts_hidden_node(genome, i) && meets_cycle(genome, i, state))
            fault = "its links form a cycle";
    free(state);
    return fault;
}

static int by_link_order(const void *a, const void *b) {
    return sk_link_order(a, b);
}

sk_genome *sk_genome_from_links(int inputs, int outputs, const sk_link *links, int count, bool may_loop,
                                const char **fault) {
    sk_genome *genome = sk_genome_blank(inputs, outputs, count);
    if (count) memcpy(genome->links, links, (size_t)count * sizeof *links);
    qsort(genome->links, (size_t)count, sizeof *links, by_link_order);
    if (!(*fault = inspect(genome)) && (may_loop || !(*fault = loop_fault(genome)))) return genome;
    free(genome);
    return NULL;
}

enum { COUNT_BYTES = sizeof(sk_genome) - offsetof(sk_genome, inputs) };

/* The three words of a flat genome's link, which is enabled and was born in generation 0. */
SK_RULE void put_link(uint64_t *words, const sk_genome *genome, int index) {
    const sk_link *link = genome->shape->wiring->links + index;
    const int at = index - genome->shape->output_links;
    words[0] = link->to;
    words[1] = link->from;
    words[2] = UINT64_C(1) << 63 | sk_bits(sk_genome_weights(genome)[at < 0 ? at + genome->link_count : at]);
}

/* The bytes from `inputs` on, as they would lie if the genome had its links. Four links fill three blocks. */
static uint64_t hash_flat(uint64_t hash, const sk_genome *genome) {
    enum { AHEAD = COUNT_BYTES / 8, WORDS = 12 };
    sk_hashing hashing = sk_hashing_begin(hash);
    uint64_t ahead[AHEAD];
    memcpy(ahead, (const char *)genome + offsetof(sk_genome, inputs), COUNT_BYTES);
    int link = 0;
    for (; link + 4 <= genome->link_count; link += 4) {
        uint64_t words[AHEAD + WORDS];
        for (int i = 0; i < AHEAD; i++) words[i] = ahead[i];
        SK_UNROLL
        for (int i = 0; i < 4; i++) put_link(words + AHEAD + (ptrdiff_t)3 * i, genome, link + i);
#pragma GCC unroll 12
        for (size_t i = 0; i < WORDS; i++) sk_hashing_add_word(&hashing, i % 4, words[i]);
        for (int i = 0; i < AHEAD; i++) ahead[i] = words[WORDS + i];
    }
    uint64_t last[AHEAD + WORDS], *end = last + AHEAD;
    memcpy(last, ahead, sizeof ahead);
    for (; link < genome->link_count; link++, end += 3) put_link(end, genome, link);
    return sk_hashing_end(hashing, last, (size_t)(end - last) * sizeof *end);
}

uint64_t sk_genome_hash(const sk_genome *genome) {
    const sk_heritage *more = &genome->heritage;
    const uint64_t hash = more->depth || more->trait_count ? sk_hash_bytes(0, more, sizeof *more) : 0;
    if (sk_genome_is_vector(genome))
        return sk_hash_bytes(hash, sk_genome_weights(genome), (size_t)genome->link_count * sizeof(float));
    if (genome->shape) return hash_flat(hash, genome);
    return sk_hash_bytes(hash, (const char *)genome + offsetof(sk_genome, inputs),
                         COUNT_BYTES + (size_t)genome->link_count * sizeof(sk_link));
}

bool sk_genome_fits(const sk_genome *genome, const sk_form *form) {
    bool fits = genome->inputs == form->inputs && genome->outputs == form->outputs &&
                genome->heritage.trait_count == form->trait_count && genome->heritage.depth >= 0;
    for (int t = 0; t < form->trait_count; t++) fits &= genome->heritage.traits[t] < form->traits[t].levels;
    if (form->layers.count || genome->shape) return fits && genome->shape == sk_layers_shape(form);
    return fits && (form->memory ? genome->outputs + genome->hidden <= form->memory : !loop_fault(genome));
}

/* Seven bits a byte, lowest first: most links then take seven bytes in all. */
enum { LEAST_LINK_BYTES = 7, MOST_LINK_BYTES = 25 };

static char *put_number(char *at, uint64_t number) {
    for (; number >= 128; number >>= 7) *at++ = (char)(number | 128);
    *at = (char)number;
    return at + 1;
}

static uint64_t get_number(sk_cursor *bytes) {
    uint64_t number = 0;
    for (int shift = 0; shift < 56 && bytes->left; shift += 7) {
        uint8_t byte = (uint8_t)*bytes->data++;
        bytes->left--;
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) return number;
    }
    bytes->failed = true;
    return 0;
}

/* A count below 0 marks a flat genome, of which only the weights follow. */
void sk_genome_pack(const sk_genome *genome, sk_buffer *bytes) {
    const int count = genome->shape ? -genome->link_count : genome->link_count;
    SK_PUT(bytes, count);
    SK_PUT(bytes, genome->heritage.depth);
    sk_buffer_put(bytes, genome->heritage.traits, (size_t)genome->heritage.trait_count);
    if (genome->shape) {
        sk_buffer_put(bytes, sk_genome_weights(genome), (size_t)genome->link_count * sizeof(float));
        return;
    }
    char *at = sk_buffer_grow(bytes, (size_t)genome->link_count * MOST_LINK_BYTES);
    for (int i = 0; i < genome->link_count; i++) {
        const sk_link link = sk_genome_link(genome, i);
        at = put_number(put_number(put_number(at, link.to), link.from),
                        (uint64_t)link.born << 1 | link.enabled);
        at = (char *)memcpy(at, &link.weight, sizeof link.weight) + sizeof link.weight;
    }
    bytes->size = (size_t)(at - bytes->data);
}

static bool unpack_weights(sk_cursor *bytes, const sk_form *form, sk_genome **genome) {
    float *weights = sk_genome_weights(*genome = sk_layers_genome(form));
    bool sound = true;
    sk_cursor_get(bytes, weights, (size_t)form->layers.weights * sizeof *weights);
    for (int w = 0; w < form->layers.weights; w++) sound &= fabsf(weights[w]) <= SK_MOST_WEIGHT;
    return sound;
}

/* Older runs also stored their layers as links. */
static bool unpack_links(sk_cursor *bytes, const sk_form *form, int count, sk_genome **genome) {
    if (count < 0 || (size_t)count > bytes->left / LEAST_LINK_BYTES) return false;
    *genome = sk_genome_blank(form->inputs, form->outputs, count);
    for (sk_link *link = (*genome)->links; link < (*genome)->links + count; link++) {
        link->to = get_number(bytes);
        link->from = get_number(bytes);
        uint64_t history = get_number(bytes);
        link->born = history >> 1 & INT32_MAX;
        link->enabled = history & 1;
        SK_GET(bytes, link->weight);
    }
    return form->layers.count ? sk_layers_flatten(genome, form) : !inspect(*genome);
}

sk_genome *sk_genome_unpack(sk_cursor *bytes, const sk_form *form) {
    sk_heritage heritage = {.trait_count = form->trait_count};
    sk_genome *genome = NULL;
    int count;
    SK_GET(bytes, count);
    SK_GET(bytes, heritage.depth);
    sk_cursor_get(bytes, heritage.traits, (size_t)form->trait_count);
    const bool sound = !bytes->failed &&
                       (count && count == -form->layers.weights ? unpack_weights(bytes, form, &genome)
                                                                : unpack_links(bytes, form, count, &genome));
    if (sound) genome->heritage = heritage;
    if (sound && !bytes->failed && sk_genome_fits(genome, form)) return genome;
    bytes->failed = true;
    free(genome);
    return NULL;
}
