/* The sense `signal`: an eye in which each creature counts as strongly as it signals. */
#ifdef SK_PART
SK_PART(SENSE, signal)
#else

typedef struct {
    sk_eye eye;
    float range;
    int row;
} sk_signal;

SK_RULE void sk_signal_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_signal c = SK_CONSTANTS(sk_signal, op);
    if (phase == SK_ON_REWARD) sk_fan_reward(b, op, &c.eye.fan);
    if (phase == SK_ON_NEIGHBOURS) sk_eye_look(b, op, c.eye, c.range, c.row);
}

#ifdef SK_PLANNING
typedef struct {
    sk_view view; /* first, for its keys' offsets */
    int channel;
    double range;
} sk_listening;

/* clang-format off */
static const sk_setting signal_keys[] = {
    SK_VIEW_KEYS,
    {SK_KEY(sk_listening, channel), SK_INT, "0", 0, SK_COUNT(signal_names) - 1, 0, "Which of the `signals` of `kind` is sensed, counting from 0", NULL},
    {SK_KEY(sk_listening, range), SK_REAL, "0", 0, SK_BIG, 0, "From how far the signal is sensed, in pixels; 0 means `vision_range`", NULL},
};
/* clang-format on */
static const sk_section signal_settings = {"The sense `signal`", signal_keys, SK_COUNT(signal_keys)};

static sk_ports signal_ports(const sk_kind *kind, const void *own) {
    sk_ports ports = eye_ports(kind, own);
    ports.range = ((const sk_listening *)own)->range;
    return ports;
}

static void check_signal(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                         const sk_sense *sense) {
    const int channel = ((const sk_listening *)sense->own)->channel;
    const int signals = sk_output_ports(&scenario->kinds[sense->kind % SK_CORPSES], &signals_part).width;
    if (sense->corpses) sk_reading_fail(reading, item, "corpses is true, but corpses give no signal");
    if (channel >= signals)
        sk_reading_fail(reading, item, "channel is %d, but %s has %d signals, which count from 0", channel,
                        sense->kind_name, signals);
}

static void plan_signal(sk_planner *p, const void *own) {
    const sk_listening *s = own;
    sk_signal c = {.eye = sk_plan_eye(p, &s->view), .range = (float)s->range};
    c.row = sk_plan_signal(p, s->channel);
    sk_search search = sk_plan_view(p, &s->view);
    search.within = c.range;
    search.in_sight = c.range == 0;
    SK_ADD(p, SK_ON_NEIGHBOURS, &search, c);
    if (sk_is_reward(c.eye.fan.reward)) SK_ADD(p, SK_ON_REWARD, NULL, c);
}

static void describe_signal(const sk_subject *it) {
    const sk_listening *s = it->own;
    sk_prose(it->text, "It perceives signal %d of %s", s->channel, it->target);
    if (s->range > 0)
        sk_prose(it->text, "up to %g", s->range);
    else
        sk_prose(it->text, "up to %s", sk_sight_of(it).text);
    sk_prose(it->text, "pixels away, in %s of %s.", sk_counted(s->view.cells, "equal sector").text,
             sk_field_of_view(&s->view).text);
    sk_prose(it->text, s->view.binary
                           ? "A sector reads 1 if any in it signals, and otherwise 0."
                           : "A sector reads the sum of signal × (1 − distance / range) over those in it.");
}

static const sk_part signal_part = {
    .help = "One input for each of `cells` sectors, as in an `eye`. Each creature of `kind` in a sector adds "
            "its signal × (1 - distance / `range`)",
    .flags = SK_LOOKS | SK_NEEDS_KIND | SK_REWARDS,
    .settings = &signal_settings,
    .settings_size = sizeof(sk_listening),
    .ports = signal_ports,
    .bounds = eye_bounds,
    .describe = describe_signal,
    .plan = plan_signal,
    .check = check_signal};
#endif
#endif
