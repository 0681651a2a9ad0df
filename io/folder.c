#include "io/folder.h"

#include "core/memory.h"
#include "io/checkpoint.h"
#include "io/lock.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

sk_path sk_folder_of(const char *path) {
    struct stat found;
    return !stat(path, &found) && S_ISREG(found.st_mode) ? sk_path_folder(path) : sk_path_in("", path);
}

sk_path sk_folder_meant(const char *path) {
    static const char *const present[] = {"run.h5", SK_CHECKPOINT, "config.json", "status.json"};
    for (int i = 0; i < SK_COUNT(present); i++)
        if (!strcmp(basename(path), present[i])) return sk_folder_of(path);
    return sk_path_in("", path);
}

bool sk_folder_make_dated(const sk_config *config, sk_path *folder, sk_error *error) {
    if (!sk_folder_make(config->output_dir, error)) return false;
    char name[80];
    const time_t now = time(NULL);
    size_t length = strftime(name, sizeof name, "%Y%m%d_%H%M%S", localtime(&now));
    length += (size_t)snprintf(name + length, sizeof name - length, "_seed%" PRIu64, config->seed);
    for (int attempt = 2;; attempt++) {
        *folder = sk_path_in(config->output_dir, name);
        if (!mkdir(folder->text, 0777)) return true;
        if (errno != EEXIST) return sk_folder_make(folder->text, error);
        snprintf(name + length, sizeof name - length, "_%d", attempt);
    }
}

static bool has(const char *folder, const char *name) {
    return sk_file_exists(sk_path_in(folder, name).text);
}

bool sk_folder_has_checkpoint(const char *folder) {
    return has(folder, SK_CHECKPOINT) || has(folder, SK_PREVIOUS_CHECKPOINT);
}

bool sk_folder_holds_run(const char *folder) {
    return has(folder, "config.json") || has(folder, "run.h5") || has(folder, "parts") ||
           sk_folder_has_checkpoint(folder);
}

bool sk_folder_check_unused(const char *folder, sk_error *error) {
    return !sk_folder_holds_run(folder) || sk_fail(error, SK_BAD_INPUT,
                                                   "%s already holds a run, or files of a run's names; give "
                                                   "another --output, or continue it with --resume",
                                                   folder);
}

bool sk_folder_put_config(const char *folder, const sk_config *config, sk_error *error) {
    char *text = sk_config_text(config);
    bool ok = sk_file_write(sk_path_in(folder, "config.json").text, text, true, error);
    free(text);
    return ok;
}

bool sk_folder_is_locked(const char *folder) {
    return sk_lock_look(folder).is_held;
}

static bool is_temporary(const char *name, const void *unused) {
    static const char *const ours[] = {"run.h5.", SK_CHECKPOINT ".", "config.json.", "status.json."};
    (void)unused;
    for (int i = 0; i < SK_COUNT(ours); i++) {
        size_t length = strlen(ours[i]);
        if (!strncmp(name, ours[i], length) && strspn(name + length, "0123456789abcdef") == 8)
            return !strncmp(name + length + 8, ".tmp", 4);
    }
    return false;
}

void sk_folder_drop_temporaries(const char *folder) {
    sk_folder_sweep(folder, is_temporary, NULL);
}
