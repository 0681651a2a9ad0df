#include "experiment/tournament.h"
#include "config/task.h"

#include "cli/experiment.h"
#include "cli/options.h"
#include "cli/say.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"
#include "experiment/manifest.h"

typedef struct {
    sk_tournament_rules rules;
    sk_words against, knock_outs;
    const char **operands;
    const char *entrant, *world, *seed, *output;
    sk_machine_options machine;
    sk_buffer runs; /* of sk_saved */
} command_options;

static int choice(const char *flag, const char *word, const char *const *names, int count, sk_error *error) {
    sk_buffer all = {0};
    for (int i = 0; i < count; i++)
        if (!strcmp(names[i], word)) return i;
    for (int i = 0; i < count; i++)
        sk_buffer_printf(&all, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", names[i]);
    sk_fail(error, SK_BAD_INPUT, "%s is %s, but must be %s", flag, word, all.data);
    sk_buffer_free(&all);
    return 0;
}

static bool reconcile(command_options *given, sk_error *error) {
    sk_tournament_rules *rules = &given->rules;
    for (int i = 0; i < given->against.count; i++)
        rules->against |=
            1u << choice("--against", given->against.words[i], sk_against_names, SK_AGAINST_COUNT, error);
    if (!rules->against) rules->against = 1u << SK_AGAINST_UNEVOLVED;
    rules->knock_outs = given->knock_outs.words;
    rules->knock_out_count = given->knock_outs.count;
    if (given->entrant)
        rules->entrants = (sk_side_sort)choice("--entrant", given->entrant, sk_entrant_names,
                                               SK_COUNT(sk_entrant_names), error);
    if (given->seed && !sk_parse_whole(given->seed, &rules->seed))
        sk_fail(error, SK_BAD_INPUT, "--seed is %s, but must be a whole number from 0 to 2^64 - 1",
                given->seed);
    if (!given->output) sk_fail(error, SK_BAD_INPUT, "give --output FILE.csv, for the table");
    sk_check_new_file(given->output, error);
    return !error->count;
}

static int add_run(command_options *given, const char *path, sk_error *error) {
    sk_saved *run = sk_buffer_grow(&given->runs, sizeof *run);
    if (sk_saved_read(run, path, error))
        sk_config_check_world(run->metadata.config, path, "a tournament", error);
    return (int)(given->runs.size / sizeof(sk_saved));
}

/* A sweep's folder stands for its finished runs. */
static void add_operand(command_options *given, const char *path, sk_error *error) {
    const sk_path file = sk_path_in(path, SK_SWEEP_FILE);
    if (!sk_file_exists(file.text)) {
        given->rules.run_count = add_run(given, path, error);
        return;
    }
    sk_sweep sweep;
    const int before = given->rules.run_count;
    sk_sweep_load(&sweep, file.text, error);
    for (int task = 0; task < sk_sweep_tasks(&sweep) && !error->count; task++)
        if (sk_task_look(&sweep, path, task).status == SK_TASK_DONE)
            given->rules.run_count = add_run(given, sk_task_folder(&sweep, path, task).text, error);
    const int found = given->rules.run_count - before;
    if (!error->count && !found) sk_fail(error, SK_BAD_INPUT, "%s has no finished run yet", path);
    if (!error->count && found < sk_sweep_tasks(&sweep))
        sk_warn("warning: only %d of the %d runs in %s are done; the rest are left out", found,
                sk_sweep_tasks(&sweep), path);
    sk_sweep_free(&sweep);
}

/* Each rank reads the records for itself, and a run that is still going may have moved on between those
 * reads. */
static bool check_same_view(const sk_tournament *t, const sk_ranks *ranks, sk_error *error) {
    const uint64_t mine = sk_hash_bytes(0, t->lineups, t->lineup_count * sizeof(sk_lineup));
    uint64_t first = mine;
    sk_ranks_share(ranks, &first, sizeof first);
    if (first != mine)
        sk_fail(error, SK_FAILED, "a record changed while the ranks were reading it; run this again");
    return sk_ranks_agree(ranks, error);
}

static void hold(const command_options *given, sk_tournament *t, const sk_ranks *ranks, sk_error *error) {
    sk_machine machine;
    sk_csv csv;
    if (!check_same_view(t, ranks, error) || !sk_machine_choose(&machine, ranks, given->machine, error))
        return;
    const bool open = !ranks->rank && sk_csv_open(&csv, given->output, error);
    if (!sk_ranks_agree(ranks, error)) return;
    if (sk_hold_tournament(t, ranks, &machine, error) && open) sk_tournament_write(t, &csv);
    if (open && sk_csv_close(&csv, error))
        sk_say("played %zu matches of %d episodes; the table is in %s", t->lineup_count, t->rules.episodes,
               given->output);
    sk_ranks_agree(ranks, error);
}

static sk_status tournament(const sk_ranks *ranks, sk_arguments arguments, sk_error *error) {
    command_options given = {.rules = {.world_run = SK_NONE, .seed = 1, .episodes = SK_TOURNAMENT_EPISODES},
                             .operands = SK_NEW(const char *, arguments.count + 1)};
    const sk_option options[] = {
        {"--against", NULL, "WHOM",
         "unevolved (the default), scripted, generations, islands or runs; may be repeated",
         .list = &given.against},
        {"--output", NULL, "FILE", "The table to write, as CSV", .text = &given.output},
        {"--entrant", NULL, "WHO", "population (the default), champion or scripted", .text = &given.entrant},
        {"--generations", "-g", "LIST",
         "Like 0,10-12,last or 0-last/20; by default the first, archived and last, but only the last against "
         "islands or runs",
         .text = &given.rules.generations},
        {"--islands", NULL, "LIST", "Like 0,2-3; by default all", .text = &given.rules.islands},
        {"--chain", NULL, NULL, "The runs are one history: each came from the one before, by --from",
         .flag = &given.rules.chain},
        {"--world", NULL, "DIR", "Play all matches in this run's worlds, and against its unevolved",
         .text = &given.world},
        {"--episodes", NULL, "N", "Episodes per match; 8 by default", .whole = &given.rules.episodes},
        {"--ticks", NULL, "N",
         "Ticks in an episode; by default generation_ticks, and at least 500 where the world persists",
         .whole = &given.rules.ticks},
        {"--knock-out", NULL, "WHAT",
         "Also play each entrant without a sense, an input, a node or memory; senses is each sense in turn. "
         "May be repeated",
         .list = &given.knock_outs},
        {"--seed", "-s", "N", "Decides the episodes, which all matches share; 1 by default",
         .text = &given.seed},
        SK_MACHINE_OPTIONS(given.machine),
    };
    const sk_syntax syntax = {
        "tournament DIR... --output FILE.csv [OPTION]...",
        "Plays the saved populations of runs, or of a sweep, against fixed rivals or each other, with no\n"
        "breeding. It writes a row per match, kind and episode. Ranks share the matches out.",
        options,
        SK_COUNT(options),
        given.operands,
        1,
        arguments.count};
    sk_tournament t = {0};
    if (sk_options_parse(&syntax, arguments, error)) {
        reconcile(&given, error);
        for (const char **path = given.operands; *path && !error->count; path++)
            add_operand(&given, *path, error);
        if (given.world) given.rules.world_run = add_run(&given, given.world, error) - 1;
        given.rules.runs = (const sk_saved *)given.runs.data;
        if (!error->count) sk_tournament_draw(&t, given.rules, error);
        if (sk_ranks_agree(ranks, error)) hold(&given, &t, ranks, error);
    }
    sk_tournament_free(&t);
    for (size_t i = 0; i < given.runs.size / sizeof(sk_saved); i++)
        sk_saved_free((sk_saved *)given.runs.data + i);
    sk_buffer_free(&given.runs);
    free(given.against.words);
    free(given.knock_outs.words);
    free(given.operands);
    return SK_OK;
}

const sk_command sk_command_tournament = {
    "tournament", "Play saved populations against fixed rivals or each other", true, tournament};
