/* The checksums that a file stores: one for each table's values, and one for the root's text. HDF5 guards
 * its own headers, but neither of those. A table's checksum adds up over any pieces in any order, so that
 * some ranks can write a file and others check it. Files of formats 1 and 2 have none, and pass every check.
 */
#ifndef SK_IO_CHECKSUM_H
#define SK_IO_CHECKSUM_H

#include "io/reader.h"
#include "mpi/ranks.h"

/* The attribute's name, on a table's group and on the root. */
#define SK_CHECKSUM "checksum"

/* Of `count` values of a column, the first of which is in row `first`. */
uint64_t sk_checksum_values(const sk_table *table, const sk_column *column, int64_t first, int64_t count,
                            const void *values);
uint64_t sk_checksum_attributes(const cJSON *attributes);
/* Collective: each of the ranks' `count` checksums of their pieces becomes that of the whole. */
void sk_checksum_add_up(const sk_ranks *ranks, uint64_t *sums, int count);

/* Stores the checksum of the group at `path`, over any that is there. */
bool sk_checksum_store(hid_t file, const char *path, uint64_t sum);
/* Whether a whole table's checksum is the stored one. Failures go to the reader, as do those below. */
bool sk_checksum_compare(sk_reader *reader, const sk_table *table, uint64_t sum);

/* Collective: reads some tables of a file that is no index, each rank a share, and checks them and the
 * root's text. */
bool sk_checksum_check_together(const sk_ranks *ranks, sk_reader *reader, const sk_table *tables, int count);
/* The same in one process, and of an index too, whose parts it then checks. */
bool sk_checksum_check(sk_reader *reader, const sk_table *tables, int count);

#endif
