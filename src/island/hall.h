/* A hall of fame: a kind's past champions, kept as opponents so that its rivals cannot forget them. */
#ifndef SK_ISLAND_HALL_H
#define SK_ISLAND_HALL_H

#include "brain/genome.h"

#define SK_FIRST_WINS 0.5

/* Zeroed is empty. */
typedef struct {
    int count;
    sk_genome **genomes; /* (count), oldest first */
    double *wins;        /* (count): a running mean of each one's wins, where winners are drawn */
} sk_hall;

/* Takes a champion's genome. If there are then more than `size`, the earlier champion that wins least leaves;
 * ties go to the oldest. */
void sk_hall_admit(sk_hall *hall, sk_genome *genome, int size);
void sk_hall_free(sk_hall *hall);

/* A new wheel (count) for sk_roulette_spin, on which each member has a stretch by its wins. */
double *sk_hall_wheel(const sk_hall *hall);
/* Takes in a generation's results: how many lives each member played, and won. Both are (count). */
void sk_hall_note(sk_hall *hall, const int *played, const int *won);

void sk_hall_pack(const sk_hall *hall, sk_buffer *bytes);
/* Into an empty hall, keeping the newest `size`. Fails the cursor if the bytes are not sound. */
void sk_hall_unpack(sk_hall *hall, sk_cursor *bytes, const sk_form *form, int size);

/* The same for `wins`, which are stored apart. */
void sk_hall_pack_wins(const sk_hall *hall, sk_buffer *bytes);
void sk_hall_unpack_wins(sk_hall *hall, sk_cursor *bytes);

#endif
