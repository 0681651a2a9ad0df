/* Drift alone: parents are drawn at random, whatever their fitness. */
#include "optimiser/breeder.h"

static void describe(const sk_kind *kind, sk_buffer *text) {
    (void)kind;
    sk_prose(text, "Each generation is bred afresh from parents drawn uniformly at random, as in the "
                   "Wright–Fisher model, so that there is drift but no selection.");
}

static const sk_individual *any(const sk_population *population, sk_rng *rng) {
    return &population->members[(int)((double)sk_rng_word(rng) * 0x1p-32 * population->count)];
}

static void beget(const sk_breeder *b, const void *context, sk_rng *rng, sk_individual *child) {
    (void)context;
    const sk_neat *neat = &b->kind->neat;
    const sk_individual *first = any(b->population, rng),
                        *second = sk_rng_chance(rng, neat->crossover_rate) ? any(b->population, rng) : first;
    sk_child_make(child, first, second, neat, rng);
}

static void breed(const sk_breeder *b) {
    sk_breeder_renew(b, 0, beget, NULL);
}

SK_OPTIMISER(wright_fisher) = {.help = "Parents are drawn at random, so that only drift acts",
                               .flags = SK_MUTATES | SK_CROSSES,
                               .describe = describe,
                               .breed = breed};
