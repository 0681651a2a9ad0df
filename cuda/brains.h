/* Where the device has the brains of a batch.
 *
 * Each setup has a table with a uint32_t for each creature, which is 0 for a slot with no member. The
 * networks follow it, each so many 8 bytes from its start, and clones in adjacent slots share one. Those of
 * wide kinds (tiles.h) lie apart, each so many 16 bytes into `up`, and only once however many worlds play
 * them. */
#ifndef SK_CUDA_BRAINS_H
#define SK_CUDA_BRAINS_H

#include "cuda/tiles.h"
#include "world/world.h"

SK_BEGIN_C

/* What a plan says of its brains. */
typedef struct {
    unsigned wide_kinds; /* a bit for each */
    /* A team keeps the other layers in rows, (weights, slots of the kind in all its worlds), so that a warp
     * reads them together. These count the floats of one world. */
    size_t first_floats[SK_MOST_KINDS], floats;
    sk_tiling tilings[SK_MOST_KINDS];
} sk_brain_plan;

void sk_brain_plan_make(sk_brain_plan *brains, const sk_plan *plan);

/* What a setup's networks need. */
typedef struct {
    size_t bytes;          /* of its table and what follows that */
    int value_rows;        /* for the decision of a creature */
    unsigned cloned_kinds; /* a bit for each whose slots all have one network */
} sk_brain_needs;

sk_brain_needs sk_brains_measure(const sk_setup *setup, const sk_brain_plan *brains, int threads);
/* Fills all but the entries of wide kinds. */
void sk_brains_pack(const sk_setup *setup, const sk_brain_plan *brains, char *table, int threads);

typedef struct {
    const sk_network *network;
    const sk_kind_plan *kind;
    const sk_tiling *tiling;
    size_t place;
} sk_tiled_network;

/* The wide networks that have been given places. Zeroed is empty. */
typedef struct {
    sk_tiled_network *known; /* (capacity): a hash table */
    size_t count, capacity;
    size_t end; /* of their places */
} sk_tiled_set;

/* Gives places to a setup's wide networks, and notes those in its `table` unless that is NULL. Returns the
 * place of the first. */
size_t sk_tiled_set_add(sk_tiled_set *set, const sk_setup *setup, const sk_brain_plan *brains,
                        uint32_t *table);
/* The plans of the brains must still be where they were. */
void sk_tiled_set_pack(const sk_tiled_set *set, char *up, int threads);

SK_END_C

#endif
