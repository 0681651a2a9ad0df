/* MAP-Elites (Mouret and Clune 2015): a grid over the descriptors keeps the fittest genome of each cell. */
#include "optimiser/breeder.h"

/* mutation_rate is 1 by default, since an unchanged child would waste its episodes. */
static void settle(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, sk_kind *kind) {
    (void)reading;
    if (!sk_json_get(item, "mutation_rate") && !sk_json_get(scenario->tree, "mutation_rate"))
        kind->neat.mutation_rate = 1;
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    sk_prose(text,
             "MAP-Elites (Mouret and Clune 2015) keeps the fittest genome found in each of %d cells of "
             "behaviour, and draws the parents of each generation uniformly from the occupied cells.",
             kind->niches);
}

/* The last descriptor's cell changes fastest. */
static int niche_of(const sk_kind *kind, const float *point) {
    int niche = 0;
    for (const sk_descriptor *d = kind->descriptors; d < kind->descriptors + kind->descriptor_count; d++) {
        const double cell = (*point++ - d->least) / (d->most - d->least) * d->cells;
        niche = niche * d->cells + (int)SK_MIN(SK_MAX(cell, 0), d->cells - 1);
    }
    return niche;
}

/* The best go first, so that a niche changes hands once at most. */
static void tell(const sk_breeder *b) {
    for (int member = 0; member < b->population->count; member++) { /* a large map is not in the cache */
        const sk_occupant *rival =
            sk_niches_find(b->niches, niche_of(b->kind, sk_breeder_describe(b, member).point));
        if (rival) __builtin_prefetch(&rival->elite.fitness);
    }
    for (int i = 0; i < b->population->count; i++) {
        const int member = b->population->ranked[i];
        sk_occupant occupant = sk_breeder_describe(b, member);
        occupant.niche = niche_of(b->kind, occupant.point);
        const sk_occupant *rival = sk_niches_find(b->niches, occupant.niche);
        if (rival && rival->elite.fitness >= occupant.elite.fitness) continue;
        occupant.elite.genome = sk_genome_copy(b->population->members[member].genome);
        sk_niches_enter(b->niches, member, occupant);
    }
}

static const sk_individual *any_elite(const sk_niches *niches, sk_rng *rng) {
    return &sk_niches_nth(niches, sk_rng_below(rng, sk_niches_count(niches)))->elite;
}

static void beget(const sk_breeder *b, const void *context, sk_rng *rng, sk_individual *child) {
    (void)context;
    const sk_individual *first = any_elite(b->niches, rng),
                        *second = sk_rng_chance(rng, b->kind->neat.crossover_rate) ? any_elite(b->niches, rng)
                                                                                   : first;
    sk_child_make(child, first, second, &b->kind->neat, rng);
}

static void breed(const sk_breeder *b) {
    sk_breeder_renew(b, 0, beget, NULL);
}

/* The finds since the last migration are what the other islands lack. */
static const sk_individual *leaver(const sk_breeder *b, sk_rng *rng) {
    const int since = b->breeding.generation - b->kind->migration.interval,
              count = sk_niches_count(b->niches);
    int finds = 0;
    for (int n = 0; n < count; n++) finds += sk_niches_nth(b->niches, n)->elite.born > since;
    if (!finds) return any_elite(b->niches, rng);
    const sk_occupant *find = sk_niches_nth(b->niches, 0);
    for (int skip = sk_rng_below(rng, finds); skip || find->elite.born <= since; find++)
        skip -= find->elite.born > since;
    return &find->elite;
}

SK_OPTIMISER(map_elites) = {
    .help = "MAP-Elites: keeps the fittest genome in each cell of the `descriptors`, and breeds from those "
            "at random",
    .migrant = "A migrant is an elite that its island found since the last migration, or failing that any "
               "elite, drawn at random. It is played in the place of a child, and takes its cell if it is "
               "fitter than the elite there.",
    .flags = SK_MUTATES | SK_CROSSES | SK_KEEPS_A_MAP,
    .settle = settle,
    .describe = describe,
    .tell = tell,
    .breed = breed,
    .leaver = leaver};
