#include "mpi/node.h"

#include "core/memory.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A new array, with `size` bytes from each rank on this machine. */
static void *gather_on_node(const sk_ranks *ranks, const void *mine, int size, int *rank, int *count) {
    *rank = 0;
    *count = 1;
    if (ranks->size == 1) return sk_copy(mine, (size_t)size);
    MPI_Comm node;
    MPI_Comm_split_type(ranks->comm, MPI_COMM_TYPE_SHARED, ranks->rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, rank);
    MPI_Comm_size(node, count);
    void *all = sk_alloc((size_t)*count, (size_t)size);
    MPI_Allgather(mine, size, MPI_BYTE, all, size, MPI_BYTE, node);
    MPI_Comm_free(&node);
    return all;
}

/* With OMP_PROC_BIND set, the main thread is already pinned, and only OpenMP knows the whole mask. */
static cpu_set_t own_cores(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place), *ids = SK_NEW(int, count);
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) CPU_SET((size_t)ids[i], &cores);
        free(ids);
    }
    return cores;
}

/* A container may see many cores and be allowed the time of few. */
static double cores_allowed(void) {
    char line[64] = "", *end;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
    if (file && !fgets(line, sizeof line, file)) *line = '\0';
    if (file) fclose(file);
    double quota = strtod(line, &end), period = strtod(end, NULL);
    return quota > 0 && period > 0 ? quota / period : CPU_SETSIZE;
}

sk_node_place sk_node_find(const sk_ranks *ranks) {
    sk_node_place place = {0};
    const cpu_set_t mine = own_cores();
    cpu_set_t *all = gather_on_node(ranks, &mine, sizeof mine, &place.rank, &place.size);
    place.job_rank = place.rank;
    double share = 0;
    int used = 0;
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        int users = 0;
        for (int r = 0; r < place.size; r++) users += CPU_ISSET(core, &all[r]) != 0;
        used += users > 0;
        if (CPU_ISSET(core, &mine)) share += 1.0 / users;
    }
    free(all);
    const double allowed = cores_allowed();
    place.cores = SK_MAX((int)(SK_MIN(share, allowed / place.size) + 1e-6), 1);
    place.idle_cores = SK_MAX((int)SK_MIN((double)sysconf(_SC_NPROCESSORS_ONLN), allowed) - used, 0);
    gethostname(place.host, sizeof place.host - 1);
    return place;
}

/* The first of these variables that is set. NULL ends them. */
static int launcher_number(const char *const *names) {
    const char *text = NULL;
    while (*names && !text) text = getenv(*names++);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

sk_node_place sk_node_find_in_job(const sk_ranks *ranks) {
    static const char *const sizes[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", NULL};
    static const char *const numbers[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID",
                                          NULL};
    sk_node_place place = sk_node_find(ranks);
    const int told = launcher_number(sizes), size = SK_MAX(told, 1), rank = launcher_number(numbers);
    place.job_rank = SK_MAX(rank, place.rank);
    if (size <= place.size) return place;
    const int cores = (int)SK_MIN((double)sysconf(_SC_NPROCESSORS_ONLN), cores_allowed());
    place.cores = SK_MAX(SK_MIN(place.cores, cores / size), 1);
    place.idle_cores = 0;
    place.size = size;
    return place;
}

int sk_node_sharers(const sk_ranks *ranks, const char identity[16]) {
    int rank, count, sharers = 0;
    char(*all)[16] = gather_on_node(ranks, identity, 16, &rank, &count);
    for (int r = 0; r < count; r++) sharers += !memcmp(all[r], identity, 16);
    free(all);
    return sharers;
}
