/* The sense `walls`. */
#ifdef SK_PART
SK_PART(SENSE, walls)
#else

SK_RULE void sk_walls_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    float *left = sk_input(b, op, 0), *right = sk_input(b, op, 1), *top = sk_input(b, op, 2),
          *bottom = sk_input(b, op, 3);
    SK_EACH (i, b->n) {
        const float x = (float)(int32_t)self.x[i] * 0x1p-31f, y = (float)(int32_t)self.y[i] * 0x1p-31f;
        left[i] = x;
        right[i] = 1 - x;
        top[i] = y;
        bottom[i] = 1 - y;
    }
}

#ifdef SK_PLANNING
static sk_ports walls_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"walls left", "walls right", "walls top", "walls bottom"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_COUNT(labels), .labels = labels};
}

static void describe_walls(const sk_subject *it) {
    sk_prose(it->text,
             "It senses its distances to the four walls, as fractions of the world's width and height.");
}

static const sk_part walls_part = {.help = "Its distance to the left, right, top and bottom walls, as "
                                           "fractions of the world. It needs the `boundary_mode` `clamp`",
                                   .ports = walls_ports,
                                   .bounds = sk_unit_bounds,
                                   .describe = describe_walls,
                                   .plan = sk_plan_plain_sense};
#endif
#endif
