#include "experiment/methods.h"

#include "config/dispersal.h"
#include "config/task.h"
#include "experiment/methods_body.h"
#include "experiment/methods_evolution.h"
#include "experiment/methods_maps.h"
#include "experiment/parameters.h"
#include "io/digest.h"
#include "io/metadata.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const sk_metadata *run;
    const sk_config *config;
    const sk_scenario *world; /* without overrides or schedule */
    const char *build;
    uint64_t digest;
    bool has_given_fitness, has_interventions;
    sk_buffer *text;
} model;

static void begin_paragraph(const model *m, const char *heading) {
    sk_end_paragraph(m->text);
    sk_prose(m->text, "**%s.**", heading);
}

/* Gives what `describe` says of each kind with a brain, under a heading. Kinds with the same text share a
 * paragraph, and kinds are named only if there are several paragraphs. */
static void describe_creatures(const model *m, const char *heading, sk_kind_describer describe) {
    const sk_kind *kinds = m->world->kinds;
    const int count = m->world->kind_count;
    sk_buffer said[SK_MOST_KINDS] = {0};
    int creatures = 0;
    for (int k = 0; k < count; k++) {
        creatures += sk_kind_thinks(&kinds[k]);
        if (sk_kind_thinks(&kinds[k])) describe(m->config, &kinds[k], &said[k]);
    }
    for (int k = 0; k < count; k++) {
        int alike[SK_MOST_KINDS], sharers = 0;
        if (!said[k].size) continue;
        for (int other = k; other < count; other++)
            if (!strcmp(sk_buffer_text(&said[k]), sk_buffer_text(&said[other]))) alike[sharers++] = other;
        sk_end_paragraph(m->text);
        sk_prose(m->text, "**%s%s", heading, sharers < creatures ? " of " : "");
        for (int i = 0; i < sharers && sharers < creatures; i++)
            sk_buffer_printf(m->text, "%s%s", sk_list_joint(i, sharers), sk_named(kinds[alike[i]].name).text);
        sk_buffer_printf(m->text, ".** %s", sk_buffer_text(&said[k]));
        for (int i = 0; i < sharers; i++) said[alike[i]].size = 0;
    }
    for (int k = 0; k < count; k++) sk_buffer_free(&said[k]);
}

static void describe_run(const model *m) {
    const bool has_world = sk_scenario_has_world(m->world);
    sk_buffer_printf(m->text, "# Methods\n\n");
    sk_prose(m->text, "We ran %s with Skerry ",
             has_world ? "an individual-based model of evolution" : "an evolutionary search");
    sk_markdown_text(m->text, m->build);
    sk_buffer_printf(m->text, ", for %s on %s.",
                     sk_counted(m->run->end_generation - m->run->first_generation, "generation").text,
                     sk_counted(m->config->islands, "island").text);
    if (has_world)
        sk_prose(m->text, "This summary follows the ODD protocol (Grimm and others 2020). [State the purpose "
                          "of the model, and the patterns by which you judge it.]");
}

static void describe_zone(const sk_zone *zone, int number, sk_buffer *text) {
    sk_prose(text, "Zone %d is%s", number, zone->outside ? " all that lies outside" : "");
    if (zone->radius > 0)
        sk_prose(text, "a disc of radius %g", zone->radius);
    else
        sk_prose(text, "a rectangle of %g × %g pixels", zone->width, zone->height);
    sk_prose(text, "centred at (%g, %g).", zone->x, zone->y);
}

static void describe_entities(const model *m) {
    const sk_scenario *world = m->world;
    begin_paragraph(m, "Entities and scales");
    sk_prose(m->text, "A world is a continuous %s of %g × %g pixels, and time passes in discrete ticks.",
             world->boundary_mode == SK_WRAP ? "torus" : "walled rectangle", world->grid_width,
             world->grid_height);
    const int islands = m->config->islands, columns = sk_torus_columns(islands);
    if (sk_scenario_is_tiled(world) && islands > 1)
        sk_prose(m->text,
                 "The islands' worlds are the tiles of one landscape, %d across and %d down. Each holds ",
                 columns, islands / columns);
    else
        sk_prose(m->text, "It holds ");
    for (int k = 0; k < world->kind_count; k++) {
        const sk_kind *kind = &world->kinds[k];
        const bool count_varies = sk_kind_spawns(kind);
        sk_buffer_printf(m->text, "%s%s%s of the kind %s", sk_list_joint(k, world->kind_count),
                         count_varies ? "up to " : "",
                         sk_counted(sk_kind_slots(kind), sk_kind_thinks(kind) ? "creature" : "item").text,
                         sk_named(kind->name).text);
        if (count_varies && !m->run->parent) sk_buffer_printf(m->text, " (%d at first)", kind->count);
    }
    sk_buffer_printf(m->text, ".");
    for (int z = 0; z < world->zone_count; z++) describe_zone(&world->zones[z], z, m->text);
    if (world->barrier_count)
        sk_prose(m->text, "The world has %s, whose ends the settings give.",
                 sk_counted(world->barrier_count, "straight barrier").text);
    sk_describe_maps(world, m->text);
    if (world->time_step != 1)
        sk_prose(m->text,
                 "A tick stands for %g units of time. This text gives rates and durations in ticks, and the "
                 "tables give them in those units.",
                 world->time_step);
}

static void describe_hall(const sk_scenario *world, sk_buffer *text) {
    sk_prose(text, "Each island keeps up to %d past champions of each kind, adding one every %s%s.",
             world->hall_of_fame,
             world->hall_interval == 1 ? "generation" : sk_counted(world->hall_interval, "generation").text,
             world->hall_shared ? " as well as the migrants that arrive" : "");
    sk_prose(text, "In each episode after the first, one kind in turn meets its rivals' past champions, %s.",
             world->hall_draw == SK_DRAW_WINNERS ? "who play more often the more they still win"
                                                 : "who all play equally often");
}

static void describe_scheduling(const model *m) {
    const sk_scenario *world = m->world;
    const sk_phrase ticks = sk_counted(world->generation_ticks, "tick");
    bool fights = false;
    for (int k = 0; k < world->kind_count; k++) fights |= world->kinds[k].attack_count > 0;
    begin_paragraph(m, "Process overview and scheduling");
    sk_prose(
        m->text,
        "In each tick every creature senses its surroundings and evaluates its neural network, and then all "
        "eat,%s move and age. Updates are synchronous, and a contested meal goes to the nearest creature.",
        fights ? " strike," : "");
    if (!sk_scenario_persists(world)) {
        sk_prose(m->text, "In each generation an island's genomes are evaluated in %s of %s%s.",
                 sk_counted(world->episodes, "freshly placed episode").text, ticks.text,
                 world->stop_on_extinction ? ", or until one kind of creature has died out" : "");
        if (world->worlds > world->episodes)
            sk_prose(m->text, "An episode takes %d separate worlds, so that every genome plays.",
                     world->worlds / world->episodes);
        if (world->worlds > 1) sk_prose(m->text, "A genome's results are averaged over its lives.");
    } else {
        sk_prose(m->text, "The world is never reset, so a generation here is only a span of %s.", ticks.text);
        if (world->birth_interval)
            sk_prose(m->text, "Births come every %s.",
                     world->birth_interval == 1 ? "tick" : sk_counted(world->birth_interval, "tick").text);
        else
            sk_prose(m->text, "Births come only between generations.");
        if (world->worlds > 1)
            sk_prose(
                m->text,
                "Each generation is played %d times from the same state, and only the first world goes "
                "on. The others are trials for the kinds that are bred afresh, whose results are averaged "
                "over their lives.",
                world->worlds);
    }
    if (world->hall_of_fame) describe_hall(world, m->text);
}

static void describe_placing(const sk_scenario *world, int k, sk_buffer *text) {
    const sk_kind *kind = &world->kinds[k];
    int homes[SK_MOST_ZONES], count = 0;
    if (kind->start_json) {
        sk_buffer_printf(text, "at (%g, %g).", kind->start.x, kind->start.y);
        return;
    }
    for (const sk_map *map = world->maps; map < world->maps + world->map_count; map++) {
        if (!(map->grows >> k & 1)) continue;
        sk_buffer_printf(text, "at random, with a density in proportion to the map %s.",
                         sk_named(map->name).text);
        return;
    }
    for (int z = 0; z < world->zone_count; z++)
        if (world->zones[z].grows >> k & 1) homes[count++] = z;
    sk_buffer_printf(text, "%s",
                     !count       ? "uniformly at random"
                     : count == 1 ? "at random within zone "
                                  : "at random within zones ");
    for (int i = 0; i < count; i++) sk_buffer_printf(text, "%s%d", sk_list_joint(i, count), homes[i]);
    sk_buffer_printf(text, ".");
}

static void describe_kinds(const model *m) {
    for (int k = 0; k < m->world->kind_count; k++) {
        const sk_kind *kind = &m->world->kinds[k];
        sk_end_paragraph(m->text);
        sk_prose(m->text, "**The kind %s.** %s is placed ", sk_named(kind->name).text,
                 !sk_kind_thinks(kind)    ? "An item has no brain, and"
                 : sk_kind_persists(kind) ? "A founding creature"
                                          : "A creature");
        describe_placing(m->world, k, m->text);
        sk_describe_body(m->world, kind, m->text);
    }
}

static void describe_solver(const sk_config *config, const sk_kind *kind, sk_buffer *text) {
    (void)config;
    sk_prose(text, "An island has %s, and each is evaluated once in a generation.",
             sk_counted(kind->population, "member").text);
    if (kind->dimensions)
        sk_prose(text, "A member is a vector of %s.", sk_counted(kind->dimensions, "number").text);
    else
        sk_describe_network(kind, "Each member is", text);
}

static void describe_task(const model *m) {
    const sk_task *task = sk_scenario_task(m->world);
    begin_paragraph(m, "Task");
    if (task->describe)
        task->describe(m->world->task_settings, m->text);
    else
        sk_prose(m->text, "[Describe the task `%s`.]", sk_task_names[m->world->task]);
    if (m->world->restart_interval)
        sk_prose(m->text, "The search starts again from new founders after every %s.",
                 sk_counted(m->world->restart_interval, "generation").text);
    describe_creatures(m, "Population", describe_solver);
}

static void describe_evolution(const model *m) {
    if (m->run->parent) {
        begin_paragraph(m, "Initialisation");
        sk_prose(m->text, "The run starts from generation %d of another. [Describe that run.]",
                 m->run->first_generation);
    } else {
        describe_creatures(m, "Initialisation", sk_describe_founders);
    }
    describe_creatures(m, "Fitness", sk_describe_fitness);
    if (m->has_given_fitness)
        sk_prose(m->text,
                 "[Describe the fitness function that your program gave, which replaced this wherever "
                 "it gave a value.]");
    describe_creatures(m, "Reproduction", sk_describe_breeding);
    describe_creatures(m, "Migration", sk_describe_migration);
}

static void describe_change(const sk_change *change, sk_buffer *text) {
    if (change->islands_json) {
        sk_prose(text, "On the islands ");
        sk_parameters_print(change->islands_json, text);
        sk_buffer_printf(text, ", the");
    } else {
        sk_prose(text, "The");
    }
    if (change->setting)
        sk_prose(text, "setting %s %s ", sk_named(change->setting).text,
                 change->ramp ? "moves linearly through" : "becomes");
    else if (change->introduce)
        sk_prose(text, "kind %s gains %s ", sk_named(change->introduce).text,
                 change->amount ? sk_counted(change->amount, "founder").text : "saved genomes");
    else if (change->ids)
        sk_prose(text, "kind %s loses %s ", sk_named(change->remove).text,
                 sk_counted(change->id_count, "chosen creature").text);
    else
        sk_prose(text, "kind %s loses a random %g%% of its creatures ", sk_named(change->remove).text,
                 100 * change->fraction);
    for (int i = 0; i < change->count; i++) {
        sk_buffer_printf(text, "%s", sk_list_joint(i, change->count));
        if (change->setting) sk_parameters_print(change->waypoints[i].value, text);
        sk_buffer_printf(text, "%sin generation %d", change->setting ? " " : "",
                         change->waypoints[i].generation);
    }
    if (change->period)
        sk_buffer_printf(text, ", and this repeats every %s", sk_counted(change->period, "generation").text);
    sk_buffer_printf(text, ".");
}

static void describe_changes(const model *m) {
    const cJSON *overrides = m->config->overrides_json;
    bool schedules_interventions = false;
    if (!sk_json_first(overrides) && !m->config->schedule.count && !m->has_interventions) return;
    begin_paragraph(m, "Changes to these rules");
    for (const cJSON *item = sk_json_first(overrides); item; item = sk_json_next(overrides, item)) {
        sk_prose(m->text, "The islands ");
        sk_parameters_print(sk_json_get(item, "islands"), m->text);
        sk_buffer_printf(m->text, " have these settings instead: ");
        sk_parameters_print(sk_json_get(item, "set"), m->text);
        sk_buffer_printf(m->text, ".");
    }
    for (int c = 0; c < m->config->schedule.count; c++) {
        describe_change(&m->config->schedule.changes[c], m->text);
        schedules_interventions |= !m->config->schedule.changes[c].setting;
    }
    if (m->has_interventions)
        sk_prose(
            m->text,
            "The record's table `interventions` lists the creatures that were removed or introduced. [%s]",
            schedules_interventions ? "Add any that your own program chose." : "Say when and why.");
}

static void describe_reproducibility(const model *m) {
    begin_paragraph(m, "Stochasticity and observation");
    sk_prose(m->text,
             "All random numbers came from the counter-based generator Philox4x32-10, with the seed %" PRIu64
             ".",
             m->config->seed);
    sk_prose(m->text, "Population means were recorded in every generation, and");
    if (sk_config_keeps_ancestors(m->config))
        sk_prose(m->text,
                 "of individuals only the last generation and its ancestors through the fitter parents.");
    else if (m->config->log_interval == 1)
        sk_prose(m->text, "so was every individual.");
    else
        sk_prose(m->text, "individuals once in %d generations.", m->config->log_interval);
    sk_prose(m->text,
             "The results do not depend on the hardware or on the number of processes, and a repeat can be "
             "checked against their digest, `%016" PRIx64 "` (results version %d).",
             m->digest, m->run->results_version);
}

static void describe_model(const model *m) {
    describe_run(m);
    if (sk_scenario_has_world(m->world)) {
        describe_entities(m);
        describe_scheduling(m);
        describe_kinds(m);
    } else {
        describe_task(m);
    }
    describe_evolution(m);
    describe_changes(m);
    describe_reproducibility(m);
    sk_end_paragraph(m->text);
    sk_buffer_printf(m->text,
                     "## Settings\n\nThese are all the settings that bear on the results, defaults included, "
                     "under the keys of Skerry's manual. An empty cell does not apply.\n\n");
    sk_parameters_tabulate(m->config, m->text);
}

bool sk_methods_describe(const char *run, sk_buffer *text, sk_error *error) {
    sk_reader reader;
    sk_metadata metadata = {0};
    if (sk_reader_open_run(&reader, run, error) && sk_metadata_read(&metadata, &reader))
        describe_model(&(model){&metadata, metadata.config, metadata.config->scenarios[0],
                                sk_reader_text(&reader, "build"), sk_digest_results(&reader),
                                sk_reader_rows(&reader, &sk_tables[SK_GIVEN_FITNESS]) > 0,
                                sk_reader_rows(&reader, &sk_tables[SK_INTERVENTIONS]) > 0, text});
    sk_metadata_free(&metadata);
    return sk_reader_close(&reader);
}
