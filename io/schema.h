/* The tables of a run's record. schema.c describes each column. */
#ifndef SK_IO_SCHEMA_H
#define SK_IO_SCHEMA_H

#include "config/measures.h"
#include "io/packed.h"
#include "io/table.h"

/* Every row starts with this, and rows are ordered by it. Some tables store no kind. */
typedef struct {
    int32_t generation, island;
    int8_t kind;
} sk_row_key;

typedef struct {
    sk_row_key key;
    int32_t count, species, born;
    double alive, ticks, best_fitness, mean_fitness, median_fitness, worst_fitness;
    double mean_complexity, mean_hidden_nodes, mean_meals, mean_age;
    int64_t state_hash;
} sk_generation_row;

typedef struct {
    sk_row_key key;
    int32_t born;
    int64_t id, parent_a, parent_b;
    double fitness;
    int32_t origin, species, nodes, links;
    int8_t birth, death;
    float measures[]; /* the standard ones, and then those that any kind declares; NaN for another kind's */
} sk_individual_row;

/* The bytes from one such row to the next. */
#define SK_ROW_SIZE_WITH_MEASURES(type, declared)                                                       \
    SK_ROUND_UP(offsetof(type, measures) + (SK_STANDARD_MEASURES + (size_t)(declared)) * sizeof(float), \
                sizeof(double))
#define SK_INDIVIDUAL_ROW_SIZE(declared) SK_ROW_SIZE_WITH_MEASURES(sk_individual_row, declared)

typedef struct {
    sk_row_key key;
    int32_t niche;
    int64_t id;
    double fitness;
    int32_t episode;
    float measures[]; /* as in sk_individual_row */
} sk_niche_row;

#define SK_NICHE_ROW_SIZE(declared) SK_ROW_SIZE_WITH_MEASURES(sk_niche_row, declared)

/* A row of /ancestors is an sk_individual_row, and then this. */
typedef struct {
    _Alignas(double) int32_t last_generation;
    int32_t last_island;
    int8_t pinned;
} sk_ancestor_end;

#define SK_ANCESTOR_ROW_SIZE(declared) (SK_INDIVIDUAL_ROW_SIZE(declared) + sizeof(sk_ancestor_end))

typedef struct {
    sk_row_key key;
    int32_t origin;
    int64_t id, parent_a, parent_b;
    int8_t birth;
} sk_birth_row;

typedef struct {
    sk_row_key key;
    int32_t tick, alive, born;
} sk_count_row;

typedef struct {
    sk_row_key key;
    int32_t tick, agent;
    int8_t channel;
    float value;
} sk_signal_row;

typedef struct {
    sk_row_key key;
    int64_t id;
    double fitness;
} sk_given_row;

typedef struct {
    sk_row_key key;
    int32_t episode, tick, agent_a, agent_b;
} sk_given_parents_row;

typedef struct {
    sk_row_key key;
    int32_t tick, source;
    int64_t id;
    double x, y;
    int32_t age;
    float energy;
} sk_move_row;

typedef struct {
    sk_row_key key;
    int64_t id;
    int8_t action;
} sk_intervention_row;

typedef struct {
    sk_row_key key;
    int32_t marker, ones, count;
} sk_allele_row;

typedef struct {
    sk_row_key key;
    int64_t id;
    uint64_t markers;
} sk_marker_row;

typedef struct {
    sk_row_key key;
    int32_t species, size, stagnation;
    double mean_fitness, best_fitness;
} sk_species_row;

typedef struct {
    sk_row_key key;
    int32_t tick, agent, meals;
    int64_t id;
    double x, y;
    float heading, energy;
    int8_t alive;
} sk_tick_row;

typedef struct {
    sk_row_key key;
    int32_t episode, ticks, alive, eaten, starved, killed, aged, culled;
} sk_episode_row;

typedef struct {
    sk_row_key key;
    int32_t source, origin, genes, traits, depth;
    int64_t source_id, id;
    double fitness;
} sk_migration_row;

typedef struct {
    sk_row_key key;
    int32_t inputs, outputs, genes, traits, depth;
    int64_t id;
    double fitness;
} sk_champion_row;

typedef struct {
    sk_row_key key;
    int32_t born;
    int64_t id, from_node, to_node;
    float weight;
    int8_t enabled;
} sk_link_row;

typedef struct {
    sk_row_key key;
    int32_t trait;
    int64_t id;
    double value;
    int32_t level;
} sk_trait_row;

typedef struct {
    sk_row_key key;
    int32_t trait;
    double mean, deviation, least, most;
} sk_trait_summary_row;

typedef struct {
    sk_row_key key;
    int32_t other;
    double within, between;
} sk_diversity_row;

typedef struct {
    int32_t generation, island, rank;
    int64_t agent_steps;
    double simulate_s, breed_s, migrate_s, write_s, wait_s;
} sk_timing_row;

typedef enum {
    SK_GENERATIONS,
    SK_POPULATION,
    SK_SPECIES,
    SK_TICKS,
    SK_EPISODES,
    SK_MIGRATIONS,
    SK_MIGRATION_LINKS,
    SK_CHAMPIONS,
    SK_CHAMPION_LINKS,
    SK_TRAITS,
    SK_POPULATION_TRAITS,
    SK_MIGRATION_TRAITS,
    SK_CHAMPION_TRAITS,
    SK_DIVERSITY,
    SK_ARCHIVE,
    SK_TIMING,
    SK_BIRTHS,
    SK_SIGNALS,
    SK_GIVEN_FITNESS,
    SK_ALLELES,
    SK_MIGRATION_MARKERS,
    SK_COUNTS,
    SK_GIVEN_PARENTS,
    SK_NICHES,
    SK_ANCESTORS,
    SK_MOVES,
    SK_INTERVENTIONS,
    SK_JOURNAL,
    SK_TABLE_COUNT
} sk_table_id;

/* The tables of a run that declares no measures. In any other, only /population, /niches and /ancestors
 * differ. */
extern const sk_table sk_tables[SK_TABLE_COUNT];

enum {
    SK_POPULATION_COLUMNS = 19,
    SK_NICHE_COLUMNS = 12,
    SK_ANCESTOR_COLUMNS = SK_POPULATION_COLUMNS + 3
}; /* in sk_tables */

/* Room for the tables of one run. It points into itself, so it must not be copied. */
typedef struct {
    sk_table tables[SK_TABLE_COUNT];
    sk_column population[SK_POPULATION_COLUMNS + SK_MOST_DECLARED],
        niches[SK_NICHE_COLUMNS + SK_MOST_DECLARED], ancestors[SK_ANCESTOR_COLUMNS + SK_MOST_DECLARED];
    char descriptions[SK_MOST_DECLARED][120];
} sk_schema;

/* Each gives a run's tables, (SK_TABLE_COUNT), which lie in `room` and borrow their names. The first takes
 * the run's config, and the second the root attributes of its record. */
const sk_table *sk_schema_of_config(sk_schema *room, const sk_config *config);
const sk_table *sk_schema_of_record(sk_schema *room, const cJSON *attributes);
/* The declared measures of a record. The names point into `attributes`. */
sk_measure_names sk_measures_of_record(const cJSON *attributes);

/* Whether it is one of the float64 columns of /generations that are undefined where `count` is 0. */
bool sk_column_needs_members(const sk_table *table, const sk_column *column);

/* Rows waiting to be written, or for a packed table the entries of io/packed.h. Zeroed is empty. */
typedef struct {
    sk_buffer tables[SK_TABLE_COUNT];
} sk_rows;

/* `count` new rows, uninitialised, of any table that is not packed and has no declared measures. */
static inline void *sk_rows_add(sk_rows *rows, sk_table_id table, size_t count) {
    return sk_buffer_grow(&rows->tables[table], count * sk_tables[table].row_size);
}

size_t sk_rows_bytes(const sk_rows *rows);
/* Removes the rows of that generation and of any later one. */
void sk_rows_drop_from(sk_rows *rows, const sk_table *tables, int generation);
void sk_rows_free(sk_rows *rows);

#endif
