/* How much evolution it takes to solve a task that has a known answer, which a world of rivals does not. */
#ifndef SK_EXPERIMENT_BENCHMARK_H
#define SK_EXPERIMENT_BENCHMARK_H

#include "config/task.h"

/* Reads a config that has one kind, and a task that can be solved. NULL on error. */
sk_config *sk_benchmark_read(const cJSON *tree, const char *file, sk_error *error);

/* How one run ended: at its first solution, or else with its last generation's best. */
typedef struct {
    bool solved;
    int generations;
    int64_t evaluations;     /* of every member in turn, elites too, up to the solution */
    int hidden_nodes, links; /* links that are enabled */
    int mark;                /* in the task's exam, where it has one */
} sk_attempt;

/* Run `run`, from 0, has the config's seed plus `run`. */
sk_attempt sk_benchmark_run(const sk_config *config, int run);

#endif
