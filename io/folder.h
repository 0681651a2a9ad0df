/* A run's folder. For one process to call. */
#ifndef SK_IO_FOLDER_H
#define SK_IO_FOLDER_H

#include "config/config.h"
#include "io/files.h"

/* `path`, or its folder if it is a file. */
sk_path sk_folder_of(const char *path);
/* The same, but only for the files that stand for a run as it is now, such as run.h5. Any other file is not
 * the run that it lies beside. */
sk_path sk_folder_meant(const char *path);
/* Makes output_dir/YYYYMMDD_HHMMSS_seedN, with a number added if that is taken. */
bool sk_folder_make_dated(const sk_config *config, sk_path *folder, sk_error *error);
bool sk_folder_holds_run(const char *folder);
/* Fails, naming the ways out, if the folder holds a run. */
bool sk_folder_check_unused(const char *folder, sk_error *error);
bool sk_folder_has_checkpoint(const char *folder);
bool sk_folder_put_config(const char *folder, const sk_config *config, sk_error *error);

/* Whether a writer is at work there. */
bool sk_folder_is_locked(const char *folder);
/* Removes the temporary files of a killed writer. The caller must hold the folder's lock. */
void sk_folder_drop_temporaries(const char *folder);

#endif
