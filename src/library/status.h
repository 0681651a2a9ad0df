/* Tells how a run is going: in its skerry_info, through its `progress`, and in status.json for `skerry
 * status`. It also passes on requests to stop. */
#ifndef SK_LIBRARY_STATUS_H
#define SK_LIBRARY_STATUS_H

#include "io/schema.h"
#include "library/room.h"
#include "run/loop.h"

#include <skerry.h>

typedef struct {
    skerry_info info;
    const char *kinds[SK_MOST_KINDS], *tables[SK_TABLE_COUNT];
    double best_fitness[SK_MOST_KINDS], mean_fitness[SK_MOST_KINDS], species[SK_MOST_KINDS],
        alive[SK_MOST_KINDS];
    sk_metrics metrics;
    sk_room room;
    int first_generation, filed_checkpoint;
    bool is_filed_as_running;
    double began;                 /* by sk_clock, but moved on by the time between calls of skerry_run */
    double paused;                /* when skerry_run last returned */
    double measured, told, filed; /* when metrics came, `progress` was called and status.json written */
} sk_progress;

/* Once the run has started. */
void sk_progress_begin(skerry_simulation *run);
/* After the run's config has changed. */
void sk_progress_show_config(skerry_simulation *run);
sk_observer sk_progress_observer(skerry_simulation *run);
/* What the caller's `stop` asks of this rank. */
sk_stop sk_progress_stop_asked(const skerry_simulation *run);
/* Around each sk_loop_run. */
void sk_progress_resume(skerry_simulation *run, int until);
void sk_progress_pause(skerry_simulation *run);
/* After a save that the caller asked for, which may be the last before the process is ended. */
void sk_progress_saved(skerry_simulation *run);
/* After the last save, or a failure. */
void sk_progress_end(skerry_simulation *run);
void sk_progress_free(sk_progress *progress);

#endif
