/* What a driver tells of its islands. A run turns it into rows and files (io/recording.h), and a replay
 * checks it against them. Any function may be NULL. Within a generation each function sees the islands in
 * order. */
#ifndef SK_RUN_RECORDER_H
#define SK_RUN_RECORDER_H

#include "core/error.h"
#include "island/batch.h"
#include "island/migrate.h"

/* Seconds that one rank spent on one generation. */
typedef struct {
    double simulate, breed, migrate, write, wait;
} sk_timing;

typedef enum {
    SK_SAVE_ON_THE_WAY,
    SK_SAVE_QUICKLY, /* the process may be about to be killed */
    SK_SAVE_FINALLY  /* no more generations follow */
} sk_save;

typedef struct {
    void *context;
    /* The batch's islands are still as they were before the generation. */
    void (*played)(void *context, const sk_batch *batch);
    void (*scored)(void *context, const sk_batch *batch);
    /* Another island's samples of one kind, and this island as it was scored. */
    void (*sampled)(void *context, const sk_island *island, const sk_migrant *samples, int count);
    /* The islands have all their travellers. */
    void (*breeding)(void *context, const sk_batch *batch);
    /* A migrant that has become a member on an island that has just bred. */
    void (*admitted)(void *context, const sk_island *island, const sk_migrant *migrant);
    /* All islands have bred and have their migrants. */
    void (*ended)(void *context, const sk_timing *spent);
    /* The generation under way is to be forgotten. */
    void (*dropped)(void *context);

    /* Only sk_loop_run uses the rest. It saves at least this often, and whenever any rank would be full with
     * `growth` times its unsaved rows. */
    int most_unsaved_generations;
    bool (*is_full)(void *context, double growth);
    /* Collective, between generations. */
    bool (*save)(void *context, sk_save how, sk_error *error);
} sk_recorder;

#endif
