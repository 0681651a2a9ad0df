/* Takes islands through a generation: play, score, record, breed, migrate. Runs, replays and the viewer
 * all go through here. It prints nothing, and knows neither MPI nor HDF5.
 *
 * With two batches, the host works on one while a GPU plays the other. The first is then a step ahead: it
 * is scored, recorded, bred and started again while the second plays. Where migrants are due it has to
 * wait for the second's scores, and is started again before the second is recorded and bred. */
#ifndef SK_RUN_DRIVER_H
#define SK_RUN_DRIVER_H

#include "run/peers.h"
#include "run/recorder.h"

enum { SK_MOST_BATCHES = 2 };

/* A scored population, in short. */
typedef struct {
    double best, sum; /* of fitness */
    int kind, count, species, alive;
} sk_standing;

/* Sets `given` on the islands of a batch that has been played. After false the generation must be dropped. */
typedef struct {
    bool (*assess)(void *context, sk_batch *batch); /* or NULL */
    void *context;
} sk_assessor;

/* The caller sets the first group and zeroes the rest. */
typedef struct {
    sk_batch *batches; /* borrowed. Their islands are one array, with consecutive indices */
    int batch_count;
    sk_peers peers;
    sk_recorder recorder;
    sk_assessor assessor;
    sk_cancel cancel; /* NULL unless the caller will drop a generation that is cancelled */
    bool goes_on;     /* another generation follows this one, so a GPU may start on it */

    sk_buffer migrants;  /* sk_migrant: one for each route that ends in the generation under way */
    int dispatched;      /* the peers have been sent the migrants that arrive before this generation */
    sk_buffer standings; /* sk_standing: of the populations scored in that generation */
    sk_timing spent;     /* on that generation */
    double mark;         /* the start of what is being timed, by sk_clock */
    bool started[SK_MOST_BATCHES];
    bool is_cancelled;     /* a batch that plays in legs was cancelled before its last leg */
    bool first_is_waiting; /* the first batch waits for its migrants */
    sk_buffer *undo;       /* (first batch's count): its islands before this generation, or NULL */
    sk_island *sampled;    /* (first batch's count): copies of its populations as scored, or NULL */
} sk_driver;

static inline const sk_batch *sk_driver_last(const sk_driver *driver) {
    return &driver->batches[driver->batch_count - 1];
}
/* The generation under way, or else the next. */
static inline int sk_driver_generation(const sk_driver *driver) {
    return sk_driver_last(driver)->islands->generation;
}
static inline int sk_driver_island_count(const sk_driver *driver) {
    return (int)(sk_driver_last(driver)->islands - driver->batches->islands) + sk_driver_last(driver)->count;
}

/* A generation is sk_driver_play, and then either sk_driver_drop, or sk_driver_score and sk_driver_breed.
 * A driver of one batch may also be left after sk_driver_score, and be given other islands. */

/* False if the generation was cancelled or could not be assessed, and must be dropped. */
bool sk_driver_play(sk_driver *driver);
/* Puts the islands back as they were before sk_driver_play. It needs `cancel` or an assessor. */
void sk_driver_drop(sk_driver *driver);
void sk_driver_score(sk_driver *driver);
/* Exchanges migrants, and moves on to the next generation. */
void sk_driver_breed(sk_driver *driver);

/* The batches stay the caller's. */
void sk_driver_free(sk_driver *driver);

#endif
