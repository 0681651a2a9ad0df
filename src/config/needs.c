#include "config/needs.h"

#include "config/food_web.h"
#include "config/maps.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/task.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *keys; /* with a space on either side of each */
    bool met;
    const char *needs;
} condition;

static bool has_sense(const sk_kind *kind, const char *name) {
    for (int i = 0; i < kind->sense_count; i++)
        if (!strcmp(sk_sense_names[kind->senses[i].sense], name)) return true;
    return false;
}

/* Whether the part of the body that has this key takes any outputs. */
static bool has_outputs_with(const sk_kind *kind, const char *key) {
    for (const sk_part *const *part = sk_parts[SK_BODY_PARTS]; *part; part++)
        if ((*part)->settings && sk_setting_find((*part)->settings, key))
            return sk_output_ports(kind, *part).width > 0;
    return false;
}

static bool is_among(const char *key, const char *keys) {
    const size_t length = strlen(key);
    for (const char *at = keys; length && (at = strstr(at + 1, key));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

/* The text lasts until this thread's next call. */
static const char *breeding_lacked(const sk_kind *kind, const char *key) {
    static _Thread_local char text[sizeof(sk_optimiser_list) + 60];
    const struct {
        const char *keys;
        int flag;
        bool used_otherwise;
        const char *otherwise;
    } uses[] = {{" mutation_rate weight_mutation_chance weight_mutation weight_mutation_power mutation_floor "
                 "mutation_halflife weight_replace_rate weight_replace_range ",
                 SK_MUTATES, false, ""},
                {" disable_inherit_rate ", SK_CROSSES, kind->spawning.mate_range > 0, ", or a mate_range"},
                {" crossover_rate ", SK_CROSSES, false, ", in which a child can have two parents"},
                {" survival_fraction interspecies_rate ", SK_HOLDS_TOURNAMENTS, false, ""},
                {" tournament_size ", SK_HOLDS_TOURNAMENTS, kind->migration.select == SK_SELECT_TOURNAMENT,
                 ", or migrants that a tournament selects"},
                {" elites ", SK_KEEPS_ELITES, kind->persistence.after_extinction == SK_REGROW_FROM_ELITES,
                 ", or the after_extinction elites"},
                {" elite_min_species_size species_share stagnation_limit ", SK_SHARES_BY_SPECIES, false, ""}};
    for (int i = 0; i < SK_COUNT(uses); i++) {
        if (kind->breeding_flags & uses[i].flag || uses[i].used_otherwise || !is_among(key, uses[i].keys))
            continue;
        snprintf(text, sizeof text, "%s%s", sk_optimisers_that(uses[i].flag).text, uses[i].otherwise);
        return text;
    }
    return NULL;
}

#define OF_THE_STRUCK " health healing defence corpse_ticks "

bool sk_suits_no_brain(const char *key) {
    return is_among(key, " name count brain respawn_rate drift start looks_like radius solid" OF_THE_STRUCK);
}

const char *sk_mechanism_lacks(const sk_scenario *scenario, const sk_kind *kind, const char *key) {
    if (kind->is_bodiless && sk_key_needs_world(key)) return "a world";
    const bool struck = sk_scenario_is_struck(scenario, (int)(kind - scenario->kinds));
    if (!sk_kind_thinks(kind) && !struck && is_among(key, OF_THE_STRUCK))
        return "a kind that has a brain, or that another attacks";
    if (!sk_kind_thinks(kind))
        return sk_setting_find(&sk_life_settings, key) || sk_setting_find(&sk_neat_settings, key) ||
                       !strcmp(key, "migration")
                   ? "a kind with a brain"
                   : NULL;
    bool eaten = false;
    for (const sk_kind *other = scenario->kinds; other < scenario->kinds + scenario->kind_count; other++)
        for (int i = 0; i < other->diet_count; i++)
            eaten |= other->diet[i].kind % SK_CORPSES == kind - scenario->kinds;
    bool barred = false;
    for (const sk_zone *zone = scenario->zones; zone < scenario->zones + scenario->zone_count; zone++)
        barred |= zone->blocked && zone->kinds >> (kind - scenario->kinds) & 1;
    const char *breeding = breeding_lacked(kind, key);
    if (breeding) return breeding;
    const condition conditions[] = {
        {" stagnation_limit ", kind->neat.species_share == SK_SHARE_BY_MEAN, "the species_share mean"},
        {" add_node_rate split_bias_links add_connection_rate add_connection_tries toggle_rate "
         "delete_connection_rate delete_node_rate max_hidden_nodes disable_inherit_rate c1_excess "
         "c2_disjoint "
         "normalise_distance ",
         kind->brain == SK_BRAIN_NEAT, "the brain neat"},
        {" fitness_survival_weight fitness_kill_weight fitness_energy_weight fitness_distance_weight "
         "complexity_penalty_weight ",
         !kind->fitness_json, "a kind that has no fitness of its own"},
        {" inputs outputs linear_outputs dimensions ", kind->is_bodiless, "a kind with no body"},
        {" inputs outputs linear_outputs recurrent activation_function sigmoid_slope ", !kind->dimensions,
         "a brain, and not with dimensions"},
        {" dimensions ", kind->dimensions > 0, "a kind that has a vector"},
        {" regrow_lost_species ", !sk_kind_spawns(kind), "a breeding that replaces the dead"},
        {" trait_mutation_rate ", kind->neat.form.trait_count > 0, "a kind that has traits"},
        {" sensors ", has_sense(kind, "nearest"), "the sense nearest"},
        {" density_cap ", has_sense(kind, "density"), "the sense density"},
        {" signal_cost ", has_outputs_with(kind, "signals"), "a kind that has signals"},
        {" mark_map mark_cells mark_spread mark_fade mark_cost ", has_outputs_with(kind, "marks"),
         "a kind that marks"},
        {" mark_cells mark_spread mark_fade ", !sk_marking_of(kind)->mark_map,
         "a scent of its own: a mark_map has its own cells, spread and fade"},
        {" attack attack_cost ", kind->attack_count > 0, "a kind that has attacks"},
        {" health healing defence ", struck, "a kind that another attacks"},
        {" mate_trait mate_tolerance ", kind->spawning.mate_range > 0, "a mate_range"},
        {" spawn_across_zones ", barred, "a kind that a zone blocks"},
        {" max_age ",
         kind->body.max_age <= scenario->generation_ticks || sk_kind_persists(kind) || has_sense(kind, "age"),
         "a kind that can live so long: one that persists, or whose generation_ticks are at least as many"},
        {" nutrients ", eaten, "a kind that is in a diet"},
    };
    for (int i = 0; i < SK_COUNT(conditions); i++)
        if (!conditions[i].met && is_among(key, conditions[i].keys)) return conditions[i].needs;
    return NULL;
}

const char *sk_setting_lacks(const sk_scenario *scenario, const sk_kind *kind, const char *key) {
    const char *needs = sk_mechanism_lacks(scenario, kind, key);
    return !needs && sk_effects_set(&kind->neat.effects, key) ? "a kind in which no trait sets it" : needs;
}
