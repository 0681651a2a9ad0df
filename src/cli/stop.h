/* Requests to stop that come by signal or by the clock. */
#ifndef SK_CLI_STOP_H
#define SK_CLI_STOP_H

#include <signal.h>

/* 0 until a stop is requested, and then the signal's number: SIGALRM for sk_stop_after. It serves as a
 * backend's sk_cancel. */
extern volatile sig_atomic_t sk_stop_requested;

/* From now on SIGTERM, SIGINT, SIGUSR1 and SIGHUP make a request and do not kill. */
void sk_stop_listen(void);
/* Makes a request this long after sk_stop_listen was first called. */
void sk_stop_after(double seconds);

#endif
