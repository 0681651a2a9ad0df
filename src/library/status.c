#include "library/status.h"

#include "core/clock.h"
#include "core/memory.h"
#include "io/checkpoint.h"
#include "library/interventions.h"
#include "library/simulation.h"

#include <sys/stat.h>

#define SECONDS_BETWEEN_FILES 1.0

static void add_number(cJSON *object, const char *name, double value, bool known) {
    cJSON_AddItemToObject(object, name, known ? sk_json_real(value) : cJSON_CreateNull());
}

static void add_kinds(const skerry_info *info, cJSON *list) {
    for (int k = 0; k < info->kind_count; k++) {
        if (isnan(info->species[k])) continue;
        cJSON *kind = cJSON_CreateObject();
        cJSON_AddStringToObject(kind, "name", info->kinds[k]);
        add_number(kind, "best_fitness", info->best_fitness[k], !isnan(info->best_fitness[k]));
        add_number(kind, "mean_fitness", info->mean_fitness[k], !isnan(info->mean_fitness[k]));
        add_number(kind, "species", info->species[k], true);
        if (!isnan(info->alive[k])) add_number(kind, "alive", info->alive[k], true);
        cJSON_AddItemToArray(list, kind);
    }
}

/* Seconds since 1970. */
static double checkpoint_time(const sk_run *run) {
    struct stat found;
    return stat(sk_path_in(run->folder.text, SK_CHECKPOINT).text, &found) ? 0 : (double)found.st_mtime;
}

/* Writes status.json. That is only a report, so a failure to write it stops nothing. */
static void file_status(sk_run *run, const char *state, const char *reason) {
    sk_progress *p = &run->progress;
    const bool measured = p->metrics.mean_busy > 0;
    const int checkpoint = p->filed_checkpoint = run->recording.checkpoint;
    p->filed = sk_clock();
    p->is_filed_as_running = !strcmp(state, "running");
    if (!run->recording.lock || !sk_lock_is_own(run->recording.lock)) return;
    cJSON *status = cJSON_CreateObject();
    cJSON_AddStringToObject(status, "state", state);
    cJSON_AddStringToObject(status, "reason", reason);
    cJSON_AddStringToObject(status, "run_id", run->metadata.run_id);
    add_number(status, "generation", p->info.generation, true);
    add_number(status, "max_generations", run->metadata.config->max_generations, true);
    add_number(status, "islands", run->metadata.config->islands, true);
    add_number(status, "ranks", run->ranks->size, true);
    add_number(status, "seconds_left", p->info.seconds_left, p->info.seconds_left >= 0);
    add_number(status, "agent_steps_per_second", p->info.steps_per_second, measured);
    add_number(status, "checkpoint_generation", checkpoint, checkpoint != SK_NONE);
    add_number(status, "checkpoint_time", checkpoint_time(run), checkpoint != SK_NONE);
    add_number(status, "slowest_rank", p->metrics.slowest_rank, measured);
    add_number(status, "slowest_rank_load", p->metrics.slowest_busy / SK_MAX(p->metrics.mean_busy, 1e-9),
               measured);
    add_number(status, "seconds_per_generation", run->loop.pace.seconds_per_generation, measured);
    add_number(status, "updated", (double)time(NULL), true);
    add_kinds(&p->info, cJSON_AddArrayToObject(status, "kinds"));
    char *text = sk_json_print(status);
    sk_error ignored = {0};
    sk_file_write(sk_path_in(run->folder.text, "status.json").text, text, false, &ignored);
    sk_error_clear(&ignored);
    free(text);
    cJSON_Delete(status);
}

void sk_progress_show_config(sk_run *run) {
    const sk_metadata *metadata = &run->metadata;
    sk_progress *p = &run->progress;
    cJSON *attributes =
        sk_metadata_attributes(metadata, "run", metadata->first_generation, metadata->end_generation);
    free((char *)p->info.config);
    free((char *)p->info.attributes);
    p->info.config = sk_config_text(metadata->config);
    p->info.attributes = sk_json_print(attributes);
    cJSON_Delete(attributes);
    for (int k = 0; k < p->info.kind_count; k++) p->kinds[k] = metadata->config->scenarios[0]->kinds[k].name;
}

void sk_progress_begin(sk_run *run) {
    const sk_config *config = run->metadata.config;
    sk_progress *p = &run->progress;
    p->info = (skerry_info){.seed = config->seed,
                            .last_generation = config->max_generations,
                            .islands = config->islands,
                            .rank = run->ranks->rank,
                            .ranks = run->ranks->size,
                            .output = sk_run_has_folder(run) ? run->folder.text : NULL,
                            .tables = p->tables,
                            .kind_count = config->scenarios[0]->kind_count,
                            .kinds = p->kinds,
                            .seconds_left = -1,
                            .best_fitness = p->best_fitness,
                            .mean_fitness = p->mean_fitness,
                            .species = p->species,
                            .alive = p->alive};
    for (int k = 0; k < p->info.kind_count; k++)
        p->best_fitness[k] = p->mean_fitness[k] = p->species[k] = p->alive[k] = NAN;
    for (int t = 0, count = 0; t < SK_TABLE_COUNT; t++)
        if (!sk_tables[t].is_packed) p->tables[count++] = sk_tables[t].name;
    sk_progress_show_config(run);
    p->first_generation = run->metadata.end_generation;
    sk_progress_pause(run);
    p->began = p->paused;
    file_status(run, "running", "");
}

void sk_progress_resume(sk_run *run, int until) {
    sk_progress *p = &run->progress;
    p->began += sk_clock() - p->paused;
    p->told = 0;
    p->info.last_generation = until == SK_MOST_GENERATIONS ? 0 : until;
    if (!p->is_filed_as_running) file_status(run, "running", "");
}

void sk_progress_pause(sk_run *run) {
    sk_progress *p = &run->progress;
    p->paused = sk_clock();
    p->info.generation = run->metadata.end_generation;
    p->info.is_finished = sk_loop_is_finished(&run->loop);
}

static bool caller_is_due(const sk_run *run) {
    return run->options.progress && (run->options.flags & SKERRY_EVERY_GENERATION || !run->progress.told ||
                                     sk_clock() - run->progress.told >= run->options.progress_seconds);
}

sk_stop sk_progress_stop_asked(const sk_run *run) {
    const int signal_number = run->options.stop ? *run->options.stop : 0;
    return !signal_number ? SK_KEEP_GOING : signal_number == SIGALRM ? SK_STOP_TIME : SK_STOP_SIGNAL;
}

static void vote(void *context, sk_sync_flags *mine) {
    sk_run *run = context;
    if (sk_progress_stop_asked(run)) mine->stop = sk_progress_stop_asked(run);
    if (run->fitness.error.count) mine->stop = SK_STOP_CALLBACK;
    if (run->ranks->rank) return;
    if (!mine->stop && sk_run_has_folder(run) &&
        sk_room_is_short(&run->progress.room, &run->recording, sk_loop_most_ahead(&run->loop, mine)))
        mine->stop = SK_STOP_DISK;
    if (mine->stop != SK_STOP_CALLBACK && sk_run_has_folder(run) &&
        sk_file_exists(sk_path_in(run->folder.text, "STOP").text))
        mine->stop = SK_STOP_FILE;
    mine->report = caller_is_due(run) || sk_clock() - run->progress.measured >= SECONDS_BETWEEN_FILES;
}

static void report(void *context, const sk_metrics *metrics) {
    sk_run *run = context;
    sk_progress *p = &run->progress;
    const int done = metrics->done;
    p->metrics = *metrics;
    p->measured = sk_clock();
    const double seconds = SK_MAX(p->measured - p->began, 1e-9);
    const int last = p->info.last_generation;
    p->info.generation = done;
    p->info.steps_per_second = (double)metrics->agent_steps / seconds;
    p->info.seconds_left = last ? seconds / (done - p->first_generation) * (last - done) : -1;
    for (int k = 0; k < p->info.kind_count; k++) {
        if (!sk_kind_thinks(&run->metadata.config->scenarios[0]->kinds[k])) continue;
        p->best_fitness[k] = metrics->kinds[k].best_fitness;
        p->mean_fitness[k] = metrics->kinds[k].mean_fitness;
        p->species[k] = metrics->kinds[k].species;
        if (sk_kind_persists(&run->metadata.config->scenarios[0]->kinds[k]))
            p->alive[k] = metrics->kinds[k].alive;
    }
    if (caller_is_due(run) || (run->options.progress && done == last)) {
        p->told = p->measured;
        run->options.progress(run->options.context, &p->info);
    }
    if (p->measured - p->filed >= SECONDS_BETWEEN_FILES || p->filed_checkpoint != run->recording.checkpoint)
        file_status(run, "running", "");
}

sk_observer sk_progress_observer(sk_run *run) {
    return (sk_observer){run,
                         run->options.flags & SKERRY_EVERY_GENERATION,
                         run->options.stop,
                         vote,
                         report,
                         sk_run_intervene_after_breeding};
}

static const char *reason_of(sk_stop stop) {
    static const char *const stops[] = {[SK_KEEP_GOING] = "closed",
                                        [SK_STOP_FILE] = "STOP file",
                                        [SK_STOP_TIME] = "time limit",
                                        [SK_STOP_SIGNAL] = "signal",
                                        [SK_STOP_DISK] = "the disk is nearly full",
                                        [SK_STOP_CALLBACK] = "a callback failed"};
    return stops[stop];
}

void sk_progress_saved(sk_run *run) {
    if (run->outcome == SK_STOPPED)
        file_status(run, "stopped", reason_of(run->loop.stop));
    else if (run->progress.filed_checkpoint != run->recording.checkpoint)
        file_status(run, "running", "");
}

/* Why a run that has not failed goes no further. It is "" if its generations are done. */
static const char *ending_of(const sk_loop *loop) {
    static const char *const ends[] = {
        [SK_LIFELESS] = "nothing alive is left", [SK_STILL] = "nothing changes", [SK_LIVELY] = ""};
    if (loop->is_on_target) return "target_fitness is reached";
    return sk_loop_is_finished(loop) ? ends[loop->vitality] : reason_of(loop->stop);
}

void sk_progress_end(sk_run *run) {
    const sk_progress *p = &run->progress;
    const sk_messages to = sk_run_messages(run);
    const char *ending = ending_of(&run->loop);
    const bool failed = sk_run_has_failed(run);
    file_status(run, failed ? "failed" : p->info.is_finished ? "finished" : "stopped", failed ? "" : ending);
    if (failed || !sk_run_has_folder(run)) return;
    if (!p->info.is_finished) {
        char *folder = sk_shell_quote(run->folder.text);
        sk_note(to, "stopped after %d generations (%s) and saved; continue with: skerry run --resume %s",
                p->info.generation, ending, folder);
        free(folder);
        return;
    }
    if (*ending) sk_note(to, "the run ends here: %s", ending);
    sk_note(to, "finished %d generations in %.3f s (%.3f s of it recording); the results are in %s",
            p->info.generation, sk_clock() - p->began,
            run->loop.seconds_writing + run->loop.driver.spent.write,
            sk_path_in(run->folder.text, "run.h5").text);
}

void sk_progress_free(sk_progress *progress) {
    free((char *)progress->info.config);
    free((char *)progress->info.attributes);
}
