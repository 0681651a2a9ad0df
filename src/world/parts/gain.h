/* The sense `gain`, by which a creature tells a meal from poison. */
#ifdef SK_PART
SK_PART(SENSE, gain)
#else

SK_RULE void sk_gain_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING && phase != SK_ON_INTENDING) return;
    const sk_state self = sk_self(b);
    float *before = sk_field_floats(b, SK_CONSTANTS(int, op));
    if (phase == SK_ON_SENSING) {
        float *input = sk_input(b, op, 0);
        SK_EACH (i, b->n) input[i] = sk_pick(self.age[i] > 0, sk_clamp(self.earned[i] - before[i], 1), 0);
    } else /* only now, since a kind may list the sense twice */
        SK_EACH (i, b->n) before[i] = sk_pick(sk_is_alive(self, i), self.earned[i], before[i]);
}

#ifdef SK_PLANNING
static void plan_gain(sk_planner *p, const void *own) {
    (void)own;
    const int row = sk_planner_field(p, (sk_field){"earned_before", SK_FLOAT_FIELD, -SK_LARGE, SK_LARGE});
    SK_ADD(p, SK_ON_SENSING, NULL, row);
    SK_ADD(p, SK_ON_INTENDING, NULL, row);
}

static void describe_gain(const sk_subject *it) {
    sk_prose(it->text,
             "It senses the energy that it gained or lost in the last tick, apart from its constant "
             "loss, clipped to ±1.");
}

static const sk_part gain_part = {
    .help = "The energy that it gained or lost in the last tick, apart from its drain, cut to [-1, 1]",
    .bounds = sk_signed_bounds,
    .describe = describe_gain,
    .plan = plan_gain};
#endif
#endif
