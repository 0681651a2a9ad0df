/* Eating. A creature claims the nearest thing of its diet within reach, and a thing that is used up goes to
 * its nearest claimant. Ties go to the lowest slot. */
#ifdef SK_PART
SK_PART(BODY, diet)
#else

/* One item of a diet. */
typedef struct {
    int target;
    sk_number reach2, gain;
    bool refills, lasts;
    int count_row; /* meals of this food, or SK_NONE where it is the only one */
    sk_claim_rows rows;
} sk_diet;

/* Gives lane i a share of a meal. Where meals refill, that is a share of what it lacks. */
SK_RULE void sk_diet_feed(const sk_block *b, const sk_diet *c, ptrdiff_t i, int eaten, float share) {
    const sk_state self = sk_self(b);
    const float most = sk_body_row(b, SK_MAX_ENERGY)[i],
                spent = sk_body_row(b, SK_DRAIN)[i] * (float)self.age[i];
    const float full = spent + (c->refills && most >= SK_FAR ? b->kind->initial_energy : most);
    const float gain = sk_own_float(b, c->gain, i);
    const float whole =
        c->refills ? full - self.earned[i] : gain * sk_parameter_of(b, c->target, eaten, SK_NUTRIENTS);
    self.earned[i] = c->refills && share == 1 ? full : sk_least(self.earned[i] + share * whole, full);
    self.meals[i] += gain >= 0;
    if (c->count_row != SK_NONE) sk_field_ints(b, c->count_row)[i]++;
}

SK_RULE void sk_diet_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_diet c = SK_CONSTANTS(sk_diet, op);
    const sk_locals *my = b->locals;
    int *claim = sk_scratch_ints(b, c.rows.slot), *food = sk_scratch_ints(b, c.rows.food);
    if (phase == SK_ON_NEAREST)
        SK_EACH_WHERE (i, b, my->seen.d2[i] <= sk_own_float(b, c.reach2, i)) {
            if (!sk_seen_is_better(b, i, claim[i], sk_temporary(b, c.rows.d2)[i])) continue;
            claim[i] = sk_seen_slot(b, i) + 1;
            food[i] = c.target + 1;
            sk_expect_claim(b, claim[i] - 1);
            sk_temporary(b, c.rows.d2)[i] = my->seen.d2[i];
        }
    if (phase == SK_ON_INTENDING)
        SK_EACH_WHERE (i, b, food[i] == c.target + 1) {
            if (my->abstains[i] & SK_NO_EATING) claim[i] = food[i] = 0;
            if (!claim[i] || c.lasts) continue;
            sk_atomic_least(&b->tick.winners[claim[i] - 1],
                            sk_rank(sk_temporary(b, c.rows.d2)[i], b->slot[i]));
            sk_mark_claimed(b, claim[i] - 1);
        }
    if (phase == SK_BEFORE_MOVING) /* one that is itself eaten still eats */
        SK_EACH_WHERE (i, b, food[i] == c.target + 1) {
            const int eaten = claim[i] - 1;
            claim[i] = food[i] = 0;
            if (c.lasts || sk_atomic_take(&b->tick.winners[eaten], (uint32_t)b->slot[i]))
                sk_diet_feed(b, &c, i, eaten, 1);
        }
}

#ifdef SK_PLANNING
static int plan_meal_count(sk_planner *p, int target) {
    sk_field field = {.type = SK_INT_FIELD, .most = SK_OLDEST};
    snprintf(field.name, sizeof field.name, "%s", sk_meals_name_of(p->scenario, target, '.').text);
    return sk_planner_field(p, field);
}

static sk_diet sk_plan_meal(sk_planner *p, const sk_meal *meal) {
    sk_diet c = {.target = meal->kind, .refills = meal->refill, .lasts = !meal->used_up};
    c.reach2 = SK_NUMBER(p, meal->reach, SK_AS_SQUARE);
    c.gain = SK_NUMBER(p, meal->energy, SK_AS_IT_IS);
    c.count_row = p->kind->diet_count > 1 ? plan_meal_count(p, meal->kind) : SK_NONE;
    c.rows = sk_plan_claim(p);
    return c;
}

static void plan_diet(sk_planner *p, const void *own) {
    (void)own;
    for (const sk_meal *meal = p->kind->diet; meal < p->kind->diet + p->kind->diet_count; meal++) {
        const sk_diet c = sk_plan_meal(p, meal);
        if (!sk_meal_is_aimed(meal))
            SK_ADD(p, SK_ON_NEAREST, (&(sk_search){.target = meal->kind, .within = (float)meal->reach}), c);
        if (sk_meal_is_joint(p->scenario, meal)) continue; /* see packs.h */
        SK_ADD(p, SK_ON_INTENDING, NULL, c);
        SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    }
}

static void describe_diet(const sk_subject *it) {
    const sk_kind *kind = it->kind;
    if (!kind->diet_count) return;
    sk_prose(it->text, "It eats at most one thing in a tick, the nearest in reach:");
    for (int i = 0; i < kind->diet_count; i++) {
        const sk_meal *meal = &kind->diet[i];
        const sk_kind *food = &it->world->kinds[meal->kind % SK_CORPSES];
        const sk_phrase nutrients = SK_FIGURE(food, food->body.nutrients);
        const bool varies = sk_kind_effect(kind, &meal->energy);
        sk_prose(it->text, "%s within %s pixels, which", sk_named_target(meal->kind_name, meal->corpses).text,
                 SK_FIGURE(it->kind, meal->reach).text);
        if (meal->refill)
            sk_prose(it->text, "restores its energy in full");
        else if (varies)
            sk_prose(it->text, "gives it %s of energy", SK_COUNTED(kind, meal->energy, "unit").text);
        else if (meal->energy == 0)
            sk_prose(it->text, "gives it no energy");
        else
            sk_prose(it->text, "%s it %s of energy", meal->energy < 0 ? "costs" : "gives",
                     sk_counted(fabs(meal->energy), "unit").text);
        if (!meal->refill && (varies || meal->energy != 0) && strcmp(nutrients.text, "1") != 0)
            sk_prose(it->text, "times the eaten one's nutrient value of %s", nutrients.text);
        sk_buffer_printf(it->text, "%s%s", meal->used_up ? "" : " and is not used up",
                         i + 1 < kind->diet_count ? ";" : ".");
    }
}

static const sk_part diet_part = {.describe = describe_diet, .plan = plan_diet};
#endif
#endif
