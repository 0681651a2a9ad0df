/* What several parts have in common. */
#ifndef SK_WORLD_PARTS_SHARED_H
#define SK_WORLD_PARTS_SHARED_H

#include "world/barrier.h"
#include "world/life.h"
#include "world/pairs.h"

/* An offset with a unit vector as +x. It rounds otherwise than sk_turn_back, and results depend on which. */
SK_RULE sk_vector sk_along(sk_vector v, sk_vector axis) {
    return sk_vector_of(fmaf(v.x, axis.x, v.y * axis.y), fmaf(v.y, axis.x, -v.x * axis.y));
}

/* Whether a condition on `i` holds for any lane. It must only save work: the lanes differ by backend. */
#if SK_WIDTH > 1
#define SK_ANY_LANE(i, b, condition) (SK_LANES_WHERE(i, (b)->n, condition) != 0)
#else
#define SK_ANY_LANE(i, b, condition)                              \
    ({                                                            \
        const int i = 0; /* NOLINT(bugprone-macro-parentheses) */ \
        (condition);                                              \
    })
#endif

/* A slot's number within its own world. A GPU numbers the slots of a bundle one world after another, and a
 * pair may be of another world than the thread's. */
SK_RULE int sk_slot_in_world(const sk_block *b, int slot) {
    return SK_LANES > 1 ? slot & (int)((1u << b->tick.slot_bits) - 1) : slot % b->tick.plan->slots;
}

typedef struct {
    uint32_t x, y;
} sk_place;

/* Where lane i's move would now take it. */
SK_RULE sk_place sk_intended_place(const sk_block *b, int walls, ptrdiff_t i) {
    const float x = sk_scratch_floats(b, SK_WISH_X)[i], y = sk_scratch_floats(b, SK_WISH_Y)[i];
    const float scale = sk_wish_scale(x, y);
    const sk_place to = {sk_step_along(walls, sk_self(b).x[i], x * scale * sk_body_row(b, SK_STEP_X)[i]),
                         sk_step_along(walls, sk_self(b).y[i], y * scale * sk_body_row(b, SK_STEP_Y)[i])};
    return to;
}

/* The phases in which the ground hinders a move: see sk_plan_hindering. */
SK_RULE bool sk_hinders_moves(sk_phase phase) {
    return phase == SK_ON_INTENDING || phase == SK_BEFORE_MOVING;
}

/* Fills the local body (sk_planner_local_body) with the creature's own. */
SK_RULE void sk_localise_body(const sk_block *b) {
    for (int parameter = 0; parameter < SK_BODY_PARAMETERS; parameter++) {
        const float *own = sk_body_row(b, parameter);
        float *local = sk_scratch_floats(b, b->kind->local_body_row + parameter);
        SK_EACH (i, b->n) local[i] = own[i];
    }
}

/* Multiplies lane i's local range of sight. The floor keeps a tiny one from vanishing under many factors. */
SK_RULE void sk_dim_sight(const sk_block *b, ptrdiff_t i, float factor) {
    float *sight2 = sk_scratch_floats(b, b->kind->local_body_row + SK_SIGHT2) + i;
    const float share = sk_pick(*sight2 > 1e-20f, factor, 1);
    *sight2 *= share * share;
    sk_scratch_floats(b, b->kind->local_body_row + SK_PER_SIGHT)[i] /= share;
}

/* Whether the nearest thing comes before the best so far, which is a slot plus 1, or 0 for none. */
SK_RULE bool sk_seen_is_better(const sk_block *b, ptrdiff_t i, int best, float best_d2) {
    return !best || sk_rank(b->locals->seen.d2[i], sk_seen_slot(b, i)) < sk_rank(best_d2, best - 1);
}

/* What a creature means to eat in this tick. */
typedef struct {
    int slot, food; /* scratch: the slot and its target, each plus 1; 0 for none */
    int d2;         /* a temporary */
} sk_claim_rows;

/* How strongly a learner is drawn to turn toward what a sense sees, and to move toward it. */
typedef struct {
    float turn, move;
} sk_reward;

SK_RULE void sk_reward_add(sk_locals *my, ptrdiff_t i, sk_reward reward, sk_vector pull) {
    my->turn_x[i] = fmaf(reward.turn, pull.x, my->turn_x[i]);
    my->turn_y[i] = fmaf(reward.turn, pull.y, my->turn_y[i]);
    my->move_x[i] = fmaf(reward.move, pull.x, my->move_x[i]);
    my->move_y[i] = fmaf(reward.move, pull.y, my->move_y[i]);
}

/* A pull as a unit vector, and how much it counts: its length, up to 1. */
typedef struct {
    float x, y, strength;
} sk_pull;

SK_RULE sk_pull sk_pull_of(float x, float y) {
    const float length = sqrtf(sk_length2(x, y)), scale = 1 / sk_most(length, 0x1p-60f);
    const sk_pull pull = {x * scale, y * scale, sk_least(length, 1)};
    return pull;
}

/* For a motion that does not steer: teaches an output that moves along `goes` to follow both pulls. */
SK_RULE void sk_teach_direction(const sk_block *b, sk_facing facing, int output, sk_vector goes) {
    const sk_locals *my = b->locals;
    const sk_signing signing = sk_signing_of(b->kind->output_activation);
    const float *found = sk_output(b, output);
    float *push = sk_push(b, output);
    SK_EACH (i, b->n) {
        const sk_vector both = {my->turn_x[i] + my->move_x[i], my->turn_y[i] + my->move_y[i]};
        const sk_vector way = sk_turn(both, sk_facing_of(b, facing, i));
        const sk_pull pull = sk_pull_of(way.x, way.y);
        push[i] = my->rate[i] * pull.strength *
                  (sk_unsigned(signing, fmaf(pull.x, goes.x, pull.y * goes.y)) - found[i]);
    }
}

/* A row of cells or rays, spread over a field of view. */
typedef struct {
    int cells;
    int16_t binary;
    bool merges, continues; /* as the planner has them */
    sk_vector first;        /* the first cell's direction from the heading */
    sk_vector step;         /* the rotation to the next */
    sk_facing facing;
    sk_reward reward;
} sk_fan;

/* Turns the readings into 0 or 1, if the fan is binary. */
SK_RULE void sk_fan_finish(const sk_block *b, const sk_op *op, const sk_fan *fan) {
    for (int cell = 0; fan->binary && cell < fan->cells; cell++) {
        float *reading = sk_input(b, op, cell);
        SK_EACH (i, b->n) reading[i] = sk_pick(reading[i] > 0, 1, 0);
    }
}

/* A fan pulls a learner by the sum of its directions, each as long as its reading. */
SK_RULE void sk_fan_reward(const sk_block *b, const sk_op *op, const sk_fan *fan) {
    SK_LANES_ALIGNED float x[SK_LANES], y[SK_LANES];
    const sk_reward reward = fan->reward;
    sk_vector ray = fan->first;
    SK_EACH (i, b->n) x[i] = y[i] = 0;
    for (int cell = 0; cell < fan->cells; cell++, ray = sk_turn(ray, fan->step)) {
        const float *reading = sk_input(b, op, cell);
        SK_EACH (i, b->n) {
            x[i] = fmaf(reading[i], ray.x, x[i]);
            y[i] = fmaf(reading[i], ray.y, y[i]);
        }
    }
    SK_EACH (i, b->n) sk_reward_add(b->locals, i, reward, sk_vector_of(x[i], y[i]));
}

#ifdef SK_PLANNING
#include "config/maps.h"
#include "world/planner.h"

#include <stdio.h>

/* Parts of the body pass over the kinds with no brain, which have only what the engine gives them. */
static bool sk_plans_creature(const sk_planner *p) {
    return sk_kind_thinks(p->kind);
}

static bool sk_kind_is_mobile(const sk_kind *kind) {
    return sk_kind_thinks(kind) || kind->drift > 0;
}

static bool sk_plans_mover(const sk_planner *p) {
    return sk_kind_is_mobile(p->kind);
}

/* The phase in which the ground hinders a move. A thing that drifts decides nothing, so its wish is known
 * only just before it moves. */
static sk_phase sk_plan_hindering(const sk_planner *p) {
    return sk_plans_creature(p) ? SK_ON_INTENDING : SK_BEFORE_MOVING;
}

static int sk_plan_heading(sk_planner *p) {
    p->plan->kinds[p->k].faces = true;
    return p->plan->heading_row = sk_planner_field(p, (sk_field){"heading", SK_FLOAT_FIELD, -0.5, 0.5});
}

static sk_facing sk_plan_facing(sk_planner *p) {
    sk_plan_heading(p);
    const int x = sk_planner_temporary(p, "facing x");
    return (sk_facing){x, sk_planner_temporary(p, "facing y")};
}

static int sk_plan_health(sk_planner *p) {
    return sk_planner_field(p, (sk_field){"health", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE});
}

static sk_claim_rows sk_plan_claim(sk_planner *p) {
    const int slot = sk_planner_scratch(p, "claim"), food = sk_planner_scratch(p, "food");
    return (sk_claim_rows){slot, food, sk_planner_temporary(p, "claim d2")};
}

/* For a sense that has no constants. */
static void sk_plan_plain_sense(sk_planner *p, const void *own) {
    (void)own;
    sk_planner_add(p, SK_ON_SENSING, NULL, NULL, 0);
}

/* For a motion that learns by sk_teach_direction. */
static void sk_plan_unsteered_motion(sk_planner *p, const void *own) {
    (void)own;
    sk_planner_add(p, SK_ON_INTENDING, NULL, NULL, 0);
    if (!p->plan->kinds[p->k].learns) return;
    const sk_facing facing = sk_plan_facing(p);
    SK_ADD(p, SK_ON_TEACHING, NULL, facing);
}

static sk_reward sk_plan_reward(const sk_planner *p) {
    return (sk_reward){(float)p->sense->turn_reward, (float)p->sense->move_reward};
}

static bool sk_is_reward(sk_reward reward) {
    return reward.turn != 0 || reward.move != 0;
}

typedef struct {
    int cells;
    double angle, offset;
    bool binary;
} sk_view;

/* clang-format off */
#define SK_FAN_KEYS \
    {SK_KEY(sk_view, cells), SK_INT, "9", 1, SK_MOST_INPUTS, 0, "The number of sectors or rays", NULL}, \
    {SK_KEY(sk_view, angle), SK_REAL, "225", 0.001, 360, 0, "The width of the field of view, in degrees", NULL}, \
    {SK_KEY(sk_view, offset), SK_REAL, "0", -180, 180, 0, "The angle from the heading to the middle of the field of view, in degrees from +x toward +y", NULL}
#define SK_VIEW_KEYS SK_FAN_KEYS, \
    {SK_KEY(sk_view, binary), SK_BOOL, "false", 0, 0, 0, "Whether each sector or ray reads only 1 for something, or 0 for nothing", NULL}
static const sk_setting sk_view_keys[] = {SK_VIEW_KEYS};
/* clang-format on */
static const sk_section sk_view_settings = {"A sense with a field of view", sk_view_keys,
                                            SK_COUNT(sk_view_keys)};

/* `gaps` steps span the field of view. */
static sk_ports sk_fan_ports(const sk_view *view, int gaps, sk_drawing drawing) {
    const double step = view->angle / gaps;
    return (sk_ports){.width = view->cells,
                      .drawing = drawing,
                      .first = view->offset - step * (view->cells - 1) / 2,
                      .step = step};
}

/* Such as "a field of 90° centred on its heading". */
static sk_phrase sk_field_of_view(const sk_view *view) {
    sk_phrase phrase;
    if (view->offset == 0)
        snprintf(phrase.text, sizeof phrase.text, "a field of %g° centred on its heading", view->angle);
    else
        snprintf(phrase.text, sizeof phrase.text, "a field of %g° centred %g° from its heading", view->angle,
                 view->offset);
    return phrase;
}

/* Such as "5 rays spread evenly over a field of 90° centred on its heading". */
static sk_phrase sk_rays_of(const sk_view *view) {
    sk_phrase phrase;
    if (view->cells == 1)
        snprintf(phrase.text, sizeof phrase.text, "one ray at %g° from its heading", view->offset);
    else
        snprintf(phrase.text, sizeof phrase.text, "%d rays spread evenly over %.100s", view->cells,
                 sk_field_of_view(view).text);
    return phrase;
}

/* A search for what is in sight, within a field of view. */
static sk_search sk_plan_view(sk_planner *p, const sk_view *view) {
    return (sk_search){.target = p->sense->kind,
                       .in_sight = true,
                       .side_angle = fabs(view->offset) + view->angle / 2,
                       .facing = sk_plan_facing(p)};
}

static sk_fan sk_plan_fan(sk_planner *p, const sk_view *view, int gaps) {
    const double step = view->angle / 360 / gaps;
    return (sk_fan){view->cells,
                    view->binary,
                    p->merges,
                    p->continues,
                    sk_direction((float)(view->offset / 360 - step * (view->cells - 1) / 2)),
                    sk_direction((float)step),
                    sk_plan_facing(p),
                    sk_plan_reward(p)};
}

#endif
#endif
