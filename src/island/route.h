/* Who sends genomes to whom. Routes follow from the config alone, so any rank can work them out. */
#ifndef SK_ISLAND_ROUTE_H
#define SK_ISLAND_ROUTE_H

#include "config/dispersal.h"
#include "core/random.h"

enum { SK_DIVERSITY_SAMPLES = 8 };

/* One genome's journey. */
typedef struct {
    int source, destination, kind;
    int pick;      /* counts the source's genomes for this destination, from 0 */
    int is_sample; /* the genome is only compared, to measure diversity, and never settles */
} sk_route;

/* Appends the routes (sk_route) that end in `generation`, and so began migration.delay before it: all those
 * to the islands from `first` to before `end`, and all those to any island that takes from one of these. They
 * are ordered by destination and kind, with a kind's migrants before its samples. An island's own settings
 * decide what arrives on it. */
void sk_routes_list(const sk_config *config, int generation, int first, int end, sk_buffer *routes);
/* How many routes that end in `generation` are migrants of one kind to one island. */
int sk_routes_count_arrivals(const sk_config *config, int generation, int destination, int kind);

/* Some of the other islands: those listed, or with `all` each in turn from the one after `of`. */
typedef struct {
    int *listed; /* the caller frees it */
    int count, of, islands;
    bool all;
} sk_neighbours;

static inline int sk_neighbour_at(const sk_neighbours *n, int turn) {
    return n->all ? (n->of + 1 + turn) % n->islands : n->listed[turn];
}

/* The islands that take migrants from `source`, under the source's own settings. */
sk_neighbours sk_routes_takers(const sk_migration *migration, int islands, int source);
/* The neighbour, from 0, of the nth of a generation's `migrants`. Neighbours are drawn, or take turns. */
int sk_routes_turn(const sk_migration *migration, int generation, int nth, int migrants, int neighbours,
                   sk_rng *rng);

#endif
