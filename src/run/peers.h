/* The islands that a driver does not hold. In a run they are on other ranks (mpi/peers.h); in a replay
 * the record stands in for them. A driver that holds every island needs none. */
#ifndef SK_RUN_PEERS_H
#define SK_RUN_PEERS_H

#include "island/migrate.h"

typedef enum { SK_MIGRANT_CHANNEL, SK_VOTE_CHANNEL, SK_VERDICT_CHANNEL } sk_channel;

/* Any function may be NULL. */
typedef struct {
    void *context;
    /* migrants: (count), one for each route that ends in one generation. Those from the driver's islands
     * have a genome, unless there was none to send. `dispatch` sends them without waiting, and `exchange`
     * gives a genome to those that come from elsewhere. Both are called for each generation in turn. */
    void (*dispatch)(void *context, const sk_migrant *migrants, int count);
    void (*exchange)(void *context, int generation, sk_migrant *migrants, int count);

    /* Collective: takes the travellers that leave the driver's islands, and leaves in their place those that
     * come to them, in the order of their sources. */
    void (*carry)(void *context, sk_buffer *travellers);

    /* Only sk_loop_run uses the rest. The first two are as in mpi/mail.h, and the others are collective. */
    int rank, ranks;
    void (*post)(void *context, int rank, sk_channel channel, sk_buffer *bytes);
    sk_buffer (*fetch)(void *context, int rank, sk_channel channel);
    /* Waits until no message is under way. */
    void (*settle)(void *context);
    /* Each value becomes the largest of any rank's. */
    void (*most)(void *context, double *values, int count);
    /* On the first rank, appends the other ranks' buffers in rank order. */
    void (*gather)(void *context, sk_buffer *buffer);
} sk_peers;

static inline void sk_peers_most(const sk_peers *peers, double *values, int count) {
    if (peers->most) peers->most(peers->context, values, count);
}

static inline void sk_peers_gather(const sk_peers *peers, sk_buffer *buffer) {
    if (peers->gather) peers->gather(peers->context, buffer);
}

#endif
