/* The sense `age`. */
#ifdef SK_PART
SK_PART(SENSE, age)
#else

SK_RULE void sk_age_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    const sk_number per_life = SK_CONSTANTS(sk_number, op);
    float *input = sk_input(b, op, 0);
    SK_EACH (i, b->n) input[i] = sk_least((float)self.age[i] * sk_own_float(b, per_life, i), 1);
}

#ifdef SK_PLANNING
static void plan_age(sk_planner *p, const void *own) {
    (void)own;
    const sk_number per_life = p->kind->body.max_age ? SK_NUMBER(p, p->kind->body.max_age, SK_AS_INVERSE)
                                                     : (sk_number){sk_convert(p->plan->ticks, SK_AS_INVERSE)};
    SK_ADD(p, SK_ON_SENSING, NULL, per_life);
}

static void describe_age(const sk_subject *it) {
    sk_prose(it->text, "It senses its own age, divided by %s and capped at 1.",
             it->kind->body.max_age ? SK_COUNTED(it->kind, it->kind->body.max_age, "tick").text
                                    : sk_counted(it->world->generation_ticks, "tick").text);
}

static const sk_part age_part = {
    .help = "Its age over `max_age`, or without that over `generation_ticks`, up to 1",
    .bounds = sk_unit_bounds,
    .describe = describe_age,
    .plan = plan_age};
#endif
#endif
