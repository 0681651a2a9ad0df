/* Keeps a run within its disk. Merging the parts takes their space again, so a run needs twice its record. */
#ifndef SK_LIBRARY_ROOM_H
#define SK_LIBRARY_ROOM_H

#include "io/recording.h"
#include "library/messages.h"

/* Zeroed, and then begun by sk_room_plan. All of this is for rank 0 alone. */
typedef struct {
    double per_generation, checkpoint, ancestors; /* bytes, of all islands */
    double free, asked;                           /* the disk's free bytes, and the sk_clock of asking */
    int written;                                  /* the generations that were in files then */
} sk_room;

/* Before anything is written into `folder`, which need not exist yet. A new run that cannot fit is refused,
 * unless it may end early at a target. */
bool sk_room_plan(sk_room *room, const sk_metadata *metadata, const char *folder, bool is_new, sk_messages to,
                  sk_error *error);
/* Whether the run must stop now, if it is to be saved and merged. If it does not stop now, its next chance is
 * `ahead` generations later. */
bool sk_room_is_short(sk_room *room, const sk_recording *recording, int ahead);

#endif
