/* Checks that ranks make the same call. Ranks that do not would wait for each other for ever, or mix their
 * results. */
#ifndef SK_MPI_MEETING_H
#define SK_MPI_MEETING_H

#include "mpi/ranks.h"

/* Collective: waits for every rank's next meeting, or for its end. `action` completes "rank 0 ...", as
 * "saves" does, and `subject` identifies the simulation. It fails on all ranks unless all give the same of
 * both. */
bool sk_ranks_meet(const sk_ranks *ranks, uint64_t subject, const char *action, sk_error *error);

#endif
