#include "config/measures.h"

#include "config/part.h"
#include "config/task.h"
#include "core/text.h"

#include <string.h>

enum { MOST_NAME_BYTES = 60 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const sk_measure standard[SK_STANDARD_MEASURES] = {
    [SK_MEASURE_MEALS] = {.name = "meals", .of = "meals", .take = SK_TAKE_LAST},
    [SK_MEASURE_AGE] = {.name = "age", .of = "age", .take = SK_TAKE_LAST},
    [SK_MEASURE_ENERGY] = {.name = "energy", .of = "energy", .take = SK_TAKE_LAST},
    [SK_MEASURE_DISTANCE] = {.name = "distance", .of = "distance", .take = SK_TAKE_LAST},
    [SK_MEASURE_ALIVE] = {.name = "alive", .of = "alive", .take = SK_TAKE_LAST}};

/* Names that a measure cannot have: the other columns of /population, of a tournament's table, of a
 * comparison, and of a sweep. Readers take a column named `trait` for an index. */
static const char *const taken[] = {"generation",      "island",       "kind",       "id",
                                    "parent_a",        "parent_b",     "born",       "birth",
                                    "origin",          "species",      "fitness",    "nodes",
                                    "links",           "death",        "run",        "entrant",
                                    "opponent",        "opponent_run", "world_run",  "opponent_generation",
                                    "world",           "episode",      "ticks",      "count",
                                    "opponent_island", "captures",     "prey_ticks", "capture_rate",
                                    "knocked_out",     "links_cut",    "extinct",    "hidden_nodes",
                                    "treatment",       "replicate",    "seed",       "trait"};

int sk_measure_index(const char *of, const char *prefix) {
    const size_t length = strlen(prefix);
    if (strncmp(of, prefix, length) != 0) return SK_NONE;
    uint64_t index;
    const bool is_whole =
        !of[length + strspn(of + length, "0123456789")] && sk_parse_whole(of + length, &index);
    return is_whole && index <= INT32_MAX ? (int)index : SK_NONE;
}

int sk_measure_find(const sk_kind *kind, const char *name) {
    for (int m = 0; m < kind->measure_count; m++)
        if (!strcmp(kind->measures[m].name, name)) return m;
    return SK_NONE;
}

const char *sk_measure_take(const sk_measure *measure) {
    return sk_setting_find(&sk_measure_settings, "take")->choices[measure->take];
}

static bool is_taken(const sk_kind *kind, const char *name) {
    for (int i = 0; i < SK_COUNT(taken); i++)
        if (!strcmp(taken[i], name)) return true;
    return sk_measure_find(kind, name) != SK_NONE || !strncmp(name, "meals_", strlen("meals_")) ||
           !strncmp(name, "trait_", strlen("trait_"));
}

/* A name must serve as that of a dataset, of a field in MATLAB, and of a key in a dotted path. */
static void add(const sk_reading *reading, sk_kind *kind, sk_measure measure) {
    const char *name = measure.name;
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789_")])
        sk_reading_fail(
            reading, measure.item,
            "measures has the name \"%s\", but a name must be a letter from A to Z, and then such "
            "letters, digits or _",
            name);
    else if (is_taken(kind, name))
        sk_reading_fail(reading, measure.item,
                        "measures has the name %s, which is taken by another column; choose another", name);
    else if (kind->measure_count == SK_MOST_MEASURES)
        sk_reading_fail(reading, measure.item, "measures lists more than %d", SK_MOST_DECLARED);
    else
        kind->measures[kind->measure_count++] = measure;
}

/* A task may fill a standard measure's column, which is otherwise 0 without a world. A name may be listed
 * twice. */
static void add_of_task(const sk_reading *reading, sk_kind *kind, const char *name, const cJSON *item) {
    const int m = sk_measure_find(kind, name);
    if (m == SK_NONE || m == SK_MEASURE_SCORE) add(reading, kind, (sk_measure){.name = name, .item = item});
}

static void add_named(const sk_reading *reading, const sk_scenario *scenario, sk_kind *kind,
                      const cJSON *list) {
    if (list && scenario->task != SK_TASK_FUNCTION) {
        sk_reading_fail(reading, list,
                        "measures goes only with a world or a function: the task %s has its own",
                        sk_task_names[scenario->task]);
        return;
    }
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(reading->error);
         item = sk_json_next(list, item))
        if (cJSON_IsString(item) && strlen(item->valuestring) <= MOST_NAME_BYTES)
            add_of_task(reading, kind, item->valuestring, item);
        else
            sk_reading_fail(reading, item,
                            "measures must list names of up to %d letters, like [\"steps\"], since the task "
                            "gives their values",
                            MOST_NAME_BYTES);
}

/* A function's measure needs no declaring where the kind names it as a descriptor, or weighs it in its
 * fitness. */
static void add_mentioned(const sk_reading *reading, sk_kind *kind) {
    const cJSON *fitness = kind->fitness_json, *list = kind->descriptors_json;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        const char *name = cJSON_GetStringValue(cJSON_IsObject(item) ? sk_json_get(item, "measure") : item);
        if (name && sk_measure_find(kind, name) == SK_NONE) add_of_task(reading, kind, name, item);
    }
    for (const cJSON *term = cJSON_IsObject(fitness) ? fitness->child : fitness; term;
         term = term == fitness ? NULL : term->next) {
        const char *name = term == fitness ? cJSON_GetStringValue(term) : term->string;
        if (name && !is_taken(kind, name) && strcmp(name, "novelty") != 0)
            add_of_task(reading, kind, name, term);
    }
}

static void add_listed(const sk_reading *outer, const sk_scenario *scenario, sk_kind *kind,
                       const cJSON *list) {
    if (kind->is_bodiless) {
        add_named(outer, scenario, kind, list);
        return;
    }
    const sk_reading reading = sk_reading_within(outer, "measures");
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(reading.error);
         item = sk_json_next(list, item)) {
        const int errors_before = reading.error->count;
        sk_measure measure = {.item = item};
        sk_settings_load(&reading, &sk_measure_settings, item, &measure);
        if (reading.error->count == errors_before && measure.name && measure.of) add(outer, kind, measure);
    }
}

/* A kind may list a sense twice, and then has its measures once. */
static void add_of_part(const sk_reading *reading, sk_kind *kind, const sk_part *part, const void *own) {
    for (const sk_measure *measure = part->measures ? part->measures(kind, own) : NULL;
         measure && measure->name; measure++) {
        const int m = sk_measure_find(kind, measure->name);
        if (m == SK_NONE)
            add(reading, kind, *measure);
        else if (kind->measures[m].item || kind->measures[m].of != measure->of)
            sk_reading_fail(reading, kind->measures[m].item,
                            "measures has the name %s, which is taken by one of its parts; choose another",
                            measure->name);
    }
}

void sk_measures_read(const sk_reading *top, const sk_reading *own, const sk_scenario *scenario,
                      sk_kind *kind) {
    if (!sk_kind_thinks(kind)) return;
    memcpy(kind->measures, standard, sizeof standard);
    kind->measure_count = SK_STANDARD_MEASURES;
    if (kind->is_bodiless) add(own, kind, (sk_measure){.name = "score"});
    for (const char *const *name = sk_scenario_task(scenario)->measures; name && *name; name++)
        add_of_task(own, kind, *name, NULL);
    const sk_kind *first = scenario->kinds;
    while (!sk_kind_thinks(first)) first++;
    sk_error repeated = {0}; /* a mistake at the top is reported for the first kind only */
    add_listed(kind == first ? top : &(sk_reading){.file = "", .error = &repeated}, scenario, kind,
               scenario->measures_json);
    sk_error_clear(&repeated);
    if (scenario->task == SK_TASK_FUNCTION) add_mentioned(own, kind);
    add_listed(own, scenario, kind, kind->measures_json);
    if (kind->is_bodiless) return;
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++)
        add_of_part(own, kind, sk_sense_part(sense), sense->own);
    add_of_part(own, kind, sk_motion_part(kind), sk_part_settings(kind, sk_motion_part(kind)));
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++)
        add_of_part(own, kind, *part, sk_part_settings(kind, *part));
}

/* Returns false if there are more names than fit. */
static bool list_declared(const sk_scenario *scenario, sk_measure_names *all) {
    for (const sk_kind *kind = scenario->kinds; kind < scenario->kinds + scenario->kind_count; kind++)
        for (int m = SK_STANDARD_MEASURES; m < kind->measure_count; m++) {
            int n = 0;
            while (n < all->count && strcmp(all->names[n], kind->measures[m].name) != 0) n++;
            if (n == SK_MOST_DECLARED) return false;
            if (n == all->count) all->names[all->count++] = kind->measures[m].name;
        }
    return true;
}

sk_measure_names sk_declared_measures(const sk_scenario *scenario) {
    sk_measure_names all = {0};
    list_declared(scenario, &all);
    return all;
}

static void check_source(const sk_reading *top, const sk_scenario *scenario, const sk_kind *kind,
                         const sk_measure *measure, const cJSON *measurable) {
    const struct {
        const char *prefix;
        int count;
    } numbered[] = {{"zones.", scenario->zone_count},
                    {"input.", kind->neat.form.inputs},
                    {"output.", kind->neat.form.outputs}};
    sk_buffer choices = {0};
    bool exists = false;
    for (const cJSON *name = measurable->child; name; name = name->next) {
        exists |= !strcmp(name->valuestring, measure->of);
        sk_buffer_printf(&choices, "%s%s", choices.size ? ", " : "", name->valuestring);
    }
    for (int i = 0; i < SK_COUNT(numbered); i++) {
        const int index = sk_measure_index(measure->of, numbered[i].prefix), count = numbered[i].count;
        exists |= index != SK_NONE && index < count;
        if (count) sk_buffer_printf(&choices, ", %s0", numbered[i].prefix);
        if (count > 1) sk_buffer_printf(&choices, " to %s%d", numbered[i].prefix, count - 1);
    }
    if (!exists)
        sk_reading_fail(top, measure->item, "the measure %s is of %s, but %s has only these: %s",
                        measure->name, measure->of, kind->name, choices.data);
    sk_buffer_free(&choices);
}

void sk_measures_check(const sk_reading *top, const sk_scenario *scenario) {
    if (top->error->count) return; /* only a sound scenario can be planned */
    if (!list_declared(scenario, &(sk_measure_names){0}))
        sk_reading_fail(top, scenario->kinds_json, "the kinds' measures have more than %d different names",
                        SK_MOST_DECLARED);
    for (int k = 0; k < scenario->kind_count; k++) {
        const sk_kind *kind = &scenario->kinds[k];
        if (kind->measure_count <= SK_STANDARD_MEASURES || kind->is_bodiless) continue;
        cJSON *measurable = sk_measurable_names(scenario, k);
        for (int m = SK_STANDARD_MEASURES; m < kind->measure_count; m++)
            check_source(top, scenario, kind, &kind->measures[m], measurable);
        cJSON_Delete(measurable);
    }
}

bool sk_measures_match(const sk_scenario *a, const sk_scenario *b) {
    for (int k = 0; k < a->kind_count; k++) {
        const sk_kind *one = &a->kinds[k], *other = &b->kinds[k];
        if (one->measure_count != other->measure_count) return false;
        for (int m = 0; m < one->measure_count; m++)
            if (strcmp(one->measures[m].name, other->measures[m].name) != 0) return false;
    }
    return true;
}

void sk_measure_list_put(sk_buffer *list, int k, const char *name) {
    SK_PUT(list, k);
    sk_buffer_put_text(list, name);
}

sk_config *sk_config_with_measures(const sk_config *config, const sk_buffer *list, sk_error *error) {
    cJSON *tree = sk_config_tree(config);
    for (sk_cursor unread = {.data = list->data, .left = list->size}; unread.left;) {
        int k;
        SK_GET(&unread, k);
        const char *name = sk_cursor_take_text(&unread);
        cJSON *kind = cJSON_GetArrayItem(sk_json_get(tree, "kinds"), k), *own = sk_json_get(kind, "measures");
        bool is_known = sk_measure_find(&config->scenarios[0]->kinds[k], name) != SK_NONE;
        for (const cJSON *item = sk_json_first(own); item; item = item->next)
            is_known |= !strcmp(item->valuestring, name);
        if (!is_known)
            cJSON_AddItemToArray(own ? own : cJSON_AddArrayToObject(kind, "measures"),
                                 cJSON_CreateString(name));
    }
    sk_config *changed = sk_config_read(sk_json_as_stored(tree), "the task's result", 1, 0, error);
    cJSON_Delete(tree);
    return changed;
}
