/* What SK_EACH_NEIGHBOUR gives a rule: a vector of pairs, each of one of the block's creatures and a thing
 * near it. The pairs come in any order, and a creature may be in several at once. So a rule works on a
 * vector's pairs together, and then adds what it found to their creatures' lanes one by one. */
#ifndef SK_WORLD_PAIRS_H
#define SK_WORLD_PAIRS_H

#include "world/block.h"

typedef struct {
    int lane;        /* the creature's */
    int slot;        /* the thing's; SK_NONE where a vector is not full, but never in its first pair */
    uint32_t dx, dy; /* the thing's coordinates less the creature's */
} sk_pair;

/* How a pair's creature looks: known only in SK_ON_NEIGHBOURS, where the search was given its facing. */
typedef struct {
    sk_vector facing;
    float sight2, per_sight;
} sk_looker;

#if SK_WIDTH > 1
typedef struct {
    SK_LANES_ALIGNED uint32_t dx[SK_WIDTH];
    uint32_t dy[SK_WIDTH];
    int slot[SK_WIDTH], lane[SK_WIDTH];
    float facing_x[SK_WIDTH], facing_y[SK_WIDTH], sight2[SK_WIDTH], per_sight[SK_WIDTH];
} sk_neighbour;

SK_RULE sk_pair sk_pair_of(const sk_block *b, const sk_neighbour *other, ptrdiff_t i) {
    (void)b;
    return (sk_pair){other->lane[i], other->slot[i], other->dx[i], other->dy[i]};
}

SK_RULE sk_looker sk_looker_of(const sk_block *b, sk_facing rows, const sk_neighbour *other, ptrdiff_t i) {
    (void)b, (void)rows;
    return (sk_looker){{other->facing_x[i], other->facing_y[i]}, other->sight2[i], other->per_sight[i]};
}
#else
typedef struct {
    uint32_t x[1], y[1];
    int slot[1];
} sk_neighbour;

SK_RULE sk_pair sk_pair_of(const sk_block *b, const sk_neighbour *other, ptrdiff_t i) {
    const sk_pair pair = {0, other->slot[i], other->x[i] - *sk_self(b).x, other->y[i] - *sk_self(b).y};
    return pair;
}

SK_RULE sk_looker sk_looker_of(const sk_block *b, sk_facing rows, const sk_neighbour *other, ptrdiff_t i) {
    (void)other;
    const sk_looker looker = {sk_facing_of(b, rows, i), *sk_body_row(b, SK_SIGHT2),
                              *sk_body_row(b, SK_PER_SIGHT)};
    return looker;
}
#endif

#define SK_EACH_PAIR_WHERE(i, condition) SK_EACH_OF_WHERE (i, SK_WIDTH, condition)

/* Whether any of SK_WIDTH values is not 0. */
SK_RULE bool sk_any(const int *values) {
#if SK_WIDTH > 1
    return sk_lanes_nonzero(sk_load(values));
#else
    return *values;
#endif
}

/* Pixels from the creature to the thing. */
SK_RULE sk_vector sk_pair_offset(const sk_space *space, sk_pair pair) {
    return sk_between(space, 0, 0, pair.dx, pair.dy);
}

#endif
