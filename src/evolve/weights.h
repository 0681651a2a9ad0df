/* The loops over weights that variation spends its time in. */
#ifndef SK_EVOLVE_WEIGHTS_H
#define SK_EVOLVE_WEIGHTS_H

#include "brain/genome.h"
#include "config/kind.h"
#include "core/random.h"

/* How weights mutate. A weight takes a random word to say whether it changes, unless all do, and another to
 * say whether it is replaced. It then takes one word for its value, or two for a normal draw. */
typedef struct {
    bool all;
    int words;                /* that a stepped weight takes, after the one that chose it */
    uint64_t chance, replace; /* the words below these say yes */
    int gaussian, scaled;     /* 0 or -1 */
    float power, range;
} sk_mutation;

/* The words below this are those for which sk_random_chance holds. */
SK_RULE uint64_t sk_chance_limit(double chance) {
    const uint64_t whole = (uint64_t)(chance * 0x1p32);
    return whole + ((double)whole < chance * 0x1p32);
}

SK_RULE sk_mutation sk_mutation_of(const sk_neat *neat, const sk_heritage *own, float power) {
    const double chance = SK_OWN_NEAT(neat, own, weight_mutation_chance);
    const int gaussian = neat->weight_mutation == SK_MUTATE_GAUSSIAN;
    const sk_mutation how = {chance >= 1,
                             2 + gaussian,
                             sk_chance_limit(chance),
                             sk_chance_limit(SK_OWN_NEAT(neat, own, weight_replace_rate)),
                             -gaussian,
                             -(neat->weight_mutation == SK_MUTATE_SCALE),
                             power,
                             (float)SK_OWN_NEAT(neat, own, weight_replace_range)};
    return how;
}

SK_RULE float sk_weight_mutated(sk_mutation how, float weight, int replaced, uint32_t first,
                                uint32_t second) {
    const float draw = sk_pick(how.gaussian, sk_random_normal(first, second), sk_random_within(first, 1));
    return sk_pick(
        replaced, sk_random_within(first, how.range),
        sk_clamp(fmaf(draw, sk_pick(how.scaled, how.power * weight, how.power), weight), SK_MOST_WEIGHT));
}

#ifndef SK_IN_WARPS /* cuda/weights.cuh has the loops for a warp */
/* Mutates `count` weights that lie `stride` floats apart. */
void sk_weights_mutate(float *weights, ptrdiff_t stride, int count, sk_mutation how, sk_rng *rng);

/* The same in distribution, with a third of the words, where every weight takes a normal step or is replaced.
 * Brains keep to sk_weights_mutate, since stored runs depend on its draws. */
void sk_weights_step_all(float *weights, int count, float power, const sk_neat *neat, sk_rng *rng);

/* Fills values (count) with standard normal numbers. */
void sk_weights_draw_normal(float *values, int count, sk_rng *rng);

/* These two take flat genomes of one shape. */

/* Gives the child each of the other's weights by the toss of a coin. */
void sk_weights_cross(sk_genome *child, const sk_genome *other, sk_rng *rng);
/* The sum of the weights' absolute differences, as it would be rounded in the order of the links. */
double sk_weights_difference(const sk_genome *a, const sk_genome *b);
#endif

#endif
