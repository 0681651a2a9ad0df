/* Death at `max_age`. */
#ifdef SK_PART
SK_PART(BODY, lifespan)
#else

SK_RULE void sk_lifespan_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_AFTER_MOVING) return;
    const sk_state self = sk_self(b);
    const sk_number most = SK_CONSTANTS(sk_number, op);
    SK_EACH (i, b->n)
        self.status[i] +=
            (sk_is_alive(self, i) & (self.age[i] >= sk_own_int(b, most, i))) * (SK_AGED - SK_ALIVE);
}

#ifdef SK_PLANNING
static void plan_lifespan(sk_planner *p, const void *own) {
    (void)own;
    const sk_number most =
        p->kind->body.max_age ? SK_NUMBER(p, p->kind->body.max_age, SK_AS_INT) : (sk_number){SK_OLDEST};
    if (p->kind->body.max_age || p->plan->persists) SK_ADD(p, SK_AFTER_MOVING, NULL, most);
}

static void describe_lifespan(const sk_subject *it) {
    if (it->kind->body.max_age)
        sk_prose(it->text, "It dies at the age of %s.",
                 SK_COUNTED(it->kind, it->kind->body.max_age, "tick").text);
}

static const sk_part lifespan_part = {.describe = describe_lifespan, .plan = plan_lifespan};
#endif
#endif
