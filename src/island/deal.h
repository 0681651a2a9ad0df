/* Deals genomes out to worlds, where a kind has teams or a population that differs from its count. */
#ifndef SK_ISLAND_DEAL_H
#define SK_ISLAND_DEAL_H

#include "island/island.h"

/* Fills `cast` and `dealt`, from compiled networks. Every member plays in every episode. */
void sk_deal_genomes(sk_island *island);
/* Fills `measures` and `deaths`. A member's measures are means over its creatures. worlds:
 * (scenario->worlds). */
void sk_deal_measures(sk_island *island, int kind, const sk_world *worlds);

#endif
