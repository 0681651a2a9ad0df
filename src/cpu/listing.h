/* Pairs as a search first lists them. A thing is (x, y, slot, 0) and a looker (x, y, 0, -lane), so that their
 * difference holds a whole pair. */
#ifndef SK_CPU_LISTING_H
#define SK_CPU_LISTING_H

#include "core/buffer.h"
#include "cpu/scan.h"

/* What was listed, for the lookers in lanes `first` to `end`. The pairs' lanes count from `first`. */
typedef struct {
    int first, end, count;
} sk_listing;

SK_RULE sk_packed sk_pack_looker(const sk_lookers *us, ptrdiff_t i, int first) {
    return (sk_packed){us->x[i], us->y[i], 0, (uint32_t)(first - i)};
}

/* At least this many bytes, on a cache line. What is already there is kept. */
SK_RULE void *sk_room_for(sk_buffer *memory, size_t bytes) {
    if (bytes > memory->size) sk_buffer_grow_aligned(memory, bytes - memory->size);
    return memory->data;
}

/* A vector's worth may be written past the last. */
SK_RULE sk_packed *sk_room_for_pairs(sk_buffer *memory, int count) {
    return sk_room_for(memory, (size_t)(count + SK_WIDTH) * sizeof(sk_packed));
}

#endif
