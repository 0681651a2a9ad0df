#include "experiment/knock_out.h"

#include "config/part.h"
#include "core/memory.h"
#include "core/text.h"

#include <string.h>

static char *name_of(const sk_scenario *world, const sk_sense *sense) {
    if (sense->map_name) return sk_format("%s %s", sk_sense_names[sense->sense], sense->map_name);
    if (sense->kind == SK_NONE) return sk_copy_text(sk_sense_names[sense->sense]);
    return sk_format("%s %s%s", sk_sense_names[sense->sense], world->kinds[sense->kind % SK_CORPSES].name,
                     sense->kind >= SK_CORPSES ? " corpse" : "");
}

/* Appends `name` unless it is listed already. The list owns it, or else it is freed. */
static void list_once(char *name, sk_buffer *names) {
    for (size_t i = 0; i < names->size / sizeof name; i++)
        if (!strcmp(((char **)names->data)[i], name)) {
            free(name);
            return;
        }
    SK_PUT(names, name);
}

void sk_knock_out_list_senses(const sk_scenario *world, int k, sk_buffer *names) {
    const sk_kind *kind = &world->kinds[k];
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++)
        if (!(sk_sense_part(sense)->flags & SK_CONSTANT)) list_once(name_of(world, sense), names);
    if (kind->neat.form.memory) list_once(sk_copy_text("memory"), names);
}

bool sk_knock_out_find(sk_knock_out *cut, const sk_scenario *world, int k, const char *name) {
    const sk_kind *kind = &world->kinds[k];
    *cut = (sk_knock_out){0};
    bool found = cut->has_node = sk_parse_whole(name, &cut->node);
    cJSON *labels = sk_input_labels(world, kind);
    const cJSON *label = labels->child;
    int input = 0;
    for (int s = 0; s < kind->sense_count; s++) {
        char *sense = name_of(world, &kind->senses[s]);
        for (int i = sk_sense_ports(kind, &kind->senses[s]).width; i--; input++, label = label->next)
            found |= cut->inputs[input] = !strcmp(name, sense) || !strcmp(name, label->valuestring);
        free(sense);
    }
    const bool forgets = !strcmp(name, "memory");
    for (; label; label = label->next) /* a brain of layers has its memory as its last inputs */
        found |= cut->inputs[input++] = forgets || !strcmp(name, label->valuestring);
    found |= cut->loops = forgets && sk_form_loops(&kind->neat.form);
    cJSON_Delete(labels);
    return found;
}

int sk_knock_out_apply(const sk_knock_out *cut, sk_genome *genome) {
    int count = 0;
    for (int i = 0; i < genome->link_count; i++) {
        const sk_link link = sk_genome_link(genome, i);
        const bool from_input = link.from < (sk_node)genome->inputs && cut->inputs[link.from];
        const bool from_last_tick = cut->loops && link.from > (sk_node)genome->inputs;
        if (!from_input && !from_last_tick && !(cut->has_node && link.from == cut->node)) continue;
        *sk_genome_weight(genome, i) = 0;
        count += link.enabled;
    }
    return count;
}
