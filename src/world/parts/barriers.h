/* Barriers. A move is cancelled if a thing's disc would cross or touch one on the way. Each piece of a
 * barrier is one operation. */
#ifdef SK_PART
SK_PART(BODY, barriers)
#else

SK_RULE void sk_barriers_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (!sk_hinders_moves(phase)) return;
    const sk_segment segment = SK_CONSTANTS(sk_segment, op);
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const float *radius = sk_body_row(b, SK_RADIUS), *speed = sk_body_row(b, SK_SPEED);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_LANES_ALIGNED int is_close[SK_LANES] = {0};
    SK_EACH (i, b->n) {
        const float reach = fmaf(1.001f, radius[i] + speed[i], 2 * segment.margin);
        is_close[i] = sk_is_alive(self, i) & ((wish_x[i] != 0) | (wish_y[i] != 0)) &
                      (sk_segment_gap2(&segment, &space, self.x[i], self.y[i]) <= reach * reach);
    }
    SK_EACH_WHERE (i, b, is_close[i]) {
        const sk_place to = sk_intended_place(b, space.walls, i);
        if (sk_segment_stops(&segment, &space, radius[i], self.x[i], self.y[i], to.x, to.y))
            wish_x[i] = wish_y[i] = 0;
    }
}

#ifdef SK_PLANNING
static void plan_barriers(sk_planner *p, const void *own) {
    (void)own;
    const sk_barrier *barriers = p->scenario->barriers;
    for (const sk_barrier *it = barriers; it < barriers + p->scenario->barrier_count; it++) {
        sk_segment pieces[SK_MOST_PIECES];
        if (!sk_plans_mover(p) || !(it->kinds >> p->k & 1)) continue;
        for (int i = sk_segment_cut(&p->plan->space, it->x1, it->y1, it->x2, it->y2, pieces); i--;)
            SK_ADD(p, sk_plan_hindering(p), NULL, pieces[i]);
    }
}

static void describe_barriers(const sk_subject *it) {
    int count = 0;
    for (int i = 0; i < it->world->barrier_count; i++)
        count += (int)(it->world->barriers[i].kinds >> (it->kind - it->world->kinds) & 1);
    if (!count || !sk_kind_is_mobile(it->kind)) return;
    if (count == it->world->barrier_count)
        sk_prose(it->text, "A move that would cross or touch a barrier is cancelled.");
    else
        sk_prose(it->text,
                 "A move that would cross or touch a barrier is cancelled, for the %d of them that the "
                 "settings apply to it.",
                 count);
}

static const sk_part barriers_part = {.describe = describe_barriers, .plan = plan_barriers};
#endif
#endif
