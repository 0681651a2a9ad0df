/* A rank's place on its machine: its cores and its GPU. All calls but sk_node_device are collective. */
#ifndef SK_MPI_NODE_H
#define SK_MPI_NODE_H

#include "mpi/ranks.h"

typedef struct {
    int rank, size; /* among the ranks on this machine */
    int job_rank;   /* among all of the job's ranks that are known to be on this machine */
    int cores;      /* this rank's share of the cores that it may run on */
    int idle_cores; /* of the machine, that no rank may run on */
    char host[64];
} sk_node_place;

sk_node_place sk_node_find(const sk_ranks *ranks);
/* The same for ranks that may be only some of their job's. The launcher's variables tell of the others, which
 * would otherwise all take the same cores and the same GPU. */
sk_node_place sk_node_find_in_job(const sk_ranks *ranks);

/* With Slurm's binding each rank sees one device; without it, all see all. This serves both. */
static inline int sk_node_device(const sk_node_place *place, int visible_devices) {
    return place->job_rank % visible_devices;
}

/* How many ranks on this machine give the same 16 bytes, this one included. */
int sk_node_sharers(const sk_ranks *ranks, const char identity[16]);

#endif
