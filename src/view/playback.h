/* Episodes that stand at some tick, so that the next frames cost only the ticks between. */
#ifndef SK_VIEW_PLAYBACK_H
#define SK_VIEW_PLAYBACK_H

#include "view/replayer.h"

/* For an island, or for each tile of a landscape: two panes, and room to go back in each. */
enum { SK_PLAYBACKS = 4 };

/* An island's episode 0. */
typedef struct {
    sk_island island;
    sk_backend *backend;
    const sk_world *world; /* NULL while the playback is empty */
    int *births;           /* (slots): the tick at which the latest creature there would have had the age 0 */
    int lives_seen[SK_MOST_KINDS];        /* for `births` */
    size_t next_traveller[SK_MOST_KINDS]; /* the same, as an offset into the island's `incoming` */
    uint64_t used;
} sk_playback;

/* Zeroed is empty. */
typedef struct {
    sk_playback *all;
    int count;
    uint64_t clock;
} sk_playbacks;

/* A playback after `tick` ticks, or at its end if that comes sooner. NULL as for sk_replayer_reach. */
sk_playback *sk_playbacks_find(sk_playbacks *playbacks, sk_replayer *replayer, sk_moment where, int tick,
                               sk_error *error);
/* False if the work was cancelled. */
bool sk_playback_advance(sk_playback *playback, int ticks, sk_cancel cancel);
/* Leaves them empty. */
void sk_playbacks_free(sk_playbacks *playbacks);

#endif
