/* The motion `steer`: two outputs change a heading and a pace. */
#ifdef SK_PART
SK_PART(MOTION, steer)
#else

enum { SK_STEER_SIGNED, SK_STEER_RAW, SK_STEER_DIFFERENCE };

typedef struct {
    int steering;
    sk_number min_speed, start_speed, acceleration;
    sk_number turn; /* turns: the most that an output gives */
    sk_number spin; /* the most that turns add up to, or 0 where they do not add up */
    int pace_row;   /* pixels per tick */
    int spin_row;   /* turns per tick; without a spin, any row */
} sk_steer;

SK_RULE void sk_steer_intend(const sk_block *b, sk_steer c) {
    const sk_state self = sk_self(b);
    const sk_signing signing = sk_signing_of(b->kind->output_activation);
    const int is_signed = c.steering == SK_STEER_SIGNED, raw = c.steering == SK_STEER_RAW;
    const float *first = sk_output(b, 0), *second = sk_output(b, 1), *top_speed = sk_body_row(b, SK_SPEED);
    float *heading = sk_field_floats(b, b->tick.plan->heading_row), *pace = sk_field_floats(b, c.pace_row);
    float *spin = sk_field_floats(b, c.spin_row);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH (i, b->n) {
        const float acceleration = sk_own_float(b, c.acceleration, i), most_turn = sk_own_float(b, c.turn, i);
        const float most_spin = sk_own_float(b, c.spin, i), min_speed = sk_own_float(b, c.min_speed, i);
        const float left = sk_least(sk_most(first[i], 0), 1) - 0.5f,
                    right = sk_least(sk_most(second[i], 0), 1) - 0.5f;
        const float push = sk_pick(is_signed, sk_signed(signing, second[i]) * acceleration,
                                   sk_clamp(sk_pick(raw, first[i], left + right), acceleration));
        const float turn =
            sk_pick(is_signed, sk_signed(signing, first[i]) * most_turn,
                    sk_clamp(sk_pick(raw, second[i], left - right) * (float)(0.5 / SK_PI), most_turn));
        const float new_spin = sk_pick(most_spin > 0, sk_clamp(spin[i] + turn, most_spin), turn);
        const float turned = heading[i] + new_spin, new_heading = turned - sk_round(turned);
        const float pushed = pace[i] + push;
        const float new_pace = sk_clamp(sk_pick(pushed > min_speed, pushed, min_speed), top_speed[i]);
        const float share = new_pace / sk_most(top_speed[i], 0x1p-126f);
        const sk_vector facing = sk_direction(new_heading);
        heading[i] = sk_pick(sk_is_alive(self, i), new_heading, heading[i]);
        spin[i] = sk_pick(sk_is_alive(self, i) & (most_spin > 0), new_spin, spin[i]);
        pace[i] = sk_pick(sk_is_alive(self, i), new_pace, pace[i]);
        wish_x[i] = share * facing.x;
        wish_y[i] = share * facing.y;
    }
}

/* A learner should turn to face the pull of its turn rewards, and speed up as far as the pull of its move
 * rewards lies ahead. `turn` and `push` are those two, as shares of the most that it can do. */
SK_RULE void sk_steer_teach(const sk_block *b, sk_steer c) {
    const sk_locals *my = b->locals;
    const sk_signing signing = sk_signing_of(b->kind->output_activation);
    const int is_signed = c.steering == SK_STEER_SIGNED, raw = c.steering == SK_STEER_RAW;
    const float *first = sk_output(b, 0), *second = sk_output(b, 1);
    float *first_push = sk_push(b, 0), *second_push = sk_push(b, 1);
    SK_EACH (i, b->n) {
        const float acceleration = sk_own_float(b, c.acceleration, i), most_turn = sk_own_float(b, c.turn, i);
        const sk_pull to_turn = sk_pull_of(my->turn_x[i], my->turn_y[i]),
                      to_move = sk_pull_of(my->move_x[i], my->move_y[i]);
        const float turn = sk_clamp(0.5f * sk_atan2_pi(to_turn.y, to_turn.x) / most_turn, 1),
                    push = to_move.x;
        const float radians = turn * most_turn * (float)(2 * SK_PI), change = push * acceleration;
        const float both = sk_most(to_turn.strength, to_move.strength);
        const float left = 0.5f + sk_clamp(0.5f * (change + radians), 0.5f),
                    right = 0.5f + sk_clamp(0.5f * (change - radians), 0.5f);
        first_push[i] =
            my->rate[i] * sk_pick(is_signed, to_turn.strength, sk_pick(raw, to_move.strength, both)) *
            (sk_pick(is_signed, sk_unsigned(signing, turn), sk_pick(raw, change, left)) - first[i]);
        second_push[i] =
            my->rate[i] * sk_pick(is_signed, to_move.strength, sk_pick(raw, to_turn.strength, both)) *
            (sk_pick(is_signed, sk_unsigned(signing, push), sk_pick(raw, radians, right)) - second[i]);
    }
}

SK_RULE void sk_steer_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase == SK_AT_BIRTH) {
        const sk_steer c = SK_CONSTANTS(sk_steer, op);
        SK_EACH (i, b->n) sk_field_floats(b, c.pace_row)[i] = sk_own_float(b, c.start_speed, i);
    }
    if (phase == SK_ON_INTENDING) sk_steer_intend(b, SK_CONSTANTS(sk_steer, op));
    if (phase == SK_ON_TEACHING) sk_steer_teach(b, SK_CONSTANTS(sk_steer, op));
}

#ifdef SK_PLANNING
typedef struct {
    int steering;
    double min_speed, start_speed, acceleration, turn, turn_acceleration;
} sk_steering;

/* clang-format off */
static const sk_setting steer_keys[] = {
    {SK_KEY(sk_steering, steering), SK_CHOICE, "signed", 0, 0, 0, "How two outputs become a turn and an acceleration", SK_CHOICES("signed", "raw", "difference")},
    {SK_KEY(sk_steering, min_speed), SK_REAL, "0", -SK_BIG, SK_BIG, SK_RATE | SK_HERITABLE, "Lowest speed, in pixels per tick. Below 0, the creature can reverse", NULL},
    {SK_KEY(sk_steering, start_speed), SK_REAL, "0", 0, SK_BIG, SK_RATE | SK_HERITABLE, "Speed at birth, before the first tick's acceleration and limits", NULL},
    {SK_KEY(sk_steering, acceleration), SK_REAL, "1", 0, SK_BIG, SK_RATE_OF_RATE | SK_HERITABLE, "Largest change of speed in a tick", NULL},
    {SK_KEY(sk_steering, turn), SK_REAL, "90", SK_SMALL, 180, SK_RATE | SK_HERITABLE, "Largest change of heading in a tick, in degrees", NULL},
    {SK_KEY(sk_steering, turn_acceleration), SK_REAL, "0", 0, 180, SK_RATE_OF_RATE | SK_HERITABLE | SK_ZERO_IS_OFF, "Above 0, a turn carries on from tick to tick, and the output changes it by up to this many degrees", NULL},
};
/* clang-format on */
static const sk_section steer_settings = {"A kind that steers", steer_keys, SK_COUNT(steer_keys)};

static sk_ports steer_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[][2] = {[SK_STEER_SIGNED] = {"turn", "push"},
                                            [SK_STEER_RAW] = {"push", "turn"},
                                            [SK_STEER_DIFFERENCE] = {"left", "right"}};
    (void)kind;
    return (sk_ports){.width = 2, .labels = labels[((const sk_steering *)own)->steering]};
}

static void plan_steer(sk_planner *p, const void *own) {
    const sk_steering *s = own;
    const bool spins = s->turn_acceleration > 0;
    sk_steer c = {.steering = s->steering,
                  .pace_row = sk_planner_field(p, (sk_field){"pace", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE})};
    c.min_speed = SK_NUMBER(p, s->min_speed, SK_AS_IT_IS);
    c.start_speed = SK_NUMBER(p, s->start_speed, SK_AS_IT_IS);
    c.acceleration = SK_NUMBER(p, s->acceleration, SK_AS_IT_IS);
    c.turn = SK_NUMBER(p, s->turn, SK_AS_TURNS);
    if (spins) {
        c.spin = c.turn;
        c.turn = SK_NUMBER(p, s->turn_acceleration, SK_AS_TURNS);
    }
    c.spin_row = spins ? sk_planner_field(p, (sk_field){"spin", SK_FLOAT_FIELD, -0.5, 0.5}) : c.pace_row;
    sk_plan_heading(p);
    if ((float)s->start_speed > 0) SK_ADD(p, SK_AT_BIRTH, NULL, c);
    SK_ADD(p, SK_ON_INTENDING, NULL, c);
    SK_ADD(p, SK_ON_TEACHING, NULL, c);
}

static void describe_steer(const sk_subject *it) {
    static const char *const ways[] = {
        [SK_STEER_SIGNED] =
            "each is mapped to the interval from −1 to 1, and scales the largest turn or acceleration",
        [SK_STEER_RAW] = "the first is its acceleration, and the second its turn in radians",
        [SK_STEER_DIFFERENCE] = ("each is clipped to the interval from 0 to 1 and lessened by 0.5, and their "
                                 "sum is its acceleration and their difference its turn in radians")};
    const sk_steering *s = it->own;
    sk_prose(it->text, "Two outputs steer it: %s.", ways[s->steering]);
    sk_prose(it->text, "It turns by at most %s° in a tick", SK_FIGURE(it->kind, s->turn).text);
    if (s->turn_acceleration > 0)
        sk_buffer_printf(
            it->text,
            ", and with inertia, so that an output changes its rate of turning by at most %s° per tick",
            SK_FIGURE(it->kind, s->turn_acceleration).text);
    sk_buffer_printf(it->text, ".");
    sk_prose(
        it->text,
        "Its speed starts at %s, changes by at most %s in a tick, and stays between %s and %s pixels per "
        "tick.",
        SK_FIGURE(it->kind, s->start_speed).text, SK_FIGURE(it->kind, s->acceleration).text,
        SK_FIGURE(it->kind, s->min_speed).text, sk_speed_of(it).text);
}

static const sk_part steer_part = {
    .help = "Two outputs: a turn and an acceleration, in the form that `steering` names",
    .flags = SK_STEERS,
    .settings = &steer_settings,
    .settings_size = sizeof(sk_steering),
    .ports = steer_ports,
    .describe = describe_steer,
    .plan = plan_steer};
#endif
#endif
