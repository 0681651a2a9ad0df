/* A creature that dies, unless by being eaten, leaves a corpse for `corpse_ticks`, or until that is eaten. */
#ifdef SK_PART
SK_PART(BODY, corpses)
#else

SK_RULE void sk_corpses_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_AFTER_MOVING) return;
    const sk_state self = sk_self(b);
    const sk_number ticks = SK_CONSTANTS(sk_number, op);
    const int *was_alive = b->locals->was_alive, *claimed = sk_scratch_ints(b, SK_CLAIMED);
    int *remains = sk_field_ints(b, b->tick.plan->remains_row);
    SK_EACH (i, b->n) {
        const int dies = was_alive[i] & !sk_is_alive(self, i);
        remains[i] = SK_MAX(remains[i] - 1, sk_own_int(b, ticks, i) & -dies) & -!claimed[i];
    }
}

#ifdef SK_PLANNING
/* A world that persists may have corpses from before a branch. */
static void plan_corpses(sk_planner *p, const void *own) {
    (void)own;
    if (!p->plan->kinds[p->k].acts || !(p->kind->body.corpse_ticks || p->plan->persists)) return;
    p->plan->remains_row = sk_planner_field(p, (sk_field){"remains", SK_INT_FIELD, 0, INT32_MAX});
    const sk_number ticks = SK_NUMBER(p, p->kind->body.corpse_ticks, SK_AS_INT);
    SK_ADD(p, SK_AFTER_MOVING, NULL, ticks);
}

static void describe_corpses(const sk_subject *it) {
    if (it->kind->body.corpse_ticks)
        sk_prose(it->text, "If it dies other than by being eaten, it leaves a corpse that lasts %s.",
                 SK_COUNTED(it->kind, it->kind->body.corpse_ticks, "tick").text);
}

static const sk_part corpses_part = {.describe = describe_corpses, .plan = plan_corpses};
#endif
#endif
