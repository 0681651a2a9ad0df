/* Making one child, however its parents were chosen. */
#ifndef SK_EVOLVE_CHILD_H
#define SK_EVOLVE_CHILD_H

#include "core/random.h"
#include "evolve/population.h"

/* A child with an id and no parents yet. */
sk_individual sk_child_begin(const sk_breeding *breeding);
/* The random stream of the child that becomes this member of the next population. */
SK_RULE sk_rng sk_child_rng(const sk_breeding *breeding, int member) {
    return sk_rng_make(
        sk_random_key(breeding->seed, breeding->island, breeding->kind, SK_FOR_BREEDING, breeding->tick),
        breeding->generation, member);
}

SK_RULE sk_rng sk_founder_rng(const sk_breeding *breeding, int member) {
    return sk_rng_make(
        sk_random_key(breeding->seed, breeding->island, breeding->kind, SK_FOR_FOUNDING, breeding->tick),
        breeding->generation, member);
}

SK_RULE bool sk_is_fitter(double fitness, int64_t id, double other_fitness, int64_t other_id) {
    return fitness > other_fitness || (fitness == other_fitness && id < other_id);
}

/* Gives a child its ancestry and its markers, which take no draws from its stream. */
void sk_child_descend(sk_individual *child, const sk_individual *fitter, const sk_individual *other,
                      const sk_neat *neat, const sk_rng *rng);
/* Gives a child a genome and its ancestry. With one parent, `b` is `a`. */
void sk_child_make(sk_individual *child, const sk_individual *a, const sk_individual *b, const sk_neat *neat,
                   sk_rng *rng);

/* Indices of members of a ranked population, best first. */
typedef struct {
    const int *members;
    int count;
} sk_pool;

/* Indices of two members, which may be the same. */
typedef struct {
    int a, b;
} sk_parents;

/* Winners of tournaments among `kin`. The second may come from `all` instead. */
sk_parents sk_parents_by_tournament(sk_pool kin, sk_pool all, const sk_neat *neat, sk_rng *rng);

/* How many of the best of `count` may be parents. */
SK_RULE int sk_fit_to_breed(int count, const sk_neat *neat) {
    return SK_MIN((int)(neat->survival_fraction * count) + 1, count);
}

/* Ranks: the first among the kin, and the second among the kin or among all. */
typedef struct {
    int a, b;
    bool b_is_of_all;
} sk_winners;

SK_RULE sk_winners sk_hold_tournaments(int kin, int all, const sk_neat *neat, sk_rng *rng) {
    const int a = sk_rng_least_below(rng, sk_fit_to_breed(kin, neat), neat->tournament_size);
    sk_winners won = {a, a, false};
    if (!sk_rng_chance(rng, neat->crossover_rate)) return won;
    won.b_is_of_all = sk_rng_chance(rng, neat->interspecies_rate);
    won.b =
        sk_rng_least_below(rng, sk_fit_to_breed(won.b_is_of_all ? all : kin, neat), neat->tournament_size);
    return won;
}

#endif
