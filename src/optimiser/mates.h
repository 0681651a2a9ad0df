/* Pairs up the creatures that are ready to spawn, where a child has two parents. */
#ifndef SK_OPTIMISER_MATES_H
#define SK_OPTIMISER_MATES_H

#include "optimiser/round.h"

/* Slots. A parent that needs no mate is both. */
typedef struct {
    int first, second;
} sk_couple;

/* In the order of `ready` (count), each creature that is still single takes the nearest single one within
 * mate_range that is alike enough for both. Ties go to the lowest slot. Returns how many `couples` it wrote.
 */
int sk_mates_pair(const sk_birth_round *round, const int *ready, int count, sk_couple *couples);

#endif
