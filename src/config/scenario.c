#include "config/scenario.h"

#include "config/assembly.h"
#include "config/barriers.h"
#include "config/classic.h"
#include "config/descriptors.h"
#include "config/dispersal.h"
#include "config/dotted.h"
#include "config/maps.h"
#include "config/measures.h"
#include "config/migrate.h"
#include "config/migration.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/task.h"
#include "config/time_step.h"
#include "config/traits.h"
#include "config/zones.h"
#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <string.h>

static void read_shared(const sk_reading *reading, const cJSON *object, sk_life *life, sk_neat *neat) {
    sk_settings_read(reading, &sk_life_settings, object, life);
    sk_settings_read(reading, &sk_neat_settings, object, neat);
}

/* A kind's own settings, over those that it inherits from the top. */
static void read_kind(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                      sk_kind *kind) {
    const double step = scenario->time_step;
    const struct {
        const sk_section *section;
        void *target;
    } own[] = {{&sk_kind_settings, kind},
               {&sk_bodiless_settings, kind},
               {&sk_body_settings, &kind->body},
               {&sk_learning_settings, &kind->learning},
               {&sk_persistence_settings, &kind->persistence}};
    kind->brain = sk_json_get(item, "parts")                   ? SK_BRAIN_COMPOSITE
                  : sk_json_get(item, "layers")                ? SK_BRAIN_LAYERS
                  : sk_json_first(sk_json_get(item, "senses")) ? SK_BRAIN_NEAT
                                                               : SK_BRAIN_NONE;
    for (int i = 0; i < SK_COUNT(own); i++) sk_settings_assume(reading, own[i].section, own[i].target);
    const sk_section **sections = sk_settings_of_a_kind();
    const bool is_object = sk_settings_check_keys(reading, sections, item);
    free(sections);
    if (!is_object) return;
    if (sk_scenario_has_world(scenario) && !sk_json_get(item, "count"))
        sk_reading_fail(
            reading, item,
            "count is missing. A kind with no body needs inputs and outputs, or dimensions, instead");
    for (int i = 0; i < SK_COUNT(own); i++) {
        sk_settings_read(reading, own[i].section, item, own[i].target);
        sk_time_step_apply(reading, item, own[i].section, step, own[i].target);
    }
    for (int role = SK_MOTIONS; role < SK_ROLES; role++)
        for (const sk_part *const *part = sk_parts[role]; *part; part++) {
            if (!(*part)->settings) continue;
            sk_settings_default((*part)->settings, sk_part_settings(kind, *part));
            sk_settings_read(reading, (*part)->settings, item, sk_part_settings(kind, *part));
            if (role != SK_MOTIONS || *part == sk_motion_part(kind))
                sk_time_step_apply(reading, item, (*part)->settings, step, sk_part_settings(kind, *part));
        }
    read_shared(reading, item, &kind->life, &kind->neat);
    sk_optimiser_read(reading, item, step, kind);
    sk_time_step_apply(reading, item, &sk_life_settings, step, &kind->life);
    sk_traits_read(reading, scenario, kind);
    kind->neat.form.counts_depth =
        kind->neat.mutation_halflife > 0 || kind->learning.learning_lineage_halflife > 0;
    sk_migration_read(reading, kind->migration_json,
                      scenario->format < SK_EXPANDED_FORMAT || sk_json_get(scenario->migration_json, "count"),
                      &kind->migration);
}

static int64_t worlds_for(const sk_scenario *scenario, const sk_kind *kind) {
    const int teams = SK_MAX(sk_kind_teams(kind), 1);
    return (int64_t)scenario->episodes * ((kind->population + teams - 1) / teams);
}

/* An episode takes as many worlds as the kind that needs most. */
static void count_worlds(sk_scenario *scenario) {
    scenario->worlds = scenario->episodes;
    scenario->deals = false;
    for (const sk_kind *kind = scenario->kinds; kind < scenario->kinds + scenario->kind_count; kind++) {
        if (!sk_kind_thinks(kind) || !sk_kind_is_dealt(kind)) continue;
        scenario->deals = true;
        scenario->worlds = (int)SK_MAX(scenario->worlds, SK_MIN(worlds_for(scenario, kind), SK_MOST_WORLDS));
    }
}

bool sk_scenario_repopulate(sk_scenario *scenario, int k, int population) {
    sk_kind *kind = &scenario->kinds[k];
    kind->population = population;
    if (kind->is_bodiless) kind->count = population;
    count_worlds(scenario);
    return worlds_for(scenario, kind) <= SK_MOST_WORLDS;
}

static void settle_population(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                              sk_kind *kind) {
    if (!kind->population) kind->population = sk_kind_teams(kind);
    if (!sk_kind_thinks(kind) || !sk_kind_is_dealt(kind)) return;
    if (sk_kind_persists(kind))
        sk_reading_fail(reading, item,
                        "team, population and credit go only with a kind that is bred afresh: in one that "
                        "persists, each creature is born with a genome of its own");
    if (kind->team > kind->count)
        sk_reading_fail(reading, item, "team is %d, which is above count", kind->team);
    if (worlds_for(scenario, kind) > SK_MOST_WORLDS)
        sk_reading_fail(reading, item, "population is %d, which takes more than %d worlds over its episodes",
                        kind->population, SK_MOST_WORLDS);
}

static void read_kinds(const sk_reading *top, sk_scenario *scenario, int islands) {
    const cJSON *list = sk_classic_list_kinds(top, scenario), *items[SK_MOST_KINDS] = {0};
    sk_reading outer = sk_reading_within(top, "kinds"), readings[SK_MOST_KINDS];
    int count = 0, brains = 0, bred_afresh = 0;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item), count++) {
        if (count == SK_MOST_KINDS) {
            sk_reading_fail(top, item, "kinds lists more than %d", SK_MOST_KINDS);
            break;
        }
        const char *name = cJSON_GetStringValue(sk_json_get(item, "name"));
        readings[count] = sk_reading_within(&outer, name ? name : sk_word_real(count).text);
        scenario->kinds[count] = (sk_kind){.name = "?",
                                           .life = scenario->top.life,
                                           .neat = scenario->top.neat,
                                           .migration = scenario->top.migration};
        read_kind(&readings[count], items[count] = item, scenario, &scenario->kinds[count]);
        for (int other = 0; name && other < count; other++)
            if (!strcmp(scenario->kinds[other].name, name))
                sk_reading_fail(top, item, "kinds lists %s twice", name);
    }
    scenario->kind_count = count;
    if (sk_scenario_has_world(scenario)) sk_maps_read(top, scenario);
    for (int k = 0; k < count; k++) {
        sk_kind *kind = &scenario->kinds[k];
        (sk_scenario_has_world(scenario) ? sk_kind_assemble : sk_bodiless_assemble)(top, &readings[k],
                                                                                    scenario, items[k], kind);
        sk_migration_read_edges(top, &kind->migration, islands);
        brains += sk_kind_thinks(kind);
        bred_afresh += sk_kind_thinks(kind) && !sk_kind_persists(kind);
    }
    for (int k = 0; k < count; k++) {
        sk_kind_check_regrowth(&readings[k], scenario, items[k], k);
        sk_kind_check_sharing(&readings[k], scenario, k);
        sk_traits_check(&readings[k], scenario, &scenario->kinds[k]);
    }
    for (int k = 0; k < count; k++) settle_population(&readings[k], items[k], scenario, &scenario->kinds[k]);
    count_worlds(scenario);
    for (int k = 0; k < count; k++) {
        sk_kind *kind = &scenario->kinds[k];
        if (!cJSON_IsObject(items[k])) continue;
        sk_descriptors_read(&readings[k], items[k], kind);
        if (sk_optimiser_of(kind)->settle)
            sk_optimiser_of(kind)->settle(&readings[k], scenario, items[k], kind);
    }
    if (!brains) sk_reading_fail(top, list, "kinds must list at least one kind with a brain");
    if (!scenario->hall_of_fame && (scenario->hall_shared || scenario->hall_draw != SK_DRAW_EVENLY))
        sk_reading_fail(top, sk_json_get(scenario->tree, scenario->hall_shared ? "hall_shared" : "hall_draw"),
                        "hall_shared and hall_draw go only with a hall_of_fame");
    if (scenario->hall_of_fame && (scenario->episodes < 2 || bred_afresh < 2))
        sk_reading_fail(
            top, sk_json_get(scenario->tree, "hall_of_fame"),
            "hall_of_fame needs at least two episodes, and two kinds with a brain that are bred afresh");
    if (scenario->episodes > 1 && brains && !bred_afresh)
        sk_reading_fail(
            top, sk_json_get(scenario->tree, "episodes"),
            "episodes is %d, but needs a kind that is bred afresh: one that persists lives only once",
            scenario->episodes);
    if (scenario->birth_interval == SK_NONE) scenario->birth_interval = sk_scenario_persists(scenario);
    for (int k = 0; k < count; k++) sk_dispersal_check(&readings[k], scenario, items[k], &scenario->kinds[k]);
    if (scenario->birth_interval && !sk_scenario_persists(scenario))
        sk_reading_fail(top, sk_json_get(scenario->tree, "birth_interval"),
                        "birth_interval needs a kind with one of %s", sk_optimisers_that(SK_PERSISTS).text);
}

/* A copy without the settings of the whole run. */
static cJSON *copy_of_world(const cJSON *tree) {
    cJSON *copy = cJSON_CreateObject();
    for (const cJSON *item = tree->child; item; item = item->next)
        if (!sk_setting_find(&sk_run_settings, item->string) ||
            (!strcmp(item->string, "format") && sk_config_format(tree) < SK_EXPANDED_FORMAT))
            cJSON_AddItemToObject(copy, item->string, cJSON_Duplicate(item, true));
    return copy;
}

static void number_traits(sk_scenario *scenario) {
    const char *names[SK_MOST_KINDS * SK_MOST_TRAITS];
    int count = 0;
    for (int k = 0; k < scenario->kind_count; k++) {
        sk_form *form = &scenario->kinds[k].neat.form;
        for (sk_trait *trait = form->traits; trait < form->traits + form->trait_count; trait++) {
            int number = 0;
            while (number < count && strcmp(names[number], trait->name) != 0) number++;
            if (number == count) names[count++] = trait->name;
            trait->number = number;
        }
    }
}

sk_scenario *sk_scenario_read(const sk_reading *outer, cJSON *tree, int islands) {
    sk_scenario *scenario = SK_NEW(sk_scenario, 1);
    scenario->tree = tree;
    scenario->given = copy_of_world(tree);
    scenario->format = sk_config_format(tree);
    sk_reading reading = *outer;
    sk_task_read(&reading, scenario);
    scenario->has_implied_kinds = sk_classic_is_meant(tree);
    scenario->has_classic_kinds = scenario->has_implied_kinds && sk_scenario_has_world(scenario);
    reading.presets = sk_migrate_defaults(scenario->format);
    if (!reading.presets && scenario->has_implied_kinds)
        reading.presets = scenario->has_classic_kinds ? sk_classic_presets : sk_task_presets;
    scenario->birth_interval = SK_NONE;
    sk_settings_assume(&reading, &sk_world_settings, scenario);
    sk_settings_read(&reading, &sk_world_settings, tree, scenario);
    sk_settings_assume(&reading, &sk_life_settings, &scenario->top.life);
    sk_settings_assume(&reading, &sk_neat_settings, &scenario->top.neat);
    sk_settings_assume(&reading, &sk_migration_settings, &scenario->top.migration);
    read_shared(&reading, tree, &scenario->top.life, &scenario->top.neat);
    sk_migration_read(&reading, scenario->migration_json, scenario->format < SK_EXPANDED_FORMAT,
                      &scenario->top.migration);
    read_kinds(&reading, scenario, islands);
    if (sk_scenario_has_world(scenario)) {
        sk_zones_read(&reading, scenario);
        sk_barriers_read(&reading, scenario);
        sk_maps_settle(&reading, scenario);
    }
    sk_measures_check(&reading, scenario);
    if (!reading.error->count) number_traits(scenario);
    return scenario;
}

bool sk_scenario_check_keys(const sk_reading *reading, cJSON *tree) {
    const sk_section **of_a_kind = sk_settings_of_a_kind();
    for (cJSON *item = cJSON_IsObject(tree) ? tree->child : NULL, *next; item; item = next) {
        bool at_top = false, in_kind = false;
        next = item->next;
        for (const sk_section *const *s = sk_top_settings; *s; s++)
            at_top |= sk_setting_find(*s, item->string) != NULL;
        for (const sk_section **s = of_a_kind; *s && !at_top; s++)
            in_kind |= sk_setting_find(*s, item->string) != NULL;
        if (!in_kind) continue;
        sk_reading_fail(reading, item, "%s belongs in a kind, as in kinds.NAME.%s", item->string,
                        item->string);
        cJSON_DeleteItemFromObjectCaseSensitive(tree, item->string);
    }
    free(of_a_kind);
    return sk_settings_check_keys(reading, sk_top_settings, tree);
}

sk_scenario *sk_scenario_derive(const sk_reading *reading, const sk_scenario *base, const cJSON *changes,
                                int islands, const char *refusal) {
    cJSON *tree = cJSON_Duplicate(base->given, true);
    for (const cJSON *change = changes->child; change; change = change->next) {
        char *top = sk_format("%.*s", (int)strcspn(change->string, "."), change->string);
        if (sk_setting_find(&sk_run_settings, top))
            sk_reading_fail(reading, change, "%s belongs to the whole run, so %s", top, refusal);
        else
            sk_dotted_set(tree, change->string, cJSON_Duplicate(change, true), reading->error);
        free(top);
    }
    sk_scenario_check_keys(reading, tree);
    return sk_scenario_read(reading, tree, islands);
}

/* Marks the islands named by text such as "3" or "0-3,8". */
static bool mark_ranges(const char *text, int islands, bool *marked) {
    for (char *end; text; text = end + 1) {
        text += strspn(text, " ");
        if (!isdigit((unsigned char)*text)) return false;
        long first = strtol(text, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (last < first || last >= islands || (*end && *end != ',')) return false;
        for (long i = first; i <= last; i++) marked[i] = true;
        if (!*end) return true;
    }
    return false;
}

bool sk_islands_mark(const sk_reading *reading, const char *owner, const cJSON *list, int islands,
                     bool *marked) {
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item))
        if (!mark_ranges(item->valuestring, islands, marked))
            return sk_reading_fail(
                reading, item, "%s.islands is %s, but must name islands from 0 to %d, like 1 or \"0-1\"",
                owner, item->valuestring ? item->valuestring : "not a number", islands - 1);
    return true;
}

void sk_scenario_free(sk_scenario *scenario) {
    for (int k = 0; k < scenario->kind_count; k++) free(scenario->kinds[k].migration.edges);
    cJSON_Delete(scenario->tree);
    cJSON_Delete(scenario->given);
    free(scenario);
}

static const char *form_misfit(const sk_form *a, const sk_form *b) {
    if (!a->memory != !b->memory) return "recurrent";
    if (memcmp(&a->layers, &b->layers, sizeof a->layers) != 0) return "layers";
    if (a->memory != b->memory) return "max_hidden_nodes of a recurrent brain";
    if (a->trait_count != b->trait_count) return "the list of traits";
    for (int t = 0; t < a->trait_count; t++)
        if (strcmp(a->traits[t].name, b->traits[t].name) != 0 || a->traits[t].levels != b->traits[t].levels)
            return "the list of traits";
    return NULL;
}

const char *sk_scenario_misfit(const sk_scenario *a, const sk_scenario *b) {
    if (a->task != b->task) return "task";
    if (a->kind_count != b->kind_count) return "the list of kinds";
    for (int k = 0; k < a->kind_count; k++) {
        const sk_kind *one = &a->kinds[k], *other = &b->kinds[k];
        if (strcmp(one->name, other->name) != 0) return "the list of kinds";
        if (one->brain != other->brain) return "brain";
        if (!sk_kind_thinks(one)) continue;
        if (one->life.sensors != other->life.sensors) return "sensors";
        if (one->sense_count != other->sense_count) return "senses";
        for (int i = 0; i < one->sense_count; i++)
            if ((one->senses[i].sense != other->senses[i].sense &&
                 !((sk_sense_part(&one->senses[i])->flags | sk_sense_part(&other->senses[i])->flags) &
                   SK_CONSTANT)) ||
                sk_sense_ports(one, &one->senses[i]).width != sk_sense_ports(other, &other->senses[i]).width)
                return "senses";
        if (one->inputs != other->inputs) return "inputs";
        if (one->dimensions != other->dimensions) return "dimensions";
        if (one->motion != other->motion) return "motion";
        if (one->neat.form.outputs != other->neat.form.outputs) return "the number of outputs";
        if (sk_kind_persists(one) != sk_kind_persists(other)) return "whether a kind persists";
        if (one->descriptor_count && other->descriptor_count &&
            sk_descriptors_hash(one) != sk_descriptors_hash(other))
            return "descriptors";
        const char *misfit = form_misfit(&one->neat.form, &other->neat.form);
        if (misfit) return misfit;
    }
    return NULL;
}

static bool is_new_file(const char *before, const char *after) {
    return after && (!before || strcmp(before, after) != 0);
}

const char *sk_scenario_founding_change(const sk_scenario *a, const sk_scenario *b) {
    for (const sk_map *map = b->maps; map < b->maps + b->map_count; map++) {
        const int same = sk_map_named(a, map->name);
        if (same != SK_NONE && sk_scenario_persists(a) && sk_scenario_persists(b) && sk_map_changes(map) &&
            sk_map_changes(&a->maps[same]) && !sk_maps_start_alike(&a->maps[same], map))
            return "how a changing map starts in a world that persists";
    }
    for (int k = 0; k < a->kind_count; k++) {
        const sk_kind *one = &a->kinds[k], *other = &b->kinds[k];
        if (sk_kind_spawns(other) && one->count != other->count) return "the count of a kind that spawns";
        if (is_new_file(one->founders, other->founders)) return "founders";
        for (int p = 0; p < other->part_count; p++)
            if (is_new_file(one->parts[p].file, other->parts[p].file)) return "the file of a part";
        const bool founds_again =
            other->persistence.after_extinction != SK_STAY_EXTINCT || other->persistence.regrow_lost_species;
        for (int t = 0; t < other->neat.form.trait_count && !founds_again; t++) {
            const sk_trait *was = &one->neat.form.traits[t], *is = &other->neat.form.traits[t];
            if (is->first_level != SK_NONE && (was->first_level == SK_NONE || was->initial != is->initial))
                return "the initial value of a trait";
        }
    }
    return NULL;
}
