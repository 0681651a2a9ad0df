#include "library/calls.h"

#include "core/memory.h"
#include "io/h5.h"
#include "mpi/ranks.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

_Static_assert(SK_OK == (int)SKERRY_OK && SK_FAILED == (int)SKERRY_FAILED &&
                   SK_BAD_INPUT == (int)SKERRY_BAD_INPUT && SK_STOPPED == (int)SKERRY_STOPPED,
               "a status is the same inside and outside");

/* What a thread's calls have left for their caller. */
typedef struct {
    sk_error error;
    sk_buffer result;
} leavings;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t leavings_key;
static _Thread_local leavings own;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void (*users_acquire)(void), (*users_release)(void);
static _Thread_local bool holds_mutex, held_before_fork;

void skerry_set_lock(void (*acquire)(void), void (*release)(void)) {
    users_acquire = acquire;
    users_release = release;
}

bool sk_mutex_hold(bool wanted) {
    const bool held = holds_mutex;
    if (wanted != held && users_acquire)
        (wanted ? users_acquire : users_release)();
    else if (wanted != held)
        (wanted ? pthread_mutex_lock : pthread_mutex_unlock)(&mutex);
    holds_mutex = wanted;
    return held;
}

/* A child has no thread but the one that forked, so it would wait for ever for OpenMP's threads, or for the
 * mutex's holder. */
static void before_fork(void) {
    omp_pause_resource_all(omp_pause_soft);
    if (!users_acquire) held_before_fork = sk_mutex_hold(true);
}

static void after_fork(void) {
    if (!users_acquire) sk_mutex_hold(held_before_fork);
}

static void free_leavings(void *of_thread) {
    sk_error_clear(&((leavings *)of_thread)->error);
    sk_buffer_free(&((leavings *)of_thread)->result);
}

static void set_up(void) {
    sk_h5_setup();
    pthread_key_create(&leavings_key, free_leavings);
    pthread_atfork(before_fork, after_fork, after_fork);
}

const char *skerry_error(void) {
    return own.error.count ? own.error.lines.data : "";
}

sk_buffer *sk_call_result(void) {
    sk_buffer_free(&own.result);
    return &own.result;
}

typedef struct {
    sk_work *work;
    void *argument;
    sk_error error;
} attempt;

static void make_attempt(void *context) {
    attempt *a = context;
    a->work(a->argument, &a->error);
}

skerry_status sk_call_concurrent(sk_work *work, void *argument) {
    pthread_once(&once, set_up);
    pthread_setspecific(leavings_key, &own);
    attempt a = {work, argument, {0}};
    if (!sk_try(make_attempt, &a, &a.error)) sk_ranks_abandon();
    if (!a.error.count) return SKERRY_OK;
    sk_error_clear(&own.error);
    own.error = a.error;
    return (skerry_status)own.error.status;
}

skerry_status sk_call_exclusive(sk_work *work, void *argument) {
    pthread_once(&once, set_up);
    const bool held = sk_mutex_hold(true);
    const skerry_status status = sk_call_concurrent(work, argument);
    sk_mutex_hold(held);
    return status;
}
