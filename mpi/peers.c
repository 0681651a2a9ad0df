#include "mpi/peers.h"

#include "core/memory.h"
#include "island/traveller.h"

static int owner(const sk_ranked_islands *all, int island) {
    return sk_ranks_owner(all->mail.ranks, island, all->config->islands);
}

static void post(void *context, int rank, sk_channel channel, sk_buffer *bytes) {
    sk_mail_send(&((sk_ranked_islands *)context)->mail, rank, (int)channel, bytes);
}

static sk_buffer fetch(void *context, int rank, sk_channel channel) {
    return sk_mail_receive(&((sk_ranked_islands *)context)->mail, rank, (int)channel);
}

/* Routes are in order of destination, so each rank's are together. */
static void dispatch(void *context, const sk_migrant *migrants, int count) {
    sk_ranked_islands *all = context;
    const int me = all->mail.ranks->rank;
    sk_buffer message = {0};
    int addressee = SK_NONE;
    for (const sk_migrant *m = migrants; m < migrants + count; m++) {
        const int to = owner(all, m->route.destination);
        if (owner(all, m->route.source) != me || to == me) continue;
        if (message.size && to != addressee) post(all, addressee, SK_MIGRANT_CHANNEL, &message);
        addressee = to;
        const char present = m->original.genome ? 1 : 0;
        SK_PUT(&message, present);
        if (present) sk_individual_pack(&m->original, &message);
    }
    if (message.size) post(all, addressee, SK_MIGRANT_CHANNEL, &message);
    sk_mail_poll(&all->mail);
}

typedef struct {
    sk_buffer bytes;
    sk_cursor unread;
} arrival;

static void unpack(sk_ranked_islands *all, int rank, arrival *from, sk_migrant *migrant) {
    const sk_scenario *scenario = sk_config_island(all->config, migrant->route.destination);
    char present;
    if (!from->bytes.size) {
        from->bytes = fetch(all, rank, SK_MIGRANT_CHANNEL);
        from->unread = (sk_cursor){.data = from->bytes.data, .left = from->bytes.size};
    }
    SK_GET(&from->unread, present);
    if (present)
        migrant->original =
            sk_individual_unpack(&from->unread, &scenario->kinds[migrant->route.kind].neat.form);
    if (from->unread.failed)
        sk_fatal("a migrant from rank %d is damaged: do all ranks run the same build?", rank);
}

static void exchange(void *context, int generation, sk_migrant *migrants, int count) {
    (void)generation;
    sk_ranked_islands *all = context;
    const sk_ranks *ranks = all->mail.ranks;
    arrival *arrivals = SK_NEW(arrival, ranks->size);
    for (sk_migrant *m = migrants; m < migrants + count; m++) {
        const int from = owner(all, m->route.source);
        if (owner(all, m->route.destination) == ranks->rank && from != ranks->rank)
            unpack(all, from, &arrivals[from], m);
    }
    for (int rank = 0; rank < ranks->size; rank++) sk_buffer_free(&arrivals[rank].bytes);
    free(arrivals);
    if (!sk_config_delay(all->config)) sk_mail_flush(&all->mail); /* the other ranks are waiting now */
}

/* The travellers between this rank's own islands go after those from the lower ranks. */
static void carry(void *context, sk_buffer *travellers) {
    const sk_ranked_islands *all = context;
    const sk_ranks *ranks = all->mail.ranks;
    sk_buffer *outgoing = SK_NEW(sk_buffer, ranks->size), own = {0}, incoming = {0};
    SK_EACH_TRAVELLER (one, travellers) {
        const int to = owner(all, one->destination);
        sk_buffer_put(to == ranks->rank ? &own : &outgoing[to], one, (size_t)one->size);
    }
    sk_ranks_exchange(ranks, outgoing, &incoming);
    size_t lower = 0;
    SK_EACH_TRAVELLER (one, &incoming) lower += owner(all, one->source) < ranks->rank ? (size_t)one->size : 0;
    travellers->size = 0;
    sk_buffer_put(travellers, incoming.data, lower);
    sk_buffer_put(travellers, own.data, own.size);
    if (incoming.size > lower) sk_buffer_put(travellers, incoming.data + lower, incoming.size - lower);
    for (int rank = 0; rank < ranks->size; rank++) sk_buffer_free(&outgoing[rank]);
    free(outgoing);
    sk_buffer_free(&own);
    sk_buffer_free(&incoming);
}

static void settle(void *context) {
    sk_mail_settle(&((sk_ranked_islands *)context)->mail);
}

static void most(void *context, double *values, int count) {
    sk_ranks_most(((const sk_ranked_islands *)context)->mail.ranks, values, count);
}

static void gather(void *context, sk_buffer *buffer) {
    sk_ranks_gather(((const sk_ranked_islands *)context)->mail.ranks, buffer);
}

sk_peers sk_peers_of_ranks(sk_ranked_islands *islands) {
    const sk_ranks *ranks = islands->mail.ranks;
    if (ranks->size == 1) return (sk_peers){0};
    return (sk_peers){islands, dispatch, exchange, carry, ranks->rank, ranks->size,
                      post,    fetch,    settle,   most,  gather};
}
