/* The one list of optimisers. The first is the default. */
#include "config/optimiser.h"

#ifdef SK_OUTSIDE_LIST
#include SK_OUTSIDE_LIST
#else
#define FROM_OUTSIDE(X)
#endif

#define ALL(X) \
    X(neat) X(roulette) X(spawn) X(replace) X(wright_fisher) X(cma_es) X(pgpe) X(map_elites) FROM_OUTSIDE(X)

#define DECLARATION(name) extern SK_OPTIMISER(name);
#define ADDRESS(name) &sk_optimiser_##name,
#define NAME(name) #name,

ALL(DECLARATION)
const sk_optimiser *const sk_optimisers[] = {ALL(ADDRESS) NULL};
const char *const sk_optimiser_names[] = {ALL(NAME) NULL};
