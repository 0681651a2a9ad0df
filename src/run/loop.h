/* Drives generation after generation, in step with the other ranks, and has them saved. */
#ifndef SK_RUN_LOOP_H
#define SK_RUN_LOOP_H

#include "run/ballot.h"
#include "run/driver.h"
#include "run/metrics.h"

/* Callbacks that follow the run. `vote` and `report` are called only when ranks sync. Any may be NULL. */
typedef struct {
    void *context;
    bool every_generation; /* sync after each. It must be the same on all ranks */
    sk_cancel cancel;      /* nonzero once `vote` will ask to stop; or NULL */
    /* Sets `stop` and `report` as this rank wishes. */
    void (*vote)(void *context, sk_sync_flags *mine);
    /* On the first rank alone. */
    void (*report)(void *context, const sk_metrics *metrics);
    /* For each island, once it has bred and has its migrants. It may change the island, if the driver has one
     * batch. */
    void (*bred)(void *context, sk_island *island);
} sk_observer;

/* The caller sets the first group, zeroes the rest, and calls sk_loop_begin. */
typedef struct {
    sk_driver driver; /* the loop sets its `cancel` and `goes_on` */
    sk_observer observer;

    sk_stop stop;         /* why sk_loop_run last returned SK_STOPPED */
    sk_vitality vitality; /* of the liveliest island, at the last census */
    bool is_on_target;    /* an island has met its target_fitness */
    int64_t agent_steps;  /* this rank's so far, as are the seconds */
    double seconds_busy, seconds_writing;

    int until, next_sync, last_sync, last_save; /* in generations done */
    double synced, saved;                       /* when, by sk_clock */
    sk_sync_flags pace; /* the last that were agreed, for their seconds_per_generation */
    sk_ballot ballot;
    sk_buffer share;    /* this rank's metrics of the last generation that it scored */
    bool is_unreported; /* that generation, which must be reported if it is the last */
    bool has_synced;    /* since the loop started or last saved */
    bool is_quick;      /* a generation is not worth cancelling */
} sk_loop;

/* All of these but sk_loop_is_finished are collective. */
void sk_loop_begin(sk_loop *loop);
/* Goes on until that many generations are done, or the run is finished: then SK_OK. It saves on the way, but
 * not on returning. After SK_OK or SK_STOPPED it may be called again. */
sk_status sk_loop_run(sk_loop *loop, int until, sk_error *error);
bool sk_loop_save(sk_loop *loop, sk_save how, sk_error *error);

/* During a vote: the most generations that may yet be recorded if only the next vote asks for a stop. */
int sk_loop_most_ahead(const sk_loop *loop, const sk_sync_flags *mine);
/* Whether the config's generations are done, its target is met, or its worlds have come to nothing. */
bool sk_loop_is_finished(const sk_loop *loop);

#endif
