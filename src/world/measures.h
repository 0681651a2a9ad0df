/* Reads a life's measures from a world's state, where that world is. Those that need every tick are kept up
 * in fields of their own, by parts/tally.h. */
#ifndef SK_WORLD_MEASURES_H
#define SK_WORLD_MEASURES_H

#include "world/world.h"

SK_BEGIN_C

typedef enum {
    /* These are read from the state. */
    SK_FROM_INT,
    SK_FROM_FLOAT,      /* times `scale` */
    SK_FROM_COORDINATE, /* the same */
    SK_FROM_ENERGY,
    SK_FROM_ALIVE,
    SK_FROM_MEAN,    /* a tally's total, over its ticks */
    SK_FROM_NOTHING, /* NaN: a tournament has given the kind senses that lack the source */
    /* These only a tally can follow. */
    SK_FROM_ZONE,
    SK_FROM_SPEED,
    SK_FROM_TICK,
    SK_FROM_NEAREST,
    SK_FROM_INPUT,
    SK_FROM_OUTPUT
} sk_source_sort;

/* Where a number comes from. */
typedef struct {
    int sort;
    int index; /* of a row, a zone, a kind, an input or an output */
    float scale;
} sk_measure_source;

/* A tally's rows: the value so far, the ticks in it, and for a total what rounding has left out of it. */
enum { SK_TALLY_VALUE, SK_TALLY_TICKS, SK_TALLY_ERROR };

/* What `of` names for kind k, whose parts have been planned. SK_FROM_NOTHING if it has no such thing. */
sk_measure_source sk_measure_source_of(const sk_scenario *scenario, const sk_plan *plan, int k,
                                       const char *of);

/* Where a kind's measure m is read. The standard five take no room in the plan, which a GPU holds close. */
SK_RULE sk_measure_source sk_measure_reading(const sk_plan *plan, const sk_kind_plan *kind, int m) {
    sk_measure_source source = {SK_FROM_INT, SK_MEALS_ROW, 1};
    if (m == SK_MEASURE_AGE) source.index = SK_AGE_ROW;
    if (m == SK_MEASURE_ENERGY) source.sort = SK_FROM_ENERGY;
    if (m == SK_MEASURE_DISTANCE) source.sort = SK_FROM_FLOAT, source.index = SK_DISTANCE_ROW;
    if (m == SK_MEASURE_ALIVE) source.sort = SK_FROM_ALIVE;
    if (m >= SK_STANDARD_MEASURES)
        source = SK_CONSTANTS(sk_measure_source,
                              &plan->ops[kind->ops[SK_ON_MEASURING].first + m - SK_STANDARD_MEASURES]);
    return source;
}

/* How many measures a kind with a brain has. */
SK_RULE int sk_measure_count(const sk_kind_plan *kind) {
    return SK_STANDARD_MEASURES + kind->ops[SK_ON_MEASURING].end - kind->ops[SK_ON_MEASURING].first;
}

/* Measure m of the life in a slot, so far. It is 0 for an m that only other kinds have. */
SK_RULE double sk_measure_of(const sk_plan *plan, const sk_kind_plan *kind, int m, sk_state state, int slot) {
    if (m >= sk_measure_count(kind)) return 0;
    const sk_measure_source from = sk_measure_reading(plan, kind, m);
    const int *word = sk_state_ints(state, from.index) + slot;
    if (from.sort == SK_FROM_INT) return *word;
    if (from.sort == SK_FROM_FLOAT) return sk_state_floats(state, from.index)[slot] * from.scale;
    if (from.sort == SK_FROM_COORDINATE) return (float)(uint32_t)*word * from.scale;
    if (from.sort == SK_FROM_ENERGY) return sk_energy_of(plan, kind, state, slot);
    if (from.sort == SK_FROM_ALIVE) return state.status[slot] == SK_ALIVE;
    if (from.sort != SK_FROM_MEAN) return NAN;
    return (double)sk_state_floats(state, from.index)[slot] /
           SK_MAX(sk_state_ints(state, from.index + SK_TALLY_TICKS)[slot], 1);
}

/* Every measure of the life in a slot, so far. values: (plan->measures). */
SK_RULE void sk_measures_of(const sk_plan *plan, const sk_kind_plan *kind, sk_state state, int slot,
                            float *values) {
    for (int m = 0; m < plan->measures; m++) values[m] = (float)sk_measure_of(plan, kind, m, state, slot);
}

SK_END_C

#endif
