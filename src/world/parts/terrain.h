/* What a map does to a creature that stands on it: it shortens its sight, slows it, or costs it energy. Each
 * effect is full at a level of 1 or more, and in proportion below that. */
#ifdef SK_PART
SK_PART(BODY, terrain)
#else

enum { SK_DIMS, SK_SLOWS, SK_TIRES };

/* One effect of one map. */
typedef struct {
    int map, effect;
    float full;
    int is_first; /* of the operations that change the local body */
} sk_terrain;

SK_RULE void sk_terrain_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING && !sk_hinders_moves(phase)) return;
    const sk_terrain c = SK_CONSTANTS(sk_terrain, op);
    const sk_map_plan *map = &b->tick.plan->maps[c.map];
    const sk_state self = sk_self(b);
    SK_LANES_ALIGNED float level[SK_LANES] = {0};
    for (int i = 0; i < (SK_LANES > 1 ? b->n : 1); i++)
        level[i] = sk_least(sk_levels_for(b, map, i)[sk_cell_under(b, map, i)], 1);
    if (phase == SK_ON_SENSING) {
        if (c.is_first) sk_localise_body(b);
        SK_EACH (i, b->n) sk_dim_sight(b, i, fmaf(level[i], c.full - 1, 1));
    } else if (phase == SK_ON_INTENDING || c.effect == SK_SLOWS) {
        float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
        SK_EACH (i, b->n) {
            const float share = fmaf(level[i], c.full - 1, 1) * sk_wish_scale(wish_x[i], wish_y[i]);
            wish_x[i] *= share;
            wish_y[i] *= share;
        }
    } else {
        SK_EACH (i, b->n) self.earned[i] -= sk_pick(sk_is_alive(self, i), c.full * level[i], 0);
    }
}

#ifdef SK_PLANNING
static void plan_terrain(sk_planner *p, const void *own) {
    (void)own;
    for (int m = 0; m < p->scenario->map_count && sk_plans_mover(p); m++) {
        const sk_map *map = &p->scenario->maps[m];
        if (!(map->kinds >> p->k & 1)) continue;
        if (map->speed < 1)
            SK_ADD(p, sk_plan_hindering(p), NULL, ((sk_terrain){m, SK_SLOWS, (float)map->speed, false}));
        if (map->cost > 0 && sk_plans_creature(p))
            SK_ADD(p, SK_BEFORE_MOVING, NULL, ((sk_terrain){m, SK_TIRES, (float)map->cost, false}));
        if (map->sight == 1 || !sk_plans_creature(p)) continue;
        const sk_terrain dims = {m, SK_DIMS, (float)map->sight, sk_planner_local_body(p)};
        SK_ADD(p, SK_ON_SENSING, NULL, dims);
    }
}

static void describe_terrain(const sk_subject *it) {
    const bool thinks = sk_kind_thinks(it->kind), moves = sk_kind_is_mobile(it->kind);
    for (const sk_map *map = it->world->maps; map < it->world->maps + it->world->map_count; map++) {
        const bool slows = moves && map->speed < 1, dims = thinks && map->sight < 1,
                   tires = thinks && map->cost > 0;
        const int count = slows + dims + tires;
        if (!(map->kinds >> (it->kind - it->world->kinds) & 1) || !count) continue;
        sk_prose(it->text, "At a level of 1 or more, the map %s ", sk_named(map->name).text);
        if (slows) sk_buffer_printf(it->text, "multiplies its speed by %g", map->speed);
        if (dims)
            sk_buffer_printf(it->text, "%smultiplies its range of sight by %g", sk_list_joint(slows, count),
                             map->sight);
        if (tires)
            sk_buffer_printf(it->text, "%scosts it %s of energy per tick", sk_list_joint(count - 1, count),
                             sk_counted(map->cost, "unit").text);
        sk_buffer_printf(it->text, "; below that level the effect is in proportion.");
    }
}

static const sk_part terrain_part = {.describe = describe_terrain, .plan = plan_terrain};
#endif
#endif
