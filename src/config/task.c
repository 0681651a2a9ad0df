#include "config/task.h"

#include "config/brain.h"
#include "config/fitness.h"
#include "config/measures.h"
#include "config/part.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
static const sk_setting task_keys[] = {
    {SK_KEY(sk_scenario, task), SK_CHOICE, NULL, 0, 0, 0, "What the members are scored on. By default `function` where a kind has `inputs`, `outputs` or `dimensions`, and otherwise `world`", sk_task_names},
    {"task_settings", offsetof(sk_scenario, task_settings_json), SK_NESTED, NULL, 0, 0, 0, "An object of the task's own settings, where it has any", NULL},
    {SK_KEY(sk_scenario, population), SK_INT, "150", 1, SK_MOST_PER_KIND, 0, "Genomes on an island, for each kind that states no `population`", NULL},
    {SK_KEY(sk_scenario, restart_interval), SK_INT, "0", 0, SK_BIG, 0, "Generations after which new founders take over; 0 means never", NULL},
    {SK_KEY(sk_scenario, runs), SK_INT, "100", 1, 1e5, SK_HARMLESS, "Independent runs that `skerry solve` makes, each with the next seed", NULL},
};

static const sk_setting bodiless_keys[] = {
    {SK_KEY(sk_kind, inputs), SK_INT, NULL, 1, SK_MOST_INPUTS, 0, "Inputs of the brain; by default the task's", NULL},
    {SK_KEY(sk_kind, outputs), SK_INT, NULL, 1, SK_MOST_OUTPUTS, 0, "Outputs of the brain; by default the task's", NULL},
    {SK_KEY(sk_kind, linear_outputs), SK_BOOL, "false", 0, 0, 0, "Whether the outputs are left as sums, with no activation", NULL},
    {SK_KEY(sk_kind, dimensions), SK_INT, NULL, 1, SK_MOST_DIMENSIONS, 0, "In place of a brain, each member is a vector of this many numbers, each between -1024 and 1024", NULL},
};
/* clang-format on */

const sk_section sk_task_settings = {"The task (all but `task` only without a world)", task_keys,
                                     SK_COUNT(task_keys)};
const sk_section sk_bodiless_settings = {"A kind with no body", bodiless_keys, SK_COUNT(bodiless_keys)};

const sk_preset sk_task_presets[] = {
    {&sk_life_settings, "sigmoid_slope", "4.9"},
    {&sk_neat_settings, "disable_inherit_rate", "0.75"},
    {&sk_neat_settings, "species_share", "mean"},
    {0},
};

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0) keys++;
    return *keys;
}

bool sk_key_needs_world(const char *key) {
    if (is_among(key, SK_CHOICES("kinds", "migration", "measures", "name", "population", "brain", "layers",
                                 "activations", "breeding", "founders", "fitness", "descriptors",
                                 "activation_function", "sigmoid_slope", "target_fitness")))
        return false;
    const sk_section *const sections[] = {
        &sk_world_settings, &sk_classic_settings,  &sk_life_settings,     &sk_kind_settings,
        &sk_body_settings,  &sk_learning_settings, &sk_spawning_settings, &sk_persistence_settings};
    bool found = false;
    for (int i = 0; i < SK_COUNT(sections); i++) found |= sk_setting_find(sections[i], key) != NULL;
    for (int role = SK_MOTIONS; role < SK_ROLES; role++)
        for (const sk_part *const *part = sk_parts[role]; *part; part++)
            found |= (*part)->settings && sk_setting_find((*part)->settings, key);
    return found;
}

static void refuse_world_keys(const sk_reading *reading, const sk_scenario *scenario, const cJSON *object) {
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next)
        if (sk_key_needs_world(item->string))
            sk_reading_fail(reading, item, "%s goes only with a world, but the task is %s%s", item->string,
                            sk_task_names[scenario->task],
                            sk_json_get(scenario->tree, "task") ? "" : ", since a kind has no body");
}

/* The first setting of any kind that only a kind with no body can have, or NULL. */
static const cJSON *bodiless_key_in(const cJSON *kinds) {
    for (const cJSON *kind = sk_json_first(kinds); kind; kind = sk_json_next(kinds, kind))
        for (const cJSON *item = cJSON_IsObject(kind) ? kind->child : NULL; item; item = item->next)
            if (sk_setting_find(&sk_bodiless_settings, item->string)) return item;
    return NULL;
}

static void refuse_task_keys(const sk_reading *reading, const cJSON *tree, const cJSON *bodiless) {
    if (bodiless)
        sk_reading_fail(reading, bodiless, "%s goes only with a task that is not a world", bodiless->string);
    for (const cJSON *item = tree->child; item; item = item->next)
        if (!strcmp(item->string, "population"))
            sk_reading_fail(reading, item, "population belongs in a kind, as in kinds.NAME.population");
        else if (sk_setting_find(&sk_task_settings, item->string) && strcmp(item->string, "task") != 0)
            sk_reading_fail(reading, item, "%s goes only with a task that is not a world", item->string);
}

void sk_task_read(const sk_reading *reading, sk_scenario *scenario) {
    const cJSON *tree = scenario->tree, *bodiless = bodiless_key_in(sk_json_get(tree, "kinds"));
    sk_settings_default(&sk_task_settings, scenario);
    scenario->task = bodiless ? SK_TASK_FUNCTION : SK_TASK_WORLD;
    sk_settings_read(reading, &sk_task_settings, tree, scenario);
    if (sk_scenario_has_world(scenario)) {
        refuse_task_keys(reading, tree, bodiless);
        return;
    }
    refuse_world_keys(reading, scenario, tree);
    const sk_section *own = sk_scenario_task(scenario)->settings;
    const sk_reading within = sk_reading_within(reading, "task_settings");
    if (own) sk_settings_default(own, scenario->task_settings);
    if (own && scenario->task_settings_json)
        sk_settings_load(&within, own, scenario->task_settings_json, scenario->task_settings);
    else if (scenario->task_settings_json)
        sk_reading_fail(reading, scenario->task_settings_json, "task_settings is given, but %s has none",
                        sk_task_names[scenario->task]);
}

/* Takes the number of inputs or outputs from the task, where the task fixes it. */
static void settle_ports(const sk_reading *reading, const cJSON *item, const char *key, const char *task,
                         int fixed, int *count) {
    if (fixed && *count && *count != fixed)
        sk_reading_fail(reading, sk_json_get(item, key), "%s is %d, but the task %s has %d", key, *count,
                        task, fixed);
    if (fixed) *count = fixed;
    if (!*count && !sk_json_get(item, key))
        sk_reading_fail(reading, item,
                        "%s is missing: a kind with no body needs inputs and outputs, or dimensions", key);
}

static void read_brain(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                       sk_kind *kind) {
    const sk_task *task = sk_scenario_task(scenario);
    const char *name = sk_task_names[scenario->task];
    settle_ports(reading, item, "inputs", name, task->inputs, &kind->inputs);
    settle_ports(reading, item, "outputs", name, task->outputs, &kind->outputs);
    if (!sk_json_get(item, "brain")) kind->brain = kind->layers_json ? SK_BRAIN_LAYERS : SK_BRAIN_NEAT;
    if (kind->brain != SK_BRAIN_NEAT && kind->brain != SK_BRAIN_LAYERS) {
        sk_reading_fail(reading, sk_json_get(item, "brain"),
                        "brain must be neat or layers in a kind with no body");
        kind->brain = SK_BRAIN_NEAT;
    }
    for (const char *const *key = SK_CHOICES("layers", "activations"); *key; key++)
        if (kind->brain == SK_BRAIN_NEAT && sk_json_get(item, *key))
            sk_reading_fail(reading, sk_json_get(item, *key), "%s goes only with the brain layers", *key);
    if (kind->neat.recurrent && task->is_one_step)
        sk_reading_fail(
            reading, sk_json_get(sk_json_get(item, "recurrent") ? item : scenario->tree, "recurrent"),
            "recurrent is true, but %s is answered in one step, which leaves nothing to remember", name);
    if (kind->inputs && kind->outputs) sk_brain_read(reading, item, kind);
}

/* A vector is held as a layer with no inputs, whose biases are its numbers. All that breeds, sends and
 * records brains of layers then serves vectors too. */
static void read_vector(const sk_reading *reading, const cJSON *item, sk_kind *kind) {
    const int size = kind->dimensions;
    if (!sk_json_get(item, "dimensions"))
        sk_reading_fail(reading, item, "dimensions is missing: this task is done with a vector");
    for (const char *const *key = SK_CHOICES("inputs", "outputs", "linear_outputs", "layers", "activations");
         *key; key++)
        if (sk_json_get(item, *key))
            sk_reading_fail(reading, sk_json_get(item, *key),
                            "%s goes only with a brain, and not with dimensions", *key);
    if (sk_json_get(item, "brain") && kind->brain != SK_BRAIN_LAYERS)
        sk_reading_fail(reading, sk_json_get(item, "brain"), "brain does not go with dimensions");
    kind->brain = SK_BRAIN_LAYERS;
    kind->linear_outputs = true;
    kind->neat.form.outputs = kind->outputs = size;
    kind->neat.form.layers = (sk_layers){
        .count = 1, .weights = size, .layer = {{.first = 1, .size = size, .activation = SK_LINEAR}}};
}

void sk_bodiless_assemble(const sk_reading *top, const sk_reading *reading, const sk_scenario *scenario,
                          const cJSON *item, sk_kind *kind) {
    const sk_task_genomes genomes = sk_scenario_task(scenario)->genomes;
    const cJSON *dimensions = sk_json_get(item, "dimensions");
    refuse_world_keys(reading, scenario, item);
    kind->is_bodiless = kind->fitness_counts = true;
    kind->appearance = (int)(kind - scenario->kinds);
    kind->count = kind->population = kind->population ? kind->population : scenario->population;
    if (sk_kind_persists(kind))
        sk_reading_fail(reading, sk_json_get(item, "breeding"),
                        "breeding by spawn or replace goes only with a world, where creatures die");
    if (dimensions && genomes == SK_BY_BRAINS)
        sk_reading_fail(reading, dimensions, "dimensions is given, but the task %s is done with a brain",
                        sk_task_names[scenario->task]);
    if (genomes == SK_BY_VECTORS || (dimensions && genomes == SK_BY_EITHER))
        read_vector(reading, item, kind);
    else
        read_brain(reading, scenario, item, kind);
    sk_measures_read(top, reading, scenario, kind);
    sk_fitness_read(reading, scenario, item, kind);
}

void sk_task_expand(const sk_scenario *scenario, cJSON *object) {
    const sk_section *own = sk_scenario_task(scenario)->settings;
    for (cJSON *item = object->child, *next; item; item = next) {
        next = item->next;
        if (sk_key_needs_world(item->string)) cJSON_DeleteItemFromObjectCaseSensitive(object, item->string);
    }
    sk_settings_write(&sk_task_settings, scenario, object);
    cJSON_DeleteItemFromObjectCaseSensitive(object, "runs");
    if (!own) return;
    sk_json_put(object, "task_settings", cJSON_CreateObject());
    sk_settings_write(own, scenario->task_settings, sk_json_get(object, "task_settings"));
}

bool sk_config_check_world(const sk_config *config, const char *name, const char *use, sk_error *error) {
    return sk_scenario_has_world(config->scenarios[0]) ||
           sk_fail(error, SK_BAD_INPUT, "%s needs a world, but %s has the task %s and no world", use, name,
                   sk_task_names[config->scenarios[0]->task]);
}

void sk_tasks_document(sk_buffer *text) {
    sk_buffer_printf(text, "### The choices of `task`\n\n| Name | The task is |\n|---|---|\n");
    for (int i = 0; sk_tasks[i]; i++)
        sk_buffer_printf(text, "| `%s` | %s |\n", sk_task_names[i], sk_tasks[i]->help);
    sk_buffer_printf(text, "\n");
    for (const sk_task *const *task = sk_tasks; *task; task++)
        if ((*task)->settings) sk_settings_document((*task)->settings, text);
}
