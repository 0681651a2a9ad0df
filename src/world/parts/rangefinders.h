/* The sense `rangefinders`: how far each of some rays goes before it meets a barrier, a blocked zone or a
 * wall. The first operation starts the readings from the walls, and each later one shortens them to one
 * segment or circle. */
#ifdef SK_PART
SK_PART(SENSE, rangefinders)
#else

enum { SK_RANGE_TO_WALLS, SK_RANGE_TO_SEGMENT, SK_RANGE_TO_CIRCLE };

typedef struct {
    int16_t cells, shape;
    int16_t facing_x, facing_y; /* temporaries */
    int16_t laps_x, laps_y;     /* of a torus, from the nearest image of the shape to the one that is meant */
    sk_vector first, step;      /* as in sk_fan */
    float range;
    uint32_t x, y;  /* the middle of the shape */
    sk_vector half; /* from there to an end of a segment; for a circle, x is its radius */
} sk_rangefinders;

/* How far it is to a wall along one axis, over the range. `at` is a share of the world's `side`. */
SK_RULE float sk_range_to_wall(float at, float ray, float side) {
    return sk_pick(ray > 0, 1 - at, at) * side / sk_most(fabsf(ray), 0x1p-20f) +
           sk_pick(fabsf(ray) < 0x1p-20f, 1, 0);
}

SK_RULE void sk_rangefinders_start(const sk_block *b, const sk_op *op, const sk_rangefinders *c) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const float *heading = sk_field_floats(b, b->tick.plan->heading_row);
    const float width = space.pixel_x * 0x1p31f / c->range, height = space.pixel_y * 0x1p31f / c->range;
    float *facing_x = sk_temporary(b, c->facing_x), *facing_y = sk_temporary(b, c->facing_y);
    SK_EACH (i, b->n) {
        const sk_vector facing = sk_direction(heading[i]);
        facing_x[i] = facing.x;
        facing_y[i] = facing.y;
    }
    sk_vector ray = c->first;
    for (int cell = 0; cell < c->cells; cell++, ray = sk_turn(ray, c->step)) {
        float *reading = sk_input(b, op, cell);
        SK_EACH (i, b->n) {
            const sk_vector way = sk_turn(ray, sk_vector_of(facing_x[i], facing_y[i]));
            const float across = sk_range_to_wall((float)(int32_t)self.x[i] * 0x1p-31f, way.x, width),
                        down = sk_range_to_wall((float)(int32_t)self.y[i] * 0x1p-31f, way.y, height);
            reading[i] = sk_pick(space.walls, sk_least(sk_least(across, down), 1), 1);
        }
    }
}

/* Each of these two gives the pixels along a ray to a shape that lies at `to`, or SK_FAR. */
SK_RULE float sk_range_to_segment(sk_vector ray, sk_vector to, sk_vector half) {
    const float slant = sk_cross(ray, half), aside = sk_cross(to, half);
    const int meets = (fabsf(sk_cross(ray, to)) < fabsf(slant)) & ((aside > 0) == (slant > 0));
    return sk_pick(meets, fabsf(aside) / sk_most(fabsf(slant), 0x1p-60f), SK_FAR);
}

/* On a torus, a circle counts only within half a world of its centre, as a zone does. */
SK_RULE float sk_range_to_circle(sk_vector ray, sk_vector to, float radius, sk_vector bounds) {
    const sk_vector centre = sk_along(to, ray);
    const float half_chord2 = fmaf(-centre.y, centre.y, radius * radius),
                half_chord = sqrtf(fabsf(half_chord2));
    const float along = sk_pick(centre.x >= half_chord, centre.x - half_chord, centre.x + half_chord);
    const sk_vector met = sk_add(to, -along, ray);
    const int meets =
        (half_chord2 >= 0) & (along >= 0) & (fabsf(met.x) <= bounds.x) & (fabsf(met.y) <= bounds.y);
    return sk_pick(meets, fabsf(along), SK_FAR);
}

SK_RULE void sk_rangefinders_shorten(const sk_block *b, const sk_op *op, const sk_rangefinders *c) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const sk_vector world = {space.pixel_x * 0x1p32f, space.pixel_y * 0x1p32f}; /* twice that between walls */
    const float *facing_x = sk_temporary(b, c->facing_x), *facing_y = sk_temporary(b, c->facing_y);
    const float reach = 1.001f * (c->range + sqrtf(sk_length2(c->half.x, c->half.y)));
    SK_LANES_ALIGNED float x[SK_LANES] = {0}, y[SK_LANES] = {0};
    SK_EACH (i, b->n) {
        const sk_vector to = sk_between(&space, self.x[i], self.y[i], c->x, c->y);
        x[i] = fmaf(c->laps_x, world.x, to.x);
        y[i] = fmaf(c->laps_y, world.y, to.y);
    }
    if (!SK_ANY_LANE(i, b, sk_length2(x[i], y[i]) <= reach * reach)) return;
    const float per_range = 1 / c->range;
    sk_vector ray = c->first;
    for (int cell = 0; cell < c->cells; cell++, ray = sk_turn(ray, c->step)) {
        float *reading = sk_input(b, op, cell);
        if (c->shape == SK_RANGE_TO_SEGMENT)
            SK_EACH (i, b->n) {
                const float pixels = sk_range_to_segment(sk_turn(ray, sk_vector_of(facing_x[i], facing_y[i])),
                                                         sk_vector_of(x[i], y[i]), c->half);
                const int is_close = sk_length2(x[i], y[i]) <= reach * reach;
                reading[i] = sk_least(reading[i], sk_pick(is_close, pixels * per_range, 1));
            }
        else
            SK_EACH (i, b->n) {
                const float pixels = sk_range_to_circle(sk_turn(ray, sk_vector_of(facing_x[i], facing_y[i])),
                                                        sk_vector_of(x[i], y[i]), c->half.x,
                                                        sk_vector_of(0.5f * world.x, 0.5f * world.y));
                const int is_close = sk_length2(x[i], y[i]) <= reach * reach;
                reading[i] = sk_least(reading[i], sk_pick(is_close, pixels * per_range, 1));
            }
    }
}

SK_RULE void sk_rangefinders_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_rangefinders c = SK_CONSTANTS(sk_rangefinders, op);
    if (c.shape == SK_RANGE_TO_WALLS)
        sk_rangefinders_start(b, op, &c);
    else
        sk_rangefinders_shorten(b, op, &c);
}

#ifdef SK_PLANNING
typedef struct {
    sk_view view; /* first, for its keys' offsets */
    double range;
} sk_ranging;

/* clang-format off */
static const sk_setting rangefinders_keys[] = {
    SK_FAN_KEYS,
    {SK_KEY(sk_ranging, range), SK_REAL, "100", SK_SMALL, SK_BIG, 0, "How far the rays reach, in pixels", NULL},
};
/* clang-format on */
static const sk_section rangefinders_settings = {"The sense `rangefinders`", rangefinders_keys,
                                                 SK_COUNT(rangefinders_keys)};

/* All the way round, the last ray would otherwise be the first. */
static int gaps_between_rangefinders(const sk_view *view) {
    return view->angle == 360 ? view->cells : gaps_between_rays(view);
}

static sk_ports rangefinders_ports(const sk_kind *kind, const void *own) {
    (void)kind;
    sk_ports ports = sk_fan_ports(own, gaps_between_rangefinders(own), SK_RANGES);
    ports.range = ((const sk_ranging *)own)->range;
    return ports;
}

static void check_rangefinders(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                               const sk_sense *sense) {
    const double range = ((const sk_ranging *)sense->own)->range,
                 side = SK_MIN(scenario->grid_width, scenario->grid_height);
    if (scenario->boundary_mode == SK_WRAP && range > side)
        sk_reading_fail(reading, item, "range is %g, but on a torus it can be at most the shorter side, %g",
                        range, side);
}

/* Adds each image of a shape that can be in range. The shape reaches `across` and `down` from its middle. */
static void add_images(sk_planner *p, sk_rangefinders c, double across, double down) {
    const sk_space *space = &p->plan->space;
    const int most_x = !space->walls && c.range + across >= space->width / 2,
              most_y = !space->walls && c.range + down >= space->height / 2;
    for (int laps_y = -most_y; laps_y <= most_y; laps_y++)
        for (int laps_x = -most_x; laps_x <= most_x; laps_x++) {
            c.laps_x = (int16_t)laps_x;
            c.laps_y = (int16_t)laps_y;
            SK_ADD(p, SK_ON_SENSING, NULL, c);
        }
}

/* Each piece is lengthened by its margin, so that no ray slips through a joint. */
static void add_segment(sk_planner *p, sk_rangefinders c, double x1, double y1, double x2, double y2) {
    sk_segment pieces[SK_MOST_PIECES];
    c.shape = SK_RANGE_TO_SEGMENT;
    for (int i = sk_segment_cut(&p->plan->space, x1, y1, x2, y2, pieces); i--;) {
        c.x = pieces[i].x;
        c.y = pieces[i].y;
        c.half = sk_add(pieces[i].half, pieces[i].margin * sqrtf(pieces[i].per_half2), pieces[i].half);
        add_images(p, c, fabsf(c.half.x), fabsf(c.half.y));
    }
}

/* A rectangle has no side beyond a wall, nor where it goes all the way round a torus. */
static void add_rectangle(sk_planner *p, sk_rangefinders c, const sk_zone *zone) {
    const sk_space *space = &p->plan->space;
    const double across = SK_MIN(zone->width, space->width * (1 + space->walls)) / 2,
                 down = SK_MIN(zone->height, space->height * (1 + space->walls)) / 2;
    const double left = space->walls ? SK_MAX(zone->x - across, 0) : zone->x - across,
                 right = space->walls ? SK_MIN(zone->x + across, space->width) : zone->x + across,
                 top = space->walls ? SK_MAX(zone->y - down, 0) : zone->y - down,
                 bottom = space->walls ? SK_MIN(zone->y + down, space->height) : zone->y + down;
    if (space->walls ? left > 0 : zone->width < space->width) add_segment(p, c, left, top, left, bottom);
    if (space->walls ? right < space->width : zone->width < space->width)
        add_segment(p, c, right, top, right, bottom);
    if (space->walls ? top > 0 : zone->height < space->height) add_segment(p, c, left, top, right, top);
    if (space->walls ? bottom < space->height : zone->height < space->height)
        add_segment(p, c, left, bottom, right, bottom);
}

static void plan_rangefinders(sk_planner *p, const void *own) {
    const sk_scenario *world = p->scenario;
    const sk_fan fan = sk_plan_fan(p, own, gaps_between_rangefinders(own));
    sk_rangefinders c = {.cells = (int16_t)fan.cells,
                         .facing_x = (int16_t)fan.facing.x,
                         .facing_y = (int16_t)fan.facing.y,
                         .first = fan.first,
                         .step = fan.step,
                         .range = (float)((const sk_ranging *)own)->range};
    SK_ADD(p, SK_ON_SENSING, NULL, c);
    for (const sk_barrier *it = world->barriers; it < world->barriers + world->barrier_count; it++)
        if (it->kinds >> p->k & 1) add_segment(p, c, it->x1, it->y1, it->x2, it->y2);
    for (int z = 0; z < world->zone_count; z++) {
        const sk_zone *zone = &world->zones[z];
        if (!(p->plan->kinds[p->k].barred >> z & 1)) continue;
        c.shape = SK_RANGE_TO_CIRCLE;
        c.x = p->plan->zones[z].x;
        c.y = p->plan->zones[z].y;
        c.half = sk_vector_of((float)zone->radius, 0);
        if (zone->radius > 0)
            add_images(p, c, zone->radius, zone->radius);
        else
            add_rectangle(p, c, zone);
    }
}

static void describe_rangefinders(const sk_subject *it) {
    const sk_ranging *s = it->own;
    sk_prose(it->text,
             "It senses the distance to the first wall, barrier or blocked zone, divided by %g pixels and "
             "capped at 1, along %s.",
             s->range, sk_rays_of(&s->view).text);
}

static const sk_part rangefinders_part = {
    .help = "One input for each of `cells` rays, from edge to edge of the field of view: the distance to the "
            "first barrier, blocked zone or wall, over `range`, up to 1",
    .settings = &rangefinders_settings,
    .settings_size = sizeof(sk_ranging),
    .ports = rangefinders_ports,
    .bounds = sk_unit_bounds,
    .describe = describe_rangefinders,
    .plan = plan_rangefinders,
    .check = check_rangefinders};
#endif
#endif
