#include "config/assembly.h"

#include "config/brain.h"
#include "config/fitness.h"
#include "config/food_web.h"
#include "config/maps.h"
#include "config/measures.h"
#include "config/migrate.h"
#include "config/needs.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/time_step.h"
#include "config/traits.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Loops over a JSON list until the error is full. The calling function must have a `reading`. */
#define EACH_ITEM(item, list)                                                                            \
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(reading.error); /* NOLINT */ \
         item = sk_json_next(list, item))                                                   /* NOLINT */

int sk_kind_find(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, const char *key,
                 const char *name) {
    const char *nearest = NULL;
    for (int k = 0; k < scenario->kind_count; k++) {
        if (!strcmp(scenario->kinds[k].name, name)) return k;
        sk_keep_nearest(name, scenario->kinds[k].name, &nearest);
    }
    sk_reading_fail(reading, item, "%s is \"%s\", but there is no such kind; the nearest is %s", key, name,
                    nearest);
    return SK_NONE;
}

unsigned sk_kinds_find(const sk_reading *reading, const sk_scenario *scenario, const cJSON *list) {
    unsigned kinds = 0;
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(reading->error);
         item = sk_json_next(list, item)) {
        const int k =
            sk_kind_find(reading, scenario, item, list->string, item->valuestring ? item->valuestring : "");
        if (k != SK_NONE) kinds |= 1u << k;
    }
    return kinds;
}

static int find_target(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                       const char *name, bool corpses) {
    const int k = name ? sk_kind_find(reading, scenario, sk_json_get(item, "kind"), "kind", name) : SK_NONE;
    if (k == SK_NONE) return SK_NONE;
    if (corpses && !scenario->kinds[k].body.corpse_ticks)
        sk_reading_fail(reading, item, "corpses is true, but %s leaves none: give it corpse_ticks", name);
    return k + (corpses ? SK_CORPSES : 0);
}

static void read_appearance(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                            sk_kind *kind) {
    const cJSON *given = sk_json_get(item, "looks_like");
    kind->appearance = kind->looks_like
                           ? sk_kind_find(reading, scenario, given, "looks_like", kind->looks_like)
                           : (int)(kind - scenario->kinds);
    if (kind->looks_like && kind->appearance != SK_NONE && scenario->kinds[kind->appearance].looks_like)
        sk_reading_fail(reading, given,
                        "looks_like is %s, but must be a kind that has no looks_like of its own",
                        kind->looks_like);
}

/* A setting that would do nothing is a mistake worth hearing of. */
static void only_with(const sk_reading *reading, const cJSON *object, const char *key, bool allowed,
                      const char *needs) {
    const cJSON *item = sk_json_get(object, key);
    if (item && !allowed) sk_reading_fail(reading, item, "%s goes only with %s", key, needs);
}

static void section_only_with(const sk_reading *reading, const cJSON *object, const sk_section *section,
                              bool allowed, const char *needs) {
    for (int i = 0; i < section->count; i++)
        only_with(reading, object, section->settings[i].name, allowed, needs);
}

/* Refuses an object that lacks `key`, except in the old formats, which had a default for it. */
static void require(const sk_reading *reading, const sk_scenario *scenario, const cJSON *object,
                    const char *key, const char *hint) {
    if (scenario->format >= SK_EXPANDED_FORMAT && cJSON_IsObject(object) && !sk_json_get(object, key))
        sk_reading_fail(reading, object, "%s is missing: %s", key, hint);
}

/* Refuses the item's keys that a trait sets, and a missing reach that no trait sets. `fields` is where the
 * kind is to hold the item. */
static void check_inherited(const sk_reading *reading, const cJSON *item, const sk_section *section,
                            const sk_kind *kind, const void *fields) {
    for (const sk_setting *s = section->settings; s < section->settings + section->count; s++) {
        const bool inherited = sk_kind_effect(kind, (const char *)fields + s->offset);
        only_with(reading, item, s->name, !inherited, "a kind in which no trait sets it");
        if (!inherited && !strcmp(s->name, "reach") && cJSON_IsObject(item) && !sk_json_get(item, s->name))
            sk_reading_fail(reading, item, "reach is missing");
    }
}

static bool needs_energy(const sk_kind *kind) {
    bool spends = kind->life.energy_drain_per_tick > 0 || kind->body.move_cost > 0;
    for (int t = 0; t < kind->neat.form.trait_count; t++) spends |= kind->neat.form.traits[t].cost > 0;
    return spends || sk_kind_spawns(kind);
}

static void read_diet(const sk_reading *outer, const sk_scenario *scenario, sk_kind *kind) {
    const sk_reading reading = sk_reading_within(outer, "diet");
    unsigned listed = 0;
    EACH_ITEM (item, kind->diet_json) {
        sk_meal meal = {0};
        sk_settings_load(&reading, &sk_meal_settings, item, &meal);
        sk_time_step_apply(&reading, item, &sk_meal_settings, scenario->time_step, &meal);
        only_with(&reading, item, "energy", !meal.refill, "a meal that does not refill");
        const sk_meal *place = &kind->diet[SK_MIN(kind->diet_count, SK_COUNT(kind->diet) - 1)];
        const bool inherits_energy = sk_kind_effect(kind, &place->energy);
        check_inherited(&reading, item, &sk_meal_settings, kind, place);
        if (meal.refill && inherits_energy)
            sk_reading_fail(&reading, item, "refill is true, so a trait cannot set its energy");
        if (!meal.refill && !inherits_energy && needs_energy(kind))
            require(&reading, scenario, item, "energy", "give what one meal is worth, or 0 for nothing");
        if ((meal.kind = find_target(&reading, scenario, item, meal.kind_name, meal.corpses)) == SK_NONE)
            continue;
        if (listed >> meal.kind & 1)
            sk_reading_fail(outer, item, "diet lists %s twice", meal.kind_name);
        else
            kind->diet[kind->diet_count++] = meal;
        listed |= 1u << meal.kind;
    }
}

static void read_attacks(const sk_reading *outer, const sk_scenario *scenario, sk_kind *kind) {
    const sk_reading reading = sk_reading_within(outer, "attacks");
    unsigned listed = 0;
    EACH_ITEM (item, kind->attacks_json) {
        sk_foe foe = {0};
        sk_settings_load(&reading, &sk_foe_settings, item, &foe);
        check_inherited(&reading, item, &sk_foe_settings, kind,
                        &kind->attacks[SK_MIN(kind->attack_count, SK_COUNT(kind->attacks) - 1)]);
        if ((foe.kind = find_target(&reading, scenario, item, foe.kind_name, false)) == SK_NONE) continue;
        if (listed >> foe.kind & 1)
            sk_reading_fail(outer, item, "attacks lists %s twice", foe.kind_name);
        else
            kind->attacks[kind->attack_count++] = foe;
        listed |= 1u << foe.kind;
    }
}

static void read_start(const sk_reading *outer, const sk_scenario *scenario, sk_kind *kind) {
    if (!kind->start_json) return;
    const sk_reading reading = sk_reading_within(outer, "start");
    sk_settings_load(&reading, &sk_start_settings, kind->start_json, &kind->start);
    if (kind->start.x > scenario->grid_width || kind->start.y > scenario->grid_height)
        sk_reading_fail(outer, kind->start_json, "start is at (%g, %g), but the world is %g by %g",
                        kind->start.x, kind->start.y, scenario->grid_width, scenario->grid_height);
    only_with(&reading, kind->start_json, "heading", sk_kind_thinks(kind) || isnan(kind->start.heading),
              "a kind with a brain");
}

static bool has_key(const sk_part *part, const char *key) {
    return part->settings && sk_setting_find(part->settings, key);
}

/* Names the parts of a role that have these flags and, unless it is NULL, this key: "eye and rays". NULL if
 * none has. */
static char *name_parts(sk_role role, int flags, const char *key) {
    const char *const *names = role == SK_SENSES ? sk_sense_names : sk_motion_names, *held = NULL;
    sk_buffer text = {0};
    for (int i = 0; names[i]; i++) {
        const sk_part *part = sk_parts[role][i];
        if ((part->flags & flags) != flags || (key && !has_key(part, key))) continue;
        if (held) sk_buffer_printf(&text, "%s%s", text.size ? ", " : "", held);
        held = names[i];
    }
    if (held) sk_buffer_printf(&text, "%s%s", text.size ? " and " : "", held);
    return text.data;
}

/* Refuses the keys of the parts of a role that were not chosen. */
static void only_for_part(const sk_reading *reading, const cJSON *item, sk_role role, const sk_part *chosen) {
    for (const cJSON *given = cJSON_IsObject(item) ? item->child : NULL; given; given = given->next) {
        char *names = has_key(chosen, given->string) ? NULL : name_parts(role, 0, given->string);
        if (names)
            sk_reading_fail(reading, given, "%s goes only with %s%s", given->string,
                            role == SK_MOTIONS ? "the motion " : "", names);
        free(names);
    }
}

static void check_sense(const sk_reading *reading, const cJSON *item, const sk_kind *kind,
                        const sk_sense *sense) {
    const sk_part *part = sk_sense_part(sense);
    char *lookers = name_parts(SK_SENSES, SK_LOOKS, NULL),
         *rewarding = name_parts(SK_SENSES, SK_REWARDS, NULL);
    char *readers = name_parts(SK_SENSES, SK_READS_MAP, NULL);
    char *learners = sk_format("%s that look at a kind, in a brain of layers", rewarding);
    only_with(reading, item, "kind", part->flags & SK_LOOKS, lookers);
    only_with(reading, item, "map", part->flags & SK_READS_MAP, readers);
    only_with(reading, item, "corpses", sense->kind_name, "a kind");
    only_for_part(reading, item, SK_SENSES, part);
    for (const char *const *key = SK_CHOICES("turn_reward", "move_reward"); *key; key++)
        only_with(reading, item, *key, sk_sense_can_teach(kind, sense), learners);
    if (part->flags & SK_NEEDS_KIND && !sense->kind_name)
        sk_reading_fail(reading, item, "kind is missing: the sense %s needs one",
                        sk_sense_names[sense->sense]);
    if (part->flags & SK_READS_MAP && !sense->kind_name == !sense->map_name)
        sk_reading_fail(reading, item, "the sense %s needs either a kind or a map",
                        sk_sense_names[sense->sense]);
    free(readers);
    free(lookers);
    free(rewarding);
    free(learners);
}

/* What a sense would always read, as JSON, if it can tell nothing in this scenario; or NULL. Only the classic
 * kinds and old formats may leave `nearest` or `density` without a kind. */
static const char *constant_values(const sk_scenario *scenario, const cJSON *item, const sk_kind *kind) {
    const char *name = cJSON_GetStringValue(sk_json_get(item, "sense"));
    if (!name) return NULL;
    if (!strcasecmp(name, "walls")) return scenario->boundary_mode == SK_WRAP ? "[0, 0, 0, 0]" : NULL;
    if (sk_json_get(item, "kind") ||
        (scenario->format >= SK_EXPANDED_FORMAT && sk_json_line(item) != SK_STORED_LINE))
        return NULL;
    static const char *const unseen[] = {
        [SK_POLAR] = "[-1, 0]", [SK_VECTOR] = "[0, 0, 0]", [SK_OFFSET] = "[0, 0]"};
    if (!strcasecmp(name, "nearest")) return unseen[kind->life.sensors];
    return !strcasecmp(name, "density") ? "[0]" : NULL;
}

static void read_sense(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                       const sk_kind *kind, sk_sense *sense) {
    const sk_section **sections = sk_settings_of_a_sense();
    const bool is_object = sk_settings_check_keys(reading, sections, item);
    free(sections);
    sk_settings_default(&sk_sense_settings, sense);
    if (is_object) sk_settings_read(reading, &sk_sense_settings, item, sense);
    const sk_part *part = sk_sense_part(sense);
    if (part->settings_size > sizeof sense->own)
        sk_fatal("the settings of %s take more than %zu bytes", sk_sense_names[sense->sense],
                 sizeof sense->own);
    if (part->settings) sk_settings_default(part->settings, sense->own);
    if (part->settings && is_object) sk_settings_read(reading, part->settings, item, sense->own);
    sense->kind = find_target(reading, scenario, item, sense->kind_name, sense->corpses);
    check_sense(reading, item, kind, sense);
    sk_map_find(reading, scenario, item, "map", sense->map_name);
    if (part->check && (sense->kind != SK_NONE || !(sense->kind_name || part->flags & SK_NEEDS_KIND)))
        part->check(reading, item, scenario, sense);
}

static void read_senses(const sk_reading *outer, const sk_scenario *scenario, sk_kind *kind) {
    const sk_reading reading = sk_reading_within(outer, "senses");
    EACH_ITEM (item, kind->senses_json) {
        if (kind->sense_count == SK_MOST_SENSES) {
            sk_reading_fail(outer, item, "senses lists more than %d", SK_MOST_SENSES);
            return;
        }
        sk_sense *sense = &kind->senses[kind->sense_count++];
        const char *values = sk_json_get(item, "values") ? NULL : constant_values(scenario, item, kind);
        if (values) { /* the scenario owns its tree, and keeps what was given apart */
            sense->lacks_walls = !strcasecmp(sk_json_get(item, "sense")->valuestring, "walls");
            sk_json_put((cJSON *)item, "sense", cJSON_CreateString("constant"));
            sk_json_put((cJSON *)item, "values", sk_json_parse(values, strlen(values), "", reading.error));
        }
        read_sense(&reading, scenario, item, kind, sense);
        if (sk_sense_part(sense)->flags & SK_NEEDS_DISC && sense->kind != SK_NONE &&
            scenario->kinds[sense->kind % SK_CORPSES].body.radius == 0)
            sk_reading_fail(outer, item, "senses has %s for %s, which no ray can hit: give it a radius",
                            sk_sense_names[sense->sense], sense->kind_name);
    }
}

static void check_thoughtless(const sk_reading *reading, const cJSON *item, const sk_kind *kind) {
    static const char *const needless[] = {"motion",   "breeding",       "traits",     "attacks",
                                           "founders", "team",           "population", "credit",
                                           "fitness",  "target_fitness", "measures",   "grazes"};
    if (kind->diet_count || kind->sense_count || kind->speed > 0)
        sk_reading_fail(reading, item,
                        "brain is none, so it can have no diet, senses or speed; drift moves it");
    for (int i = 0; i < SK_COUNT(needless); i++)
        only_with(reading, item, needless[i], false, "a kind with a brain");
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++)
        if ((*part)->settings)
            section_only_with(reading, item, (*part)->settings, false, "a kind with a brain");
    for (int i = 0; i < sk_body_settings.count; i++) {
        const char *key = sk_body_settings.settings[i].name;
        only_with(reading, item, key, sk_suits_no_brain(key), "a kind with a brain");
    }
}

static void check_thinker(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                          const sk_kind *kind) {
    if (!kind->sense_count) sk_reading_fail(reading, item, "senses is missing: a brain needs at least one");
    if (!sk_kind_effect(kind, &kind->speed))
        require(reading, scenario, item, "speed",
                "give its top speed in pixels per tick, or 0 if it is to stand still");
    if (!kind->count && !kind->spawning.max_count)
        sk_reading_fail(reading, item, "count must be at least 1 for a kind with a brain, unless it spawns");
    if (kind->respawn_rate > 0)
        sk_reading_fail(reading, item, "respawn_rate goes only with a kind with no brain");
    if (kind->drift > 0) sk_reading_fail(reading, item, "drift goes only with a kind with no brain");
    bool rewarded = false;
    for (int i = 0; i < kind->sense_count; i++)
        rewarded |= kind->senses[i].turn_reward != 0 || kind->senses[i].move_reward != 0;
    if (kind->learning.learning_rate > 0 && kind->brain != SK_BRAIN_NEAT && !rewarded)
        sk_reading_fail(reading, item, "learning_rate needs a sense with a turn_reward or a move_reward");
}

/* Eaters of one food must all share it, or none. Otherwise the sharers would split energy that the nearest
 * other eater has also had in full. */
void sk_kind_check_sharing(const sk_reading *reading, const sk_scenario *scenario, int k) {
    const sk_kind *kind = &scenario->kinds[k];
    for (const sk_meal *meal = kind->diet; meal < kind->diet + kind->diet_count; meal++)
        for (const sk_kind *other = scenario->kinds; other < scenario->kinds + scenario->kind_count; other++)
            for (const sk_meal *rival = other->diet; rival < other->diet + other->diet_count; rival++)
                if (meal->shared && !rival->shared && sk_meals_compete(meal, rival))
                    sk_reading_fail(reading, kind->diet_json,
                                    "diet has shared for %s, so that of %s must have it too", meal->kind_name,
                                    other->name);
}

void sk_kind_check_regrowth(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                            int k) {
    bool used_up = sk_scenario_is_struck(scenario, k);
    for (const sk_kind *eater = scenario->kinds; eater < scenario->kinds + scenario->kind_count; eater++)
        for (int m = 0; m < eater->diet_count; m++)
            used_up |= eater->diet[m].kind == k && eater->diet[m].used_up;
    if (used_up && !sk_kind_thinks(&scenario->kinds[k]))
        require(reading, scenario, item, "respawn_rate",
                "give the chance per tick that an eaten one returns, or 0 for never");
}

void sk_kind_assemble(const sk_reading *top, const sk_reading *reading, const sk_scenario *scenario,
                      const cJSON *item, sk_kind *kind) {
    const bool layered = kind->brain == SK_BRAIN_LAYERS || kind->brain == SK_BRAIN_COMPOSITE;
    read_appearance(reading, scenario, item, kind);
    read_start(reading, scenario, kind);
    read_diet(reading, scenario, kind);
    sk_grazings_read(reading, scenario, item, kind);
    read_attacks(reading, scenario, kind);
    sk_traits_fill(kind);
    read_senses(reading, scenario, kind);
    sk_brain_read(reading, item, kind);
    sk_measures_read(top, reading, scenario, kind);
    sk_fitness_read(reading, scenario, item, kind);
    only_with(reading, item, "layers", layered, "the brains layers and composite");
    only_with(reading, item, "activations", layered, "the brains layers and composite");
    only_with(reading, item, "parts", kind->brain == SK_BRAIN_COMPOSITE, "the brain composite");
    section_only_with(reading, item, &sk_learning_settings, layered,
                      "the brains layers and composite, not neat");
    only_for_part(reading, item, SK_MOTIONS, sk_motion_part(kind));
    section_only_with(reading, item, &sk_persistence_settings, sk_kind_persists(kind),
                      sk_optimisers_that(SK_PERSISTS).text);
    if (!sk_json_get(item, "inherit_learning") && scenario->format >= SK_EXPANDED_FORMAT)
        kind->learning.inherit_learning = kind->neat.evolve; /* or a control's genomes would still change */
    kind->fitness_counts = !sk_kind_spawns(kind) || sk_json_get(item, "rank_by") ||
                           kind->persistence.after_extinction == SK_REGROW_FROM_ELITES ||
                           !isnan(kind->life.target_fitness) || scenario->format < SK_EXPANDED_FORMAT;
    if (kind->body.solid && kind->body.radius == 0)
        sk_reading_fail(reading, item, "solid needs a radius above 0");
    if (sk_kind_thinks(kind))
        check_thinker(reading, scenario, item, kind);
    else
        check_thoughtless(reading, item, kind);
}
