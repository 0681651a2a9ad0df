/* A thing with no brain drifts at a steady velocity, and bounces off walls. It draws that velocity when it
 * appears, and again whenever anything else has stopped it. */
#ifdef SK_PART
SK_PART(BODY, drift)
#else

/* The fields of the velocity, as shares of the top speed. */
typedef struct {
    int x, y;
} sk_drift;

/* Each of those shares is within this, so that no move is shortened to the top speed. */
#define SK_DRIFT_SHARE 0.5f

SK_RULE float sk_drift_bounce(uint32_t coordinate, float velocity) {
    return sk_pick(coordinate == 0, fabsf(velocity),
                   sk_pick(coordinate == INT32_MAX, -fabsf(velocity), velocity));
}

SK_RULE void sk_drift_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_BEFORE_MOVING) return;
    const sk_drift c = SK_CONSTANTS(sk_drift, op);
    const sk_state self = sk_self(b);
    const int walls = b->tick.plan->space.walls;
    float *x = sk_field_floats(b, c.x), *y = sk_field_floats(b, c.y);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH_WHERE (i, b, sk_is_alive(self, i) & (self.vx[i] == 0) & (self.vy[i] == 0)) {
        const sk_keys *keys = sk_keys_of(b, i);
        const sk_draw draw =
            sk_random_draw(keys->regrowing[b->k], keys->generation, sk_now(b), sk_place_in_kind(b, i), 2);
        x[i] = sk_random_within(draw.word[0], SK_DRIFT_SHARE);
        y[i] = sk_random_within(draw.word[1], SK_DRIFT_SHARE);
    }
    SK_EACH (i, b->n) {
        const int bounces = walls & sk_is_alive(self, i);
        wish_x[i] = x[i] = sk_pick(bounces, sk_drift_bounce(self.x[i], x[i]), x[i]);
        wish_y[i] = y[i] = sk_pick(bounces, sk_drift_bounce(self.y[i], y[i]), y[i]);
    }
}

#ifdef SK_PLANNING
static void plan_drift(sk_planner *p, const void *own) {
    (void)own;
    if (p->kind->drift == 0) return;
    sk_drift c = {.x = sk_planner_field(p, (sk_field){"drift_x", SK_FLOAT_FIELD, -1, 1})};
    c.y = sk_planner_field(p, (sk_field){"drift_y", SK_FLOAT_FIELD, -1, 1});
    SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
}

static void describe_drift(const sk_subject *it) {
    if (it->kind->drift > 0)
        sk_prose(
            it->text,
            "It drifts at a constant velocity, drawn uniformly within ±%g pixels per tick on each axis%s.",
            it->kind->drift, it->world->boundary_mode == SK_CLAMP ? ", and bounces off the walls" : "");
}

static const sk_part drift_part = {.describe = describe_drift, .plan = plan_drift};
#endif
#endif
