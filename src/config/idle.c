#include "config/idle.h"

#include "config/migrate.h"
#include "config/needs.h"
#include "config/part.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#define NOT_ITS_OWN "a kind that does not state its own; set it in the kind"

typedef struct {
    sk_idle *found;
    const sk_scenario *scenario;
} survey;

/* Only a newly typed setting is refused as idle. A setting that a run stored, or that stands in a file of an
 * old format, was accepted once and stays accepted. */
static bool is_newly_typed(const survey *s, const cJSON *item) {
    return sk_json_line(item) != SK_STORED_LINE &&
           (s->scenario->format >= SK_EXPANDED_FORMAT || !sk_json_line(item));
}

/* `needs` is NULL for a setting that is used. `kind` is NULL at the top. */
static void note(const survey *s, const sk_kind *kind, const char *key, const cJSON *item,
                 const char *needs) {
    if (needs && (!item || !is_newly_typed(s, item))) return;
    char *path = kind ? sk_format("kinds.%s.%s", kind->name, key) : sk_format("%s", key);
    cJSON *list = needs ? s->found->idle : s->found->used;
    if (!sk_json_get(list, path))
        cJSON_AddStringToObject(list, path, needs ? needs : "")->valueint = item ? sk_json_line(item) : 0;
    free(path);
}

/* Whether an item only states its default, which is never refused as idle. */
static bool is_default(const cJSON *item) {
    const sk_section **sections = sk_settings_of_a_kind();
    const sk_setting *setting = sk_setting_find(&sk_world_settings, item->string);
    for (const sk_section **s = sections; *s && !setting; s++) setting = sk_setting_find(*s, item->string);
    free(sections);
    const char *text = cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : item->valuestring;
    double usual, value;
    if (!setting || !setting->fallback || !text) return cJSON_IsNull(item);
    return !strcmp(text, setting->fallback) ||
           (sk_parse_real(text, &value) && sk_parse_real(setting->fallback, &usual) && value == usual);
}

static const char *lack_of(const survey *s, const sk_kind *kind, const char *key) {
    const char *needs = sk_setting_lacks(s->scenario, kind, key);
    const bool is_fitness =
        !strncmp(key, "fitness", strlen("fitness")) || !strcmp(key, "complexity_penalty_weight");
    return needs || !is_fitness || kind->fitness_counts ? needs : SK_FITNESS_NEEDS;
}

static const cJSON *item_of(const survey *s, int k) {
    const cJSON *list = s->scenario->kinds_json;
    return cJSON_IsArray(list) ? cJSON_GetArrayItem(list, k) : list;
}

static void note_shared(const survey *s, const cJSON *item) {
    const char *needs = NULL;
    bool overruled = false;
    for (int k = 0; k < s->scenario->kind_count; k++) {
        const sk_kind *kind = &s->scenario->kinds[k];
        if (!sk_kind_thinks(kind)) continue;
        const char *lack = lack_of(s, kind, item->string);
        const cJSON *own = sk_json_get(item_of(s, k), item->string);
        if (!lack && (!own || sk_json_same(own, item))) {
            note(s, NULL, item->string, item, NULL);
            return;
        }
        overruled |= !lack;
        if (!needs) needs = lack;
    }
    const bool asks_for_a_change =
        overruled && !sk_json_line(item); /* as --set does, even with the default */
    if (asks_for_a_change || !is_default(item))
        note(s, NULL, item->string, item, overruled ? NOT_ITS_OWN : needs);
}

static void note_kind(const survey *s, int k) {
    const sk_kind *kind = &s->scenario->kinds[k];
    for (const cJSON *item = item_of(s, k)->child; item; item = item->next) {
        const char *needs = lack_of(s, kind, item->string);
        if (!needs || !is_default(item)) note(s, kind, item->string, item, needs);
    }
    const cJSON *item = sk_json_first(kind->senses_json);
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count;
         sense++, item = sk_json_next(kind->senses_json, item))
        if (sense->lacks_walls || !strcmp(sk_sense_names[sense->sense], "walls"))
            note(s, kind, "senses.walls", item,
                 sense->lacks_walls
                     ? "the boundary_mode clamp: a torus has no walls, so it would always read 0"
                     : NULL);
    const cJSON *own = sk_json_get(kind->migration_json, "count");
    const char *usual = sk_setting_find(&sk_migration_settings, "count")->fallback;
    if (sk_kind_thinks(kind) && strcmp(sk_word_real(kind->migration.count).text, usual) != 0)
        note(s, own ? kind : NULL, "migration.count",
             own ? own : sk_json_get(s->scenario->migration_json, "count"),
             kind->migration.rate > 0 ? "a migration that has no rate" : NULL);
}

static void note_shorthand(const survey *s) {
    static const struct {
        const char *key, *own;
        int kind;
        bool of_meal;
    } meanings[] = {{"predator_count", "count", 0, false},
                    {"prey_count", "count", 1, false},
                    {"food_count", "count", 2, false},
                    {"predator_speed", "speed", 0, false},
                    {"prey_speed", "speed", 1, false},
                    {"food_respawn_rate", "respawn_rate", 2, false},
                    {"attack_range", "reach", 0, true},
                    {"food_pickup_range", "reach", 1, true},
                    {"energy_gain_from_kill", "energy", 0, true},
                    {"energy_gain_from_food", "energy", 1, true}};
    for (int i = 0; i < SK_COUNT(meanings); i++) {
        const cJSON *item = sk_json_get(s->scenario->tree, meanings[i].key),
                    *owner = item_of(s, meanings[i].kind);
        const cJSON *own = sk_json_get(
            meanings[i].of_meal ? sk_json_first(sk_json_get(owner, "diet")) : owner, meanings[i].own);
        if (!item) continue;
        const bool used =
            own && sk_json_line(own) == SK_STORED_LINE && (sk_json_same(own, item) || !cJSON_IsRaw(item));
        note(s, NULL, meanings[i].key, item, used ? NULL : NOT_ITS_OWN);
    }
}

void sk_idle_note(sk_idle *found, const sk_scenario *scenario) {
    if (!found->idle) *found = (sk_idle){cJSON_CreateObject(), cJSON_CreateObject()};
    const survey s = {found, scenario};
    for (const cJSON *item = scenario->tree->child; item; item = item->next) {
        if (sk_setting_find(&sk_life_settings, item->string) ||
            sk_setting_find(&sk_neat_settings, item->string))
            note_shared(&s, item);
        if (!strcmp(item->string, "stop_on_extinction") && scenario->stop_on_extinction)
            note(&s, NULL, item->string, item,
                 sk_scenario_persists(scenario) ? "a world that does not persist" : NULL);
    }
    for (int k = 0; k < scenario->kind_count; k++) note_kind(&s, k);
    if (scenario->has_classic_kinds) note_shorthand(&s);
}

void sk_idle_refuse(sk_idle *found, const sk_reading *reading) {
    for (const cJSON *item = found->idle ? found->idle->child : NULL; item; item = item->next)
        if (!sk_json_get(found->used, item->string))
            sk_reading_fail(reading, item, "%s goes only with %s", item->string, item->valuestring);
    cJSON_Delete(found->idle);
    cJSON_Delete(found->used);
    *found = (sk_idle){0};
}
