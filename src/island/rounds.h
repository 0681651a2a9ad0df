/* The rounds of births in a world that persists: within a generation (world/births.h), and one at its end.
 *
 * Playing leaves an island's populations as they were, so that it can be packed or played again. Each world
 * keeps its own list of the members who have lived in it, where a member's number is that of its life. The
 * island adopts the first world's when it is scored. Any other worlds are trials for the kinds that do not
 * persist, and what is born in them is forgotten. */
#ifndef SK_ISLAND_ROUNDS_H
#define SK_ISLAND_ROUNDS_H

#include "island/island.h"
#include "island/traveller.h"

/* The members of one kind that persists, in one world. */
typedef struct {
    sk_population population; /* only its members, their count and their shape */
    int capacity;             /* of its members */
    int first_owned;          /* the genomes of earlier members are borrowed from the island */
    int kept_free;            /* slots that births leave to the migrants who arrive after this generation */
    sk_buffer learnt;         /* as the island's: the brains that travellers have brought */
    sk_buffer chosen;         /* sk_given_parents: of each birth that a fitness function decided */
    int next_given;           /* in the island's given parents */
    size_t next_incoming; /* the offset of the first of the island's travellers that may still have no slot */
    sk_buffer positions;  /* (slots), for a kind that crosses borders; see dispersal.c */
} sk_brood;

struct sk_rounds {
    sk_births births;
    sk_island *island;
    int world;
    unsigned persisting; /* a bit for each kind that has a brood */
    int64_t next_id;
    bool has_played, is_adopted;
    sk_brood kinds[SK_MOST_KINDS];
    sk_buffer alive;    /* int (rounds, kinds): before each round */
    sk_buffer outgoing; /* the travellers that have just left */
    sk_buffer newborn;  /* scratch */
};

/* Gives each world of a dealt island its rounds. The island must not move while it plays. */
void sk_rounds_begin(sk_island *island);
/* Makes every member that lived in the first world a member of the island. */
void sk_rounds_adopt(sk_island *island);
/* Appends an sk_birth for each child of the last round, which is held in the carried world of a scored
 * island.
 */
void sk_rounds_hold_last(sk_island *island, const sk_breeding *breeding, sk_buffer *births);
/* Frees the rounds of an island, if it has any. */
void sk_rounds_end(sk_island *island);

/* Packs what the rounds so far have changed. Unpack it into the same world's rounds, before they play. */
void sk_rounds_pack(const sk_rounds *rounds, sk_buffer *bytes);
void sk_rounds_unpack(sk_rounds *rounds, sk_cursor *bytes);

#endif
