/* Fills the table of lives before a generation is played. */
#ifndef SK_ISLAND_DEAL_H
#define SK_ISLAND_DEAL_H

#include "island/island.h"

/* Gives each slot of each world a member, and that member's genome. Every member plays in every
 * episode in which its hall does not. */
void sk_deal_lives(sk_island *island);

#endif
