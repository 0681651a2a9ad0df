/* Grazing. A creature bites the cell that it is leaving, once that has grown. Where a cell holds less than
 * all its grazers' bites, each gets the same share of its own. */
#ifdef SK_PART
SK_PART(BODY, grazing)
#else

/* One item of `grazes`. */
typedef struct {
    int map, units;
    float bite, gain;
    int biting_row; /* scratch: a bit for each map that it bites in this tick */
    int grazed_row;
} sk_grazer;

/* Each whole bite's worth is a meal. */
SK_RULE void sk_grazing_feed(const sk_block *b, const sk_grazer *c, ptrdiff_t i, float eaten) {
    const sk_state self = sk_self(b);
    float *grazed = sk_field_floats(b, c->grazed_row) + i;
    const float full = sk_body_row(b, SK_DRAIN)[i] * (float)self.age[i] + sk_body_row(b, SK_MAX_ENERGY)[i],
                meals = floorf(*grazed / c->bite);
    *grazed += eaten;
    self.earned[i] = sk_least(self.earned[i] + c->gain * eaten, full);
    self.meals[i] += (c->gain >= 0) & (floorf(*grazed / c->bite) > meals);
}

SK_RULE void sk_grazing_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_INTENDING && phase != SK_BEFORE_MOVING) return;
    const sk_grazer c = SK_CONSTANTS(sk_grazer, op);
    const sk_map_plan *map = &b->tick.plan->maps[c.map];
    int *biting = sk_scratch_ints(b, c.biting_row);
    if (phase == SK_ON_INTENDING)
        SK_EACH_WHERE (i, b, sk_is_alive(sk_self(b), i) & !(b->locals->abstains[i] & SK_NO_EATING)) {
            biting[i] |= 1 << c.map;
            sk_map_visit(b, map, i, SK_BITES, c.units);
        }
    else /* one that is itself eaten still eats */
        SK_EACH_WHERE (i, b, biting[i] >> c.map & 1) {
            biting[i] ^= 1 << c.map;
            const float share = sk_map_leave(b, map, i);
            if (share > 0) sk_grazing_feed(b, &c, i, share * c.bite);
        }
}

#ifdef SK_PLANNING
static void plan_grazing(sk_planner *p, const void *own) {
    (void)own;
    for (const sk_grazing *it = p->kind->grazings; it < p->kind->grazings + p->kind->grazing_count; it++) {
        const float unit = p->plan->maps[it->map].bite_unit;
        sk_field field = {.type = SK_FLOAT_FIELD, .most = SK_LARGE};
        snprintf(field.name, sizeof field.name, "grazed.%s", it->map_name);
        sk_grazer c = {
            .map = it->map, .units = SK_MAX((int)(it->bite / unit + 0.5), 1), .gain = (float)it->energy};
        c.bite = (float)c.units * unit;
        c.biting_row = sk_planner_scratch(p, "biting");
        c.grazed_row = sk_planner_field(p, field);
        SK_ADD(p, SK_ON_INTENDING, NULL, c);
        SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    }
}

static void describe_grazing(const sk_subject *it) {
    for (const sk_grazing *own = it->kind->grazings; own < it->kind->grazings + it->kind->grazing_count;
         own++)
        sk_prose(it->text,
                 "In each tick it grazes up to %g of the map %s from its cell, and %s %s of energy for each "
                 "1 that it takes.",
                 own->bite, sk_named(own->map_name).text, own->energy < 0 ? "loses" : "gains",
                 sk_counted(fabs(own->energy), "unit").text);
    if (it->kind->grazing_count)
        sk_prose(it->text,
                 "Grazers share a cell that holds too little for all in proportion to their bites.");
}

static const sk_part grazing_part = {.describe = describe_grazing, .plan = plan_grazing};
#endif
#endif
