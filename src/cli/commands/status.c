#include "cli/options.h"
#include "cli/say.h"
#include "config/json.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/folder.h"
#include "io/lock.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { STALLED_GENERATIONS = 5 };

/* Negative for a value that is null or missing. */
static double number(const cJSON *object, const char *name) {
    const cJSON *item = sk_json_get(object, name);
    double value;
    return cJSON_IsRaw(item) && sk_parse_real(item->valuestring, &value) ? value : -1;
}

static const char *text(const cJSON *object, const char *name) {
    const char *value = cJSON_GetStringValue(sk_json_get(object, name));
    return value ? value : "";
}

static bool has_state(const cJSON *status, const char *state) {
    return !strcmp(text(status, "state"), state);
}

static void set_text(cJSON *status, const char *name, const char *value) {
    cJSON_ReplaceItemInObjectCaseSensitive(status, name, cJSON_CreateString(value));
}

/* Marks a run as stalled if it has no heartbeat, as when it is suspended, or if it has long ended no
 * generation, as when it waits for a hung rank. The first generation has no pace to be judged by. */
static void notice_stall(cJSON *status, sk_lock_state lock) {
    const double pace = number(status, "seconds_per_generation"),
                 still = (double)time(NULL) - number(status, "updated");
    const bool is_silent = lock.silence >= SK_LOCK_PATIENCE;
    if (!is_silent && (pace < 0 || still < SK_LOCK_PATIENCE + STALLED_GENERATIONS * pace)) return;
    char *reason = is_silent ? sk_format("no heartbeat for %s", sk_word_duration(lock.silence).text)
                             : sk_format("no generation has ended for %s", sk_word_duration(still).text);
    set_text(status, "state", "stalled");
    set_text(status, "reason", reason);
    cJSON_ReplaceItemInObjectCaseSensitive(status, "seconds_left", cJSON_CreateNull());
    cJSON_ReplaceItemInObjectCaseSensitive(status, "agent_steps_per_second", cJSON_CreateNull());
    free(reason);
}

/* A killed run leaves "running" behind, but neither its lock nor its heartbeat. */
static cJSON *load(const char *folder, sk_error *error) {
    const sk_path path = sk_path_in(folder, "status.json");
    const bool locked = sk_folder_is_locked(folder); /* asked first: a run may end between the two */
    if (!sk_file_exists(path.text)) {
        sk_fail(error, SK_BAD_INPUT,
                locked ? "%s is still starting; ask again in a moment"
                       : "%s is not a run's folder: it has no status.json",
                folder);
        return NULL;
    }
    cJSON *status = sk_json_load(path.text, error);
    const sk_lock_state lock = sk_lock_look(folder);
    if (has_state(status, "running") && !locked && !lock.is_held) set_text(status, "state", "interrupted");
    if (has_state(status, "running")) notice_stall(status, lock);
    return status;
}

static void describe(const cJSON *status) {
    const double now = (double)time(NULL), total = number(status, "max_generations");
    const char *reason = text(status, "reason");
    sk_say("state:           %s%s%s%s", text(status, "state"), *reason ? " (" : "", reason,
           *reason ? ")" : "");
    sk_say("generation:      %.0f of %s", number(status, "generation"),
           total > 0 ? sk_word_real(total).text : "no limit");
    if (number(status, "seconds_left") >= 0 &&
        (has_state(status, "running") || number(status, "seconds_left") == 0))
        sk_say("time left:       %s", sk_word_duration(number(status, "seconds_left")).text);
    if (number(status, "checkpoint_generation") < 0)
        sk_say("last checkpoint: none yet");
    else
        sk_say("last checkpoint: generation %.0f, %s ago", number(status, "checkpoint_generation"),
               sk_word_duration(SK_MAX(now - number(status, "checkpoint_time"), 0)).text);
    if (number(status, "slowest_rank") < 0) return;
    if (number(status, "agent_steps_per_second") >= 0 && !has_state(status, "interrupted"))
        sk_say("speed:           %.1f M agent-steps/s", number(status, "agent_steps_per_second") / 1e6);
    sk_say("slowest rank:    %.0f of %.0f, with %.2f times the mean work time",
           number(status, "slowest_rank"), number(status, "ranks"), number(status, "slowest_rank_load"));
    for (const cJSON *kind = cJSON_GetArrayItem(sk_json_get(status, "kinds"), 0); kind; kind = kind->next)
        if (cJSON_IsNull(sk_json_get(kind, "mean_fitness")))
            sk_say("%s: extinct", text(kind, "name"));
        else if (sk_json_get(kind, "alive"))
            sk_say("%s: %.0f alive per island", text(kind, "name"), number(kind, "alive"));
        else
            sk_say("%s: mean fitness %.2f, best %.2f, %.3g species per island", text(kind, "name"),
                   number(kind, "mean_fitness"), number(kind, "best_fitness"), number(kind, "species"));
}

static sk_status status(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    const char *path = NULL;
    bool watch = false, json = false;
    const sk_option options[] = {
        {"--watch", NULL, NULL, "Repeat every second until the run ends", .flag = &watch},
        {"--json", NULL, NULL, "Print one line of JSON", .flag = &json},
    };
    const sk_syntax syntax = {"status DIR [OPTION]...",
                              "Shows how far a run has got. It only reads, so it suits a login node.",
                              options,
                              SK_COUNT(options),
                              &path,
                              1,
                              1};
    if (!sk_options_parse(&syntax, arguments, error)) return SK_OK;
    for (cJSON *now; (now = load(sk_folder_meant(path).text, error)); sleep(1)) {
        char *line = cJSON_PrintUnformatted(now);
        if (watch && !json) sk_say_text(sk_say_to_terminal() ? "\033[H\033[J" : "\n");
        if (json)
            sk_say("%s", line);
        else
            describe(now);
        const bool again =
            watch && (has_state(now, "running") || has_state(now, "stalled")) && !ferror(stdout);
        cJSON_free(line);
        cJSON_Delete(now);
        if (!again) break;
    }
    return SK_OK;
}

const sk_command sk_command_status = {"status", "Show a run's progress, last checkpoint and slowest rank",
                                      false, status};
