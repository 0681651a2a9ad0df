#include "experiment/methods_evolution.h"

#include "config/measures.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "island/dispersal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sk_describe_founders(const sk_config *config, const sk_kind *kind, sk_buffer *text) {
    const sk_form *form = &kind->neat.form;
    (void)config;
    if (kind->founders) {
        sk_prose(text, "The founders take, in turn, the saved genomes of *");
        sk_markdown_text(text, kind->founders);
        sk_buffer_printf(text, "*. [Say where those came from.]");
        return;
    }
    sk_prose(
        text, "A founder's %s drawn uniformly within ±%g.",
        kind->dimensions            ? "numbers are"
        : sk_kind_reads_files(kind) ? "frozen networks come from saved genomes, and its other weights are"
        : form->layers.count        ? "weights are"
                             : "network links every input and a bias directly to every output, with weights",
        kind->neat.initial_weight_range);
    int drawn = 0;
    for (const sk_trait *trait = form->traits; trait < form->traits + form->trait_count; trait++)
        if (trait->first_level == SK_NONE)
            drawn++;
        else
            sk_prose(text, "Its trait %s starts at %g.", sk_named(trait->name).text,
                     sk_trait_value(trait, trait->first_level));
    if (drawn)
        sk_prose(text, "Its %straits are drawn uniformly from their levels.",
                 drawn < form->trait_count ? "other " : "");
}

/* Appends one term of a sum, unless its weight is 0. `terms` counts those that have been appended. */
static void add_term(sk_buffer *text, int *terms, double weight, const char *what) {
    if (weight == 0) return;
    sk_buffer_printf(text, "%s", (*terms)++ ? weight < 0 ? " − " : " + " : weight < 0 ? " −" : " ");
    if (fabs(weight) != 1) sk_buffer_printf(text, "%g × ", fabs(weight));
    sk_buffer_printf(text, "%s", what);
}

static void describe_sum(const sk_scenario *world, const sk_kind *kind, sk_buffer *text) {
    const sk_life *life = &kind->life;
    int terms = 0;
    sk_prose(text, "Fitness is");
    if (kind->fitness_json) {
        for (const cJSON *term = kind->fitness_json->child; term; term = term->next)
            add_term(text, &terms, strtod(term->valuestring, NULL), sk_named(term->string).text);
    } else if (kind->is_bodiless) {
        add_term(text, &terms, 1, "the score");
    } else {
        char survival[40];
        snprintf(survival, sizeof survival, "(ticks lived / %d)", world->generation_ticks);
        add_term(text, &terms, life->fitness_survival_weight, survival);
        add_term(text, &terms, life->fitness_kill_weight, "meals");
        add_term(text, &terms, life->fitness_energy_weight, "(final energy / initial energy)");
        add_term(text, &terms, life->fitness_distance_weight, "(distance travelled / the world's diagonal)");
        add_term(text, &terms, -life->complexity_penalty_weight, "(nodes + enabled links)");
    }
    sk_buffer_printf(text, terms ? "." : " 0 for all.");
}

/* Such as "its distance to the nearest *hare*". */
static void add_measured(const char *of, sk_buffer *text) {
    const int zone = sk_measure_index(of, "zones."), input = sk_measure_index(of, "input."),
              output = sk_measure_index(of, "output.");
    if (zone != SK_NONE)
        sk_buffer_printf(text, "its being in zone %d (1 or 0)", zone);
    else if (input != SK_NONE)
        sk_buffer_printf(text, "its input %d", input);
    else if (output != SK_NONE)
        sk_buffer_printf(text, "its output %d", output);
    else if (!strncmp(of, "nearest.", strlen("nearest.")))
        sk_buffer_printf(text, "its distance to the nearest %s", sk_named(of + strlen("nearest.")).text);
    else
        sk_buffer_printf(text, "its %s", sk_named(of).text);
}

static bool is_descriptor(const sk_kind *kind, int measure) {
    for (int d = 0; d < kind->descriptor_count; d++)
        if (kind->descriptors[d].measure == measure) return true;
    return false;
}

/* Defines the declared measures, and the standard ones that the kind's fitness or its descriptors name. */
static void describe_measures(const sk_kind *kind, sk_buffer *text) {
    static const char *const standard[SK_STANDARD_MEASURES] = {
        [SK_MEASURE_MEALS] = "the number of a creature's meals",
        [SK_MEASURE_AGE] = "the number of ticks that a creature lives",
        [SK_MEASURE_ENERGY] = "a creature's final energy",
        [SK_MEASURE_DISTANCE] = "how far a creature travels, in pixels",
        [SK_MEASURE_ALIVE] = "1 for a creature that survives, and otherwise 0"};
    static const char *const takes[] = {
        [SK_TAKE_SUM] = "sum",      [SK_TAKE_MEAN] = "mean",         [SK_TAKE_LEAST] = "minimum",
        [SK_TAKE_MOST] = "maximum", [SK_TAKE_FIRST] = "first value", [SK_TAKE_LAST] = "last value"};
    for (int m = 0; m < kind->measure_count && !kind->is_bodiless; m++) {
        const sk_measure *measure = &kind->measures[m];
        const bool is_named = (kind->fitness_json && kind->fitness.of[m] != 0) || is_descriptor(kind, m);
        if (m < SK_STANDARD_MEASURES && !is_named) continue;
        sk_prose(text, "The measure %s is ", sk_named(measure->name).text);
        if (m < SK_STANDARD_MEASURES) {
            sk_buffer_printf(text, "%s.", standard[m]);
            continue;
        }
        sk_buffer_printf(text, "the %s, in a creature's life, of ", takes[measure->take]);
        add_measured(measure->of, text);
        sk_buffer_printf(text, ".");
    }
}

static void describe_behaviours(const sk_kind *kind, sk_buffer *text) {
    if (!kind->descriptor_count) return;
    sk_prose(text, "A genome's behaviour is given by ");
    for (int i = 0; i < kind->descriptor_count; i++) {
        const sk_descriptor *d = &kind->descriptors[i];
        sk_buffer_printf(text, "%s%s", sk_list_joint(i, kind->descriptor_count), sk_named(d->name).text);
        if (kind->breeding_flags & SK_KEEPS_A_MAP)
            sk_buffer_printf(text, " (%s from %g to %g)", sk_counted(d->cells, "cell").text, d->least,
                             d->most);
        else if (!isnan(d->least))
            sk_buffer_printf(text, " (divided by %g)", d->most - d->least);
    }
    sk_buffer_printf(text, ".");
    if (kind->fitness.novelty != 0)
        sk_prose(
            text,
            "Novelty is the mean Euclidean distance to the %d nearest behaviours, among the rest of the "
            "population and an archive of up to %d, which each genome enters with a probability of %g and "
            "each generation's fittest always enters.",
            kind->novelty.novelty_neighbours, kind->niches, kind->novelty.novelty_archive_rate);
}

static void describe_credit(const sk_kind *kind, sk_buffer *text) {
    if (kind->is_bodiless || sk_kind_persists(kind) || !sk_kind_is_dealt(kind)) return;
    sk_prose(text,
             "An island has %s, which are dealt to its worlds at random, and each controls %s of a world.",
             sk_counted(kind->population, "genome").text, sk_counted(kind->team, "creature").text);
    if (kind->count % kind->team) sk_prose(text, "A world's last team has %d.", kind->count % kind->team);
    if (kind->credit == SK_CREDIT_GROUP)
        sk_prose(text, "A genome is credited with the mean of all creatures of its kind in that world.");
    else if (kind->team > 1)
        sk_prose(text, "A genome is credited with the mean of its creatures.");
}

static bool has_migrants(const sk_kind *kind) {
    const sk_migration *migration = &kind->migration;
    return migration->interval && migration->topology != SK_ISOLATED &&
           (migration->count || migration->rate > 0 || sk_kind_crosses_borders(kind)) &&
           (kind->neat.evolve || sk_kind_moves(kind));
}

static bool ranks_migrants(const sk_config *config, const sk_kind *kind) {
    return config->islands > 1 && has_migrants(kind) &&
           (kind->migration.select == SK_SELECT_BEST || kind->migration.select == SK_SELECT_TOURNAMENT);
}

void sk_describe_fitness(const sk_config *config, const sk_kind *kind, sk_buffer *text) {
    if (!kind->fitness_counts && !ranks_migrants(config, kind)) {
        sk_prose(
            text,
            "No fitness function decides who breeds, so selection acts only through survival and births.");
        describe_measures(kind, text);
        return;
    }
    describe_credit(kind, text);
    describe_sum(config->scenarios[0], kind, text);
    describe_behaviours(kind, text);
    describe_measures(kind, text);
    if (sk_kind_persists(kind))
        sk_prose(text, "%s champions and migrants are ranked by fitness %s.",
                 sk_kind_spawns(kind) ? "Fitness decides no birth, but"
                                      : "Parents compete by the fitness that they have earned so far, and",
                 kind->persistence.rank_by == SK_RANK_BY_RATE ? "per tick of life" : "over a whole life");
}

/* Neighbouring traits that count the same share a term. */
static void add_trait_distances(const sk_form *form, sk_buffer *text) {
    for (int first = 0, count; first < form->trait_count; first += count) {
        const sk_trait *traits = form->traits + first;
        for (count = 1; first + count < form->trait_count && traits[count].distance == traits->distance;)
            count++;
        if (traits->distance == 0) continue;
        sk_prose(text, "+ %g for a difference in %s", traits->distance, count > 1 ? "each of " : "");
        for (int t = 0; t < count; t++)
            sk_buffer_printf(text, "%s%s", sk_list_joint(t, count), sk_named(traits[t].name).text);
    }
}

static void describe_species(const sk_kind *kind, sk_buffer *text) {
    const sk_neat *neat = &kind->neat;
    sk_prose(text, "The distance between two genomes is %g × their mean difference in weight",
             neat->c3_weight);
    if (!neat->form.layers.count)
        sk_prose(text, "+ (%g × excess links + %g × disjoint links)%s", neat->c1_excess, neat->c2_disjoint,
                 neat->normalise_distance ? " / the larger genome's links" : "");
    add_trait_distances(&neat->form, text);
    sk_buffer_printf(text, ", and genomes closer than a threshold %s %g form one of at most %d species.",
                     neat->target_species ? "that starts at" : "of", neat->compatibility_threshold,
                     neat->max_species);
    if (neat->target_species)
        sk_prose(text, "The threshold moves by 10%% in each generation, so as to keep %d species.",
                 neat->target_species);
    if (sk_kind_persists(kind) && kind->persistence.species_max_age)
        sk_prose(
            text,
            "A species ages by 1 in a generation, or by 2 if it does not improve, and is removed past the "
            "age of %d.",
            kind->persistence.species_max_age);
}

static void describe_tournaments(const sk_neat *neat, sk_buffer *text) {
    sk_prose(text, "Each parent is the fittest of %d drawn from", neat->tournament_size);
    if (neat->survival_fraction < 1) sk_prose(text, "the best %g%% of", 100 * neat->survival_fraction);
    sk_prose(text, neat->max_species > 1 ? "the species" : "the population");
    if (neat->interspecies_rate > 0)
        sk_buffer_printf(text,
                         ", though with a probability of %g a second parent comes from the whole population",
                         neat->interspecies_rate);
    sk_buffer_printf(text, ".");
}

static void describe_crossover(const sk_kind *kind, sk_buffer *text) {
    const sk_neat *neat = &kind->neat;
    const bool mates = sk_kind_spawns(kind) && kind->spawning.mate_range > 0;
    if (!mates && !(kind->breeding_flags & SK_CROSSES && neat->crossover_rate > 0)) {
        if (kind->breeding_flags & SK_MUTATES) sk_prose(text, "Reproduction is asexual.");
        return;
    }
    if (mates || neat->crossover_rate == 1)
        sk_prose(text, "Every child has");
    else
        sk_prose(text, "With a probability of %g a child has", neat->crossover_rate);
    sk_prose(text, "two parents, and takes each %sweight%s from either at random",
             neat->form.layers.count ? "" : "shared ", neat->form.trait_count ? " and each trait" : "");
    if (!neat->form.layers.count)
        sk_buffer_printf(text, ", and its topology from %s", mates ? "one of them" : "the fitter");
    sk_buffer_printf(text, ".");
    for (const sk_trait *trait = neat->form.traits; trait < neat->form.traits + neat->form.trait_count;
         trait++)
        if (trait->blends) sk_prose(text, "For %s it instead takes their mean.", sk_named(trait->name).text);
    if (!neat->form.layers.count && !isnan(neat->disable_inherit_rate))
        sk_prose(
            text,
            "A link that is disabled in either parent is disabled in the child with a probability of %g.",
            neat->disable_inherit_rate);
}

static void describe_weight_mutation(const sk_kind *kind, sk_buffer *text) {
    const sk_neat *neat = &kind->neat;
    const sk_phrase power = SK_FIGURE(kind, neat->weight_mutation_power);
    if (neat->mutation_rate == 0 || neat->weight_mutation_chance == 0) {
        sk_prose(text, "Weights do not mutate.");
        return;
    }
    if (SK_LOWEST(kind, neat->mutation_rate) < 1)
        sk_prose(text, "With a probability of %s a child's weights mutate:",
                 SK_FIGURE(kind, neat->mutation_rate).text);
    else
        sk_prose(text, "Every child's weights mutate:");
    sk_prose(text, "each");
    if (SK_LOWEST(kind, neat->weight_mutation_chance) < 1)
        sk_buffer_printf(text, ", with a probability of %s,",
                         SK_FIGURE(kind, neat->weight_mutation_chance).text);
    sk_prose(text,
             neat->weight_mutation == SK_MUTATE_GAUSSIAN
                 ? "receives Gaussian noise with a standard deviation of %s"
             : neat->weight_mutation == SK_MUTATE_UNIFORM
                 ? "receives uniform noise within ±%s"
                 : "is multiplied by a factor drawn uniformly within 1 ± %s",
             power.text);
    if (neat->weight_replace_rate > 0)
        sk_buffer_printf(text, ", or with a probability of %s is instead redrawn uniformly within ±%s",
                         SK_FIGURE(kind, neat->weight_replace_rate).text,
                         SK_FIGURE(kind, neat->weight_replace_range).text);
    sk_buffer_printf(text, ".");
    if (neat->mutation_halflife > 0)
        sk_prose(
            text,
            "The size of mutations falls from %s toward %s, with a half-life of %s births along a lineage.",
            power.text, SK_FIGURE(kind, neat->mutation_floor).text,
            SK_FIGURE(kind, neat->mutation_halflife).text);
}

static void describe_other_mutation(const sk_kind *kind, sk_buffer *text) {
    const sk_neat *neat = &kind->neat;
    const sk_form *form = &neat->form;
    if (!form->layers.count) {
        sk_prose(text,
                 "A child gains a node with a probability of %s, gains a link with %s, and has one link "
                 "switched on or off with %s.",
                 SK_FIGURE(kind, neat->add_node_rate).text, SK_FIGURE(kind, neat->add_connection_rate).text,
                 SK_FIGURE(kind, neat->toggle_rate).text);
        if (neat->delete_node_rate > 0 || neat->delete_connection_rate > 0)
            sk_prose(text, "It loses a hidden node with a probability of %s, and a link with %s.",
                     SK_FIGURE(kind, neat->delete_node_rate).text,
                     SK_FIGURE(kind, neat->delete_connection_rate).text);
    }
    if (!form->trait_count) return;
    bool same_steps = true;
    for (int t = 1; t < form->trait_count; t++) same_steps &= form->traits[t].step == form->traits[0].step;
    sk_prose(text, "Each trait mutates with a probability of %s, by up to %s in either direction.",
             SK_FIGURE(kind, neat->trait_mutation_rate).text,
             same_steps ? sk_counted(form->traits[0].step, "level").text
                        : "the levels that the settings give as its step");
}

static void describe_extinction(const sk_kind *kind, sk_buffer *text) {
    static const char *const returns[] = {
        [SK_STAY_EXTINCT] = "it is not restocked",
        [SK_REGROW_AFRESH] = "new random founders restock it between generations",
        [SK_REGROW_FROM_ELITES] = "children of its last fittest members restock it between generations"};
    if (sk_kind_persists(kind))
        sk_prose(text, "If the kind dies out on an island, %s.", returns[kind->persistence.after_extinction]);
}

void sk_describe_breeding(const sk_config *config, const sk_kind *kind, sk_buffer *text) {
    const sk_neat *neat = &kind->neat;
    (void)config;
    if (!neat->evolve && !sk_kind_persists(kind)) {
        sk_prose(text, "There is no evolution: the founders play every generation%s.",
                 kind->learning.learning_rate > 0 && kind->learning.inherit_learning
                     ? ", and keep what they learn"
                     : "");
        return;
    }
    sk_optimiser_describe(kind, text);
    if (kind->breeding_flags & SK_HOLDS_TOURNAMENTS) {
        if (neat->max_species > 1) describe_species(kind, text);
        describe_tournaments(neat, text);
    }
    if (neat->evolve) describe_crossover(kind, text);
    if (neat->evolve && kind->breeding_flags & SK_MUTATES) {
        describe_weight_mutation(kind, text);
        describe_other_mutation(kind, text);
    }
    if (!neat->evolve)
        sk_prose(text, "Children are exact copies, so no new variation arises, but the founders' lines are "
                       "still selected.");
    if (neat->markers)
        sk_prose(text,
                 "A genome also carries %s of two alleles, each of which flips in a child with a probability "
                 "of %g.",
                 sk_counted(neat->markers, "neutral marker").text, neat->marker_mutation_rate);
    describe_extinction(kind, text);
}

static void describe_arrival(const sk_kind *kind, sk_buffer *text) {
    static const char *const replaced[] = {[SK_REPLACE_OFFSPRING] = "one of the last children to be bred",
                                           [SK_REPLACE_WORST] = "a child of the least fit parents",
                                           [SK_REPLACE_RANDOM] = "a child drawn at random"};
    if (kind->migration.delay)
        sk_prose(text, "The journey takes %s.", sk_counted(kind->migration.delay, "generation").text);
    if (sk_kind_moves(kind))
        sk_prose(text, "A migrant keeps its age, its energy and its position.");
    else if (sk_optimiser_of(kind)->migrant)
        sk_prose(text, "%s", sk_optimiser_of(kind)->migrant);
    else
        sk_prose(text, "A migrant replaces %s, and earns its fitness afresh.",
                 replaced[kind->migration.replace]);
}

void sk_describe_migration(const sk_config *config, const sk_kind *kind, sk_buffer *text) {
    static const char *const links[] = {
        [SK_RING] = "The islands form a one-way ring",
        [SK_TORUS] = "The islands form a toroidal grid, with four neighbours each",
        [SK_STAR] = "The islands form a star, with island 0 at its centre",
        [SK_FULL] = "Every island is connected to every other",
        [SK_RANDOM_SOURCES] = "The other end of each migrant's journey is an island drawn at random",
        [SK_EDGES] = "The islands are connected by the directed edges that the settings list"};
    static const char *const chosen[] = {[SK_SELECT_BEST] = "the fittest",
                                         [SK_SELECT_RANDOM] = "drawn at random",
                                         [SK_SELECT_TOURNAMENT] = "the winners of tournaments"};
    const sk_migration *migration = &kind->migration;
    const bool moves = sk_kind_moves(kind);
    if (config->islands == 1) return;
    if (!has_migrants(kind)) {
        sk_prose(text, "There is no migration between islands.");
        return;
    }
    if (sk_kind_crosses_borders(kind)) {
        sk_prose(text,
                 "A creature that walks off a side of its tile joins the next tile within %d ticks, at the "
                 "cost of "
                 "one tick, and waits for a free slot if that tile is full. Until it leaves, and for sight, "
                 "meals, "
                 "mates and maps, its own tile wraps round.",
                 SK_LEG_TICKS);
        return;
    }
    sk_prose(text, "%s. After every %s,", links[migration->topology],
             migration->interval == 1 ? "generation" : sk_counted(migration->interval, "generation").text);
    if (migration->rate > 0)
        sk_prose(text, "each %s with a probability of %g.",
                 moves ? "creature leaves its island" : "member of an island is replaced by a migrant",
                 migration->rate);
    else
        sk_prose(text, "each island %s %s.",
                 moves                    ? "loses"
                 : sk_kind_persists(kind) ? "receives up to"
                                          : "receives",
                 sk_counted(migration->count, "migrant").text);
    if (!sk_optimiser_of(kind)->leaver)
        sk_prose(text, "Those who migrate are %s on their island%s.", chosen[migration->select],
                 moves ? "" : ", and only copies of them leave");
    describe_arrival(kind, text);
}
