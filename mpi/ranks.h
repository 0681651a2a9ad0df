/* The processes of a job. Without a launcher MPI is never started, which saves its start-up time
 * and its need for ssh; every call here then works for the one process. */
#ifndef SK_MPI_RANKS_H
#define SK_MPI_RANKS_H

#include "core/error.h"

#include <mpi.h>

typedef struct {
    int rank, size;
    bool launched; /* whether MPI is in use; if not, `comm` is not valid */
    MPI_Comm comm;
} sk_ranks;

/* This process by itself, whether or not it is part of a job. */
extern const sk_ranks sk_lone_rank;

/* From the main thread, which alone may call anything here. It starts MPI under a launcher, unless that has
 * been done, and may be called again. `parallel` says whether there is work for more than one rank. With
 * SKERRY_MPI=0, and in a forked child, the process is alone. */
const sk_ranks *sk_ranks_join(bool parallel);
/* Collective: the ranks of the caller's communicator, for as long as the process lasts. NULL on error. */
const sk_ranks *sk_ranks_of(const MPI_Comm *comm, sk_error *error);
/* Fails unless this thread, of this process, may now reach the other ranks. */
bool sk_ranks_check_caller(const sk_ranks *ranks, sk_error *error);
/* Whether this process is a forked child. It is then no rank, whatever its parent is. */
bool sk_ranks_is_forked(void);
/* Ends MPI if it was started here. An exit with status 0 or 75 does so too, unless the ranks have been
 * abandoned.
 */
void sk_ranks_leave(void);
/* Notes that this rank has left the others in the middle of a collective call. */
void sk_ranks_abandon(void);
/* Ends every rank of the job at once. Any thread may call it. */
void sk_ranks_abort(int status) __attribute__((noreturn));

/* Ranks hold ascending blocks of items. The first item of `rank`, which may be `size` for the end. */
static inline int sk_ranks_first(const sk_ranks *ranks, int rank, int items) {
    return (int)(((int64_t)rank * items + ranks->size - 1) / ranks->size);
}
static inline int sk_ranks_owner(const sk_ranks *ranks, int item, int items) {
    return (int)((int64_t)item * ranks->size / items);
}

/* The rest are collective. */

/* True if no rank has an error. Otherwise all get the error of the lowest rank that has one. */
bool sk_ranks_agree(const sk_ranks *ranks, sk_error *error);
/* Rank 0's bytes replace everyone's. */
void sk_ranks_share(const sk_ranks *ranks, void *bytes, size_t size);
void sk_ranks_share_buffer(const sk_ranks *ranks, sk_buffer *buffer);
/* On rank 0, appends the other ranks' buffers to its own, in rank order. At most 2 GB in all. */
void sk_ranks_gather(const sk_ranks *ranks, sk_buffer *buffer);
/* Empties each buffer of `outgoing` (size) into that rank's `incoming`, which first loses what it held. At
 * most 2 GB each way. False if no rank had anything to send. A rank sends nothing to itself. */
bool sk_ranks_exchange(const sk_ranks *ranks, sk_buffer *outgoing, sk_buffer *incoming);
/* Each value becomes the largest of any rank's. */
void sk_ranks_most(const sk_ranks *ranks, double *values, int count);
/* For each of `count` values: its sum over the lower ranks, and over all. */
void sk_ranks_sums(const sk_ranks *ranks, const int64_t *values, int64_t *before, int64_t *totals, int count);

#endif
