/* Marking. One more output, cut to [0, 1], is added to the kind's scent, or to another map, in the cell that
 * a creature is leaving. */
#ifdef SK_PART
SK_PART(BODY, marks)
#else

typedef struct {
    int map;
    int mark_row; /* scratch */
    float cost;
} sk_marks;

SK_RULE void sk_marks_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_marks c = SK_CONSTANTS(sk_marks, op);
    const sk_state self = sk_self(b);
    float *mark = sk_scratch_floats(b, c.mark_row);
    if (phase == SK_ON_TEACHING)
        SK_EACH (i, b->n) sk_push(b, op->input)[i] = 0;
    const sk_map_plan *map = &b->tick.plan->maps[c.map];
    if (phase == SK_BEFORE_MOVING) {
        SK_EACH_WHERE (i, b, mark[i] >= SK_MARK_UNIT) sk_map_leave(b, map, i);
        SK_EACH (i, b->n) {
            self.earned[i] -= sk_pick(sk_is_alive(self, i), c.cost * mark[i], 0);
            mark[i] = 0;
        }
    }
    if (phase != SK_ON_INTENDING) return;
    const float *output = sk_output(b, op->input);
    SK_EACH (i, b->n) mark[i] = sk_pick(sk_is_alive(self, i), sk_least(sk_most(output[i], 0), 1), 0);
    SK_EACH_WHERE (i, b, mark[i] >= SK_MARK_UNIT)
        sk_map_visit(b, map, i, SK_MARKS, (int)(mark[i] / SK_MARK_UNIT));
}

#ifdef SK_PLANNING
/* clang-format off */
static const sk_setting marks_keys[] = {
    {SK_KEY(sk_marking, marks), SK_BOOL, "false", 0, 0, 0, "Whether a last output, cut to [0, 1], adds to a scent of this kind, which the sense `smell` perceives", NULL},
    {SK_KEY(sk_marking, mark_map), SK_TEXT, NULL, 0, 60, 0, "A map that the kind marks, in place of a scent of its own", NULL},
    {SK_KEY(sk_marking, mark_cells), SK_INT, "40", 1, SK_MOST_MAP_CELLS, 0, "Cells of the scent's grid along the world's longer side", NULL},
    {SK_KEY(sk_marking, mark_spread), SK_REAL, "0.1", 0, 1, SK_HAZARD, "Share of a cell's scent that spreads to the four adjacent cells in a tick", NULL},
    {SK_KEY(sk_marking, mark_fade), SK_REAL, "0.02", 0, 1, SK_HAZARD, "Share of the scent that is lost in a tick", NULL},
    {SK_KEY(sk_marking, mark_cost), SK_REAL, "0", 0, SK_BIG, SK_RATE, "Energy that a mark of 1 costs; a weaker mark costs in proportion", NULL},
};
/* clang-format on */
static const sk_section marks_settings = {"A kind that marks", marks_keys, SK_COUNT(marks_keys)};

static sk_ports marks_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[] = {"mark"};
    (void)kind;
    return (sk_ports){.width = ((const sk_marking *)own)->marks, .labels = labels};
}

static void plan_marks(sk_planner *p, const void *own) {
    const sk_marking *s = own;
    const int map = sk_marked_map(p->scenario, p->k);
    if (map == SK_NONE) return;
    const sk_marks c = {map, sk_planner_scratch(p, "mark"), (float)s->mark_cost};
    SK_ADD(p, SK_ON_TEACHING, NULL, c);
    SK_ADD(p, SK_ON_INTENDING, NULL, c);
    SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
}

static void describe_marks(const sk_subject *it) {
    const sk_marking *s = it->own;
    if (!s->marks) return;
    sk_prose(
        it->text,
        "A further output, clipped to the interval from 0 to 1, is the scent that it deposits in a tick, "
        "at a cost of %g units of energy per unit of scent.",
        s->mark_cost);
    if (s->mark_map) {
        sk_prose(it->text, "The scent adds to the map %s.", sk_named(s->mark_map).text);
        return;
    }
    sk_prose(
        it->text,
        "The scent lies on a grid with %d cells along the world's longer side. In each tick a cell loses "
        "a fraction %g of its scent, and passes a fraction %g of the rest to its four neighbours.",
        s->mark_cells, s->mark_fade, s->mark_spread);
}

static const sk_part marks_part = {.settings = &marks_settings,
                                   .settings_size = sizeof(sk_marking),
                                   .ports = marks_ports,
                                   .describe = describe_marks,
                                   .plan = plan_marks};
#endif
#endif
