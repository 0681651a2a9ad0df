/* The rows of /archive and /journal while they wait to be written. In a file, each word of an island's bytes
 * is a row with the generation and the island, which doubles its size. In memory an entry is only its first
 * row, whose word is the size, followed by the bytes, padded to whole words. */
#ifndef SK_IO_PACKED_H
#define SK_IO_PACKED_H

#include "core/buffer.h"

typedef struct {
    int32_t generation, island;
    uint64_t word;
} sk_archive_row;

/* The entry's bytes are appended between these two calls. The first returns the second's `start`. */
size_t sk_packed_begin(sk_buffer *entries, int generation, int island);
void sk_packed_end(sk_buffer *entries, size_t start);

/* The rows that an entry makes, and the bytes that it takes with its first row. */
static inline int64_t sk_packed_rows(const sk_archive_row *entry) {
    return 1 + (int64_t)((entry->word + 7) / 8);
}
static inline size_t sk_packed_size(const sk_archive_row *entry) {
    return sizeof *entry + SK_ROUND_UP(entry->word, 8);
}

/* A place among the rows of some entries. */
typedef struct {
    const sk_archive_row *entry;
    int64_t row;
} sk_packed_place;

/* Makes the next `count` rows, and moves the place past them. */
void sk_packed_take(sk_packed_place *place, sk_archive_row *rows, int64_t count);
/* Removes the entries of that generation and of any later one. */
void sk_packed_drop_from(sk_buffer *entries, int generation);

#endif
