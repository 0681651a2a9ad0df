/* Meals that may fail: by `chance`, and by the confusion of a crowd. An attempt that fails makes no claim. */
#ifdef SK_PART
SK_PART(BODY, attempts)
#else

typedef struct {
    int target;
    sk_number chance, reach2, confusion2, handling_ticks;
    float longest2;     /* of any creature's reach */
    float least_cosine; /* of the angle from the heading */
    int handling_row;
    int crowd_row; /* a temporary: how many confuse it; SK_NONE for a meal that is not aimed */
    sk_claim_rows rows;
    sk_facing facing;
} sk_attempt;

/* The square of a pair's distance, or SK_FAR if there is no thing or it is outside the field. */
SK_RULE float sk_attempt_distance2(const sk_block *b, const sk_attempt *c, const sk_space *space,
                                   const sk_neighbour *other, ptrdiff_t i) {
    const sk_vector to = sk_pair_offset(space, sk_pair_of(b, other, i));
    const float d2 = sk_length2(to.x, to.y),
                ahead = sk_along(to, sk_looker_of(b, c->facing, other, i).facing).x;
    return sk_pick((other->slot[i] != SK_NONE) & (ahead >= c->least_cosine * sqrtf(d2)), d2, SK_FAR);
}

/* Chooses the nearest within reach and within the field, and counts the crowd around it. */
SK_RULE void sk_attempt_aim(const sk_block *b, const sk_attempt *c) {
    const sk_space space = b->tick.plan->space;
    SK_LANES_ALIGNED float d2[SK_WIDTH];
    SK_LANE_ROW(float, least, b, 0);
    SK_LANE_ROW(int, slot, b, 1);
    SK_LANE_ROW(int, crowd, b, 2);
    SK_LANE_ROW(uint32_t, dx, b, 3);
    SK_LANE_ROW(uint32_t, dy, b, 4);
    bool any = false;
    SK_EACH (i, b->n) least[i] = SK_FAR, slot[i] = SK_NONE, dx[i] = dy[i] = 0, crowd[i] = 1;
    SK_EACH_NEIGHBOUR (other, b) {
        SK_EACH (i, SK_WIDTH) d2[i] = sk_attempt_distance2(b, c, &space, other, i);
        SK_EACH_PAIR_WHERE (i, d2[i] <= c->longest2) {
            const sk_pair pair = sk_pair_of(b, other, i);
            if (sk_rank(least[pair.lane], slot[pair.lane]) < sk_rank(d2[i], pair.slot)) continue;
            least[pair.lane] = d2[i];
            slot[pair.lane] = pair.slot;
            dx[pair.lane] = pair.dx;
            dy[pair.lane] = pair.dy;
            any = true;
        }
    }
    if (!sk_for_any_pair(any)) return;
    SK_EACH_NEIGHBOUR (other, b)
        SK_EACH_OF_WHERE (i, SK_WIDTH,
                          sk_attempt_distance2(b, c, &space, other, i) <
                              sk_looker_of(b, c->facing, other, i).sight2) {
            const sk_pair pair = sk_pair_of(b, other, i);
            if (slot[pair.lane] != SK_NONE && slot[pair.lane] != pair.slot &&
                sk_distance2(&space, dx[pair.lane], dy[pair.lane], pair.dx, pair.dy) <=
                    sk_own_float(b, c->confusion2, pair.column))
                sk_lane_add(crowd + pair.lane, 1);
        }
    int *claim = sk_scratch_ints(b, c->rows.slot);
    float *claim_d2 = sk_temporary(b, c->rows.d2);
    SK_EACH_WHERE (i, b, least[i] <= sk_own_float(b, c->reach2, i)) {
        if (claim[i] && sk_rank(claim_d2[i], claim[i] - 1) < sk_rank(least[i], slot[i])) continue;
        claim[i] = slot[i] + 1;
        claim_d2[i] = least[i];
        sk_scratch_ints(b, c->rows.food)[i] = c->target + 1;
        sk_temporary(b, c->crowd_row)[i] = (float)crowd[i];
    }
}

SK_RULE void sk_attempts_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_attempt c = SK_CONSTANTS(sk_attempt, op);
    if (phase == SK_ON_NEIGHBOURS) sk_attempt_aim(b, &c);
    if (phase != SK_ON_INTENDING) return;
    const int *food = sk_scratch_ints(b, c.rows.food);
    int *abstains = b->locals->abstains;
    SK_EACH_WHERE (i, b, (food[i] == c.target + 1) & !(abstains[i] & SK_NO_EATING)) {
        const sk_keys *keys = sk_keys_of(b, i);
        const sk_draw luck =
            sk_random_draw(keys->regrowing[b->k], keys->generation, sk_now(b), sk_place_in_kind(b, i), 0);
        const float crowd = c.crowd_row == SK_NONE ? 1 : sk_temporary(b, c.crowd_row)[i];
        if (sk_random_unit(luck.word[0]) * crowd >= sk_own_float(b, c.chance, i)) abstains[i] |= SK_NO_EATING;
        const int ticks = sk_own_int(b, c.handling_ticks, i);
        if (ticks) sk_field_ints(b, c.handling_row)[i] = ticks;
    }
}

#ifdef SK_PLANNING
static void plan_attempts(sk_planner *p, const void *own) {
    (void)own;
    for (const sk_meal *meal = p->kind->diet; meal < p->kind->diet + p->kind->diet_count; meal++) {
        if (SK_LOWEST(p->kind, meal->chance) == 1 && !meal->handling_ticks && !sk_meal_is_aimed(meal))
            continue;
        const double confusion = meal->confusion_range;
        sk_attempt c = {.target = meal->kind,
                        .longest2 = (float)(meal->reach * meal->reach),
                        .least_cosine = meal->angle < 360 ? sk_cos_turns((float)(meal->angle / 720)) : -2,
                        .handling_row = sk_plan_handling(p),
                        .crowd_row = SK_NONE};
        c.chance = SK_NUMBER(p, meal->chance, SK_AS_IT_IS);
        c.reach2 = SK_NUMBER(p, meal->reach, SK_AS_SQUARE);
        c.confusion2 =
            confusion > 0 ? SK_NUMBER(p, meal->confusion_range, SK_AS_SQUARE) : (sk_number){sk_bits(-1)};
        c.handling_ticks = SK_NUMBER(p, meal->handling_ticks, SK_AS_INT);
        c.rows = sk_plan_claim(p);
        if (sk_meal_is_aimed(meal)) {
            c.crowd_row = sk_planner_temporary(p, "crowd");
            c.facing = sk_plan_facing(p);
            SK_ADD(p, SK_ON_NEIGHBOURS,
                   (&(sk_search){.target = meal->kind,
                                 .within = (float)(meal->reach + confusion),
                                 .side_angle = meal->angle / 2,
                                 .facing = c.facing}),
                   c);
        }
        SK_ADD(p, SK_ON_INTENDING, NULL, c);
    }
}

static void describe_attempts(const sk_subject *it) {
    for (const sk_meal *meal = it->kind->diet; meal < it->kind->diet + it->kind->diet_count; meal++) {
        const sk_phrase target = sk_named_target(meal->kind_name, meal->corpses);
        if (meal->angle < 360)
            sk_prose(it->text,
                     "It attempts only those %s that lie within a field of %g° centred on its heading.",
                     target.text, meal->angle);
        if (meal->confusion_range > 0)
            sk_prose(
                it->text,
                "A crowd confuses it: an attempt on %s succeeds with a probability of %s / n, where n counts "
                "the target and all others of that kind that it sees within %s pixels of the target.",
                target.text, SK_FIGURE(it->kind, meal->chance).text,
                SK_FIGURE(it->kind, meal->confusion_range).text);
        else if (SK_LOWEST(it->kind, meal->chance) < 1)
            sk_prose(it->text, "An attempt on %s succeeds with a probability of %s.", target.text,
                     SK_FIGURE(it->kind, meal->chance).text);
    }
}

static const sk_part attempts_part = {.describe = describe_attempts, .plan = plan_attempts};
#endif
#endif
