/* The sense `nearest`: where the nearest of a kind is. */
#ifdef SK_PART
SK_PART(SENSE, nearest)
#else

typedef struct {
    int polar, steers, merges;
    int last_row;     /* of three temporaries, where a sense that merges puts what it finds */
    sk_facing facing; /* only for a kind that steers or learns */
    sk_reward reward;
} sk_nearest;

/* Closeness (1 at the eye, 0 at the edge of sight) and angle / pi; -1 and 0 with nothing in sight. */
SK_RULE void sk_nearest_polar(const sk_block *b, bool steers, const sk_sighting *seen, float *closeness,
                              float *angle) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const float *sight2 = sk_body_row(b, SK_SIGHT2), *per_sight = sk_body_row(b, SK_PER_SIGHT);
    SK_EACH (i, b->n) {
        const sk_vector to = sk_between(&space, self.x[i], self.y[i], seen->x[i], seen->y[i]);
        const bool visible = seen->d2[i] <= sight2[i];
        closeness[i] = sk_pick(visible, fmaf(-sqrtf(seen->d2[i]), per_sight[i], 1), -1);
        angle[i] = sk_pick(visible, sk_atan2_pi(to.y, to.x), 0);
    }
    if (!steers) return;
    const float *heading = sk_field_floats(b, b->tick.plan->heading_row);
    SK_EACH (i, b->n) {
        const float turns = fmaf(0.5f, angle[i], -heading[i]);
        angle[i] = sk_pick(closeness[i] > -1, 2 * (turns - sk_round(turns)), 0);
    }
}

/* For a creature that steers, turns a vector so that the heading is +x. */
SK_RULE void sk_nearest_turn(const sk_block *b, const sk_nearest *c, float *x, float *y) {
    if (!c->steers) return;
    SK_EACH (i, b->n) {
        const sk_vector turned = sk_turn_back(sk_vector_of(x[i], y[i]), sk_facing_of(b, c->facing, i));
        x[i] = turned.x;
        y[i] = turned.y;
    }
}

/* A unit vector and closeness; all 0 with nothing in sight. */
SK_RULE void sk_nearest_vector(const sk_block *b, const sk_nearest *c, const sk_sighting *seen, float *x,
                               float *y, float *closeness) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const float *sight2 = sk_body_row(b, SK_SIGHT2), *per_sight = sk_body_row(b, SK_PER_SIGHT);
    SK_EACH (i, b->n) {
        const sk_vector to = sk_between(&space, self.x[i], self.y[i], seen->x[i], seen->y[i]);
        const float distance = sqrtf(seen->d2[i]), visible = sk_pick(seen->d2[i] <= sight2[i], 1, 0);
        const float scale = visible * (1 / sk_most(distance, 0x1p-60f));
        x[i] = to.x * scale;
        y[i] = to.y * scale;
        closeness[i] = visible * fmaf(-distance, per_sight[i], 1);
    }
    sk_nearest_turn(b, c, x, y);
}

/* Fills two or three rows, from `first` on. */
SK_RULE void sk_nearest_fill(const sk_block *b, const sk_nearest *c, const sk_sighting *seen, float *first) {
    float *second = first + SK_VALUE_STRIDE;
    if (c->polar)
        sk_nearest_polar(b, c->steers, seen, first, second);
    else
        sk_nearest_vector(b, c, seen, first, second, second + SK_VALUE_STRIDE);
}

/* The sense pulls a learner toward the thing, as strongly as the thing is close. */
SK_RULE void sk_nearest_reward(const sk_block *b, const sk_nearest *c, const float *first,
                               const float *second, const float *third) {
    SK_EACH (i, b->n) {
        const sk_vector polar = sk_direction(0.5f * second[i]);
        const sk_vector unit = {sk_pick(c->polar, polar.x, first[i]), sk_pick(c->polar, polar.y, second[i])};
        const sk_vector pull = sk_add(sk_vector_of(0, 0), sk_most(third[i], 0), unit);
        const sk_vector turned = sk_turn_back(pull, sk_facing_of(b, c->facing, i));
        sk_reward_add(
            b->locals, i, c->reward,
            sk_vector_of(sk_pick(c->steers, pull.x, turned.x), sk_pick(c->steers, pull.y, turned.y)));
    }
}

SK_RULE void sk_nearest_read(const sk_block *b, const sk_op *op, const sk_nearest *c) {
    float *inputs = sk_input(b, op, 0), *found = c->merges ? sk_temporary(b, c->last_row) : inputs;
    sk_nearest_fill(b, c, &b->locals->seen, found);
    if (!c->merges) return;
    const ptrdiff_t width = c->polar ? 2 : 3, closeness = c->polar ? 0 : 2 * (ptrdiff_t)SK_VALUE_STRIDE;
    SK_EACH_WHERE (i, b, found[closeness + i] > inputs[closeness + i])
        for (ptrdiff_t at = i; at < width * SK_VALUE_STRIDE; at += SK_VALUE_STRIDE) inputs[at] = found[at];
}

SK_RULE void sk_nearest_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_nearest c = SK_CONSTANTS(sk_nearest, op);
    float *first = sk_input(b, op, 0), *second = sk_input(b, op, 1), *third = sk_input(b, op, 2);
    if (phase == SK_ON_NEAREST) sk_nearest_read(b, op, &c);
    if (phase == SK_ON_REWARD) sk_nearest_reward(b, &c, first, second, c.polar ? first : third);
}

#ifdef SK_PLANNING
typedef struct {
    int neighbours; /* 0 in a sense that no config describes, where it means 1 */
} sk_seeking;

/* clang-format off */
static const sk_setting nearest_keys[] = {
    {SK_KEY(sk_seeking, neighbours), SK_INT, "1", 1, SK_MOST_RANKED, 0, "How many things are sensed, the nearest first", NULL},
};
/* clang-format on */
static const sk_section nearest_settings = {"The sense `nearest`", nearest_keys, SK_COUNT(nearest_keys)};

/* Whether the backends' search for the nearest gives all that the sense needs. */
static bool is_one_sighting(const sk_kind *kind, const sk_seeking *s) {
    return s->neighbours <= 1 && kind->life.sensors != SK_OFFSET;
}

static sk_ports nearest_ports(const sk_kind *kind, const void *own) {
    static const char *const polar[] = {"closeness", "angle"}, *const vector[] = {"x", "y", "closeness"};
    const sk_seeking *s = own;
    const int group = kind->life.sensors == SK_VECTOR ? 3 : 2;
    return (sk_ports){.width = SK_MAX(s->neighbours, 1) * group,
                      .group = group,
                      .labels = kind->life.sensors == SK_POLAR ? polar : vector,
                      .drawing = is_one_sighting(kind, s) ? SK_ARROW : SK_UNDRAWN};
}

static void sk_plan_neighbours(sk_planner *p, sk_nearest nearest);

static void plan_nearest(sk_planner *p, const void *own) {
    sk_nearest c = {.polar = p->kind->life.sensors == SK_POLAR,
                    .steers = sk_motion_part(p->kind)->flags & SK_STEERS,
                    .merges = p->merges,
                    .reward = sk_plan_reward(p)};
    if (c.steers || sk_is_reward(c.reward)) c.facing = sk_plan_facing(p);
    if (!is_one_sighting(p->kind, own)) {
        sk_plan_neighbours(p, c);
        return;
    }
    if (c.merges) c.last_row = sk_planner_temporaries(p, "found", 0, 3);
    SK_ADD(p, SK_ON_NEAREST, (&(sk_search){.target = p->sense->kind, .in_sight = true}), c);
    if (sk_is_reward(c.reward)) SK_ADD(p, SK_ON_REWARD, NULL, c);
}

static void describe_nearest(const sk_subject *it) {
    static const char *const forms[] = {
        [SK_POLAR] =
            ("a closeness (1 − distance / range) and a bearing (angle / π), which are −1 and 0 where "
             "there is none"),
        [SK_VECTOR] = "a unit vector and a closeness (1 − distance / range), which are 0 where there is none",
        [SK_OFFSET] = "an offset in x and y divided by that range, which is 0 where there is none"};
    const int count = ((const sk_seeking *)it->own)->neighbours;
    if (count > 1)
        sk_prose(it->text, "It senses each of the %d nearest", count);
    else
        sk_prose(it->text, "It senses the nearest");
    sk_prose(it->text, "%s within a range of %s pixels%s as %s.", it->target, sk_sight_of(it).text,
             sk_motion_part(it->kind)->flags & SK_STEERS ? ", relative to its heading," : "",
             forms[it->kind->life.sensors]);
}

static const sk_part nearest_part = {
    .help = "The nearest thing of `kind` in sight, or the nearest `neighbours` things, in the form that "
            "`sensors` names. Directions are relative to the heading if the creature steers",
    .flags = SK_LOOKS | SK_NEEDS_KIND | SK_REWARDS,
    .settings = &nearest_settings,
    .settings_size = sizeof(sk_seeking),
    .ports = nearest_ports,
    .bounds = sk_signed_bounds,
    .describe = describe_nearest,
    .plan = plan_nearest};
#endif
#endif
