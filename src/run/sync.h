/* How ranks agree to stop or to write.
 *
 * They sync about five times a second, or after each generation where those take longer, and in between
 * run free. A sync falls after a generation's ticks and before any migrant leaves a rank, so that all can
 * still drop that generation. */
#ifndef SK_RUN_SYNC_H
#define SK_RUN_SYNC_H

#include "run/peers.h"

typedef enum {
    SK_KEEP_GOING,
    SK_STOP_FILE,
    SK_STOP_TIME,
    SK_STOP_SIGNAL,
    SK_STOP_DISK,
    SK_STOP_CALLBACK
} sk_stop;

/* One rank's vote. The verdict has the largest of each field over all ranks. */
typedef struct {
    sk_stop stop;
    bool cancelled; /* on the generation under way */
    bool write, report;
    double seconds_per_generation;
} sk_sync_flags;

sk_sync_flags sk_sync_most(sk_sync_flags a, sk_sync_flags b);
/* Waits for all ranks. ballot.h has a sync that does not wait. */
sk_sync_flags sk_sync(const sk_peers *peers, sk_sync_flags mine);

/* The number of generations that will be done at the next sync, given the count at this one and
 * at the last. Where it can, it is a multiple of `rhythm`, at which ranks wait for migrants anyway. */
int sk_sync_next(const sk_sync_flags *agreed, int done, int done_before, int rhythm);

/* Whether generations end soon enough that a stop can wait for one. Otherwise each ends in a sync. */
bool sk_sync_is_quick(const sk_sync_flags *agreed);

#endif
