/* Keeps a folder to one writer.
 *
 * The system's lock on a file there ends with its process, but some file systems have no locks, and some
 * show them only on the machine that took them. So the writer also names itself in that file, and a thread
 * renews the file's time as a heartbeat. */
#ifndef SK_IO_LOCK_H
#define SK_IO_LOCK_H

#include "core/error.h"

/* Seconds without a heartbeat, after which a writer is taken for dead unless its lock shows. */
#define SK_LOCK_PATIENCE 60.0

typedef struct sk_lock sk_lock;

/* NULL on error. Where another machine's writer was alive a moment ago, it waits for that one's next
 * heartbeat, or for the patience to end. A forked child does not hold its parent's lock. */
sk_lock *sk_lock_take(const char *folder, sk_error *error);
/* False if another writer has taken this one for dead, as after a long suspension, and has taken the lock. */
bool sk_lock_is_own(const sk_lock *lock);
/* `lock` may be NULL. */
void sk_lock_release(sk_lock *lock);

typedef struct {
    bool is_held;   /* as far as can be told from here, a writer is alive */
    double silence; /* seconds since the last heartbeat */
} sk_lock_state;

sk_lock_state sk_lock_look(const char *folder);

#endif
