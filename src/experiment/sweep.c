#include "experiment/sweep.h"

#include "config/dotted.h"
#include "config/migrate.h"
#include "config/stored.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"
#include "io/files.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 200 };

typedef struct {
    int format, islands;
    const char *from;
    const cJSON *config, *seeds, *set, *treatments, *grid;
} contents;

/* clang-format off */
static const sk_setting keys[] = {
    {"format", offsetof(contents, format), SK_INT, "3", 1, SK_FORMAT_VERSION, 0, "The format whose defaults its config takes", NULL},
    {"islands", offsetof(contents, islands), SK_INT, NULL, 1, SK_MOST_ISLANDS, SK_REQUIRED, "Islands in each run", NULL},
    {"config", offsetof(contents, config), SK_NESTED, NULL, 0, 0, 0, "The config that treatments change", NULL},
    {"from", offsetof(contents, from), SK_TEXT, NULL, 0, 4000, 0, "The run that all start from", NULL},
    {"seeds", offsetof(contents, seeds), SK_NESTED, NULL, 0, 0, SK_REQUIRED, "The seeds that all treatments share", NULL},
    {"set", offsetof(contents, set), SK_NESTED, NULL, 0, 0, 0, "Settings for all treatments", NULL},
    {"treatments", offsetof(contents, treatments), SK_NESTED, NULL, 0, 0, 0, "Settings, by a treatment's name", NULL},
    {"grid", offsetof(contents, grid), SK_NESTED, NULL, 0, 0, 0, "Values to cross, by setting", NULL},
};
/* clang-format on */
static const sk_section section = {"A sweep", keys, SK_COUNT(keys)};

/* A config named by its path is checked under its own name, and then takes the path's place. */
static bool write_config_in(cJSON *tree, const char *path, sk_error *error) {
    const char *name = cJSON_GetStringValue(sk_json_get(tree, "config"));
    if (!name) return true;
    const sk_path file = sk_path_in(*name == '/' ? "" : sk_path_folder(path).text, name);
    cJSON *config = sk_json_load(file.text, error);
    if (!config) return false;
    cJSON_ReplaceItemInObjectCaseSensitive(tree, "config", config);
    sk_config_free(sk_config_read(config, file.text, SK_MOST_ISLANDS, 1, error));
    return !error->count;
}

/* The path becomes absolute, since the sweep is copied into its folder. */
static void write_origin_in(cJSON *tree, const char *path) {
    const char *name = cJSON_GetStringValue(sk_json_get(tree, "from"));
    char *folder = name && *name && *name != '/'
                       ? realpath(sk_path_in(sk_path_folder(path).text, ".").text, NULL)
                       : NULL;
    if (folder)
        cJSON_ReplaceItemInObjectCaseSensitive(tree, "from",
                                               cJSON_CreateString(sk_path_in(folder, name).text));
    free(folder);
}

/* Calls `holds` for each entry of a folder, until it is true. */
static bool any_entry(const char *folder, bool (*holds)(const char *path)) {
    DIR *entries = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; entries && !found && (entry = readdir(entries));)
        found = *entry->d_name != '.' && holds(sk_path_in(folder, entry->d_name).text);
    if (entries) closedir(entries);
    return found;
}

static bool is_old_run(const char *folder) {
    sk_error ignored = {0};
    cJSON *config = sk_json_load(sk_path_in(folder, "config.json").text, &ignored);
    cJSON *typed = config ? sk_stored_reopen(config) : NULL;
    const bool old = sk_config_format(typed) < SK_EXPANDED_FORMAT;
    cJSON_Delete(typed);
    cJSON_Delete(config);
    sk_error_clear(&ignored);
    return old;
}

static bool has_old_run(const char *treatment) {
    return any_entry(treatment, is_old_run);
}

void sk_sweep_explain_failure(const sk_sweep *sweep, const char *path, const char *folder, sk_error *error) {
    if (sweep->tree && sk_config_format(sweep->tree) >= SK_EXPANDED_FORMAT && any_entry(folder, has_old_run))
        sk_fail(error, SK_BAD_INPUT, "%s " SK_OLD_DEFAULTS_HINT " %s", folder, path);
}

/* Adds `format` to a sweep that has none. Formats 1 and 2 left it out of the copy in a sweep's folder, so
 * there it is told from the runs' configs. Returns true if those show an old format. */
static bool write_format_in(cJSON *tree, const char *path) {
    if (!cJSON_IsObject(tree) || sk_json_get(tree, "format")) return false;
    const sk_path folder = sk_path_in(sk_path_folder(path).text, ".");
    const bool old = !strcmp(basename(path), "sweep.json") &&
                     sk_file_exists(sk_path_in(folder.text, "manifest.csv").text) &&
                     any_entry(folder.text, has_old_run);
    cJSON_AddItemToObject(tree, "format", sk_json_whole(old ? 2 : SK_FORMAT_VERSION));
    return old;
}

/* A number N stands for the list from 1 to N. */
static bool write_seeds_in(const sk_reading *reading, cJSON *tree) {
    const cJSON *item = sk_json_get(tree, "seeds");
    uint64_t count;
    if (!item || cJSON_IsArray(item)) return true;
    if (!cJSON_IsRaw(item) || !sk_parse_whole(item->valuestring, &count) || !count || count > SK_MOST_TASKS)
        return sk_reading_fail(reading, item, "seeds must be a list, or a number from 1 to %d",
                               SK_MOST_TASKS);
    cJSON *list = cJSON_CreateArray();
    for (uint64_t seed = 1; seed <= count; seed++) cJSON_AddItemToArray(list, sk_json_whole(seed));
    return cJSON_ReplaceItemInObjectCaseSensitive(tree, "seeds", list);
}

static int by_value(const void *left, const void *right) {
    return SK_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void read_seeds(const sk_reading *reading, const cJSON *list, sk_sweep *sweep) {
    sweep->seeds = SK_NEW(uint64_t, cJSON_GetArraySize(list));
    if (!list->child) sk_reading_fail(reading, list, "seeds is empty");
    for (const cJSON *item = list->child; item; item = item->next) {
        uint64_t *seed = &sweep->seeds[sweep->seed_count++];
        if (item->valuestring && sk_parse_whole(item->valuestring, seed) && *seed) continue;
        sk_reading_fail(reading, item, "seeds must be whole numbers from 1 to 2^64 - 1");
        return;
    }
    uint64_t *sorted = sk_copy(sweep->seeds, (size_t)sweep->seed_count * sizeof *sorted);
    qsort(sorted, (size_t)sweep->seed_count, sizeof *sorted, by_value);
    for (int i = 1; i < sweep->seed_count; i++)
        if (sorted[i] == sorted[i - 1])
            sk_reading_fail(reading, list, "seeds lists %llu twice", (unsigned long long)sorted[i]);
    free(sorted);
}

/* Whatever lies beyond ASCII counts as a letter. */
static bool is_letter_or_digit(char c) {
    return !isascii(c) || isalnum(c);
}

static bool fits_a_name(char c) {
    return is_letter_or_digit(c) || strchr("_-.=+", c);
}

static void check_name(const sk_reading *reading, const cJSON *item, const sk_sweep *sweep,
                       const char *name) {
    bool fits = (is_letter_or_digit(*name) || *name == '_') && strlen(name) <= LONGEST_NAME &&
                strcasecmp(name, "sweep.json") != 0 && strcasecmp(name, "manifest.csv") != 0;
    for (const char *c = name; *c; c++) fits &= fits_a_name(*c);
    if (!fits)
        sk_reading_fail(reading, item,
                        "\"%.60s\" cannot name a treatment's folder; use up to %d letters, digits and _-.=+, "
                        "and start with a letter or digit",
                        name, LONGEST_NAME);
    for (int i = 0; i < sweep->treatment_count; i++)
        if (!strcasecmp(sweep->treatments[i].name, name))
            sk_reading_fail(reading, item, "two treatments would be called %s", name);
}

static void lay_over(const sk_reading *reading, cJSON *tree, const cJSON *changes) {
    for (const cJSON *item = changes ? changes->child : NULL; item; item = item->next) {
        if (!strcmp(item->string, "seed"))
            sk_reading_fail(reading, item, "seed cannot be set here; seeds lists them");
        sk_dotted_set(tree, item->string, cJSON_Duplicate(item, true), reading->error);
    }
}

static void add_treatment(const sk_reading *reading, const contents *file, const char *name,
                          const cJSON *changes, sk_sweep *sweep) {
    check_name(reading, changes, sweep, name);
    cJSON *tree = file->config ? sk_stored_reopen(file->config) : cJSON_CreateObject();
    if (file->format < SK_EXPANDED_FORMAT) sk_json_put(tree, "format", sk_json_whole((uint64_t)file->format));
    sk_dotted_set(tree, "islands", sk_json_real(file->islands), reading->error);
    lay_over(reading, tree, file->set);
    lay_over(reading, tree, changes);
    sk_config *config = sk_config_read(tree, reading->file, 0, 1, reading->error);
    if (config && (!config->max_generations || !config->islands))
        sk_reading_fail(reading, changes, "%s of %s is 0, but a sweep must fix it",
                        config->islands ? "max_generations" : "islands", name);
    sweep->treatments =
        sk_resize(sweep->treatments, (size_t)sweep->treatment_count + 1, sizeof(sk_treatment));
    sweep->treatments[sweep->treatment_count++] =
        (sk_treatment){sk_copy_text(name), cJSON_Duplicate(changes, true), tree, config};
}

/* Crosses the changes so far with `axis` and those after it. The last axis varies fastest. */
static void cross(const sk_reading *reading, const contents *file, const char *name, const cJSON *changes,
                  const cJSON *axis, sk_sweep *sweep) {
    if (!axis) add_treatment(reading, file, *name ? name : "baseline", changes, sweep);
    for (const cJSON *value = axis ? sk_json_first(axis) : NULL; value && !reading->error->count;
         value = sk_json_next(axis, value)) {
        char *text = value->valuestring ? sk_copy_text(value->valuestring) : cJSON_PrintUnformatted(value);
        char *longer = sk_format("%s%s%s=%s", name, *name ? "+" : "", axis->string, text);
        for (char *c = longer + strlen(name); *c; c++)
            if (!fits_a_name(*c)) *c = '_';
        cJSON *more = cJSON_Duplicate(changes, true);
        cJSON_DeleteItemFromObjectCaseSensitive(more, axis->string);
        cJSON_AddItemToObject(more, axis->string, cJSON_Duplicate(value, true));
        cross(reading, file, longer, more, axis->next, sweep);
        cJSON_Delete(more);
        free(longer);
        free(text);
    }
}

static bool check_shapes(const sk_reading *reading, const contents *file, int seeds) {
    const cJSON *const objects[] = {file->config, file->set, file->treatments, file->grid};
    for (int i = 0; i < SK_COUNT(objects); i++)
        if (objects[i] && !cJSON_IsObject(objects[i]))
            return sk_reading_fail(reading, objects[i], "%s must be an object, not a list",
                                   objects[i]->string);
    const cJSON *item;
    double count = SK_MAX(cJSON_GetArraySize(file->treatments), 1);
    cJSON_ArrayForEach (item, file->treatments)
        if (!cJSON_IsObject(item))
            sk_reading_fail(reading, item, "treatments.%.60s must be an object of settings", item->string);
    cJSON_ArrayForEach (item, file->grid) {
        if (!sk_json_first(item)) sk_reading_fail(reading, item, "grid.%.60s has no values", item->string);
        if (cJSON_IsArray(item)) count *= cJSON_GetArraySize(item);
    }
    if (count > SK_MOST_TREATMENTS || count * seeds > SK_MOST_TASKS ||
        cJSON_GetArraySize(file->grid) > LONGEST_NAME)
        sk_reading_fail(reading, NULL,
                        "the sweep has %g treatments and %g runs, but may have at most %d and %d", count,
                        count * seeds, SK_MOST_TREATMENTS, SK_MOST_TASKS);
    return !reading->error->count;
}

bool sk_sweep_load(sk_sweep *sweep, const char *path, sk_error *error) {
    const sk_reading reading = {.file = path, .error = error};
    contents file = {0};
    *sweep = (sk_sweep){.tree = sk_json_load(path, error)};
    if (!sweep->tree || !write_config_in(sweep->tree, path, error) || !write_seeds_in(&reading, sweep->tree))
        return false;
    write_origin_in(sweep->tree, path);
    sweep->migrated = write_format_in(sweep->tree, path);
    sk_settings_load(&reading, &section, sweep->tree, &file);
    if ((sweep->from = file.from) && !file.config)
        sk_reading_fail(&reading, NULL, "from needs a config, such as the config.json in that run's folder");
    if (error->count || !file.seeds) return false;
    read_seeds(&reading, file.seeds, sweep);
    if (!check_shapes(&reading, &file, sweep->seed_count)) return false;
    const cJSON *axes = file.grid ? file.grid->child : NULL, *named;
    cJSON_ArrayForEach (named, file.treatments) cross(&reading, &file, named->string, named, axes, sweep);
    if (!cJSON_GetArraySize(file.treatments)) {
        cJSON *nothing = cJSON_CreateObject();
        nothing->valueint = 1; /* its line, for messages */
        cross(&reading, &file, "", nothing, axes, sweep);
        cJSON_Delete(nothing);
    }
    return !error->count;
}

void sk_sweep_free(sk_sweep *sweep) {
    for (int i = 0; i < sweep->treatment_count; i++) {
        sk_treatment *treatment = &sweep->treatments[i];
        free(treatment->name);
        cJSON_Delete(treatment->changes);
        cJSON_Delete(treatment->tree);
        sk_config_free(treatment->config);
    }
    free(sweep->treatments);
    free(sweep->seeds);
    cJSON_Delete(sweep->tree);
    *sweep = (sk_sweep){0};
}
