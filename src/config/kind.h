/* The settings of one kind. settings.c describes each field. Lengths are in pixels, times in ticks. */
#ifndef SK_CONFIG_KIND_H
#define SK_CONFIG_KIND_H

#include "config/effects.h"
#include "config/form.h"
#include "config/map.h"

enum { SK_MOST_KINDS = 8, SK_MOST_SENSES = 24, SK_MOST_PARTS = 4, SK_MOST_PER_KIND = 1 << 24 };

/* What can be sensed or eaten: kind k is target k, and its corpses are target SK_CORPSES + k. */
enum { SK_CORPSES = SK_MOST_KINDS, SK_MOST_TARGETS = 2 * SK_MOST_KINDS };

enum { SK_SIGMOID, SK_TANH, SK_RELU, SK_LINEAR /* only for the outputs of a motion that takes sums */ };
enum { SK_POLAR, SK_VECTOR, SK_OFFSET };
enum { SK_BRAIN_NEAT, SK_BRAIN_NONE, SK_BRAIN_LAYERS, SK_BRAIN_COMPOSITE };
/* What an optimiser does. config/optimiser.h has the rest. */
enum {
    SK_MUTATES = 1, /* its children are mutated copies of their parents */
    SK_CROSSES = 2, /* a child can have two parents */
    SK_HOLDS_TOURNAMENTS = 4,
    SK_KEEPS_ELITES = 8,
    SK_SHARES_BY_SPECIES = 16,
    SK_PERSISTS = 32, /* its members live on from one generation to the next, and it breeds in rounds */
    SK_SPAWNS = 64, /* creatures pay for their children, so that their number varies and no fitness selects */
    SK_KEEPS_A_MAP = 128 /* of elites, over the kind's descriptors */
};
enum { SK_CREDIT_INDIVIDUAL, SK_CREDIT_GROUP };
enum { SK_STAY_EXTINCT, SK_REGROW_AFRESH, SK_REGROW_FROM_ELITES };
enum { SK_CHILD_GETS_PAID, SK_CHILD_GETS_INITIAL };
enum { SK_RANK_BY_RATE, SK_RANK_BY_TOTAL };
enum { SK_SHARE_BY_WINS, SK_SHARE_BY_MEAN };
enum { SK_MUTATE_GAUSSIAN, SK_MUTATE_UNIFORM, SK_MUTATE_SCALE };
enum { SK_ISOLATED, SK_RING, SK_TORUS, SK_STAR, SK_FULL, SK_RANDOM_SOURCES, SK_EDGES };
enum { SK_SELECT_BEST, SK_SELECT_RANDOM, SK_SELECT_TOURNAMENT, SK_SELECT_BORDER };
enum { SK_REPLACE_OFFSPRING, SK_REPLACE_WORST, SK_REPLACE_RANDOM };

typedef struct {
    bool evolve, split_bias_links, recurrent;
    double mutation_rate, weight_mutation_power, weight_replace_rate, weight_replace_range;
    int weight_mutation;
    double weight_mutation_chance, mutation_floor, mutation_halflife, trait_mutation_rate;
    double initial_weight_range, add_node_rate, add_connection_rate, toggle_rate;
    double delete_connection_rate, delete_node_rate;
    int add_connection_tries, max_hidden_nodes;
    double crossover_rate, disable_inherit_rate /* may be NaN */, interspecies_rate, survival_fraction;
    int tournament_size, elites, elite_min_species_size;
    double compatibility_threshold, c1_excess, c2_disjoint, c3_weight;
    bool normalise_distance;
    int target_species, max_species, species_share, stagnation_limit;
    int markers;
    double marker_mutation_rate;
    sk_form form; /* these two follow from the kind's other settings */
    sk_trait_effects effects;
} sk_neat;

typedef struct {
    double vision_range, initial_energy, energy_drain_per_tick;
    int sensors, density_cap, activation_function;
    double sigmoid_slope;
    double fitness_survival_weight, fitness_kill_weight, fitness_energy_weight, fitness_distance_weight;
    double complexity_penalty_weight;
    double target_fitness; /* NaN for none */
} sk_life;

/* The measures that every kind with a brain has. Those that a config or a part declares follow them. */
enum {
    SK_MEASURE_MEALS,
    SK_MEASURE_AGE,
    SK_MEASURE_ENERGY,
    SK_MEASURE_DISTANCE,
    SK_MEASURE_ALIVE,
    SK_STANDARD_MEASURES
};

/* A kind with no body has `score` after the standard measures. */
enum { SK_MEASURE_SCORE = SK_STANDARD_MEASURES };

/* The different names that a scenario may declare, and so the measures that a kind may have. */
enum { SK_MOST_DECLARED = 16, SK_MOST_MEASURES = SK_STANDARD_MEASURES + SK_MOST_DECLARED };

enum { SK_TAKE_SUM, SK_TAKE_MEAN, SK_TAKE_LEAST, SK_TAKE_MOST, SK_TAKE_FIRST, SK_TAKE_LAST };

/* A number that is taken of each life. */
typedef struct {
    const char *name, *of; /* `of` is NULL for a measure that a task gives */
    int take;
    const struct cJSON *item; /* where the config declares it; NULL for a standard one or a part's */
} sk_measure;

/* A kind's `fitness`: what each measure is worth. */
typedef struct {
    double of[SK_MOST_MEASURES], per[SK_MOST_MEASURES]; /* `per` of a measure are worth `of` */
    double genes;                                       /* nodes and links together */
    double nodes, links, novelty;
    double meals[SK_MOST_TARGETS]; /* by item of its diet */
    double traits[SK_MOST_TRAITS];
} sk_fitness_weights;

enum { SK_MOST_DESCRIPTORS = 8, SK_MOST_NICHES = 1 << 22, SK_MOST_NEIGHBOURS = 1000 };

typedef struct {
    const char *name;
    int measure, cells;
    double least, most; /* both NaN where novelty has no range */
} sk_descriptor;

typedef struct {
    int novelty_neighbours, novelty_archive;
    double novelty_archive_rate;
} sk_novelty;

typedef struct {
    double radius, max_energy, move_cost, health, healing, attack, attack_cost, defence, nutrients;
    bool solid;
    int max_age, corpse_ticks;
} sk_body;

typedef struct {
    double x, y, heading; /* heading is in degrees, or NaN for any */
} sk_start;

typedef struct {
    double learning_rate, learning_floor, learning_halflife, learning_lineage_halflife;
    bool inherit_learning;
} sk_learning;

typedef struct {
    int max_count, spawn_interval, spawn_delay, child_energy;
    bool spawn_across_zones;
    double spawn_min_energy, spawn_cost, spawn_distance;
    double mate_range, mate_tolerance;
    const char *mate_trait; /* a trait's name, or NULL */
    int compared_trait;     /* its place among the kind's traits */
} sk_spawning;

typedef struct {
    int rank_by, after_extinction, species_max_age;
    bool regrow_lost_species, room_for_migrants;
} sk_persistence;

typedef struct {
    int interval, count, topology, select, replace, delay;
    bool move;
    double rate;
    const struct cJSON *edges_json;
    int (*edges)[2]; /* (edge_count) of (from, to), ordered by the second; owned by the kind */
    int edge_count;
} sk_migration;

/* An item of a trait's `sets`. */
typedef struct {
    const char *setting;
    const struct cJSON *values_json;
} sk_stated_effect;

enum { SK_MOST_NEEDED = 1000 };

typedef struct {
    const char *kind_name;
    int kind; /* a target */
    double reach, energy, chance, confusion_range, angle;
    int handling_ticks, needs;
    bool corpses, refill, used_up, shared;
} sk_meal;

/* Whether an eater must go through all prey in range to choose one, and cannot simply take the nearest. */
static inline bool sk_meal_is_aimed(const sk_meal *meal) {
    return meal->confusion_range > 0 || meal->angle < 360;
}

typedef struct {
    const char *kind_name;
    int kind;
    double reach;
} sk_foe;

typedef struct {
    const char *kind_name, *map_name;
    int sense, kind; /* its part's number; and a target, or SK_NONE for a sense that looks at none */
    bool corpses;
    bool lacks_walls; /* it was given as `walls`, and is a constant since the world is a torus */
    double turn_reward, move_reward;
    double own[8]; /* its part's settings */
} sk_sense;

/* A saved network within a composite brain. */
typedef struct {
    const char *file;
    int senses;
    const struct cJSON *layers_json, *activations_json;
    sk_form saved;                /* its shape, as it was saved */
    int layer_of[SK_MOST_LAYERS]; /* where each of its hidden layers lies in the composite */
} sk_brain_part;

typedef struct {
    const char *name;
    const char *founders;   /* a file's path, or NULL */
    const char *looks_like; /* a kind's name, or NULL */
    int appearance;         /* the kind that it looks like, or else itself */
    int count, brain, motion, breeding;
    int population, team, credit;    /* once read, population is never 0 */
    bool is_bodiless;                /* its task has no world. Its `count` is then its population */
    int inputs, outputs, dimensions; /* of a kind with no body; task.c describes them */
    bool linear_outputs;
    double speed, respawn_rate, drift;
    const struct cJSON *start_json; /* NULL where it appears at random */
    sk_start start;
    const struct cJSON *diet_json, *attacks_json, *senses_json, *traits_json, *migration_json;
    const struct cJSON *layers_json, *activations_json, *parts_json;
    sk_meal diet[SK_MOST_TARGETS];
    sk_foe attacks[SK_MOST_KINDS];
    sk_sense senses[SK_MOST_SENSES];
    sk_brain_part parts[SK_MOST_PARTS];
    int diet_count, attack_count, sense_count, part_count;
    const struct cJSON *grazes_json;
    sk_grazing grazings[SK_MOST_MAPS + SK_MOST_KINDS];
    int grazing_count;
    const struct cJSON *measures_json;
    sk_measure measures[SK_MOST_MEASURES];
    int measure_count; /* 0 for a kind with no brain */
    sk_life life;
    const struct cJSON *fitness_json; /* without it, `fitness` is MoonAI's, from the weights in `life` */
    sk_fitness_weights fitness;
    bool fitness_counts; /* false where it would select nothing, and the config has not asked for a ranking */
    const struct cJSON *descriptors_json;
    sk_descriptor descriptors[SK_MOST_DESCRIPTORS];
    int descriptor_count, niches; /* the cells of its map, or the room in novelty's archive */
    sk_novelty novelty;
    int breeding_flags;       /* its optimiser's */
    double optimiser_own[16]; /* its optimiser's settings */
    sk_body body;
    sk_learning learning;
    sk_spawning spawning;
    sk_persistence persistence;
    sk_neat neat;
    sk_migration migration;
    double own[64]; /* the settings of its motion and of the parts of its body */
} sk_kind;

/* Ends a message that begins "... goes only with". */
#define SK_FITNESS_NEEDS                                                                                \
    "a kind that fitness selects. Under spawn it changes no birth; state rank_by to have it pick only " \
    "champions and migrants"

static inline bool sk_kind_thinks(const sk_kind *kind) {
    return kind->brain != SK_BRAIN_NONE;
}

/* How a trait sets one of the kind's fields, or NULL if none does. */
static inline const sk_trait_effect *sk_kind_effect(const sk_kind *kind, const void *field) {
    return sk_effect_within(&kind->neat.effects, (size_t)((const char *)field - (const char *)kind), 1);
}

/* Whether a trait sets any field of one of the kind's sections, such as `spawning`. */
#define SK_INHERITS(kind, section) \
    (sk_effect_within(&(kind)->neat.effects, offsetof(sk_kind, section), sizeof(kind)->section) != NULL)

/* A genome's own value of a setting of its kind's `spawning`, and of one of its `neat`. */
#define SK_OWN_SPAWNING(kind, heritage, key)                                                   \
    sk_own_setting(&(kind)->neat.effects, (heritage)->traits, offsetof(sk_kind, spawning.key), \
                   (kind)->spawning.key)
#define SK_OWN_NEAT(settings, heritage, key) \
    sk_own_setting(&(settings)->effects, (heritage)->traits, offsetof(sk_kind, neat.key), (settings)->key)

/* The lowest value that one of the kind's fields has for any genome. */
#define SK_LOWEST(kind, field) \
    (sk_kind_effect(kind, &(field)) ? sk_kind_effect(kind, &(field))->least : (field))

/* Whether its members live on from one generation to the next. */
static inline bool sk_kind_persists(const sk_kind *kind) {
    return kind->breeding_flags & SK_PERSISTS;
}

static inline bool sk_kind_spawns(const sk_kind *kind) {
    return kind->breeding_flags & SK_SPAWNS;
}

/* Whether the kind's migrants themselves leave their islands, and not copies. */
static inline bool sk_kind_moves(const sk_kind *kind) {
    return sk_kind_thinks(kind) && kind->migration.move;
}

static inline bool sk_kind_crosses_borders(const sk_kind *kind) {
    return sk_kind_moves(kind) && kind->migration.select == SK_SELECT_BORDER;
}

static inline bool sk_kind_reads_files(const sk_kind *kind) {
    for (int p = 0; p < kind->part_count; p++)
        if (kind->parts[p].file) return true;
    return kind->founders != NULL;
}

/* The genomes that one world has room for. */
static inline int sk_kind_teams(const sk_kind *kind) {
    return (kind->count + kind->team - 1) / kind->team;
}

/* Whether its genomes are dealt out to worlds, where otherwise each has one creature in every world. */
static inline bool sk_kind_is_dealt(const sk_kind *kind) {
    return kind->population != kind->count || kind->team > 1 || kind->credit == SK_CREDIT_GROUP;
}

/* The most things of the kind that a world can hold at once. */
static inline int sk_kind_slots(const sk_kind *kind) {
    return SK_MAX(kind->count, kind->spawning.max_count);
}

#endif
