#include "config/expand.h"

#include "config/descriptors.h"
#include "config/maps.h"
#include "config/needs.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/scenario.h"
#include "config/task.h"
#include "config/traits.h"
#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <string.h>

static void drop(cJSON *object, const char *key) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
}

static cJSON *add_item(cJSON *owner, const char *list, const sk_section *section, const void *source) {
    cJSON *item = cJSON_CreateObject();
    sk_settings_write(section, source, item);
    cJSON_AddItemToArray(sk_json_get(owner, list), item);
    return item;
}

/* Puts a list of one in place of a lone value, and each item as `convert` gives it. */
static void retype(cJSON *object, const char *key, cJSON *(*convert)(const char *text)) {
    const cJSON *given = sk_json_get(object, key);
    if (!given) return;
    cJSON *list = cJSON_CreateArray();
    for (const cJSON *item = sk_json_first(given); item; item = sk_json_next(given, item))
        cJSON_AddItemToArray(list, convert(item->valuestring ? item->valuestring : ""));
    sk_json_put(object, key, list);
}

static cJSON *as_number(const char *text) {
    double value = 0;
    sk_parse_real(text, &value);
    return sk_json_real(value);
}

static cJSON *as_name(const char *text) {
    return cJSON_CreateString(text);
}

static cJSON *as_choice(const char *text) {
    cJSON *choice = cJSON_CreateString(text);
    for (char *c = choice->valuestring; *c; c++) *c = (char)tolower((unsigned char)*c);
    return choice;
}

static void retype_layers(cJSON *owner) {
    retype(owner, "layers", as_number);
    retype(owner, "activations", as_choice);
}

static void add_senses(cJSON *object, const sk_kind *kind) {
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++) {
        const sk_part *part = sk_sense_part(sense);
        cJSON *item = add_item(object, "senses", &sk_sense_settings, sense);
        if (part->settings) sk_settings_write(part->settings, sense->own, item);
        retype(item, "values", as_number);
        if (!sense->kind_name) drop(item, "corpses");
        if (sk_sense_can_teach(kind, sense)) continue;
        drop(item, "turn_reward");
        drop(item, "move_reward");
    }
}

/* Puts the measures that `list` declares in its place, as the kind read them. */
static void add_measures(cJSON *object, const cJSON *list, const sk_kind *kind) {
    if (kind->is_bodiless) { /* it has only their names */
        retype(object, "measures", as_name);
        return;
    }
    if (list) sk_json_put(object, "measures", cJSON_CreateArray());
    for (const sk_measure *measure = kind->measures; measure < kind->measures + kind->measure_count;
         measure++)
        for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item))
            if (item == measure->item) add_item(object, "measures", &sk_measure_settings, measure);
}

/* Adds an item without the settings that a trait sets. `fields` is the part of the kind that the section
 * fills. */
static cJSON *add_uninherited(cJSON *owner, const char *list, const sk_section *section, const sk_kind *kind,
                              const void *fields) {
    cJSON *item = add_item(owner, list, section, fields);
    for (const sk_setting *s = section->settings; s < section->settings + section->count; s++)
        if (sk_kind_effect(kind, (const char *)fields + s->offset)) drop(item, s->name);
    return item;
}

static void add_lists(cJSON *object, const sk_kind *kind) {
    const sk_form *form = &kind->neat.form;
    for (const char *const *list = SK_CHOICES("senses", "diet", "attacks", "traits"); *list; list++)
        sk_json_put(object, *list, cJSON_CreateArray());
    add_senses(object, kind);
    add_measures(object, kind->measures_json, kind);
    for (const sk_meal *meal = kind->diet; meal < kind->diet + kind->diet_count; meal++) {
        cJSON *item = add_uninherited(object, "diet", &sk_meal_settings, kind, meal);
        if (meal->refill) drop(item, "energy");
    }
    if (kind->grazes_json) sk_json_put(object, "grazes", cJSON_CreateArray());
    for (int i = 0; i < kind->grazing_count; i++)
        add_item(object, "grazes", &sk_grazing_settings, &kind->grazings[i]);
    for (int i = 0; i < kind->attack_count; i++)
        add_uninherited(object, "attacks", &sk_foe_settings, kind, &kind->attacks[i]);
    for (const sk_trait *trait = form->traits; trait < form->traits + form->trait_count; trait++) {
        cJSON *item = add_item(object, "traits", &sk_trait_settings, trait);
        sk_json_put(item, "sets", sk_trait_sets(kind, (int)(trait - form->traits)));
        if (trait->first_level == SK_NONE) drop(item, "initial");
    }
    if (kind->part_count) sk_json_put(object, "parts", cJSON_CreateArray());
    for (int i = 0; i < kind->part_count; i++)
        retype_layers(add_item(object, "parts", &sk_brain_part_settings, &kind->parts[i]));
    retype_layers(object);
    if (!kind->fitness_json) return;
    cJSON *weights = cJSON_CreateObject();
    for (const cJSON *term = kind->fitness_json->child; term; term = term->next)
        if (term->string && term->valuestring)
            cJSON_AddItemToObject(weights, term->string, as_number(term->valuestring));
    sk_json_put(object, "fitness", weights);
}

static void add_part(cJSON *object, const sk_kind *kind, const sk_part *part) {
    if (part->settings) sk_settings_write(part->settings, sk_part_settings(kind, part), object);
}

static void add_optimiser(cJSON *object, const sk_kind *kind) {
    const sk_section *section = sk_optimiser_of(kind)->settings;
    if (section) sk_settings_write(section, sk_optimiser_settings(kind), object);
    for (int i = 0; section && i < section->count; i++)
        if (section->settings[i].type == SK_VALUES) retype(object, section->settings[i].name, as_number);
    sk_descriptors_write(kind, object);
}

/* A list of edges may be long, so it stands only where it was given. */
static void add_migration(cJSON *object, const sk_migration *migration, const cJSON *given) {
    cJSON *own = cJSON_CreateObject();
    sk_settings_write(&sk_migration_settings, migration, own);
    if (!sk_json_get(given, "edges")) drop(own, "edges");
    sk_json_put(object, "migration", own);
}

static void add_mind(cJSON *object, const sk_kind *kind) {
    if (kind->is_bodiless)
        sk_settings_write(&sk_bodiless_settings, kind, object);
    else if (kind->population == sk_kind_teams(kind))
        sk_json_put(object, "population", sk_json_real(0));
    add_lists(object, kind);
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++) add_part(object, kind, *part);
    add_part(object, kind, sk_motion_part(kind));
    if (kind->brain != SK_BRAIN_NEAT) sk_settings_write(&sk_learning_settings, &kind->learning, object);
    add_optimiser(object, kind);
    if (sk_kind_persists(kind)) sk_settings_write(&sk_persistence_settings, &kind->persistence, object);
    sk_settings_write(&sk_life_settings, &kind->life, object);
    sk_settings_write(&sk_neat_settings, &kind->neat, object);
    add_migration(object, &kind->migration, kind->migration_json);
    drop(object, "respawn_rate");
    drop(object, "drift");
}

static cJSON *expand_kind(const sk_scenario *scenario, const sk_kind *kind) {
    cJSON *object = cJSON_CreateObject();
    sk_settings_write(&sk_kind_settings, kind, object);
    sk_settings_write(&sk_body_settings, &kind->body, object);
    if (kind->start_json) {
        sk_json_put(object, "start", cJSON_CreateObject());
        sk_settings_write(&sk_start_settings, &kind->start, sk_json_get(object, "start"));
    }
    if (sk_kind_thinks(kind)) add_mind(object, kind);
    for (cJSON *item = object->child, *next; item; item = next) {
        next = item->next;
        if (sk_setting_lacks(scenario, kind, item->string) ||
            (!sk_kind_thinks(kind) && !sk_suits_no_brain(item->string)))
            drop(object, item->string);
    }
    return object;
}

static void add_zones(cJSON *object, const sk_scenario *scenario) {
    if (scenario->zones_json) sk_json_put(object, "zones", cJSON_CreateArray());
    for (const sk_zone *zone = scenario->zones; zone < scenario->zones + scenario->zone_count; zone++) {
        cJSON *item = add_item(object, "zones", &sk_zone_settings, zone);
        if (zone->radius == 0) drop(item, "radius");
        if (zone->width == 0) drop(item, "width");
        if (zone->height == 0) drop(item, "height");
        retype(item, "grows", as_name);
        retype(item, "kinds", as_name);
    }
}

static void add_barriers(cJSON *object, const sk_scenario *scenario) {
    if (scenario->barriers_json) sk_json_put(object, "barriers", cJSON_CreateArray());
    for (int i = 0; i < scenario->barrier_count; i++)
        retype(add_item(object, "barriers", &sk_barrier_settings, &scenario->barriers[i]), "kinds", as_name);
}

static void add_maps(cJSON *object, const sk_scenario *scenario) {
    if (scenario->maps_json) sk_json_put(object, "maps", cJSON_CreateArray());
    for (int m = 0; m < scenario->map_count && scenario->maps[m].scent_of == SK_NONE; m++) {
        cJSON *item = cJSON_CreateObject();
        sk_map_write(&scenario->maps[m], item);
        retype(item, "grows", as_name);
        retype(item, "kinds", as_name);
        cJSON_AddItemToArray(sk_json_get(object, "maps"), item);
    }
}

/* A kind holds its rates and times per tick. Reading it again with a step of 1 gives them as they were given.
 */
static sk_scenario *with_unit_step(const sk_scenario *scenario) {
    sk_error ignored = {0};
    cJSON *tree = cJSON_Duplicate(scenario->given, true);
    drop(tree, "time_step");
    sk_scenario *unscaled = sk_scenario_read(&(sk_reading){.file = "", .error = &ignored}, tree, 1);
    sk_error_clear(&ignored);
    return unscaled;
}

cJSON *sk_scenario_expand(const sk_scenario *scenario) {
    sk_scenario *unscaled = scenario->time_step == 1 ? NULL : with_unit_step(scenario);
    const sk_scenario *source = unscaled ? unscaled : scenario;
    cJSON *object = cJSON_CreateObject();
    sk_settings_write(&sk_world_settings, scenario, object);
    drop(object, "kinds");
    drop(object, "migration");
    add_zones(object, scenario);
    add_barriers(object, scenario);
    add_maps(object, source);
    for (const sk_kind *kind = scenario->kinds; kind < scenario->kinds + scenario->kind_count; kind++)
        if (sk_kind_thinks(kind)) add_measures(object, scenario->measures_json, kind);
    if (scenario->has_classic_kinds) sk_settings_write(&sk_classic_settings, &scenario->classic, object);
    sk_settings_write(&sk_life_settings, &scenario->top.life, object);
    sk_settings_write(&sk_neat_settings, &scenario->top.neat, object);
    add_migration(object, &scenario->top.migration, scenario->migration_json);
    if (!sk_scenario_has_world(scenario)) sk_task_expand(scenario, object);
    cJSON *kinds = cJSON_AddArrayToObject(object, "kinds");
    for (int k = 0; k < source->kind_count; k++)
        cJSON_AddItemToArray(kinds, expand_kind(source, &source->kinds[k]));
    if (unscaled) sk_scenario_free(unscaled);
    return object;
}

static cJSON *differences(const cJSON *base, const cJSON *own) {
    cJSON *changed = cJSON_CreateObject();
    for (const cJSON *item = own->child; item; item = item->next)
        if (!sk_json_same(item, sk_json_get(base, item->string)))
            cJSON_AddItemToObject(changed, item->string, cJSON_Duplicate(item, true));
    for (const cJSON *item = base->child; item; item = item->next)
        if (!sk_json_get(own, item->string)) cJSON_AddItemToObject(changed, item->string, cJSON_CreateNull());
    return changed;
}

static cJSON *settings_apart(const cJSON *base, const sk_scenario *scenario) {
    cJSON *own = sk_scenario_expand(scenario), *settings = differences(base, own),
          *kinds = cJSON_CreateObject();
    for (int k = 0; k < scenario->kind_count; k++)
        cJSON_AddItemToObject(kinds, scenario->kinds[k].name,
                              differences(cJSON_GetArrayItem(sk_json_get(base, "kinds"), k),
                                          cJSON_GetArrayItem(sk_json_get(own, "kinds"), k)));
    sk_json_put(settings, "kinds", kinds);
    cJSON_Delete(own);
    return settings;
}

cJSON *sk_config_expand_overrides(const sk_config *config) {
    cJSON *base = sk_scenario_expand(config->scenarios[0]), *groups = cJSON_CreateArray();
    cJSON **islands_of = SK_NEW(cJSON *, config->scenario_count);
    for (int island = 0; island < config->islands; island++) {
        const int s = config->scenario_of[island];
        if (s && !islands_of[s]) {
            cJSON *group = cJSON_CreateObject();
            islands_of[s] = cJSON_AddArrayToObject(group, "islands");
            cJSON_AddItemToObject(group, "settings", settings_apart(base, config->scenarios[s]));
            cJSON_AddItemToArray(groups, group);
        }
        if (s) cJSON_AddItemToArray(islands_of[s], sk_json_real(island));
    }
    free(islands_of);
    cJSON_Delete(base);
    return groups;
}
