#include "experiment/parameters.h"

#include "config/descriptors.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/task.h"
#include "core/memory.h"
#include "experiment/markdown.h"

#include <string.h>

static const char header[] = "| Setting | Value | Meaning |\n|---|---|---|\n";

static void add_row(sk_buffer *text, const char *prefix, const sk_setting *setting, const cJSON *value) {
    char *printed = cJSON_IsString(value) ? NULL : cJSON_PrintUnformatted(value);
    const char *words = printed ? printed : value->valuestring;
    if (strcmp(words, setting->fallback ? setting->fallback : "0") != 0 || setting->flags & SK_REQUIRED) {
        sk_buffer_printf(text, "| `%s%s` | ", prefix, setting->name);
        sk_markdown_text(text, words);
        sk_buffer_printf(text, " | %s |\n", setting->help);
    }
    cJSON_free(printed);
}

/* Nested settings have sections of their own, but for the one that `nested` names. */
static void add_rows(sk_buffer *text, const char *prefix, const sk_section *section, const void *source,
                     const char *nested) {
    if (!section) return;
    cJSON *values = cJSON_CreateObject();
    sk_settings_write(section, source, values);
    for (const cJSON *value = values->child; value; value = value->next) {
        const sk_setting *setting = sk_setting_find(section, value->string);
        if (setting->type == SK_NESTED ? !strcmp(setting->name, nested) : !(setting->flags & SK_HARMLESS))
            add_row(text, prefix, setting, value);
    }
    cJSON_Delete(values);
}

static void add_item(sk_buffer *text, const char *list, int index, const sk_section *section,
                     const void *source) {
    char *prefix = sk_format("%s.%d.", list, index);
    add_rows(text, prefix, section, source, "");
    free(prefix);
}

void sk_parameters_of_world(const sk_config *config, sk_buffer *text) {
    const sk_scenario *world = config->scenarios[0];
    sk_buffer_printf(text, "%s", header);
    add_rows(text, "", &sk_run_settings, config, "overrides");
    if (!sk_scenario_has_world(world)) add_rows(text, "", &sk_task_settings, world, "");
    add_rows(text, "task_settings.", sk_scenario_task(world)->settings, world->task_settings, "");
    add_rows(text, "", &sk_world_settings, world, "");
    for (int i = 0; i < world->zone_count; i++)
        add_item(text, "zones", i, &sk_zone_settings, &world->zones[i]);
    for (int i = 0; i < world->barrier_count; i++)
        add_item(text, "barriers", i, &sk_barrier_settings, &world->barriers[i]);
    for (int i = 0; i < config->schedule.count; i++)
        add_item(text, "schedule", i, &sk_change_settings, &config->schedule.changes[i]);
}

static void add_part(sk_buffer *text, const sk_kind *kind, const sk_part *part) {
    add_rows(text, "", part->settings, sk_part_settings(kind, part), "");
}

void sk_parameters_of_kind(const sk_kind *kind, sk_buffer *text) {
    sk_kind stated = *kind;
    if (kind->is_bodiless) stated.count = 0;
    sk_buffer_printf(text, "%s", header);
    add_rows(text, "", &sk_kind_settings, &stated, "fitness");
    add_rows(text, "", &sk_bodiless_settings, kind, "");
    add_rows(text, "", &sk_body_settings, &kind->body, "");
    if (kind->start_json) add_rows(text, "start.", &sk_start_settings, &kind->start, "");
    if (!sk_kind_thinks(kind)) return;
    add_part(text, kind, sk_motion_part(kind));
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++) add_part(text, kind, *part);
    add_rows(text, "", &sk_life_settings, &kind->life, "");
    for (int i = 0; i < kind->sense_count; i++) {
        add_item(text, "senses", i, &sk_sense_settings, &kind->senses[i]);
        add_item(text, "senses", i, sk_sense_part(&kind->senses[i])->settings, kind->senses[i].own);
    }
    for (int i = 0; i < kind->diet_count; i++) add_item(text, "diet", i, &sk_meal_settings, &kind->diet[i]);
    for (int i = 0; i < kind->attack_count; i++)
        add_item(text, "attacks", i, &sk_foe_settings, &kind->attacks[i]);
    for (int i = 0; i < kind->neat.form.trait_count; i++)
        add_item(text, "traits", i, &sk_trait_settings, &kind->neat.form.traits[i]);
    for (int m = SK_STANDARD_MEASURES; m < kind->measure_count && !kind->is_bodiless; m++)
        add_item(text, "measures", m - SK_STANDARD_MEASURES, &sk_measure_settings, &kind->measures[m]);
    for (int i = 0; i < kind->part_count; i++)
        add_item(text, "parts", i, &sk_brain_part_settings, &kind->parts[i]);
    add_rows(text, "", &sk_learning_settings, &kind->learning, "");
    add_rows(text, "", sk_optimiser_of(kind)->settings, sk_optimiser_settings(kind), "");
    add_rows(text, "", &sk_novelty_settings, &kind->novelty, "");
    add_rows(text, "", &sk_persistence_settings, &kind->persistence, "");
    add_rows(text, "", &sk_neat_settings, &kind->neat, "");
    add_rows(text, "migration.", &sk_migration_settings, &kind->migration, "edges");
}
