/* Checks that ranks make the same call. Ranks that do not would wait for each other for ever, or mix their
 * results. Both functions are collective, and fail on all ranks or on none. */
#ifndef SK_MPI_MEETING_H
#define SK_MPI_MEETING_H

#include "mpi/ranks.h"

/* Waits for every rank's next meeting, or for its end. `action` completes "rank 0 ...", as "saves" does, and
 * `subject` identifies the simulation. It fails unless all ranks give the same of both. */
bool sk_ranks_meet(const sk_ranks *ranks, uint64_t subject, const char *action, sk_error *error);
/* Fails unless every rank has rank 0's value of `name`. NULL stands for none. */
bool sk_ranks_check_same(const sk_ranks *ranks, const char *name, const char *value, sk_error *error);

#endif
