#include "config/classic.h"

#include "config/dotted.h"

const sk_preset sk_classic_presets[] = {
    {&sk_life_settings, "sensors", "polar"},
    {&sk_kind_settings, "motion", "direct"},
    {&sk_life_settings, "fitness_survival_weight", "1"},
    {&sk_neat_settings, "disable_inherit_rate", "0.75"},
    {&sk_neat_settings, "species_share", "mean"},
    {0},
};

/* The kinds that MoonAI's flat keys stand for. Senses follow the order of its sensor vector. */
static cJSON *classic_kinds(const sk_reading *reading, const sk_classic *c) {
    static const char creature[] =
        "{\"name\": \"%s\", \"count\": %d, \"speed\": %.17g,"
        " \"diet\": [{\"kind\": \"%s\", \"reach\": %.17g, \"energy\": %.17g}],"
        " \"senses\": [{\"sense\": \"nearest\", \"kind\": \"predator\"},"
        " {\"sense\": \"nearest\", \"kind\": \"prey\"}, {\"sense\": \"nearest\"%s},"
        " {\"sense\": \"energy\"}, {\"sense\": \"velocity\"}, {\"sense\": \"density\", \"kind\": "
        "\"predator\"},"
        " {\"sense\": \"density\", \"kind\": \"prey\"}, {\"sense\": \"walls\"}]},";
    sk_buffer text = {0};
    sk_buffer_printf(&text, "[");
    sk_buffer_printf(&text, creature, "predator", c->predator_count, c->predator_speed, "prey",
                     c->attack_range, c->energy_gain_from_kill, "");
    sk_buffer_printf(&text, creature, "prey", c->prey_count, c->prey_speed, "food", c->food_pickup_range,
                     c->energy_gain_from_food, ", \"kind\": \"food\"");
    sk_buffer_printf(&text, "{\"name\": \"food\", \"count\": %d, \"respawn_rate\": %.17g}]", c->food_count,
                     c->food_respawn_rate);
    cJSON *kinds = sk_json_parse(text.data, text.size, "the classic kinds", reading->error);
    sk_buffer_free(&text);
    return kinds;
}

static cJSON *implied_kinds(const sk_reading *reading, sk_scenario *scenario) {
    static const char solver[] = "[{\"name\": \"solver\"}]";
    if (!scenario->has_classic_kinds) return sk_json_parse(solver, sizeof solver - 1, "", reading->error);
    sk_settings_default(&sk_classic_settings, &scenario->classic);
    sk_settings_read(reading, &sk_classic_settings, scenario->tree, &scenario->classic);
    return classic_kinds(reading, &scenario->classic);
}

const cJSON *sk_classic_list_kinds(const sk_reading *reading, sk_scenario *scenario) {
    const cJSON *given = scenario->kinds_json;
    if (!scenario->has_implied_kinds) {
        for (const cJSON *item = scenario->tree->child; item; item = item->next)
            if (sk_scenario_has_world(scenario) && sk_setting_find(&sk_classic_settings, item->string))
                sk_reading_fail(reading, item,
                                "%s is shorthand for the classic kinds; with a kinds list, set it there",
                                item->string);
        return given;
    }
    cJSON *list = sk_json_as_stored(implied_kinds(reading, scenario));
    for (const cJSON *change = given ? given->child : NULL; change; change = change->next) {
        sk_error refusal = {0};
        if (!sk_dotted_set(list, change->string, cJSON_Duplicate(change, true), &refusal))
            sk_reading_fail(reading, change, "kinds.%s fits %s", change->string,
                            scenario->has_classic_kinds ? "none of the classic kinds: predator, prey and food"
                                                        : "no kind: a task's one kind is named solver");
        sk_error_clear(&refusal);
    }
    sk_json_put(scenario->tree, "kinds", list);
    return scenario->kinds_json = list;
}
