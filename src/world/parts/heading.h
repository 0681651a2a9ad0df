/* A heading is drawn at birth, unless a start gives it. A creature that does not steer then faces the way
 * that it last wished to go. Only the kinds whose parts ask for a heading keep one. */
#ifdef SK_PART
SK_PART(BODY, heading)
#else

typedef struct {
    int is_given;
    uint32_t x, y; /* of the start; a child that appears elsewhere draws its own */
    float turns;
} sk_first_heading;

SK_RULE void sk_heading_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_AT_BIRTH && phase != SK_ON_SENSING && phase != SK_BEFORE_MOVING) return;
    const sk_state self = sk_self(b);
    const sk_facing rows = SK_CONSTANTS(sk_facing, op);
    const float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    float *heading = sk_field_floats(b, b->tick.plan->heading_row);
    if (phase == SK_AT_BIRTH)
        SK_EACH (i, b->n) {
            const sk_draw draw = sk_random_draw(sk_keys_of(b, i)->placing[b->k], sk_keys_of(b, i)->generation,
                                                0, sk_place_in_kind(b, i), 1);
            const sk_first_heading c = SK_CONSTANTS(sk_first_heading, op);
            heading[i] = sk_pick(c.is_given & (self.x[i] == c.x) & (self.y[i] == c.y), c.turns,
                                 sk_random_unit(draw.word[0]) - 0.5f);
        }
    if (phase == SK_ON_SENSING)
        SK_EACH (i, b->n) {
            const sk_vector facing = sk_direction(heading[i]);
            sk_temporary(b, rows.x)[i] = facing.x;
            sk_temporary(b, rows.y)[i] = facing.y;
        }
    if (phase == SK_BEFORE_MOVING)
        SK_EACH (i, b->n) {
            const int turns = sk_is_alive(self, i) & ((wish_x[i] != 0) | (wish_y[i] != 0));
            heading[i] = sk_pick(turns, 0.5f * sk_atan2_pi(wish_y[i], wish_x[i]), heading[i]);
        }
}

#ifdef SK_PLANNING
static void plan_heading(sk_planner *p, const void *own) {
    (void)own;
    if (!p->plan->kinds[p->k].faces) return;
    sk_first_heading first = {0};
    if (p->kind->start_json && !isnan(p->kind->start.heading)) {
        const sk_area *start = &p->plan->zones[__builtin_ctz(p->plan->kinds[p->k].homes)];
        first =
            (sk_first_heading){true, start->x, start->y, (float)remainder(p->kind->start.heading / 360, 1)};
    }
    SK_ADD(p, SK_AT_BIRTH, NULL, first);
    if (!(sk_motion_part(p->kind)->flags & SK_STEERS)) sk_planner_add(p, SK_BEFORE_MOVING, NULL, NULL, 0);
    if (!sk_planner_has_temporary(p, "facing x")) return;
    const sk_facing rows = sk_plan_facing(p);
    SK_ADD(p, SK_ON_SENSING, NULL, rows);
}

static void describe_heading(const sk_subject *it) {
    const sk_kind *kind = it->kind;
    if (!sk_kind_thinks(kind)) return;
    const bool steers = sk_motion_part(kind)->flags & SK_STEERS;
    bool matters = steers;
    for (int i = 0; i < kind->sense_count; i++) matters |= sk_sense_ports(kind, &kind->senses[i]).step != 0;
    for (int i = 0; i < kind->diet_count; i++) matters |= kind->diet[i].angle < 360;
    if (!matters) return;
    if (kind->start_json && !isnan(kind->start.heading))
        sk_prose(it->text, "Its heading starts at %g° from the x axis", kind->start.heading);
    else
        sk_prose(it->text, "Its heading is random at birth");
    sk_buffer_printf(it->text, steers ? "." : ", and is then the direction in which it last tried to move.");
}

static const sk_part heading_part = {.describe = describe_heading, .plan = plan_heading};
#endif
#endif
