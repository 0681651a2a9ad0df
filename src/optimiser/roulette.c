/* Each parent is drawn in proportion to its fitness, with no regard to species. */
#include "optimiser/breeder.h"

static void describe(const sk_kind *kind, sk_buffer *text) {
    sk_prose(text, "Each generation is bred afresh, from parents drawn in proportion to their fitness, which "
                   "is first shifted up if any is negative.");
    if (kind->neat.elites)
        sk_prose(text, "It keeps the best %s unchanged.",
                 kind->neat.elites == 1 ? "genome" : sk_counted(kind->neat.elites, "genome").text);
    else
        sk_prose(text, "No genome is kept as an elite.");
}

/* Fitness is shifted so that none is negative. Where all of it is then 0, all have the same chance. */
static double *wheel_of(const sk_population *population) {
    const double floor = SK_MIN(sk_population_nth_best(population, population->count - 1)->fitness, 0);
    const bool even = sk_population_nth_best(population, 0)->fitness <= floor;
    double *ends = SK_NEW(double, population->count), sum = 0;
    for (int i = 0; i < population->count; i++)
        ends[i] = sum += even ? 1 : population->members[i].fitness - floor;
    return ends;
}

static const sk_individual *spin(const sk_population *population, const double *ends, sk_rng *rng) {
    return &population->members[sk_roulette_spin(ends, population->count, sk_rng_word(rng))];
}

static void beget(const sk_breeder *b, const void *ends, sk_rng *rng, sk_individual *child) {
    const sk_neat *neat = &b->kind->neat;
    const sk_individual *first = spin(b->population, ends, rng),
                        *second =
                            sk_rng_chance(rng, neat->crossover_rate) ? spin(b->population, ends, rng) : first;
    sk_child_make(child, first, second, neat, rng);
}

static void breed(const sk_breeder *b) {
    double *ends = wheel_of(b->population);
    sk_breeder_renew(b, b->kind->neat.elites, beget, ends);
    free(ends);
}

SK_OPTIMISER(roulette) = {.help = "Parents are drawn in proportion to fitness",
                          .flags = SK_MUTATES | SK_CROSSES | SK_KEEPS_ELITES,
                          .describe = describe,
                          .breed = breed};
