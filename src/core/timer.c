#include "core/timer.h"

#include "core/error.h"

#include <signal.h>
#include <string.h>
#include <time.h>

static void *repeat(void *context) {
    sk_timer *timer = context;
    struct timespec due;
    do {
        timer->call(timer->context);
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += timer->seconds;
    } while (sem_timedwait(&timer->stopped, &due));
    return NULL;
}

void sk_timer_start(sk_timer *timer) {
    sigset_t all, before;
    sigfillset(&all);
    sem_init(&timer->stopped, 0, 0);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(&timer->thread, NULL, repeat, timer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause) sk_fatal("cannot start a thread: %s", strerror(cause));
}

void sk_timer_stop(sk_timer *timer) {
    sem_post(&timer->stopped);
    pthread_join(timer->thread, NULL);
    sem_destroy(&timer->stopped);
}
