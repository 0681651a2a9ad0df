/* The sense `smell`: the level of a kind's scent, or of any map, in a creature's cell, and which way it
 * rises. */
#ifdef SK_PART
SK_PART(SENSE, smell)
#else

typedef struct {
    int map, steers;
} sk_smell;

/* From -1 to 1, however faint the two are. */
SK_RULE float sk_contrast(float from, float to) {
    return (to - from) / sk_most(to + from, SK_LEAST_LEVEL);
}

SK_RULE void sk_smell_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_smell c = SK_CONSTANTS(sk_smell, op);
    const sk_state self = sk_self(b);
    const sk_map_plan *map = &b->tick.plan->maps[c.map];
    const int walls = b->tick.plan->space.walls;
    float *level = sk_input(b, op, 0), *x = sk_input(b, op, 1), *y = sk_input(b, op, 2);
    for (int i = 0; i < (SK_LANES > 1 ? b->n : 1); i++) {
        const sk_levels near = sk_map_around(b->tick.plan, map, sk_levels_for(b, map, i),
                                             sk_map_along(self.x[i], walls, map->cols),
                                             sk_map_along(self.y[i], walls, map->rows));
        level[i] = near.here / (1 + near.here);
        x[i] = sk_contrast(near.left, near.right);
        y[i] = sk_contrast(near.above, near.below);
    }
    if (!c.steers) return;
    const float *heading = sk_field_floats(b, b->tick.plan->heading_row);
    SK_EACH (i, b->n) {
        const sk_vector turned = sk_turn_back(sk_vector_of(x[i], y[i]), sk_direction(heading[i]));
        x[i] = turned.x;
        y[i] = turned.y;
    }
}

#ifdef SK_PLANNING
static sk_ports smell_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"scent", "scent x", "scent y"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_COUNT(labels), .labels = labels};
}

static void check_smell(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                        const sk_sense *sense) {
    if (sense->corpses) sk_reading_fail(reading, item, "corpses is true, but corpses leave no scent");
    if (sense->kind != SK_NONE &&
        !sk_output_ports(&scenario->kinds[sense->kind % SK_CORPSES], &marks_part).width)
        sk_reading_fail(reading, item, "kind is %s, which leaves no scent: give it marks", sense->kind_name);
}

/* Kinds that look alike do not smell alike. */
static void plan_smell(sk_planner *p, const void *own) {
    const sk_sense *sense = p->sense;
    if (!sense->map_name && strcmp(p->scenario->kinds[sense->kind].name, sense->kind_name) != 0) return;
    const sk_smell c = {sense->map_name ? sk_map_named(p->scenario, sense->map_name)
                                        : sk_marked_map(p->scenario, sense->kind),
                        sk_motion_part(p->kind)->flags & SK_STEERS};
    if (c.map == SK_NONE) /* a tournament has brought the sense to another world */
        sk_planner_silence(p, 0, smell_ports(p->kind, own).width);
    else
        SK_ADD(p, SK_ON_SENSING, NULL, c);
}

/* Two contrasts of 1, turned by 45 degrees. */
static sk_bounds smell_bounds(const void *own) {
    (void)own;
    return (sk_bounds){-sqrtf(2), sqrtf(2)};
}

static void describe_smell(const sk_subject *it) {
    sk_prose(it->text,
             "It smells the %s %s as the level s in its own cell, read as s / (1 + s), and as a "
             "gradient%s: on each axis, the difference between the two adjacent cells divided by their sum.",
             it->reads_map ? "map" : "scent of", it->target,
             sk_motion_part(it->kind)->flags & SK_STEERS ? " relative to its heading" : "");
}

static const sk_part smell_part = {
    .help = "Three inputs, from `map` or the scent of `kind`: the level s in the creature's cell, as s / (1 "
            "+ s), and along x and y the difference of the two adjacent cells over their sum. The heading is "
            "+x if the creature steers",
    .flags = SK_LOOKS | SK_READS_MAP,
    .ports = smell_ports,
    .bounds = smell_bounds,
    .describe = describe_smell,
    .plan = plan_smell,
    .check = check_smell};
#endif
#endif
