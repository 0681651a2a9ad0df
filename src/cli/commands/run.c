#include "cli/options.h"
#include "cli/progress.h"
#include "cli/say.h"
#include "cli/stop.h"
#include "cli/watch.h"
#include "core/memory.h"
#include "core/text.h"

typedef struct {
    const char *operand, *config, *output, *resume, *from, *max_time, *port, *compared[2];
    sk_changes changes;
    sk_machine_options machine;
    sk_display display;
    bool resume_if_exists, view, no_gpu, headless;
} command_options;

static bool reconcile(command_options *given, sk_error *error) {
    double seconds = 0;
    if (given->operand && given->config)
        sk_fail(error, SK_BAD_INPUT, "two configs are given: %s and %s", given->operand, given->config);
    if (given->operand) given->config = given->operand;
    if (!given->config && !given->resume && !given->from)
        sk_fail(error, SK_BAD_INPUT,
                "give a config, as in: skerry run configs/classic.json (skerry --help says more)");
    if (given->resume && (given->output || given->from))
        sk_fail(error, SK_BAD_INPUT,
                "--resume continues a run in its own folder; to start a new one from it, use --from with "
                "--output");
    if (given->resume_if_exists && !given->output && !given->resume)
        sk_fail(error, SK_BAD_INPUT, "--resume-if-exists needs --output, to know where to look");
    if (given->port && !given->view) sk_fail(error, SK_BAD_INPUT, "--port is the viewer's; add --view");
    if (given->view && given->headless) sk_fail(error, SK_BAD_INPUT, "--headless contradicts --view");
    if (given->no_gpu && given->machine.backend && !strcmp(given->machine.backend, "cuda"))
        sk_fail(error, SK_BAD_INPUT, "--no-gpu contradicts --backend cuda");
    if (given->no_gpu && (!given->machine.backend || !strcmp(given->machine.backend, "auto")))
        given->machine.backend = "cpu";
    if (given->max_time && !sk_parse_duration(given->max_time, &seconds))
        sk_fail(error, SK_BAD_INPUT,
                "--max-time is %s, but must be minutes, M:S, H:M:S, D-H, D-H:M or D-H:M:S, or like 90s, 30m, "
                "12h or 2d",
                given->max_time);
    if (seconds > 0) sk_stop_after(seconds);
    return !error->count;
}

static sk_status evolve(const sk_ranks *ranks, command_options *given, sk_error *error) {
    char **settings = sk_changes_list(&given->changes);
    skerry_options options = {.size = sizeof options,
                              .config = given->config,
                              .settings = (const char *const *)settings,
                              .output = given->resume ? given->resume : given->output,
                              .from = given->from,
                              .backend = given->machine.backend,
                              .threads = given->machine.threads,
                              .flags = SKERRY_DATED_OUTPUT | (given->resume ? SKERRY_RESUME : 0) |
                                       (given->resume_if_exists ? SKERRY_RESUME_IF_EXISTS : 0),
                              .stop = &sk_stop_requested};
    sk_display_attach(&given->display, &options);
    sk_watch watch;
    skerry_simulation *simulation = NULL;
    sk_status status = SK_OK;
    if (sk_watch_prepare(&watch, ranks, given->view, given->port, error))
        status = sk_from_library(skerry_open(&options, &simulation), error);
    sk_changes_free_list(settings);
    char *folder = sk_copy_text(simulation ? skerry_describe(simulation)->output : "");
    if (simulation) {
        sk_watch_start(&watch, folder);
        sk_display_start(&given->display, skerry_describe(simulation)->generation);
        status = sk_from_library(skerry_run(simulation, SKERRY_TO_THE_END), error);
        sk_display_end(&given->display);
        sk_from_library(skerry_close(simulation), error);
    }
    sk_watch_end(&watch, folder, error->count ? error->status : status);
    free(folder);
    return status;
}

static bool asks_for_help(sk_arguments arguments) {
    return arguments.count == 1 &&
           (!strcmp(arguments.words[0], "--help") || !strcmp(arguments.words[0], "-h"));
}

/* MoonAI's --compare A B, or --compare-a A --compare-b B. */
static void compare(const sk_ranks *ranks, const command_options *given, sk_error *error) {
    const char *words[] = {"--", given->compared[0],
                           given->compared[1] ? given->compared[1] : given->operand};
    if (!words[1] || !words[2] || (given->compared[1] && given->operand))
        sk_fail(error, SK_BAD_INPUT, "give two runs, as in --compare A B, or --compare-a A --compare-b B");
    else if (!ranks->rank)
        sk_command_find("compare")->run(&sk_lone_rank, (sk_arguments){SK_COUNT(words), (char **)words},
                                        error);
    sk_ranks_agree(ranks, error);
}

static sk_status run(const sk_ranks *ranks, sk_arguments arguments, sk_error *error) {
    command_options given = {0};
    const sk_option options[] = {
        {"--config", "-c", "FILE", "The config, as an option", .text = &given.config},
        SK_CHANGE_OPTIONS(given.changes),
        {"--output", NULL, "DIR", "The run's folder; by default output_dir/YYYYMMDD_HHMMSS_seedN",
         .text = &given.output},
        {"--resume", NULL, "DIR", "Continue or extend the run in DIR", .text = &given.resume},
        {"--resume-if-exists", NULL, NULL, "Continue the run in --output if there is one, else start it",
         .flag = &given.resume_if_exists},
        {"--from", NULL, "DIR[@G]", "Start a new run from another's last state, or from its generation G",
         .text = &given.from},
        {"--max-time", NULL, "T", "Save and exit 75 after T, in Slurm's formats or like 90s; 0 is no limit",
         .text = &given.max_time},
        SK_MACHINE_OPTIONS(given.machine),
        {"--view", NULL, NULL, "Also serve a page that shows the run, as skerry view does",
         .flag = &given.view},
        SK_PORT_OPTION(given.port),
        {"--no-gpu", NULL, NULL, "The same as --backend cpu", .flag = &given.no_gpu},
        {"--headless", NULL, NULL, "Accepted for MoonAI's scripts; a run opens no window",
         .flag = &given.headless},
        {"--compare", NULL, "A B", "The same as skerry compare A B", .text = &given.compared[0]},
        {"--compare-a", NULL, "A", "With --compare-b B, the same again", .text = &given.compared[0]},
        {"--compare-b", NULL, "B", "The second run to compare", .text = &given.compared[1]},
        {"--verbose", "-v", NULL, "Print every generation", .flag = &given.display.verbose},
        {"--quiet", "-q", NULL, "Print only warnings and errors", .flag = &given.display.quiet},
    };
    const sk_syntax syntax = {
        "[run] CONFIG [OPTION]...",
        "Evolves the config's islands, with or without mpirun, into one HDF5 record.\n"
        "Exit status: 0 done; 2 bad usage or input; 1 failure; 75 stopped early, and can be resumed.",
        options,
        SK_COUNT(options),
        &given.operand,
        0,
        1};
    sk_status status = SK_OK;
    const bool parsed = sk_options_parse(&syntax, arguments, error);
    if (parsed && (given.compared[0] || given.compared[1])) {
        compare(ranks, &given, error);
    } else if (parsed && reconcile(&given, error)) {
        status = evolve(ranks, &given, error);
    }
    if (asks_for_help(arguments)) {
        sk_say("%s", "");
        sk_commands_list();
    }
    free(given.changes.sets.words);
    return status;
}

const sk_command sk_command_run = {"run", "Evolve a config's islands (the default command)", true, run};
