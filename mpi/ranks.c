#include "mpi/ranks.h"

#include "core/memory.h"

#include <glob.h>
#include <limits.h>
#include <omp.h>
#include <string.h>
#include <unistd.h>

const sk_ranks sk_lone_rank = {.size = 1};

static bool started;   /* MPI was started here */
static bool abandoned; /* see sk_ranks_abandon */
static pid_t first_process;

__attribute__((constructor)) static void note_process(void) {
    first_process = getpid();
}

bool sk_ranks_is_forked(void) {
    return getpid() != first_process;
}

/* Slurm's count of tasks is a weak sign, since a shell under `srun --pty` has it too. */
static bool has_launcher(bool parallel) {
    static const char *const signs[] = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",   "PMI_FD",
                                        "MV2_COMM_WORLD_SIZE",  "PALS_RANKID", "ALPS_APP_PE"};
    for (int i = 0; i < SK_COUNT(signs); i++)
        if (getenv(signs[i])) return true;
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    return parallel && tasks && strtol(tasks, NULL, 10) > 1;
}

/* After a failure on one rank, MPI_Finalize would wait for the others, and they for it. Without it the
 * launcher ends them. */
static void leave_at_exit(int status, void *unused) {
    (void)unused;
    if ((!status || status == SK_STOPPED) && !abandoned) sk_ranks_leave();
}

static bool has_fast_network(void) {
    glob_t found;
    const bool has = glob("{/sys/class/infiniband/*,/dev/hfi1*,/dev/ipath*,/dev/cxi*}", GLOB_BRACE, NULL,
                          &found) != GLOB_NOMATCH;
    globfree(&found);
    return has;
}

/* Open MPI looks for fast networks by loading their libraries, which sleep for 0.2 s as they load. */
static void skip_absent_networks(void) {
    const char *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE"), *all = getenv("OMPI_COMM_WORLD_SIZE");
    if (here && all && !strcmp(here, all) && !getenv("OMPI_MCA_pml") && !has_fast_network())
        setenv("OMPI_MCA_mtl", "^psm,psm2,ofi", false);
}

static void start_mpi(void) {
    int level;
    skip_absent_networks();
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    started = true;
    on_exit(leave_at_exit, NULL);
    if (level < MPI_THREAD_FUNNELED) sk_fatal("this MPI library does not allow threads; use one that does");
}

/* A copy of a caller's communicator, so that the caller's own messages never meet ours. */
typedef struct group {
    sk_ranks ranks;
    struct group *next;
} group;

/* Communicators with the same ranks share one group, so groups are few and are never freed. */
static const sk_ranks *group_of(MPI_Comm comm) {
    static group *groups;
    for (const group *g = groups; g; g = g->next) {
        int likeness;
        MPI_Comm_compare(comm, g->ranks.comm, &likeness);
        if (likeness == MPI_CONGRUENT) return &g->ranks;
    }
    group first = {{.launched = true}, groups};
    MPI_Comm_dup(comm, &first.ranks.comm);
    MPI_Comm_set_errhandler(first.ranks.comm, MPI_ERRORS_ARE_FATAL); /* we check no call's result */
    MPI_Comm_rank(comm, &first.ranks.rank);
    MPI_Comm_size(comm, &first.ranks.size);
    groups = sk_copy(&first, sizeof first);
    return &groups->ranks;
}

/* With several aggregators, Open MPI 4.1's sieving overwrites other ranks' data with zeros. */
static void forbid_sieving(void) {
    setenv("OMPI_MCA_fbtl_posix_write_datasieving", "0", false);
}

const sk_ranks *sk_ranks_join(bool parallel) {
    static const sk_ranks *job;
    const char *forced = getenv("SKERRY_MPI");
    if (sk_ranks_is_forked() || (forced && !strcmp(forced, "0"))) return &sk_lone_rank;
    if (job) return job;
    int is_running;
    MPI_Initialized(&is_running);
    if (!is_running && !(forced && *forced) && !has_launcher(parallel)) return &sk_lone_rank;
    forbid_sieving();
    if (!is_running) start_mpi();
    return job = group_of(MPI_COMM_WORLD);
}

static bool check_running(sk_error *error) {
    int has_started, has_ended;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (has_ended) return sk_fail(error, SK_BAD_INPUT, "MPI has been ended");
    return has_started || sk_fail(error, SK_BAD_INPUT,
                                  "a communicator was given, but the MPI that Skerry was built with has not "
                                  "been started; mpi4py, if you use it, must be built with that same MPI");
}

bool sk_ranks_check_caller(const sk_ranks *ranks, sk_error *error) {
    if (ranks->size == 1) return true;
    if (sk_ranks_is_forked())
        return sk_fail(error, SK_BAD_INPUT,
                       "this is a forked process, and only its parent is one of the ranks");
    int is_main;
    if (!check_running(error)) return false;
    MPI_Is_thread_main(&is_main);
    return is_main || sk_fail(error, SK_BAD_INPUT,
                              "a simulation on several ranks must be used from the thread that started MPI");
}

const sk_ranks *sk_ranks_of(const MPI_Comm *comm, sk_error *error) {
    sk_ranks given = {0};
    int is_inter = false;
    if (!check_running(error)) return NULL;
    if (*comm != MPI_COMM_NULL) MPI_Comm_test_inter(*comm, &is_inter);
    if (*comm == MPI_COMM_NULL || is_inter) {
        sk_fail(error, SK_BAD_INPUT,
                "the communicator must be one group of ranks, with this rank among them");
        return NULL;
    }
    MPI_Comm_size(*comm, &given.size);
    if (given.size == 1) return &sk_lone_rank;
    forbid_sieving();
    return sk_ranks_check_caller(&given, error) ? group_of(*comm) : NULL;
}

void sk_ranks_leave(void) {
    int has_ended = true;
    if (started && !sk_ranks_is_forked()) MPI_Finalized(&has_ended);
    if (!has_ended) MPI_Finalize();
    started = false;
}

void sk_ranks_abandon(void) {
    abandoned = true;
}

void sk_ranks_abort(int status) {
    if (started && !omp_in_parallel()) MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status); /* a launcher ends the other ranks */
}

static int as_count(size_t size) {
    if (size > INT_MAX) sk_fatal("a message of %zu bytes is more than MPI can count", size);
    return (int)size;
}

static void share_from(const sk_ranks *ranks, int root, sk_buffer *buffer) {
    uint64_t size = buffer->size;
    MPI_Bcast(&size, 1, MPI_UINT64_T, root, ranks->comm);
    buffer->size = 0;
    MPI_Bcast(sk_buffer_grow(buffer, size), as_count(size), MPI_BYTE, root, ranks->comm);
    sk_buffer_text(buffer);
}

bool sk_ranks_agree(const sk_ranks *ranks, sk_error *error) {
    if (ranks->size == 1) return !error->count;
    int first = error->count ? ranks->rank : ranks->size;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks->comm);
    if (first == ranks->size) return true;
    if (first && first == ranks->rank) sk_fail(error, error->status, "(that was on rank %d)", first);
    int head[2] = {(int)error->status, error->count};
    MPI_Bcast(head, 2, MPI_INT, first, ranks->comm);
    error->status = (sk_status)head[0];
    error->count = head[1];
    share_from(ranks, first, &error->lines);
    return false;
}

void sk_ranks_share(const sk_ranks *ranks, void *bytes, size_t size) {
    if (ranks->size > 1) MPI_Bcast(bytes, as_count(size), MPI_BYTE, 0, ranks->comm);
}

void sk_ranks_share_buffer(const sk_ranks *ranks, sk_buffer *buffer) {
    if (ranks->size > 1) share_from(ranks, 0, buffer);
}

void sk_ranks_gather(const sk_ranks *ranks, sk_buffer *buffer) {
    if (ranks->size == 1) return;
    int size = as_count(buffer->size), *sizes = SK_NEW(int, 2 * ranks->size), *starts = sizes + ranks->size;
    MPI_Gather(&size, 1, MPI_INT, sizes, 1, MPI_INT, 0, ranks->comm);
    for (int r = 1; !ranks->rank && r < ranks->size; r++) {
        starts[r] = as_count(buffer->size);
        sk_buffer_grow(buffer, (size_t)sizes[r]);
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    MPI_Gatherv(ranks->rank ? buffer->data : MPI_IN_PLACE, size, MPI_BYTE, buffer->data, sizes, starts,
                MPI_BYTE, 0, ranks->comm);
    free(sizes);
}

bool sk_ranks_exchange(const sk_ranks *ranks, sk_buffer *outgoing, sk_buffer *incoming) {
    const ptrdiff_t n = ranks->size;
    double any = 0;
    incoming->size = 0;
    for (int r = 0; r < n; r++) any += (double)outgoing[r].size;
    sk_ranks_most(ranks, &any, 1);
    if (any == 0) return false;
    int *sent = SK_NEW(int, 4 * n), *sent_at = sent + n, *taken = sent_at + n, *taken_at = taken + n;
    sk_buffer all = {0};
    for (int r = 0; r < n; r++) {
        sent_at[r] = as_count(all.size);
        sent[r] = as_count(outgoing[r].size);
        sk_buffer_put(&all, outgoing[r].data, outgoing[r].size);
        outgoing[r].size = 0;
    }
    MPI_Alltoall(sent, 1, MPI_INT, taken, 1, MPI_INT, ranks->comm);
    for (int r = 0; r < n; r++) {
        taken_at[r] = as_count(incoming->size);
        sk_buffer_grow(incoming, (size_t)taken[r]);
    }
    MPI_Alltoallv(sk_buffer_text(&all), sent, sent_at, MPI_BYTE, sk_buffer_text(incoming), taken, taken_at,
                  MPI_BYTE, ranks->comm);
    sk_buffer_free(&all);
    free(sent);
    return true;
}

void sk_ranks_most(const sk_ranks *ranks, double *values, int count) {
    if (ranks->size > 1) MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, ranks->comm);
}

void sk_ranks_sums(const sk_ranks *ranks, const int64_t *values, int64_t *before, int64_t *totals,
                   int count) {
    memcpy(totals, values, (size_t)count * sizeof *totals);
    if (ranks->size > 1) {
        MPI_Exscan(values, before, count, MPI_INT64_T, MPI_SUM, ranks->comm);
        MPI_Allreduce(MPI_IN_PLACE, totals, count, MPI_INT64_T, MPI_SUM, ranks->comm);
    }
    if (!ranks->rank) memset(before, 0, (size_t)count * sizeof *before); /* MPI leaves it undefined */
}
