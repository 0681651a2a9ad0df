#include "config/part.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

int sk_part_number(const char *const *names, const char *name) {
    for (int number = 0; names[number]; number++)
        if (!strcmp(names[number], name)) return number;
    sk_fatal("there is no part named %s", name);
}

void *sk_part_settings(const sk_kind *kind, const sk_part *part) {
    size_t offset = 0;
    for (int role = SK_MOTIONS; role < SK_ROLES; role++)
        for (const sk_part *const *other = sk_parts[role]; *other; other++) {
            if (offset + (*other)->settings_size > sizeof kind->own) break;
            if (*other == part) return (char *)kind->own + offset;
            offset += SK_ROUND_UP((*other)->settings_size, sizeof *kind->own);
        }
    sk_fatal("the parts' settings take more than the %zu bytes that a kind has for them", sizeof kind->own);
}

void sk_part_sections(sk_role role, sk_buffer *sections) {
    for (const sk_part *const *part = sk_parts[role]; *part; part++) {
        const sk_part *const *first = sk_parts[role];
        while ((*first)->settings != (*part)->settings) first++;
        if ((*part)->settings && first == part)
            sk_buffer_put(sections, &(*part)->settings, sizeof(const sk_section *));
    }
}

sk_ports sk_sense_ports(const sk_kind *kind, const sk_sense *sense) {
    const sk_part *part = sk_sense_part(sense);
    return part->ports ? part->ports(kind, sense->own) : (sk_ports){.width = 1};
}

sk_ports sk_output_ports(const sk_kind *kind, const sk_part *part) {
    return part->ports ? part->ports(kind, sk_part_settings(kind, part)) : (sk_ports){0};
}

int sk_input_count(const sk_kind *kind) {
    int count = kind->inputs;
    for (int i = 0; i < kind->sense_count; i++) count += sk_sense_ports(kind, &kind->senses[i]).width;
    return count;
}

int sk_output_count(const sk_kind *kind) {
    if (kind->is_bodiless) return kind->outputs;
    int count = sk_output_ports(kind, sk_motion_part(kind)).width;
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++)
        count += sk_output_ports(kind, *part).width;
    return count;
}

static void add_labels(cJSON *labels, sk_ports ports, bool as_symbols) {
    for (int i = 0; i < ports.width; i++)
        cJSON_AddItemToArray(
            labels, cJSON_CreateString((as_symbols && ports.symbols ? ports.symbols : ports.labels)[i]));
}

/* Adds "word 0", "word 1" and so on. */
static cJSON *add_numbered(cJSON *labels, const char *word, int count) {
    for (int i = 0; i < count; i++) {
        char *label = sk_format("%s %d", word, i);
        cJSON_AddItemToArray(labels, cJSON_CreateString(label));
        free(label);
    }
    return labels;
}

cJSON *sk_output_labels(const sk_kind *kind, bool as_symbols) {
    cJSON *labels = cJSON_CreateArray();
    if (kind->is_bodiless)
        return add_numbered(labels, kind->dimensions ? "dimension" : "output", kind->outputs);
    add_labels(labels, sk_output_ports(kind, sk_motion_part(kind)), as_symbols);
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++)
        add_labels(labels, sk_output_ports(kind, *part), as_symbols);
    return labels;
}

cJSON *sk_input_labels(const sk_scenario *scenario, const sk_kind *kind) {
    cJSON *labels = add_numbered(cJSON_CreateArray(), "input", kind->inputs);
    sk_buffer text = {0};
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++) {
        const sk_ports ports = sk_sense_ports(kind, sense);
        for (int i = 0; i < ports.width; i++) {
            text.size = 0;
            if (sense->kind != SK_NONE)
                sk_buffer_printf(&text, "%s%s ", scenario->kinds[sense->kind % SK_CORPSES].name,
                                 sense->kind >= SK_CORPSES ? " corpse" : "");
            if (sense->map_name) sk_buffer_printf(&text, "%s ", sense->map_name);
            const int group = ports.group ? ports.group : ports.width;
            if (i >= group) sk_buffer_printf(&text, "%d ", i / group + 1);
            sk_buffer_printf(&text, "%s",
                             ports.labels ? ports.labels[i % group] : sk_sense_names[sense->sense]);
            if (!ports.labels && sk_sense_part(sense)->ports)
                sk_buffer_printf(&text, " %d",
                                 sk_sense_part(sense)->flags & SK_CONSTANT ? cJSON_GetArraySize(labels) : i);
            cJSON_AddItemToArray(labels, cJSON_CreateString(text.data));
        }
    }
    sk_buffer_free(&text);
    return add_numbered(labels, "memory", kind->neat.form.layers.count ? kind->neat.form.memory : 0);
}

static void document(sk_buffer *text, const char *key, const char *ports, sk_role role,
                     const char *const *names) {
    sk_buffer_printf(text, "### The choices of `%s`\n\n| Name | %s |\n|---|---|\n", key, ports);
    for (int i = 0; names[i]; i++)
        sk_buffer_printf(text, "| `%s` | %s |\n", names[i], sk_parts[role][i]->help);
    sk_buffer_printf(text, "\n");
}

void sk_parts_document(sk_buffer *text) {
    document(text, "sense", "Inputs", SK_SENSES, sk_sense_names);
    document(text, "motion", "Outputs", SK_MOTIONS, sk_motion_names);
}
