/* A scenario compiled for the backends: its fields, and for each kind the operations of each phase. */
#ifndef SK_WORLD_PLAN_H
#define SK_WORLD_PLAN_H

#include "brain/genome.h"
#include "world/area.h"
#include "world/state.h"

SK_BEGIN_C

/* When an operation runs, in the order of a tick. */
typedef enum {
    SK_AT_BIRTH,      /* for a newborn, before its first tick */
    SK_ON_SENSING,    /* fills inputs from the creature's own state */
    SK_ON_NEAREST,    /* is given the nearest of a target, and how many are in sight */
    SK_ON_NEIGHBOURS, /* goes through those of a target that are in range and in view, and perhaps others */
    SK_ON_REWARD,     /* adds to the directions that a learner is drawn in */
    SK_ON_TEACHING,   /* turns those into a push on each output */
    SK_ON_INTENDING,  /* reads the outputs: the motion first, and then the parts of the body */
    SK_ON_CONTACTS,   /* goes through neighbours again, once all have intended */
    SK_BEFORE_MOVING, /* may change only its own creature, as may the next */
    SK_AFTER_MOVING,
    SK_ON_MEASURING, /* no rule runs: each operation says where a declared measure is read (measures.h) */
    SK_PHASES
} sk_phase;

/* One part's rule with its constants. */
typedef struct __attribute__((aligned(16))) {
    uint32_t constants[14];
    int part;  /* its place in the list of all parts */
    int input; /* a sense's first; for a part of the body, its first output */
} sk_op;

/* An operation's constants, as the type that its part gave the planner. */
#define SK_CONSTANTS(type, op)                                                               \
    ({                                                                                       \
        type constants;                                                                      \
        memcpy(&constants, __builtin_assume_aligned((op)->constants, 16), sizeof constants); \
        constants;                                                                           \
    })

typedef struct __attribute__((aligned(8))) {
    int first, end;
} sk_op_range;

SK_RULE bool sk_is_empty(sk_op_range ops) {
    return ops.first == ops.end;
}

/* The temporaries that hold a creature's heading as a unit vector. */
typedef struct {
    int x, y;
} sk_facing;

/* How far a creature searches: `within` pixels, or its own sight plus `beyond_sight` if that is more. */
typedef struct {
    float within, beyond_sight;
    float longest2; /* the longest range of any member, squared */
} sk_reach;

enum { SK_MOST_RANKED = 32 };

/* One search that a kind makes each tick, and the operations that share it. */
typedef struct {
    int target;
    sk_reach range, nearest_range; /* for all its operations, and for those of SK_ON_NEAREST */
    int enough;                    /* a count at which counting may stop; 0 where none is wanted */
    int ranked;   /* where its neighbours' operations need only so many of the nearest in sight; else 0 */
    float behind; /* pixels: neighbours further back along `facing` may be left out. SK_FAR where none may */
    sk_facing facing; /* both 0 where no operation gave it */
    sk_op_range nearest, neighbours;
} sk_query;

/* The settings that body parameters follow from. */
enum {
    SK_SETS_SPEED,
    SK_SETS_SIGHT,
    SK_SETS_RADIUS,
    SK_SETS_ATTACK,
    SK_SETS_DEFENCE,
    SK_SETS_HEALTH,
    SK_SETS_STAMINA,
    SK_SETS_NUTRIENTS,
    SK_SETS_DRAIN,
    SK_EFFECTS
};

/* A constant of an operation that a trait may set: a float or an int, or else the complement of the row that
 * holds each creature's own. No setting has such bits, which are a NaN or a negative int. */
typedef struct {
    uint32_t word;
} sk_number;

/* The form in which a rule wants a setting. */
typedef enum {
    SK_AS_IT_IS,
    SK_AS_INT,
    SK_AS_SQUARE,
    SK_AS_INVERSE,
    SK_AS_TURNS, /* from degrees */
    SK_AS_DECAY  /* the exponent for each step, from a half-life; 0 stays 0 */
} sk_conversion;

SK_RULE uint32_t sk_convert(double value, sk_conversion as) {
    if (as == SK_AS_INT) return (uint32_t)(int)value;
    if (as == SK_AS_SQUARE) value *= value;
    if (as == SK_AS_INVERSE) value = 1 / value;
    if (as == SK_AS_TURNS) value = SK_MAX(value, 1e-30) / 360;
    if (as == SK_AS_DECAY && value > 0) value = -SK_LN2 / SK_MAX(value, 1e-6);
    return sk_bits((float)value);
}

/* A number, other than a body parameter, that a creature's traits set. Its network holds the number, and so
 * does a row. */
typedef struct {
    sk_curve curve;
    sk_conversion as;
    int row;
} sk_inherited;

/* A setting is wanted in at most two forms, and a sense may want any trait. */
enum { SK_MOST_INHERITED = SK_MOST_TRAIT_EFFECTS + 2 + SK_MOST_TRAITS };

typedef struct {
    float stays, spreads; /* the shares of a level that stay in its cell, and that go to each neighbour */
    float growth, regrowth, sprout, sprout_beside;
} sk_map_rates;

/* A value for each cell of a map, in the plan's ground. */
typedef struct {
    int first, stride; /* `stride` is from row to row, and 0 where all rows are alike */
} sk_soil;

/* See maps.h. */
typedef struct {
    int cols, rows;
    int first; /* offset of its starting levels in the ground, and of its levels in a world's plane */
    int visits, visit_words; /* offset of its visits in a world's maps, and their words for each cell */
    int shares;              /* where things grow in it: offset in the ground of its cumulative shares */
    int changes, grows, sprouts;
    sk_map_rates rates;
    sk_soil capacity, fertility; /* where it grows or sprouts */
    float bite_unit;
} sk_map_plan;

typedef struct {
    int first, count;   /* its slots */
    int first_creature; /* its place among the kinds that think */
    bool thinks, learns;
    bool acts;           /* it goes through sk_act: it thinks, drifts or is attacked */
    bool faces;          /* its heading is kept, in the plan's heading_row */
    bool silences;       /* it has silent inputs, and layers, which read even those */
    bool varies;         /* its members' bodies differ */
    int inputs, outputs; /* of its networks */
    int memory;          /* the last of those inputs: see sk_form */
    int signals;
    int hidden_row;           /* holds how many hidden nodes its network has; 0 where no part asks */
    int temporaries;          /* rows of values that its parts use within a decision */
    sk_activation activation; /* of NEAT's hidden nodes */
    sk_activation output_activation;
    float body[SK_BODY_PARAMETERS]; /* with each setting that a trait sets at its highest */
    float initial_energy, respawn_rate;
    int first_spawn;
    int inherited_count;
    unsigned diet;          /* a bit for each target that it eats */
    unsigned homes, barred; /* a bit for each zone that it appears in, and for each that it cannot enter */
    int local_body_row;     /* scratch: the first of its local body parameters; 0 if it has none */
    sk_op_range ops[SK_PHASES]; /* empty for the phases that go by query */
    sk_op_range queries, contacts;
    float learning_floor, learning_excess, learning_decay; /* the rate is floor + excess exp(decay age) */
    float lineage_decay; /* where it is not 0, the excess is also multiplied by exp(lineage_decay depth) */
    size_t first_weight; /* of a kind that learns, in the world's words: see sk_weights_of */
    sk_layers layers;
    int home_map; /* the map that it appears in, or SK_NONE */

    /* For compiling genomes. */
    bool silent[SK_MOST_INPUTS + 1]; /* inputs that are always 0; never the bias */
    double effects[SK_EFFECTS];
    sk_curve curves[SK_EFFECTS];
    int trait_count;
    float upkeep[SK_MOST_TRAITS]; /* energy per tick for each level */
    sk_inherited inherited[SK_MOST_INHERITED];
} sk_kind_plan;

/* Scratch rows that every world has. They pass on what a tick has decided, and are not state. */
enum { SK_WISH_X, SK_WISH_Y, SK_CLAIMED, SK_FIXED_SCRATCH_ROWS };

/* Zeroed is safe to free. */
typedef struct {
    sk_space space;
    int ticks;
    bool stop_on_extinction, persists;
    int kind_count;
    int slots;     /* of all kinds */
    int creatures; /* of the kinds that think */
    int rows;      /* of state */
    int measures;  /* of the kind that has most */
    int first_part_row, scratch_rows;
    int first_tally_row; /* the rows from here on serve measures, and change nothing else */
    /* Rows that the engine itself reads, or SK_NONE. */
    int body_row;     /* the first of SK_BODY_PARAMETERS */
    int heading_row;  /* turns, from -0.5 to 0.5 */
    int remains_row;  /* ticks that its corpse has left */
    int depth_row;    /* births since its founder, where learning fades with them */
    int species_row;  /* in a world that persists, as of the last generation that it began alive */
    int children_row; /* where a kind that spawns measures them */
    int signal_rows[SK_MOST_SIGNALS]; /* as far as any kind has signals */
    int zone_count;
    sk_area zones[SK_MOST_ZONES + SK_MOST_KINDS]; /* the config's, and then a point for each start */
    size_t words; /* of a world: its rows, its maps, and then the weights of its learners */
    int map_count;
    int level_words; /* of one plane of the maps that change */
    int map_words;   /* of all that a world's maps take */
    int ground_words;
    sk_map_plan maps[SK_MOST_MAPS + SK_MOST_KINDS];
    int op_count, query_count;
    sk_op *ops;    /* these five are owned */
    float *ground; /* (ground_words): see ground.h */
    sk_query *queries;
    sk_field *fields;      /* (rows) */
    unsigned *field_kinds; /* (rows): a bit for each kind whose parts asked for the field */
    uint64_t identity;     /* a hash of all else */
    sk_kind_plan kinds[SK_MOST_KINDS];
} sk_plan;

void sk_plan_make(sk_plan *plan, const sk_scenario *scenario);
void sk_plan_free(sk_plan *plan);
/* The row of the field with this name, or SK_NONE. */
int sk_plan_row(const sk_plan *plan, const char *name);

/* levels: (trait_count), or NULL for the kind's own body. body: (SK_BODY_PARAMETERS). */
SK_RULE void sk_plan_body(const sk_plan *plan, const sk_kind_plan *kind, const uint8_t *levels, float *body) {
    double is[SK_EFFECTS], upkeep = 0;
    for (int e = 0; e < SK_EFFECTS; e++) {
        const sk_curve *curve = &kind->curves[e];
        is[e] = levels && curve->count ? sk_curve_value(curve, levels[curve->trait]) : kind->effects[e];
    }
    for (int t = 0; levels && t < kind->trait_count; t++) upkeep += (double)kind->upkeep[t] * levels[t];
    body[SK_SPEED] = (float)is[SK_SETS_SPEED];
    body[SK_STEP_X] = (float)(is[SK_SETS_SPEED] / plan->space.width);
    body[SK_STEP_Y] = (float)(is[SK_SETS_SPEED] / plan->space.height);
    body[SK_SIGHT2] = (float)(is[SK_SETS_SIGHT] * is[SK_SETS_SIGHT]);
    body[SK_PER_SIGHT] = (float)(1 / is[SK_SETS_SIGHT]);
    body[SK_DRAIN] = (float)(is[SK_SETS_DRAIN] + upkeep);
    body[SK_RADIUS] = (float)is[SK_SETS_RADIUS];
    body[SK_ATTACK] = (float)is[SK_SETS_ATTACK];
    body[SK_DEFENCE] = (float)SK_MIN(is[SK_SETS_DEFENCE], 1);
    body[SK_FULL_HEALTH] = (float)is[SK_SETS_HEALTH];
    body[SK_NUTRIENTS] = (float)is[SK_SETS_NUTRIENTS];
    body[SK_MAX_ENERGY] = (float)is[SK_SETS_STAMINA];
}

/* The network of a genome that fits the kind, for running on the host: a flat genome's own, or else one that
 * is compiled into `room`. */
const sk_network *sk_plan_network(const sk_kind_plan *kind, const sk_genome *genome, sk_buffer *room);

/* What a creature begins its life with follows the weights or terms of its network, as a tail: its depth, its
 * inherited numbers and its body, as far as the kind needs them. compile.h writes it. */

SK_RULE const float *sk_network_body(const sk_network *network) {
    return (const float *)((const char *)network + network->bytes) - SK_BODY_PARAMETERS;
}

/* The words that end the network of a kind whose bodies vary: its inherited numbers, padded, and its body. */
SK_RULE int sk_body_words(const sk_kind_plan *kind) {
    return kind->varies ? SK_ROUND_UP(kind->inherited_count, 4) + SK_BODY_PARAMETERS : 0;
}

SK_RULE const uint32_t *sk_network_inherited(const sk_kind_plan *kind, const sk_network *network) {
    return (const uint32_t *)((const char *)network + network->bytes) - sk_body_words(kind);
}

/* The births since the founder, for a kind with a lineage_decay. */
SK_RULE const int *sk_network_depth(const sk_kind_plan *kind, const sk_network *network) {
    return (const int *)sk_network_inherited(kind, network) - 2;
}

SK_RULE int sk_plan_kind_of(const sk_plan *plan, int slot) {
    int kind = 0;
    while (slot >= plan->kinds[kind].first + plan->kinds[kind].count) kind++;
    return kind;
}

/* Whether any of the zones that have a bit in `zones` holds a place. */
SK_RULE bool sk_zones_hold(const sk_plan *plan, unsigned zones, uint32_t x, uint32_t y) {
    for (const sk_area *area = plan->zones; zones; zones >>= 1, area++)
        if (zones & 1 && sk_area_holds(area, &plan->space, x, y)) return true;
    return false;
}

/* The rows that a decision needs: temporaries, the values of a brain with this many hidden nodes, and any
 * pushes that it learns by. */
SK_RULE int sk_plan_values(const sk_kind_plan *kind, int hidden) {
    return kind->temporaries + (kind->inputs + 1 + hidden + kind->outputs) * (kind->learns ? 2 : 1);
}

/* The square of one creature's range. The margin covers rounding. */
SK_RULE float sk_reach_squared(const sk_reach *of, float sight2) {
    const float range = 1.0001f * sk_most(sqrtf(sight2) + of->beyond_sight, of->within);
    return range * range;
}

SK_END_C

#endif
