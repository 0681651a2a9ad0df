/* A genome as stored runs have it: its hash, and its packed bytes. Both are of links, with the nodes' ids. */
#include "brain/layers.h"
#include "core/hash.h"
#include "core/memory.h"

#include <math.h>

_Static_assert(sizeof(sk_gene) == 12 && sizeof(sk_genome) == 48, "a genome has no padding");

enum { COUNT_BYTES = sizeof(sk_genome) - offsetof(sk_genome, inputs) };

/* A link's three words, as an sk_link would hold them. A flat genome's ids are its numbers, and its links are
 * enabled and were born in generation 0. */
SK_RULE void put_link(uint64_t *words, const sk_genome *genome, int index, bool is_flat) {
    if (is_flat) {
        const sk_gene *gene = genome->shape->wiring->genes + index;
        const int at = index - genome->shape->output_links;
        words[0] = gene->to;
        words[1] = gene->from;
        words[2] =
            UINT64_C(1) << 63 | sk_bits(sk_genome_weights(genome)[at < 0 ? at + genome->link_count : at]);
        return;
    }
    const sk_gene *gene = genome->genes + index;
    words[0] = sk_genome_id(genome, gene->to);
    words[1] = sk_genome_id(genome, gene->from);
    memcpy(&words[2], (const char *)gene + offsetof(sk_gene, weight), sizeof *words);
}

/* The counts from `inputs` on, and then the links. Four links fill three blocks. */
SK_RULE uint64_t hash_links(uint64_t hash, const sk_genome *genome, bool is_flat) {
    enum { AHEAD = COUNT_BYTES / 8, WORDS = 12 };
    sk_hashing hashing = sk_hashing_begin(hash);
    uint64_t ahead[AHEAD];
    memcpy(ahead, (const char *)genome + offsetof(sk_genome, inputs), COUNT_BYTES);
    int link = 0;
    for (; link + 4 <= genome->link_count; link += 4) {
        uint64_t words[AHEAD + WORDS];
        for (int i = 0; i < AHEAD; i++) words[i] = ahead[i];
        SK_UNROLL
        for (int i = 0; i < 4; i++) put_link(words + AHEAD + (ptrdiff_t)3 * i, genome, link + i, is_flat);
#pragma GCC unroll 12
        for (size_t i = 0; i < WORDS; i++) sk_hashing_add_word(&hashing, i % 4, words[i]);
        for (int i = 0; i < AHEAD; i++) ahead[i] = words[WORDS + i];
    }
    uint64_t last[AHEAD + WORDS], *end = last + AHEAD;
    memcpy(last, ahead, sizeof ahead);
    for (; link < genome->link_count; link++, end += 3) put_link(end, genome, link, is_flat);
    return sk_hashing_end(hashing, last, (size_t)(end - last) * sizeof *end);
}

uint64_t sk_genome_hash(const sk_genome *genome) {
    const sk_heritage *more = &genome->heritage;
    const uint64_t hash = more->depth || more->trait_count ? sk_hash_bytes(0, more, sizeof *more) : 0;
    if (sk_genome_is_vector(genome))
        return sk_hash_bytes(hash, sk_genome_weights(genome), (size_t)genome->link_count * sizeof(float));
    return genome->shape ? hash_links(hash, genome, true) : hash_links(hash, genome, false);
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
    sk_link *links = sk_resize(NULL, (size_t)count, sizeof *links);
    for (sk_link *link = links; link < links + count; link++) {
        link->to = get_number(bytes);
        link->from = get_number(bytes);
        uint64_t history = get_number(bytes);
        link->born = history >> 1 & INT32_MAX;
        link->enabled = history & 1;
        SK_GET(bytes, link->weight);
    }
    const char *fault;
    *genome = sk_genome_from_sorted_links(form->inputs, form->outputs, links, count, &fault);
    free(links);
    return *genome && (!form->layers.count || sk_layers_flatten(genome, form));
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
