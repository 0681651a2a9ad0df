/* Ranks a scored population and sorts it into species. */
#include "core/memory.h"
#include "evolve/population.h"
#include "evolve/vary.h"

#include <float.h>

#define THRESHOLD_STEP 1.1

/* Lower is better. */
typedef struct {
    uint64_t fitness, id;
    int member;
} standing;

static standing standing_of(const sk_individual *one, int member) {
    return (standing){sk_fitness_key(one->fitness), (uint64_t)one->id, member};
}

/* A merge sort without branches, since qsort mispredicts one at each comparison, and has one thread. */
static void merge(const standing *a, const standing *middle, const standing *end, standing *to) {
    const standing *b = middle;
    while (a < middle && b < end) {
        const bool second =
            ((unsigned __int128)b->fitness << 64 | b->id) < ((unsigned __int128)a->fitness << 64 | a->id);
        *to++ = a[(b - a) & -(ptrdiff_t)second];
        a += !second;
        b += second;
    }
    while (a < middle) *to++ = *a++;
    while (b < end) *to++ = *b++;
}

/* Sorts into `to`. Both arrays must start with the same standings. */
static void sort(standing *to, standing *spare, int count) {
    const int half = count / 2;
    if (count >= SK_WORTH_THREADS) {
#pragma omp task
        sort(spare, to, half);
        sort(spare + half, to + half, count - half);
#pragma omp taskwait
    } else {
        if (half > 1) sort(spare, to, half);
        if (count - half > 1) sort(spare + half, to + half, count - half);
    }
    merge(spare, spare + half, spare + count, to);
}

void sk_population_order(const sk_population *population, int *members, int count, int threads) {
    standing *order = sk_resize(NULL, 2 * (size_t)count, sizeof *order);
    for (int i = 0; i < count; i++)
        order[i] = order[count + i] = standing_of(&population->members[members[i]], members[i]);
    if (threads > 1 && count >= SK_WORTH_THREADS) {
#pragma omp parallel num_threads(threads)
#pragma omp single
        sort(order, order + count, count);
    } else {
        sort(order, order + count, count);
    }
    for (int i = 0; i < count; i++) members[i] = order[i].member;
    free(order);
}

typedef struct {
    int species; /* the first that fits, or else the nearest */
    double distance;
} match;

static match seek(const sk_population *population, const sk_genome *genome, int from, match best,
                  double threshold, const sk_neat *neat) {
    for (int s = from; s < population->species_count && best.distance >= threshold; s++) {
        const sk_genome *other = population->species[s].representative;
        if (sk_vary_least_distance(genome, other, neat) >= best.distance) continue;
        const double distance = sk_vary_distance(genome, other, neat);
        if (distance < best.distance) best = (match){s, distance};
    }
    return best;
}

/* Members are compared with the old species in parallel, and then with the new ones in their own order. */
static void assign(sk_population *population, const sk_neat *neat, int threads, match *matches) {
    const double threshold = neat->compatibility_threshold * population->threshold_scale;
    const int old = population->species_count;
#pragma omp parallel for num_threads(threads) if (threads > 1 && sk_population_is_worth_threads(population))
    for (int i = 0; i < population->count; i++)
        matches[i] = seek(population, population->members[i].genome, 0, (match){0, DBL_MAX}, threshold, neat);
    for (int s = 0; s < old; s++) population->species[s].size = 0;
    for (int i = 0; i < population->count; i++) {
        const sk_genome *genome = population->members[i].genome;
        matches[i] = seek(population, genome, old, matches[i], threshold, neat);
        if (matches[i].distance >= threshold && population->species_count < neat->max_species) {
            matches[i].species = population->species_count++;
            population->species =
                sk_resize(population->species, (size_t)population->species_count, sizeof(sk_species));
            population->species[matches[i].species] = (sk_species){.id = population->next_species,
                                                                   .best_ever = -DBL_MAX,
                                                                   .representative = sk_genome_copy(genome)};
            population->next_species =
                population->next_species < INT32_MAX ? population->next_species + 1 : 0;
        }
        population->species[matches[i].species].size++;
        population->members[i].species = population->species[matches[i].species].id;
    }
}

static void group(sk_population *population, const match *matches) {
    int end = 0;
    for (sk_species *s = population->species; s < population->species + population->species_count; s++)
        s->first = end += s->size;
    for (int i = population->count; i--;) {
        int member = population->ranked[i];
        population->grouped[--population->species[matches[member].species].first] = member;
    }
}

/* The best member represents its species in the next generation. */
static void review(const sk_population *population, sk_species *species) {
    const int *members = population->grouped + species->first;
    const sk_individual *best = &population->members[members[0]];
    double sum = 0;
    for (int i = 0; i < species->size; i++) sum += population->members[members[i]].fitness;
    species->mean_fitness = sum / species->size;
    species->best_fitness = best->fitness;
    species->stagnation = best->fitness > species->best_ever ? 0 : species->stagnation + 1;
    species->age = SK_MIN(species->age, SK_MOST_GENERATIONS) + 1 + (species->stagnation > 0);
    species->best_ever = SK_MAX(species->best_ever, best->fitness);
    species->representative = sk_genome_copy(best->genome);
}

static void steer_threshold(sk_population *population, int target) {
    double scale = population->threshold_scale;
    if (population->species_count > target) scale *= THRESHOLD_STEP;
    if (population->species_count < target) scale /= THRESHOLD_STEP;
    population->threshold_scale = SK_MIN(SK_MAX(scale, 1e-6), 1e6);
}

void sk_population_rank(sk_population *population, const sk_neat *neat, int threads) {
    match *matches = SK_NEW(match, population->count);
    if (!neat->target_species) population->threshold_scale = 1;
    for (int i = 0; i < population->count; i++) population->ranked[i] = i;
    sk_population_order(population, population->ranked, population->count, threads);
    assign(population, neat, threads, matches);
    group(population, matches);
    free(matches);
    int kept = 0;
    for (sk_species *s = population->species; s < population->species + population->species_count; s++) {
        free(s->representative);
        if (!s->size) continue;
        review(population, s);
        population->species[kept++] = *s;
    }
    population->species_count = kept;
    if (neat->target_species) steer_threshold(population, neat->target_species);
}
