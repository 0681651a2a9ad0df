/* The sense `home`, with a measure of its own: `strayed`, the furthest that a creature has been from the
 * place of its birth. Build it in with -DSKERRY_PARTS=examples/parts. */
#ifdef SK_PART
SK_PART(SENSE, home)
#else

/* The rows of its fields. */
typedef struct {
    int x, y, away;
} sk_home;

SK_RULE void sk_home_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_AT_BIRTH && phase != SK_ON_SENSING && phase != SK_AFTER_MOVING) return;
    const sk_home rows = SK_CONSTANTS(sk_home, op);
    const sk_state self = sk_self(b);
    uint32_t *x = (uint32_t *)sk_field_ints(b, rows.x), *y = (uint32_t *)sk_field_ints(b, rows.y);
    float *away = sk_field_floats(b, rows.away);
    if (phase == SK_AT_BIRTH)
        SK_EACH (i, b->n) x[i] = self.x[i], y[i] = self.y[i];
    if (phase == SK_ON_SENSING) {
        const float *per_sight = sk_body_row(b, SK_PER_SIGHT);
        float *input = sk_input(b, op, 0);
        SK_EACH (i, b->n) input[i] = sk_least(away[i] * per_sight[i], 1);
    }
    if (phase == SK_AFTER_MOVING) {
        const sk_space space = b->tick.plan->space;
        SK_EACH (i, b->n)
            away[i] = sk_pick(b->locals->was_alive[i],
                              sqrtf(sk_distance2(&space, x[i], y[i], self.x[i], self.y[i])), away[i]);
    }
}

#ifdef SK_PLANNING
static void plan_home(sk_planner *p, const void *own) {
    (void)own;
    sk_home rows;
    rows.x = sk_planner_field(p, (sk_field){"home_x", SK_COORDINATE_FIELD, 0, 0});
    rows.y = sk_planner_field(p, (sk_field){"home_y", SK_COORDINATE_FIELD, 0, 0});
    rows.away = sk_planner_field(p, (sk_field){"from_home", SK_FLOAT_FIELD, 0, SK_LARGE});
    SK_ADD(p, SK_AT_BIRTH, NULL, rows);
    SK_ADD(p, SK_ON_SENSING, NULL, rows);
    SK_ADD(p, SK_AFTER_MOVING, NULL, rows);
}

/* Every kind that has the sense gets these. A config may take others of the same field. */
static const sk_measure *home_measures(const sk_kind *kind, const void *own) {
    static const sk_measure measures[] = {{.name = "strayed", .of = "from_home", .take = SK_TAKE_MOST}, {0}};
    (void)kind, (void)own;
    return measures;
}

static void describe_home(const sk_subject *it) {
    sk_prose(it->text, "It senses its distance from its birthplace, divided by %s pixels and capped at 1.",
             sk_sight_of(it).text);
}

static const sk_part home_part = {.help =
                                      "How far it is from the place of its birth, over its sight, up to 1",
                                  .bounds = sk_unit_bounds,
                                  .describe = describe_home,
                                  .plan = plan_home,
                                  .measures = home_measures};
#endif
#endif
