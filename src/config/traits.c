#include "config/traits.h"

#include "config/migrate.h"
#include "config/needs.h"
#include "config/part.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The search for the setting that an effect names. */
typedef struct {
    const sk_kind *kind;
    const char *name, *nearest;
    const sk_setting *setting;
    sk_trait_effect *effect;
} search;

/* `fields` is the part of the kind that the section fills. */
static void search_section(search *s, const sk_section *section, const void *fields) {
    for (int i = 0; section && i < section->count; i++) {
        const sk_setting *setting = &section->settings[i];
        if (!(setting->flags & SK_HERITABLE)) continue;
        sk_keep_nearest(s->name, setting->name, &s->nearest);
        if (strcasecmp(setting->name, s->name) != 0) continue;
        s->setting = setting;
        s->effect->offset = (int)((const char *)fields + setting->offset - (const char *)s->kind);
    }
}

/* The place in a list of the item with this number, or else of the first with this kind; or SK_NONE. */
static int find_item(const cJSON *list, const char *word, size_t length) {
    int number = 0, named = SK_NONE;
    for (const cJSON *item = sk_json_first(list); item && number < SK_MOST_TARGETS;
         item = sk_json_next(list, item), number++) {
        const char *kind = cJSON_GetStringValue(sk_json_get(item, "kind"));
        const sk_word digits = sk_word_real(number);
        if (strlen(digits.text) == length && !strncmp(digits.text, word, length)) return number;
        if (named == SK_NONE && kind && strlen(kind) == length && !strncmp(kind, word, length))
            named = number;
    }
    return named;
}

/* Looks in the section that a dotted name leads to. False if the list that it names has no such item. */
static bool search_kind(search *s) {
    const sk_kind *kind = s->kind;
    const struct {
        const char *name;
        const cJSON *list;
        const sk_section *section;
        const void *items;
        int most;
        size_t size;
    } lists[] = {
        {"diet.", kind->diet_json, &sk_meal_settings, kind->diet, SK_COUNT(kind->diet), sizeof *kind->diet},
        {"attacks.", kind->attacks_json, &sk_foe_settings, kind->attacks, SK_COUNT(kind->attacks),
         sizeof *kind->attacks}};
    const char *last_dot = strrchr(s->name, '.');
    for (int i = 0; last_dot && i < SK_COUNT(lists); i++) {
        if (strncmp(s->name, lists[i].name, strlen(lists[i].name)) != 0) continue;
        const char *word = s->name + strlen(lists[i].name);
        const int number =
            word < last_dot ? find_item(lists[i].list, word, (size_t)(last_dot - word)) : SK_NONE;
        if (number == SK_NONE || number >= lists[i].most) return false;
        snprintf(s->effect->name, sizeof s->effect->name, "%s%d.", lists[i].name, number);
        s->name = last_dot + 1;
        search_section(s, lists[i].section, (const char *)lists[i].items + (size_t)number * lists[i].size);
        return true;
    }
    search_section(s, &sk_kind_settings, kind);
    search_section(s, &sk_life_settings, &kind->life);
    search_section(s, &sk_body_settings, &kind->body);
    search_section(s, &sk_learning_settings, &kind->learning);
    search_section(s, &sk_spawning_settings, &kind->spawning);
    search_section(s, &sk_neat_settings, &kind->neat);
    for (int role = SK_MOTIONS; role < SK_ROLES; role++)
        for (const sk_part *const *part = sk_parts[role]; *part; part++)
            search_section(s, (*part)->settings, sk_part_settings(kind, *part));
    return true;
}

/* Fills in the effect's name and offset. NULL on error. */
static const sk_setting *find_setting(const sk_reading *reading, const cJSON *item, const sk_kind *kind,
                                      const char *name, sk_trait_effect *effect) {
    search s = {.kind = kind, .name = name, .effect = effect};
    if (!search_kind(&s))
        sk_reading_fail(
            reading, item,
            "sets names %s, but that list has no such item; write it like diet.0.reach or diet.KIND.reach",
            name);
    else if (!s.setting)
        sk_reading_fail(reading, item, "sets names %s, which no trait can set; the nearest is %s", name,
                        s.nearest);
    const size_t used = strlen(effect->name);
    if (s.setting) snprintf(effect->name + used, sizeof effect->name - used, "%s", s.setting->name);
    return s.setting;
}

static bool read_values(const sk_reading *reading, const cJSON *list, sk_trait_effect *effect) {
    effect->curve.count = 0;
    for (const cJSON *value = sk_json_first(list); value; value = sk_json_next(list, value))
        if (effect->curve.count == SK_MOST_CURVE_VALUES || !value->valuestring ||
            !sk_parse_real(value->valuestring, &effect->curve.values[effect->curve.count++])) {
            effect->curve.count = 0;
            break;
        }
    return effect->curve.count >= 2 ||
           sk_reading_fail(reading, list, "sets.values must be a list of 2 to %d numbers",
                           SK_MOST_CURVE_VALUES);
}

static bool check_values(const sk_reading *reading, const cJSON *item, const sk_setting *setting,
                         const sk_trait_effect *effect) {
    const sk_curve *curve = &effect->curve;
    const bool is_open = setting->flags & (SK_ABOVE_LEAST | SK_ZERO_IS_OFF);
    const double most = setting->most / SK_MAX(curve->scale, 1);
    for (const double *value = curve->values; value < curve->values + curve->count; value++)
        if (!(*value >= setting->least && *value <= most) || (is_open && *value == setting->least))
            return sk_reading_fail(reading, item,
                                   is_open ? "%s must lie above %g and at most at %g, for %s"
                                           : "%s must lie between %g and %g, as %s does",
                                   sk_json_get(item, "values") ? "sets.values" : "least and most",
                                   setting->least, most, effect->name);
    return true;
}

static double scale_of(const sk_setting *setting, double time_step) {
    if (setting->flags & SK_RATE_OF_RATE) return time_step * time_step;
    return setting->flags & SK_RATE ? time_step : setting->flags & SK_DURATION ? 1 / time_step : 1;
}

/* `item` is a name, or an object, in the `sets` of the last trait so far, which `owner` describes. */
static void read_effect(const sk_reading *reading, const sk_scenario *scenario, const cJSON *owner,
                        const cJSON *item, sk_kind *kind) {
    const sk_form *form = &kind->neat.form;
    sk_trait_effects *effects = &kind->neat.effects;
    const sk_trait *trait = &form->traits[form->trait_count - 1];
    const sk_reading within = sk_reading_within(reading, "sets");
    sk_stated_effect stated = {cJSON_GetStringValue(item), NULL};
    if (!stated.setting) sk_settings_load(&within, &sk_effect_settings, item, &stated);
    if (!stated.setting || !strcasecmp(stated.setting, "nothing")) return;
    if (effects->count == SK_MOST_TRAIT_EFFECTS) {
        sk_reading_fail(reading, item, "sets: a kind's traits may set at most %d settings",
                        SK_MOST_TRAIT_EFFECTS);
        return;
    }
    sk_trait_effect *effect = memset(&effects->list[effects->count], 0, sizeof *effect);
    const sk_setting *setting = find_setting(reading, item, kind, stated.setting, effect);
    if (!setting) return;
    effect->curve = (sk_curve){.trait = form->trait_count - 1,
                               .levels = trait->levels,
                               .count = 2,
                               .is_whole = setting->type == SK_INT,
                               .scale = scale_of(setting, scenario->time_step),
                               .values = {trait->least, trait->most}};
    for (const char *const *key = SK_CHOICES("least", "most"); *key && !stated.values_json; key++)
        if (scenario->format >= SK_EXPANDED_FORMAT && !sk_json_get(owner, *key))
            sk_reading_fail(reading, owner, "%s is missing: a trait that sets something needs its range",
                            *key);
    if (stated.values_json && !read_values(reading, stated.values_json, effect)) return;
    if (!check_values(reading, item, setting, effect)) return;
    effect->least = effect->most = sk_curve_value(&effect->curve, 0);
    for (int level = 1; level < effect->curve.levels; level++) {
        effect->least = SK_MIN(effect->least, sk_curve_value(&effect->curve, level));
        effect->most = SK_MAX(effect->most, sk_curve_value(&effect->curve, level));
    }
    const sk_trait_effect *earlier = sk_effect_within(effects, (size_t)effect->offset, 1);
    if (earlier)
        sk_reading_fail(reading, item, "sets names %s, which the trait %s already sets", effect->name,
                        form->traits[earlier->curve.trait].name);
    else
        effects->count++;
}

static void check_range(const sk_reading *reading, const cJSON *item, sk_trait *trait) {
    trait->first_level = SK_NONE;
    if (trait->least >= trait->most) {
        sk_reading_fail(reading, item, "least is %g, but must be below most, which is %g", trait->least,
                        trait->most);
    } else if (sk_json_get(item, "initial")) {
        const double share = (trait->initial - trait->least) / (trait->most - trait->least);
        if (share < 0 || share > 1)
            sk_reading_fail(reading, item, "initial is %g, but must lie between least and most",
                            trait->initial);
        else
            trait->first_level = (int)(share * (trait->levels - 1) + 0.5);
    }
}

static const char *effect_lacks(const sk_scenario *scenario, const sk_kind *kind, const char *name) {
    const sk_section *own_motion = sk_motion_part(kind)->settings;
    if (sk_setting_find(&sk_learning_settings, name) && kind->brain == SK_BRAIN_NEAT)
        return "the brains layers and composite";
    if (sk_setting_find(&sk_spawning_settings, name) && !sk_kind_spawns(kind)) return "the breeding spawn";
    for (const sk_part *const *motion = sk_parts[SK_MOTIONS]; *motion; motion++)
        if ((*motion)->settings && sk_setting_find((*motion)->settings, name) &&
            !(own_motion && sk_setting_find(own_motion, name)))
            return "another motion";
    /* A body may have what its world does not test, as in a control that takes the attackers away. */
    return scenario->format < SK_EXPANDED_FORMAT || sk_setting_find(&sk_body_settings, name)
               ? NULL
               : sk_mechanism_lacks(scenario, kind, name);
}

void sk_traits_check(const sk_reading *reading, const sk_scenario *scenario, const sk_kind *kind) {
    for (int e = 0; e < kind->neat.effects.count; e++) {
        const char *name = kind->neat.effects.list[e].name, *needs = effect_lacks(scenario, kind, name);
        if (needs)
            sk_reading_fail(reading, kind->traits_json, "traits.sets names %s, which goes only with %s", name,
                            needs);
    }
}

void sk_traits_fill(sk_kind *kind) {
    for (int e = 0; e < kind->neat.effects.count; e++) {
        const sk_trait_effect *effect = &kind->neat.effects.list[e];
        void *field = (char *)kind + effect->offset;
        if (effect->curve.is_whole)
            *(int *)field = (int)effect->most;
        else
            *(double *)field = effect->most;
    }
}

int sk_trait_find(const sk_kind *kind, const char *name) {
    for (int t = 0; t < kind->neat.form.trait_count; t++)
        if (!strcmp(kind->neat.form.traits[t].name, name)) return t;
    return SK_NONE;
}

void sk_traits_read(const sk_reading *outer, const sk_scenario *scenario, sk_kind *kind) {
    const sk_reading reading = sk_reading_within(outer, "traits");
    sk_form *form = &kind->neat.form;
    const cJSON *list = kind->traits_json;
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(reading.error);
         item = sk_json_next(list, item)) {
        if (form->trait_count == SK_MOST_TRAITS) {
            sk_reading_fail(outer, item, "traits lists more than %d", SK_MOST_TRAITS);
            return;
        }
        sk_trait *trait = &form->traits[form->trait_count++];
        trait->name = "?";
        sk_settings_load(&reading, &sk_trait_settings, item, trait);
        if (!trait->step) trait->step = SK_MAX(trait->levels / 8, 1);
        check_range(&reading, item, trait);
        for (const cJSON *effect = sk_json_first(trait->sets_json);
             effect && !sk_error_is_full(reading.error); effect = sk_json_next(trait->sets_json, effect))
            read_effect(&reading, scenario, item, effect, kind);
        if (sk_trait_find(kind, trait->name) < form->trait_count - 1)
            sk_reading_fail(outer, item, "traits lists %s twice", trait->name);
    }
    sk_traits_fill(kind);
}

cJSON *sk_trait_sets(const sk_kind *kind, int t) {
    const sk_trait_effects *effects = &kind->neat.effects;
    const sk_trait *trait = &kind->neat.form.traits[t];
    cJSON *list = cJSON_CreateArray();
    const sk_trait_effect *plain = NULL;
    for (const sk_trait_effect *effect = effects->list; effect < effects->list + effects->count; effect++) {
        if (effect->curve.trait != t) continue;
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "setting", effect->name);
        cJSON *values = cJSON_AddArrayToObject(item, "values");
        for (int i = 0; i < effect->curve.count; i++)
            cJSON_AddItemToArray(values, sk_json_real(effect->curve.values[i]));
        plain = !list->child && sk_curve_is_plain(&effect->curve, trait->least, trait->most) ? effect : NULL;
        cJSON_AddItemToArray(list, item);
    }
    if (list->child && !plain) return list;
    cJSON_Delete(list);
    return cJSON_CreateString(plain ? plain->name : "nothing");
}
