#include "cli/watch.h"

#include "cli/say.h"
#include "cli/stop.h"
#include "core/memory.h"
#include "core/text.h"
#include "view/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Other users can read a command line, but not an environment. */
#define TOKEN_VARIABLE "SKERRY_VIEW_TOKEN"

enum { INHERITED_SOCKET = 3, NICENESS = 10, MOST_PORT = 65535 };

bool sk_watch_listen(sk_listener *listener, const char *port, sk_error *error) {
    uint64_t number = 0;
    if (port && (!sk_parse_whole(port, &number) || number > MOST_PORT))
        return sk_fail(error, SK_BAD_INPUT, "--port is %s, but must be a whole number from 0 to %d", port,
                       MOST_PORT);
    return sk_server_check_built(error) && sk_listener_open(listener, port ? (int)number : SK_NONE, error);
}

void sk_watch_announce(const sk_listener *listener) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    sk_say("viewer: http://127.0.0.1:%d/%s/", listener->port, listener->token);
    sk_say(
        "from another machine, first: ssh -N -L %d:127.0.0.1:%d %s   (for a compute node, add -J LOGIN_NODE)",
        listener->port, listener->port, host);
}

int sk_watch_inherit(sk_listener *listener) {
    const char *token = getenv(TOKEN_VARIABLE);
    if (!token || strlen(token) != SK_TOKEN_LENGTH) return -1;
    *listener = (sk_listener){.socket = INHERITED_SOCKET};
    memcpy(listener->token, token, SK_TOKEN_LENGTH);
    return STDIN_FILENO;
}

bool sk_watch_prepare(sk_watch *watch, const sk_ranks *ranks, bool view, const char *port, sk_error *error) {
    *watch = (sk_watch){.listener.socket = -1, .lifeline = -1};
    if (!view) return true;
    if (!ranks->rank) sk_watch_listen(&watch->listener, port, error);
    return sk_ranks_agree(ranks, error);
}

/* With the launcher's variables, the viewer would take itself for a rank. The caller frees the list. */
static char **environment_with(char *token) {
    static const char *const kept[] = {"LD_", "HDF5_", "ASAN_", "UBSAN_"};
    sk_buffer list = {0};
    for (char **entry = environ; *entry; entry++)
        for (int i = 0; i < SK_COUNT(kept); i++)
            if (!strncmp(*entry, kept[i], strlen(kept[i]))) SK_PUT(&list, *entry);
    char *const last[] = {token, NULL};
    SK_PUT(&list, last);
    return (char **)list.data;
}

/* Returns an errno. */
static int spawn(sk_watch *watch, const char *folder) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return errno;
    char *token = sk_format(TOKEN_VARIABLE "=%s", watch->listener.token),
         **environment = environment_with(token);
    char *const words[] = {"skerry", "view", "--", (char *)folder, NULL};
    const int socket = fcntl(watch->listener.socket, F_DUPFD_CLOEXEC,
                             INHERITED_SOCKET + 1); /* a dup2 onto itself may do nothing */
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, INHERITED_SOCKET);
    const int cause = posix_spawn(&watch->viewer, "/proc/self/exe", &actions, NULL, words, environment);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    free(token);
    close(socket);
    close(ends[0]);
    watch->lifeline = ends[1];
    return cause;
}

void sk_watch_start(sk_watch *watch, const char *folder) {
    if (watch->listener.socket < 0) return;
    const int cause = spawn(watch, folder);
    close(watch->listener.socket);
    watch->listener.socket = -1;
    if (cause) {
        watch->viewer = 0;
        sk_warn("warning: cannot start the viewer: %s", strerror(cause));
        return;
    }
    /* The viewer gives way to the run, and is not tied to the core that rank 0 may be bound to. */
    cpu_set_t anywhere;
    memset(&anywhere, 0xff, sizeof anywhere);
    sched_setaffinity(watch->viewer, sizeof anywhere, &anywhere);
    setpriority(PRIO_PROCESS, (id_t)watch->viewer, SK_MAX(getpriority(PRIO_PROCESS, 0), NICENESS));
    sk_watch_announce(&watch->listener);
}

static bool is_serving(sk_watch *watch) {
    if (watch->viewer && waitpid(watch->viewer, NULL, WNOHANG)) watch->viewer = 0;
    return watch->viewer;
}

void sk_watch_end(sk_watch *watch, const char *folder, sk_status status) {
    if (is_serving(watch) && status == SK_OK && sk_say_to_terminal()) {
        sk_say("the viewer is still serving; Ctrl-C ends it");
        while (!sk_stop_requested && is_serving(watch)) usleep(100000);
    }
    if (is_serving(watch)) {
        kill(watch->viewer, SIGKILL); /* it has nothing to save */
        waitpid(watch->viewer, NULL, 0);
        char *quoted = sk_shell_quote(folder);
        sk_say("the viewer has ended; watch again with: skerry view %s", quoted);
        free(quoted);
    }
    if (watch->listener.socket >= 0) close(watch->listener.socket);
    if (watch->lifeline >= 0) close(watch->lifeline);
}
