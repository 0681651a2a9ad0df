/* Where the brains of a kind's lanes lie, which is chosen by cost at each packing:
 * - NEAT's networks are merged into a bundle for each block (bundle.h).
 * - Layers that learn, or that are small and differ from lane to lane, are copied into a row for each weight.
 * - Other layers are read from their genomes, with no copy (layers.h). */
#ifndef SK_CPU_BRAINS_H
#define SK_CPU_BRAINS_H

#include "cpu/lanes.h"

/* Whether lanes with the same genome should lie side by side. */
bool sk_brains_gain_by_sharing(const sk_kind_plan *kind);

/* The rows of weights of the block that starts at lane `first`. */
SK_RULE float *sk_brains_rows(const sk_lanes *lanes, int first) {
    return lanes->weights + (size_t)first * (size_t)lanes->kind->layers.weights;
}

/* Packing: the first once the lanes have their genomes, and the second for each block that decides. */
void sk_brains_choose(sk_lanes *lanes);
void sk_brains_fill(sk_lanes *lanes, sk_share *share, int first);
/* Gives a lane's world what the lane has learnt. */
void sk_brains_flush(const sk_lanes *lanes, int lane);
/* Takes in a newborn's brain. `is_new` says that the lane has just been added at the end. */
void sk_brains_take(sk_lanes *lanes, int lane, bool is_new);

#endif
