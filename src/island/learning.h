/* What becomes of the weights that creatures have learnt. */
#ifndef SK_ISLAND_LEARNING_H
#define SK_ISLAND_LEARNING_H

#include "island/island.h"

static inline bool sk_learning_is_inherited(const sk_island *island, int kind) {
    return island->plan.kinds[kind].learns && island->scenario->kinds[kind].learning.inherit_learning;
}

/* Writes the present weights of the creature in a slot into a genome. */
void sk_learning_store(const sk_world *world, int kind, int slot, sk_slot_source source, sk_genome *genome);
/* Whether sk_learning_inherit reads the state of that world. */
bool sk_learning_needs_state(const sk_island *island, int world);
/* Where learning is inherited, each member's genome takes the mean of what its lives have learnt.
 * worlds: (scenario->worlds). */
void sk_learning_inherit(sk_island *island, int kind, const sk_world *worlds, int threads);
/* Where learning is not inherited, copies the survivors' weights into the island's `learnt`. */
void sk_learning_carry(sk_island *island, int kind, const sk_world *world);

/* A member's item of `learnt`, or NULL. */
static inline sk_genome *sk_learning_kept(const sk_island *island, int kind, int member) {
    const sk_buffer *learnt = &island->learnt[kind];
    return (size_t)member < learnt->size / sizeof(sk_genome *) ? ((sk_genome **)learnt->data)[member] : NULL;
}

/* The genome whose weights a member starts the generation with. */
static inline const sk_genome *sk_learning_brain(const sk_island *island, int kind, int member) {
    const sk_genome *kept = sk_learning_kept(island, kind, member);
    return kept ? kept : island->populations[kind].members[member].genome;
}

/* Gives a member of a list like `learnt` a brain, which the list then owns. NULL changes nothing. */
void sk_learning_keep(sk_buffer *learnt, int member, sk_genome *brain);
void sk_learning_forget(sk_buffer *learnt);

/* These are for all of an island's `learnt`. Nothing is packed where it is empty. */
void sk_learning_pack(const sk_island *island, sk_buffer *bytes);
void sk_learning_unpack(sk_island *island, sk_cursor *bytes);

#endif
