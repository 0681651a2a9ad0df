/* The operators on genomes. */
#ifndef SK_EVOLVE_VARY_H
#define SK_EVOLVE_VARY_H

#include "brain/genome.h"
#include "config/config.h"
#include "core/random.h"

/* Fully connected, or in the form's layers, with weights of 0. */
sk_genome *sk_vary_blank(int inputs, int outputs, const sk_neat *neat);
/* The same, with random weights and traits. */
sk_genome *sk_vary_found(int inputs, int outputs, const sk_neat *neat, sk_rng *rng);

/* A new genome with the fitter parent's structure, so that no cycle can form. */
sk_genome *sk_vary_cross(const sk_genome *fitter, const sk_genome *other, const sk_neat *neat, sk_rng *rng);

/* Applies each mutation with its own chance; layers keep their shape. The genome may move. */
sk_genome *sk_vary_mutate(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng);

/* The compatibility distance. An unmatched link is excess if it is newer than all of the other's. */
double sk_vary_distance(const sk_genome *a, const sk_genome *b, const sk_neat *neat);

/* Quick, and never above sk_vary_distance, even in its rounding. */
double sk_vary_least_distance(const sk_genome *a, const sk_genome *b, const sk_neat *neat);

#endif
