/* A run's recorder: it turns what the driver reports into rows, and saves those with a checkpoint. */
#ifndef SK_IO_RECORDING_H
#define SK_IO_RECORDING_H

#include "io/lock.h"
#include "io/record.h"
#include "run/recorder.h"

typedef struct {
    sk_record record;
    sk_lock *lock;            /* of its folder, on rank 0 */
    sk_metadata *metadata;    /* the record's. Its end_generation, and its last launch's, are kept current */
    const sk_island *islands; /* this rank's */
    int island_count;
    double part_bytes; /* the room for this rank's rows */
    int checkpoint;    /* the generation of the newest, or SK_NONE */
} sk_recording;

/* It borrows `recording`. */
sk_recorder sk_recording_recorder(sk_recording *recording, int generations_per_part);

/* Collective, between generations: brings the record's pedigree up to date. A save does so too. */
void sk_recording_prune(sk_recording *recording);

/* Whether a launch that played any of the generations from `first` up to `end` took fitness from a callback.
 */
bool sk_recording_was_given_fitness(const sk_metadata *metadata, int first, int end);

#endif
