/* Keeps up the measures that follow a creature from tick to tick (world/measures.h). It is the last part, and
 * so sees what every other part has done. A measure that is only the last value of a field needs no tally. */
#ifdef SK_PART
SK_PART(BODY, tally)
#else

typedef struct {
    sk_measure_source from;
    int take;
    int row;     /* the first of its fields */
    int held[2]; /* scratch: this tick's input, output or distance, or the position before the move */
} sk_tally;

/* values: (b->n). */
SK_RULE void sk_tally_sample(const sk_block *b, const sk_tally *c, sk_phase phase, float *values) {
    const sk_state self = sk_self(b);
    const sk_measure_source from = c->from;
    if (from.sort == SK_FROM_INT) {
        const int *field = sk_field_ints(b, from.index);
        SK_EACH (i, b->n) values[i] = (float)field[i];
    } else if (from.sort == SK_FROM_FLOAT) {
        const float *field = sk_field_floats(b, from.index);
        SK_EACH (i, b->n) values[i] = field[i] * from.scale;
    } else if (from.sort == SK_FROM_COORDINATE) {
        const int *field = sk_field_ints(b, from.index);
        SK_EACH (i, b->n) values[i] = (float)(uint32_t)field[i] * from.scale;
    } else if (from.sort == SK_FROM_ENERGY) {
        const float *drain = sk_body_row(b, SK_DRAIN);
        SK_EACH (i, b->n) values[i] = sk_energy(self.earned[i], drain[i], self.age[i]);
    } else if (from.sort == SK_FROM_ALIVE) {
        SK_EACH (i, b->n) values[i] = sk_pick(sk_is_alive(self, i), 1, 0);
    } else if (from.sort == SK_FROM_ZONE) {
        const sk_space space = b->tick.plan->space;
        const sk_area area = b->tick.plan->zones[from.index];
        SK_EACH (i, b->n) values[i] = (float)sk_area_holds(&area, &space, self.x[i], self.y[i]);
    } else if (phase == SK_AT_BIRTH) { /* the other sources have no value before the first tick */
        SK_EACH (i, b->n) values[i] = 0;
    } else if (from.sort == SK_FROM_TICK) {
        const float tick = (float)sk_now(b);
        SK_EACH (i, b->n) values[i] = tick;
    } else if (from.sort == SK_FROM_SPEED) {
        const sk_space space = b->tick.plan->space;
        const int *x = sk_scratch_ints(b, c->held[0]), *y = sk_scratch_ints(b, c->held[1]);
        SK_EACH (i, b->n)
            values[i] = sqrtf(sk_distance2(&space, (uint32_t)x[i], (uint32_t)y[i], self.x[i], self.y[i]));
    } else {
        const float *held = sk_scratch_floats(b, c->held[0]);
        SK_EACH (i, b->n) values[i] = held[i] + 0.0f; /* backends may differ in the sign of a zero */
    }
}

/* A tick counts if the creature moved in it, as for its age. A creature that is caught before its first move
 * takes that tick's value, though its sum is 0. Totals use Kahan's summation, since a life can be millions of
 * ticks. */
SK_RULE void sk_tally_add(const sk_block *b, const sk_tally *c, const float *values) {
    const sk_state self = sk_self(b);
    const int take = c->take, *was_alive = b->locals->was_alive;
    float *tally = sk_field_floats(b, c->row + SK_TALLY_VALUE);
    int *ticks = sk_field_ints(b, c->row + SK_TALLY_TICKS);
    SK_LANES_ALIGNED int counts[SK_LANES] = {0};
    SK_EACH (i, b->n) {
        const int moved = (self.status[i] != SK_EATEN) & (self.status[i] != SK_KILLED);
        counts[i] = was_alive[i] & (moved | ((ticks[i] == 0) & (take != SK_TAKE_SUM)));
    }
    if (take == SK_TAKE_SUM || take == SK_TAKE_MEAN) {
        float *error = sk_field_floats(b, c->row + SK_TALLY_ERROR);
        SK_EACH (i, b->n) {
            const float added = values[i] - error[i], total = tally[i] + added;
            error[i] = sk_pick(counts[i], (total - tally[i]) - added, error[i]);
            tally[i] = sk_pick(counts[i], total, tally[i]);
        }
    } else {
        SK_EACH (i, b->n) {
            const int replaces = (ticks[i] == 0) | (take == SK_TAKE_LAST) |
                                 ((take == SK_TAKE_LEAST) & (values[i] < tally[i])) |
                                 ((take == SK_TAKE_MOST) & (values[i] > tally[i]));
            tally[i] = sk_pick(counts[i] & replaces, values[i], tally[i]);
        }
    }
    SK_EACH (i, b->n) ticks[i] += counts[i];
}

SK_RULE void sk_tally_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_tally c = SK_CONSTANTS(sk_tally, op);
    if (phase == SK_ON_NEAREST) { /* the scale is the world's diagonal, which stands for none */
        float *held = sk_scratch_floats(b, c.held[0]);
        SK_EACH (i, b->n) held[i] = sk_least(sqrtf(b->locals->seen.d2[i]), c.from.scale);
    }
    if (phase == SK_ON_INTENDING) {
        const float *value = c.from.sort == SK_FROM_OUTPUT
                                 ? sk_output(b, c.from.index)
                                 : b->values + (ptrdiff_t)c.from.index * SK_VALUE_STRIDE;
        float *held = sk_scratch_floats(b, c.held[0]);
        SK_EACH (i, b->n) held[i] = value[i];
    }
    if (phase == SK_BEFORE_MOVING) {
        const sk_state self = sk_self(b);
        int *x = sk_scratch_ints(b, c.held[0]), *y = sk_scratch_ints(b, c.held[1]);
        SK_EACH (i, b->n) x[i] = (int)self.x[i], y[i] = (int)self.y[i];
    }
    if (phase != SK_AT_BIRTH && phase != SK_AFTER_MOVING) return;
    SK_LANES_ALIGNED float values[SK_LANES] = {0};
    sk_tally_sample(b, &c, phase, values);
    if (phase == SK_AFTER_MOVING) sk_tally_add(b, &c, values);
    if (phase == SK_AT_BIRTH)
        SK_EACH (i, b->n) {
            sk_field_floats(b, c.row + SK_TALLY_VALUE)[i] = values[i];
            sk_field_ints(b, c.row + SK_TALLY_TICKS)[i] = 1;
        }
}

#ifdef SK_PLANNING
#include "config/measures.h"

#include <float.h>

/* Fields are named by what they hold, so that a saved world keeps a tally only while its meaning stays. */
static sk_field tally_field(const sk_measure *measure, int which) {
    static const char *const endings[] = {"", ": ticks", ": error"};
    sk_field field = {.type = SK_FLOAT_FIELD, .least = -FLT_MAX, .most = FLT_MAX};
    if (which == SK_TALLY_TICKS) field = (sk_field){.type = SK_INT_FIELD, .most = SK_OLDEST + 1};
    snprintf(field.name, sizeof field.name, "%s of %.60s%s", sk_measure_take(measure), measure->of,
             endings[which]);
    return field;
}

static void plan_tally_ops(sk_planner *p, const sk_measure *measure, sk_tally c) {
    const int sort = c.from.sort;
    if (sort == SK_FROM_INPUT && p->plan->kinds[p->k].silent[c.from.index]) return; /* nothing fills it */
    if (sort == SK_FROM_INPUT || sort == SK_FROM_OUTPUT) {
        c.held[0] = sk_planner_scratch(p, measure->of);
        SK_ADD(p, SK_ON_INTENDING, NULL, c);
    }
    if (sort == SK_FROM_NEAREST) {
        c.held[0] = sk_planner_scratch(p, measure->of);
        SK_ADD(p, SK_ON_NEAREST, (&(sk_search){.target = c.from.index, .within = c.from.scale}), c);
    }
    if (sort == SK_FROM_SPEED) {
        c.held[0] = sk_planner_scratch(p, "x before moving");
        c.held[1] = sk_planner_scratch(p, "y before moving");
        SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    }
    if (c.take == SK_TAKE_FIRST && sort <= SK_FROM_ZONE) SK_ADD(p, SK_AT_BIRTH, NULL, c);
    SK_ADD(p, SK_AFTER_MOVING, NULL, c);
}

/* Returns where the measure is read. Two measures of a kind that mean the same share one tally. */
static sk_measure_source plan_measure(sk_planner *p, const sk_measure *measure) {
    sk_tally c = {.from = sk_measure_source_of(p->scenario, p->plan, p->k, measure->of),
                  .take = measure->take};
    if (c.from.sort == SK_FROM_NOTHING || (c.take == SK_TAKE_LAST && c.from.sort < SK_FROM_NOTHING))
        return c.from;
    const int shared = sk_plan_row(p->plan, tally_field(measure, SK_TALLY_VALUE).name);
    const bool is_planned = shared != SK_NONE && p->plan->field_kinds[shared] >> p->k & 1;
    c.row = sk_planner_field(p, tally_field(measure, SK_TALLY_VALUE));
    sk_planner_field(p, tally_field(measure, SK_TALLY_TICKS));
    if (c.take == SK_TAKE_SUM || c.take == SK_TAKE_MEAN)
        sk_planner_field(p, tally_field(measure, SK_TALLY_ERROR));
    if (!is_planned) plan_tally_ops(p, measure, c);
    return (sk_measure_source){c.take == SK_TAKE_MEAN ? SK_FROM_MEAN : SK_FROM_FLOAT, c.row, 1};
}

/* If any kind measures its children, sk_spawn_charge counts them in this field. */
static void plan_children(sk_planner *p) {
    for (const sk_kind *kind = p->scenario->kinds; kind < p->scenario->kinds + p->plan->kind_count; kind++)
        for (int m = SK_STANDARD_MEASURES; m < kind->measure_count; m++) {
            if (strcmp(kind->measures[m].of, "children") != 0) continue;
            p->plan->children_row = sk_planner_field(p, (sk_field){"children", SK_INT_FIELD, 0, INT32_MAX});
            p->plan->field_kinds[p->plan->children_row] |= 1u << (kind - p->scenario->kinds);
        }
}

static void plan_tally(sk_planner *p, const void *own) {
    (void)own;
    if (p->k == 0) {
        plan_children(p);
        p->plan->first_tally_row = p->plan->rows;
    }
    for (int m = SK_STANDARD_MEASURES; m < p->kind->measure_count; m++) {
        const sk_measure_source reading = plan_measure(p, &p->kind->measures[m]);
        SK_ADD(p, SK_ON_MEASURING, NULL, reading);
    }
}

static const sk_part tally_part = {.describe = sk_describe_nothing, .plan = plan_tally};
#endif
#endif
