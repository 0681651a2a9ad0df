#include "io/files.h"

#include "core/clock.h"
#include "core/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static sk_path format_path(const char *format, ...) SK_PRINTF(1, 2);
static sk_path format_path(const char *format, ...) {
    sk_path path;
    va_list values;
    va_start(values, format);
    vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    return path;
}

sk_path sk_path_in(const char *folder, const char *name) {
    size_t length = strlen(folder);
    return format_path("%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
}

sk_path sk_path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? format_path("%.*s", (int)SK_MAX(slash - path, 1), path) : format_path(".");
}

sk_path sk_path_temporary(const char *path) {
    return format_path("%s.%08x.tmp", path, (unsigned)sk_entropy());
}

bool sk_file_exists(const char *path) {
    return !access(path, F_OK);
}

bool sk_folder_make(const char *path, sk_error *error) {
    sk_path made = format_path("%s", path);
    for (char *slash = made.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(made.text, 0777); /* any failure shows below */
        *slash = '/';
    }
    struct stat found;
    int cause = mkdir(path, 0777) ? errno : 0;
    if (!cause || (!stat(path, &found) && S_ISDIR(found.st_mode))) return true;
    return sk_fail(error, cause == ENOSPC || cause == EDQUOT ? SK_FAILED : SK_BAD_INPUT,
                   "cannot make the folder %s: %s", path,
                   cause == EEXIST ? "a file has that name" : strerror(cause));
}

static bool cannot_write(const char *path, sk_error *error) {
    return sk_fail(error, SK_FAILED, "cannot write %s: %s", path, strerror(errno));
}

bool sk_file_sync(const char *path, sk_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (file >= 0 && (!fsync(file) || errno == EINVAL)) || cannot_write(path, error);
    if (file >= 0) close(file);
    return ok;
}

bool sk_file_publish(const char *temporary, const char *path, sk_error *error) {
    return rename(temporary, path) ? cannot_write(path, error)
                                   : sk_file_sync(sk_path_folder(path).text, error);
}

bool sk_file_twin(const char *path, const char *second, sk_error *error) {
    const sk_path twin = sk_path_temporary(second);
    const bool ok = sk_file_publish(link(path, twin.text) ? path : twin.text, second, error);
    unlink(twin.text); /* a rename onto another name of the same file leaves both */
    return ok;
}

bool sk_file_write(const char *path, const char *text, bool durable, sk_error *error) {
    const sk_path temporary = sk_path_temporary(path);
    FILE *file = fopen(temporary.text, "w");
    if (!file) return cannot_write(path, error);
    bool ok = (fputs(text, file) >= 0 && !fflush(file) && (!durable || !fsync(fileno(file)))) ||
              cannot_write(path, error);
    ok = (!fclose(file) || cannot_write(path, error)) && ok;
    ok = ok && (!rename(temporary.text, path) || cannot_write(path, error));
    if (!ok) unlink(temporary.text);
    return ok;
}

void sk_folder_sweep(const char *folder, bool (*doomed)(const char *name, const void *context),
                     const void *context) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (doomed(entry->d_name, context)) unlink(sk_path_in(folder, entry->d_name).text);
    closedir(listing);
}

uint64_t sk_entropy(void) {
    uint64_t bits;
    if (getrandom(&bits, sizeof bits, 0) == sizeof bits) return bits;
    return sk_hash_real(sk_hash((uint64_t)time(NULL), (uint64_t)getpid()), sk_clock());
}
