/* Lays listed pairs out in vectors, for the rules. A vector's come from all along the list, so that they
 * seldom add to the same lane. */
#ifndef SK_CPU_PAIRS_H
#define SK_CPU_PAIRS_H

#include "cpu/listing.h"
#include "world/pairs.h"

/* The vectors start `memory`, and this returns their end. looks: by lane, or NULL where the rules need none.
 */
static __attribute__((noinline)) sk_neighbour *sk_pairs_lay_out(sk_buffer *listed, int count,
                                                                const sk_looker *looks, sk_buffer *memory) {
    const int vectors = (count + SK_WIDTH - 1) / SK_WIDTH;
    sk_packed *pairs = sk_room_for_pairs(listed, count);
    sk_neighbour *rows = sk_room_for(memory, (size_t)(vectors + 1) * sizeof *rows);
    _Alignas(64) int apart[SK_WIDTH];
    for (int i = 0; i < SK_WIDTH; i++) {
        pairs[count + i] = (sk_packed){0, 0, (uint32_t)SK_NONE, 0};
        apart[i] = i * vectors * (int)sizeof *pairs;
    }
    for (const sk_packed *end = pairs + vectors; pairs < end; pairs++, rows++) {
        _Alignas(64) int offsets[SK_WIDTH];
        sk_floats words[4];
        sk_gather_records(pairs, apart, words);
        sk_store(rows->dx, (sk_ints)words[0]);
        sk_store(rows->dy, (sk_ints)words[1]);
        sk_store(rows->slot, (sk_ints)words[2]);
        sk_store(rows->lane, (sk_ints)words[3]);
        if (!looks) continue;
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < SK_WIDTH; i++) offsets[i] = (int)(pairs[i * vectors][3] * sizeof *looks);
        sk_gather_records(looks, offsets, words);
        sk_store(rows->facing_x, (sk_ints)words[0]);
        sk_store(rows->facing_y, (sk_ints)words[1]);
        sk_store(rows->sight2, (sk_ints)words[2]);
        sk_store(rows->per_sight, (sk_ints)words[3]);
    }
    return rows;
}

#endif
