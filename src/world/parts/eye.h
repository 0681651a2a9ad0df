/* The sense `eye`: cells that tile a field of view. Each thing in sight adds (sight - distance) / sight to
 * its cell. */
#ifdef SK_PART
SK_PART(SENSE, eye)
#else

/* A cell sums whole numbers of this, so that the sum has no order. It saturates at 1024. */
#define SK_EYE_UNIT 0x1p-20f
/* What lies on the edge of a field of view is seen, however its angle was rounded. In turns. */
#define SK_EYE_EDGE 1e-6f

typedef struct {
    sk_fan fan;
    float offset, half_angle; /* turns */
} sk_eye;

/* What a vector of pairs adds to the cells. It is added one pass of the loop late, while the next vector is
 * being worked on. */
typedef struct {
    SK_LANES_ALIGNED int place[SK_WIDTH];
    int amount[SK_WIDTH];
} sk_eye_finds;

SK_RULE void sk_eye_add(float *sums, const sk_eye_finds *finds) {
    for (int i = 0; i < SK_WIDTH; i++) sk_lane_add(sums + finds->place[i], finds->amount[i]);
}

/* Fills the cells, out to `range` pixels, or with 0 as far as each can see. Each thing counts in proportion
 * to its field `strength_row`, or with SK_NONE in full. */
SK_RULE void sk_eye_look(const sk_block *b, const sk_op *op, const sk_eye c, float range, int strength_row) {
    const sk_space space = b->tick.plan->space;
    const float range2 = range * range, per_range = 1 / sk_most(range, 0x1p-60f);
    const int cells = c.fan.cells;
    float *sums = sk_input(b, op, 0);
    for (ptrdiff_t row = 0; row < cells; row++) {
        float *sum = sums + row * SK_VALUE_STRIDE;
        SK_EACH (i, b->n)
            sum[i] = sk_from_bits((uint32_t)(int)(sk_pick(c.fan.merges, sum[i], 0) / SK_EYE_UNIT));
    }
    sk_eye_finds late = {{0}, {0}};
    SK_EACH_NEIGHBOUR (other, b) {
        SK_LANES_ALIGNED int place[SK_WIDTH], units[SK_WIDTH];
        SK_LANES_ALIGNED float strength[SK_WIDTH];
        SK_EACH (i, SK_WIDTH) strength[i] = 1;
        for (int i = 0; strength_row != SK_NONE && i < SK_WIDTH; i++)
            if (other->slot[i] != SK_NONE) strength[i] = sk_float_of(b, other->slot[i], strength_row);
        SK_EACH (i, SK_WIDTH) {
            const sk_pair pair = sk_pair_of(b, other, i);
            const sk_looker me = sk_looker_of(b, c.fan.facing, other, i);
            const sk_vector offset = sk_pair_offset(&space, pair), to = sk_along(offset, me.facing);
            const float d2 = sk_length2(offset.x, offset.y);
            float angle = 0.5f * sk_atan2_pi(to.y, to.x) - c.offset;
            angle -= sk_round(angle - SK_EYE_EDGE); /* straight behind is the last cell */
            const int cell = (int)((angle + c.half_angle) / (2 * c.half_angle) * (float)cells);
            const float near = sk_most(fmaf(-sqrtf(d2), sk_pick(range > 0, per_range, me.per_sight), 1), 0);
            const float weight = strength_row == SK_NONE ? 1 : strength[i];
            const int seen = (pair.slot != SK_NONE) & (d2 < sk_pick(range > 0, range2, me.sight2)) &
                             (fabsf(angle) <= c.half_angle + 2 * SK_EYE_EDGE) & (weight > 0);
            place[i] = SK_MIN(SK_MAX(cell, 0), cells - 1) * SK_VALUE_STRIDE + pair.lane;
            units[i] = ((int)(weight * near / SK_EYE_UNIT) + 1) & -seen;
        }
        sk_eye_add(sums, &late);
        SK_EACH (i, SK_WIDTH) late.place[i] = place[i], late.amount[i] = units[i];
    }
    sk_eye_add(sums, &late);
    sk_lanes_settle();
    for (ptrdiff_t row = 0; row < cells; row++, sums += SK_VALUE_STRIDE)
        SK_EACH (i, b->n) sums[i] = (float)(int)sk_bits(sums[i]) * SK_EYE_UNIT;
    sk_fan_finish(b, op, &c.fan);
}

/* The angle of (x, y) from +x, in turns from 0 to 0.5. It is within 2e-6 of the truth, and takes half as long
 * as sk_atan2_pi. */
SK_RULE float sk_rough_turns(float x, float y) {
    const float ahead = sk_most(fabsf(x), 0x1p-126f); /* so that the origin lies ahead */
    const float t = (ahead - fabsf(y)) / (ahead + fabsf(y)), q = t * t;
    /* Hastings's fit of atan(t), over 2 pi. */
    const float p = fmaf(q * q, fmaf(q * q, 0.00331601f, fmaf(q, -0.01354934f, 0.02867033f)),
                         fmaf(q, -0.05256880f, 0.15913362f));
    return 0.25f - copysignf(fmaf(p, t, 0.125f), x);
}

/* A binary eye of up to 32 cells keeps them as the bits of a word, and needs no distances. */
typedef struct {
    int cells, merges;
    sk_facing facing;
    sk_vector axis; /* from the heading */
    float middle, cells_per_turn, edge;
} sk_bit_eye;

SK_RULE void sk_eye_set_bits(int *bits, const sk_eye_finds *finds) {
    for (int i = 0; i < SK_WIDTH; i++) sk_lane_or(bits + finds->place[i], finds->amount[i]);
}

SK_RULE void sk_eye_look_in_bits(const sk_block *b, const sk_op *op, const sk_bit_eye c) {
    const sk_space space = b->tick.plan->space;
    SK_LANE_ROW(int, bits, b, 0);
    sk_eye_finds late = {{0}, {0}};
    SK_EACH (i, b->n) bits[i] = 0;
    SK_EACH_NEIGHBOUR (other, b) {
        SK_LANES_ALIGNED uint32_t bit[SK_WIDTH];
        SK_EACH (i, SK_WIDTH) {
            const sk_pair pair = sk_pair_of(b, other, i);
            const sk_looker me = sk_looker_of(b, c.facing, other, i);
            const sk_vector offset = sk_pair_offset(&space, pair),
                            to = sk_along(offset, sk_turn(me.facing, c.axis));
            const float turns = sk_rough_turns(to.x, to.y);
            const int near = sk_length2(offset.x, offset.y) < me.sight2;
            const int cell = (int)fmaf(turns, copysignf(c.cells_per_turn, to.y), c.middle);
            bit[i] = (uint32_t)(near & (pair.slot != SK_NONE) & (turns <= c.edge))
                     << SK_MIN(SK_MAX(cell, 0), c.cells - 1);
        }
        sk_eye_set_bits(bits, &late);
        SK_EACH (i, SK_WIDTH) late.place[i] = sk_pair_of(b, other, i).lane, late.amount[i] = (int)bit[i];
    }
    sk_eye_set_bits(bits, &late);
    sk_lanes_settle();
    if (!b->n) return;
    SK_LANES_ALIGNED uint32_t seen[SK_LANES];
    SK_EACH (i, b->n) seen[i] = (uint32_t)bits[i];
    float *reading = sk_input(b, op, 0);
    for (int cell = 0; c.merges && cell < c.cells; cell++)
        SK_EACH (i, b->n) seen[i] |= (uint32_t)reading[cell * SK_VALUE_STRIDE + i] << cell;
    for (int cell = 0; cell < c.cells; cell++, reading += SK_VALUE_STRIDE)
        SK_EACH (i, b->n) reading[i] = sk_pick((seen[i] & 1u << cell) == 0, 0, 1);
}

typedef struct {
    int is_in_bits;
    union {
        sk_eye sums;
        sk_bit_eye bits;
    };
} sk_any_eye;

SK_RULE void sk_eye_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_any_eye c = SK_CONSTANTS(sk_any_eye, op);
    if (phase == SK_ON_REWARD) sk_fan_reward(b, op, &c.sums.fan);
    if (phase != SK_ON_NEIGHBOURS) return;
    if (c.is_in_bits)
        sk_eye_look_in_bits(b, op, c.bits);
    else
        sk_eye_look(b, op, c.sums, 0, SK_NONE);
}

#ifdef SK_PLANNING
static sk_ports eye_ports(const sk_kind *kind, const void *own) {
    (void)kind;
    return sk_fan_ports(own, ((const sk_view *)own)->cells, SK_WEDGES);
}

static sk_eye sk_plan_eye(sk_planner *p, const sk_view *view) {
    return (sk_eye){sk_plan_fan(p, view, view->cells), (float)(view->offset / 360),
                    (float)(view->angle / 720)};
}

static sk_bit_eye eye_in_bits(sk_eye eye) {
    const float middle = 0.5f * (float)eye.fan.cells;
    return (sk_bit_eye){eye.fan.cells,
                        eye.fan.merges,
                        eye.fan.facing,
                        sk_direction(eye.offset),
                        middle,
                        middle / eye.half_angle,
                        eye.half_angle + 4 * SK_EYE_EDGE};
}

static void plan_eye(sk_planner *p, const void *own) {
    const sk_any_eye c = {.sums = sk_plan_eye(p, own)};
    sk_any_eye looking = c;
    looking.is_in_bits = c.sums.fan.binary && c.sums.fan.cells <= 32;
    if (looking.is_in_bits) looking.bits = eye_in_bits(c.sums);
    const sk_search search = sk_plan_view(p, own);
    SK_ADD(p, SK_ON_NEIGHBOURS, &search, looking);
    if (sk_is_reward(c.sums.fan.reward)) SK_ADD(p, SK_ON_REWARD, NULL, c);
}

static sk_bounds eye_bounds(const void *own) {
    return (sk_bounds){0, ((const sk_view *)own)->binary ? 1 : 0x1p30f * SK_EYE_UNIT};
}

static void describe_eye(const sk_subject *it) {
    const sk_view *view = it->own;
    sk_prose(it->text,
             "It sees %s within a range of %s pixels through an eye that divides %s into %s, each of which "
             "reads %s.",
             it->target, sk_sight_of(it).text, sk_field_of_view(view).text,
             sk_counted(view->cells, "equal sector").text,
             view->binary ? "1 if it is occupied and 0 if not"
                          : "the sum of 1 − distance / range over those in it");
}

static const sk_part eye_part = {.help = "One input for each of `cells` sectors of the field of view. Each "
                                         "thing of `kind` in a sector adds 1 - distance / `vision_range`",
                                 .flags = SK_LOOKS | SK_NEEDS_KIND | SK_REWARDS,
                                 .settings = &sk_view_settings,
                                 .settings_size = sizeof(sk_view),
                                 .ports = eye_ports,
                                 .bounds = eye_bounds,
                                 .describe = describe_eye,
                                 .plan = plan_eye};
#endif
#endif
