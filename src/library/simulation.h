/* What is behind skerry.h's simulation: one launch of a run. start.c sets it up, and simulation.c hands it to
 * the loop of src/run. */
#ifndef SK_LIBRARY_SIMULATION_H
#define SK_LIBRARY_SIMULATION_H

#include "io/genome_file.h"
#include "io/recording.h"
#include "library/calls.h"
#include "library/request.h"
#include "library/status.h"
#include "mpi/peers.h"

typedef struct skerry_simulation sk_run;

/* The caller's fitness. */
typedef struct {
    skerry_fitness *function;
    void *context;
    sk_error error; /* why the task or the fitness function failed in the generation under way */
} sk_callback;

struct skerry_simulation {
    const sk_ranks *ranks;
    const sk_request *request; /* only while it starts */
    skerry_options options;    /* its texts last no longer than the request */
    pid_t process;             /* that opened it */
    uint64_t token;            /* the same on its ranks, and for no other simulation */
    sk_path folder;            /* "" where the record is kept in memory */
    sk_metadata metadata;      /* its end_generation is the next to play */
    sk_machine machine;
    sk_island *islands; /* this rank's */
    int first_island, island_count;
    sk_batch batches[SK_MOST_BATCHES];
    int batch_count;
    sk_genome_list scheduled_genomes[SK_MOST_CHANGES]; /* that each item of the schedule introduces */
    sk_recording recording;
    bool (*save)(void *recording, sk_save how, sk_error *error); /* the recording's own */
    sk_rows shared; /* where the record is in memory: all ranks' rows, in order, before `shared_end` */
    int shared_end;
    sk_ranked_islands all;
    sk_loop loop;
    sk_progress progress;
    sk_callback fitness;
    bool has_new_config; /* the task has added measures, which the folder's config.json still lacks */
    sk_island fetched;   /* a copy of another rank's island, or zeroed */

    sk_status outcome;         /* of the last skerry_run. After SK_FAILED it can only be closed */
    bool is_busy;              /* a call is under way, or sk_fatal cut one short */
    bool is_lost;              /* sk_fatal cut a call short, so nothing here can be trusted */
    sk_buffer columns, values; /* of the table last read */
    sk_schema schema;          /* which that table's descriptions point into */
};

/* Collective: skerry_open, for a config that is already read and for any ranks, which it borrows. NULL on
 * error. */
sk_run *sk_run_open(const sk_ranks *ranks, const sk_request *request, sk_error *error);

/* The rest is shared by the library's files. */

/* Copies and checks the caller's options. */
bool sk_options_read(const skerry_options *given, skerry_options *options, sk_error *error);
bool sk_run_start(sk_run *run, sk_error *error);
void sk_run_free(sk_run *run);

static inline bool sk_run_has_folder(const sk_run *run) {
    return *run->folder.text;
}

static inline bool sk_run_has_failed(const sk_run *run) {
    return run->outcome != SK_OK && run->outcome != SK_STOPPED;
}

/* The `message` of the run's options; on ranks other than 0, nobody. */
static inline sk_messages sk_run_messages(const sk_run *run) {
    return (sk_messages){run->ranks->rank ? NULL : run->options.message, run->options.context};
}

/* Collective: fails unless all ranks are doing what the format says, such as "saves", to this run. */
bool sk_run_meet(const sk_run *run, sk_error *error, const char *format, ...) SK_PRINTF(3, 4);

/* Fails in a forked child, unless the run is wholly in memory. */
bool sk_run_check_own(const sk_run *run, sk_error *error);
/* Collective: gives every rank the bytes of one island. */
bool sk_run_pack_island(const sk_run *run, int island, sk_buffer *bytes, sk_error *error);

/* Fails unless the options have a task exactly where the config needs one. */
bool sk_run_check_task(const sk_run *run, sk_error *error);
/* Collective: calls the task for each population of this rank's islands, which must be dealt. False if the
 * generation must be dropped. */
bool sk_run_call_task(sk_run *run, sk_error *error);
/* Has the driver call the task and the fitness function, as far as the run has them. */
void sk_run_connect_callbacks(sk_run *run);

/* Collective: gives every rank the new rows of a record in memory, so that it can read them by itself. */
void sk_run_share_rows(sk_run *run);
/* Appends a whole table's rows. It is collective only where some are still with the other ranks. */
bool sk_run_read_rows(const sk_run *run, sk_table_id id, sk_buffer *rows, sk_error *error);

/* Rows as a table of skerry.h, which points into the two buffers. */
skerry_table sk_table_publish(const sk_table *table, const sk_buffer *rows, sk_buffer *columns,
                              sk_buffer *values);

/* Does the work of one of skerry.h's functions, as sk_call_exclusive does, unless the run is busy or lost. */
typedef void sk_call(sk_run *run, void *argument, sk_error *error);
skerry_status sk_run_call(sk_run *run, sk_call *call, void *argument);
/* Fails unless the simulation is this process's own, and has not failed. */
bool sk_run_may_change(const sk_run *run, sk_error *error);

#endif
