/* Plays one generation of some islands on a backend. */
#ifndef SK_ISLAND_BATCH_H
#define SK_ISLAND_BATCH_H

#include "island/island.h"
#include "world/backend.h"

/* An onlooker is shown one episode of a batch's first island, after each tick that would be logged at this
 * interval. */
typedef struct {
    void (*see)(void *context, const sk_world *world); /* NULL for none */
    void *context;
    int episode, every; /* with an interval of 0, it is shown only the end */
    int played, seen;   /* set by the batch: ticks since loading, and the world's tick at the last look */
} sk_onlooker;

typedef struct {
    sk_backend *backend; /* borrowed, as are the islands */
    sk_island *islands;
    int count;
    int threads;
    int log_every; /* of episode `log_episode`; 0 logs none */
    int log_episode;
    sk_judge judge;          /* for the islands' rounds of births; zeroed for none */
    sk_onlooker onlooker;    /* it needs `whole` */
    bool whole;              /* the state of every world will be read */
    const sk_world **worlds; /* (count): each island's worlds, once played. Owned; NULL at first */
} sk_batch;

/* The two ways to use the threads: over the islands, or within each. One of them is 1. */
static inline int sk_batch_threads_within(const sk_batch *batch) {
    return batch->count < batch->threads && batch->islands[0].plan.creatures >= SK_WORTH_THREADS
               ? batch->threads
               : 1;
}
static inline int sk_batch_threads_over(const sk_batch *batch) {
    return batch->count > 1 && sk_batch_threads_within(batch) == 1 ? batch->threads : 1;
}

/* Deals the islands and loads all their episodes, at tick 0. */
void sk_batch_load(sk_batch *batch);
/* As the backend's `advance`, but it stops for any onlooker. */
void sk_batch_advance(sk_batch *batch, int ticks, sk_cancel cancel);
/* Loads and sets the backend going. A GPU is still at work when this returns. */
void sk_batch_start(sk_batch *batch, sk_cancel cancel);
/* Waits and sets `worlds`. False if cancelled. The islands' saved state is unchanged either way. */
bool sk_batch_wait(sk_batch *batch, sk_cancel cancel);
void sk_batch_score(sk_batch *batch);
void sk_batch_breed(sk_batch *batch);
/* Starts, waits and scores, for tests and the GPU report, which have no driver. */
void sk_batch_play(sk_batch *batch);
void sk_batch_free(sk_batch *batch);

#endif
