/* An optimiser from outside the tree: the champion stays, and all others are its mutated children. Mutation
 * grows stronger after a generation that finds a new champion, and weaker after one that does not. */
#include "optimiser/breeder.h"

typedef struct {
    double climber_factor;
} settings;

/* It starts as zeros, and Skerry saves it. */
typedef struct {
    double strength; /* multiplies weight_mutation_power */
} state;

static const sk_setting rows[] = {{SK_KEY(settings, climber_factor), SK_REAL, "1.2", 1, 10, 0,
                                   "By how much mutation changes in a generation", NULL}};

static size_t state_size(const sk_kind *kind) {
    (void)kind;
    return sizeof(state);
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    const settings *own = sk_optimiser_settings(kind);
    sk_prose(text, "A hill climber keeps its champion, and adapts its mutations by a factor of %g.",
             own->climber_factor);
}

static void beget(const sk_breeder *breeder, const void *neat, sk_rng *rng, sk_individual *child) {
    const sk_individual *champion = sk_population_nth_best(breeder->population, 0);
    sk_child_make(child, champion, champion, neat, rng);
}

static void breed(const sk_breeder *breeder) {
    const double factor = ((const settings *)breeder->settings)->climber_factor;
    const bool improved = breeder->population->ranked[0] != 0; /* the old champion is member 0 */
    state *is = breeder->state;
    is->strength = is->strength == 0 ? 1 : is->strength * (improved ? factor : 1 / factor);
    is->strength = SK_MIN(SK_MAX(is->strength, 1e-6), 100);
    sk_neat neat = breeder->kind->neat;
    neat.weight_mutation_power *= is->strength;
    sk_breeder_renew(breeder, 1, beget, &neat);
}

SK_OPTIMISER(climber) = {.help = "Hill climbing from the champion",
                         .migrant = "A migrant takes the place of a child, and may become the champion.",
                         .flags = SK_MUTATES,
                         .settings = &(const sk_section){"The breeding `climber`", rows, SK_COUNT(rows)},
                         .settings_size = sizeof(settings),
                         .describe = describe,
                         .state_size = state_size,
                         .breed = breed};
