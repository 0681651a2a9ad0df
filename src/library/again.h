/* One island of a run's record, played again and checked against the record. */
#ifndef SK_LIBRARY_AGAIN_H
#define SK_LIBRARY_AGAIN_H

#include "io/replay.h"
#include "library/machine.h"

#include <skerry.h>

/* It points into itself, so it must not move. */
typedef struct {
    skerry_recorded at;   /* the caller may change its generation after opening */
    sk_messages messages; /* the caller may set this, to hear of the machine */
    sk_reader record;
    sk_metadata metadata;
    sk_machine machine;
    sk_island island;
    sk_batch batch;
    sk_replay_source source;
    sk_driver driver;
    int first, end; /* all the generations to play, including those on the way */
} sk_again;

/* Close it whatever this returns. Later failures go to the same `error`. */
bool sk_again_open(sk_again *again, const skerry_recorded *at, sk_error *error);
/* False if anything failed. */
bool sk_again_close(sk_again *again);

/* One of these may be called, once. They do the work of skerry_replay, skerry_replay_maps and skerry_probe.
 */
void sk_again_write_ticks(sk_again *again, int count, int episode, int every, bool food, const char *folder);
void sk_again_read_maps(sk_again *again, int count, int episode, int every, skerry_map_reader *read);
void sk_again_write_response(sk_again *again, const char *kind, const char *other, int cells,
                             const char *file);

#endif
