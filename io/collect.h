/* Turns islands into rows of the record. Call these in the order of the rows. */
#ifndef SK_IO_COLLECT_H
#define SK_IO_COLLECT_H

#include "io/schema.h"
#include "island/batch.h"
#include "island/migrate.h"

static inline sk_row_key sk_row_key_of(const sk_island *island, int kind) {
    return (sk_row_key){island->generation, island->index, (int8_t)kind};
}

/* A played and scored batch: all that does not involve other islands. `detailed` adds the tables
 * that log_interval thins. A run that keeps only ancestors always gets /population and /births, to prune, and
 * never /population_traits. */
void sk_collect_batch(sk_rows *rows, const sk_batch *batch, bool detailed);
/* A migrant that has been admitted to an island that has just bred. */
void sk_collect_migrant(sk_rows *rows, const sk_island *island, const sk_migrant *migrant);
void sk_collect_diversity(sk_rows *rows, const sk_island *island, const sk_migrant *samples, int count);
/* Appends an island that has not been scored yet, as an entry (packed.h). */
void sk_collect_state(sk_buffer *archive, const sk_island *island);

/* Appends a row of /population for each member of the results, with the config's fitness. A member's species
 * is its parent's. */
void sk_collect_members(sk_buffer *rows, const sk_island *island, int kind, const sk_results *results);
sk_birth_row sk_collect_birth(const sk_island *island, int kind, const sk_individual *member);
/* A scored population's row of /generations, but for `alive` and `ticks`. */
sk_generation_row sk_collect_summary(const sk_island *island, int kind);

#endif
