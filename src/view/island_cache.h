/* Packed islands that have been recomputed, so that the next replay need not start from the archive. The
 * least recently used are dropped to make room. */
#ifndef SK_VIEW_ISLAND_CACHE_H
#define SK_VIEW_ISLAND_CACHE_H

#include "island/island.h"

enum { SK_ISLAND_CACHE_ENTRIES = 1024, SK_ISLAND_CACHE_BYTES = 256 << 20 };

typedef struct {
    int island, generation;
    uint64_t used; /* 0 for an empty place */
    sk_buffer bytes;
} sk_cached_island;

/* Zeroed is empty. */
typedef struct {
    sk_cached_island places[SK_ISLAND_CACHE_ENTRIES];
    size_t bytes;
    uint64_t clock;
} sk_island_cache;

/* For an island that has not yet played its generation. */
void sk_island_cache_put(sk_island_cache *cache, const sk_island *island);
/* An island's latest state that is not after `generation`, or NULL. It lasts until the next put. */
const sk_cached_island *sk_island_cache_find(sk_island_cache *cache, int island, int generation);
void sk_island_cache_free(sk_island_cache *cache);

#endif
