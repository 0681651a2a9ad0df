/* A sync for which no rank waits, unless it is far ahead of another.
 *
 * At one round ranks send their votes to the first rank. At the next round the first rank counts them and
 * sends out the verdict, and at the third all act on it. Each step is one message, since a collective call
 * that does not block still needs all ranks to call MPI several times. */
#ifndef SK_RUN_BALLOT_H
#define SK_RUN_BALLOT_H

#include "run/sync.h"

enum { SK_BALLOT_LAG = 2 }; /* rounds from a vote to its verdict */

/* Zeroed has no vote under way. */
typedef struct {
    int rounds; /* up to SK_BALLOT_LAG */
} sk_ballot;

/* Gives the verdict on the votes of SK_BALLOT_LAG rounds ago, or else zeros. `share` goes with the vote. If
 * the votes that the first rank now counts ask for a report, it gets all their shares in `shares`. */
sk_sync_flags sk_ballot_round(sk_ballot *ballot, const sk_peers *peers, sk_sync_flags mine,
                              const sk_buffer *share, sk_buffer *shares);
/* Discards the votes and verdicts that are under way. All ranks call it after the same round. */
void sk_ballot_drop(sk_ballot *ballot, const sk_peers *peers);

#endif
