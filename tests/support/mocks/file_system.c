/* For LD_PRELOAD: a cluster's file system, as one node sees it.
 *
 * MOCK_HOST names the node, whose locks no other process sees, as under Lustre's localflock. MOCK_DISK is a
 * folder that stands for a whole disk of MOCK_BYTES. Writes beyond that do not fail. */
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

int gethostname(char *name, size_t len) {
    struct utsname system;
    const char *host = getenv("MOCK_HOST");
    return uname(&system) || snprintf(name, len, "%s", host ? host : system.nodename) < 0 ? -1 : 0;
}

int fcntl(int fd, int cmd, ...) {
    va_list rest;
    va_start(rest, cmd);
    struct flock *argument = va_arg(rest, void *);
    va_end(rest);
    if (!getenv("MOCK_HOST") || (cmd != F_OFD_GETLK && cmd != F_OFD_SETLK))
        return (int)syscall(SYS_fcntl, fd, cmd, argument);
    if (cmd == F_OFD_GETLK) argument->l_type = F_UNLCK;
    return 0;
}

static long long bytes_used;

static int add_file(const char *path, const struct stat *found, int type) {
    (void)path;
    if (type == FTW_F) bytes_used += found->st_size;
    return 0;
}

int statvfs(const char *file, struct statvfs *buf) {
    const char *folder = getenv("MOCK_DISK"), *size = getenv("MOCK_BYTES");
    (void)file;
    if (!folder || !size) return -1;
    const long long bytes = strtoll(size, NULL, 10);
    bytes_used = 0;
    ftw(folder, add_file, 8);
    *buf = (struct statvfs){.f_frsize = 1,
                            .f_blocks = (fsblkcnt_t)bytes,
                            .f_bavail = (fsblkcnt_t)(bytes > bytes_used ? bytes - bytes_used : 0)};
    return 0;
}
