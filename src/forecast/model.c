#include "forecast/model.h"

#include "core/memory.h"
#include "core/text.h"
#include "forecast/genes.h"

#include <math.h>
#include <string.h>

/* The species that a member's key names, among the first `count` prey. */
static int find_prey(const sk_reading *reading, const sk_fc_model *model, const cJSON *object,
                     const cJSON *member, int count) {
    const char *nearest = NULL;
    if (sk_error_is_full(reading->error) || !model->species_count) return SK_NONE;
    for (int prey = 0; prey < count; prey++)
        if (!strcmp(sk_fc_prey_name(model, prey), member->string)) return prey;
    for (int prey = 0; prey < count; prey++)
        sk_keep_nearest(member->string, sk_fc_prey_name(model, prey), &nearest);
    sk_reading_fail(reading, member, "%s names %.60s, but there is no such species; the nearest is %s",
                    object->string, member->string, nearest);
    return SK_NONE;
}

static void read_tissues(const sk_reading *outer, sk_fc_species *species) {
    const sk_reading reading = sk_reading_within(outer, "tissues");
    const cJSON *all = species->tissues_json;
    double sum = 0;
    int count = 0;
    for (const cJSON *item = sk_fc_first_member(outer, all, "{\"muscle\": {...}}"); item; item = item->next) {
        if (count == SK_FC_MOST_TISSUES) {
            sk_reading_fail(outer, item, "tissues lists more than %d", SK_FC_MOST_TISSUES);
            return;
        }
        sk_fc_tissue *tissue = &species->traits.tissues[count++];
        tissue->fraction = NAN;
        sk_fc_read_part(&reading, &sk_fc_tissue_settings, item, tissue);
        sum += tissue->fraction;
    }
    if (all && (count || !all->child)) sk_fc_check_sum(outer, all, "fractions", sum);
}

static void read_senses(const sk_reading *outer, sk_fc_species *species) {
    const sk_reading reading = sk_reading_within(outer, "senses");
    const cJSON *senses[SK_FC_SENSES] = {0};
    sk_fc_read_part(outer, &sk_fc_senses_settings, species->senses_json, senses);
    for (int s = 0; s < SK_FC_SENSES; s++)
        sk_fc_read_part(&reading, &sk_fc_sense_settings, senses[s], &species->traits.senses[s]);
}

static bool has_food(const sk_fc_model *model) {
    for (int p = 0; p < model->patch_count; p++)
        if (model->patches[p].food_json) return true;
    return !model->patch_count;
}

static void read_diet(const sk_reading *reading, const sk_fc_model *model, int hunter, sk_buffer *links) {
    sk_fc_species *species = &model->species[hunter];
    const cJSON *diet = species->diet_json;
    double sum = 0;
    species->first_link = (int)(links->size / sizeof(sk_fc_link));
    for (const cJSON *item = sk_fc_first_member(reading, diet, "{\"plant\": 1}"); item; item = item->next) {
        const sk_fc_link link = {hunter, find_prey(reading, model, diet, item, model->species_count + 1),
                                 sk_fc_read_member(reading, diet, item, 1)};
        if (link.prey == hunter)
            sk_reading_fail(reading, item, "diet names %s itself, but there is no cannibalism", item->string);
        if (link.prey == model->species_count && !has_food(model))
            sk_reading_fail(reading, item, "diet names food, but no patch has any");
        SK_PUT(links, link);
        species->link_count++;
        sum += link.priority;
    }
    if (!species->link_count) return;
    sk_fc_check_sum(reading, diet, "priorities", sum);
    if (!species->senses_json || !species->senses_json->child)
        sk_reading_fail(reading, diet, "senses is missing: a species with a diet needs at least one");
}

static void read_species(const sk_reading *top, sk_fc_model *model) {
    static const sk_section *const sections[] = {&sk_fc_species_settings, &sk_fc_traits_settings, NULL};
    sk_buffer links = {0}, genes = {0};
    const cJSON *list = model->species_json, *item = sk_json_first(list);
    for (int s = 0; s < model->species_count; s++, item = sk_json_next(list, item)) {
        const sk_reading reading = sk_fc_item_reading(top, list, item, s);
        const int errors_before = top->error->count;
        sk_fc_species *species = &model->species[s];
        if (!sk_settings_check_keys(&reading, sections, item)) continue;
        if (!strcmp(species->name, sk_fc_prey_name(model, model->species_count)))
            sk_reading_fail(&reading, item, "name is %s, which diets use for a patch's food", species->name);
        sk_settings_default(&sk_fc_traits_settings, &species->traits);
        sk_fc_read_keys(&reading, &sk_fc_species_settings, item, species);
        sk_fc_read_keys(&reading, &sk_fc_traits_settings, item, &species->traits);
        read_tissues(&reading, species);
        read_senses(&reading, species);
        sk_fc_read_part(&reading, &sk_fc_camouflage_settings, species->camouflage_json,
                        species->traits.camouflage);
        sk_fc_read_genes(&reading, model, species, top->error->count == errors_before, &genes);
        read_diet(&reading, model, s, &links);
    }
    model->links = (sk_fc_link *)links.data;
    model->link_count = (int)(links.size / sizeof(sk_fc_link));
    model->genes = (sk_fc_gene *)genes.data;
    model->gene_count = (int)(genes.size / sizeof(sk_fc_gene));
}

static void read_patch(const sk_reading *reading, const sk_fc_model *model, const cJSON *object,
                       sk_fc_patch *patch) {
    if (!sk_settings_check_keys(reading, (const sk_section *[]){&sk_fc_patch_settings, NULL}, object)) return;
    sk_settings_default(&sk_fc_patch_settings, patch);
    sk_fc_read_keys(reading, &sk_fc_patch_settings, object, patch);
    sk_fc_read_part(reading, &sk_fc_food_settings, patch->food_json, &patch->food);
    sk_fc_read_part(reading, &sk_fc_camouflage_settings, patch->camouflage_json, patch->camouflage);
    const cJSON *all = patch->populations_json;
    const double most = sk_setting_find(&sk_fc_species_settings, "population")->most;
    for (const cJSON *item = sk_fc_first_member(reading, all, "{\"plant\": 1000}"); item; item = item->next) {
        const sk_fc_start start = {find_prey(reading, model, all, item, model->species_count),
                                   sk_fc_read_member(reading, all, item, most)};
        SK_PUT(&patch->starts, start);
    }
}

static void read_evolution(const sk_reading *top, sk_fc_model *model) {
    sk_fc_evolution *evolution = &model->evolution;
    if (!sk_json_get(model->tree, "evolution"))
        model->evolution_json = cJSON_AddObjectToObject(model->tree, "evolution");
    sk_fc_read_part(top, &sk_fc_evolution_settings, model->evolution_json, evolution);
    if (evolution->scored_steps > evolution->trial_steps)
        sk_reading_fail(top, model->evolution_json,
                        "evolution.scored_steps is %d, but must be at most trial_steps, which is %d",
                        evolution->scored_steps, evolution->trial_steps);
    if (!model->gene_count) evolution->interval = 0;
}

static void read_lists(const sk_reading *top, sk_fc_model *model) {
    model->patch_count = sk_fc_check_list(top, model->patches_json, SK_FC_MOST_PATCHES);
    model->species_count = sk_fc_check_list(top, model->species_json, SK_FC_MOST_SPECIES);
    model->patches = SK_NEW(sk_fc_patch, model->patch_count);
    model->species = SK_NEW(sk_fc_species, model->species_count);
    /* Names come first, since diets and patches may name any species. */
    const cJSON *list = model->species_json, *item = sk_json_first(list);
    for (int s = 0; s < model->species_count; s++, item = sk_json_next(list, item))
        model->species[s].name = sk_fc_name_of(item) ? sk_fc_name_of(item) : "?";
    item = sk_json_first(list = model->patches_json);
    for (int p = 0; p < model->patch_count; p++, item = sk_json_next(list, item)) {
        const sk_reading reading = sk_fc_item_reading(top, list, item, p);
        read_patch(&reading, model, item, &model->patches[p]);
    }
    read_species(top, model);
}

sk_fc_model *sk_fc_model_read(cJSON *tree, const char *file, sk_error *error) {
    const sk_reading top = {.file = file, .error = error};
    const int errors_before = error->count;
    sk_fc_model *model = SK_NEW(sk_fc_model, 1);
    model->tree = tree;
    model->trait_names = cJSON_CreateArray();
    sk_fc_read_part(&top, &sk_fc_model_settings, tree, model);
    if (cJSON_IsObject(tree)) {
        read_lists(&top, model);
        read_evolution(&top, model);
    }
    if (error->count == errors_before) return model;
    sk_fc_model_free(model);
    return NULL;
}

void sk_fc_model_free(sk_fc_model *model) {
    if (!model) return;
    for (int p = 0; p < model->patch_count; p++) sk_buffer_free(&model->patches[p].starts);
    free(model->patches);
    free(model->species);
    free(model->links);
    free(model->genes);
    cJSON_Delete(model->trait_names);
    cJSON_Delete(model->tree);
    free(model);
}
