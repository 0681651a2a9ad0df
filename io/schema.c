#include "io/schema.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define COLUMN(member, units, description) SK_COLUMN(ROW, member, units, description)
#define KEYS(generation_is, island_is) \
    SK_COLUMN_AS("generation", ROW, key.generation, "generations", generation_is), \
    SK_COLUMN_AS("island", ROW, key.island, "index", island_is), \
    SK_COLUMN_AS("kind", ROW, key.kind, "index", "An index into the root attribute `kinds`")
#define KEY KEYS("Counted from 0", "Counted from 0")
#define DESCENT \
    COLUMN(id, "id", "Names one individual in the whole run; an elite keeps its id"), \
    COLUMN(parent_a, "id", "The fitter or only parent, a migrant's original, or -1"), \
    COLUMN(parent_b, "id", "The other parent, or -1")
#define BIRTH \
    COLUMN(birth, "code", "0 founder, 1 clone, 2 crossover, 3 migrant"), \
    COLUMN(origin, "index", "The island where the genome was bred")
#define MEASURES \
    SK_COLUMN_AS("meals", ROW, measures[SK_MEASURE_MEALS], "meals", "Kills or food, as a mean over episodes"), \
    SK_COLUMN_AS("age", ROW, measures[SK_MEASURE_AGE], "ticks", "Moves made, as a mean over episodes"), \
    SK_COLUMN_AS("energy", ROW, measures[SK_MEASURE_ENERGY], "energy", "Energy at death or at the end, as a mean over episodes"), \
    SK_COLUMN_AS("distance", ROW, measures[SK_MEASURE_DISTANCE], "pixels", "Distance travelled, as a mean over episodes"), \
    SK_COLUMN_AS("alive", ROW, measures[SK_MEASURE_ALIVE], "fraction", "The share of its episodes that the individual survived")
#define HERITAGE(table) \
    COLUMN(traits, "traits", "The number of the genome's rows in " table), \
    COLUMN(depth, "births", "Length of the genome's lineage, where `mutation_halflife` or `learning_lineage_halflife` is set")

#define ROW sk_generation_row
static const sk_column generations[] = {
    KEY,
    COLUMN(count, "individuals", "Members as the generation began, plus any born or arriving during it. Where `count` is 0 the fitnesses and means are undefined: they are stored as 0, and Skerry's readers give NaN"),
    COLUMN(alive, "individuals", "Alive at the end, as a mean over episodes"),
    COLUMN(ticks, "ticks", "Length of an episode, as a mean over episodes"),
    COLUMN(best_fitness, "fitness", "Highest"),
    COLUMN(mean_fitness, "fitness", "Mean"),
    COLUMN(median_fitness, "fitness", "Median"),
    COLUMN(worst_fitness, "fitness", "Lowest"),
    COLUMN(species, "species", "Number of species"),
    COLUMN(mean_complexity, "genes", "Mean of nodes plus enabled links"),
    COLUMN(mean_hidden_nodes, "nodes", "Mean of hidden nodes"),
    COLUMN(mean_meals, "meals", "Mean of `meals` in `/population`"),
    COLUMN(mean_age, "ticks", "Mean of `age` in `/population`"),
    COLUMN(state_hash, "hash", "53 bits that stand for every individual's ancestry, genome and results"),
    COLUMN(born, "individuals", "Members in their first generation"),
};
#undef ROW

#define ROW sk_individual_row
#define LIFE \
    DESCENT, \
    COLUMN(born, "generations", "The individual's first generation"), \
    BIRTH, \
    COLUMN(species, "id", "The individual's species, numbered within its population"), \
    COLUMN(fitness, "fitness", "Fitness, before any sharing within species"), \
    MEASURES, \
    COLUMN(nodes, "nodes", "Inputs, bias, hidden nodes and outputs"), \
    COLUMN(links, "links", "Enabled links"), \
    COLUMN(death, "code", "0 none, 1 eaten, 2 starved, 3 killed, 4 aged, 5 culled, 6 left")
static const sk_column population[] = {KEY, LIFE};

#define AT_END(member, units, description) \
    {#member, SK_INDIVIDUAL_ROW_SIZE(0) + offsetof(sk_ancestor_end, member), SK_TYPE_OF(((sk_ancestor_end *)0)->member), units, description}
static const sk_column ancestors[SK_ANCESTOR_COLUMNS] = {
    KEYS("The record's last generation, in every row", "The island of birth"),
    LIFE,
    AT_END(last_generation, "generations", "The generation of the individual's last row of `/population`. A living creature of a kind that persists has -1 here, and NaN or -1 for its results"),
    AT_END(last_island, "index", "The island of that row, or else the island of birth"),
    AT_END(pinned, "flag", "1 if the individual was born before this run began. Its row is then always kept, since lineages in the earlier run's record may lead to it"),
};
_Static_assert(SK_COUNT(population) == SK_POPULATION_COLUMNS, "a schema has room for them");
#undef ROW

#define ROW sk_species_row
static const sk_column species[] = {
    KEY,
    COLUMN(species, "id", "Numbered within the population"),
    COLUMN(size, "individuals", "Members"),
    COLUMN(mean_fitness, "fitness", "Mean fitness of the members"),
    COLUMN(best_fitness, "fitness", "Fitness of the best member in this generation"),
    COLUMN(stagnation, "generations", "Generations since the species last improved on its best fitness"),
};
#undef ROW

#define ROW sk_tick_row
static const sk_column ticks[] = {
    KEY,
    COLUMN(tick, "ticks", "From 0; the row shows the state after this tick"),
    COLUMN(agent, "index", "The slot, counted within the kind; `id` names the individual in it"),
    COLUMN(id, "id", "The individual, or -1 for a thing with no brain"),
    COLUMN(alive, "flag", "1 or 0"),
    COLUMN(x, "pixels", "From the left"),
    COLUMN(y, "pixels", "From the top"),
    COLUMN(heading, "radians", "The direction that the creature faces, from +x toward +y: that of its last move, unless it steers. NaN if it stands still, and neither its motion nor its senses keep a heading"),
    COLUMN(energy, "energy", "Energy; a dead creature keeps its last value"),
    COLUMN(meals, "meals", "Meals so far"),
};
#undef ROW

#define ROW sk_episode_row
static const sk_column episodes[] = {
    KEY,
    COLUMN(episode, "index", "Counted from 0"),
    COLUMN(ticks, "ticks", "Length of the episode"),
    COLUMN(alive, "individuals", "Alive at the end"),
    COLUMN(eaten, "individuals", "Died by being eaten"),
    COLUMN(starved, "individuals", "Died with no energy left"),
    COLUMN(killed, "individuals", "Died of blows"),
    COLUMN(aged, "individuals", "Died at `max_age`"),
    COLUMN(culled, "individuals", "Removed by an intervention, or with a species that passed `species_max_age`"),
};
#undef ROW

#define ROW sk_migration_row
static const sk_column migrations[] = {
    KEYS("The generation in which the migrant left, plus `migration.delay`; it first plays in the next", "The island of arrival"),
    COLUMN(source, "index", "The island of departure"),
    COLUMN(source_id, "id", "The original, which stays"),
    COLUMN(id, "id", "The copy that arrived"),
    COLUMN(origin, "index", "The island where the genome was bred"),
    COLUMN(fitness, "fitness", "Fitness of the original"),
    COLUMN(genes, "links", "The number of the genome's rows in `/migration_links`"),
    HERITAGE("`/migration_traits`"),
};
#undef ROW

#define ROW sk_champion_row
static const sk_column champions[] = {
    KEY,
    COLUMN(id, "id", "The fittest member, with ties to the lower id; or the best by rate, where `rank_by` is `rate`"),
    COLUMN(fitness, "fitness", "The champion's fitness"),
    COLUMN(inputs, "nodes", "Nodes 0 to inputs - 1 are inputs, and the next is the bias"),
    COLUMN(outputs, "nodes", "The outputs follow the bias; any higher node is hidden"),
    COLUMN(genes, "links", "The number of the genome's rows in `/champion_links`"),
    HERITAGE("`/champion_traits`"),
};
#undef ROW

#define ROW sk_link_row
static const sk_column links[] = {
    KEYS("As in the individual's row", "As in the individual's row"),
    COLUMN(id, "id", "The individual"),
    COLUMN(from_node, "id", "The node that the link reads"),
    COLUMN(to_node, "id", "The node that the link feeds"),
    COLUMN(weight, "1", "Between -1024 and 1024"),
    COLUMN(enabled, "flag", "1 or 0"),
    COLUMN(born, "generations", "When the link arose"),
};
#undef ROW

#define ROW sk_trait_summary_row
static const sk_column trait_summaries[] = {
    KEY,
    COLUMN(trait, "index", "An index into the root attribute `trait_names`"),
    COLUMN(mean, "the trait's", "Mean over the members"),
    COLUMN(deviation, "the trait's", "Standard deviation over the members"),
    COLUMN(least, "the trait's", "Lowest"),
    COLUMN(most, "the trait's", "Highest"),
};
#undef ROW

#define ROW sk_trait_row
static const sk_column traits[] = {
    KEYS("As in the individual's row", "As in the individual's row"),
    COLUMN(id, "id", "The individual"),
    COLUMN(trait, "index", "An index into the root attribute `trait_names`"),
    COLUMN(level, "levels", "The level that the genome holds, from 0"),
    COLUMN(value, "the trait's", "The trait's value at that level"),
};
#undef ROW

#define ROW sk_diversity_row
static const sk_column diversity[] = {
    KEY,
    COLUMN(other, "index", "The island that this one is compared with: each of the others in turn, or itself if it is alone"),
    COLUMN(within, "distance", "Mean compatibility distance of 64 random pairs of members"),
    COLUMN(between, "distance", "Mean compatibility distance from 64 random members to 8 random members of `other`"),
};
#undef ROW

#define ROW sk_archive_row
static const sk_column archive[] = {
    COLUMN(generation, "generations", "The generation about to be played"),
    COLUMN(island, "index", "Counted from 0"),
    COLUMN(word, "bytes", "The state's length, and then its bytes, eight at a time"),
};
#define PACKED_TABLE(name, description, optional) {name, description, sizeof(sk_archive_row), archive, SK_COUNT(archive), optional, true}
#undef ROW

#define ROW sk_timing_row
static const sk_column timing[] = {
    COLUMN(generation, "generations", "Counted from 0"),
    COLUMN(island, "index", "Counted from 0"),
    COLUMN(rank, "index", "The MPI rank that held the island"),
    COLUMN(agent_steps, "steps", "One for each tick of each living creature, in all episodes"),
    COLUMN(simulate_s, "seconds", "Dealing and playing; a rank's time is split by `agent_steps`"),
    COLUMN(breed_s, "seconds", "Scoring, speciating and breeding; this and the later columns are split evenly among a rank's islands"),
    COLUMN(migrate_s, "seconds", "Exchanging genomes, with the wait for neighbours"),
    COLUMN(write_s, "seconds", "Making rows, and any writing of files just before this generation"),
    COLUMN(wait_s, "seconds", "Waiting for other ranks to agree on stopping and writing"),
};
#undef ROW

#define ROW sk_signal_row
static const sk_column signals[] = {
    KEY,
    COLUMN(tick, "ticks", "The tick in which the signal was given; others perceive it in the next"),
    COLUMN(agent, "index", "As in `/ticks`"),
    COLUMN(channel, "index", "Counted from 0"),
    COLUMN(value, "1", "From 0 to 1, to the nearest 1/255"),
};
#undef ROW

#define ROW sk_birth_row
static const sk_column births[] = {KEYS("The individual's first generation", "Counted from 0"), DESCENT, BIRTH};
#undef ROW

#define ROW sk_count_row
static const sk_column counts[] = {
    KEY,
    COLUMN(tick, "ticks", "From 0, as in `/ticks`"),
    COLUMN(alive, "individuals", "Alive after that tick, before any are born or culled"),
    COLUMN(born, "individuals", "Members whose first tick came since the row before; 0 for things with no brain"),
};
#undef ROW

#define ROW sk_given_row
static const sk_column given[] = {KEY, COLUMN(id, "id", "The individual"), COLUMN(fitness, "fitness", "The fitness that the callback gave")};
#undef ROW

#define ROW sk_given_parents_row
static const sk_column given_parents[] = {
    KEY,
    COLUMN(episode, "index", "The world, as in `/episodes`"),
    COLUMN(tick, "ticks", "The child's first tick"),
    COLUMN(agent_a, "index", "The fitter parent's slot, as in `/ticks`"),
    COLUMN(agent_b, "index", "The other parent's slot, or `agent_a` for a single parent"),
};
#undef ROW

#define ROW sk_move_row
static const sk_column moves[] = {
    KEYS("The generation in which the creature left", "The island of arrival"),
    COLUMN(tick, "ticks", "The creature's last tick on the island of departure"),
    COLUMN(source, "index", "The island of departure"),
    COLUMN(id, "id", "The creature, which keeps its id"),
    COLUMN(x, "pixels", "The place of arrival, from the left"),
    COLUMN(y, "pixels", "The place of arrival, from the top"),
    COLUMN(age, "ticks", "Age at departure"),
    COLUMN(energy, "energy", "Energy at departure"),
};
#undef ROW

#define ROW sk_intervention_row
static const sk_column interventions[] = {
    KEYS("The generation that was about to begin", "Counted from 0"),
    COLUMN(id, "id", "The individual"),
    COLUMN(action, "code", "0 removed, 1 introduced"),
};
#undef ROW

#define ROW sk_allele_row
static const sk_column alleles[] = {
    KEY,
    COLUMN(marker, "index", "Counted from 0"),
    COLUMN(ones, "individuals", "Members with allele 1"),
    COLUMN(count, "individuals", "All members"),
};
#undef ROW

#define ROW sk_marker_row
static const sk_column markers[] = {
    KEYS("As in the individual's row", "As in the individual's row"),
    COLUMN(id, "id", "The individual"),
    COLUMN(markers, "bits", "Bit n is the allele of marker n"),
};
#undef ROW

#define ROW sk_niche_row
static const sk_column niches[] = {
    KEY,
    COLUMN(niche, "index", "A map's cell, with the last descriptor counting fastest; or a place in novelty's archive"),
    COLUMN(id, "id", "The member that took the niche. It is the elite until a later row has the same island, kind and niche"),
    COLUMN(episode, "index", "The first world in which the member played, for a replay"),
    COLUMN(fitness, "fitness", "As in `/population`"),
    MEASURES,
};
#undef ROW

const sk_table sk_tables[SK_TABLE_COUNT] = {
    [SK_GENERATIONS] = SK_TABLE("generations", "One row per population and generation", sk_generation_row, generations),
    [SK_POPULATION] = {"population", "One row per individual, every `log_interval` generations. For a kind that persists, only the creatures that died in that generation, with figures for their whole lives. `death` is that of episode 0. Each declared measure adds a float32 column", SK_INDIVIDUAL_ROW_SIZE(0), population, SK_POPULATION_COLUMNS, false, false},
    [SK_SPECIES] = SK_TABLE("species", "One row per species, every `log_interval` generations", sk_species_row, species),
    [SK_TICKS] = SK_TABLE("ticks", "One row per creature and logged tick of episode 0; within a kind, by tick and then agent. With `tick_log_food`, things with no brain have rows too", sk_tick_row, ticks),
    [SK_EPISODES] = SK_TABLE("episodes", "One row per population and episode", sk_episode_row, episodes),
    [SK_MIGRATIONS] = SK_TABLE("migrations", "One row per migrant that joined a population", sk_migration_row, migrations),
    [SK_MIGRATION_LINKS] = SK_TABLE("migration_links", "The migrants' genomes, a row per link, in the order of `/migrations`", sk_link_row, links),
    [SK_CHAMPIONS] = SK_TABLE("champions", "One row per population, every `log_interval` generations", sk_champion_row, champions),
    [SK_CHAMPION_LINKS] = SK_TABLE("champion_links", "The champions' genomes, a row per link, in the order of `/champions`", sk_link_row, links),
    [SK_TRAITS] = SK_TABLE("traits", "One row per trait, population and generation, unless the population is empty", sk_trait_summary_row, trait_summaries),
    [SK_POPULATION_TRAITS] = SK_TABLE("population_traits", "A row per trait, in the order of `/population`", sk_trait_row, traits),
    [SK_MIGRATION_TRAITS] = SK_TABLE("migration_traits", "A row per trait, in the order of `/migrations`", sk_trait_row, traits),
    [SK_CHAMPION_TRAITS] = SK_TABLE("champion_traits", "A row per trait, in the order of `/champions`", sk_trait_row, traits),
    [SK_DIVERSITY] = SK_TABLE("diversity", "One row per population, when generation + 1 is a multiple of `diversity_interval`", sk_diversity_row, diversity),
    [SK_ARCHIVE] = PACKED_TABLE("archive", "Each island's packed state every `archive_interval` generations, for Skerry's own use", false),
    [SK_TIMING] = SK_TABLE("timing", "One row per island and generation; the only table that differs between repeats", sk_timing_row, timing),
    [SK_BIRTHS] = SK_OPTIONAL_TABLE("births", "One row per new member of a kind that persists, in order of birth, every `log_interval` generations", sk_birth_row, births),
    [SK_SIGNALS] = SK_OPTIONAL_TABLE("signals", "One row per signal of each row of `/ticks`, in its order", sk_signal_row, signals),
    [SK_GIVEN_FITNESS] = SK_OPTIONAL_TABLE("given_fitness", "One row per member of each population whose fitness a callback of the library changed", sk_given_row, given),
    [SK_ALLELES] = SK_OPTIONAL_TABLE("alleles", "One row per marker and population, every `log_interval` generations", sk_allele_row, alleles),
    [SK_MIGRATION_MARKERS] = SK_OPTIONAL_TABLE("migration_markers", "A row per migrant with any allele 1, in the order of `/migrations`", sk_marker_row, markers),
    [SK_COUNTS] = SK_OPTIONAL_TABLE("counts", "With a `birth_interval`, one row per kind after each such interval, and after a generation's last tick", sk_count_row, counts),
    [SK_GIVEN_PARENTS] = SK_OPTIONAL_TABLE("given_parents", "One row per child of `replace` within a generation, where a callback of the library ranked its parents", sk_given_parents_row, given_parents),
    [SK_MOVES] = SK_OPTIONAL_TABLE("moves", "One row each time that a creature moves to another island", sk_move_row, moves),
    [SK_INTERVENTIONS] = SK_OPTIONAL_TABLE("interventions", "One row per individual that was removed or introduced", sk_intervention_row, interventions),
    [SK_JOURNAL] = PACKED_TABLE("journal", "The packed genomes and bodies of `/moves` and `/interventions`, for Skerry's own use", true),
    [SK_NICHES] = {"niches", "For a kind with `descriptors`, one row each time that a member takes a niche, in every generation. Each declared measure adds a float32 column", SK_NICHE_ROW_SIZE(0), niches, SK_NICHE_COLUMNS, true, false},
    [SK_ANCESTORS] = {"ancestors", "Where `log_lives` is `ancestors`, the living and their ancestors through `parent_a`, by island and id. Each row is as the individual's last row of `/population` would be", SK_ANCESTOR_ROW_SIZE(0), ancestors, SK_COUNT(ancestors), true, false},
};
/* clang-format on */

/* Gives a table, whose rows have their measures at `offset`, room in `columns` for the declared ones. A
 * measure that has the name of one of the table's own columns is left out. */
static void widen(sk_table *table, sk_column *columns, size_t offset, const sk_measure_names *declared) {
    table->columns = memcpy(columns, table->columns, (size_t)table->column_count * sizeof *columns);
    for (int n = 0; n < declared->count; n++) {
        bool taken = false;
        for (int c = 0; c < table->column_count; c++) taken |= !strcmp(columns[c].name, declared->names[n]);
        if (taken) continue;
        columns[table->column_count++] =
            (sk_column){declared->names[n], offset + (size_t)(SK_STANDARD_MEASURES + n) * sizeof(float),
                        SK_F32, "its source's", "A measure, as the config defines it for each kind"};
    }
}

static const sk_table *add_measures(sk_schema *room, const sk_measure_names *declared) {
    memcpy(room->tables, sk_tables, sizeof sk_tables);
    widen(&room->tables[SK_POPULATION], room->population, offsetof(sk_individual_row, measures), declared);
    widen(&room->tables[SK_NICHES], room->niches, offsetof(sk_niche_row, measures), declared);
    room->tables[SK_POPULATION].row_size = SK_INDIVIDUAL_ROW_SIZE(declared->count);
    room->tables[SK_NICHES].row_size = SK_NICHE_ROW_SIZE(declared->count);
    widen(&room->tables[SK_ANCESTORS], room->ancestors, offsetof(sk_individual_row, measures), declared);
    room->tables[SK_ANCESTORS].row_size = SK_ANCESTOR_ROW_SIZE(declared->count);
    for (int c = SK_POPULATION_COLUMNS; c < SK_ANCESTOR_COLUMNS; c++) /* these lie after the measures */
        room->ancestors[c].offset += SK_INDIVIDUAL_ROW_SIZE(declared->count) - SK_INDIVIDUAL_ROW_SIZE(0);
    return room->tables;
}

/* The measure that a name stands for, or NULL if a task gives it, or kinds or islands define it in
 * different ways. */
static const sk_measure *sole_definition(const sk_config *config, const char *name) {
    const sk_measure *sole = NULL;
    for (int s = 0; s < config->scenario_count; s++)
        for (int k = 0; k < config->scenarios[s]->kind_count; k++) {
            const sk_kind *kind = &config->scenarios[s]->kinds[k];
            const int m = sk_measure_find(kind, name);
            if (m == SK_NONE) continue;
            if (kind->is_bodiless) return NULL;
            if (sole && (sole->take != kind->measures[m].take || strcmp(sole->of, kind->measures[m].of) != 0))
                return NULL;
            sole = &kind->measures[m];
        }
    return sole;
}

const sk_table *sk_schema_of_config(sk_schema *room, const sk_config *config) {
    const sk_measure_names declared = sk_declared_measures(config->scenarios[0]);
    add_measures(room, &declared);
    for (int n = 0; n < declared.count; n++) {
        const sk_measure *measure = sole_definition(config, declared.names[n]);
        if (!sk_scenario_has_world(config->scenarios[0]))
            room->population[SK_POPULATION_COLUMNS + n].description = "A measure, as the task gave it";
        if (!measure) continue;
        snprintf(room->descriptions[n], sizeof room->descriptions[n],
                 "The %s of %.60s in a life, as a mean over episodes", sk_measure_take(measure), measure->of);
        room->population[SK_POPULATION_COLUMNS + n].description = room->descriptions[n];
    }
    return room->tables;
}

sk_measure_names sk_measures_of_record(const cJSON *attributes) {
    const cJSON *list = sk_json_get(attributes, "measures");
    sk_measure_names declared = {0};
    for (const cJSON *name = sk_json_first(list); name; name = sk_json_next(list, name))
        if (name->valuestring && declared.count < SK_MOST_DECLARED)
            declared.names[declared.count++] = name->valuestring;
    return declared;
}

const sk_table *sk_schema_of_record(sk_schema *room, const cJSON *attributes) {
    const sk_measure_names declared = sk_measures_of_record(attributes);
    return add_measures(room, &declared);
}

bool sk_column_needs_members(const sk_table *table, const sk_column *column) {
    return !strcmp(table->name, sk_tables[SK_GENERATIONS].name) &&
           (strstr(column->name, "_fitness") || !strncmp(column->name, "mean_", strlen("mean_")));
}

size_t sk_rows_bytes(const sk_rows *rows) {
    size_t bytes = 0;
    for (int t = 0; t < SK_TABLE_COUNT; t++) bytes += rows->tables[t].size;
    return bytes;
}

void sk_rows_drop_from(sk_rows *rows, const sk_table *tables, int generation) {
    for (int t = 0; t < SK_TABLE_COUNT; t++) {
        sk_buffer *table = &rows->tables[t];
        const size_t size = tables[t].row_size;
        if (tables[t].is_packed) sk_packed_drop_from(table, generation);
        while (!tables[t].is_packed && table->size &&
               *(const int32_t *)(table->data + table->size - size) >= generation)
            table->size -= size;
    }
}

void sk_rows_free(sk_rows *rows) {
    for (int t = 0; t < SK_TABLE_COUNT; t++) sk_buffer_free(&rows->tables[t]);
}
