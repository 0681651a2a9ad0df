/* The motion `actions`: the largest output picks one thing to do. A creature then eats, strikes or defends
 * only by choice. */
#ifdef SK_PART
SK_PART(MOTION, actions)
#else

enum { SK_IDLE, SK_FIRST_MOVE, SK_MOVES = 8, SK_STRIKE = 9, SK_EAT, SK_DEFEND, SK_ACTION_COUNT };

/* The moves go round from +x toward +y. Any other action stands still. */
SK_RULE sk_vector sk_action_wish(int action) {
    const int move = action - SK_FIRST_MOVE;
    const float length = sk_pick((move < 0) | (move >= SK_MOVES), 0, sk_pick(move & 1, 0.70710678f, 1));
    return sk_vector_of(length * (float)(((move < 2) | (move > 6)) - ((move > 2) & (move < 6))),
                        length * (float)(((move > 0) & (move < 4)) - (move > 4)));
}

SK_RULE void sk_actions_intend(const sk_block *b) {
    SK_LANES_ALIGNED float most[SK_LANES];
    SK_LANES_ALIGNED int best[SK_LANES];
    const float *idle = sk_output(b, SK_IDLE);
    float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    SK_EACH (i, b->n) {
        most[i] = idle[i];
        best[i] = SK_IDLE;
    }
    for (int action = SK_IDLE + 1; action < SK_ACTION_COUNT; action++) {
        const float *output = sk_output(b, action);
        SK_EACH (i, b->n) { /* the first of equals wins */
            best[i] = SK_MAX(best[i], action & -(output[i] > most[i]));
            most[i] = sk_pick(output[i] > most[i], output[i], most[i]);
        }
    }
    SK_EACH (i, b->n) {
        const sk_vector wish = sk_action_wish(best[i]);
        wish_x[i] = wish.x;
        wish_y[i] = wish.y;
        b->locals->abstains[i] = (best[i] != SK_EAT) * SK_NO_EATING |
                                 (best[i] != SK_STRIKE) * SK_NO_STRIKING |
                                 (best[i] != SK_DEFEND) * SK_NO_GUARDING;
    }
}

SK_RULE void sk_actions_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase == SK_ON_INTENDING) sk_actions_intend(b);
    for (int action = 0; phase == SK_ON_TEACHING && action < SK_ACTION_COUNT; action++) {
        float *push = sk_push(b, action);
        if (action >= SK_FIRST_MOVE && action < SK_FIRST_MOVE + SK_MOVES)
            sk_teach_direction(b, SK_CONSTANTS(sk_facing, op), action, sk_action_wish(action));
        else
            SK_EACH (i, b->n) push[i] = 0;
    }
}

#ifdef SK_PLANNING
static sk_ports actions_ports(const sk_kind *kind, const void *own) {
    static const char *const labels[SK_ACTION_COUNT] = {"idle",      "move 0°",   "move 45°",  "move 90°",
                                                        "move 135°", "move 180°", "move 225°", "move 270°",
                                                        "move 315°", "attack",    "eat",       "defend"};
    static const char *const symbols[SK_ACTION_COUNT] = {"idle", "→", "↘", "↓",      "↙",   "←",
                                                         "↖",    "↑", "↗", "attack", "eat", "defend"};
    (void)kind, (void)own;
    return (sk_ports){.width = SK_ACTION_COUNT, .labels = labels, .symbols = symbols};
}

/* It stands still for a third of its actions, and keeps its heading meanwhile. */
static void plan_actions(sk_planner *p, const void *own) {
    sk_plan_heading(p);
    sk_plan_unsteered_motion(p, own);
}

static void describe_actions(const sk_subject *it) {
    sk_prose(it->text,
             "The largest of twelve outputs chooses its one action in a tick: to rest, to move %s pixels in "
             "one of eight directions, to attack, to eat or to defend itself.",
             sk_speed_of(it).text);
}

static const sk_part actions_part = {.help = "Twelve outputs, of which the largest picks the action: idle, a "
                                             "move in one of eight directions, attack, eat or defend",
                                     .ports = actions_ports,
                                     .describe = describe_actions,
                                     .plan = plan_actions};
#endif
#endif
