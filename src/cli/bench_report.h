/* The rows of `skerry bench`, as JSON objects and as lines of a table. */
#ifndef SK_CLI_BENCH_REPORT_H
#define SK_CLI_BENCH_REPORT_H

#include "config/json.h"
#include "experiment/speed.h"
#include "library/machine.h"

/* A new object. `creatures` is the most creatures that one world of the trial can hold. */
cJSON *sk_bench_row(const char *world, int scale, double creatures, const sk_speed_trial *trial,
                    const sk_machine *machine, int ranks, const sk_speed *speed);
void sk_bench_print_header(void);
void sk_bench_print(const cJSON *row);

#endif
