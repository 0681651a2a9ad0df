/* The sense `speed`. */
#ifdef SK_PART
SK_PART(SENSE, speed)
#else

SK_RULE void sk_speed_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    float *input = sk_input(b, op, 0);
    SK_EACH (i, b->n) input[i] = sqrtf(sk_length2(self.vx[i], self.vy[i]));
}

#ifdef SK_PLANNING
static void describe_speed(const sk_subject *it) {
    sk_prose(it->text, "It senses its own speed, as a fraction of its top speed.");
}

static const sk_part speed_part = {.help = "The length of its last move, over its top speed",
                                   .bounds = sk_unit_bounds,
                                   .describe = describe_speed,
                                   .plan = sk_plan_plain_sense};
#endif
#endif
