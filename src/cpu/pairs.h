/* Lays listed pairs out in vectors, for the rules. */
#ifndef SK_CPU_PAIRS_H
#define SK_CPU_PAIRS_H

#include "cpu/listing.h"
#include "world/pairs.h"

/* The vectors start `memory`, and this returns their end. looks: by lane, or NULL where the rules need none.
 */
static __attribute__((noinline)) sk_neighbour *sk_pairs_lay_out(sk_buffer *listed, int count,
                                                                const sk_looker *looks, sk_buffer *memory) {
    sk_packed *pairs = sk_room_for_pairs(listed, count);
    sk_neighbour *rows = sk_room_for(memory, (size_t)(count / SK_WIDTH + 1) * sizeof *rows);
    for (int i = 0; i < SK_WIDTH; i++) pairs[count + i] = (sk_packed){0, 0, (uint32_t)SK_NONE, 0};
    for (const sk_packed *end = pairs + count; pairs < end; pairs += SK_WIDTH, rows++) {
        _Alignas(64) int offsets[SK_WIDTH];
        sk_floats words[4];
        SK_UNROLL
        for (int n = 0; n < 4; n++) words[n] = (sk_floats)sk_load(pairs + n * SK_WIDTH / 4);
        sk_transpose_fours(words);
        sk_store(rows->dx, (sk_ints)words[0]);
        sk_store(rows->dy, (sk_ints)words[1]);
        sk_store(rows->slot, (sk_ints)words[2]);
        sk_store(rows->lane, (sk_ints)words[3]);
        if (!looks) continue;
#pragma GCC unroll 16
        for (int i = 0; i < SK_WIDTH; i++) /* in the order that the transposing gave them */
            offsets[i] = (int)(pairs[i % 4 * (SK_WIDTH / 4) + i / 4][3] * sizeof *looks);
        sk_gather_records(looks, offsets, words);
        sk_store(rows->facing_x, (sk_ints)words[0]);
        sk_store(rows->facing_y, (sk_ints)words[1]);
        sk_store(rows->sight2, (sk_ints)words[2]);
        sk_store(rows->per_sight, (sk_ints)words[3]);
    }
    return rows;
}

#endif
