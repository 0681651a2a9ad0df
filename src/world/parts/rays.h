/* The sense `rays`, which reach from edge to edge of a field of view. Each keeps the largest (1 - gap /
 * sight)^2 of the discs that it meets. From inside one, the gap is 0. */
#ifdef SK_PART
SK_PART(SENSE, rays)
#else

typedef struct {
    sk_fan fan;
    sk_vector edges[2]; /* the first ray and the last; 0 where they are half a turn or more apart */
} sk_rays;

/* A vector of things as their creatures see them, with the heading as +x. */
typedef struct {
    SK_LANES_ALIGNED float x[SK_WIDTH];
    float y[SK_WIDTH], d2[SK_WIDTH];
    float radius2[SK_WIDTH]; /* negative where no ray need be tried */
} sk_discs;

/* Each input keeps its ray's least gap, where one that is negative counts as 0. Few rays meet a disc, so a
 * block's worth are tried at once. */
SK_RULE void sk_rays_meet(const sk_block *b, const sk_op *op, const sk_fan *fan, const sk_neighbour *other,
                          const sk_discs *discs) {
    /* A vector's lanes would have to gather their ranges, so there only the hits are checked. */
    if (SK_LANES == 1 && discs->d2[0] > b->range2[sk_pair_of(b, other, 0).lane]) return;
    sk_vector ray = fan->first;
    for (int first = 0; first < fan->cells; first += SK_LANES / SK_WIDTH) {
        const int rays = SK_LANES > 1 ? SK_MIN(fan->cells - first, SK_LANES / SK_WIDTH) : 1;
        SK_LANES_ALIGNED float along[SK_LANES], half_chord2[SK_LANES];
        for (int r = 0; r < rays; r++, ray = sk_turn(ray, fan->step))
            SK_EACH (i, SK_WIDTH) {
                const sk_vector to = sk_along(sk_vector_of(discs->x[i], discs->y[i]), ray);
                along[r * SK_WIDTH + i] = to.x;
                half_chord2[r * SK_WIDTH + i] = fmaf(-to.y, to.y, discs->radius2[i]);
            }
        SK_EACH_OF_WHERE (hit, rays * SK_WIDTH, (half_chord2[hit] >= 0) & (along[hit] >= 0)) {
            const int i = (int)hit % SK_WIDTH, lane = sk_pair_of(b, other, i).lane;
            float *gap = sk_input(b, op, first + (int)hit / SK_WIDTH) + lane;
            if (SK_LANES == 1 || discs->d2[i] <= b->range2[lane])
                sk_lane_least(gap, along[hit] - sqrtf(fabsf(half_chord2[hit])));
        }
    }
}

/* False only where no ray can meet the disc, however it is rounded. */
SK_RULE bool sk_rays_may_meet(const sk_rays *c, sk_vector to, float radius) {
    const float reach = fmaf(0x1p-10f, fabsf(to.x) + fabsf(to.y), radius);
    return (sk_along(to, c->edges[0]).y >= -reach) & (sk_along(to, c->edges[1]).y <= reach);
}

SK_RULE void sk_rays_clear(const sk_block *b, float *gaps, int rays) {
    if (!b->n) return;
    SK_UNROLL_ON_GPU(4)
    for (; rays; rays--, gaps += SK_VALUE_STRIDE)
        SK_EACH (i, b->n) gaps[i] = SK_FAR;
}

/* Turns the gaps into readings. From inside a disc, every ray reads 1. */
SK_RULE void sk_rays_read(const sk_block *b, float *gaps, int rays, const int *inside) {
    if (!b->n) return;
    const float *per_sight = sk_body_row(b, SK_PER_SIGHT);
    SK_LANES_ALIGNED float scale[SK_LANES] = {0}, unmet[SK_LANES] = {0};
    SK_EACH (i, b->n) {
        scale[i] = sk_pick(inside[i], 0, per_sight[i]);
        unmet[i] = sk_pick(inside[i], 2 * SK_FAR, SK_FAR);
    }
    SK_UNROLL_ON_GPU(2)
    for (; rays; rays--, gaps += SK_VALUE_STRIDE)
        SK_EACH (i, b->n) {
            const float near = sk_most(fmaf(-sk_most(gaps[i], 0), scale[i], 1), 0);
            gaps[i] = sk_pick(gaps[i] < unmet[i], near * near, 0);
        }
}

SK_RULE void sk_rays_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_rays c = SK_CONSTANTS(sk_rays, op);
    if (phase == SK_ON_REWARD) sk_fan_reward(b, op, &c.fan);
    if (phase != SK_ON_NEIGHBOURS) return;
    const int target = b->query->target;
    const bool radii_differ = sk_bodies_differ(b->tick.plan, target);
    SK_LANES_ALIGNED float radius[SK_WIDTH];
    SK_LANE_ROW(int, inside, b, 0);
    SK_EACH (i, b->n) inside[i] = 0;
    SK_EACH (i, SK_WIDTH) radius[i] = b->tick.plan->kinds[target % SK_CORPSES].body[SK_RADIUS];
    sk_rays_clear(b, sk_input(b, op, 0), c.fan.merges ? 0 : c.fan.cells);
    SK_EACH_NEIGHBOUR_BETWEEN (other, b, c.edges) {
        const sk_rays edged = SK_CONSTANTS(sk_rays, op); /* read again, to spare a GPU's registers */
        const sk_space space = b->tick.plan->space;
        sk_discs discs;
        SK_LANES_ALIGNED int comes[SK_WIDTH], overlaps[SK_WIDTH];
        for (int i = 0; radii_differ && i < SK_WIDTH; i++)
            if (other->slot[i] != SK_NONE) radius[i] = sk_parameter_of(b, target, other->slot[i], SK_RADIUS);
        SK_EACH (i, SK_WIDTH) {
            const sk_vector offset = sk_pair_offset(&space, sk_pair_of(b, other, i));
            const sk_vector to = sk_along(offset, sk_looker_of(b, edged.fan.facing, other, i).facing);
            const int there = other->slot[i] != SK_NONE;
            discs.x[i] = to.x;
            discs.y[i] = to.y;
            discs.d2[i] = sk_length2(offset.x, offset.y);
            overlaps[i] = there & (discs.d2[i] <= radius[i] * radius[i]);
            comes[i] = there & !overlaps[i] & sk_rays_may_meet(&edged, to, radius[i]);
            discs.radius2[i] = sk_pick(comes[i], radius[i] * radius[i], -1);
        }
        SK_EACH_OF_WHERE (i, SK_WIDTH, overlaps[i]) {
            const int lane = sk_pair_of(b, other, i).lane;
            sk_lane_or(inside + lane, discs.d2[i] <= b->range2[lane]);
        }
        if (sk_any(comes)) sk_rays_meet(b, op, &edged.fan, other, &discs);
    }
    SK_UNROLL_ON_GPU(1)
    for (int r = 0; c.fan.continues && r < c.fan.cells; r++) { /* they stay gaps until the last target */
        float *gap = sk_input(b, op, r);
        SK_EACH (i, b->n) gap[i] = sk_pick(inside[i], 0, gap[i]);
    }
    if (c.fan.continues) return;
    sk_rays_read(b, sk_input(b, op, 0), c.fan.cells, inside);
    sk_fan_finish(b, op, &c.fan);
}

#ifdef SK_PLANNING
static int gaps_between_rays(const sk_view *view) {
    return SK_MAX(view->cells - 1, 1);
}

static sk_ports rays_ports(const sk_kind *kind, const void *own) {
    (void)kind;
    return sk_fan_ports(own, gaps_between_rays(own), SK_BEAMS);
}

static void plan_rays(sk_planner *p, const void *own) {
    const sk_view *view = own;
    sk_rays c = {.fan = sk_plan_fan(p, view, gaps_between_rays(view))};
    if (view->angle < 180) c.edges[0] = c.edges[1] = c.fan.first;
    for (int r = 1; r < view->cells; r++) c.edges[1] = sk_turn(c.edges[1], c.fan.step);
    sk_search search = sk_plan_view(p, view);
    search.beyond_sight = sk_planner_largest(p, p->sense->kind % SK_CORPSES, SK_RADIUS);
    if (search.target >= SK_CORPSES && p->plan->persists)
        search.side_angle = 0; /* older corpses may be larger */
    SK_ADD(p, SK_ON_NEIGHBOURS, &search, c);
    if (sk_is_reward(c.fan.reward)) SK_ADD(p, SK_ON_REWARD, NULL, c);
}

static void describe_rays(const sk_subject *it) {
    const sk_view *view = it->own;
    sk_prose(it->text, "It sees %s within a range of %s pixels along %s, where a ray reads %s.", it->target,
             sk_sight_of(it).text, sk_rays_of(view).text,
             view->binary ? "1 if it meets a body and 0 if not"
                          : "(1 − distance / range)² for the first body that it meets");
}

static const sk_part rays_part = {
    .help = "One input for each of `cells` rays, from edge to edge of the field of view: (1 - distance / "
            "`vision_range`)² for the first disc of `kind` that the ray meets",
    .flags = SK_LOOKS | SK_NEEDS_KIND | SK_REWARDS | SK_NEEDS_DISC,
    .settings = &sk_view_settings,
    .settings_size = sizeof(sk_view),
    .ports = rays_ports,
    .bounds = sk_unit_bounds,
    .describe = describe_rays,
    .plan = plan_rays};
#endif
#endif
