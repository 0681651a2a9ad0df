/* A run's progress on standard output. */
#ifndef SK_CLI_PROGRESS_H
#define SK_CLI_PROGRESS_H

#include <pthread.h>
#include <semaphore.h>
#include <skerry.h>
#include <stdbool.h>

typedef struct {
    bool verbose, quiet;
    bool has_printed;
    int generation; /* the last that was shown */
    double shown;   /* when, by sk_clock */
    bool is_timing;
    pthread_t timer;
    sem_t ended;
} sk_display;

/* Sets the options' callbacks, which borrow `display`. */
void sk_display_attach(sk_display *display, skerry_options *options);
/* Between these two calls, a terminal shows for how long a slow generation has been under way. */
void sk_display_start(sk_display *display, int generation);
void sk_display_end(sk_display *display);

#endif
