/* Where the device has the brains of a batch.
 *
 * Each setup has a table with a uint32_t for each creature, which is 0 for a slot with no member. The
 * networks follow the table, and an entry counts units of 8 bytes from the table's start. Clones in adjacent
 * slots share one network. The networks of wide kinds (tiles.h) lie apart, each only once however many worlds
 * play it, and their entries count units of 16 bytes into `up`. */
#ifndef SK_CUDA_BRAINS_H
#define SK_CUDA_BRAINS_H

#include "cuda/tiles.h"
#include "world/world.h"

SK_BEGIN_C

/* How the device holds the brains of one plan. */
typedef struct {
    unsigned wide_kinds; /* a bit for each */
    /* A team keeps the weights of the other kinds with layers in rows, (weights, slots of the kind in all its
     * worlds), so that a warp reads them together. These two count the floats of one world. */
    size_t first_floats[SK_MOST_KINDS], floats;
    sk_tiling tilings[SK_MOST_KINDS];
} sk_brain_plan;

void sk_brain_plan_make(sk_brain_plan *brains, const sk_plan *plan);

/* What a setup's networks need. */
typedef struct {
    size_t bytes;          /* of its table and its networks */
    int value_rows;        /* for the decision of a creature */
    unsigned cloned_kinds; /* a bit for each kind whose slots all have one network */
} sk_brain_needs;

sk_brain_needs sk_brains_measure(const sk_setup *setup, const sk_brain_plan *brains, int threads);
/* Fills a setup's table and compiles its networks after it, except those of wide kinds. */
void sk_brains_pack(const sk_setup *setup, const sk_brain_plan *brains, char *table, int threads);

typedef struct {
    const sk_genome *genome;
    const sk_plan *plan;
    const sk_kind_plan *kind;
    const sk_tiling *tiling;
    size_t place;
} sk_tiled_network;

/* The wide networks that have been given places. Zeroed is empty. */
typedef struct {
    sk_tiled_network *known; /* (capacity): a hash table */
    size_t count, capacity;
    size_t end; /* the first byte of `up` after the last of them */
} sk_tiled_set;

/* Gives places to a setup's wide networks, and writes the places into its `table` unless that is NULL.
 * Returns the place of the first network, or SIZE_MAX for none. */
size_t sk_tiled_set_add(sk_tiled_set *set, const sk_setup *setup, const sk_brain_plan *brains,
                        uint32_t *table);
/* Writes the set's networks into `up`, in tiles. The set points into each sk_brain_plan that it was given, so
 * those must not have moved. */
void sk_tiled_set_pack(const sk_tiled_set *set, char *up, int threads);

SK_END_C

#endif
