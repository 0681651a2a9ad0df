#include "io/lock.h"

#include "core/clock.h"
#include "core/memory.h"
#include "core/timer.h"
#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SECONDS_BETWEEN_BEATS = 2, LOOK_MICROSECONDS = 100000 };

/* The file's one line: a host, a random word, and whether the system's lock was granted. It is empty when
 * the writer has left in good order. */
typedef struct {
    char text[HOST_NAME_MAX + 40];
} signature;

#define GRANTED " locked\n"

struct sk_lock {
    int file; /* -1 in a forked child */
    sk_path folder;
    signature own;
    sk_timer heart;
    sk_lock *next; /* of those that this process holds */
};

static sk_lock *held;
static pthread_mutex_t held_guard = PTHREAD_MUTEX_INITIALIZER;

static void guard_held(void) {
    pthread_mutex_lock(&held_guard);
}

static void free_held(void) {
    pthread_mutex_unlock(&held_guard);
}

/* The system's lock lasts as long as any process has a copy of its descriptor. */
static void let_go_in_child(void) {
    for (; held; held = held->next) {
        close(held->file);
        held->file = -1;
    }
    free_held();
}

/* These handlers are registered first, so a fork takes `held_guard` after any other mutex. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(guard_held, free_held, let_go_in_child);
}

static signature this_host(void) {
    signature host = {""};
    gethostname(host.text, HOST_NAME_MAX);
    return host;
}

typedef struct {
    signature writer;
    double beat;    /* the time of the last heartbeat, in seconds since 1970 */
    bool is_locked; /* by the system, as this machine sees it */
} sighting;

/* The file is opened afresh, since NFS otherwise answers from its cache. */
static sighting sight(const char *folder) {
    sighting seen = {0};
    struct flock probe = {.l_type = F_RDLCK};
    struct stat found;
    const int file = open(sk_path_in(folder, ".lock").text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return seen;
    seen.is_locked = !fcntl(file, F_OFD_GETLK, &probe) && probe.l_type != F_UNLCK;
    if (read(file, seen.writer.text, sizeof seen.writer.text - 1) >= 0 && !fstat(file, &found))
        seen.beat = (double)found.st_mtim.tv_sec + 1e-9 * (double)found.st_mtim.tv_nsec;
    close(file);
    return seen;
}

static int host_length(const signature *writer) {
    return (int)strcspn(writer->text, " ");
}

static double silence_of(const sighting *seen) {
    return SK_MAX((double)time(NULL) - seen->beat, 0);
}

/* Whether a writer may be alive although its lock does not show. On the writer's own machine a granted lock
 * would show. */
static bool may_be_unseen(const sighting *seen) {
    const signature here = this_host(), *writer = &seen->writer;
    const bool is_here =
        host_length(writer) == (int)strlen(here.text) && !strncmp(writer->text, here.text, strlen(here.text));
    return *writer->text && !(is_here && strstr(writer->text, GRANTED)) &&
           silence_of(seen) < SK_LOCK_PATIENCE;
}

sk_lock_state sk_lock_look(const char *folder) {
    const sighting seen = sight(folder);
    return (sk_lock_state){seen.is_locked || may_be_unseen(&seen), *seen.writer.text ? silence_of(&seen) : 0};
}

/* A clock that is ahead makes a heartbeat look recent for ever, so the wait has its own limit. */
static bool hears_heartbeat(const char *folder, const sighting *first) {
    const double began = sk_clock();
    for (sighting now = *first; may_be_unseen(&now) && sk_clock() - began < SK_LOCK_PATIENCE;
         now = sight(folder)) {
        if (now.beat != first->beat) return true;
        usleep(LOOK_MICROSECONDS);
    }
    return false;
}

static void beat(void *lock) {
    futimens(((sk_lock *)lock)->file, NULL);
}

static void start_heart(sk_lock *lock) {
    lock->heart = (sk_timer){.call = beat, .context = lock, .seconds = SECONDS_BETWEEN_BEATS};
    sk_timer_start(&lock->heart);
    guard_held();
    lock->next = held;
    held = lock;
    free_held();
}

static bool cannot_write(const char *folder, sk_error *error) {
    return sk_fail(error, errno == ENOSPC || errno == EDQUOT ? SK_FAILED : SK_BAD_INPUT,
                   "cannot write in %s: %s", folder, strerror(errno));
}

static bool claim(sk_lock *lock, sk_error *error) {
    const char *folder = lock->folder.text;
    const int refusal = fcntl(lock->file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) ? errno : 0;
    const sighting seen = sight(folder);
    if (refusal == EAGAIN || refusal == EACCES || hears_heartbeat(folder, &seen))
        return sk_fail(error, SK_BAD_INPUT,
                       "%s is locked: another skerry is running there%s%.*s; stop it, or wait for it", folder,
                       *seen.writer.text ? ", on " : "", host_length(&seen.writer), seen.writer.text);
    const int length = snprintf(lock->own.text, sizeof lock->own.text, "%.*s %016" PRIx64 "%s", HOST_NAME_MAX,
                                this_host().text, sk_entropy(), refusal ? "\n" : GRANTED);
    return (pwrite(lock->file, lock->own.text, (size_t)length, 0) == length &&
            !ftruncate(lock->file, length) && (!fdatasync(lock->file) || errno == EINVAL)) ||
           cannot_write(folder, error);
}

sk_lock *sk_lock_take(const char *folder, sk_error *error) {
    sk_lock *lock = SK_NEW(sk_lock, 1);
    lock->folder = sk_path_in("", folder);
    lock->file = open(sk_path_in(folder, ".lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->file < 0 ? cannot_write(folder, error) : claim(lock, error)) {
        start_heart(lock);
        return lock;
    }
    if (lock->file >= 0) close(lock->file);
    free(lock);
    return NULL;
}

bool sk_lock_is_own(const sk_lock *lock) {
    const sighting seen = sight(lock->folder.text);
    return seen.beat == 0 || !strcmp(seen.writer.text, lock->own.text);
}

void sk_lock_release(sk_lock *lock) {
    if (lock && lock->file >= 0) {
        sk_timer_stop(&lock->heart);
        if (sk_lock_is_own(lock) && ftruncate(lock->file, 0))
            errno = 0; /* the next writer then has to wait a little */
        guard_held();
        sk_lock **place = &held;
        while (*place != lock) place = &(*place)->next;
        *place = lock->next;
        /* A child that was just forked may not have closed its copy yet. */
        fcntl(lock->file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
        close(lock->file);
        free_held();
    }
    free(lock);
}
