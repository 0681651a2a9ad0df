/* A line segment as the rules see it, and the test of a move against one.
 *
 * On a torus a segment is cut into pieces of at most a quarter of the world, and no move is longer than half
 * of it. The short way from the middle of a move to the middle of a piece is then the only way by which the
 * two can touch. */
#ifndef SK_WORLD_BARRIER_H
#define SK_WORLD_BARRIER_H

#include "world/parts/numbers.h"
#include "world/plan.h"

SK_BEGIN_C

typedef struct {
    uint32_t x, y;   /* its middle */
    sk_vector half;  /* pixels from there to one end */
    float per_half2; /* 1 over the square of that length */
    float margin;    /* pixels: half its thickness, which is far more than any rounding */
} sk_segment;

enum { SK_MOST_PIECES = 4 };

/* Cuts the segment between two points, which are in pixels. Returns how many pieces it wrote. */
int sk_segment_cut(const sk_space *space, double x1, double y1, double x2, double y2,
                   sk_segment pieces[SK_MOST_PIECES]);

SK_RULE float sk_cross(sk_vector a, sk_vector b) {
    return fmaf(a.x, b.y, -a.y * b.x);
}

/* The squared distance from a point to the segment from -half to half. */
SK_RULE float sk_gap2(sk_vector point, sk_vector half, float per_half2) {
    const float along = sk_clamp(fmaf(point.x, half.x, point.y * half.y) * per_half2, 1);
    const sk_vector gap = sk_add(point, -along, half);
    return sk_length2(gap.x, gap.y);
}

SK_RULE float sk_segment_gap2(const sk_segment *segment, const sk_space *space, uint32_t x, uint32_t y) {
    return sk_gap2(sk_between(space, segment->x, segment->y, x, y), segment->half, segment->per_half2);
}

/* Whether a disc would cross or touch a segment on its way. A disc that already touches may move, but never
 * closer. */
SK_RULE bool sk_segment_stops(const sk_segment *segment, const sk_space *space, float radius, uint32_t x,
                              uint32_t y, uint32_t to_x, uint32_t to_y) {
    const float reach = radius + segment->margin;
    const float least2 = sk_least(reach * reach, sk_segment_gap2(segment, space, x, y));
    if (sk_segment_gap2(segment, space, to_x, to_y) < least2) return true;
    const uint32_t middle_x = x + (uint32_t)((int32_t)(to_x - x) / 2),
                   middle_y = y + (uint32_t)((int32_t)(to_y - y) / 2);
    const sk_vector half = sk_between(space, x, y, middle_x, middle_y),
                    middle = sk_between(space, middle_x, middle_y, segment->x, segment->y);
    const float per_half2 = 1 / sk_most(sk_length2(half.x, half.y), 0x1p-100f);
    /* The slack lets a disc that touches an end move straight away from that end. */
    if (sk_least(sk_gap2(sk_add(middle, 1, segment->half), half, per_half2),
                 sk_gap2(sk_add(middle, -1, segment->half), half, per_half2)) < 0.9f * least2)
        return true;
    const float both = fabsf(sk_cross(half, segment->half));
    return fabsf(sk_cross(middle, half)) < both && fabsf(sk_cross(middle, segment->half)) < both;
}

/* Whether a barrier that holds for kind k, which has a brain, stops a disc on the short way between two
 * places. */
SK_RULE bool sk_barriers_stop(const sk_plan *plan, int k, float radius, uint32_t x, uint32_t y, uint32_t to_x,
                              uint32_t to_y) {
    const sk_op_range ops = plan->kinds[k].ops[SK_ON_INTENDING];
    for (const sk_op *op = plan->ops + ops.first; op < plan->ops + ops.end; op++) {
        const sk_segment segment = SK_CONSTANTS(sk_segment, op);
        if (op->part == SK_PART_barriers &&
            sk_segment_stops(&segment, &plan->space, radius, x, y, to_x, to_y))
            return true;
    }
    return false;
}

SK_END_C

#endif
