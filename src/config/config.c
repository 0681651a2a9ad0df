#include "config/dispersal.h"
#include "config/expand.h"
#include "config/map_files.h"
#include "config/measures.h"
#include "config/migrate.h"
#include "config/scenario.h"
#include "config/schedule.h"
#include "config/stored.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"

#include <string.h>

static bool mark_islands(const sk_reading *reading, const cJSON *override, int islands, bool *marked) {
    const cJSON *list = sk_json_get(override, "islands");
    if (!list || !cJSON_IsObject(sk_json_get(override, "set")) || cJSON_GetArraySize(override) != 2)
        return sk_reading_fail(reading, override,
                               "an override must be like {\"islands\": \"0-3\", \"set\": {...}}");
    return sk_islands_mark(reading, "overrides", list, islands, marked);
}

static int add_scenario(sk_config *config, sk_scenario *scenario) {
    config->scenarios =
        sk_resize(config->scenarios, (size_t)config->scenario_count + 1, sizeof(sk_scenario *));
    config->scenarios[config->scenario_count] = scenario;
    return config->scenario_count++;
}

/* The scenario that results from laying `changes` over scenario `base`. */
static int derive_scenario(sk_config *config, const sk_reading *reading, int base, const cJSON *changes) {
    const int errors_before = reading->error->count;
    const int index =
        add_scenario(config, sk_scenario_derive(reading, config->scenarios[base], changes, config->islands,
                                                "islands cannot differ in it"));
    const char *misfit = sk_scenario_misfit(config->scenarios[0], config->scenarios[index]);
    if (misfit && reading->error->count == errors_before)
        sk_reading_fail(reading, changes, "islands cannot differ in %s: their migrants' brains would not fit",
                        misfit);
    if (reading->error->count == errors_before &&
        !sk_measures_match(config->scenarios[0], config->scenarios[index]))
        sk_reading_fail(
            reading, changes,
            "islands cannot differ in the names of their measures, which are columns of one table");
    return index;
}

/* Each scenario holds a copy of the config. `values` counts the JSON values in all the copies so far. */
static bool has_room(const sk_config *config, const sk_reading *reading, const cJSON *override, int values) {
    if (config->scenario_count > SK_MOST_SCENARIOS)
        return sk_reading_fail(reading, override, "overrides make more than %d groups of islands",
                               SK_MOST_SCENARIOS);
    return values <= SK_MOST_CONFIG_VALUES ||
           sk_reading_fail(
               reading, override,
               "overrides make more than %d values, with a copy of the config for each group of islands",
               SK_MOST_CONFIG_VALUES);
}

/* Overrides apply in order, so a later one wins where they overlap. False if no more can be taken. */
static bool apply_override(sk_config *config, const sk_reading *reading, const cJSON *override, int *values) {
    bool room = true, *marked = SK_NEW(bool, config->islands);
    int *derived = SK_NEW(int, config->scenario_count); /* 0 until it is made */
    if (mark_islands(reading, override, config->islands, marked))
        for (const bool *at = marked;
             room && (at = memchr(at, true, (size_t)(marked + config->islands - at))); at++) {
            const int island = (int)(at - marked), base = config->scenario_of[island];
            if (!derived[base]) {
                *values += sk_json_values(config->scenarios[base]->given) + sk_json_values(override);
                room = has_room(config, reading, override, *values);
                if (room)
                    derived[base] = derive_scenario(config, reading, base, sk_json_get(override, "set"));
            }
            config->scenario_of[island] = derived[base];
        }
    free(marked);
    free(derived);
    return room && !sk_error_is_full(reading->error);
}

static void check_migration(const sk_config *config, const sk_reading *reading) {
    bool same = true;
    for (int s = 0; s < config->scenario_count; s++)
        for (int k = 0; k < config->scenarios[s]->kind_count; k++)
            same &= config->scenarios[s]->kinds[k].migration.delay == sk_config_delay(config);
    if (!same) sk_reading_fail(reading, NULL, "migration.delay must be the same for all kinds and islands");
    const char *misfit = NULL;
    for (int s = 1; s < config->scenario_count && !misfit; s++)
        misfit = sk_dispersal_misfit(config->scenarios[0], config->scenarios[s]);
    if (misfit) sk_reading_fail(reading, NULL, "islands cannot differ in %s", misfit);
    if (!reading->error->count) sk_dispersal_check_barriers(reading, config);
}

int sk_config_format(const cJSON *tree) {
    const cJSON *item = sk_json_get(tree, "format");
    uint64_t format;
    return item && item->valuestring && sk_parse_whole(item->valuestring, &format) && format
               ? (int)SK_MIN(format, INT32_MAX)
               : SK_FORMAT_VERSION;
}

static bool is_readable(const sk_reading *reading, cJSON *tree) {
    if (sk_config_format(tree) > SK_FORMAT_VERSION)
        return sk_reading_fail(reading, sk_json_get(tree, "format"),
                               "format is %d: a later version of Skerry wrote this config; use that version",
                               sk_config_format(tree));
    if (!sk_scenario_check_keys(reading, tree)) return false;
    return sk_json_values(tree) <= SK_MOST_CONFIG_VALUES ||
           sk_fail(reading->error, SK_BAD_INPUT,
                   "%s has more than %d values, the most that a config may have", reading->file,
                   SK_MOST_CONFIG_VALUES);
}

sk_config *sk_config_read(const cJSON *tree, const char *file, int islands, uint64_t seed, sk_error *error) {
    const sk_reading reading = {.file = file, .error = error};
    const int errors_before = error->count;
    cJSON *copy = sk_stored_reopen(tree);
    if (!is_readable(&reading, copy) || !sk_map_files_embed(&reading, copy)) {
        cJSON_Delete(copy);
        return NULL;
    }
    if (sk_config_format(copy) < SK_EXPANDED_FORMAT) sk_migrate_config(&reading, copy);
    sk_config *config = SK_NEW(sk_config, 1);
    sk_settings_default(&sk_run_settings, config);
    sk_settings_read(&reading, &sk_run_settings, copy, config);
    if (!config->islands) config->islands = islands;
    if (!config->seed) config->seed = seed;
    config->scenario_of = SK_NEW(int, config->islands);
    add_scenario(config, sk_scenario_read(&reading, copy, config->islands));
    const cJSON *overrides = config->overrides_json;
    int values = 0;
    for (const cJSON *item = sk_json_first(overrides); item; item = sk_json_next(overrides, item))
        if (!apply_override(config, &reading, item, &values)) break;
    check_migration(config, &reading);
    sk_idle idle = {0};
    for (int s = 0; s < config->scenario_count && error->count == errors_before; s++)
        sk_idle_note(&idle, config->scenarios[s]);
    if (error->count == errors_before) sk_schedule_read(&reading, config, &idle);
    sk_idle_refuse(&idle, &reading);
    if (error->count == errors_before) return config;
    sk_config_free(config);
    return NULL;
}

sk_config *sk_config_parse(const char *text, const char *file, sk_error *error) {
    cJSON *tree = sk_json_parse(text, strlen(text), file, error);
    sk_config *config = tree ? sk_config_read(tree, file, 1, 0, error) : NULL;
    cJSON_Delete(tree);
    return config;
}

void sk_config_free(sk_config *config) {
    if (!config) return;
    for (int i = 0; i < config->scenario_count; i++) sk_scenario_free(config->scenarios[i]);
    sk_schedule_free(&config->schedule);
    free(config->scenarios);
    free(config->scenario_of);
    cJSON_free(config->island_settings);
    free(config);
}

const char *sk_config_island_settings(sk_config *config) {
    if (config->island_settings) return config->island_settings;
    cJSON *groups = sk_config_expand_overrides(config);
    config->island_settings = cJSON_PrintUnformatted(groups);
    cJSON_Delete(groups);
    return config->island_settings;
}
