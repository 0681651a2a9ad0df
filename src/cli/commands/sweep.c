#include "cli/options.h"
#include "cli/progress.h"
#include "cli/say.h"
#include "cli/stop.h"
#include "core/clock.h"
#include "core/memory.h"
#include "core/text.h"
#include "experiment/manifest.h"
#include "library/agreement.h"
#include "library/simulation.h"

#include <inttypes.h>

#define SECONDS_BETWEEN_MANIFESTS 10.0

typedef struct {
    const char *file, *output, *max_time;
    int task;
    bool count, quiet;
    sk_machine_options machine;
} command_options;

static bool reconcile(const command_options *given, const sk_sweep *sweep, sk_error *error) {
    double seconds = 0;
    if (!given->output) sk_fail(error, SK_BAD_INPUT, "give --output DIR, the sweep's folder");
    if (given->task >= sk_sweep_tasks(sweep))
        sk_fail(error, SK_BAD_INPUT, "--task is %d, but the tasks are 0 to %d", given->task,
                sk_sweep_tasks(sweep) - 1);
    if (given->max_time && !sk_parse_duration(given->max_time, &seconds))
        sk_fail(error, SK_BAD_INPUT, "--max-time is %s, but must be in Slurm's formats, or like 90s",
                given->max_time);
    if (seconds > 0) sk_stop_after(seconds);
    return !error->count;
}

/* A run's failure is noted in its folder, and stops no other. */
static void perform(const command_options *given, const sk_sweep *sweep, const sk_ranks *ranks,
                    const sk_machine *machine, int task, sk_error *error) {
    const sk_path folder = sk_task_folder(sweep, given->output, task);
    char *seed = sk_format("seed=%" PRIu64, sk_sweep_seed(sweep, task));
    sk_request request = {
        .options = {.settings = (const char *[]){seed, NULL},
                    .output = folder.text,
                    .from = sweep->from,
                    .backend = given->machine.backend,
                    .threads = given->machine.threads,
                    .flags = SKERRY_RESUME_IF_EXISTS,
                    .stop = &sk_stop_requested},
        .tree = sk_sweep_treatment(sweep, task)->tree,
        .file = given->file,
        .place = &machine->place}; /* or ranks that work alone would share one GPU and all cores */
    sk_display display = {.quiet = true};
    sk_display_attach(&display, &request.options);
    const double began = sk_clock();
    sk_error failure = {0};
    skerry_simulation *run = sk_run_open(ranks, &request, &failure);
    bool finished = run && sk_from_library(skerry_run(run, SKERRY_TO_THE_END), &failure) == SK_OK;
    finished &= sk_from_library(skerry_close(run), &failure) == SK_OK;
    const sk_task_status found = sk_task_look(sweep, given->output, task).status;
    const bool another_jobs = found == SK_TASK_RUNNING || found == SK_TASK_DONE;
    if (!ranks->rank && !(failure.count && another_jobs))
        sk_task_note(sweep, given->output, task, finished, &failure, error);
    if (!given->quiet)
        sk_say("task %d, %s: %s, %s", task, sk_task_folder(sweep, "", task).text,
               sk_task_status_names[sk_task_look(sweep, given->output, task).status],
               sk_word_duration(sk_clock() - began).text);
    sk_error_clear(&failure);
    free(seed);
}

/* Rank 0's list of the tasks that are neither done nor being run. */
static sk_buffer list_due(const command_options *given, const sk_sweep *sweep, const sk_ranks *ranks) {
    sk_buffer due = {0};
    for (int task = 0; task < sk_sweep_tasks(sweep) && !ranks->rank; task++) {
        if (given->task != SK_NONE && task != given->task) continue;
        const sk_task_status status = sk_task_look(sweep, given->output, task).status;
        if (status != SK_TASK_DONE && status != SK_TASK_RUNNING) SK_PUT(&due, task);
    }
    sk_ranks_share_buffer(ranks, &due);
    return due;
}

/* Ranks take tasks in turn. Each round starts a rank later, or one rank might get every run of the slowest
 * treatment. */
static void work(const command_options *given, const sk_sweep *sweep, const sk_ranks *ranks,
                 const sk_machine *machine, sk_error *error) {
    sk_buffer due = list_due(given, sweep, ranks);
    const int *tasks = (const int *)due.data, count = (int)(due.size / sizeof(int));
    double written = sk_clock();
    if (!given->quiet)
        sk_say("%s: %d of %d runs to do, with the %s backend", given->output, count, sk_sweep_tasks(sweep),
               sk_backend_names[machine->backend]);
    if (given->task != SK_NONE && count) perform(given, sweep, ranks, machine, given->task, error);
    for (int i = 0; i < count && given->task == SK_NONE && !sk_stop_requested && !error->count; i++) {
        if ((i + i / ranks->size) % ranks->size != ranks->rank) continue;
        perform(given, sweep, &sk_lone_rank, machine, tasks[i], error);
        if (ranks->rank || sk_clock() - written < SECONDS_BETWEEN_MANIFESTS) continue;
        sk_manifest_write(sweep, given->output, error);
        written = sk_clock();
    }
    sk_buffer_free(&due);
}

/* On rank 0. Returns how many of the tasks asked for are still to finish. */
static int report(const command_options *given, const sk_sweep *sweep, sk_error *error) {
    int counts[SK_TASK_DONE + 1] = {0};
    if (!sk_manifest_write(sweep, given->output, error)) return 0;
    for (int task = 0; task < sk_sweep_tasks(sweep); task++) {
        if (given->task != SK_NONE && task != given->task) continue;
        const sk_task_state state = sk_task_look(sweep, given->output, task);
        counts[state.status]++;
        if (state.status == SK_TASK_FAILED)
            sk_fail(error, SK_FAILED, "task %d, %s, failed: %s", task, sk_task_folder(sweep, "", task).text,
                    state.error);
    }
    const int left = counts[SK_TASK_PENDING] + counts[SK_TASK_RUNNING] + counts[SK_TASK_STOPPED];
    if (!given->quiet)
        sk_say("%d done, %d failed, %d unfinished; see %s%s", counts[SK_TASK_DONE], counts[SK_TASK_FAILED],
               left, sk_path_in(given->output, "manifest.csv").text,
               left ? ", and run this again to continue" : "");
    return left;
}

/* Each rank has read the sweep for itself, and will read its files of genomes. */
static bool ranks_agree_on(const sk_sweep *sweep, const sk_ranks *ranks, sk_error *error) {
    bool agreed = sk_agreement_check_tree(ranks, sweep->tree, error);
    for (int t = 0; agreed && !sweep->from && t < sweep->treatment_count; t++)
        agreed = sk_agreement_check_files(ranks, sweep->treatments[t].config, error);
    return agreed;
}

static sk_status sweep_all(const command_options *given, const sk_sweep *sweep, const sk_ranks *ranks,
                           sk_error *error) {
    sk_machine machine;
    if (!reconcile(given, sweep, error) || !sk_machine_choose(&machine, ranks, given->machine, error))
        return SK_OK;
    if (!ranks->rank) sk_manifest_begin(sweep, given->file, given->output, error);
    if (!sk_ranks_agree(ranks, error)) return SK_OK;
    work(given, sweep, ranks, &machine, error);
    if (!sk_ranks_agree(ranks, error)) return SK_OK;
    int left = ranks->rank ? 0 : report(given, sweep, error);
    sk_ranks_share(ranks, &left, sizeof left);
    return sk_ranks_agree(ranks, error) && left ? SK_STOPPED : SK_OK;
}

static sk_status sweep(const sk_ranks *ranks, sk_arguments arguments, sk_error *error) {
    command_options given = {.task = SK_NONE};
    const sk_option options[] = {
        {"--output", NULL, "DIR", "The sweep's folder; one that exists is continued", .text = &given.output},
        {"--task", NULL, "N", "Only the manifest's run N, from 0, on all of the ranks", .whole = &given.task},
        {"--count", NULL, NULL, "Check the file, print its number of runs, and run none",
         .flag = &given.count},
        {"--max-time", NULL, "T", "Save and exit 75 after T, in Slurm's formats or like 90s",
         .text = &given.max_time},
        SK_MACHINE_OPTIONS(given.machine),
        {"--quiet", "-q", NULL, "Print only warnings and errors", .flag = &given.quiet},
    };
    const sk_syntax syntax = {
        "sweep FILE --output DIR [OPTION]...",
        "Runs each treatment with each seed. Ranks share the runs out. Running it again skips what is done,\n"
        "resumes the rest and takes added seeds. Exit status: 1 if a run failed, 75 if any is unfinished.",
        options,
        SK_COUNT(options),
        &given.file,
        1,
        1};
    if (!sk_options_parse(&syntax, arguments, error)) return SK_OK;
    sk_stop_listen();
    sk_sweep sweep;
    sk_status status = SK_OK;
    sk_sweep_load(&sweep, given.file, error);
    if (sk_ranks_agree(ranks, error) && given.count) sk_say("%d", sk_sweep_tasks(&sweep));
    if (!error->count && !given.count && ranks_agree_on(&sweep, ranks, error))
        status = sweep_all(&given, &sweep, ranks, error);
    if (error->status == SK_BAD_INPUT && given.output && !ranks->rank)
        sk_sweep_explain_failure(&sweep, given.file, given.output, error);
    sk_sweep_free(&sweep);
    return status;
}

const sk_command sk_command_sweep = {"sweep", "Run treatments times seeds, and keep a manifest of them", true,
                                     sweep};
