/* `skerry run --view`. The viewer is a process of its own that only reads the run's folder, so nothing
 * that it or a browser does can stall the run or change a result. */
#ifndef SK_CLI_WATCH_H
#define SK_CLI_WATCH_H

#include "mpi/ranks.h"
#include "view/listener.h"

#include <sys/types.h>

#define SK_PORT_OPTION(port)                                                                           \
    {                                                                                                  \
        "--port", NULL, "N", "The viewer's port; 0 is any; by default 8750, or the next that is free", \
            .text = &(port)                                                                            \
    }

typedef struct {
    sk_listener listener;
    pid_t viewer; /* or 0 */
    int lifeline; /* the viewer ends when this closes, even if the run is killed */
} sk_watch;

/* Collective: opens the viewer's port, before the run writes anything. Without `view`, this and the next two
 * functions do nothing. */
bool sk_watch_prepare(sk_watch *watch, const sk_ranks *ranks, bool view, const char *port, sk_error *error);
/* A viewer that cannot start is only a warning. */
void sk_watch_start(sk_watch *watch, const char *folder);
/* At a terminal, a finished run's viewer is waited for. Otherwise it ends here, and frees the job. */
void sk_watch_end(sk_watch *watch, const char *folder, sk_status status);

/* The rest is shared with `skerry view`. */

/* `port` is the option's text, or NULL. */
bool sk_watch_listen(sk_listener *listener, const char *port, sk_error *error);
void sk_watch_announce(const sk_listener *listener);
/* In a viewer that a run started: takes the run's listener, and returns the lifeline. Else -1. */
int sk_watch_inherit(sk_listener *listener);

#endif
