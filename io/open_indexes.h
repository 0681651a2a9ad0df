/* Finds the replaced indexes (earlier versions of run.h5) that readers still have open, so that their parts
 * are kept. HDF5 would give such a reader fill values, with no error, for a removed part. For one process to
 * call. */
#ifndef SK_IO_OPEN_INDEXES_H
#define SK_IO_OPEN_INDEXES_H

#include "core/buffer.h"

/* Call before run.h5 is replaced. Gives that index a second name in parts/, for the sweep to find. */
void sk_open_indexes_watch(const char *folder);
/* Removes the watched indexes that nobody has open. Appends the parts of the open ones, a line each. */
void sk_open_indexes_sweep(const char *folder, sk_buffer *parts_in_use);

#endif
