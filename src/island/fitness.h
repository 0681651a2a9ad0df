/* The fitness that a config gives. */
#ifndef SK_ISLAND_FITNESS_H
#define SK_ISLAND_FITNESS_H

#include "island/island.h"

/* What fitness takes from a genome. */
typedef struct {
    int nodes, links; /* those enabled */
    sk_heritage heritage;
} sk_anatomy;

static inline sk_anatomy sk_anatomy_of(const sk_genome *genome) {
    return (sk_anatomy){sk_genome_nodes(genome), sk_genome_enabled_links(genome), genome->heritage};
}

/* A new array with each member's, after sk_island_measure. worlds: (scenario->worlds). */
double *sk_fitness_of_members(const sk_island *island, int kind, const sk_world *worlds, int threads);
/* What a creature has earned so far in a seat of one world, which is not brief. */
double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int kind, int seat,
                           sk_anatomy anatomy);
/* Whether it takes more of a world than its measures. */
bool sk_fitness_needs_state(const sk_scenario *scenario);

#endif
