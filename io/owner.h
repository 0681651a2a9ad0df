/* Which run a folder belongs to, once its files name different runs. */
#ifndef SK_IO_OWNER_H
#define SK_IO_OWNER_H

#include "core/error.h"

/* Fails unless more of the folder's files name the run `run_id` than name any other. `path` is the file that
 * the message blames. Each checkpoint, run.h5 and status.json count once, and so do all of a run's parts. */
bool sk_owner_check(const char *folder, const char *path, const char *run_id, sk_error *error);

#endif
