#include "mpi/meeting.h"

#include "core/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MICROSECONDS_BETWEEN_LOOKS = 200 };

typedef struct {
    uint64_t subject;
    char action[88];
} call;

static const call ending = {.action = "has ended"};

/* The ranks of a communicator that has had a meeting. */
typedef struct party {
    MPI_Comm comm;
    int ended;   /* a rank that will come to no more meetings, or SK_NONE */
    call *calls; /* (ranks): at the last meeting */
    MPI_Request request;
    struct party *next;
} party;

static party *parties;

/* The analyser cannot follow a request into a list. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */
static void attend(party *p, const call *mine) {
    MPI_Iallgather(mine, sizeof *mine, MPI_BYTE, p->calls, sizeof *mine, MPI_BYTE, p->comm, &p->request);
}

/* MPI_Finalize calls this first, whoever started MPI. The others may be waiting in any of the parties. */
static int announce_end(MPI_Comm self, int key, void *value, void *unused) {
    (void)self, (void)key, (void)value, (void)unused;
    if (sk_ranks_is_forked()) return MPI_SUCCESS;
    for (party *p = parties; p; p = p->next)
        if (p->ended == SK_NONE) attend(p, &ending);
    for (party *p = parties; p; p = p->next)
        for (int done; !MPI_Test(&p->request, &done, MPI_STATUS_IGNORE) && !done;)
            usleep(MICROSECONDS_BETWEEN_LOOKS);
    return MPI_SUCCESS;
}

static party *party_of(const sk_ranks *ranks) {
    for (party *p = parties; p; p = p->next)
        if (p->comm == ranks->comm) return p;
    if (!parties) {
        int key;
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, announce_end, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    }
    const party first = {ranks->comm, SK_NONE, SK_NEW(call, ranks->size), MPI_REQUEST_NULL, parties};
    return parties = sk_copy(&first, sizeof first);
}

static bool refuse(int rank, const char *action, int other, const char *other_action, sk_error *error) {
    return sk_fail(error, SK_BAD_INPUT,
                   "rank %d %s while rank %d %s%s; every rank must make this call, in the same order", rank,
                   action, other, other_action,
                   strcmp(action, other_action) ? "" : " for another simulation");
}

bool sk_ranks_meet(const sk_ranks *ranks, uint64_t subject, const char *action, sk_error *error) {
    if (ranks->size == 1) return true;
    party *p = party_of(ranks);
    if (p->ended == SK_NONE) {
        call mine = {.subject = subject};
        snprintf(mine.action, sizeof mine.action, "%s", action);
        attend(p, &mine);
        MPI_Wait(&p->request, MPI_STATUS_IGNORE);
        for (int rank = ranks->size; rank--;)
            if (!strcmp(p->calls[rank].action, ending.action)) p->ended = rank;
    }
    if (p->ended != SK_NONE) return refuse(ranks->rank, action, p->ended, ending.action, error);
    for (int rank = 1; rank < ranks->size; rank++)
        if (memcmp(&p->calls[rank], p->calls, sizeof(call)) != 0)
            return refuse(0, p->calls->action, rank, p->calls[rank].action, error);
    return true;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
