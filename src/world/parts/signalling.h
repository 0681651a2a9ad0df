/* Signalling. Each signal is an output, cut to [0, 1], which others perceive in the next tick. */
#ifdef SK_PART
SK_PART(BODY, signals)
#else

/* One signal. */
typedef struct {
    int channel;
    int row, next_row; /* the field that others read, and the scratch for its next value */
    sk_number cost;
} sk_signals;

SK_RULE void sk_signals_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_signals c = SK_CONSTANTS(sk_signals, op);
    const sk_state self = sk_self(b);
    float *shown = sk_field_floats(b, c.row), *next = sk_scratch_floats(b, c.next_row);
    if (phase == SK_ON_TEACHING)
        SK_EACH (i, b->n) sk_push(b, op->input + c.channel)[i] = 0;
    if (phase == SK_ON_INTENDING) {
        const float *output = sk_output(b, op->input + c.channel);
        SK_EACH (i, b->n) next[i] = sk_least(sk_most(output[i], 0), 1);
    }
    if (phase == SK_BEFORE_MOVING)
        SK_EACH (i, b->n) {
            shown[i] = sk_pick(sk_is_alive(self, i), next[i], shown[i]);
            self.earned[i] -= sk_pick(sk_is_alive(self, i), sk_own_float(b, c.cost, i) * next[i], 0);
        }
}

#ifdef SK_PLANNING
static const char *const signal_names[SK_MOST_SIGNALS] = {"signal 0", "signal 1", "signal 2", "signal 3",
                                                          "signal 4", "signal 5", "signal 6", "signal 7"};

typedef struct {
    int signals;
    double signal_cost;
} sk_signalling;

/* clang-format off */
static const sk_setting signals_keys[] = {
    {SK_KEY(sk_signalling, signals), SK_INT, "0", 0, SK_COUNT(signal_names), 0, "The number of further outputs, each cut to [0, 1], that the sense `signal` perceives", NULL},
    {SK_KEY(sk_signalling, signal_cost), SK_REAL, "0", 0, SK_BIG, SK_RATE | SK_HERITABLE, "Energy per tick that a signal of 1 costs; a weaker signal costs in proportion", NULL},
};
/* clang-format on */
static const sk_section signals_settings = {"A kind that signals", signals_keys, SK_COUNT(signals_keys)};

static sk_ports signals_ports(const sk_kind *kind, const void *own) {
    static const char *const symbols[SK_COUNT(signal_names)] = {"sig 0", "sig 1", "sig 2", "sig 3",
                                                                "sig 4", "sig 5", "sig 6", "sig 7"};
    (void)kind;
    return (sk_ports){
        .width = ((const sk_signalling *)own)->signals, .labels = signal_names, .symbols = symbols};
}

static int sk_plan_signal(sk_planner *p, int channel) {
    sk_field field = {.type = SK_FLOAT_FIELD, .most = 1};
    snprintf(field.name, sizeof field.name, "signal.%d", channel);
    return p->plan->signal_rows[channel] = sk_planner_field(p, field);
}

static void plan_signals(sk_planner *p, const void *own) {
    const sk_signalling *s = own;
    p->plan->kinds[p->k].signals = s->signals;
    for (int channel = 0; channel < s->signals; channel++) {
        const sk_number cost = SK_NUMBER(p, s->signal_cost, SK_AS_IT_IS);
        const sk_signals c = {channel, sk_plan_signal(p, channel),
                              sk_planner_scratch(p, signal_names[channel]), cost};
        SK_ADD(p, SK_ON_TEACHING, NULL, c);
        SK_ADD(p, SK_ON_INTENDING, NULL, c);
        SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    }
}

static void describe_signals(const sk_subject *it) {
    const sk_signalling *s = it->own;
    if (!s->signals) return;
    sk_prose(it->text,
             "It emits %s from 0 to 1, %sset by a further output and perceived by others in the next tick.",
             sk_counted(s->signals, "signal").text, s->signals > 1 ? "each " : "");
    if (s->signal_cost > 0)
        sk_prose(it->text, "A signal costs %s units of energy per tick, times its strength.",
                 SK_FIGURE(it->kind, s->signal_cost).text);
    else
        sk_prose(it->text, "Signalling costs nothing.");
}

static const sk_part signals_part = {.settings = &signals_settings,
                                     .settings_size = sizeof(sk_signalling),
                                     .ports = signals_ports,
                                     .describe = describe_signals,
                                     .plan = plan_signals};
#endif
#endif
