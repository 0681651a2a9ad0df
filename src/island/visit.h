/* An island's next generation with other brains in one kind's place, to be played and measured but not
 * scored. */
#ifndef SK_ISLAND_VISIT_H
#define SK_ISLAND_VISIT_H

#include "island/island.h"

/* Appends each member's weights, as floats. It appends nothing for a kind that has no layers. */
void sk_island_put_weights(const sk_island *island, int kind, sk_buffer *weights);

/* Makes `guest`, which borrows from `host` and leaves it as it is. `config` gives the host's scenario, but
 * for the kind's population. The kind has layers, and does not persist. weights: (its population, its
 * weights). */
void sk_island_visit(sk_island *guest, const sk_island *host, const sk_config *config, int kind,
                     const float *weights);
/* In place of sk_island_free. */
void sk_island_end_visit(sk_island *guest, int kind);

#endif
