/* After an attempt at a meal with `handling_ticks`, a creature eats nothing for that long. */
#ifdef SK_PART
SK_PART(BODY, handling)
#else

SK_RULE void sk_handling_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_INTENDING) return;
    const sk_state self = sk_self(b);
    int *left = sk_field_ints(b, SK_CONSTANTS(int, op)), *abstains = b->locals->abstains;
    SK_EACH (i, b->n) {
        const int busy = sk_is_alive(self, i) & (left[i] > 0);
        abstains[i] |= busy * SK_NO_EATING;
        left[i] -= busy;
    }
}

#ifdef SK_PLANNING
/* The row of the ticks that are left, or SK_NONE for a kind that never waits. */
static int sk_plan_handling(sk_planner *p) {
    for (int i = 0; i < p->kind->diet_count; i++)
        if (p->kind->diet[i].handling_ticks)
            return sk_planner_field(p, (sk_field){"handling", SK_INT_FIELD, 0, SK_BIG});
    return SK_NONE;
}

static void plan_handling(sk_planner *p, const void *own) {
    (void)own;
    const int row = sk_plan_handling(p);
    if (row != SK_NONE) SK_ADD(p, SK_ON_INTENDING, NULL, row);
}

static void describe_handling(const sk_subject *it) {
    for (const sk_meal *meal = it->kind->diet; meal < it->kind->diet + it->kind->diet_count; meal++)
        if (meal->handling_ticks)
            sk_prose(it->text, "After each attempt on %s, successful or not, it eats nothing for %s.",
                     sk_named_target(meal->kind_name, meal->corpses).text,
                     SK_COUNTED(it->kind, meal->handling_ticks, "tick").text);
}

static const sk_part handling_part = {.describe = describe_handling, .plan = plan_handling};
#endif
#endif
