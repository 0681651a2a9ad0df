/* Moving costs `move_cost` at top speed, and in proportion below that. */
#ifdef SK_PART
SK_PART(BODY, effort)
#else

SK_RULE void sk_effort_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_BEFORE_MOVING) return;
    const sk_state self = sk_self(b);
    const sk_number cost = SK_CONSTANTS(sk_number, op);
    const float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH (i, b->n)
        self.earned[i] -=
            sk_pick(sk_is_alive(self, i),
                    sk_own_float(b, cost, i) * sk_least(sqrtf(sk_length2(wish_x[i], wish_y[i])), 1), 0);
}

#ifdef SK_PLANNING
static void plan_effort(sk_planner *p, const void *own) {
    (void)own;
    const sk_number cost = SK_NUMBER(p, p->kind->body.move_cost, SK_AS_IT_IS);
    if ((float)p->kind->body.move_cost > 0) SK_ADD(p, SK_BEFORE_MOVING, NULL, cost);
}

static void describe_effort(const sk_subject *it) {
    if (it->kind->body.move_cost > 0)
        sk_prose(it->text,
                 "Moving costs it %s of energy per tick at top speed, and proportionally less at lower "
                 "speeds.",
                 SK_COUNTED(it->kind, it->kind->body.move_cost, "unit").text);
}

static const sk_part effort_part = {.describe = describe_effort, .plan = plan_effort};
#endif
#endif
