/* The sense `velocity`. */
#ifdef SK_PART
SK_PART(SENSE, velocity)
#else

SK_RULE void sk_velocity_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    float *x = sk_input(b, op, 0), *y = sk_input(b, op, 1);
    SK_EACH (i, b->n) {
        x[i] = self.vx[i];
        y[i] = self.vy[i];
    }
}

#ifdef SK_PLANNING
static sk_ports velocity_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"velocity x", "velocity y"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_COUNT(labels), .labels = labels};
}

static void describe_velocity(const sk_subject *it) {
    sk_prose(it->text, "It senses its own velocity in x and y, as fractions of its top speed.");
}

static const sk_part velocity_part = {.help = "Its last move along x and y, over its top speed",
                                      .ports = velocity_ports,
                                      .bounds = sk_signed_bounds,
                                      .describe = describe_velocity,
                                      .plan = sk_plan_plain_sense};
#endif
#endif
