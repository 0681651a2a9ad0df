/* The table of lives, which alone ties genomes to bodies.
 *
 * A life is one member's time in one slot of one world. Teams, episodes and halls are ways of filling the
 * table before play (deal.c), and births add to it during play (rounds.h). A member's result is the mean over
 * its lives. Slots are counted from the kind's first. */
#ifndef SK_ISLAND_LIVES_H
#define SK_ISLAND_LIVES_H

#include "core/buffer.h"

typedef struct {
    int member; /* of the population, or of the hall */
    int slot, first_tick;
    bool has_arrived; /* it began on another island */
    /* The rest is set when another life takes the slot, or the generation is measured. */
    int8_t death;   /* the slot's status at that time */
    double by_food; /* the fitness that the weights of single foods give */
} sk_lifetime;

/* The lives of one kind in one world, in the order in which they began. Zeroed is empty. */
typedef struct {
    sk_buffer rows;     /* sk_lifetime */
    sk_buffer measures; /* float (rows, plan.measures), set with the rest of each row */
    sk_buffer latest;   /* int (held): the row of the latest life in each slot, or SK_NONE */
    int first_count;    /* the lives that began with the world. Each has the slot of its own number */
    bool from_hall;
} sk_lives;

static inline int sk_lives_count(const sk_lives *lives) {
    return (int)(lives->rows.size / sizeof(sk_lifetime));
}

static inline sk_lifetime *sk_lives_row(const sk_lives *lives, int row) {
    return (sk_lifetime *)lives->rows.data + row;
}

/* `each` is the plan's number of measures. */
static inline float *sk_lives_measures(const sk_lives *lives, int row, int each) {
    return (float *)lives->measures.data + (ptrdiff_t)row * each;
}

/* The slots up to the last that has had a life. */
static inline int sk_lives_held(const sk_lives *lives) {
    return (int)(lives->latest.size / sizeof(int));
}

/* The row of the latest life in a slot, or SK_NONE. */
static inline int sk_lives_in_slot(const sk_lives *lives, int slot) {
    return slot < sk_lives_held(lives) ? ((const int *)lives->latest.data)[slot] : SK_NONE;
}

/* The slot of a life, or SK_NONE if a later life has taken it. */
static inline int sk_lives_slot(const sk_lives *lives, int row) {
    const int slot = sk_lives_row(lives, row)->slot;
    return sk_lives_in_slot(lives, slot) == row ? slot : SK_NONE;
}

/* Starts over, with member i in slot i for the first `count` slots. */
void sk_lives_reset(sk_lives *lives, int count, int measures);
void sk_lives_add(sk_lives *lives, int member, int slot, int first_tick, int measures);
void sk_lives_free(sk_lives *lives);

#endif
