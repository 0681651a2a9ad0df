#include "cli/say.h"

#include "core/clock.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool silent, terminal, line_is_open;
static int terminal_width = 200;
static double next_count; /* when sk_say_count may next print, by sk_clock */
static int first_failure; /* the errno of a write to standard output */

/* Keeps the errno of the first failed write, since the stream remembers only that one failed. */
static void flush_output(void) {
    fflush(stdout);
    if (ferror(stdout) && !first_failure) first_failure = errno ? errno : EIO;
}

static bool parent_has_terminal(int descriptor) {
    char path[64], target[64] = "";
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getppid(), descriptor);
    return readlink(path, target, sizeof target - 1) > 0 &&
           (!strncmp(target, "/dev/pts/", 9) || !strncmp(target, "/dev/tty", 8));
}

void sk_say_setup(const sk_ranks *ranks) {
    struct winsize size;
    silent = ranks->rank != 0;
    next_count = sk_clock() + 2;
    /* mpirun gives ranks a pseudo-terminal even when its own output goes to a file. */
    terminal =
        isatty(STDOUT_FILENO) && (!ranks->launched || (parent_has_terminal(1) && parent_has_terminal(2)));
    if (terminal && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col) terminal_width = size.ws_col;
}

bool sk_say_to_terminal(void) {
    return terminal;
}

static void clear_open_line(void) {
    if (line_is_open) fputs("\r\033[K", stdout);
    line_is_open = false;
}

static void print_line(FILE *stream, const char *prefix, const char *format, va_list values) SK_PRINTF(3, 0);
static void print_line(FILE *stream, const char *prefix, const char *format, va_list values) {
    if (silent) return;
    clear_open_line();
    flush_output();
    fputs(prefix, stream);
    vfprintf(stream, format, values);
    fputc('\n', stream);
    flush_output();
}

void sk_say(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(stdout, "", format, values);
    va_end(values);
}

void sk_warn(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(stderr, "skerry: ", format, values);
    va_end(values);
}

void sk_say_for_now(const char *line) {
    if (silent) return;
    printf("\r%.*s\033[K", terminal_width - 1, line);
    flush_output();
    line_is_open = true;
}

void sk_say_count(const char *what, size_t done, size_t count) {
    if (sk_clock() < next_count) return;
    next_count = sk_clock() + (terminal ? 0.1 : 10);
    char line[100];
    snprintf(line, sizeof line, "%s %zu/%zu", what, done, count);
    if (terminal)
        sk_say_for_now(line);
    else
        sk_warn("%s", line);
}

void sk_say_progress(void *unused, const char *what, int64_t done, int64_t count) {
    (void)unused;
    sk_say_count(what, (size_t)done, (size_t)count);
}

void sk_say_text(const char *text) {
    if (silent) return;
    clear_open_line();
    fputs(text, stdout);
    flush_output();
}

/* NFS reports a full disk only when a descriptor of the file is closed. */
void sk_say_finish(sk_error *error) {
    flush_output();
    const int copy = dup(STDOUT_FILENO);
    if (copy >= 0 && close(copy) && !first_failure) first_failure = errno;
    if (first_failure && first_failure != EPIPE)
        sk_fail(error, SK_FAILED, "cannot write the output: %s", strerror(first_failure));
}

void sk_say_error(const sk_error *error) {
    for (const char *line = error->lines.data; error->count && *line; line = strchr(line, '\n') + 1)
        sk_warn("%.*s", (int)strcspn(line, "\n"), line);
}

static void print_message(void *unused, int is_warning, const char *line) {
    (void)unused;
    if (is_warning)
        sk_warn("warning: %s", line);
    else
        sk_say("%s", line);
}

const sk_messages sk_say_messages = {print_message, NULL};

sk_status sk_from_library(skerry_status status, sk_error *error) {
    if (status == SKERRY_OK || status == SKERRY_STOPPED) return (sk_status)status;
    for (const char *line = skerry_error(); *line; line = strchr(line, '\n') + 1)
        sk_fail(error, (sk_status)status, "%.*s", (int)strcspn(line, "\n"), line);
    return (sk_status)status;
}
