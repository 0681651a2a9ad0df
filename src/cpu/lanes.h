/* A group of worlds laid out for SIMD: blocks of 64 lanes, each with a row for every field.
 *
 * Packing copies a kind's living out of their slots: world by world, neighbours together for the cache, and
 * among neighbours like networks together for the bundles. Corpses come last. The dead idle in their lanes
 * until the next packing. A kind with no brain is packed once, whole.
 *
 * A newborn takes its slot's lane, or else one more at the end. So where there are births, corpses idle among
 * the living. */
#ifndef SK_CPU_LANES_H
#define SK_CPU_LANES_H

#include "cpu/bundle.h"
#include "cpu/group.h"
#include "world/births.h"

/* A block has these rows, then the world's state, and then its scratch. */
enum {
    SK_SLOT_ROW,  /* of the group */
    SK_CELL_ROW,  /* where the lane is indexed: see sk_index_cell */
    SK_PLACE_ROW, /* and its place there */
    SK_LANE_ROWS
};

/* The blocks of one kind that one thread fills, moves and flushes. */
typedef struct {
    _Alignas(64) int first, end; /* lanes */
    int most_hidden;
    sk_bundle_store store;
    sk_buffer movers;       /* int: the lanes to index again after this tick */
    _Alignas(64) int taken; /* lanes that some thread has begun to decide in this tick */
} sk_share;

/* One kind's lanes, counted from its first. Zeroed is empty. */
typedef struct {
    _Alignas(64) float body[SK_BODY_PARAMETERS][SK_BLOCK_LANES]; /* where its members are alike */
    const sk_group *group;
    const sk_kind_plan *kind;
    int k, width;
    uint32_t *blocks;
    size_t block_words;
    int first_lane;     /* among all kinds */
    int *lane_of;       /* (the group's slots), among all kinds; or SK_NONE */
    int living, packed; /* lanes that decide, and all in use */
    int corpses;        /* when it was packed */
    int *members;       /* (packed): their slots, in ascending order but for newborns */
    /* The brains: see brains.h. */
    const sk_genome **genomes; /* (living) */
    sk_bundle *bundles;        /* (blocks) */
    float *weights;            /* for each block, (layers.weights, its lanes); or NULL */
    sk_share *shares;
    int share_count;
    int64_t idle; /* lane-ticks that the dead have wasted since packing */
    int ticks;    /* since packing */
    sk_buffer memory, keys, weight_memory;
} sk_lanes;

SK_RULE uint32_t *sk_lanes_at(const sk_lanes *lanes, int lane, int row) {
    return lanes->blocks + (unsigned)lane / SK_BLOCK_LANES * lanes->block_words +
           (unsigned)lane % SK_BLOCK_LANES + (ptrdiff_t)row * SK_BLOCK_LANES;
}

SK_RULE int sk_lanes_slot(const sk_lanes *lanes, int lane) {
    return (int)*sk_lanes_at(lanes, lane, SK_SLOT_ROW);
}

SK_RULE sk_state sk_lanes_state(const sk_lanes *lanes, int lane) {
    return sk_state_over(sk_lanes_at(lanes, lane, SK_LANE_ROWS), SK_BLOCK_LANES);
}

/* The lanes, in whole vectors, of the block that starts at `first`, as far as `end`. */
SK_RULE int sk_block_length(int first, int end, int width) {
    return SK_MIN(SK_BLOCK_LANES, (end - first + width - 1) & -width);
}

/* Lays out all kinds, and returns what their blocks share. `memory` is kept between groups. */
sk_tick sk_lanes_attach(sk_lanes *kinds, sk_buffer *memory, const sk_group *group, int width, int shares);
/* Whether packing again would now pay. Call it once a tick. */
bool sk_lanes_are_stale(sk_lanes *lanes);
/* Packing takes two steps, from slots that are up to date. Shares may be filled at the same time. */
void sk_lanes_sort(sk_lanes *lanes, int shares);
void sk_lanes_fill(sk_lanes *lanes, int share);
/* Brings the slots of a share up to date, and with `learnt` the weights too. */
void sk_lanes_flush(const sk_lanes *lanes, int share, bool learnt);
/* The same for the positions of all lanes, in a group of one world. */
void sk_lanes_flush_places(const sk_lanes *lanes);
/* The same for one lane's rows. */
void sk_lanes_flush_one(const sk_lanes *lanes, int lane);
/* Flushes a world that has ended before the rest of its group, and leaves its lanes vacant. They become
 * movers of the first share. */
void sk_lanes_retire(sk_lanes *lanes, int world);
/* Takes in the kind's slots among those that a round of births has changed. A newborn becomes a mover of the
 * first share. */
void sk_lanes_take(sk_lanes *lanes, const sk_changed_slot *changed, int count, int shares);
void sk_lanes_free(sk_lanes *lanes);

#endif
