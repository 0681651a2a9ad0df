/* Stands in for the record over the generations that it does not hold: what the viewer has worked
 * out for itself of their fitness, their migrants and their travellers. */
#ifndef SK_VIEW_COMPUTED_H
#define SK_VIEW_COMPUTED_H

#include "island/migrate.h"

/* Entries start with this, and are ordered by it. */
typedef struct {
    int generation, island, part;
} sk_computed_key;

/* One population's fitness. `part` is its kind. */
typedef struct {
    sk_computed_key key;
    double worst, mean, best;
} sk_fitness_range;

/* One migrant. The key's `island` is its destination, and `part` its place among the generation's routes to
 * that island. */
typedef struct {
    sk_computed_key key;
    sk_migrant migrant;
} sk_computed_migration;

/* The travellers that came to an island in a generation. */
typedef struct {
    sk_computed_key key;
    sk_buffer packed;
} sk_computed_travellers;

/* Zeroed is empty. */
typedef struct {
    sk_buffer standings, migrations, travellers;
} sk_computed;

/* Notes a scored island's fitness, and the migrants that leave it. migrants: (count), a driver's. */
void sk_computed_note(sk_computed *computed, const sk_island *island, const sk_migrant *migrants, int count);
bool sk_computed_knows(const sk_computed *computed, int generation, int island);
/* An island that sends migrants to `island` in this generation and has not been noted yet, or SK_NONE.
 * `island` cannot breed until there is none. */
int sk_computed_awaits(const sk_computed *computed, const sk_island *island);
/* An sk_peers exchange for one island. */
void sk_computed_arrivals(const sk_computed *computed, int generation, int island, sk_migrant *migrants,
                          int count);
/* Notes the id that a migrant got on arrival, if it left in a generation that is held here. */
void sk_computed_admit(sk_computed *computed, int generation, const sk_migrant *migrant);
/* Notes the travellers of an island that is about to breed. */
void sk_computed_note_travellers(sk_computed *computed, const sk_island *island);
/* Gives the noted travellers to the same island before it is played again. */
void sk_computed_give_travellers(const sk_computed *computed, sk_island *island);

/* The entries of the generations from `first` up to `end`, valid until `computed` next changes. */
const sk_fitness_range *sk_computed_fitness(const sk_computed *computed, int first, int end, size_t *count);
const sk_computed_migration *sk_computed_migrations(const sk_computed *computed, int first, int end,
                                                    size_t *count);
const sk_computed_travellers *sk_computed_all_travellers(const sk_computed *computed, int first, int end,
                                                         size_t *count);

void sk_computed_forget_before(sk_computed *computed, int generation);
void sk_computed_free(sk_computed *computed);

#endif
