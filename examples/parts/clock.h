/* The sense `clock`: a hand that goes round once in `period` ticks of the creature's life.
 * Build it in with -DSKERRY_PARTS=examples/parts. */
#ifdef SK_PART
SK_PART(SENSE, clock)
#else

/* Every backend compiles this, for a block of b->n creatures. */
SK_RULE void sk_clock_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_state self = sk_self(b);
    const int period = SK_CONSTANTS(int, op);
    float *across = sk_input(b, op, 0), *up = sk_input(b, op, 1);
    SK_EACH (i, b->n) {
        const float turns = (float)(self.age[i] % period) / (float)period;
        const sk_vector hand = sk_direction(turns - sk_round(turns));
        across[i] = hand.x;
        up[i] = hand.y;
    }
}

/* The rest is read only where configs are. */
#ifdef SK_PLANNING
typedef struct {
    int period;
} clock_settings;

static const sk_setting clock_keys[] = {
    {SK_KEY(clock_settings, period), SK_INT, "20", 1, 1e6, 0, "Ticks in one turn of the hand", NULL}};
static const sk_section clock_section = {"The sense `clock`", clock_keys, SK_COUNT(clock_keys)};

static sk_ports clock_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"clock cosine", "clock sine"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_COUNT(labels), .labels = labels};
}

static void plan_clock(sk_planner *p, const void *own) {
    SK_ADD(p, SK_ON_SENSING, NULL, ((const clock_settings *)own)->period);
}

/* Its sentence in `skerry describe methods`. */
static void describe_clock(const sk_subject *it) {
    sk_prose(it->text,
             "It senses a clock, as the cosine and sine of a hand that turns once in %d ticks of its life.",
             ((const clock_settings *)it->own)->period);
}

static const sk_part clock_part = {.help = "Two: the cosine and sine of its age, in turns of `period` ticks",
                                   .settings = &clock_section,
                                   .settings_size = sizeof(clock_settings),
                                   .ports = clock_ports,
                                   .bounds = sk_signed_bounds,
                                   .describe = describe_clock,
                                   .plan = plan_clock};
#endif
#endif
