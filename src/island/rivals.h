/* An island's halls of fame in play: who enters them, who is drawn from them, and who still wins. */
#ifndef SK_ISLAND_RIVALS_H
#define SK_ISLAND_RIVALS_H

#include "island/island.h"

/* Enters a scored island's champions into their halls, every hall_interval generations. */
void sk_rivals_honour(sk_island *island);
/* Enters an admitted migrant into its kind's hall, if the halls are shared. */
void sk_rivals_welcome(sk_island *island, int kind, const sk_genome *genome);
/* Where winners are drawn, notes which past champions won. A life is won if it earned at least the config's
 * mean fitness of the kind's members in the first episode. worlds: (scenario->worlds). */
void sk_rivals_score(sk_island *island, const sk_world *worlds);

#endif
