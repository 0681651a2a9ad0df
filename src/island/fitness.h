/* The fitness that a config gives. */
#ifndef SK_ISLAND_FITNESS_H
#define SK_ISLAND_FITNESS_H

#include "island/island.h"

/* What fitness takes from a genome. */
typedef struct {
    int nodes, links; /* the enabled links */
    sk_heritage heritage;
} sk_anatomy;

static inline sk_anatomy sk_anatomy_of(const sk_genome *genome) {
    return (sk_anatomy){sk_genome_nodes(genome), sk_genome_enabled_links(genome), genome->heritage};
}

/* From a life's measures, or a member's, as they are recorded, so that a reader can recompute the fitness.
 * `unmeasured` is the part that measures do not hold: what single foods give, or a task's unrounded score. */
double sk_fitness_of(const sk_scenario *scenario, int kind, const float *measures, double unmeasured,
                     sk_anatomy anatomy);
/* What the creature in a slot has earned so far, in a world that is not brief. */
double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int kind, int slot,
                           sk_anatomy anatomy);
/* The same for `count` slots from `first` on. anatomies, fitness: (count). */
void sk_fitness_in_slots(const sk_scenario *scenario, const sk_world *world, int kind, int first, int count,
                         const sk_anatomy *anatomies, double *fitness);

/* Whether a kind has several foods, and weights for single ones. Those meals are not among its measures. */
bool sk_fitness_weighs_foods(const sk_kind *kind);
/* Sets by_food (count) to what those weights give the slots from `first` on. */
void sk_fitness_by_food(const sk_scenario *scenario, const sk_world *world, int kind, int first, int count,
                        double *by_food);

#endif
