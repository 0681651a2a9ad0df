/* An island's halls of fame in play: who enters them, who is drawn from them, and who still wins. */
#ifndef SK_ISLAND_RIVALS_H
#define SK_ISLAND_RIVALS_H

#include "island/island.h"

/* Of a scored island: its champions enter, if that is due. */
void sk_rivals_honour(sk_island *island);
/* A migrant that has been admitted enters, if the halls are shared. */
void sk_rivals_welcome(sk_island *island, int kind, const sk_genome *genome);
/* Where winners are drawn, notes who won. A life is won if it earned at least the config's mean fitness of
 * the kind's members in the first episode. worlds: (scenario->worlds). */
void sk_rivals_score(sk_island *island, const sk_world *worlds);

#endif
