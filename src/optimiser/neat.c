/* NEAT's breeding (Stanley and Miikkulainen 2002): the species share the next generation, and each fills its
 * share from tournaments among its members. */
#include "config/migrate.h"
#include "optimiser/breeder.h"

/* No fixed threshold suits all worlds, so by default NEAT steers it. The classic kinds and old formats do
 * not. */
static void settle(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, sk_kind *kind) {
    (void)reading;
    if (kind->brain != SK_BRAIN_NEAT || scenario->has_implied_kinds || scenario->format < SK_EXPANDED_FORMAT)
        return;
    for (const char *const *key = SK_CHOICES("compatibility_threshold", "target_species"); *key; key++)
        if (sk_json_get(item, *key) || sk_json_get(scenario->tree, *key)) return;
    kind->neat.compatibility_threshold = 0.5;
    kind->neat.target_species = 4;
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    const sk_neat *neat = &kind->neat;
    const bool has_species = neat->max_species > 1;
    if (!has_species)
        sk_prose(text, "Each generation is bred afresh by a genetic algorithm.");
    else
        sk_prose(
            text,
            "Each generation is bred afresh, within species, as in NEAT (Stanley and Miikkulainen 2002).");
    if (has_species && neat->species_share == SK_SHARE_BY_MEAN)
        sk_prose(text,
                 "Species are given offspring in proportion to their mean fitness, and one that has not "
                 "improved for %s ends unless it holds the fittest genome.",
                 sk_counted(neat->stagnation_limit, "generation").text);
    else if (has_species)
        sk_prose(text, "A species' share of the offspring is the probability that a tournament in the whole "
                       "population goes to one of its members.");
    if (!neat->elites) {
        sk_prose(text, "No genome is kept as an elite.");
        return;
    }
    sk_prose(text, has_species ? "Each species" : "The population");
    if (has_species && neat->elite_min_species_size > 1)
        sk_prose(text, "that has at least %d members, or holds the fittest genome,",
                 neat->elite_min_species_size);
    sk_prose(text, "passes on its best %s unchanged.",
             neat->elites == 1 ? "genome" : sk_counted(neat->elites, "genome").text);
}

static bool holds_champion(const sk_population *population, const sk_species *species) {
    return species->id == sk_population_nth_best(population, 0)->species;
}

static bool breeds(const sk_population *population, const sk_species *species, const sk_neat *neat) {
    return species->stagnation < neat->stagnation_limit || holds_champion(population, species);
}

/* A species' total shared fitness is its mean fitness, here shifted so that no member's is negative.
 * Where that leaves nothing to tell species apart, they keep their sizes. weights: (species), all 0. */
static void weigh_by_mean(const sk_population *population, const sk_neat *neat, double *weights) {
    const double worst = sk_population_nth_best(population, population->count - 1)->fitness,
                 floor = SK_MIN(worst, 0);
    double sum = 0;
    for (int s = 0; s < population->species_count; s++) {
        const sk_species *species = &population->species[s];
        if (breeds(population, species, neat) && species->best_fitness > floor)
            sum += weights[s] = SK_MAX(species->mean_fitness - floor, 0);
    }
    for (int s = 0; s < population->species_count && sum == 0; s++)
        weights[s] = breeds(population, &population->species[s], neat) ? population->species[s].size : 0;
}

static double power(double base, int exponent) {
    double result = 1;
    for (; exponent; exponent >>= 1, base *= base) result *= exponent & 1 ? base : 1;
    return result;
}

/* Weighs each species by its members' chances to win a tournament within the whole population, so that
 * selection is as strong between species as within them. */
static void weigh_by_wins(const sk_population *population, const sk_neat *neat, double *weights) {
    const int fit = sk_fit_to_breed(population->count, neat);
    double *chances = SK_NEW(double, population->count), none_better = 1;
    for (int rank = 0; rank < fit; rank++) {
        const double all_worse = power((double)(fit - rank - 1) / fit, neat->tournament_size);
        chances[population->ranked[rank]] = none_better - all_worse;
        none_better = all_worse;
    }
    for (int s = 0; s < population->species_count; s++)
        for (int i = 0; i < population->species[s].size; i++)
            weights[s] += chances[population->grouped[population->species[s].first + i]];
    free(chances);
}

static void share_out(const sk_population *population, const sk_neat *neat, int *shares) {
    const int count = population->species_count;
    double *weights = SK_NEW(double, count);
    int top = 0, largest = 0;
    for (int s = 0; s < count; s++)
        if (holds_champion(population, &population->species[s])) top = s;
    if (count == 1)
        *weights = 1;
    else
        (neat->species_share == SK_SHARE_BY_MEAN ? weigh_by_mean : weigh_by_wins)(population, neat, weights);
    sk_apportion(weights, count, population->count, shares);
    for (int s = 0; s < count; s++)
        if (shares[s] > shares[largest]) largest = s;
    if (!shares[top]) { /* the champion is never lost */
        shares[largest]--;
        shares[top]++;
    }
    free(weights);
}

static int elites_of(const sk_population *population, const sk_species *species, int share,
                     const sk_neat *neat) {
    if (species->size < neat->elite_min_species_size && !holds_champion(population, species)) return 0;
    return SK_MIN(neat->elites, SK_MIN(share, species->size));
}

static void beget(const sk_population *population, const sk_neat *neat, sk_rng *rng, sk_individual *child) {
    const sk_species *species = &population->species[child->species];
    const sk_parents parents =
        sk_parents_by_tournament((sk_pool){population->grouped + species->first, species->size},
                                 (sk_pool){population->ranked, population->count}, neat, rng);
    sk_child_make(child, &population->members[parents.a], &population->members[parents.b], neat, rng);
}

/* Elites come first. Then come offspring, the oldest species' last, so that arrivals who take the last
 * places do not wipe out a new species. A child's `species` is for now an index. */
static void list_next(sk_population *population, const sk_neat *neat, const sk_breeding *breeding,
                      int *shares, sk_individual *next) {
    int member = 0;
    for (int s = 0; s < population->species_count; s++) {
        const sk_species *species = &population->species[s];
        const int elites = elites_of(population, species, shares[s], neat);
        for (int i = 0; i < elites; i++, member++) {
            next[member] = population->members[population->grouped[species->first + i]];
            next[member].genome = sk_genome_copy(next[member].genome);
        }
    }
    population->elites = member;
    for (int s = population->species_count; s--;)
        for (int i = elites_of(population, &population->species[s], shares[s], neat); i < shares[s]; i++) {
            next[member] = sk_child_begin(breeding);
            next[member++].species = s;
        }
}

static void breed(const sk_breeder *breeder) {
    sk_population *population = breeder->population;
    const sk_neat *neat = &breeder->kind->neat;
    const sk_breeding *breeding = &breeder->breeding;
    const int count = population->count, threads = sk_breeder_threads(breeder);
    int *shares = SK_NEW(int, population->species_count), kept = 0;
    sk_individual *next = SK_NEW(sk_individual, count);
    share_out(population, neat, shares);
    list_next(population, neat, breeding, shares, next);
    const uint64_t key = sk_child_rng(breeding, 0).key;
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
#pragma omp for schedule(dynamic, count < SK_WORTH_THREADS ? 4 : 256)
        for (int member = population->elites; member < count; member++) {
            sk_rng rng = sk_rng_make(key, breeding->generation, member);
            if (count < SK_WORTH_THREADS)
                sk_population_prefetch(population, 2 * member),
                    sk_population_prefetch(population, 2 * member + 1);
            beget(population, neat, &rng, &next[member]);
        }
#pragma omp for
        for (int member = 0; member < count; member++) free(population->members[member].genome);
    }
    sk_population_set(population, next, count);
    for (int s = 0; s < population->species_count; s++) {
        if (shares[s])
            population->species[kept++] = population->species[s];
        else
            free(population->species[s].representative);
    }
    population->species_count = kept;
    free(shares);
}

SK_OPTIMISER(neat) = {
    .help = "Each species gets a share of the next generation, and picks its parents by tournament",
    .flags = SK_MUTATES | SK_CROSSES | SK_HOLDS_TOURNAMENTS | SK_KEEPS_ELITES | SK_SHARES_BY_SPECIES,
    .settle = settle,
    .describe = describe,
    .breed = breed};
