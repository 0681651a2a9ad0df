/* Genomes leaving and arriving. */
#ifndef SK_ISLAND_MIGRATE_H
#define SK_ISLAND_MIGRATE_H

#include "island/island.h"
#include "island/route.h"

typedef struct {
    sk_route route;
    sk_individual original; /* as it was on the source island; this owns the genome */
    int64_t id;             /* on its new island, or SK_NONE until it is admitted */
} sk_migrant;

/* The individual of a scored island whose copy travels the route, or NULL if its kind has died out. */
const sk_individual *sk_migrate_choose(sk_island *source, const sk_route *route);

/* Admits copies of one kind's arrivals, in order, on an island that has just bred, and sets their
 * ids. Elites never give way, so the last arrivals may find no room. In a world that persists arrivals take
 * free slots first, and then the slots of the newborn. */
void sk_migrate_admit(sk_island *island, int kind, sk_migrant *arrivals, int count);

/* Mean compatibility distances of a scored population: between members, and from members to
 * samples. Both are estimated from a fixed number of seeded pairs. */
typedef struct {
    double within, between;
} sk_diversity;

sk_diversity sk_migrate_diversity(const sk_island *island, int kind, const sk_migrant *samples, int count);

#endif
