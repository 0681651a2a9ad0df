/* The motion `thrust` of EvoJAX's WaterWorld: one of four pushes, drawn by the softmax of the outputs,
 * changes a velocity that friction slows. A wall stops the creature. See examples/waterworld.json. */
#ifdef SK_PART
SK_PART(MOTION, thrust)
#else

typedef struct {
    float push, kept;
} sk_thrust;

SK_RULE void sk_thrust_intend(const sk_block *b, sk_thrust c) {
    const sk_state self = sk_self(b);
    const float *up = sk_output(b, 0), *down = sk_output(b, 1), *left = sk_output(b, 2),
                *right = sk_output(b, 3);
    const float *speed = sk_body_row(b, SK_SPEED);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_LANES_ALIGNED float luck[SK_LANES];
    SK_EACH (i, b->n) luck[i] = 0;
    SK_EACH_WHERE (i, b, sk_is_alive(self, i)) { /* attempts at meals take draw 0 */
        const sk_keys *keys = sk_keys_of(b, i);
        luck[i] = sk_random_unit(
            sk_random_draw(keys->regrowing[b->k], keys->generation, sk_now(b), sk_place_in_kind(b, i), 1)
                .word[0]);
    }
    SK_EACH (i, b->n) {
        const float along_y = sk_pick(up[i] > down[i], up[i], down[i]),
                    along_x = sk_pick(left[i] > right[i], left[i], right[i]),
                    most = sk_pick(along_x > along_y, along_x, along_y);
        const float first = sk_exp(up[i] - most), second = first + sk_exp(down[i] - most),
                    third = second + sk_exp(left[i] - most),
                    drawn = luck[i] * (third + sk_exp(right[i] - most));
        const float push = c.push / sk_most(speed[i], 0x1p-20f);
        const float x = self.vx[i] + sk_pick(drawn < second, 0, sk_pick(drawn < third, -push, push)),
                    y = self.vy[i] + sk_pick(drawn < second, sk_pick(drawn < first, -push, push), 0);
        wish_x[i] = sk_clamp(x * c.kept, 1);
        wish_y[i] = sk_clamp(y * c.kept, 1);
    }
}

SK_RULE void sk_thrust_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase == SK_ON_INTENDING) sk_thrust_intend(b, SK_CONSTANTS(sk_thrust, op));
    for (int output = 0; phase == SK_ON_TEACHING && output < 4; output++)
        SK_EACH (i, b->n) sk_push(b, output)[i] = 0;
    if (phase != SK_AFTER_MOVING) return;
    const sk_state self = sk_self(b);
    SK_EACH (i, b->n) {
        const int stops = b->locals->was_alive[i] & ((self.x[i] == 0) | (self.x[i] == INT32_MAX) |
                                                     (self.y[i] == 0) | (self.y[i] == INT32_MAX));
        self.vx[i] = sk_pick(stops, 0, self.vx[i]);
        self.vy[i] = sk_pick(stops, 0, self.vy[i]);
    }
}

#ifdef SK_PLANNING
typedef struct {
    double push, friction;
} sk_thrust_settings;

/* clang-format off */
static const sk_setting thrust_keys[] = {
    {SK_KEY(sk_thrust_settings, push), SK_REAL, "1", 0, SK_BIG, SK_RATE_OF_RATE, "What a push adds to its velocity, in pixels per tick", NULL},
    {SK_KEY(sk_thrust_settings, friction), SK_REAL, "0.05", 0, 1, SK_HAZARD, "Share of its velocity that it then loses", NULL},
};
/* clang-format on */
static const sk_section thrust_section = {"A kind that thrusts", thrust_keys, SK_COUNT(thrust_keys)};

static sk_ports thrust_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"up", "down", "left", "right"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_COUNT(labels), .labels = labels};
}

static void plan_thrust(sk_planner *p, const void *own) {
    const sk_thrust_settings *s = own;
    const sk_thrust c = {(float)s->push, (float)(1 - s->friction)};
    SK_ADD(p, SK_ON_TEACHING, NULL, c);
    SK_ADD(p, SK_ON_INTENDING, NULL, c);
    if (p->plan->space.walls) SK_ADD(p, SK_AFTER_MOVING, NULL, c);
}

static void describe_thrust(const sk_subject *it) {
    const sk_thrust_settings *s = it->own;
    sk_prose(
        it->text,
        "The softmax of four outputs draws a push of %g pixels per tick up, down, left or right. It then "
        "loses a fraction %g of its velocity, whose top speed is %s pixels per tick, and a wall stops it.",
        s->push, s->friction, sk_speed_of(it).text);
}

static const sk_part thrust_part = {.help = "Four sums, whose softmax draws a push: up, down, left or right",
                                    .flags = SK_TAKES_SUMS,
                                    .settings = &thrust_section,
                                    .settings_size = sizeof(sk_thrust_settings),
                                    .ports = thrust_ports,
                                    .describe = describe_thrust,
                                    .plan = plan_thrust};
#endif
#endif
