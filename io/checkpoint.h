/* A run's state between two generations. It can be read on any number of ranks. */
#ifndef SK_IO_CHECKPOINT_H
#define SK_IO_CHECKPOINT_H

#include "io/pedigree.h"

#define SK_CHECKPOINT "checkpoint.h5"
#define SK_PREVIOUS_CHECKPOINT "checkpoint.previous.h5"

/* Collective. The islands and the pedigree are this rank's. The checkpoint that was there becomes the
 * previous one. */
bool sk_checkpoint_write(const sk_ranks *ranks, const char *folder, const sk_metadata *metadata,
                         const sk_island *islands, int count, const sk_pedigree *pedigree, sk_error *error);

/* Reads an island from a checkpoint, or from a record's archive, under `config`. Failures go to the
 * reader, and the island is to be freed either way. */
bool sk_checkpoint_island(sk_reader *reader, const sk_config *config, int generation, int index,
                          sk_island *island);

bool sk_file_is_checkpoint(const char *path);
/* Collective: reads the metadata of one checkpoint, unless any of its islands is damaged. */
bool sk_checkpoint_check(const sk_ranks *ranks, const char *path, sk_metadata *metadata, sk_error *error);

/* Collective: reads the metadata of the newest checkpoint that is of the folder's run, and in which every
 * island is intact. If that is the previous one, *note (else NULL) says why, for the caller to show and free.
 * With `mend` the previous checkpoint then replaces the damaged one. Gives the path to read the islands from.
 */
bool sk_checkpoint_find(const sk_ranks *ranks, const char *folder, bool mend, sk_metadata *metadata,
                        sk_path *path, char **note, sk_error *error);

#endif
