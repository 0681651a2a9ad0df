/* The world that an island carries, as bytes. Its fields go by name, so that one which a later build or a
 * branch adds starts at 0, and one that they lack is passed over. */
#ifndef SK_ISLAND_SAVED_WORLD_H
#define SK_ISLAND_SAVED_WORLD_H

#include "island/island.h"

void sk_saved_world_pack(const sk_island *island, sk_buffer *bytes);
/* After the populations. A world with other slots or walls, from the run that this one branches off, is
 * dropped. */
void sk_saved_world_unpack(sk_island *island, int format, sk_cursor *bytes);

/* Whether the rules could have left that word in a field. */
bool sk_field_holds(const sk_plan *plan, const sk_field *field, uint32_t word);

#endif
