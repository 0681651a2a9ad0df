/* skerry.h: running, saving and closing a simulation. */
#include "library/simulation.h"

#include "core/memory.h"
#include "io/folder.h"
#include "library/interventions.h"
#include "library/mend.h"
#include "mpi/meeting.h"

#include <unistd.h>

typedef struct {
    sk_run *run;
    sk_call *call;
    void *argument;
    bool is_under_way; /* if still set afterwards, sk_fatal cut the call short */
} attempt;

static void make_attempt(void *context, sk_error *error) {
    attempt *a = context;
    if (a->run->is_lost) {
        sk_fail(error, SK_FAILED, "the simulation has failed, and can only be closed");
    } else if (a->run->is_busy) {
        sk_fail(error, SK_BAD_INPUT,
                "the simulation is running: its callback or another thread cannot use it");
    } else {
        a->run->is_busy = a->is_under_way = true;
        a->call(a->run, a->argument, error);
        a->run->is_busy = a->is_under_way = false;
    }
}

skerry_status sk_run_call(sk_run *run, sk_call *call, void *argument) {
    attempt a = {run, call, argument, false};
    const bool held = sk_mutex_hold(true);
    const skerry_status status = sk_call_exclusive(make_attempt, &a);
    run->is_lost |= a.is_under_way;
    sk_mutex_hold(held);
    return status;
}

bool sk_run_meet(const sk_run *run, sk_error *error, const char *format, ...) {
    if (run->ranks->size == 1) return true;
    sk_buffer action = {0};
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(&action, format, values);
    va_end(values);
    const bool met =
        sk_ranks_check_caller(run->ranks, error) && sk_ranks_meet(run->ranks, run->token, action.data, error);
    sk_buffer_free(&action);
    return met;
}

/* A fork copies memory, but not a folder, other ranks or a GPU. */
static bool is_parents(const sk_run *run) {
    return run->process != getpid() &&
           (sk_run_has_folder(run) || run->ranks->size > 1 || run->machine.backend == SK_CUDA);
}

bool sk_run_check_own(const sk_run *run, sk_error *error) {
    return !is_parents(run) ||
           sk_fail(error, SK_BAD_INPUT,
                   "this is a forked process, and the simulation is its parent's; run a copy, or a new one");
}

bool sk_run_pack_island(const sk_run *run, int island, sk_buffer *bytes, sk_error *error) {
    const int islands = run->metadata.config->islands, place = island - run->first_island;
    if (island < 0 || island >= islands)
        return sk_fail(error, SK_BAD_INPUT, "island is %d, but must be from 0 to %d", island, islands - 1);
    if (place >= 0 && place < run->island_count) sk_island_pack(&run->islands[place], bytes);
    sk_ranks_gather(run->ranks, bytes);
    sk_ranks_share_buffer(run->ranks, bytes);
    return true;
}

/* config.json is written after the checkpoint, since a resume takes up measures that only the checkpoint
 * has. */
static bool save_new_config(sk_run *run, sk_error *error) {
    if (!run->has_new_config || !sk_run_has_folder(run)) return true;
    run->has_new_config = false;
    if (!run->ranks->rank) sk_folder_put_config(run->folder.text, run->metadata.config, error);
    return sk_ranks_agree(run->ranks, error);
}

/* Generations are played without the library's mutex, which HDF5 needs. */
static bool save_exclusively(void *recording, sk_save how, sk_error *error) {
    sk_run *run = (sk_run *)((char *)recording - offsetof(sk_run, recording));
    const bool held = sk_mutex_hold(true),
               saved = run->save(recording, how, error) && save_new_config(run, error);
    sk_mutex_hold(held);
    return saved;
}

static void assemble_loop(sk_run *run) {
    run->all = (sk_ranked_islands){{.ranks = run->ranks}, run->metadata.config};
    run->recording.metadata = &run->metadata;
    run->recording.islands = run->islands;
    run->recording.island_count = run->island_count;
    run->loop = (sk_loop){.driver = {.batches = run->batches,
                                     .batch_count = run->batch_count,
                                     .peers = sk_peers_of_ranks(&run->all),
                                     .recorder = sk_recording_recorder(&run->recording, SK_PART_GENERATIONS)},
                          .observer = sk_progress_observer(run)};
    run->save = run->loop.driver.recorder.save;
    run->loop.driver.recorder.save = save_exclusively;
    sk_run_connect_callbacks(run);
    sk_loop_begin(&run->loop);
}

sk_run *sk_run_open(const sk_ranks *ranks, const sk_request *request, sk_error *error) {
    sk_run *run = SK_NEW(sk_run, 1);
    run->ranks = ranks;
    run->request = request;
    run->options = request->options;
    run->process = getpid();
    run->token = sk_entropy();
    sk_ranks_share(ranks, &run->token, sizeof run->token);
    run->recording.checkpoint = SK_NONE;
    if (!sk_run_start(run, error)) {
        sk_run_free(run);
        return NULL;
    }
    run->request = NULL;
    assemble_loop(run);
    sk_progress_begin(run);
    return run;
}

const skerry_info *skerry_describe(const skerry_simulation *simulation) {
    return &simulation->progress.info;
}

static bool check_sound(const sk_run *run, sk_error *error) {
    return !sk_run_has_failed(run) ||
           sk_fail(error, SK_FAILED,
                   "the simulation could not be saved; close it, and resume from its folder");
}

bool sk_run_may_change(const sk_run *run, sk_error *error) {
    return sk_run_check_own(run, error) && check_sound(run, error);
}

/* Raises max_generations, as a resume with more generations does. */
static bool extend(sk_run *run, int generations, sk_error *error) {
    sk_config *config = run->metadata.config;
    sk_record *record = &run->recording.record;
    config->max_generations = generations;
    free((char *)run->progress.info.config);
    run->progress.info.config = sk_config_text(config);
    if (!sk_run_has_folder(run)) return true;
    if (!run->ranks->rank) sk_folder_put_config(run->folder.text, config, error);
    return sk_ranks_agree(run->ranks, error) && (!record->merged || sk_run_recover(run, error));
}

static void drop_stop_file(const sk_run *run) {
    if (sk_run_has_folder(run) && !run->ranks->rank) unlink(sk_path_in(run->folder.text, "STOP").text);
}

static void run_generations(sk_run *run, void *argument, sk_error *error) {
    const int more = *(int *)argument, done = run->metadata.end_generation;
    const int most = run->metadata.config->max_generations;
    const char *judged = run->fitness.function ? " with a fitness function" : "";
    if (!sk_run_check_own(run, error) ||
        !(more == SKERRY_TO_THE_END ? sk_run_meet(run, error, "runs to the end%s", judged)
                                    : sk_run_meet(run, error, "runs %d generations%s", more, judged)))
        return;
    if (more < SKERRY_TO_THE_END || more > SK_MOST_GENERATIONS - done) {
        sk_fail(error, SK_BAD_INPUT, "generations is %d, but must be from 0 to %d", more,
                SK_MOST_GENERATIONS - done);
        return;
    }
    const int until = more != SKERRY_TO_THE_END ? done + more : most ? most : SK_MOST_GENERATIONS;
    if (!check_sound(run, error)) return;
    if (most && until > most && !extend(run, until, error)) {
        run->outcome = error->status;
        return;
    }
    sk_island_free(&run->fetched);
    sk_progress_resume(run, until);
    sk_mutex_hold(false);
    run->outcome = sk_loop_run(&run->loop, until, error);
    sk_mutex_hold(true);
    sk_progress_pause(run);
    if (!sk_run_has_failed(run)) sk_recording_prune(&run->recording);
    sk_run_share_rows(run);
    if (run->loop.stop == SK_STOP_CALLBACK) {
        *error = run->fitness.error;
        sk_ranks_agree(run->ranks, error);
    }
    run->fitness.error = (sk_error){0};
    if (run->loop.stop == SK_STOP_FILE) drop_stop_file(run); /* or the next call would stop too */
    if (!run->loop.stop || run->loop.stop == SK_STOP_CALLBACK || sk_run_has_failed(run)) return;
    /* A stop in the call's last generation counts too, or a loop of short calls would never stop. */
    if (more != SKERRY_TO_THE_END && (until != most || run->loop.stop == SK_STOP_DISK))
        run->outcome = SK_STOPPED;
    if (run->outcome == SK_STOPPED && run->loop.stop == SK_STOP_DISK)
        sk_warning(sk_run_messages(run),
                   "the disk of %s has little more room than merging the record will take; make room, or "
                   "move the folder",
                   run->folder.text);
}

skerry_status skerry_run(skerry_simulation *simulation, int generations) {
    const skerry_status status = sk_run_call(simulation, run_generations, &generations);
    return status ? status : (skerry_status)simulation->outcome;
}

static void save(sk_run *run, void *unused, sk_error *error) {
    (void)unused;
    if (!sk_run_check_own(run, error) || !sk_run_meet(run, error, "saves") || !check_sound(run, error))
        return;
    if (run->ranks->size == 1 && sk_progress_stop_asked(run)) { /* ranks agree on stops only as they play */
        run->loop.stop = sk_progress_stop_asked(run);
        run->outcome = SK_STOPPED;
    }
    if (sk_loop_save(&run->loop, SK_SAVE_ON_THE_WAY, error))
        sk_progress_saved(run);
    else
        run->outcome = error->status;
}

skerry_status skerry_save(skerry_simulation *simulation) {
    return sk_run_call(simulation, save, NULL);
}

static void finish(sk_run *run, void *unused, sk_error *error) {
    (void)unused;
    if (!sk_run_meet(run, error, "closes the simulation")) return;
    sk_progress_resume(run, run->progress.info.last_generation);
    const bool is_cut_short =
        run->outcome == SK_STOPPED && (!sk_loop_is_finished(&run->loop) || run->loop.stop == SK_STOP_DISK);
    if (!sk_run_has_failed(run) &&
        !sk_loop_save(&run->loop, is_cut_short ? SK_SAVE_QUICKLY : SK_SAVE_FINALLY, error))
        run->outcome = error->status;
    if (!sk_run_has_failed(run)) drop_stop_file(run);
    sk_progress_end(run);
}

static void free_run(void *run, sk_error *error) {
    (void)error;
    sk_rows_free(&((sk_run *)run)->shared);
    sk_run_free(run);
}

skerry_status skerry_close(skerry_simulation *simulation) {
    if (!simulation || is_parents(simulation)) return SKERRY_OK;
    const bool held = sk_mutex_hold(true);
    const skerry_status status = sk_run_call(simulation, finish, NULL);
    skerry_status freed = SKERRY_OK;
    if (simulation->is_lost) { /* its parts may be half made, so they are not freed */
        sk_lock_release(simulation->recording.lock);
        free(simulation);
    } else if (!simulation->is_busy) {
        freed = sk_call_exclusive(free_run, simulation);
    }
    sk_mutex_hold(held);
    return status ? status : freed;
}
