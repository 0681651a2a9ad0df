/* Copies that have left an island and not yet arrived. They are part of its state, so that a checkpoint holds
 * what is on its way. */
#ifndef SK_ISLAND_OUTBOX_H
#define SK_ISLAND_OUTBOX_H

#include "evolve/population.h"
#include "island/route.h"

/* Zeroed is empty. */
typedef struct {
    sk_buffer entries;
} sk_outbox;

/* Keeps a copy of the leaver. Add leavers in order of `arrival`, the generation in which the route ends, and
 * then in the order of sk_routes_list. */
void sk_outbox_add(sk_outbox *outbox, int arrival, sk_route route, const sk_individual *leaver);
/* NULL if nobody took the route. */
const sk_individual *sk_outbox_find(const sk_outbox *outbox, int arrival, sk_route route);
/* Appends the id of each migrant's original, as int64_t. Samples are left out. */
void sk_outbox_list(const sk_outbox *outbox, sk_buffer *ids);
/* Drops the copies that arrive in or before that generation. */
void sk_outbox_expire(sk_outbox *outbox, int generation);
void sk_outbox_free(sk_outbox *outbox);

void sk_outbox_pack(const sk_outbox *outbox, const sk_config *config, sk_buffer *bytes);
/* Into an empty outbox, which stays empty if the bytes were packed under another migration.delay. */
void sk_outbox_unpack(sk_outbox *outbox, const sk_config *config, sk_cursor *bytes);

#endif
