/* Who sends genomes to whom. Routes follow from the config alone, so any rank can work them out. */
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

/* Appends the routes (sk_route) that end in `generation`, and so began migration.delay before it: all those
 * to the islands from `first` to before `end`, and all those to any island that takes from one of these. They
 * are ordered by destination and kind, with a kind's migrants before its samples. An island's own settings
 * decide what arrives on it. */
void sk_routes_list(const sk_config *config, int generation, int first, int end, sk_buffer *routes);
/* How many routes that end in `generation` are migrants of one kind to one island. */
int sk_routes_count_arrivals(const sk_config *config, int generation, int destination, int kind);

#endif
