/* Takes up a record from the files in its folder, when a run is launched. */
#ifndef SK_IO_RECOVERY_H
#define SK_IO_RECOVERY_H

#include "io/record.h"

/* Generations that no sound file holds. */
typedef struct {
    int first, end;
    sk_path next;           /* the part that starts at `end`, or "" where the checkpoint is there */
    const sk_path *damaged; /* (damaged_count): the files that held some of them */
    int damaged_count;
    const char *causes; /* what is damaged or missing, a line each */
} sk_gap;

/* Collective: adds parts to the record up to the gap's end, or fails. */
typedef bool sk_gap_filler(void *context, const sk_gap *gap, sk_error *error);

/* Collective: finds the files that cover the run so far, checks them, and has any gaps filled. It then drops
 * all that is newer than the checkpoint. */
bool sk_record_recover(sk_record *record, sk_gap_filler *fill, void *context, sk_error *error);

#endif
