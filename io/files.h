/* Files and folders, handled so that a kill leaves either the old one or the new. */
#ifndef SK_IO_FILES_H
#define SK_IO_FILES_H

#include "core/error.h"

#include <limits.h>

/* A path, returned by value. One that is too long is cut, and then fails where it is used. */
typedef struct {
    char text[PATH_MAX + 2];
} sk_path;

sk_path sk_path_in(const char *folder, const char *name);
sk_path sk_path_folder(const char *path);
/* A name beside `path` for writing it under, which no other launch uses. It ends in ".tmp". */
sk_path sk_path_temporary(const char *path);

bool sk_file_exists(const char *path);
/* With its parents. */
bool sk_folder_make(const char *path, sk_error *error);
bool sk_file_sync(const char *path, sk_error *error);
/* Renames, and makes that last through a loss of power. */
bool sk_file_publish(const char *temporary, const char *path, sk_error *error);
/* Gives a file a second name, in place of any other file of that name. Where the file system has no hard
 * links, the file loses its first name. */
bool sk_file_twin(const char *path, const char *second, sk_error *error);
/* Replaces a small file. `durable` syncs it. */
bool sk_file_write(const char *path, const char *text, bool durable, sk_error *error);
/* Removes the files in a folder for which `doomed` is true. */
void sk_folder_sweep(const char *folder, bool (*doomed)(const char *name, const void *context),
                     const void *context);

/* Bits that differ between any two calls, anywhere. They never touch a result, except as a new seed. */
uint64_t sk_entropy(void);

#endif
