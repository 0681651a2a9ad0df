/* What every function of skerry.h goes through: it keeps errors for skerry_error, lets one thread at a time
 * use HDF5, and prepares the process for a fork. */
#ifndef SK_LIBRARY_CALLS_H
#define SK_LIBRARY_CALLS_H

#include "core/error.h"

#include <skerry.h>

typedef void sk_work(void *argument, sk_error *error);

/* For work that uses HDF5, MPI or a simulation. It holds the library's mutex. */
skerry_status sk_call_exclusive(sk_work *work, void *argument);
/* For work that shares nothing with other threads. */
skerry_status sk_call_concurrent(sk_work *work, void *argument);

/* Takes or releases the library's mutex, and returns whether this thread held it before. */
bool sk_mutex_hold(bool wanted);

/* An empty buffer for the bytes or text that a function returns. They last until the thread's next such call.
 */
sk_buffer *sk_call_result(void);

#endif
