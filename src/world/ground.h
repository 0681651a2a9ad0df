/* A plan's maps and its ground: the floats about them that no tick changes. */
#ifndef SK_WORLD_GROUND_H
#define SK_WORLD_GROUND_H

#include "world/world.h"

/* For a plan whose kinds are laid out. */
void sk_ground_plan(sk_plan *plan, const sk_scenario *scenario);

/* These take a whole world's state, or what it carries. The first sets its maps to how they start. */
void sk_maps_begin(const sk_plan *plan, uint32_t *words);
/* Makes its levels after this many ticks those of tick 0. */
void sk_maps_carry(const sk_plan *plan, uint32_t *words, int ticks);

#endif
