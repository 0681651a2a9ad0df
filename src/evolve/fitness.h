/* Fitness as a config weighs it, on the host or on a device. */
#ifndef SK_EVOLVE_FITNESS_H
#define SK_EVOLVE_FITNESS_H

#include "brain/genome.h"
#include "config/kind.h"

/* What fitness takes from a genome. */
typedef struct {
    int nodes, links; /* the enabled links */
    sk_heritage heritage;
} sk_anatomy;

SK_RULE sk_anatomy sk_anatomy_of(const sk_genome *genome) {
    const sk_anatomy anatomy = {sk_genome_nodes(genome), sk_genome_enabled_links(genome), genome->heritage};
    return anatomy;
}

/* Where a kind's meals of each food are counted, by item of its diet. */
typedef struct {
    int count; /* 0 unless the kind has several foods, and weights for single ones */
    int rows[SK_MOST_TARGETS];
} sk_food_rows;

/* What the weights of single foods give. `words` is a slot's first, and its rows lie `stride` words apart. */
SK_RULE double sk_fitness_of_foods(const sk_kind *kind, const sk_food_rows *foods, const int *words,
                                   ptrdiff_t stride) {
    double sum = 0;
    for (int m = 0; m < foods->count; m++) sum += kind->fitness.meals[m] * words[foods->rows[m] * stride];
    return sum;
}

/* From a life's measures, or a member's, as they are recorded, so that a reader can recompute the fitness.
 * `unmeasured` is the part that measures do not hold: what single foods give, or a task's unrounded score. */
SK_RULE double sk_fitness_of(const sk_kind *kind, const float *measures, double unmeasured,
                             sk_anatomy anatomy) {
    const sk_fitness_weights *weights = &kind->fitness;
    double sum = kind->diet_count == 1 ? weights->meals[0] * measures[SK_MEASURE_MEALS] : unmeasured;
    for (int m = 0; m < kind->measure_count; m++)
        if (weights->of[m] != 0)
            sum += weights->of[m] * measures[m] / weights->per[m]; /* in a tournament one may be NaN */
    sum += weights->genes * (anatomy.nodes + anatomy.links);
    sum += weights->nodes * anatomy.nodes;
    sum += weights->links * anatomy.links;
    for (int t = 0; t < kind->neat.form.trait_count; t++)
        sum += weights->traits[t] * sk_trait_value(&kind->neat.form.traits[t], anatomy.heritage.traits[t]);
    return sum;
}

#endif
