/* Making one child, however its parents were chosen. */
#ifndef SK_EVOLVE_CHILD_H
#define SK_EVOLVE_CHILD_H

#include "core/random.h"
#include "evolve/population.h"

/* A child with an id and no parents yet. */
sk_individual sk_child_begin(const sk_breeding *breeding);
/* The random stream of the child that becomes this member of the next population. */
sk_rng sk_child_rng(const sk_breeding *breeding, int member);
/* Gives it a genome and its ancestry. With one parent, `b` is `a`. */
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
static inline int sk_fit_to_breed(int count, const sk_neat *neat) {
    return SK_MIN((int)(neat->survival_fraction * count) + 1, count);
}

#endif
