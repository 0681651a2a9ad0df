/* Meals that take several eaters, or that they share. For such a food this settles the claims of diet.h.
 *
 * Each claimant counts as 1 / needs of what it takes, so that kinds which need different numbers can hunt
 * together. The claimants keep the tally in the thing's scratch, and the last to read it clears it. */
#ifdef SK_PART
SK_PART(BODY, packs)
#else

/* The strength of a full pack. A claimant adds this over `needs`, rounded up, and needs - 1 claimants still
 * fall short for any `needs` up to SK_MOST_NEEDED. */
enum { SK_FULL_PACK = SK_MOST_NEEDED * SK_MOST_NEEDED };

typedef struct {
    sk_diet diet;
    sk_number needs;
    int shares;
    int first_row; /* scratch: the claimants, their strength, and how many of them have read those */
} sk_pack;

SK_RULE int *sk_pack_tally(const sk_block *b, const sk_pack *c, int eaten, int row) {
    return (int *)sk_scratch_of(b, eaten, c->first_row + row);
}

SK_RULE void sk_pack_join(const sk_block *b, const sk_pack *c, ptrdiff_t i, int eaten) {
    const int needs = sk_own_int(b, c->needs, i), strength = (SK_FULL_PACK + needs - 1) / needs;
    sk_atomic_add(sk_pack_tally(b, c, eaten, 0), 1);
    const uint32_t before = (uint32_t)sk_atomic_add(sk_pack_tally(b, c, eaten, 1), strength);
    if (c->diet.lasts) return;
    if (!c->shares)
        sk_atomic_least(&b->tick.winners[eaten], sk_rank(sk_temporary(b, c->diet.rows.d2)[i], b->slot[i]));
    if (before >= (uint32_t)(SK_FULL_PACK - strength)) sk_mark_claimed(b, eaten);
}

SK_RULE void sk_pack_eat(const sk_block *b, const sk_pack *c, ptrdiff_t i, int eaten) {
    const int count = *sk_pack_tally(b, c, eaten, 0);
    /* The strength of a great crowd may have overflowed. */
    const bool enough = count >= SK_MOST_NEEDED || *sk_pack_tally(b, c, eaten, 1) >= SK_FULL_PACK;
    if (sk_atomic_count_off(sk_pack_tally(b, c, eaten, 2)) == count)
        for (int row = 0; row < 3; row++) *sk_pack_tally(b, c, eaten, row) = 0;
    const bool eats =
        c->shares || c->diet.lasts || sk_atomic_take(&b->tick.winners[eaten], (uint32_t)b->slot[i]);
    if (enough && eats) sk_diet_feed(b, &c->diet, i, eaten, c->shares ? 1 / (float)count : 1);
}

SK_RULE void sk_packs_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_INTENDING && phase != SK_BEFORE_MOVING) return;
    const sk_pack c = SK_CONSTANTS(sk_pack, op);
    int *claim = sk_scratch_ints(b, c.diet.rows.slot), *food = sk_scratch_ints(b, c.diet.rows.food);
    SK_EACH_WHERE (i, b, food[i] == c.diet.target + 1) {
        const int eaten = claim[i] - 1;
        if (phase == SK_BEFORE_MOVING || b->locals->abstains[i] & SK_NO_EATING)
            claim[i] = food[i] = 0;
        else
            sk_pack_join(b, &c, i, eaten);
        if (phase == SK_BEFORE_MOVING) sk_pack_eat(b, &c, i, eaten);
    }
}

#ifdef SK_PLANNING
/* Eaters that leave a thing whole have a tally apart from eaters that use it up. */
static void plan_packs(sk_planner *p, const void *own) {
    static const char *const names[2][3] = {{"grazers", "grazers' strength", "grazers fed"},
                                            {"pack", "pack's strength", "pack fed"}};
    (void)own;
    for (const sk_meal *meal = p->kind->diet; meal < p->kind->diet + p->kind->diet_count; meal++) {
        if (!sk_meal_is_joint(p->scenario, meal)) continue;
        sk_pack c = {.diet = sk_plan_meal(p, meal), .shares = meal->shared};
        c.needs = SK_NUMBER(p, meal->needs, SK_AS_INT);
        c.first_row = sk_planner_scratch(p, names[meal->used_up][0]);
        for (int row = 1; row < 3; row++) sk_planner_scratch(p, names[meal->used_up][row]);
        SK_ADD(p, SK_ON_INTENDING, NULL, c);
        SK_ADD(p, SK_BEFORE_MOVING, NULL, c);
    }
}

static void describe_packs(const sk_subject *it) {
    for (const sk_meal *meal = it->kind->diet; meal < it->kind->diet + it->kind->diet_count; meal++) {
        const sk_phrase target = sk_named_target(meal->kind_name, meal->corpses);
        if (meal->needs > 1)
            sk_prose(it->text, "It eats %s only where at least %s go for the same one in the same tick.",
                     target.text, SK_COUNTED(it->kind, meal->needs, "eater").text);
        if (meal->shared) sk_prose(it->text, "All who go for the same %s share it evenly.", target.text);
    }
}

static const sk_part packs_part = {.describe = describe_packs, .plan = plan_packs};
#endif
#endif
