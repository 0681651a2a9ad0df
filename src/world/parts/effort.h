/* Moving costs `move_cost` at top speed, and in proportion below that. */
#ifdef SK_PART
SK_PART(BODY, effort)
#else

SK_RULE void sk_effort_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_BEFORE_MOVING) return;
    const sk_state self = sk_self(b);
    const float cost = SK_CONSTANTS(float, op);
    const float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH (i, b->n)
        self.earned[i] -=
            sk_pick(sk_is_alive(self, i), cost * sk_least(sqrtf(sk_length2(wish_x[i], wish_y[i])), 1), 0);
}

#ifdef SK_PLANNING
static void plan_effort(sk_planner *p, const void *own) {
    (void)own;
    const float cost = (float)p->kind->body.move_cost;
    if (cost > 0) SK_ADD(p, SK_BEFORE_MOVING, NULL, cost);
}

static void describe_effort(const sk_subject *it) {
    if (it->kind->body.move_cost > 0)
        sk_prose(it->text,
                 "Moving costs it %s of energy per tick at top speed, and proportionally less at lower "
                 "speeds.",
                 sk_counted(it->kind->body.move_cost, "unit").text);
}

static const sk_part effort_part = {.describe = describe_effort, .plan = plan_effort};
#endif
#endif
