/* A thread that calls a function at once, and then again after each interval. It takes no signals, which are
 * for the threads that do the work. */
#ifndef SK_CORE_TIMER_H
#define SK_CORE_TIMER_H

#include <pthread.h>
#include <semaphore.h>

/* The caller sets the first group. A timer must not move while it runs. */
typedef struct {
    void (*call)(void *context);
    void *context;
    int seconds;

    pthread_t thread;
    sem_t stopped;
} sk_timer;

void sk_timer_start(sk_timer *timer);
/* Waits for any call that is under way. */
void sk_timer_stop(sk_timer *timer);

#endif
