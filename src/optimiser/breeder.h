/* An optimiser at work on one population. This is the header that an optimiser's file includes.
 *
 * An island founds a population once. In each generation it then scores and ranks the members, tells the
 * optimiser, and has it breed. Migrants take the places of members after the first `population->elites`, with
 * the birth SK_MIGRANT, and are scored with the rest. */
#ifndef SK_OPTIMISER_BREEDER_H
#define SK_OPTIMISER_BREEDER_H

#include "config/optimiser.h"
#include "core/memory.h"
#include "evolve/child.h"
#include "optimiser/niches.h"

/* What a population's optimiser and descriptors keep between generations. Zeroed is nothing. */
typedef struct {
    const char *owner; /* the name of the optimiser that `state` belongs to */
    void *state;
    size_t state_size;
    sk_niches niches;
} sk_kept;

/* What an optimiser's functions are given. The island owns all that it points to. */
typedef struct sk_breeder {
    const sk_kind *kind;
    sk_population *population;
    sk_breeding breeding;
    const void *settings;  /* what the optimiser's section filled */
    void *state;           /* of its state_size */
    sk_niches *niches;     /* empty without descriptors */
    const float *measures; /* (members, measure_count), once they are scored */
    int measure_count;
} sk_breeder;

/* Drops any state in `kept` that is another optimiser's, or that does not fit the kind's settings. */
sk_breeder sk_breeder_of(const sk_kind *kind, sk_population *population, sk_kept *kept, sk_breeding breeding);

/* New founders start the optimiser afresh. Any niches stay. */
void sk_breeder_found(const sk_breeder *breeder);
void sk_breeder_tell(const sk_breeder *breeder);
void sk_breeder_breed(const sk_breeder *breeder);

/* The threads for a loop over the members' genomes. */
static inline int sk_breeder_threads(const sk_breeder *breeder) {
    return sk_population_is_worth_threads(breeder->population) ? breeder->breeding.threads : 1;
}

/* Gives a child, which has an id, its genome and ancestry, as sk_child_make does. Calls run side by side. */
typedef void sk_begetter(const sk_breeder *breeder, const void *context, sk_rng *rng, sk_individual *child);
/* For `breed`: keeps the `elites` best, and replaces the other members with children. */
void sk_breeder_renew(const sk_breeder *breeder, int elites, sk_begetter *beget, const void *context);

/* A member's descriptors, as the occupant of no niche yet. It has no genome. */
sk_occupant sk_breeder_describe(const sk_breeder *breeder, int member);

/* Returns `hash` unchanged where nothing is kept. */
uint64_t sk_kept_hash(uint64_t hash, const sk_kept *kept);
static inline bool sk_kept_is_empty(const sk_kept *kept) {
    return !kept->state && !kept->niches.entered;
}
void sk_kept_pack(const sk_kept *kept, sk_buffer *bytes);
/* `kept` must be empty. */
void sk_kept_unpack(sk_kept *kept, const sk_kind *kind, sk_cursor *bytes);
void sk_kept_free(sk_kept *kept);

#endif
