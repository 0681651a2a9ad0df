/* The sense `health`. */
#ifdef SK_PART
SK_PART(SENSE, health)
#else

SK_RULE void sk_health_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const float *health = sk_field_floats(b, SK_CONSTANTS(int, op)), *full = sk_body_row(b, SK_FULL_HEALTH);
    float *input = sk_input(b, op, 0);
    SK_EACH (i, b->n) input[i] = health[i] / full[i];
}

#ifdef SK_PLANNING
static void plan_health(sk_planner *p, const void *own) {
    (void)own;
    const int row = sk_plan_health(p);
    SK_ADD(p, SK_ON_SENSING, NULL, row);
}

static void describe_health(const sk_subject *it) {
    sk_prose(it->text, "It senses the fraction of its health that is left.");
}

static const sk_part health_part = {.help = "The share of its health that it has left",
                                    .bounds = sk_unit_bounds,
                                    .describe = describe_health,
                                    .plan = plan_health};
#endif
#endif
