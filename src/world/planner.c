#include "world/planner.h"

#include "core/memory.h"

#include <stdio.h>

typedef struct {
    int kind;
    sk_phase phase;
    sk_search search;
    sk_op op;
} entry;

/* A scratch row of the world, or a temporary of one kind. */
typedef struct {
    const char *name;
    int kind, number, row;
} named_row;

static const sk_field fixed_fields[SK_FIXED_ROWS] = {{"x", SK_COORDINATE_FIELD, 0, 0},
                                                     {"y", SK_COORDINATE_FIELD, 0, 0},
                                                     {"vx", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE},
                                                     {"vy", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE},
                                                     {"earned", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE},
                                                     {"distance", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE},
                                                     {"age", SK_INT_FIELD, 0, SK_OLDEST},
                                                     {"meals", SK_INT_FIELD, 0, SK_OLDEST},
                                                     {"status", SK_INT_FIELD, 0, SK_UNBORN_HERE},
                                                     {"due", SK_INT_FIELD, 0, INT32_MAX}};

static const char *const body_names[SK_BODY_PARAMETERS] = {
    "speed",  "step_x", "step_y",  "sight2",      "per_sight", "drain",
    "radius", "attack", "defence", "full_health", "nutrients", "max_energy"};

int sk_planner_field(sk_planner *p, sk_field field) {
    sk_plan *plan = p->plan;
    int row = sk_plan_row(plan, field.name);
    if (row == SK_NONE) {
        row = plan->rows++;
        plan->fields = sk_resize(plan->fields, (size_t)plan->rows, sizeof field);
        plan->field_kinds = sk_resize(plan->field_kinds, (size_t)plan->rows, sizeof *plan->field_kinds);
        plan->fields[row] = field;
        plan->field_kinds[row] = 0;
    }
    plan->field_kinds[row] |= 1u << p->k;
    return row;
}

static int find_row(const sk_planner *p, const char *name, int kind, int number) {
    const named_row *rows = (const named_row *)p->names.data;
    for (size_t i = 0; i < p->names.size / sizeof *rows; i++)
        if (rows[i].kind == kind && rows[i].number == number && !strcmp(rows[i].name, name))
            return rows[i].row;
    return SK_NONE;
}

/* Returns the last of `count` rows, which it adds to `taken` if the name is new. */
static int take_rows(sk_planner *p, named_row named, int count, int *taken) {
    named.row = find_row(p, named.name, named.kind, named.number);
    if (named.row != SK_NONE) return named.row;
    *taken += count;
    named.row = *taken - 1;
    SK_PUT(&p->names, named);
    return named.row;
}

int sk_planner_scratch(sk_planner *p, const char *name) {
    return take_rows(p, (named_row){.name = name, .kind = SK_NONE}, 1, &p->plan->scratch_rows);
}

int sk_planner_temporary(sk_planner *p, const char *name) {
    return sk_planner_temporaries(p, name, 0, 1);
}

int sk_planner_temporaries(sk_planner *p, const char *name, int number, int count) {
    return take_rows(p, (named_row){.name = name, .kind = p->k, .number = number}, count,
                     &p->plan->kinds[p->k].temporaries);
}

bool sk_planner_has_temporary(const sk_planner *p, const char *name) {
    return find_row(p, name, p->k, 0) != SK_NONE;
}

bool sk_planner_local_body(sk_planner *p) {
    if (p->plan->kinds[p->k].local_body_row) return false;
    p->plan->kinds[p->k].local_body_row = sk_planner_scratch(p, body_names[0]);
    for (int i = 1; i < SK_BODY_PARAMETERS; i++) sk_planner_scratch(p, body_names[i]);
    return true;
}

void sk_planner_add(sk_planner *p, sk_phase phase, const sk_search *search, const void *constants,
                    size_t size) {
    entry added = {p->k, phase, search ? *search : (sk_search){.target = SK_NONE}, {{0}, p->part, p->input}};
    if (size > sizeof added.op.constants)
        sk_fatal("an operation has %zu bytes of constants, but at most %zu fit", size,
                 sizeof added.op.constants);
    if (size) memcpy(added.op.constants, constants, size);
    SK_PUT(&p->ops, added);
}

void sk_planner_silence(sk_planner *p, int first, int count) {
    sk_kind_plan *kind = &p->plan->kinds[p->k];
    for (int i = first; i < first + count; i++) kind->silent[p->input + i] = true;
    kind->silences |= count && kind->layers.count;
}

static bool curves_match(const sk_curve *a, const sk_curve *b) {
    bool same =
        a->trait == b->trait && a->count == b->count && a->is_whole == b->is_whole && a->scale == b->scale;
    for (int i = 0; i < a->count; i++) same &= a->values[i] == b->values[i];
    return same;
}

/* The kinds share these rows, which no measure or table shows. Each episode fills them from the genomes. */
static int inherit(sk_planner *p, int k, const sk_curve *curve, sk_conversion as) {
    sk_kind_plan *kind = &p->plan->kinds[k];
    int n = 0;
    for (; n < kind->inherited_count; n++)
        if (kind->inherited[n].as == as && curves_match(&kind->inherited[n].curve, curve))
            return kind->inherited[n].row;
    if (n == SK_MOST_INHERITED) sk_fatal("a kind's parts want more than %d inherited numbers", n);
    sk_field field = {.type = SK_INT_FIELD, .least = INT32_MIN, .most = INT32_MAX};
    snprintf(field.name, sizeof field.name, "inherited.%d", n);
    const int row = sk_planner_field(p, field);
    p->plan->field_kinds[row] = 0;
    kind->inherited[kind->inherited_count++] = (sk_inherited){*curve, as, row};
    return row;
}

sk_number sk_planner_number(sk_planner *p, const void *field, double value, sk_conversion as) {
    const sk_trait_effect *effect = sk_kind_effect(p->kind, field);
    return (sk_number){effect ? ~(uint32_t)inherit(p, p->k, &effect->curve, as) : sk_convert(value, as)};
}

int sk_planner_trait(sk_planner *p, int kind, int trait) {
    const int levels = p->scenario->kinds[kind].neat.form.traits[trait].levels;
    return inherit(p, kind, &(sk_curve){trait, levels, .count = 2, .scale = 1, .values = {-1, 1}},
                   SK_AS_IT_IS);
}

float sk_planner_largest(const sk_planner *p, int kind, int parameter) {
    return p->plan->kinds[kind].body[parameter];
}

static void add_engine_fields(sk_planner *p) {
    sk_plan *plan = p->plan;
    bool has_bodies = plan->persists;
    for (int k = 0; k < plan->kind_count; k++) has_bodies |= plan->kinds[k].varies;
    for (int row = 0; row < SK_FIXED_ROWS; row++) sk_planner_field(p, fixed_fields[row]);
    plan->body_row = has_bodies ? plan->rows : SK_NONE;
    for (int i = 0; has_bodies && i < SK_BODY_PARAMETERS; i++) {
        sk_field field = {.type = SK_FLOAT_FIELD, .most = i == SK_MAX_ENERGY ? (double)SK_FAR : SK_LARGE};
        snprintf(field.name, sizeof field.name, "%s", body_names[i]);
        sk_planner_field(p, field);
    }
    plan->species_row = plan->persists
                            ? sk_planner_field(p, (sk_field){"species", SK_INT_FIELD, INT32_MIN, INT32_MAX})
                            : SK_NONE;
    plan->depth_row = SK_NONE;
    for (int k = 0; k < plan->kind_count; k++)
        if (plan->kinds[k].lineage_decay != 0)
            plan->depth_row = sk_planner_field(p, (sk_field){"depth", SK_INT_FIELD, 0, INT32_MAX});
    plan->first_part_row = plan->rows;
    plan->heading_row = plan->remains_row = plan->children_row = SK_NONE;
    plan->scratch_rows = SK_FIXED_SCRATCH_ROWS;
}

static void plan_part(sk_planner *p, int k, sk_role role, int number, const void *own) {
    p->kind = &p->scenario->kinds[p->k = k];
    for (p->part = 0; sk_numbered_parts[p->part] != sk_parts[role][number];) p->part++;
    sk_parts[role][number]->plan(p, own);
}

/* Plans a sense for each target that looks like its own, in ascending order, as the targets are searched. */
static void plan_sense(sk_planner *p, int k, sk_sense sense) {
    const sk_kind *kinds = p->scenario->kinds;
    const int own = sense.kind, corpses = own >= SK_CORPSES ? SK_CORPSES : 0;
    p->sense = &sense;
    if (own == SK_NONE) plan_part(p, k, SK_SENSES, sense.sense, sense.own);
    unsigned alike = 0;
    for (int other = 0; own != SK_NONE && other < p->scenario->kind_count; other++)
        if (kinds[other].appearance == kinds[own - corpses].appearance &&
            (!corpses || kinds[other].body.corpse_ticks))
            alike |= 1u << other;
    for (; alike; alike &= alike - 1) {
        sense.kind = __builtin_ctz(alike) + corpses;
        p->continues = alike & (alike - 1);
        plan_part(p, k, SK_SENSES, sense.sense, sense.own);
        sense.turn_reward = sense.move_reward = 0; /* it learns once, from the merged inputs */
        p->merges = true;
    }
    p->sense = NULL;
    p->merges = false;
}

static void plan_mind(sk_planner *p, int k) {
    const sk_kind *kind = &p->scenario->kinds[k];
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++) {
        plan_sense(p, k, *sense);
        p->input += sk_sense_ports(kind, sense).width;
    }
    p->input = 0;
    plan_part(p, k, SK_MOTIONS, kind->motion, sk_part_settings(kind, sk_motion_part(kind)));
}

static void plan_bodies(sk_planner *p) {
    const sk_kind *kinds = p->scenario->kinds;
    int outputs[SK_MOST_KINDS] = {0}; /* taken so far */
    for (int k = 0; k < p->plan->kind_count; k++)
        outputs[k] = sk_output_ports(&kinds[k], sk_motion_part(&kinds[k])).width;
    for (int number = 0; sk_parts[SK_BODY_PARTS][number]; number++)
        for (int k = 0; k < p->plan->kind_count; k++) {
            const sk_part *part = sk_parts[SK_BODY_PARTS][number];
            p->input = outputs[k];
            plan_part(p, k, SK_BODY_PARTS, number, sk_part_settings(&kinds[k], part));
            outputs[k] += sk_output_ports(&kinds[k], part).width;
        }
}

/* Moves the current kind's operations of one phase and target into the plan, widening `query` for them. */
static sk_op_range collect(sk_planner *p, sk_phase phase, sk_query *query) {
    sk_plan *plan = p->plan;
    const entry *entries = (const entry *)p->ops.data;
    const int first = plan->op_count;
    for (size_t i = 0; i < p->ops.size / sizeof *entries; i++) {
        const entry *e = &entries[i];
        if (e->kind != p->k || e->phase != phase || e->search.target != query->target) continue;
        plan->ops[plan->op_count++] = e->op;
        query->range.within = SK_MAX(query->range.within, e->search.within);
        query->enough = SK_MAX(query->enough, e->search.enough);
        if (e->search.in_sight)
            query->range.beyond_sight = SK_MAX(query->range.beyond_sight, e->search.beyond_sight);
    }
    query->range.longest2 = sk_reach_squared(&query->range, sk_planner_largest(p, p->k, SK_SIGHT2));
    return (sk_op_range){first, plan->op_count};
}

/* Sets how many neighbours matter, and how far behind a creature. The margins cover rounding, which half way
 * round a torus can also turn ahead into behind. */
static void narrow(const sk_planner *p, sk_phase phase, sk_query *query) {
    const sk_space *space = &p->plan->space;
    const entry *entries = (const entry *)p->ops.data;
    const float range = sqrtf(query->range.longest2);
    bool needs_all = false;
    for (size_t i = 0; i < p->ops.size / sizeof *entries; i++) {
        const sk_search *search = &entries[i].search;
        if (entries[i].kind != p->k || entries[i].phase != phase || search->target != query->target) continue;
        const float turns = search->side_angle > 0 ? (float)SK_MIN(search->side_angle / 360, 0.5) : 0.5f;
        query->behind =
            SK_MAX(query->behind, range * (SK_MAX(-sk_cos_turns(turns), 0) + 0.001f) + search->beyond_sight);
        if (search->facing.x != search->facing.y) query->facing = search->facing;
        query->ranked = SK_MAX(query->ranked, search->ranked);
        needs_all |= !search->ranked;
    }
    if (needs_all) query->ranked = 0;
    if (query->behind >= range || (!space->walls && 2.01 * range >= SK_MIN(space->width, space->height)))
        query->behind = SK_FAR;
}

static sk_op_range collect_queries(sk_planner *p, bool contacts) {
    sk_plan *plan = p->plan;
    const int first = plan->query_count;
    for (int target = 0; target < SK_MOST_TARGETS; target++) {
        const int before = plan->op_count;
        sk_query query = {.target = target, .range.beyond_sight = -SK_FAR};
        if (!contacts) query.nearest = collect(p, SK_ON_NEAREST, &query);
        query.nearest_range = query.range;
        query.neighbours = collect(p, contacts ? SK_ON_CONTACTS : SK_ON_NEIGHBOURS, &query);
        if (plan->op_count == before) continue;
        narrow(p, contacts ? SK_ON_CONTACTS : SK_ON_NEIGHBOURS, &query);
        plan->queries = sk_resize(plan->queries, (size_t)plan->query_count + 1, sizeof query);
        plan->queries[plan->query_count++] = query;
    }
    return (sk_op_range){first, plan->query_count};
}

void sk_planner_run(sk_plan *plan, const sk_scenario *scenario) {
    sk_planner planner = {.scenario = scenario, .plan = plan}, *p = &planner;
    add_engine_fields(p);
    for (int k = 0; k < plan->kind_count; k++)
        if (plan->kinds[k].thinks) plan_mind(p, k);
    plan_bodies(p);
    plan->ops = SK_NEW(sk_op, p->ops.size / sizeof(entry));
    for (p->k = 0; p->k < plan->kind_count; p->k++) {
        sk_kind_plan *kind = &plan->kinds[p->k];
        for (int phase = 0; phase < SK_PHASES; phase++)
            kind->ops[phase] = collect(p, (sk_phase)phase, &(sk_query){.target = SK_NONE});
        kind->queries = collect_queries(p, false);
        kind->contacts = collect_queries(p, true);
    }
    sk_buffer_free(&p->ops);
    sk_buffer_free(&p->names);
}
