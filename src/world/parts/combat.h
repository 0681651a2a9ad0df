/* Health and blows. A creature strikes the nearest of its `attacks` within reach. All blows of a tick land at
 * once, so one that is killed has still struck. */
#ifdef SK_PART
SK_PART(BODY, combat)
#else

/* Damage is summed as a whole number of this, so that the sum has no order. */
#define SK_DAMAGE_UNIT 0x1p-16f

typedef struct {
    int health_row;
    int foe_row;           /* scratch: the slot struck plus 1, or 0 */
    int guard_row;         /* scratch: 1 if it defends */
    int low_row, high_row; /* scratch: the two words of the damage taken */
    int d2_row;            /* a temporary */
    sk_number reach2, cost, healing;
} sk_combat;

SK_RULE void sk_combat_strike(const sk_block *b, const sk_combat *c) {
    const int *abstains = b->locals->abstains;
    int *foe = sk_scratch_ints(b, c->foe_row), *guards = sk_scratch_ints(b, c->guard_row);
    SK_EACH (i, b->n) {
        guards[i] = !(abstains[i] & SK_NO_GUARDING);
        foe[i] &= -!(abstains[i] & SK_NO_STRIKING);
    }
    SK_EACH_WHERE (i, b, foe[i] != 0)
        sk_atomic_sum(sk_scratch_of(b, foe[i] - 1, c->low_row), sk_scratch_of(b, foe[i] - 1, c->high_row),
                      (uint64_t)(sk_body_row(b, SK_ATTACK)[i] / SK_DAMAGE_UNIT));
}

SK_RULE void sk_combat_suffer(const sk_block *b, const sk_combat *c) {
    const sk_state self = sk_self(b);
    const float *full = sk_body_row(b, SK_FULL_HEALTH);
    float *health = sk_field_floats(b, c->health_row);
    int *foe = sk_scratch_ints(b, c->foe_row), *low = sk_scratch_ints(b, c->low_row),
        *high = sk_scratch_ints(b, c->high_row);
    SK_EACH_WHERE (i, b, (low[i] | high[i]) != 0) {
        const float damage = (float)((uint64_t)(uint32_t)high[i] << 32 | (uint32_t)low[i]) * SK_DAMAGE_UNIT;
        const bool guards = sk_scratch_ints(b, c->guard_row)[i] || !b->kind->thinks;
        if (sk_is_alive(self, i)) health[i] -= damage * (guards ? 1 - sk_body_row(b, SK_DEFENCE)[i] : 1);
        low[i] = high[i] = 0;
    }
    SK_EACH (i, b->n) {
        const int alive = sk_is_alive(self, i), killed = alive & (health[i] <= 0);
        self.earned[i] -= sk_pick(alive & (foe[i] != 0), sk_own_float(b, c->cost, i), 0);
        health[i] = sk_pick(alive & !killed, sk_least(health[i] + sk_own_float(b, c->healing, i), full[i]),
                            health[i]);
        self.status[i] += killed * (SK_KILLED - SK_ALIVE);
        foe[i] = 0;
    }
}

SK_RULE void sk_combat_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_combat c = SK_CONSTANTS(sk_combat, op);
    if (phase == SK_AT_BIRTH)
        SK_EACH (i, b->n) sk_field_floats(b, c.health_row)[i] = sk_body_row(b, SK_FULL_HEALTH)[i];
    if (phase == SK_ON_NEAREST)
        SK_EACH_WHERE (i, b, b->locals->seen.d2[i] <= sk_own_float(b, c.reach2, i)) {
            if (!sk_seen_is_better(b, i, sk_scratch_ints(b, c.foe_row)[i], sk_temporary(b, c.d2_row)[i]))
                continue;
            sk_scratch_ints(b, c.foe_row)[i] = sk_seen_slot(b, i) + 1;
            sk_temporary(b, c.d2_row)[i] = b->locals->seen.d2[i];
        }
    if (phase == SK_ON_INTENDING) sk_combat_strike(b, &c);
    if (phase == SK_BEFORE_MOVING) sk_combat_suffer(b, &c);
}

#ifdef SK_PLANNING
/* A world that persists always has health, since a branch may bring in attacks. */
static void plan_combat(sk_planner *p, const void *own) {
    (void)own;
    const sk_kind *kind = p->kind;
    bool fights = false;
    for (int k = 0; k < p->scenario->kind_count; k++) fights |= p->scenario->kinds[k].attack_count > 0;
    if (sk_plans_creature(p) ? !fights && !p->plan->persists && sk_plan_row(p->plan, "health") == SK_NONE
                             : !sk_scenario_is_struck(p->scenario, p->k))
        return;
    sk_combat c = {.health_row = sk_plan_health(p)};
    c.cost = SK_NUMBER(p, kind->body.attack_cost, SK_AS_IT_IS);
    c.healing = SK_NUMBER(p, kind->body.healing, SK_AS_IT_IS);
    c.foe_row = sk_planner_scratch(p, "foe");
    c.guard_row = sk_planner_scratch(p, "guards");
    c.low_row = sk_planner_scratch(p, "damage, low");
    c.high_row = sk_planner_scratch(p, "damage, high");
    SK_ADD(p, SK_AT_BIRTH, NULL, c);
    if (fights) SK_ADD(p, SK_ON_INTENDING, NULL, c);
    SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    for (const sk_foe *foe = kind->attacks; foe < kind->attacks + kind->attack_count; foe++) {
        c.d2_row = sk_planner_temporary(p, "foe d2");
        c.reach2 = SK_NUMBER(p, foe->reach, SK_AS_SQUARE);
        SK_ADD(p, SK_ON_NEAREST, (&(sk_search){.target = foe->kind, .within = (float)foe->reach}), c);
    }
}

static void describe_combat(const sk_subject *it) {
    const sk_kind *kind = it->kind;
    const sk_body *body = &kind->body;
    for (int i = 0; i < kind->attack_count; i++)
        sk_prose(it->text, "%s %s within %s pixels",
                 i ? "or" : "It can strike one blow in a tick, at the nearest",
                 sk_named(kind->attacks[i].kind_name).text, SK_FIGURE(it->kind, kind->attacks[i].reach).text);
    if (kind->attack_count)
        sk_buffer_printf(it->text, ", which does damage of %s and costs it %s of energy.",
                         SK_FIGURE(it->kind, body->attack).text,
                         SK_COUNTED(it->kind, body->attack_cost, "unit").text);
    if (!sk_scenario_is_struck(it->world, (int)(kind - it->world->kinds))) return;
    sk_prose(
        it->text,
        "It has a health of %s, of which it regains %s per tick, and it dies when blows have taken all of "
        "that.",
        SK_FIGURE(it->kind, body->health).text, SK_FIGURE(it->kind, body->healing).text);
    const sk_phrase defence = SK_FIGURE(kind, body->defence);
    if (strcmp(defence.text, "0") != 0)
        sk_prose(it->text, "It blocks a fraction %s of the damage%s.", defence.text,
                 sk_kind_thinks(kind) && sk_motion_part(kind) == &actions_part ? " while it defends itself"
                                                                               : "");
}

static const sk_part combat_part = {.describe = describe_combat, .plan = plan_combat};
#endif
#endif
