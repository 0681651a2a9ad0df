#include "cli/options.h"
#include "cli/say.h"
#include "cli/stop.h"
#include "cli/watch.h"
#include "config/task.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"
#include "library/estimate.h"
#include "library/machine.h"
#include "view/playback.h"
#include "view/server.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool is_run(const char *path, const struct stat *found) {
    const char *ending = strrchr(path, '.');
    return S_ISDIR(found->st_mode) || (ending && !strcmp(ending, ".h5"));
}

static void open_source(sk_source *source, const sk_ranks *alone, const char *path, const sk_changes *changes,
                        sk_error *error) {
    struct stat found;
    if (stat(path, &found)) {
        sk_fail(error, SK_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    } else if (!is_run(path, &found)) {
        cJSON *tree = sk_request_load(alone, path, error);
        sk_config *config =
            tree ? sk_request_config(tree, path, changes, 1, sk_entropy() % SK_EXACT_MASK + 1, error) : NULL;
        cJSON_Delete(tree);
        if (config && sk_config_check_world(config, path, "the viewer", error))
            sk_source_of_config(source, path, config);
        else
            sk_config_free(config);
    } else if (changes->seed || changes->generations || changes->islands || changes->sets.count) {
        sk_fail(error, SK_BAD_INPUT,
                "%s is a run, whose settings cannot change; --seed, --generations, --islands and --set are "
                "for a config",
                path);
    } else {
        sk_source_of_run(source, path, error);
    }
}

/* A config's founders file that cannot be read is better told now than on the page. */
static bool check_founders(sk_source *source, sk_error *error) {
    sk_island first = {0};
    const bool ok = *source->folder.text || sk_source_island(source, 0, 0, &first, error);
    sk_island_free(&first);
    return ok;
}

/* Each playback holds an island, and the replayer one more. */
static bool check_memory(const sk_config *config, sk_error *error) {
    sk_config unlogged = *config;
    unlogged.tick_log_enabled = false;
    unlogged.max_generations = 1;
    double need = 0;
    for (int island = 0; island < config->islands; island++)
        if (!island || config->scenario_of[island] != config->scenario_of[island - 1]) {
            const double own = (SK_PLAYBACKS + 1) * sk_estimate_make(&unlogged, island, island + 1).memory;
            need = SK_MAX(need, own);
        }
    return need <= sk_memory_at_hand(1) ||
           sk_fail(error, SK_BAD_INPUT, "watching an island needs about %s of memory, but %s is at hand",
                   sk_word_bytes(need).text, sk_word_bytes(sk_memory_at_hand(1)).text);
}

static void serve(sk_source *source, const char *port, int threads, sk_error *error) {
    sk_server server = {.source = source, .threads = threads, .stop = &sk_stop_requested};
    sk_stop_listen();
    server.lifeline = sk_watch_inherit(&server.listener);
    if (server.lifeline < 0) {
        if (!sk_watch_listen(&server.listener, port, error)) return;
        sk_say("%s %s: seed %" PRIu64 ", %d island%s; Ctrl-C ends it",
               *source->folder.text ? "showing" : "evolving, in memory,", source->name, source->config->seed,
               source->config->islands, source->config->islands > 1 ? "s" : "");
        sk_watch_announce(&server.listener);
    }
    sk_server_serve(&server, error);
}

static sk_status view(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    const char *path = NULL, *port = NULL;
    int threads = 1;
    sk_changes changes = {0};
    const sk_option options[] = {
        SK_PORT_OPTION(port),
        {"--threads", NULL, "N", "Threads that replay; 1 by default", .whole = &threads},
        {"--seed", "-s", "N", "For a config: the seed; 0 draws one", .text = &changes.seed},
        {"--generations", "-g", "N", "For a config: the generations; 0 is no limit",
         .text = &changes.generations},
        {"--islands", NULL, "N", "For a config: the islands", .text = &changes.islands},
        {"--set", NULL, "KEY=VALUE", "For a config: change a setting", .list = &changes.sets},
    };
    const sk_syntax syntax = {
        "view DIR|CONFIG [OPTION]...",
        "Serves a page, to this machine only, that plays any island at any generation of a finished or\n"
        "running run. Given a config, it evolves that as you watch. It writes no file.",
        options,
        SK_COUNT(options),
        &path,
        1,
        1};
    sk_source source = {0};
    if (sk_options_parse(&syntax, arguments, error) && sk_server_check_built(error)) {
        if (threads < 1 || threads > SK_MOST_THREADS)
            sk_fail(error, SK_BAD_INPUT, "--threads is %d, but must be from 1 to %d", threads,
                    SK_MOST_THREADS);
        else
            open_source(&source, alone, path, &changes, error);
        if (!error->count && source.config && check_memory(source.config, error) &&
            check_founders(&source, error))
            serve(&source, port, threads, error);
    }
    sk_source_free(&source);
    free(changes.sets.words);
    return SK_OK;
}

const sk_command sk_command_view = {"view", "Watch a run, or a config as it evolves, in a browser", false,
                                    view};
