/* A run's record while the run goes on: parts, an index over them, and at the end one plain file.
 *
 * Whenever the job is killed, run.h5 is whole, and the files on disk cover every generation up to
 * the checkpoint. That rests on an order: a part, then the checkpoint, then the index, and only
 * then the removal of anything. The calls that take an error are collective. */
#ifndef SK_IO_RECORD_H
#define SK_IO_RECORD_H

#include "io/pedigree.h"
#include "io/record_part.h"

typedef struct {
    const sk_ranks *ranks;
    const char *folder;          /* NULL where the rows stay in memory, and no collective call is made */
    const sk_metadata *metadata; /* its end_generation is how far the run has got */
    sk_rows rows;                /* this rank's, not yet in a part */
    sk_record_part *parts;
    int part_count;
    sk_pedigree pedigree;         /* this rank's. It must be up to date before run.h5 is written */
    sk_record_part pedigree_part; /* the part that holds it; its `end` is 0 where there is none */
    bool merged;                  /* run.h5 is plain, and holds every generation so far */
    double stale_bytes; /* on rank 0: in parts that have been merged, and that the next save removes */
} sk_record;

/* Once recovery.h has found the record's parts: makes run.h5 show them, and removes all other parts. */
bool sk_record_settle(sk_record *record, sk_error *error);
/* Writes the waiting rows as a part, if there are any. */
bool sk_record_cut(sk_record *record, sk_error *error);
/* Makes run.h5 show all parts. With `tidy`, many small ones are first merged, so that their number
 * grows only with the logarithm of the run's length. */
bool sk_record_publish(sk_record *record, bool tidy, sk_error *error);
/* Makes run.h5 plain and self-contained. */
bool sk_record_finish(sk_record *record, sk_error *error);
void sk_record_free(sk_record *record);

/* Takes in a part whose file exists or is about to. The pointer lasts until the next call. */
sk_record_part *sk_record_add_part(sk_record *record, sk_record_part part);
/* The first generation that is not yet in a part. */
int sk_record_written(const sk_record *record);

#endif
