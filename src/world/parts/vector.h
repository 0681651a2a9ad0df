/* The motion `vector`: the two outputs' sums are the wish. They pass through no activation, which would
 * squash each by itself and so bend every strong wish toward a diagonal. */
#ifdef SK_PART
SK_PART(MOTION, vector)
#else

SK_RULE void sk_vector_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase == SK_ON_TEACHING) sk_direct_rule(b, op, phase);
    if (phase != SK_ON_INTENDING) return;
    const float *x = sk_output(b, 0), *y = sk_output(b, 1);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH (i, b->n) {
        const float scale = sk_wish_scale(x[i], y[i]);
        wish_x[i] = x[i] * scale;
        wish_y[i] = y[i] * scale;
    }
}

#ifdef SK_PLANNING
static void describe_vector(const sk_subject *it) {
    sk_prose(
        it->text,
        "Two outputs give its velocity in x and y as fractions of a top speed of %s pixels per tick, and "
        "a longer vector is shortened to that speed.",
        sk_speed_of(it).text);
}

static const sk_part vector_part = {.help = "Two outputs with no activation: a velocity, which is shortened "
                                            "to the top speed. No direction is favoured",
                                    .flags = SK_TAKES_SUMS,
                                    .ports = direct_ports,
                                    .describe = describe_vector,
                                    .plan = sk_plan_unsteered_motion};
#endif
#endif
