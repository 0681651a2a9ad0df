/* What plays episodes. A backend holds a batch of worlds, and all backends give the same bits. */
#ifndef SK_WORLD_BACKEND_H
#define SK_WORLD_BACKEND_H

#include "world/world.h"

#include <signal.h>

SK_BEGIN_C

enum { SK_TO_THE_END = INT32_MAX };

/* Where it is not NULL, work ends early once this is nonzero. A signal handler may set it. */
typedef const volatile sig_atomic_t *sk_cancel;

typedef struct sk_backend sk_backend;
struct sk_backend {
    /* Replaces the worlds with new ones at tick 0. Setups that share genomes should be neighbours. */
    void (*load)(sk_backend *backend, const sk_setup *setups, int count);
    /* Plays up to `ticks` more in each world. It may return while the work goes on. */
    void (*advance)(sk_backend *backend, int ticks, sk_cancel cancel);
    /* Waits, and gives the worlds, in the order loaded, until the next call on this backend.
     * NULL if the work was cancelled; the backend can then only be loaded again or destroyed. */
    const sk_world *(*read)(sk_backend *backend, sk_cancel cancel);
    /* Overwrites the status and state of a world that is not brief. */
    void (*patch)(sk_backend *backend, int world, const sk_world_status *status, sk_state state);
    void (*destroy)(sk_backend *backend);
    /* The caller may set this while it calls `read` only to wait, and clears it before the last advance.
     * Until then the worlds' state and measures may be out of date. */
    bool only_waits;
};

/* Plain loops over all pairs, on one thread: the oracle for the others. */
sk_backend *sk_reference_create(void);

SK_END_C

#endif
