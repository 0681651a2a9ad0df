/* Creatures that move from one island to another, with their bodies and their ids.
 *
 * Where a kind crosses borders, each island is one tile of a landscape, and is played as a torus. A creature
 * that walks off a side thus goes on at the opposite side of its own tile, until the next exchange hands it
 * to the neighbour at that same place. Exchanges come every SK_LEG_TICKS ticks, and at the generation's end.
 * Any other kind that moves does so only at the end.
 *
 * A traveller waits in its new island's `incoming` for a free slot, and takes one before any child does. */
#ifndef SK_ISLAND_DISPERSAL_H
#define SK_ISLAND_DISPERSAL_H

#include "config/dispersal.h"
#include "island/rounds.h"

/* Whether travellers leave after this tick. They arrive after the next, which must not be the last. */
static inline bool sk_dispersal_ends_leg(const sk_scenario *scenario, int tick) {
    return tick % SK_LEG_TICKS == 0 && tick + 1 < scenario->generation_ticks;
}

/* Whether any creature of a kind may leave or arrive before the generation's last round. */
bool sk_dispersal_acts_in_rounds(const sk_rounds *rounds, int kind);
/* Comes before a round's births, while the backend still has every creature's weights. At the end of a leg it
 * sends off the creatures that have crossed a border. */
void sk_dispersal_begin_round(sk_rounds *rounds, int kind, sk_world *world, sk_slot_source source);
/* Notes where in the landscape a child or a traveller has appeared. `beside` is its parent's slot, or
 * SK_NONE. */
void sk_dispersal_note_birth(sk_rounds *rounds, int kind, const sk_world *world, int slot, int beside);

/* In the first world, once it has played a tick: the tiles across and down by which the creature in one of a
 * kind's slots has strayed from its own tile since the last exchange. The kind must cross borders. */
void sk_dispersal_laps(const sk_island *island, int kind, const sk_world *world, int slot, int laps[2]);

/* Takes the creatures that leave a scored island out of its carried world. */
void sk_dispersal_end_generation(sk_island *island);
/* Moves the travellers that have left since the last call to the end of a buffer. */
void sk_dispersal_take(sk_island *island, sk_buffer *travellers);

/* Appends a birth for each traveller that has come before `tick`, as far as the round has room. `next` is
 * where the kind has got to in the island's `incoming`. */
void sk_dispersal_list_arrivals(const sk_island *island, sk_birth_round *round, int tick, size_t *next);
/* The removed travellers of a kind, for which the last round must leave room. */
int sk_dispersal_count_removed(const sk_island *island, int kind);
/* After the last round: lands the removed travellers, and keeps only the travellers that still wait. */
void sk_dispersal_keep_waiting(sk_island *island);
/* How much of `incoming` came before the generation under way. Only those bytes are part of the island's
 * state. */
size_t sk_dispersal_waiting_bytes(const sk_island *island);

#endif
