/* Who sends genomes to whom. Routes follow from the config alone, so every rank knows them all. */
#ifndef SK_ISLAND_ROUTE_H
#define SK_ISLAND_ROUTE_H

#include "config/config.h"

enum { SK_DIVERSITY_SAMPLES = 8 };

/* One genome's journey. */
typedef struct {
    int source, destination, kind;
    int pick;      /* it is the source's first, second, ... for this destination */
    int is_sample; /* it is only compared, to measure diversity, and never settles */
} sk_route;

/* Appends the routes (sk_route) that end in `generation`, and so began migration.delay before it. They are
 * ordered by destination and kind, with a kind's migrants before its samples. An island's own settings decide
 * what arrives on it. */
void sk_routes_list(const sk_config *config, int generation, sk_buffer *routes);
/* How many of them are migrants of one kind to one island. */
int sk_routes_count_arrivals(const sk_config *config, int generation, int destination, int kind);

#endif
