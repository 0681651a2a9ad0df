#include "island/migrate.h"

#include "core/keyed.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "island/persist.h"
#include "island/rivals.h"

enum { DIVERSITY_PAIRS = 64 };

const sk_individual *sk_migrate_choose(sk_island *source, const sk_route *route) {
    const sk_population *population = &source->populations[route->kind];
    const sk_kind *kind = &source->scenario->kinds[route->kind];
    if (!population->count) return NULL;
    sk_rng rng = sk_island_rng(source, route->kind, route->is_sample ? SK_FOR_SAMPLING : SK_FOR_LEAVING,
                               route->destination, route->pick);
    if (!route->is_sample && sk_optimiser_of(kind)->leaver) {
        const sk_breeder breeder = sk_island_breeder(source, route->kind, 1);
        return sk_optimiser_of(kind)->leaver(&breeder, &rng);
    }
    if (!route->is_sample && kind->migration.select == SK_SELECT_BEST)
        return sk_island_nth_best(source, route->kind, route->pick % population->count);
    int draws =
        !route->is_sample && kind->migration.select == SK_SELECT_TOURNAMENT ? kind->neat.tournament_size : 1;
    return sk_island_nth_best(source, route->kind, sk_rng_least_below(&rng, population->count, draws));
}

/* The members that are not elites, in the order in which they give way. The caller frees the list. */
static sk_keyed *vacancies_of(const sk_island *island, int kind, int *count) {
    const sk_population *population = &island->populations[kind];
    const int replace = island->scenario->kinds[kind].migration.replace;
    sk_rng rng = sk_island_rng(island, kind, SK_FOR_REPLACING, 0, 0);
    sk_keyed *vacancies = SK_NEW(sk_keyed, *count = population->count - population->elites);
    for (int i = 0; i < *count; i++) {
        vacancies[i] = (sk_keyed){.tie = i, .index = population->count - 1 - i};
        if (replace == SK_REPLACE_WORST) vacancies[i].key = population->members[vacancies[i].index].fitness;
        if (replace == SK_REPLACE_RANDOM) vacancies[i].key = sk_rng_word(&rng);
    }
    if (replace != SK_REPLACE_OFFSPRING) sk_keyed_sort(vacancies, *count);
    return vacancies;
}

/* A population that a schedule grows gains clones of its members. A member that a migrant replaces before it
 * has lived will be in no row of the record, so its clones are given its parents. */
static void pass_on_parents(sk_population *population, const sk_individual *lost) {
    for (sk_individual *one = population->members; one < population->members + population->count; one++) {
        if (one->parent_a != lost->id) continue;
        one->parent_a = lost->parent_a;
        one->parent_b = lost->parent_b;
        one->birth = lost->birth;
    }
}

void sk_migrate_admit(sk_island *island, int kind, sk_migrant *arrivals, int count) {
    if (!count) return;
    const bool persists = island->carried && sk_kind_persists(&island->scenario->kinds[kind]);
    int vacant;
    sk_keyed *vacancies = vacancies_of(island, kind, &vacant);
    const sk_breeding breeding = sk_island_breeding(island, kind, 1);
    for (int i = 0, taken = 0; i < count; i++) {
        const sk_individual *original = &arrivals[i].original;
        const bool added = persists && sk_persist_add_member(island, kind);
        if (!added && taken == vacant) break;
        const int place = added ? island->populations[kind].count - 1 : vacancies[taken++].index;
        sk_individual *member = &island->populations[kind].members[place];
        if (persists) sk_persist_welcome(island, kind, place);
        if (!added && island->config->schedule.count && member->born == island->generation)
            pass_on_parents(&island->populations[kind], member);
        free(member->genome);
        *member = (sk_individual){.id = arrivals[i].id = sk_breeding_next_id(&breeding),
                                  .parent_a = original->id,
                                  .parent_b = SK_NONE,
                                  .born = island->generation,
                                  .birth = SK_MIGRANT,
                                  .origin = original->origin,
                                  .species = SK_NONE,
                                  .fitness = original->fitness,
                                  .markers = original->markers,
                                  .genome = sk_genome_copy(original->genome)};
        sk_rivals_welcome(island, kind, original->genome);
    }
    free(vacancies);
}

sk_diversity sk_migrate_diversity(const sk_island *island, int kind, const sk_migrant *samples, int count) {
    const sk_population *population = &island->populations[kind];
    const sk_neat *neat = &island->scenario->kinds[kind].neat;
    sk_rng rng = sk_island_rng(island, kind, SK_FOR_SAMPLING, SK_NONE, 0);
    sk_diversity sum = {0, 0};
    for (int pair = 0; pair < DIVERSITY_PAIRS; pair++) {
        int one = sk_rng_below(&rng, population->count);
        int other = (one + 1 + sk_rng_below(&rng, population->count - 1)) % population->count;
        const sk_genome *genome = population->members[one].genome;
        sum.within += sk_vary_distance(genome, population->members[other].genome, neat);
        sum.between += sk_vary_distance(genome, samples[pair % count].original.genome, neat);
    }
    return (sk_diversity){sum.within / DIVERSITY_PAIRS, sum.between / DIVERSITY_PAIRS};
}
