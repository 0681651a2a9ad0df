/* Ranks a population by its `rank_by`, which picks its champion, best migrants and elites. */
#include "core/keyed.h"
#include "core/memory.h"
#include "island/island.h"

static bool ranks_by_rate(const sk_island *island, int k) {
    const sk_kind *kind = &island->scenario->kinds[k];
    return sk_kind_persists(kind) && kind->persistence.rank_by == SK_RANK_BY_RATE;
}

/* A member below the mean age counts as having that age, or one lucky meal would make a champion. */
void sk_island_rank_by_rate(sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    sk_results *results = &island->results[k];
    const int count = population->count;
    if (!ranks_by_rate(island, k) || !count) return;
    double ages = 0;
    for (int i = 0; i < count; i++) ages += sk_island_measures(island, k, i)[SK_MEASURE_AGE];
    const double least_age = SK_MAX(ages / count, 1);
    sk_keyed *order = SK_NEW(sk_keyed, count);
    for (int i = 0; i < count; i++) {
        const sk_individual *one = &population->members[i];
        const double age = SK_MAX((double)sk_island_measures(island, k, i)[SK_MEASURE_AGE], least_age);
        order[i] = (sk_keyed){-one->fitness / age, -one->id, i}; /* the highest rate, then the youngest */
    }
    sk_keyed_sort(order, count);
    results->by_rate = sk_resize(results->by_rate, (size_t)count, sizeof(int));
    for (int i = 0; i < count; i++) results->by_rate[i] = order[i].index;
    free(order);
}

const sk_individual *sk_island_nth_best(const sk_island *island, int k, int n) {
    const sk_population *population = &island->populations[k];
    return ranks_by_rate(island, k) ? &population->members[island->results[k].by_rate[n]]
                                    : sk_population_nth_best(population, n);
}
