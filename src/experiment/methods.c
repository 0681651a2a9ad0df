#include "experiment/methods.h"

#include "config/food_web.h"
#include "config/measures.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/task.h"
#include "experiment/markdown.h"
#include "experiment/parameters.h"
#include "io/digest.h"
#include "io/metadata.h"
#include "island/dispersal.h"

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

#define SAY(m, ...) sk_buffer_printf((m)->text, __VA_ARGS__)

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static void say_name(const model *m, const char *name) {
    SAY(m, "*");
    sk_markdown_text(m->text, name);
    SAY(m, "*");
}

/* A list of what `say` gives for the kinds that have a brain. Those that are alike share an item. */
static void list_creatures(const model *m, void (*say)(const model *m, const sk_kind *kind)) {
    sk_buffer items[SK_MOST_KINDS] = {0};
    const int count = m->world->kind_count;
    for (int k = 0; k < count; k++) {
        model apart = *m;
        apart.text = &items[k];
        if (sk_kind_thinks(&m->world->kinds[k])) say(&apart, &m->world->kinds[k]);
    }
    for (int k = 0; k < count; k++) {
        if (!items[k].size) continue;
        SAY(m, "- ");
        say_name(m, m->world->kinds[k].name);
        for (int other = k + 1; other < count; other++) {
            if (strcmp(sk_buffer_text(&items[k]), sk_buffer_text(&items[other])) != 0) continue;
            SAY(m, ", ");
            say_name(m, m->world->kinds[other].name);
            items[other].size = 0;
        }
        SAY(m, ": %s\n", sk_buffer_text(&items[k]));
    }
    for (int k = 0; k < count; k++) sk_buffer_free(&items[k]);
    SAY(m, "\n");
}

static void say_unless_inherited(const model *m, const sk_form *form, int sets, const char *what,
                                 double value, const char *unit) {
    for (int t = 0; t < form->trait_count; t++)
        if (form->traits[t].sets == sets) return;
    SAY(m, ", with %s of %g %s", what, value, unit);
}

static void say_place(const model *m, const sk_kind *kind) {
    if (kind->start_json) SAY(m, " It appears at (%g, %g).", kind->start.x, kind->start.y);
}

static void say_entity(const model *m, const sk_kind *kind) {
    const sk_form *form = &kind->neat.form;
    if (!sk_kind_spawns(kind))
        SAY(m, "%d", kind->count);
    else if (m->run->parent)
        SAY(m, "as many at first as the earlier run left, and at most %d", sk_kind_slots(kind));
    else
        SAY(m, "%d at first, and at most %d", kind->count, sk_kind_slots(kind));
    say_unless_inherited(m, form, SK_SETS_SPEED, "a top speed", kind->speed, "pixels a tick");
    say_unless_inherited(m, form, SK_SETS_SIGHT, "a range of sight", kind->life.vision_range, "pixels");
    say_unless_inherited(m, form, SK_SETS_DRAIN, "a loss of energy", kind->life.energy_drain_per_tick,
                         "a tick");
    SAY(m, ". %s starts with an energy of %g. Its brain is a %s neural network, of %s.",
        sk_kind_spawns(kind) ? "A founder" : "Each", kind->life.initial_energy,
        form->memory ? "recurrent" : "feed-forward",
        form->layers.count ? "fixed shape" : "evolving shape (NEAT)");
    say_place(m, kind);
    for (const sk_trait *trait = form->traits; trait < form->traits + form->trait_count; trait++) {
        SAY(m, " It inherits ");
        say_name(m, trait->name);
        SAY(m, ", from %g to %g", trait->least, trait->most);
        if (trait->sets != SK_SETS_NOTHING)
            SAY(m, ", which takes the place of `%s`",
                sk_setting_find(&sk_trait_settings, "sets")->choices[trait->sets]);
        SAY(m, ".");
    }
}

static void say_entities(const model *m) {
    const sk_scenario *world = m->world;
    const int generations = m->run->end_generation - m->run->first_generation;
    SAY(m,
        "## 2. Entities, state variables and scales\n\nThe model has %d island%s. An island's world is a "
        "continuous %s of %g by %g pixels",
        m->config->islands, plural(m->config->islands),
        world->boundary_mode == SK_WRAP ? "torus" : "walled rectangle", world->grid_width,
        world->grid_height);
    if (world->zone_count)
        SAY(m, ", with the %d zone%s of section 7", world->zone_count, plural(world->zone_count));
    if (world->barrier_count)
        SAY(m, ". It has %d barrier%s: a move that would cross or touch one is cancelled",
            world->barrier_count, plural(world->barrier_count));
    SAY(m,
        ". Time passes in ticks, %d to an episode, and the run lasted %d generation%s. Creatures have a "
        "position, a velocity, energy, an age and a genome. A world holds:\n\n",
        world->generation_ticks, generations, plural(generations));
    for (const sk_kind *kind = world->kinds; kind < world->kinds + world->kind_count; kind++) {
        if (sk_kind_thinks(kind)) continue;
        SAY(m, "- ");
        say_name(m, kind->name);
        SAY(m, ": %d, with no brain.", kind->count);
        if (kind->respawn_rate > 0)
            SAY(m, " One that is eaten returns with a chance of %g a tick.", kind->respawn_rate);
        if (kind->drift > 0)
            SAY(m, " Each drifts at a velocity drawn within ±%g pixels a tick on each axis.", kind->drift);
        if (sk_scenario_is_struck(world, (int)(kind - world->kinds)))
            SAY(m, " Damage of %g kills one.", kind->body.health);
        say_place(m, kind);
        SAY(m, "\n");
    }
    list_creatures(m, say_entity);
    if (m->config->overrides_json || m->config->schedule.count)
        SAY(m,
            "The `overrides` or `schedule` of section 7 change some of the figures in this description.\n\n");
}

static void say_descriptors(const model *m, const sk_kind *kind) {
    for (int d = 0; d < kind->descriptor_count; d++) {
        SAY(m, d ? ", " : " Behaviours are told apart by ");
        say_name(m, kind->descriptors[d].name);
    }
    if (kind->descriptor_count) SAY(m, ".");
    if (kind->fitness.novelty != 0)
        SAY(m,
            " Novelty is the mean distance in those to the %d nearest, among the other members and an "
            "archive of up to %d.",
            kind->novelty.novelty_neighbours, kind->niches);
}

static const char *migration_choice(const char *key, int choice) {
    return sk_setting_find(&sk_migration_settings, key)->choices[choice];
}

static void say_migration(const model *m, const sk_kind *kind) {
    const sk_migration *migration = &kind->migration;
    if (m->config->islands == 1 || !migration->interval || migration->topology == SK_ISOLATED) return;
    if (sk_kind_crosses_borders(kind)) {
        SAY(m,
            " The islands are the tiles of one landscape. A creature that walks off a side of its tile "
            "joins the next tile within %d ticks. Until then, and for sight and meals, its own tile wraps.",
            SK_LEG_TICKS);
        return;
    }
    const bool moves = sk_kind_moves(kind);
    SAY(m, " Every %d generation%s, ", migration->interval, plural(migration->interval));
    if (migration->rate > 0)
        SAY(m, "each %s with a chance of %g",
            moves ? "creature leaves its island" : "place goes to a migrant", migration->rate);
    else
        SAY(m, "each island %s %d migrant%s", moves ? "loses" : "takes", migration->count,
            plural(migration->count));
    SAY(m, " (topology `%s`", migration_choice("topology", migration->topology));
    if (!sk_optimiser_of(kind)->leaver)
        SAY(m, ", selection `%s`", migration_choice("select", migration->select));
    SAY(m, "). %s",
        moves ? "A migrant keeps its age, its energy and its place."
              : sk_optimiser_migrant(sk_optimiser_of(kind)));
}

static void say_breeding(const model *m, const sk_kind *kind) {
    const sk_neat *neat = &kind->neat;
    if (!neat->evolve && !sk_kind_persists(kind)) {
        SAY(m, "does not evolve%s.",
            kind->learning.learning_rate > 0 && kind->learning.inherit_learning
                ? ", but keeps what it learns from one generation to the next"
                : "");
        return;
    }
    sk_optimiser_describe(kind, m->text);
    say_descriptors(m, kind);
    if (!neat->evolve) {
        SAY(m, " Children are exact copies, so no new variation arises, but the founders' lines are still "
               "selected.");
        if (sk_kind_moves(kind)) say_migration(m, kind);
        return;
    }
    if (kind->breeding_flags & SK_CROSSES)
        SAY(m, " A child has two parents with a chance of %g.", neat->crossover_rate);
    if (kind->breeding_flags & SK_MUTATES)
        SAY(m, " A child's weights mutate with a chance of %g.", neat->mutation_rate);
    if (!neat->form.layers.count)
        SAY(m, " It gains a node with a chance of %g, and tries for a link with %g.", neat->add_node_rate,
            neat->add_connection_rate);
    say_migration(m, kind);
}

static void say_processes(const model *m) {
    const sk_scenario *world = m->world;
    SAY(m,
        "## 3. Process overview and scheduling\n\nIn each tick, all creatures sense and think. Then they "
        "eat, strike if they can, move and age, and one with no energy left dies. Updates are synchronous: "
        "each step reads only what the one before left. A contested meal goes to the nearest claimant.\n\n");
    if (world->birth_interval)
        SAY(m,
            "The world goes on from one generation to the next. Births come every %d tick%s. "
            "A kind that has died out may return only between generations:\n\n",
            world->birth_interval, plural(world->birth_interval));
    else if (sk_scenario_persists(world))
        SAY(m, "The world goes on from one generation to the next. Births come between generations:\n\n");
    else
        SAY(m,
            "In a generation, each island plays %d freshly placed world%s%s. A genome's results are "
            "averaged, and then each kind breeds:\n\n",
            world->worlds, plural(world->worlds),
            world->stop_on_extinction ? ", ending early if a kind with a brain dies out" : "");
    list_creatures(m, say_breeding);
    if (sk_scenario_persists(world) && world->worlds > 1)
        SAY(m,
            "Each generation is played %d times from the same state, and only the first world goes on. The "
            "others are trials for the kinds that are bred afresh, whose results are averaged over their "
            "lives.\n\n",
            world->worlds);
    if (m->has_interventions)
        SAY(m, "Between generations, creatures were removed or introduced, as the record's table "
               "`interventions` lists. [Say when and why.]\n\n");
    if (world->hall_of_fame)
        SAY(m,
            "In each episode after the first, one kind meets rivals from an archive of up to %d past "
            "champions.\n\n",
            world->hall_of_fame);
}

static void say_fitness(const model *m, const sk_kind *kind) {
    const sk_life *life = &kind->life;
    if (!kind->fitness_json && kind->is_bodiless) {
        SAY(m, "its score.");
        return;
    }
    if (!kind->fitness_json) {
        SAY(m,
            "%g × age / %d + %g × meals + %g × energy / %g + %g × distance / the world's diagonal − %g × "
            "(nodes + enabled links)",
            life->fitness_survival_weight, m->world->generation_ticks, life->fitness_kill_weight,
            life->fitness_energy_weight, life->initial_energy, life->fitness_distance_weight,
            life->complexity_penalty_weight);
        return;
    }
    for (const cJSON *term = kind->fitness_json->child; term; term = term->next) {
        SAY(m, "%s%s × ", term == kind->fitness_json->child ? "" : " + ", term->valuestring);
        sk_markdown_text(m->text, term->string);
        const int measure = sk_measure_find(kind, term->string);
        if (measure < SK_STANDARD_MEASURES || kind->is_bodiless) continue;
        SAY(m, " (the %s of ", sk_measure_take(&kind->measures[measure]));
        sk_markdown_text(m->text, kind->measures[measure].of);
        SAY(m, " in a life)");
    }
}

static void say_senses(const model *m, const sk_kind *kind) {
    SAY(m, "%d input%s.", kind->neat.form.inputs, plural(kind->neat.form.inputs));
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++) {
        SAY(m, "\n    - `%s`", sk_sense_names[sense->sense]);
        if (sense->kind_name) {
            SAY(m, ", for %s", sense->corpses ? "dead " : "");
            say_name(m, sense->kind_name);
        }
        const sk_ports ports = sk_sense_ports(kind, sense);
        if (ports.group && ports.width > ports.group) SAY(m, ", %d at once", ports.width / ports.group);
        SAY(m, ". %s.", sk_sense_part(sense)->help);
    }
}

static void say_outputs(const model *m, const sk_kind *kind) {
    const int further = kind->neat.form.outputs - sk_output_ports(kind, sk_motion_part(kind)).width;
    SAY(m, "%s.", sk_motion_part(kind)->help);
    if (further) SAY(m, " Further outputs, for signals or scent: %d.", further);
    if (kind->learning.learning_rate > 0)
        SAY(m, " It learns by backpropagation in each tick, and children %s what it learnt.",
            kind->learning.inherit_learning ? "inherit" : "do not inherit");
}

static void say_interactions(const model *m, const sk_kind *kind) {
    if (!kind->diet_count && !kind->attack_count) SAY(m, "eats nothing.");
    for (const sk_meal *meal = kind->diet; meal < kind->diet + kind->diet_count; meal++) {
        SAY(m, "eats %s", meal->corpses ? "dead " : "");
        say_name(m, meal->kind_name);
        SAY(m, " within %g pixels, ", meal->reach);
        if (meal->refill)
            SAY(m, "which restores its energy");
        else
            SAY(m, "for an energy of %g", meal->energy);
        if (!meal->used_up) SAY(m, ", without using it up");
        if (meal->chance < 1 || meal->confusion_range > 0) SAY(m, ", with a chance of %g", meal->chance);
        if (meal->confusion_range > 0)
            SAY(m, " divided by the number in view within %g pixels of its target", meal->confusion_range);
        SAY(m, meal + 1 < kind->diet + kind->diet_count || kind->attack_count ? "; " : ".");
    }
    for (int i = 0; i < kind->attack_count; i++) {
        SAY(m, "strikes ");
        say_name(m, kind->attacks[i].kind_name);
        SAY(m, " within %g pixels%s", kind->attacks[i].reach, i + 1 < kind->attack_count ? "; " : ".");
    }
}

static void say_team(const model *m, const sk_kind *kind) {
    if (sk_kind_persists(kind)) {
        SAY(m, "each creature has a genome of its own.");
        return;
    }
    SAY(m, "%d genomes on an island, each in %d creature%s of a world, credited %s.", kind->population,
        kind->team, plural(kind->team),
        kind->credit == SK_CREDIT_GROUP ? "with the mean of its kind in that world" : "with their mean");
    if (kind->count % kind->team) SAY(m, " A world's last team has %d.", kind->count % kind->team);
}

static void say_reproducibility(const model *m) {
    SAY(m,
        "All draws come from the counter-based generator Philox4x32-10, with the seed %" PRIu64
        ".\n\n**Observation.** Each kind's means are recorded in every generation, and ",
        m->config->seed);
    if (sk_config_keeps_ancestors(m->config))
        SAY(m, "of its individuals only the last generation and its ancestors through the fitter parents");
    else
        SAY(m, "its individuals at intervals of %d", m->config->log_interval);
    SAY(m,
        ". The results have the digest `%016" PRIx64
        "` under results version %d, whatever the number of processes or threads.\n\n",
        m->digest, m->run->results_version);
}

static void say_concepts(const model *m) {
    SAY(m, "## 4. Design concepts\n\n**Emergence.** No behaviour is scripted: it comes from the "
           "networks.\n\n**Objectives.** Creatures pursue none. ");
    if (m->has_given_fitness)
        SAY(m, "[Describe the fitness function that your program gave.] Where it gave none, the config's was "
               "used. ");
    SAY(m, "Fitness is:\n\n");
    list_creatures(m, say_fitness);
    SAY(m, "**Sensing.** Senses have no noise.\n\n");
    list_creatures(m, say_senses);
    SAY(m, "**Adaptation and learning.** A network's outputs decide each move:\n\n");
    list_creatures(m, say_outputs);
    SAY(m, "**Interaction.**\n\n");
    list_creatures(m, say_interactions);
    if (m->world->deals) {
        SAY(m, "**Collectives.** Genomes are dealt to worlds at random.\n\n");
        list_creatures(m, say_team);
    }
    SAY(m, "**Stochasticity.** Placement, regrowth, selection and variation are random. ");
    say_reproducibility(m);
}

static void say_founders(const model *m, const sk_kind *kind) {
    if (kind->founders) {
        SAY(m, "the genomes of ");
        say_name(m, kind->founders);
        SAY(m, ", in turn.");
    } else {
        SAY(m, "%s, with %sweights uniform within ±%g.",
            kind->dimensions               ? "a vector"
            : kind->neat.form.layers.count ? "full layers"
                                           : "every input linked to every output",
            sk_kind_reads_files(kind) ? "saved networks below them, and other " : "",
            kind->neat.initial_weight_range);
    }
}

static void say_start(const model *m) {
    SAY(m, "## 5. Initialization\n\n");
    if (m->run->parent) {
        SAY(m, "The run starts from generation %d of another. [Describe that run.]\n\n",
            m->run->first_generation);
    } else {
        SAY(m, "Things that have no fixed start appear at uniformly random places%s. Founders have:\n\n",
            m->world->zone_count ? ", as far as the zones allow" : "");
        list_creatures(m, say_founders);
    }
    SAY(m, "## 6. Input data\n\n%s\n\n",
        m->config->schedule.count ? "The `schedule` below changes settings as the generations pass."
                                  : "No outside data drives the model.");
}

static void say_settings(const model *m) {
    sk_parameters_of_world(m->config, m->text);
    for (const sk_kind *kind = m->world->kinds; kind < m->world->kinds + m->world->kind_count; kind++) {
        SAY(m, "\n### ");
        say_name(m, kind->name);
        SAY(m, "\n\n");
        sk_parameters_of_kind(kind, m->text);
    }
}

static void say_solver(const model *m, const sk_kind *kind) {
    const sk_form *form = &kind->neat.form;
    if (kind->dimensions)
        SAY(m, "%d members, each a vector of %d number%s.", kind->population, kind->dimensions,
            plural(kind->dimensions));
    else
        SAY(m, "%d members, each a %s neural network of %s, with %d input%s and %d output%s.",
            kind->population, form->memory ? "recurrent" : "feed-forward",
            form->layers.count ? "fixed shape" : "evolving shape (NEAT)", kind->inputs, plural(kind->inputs),
            kind->outputs, plural(kind->outputs));
}

/* The ODD protocol is for agents in a world, so any other task gets a plain account of its evolution. */
static void say_task(const model *m) {
    const int generations = m->run->end_generation - m->run->first_generation;
    SAY(m, "# Method\n\nThe evolution was run with Skerry ");
    sk_markdown_text(m->text, m->build);
    SAY(m, ". The task is %s.%s\n\nThe run lasted %d generation%s, on %d island%s. An island holds:\n\n",
        sk_scenario_task(m->world)->help,
        m->world->task == SK_TASK_FUNCTION ? " [Describe the function, and its score.]" : "", generations,
        plural(generations), m->config->islands, plural(m->config->islands));
    list_creatures(m, say_solver);
    if (m->run->parent)
        SAY(m, "The run starts from generation %d of another. [Describe that run.] ",
            m->run->first_generation);
    SAY(m, "Founders have:\n\n");
    list_creatures(m, say_founders);
    if (m->has_given_fitness) SAY(m, "[Describe the fitness function that your program gave.] ");
    SAY(m, "Each member is tried once in a generation. Its fitness is:\n\n");
    list_creatures(m, say_fitness);
    if (m->world->restart_interval)
        SAY(m, "New founders take over every %d generations. ", m->world->restart_interval);
    SAY(m, "Each kind breeds as follows:\n\n");
    list_creatures(m, say_breeding);
    SAY(m, "**Stochasticity.** Selection and variation are random. ");
    say_reproducibility(m);
    SAY(m, "## Settings\n\nThose that are not listed have their defaults.\n\n### The run\n\n");
    say_settings(m);
}

static void say_model(const model *m) {
    SAY(m, "# Model description\n\nThis follows the ODD protocol (Grimm and others 2020, JASSS 23(2) 7). The "
           "model was run with Skerry ");
    sk_markdown_text(m->text, m->build);
    SAY(m, ".\n\n## 1. Purpose and patterns\n\n[State your question, and the patterns by which you judge the "
           "model.]\n\n");
    say_entities(m);
    say_processes(m);
    say_concepts(m);
    say_start(m);
    SAY(m, "## 7. Submodels\n\nSkerry's manual gives each rule. Settings that are not listed have their "
           "defaults, and rates are per tick.\n\n### The world\n\n");
    say_settings(m);
}

bool sk_methods_describe(const char *run, sk_buffer *text, sk_error *error) {
    sk_reader reader;
    sk_metadata metadata = {0};
    if (sk_reader_open_run(&reader, run, error) && sk_metadata_read(&metadata, &reader))
        (sk_scenario_has_world(metadata.config->scenarios[0]) ? say_model : say_task)(&(model){
            &metadata, metadata.config, metadata.config->scenarios[0], sk_reader_text(&reader, "build"),
            sk_digest_results(&reader), sk_reader_rows(&reader, &sk_tables[SK_GIVEN_FITNESS]) > 0,
            sk_reader_rows(&reader, &sk_tables[SK_INTERVENTIONS]) > 0, text});
    sk_metadata_free(&metadata);
    return sk_reader_close(&reader);
}
