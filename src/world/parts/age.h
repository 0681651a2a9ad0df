/* The sense `age`. */
#ifdef SK_PART
SK_PART(SENSE, age)
#else

SK_RULE void sk_age_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    const float per_life = SK_CONSTANTS(float, op);
    float *input = sk_input(b, op, 0);
    SK_EACH (i, b->n) input[i] = sk_least((float)self.age[i] * per_life, 1);
}

#ifdef SK_PLANNING
static void plan_age(sk_planner *p, const void *own) {
    (void)own;
    const float per_life = (float)(1.0 / (p->kind->body.max_age ? p->kind->body.max_age : p->plan->ticks));
    SK_ADD(p, SK_ON_SENSING, NULL, per_life);
}

static void describe_age(const sk_subject *it) {
    sk_prose(it->text, "It senses its own age, divided by %d ticks and capped at 1.",
             it->kind->body.max_age ? it->kind->body.max_age : it->world->generation_ticks);
}

static const sk_part age_part = {
    .help = "Its age over `max_age`, or without that over `generation_ticks`, up to 1",
    .bounds = sk_unit_bounds,
    .describe = describe_age,
    .plan = plan_age};
#endif
#endif
