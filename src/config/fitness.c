#include "config/fitness.h"

#include "config/measures.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TERMS = SK_MOST_MEASURES + 3 + SK_MOST_TARGETS + SK_MOST_TRAITS };

/* The measures differ by kind, so their table of settings is made for each. */
typedef struct {
    sk_setting rows[MOST_TERMS];
    char names[MOST_TERMS][80];
    int count;
} measures;

static void add(measures *all, const char *prefix, const char *name, const char *suffix, size_t offset,
                int n) {
    char *key = all->names[all->count];
    snprintf(key, sizeof *all->names, "%s%s%s", prefix, name, suffix);
    all->rows[all->count++] = (sk_setting){.name = key,
                                           .offset = offset + (size_t)n * sizeof(double),
                                           .type = SK_REAL,
                                           .least = -SK_BIG,
                                           .most = SK_BIG};
}

/* Turns a lone name into an object that gives it a weight of 1, so that all else reads one form. */
static void spell_out(cJSON *item, sk_kind *kind) {
    cJSON *weights = cJSON_CreateObject(),
          *one = cJSON_Duplicate(kind->fitness_json, false); /* with its line */
    cJSON_SetValuestring(one, "1");
    cJSON_AddItemToObject(weights, kind->fitness_json->valuestring, one);
    sk_json_put(item, "fitness", weights);
    kind->fitness_json = weights;
}

/* MoonAI's formula. Each weight is kept apart from its divisor, since their quotient would round differently.
 */
static void preset_moonai(const sk_scenario *world, const sk_life *life, sk_fitness_weights *weights) {
    weights->of[SK_MEASURE_MEALS] = life->fitness_kill_weight;
    weights->of[SK_MEASURE_AGE] = life->fitness_survival_weight;
    weights->per[SK_MEASURE_AGE] = world->generation_ticks;
    weights->of[SK_MEASURE_ENERGY] = life->fitness_energy_weight;
    weights->per[SK_MEASURE_ENERGY] = life->initial_energy;
    weights->of[SK_MEASURE_DISTANCE] = life->fitness_distance_weight;
    weights->per[SK_MEASURE_DISTANCE] =
        sqrt(world->grid_width * world->grid_width + world->grid_height * world->grid_height);
    weights->genes = -life->complexity_penalty_weight;
}

static bool check_terms(const sk_reading *reading, const sk_section *terms, const sk_kind *kind) {
    const cJSON *term = cJSON_IsObject(kind->fitness_json) ? kind->fitness_json->child : NULL;
    while (term && sk_setting_find(terms, term->string)) term = term->next;
    if (!term) return true;
    sk_buffer names = {0};
    for (int i = 0; i < terms->count; i++)
        sk_buffer_printf(&names, "%s%s", i ? ", " : "", terms->settings[i].name);
    sk_reading_fail(reading, term, "%.60s is not a measure of %s, which has only these: %s", term->string,
                    kind->name, sk_buffer_text(&names));
    sk_buffer_free(&names);
    return false;
}

void sk_fitness_read(const sk_reading *outer, const sk_scenario *scenario, const cJSON *item, sk_kind *kind) {
    for (int m = 0; m < SK_MOST_MEASURES; m++) kind->fitness.per[m] = 1;
    if (!kind->fitness_json && !kind->is_bodiless) preset_moonai(scenario, &kind->life, &kind->fitness);
    if (!kind->fitness_json) return;
    if (cJSON_IsString(kind->fitness_json)) spell_out((cJSON *)item, kind);
    const sk_form *form = &kind->neat.form;
    measures all = {0};
    for (int m = 0; m < kind->measure_count; m++)
        add(&all, "", kind->measures[m].name, "", offsetof(sk_fitness_weights, of), m);
    add(&all, "", "nodes", "", offsetof(sk_fitness_weights, nodes), 0);
    add(&all, "", "links", "", offsetof(sk_fitness_weights, links), 0);
    if (sk_measure_find(kind, "novelty") == SK_NONE)
        add(&all, "", "novelty", "", offsetof(sk_fitness_weights, novelty), 0);
    for (int m = 0; m < kind->diet_count; m++)
        add(&all, "meals.", kind->diet[m].kind_name, kind->diet[m].corpses ? ".corpses" : "",
            offsetof(sk_fitness_weights, meals), m);
    for (int t = 0; t < form->trait_count; t++)
        add(&all, "traits.", form->traits[t].name, "", offsetof(sk_fitness_weights, traits), t);
    const sk_reading reading = sk_reading_within(outer, "fitness");
    const sk_section terms = {"", all.rows, all.count};
    if (check_terms(&reading, &terms, kind))
        sk_settings_load(&reading, &terms, kind->fitness_json, &kind->fitness);
    for (const cJSON *key = item->child; key; key = key->next)
        if (sk_setting_find(&sk_life_settings, key->string) && strstr(key->string, "_weight"))
            sk_reading_fail(outer, key, "%s does nothing beside fitness", key->string);
}
