/* The sense `energy`. */
#ifdef SK_PART
SK_PART(SENSE, energy)
#else

SK_RULE void sk_energy_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    const float per_initial = SK_CONSTANTS(float, op), *drain = sk_body_row(b, SK_DRAIN);
    float *input = sk_input(b, op, 0);
    SK_EACH (i, b->n) input[i] = sk_least(sk_energy(self.earned[i], drain[i], self.age[i]) * per_initial, 1);
}

#ifdef SK_PLANNING
static void plan_energy(sk_planner *p, const void *own) {
    (void)own;
    const float per_initial = (float)(1 / p->kind->life.initial_energy);
    SK_ADD(p, SK_ON_SENSING, NULL, per_initial);
}

static void describe_energy(const sk_subject *it) {
    sk_prose(it->text, "It senses its own energy, divided by %g and capped at 1.",
             it->kind->life.initial_energy);
}

static const sk_part energy_part = {.help = "Its energy over `initial_energy`, up to 1",
                                    .bounds = sk_unit_bounds,
                                    .describe = describe_energy,
                                    .plan = plan_energy};
#endif
#endif
