/* Messages between ranks, sent without waiting. Those from one rank on one channel keep their order. */
#ifndef SK_MPI_MAIL_H
#define SK_MPI_MAIL_H

#include "mpi/ranks.h"

/* Set `ranks` and zero the rest. */
typedef struct {
    const sk_ranks *ranks;
    sk_buffer outgoing;   /* messages that MPI may still read */
    sk_buffer *incoming;  /* (ranks): messages that have begun to arrive, oldest first */
    int64_t *sent, taken; /* messages so far: to each rank (ranks), and from all ranks */
} sk_mail;

/* It takes the bytes, and leaves the buffer empty. */
void sk_mail_send(sk_mail *mail, int rank, int channel, sk_buffer *bytes);
/* Waits for the next message. The caller frees it. */
sk_buffer sk_mail_receive(sk_mail *mail, int rank, int channel);
/* MPI moves a large message only while both ends call it, so call this now and then. It never waits. */
void sk_mail_poll(sk_mail *mail);
/* Waits until every message that this rank has sent has left. */
void sk_mail_flush(sk_mail *mail);
/* Collective: waits until nothing is under way. What has arrived can still be received. */
void sk_mail_settle(sk_mail *mail);
/* Call it after sk_mail_settle. */
void sk_mail_free(sk_mail *mail);

#endif
