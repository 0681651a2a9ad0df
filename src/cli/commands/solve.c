#include "cli/experiment.h"
#include "cli/options.h"
#include "cli/say.h"
#include "config/dotted.h"
#include "core/memory.h"
#include "experiment/benchmark.h"
#include "experiment/bootstrap.h"
#include "io/csv.h"
#include "library/request.h"

enum { GENERATIONS, EVALUATIONS, HIDDEN_NODES, LINKS, MARK, FIGURES };

/* A figure's name, or NULL after the last figure that the task has. */
static const char *name_of(const sk_config *config, int figure) {
    const char *const names[FIGURES + 1] = {"generations", "evaluations", "hidden_nodes", "links",
                                            sk_scenario_task(config->scenarios[0])->exam.name};
    return names[figure];
}

static double figure_of(const sk_attempt *attempt, int figure) {
    const double all[FIGURES] = {attempt->generations, (double)attempt->evaluations, attempt->hidden_nodes,
                                 attempt->links, attempt->mark};
    return all[figure];
}

/* Unsolved runs enter the means too, with all the generations and evaluations that they spent. */
static void report(const sk_config *config, const sk_attempt *attempts) {
    const int runs = config->scenarios[0]->runs;
    double *values = SK_NEW(double, runs);
    int solved = 0;
    for (int run = 0; run < runs; run++) solved += attempts[run].solved;
    sk_say("solved %d of %d runs\n%-14s%10s%12s   95%% interval of the mean", solved, runs, "", "mean",
           "deviation");
    for (int figure = 0; name_of(config, figure); figure++) {
        for (int run = 0; run < runs; run++) values[run] = figure_of(&attempts[run], figure);
        const sk_interval i = sk_bootstrap_mean(values, runs, 1);
        if (isnan(i.low))
            sk_say("%-14s%10.2f%12s   too few runs", name_of(config, figure), i.mean, "");
        else
            sk_say("%-14s%10.2f%12.2f   %.2f to %.2f", name_of(config, figure), i.mean, i.deviation, i.low,
                   i.high);
    }
    free(values);
}

static void write_table(sk_csv *csv, const sk_config *config, const sk_attempt *attempts) {
    sk_csv_names(csv, "seed,solved");
    for (int figure = 0; name_of(config, figure); figure++) sk_csv_text(csv, name_of(config, figure));
    sk_csv_end_row(csv);
    for (int run = 0; run < config->scenarios[0]->runs; run++) {
        sk_csv_whole(csv, config->seed + (uint64_t)run);
        sk_csv_int(csv, attempts[run].solved);
        for (int figure = 0; name_of(config, figure); figure++)
            sk_csv_int(csv, (int64_t)figure_of(&attempts[run], figure));
        sk_csv_end_row(csv);
    }
}

static void attempt_all(const sk_ranks *ranks, const sk_config *config, const char *output, sk_error *error) {
    sk_machine machine;
    sk_csv csv;
    if (!sk_machine_choose(&machine, ranks, (sk_machine_options){.backend = "cpu"}, error)) return;
    if (output && !ranks->rank) sk_csv_open(&csv, output, error);
    if (!sk_ranks_agree(ranks, error)) return;
    const int runs = config->scenarios[0]->runs, first = sk_ranks_first(ranks, ranks->rank, runs),
              count = sk_ranks_first(ranks, ranks->rank + 1, runs) - first;
    sk_buffer all = {0};
    sk_attempt *own = sk_buffer_grow(&all, (size_t)count * sizeof *own);
#pragma omp parallel for schedule(dynamic) num_threads(machine.threads)
    for (int i = 0; i < count; i++) own[i] = sk_benchmark_run(config, first + i);
    sk_ranks_gather(ranks, &all);
    if (!ranks->rank) report(config, (const sk_attempt *)all.data);
    if (output && !ranks->rank) {
        write_table(&csv, config, (const sk_attempt *)all.data);
        sk_csv_close(&csv, error);
    }
    sk_buffer_free(&all);
}

static sk_status solve(const sk_ranks *ranks, sk_arguments arguments, sk_error *error) {
    const char *file = NULL, *output = NULL;
    sk_words sets = {0};
    const sk_option options[] = {
        {"--set", NULL, "KEY=VALUE", "Change a setting, such as runs, seed or one of evolution's",
         .list = &sets},
        {"--output", NULL, "FILE", "Also write a row per run, as CSV", .text = &output},
    };
    const sk_syntax syntax = {
        "solve FILE [OPTION]...",
        "Runs a config whose task is not a world, such as XOR or balancing two poles, many times over, and\n"
        "reports what a solution takes. configs/tasks has the files.",
        options,
        SK_COUNT(options),
        &file,
        1,
        1};
    cJSON *tree = sk_options_parse(&syntax, arguments, error) ? sk_request_load(ranks, file, error) : NULL;
    for (int i = 0; i < sets.count && cJSON_IsObject(tree); i++) sk_dotted_assign(tree, sets.words[i], error);
    sk_config *config =
        tree && sk_check_new_file(output, error) ? sk_benchmark_read(tree, file, error) : NULL;
    if (sk_ranks_agree(ranks, error) && config) attempt_all(ranks, config, output, error);
    sk_config_free(config);
    cJSON_Delete(tree);
    free(sets.words);
    return SK_OK;
}

const sk_command sk_command_solve = {"solve", "Count the evaluations that it takes to solve a task", true,
                                     solve};
