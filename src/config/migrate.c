#include "config/migrate.h"

#include "config/migration.h"
#include "config/settings.h"

/* Stored runs depend on these rows, so none is ever changed or taken out. */
static const sk_preset format_2[] = {
    {&sk_world_settings, "stop_on_extinction", "true"},
    {&sk_world_settings, "birth_interval", "0"},
    {&sk_life_settings, "sensors", "polar"},
    {&sk_life_settings, "fitness_survival_weight", "1"},
    {&sk_neat_settings, "disable_inherit_rate", "0.75"},
    {&sk_neat_settings, "species_share", "mean"},
    {&sk_kind_settings, "motion", "direct"},
    {&sk_spawning_settings, "spawn_min_energy", "0"},
    {&sk_spawning_settings, "spawn_cost", "0"},
    {&sk_spawning_settings, "child_energy", "initial"},
    {&sk_spawning_settings, "spawn_across_zones", "true"},
    {&sk_persistence_settings, "rank_by", "total"},
    {&sk_persistence_settings, "room_for_migrants", "false"},
    {&sk_trait_settings, "step", "1"},
    {0},
};

const sk_preset *sk_migrate_defaults(int format) {
    return format < SK_EXPANDED_FORMAT ? format_2 : NULL;
}

/* Formats 1 and 2 had no `format` key, but wrote every setting of the top. No person types all of these keys.
 */
bool sk_migrate_is_old(const cJSON *tree) {
    static const char *const always[] = {"archive_interval", "diversity_interval",     "tick_log_enabled",
                                         "hall_interval",    "mutation_floor",         "add_connection_tries",
                                         "split_bias_links", "elite_min_species_size", "normalise_distance"};
    for (int i = 0; i < SK_COUNT(always); i++)
        if (!sk_json_get(tree, always[i])) return false;
    return !sk_json_get(tree, "format") && !sk_json_get(tree, "typed");
}

/* Writes `migration` out in full. The old formats laid overrides and schedules over a complete one, so a
 * `rate` in them changed no other default. */
void sk_migrate_config(const sk_reading *reading, cJSON *tree) {
    const int errors_before = reading->error->count;
    const cJSON *given = sk_json_get(tree, "migration");
    if (given && !cJSON_IsObject(given)) return;
    sk_migration migration = {0};
    sk_settings_default(&sk_migration_settings, &migration);
    sk_migration_read(reading, given, true, &migration);
    if (reading->error->count > errors_before) return;
    cJSON *complete = cJSON_CreateObject();
    sk_settings_write(&sk_migration_settings, &migration, complete);
    if (!given) given = cJSON_AddObjectToObject(tree, "migration");
    for (const cJSON *item = complete->child; item; item = item->next)
        if (!sk_json_get(given, item->string))
            sk_json_put((cJSON *)given, item->string, sk_json_as_stored(cJSON_Duplicate(item, true)));
    cJSON_Delete(complete);
}
