#include "io/open_indexes.h"

#include "io/files.h"
#include "io/h5.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#define NAME "old-index"

void sk_open_indexes_watch(const char *folder) {
    const sk_path second = sk_path_temporary(sk_path_in(folder, "parts/" NAME).text);
    if (link(sk_path_in(folder, "run.h5").text, second.text)) return; /* as when there is none yet */
}

/* Linux refuses a lease on a file that is open on this machine, but NFS may refuse one at any time.
 * A reader on another machine shows by the lock that HDF5 takes. */
static bool is_open_elsewhere(const char *path) {
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return false;
    struct statfs system;
    fcntl(file, F_SETSIG, SIGURG); /* a broken lease signals its holder, and this signal is ignored */
    const bool here = !fstatfs(file, &system) && system.f_type != NFS_SUPER_MAGIC &&
                      fcntl(file, F_SETLEASE, F_WRLCK) && errno == EAGAIN;
    const bool found = here || (flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK);
    close(file);
    return found;
}

typedef struct {
    sk_path parts;
    sk_buffer *in_use;
} sweep;

static bool is_forgotten(const char *name, const void *context) {
    const sweep *s = context;
    const sk_path path = sk_path_in(s->parts.text, name);
    if (strncmp(name, NAME ".", strlen(NAME ".")) != 0) return false;
    if (!is_open_elsewhere(path.text)) return true;
    const hid_t access = sk_h5_access(), file = H5Fopen(path.text, H5F_ACC_RDONLY, access);
    cJSON *attributes = file >= 0 ? sk_h5_get_attributes(file) : NULL;
    const cJSON *parts = sk_json_get(attributes, "parts");
    const bool is_index = parts;
    for (const cJSON *part = sk_json_first(parts); part; part = sk_json_next(parts, part))
        sk_buffer_printf(s->in_use, "%s\n", part->valuestring);
    cJSON_Delete(attributes);
    if (file >= 0) H5Fclose(file);
    H5Pclose(access);
    return !is_index;
}

void sk_open_indexes_sweep(const char *folder, sk_buffer *parts_in_use) {
    const sweep s = {sk_path_in(folder, "parts"), parts_in_use};
    sk_folder_sweep(s.parts.text, is_forgotten, &s);
}
