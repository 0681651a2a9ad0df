/* The return of a thing with no brain that acts, because it drifts or is attacked. For any other thing with
 * no brain, sk_plant_change does the same with less work. One that was killed stays away while its corpse
 * could last. */
#ifdef SK_PART
SK_PART(BODY, regrowth)
#else

typedef struct {
    int health_row; /* SK_NONE where the kind is not attacked */
    int corpse_ticks;
} sk_regrowth;

SK_RULE void sk_regrowth_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_BEFORE_MOVING && phase != SK_AFTER_MOVING) return;
    const sk_regrowth c = SK_CONSTANTS(sk_regrowth, op);
    const sk_state self = sk_self(b);
    if (phase == SK_BEFORE_MOVING) { /* a thing has no health on its return, or from before a branch */
        const float *full = sk_body_row(b, SK_FULL_HEALTH);
        float *health = sk_field_floats(b, c.health_row);
        SK_EACH (i, b->n) health[i] = sk_pick(sk_is_alive(self, i) & (health[i] <= 0), full[i], health[i]);
        return;
    }
    const int now = sk_now(b), *was_alive = b->locals->was_alive;
    SK_EACH (i, b->n) self.age[i] = 0;
    SK_EACH_WHERE (i, b, (self.status[i] != SK_ALIVE) & (was_alive[i] | (self.due[i] == now))) {
        const int corpse_ticks = self.status[i] == SK_KILLED ? c.corpse_ticks : 0;
        if (was_alive[i]) self.due[i] = SK_MIN(sk_due(b, i, now), INT32_MAX - corpse_ticks) + corpse_ticks;
        if (self.due[i] != now) continue;
        sk_appear(b, i, sk_keys_of(b, i)->regrowing[b->k], now, 1);
        self.status[i] = SK_ALIVE;
        self.vx[i] = self.vy[i] = 0;
        if (c.health_row != SK_NONE) sk_field_floats(b, c.health_row)[i] = 0;
        if (!was_alive[i]) sk_atomic_add(&sk_status_of(b, i)->count[b->k][SK_ALIVE], 1);
    }
}

#ifdef SK_PLANNING
static void plan_regrowth(sk_planner *p, const void *own) {
    (void)own;
    if (sk_plans_creature(p) || !p->plan->kinds[p->k].acts) return;
    const sk_regrowth c = {sk_scenario_is_struck(p->scenario, p->k) ? sk_plan_health(p) : SK_NONE,
                           p->kind->body.corpse_ticks};
    if (c.health_row != SK_NONE) SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    SK_ADD(p, SK_AFTER_MOVING, NULL, c);
}

static void describe_regrowth(const sk_subject *it) {
    const int k = (int)(it->kind - it->world->kinds);
    const bool struck = sk_scenario_is_struck(it->world, k);
    bool eaten = false;
    for (const sk_kind *eater = it->world->kinds; eater < it->world->kinds + it->world->kind_count; eater++)
        for (int i = 0; i < eater->diet_count; i++)
            eaten |= eater->diet[i].kind == k && eater->diet[i].used_up;
    if (sk_kind_thinks(it->kind) || !(eaten || struck)) return;
    sk_prose(it->text, "Once it is %s,", !struck ? "eaten" : eaten ? "eaten or killed" : "killed");
    if (it->kind->respawn_rate > 0)
        sk_prose(it->text, "it reappears with a probability of %g per tick, and is placed afresh.",
                 it->kind->respawn_rate);
    else
        sk_prose(it->text, "it does not reappear.");
}

static const sk_part regrowth_part = {.describe = describe_regrowth, .plan = plan_regrowth};
#endif
#endif
