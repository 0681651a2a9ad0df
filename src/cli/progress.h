/* A run's progress on standard output. */
#ifndef SK_CLI_PROGRESS_H
#define SK_CLI_PROGRESS_H

#include "core/timer.h"

#include <skerry.h>
#include <stdbool.h>

typedef struct {
    bool verbose, quiet;
    bool has_printed;
    int generation; /* the last that was shown */
    double shown;   /* when, by sk_clock */
    sk_timer timer; /* its `call` is NULL unless it runs */
} sk_display;

/* Sets the options' callbacks, which borrow `display`. */
void sk_display_attach(sk_display *display, skerry_options *options);
/* Between these two calls, a terminal shows for how long a slow generation has been under way. */
void sk_display_start(sk_display *display, int generation);
void sk_display_end(sk_display *display);

#endif
