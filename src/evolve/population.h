/* A population of genomes. It is given fitness, and knows nothing of how that was earned.
 * Each generation: set every member's fitness, sk_population_rank, and then have an optimiser breed. */
#ifndef SK_EVOLVE_POPULATION_H
#define SK_EVOLVE_POPULATION_H

#include "brain/genome.h"
#include "config/config.h"

#include <string.h>

enum { SK_FOUNDER, SK_CLONE, SK_CROSSOVER, SK_MIGRANT };

typedef struct sk_individual {
    int64_t id, parent_a, parent_b; /* SK_NONE is no parent; parent_a is the fitter */
    int born, birth, origin;
    int species;       /* an id. Until ranking, parent_a's, or SK_NONE for a founder or migrant */
    double fitness;    /* until it is scored, parent_a's */
    sk_genome *genome; /* owned */
    uint64_t markers;  /* a bit for each neutral locus */
} sk_individual;

typedef struct {
    int id, stagnation;
    double best_ever;
    sk_genome *representative; /* owned */
    int age;                   /* grows by 1 a generation, or 2 when it is stagnant */
    int first, size;           /* its stretch of the population's `grouped`, once ranked */
    double mean_fitness, best_fitness;
} sk_species;

typedef struct {
    int inputs, outputs;
    sk_individual *members;
    int count;
    sk_species *species; /* oldest first */
    int species_count, next_species;
    double threshold_scale; /* how far target_species has moved the threshold */
    int *ranked;            /* (count): members from best to worst; ties go to the lower id */
    int *grouped;           /* (count): the same, species by species */
    int elites;             /* after breeding, how many of the first members are survivors */
} sk_population;

/* Where and when individuals are made. Islands deal ids in turn, so none need ask another. */
typedef struct {
    uint64_t seed;
    int island, kind;
    int generation;   /* that the new individuals belong to */
    int64_t *next_id; /* the island's */
    int id_step;
    int threads;
    int tick; /* their first tick, within that generation */
} sk_breeding;

static inline int64_t sk_breeding_next_id(const sk_breeding *breeding) {
    return (*breeding->next_id += breeding->id_step) - breeding->id_step;
}

void sk_population_init(sk_population *population, int inputs, int outputs);
/* Drops the last members, or adds new ones: founders if the population is empty, else clones in turn. */
void sk_population_resize(sk_population *population, int count, const sk_neat *neat,
                          const sk_breeding *breeding);
/* A new individual with no parents, to be the member with that index. */
sk_individual sk_population_founder(const sk_population *population, const sk_neat *neat,
                                    const sk_breeding *breeding, int member);
/* Gives a founder a copy of a saved genome. The founder keeps its traits if the genome has none. */
void sk_founder_take(sk_individual *founder, const sk_genome *saved);
/* Takes over `members` (count) in place of the old members, whose genomes the caller has freed or moved. */
void sk_population_set(sk_population *population, sk_individual *members, int count);
void sk_population_add(sk_population *population, sk_individual member);
/* What members are sorted by. Lower is better. */
SK_RULE uint64_t sk_fitness_key(double fitness) {
    uint64_t bits;
    fitness += 0.0; /* -0 is 0 */
    memcpy(&bits, &fitness, sizeof bits);
    return fitness < 0 ? bits : ~bits & INT64_MAX;
}
/* Sorts indices of members (count) from best to worst; ties go to the lower id. */
void sk_population_order(const sk_population *population, int *members, int count, int threads);
/* Ranks the members, sorts them into species, and notes which species have improved. */
void sk_population_rank(sk_population *population, const sk_neat *neat, int threads);
void sk_population_free(sk_population *population);

static inline const sk_individual *sk_population_nth_best(const sk_population *population, int n) {
    return &population->members[population->ranked[n]];
}

/* For loops over the members: prefetches a later member's genome, guessing its size from this member's. */
static inline __attribute__((always_inline)) void sk_population_prefetch(const sk_population *population,
                                                                         int member) {
    enum { AHEAD = 3, LINE = 64, MOST = 4096 };
    if (member + AHEAD >= population->count) return;
    const char *later = (const char *)population->members[member + AHEAD].genome;
    const size_t bytes = SK_MIN(sk_genome_bytes(population->members[member].genome), (size_t)MOST);
    for (size_t at = 0; at < bytes; at += LINE) __builtin_prefetch(later + at);
}

/* Splits `total` places in proportion to weights (count), which are not all 0, by largest remainder.
 * Ties go to the lowest index. */
void sk_apportion(const double *weights, int count, int total, int *shares);

/* The stretch of a wheel that a random word points into. ends: (count), ascending, the last above 0. */
int sk_roulette_spin(const double *ends, int count, uint32_t word);

/* The state between generations. Unpacking needs an empty population of the right shape, and fails
 * the cursor if the bytes are not sound. */
void sk_population_pack(const sk_population *population, sk_buffer *bytes);
void sk_population_unpack(sk_population *population, const sk_form *form, sk_cursor *bytes);
/* A single individual, such as a migrant. Unlike a packed population, it includes the markers. */
void sk_individual_pack(const sk_individual *individual, sk_buffer *bytes);
sk_individual sk_individual_unpack(sk_cursor *bytes, const sk_form *form);

/* Populations smaller than this are not worth several threads. */
enum { SK_WORTH_THREADS = 1000 };

/* For work on the members' genomes, which wide brains make worth threads sooner. */
static inline bool sk_population_is_worth_threads(const sk_population *population) {
    return population->count >= SK_WORTH_THREADS ||
           (population->count &&
            (int64_t)population->count * population->members->genome->link_count >= 100000);
}

#endif
