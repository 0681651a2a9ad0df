/* One kind's slots in some worlds, as a table of skerry.h. */
#ifndef SK_LIBRARY_STATE_H
#define SK_LIBRARY_STATE_H

#include "island/fitness.h"
#include "library/traits.h"

#include <skerry.h>

/* Zeroed is safe to free. */
typedef struct {
    int kind;
    sk_buffer columns, values;
    sk_buffer fields;      /* the values of the columns that parts have added */
    sk_anatomy *anatomies; /* (rows): of the members whose ids the table has */
    sk_trait_columns traits;
    int64_t *markers; /* (rows), or NULL */
} sk_state_table;

/* Makes room for the kind's slots in each of `worlds`. The columns and their values stay where they are. */
skerry_table sk_state_table_make(sk_state_table *table, const sk_island *island, int kind, int worlds);
/* Fills the table's rows for the world at `place`. `world` is the island's world `number`, and must not be
 * brief. An episode's first filling must be at tick 0. Different places may be filled at the same time. */
void sk_state_table_fill(sk_state_table *table, int place, const sk_island *island, int number,
                         const sk_world *world);
void sk_state_table_free(sk_state_table *table);

#endif
