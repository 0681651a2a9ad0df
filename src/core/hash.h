/* A 64-bit hash for keys, gene ids, checksums and digests. It guards against accidents, not forgers. */
#ifndef SK_CORE_HASH_H
#define SK_CORE_HASH_H

#include "core/portable.h"

#include <string.h>

/* The largest whole number below which a double holds them all. */
#define SK_EXACT_MASK ((UINT64_C(1) << 53) - 1)

/* Folds one word into a hash, with SplitMix64's finaliser. Changing either input alone always
 * changes the result. */
SK_RULE uint64_t sk_hash(uint64_t hash, uint64_t word) {
    uint64_t z = hash * UINT64_C(0xd1342543de82ef95) + word + UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* Mixes 32 bits one to one, with MurmurHash3's finaliser. Unlike sk_hash, it vectorises. */
SK_RULE uint32_t sk_scramble(uint32_t word) {
    word = (word ^ word >> 16) * 0x85ebca6bu;
    word = (word ^ word >> 13) * 0xc2b2ae35u;
    return word ^ word >> 16;
}

static inline uint64_t sk_hash_real(uint64_t hash, double value) {
    uint64_t word;
    memcpy(&word, &value, sizeof word);
    return sk_hash(hash, word);
}

/* The hash of bytes that come in pieces. Four chains keep the multiplier busy. */
typedef struct {
    uint64_t start, lanes[4];
    size_t size;
} sk_hashing;

enum { SK_HASH_BLOCK = 32 };

static inline sk_hashing sk_hashing_begin(uint64_t hash) {
    const sk_hashing hashing = {hash, {hash, hash, hash, hash}, 0};
    return hashing;
}

/* Adds the word that is number `lane` in its block. */
static inline void sk_hashing_add_word(sk_hashing *hashing, size_t lane, uint64_t word) {
    const uint64_t z = (hashing->lanes[lane] ^ word) * UINT64_C(0xbf58476d1ce4e5b9);
    hashing->lanes[lane] = (z ^ z >> 29) + UINT64_C(0x9e3779b97f4a7c15);
    hashing->size += sizeof word;
}

/* `size` is a multiple of SK_HASH_BLOCK. */
static inline void sk_hashing_add(sk_hashing *hashing, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += SK_HASH_BLOCK)
        for (size_t i = 0; i < 4; i++) {
            uint64_t word;
            memcpy(&word, (const char *)data + at + i * sizeof word, sizeof word);
            sk_hashing_add_word(hashing, i, word);
        }
}

/* The last piece may have any size. */
static inline uint64_t sk_hashing_end(sk_hashing hashing, const void *data, size_t size) {
    const size_t total = hashing.size + size, whole = size - size % SK_HASH_BLOCK;
    uint64_t hash = hashing.start;
    sk_hashing_add(&hashing, data, whole);
    for (int i = 0; i < 4; i++) hash = sk_hash(hash, hashing.lanes[i]);
    for (size_t at = whole; at < size; at++) hash = sk_hash(hash, ((const unsigned char *)data)[at]);
    return sk_hash(hash, total);
}

static inline uint64_t sk_hash_bytes(uint64_t hash, const void *data, size_t size) {
    return sk_hashing_end(sk_hashing_begin(hash), data, size);
}

#endif
