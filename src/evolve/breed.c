/* Shares the next generation's seats among the species, and fills them. */
#include "core/keyed.h"
#include "core/memory.h"
#include "evolve/child.h"

void sk_apportion(const double *weights, int count, int total, int *seats) {
    sk_keyed *order = SK_NEW(sk_keyed, count);
    double sum = 0;
    int left = total;
    for (int i = 0; i < count; i++) sum += weights[i];
    for (int i = 0; i < count; i++) {
        double quota = weights[i] / sum * total;
        left -= seats[i] = (int)quota;
        order[i] = (sk_keyed){weights[i] > 0 ? seats[i] - quota : 1, i, i}; /* largest remainder first */
    }
    sk_keyed_sort(order, count);
    for (int i = 0; i < left; i++) seats[order[i % count].index]++;
    free(order);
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

/* By its members' chances to win a tournament within the whole population, so that selection is as strong
 * between species as within them. */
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

static void share_seats(const sk_population *population, const sk_neat *neat, int *seats) {
    const int count = population->species_count;
    double *weights = SK_NEW(double, count);
    int top = 0, largest = 0;
    for (int s = 0; s < count; s++)
        if (holds_champion(population, &population->species[s])) top = s;
    if (count == 1)
        *weights = 1;
    else
        (neat->species_share == SK_SHARE_BY_MEAN ? weigh_by_mean : weigh_by_wins)(population, neat, weights);
    sk_apportion(weights, count, population->count, seats);
    for (int s = 0; s < count; s++)
        if (seats[s] > seats[largest]) largest = s;
    if (!seats[top]) { /* the champion is never lost */
        seats[largest]--;
        seats[top]++;
    }
    free(weights);
}

static int elites_of(const sk_population *population, const sk_species *species, int seats,
                     const sk_neat *neat) {
    if (species->size < neat->elite_min_species_size && !holds_champion(population, species)) return 0;
    return SK_MIN(neat->elites, SK_MIN(seats, species->size));
}

static void beget(const sk_population *population, const sk_neat *neat, sk_rng *rng, sk_individual *child) {
    const sk_species *species = &population->species[child->species];
    const sk_parents parents =
        sk_parents_by_tournament((sk_pool){population->grouped + species->first, species->size},
                                 (sk_pool){population->ranked, population->count}, neat, rng);
    sk_child_make(child, &population->members[parents.a], &population->members[parents.b], neat, rng);
}

/* Elites sit first. Then come offspring, the oldest species' last, so that arrivals who take the last
 * seats do not wipe out a new species. A child's `species` is for now an index. */
static void seat_next(sk_population *population, const sk_neat *neat, const sk_breeding *breeding, int *seats,
                      sk_individual *next) {
    int seat = 0;
    for (int s = 0; s < population->species_count; s++) {
        const sk_species *species = &population->species[s];
        const int elites = elites_of(population, species, seats[s], neat);
        for (int i = 0; i < elites; i++, seat++) {
            next[seat] = population->members[population->grouped[species->first + i]];
            next[seat].genome = sk_genome_copy(next[seat].genome);
        }
    }
    population->elites = seat;
    for (int s = population->species_count; s--;)
        for (int i = elites_of(population, &population->species[s], seats[s], neat); i < seats[s]; i++) {
            next[seat] = sk_child_begin(breeding);
            next[seat++].species = s;
        }
}

void sk_population_breed(sk_population *population, const sk_neat *neat, const sk_breeding *breeding) {
    const int count = population->count, threads = count >= SK_WORTH_THREADS ? breeding->threads : 1;
    population->elites = count;
    if (!neat->evolve) return;
    int *seats = SK_NEW(int, population->species_count), kept = 0;
    sk_individual *next = SK_NEW(sk_individual, count);
    share_seats(population, neat, seats);
    seat_next(population, neat, breeding, seats, next);
    const uint64_t key = sk_child_rng(breeding, 0).key;
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
#pragma omp for schedule(dynamic, 256)
        for (int seat = population->elites; seat < count; seat++) {
            sk_rng rng = sk_rng_make(key, breeding->generation, seat);
            if (count < SK_WORTH_THREADS)
                sk_population_prefetch(population, 2 * seat),
                    sk_population_prefetch(population, 2 * seat + 1);
            beget(population, neat, &rng, &next[seat]);
        }
#pragma omp for
        for (int seat = 0; seat < count; seat++) free(population->members[seat].genome);
    }
    sk_population_seat(population, next, count);
    for (int s = 0; s < population->species_count; s++) {
        if (seats[s])
            population->species[kept++] = population->species[s];
        else
            free(population->species[s].representative);
    }
    population->species_count = kept;
    free(seats);
}
