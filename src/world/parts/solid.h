/* Collisions. A move is cancelled if it would newly overlap a solid thing, where that is or where it would
 * be. */
#ifdef SK_PART
SK_PART(BODY, solid)
#else

typedef struct {
    int x_row, y_row; /* scratch: what its move would add to its coordinates */
    int blocked_row;  /* scratch */
} sk_solid;

SK_RULE void sk_solid_intend(const sk_block *b, sk_solid c) {
    const sk_state self = sk_self(b);
    const int walls = b->tick.plan->space.walls;
    int *x = sk_scratch_ints(b, c.x_row), *y = sk_scratch_ints(b, c.y_row);
    SK_EACH (i, b->n) {
        const sk_place to = sk_intended_place(b, walls, i);
        x[i] = (int)(to.x - self.x[i]);
        y[i] = (int)(to.y - self.y[i]);
    }
}

SK_RULE void sk_solid_touch(const sk_block *b, sk_solid c) {
    const sk_space space = b->tick.plan->space;
    const int target = b->query->target;
    const bool moves = b->tick.plan->kinds[target].thinks,
               radii_differ = sk_bodies_differ(b->tick.plan, target);
    const uint32_t *x = (uint32_t *)sk_scratch_ints(b, c.x_row), *y = (uint32_t *)sk_scratch_ints(b, c.y_row);
    const float radius = b->tick.plan->kinds[target].body[SK_RADIUS];
    SK_EACH_NEIGHBOUR (other, b) {
        SK_LANES_ALIGNED uint32_t my_x[SK_WIDTH], my_y[SK_WIDTH], its_x[SK_WIDTH] = {0},
                                                                  its_y[SK_WIDTH] = {0};
        SK_LANES_ALIGNED float apart[SK_WIDTH];
        SK_LANES_ALIGNED int slot[SK_WIDTH], bumps[SK_WIDTH];
        const int any_slot =
            SK_WIDTH > 1 ? other->slot[0] : *b->slot; /* a vector's first pair is never empty */
        SK_EACH (i, SK_WIDTH) slot[i] = other->slot[i] == SK_NONE ? any_slot : other->slot[i];
        for (int i = 0; i < SK_WIDTH; i++) {
            const sk_pair pair = sk_pair_of(b, other, i);
            my_x[i] = x[pair.column];
            my_y[i] = y[pair.column];
            apart[i] = sk_own_parameter(b, pair, SK_RADIUS);
        }
        for (int i = 0; moves && i < SK_WIDTH; i++) {
            its_x[i] = *sk_scratch_of(b, slot[i], c.x_row);
            its_y[i] = *sk_scratch_of(b, slot[i], c.y_row);
        }
        if (radii_differ)
            for (int i = 0; i < SK_WIDTH; i++) apart[i] += sk_parameter_of(b, target, slot[i], SK_RADIUS);
        else
            SK_EACH (i, SK_WIDTH) apart[i] += radius;
        SK_EACH (i, SK_WIDTH) {
            const sk_pair pair = sk_pair_of(b, other, i);
            const float now = sk_distance2(&space, 0, 0, pair.dx, pair.dy), apart2 = apart[i] * apart[i];
            const float next =
                sk_least(sk_distance2(&space, my_x[i], my_y[i], pair.dx, pair.dy),
                         sk_distance2(&space, my_x[i], my_y[i], pair.dx + its_x[i], pair.dy + its_y[i]));
            bumps[i] = (pair.slot != SK_NONE) & (now >= apart2) & (next < apart2);
        }
        for (int i = 0; i < SK_WIDTH; i++)
            sk_lane_or(sk_scratch_ints(b, c.blocked_row) + sk_pair_of(b, other, i).column, bumps[i]);
    }
}

SK_RULE void sk_solid_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_solid c = SK_CONSTANTS(sk_solid, op);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    int *blocked = sk_scratch_ints(b, c.blocked_row);
    if (phase == SK_ON_INTENDING) sk_solid_intend(b, c);
    if (phase == SK_ON_CONTACTS) sk_solid_touch(b, c);
    if (phase == SK_BEFORE_MOVING)
        SK_EACH_WHERE (i, b, blocked[i]) {
            if (wish_x[i] != 0 || wish_y[i] != 0) wish_x[i] = wish_y[i] = 0;
            blocked[i] = 0;
        }
}

#ifdef SK_PLANNING
static void plan_solid(sk_planner *p, const void *own) {
    (void)own;
    if (!sk_plans_creature(p) || !p->kind->body.solid) return;
    sk_solid c = {.x_row = sk_planner_scratch(p, "intended step x")};
    c.y_row = sk_planner_scratch(p, "intended step y");
    c.blocked_row = sk_planner_scratch(p, "blocked");
    SK_ADD(p, SK_ON_INTENDING, NULL, c);
    SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    for (int other = 0; other < p->scenario->kind_count; other++) {
        const double range = (double)sk_planner_largest(p, p->k, SK_RADIUS) +
                             sk_planner_largest(p, other, SK_RADIUS) + sk_planner_largest(p, p->k, SK_SPEED) +
                             sk_planner_largest(p, other, SK_SPEED);
        if (p->scenario->kinds[other].body.solid)
            SK_ADD(p, SK_ON_CONTACTS, (&(sk_search){.target = other, .within = (float)range}), c);
    }
}

static void describe_solid(const sk_subject *it) {
    if (it->kind->body.solid)
        sk_prose(it->text,
                 sk_kind_thinks(it->kind)
                     ? "It is solid, so a move that would newly overlap another solid body is cancelled."
                     : "It is solid, and so blocks the moves of solid creatures.");
}

static const sk_part solid_part = {.describe = describe_solid, .plan = plan_solid};
#endif
#endif
