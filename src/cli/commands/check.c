#include "cli/options.h"
#include "cli/say.h"
#include "config/dotted.h"
#include "config/expand.h"
#include "config/schedule.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/founders.h"
#include "library/estimate.h"
#include "library/request.h"

#include <stdio.h>

#define BYTES_WORTH_PRUNING 1e9

static void print_json(const cJSON *tree) {
    char *text = sk_json_print(tree);
    fputs(text, stdout);
    free(text);
}

static void list_islands(const sk_config *config, int scenario, sk_buffer *text) {
    for (int first = 0, end; first < config->islands; first = end) {
        for (end = first + 1;
             end < config->islands && config->scenario_of[end] == config->scenario_of[first];)
            end++;
        if (config->scenario_of[first] != scenario) continue;
        sk_buffer_printf(text, "%s%d", text->size ? "," : "", first);
        if (end > first + 1) sk_buffer_printf(text, "-%d", end - 1);
    }
}

/* Prints each group of like islands, with the settings that its overrides change. */
static void describe_islands(const sk_config *config) {
    cJSON *base = sk_dotted_flatten(config->scenarios[0]->given);
    for (int s = 0; s < config->scenario_count && config->scenario_count > 1; s++) {
        sk_buffer line = {0};
        list_islands(config, s, &line);
        const size_t named = line.size;
        cJSON *own = sk_dotted_flatten(config->scenarios[s]->given);
        for (const cJSON *item = own->child; item; item = item->next) {
            const cJSON *usual = sk_json_get(base, item->string);
            if (!usual || strcmp(usual->valuestring, item->valuestring) != 0)
                sk_buffer_printf(&line, "%s %s = %s", line.size > named ? "," : ":", item->string,
                                 item->valuestring);
        }
        if (named) sk_warn("islands %s%s", line.data, line.size > named ? "" : ": no overrides");
        cJSON_Delete(own);
        sk_buffer_free(&line);
    }
    cJSON_Delete(base);
}

/* The estimates are printed even if they are too much for one rank alone on this machine. */
static void describe_needs(const sk_config *config, int ranks, sk_error *error) {
    const sk_estimate all = sk_estimate_make(config, 0, config->islands);
    const sk_estimate rank = sk_estimate_make(config, 0, (config->islands + ranks - 1) / ranks);
    const int generations = config->max_generations ? config->max_generations : 1000;
    sk_warn("memory: about %s per rank on %d rank%s (at least %s on a GPU)", sk_word_bytes(rank.memory).text,
            ranks, ranks > 1 ? "s" : "", sk_word_bytes(rank.gpu_memory).text);
    const sk_estimate grown = sk_estimate_grown(config, 0, generations);
    sk_warn("disk: about %s %s %d generations, twice that while the parts are merged, and %s per checkpoint",
            sk_word_bytes(grown.first_disk_per_generation * generations + grown.ancestors).text,
            config->max_generations ? "for" : "for the first", generations,
            sk_word_bytes(grown.checkpoint + grown.ancestors).text);
    if (grown.first_disk_per_generation > all.first_disk_per_generation)
        sk_warn("disk: that is if genomes grow as fast as they mutate; at their first size it is about %s",
                sk_word_bytes(all.first_disk_per_generation * generations + grown.ancestors).text);
    if (grown.disk_per_generation > grown.first_disk_per_generation)
        sk_warn("disk: that is at the first counts; at max_count throughout it is about %s",
                sk_word_bytes(grown.disk_per_generation * generations + grown.ancestors).text);
    const double lives = grown.lives_per_generation * generations;
    if (sk_config_keeps_ancestors(config))
        sk_warn("disk: the ancestors of the living are about %s of that, where all lives would be %s",
                sk_word_bytes(grown.ancestors).text, sk_word_bytes(lives).text);
    else if (lives > BYTES_WORTH_PRUNING)
        sk_warn("disk: up to %s of that is a row for every life; with log_lives set to ancestors, only those "
                "of the living are kept",
                sk_word_bytes(lives).text);
    sk_machine_check_room(&(sk_machine){.backend = SK_CPU, .place.size = 1}, &rank, error);
}

/* Founders differ only in weights, which are uniform. A share of unmatched links adds at most that share of
 * the larger coefficient, unless distances are left unnormalised or count traits. */
static void describe_speciation(const sk_kind *kind) {
    const sk_neat *neat = &kind->neat;
    const double founders = neat->c3_weight * neat->initial_weight_range * 2 / 3,
                 unmatched = SK_MAX(neat->c1_excess, neat->c2_disjoint);
    for (int t = 0; t < neat->form.trait_count; t++)
        if (neat->form.traits[t].distance > 0) return;
    if (kind->brain == SK_BRAIN_NEAT && kind->breeding_flags & SK_SHARES_BY_SPECIES && neat->evolve &&
        neat->normalise_distance && !neat->target_species && neat->max_species > 1 &&
        founders + unmatched < neat->compatibility_threshold)
        sk_warn("note: %s will probably stay one species: its founders are about %.2g apart, and "
                "compatibility_threshold is %g; set target_species, as configs/arms-race.json does",
                kind->name, founders, neat->compatibility_threshold);
}

static void describe_credit(const sk_scenario *world, const sk_kind *kind) {
    if (kind->credit == SK_CREDIT_GROUP && world->worlds == world->episodes && kind->population > 1)
        sk_warn("note: all genomes of %s share every world, so the credit group gives all the same fitness; "
                "raise its population above count / team",
                kind->name);
}

static void show(const sk_config *config, int island, int at, int ranks, sk_error *error) {
    if (island >= config->islands) {
        sk_fail(error, SK_BAD_INPUT, "--island is %d, but the islands are 0 to %d", island,
                config->islands - 1);
        return;
    }
    sk_scheduled held = {0};
    cJSON *tree = at != SK_NONE ? sk_scenario_expand(sk_schedule_at(config, SK_MAX(island, 0), at, &held))
                  : island == SK_NONE ? sk_config_tree(config)
                                      : sk_scenario_expand(sk_config_island(config, island));
    print_json(tree);
    sk_scheduled_free(&held);
    cJSON_Delete(tree);
    describe_islands(config);
    const sk_scenario *world = sk_config_island(config, SK_MAX(island, 0));
    for (int k = 0; k < world->kind_count; k++) {
        describe_speciation(&world->kinds[k]);
        describe_credit(world, &world->kinds[k]);
    }
    describe_needs(config, ranks, error);
}

static sk_status check(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    sk_changes changes = {0};
    const char *file = NULL;
    int island = SK_NONE, at = SK_NONE, ranks = 1;
    const sk_option options[] = {
        SK_CHANGE_OPTIONS(changes),
        {"--ranks", NULL, "N", "The ranks that the run will have; 1 by default", .whole = &ranks},
        {"--island", NULL, "I", "Print the settings of that island, with its overrides applied",
         .whole = &island},
        {"--at", NULL, "G", "Print those of generation G, with the schedule applied too", .whole = &at},
    };
    const sk_syntax syntax = {
        "check CONFIG [OPTION]...",
        "Checks a config and prints it with every setting resolved, as JSON. Estimates of memory and\n"
        "disk, and how the islands differ, go to standard error. It refuses what a run here would.",
        options,
        SK_COUNT(options),
        &file,
        1,
        1};
    cJSON *tree = sk_options_parse(&syntax, arguments, error) ? sk_request_load(alone, file, error) : NULL;
    ranks = SK_MIN(SK_MAX(ranks, 1), SK_MOST_ISLANDS);
    sk_config *config = tree ? sk_request_config(tree, file, &changes, ranks, 0, error) : NULL;
    if (config && sk_machine_check_ranks(ranks, config->islands, error) && sk_founders_check(config, error))
        show(config, island, at, ranks, error);
    sk_config_free(config);
    cJSON_Delete(tree);
    free(changes.sets.words);
    return SK_OK;
}

const sk_command sk_command_check = {
    "check", "Check a config, print it resolved, and estimate memory and disk", false, check};
