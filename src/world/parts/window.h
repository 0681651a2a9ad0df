/* The sense `window`: a square of cells around a creature, row by row from the least y. It shows a map's
 * levels, or where the things of a kind are. */
#ifdef SK_PART
SK_PART(SENSE, window)
#else

typedef struct {
    int map; /* SK_NONE for things */
    int cells, steers;
    float beyond, aspect; /* of a map: what lies beyond a wall, and a cell's width over its height */
    float per_cell;       /* of things: cells in a pixel */
    sk_facing facing;     /* of things, for a kind that steers */
} sk_window_sense;

SK_RULE float sk_window_level(const sk_block *b, const sk_window_sense *c, const float *levels, int col,
                              int row) {
    const sk_map_plan *map = &b->tick.plan->maps[c->map];
    if ((unsigned)col >= (unsigned)map->cols || (unsigned)row >= (unsigned)map->rows) {
        if (b->tick.plan->space.walls) return c->beyond;
        col %= map->cols, row %= map->rows;
        col += col < 0 ? map->cols : 0, row += row < 0 ? map->rows : 0;
    }
    return sk_least(levels[row * map->cols + col], 1);
}

/* Fills lane i's window of a map. If the creature steers, the window turns about the middle of its cell. */
SK_RULE void sk_window_read(const sk_block *b, const sk_op *op, const sk_window_sense *c, ptrdiff_t i) {
    const sk_map_plan *map = &b->tick.plan->maps[c->map];
    const int walls = b->tick.plan->space.walls, half = c->cells / 2;
    const int col = sk_map_along(sk_self(b).x[i], walls, map->cols),
              row = sk_map_along(sk_self(b).y[i], walls, map->rows);
    const float *levels = sk_levels_for(b, map, i);
    const sk_vector way =
        c->steers ? sk_direction(sk_field_floats(b, b->tick.plan->heading_row)[i]) : sk_vector_of(1, 0);
    const float across = -way.y / c->aspect, down = way.y * c->aspect;
    float *input = sk_input(b, op, 0) + i;
    SK_UNROLL_ON_GPU(1)
    for (int y = -half; y <= half; y++) {
        SK_UNROLL_ON_GPU(1)
        for (int x = -half; x <= half; x++, input += SK_VALUE_STRIDE) {
            const int dx = c->steers ? (int)sk_round(fmaf((float)x, way.x, (float)y * across)) : x,
                      dy = c->steers ? (int)sk_round(fmaf((float)x, down, (float)y * way.x)) : y;
            *input = sk_window_level(b, c, levels, col + dx, row + dy);
        }
    }
}

#if SK_WIDTH > 1
/* The same for all lanes whose windows lie within the map, by loading four cells of each at once. Returns a
 * bit for each living lane that this leaves. */
SK_RULE uint64_t sk_window_read_inner(const sk_block *b, const sk_op *op, const sk_window_sense *c) {
    const sk_map_plan *map = &b->tick.plan->maps[c->map];
    const sk_state self = sk_self(b);
    const int walls = b->tick.plan->space.walls, cells = c->cells, cols = map->cols, rows = map->rows;
    if (c->steers || cells < 4 || cells > SK_MIN(cols, rows))
        return SK_LANES_WHERE(i, b->n, sk_is_alive(self, i));
    SK_LANES_ALIGNED int corner[SK_LANES], is_outer[SK_LANES];
    SK_EACH (i, b->n) {
        const int col = sk_map_along(self.x[i], walls, cols) - cells / 2,
                  row = sk_map_along(self.y[i], walls, rows) - cells / 2;
        const int inner = (col >= 0) & (col + cells <= cols) & (row >= 0) & (row + cells <= rows);
        corner[i] = (row * cols + col) & -inner;
        is_outer[i] = sk_is_alive(self, i) & !inner;
    }
    const sk_ints one = sk_splat((int)sk_bits(1));
    for (int lane = 0; lane < b->n; lane += SK_WIDTH) {
        const float *corners[SK_WIDTH];
        for (int i = 0; i < SK_WIDTH; i++) corners[i] = sk_levels_for(b, map, lane + i) + corner[lane + i];
        for (int y = 0; y < cells; y++)
            for (int from = 0; from < cells; from += 4) {
                const int x = SK_MIN(from, cells - 4);
                sk_floats four[4];
                sk_gather_fours(corners, y * cols + x, four);
                SK_UNROLL
                for (int n = 0; n < 4; n++)
                    sk_store(sk_input(b, op, y * cells + x + n) + lane, sk_min((sk_ints)four[n], one));
            }
    }
    return sk_nonzero(is_outer, b->n);
}
#endif

/* Sets the cells that hold a thing to 1. */
SK_RULE void sk_window_look(const sk_block *b, const sk_op *op, const sk_window_sense *c) {
    const sk_space space = b->tick.plan->space;
    const float cells = (float)c->cells;
    int *inputs = (int *)sk_input(b, op, 0);
    SK_EACH_NEIGHBOUR (other, b) {
        SK_LANES_ALIGNED float x[SK_WIDTH], y[SK_WIDTH];
        SK_LANES_ALIGNED int place[SK_WIDTH], inside[SK_WIDTH];
        SK_EACH (i, SK_WIDTH) {
            const sk_vector to = sk_pair_offset(&space, sk_pair_of(b, other, i));
            x[i] = to.x, y[i] = to.y;
        }
        if (c->steers)
            SK_EACH (i, SK_WIDTH) {
                const sk_vector to =
                    sk_along(sk_vector_of(x[i], y[i]), sk_looker_of(b, c->facing, other, i).facing);
                x[i] = to.x, y[i] = to.y;
            }
        SK_EACH (i, SK_WIDTH) {
            const sk_pair pair = sk_pair_of(b, other, i);
            const float col = fmaf(x[i], c->per_cell, cells / 2), row = fmaf(y[i], c->per_cell, cells / 2);
            inside[i] = (pair.slot != SK_NONE) & (col >= 0) & (col < cells) & (row >= 0) & (row < cells);
            place[i] = ((int)sk_pick(inside[i], row, 0) * c->cells + (int)sk_pick(inside[i], col, 0)) *
                           SK_VALUE_STRIDE +
                       pair.lane;
        }
        for (int i = 0; i < SK_WIDTH; i++) sk_lane_or(inputs + place[i], (int)sk_bits(1) & -inside[i]);
    }
    sk_lanes_settle();
}

SK_RULE void sk_window_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_window_sense c = SK_CONSTANTS(sk_window_sense, op);
    if (phase == SK_ON_NEIGHBOURS) sk_window_look(b, op, &c);
    if (phase != SK_ON_SENSING) return;
    if (c.map == SK_NONE) {
        SK_UNROLL_ON_GPU(1)
        for (int cell = 0; cell < c.cells * c.cells; cell++)
            SK_EACH (i, b->n) sk_input(b, op, cell)[i] = 0;
        return;
    }
#if SK_WIDTH > 1
    SK_EACH_BIT (i, sk_window_read_inner(b, op, &c)) sk_window_read(b, op, &c, i);
#else
    sk_window_read(b, op, &c, 0);
#endif
}

#ifdef SK_PLANNING
typedef struct {
    int cells;
    double cell_size, beyond;
} sk_framing;

/* clang-format off */
static const sk_setting window_keys[] = {
    {SK_KEY(sk_framing, cells), SK_INT, "5", 1, 31, 0, "Cells along each side: an odd number", NULL},
    {SK_KEY(sk_framing, cell_size), SK_REAL, "0", 0, SK_BIG, 0, "With `kind`: a cell's side in pixels; 0 makes the window twice as wide as `vision_range`", NULL},
    {SK_KEY(sk_framing, beyond), SK_REAL, "0", -1, 1, 0, "With `map`: what a cell beyond a wall reads", NULL},
};
/* clang-format on */
static const sk_section window_settings = {"The sense `window`", window_keys, SK_COUNT(window_keys)};

static sk_ports window_ports(const sk_kind *kind, const void *own) {
    const sk_framing *s = own;
    (void)kind;
    return (sk_ports){.width = s->cells * s->cells};
}

static void check_window(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                         const sk_sense *sense) {
    const sk_framing *s = (const sk_framing *)sense->own;
    (void)scenario;
    if (s->cells % 2 == 0)
        sk_reading_fail(reading, item, "cells is %d, but must be odd, so that the window has a middle",
                        s->cells);
    if (sense->map_name && s->cell_size > 0)
        sk_reading_fail(reading, item,
                        "cell_size goes only with a kind: a window of a map has the map's cells");
    if (sense->kind_name && s->beyond != 0) sk_reading_fail(reading, item, "beyond goes only with a map");
}

static double window_cell_size(const sk_kind *kind, const sk_framing *s) {
    return SK_MAX(s->cell_size > 0 ? s->cell_size : 2 * kind->life.vision_range / s->cells, SK_SMALL);
}

static void plan_window_of_things(sk_planner *p, const sk_framing *s, sk_window_sense c) {
    const double size = window_cell_size(p->kind, s);
    c.per_cell = (float)(1 / size);
    if (c.steers) c.facing = sk_plan_facing(p);
    const sk_search search = {
        .target = p->sense->kind, .within = (float)(0.71 * size * s->cells), .facing = c.facing};
    if (!p->merges) SK_ADD(p, SK_ON_SENSING, NULL, c);
    SK_ADD(p, SK_ON_NEIGHBOURS, &search, c);
}

static void plan_window(sk_planner *p, const void *own) {
    const sk_framing *s = own;
    sk_window_sense c = {.map = sk_map_named(p->scenario, p->sense->map_name),
                         .cells = s->cells,
                         .steers = sk_motion_part(p->kind)->flags & SK_STEERS,
                         .beyond = (float)s->beyond};
    if (!p->sense->map_name) {
        plan_window_of_things(p, s, c);
    } else if (c.map == SK_NONE) { /* a tournament has brought the sense to another world */
        sk_planner_silence(p, 0, s->cells * s->cells);
    } else {
        const sk_map_plan *map = &p->plan->maps[c.map];
        const double aspect = p->plan->space.width / map->cols / (p->plan->space.height / map->rows);
        c.aspect = (float)SK_MIN(SK_MAX(aspect, 1e-4), 1e4);
        SK_ADD(p, SK_ON_SENSING, NULL, c);
    }
}

static sk_bounds window_bounds(const void *own) {
    return (sk_bounds){fminf((float)((const sk_framing *)own)->beyond, 0), 1};
}

static void describe_window(const sk_subject *it) {
    const sk_framing *s = it->own;
    sk_prose(it->text, "It sees %s%s in a window of %d × %d cells around it%s.",
             it->reads_map ? "the map " : "", it->target, s->cells, s->cells,
             sk_motion_part(it->kind)->flags & SK_STEERS ? ", which turns with its heading" : "");
    if (!it->reads_map)
        sk_prose(it->text, "A cell is %s wide, and reads 1 if it holds any.",
                 sk_counted(window_cell_size(it->kind, s), "pixel").text);
    else if (it->world->boundary_mode == SK_CLAMP)
        sk_prose(it->text, "A cell reads its level, capped at 1, or %g if it lies beyond a wall.", s->beyond);
    else
        sk_prose(it->text, "A cell reads its level, capped at 1.");
}

static const sk_part window_part = {
    .help =
        "A square of `cells` × `cells` inputs around the creature, row by row. A cell reads the level of "
        "`map`, up to 1, or reads 1 if it holds a thing of `kind`. The heading is +x if the creature steers",
    .flags = SK_LOOKS | SK_READS_MAP,
    .settings = &window_settings,
    .settings_size = sizeof(sk_framing),
    .ports = window_ports,
    .bounds = window_bounds,
    .describe = describe_window,
    .plan = plan_window,
    .check = check_window};
#endif
#endif
