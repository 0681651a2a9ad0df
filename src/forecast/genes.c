#include "forecast/genes.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>

/* A search for the setting that a gene's dotted path names. */
typedef struct {
    sk_fc_gene *gene;
    const sk_setting *found;
    char nearest[160];
} search;

static void look_in(search *s, const char *path, const sk_section *section, size_t offset) {
    for (const sk_setting *key = section->settings; key < section->settings + section->count; key++) {
        if (key->type != SK_REAL) continue;
        char *name = sk_format("%s%s", path, key->name);
        const char *nearest = *s->nearest ? s->nearest : NULL;
        sk_keep_nearest(s->gene->trait, name, &nearest);
        if (nearest == name) snprintf(s->nearest, sizeof s->nearest, "%s", name);
        if (!strcmp(name, s->gene->trait)) s->found = key, s->gene->offset = offset + key->offset;
        free(name);
    }
}

static void look_in_member(search *s, const cJSON *object, const char *name, const sk_section *section,
                           size_t offset) {
    char *path = sk_format("%s.%s.", object->string, name);
    look_in(s, path, section, offset);
    free(path);
}

static search find_trait(const sk_fc_species *species, sk_fc_gene *gene) {
    search s = {.gene = gene};
    look_in(&s, "", &sk_fc_traits_settings, 0);
    look_in(&s, "camouflage.", &sk_fc_camouflage_settings, offsetof(sk_fc_traits, camouflage));
    const cJSON *tissue = cJSON_IsObject(species->tissues_json) ? species->tissues_json->child : NULL;
    for (size_t t = 0; tissue && t < SK_FC_MOST_TISSUES; t++, tissue = tissue->next)
        look_in_member(&s, species->tissues_json, tissue->string, &sk_fc_tissue_settings,
                       offsetof(sk_fc_traits, tissues) + t * sizeof(sk_fc_tissue));
    for (size_t i = 0; i < SK_FC_SENSES; i++)
        if (sk_json_get(species->senses_json, sk_fc_senses_settings.settings[i].name))
            look_in_member(&s, species->senses_json, sk_fc_senses_settings.settings[i].name,
                           &sk_fc_sense_settings, offsetof(sk_fc_traits, senses) + i * sizeof(sk_fc_sense));
    return s;
}

static int place_in(cJSON *names, const char *name) {
    int place = 0;
    for (const cJSON *item = names->child; item; item = item->next, place++)
        if (!strcmp(item->valuestring, name)) return place;
    cJSON_AddItemToArray(names, cJSON_CreateString(name));
    return place;
}

static bool check_gene(const sk_reading *reading, const cJSON *item, sk_fc_species *species, sk_fc_gene *gene,
                       bool sound) {
    const search s = find_trait(species, gene);
    if (!s.found)
        return sk_reading_fail(reading, item,
                               "evolve names %s, which is no trait that can evolve; the nearest is %s",
                               gene->trait, s.nearest);
    if (!gene->least || !gene->most) return false;
    gene->fraction = !strcmp(s.found->name, "fraction");
    if (gene->fraction && gene->most >= 1)
        return sk_reading_fail(reading, item,
                               "evolve bounds %s by %g, but must keep it below 1, for the other tissues to "
                               "take what it gives up",
                               gene->trait, gene->most);
    if (gene->least > gene->most || gene->least < s.found->least || gene->most > s.found->most)
        return sk_reading_fail(
            reading, item, "evolve bounds %s by %g and %g, but they must ascend and lie between %g and %g",
            gene->trait, gene->least, gene->most, s.found->least, s.found->most);
    const double value = *sk_fc_gene_value(gene, &species->traits);
    return !sound || (value >= gene->least && value <= gene->most) ||
           sk_reading_fail(reading, item, "%s is %g, but evolve bounds it by %g and %g", gene->trait, value,
                           gene->least, gene->most);
}

void sk_fc_read_genes(const sk_reading *outer, sk_fc_model *model, sk_fc_species *species, bool sound,
                      sk_buffer *genes) {
    const sk_reading reading = sk_reading_within(outer, "evolve");
    const cJSON *list = species->evolve_json;
    species->first_gene = (int)(genes->size / sizeof(sk_fc_gene));
    for (const cJSON *item = sk_json_first(list); item && !sk_error_is_full(outer->error);
         item = sk_json_next(list, item)) {
        sk_fc_gene gene = {0};
        sk_settings_load(&reading, &sk_fc_gene_settings, item, &gene);
        if (!gene.trait || !check_gene(outer, item, species, &gene, sound)) continue;
        gene.name = place_in(model->trait_names, gene.trait);
        for (int g = 0; g < species->gene_count; g++)
            if (((const sk_fc_gene *)genes->data)[species->first_gene + g].name == gene.name)
                sk_reading_fail(outer, item, "evolve lists %s twice", gene.trait);
        SK_PUT(genes, gene);
        species->gene_count++;
    }
}
