/* The program's messages. Only rank 0 speaks; on other ranks these do nothing. */
#ifndef SK_CLI_SAY_H
#define SK_CLI_SAY_H

#include "library/messages.h"
#include "mpi/ranks.h"

#include <skerry.h>

void sk_say_setup(const sk_ranks *ranks);
/* Whether a person's terminal shows standard output. */
bool sk_say_to_terminal(void);

/* A line on standard output. */
void sk_say(const char *format, ...) SK_PRINTF(1, 2);
/* Text on standard output, as it is. */
void sk_say_text(const char *text);
/* On a terminal, a line that the next one replaces. */
void sk_say_for_now(const char *line);
/* Call it as work goes on. After two seconds it shows "WHAT 3/10": on a terminal as sk_say_for_now does, and
 * otherwise on standard error, every ten seconds. */
void sk_say_count(const char *what, size_t done, size_t count);
/* sk_say_count, as the `progress` callback of a reader or of skerry_recorded. */
void sk_say_progress(void *unused, const char *what, int64_t done, int64_t count);
/* A line on standard error. */
void sk_warn(const char *format, ...) SK_PRINTF(1, 2);
void sk_say_error(const sk_error *error);
/* At the end: fails if any of standard output was lost. A reader that has left, as `head` does, is no loss.
 */
void sk_say_finish(sk_error *error);

/* Prints the library's notes and warnings. */
extern const sk_messages sk_say_messages;
/* Takes over the error of a call of skerry.h, if it had one, and returns its status. */
sk_status sk_from_library(skerry_status status, sk_error *error);

#endif
