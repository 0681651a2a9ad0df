#include "experiment/manifest.h"

#include "config/dotted.h"
#include "core/memory.h"
#include "core/text.h"
#include "experiment/flat.h"
#include "io/csv.h"
#include "io/digest.h"
#include "io/folder.h"
#include "io/metadata.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define OUTCOME "outcome.json"

const char *const sk_task_status_names[] = {"pending", "running", "stopped", "failed", "done"};

sk_path sk_task_folder(const sk_sweep *sweep, const char *folder, int task) {
    char *name =
        sk_format("%s/seed_%" PRIu64, sk_sweep_treatment(sweep, task)->name, sk_sweep_seed(sweep, task));
    const sk_path path = sk_path_in(folder, name);
    free(name);
    return path;
}

static const char *text_of(const cJSON *object, const char *key) {
    const cJSON *item = sk_json_get(object, key);
    return item && item->valuestring ? item->valuestring : "";
}

/* NULL for a file that is missing or is not JSON. */
static cJSON *load_if_sound(const char *path) {
    sk_error ignored = {0};
    cJSON *tree = sk_json_load(path, &ignored);
    sk_error_clear(&ignored);
    return tree;
}

sk_task_state sk_task_look(const sk_sweep *sweep, const char *folder, int task) {
    const sk_path run = sk_task_folder(sweep, folder, task);
    sk_task_state state = {SK_TASK_PENDING, 0, "", ""};
    if (!sk_file_exists(run.text)) return state;
    cJSON *outcome = load_if_sound(sk_path_in(run.text, OUTCOME).text);
    uint64_t generations;
    if (sk_parse_whole(text_of(outcome, "generations"), &generations) && generations <= INT32_MAX)
        state.generations = (int)generations;
    const int wanted = sk_sweep_treatment(sweep, task)->config->max_generations;
    const bool ended = cJSON_IsTrue(sk_json_get(outcome, "ended")) && state.generations < wanted;
    if ((state.generations == wanted || ended) && *text_of(outcome, "digest") &&
        sk_file_exists(sk_path_in(run.text, "run.h5").text)) {
        state.status = SK_TASK_DONE;
        snprintf(state.digest, sizeof state.digest, "%s", text_of(outcome, "digest"));
    } else if (sk_folder_is_locked(run.text)) {
        state.status = SK_TASK_RUNNING;
    } else if (*text_of(outcome, "error")) {
        state.status = SK_TASK_FAILED;
        snprintf(state.error, sizeof state.error, "%s", text_of(outcome, "error"));
    } else if (sk_folder_holds_run(run.text)) {
        state.status = SK_TASK_STOPPED;
    }
    cJSON_Delete(outcome);
    return state;
}

static bool put_json(const char *folder, const char *name, const cJSON *tree, sk_error *error) {
    char *text = sk_json_print(tree);
    const bool ok =
        sk_folder_make(folder, error) && sk_file_write(sk_path_in(folder, name).text, text, true, error);
    free(text);
    return ok;
}

bool sk_task_note(const sk_sweep *sweep, const char *folder, int task, bool finished, const sk_error *failure,
                  sk_error *error) {
    const sk_path run = sk_task_folder(sweep, folder, task);
    cJSON *outcome = cJSON_CreateObject();
    sk_error unread = {0};
    sk_reader record;
    sk_metadata metadata = {0};
    const bool read = sk_reader_open_run(&record, run.text, &unread) && sk_metadata_read(&metadata, &record);
    char *digest = sk_format("%016" PRIx64, read ? sk_digest_results(&record) : 0);
    cJSON_AddItemToObject(outcome, "generations", sk_json_real(metadata.end_generation));
    if (sk_reader_close(&record) && !failure->count) cJSON_AddStringToObject(outcome, "digest", digest);
    if (read && finished &&
        metadata.end_generation < metadata.config->max_generations) /* its world came to nothing */
        cJSON_AddTrueToObject(outcome, "ended");
    if (failure->count) {
        const char *end = memchr(failure->lines.data, '\n', failure->lines.size);
        char *line = sk_format("%.*s", (int)(end ? (size_t)(end - failure->lines.data) : failure->lines.size),
                               failure->lines.data);
        cJSON_AddStringToObject(outcome, "error", line);
        free(line);
    }
    const bool ok = put_json(run.text, OUTCOME, outcome, error);
    free(digest);
    sk_metadata_free(&metadata);
    sk_error_clear(&unread);
    cJSON_Delete(outcome);
    return ok;
}

/* The first run that a treatment has stands for them all. One that cannot be read fails when it is resumed.
 */
static void check_treatment(const sk_sweep *sweep, const char *folder, int first_task, sk_error *error) {
    const sk_config *wanted = sk_sweep_treatment(sweep, first_task)->config;
    sk_error ignored = {0};
    sk_config *saved = NULL;
    for (int task = first_task; task < sk_sweep_tasks(sweep) && !saved; task += sweep->treatment_count) {
        const sk_path run = sk_task_folder(sweep, folder, task), file = sk_path_in(run.text, "config.json");
        cJSON *tree = sk_file_exists(file.text) ? sk_json_load(file.text, &ignored) : NULL;
        saved = tree ? sk_config_read(tree, file.text, 1, 1, &ignored) : NULL;
        cJSON_Delete(tree);
        if (!saved) continue;
        saved->seed = wanted->seed;
        char *change = sk_config_first_change(saved, wanted);
        if (!change && sk_task_look(sweep, folder, task).generations > wanted->max_generations)
            change = sk_copy_text("max_generations");
        if (change)
            sk_fail(error, SK_BAD_INPUT,
                    "%s was run with another %s; give the treatment a new name, or the sweep a new --output",
                    run.text, change);
        free(change);
    }
    sk_config_free(saved);
    sk_error_clear(&ignored);
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool holds_tree(const char *path, const cJSON *tree) {
    cJSON *saved = load_if_sound(path);
    const bool same = cJSON_Compare(saved, tree, true);
    cJSON_Delete(saved);
    return same;
}

static void check_origin(const sk_sweep *sweep, const char *path, sk_error *error) {
    cJSON *saved = load_if_sound(path);
    const char *from = cJSON_GetStringValue(sk_json_get(saved, "from"));
    if (saved && strcmp(from ? from : "", sweep->from ? sweep->from : "") != 0)
        sk_fail(error, SK_BAD_INPUT, "%s has another from; give the sweep a new --output", path);
    cJSON_Delete(saved);
}

/* A sweep's folder has both sweep.json and manifest.csv. Another job may have written sweep.json but not yet
 * manifest.csv, so the manifest is looked for first. */
bool sk_manifest_begin(const sk_sweep *sweep, const char *source, const char *folder, sk_error *error) {
    const sk_path file = sk_path_in(folder, SK_SWEEP_FILE);
    const bool listed = sk_file_exists(sk_path_in(folder, "manifest.csv").text),
               described = sk_file_exists(file.text);
    const bool current = described && ((is_same_file(source, file.text) && !sweep->migrated) ||
                                       holds_tree(file.text, sweep->tree));
    if (sk_folder_holds_run(folder) || (listed != described && !current))
        return sk_fail(
            error, SK_BAD_INPUT,
            "%s holds a run, or a manifest.csv or sweep.json that no sweep wrote; give another --output",
            folder);
    check_origin(sweep, file.text, error);
    for (int t = 0; t < sweep->treatment_count; t++) check_treatment(sweep, folder, t, error);
    return !error->count && (current || put_json(folder, SK_SWEEP_FILE, sweep->tree, error)) &&
           sk_manifest_write(sweep, folder, error);
}

/* A new list of an object per treatment, each with every factor's value, in the same order. */
static cJSON *list_factors(const sk_sweep *sweep) {
    cJSON *keys = cJSON_CreateObject(), *list = cJSON_CreateArray();
    const cJSON *key;
    for (int t = 0; t < sweep->treatment_count; t++) {
        cJSON *own = sk_dotted_flatten(sweep->treatments[t].changes);
        cJSON_ArrayForEach (key, own)
            if (!sk_json_get(keys, key->string)) cJSON_AddNullToObject(keys, key->string);
        cJSON_Delete(own);
    }
    for (int t = 0; t < sweep->treatment_count; t++) {
        cJSON *own = sk_dotted_flatten(sweep->treatments[t].changes);
        sk_flat all = sk_flat_make(sweep->treatments[t].config);
        cJSON *values = cJSON_CreateObject();
        cJSON_ArrayForEach (key, keys) {
            const char *value =
                sk_json_get(own, key->string) ? text_of(own, key->string) : sk_flat_value(&all, key->string);
            cJSON_AddStringToObject(values, key->string, value ? value : "");
        }
        cJSON_AddItemToArray(list, values);
        cJSON_Delete(own);
        sk_flat_free(&all);
    }
    cJSON_Delete(keys);
    return list;
}

static bool write_rows(const sk_sweep *sweep, const char *folder, const sk_task_state *states,
                       sk_error *error) {
    sk_csv csv;
    if (!sk_csv_open(&csv, sk_path_in(folder, "manifest.csv").text, error)) return false;
    cJSON *factors = list_factors(sweep);
    const cJSON *factor;
    sk_csv_names(&csv, "task,treatment,seed,path,status,generations,digest,error");
    cJSON_ArrayForEach (factor, factors->child) sk_csv_text(&csv, factor->string);
    sk_csv_end_row(&csv);
    for (int task = 0; task < sk_sweep_tasks(sweep); task++) {
        sk_csv_int(&csv, task);
        sk_csv_text(&csv, sk_sweep_treatment(sweep, task)->name);
        sk_csv_whole(&csv, sk_sweep_seed(sweep, task));
        sk_csv_text(&csv, sk_task_folder(sweep, "", task).text);
        sk_csv_text(&csv, sk_task_status_names[states[task].status]);
        sk_csv_int(&csv, states[task].generations);
        sk_csv_text(&csv, states[task].digest);
        sk_csv_text(&csv, states[task].error);
        const cJSON *values = cJSON_GetArrayItem(factors, task % sweep->treatment_count);
        cJSON_ArrayForEach (factor, values) sk_csv_text(&csv, factor->valuestring);
        sk_csv_end_row(&csv);
    }
    cJSON_Delete(factors);
    return sk_csv_close(&csv, error);
}

/* A slow writer may rename an old view over a newer one, so each writer reads the runs' states again until
 * none has changed. */
bool sk_manifest_write(const sk_sweep *sweep, const char *folder, sk_error *error) {
    sk_task_state *states = SK_NEW(sk_task_state, sk_sweep_tasks(sweep));
    bool ok = true, changed = true;
    for (int pass = 0; ok && changed; pass++) {
        changed = !pass;
        for (int task = 0; task < sk_sweep_tasks(sweep); task++) {
            const sk_task_state now = sk_task_look(sweep, folder, task);
            changed |= now.status != states[task].status || now.generations != states[task].generations;
            states[task] = now;
        }
        if (changed) ok = write_rows(sweep, folder, states, error);
    }
    free(states);
    return ok;
}
