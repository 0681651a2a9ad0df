/* Where traits set the age of a first child or the rate of learning, this puts each creature's own value in
 * place of its kind's. */
#ifdef SK_PART
SK_PART(BODY, heredity)
#else

typedef struct {
    sk_number delay, interval;
    sk_number rate, floor, decay, lineage_decay;
} sk_heredity;

SK_RULE void sk_heredity_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_heredity c = SK_CONSTANTS(sk_heredity, op);
    const sk_state self = sk_self(b);
    if (phase == SK_AT_BIRTH)
        SK_EACH (i, b->n) self.due[i] = sk_own_int(b, c.delay, i) + sk_own_int(b, c.interval, i);
    if (phase != SK_ON_REWARD) return;
    const int *depth =
        b->kind->lineage_decay != 0 ? sk_field_ints(b, b->tick.plan->depth_row) : self.age; /* else times 0 */
    SK_EACH (i, b->n) {
        const float floor = sk_own_float(b, c.floor, i);
        const float left = sk_exp(sk_own_float(b, c.decay, i) * (float)self.age[i] +
                                  sk_own_float(b, c.lineage_decay, i) * (float)depth[i]);
        b->locals->rate[i] =
            sk_pick(sk_is_alive(self, i), fmaf(sk_own_float(b, c.rate, i) - floor, left, floor), 0);
    }
}

#ifdef SK_PLANNING
static void plan_heredity(sk_planner *p, const void *own) {
    (void)own;
    const sk_learning *learning = &p->kind->learning;
    const sk_spawning *spawning = &p->kind->spawning;
    sk_heredity c = {.delay = SK_NUMBER(p, spawning->spawn_delay, SK_AS_INT)};
    c.interval = SK_NUMBER(p, spawning->spawn_interval, SK_AS_INT);
    if (sk_is_inherited(c.delay) || sk_is_inherited(c.interval)) SK_ADD(p, SK_AT_BIRTH, NULL, c);
    if (!p->plan->kinds[p->k].learns || !SK_INHERITS(p->kind, learning)) return;
    c.rate = SK_NUMBER(p, learning->learning_rate, SK_AS_IT_IS);
    c.floor = SK_NUMBER(p, learning->learning_floor, SK_AS_IT_IS);
    c.decay = SK_NUMBER(p, learning->learning_halflife, SK_AS_DECAY);
    c.lineage_decay = SK_NUMBER(p, learning->learning_lineage_halflife, SK_AS_DECAY);
    SK_ADD(p, SK_ON_REWARD, NULL, c);
}

static const sk_part heredity_part = {.describe = sk_describe_nothing, .plan = plan_heredity};
#endif
#endif
