/* Plans the maps, and fills the plan's ground: the floats that describe the maps and that no tick changes. */
#ifndef SK_WORLD_GROUND_H
#define SK_WORLD_GROUND_H

#include "world/world.h"

/* For a plan whose kinds are laid out. */
void sk_ground_plan(sk_plan *plan, const sk_scenario *scenario);

/* In both of these, `words` is a whole world's state, or what it carries. This one sets the maps to their
 * starting levels. */
void sk_maps_begin(const sk_plan *plan, uint32_t *words);
/* Makes the levels after this many ticks the levels of tick 0. */
void sk_maps_carry(const sk_plan *plan, uint32_t *words, int ticks);

#endif
