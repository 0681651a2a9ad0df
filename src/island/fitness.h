/* The fitness that a config gives. */
#ifndef SK_ISLAND_FITNESS_H
#define SK_ISLAND_FITNESS_H

#include "evolve/fitness.h"
#include "island/island.h"

/* What the creature in a slot has earned so far, in a world that is not brief. */
double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int kind, int slot,
                           sk_anatomy anatomy);
/* The same for `count` slots from `first` on. anatomies, fitness: (count). */
void sk_fitness_in_slots(const sk_scenario *scenario, const sk_world *world, int kind, int first, int count,
                         const sk_anatomy *anatomies, double *fitness);

/* Whether a kind has several foods, and weights for single ones. Those meals are not among its measures. */
bool sk_fitness_weighs_foods(const sk_kind *kind);
sk_food_rows sk_fitness_food_rows(const sk_scenario *scenario, const sk_plan *plan, int kind);
/* Sets by_food (count) to what those weights give the slots from `first` on. */
void sk_fitness_by_food(const sk_scenario *scenario, const sk_world *world, int kind, int first, int count,
                        double *by_food);

#endif
