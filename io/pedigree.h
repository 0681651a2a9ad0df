/* The ancestors of the living, which a run with "log_lives": "ancestors" keeps in place of all lives.
 *
 * A pedigree takes in the rows of /births and /population, and keeps each individual's last. It then forgets
 * everyone who is not on the line, through parent_a, of a member of the last generation or of someone who may
 * yet be a parent. What is left depends on the generation alone, and not on when it was pruned before.
 *
 * Each rank holds those who were born on its islands. Islands deal ids in turn, so an id tells its island. */
#ifndef SK_IO_PEDIGREE_H
#define SK_IO_PEDIGREE_H

#include "io/metadata.h"
#include "io/schema.h"
#include "island/island.h"
#include "mpi/ranks.h"

/* One rank's share. Zeroed is empty. */
typedef struct {
    sk_buffer rows;  /* of /ancestors, in order */
    cJSON *measures; /* the names of the declared measures that those rows have, or NULL for none */
    int end;         /* the generations before this one have been taken in */
} sk_pedigree;

/* In each of these, islands (count) are this rank's, and stand at the metadata's end_generation. */

/* Collective: takes the rows of /births and /population out of `rows`, and prunes. It does nothing in a run
 * that logs all lives. */
void sk_pedigree_update(sk_pedigree *pedigree, const sk_ranks *ranks, const sk_metadata *metadata,
                        sk_rows *rows, const sk_island *islands, int count);
/* Collective, for a run that starts from another's state: adds the living that it does not hold yet. */
void sk_pedigree_add_living(sk_pedigree *pedigree, const sk_ranks *ranks, const sk_metadata *metadata,
                            const sk_island *islands, int count);
/* Reads the islands' share from a checkpoint or a record. It stays empty unless the file has the pedigree of
 * their generation. Failures go to the reader. */
void sk_pedigree_read(sk_pedigree *pedigree, sk_reader *reader, const sk_island *islands, int count);
/* Makes an empty pedigree a copy of some rows, which were made under the same metadata. */
void sk_pedigree_copy(sk_pedigree *pedigree, const sk_metadata *metadata, sk_cursor rows);
void sk_pedigree_free(sk_pedigree *pedigree);

#endif
