/* The figures that rank 0 collects to show progress. */
#ifndef SK_RUN_METRICS_H
#define SK_RUN_METRICS_H

#include "run/driver.h"

typedef struct {
    double best_fitness, mean_fitness; /* over all islands; NaN where the kind has died out */
    double species, alive;             /* per island */
} sk_kind_metrics;

typedef struct {
    int done; /* generations, with the one that was just scored */
    sk_kind_metrics kinds[SK_MOST_KINDS];
    int64_t agent_steps;
    int slowest_rank;
    double slowest_busy, mean_busy; /* seconds of simulating and breeding */
} sk_metrics;

/* After sk_driver_score: appends this rank's share. `agent_steps` and `busy` are its own so far. */
void sk_metrics_pack(const sk_driver *driver, int64_t agent_steps, double busy, sk_buffer *bytes);
/* From all ranks' shares, in rank order. */
sk_metrics sk_metrics_unpack(const sk_buffer *shares, int islands);

#endif
