/* The motion `direct`: the two outputs are the wish. */
#ifdef SK_PART
SK_PART(MOTION, direct)
#else

SK_RULE void sk_direct_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase == SK_ON_TEACHING) {
        sk_teach_direction(b, SK_CONSTANTS(sk_facing, op), 0, sk_vector_of(1, 0));
        sk_teach_direction(b, SK_CONSTANTS(sk_facing, op), 1, sk_vector_of(0, 1));
    }
    if (phase != SK_ON_INTENDING) return;
    const sk_signing signing = sk_signing_of(b->kind->output_activation);
    const float *x = sk_output(b, 0), *y = sk_output(b, 1);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH (i, b->n) {
        wish_x[i] = sk_signed(signing, x[i]);
        wish_y[i] = sk_signed(signing, y[i]);
    }
}

#ifdef SK_PLANNING
static sk_ports direct_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"move x", "move y"}, *const symbols[] = {"x", "y"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_COUNT(labels), .labels = labels, .symbols = symbols};
}

static void describe_direct(const sk_subject *it) {
    sk_prose(
        it->text,
        "Two outputs, each mapped to the interval from −1 to 1, give its velocity in x and y as fractions "
        "of a top speed of %s pixels per tick, and a longer vector is shortened to that speed.",
        sk_speed_of(it).text);
}

static const sk_part direct_part = {.help = "Two outputs: a velocity along x and y, as a share of the top "
                                            "speed. Evolved outputs saturate, which favours the diagonals",
                                    .ports = direct_ports,
                                    .describe = describe_direct,
                                    .plan = sk_plan_unsteered_motion};
#endif
#endif
