/* A world that goes on from one generation to the next. Births happen between generations, and may also
 * happen within one (rounds.h).
 *
 * As a generation begins, a kind's members hold its first slots, in their order, and its corpses
 * the last. */
#ifndef SK_ISLAND_PERSIST_H
#define SK_ISLAND_PERSIST_H

#include "island/island.h"

/* The world that the island carries: as its last generation ended, or as its next will begin. */
static inline sk_state sk_persist_state(const sk_island *island) {
    return sk_state_over(island->carried, (size_t)island->plan.slots);
}
/* The same world, with slots counted from a kind's first. */
static inline sk_state sk_persist_kind_state(const sk_island *island, int kind) {
    return sk_state_from(sk_persist_state(island), island->plan.kinds[kind].first);
}

/* Gives an island that has not played yet its first world, so that an intervention can change that world. */
void sk_persist_begin(sk_island *island);
/* Takes over a played world, once the populations are ranked, and culls the species that are too old. */
void sk_persist_keep(sk_island *island, const sk_world *world);
/* Clears a kind's dead away and lets its children be born. A kind that does not persist has bred already. */
void sk_persist_turn_over(sk_island *island, int kind, const sk_breeding *breeding);
/* Adds an empty member after the last of a kind that persists, if a slot is free. */
bool sk_persist_add_member(sk_island *island, int kind);
/* Places the member in this slot at a random position, with a newborn's energy and age. */
void sk_persist_welcome(sk_island *island, int kind, int slot);
/* The same for every slot of a kind that does not persist. */
void sk_persist_welcome_all(sk_island *island, int kind);

#endif
