#include "io/packed.h"

#include <string.h>

size_t sk_packed_begin(sk_buffer *entries, int generation, int island) {
    SK_PUT(entries, ((sk_archive_row){generation, island, 0}));
    return entries->size - sizeof(sk_archive_row);
}

void sk_packed_end(sk_buffer *entries, size_t start) {
    const size_t size = entries->size - start - sizeof(sk_archive_row), padding = -size % 8;
    memset(sk_buffer_grow(entries, padding), 0, padding);
    ((sk_archive_row *)(entries->data + start))->word = size;
}

void sk_packed_take(sk_packed_place *place, sk_archive_row *rows, int64_t count) {
    while (count) {
        const sk_archive_row entry = *place->entry;
        const char *words = (const char *)&place->entry->word;
        const int64_t end = SK_MIN(sk_packed_rows(&entry), place->row + count);
        for (int64_t row = place->row; row < end; row++, rows++) {
            *rows = entry;
            memcpy(&rows->word, words + row * 8, 8);
        }
        count -= end - place->row;
        place->row = end;
        if (end == sk_packed_rows(&entry))
            *place = (sk_packed_place){(const sk_archive_row *)(words + end * 8), 0};
    }
}

void sk_packed_drop_from(sk_buffer *entries, int generation) {
    size_t kept = 0;
    while (kept < entries->size && ((const sk_archive_row *)(entries->data + kept))->generation < generation)
        kept += sk_packed_size((const sk_archive_row *)(entries->data + kept));
    entries->size = kept;
}
