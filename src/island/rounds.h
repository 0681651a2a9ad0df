/* A generation with rounds of births within it (world/births.h).
 *
 * Children join their populations as they are born, and the dead stay until the island breeds. So a
 * population may outgrow its slots, and a member's seat is not its slot. Until the island is scored, the
 * members with which it began are kept aside: it is packed as it was, and can play again. */
#ifndef SK_ISLAND_ROUNDS_H
#define SK_ISLAND_ROUNDS_H

#include "island/island.h"
#include "world/births.h"

/* A member's time in a slot. Slots are counted from the kind's first. */
typedef struct {
    int slot, first_tick;
    /* The rest is set when another takes the slot, or the generation is measured. */
    int8_t death;
    double fitness; /* the config's */
} sk_lifetime;

typedef struct {
    sk_individual *first_members; /* (first_count) */
    int first_count;
    sk_buffer lifetimes; /* sk_lifetime, by seat */
    sk_buffer measures;  /* float (seats, plan.measures), set with the rest of each lifetime */
    int *holders;        /* (slots): the seat of the latest in each, or SK_NONE */
    int held;            /* slots up to the last that has had one */
    int kept_free;       /* slots that births leave to the migrants who arrive after this generation */
} sk_kind_rounds;

struct sk_rounds {
    sk_births births;
    sk_island *island;
    int64_t first_id;
    unsigned passed_over; /* a bit for each kind that has no births in them */
    sk_kind_rounds kinds[SK_MOST_KINDS];
    const sk_network **networks; /* (plan.creatures): of the holders. Those of children are owned */
    sk_buffer alive;             /* int (rounds, kinds): before each */
    sk_buffer newborn;           /* scratch */
};

/* Gives a compiled island its rounds. It must not move while it plays. */
void sk_rounds_begin(sk_island *island);
/* Ends an island's rounds, if it has any. The first puts its members back as they were. */
void sk_rounds_undo(sk_island *island);
void sk_rounds_end(sk_island *island);
/* A shallow copy of an island that has not been scored, as it was before any rounds. */
sk_island sk_rounds_undone(const sk_island *island);

/* What the rounds so far have changed. It unpacks into the same island's rounds, just after their restart. */
void sk_rounds_pack(const sk_rounds *rounds, sk_buffer *bytes);
void sk_rounds_unpack(sk_rounds *rounds, sk_cursor *bytes);

/* Completes the lifetimes of those who hold slots in the played world. */
void sk_rounds_measure(const sk_island *island, const sk_world *world);

static inline sk_lifetime *sk_rounds_lifetimes(const sk_rounds *rounds, int kind) {
    return (sk_lifetime *)rounds->kinds[kind].lifetimes.data;
}

#endif
