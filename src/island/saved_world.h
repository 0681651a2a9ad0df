/* The world that an island carries, as bytes. Its fields go by name, so that a field which a later build or a
 * branch adds starts at 0, and a field that it lacks is skipped. */
#ifndef SK_ISLAND_SAVED_WORLD_H
#define SK_ISLAND_SAVED_WORLD_H

#include "island/island.h"

void sk_saved_world_pack(const sk_island *island, sk_buffer *bytes);
/* Call it after the populations are unpacked. A world that was saved with other slots or walls, as before a
 * branch, is fitted to the island's plan. */
void sk_saved_world_unpack(sk_island *island, int format, sk_cursor *bytes);

/* Whether the rules could have left that word in a field. */
bool sk_field_holds(const sk_plan *plan, const sk_field *field, uint32_t word);

#endif
