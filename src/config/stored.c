#include "config/stored.h"

#include "config/classic.h"
#include "config/dotted.h"
#include "config/expand.h"
#include "config/map_files.h"
#include "config/migrate.h"
#include "config/scenario.h"
#include "config/schedule.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"

#include <string.h>
#include <strings.h>

enum { WAYPOINTS_COMPARED = 8 };

static bool is_named(const cJSON *item, const char *key) {
    return !strcmp(item->string, key);
}

/* Whether a number or a choice was typed another way, such as 50.0, "50" or "Wrap". */
static bool is_spelt_otherwise(const cJSON *item, const cJSON *twin) {
    double x, y;
    if (!item->valuestring || !twin->valuestring) return false;
    if (!cJSON_IsRaw(twin)) return !strcasecmp(item->valuestring, twin->valuestring);
    return sk_parse_real(item->valuestring, &x) && sk_parse_real(twin->valuestring, &y) && x == y;
}

/* Spells the values of `typed` as `resolved` does, so that files which mean the same are stored alike. */
static void respell(cJSON *typed, const cJSON *resolved) {
    const cJSON *twin = resolved->child;
    for (cJSON *item = typed->child, *next; item; item = next, twin = twin ? twin->next : NULL) {
        next = item->next;
        if (cJSON_IsObject(typed)) twin = sk_json_get(resolved, item->string);
        if (twin && item->child && item->type == twin->type)
            respell(item, twin);
        else if (twin && cJSON_IsObject(typed) && is_spelt_otherwise(item, twin))
            sk_json_put(typed, twin->string, cJSON_Duplicate(twin, true));
    }
}

cJSON *sk_config_typed(const sk_config *config) {
    cJSON *typed = cJSON_Duplicate(config->scenarios[0]->given, true);
    if (config->schedule_json) sk_json_put(typed, "schedule", cJSON_Duplicate(config->schedule_json, true));
    if (config->overrides_json)
        sk_json_put(typed, "overrides", cJSON_Duplicate(config->overrides_json, true));
    return typed;
}

static cJSON *expand(const sk_config *config) {
    cJSON *tree = cJSON_CreateObject(), *world = sk_scenario_expand(config->scenarios[0]);
    sk_settings_write(&sk_run_settings, config, tree);
    sk_json_put(tree, "format", sk_json_whole(SK_FORMAT_VERSION));
    cJSON_DeleteItemFromObjectCaseSensitive(tree, "typed");
    for (const cJSON *item = world->child; item; item = item->next)
        cJSON_AddItemToObject(tree, item->string, cJSON_Duplicate(item, true));
    cJSON_Delete(world);
    return tree;
}

cJSON *sk_config_tree(const sk_config *config) {
    cJSON *tree = expand(config), *typed = sk_config_typed(config);
    respell(typed, tree);
    sk_map_files_abridge(typed);
    char *text = cJSON_PrintUnformatted(typed);
    cJSON_AddStringToObject(tree, "typed", text);
    cJSON_free(text);
    cJSON_Delete(typed);
    return tree;
}

char *sk_config_text(const sk_config *config) {
    cJSON *tree = sk_config_tree(config);
    char *text = sk_json_print(tree);
    cJSON_Delete(tree);
    return text;
}

/* Any errors are met again when the config is read. */
static cJSON *resolve(const cJSON *typed) {
    sk_error ignored = {0};
    sk_scenario *scenario =
        sk_scenario_read(&(sk_reading){.file = "", .error = &ignored}, cJSON_Duplicate(typed, true), 1);
    cJSON *resolved = sk_scenario_expand(scenario);
    for (const char *const *key = SK_CHOICES("schedule", "overrides"); *key; key++)
        if (sk_json_get(typed, *key))
            sk_json_put(resolved, *key, cJSON_Duplicate(sk_json_get(typed, *key), true));
    sk_scenario_free(scenario);
    sk_error_clear(&ignored);
    return resolved;
}

/* Carries edits by hand from `stored` into `typed`. `was` is what `typed` resolved to at first, and `is`,
 * which may be NULL, what it resolves to after the edits at the top. An edit is a value that neither has, or
 * a missing key that `was` has. */
static void take_edits(cJSON *typed, const cJSON *stored, const cJSON *was, const cJSON *is) {
    for (const cJSON *item = stored->child; item; item = item->next) {
        const cJSON *before = sk_json_get(was, item->string), *now = sk_json_get(is, item->string);
        if (sk_json_same(item, before) || sk_json_same(item, now) || is_named(item, "typed") ||
            is_named(item, "format") || (is_named(item, "kinds") && cJSON_IsArray(before)))
            continue;
        if (is_named(item, "migration") && cJSON_IsObject(item) && cJSON_IsObject(before)) {
            if (!cJSON_IsObject(sk_json_get(typed, "migration")))
                sk_json_put(typed, "migration", cJSON_CreateObject());
            take_edits(sk_json_get(typed, "migration"), item, before, now);
        } else {
            sk_json_put(typed, item->string, cJSON_Duplicate(item, true));
        }
    }
    for (const cJSON *item = was->child; item; item = item->next)
        if (!sk_json_get(stored, item->string)) cJSON_DeleteItemFromObjectCaseSensitive(typed, item->string);
}

static const cJSON *kind_named(const cJSON *kinds, const cJSON *name) {
    for (const cJSON *kind = sk_json_first(kinds); kind; kind = sk_json_next(kinds, kind))
        if (name && sk_json_get(kind, "name") && sk_json_same(sk_json_get(kind, "name"), name)) return kind;
    return NULL;
}

static bool have_same_names(const cJSON *kinds, const cJSON *others) {
    const cJSON *kind = sk_json_first(kinds), *other = sk_json_first(others);
    for (; kind && other; kind = sk_json_next(kinds, kind), other = sk_json_next(others, other))
        if (!sk_json_same(sk_json_get(kind, "name"), sk_json_get(other, "name"))) return false;
    return !kind && !other;
}

/* The object in `typed` that adjusts a classic kind, which this makes if need be. */
static cJSON *classic_kind(cJSON *typed, const char *name) {
    if (!cJSON_IsObject(sk_json_get(typed, "kinds"))) sk_json_put(typed, "kinds", cJSON_CreateObject());
    cJSON *kinds = sk_json_get(typed, "kinds");
    if (!cJSON_IsObject(sk_json_get(kinds, name))) sk_json_put(kinds, name, cJSON_CreateObject());
    return sk_json_get(kinds, name);
}

static void take_classic_edits(cJSON *typed, const cJSON *stored, const cJSON *was, const cJSON *is) {
    for (const cJSON *kind = sk_json_first(stored); kind; kind = sk_json_next(stored, kind)) {
        const cJSON *name = sk_json_get(kind, "name"), *before = kind_named(was, name);
        if (before && !sk_json_same(kind, before))
            take_edits(classic_kind(typed, name->valuestring), kind, before, kind_named(is, name));
    }
}

/* Kinds that were added, or that the shorthand made, have nothing typed. They keep all of their settings, but
 * for those that they took from the top. */
static cJSON *edited_kinds(const cJSON *typed, const cJSON *stored, const cJSON *was, const cJSON *is) {
    cJSON *list = cJSON_CreateArray();
    for (const cJSON *kind = sk_json_first(stored); kind; kind = sk_json_next(stored, kind)) {
        const cJSON *name = sk_json_get(kind, "name"), *before = kind_named(sk_json_get(was, "kinds"), name);
        const cJSON *own = before ? kind_named(sk_json_get(typed, "kinds"), name) : NULL;
        cJSON *copy = cJSON_Duplicate(own ? own : kind, true);
        if (own) take_edits(copy, kind, before, kind_named(sk_json_get(is, "kinds"), name));
        for (const cJSON *item = own || !cJSON_IsObject(kind) ? NULL : kind->child; item; item = item->next)
            if (sk_json_same(item, sk_json_get(was, item->string)))
                cJSON_DeleteItemFromObjectCaseSensitive(copy, item->string);
        cJSON_AddItemToArray(list, copy);
    }
    return list;
}

/* The shorthand also sets defaults at the top, which a list of kinds would lose. */
static void leave_shorthand(cJSON *typed, const cJSON *stored) {
    for (int i = 0; i < sk_classic_settings.count; i++)
        cJSON_DeleteItemFromObjectCaseSensitive(typed, sk_classic_settings.settings[i].name);
    for (const cJSON *item = stored->child; item; item = item->next)
        if (!sk_json_get(typed, item->string) && (sk_setting_find(&sk_life_settings, item->string) ||
                                                  sk_setting_find(&sk_neat_settings, item->string)))
            sk_json_put(typed, item->string, sk_json_as_stored(cJSON_Duplicate(item, true)));
}

static void take_all_edits(cJSON *typed, const cJSON *stored) {
    cJSON *was = resolve(typed);
    take_edits(typed, stored, was, NULL);
    const cJSON *kinds = sk_json_get(stored, "kinds"), *kinds_before = sk_json_get(was, "kinds");
    if (kinds && !sk_json_same(kinds, kinds_before)) {
        cJSON *is = resolve(typed);
        const bool classic = sk_classic_is_meant(typed);
        if (sk_classic_is_meant(stored)) {
            sk_json_put(typed, "kinds", cJSON_Duplicate(kinds, true));
        } else if (classic && have_same_names(kinds, kinds_before)) {
            take_classic_edits(typed, kinds, kinds_before, sk_json_get(is, "kinds"));
        } else {
            sk_json_put(typed, "kinds", edited_kinds(typed, kinds, was, is));
            if (classic) leave_shorthand(typed, stored);
        }
        cJSON_Delete(is);
    }
    cJSON_Delete(was);
}

cJSON *sk_stored_reopen(const cJSON *tree) {
    const char *text = cJSON_GetStringValue(sk_json_get(tree, "typed"));
    const cJSON *format = sk_json_get(tree, "format");
    cJSON *ours = sk_json_whole(SK_FORMAT_VERSION);
    sk_error ignored = {0};
    cJSON *typed = text && (!format || sk_json_same(format, ours))
                       ? sk_json_parse(text, strlen(text), "", &ignored)
                       : NULL;
    sk_error_clear(&ignored);
    cJSON_Delete(ours);
    if (cJSON_IsObject(typed)) {
        sk_map_files_restore(typed, tree);
        take_all_edits(sk_json_as_stored(typed), tree);
        return typed;
    }
    cJSON_Delete(typed);
    cJSON *copy = cJSON_Duplicate(tree, true);
    if (sk_migrate_is_old(copy)) sk_json_put(copy, "format", sk_json_whole(2));
    return copy;
}

static const char *first_unmatched(const cJSON *flat, const cJSON *other) {
    for (const cJSON *item = flat->child; item; item = item->next) {
        const sk_setting *setting = sk_setting_find(&sk_run_settings, item->string);
        const char *dot = strrchr(item->string, '.');
        if (!setting) setting = sk_setting_find(&sk_life_settings, dot ? dot + 1 : item->string);
        if (setting && setting->flags & SK_HARMLESS) continue;
        const cJSON *twin = sk_json_get(other, item->string);
        if (!twin || strcmp(twin->valuestring, item->valuestring) != 0) return item->string;
    }
    return NULL;
}

/* A new string with the first dotted key that differs and changes results, or NULL. Frees both trees. */
static char *first_difference(cJSON *before, cJSON *after) {
    cJSON *a = sk_dotted_flatten(before), *b = sk_dotted_flatten(after);
    const char *path = first_unmatched(b, a);
    if (!path) path = first_unmatched(a, b);
    char *name = path ? sk_copy_text(path) : NULL;
    cJSON *const trees[] = {a, b, before, after};
    for (int i = 0; i < SK_COUNT(trees); i++) cJSON_Delete(trees[i]);
    return name;
}

static char *first_change_at(const sk_config *before, const sk_config *after, int island, int generation) {
    sk_scheduled held[2] = {0};
    char *name = first_difference(sk_scenario_expand(sk_schedule_at(before, island, generation, &held[0])),
                                  sk_scenario_expand(sk_schedule_at(after, island, generation, &held[1])));
    sk_scheduled_free(&held[0]);
    sk_scheduled_free(&held[1]);
    return name;
}

/* Configs that start alike may part later: a kind that states a value does not follow a change at the top. */
char *sk_config_first_change(const sk_config *before, const sk_config *after) {
    char *name = first_difference(expand(before), expand(after));
    if (name || sk_json_same(before->scenarios[0]->given, after->scenarios[0]->given)) return name;
    for (int s = 1; !name && s < before->scenario_count; s++)
        name = first_difference(sk_scenario_expand(before->scenarios[s]),
                                sk_scenario_expand(after->scenarios[s]));
    for (const sk_change *change = before->schedule.changes;
         change < before->schedule.changes + before->schedule.count; change++) {
        int island = 0;
        while (change->islands && !change->islands[island] && island < before->islands - 1) island++;
        for (int w = 0; !name && w < SK_MIN(change->count, WAYPOINTS_COMPARED); w++)
            name = first_change_at(before, after, island, change->waypoints[w].generation);
    }
    return name;
}
