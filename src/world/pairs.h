/* What SK_EACH_NEIGHBOUR gives a rule: a vector of pairs, each of one of the block's creatures and a thing
 * near it. The pairs come in any order, and a creature may be in several at once. So a rule works on a
 * vector's pairs together, and then adds what it found to their creatures' lanes one by one.
 *
 * On a GPU the vector is a warp, whose threads are dealt each other's pairs. All of them must therefore enter
 * the loop together. Within it, a rule may change a lane's inputs, scratch and SK_LANE_ROWs, but only by the
 * sk_lane_ functions or under SK_EACH_PAIR_WHERE. */
#ifndef SK_WORLD_PAIRS_H
#define SK_WORLD_PAIRS_H

#include "world/block.h"

typedef struct {
    int lane;        /* the creature's place in the block's rows of values, and in an SK_LANE_ROW */
    int column;      /* the same in its rows of state and scratch */
    int slot;        /* the thing's; SK_NONE where a vector is not full */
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
    return (sk_pair){other->lane[i], other->lane[i], other->slot[i], other->dx[i], other->dy[i]};
}

SK_RULE float sk_own_parameter(const sk_block *b, sk_pair pair, int parameter) {
    return sk_body_row(b, parameter)[pair.column];
}

SK_RULE sk_looker sk_looker_of(const sk_block *b, sk_facing rows, const sk_neighbour *other, ptrdiff_t i) {
    (void)b, (void)rows;
    return (sk_looker){{other->facing_x[i], other->facing_y[i]}, other->sight2[i], other->per_sight[i]};
}
#else
typedef struct {
    uint32_t dx, dy;
    int slot[1], lane, column;
} sk_neighbour;

SK_RULE sk_pair sk_pair_of(const sk_block *b, const sk_neighbour *other, ptrdiff_t i) {
    (void)b;
    const sk_pair pair = {other->lane, other->column, other->slot[i], other->dx, other->dy};
    return pair;
}

/* A body parameter of the pair's creature. With a stride of 1, the whole kind has one body. */
SK_RULE float sk_own_parameter(const sk_block *b, sk_pair pair, int parameter) {
    return sk_body_row(b, parameter)[b->body_stride > 1 ? pair.column : 0];
}

#ifndef SK_IN_WARPS
SK_RULE sk_looker sk_looker_of(const sk_block *b, sk_facing rows, const sk_neighbour *other, ptrdiff_t i) {
    (void)other;
    const sk_looker looker = {sk_facing_of(b, rows, i), *sk_body_row(b, SK_SIGHT2),
                              *sk_body_row(b, SK_PER_SIGHT)};
    return looker;
}
#endif
#endif

/* A rule may have up to this many SK_LANE_ROWs, numbered from 0. */
enum { SK_LANE_ROWS_OF_RULE = 5 };
enum { SK_MOST_LANE_SUM = 1 << 30 };

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#ifndef SK_IN_WARPS /* cuda/pairs.cuh has these for a warp */
/* SK_EACH_NEIGHBOUR for a rule that needs only the things whose discs reach between two directions from the
 * heading: edges[0], and edges[1] less than half a turn on. Edges of 0 stand for any direction. */
#define SK_EACH_NEIGHBOUR_BETWEEN(other, b, edges) SK_EACH_NEIGHBOUR (other, b)
/* Declares a word for each lane, to gather what its pairs find. */
#define SK_LANE_ROW(type, name, b, number) SK_LANES_ALIGNED type name[SK_LANES]
/* A loop over the few pairs for which a condition holds, one by one. */
#define SK_EACH_PAIR_WHERE(i, condition) SK_EACH_OF_WHERE (i, SK_WIDTH, condition)

/* Adds up to 2^24 to the integer that a word holds, which stops at SK_MOST_LANE_SUM. */
SK_RULE void sk_lane_add(void *word, int amount) {
    int sum;
    memcpy(&sum, word, sizeof sum);
    sum = SK_MIN(sum + amount, SK_MOST_LANE_SUM);
    memcpy(word, &sum, sizeof sum);
}
SK_RULE void sk_lane_or(int *bits, int more) {
    *bits |= more;
}
SK_RULE void sk_lane_least(float *least, float value) {
    *least = sk_least(*least, value);
}
/* Call this between a change by an sk_lane_ function after the loop and any read of the changed word. */
SK_RULE void sk_lanes_settle(void) {}
/* Whether a flag that the loop sets was set for any of the block's pairs. */
SK_RULE bool sk_for_any_pair(bool flag) {
    return flag;
}
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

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
