/* The sense `lidar` of EvoJAX's WaterWorld: rays that keep to the world's axes, each of which reports only
 * the first thing that it meets. See examples/waterworld.json. */
#ifdef SK_PART
SK_PART(SENSE, lidar)
#else

/* A ray's inputs. The creature's own velocity follows those of the last ray. */
enum { SK_LIDAR_WALL, SK_LIDAR_KIND, SK_LIDAR_OTHER, SK_LIDAR_VX, SK_LIDAR_VY, SK_LIDAR_READINGS };

/* While the rays are being tried, an input holds a hit: the bits of a distance, with the thing's number
 * within its kind in place of the lowest. The least hit is then the same in any order. */
enum { SK_LIDAR_MOST_THINGS = 1 << 10 };

typedef struct {
    int cells;
    int reading; /* that the target of this operation fills */
    int kinds[2];
    int is_last, scaled;
    float range;
    sk_vector step;
} sk_lidar;

SK_RULE void sk_lidar_start(const sk_block *b, const sk_op *op, const sk_lidar *c) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const float *speed = sk_body_row(b, SK_SPEED);
    const float width = space.pixel_x * 0x1p31f / c->range, height = space.pixel_y * 0x1p31f / c->range;
    sk_vector ray = {1, 0};
    for (int cell = 0; cell < c->cells; cell++, ray = sk_turn(ray, c->step)) {
        float *in = sk_input(b, op, cell * SK_LIDAR_READINGS);
        SK_EACH (i, b->n) {
            const float across = sk_range_to_wall((float)(int32_t)self.x[i] * 0x1p-31f, ray.x, width),
                        down = sk_range_to_wall((float)(int32_t)self.y[i] * 0x1p-31f, ray.y, height);
            in[i] = sk_pick(space.walls, sk_least(sk_least(across, down), 1), 1);
            in[SK_LIDAR_KIND * SK_VALUE_STRIDE + i] = in[SK_LIDAR_OTHER * SK_VALUE_STRIDE + i] = 1;
            in[SK_LIDAR_VX * SK_VALUE_STRIDE + i] = in[SK_LIDAR_VY * SK_VALUE_STRIDE + i] = 0;
        }
    }
    float *vx = sk_input(b, op, c->cells * SK_LIDAR_READINGS), *vy = vx + SK_VALUE_STRIDE;
    SK_EACH (i, b->n) vx[i] = self.vx[i] * speed[i], vy[i] = self.vy[i] * speed[i];
}

/* A ray meets a disc where it passes closest to the disc's centre. */
SK_RULE void sk_lidar_look(const sk_block *b, const sk_op *op, const sk_lidar *c) {
    const sk_space space = b->tick.plan->space;
    const sk_kind_plan *theirs = &b->tick.plan->kinds[b->query->target];
    const float radius = theirs->body[SK_RADIUS] / c->range, per_range = 1 / c->range;
    SK_EACH_NEIGHBOUR (other, b) {
        SK_LANES_ALIGNED float x[SK_WIDTH], y[SK_WIDTH];
        SK_EACH (i, SK_WIDTH) {
            const sk_vector to = sk_pair_offset(&space, sk_pair_of(b, other, i));
            x[i] = sk_pick(other->slot[i] != SK_NONE, to.x * per_range, 0);
            y[i] = sk_pick(other->slot[i] != SK_NONE, to.y * per_range, 0);
        }
        sk_vector ray = {1, 0};
        for (int cell = 0; cell < c->cells; cell++, ray = sk_turn(ray, c->step)) {
            SK_LANES_ALIGNED float along[SK_WIDTH], aside[SK_WIDTH];
            SK_EACH (i, SK_WIDTH) {
                const sk_vector to = sk_along(sk_vector_of(x[i], y[i]), ray);
                along[i] = to.x, aside[i] = fabsf(to.y);
            }
            SK_EACH_OF_WHERE (i, SK_WIDTH, (aside[i] <= radius) & (along[i] > 0) & (along[i] < 1)) {
                const uint32_t hit = (sk_bits(along[i]) & -(uint32_t)SK_LIDAR_MOST_THINGS) |
                                     (uint32_t)(sk_slot_in_world(b, other->slot[i]) - theirs->first);
                sk_lane_least(sk_input(b, op, cell * SK_LIDAR_READINGS + c->reading) +
                                  sk_pair_of(b, other, i).lane,
                              sk_from_bits(hit));
            }
        }
    }
    sk_lanes_settle();
}

/* Keeps the nearest of each ray's three readings, and looks up the velocity of what it met. */
SK_RULE void sk_lidar_finish(const sk_block *b, const sk_op *op, const sk_lidar *c) {
    for (int cell = 0; cell < c->cells; cell++) {
        float *wall = sk_input(b, op, cell * SK_LIDAR_READINGS), *kind = wall + SK_VALUE_STRIDE,
              *other = kind + SK_VALUE_STRIDE, *vx = other + SK_VALUE_STRIDE, *vy = vx + SK_VALUE_STRIDE;
        SK_EACH_WHERE (i, b, sk_least(kind[i], other[i]) < 1) {
            const bool is_other = other[i] < kind[i];
            const uint32_t hit = sk_bits(is_other ? other[i] : kind[i]);
            const float distance = sk_from_bits(hit & -(uint32_t)SK_LIDAR_MOST_THINGS);
            kind[i] = other[i] = 1;
            if (wall[i] < distance) continue;
            const sk_kind_plan *theirs = &b->tick.plan->kinds[is_other ? c->kinds[1] : c->kinds[0]];
            const int slot = b->slot[i] - sk_slot_in_world(b, b->slot[i]) + theirs->first +
                             (int)(hit % SK_LIDAR_MOST_THINGS);
            wall[i] = 1;
            (is_other ? other : kind)[i] = distance;
            vx[i] = sk_float_of(b, slot, SK_VX_ROW) * theirs->body[SK_SPEED];
            vy[i] = sk_float_of(b, slot, SK_VY_ROW) * theirs->body[SK_SPEED];
        }
    }
}

/* Puts closeness in place of each distance, and gives velocities in the creature's own top speeds. */
SK_RULE void sk_lidar_scale(const sk_block *b, const sk_op *op, const sk_lidar *c) {
    const float *speed = sk_body_row(b, SK_SPEED);
    const int rays = c->cells * SK_LIDAR_READINGS;
    SK_LANES_ALIGNED float per_speed[SK_LANES];
    SK_EACH (i, b->n) per_speed[i] = 1 / sk_most(speed[i], 0x1p-20f);
    for (int n = 0; n < rays + 2; n++) {
        float *in = sk_input(b, op, n);
        if (n < rays && n % SK_LIDAR_READINGS < SK_LIDAR_VX)
            SK_EACH (i, b->n) in[i] = 1 - in[i];
        else
            SK_EACH (i, b->n) in[i] *= per_speed[i];
    }
}

SK_RULE void sk_lidar_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_lidar c = SK_CONSTANTS(sk_lidar, op);
    if (phase == SK_ON_SENSING) sk_lidar_start(b, op, &c);
    if (phase != SK_ON_NEIGHBOURS) return;
    sk_lidar_look(b, op, &c);
    if (c.is_last) sk_lidar_finish(b, op, &c);
    if (c.is_last && c.scaled) sk_lidar_scale(b, op, &c);
}

#ifdef SK_PLANNING
#include "config/assembly.h"

typedef struct {
    int cells;
    double range;
    const char *other;
    bool scaled;
} sk_lidar_settings;

/* clang-format off */
static const sk_setting lidar_keys[] = {
    {SK_KEY(sk_lidar_settings, cells), SK_INT, "30", 1, 50, 0, "Rays, all the way round from +x toward +y", NULL},
    {SK_KEY(sk_lidar_settings, range), SK_REAL, "120", SK_SMALL, SK_BIG, 0, "How far they reach, in pixels", NULL},
    {SK_KEY(sk_lidar_settings, other), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The second kind that they meet", NULL},
    {SK_KEY(sk_lidar_settings, scaled), SK_BOOL, "false", 0, 0, 0, "Whether it gives 1 less each distance, and velocities in top speeds, so that inputs are small and mostly 0", NULL},
};
/* clang-format on */
static const sk_section lidar_section = {"The sense `lidar`", lidar_keys, SK_COUNT(lidar_keys)};

static sk_ports lidar_ports(const sk_kind *kind, const void *own) {
    (void)kind;
    return (sk_ports){.width = ((const sk_lidar_settings *)own)->cells * SK_LIDAR_READINGS + 2};
}

static void check_lidar(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                        const sk_sense *sense) {
    const char *name = ((const sk_lidar_settings *)sense->own)->other;
    const int other = name ? sk_kind_find(reading, scenario, item, "other", name) : SK_NONE;
    if (other == SK_NONE) return;
    bool fits = other != sense->kind && !sense->corpses;
    for (int k = 0; k < scenario->kind_count; k++) {
        const sk_kind *kind = &scenario->kinds[k];
        fits &= !kind->looks_like;
        if (k == other || k == sense->kind)
            fits &= !sk_kind_thinks(kind) && kind->count <= SK_LIDAR_MOST_THINGS;
    }
    if (!fits)
        sk_reading_fail(
            reading, item,
            "lidar needs two kinds with no brain, each of at most %d, in a world with no looks_like",
            SK_LIDAR_MOST_THINGS);
}

/* Targets are searched in ascending order, so the higher kind's operation is the last. */
static void plan_lidar(sk_planner *p, const void *own) {
    const sk_lidar_settings *s = own;
    sk_lidar c = {.cells = s->cells,
                  .kinds = {p->sense->kind, 0},
                  .scaled = s->scaled,
                  .range = (float)s->range,
                  .step = sk_direction((float)(1.0 / s->cells))};
    while (strcmp(p->scenario->kinds[c.kinds[1]].name, s->other) != 0) c.kinds[1]++;
    SK_ADD(p, SK_ON_SENSING, NULL, c);
    for (int n = 0; n < 2; n++) {
        const float within = c.range + sk_planner_largest(p, c.kinds[n], SK_RADIUS);
        c.reading = SK_LIDAR_KIND + n;
        c.is_last = c.kinds[n] > c.kinds[!n];
        SK_ADD(p, SK_ON_NEIGHBOURS, (&(sk_search){.target = c.kinds[n], .within = within}), c);
    }
}

static void describe_lidar(const sk_subject *it) {
    const sk_lidar_settings *s = it->own;
    sk_prose(
        it->text,
        "Along each of %d rays that reach %g pixels all round it, it senses the distance and the velocity "
        "of the first wall, %s or %s. It also senses its own velocity.",
        s->cells, s->range, it->target, sk_named(s->other).text);
}

static const sk_part lidar_part = {
    .help =
        "Five for each ray: the distance to a wall, to `kind` and to `other`, over `range`, of which only "
        "the nearest is below 1; and that thing's velocity. Then its own velocity, in pixels per tick",
    .flags = SK_LOOKS | SK_NEEDS_KIND | SK_NEEDS_DISC,
    .settings = &lidar_section,
    .settings_size = sizeof(sk_lidar_settings),
    .ports = lidar_ports,
    .describe = describe_lidar,
    .plan = plan_lidar,
    .check = check_lidar};
#endif
#endif
