/* A backend that deals its worlds to the ranks, and gives every rank all of their results. */
#ifndef SK_LIBRARY_SPREAD_H
#define SK_LIBRARY_SPREAD_H

#include "mpi/ranks.h"
#include "world/backend.h"

/* It borrows the ranks and this rank's own backend. All ranks load the same setups, each with measures of
 * its own, and with no log and no births. Reading is collective and cannot be cancelled, and there is no
 * `patch`. */
sk_backend *sk_spread_create(const sk_ranks *ranks, sk_backend *own);

#endif
