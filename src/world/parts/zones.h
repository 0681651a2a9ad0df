/* What zones do to a creature: they shorten its sight, slow it, or keep it out. Where they overlap, they
 * multiply. */
#ifdef SK_PART
SK_PART(BODY, zones)
#else

/* A bit for each zone that dims this kind's sight, and for each that slows it. */
typedef struct {
    unsigned dim, slow;
    int is_first; /* of the operations that change the local body */
} sk_zones;

SK_RULE void sk_zones_dim(const sk_block *b, unsigned zones) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    for (int z = 0; zones >> z; z++) {
        if (!(zones >> z & 1)) continue;
        const sk_area area = b->tick.plan->zones[z];
        SK_EACH (i, b->n)
            sk_dim_sight(b, i, sk_pick(sk_area_holds(&area, &space, self.x[i], self.y[i]), area.sight, 1));
    }
}

SK_RULE void sk_zones_hinder(const sk_block *b, unsigned slow, unsigned barred) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    for (int z = 0; slow >> z; z++) {
        if (!(slow >> z & 1)) continue;
        const sk_area area = b->tick.plan->zones[z];
        SK_EACH (i, b->n) {
            const float share = sk_pick(sk_area_holds(&area, &space, self.x[i], self.y[i]),
                                        area.speed * sk_wish_scale(wish_x[i], wish_y[i]), 1);
            wish_x[i] *= share;
            wish_y[i] *= share;
        }
    }
    for (int z = 0; barred >> z; z++) {
        if (!(barred >> z & 1)) continue;
        const sk_area area = b->tick.plan->zones[z];
        SK_EACH (i, b->n) { /* one that is already inside may leave */
            const sk_place to = sk_intended_place(b, space.walls, i);
            const int enters = sk_area_holds(&area, &space, to.x, to.y) &
                               !sk_area_holds(&area, &space, self.x[i], self.y[i]);
            wish_x[i] = sk_pick(enters, 0, wish_x[i]);
            wish_y[i] = sk_pick(enters, 0, wish_y[i]);
        }
    }
}

SK_RULE void sk_zones_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_zones c = SK_CONSTANTS(sk_zones, op);
    if (phase == SK_ON_SENSING && c.is_first) sk_localise_body(b);
    if (phase == SK_ON_SENSING) sk_zones_dim(b, c.dim);
    if (sk_hinders_moves(phase)) sk_zones_hinder(b, c.slow, b->kind->barred);
}

#ifdef SK_PLANNING
static void plan_zones(sk_planner *p, const void *own) {
    (void)own;
    sk_zones c = {0};
    if (!sk_plans_mover(p)) return;
    for (int z = 0; z < p->scenario->zone_count; z++) {
        const sk_zone *zone = &p->scenario->zones[z];
        c.dim |= (zone->kinds >> p->k & (zone->sight < 1)) << z;
        c.slow |= (zone->kinds >> p->k & (zone->speed < 1)) << z;
    }
    if (c.dim && sk_plans_creature(p)) {
        c.is_first = sk_planner_local_body(p);
        SK_ADD(p, SK_ON_SENSING, NULL, c);
    }
    if (c.slow || p->plan->kinds[p->k].barred) SK_ADD(p, sk_plan_hindering(p), NULL, c);
}

static void describe_zones(const sk_subject *it) {
    const int k = (int)(it->kind - it->world->kinds);
    const bool thinks = sk_kind_thinks(it->kind), moves = sk_kind_is_mobile(it->kind);
    for (int z = 0; z < it->world->zone_count; z++) {
        const sk_zone *zone = &it->world->zones[z];
        if (!(zone->kinds >> k & 1)) continue;
        if (zone->blocked)
            sk_prose(it->text, "It never appears in zone %d%s.", z,
                     moves ? ", and a move that would end there is cancelled" : "");
        const bool slows = moves && zone->speed < 1, dims = thinks && zone->sight < 1;
        if (slows || dims) sk_prose(it->text, "Zone %d multiplies", z);
        if (slows) sk_prose(it->text, "its speed by %g%s", zone->speed, dims ? " and" : ".");
        if (dims) sk_prose(it->text, "its range of sight by %g.", zone->sight);
    }
}

static const sk_part zones_part = {.describe = describe_zones, .plan = plan_zones};
#endif
#endif
