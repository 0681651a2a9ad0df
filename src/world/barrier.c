#include "world/barrier.h"

#include "world/parts/numbers.h"

int sk_segment_cut(const sk_space *space, double x1, double y1, double x2, double y2,
                   sk_segment pieces[SK_MOST_PIECES]) {
    const double share = SK_MAX(fabs(x2 - x1) / space->width, fabs(y2 - y1) / space->height);
    const int count = space->walls ? 1 : SK_MIN((int)(share * SK_MOST_PIECES) + 1, SK_MOST_PIECES);
    const double dx = (x2 - x1) / count, dy = (y2 - y1) / count;
    for (int i = 0; i < count; i++)
        pieces[i] = (sk_segment){sk_space_coordinate(space, (x1 + dx * (i + 0.5)) / space->width),
                                 sk_space_coordinate(space, (y1 + dy * (i + 0.5)) / space->height),
                                 {(float)(dx / 2), (float)(dy / 2)},
                                 (float)(4 / SK_MAX(dx * dx + dy * dy, 0x1p-60)),
                                 (float)(0x1p-18 * SK_MAX(space->width, space->height))};
    return count;
}

bool sk_barriers_stop(const sk_plan *plan, int k, float radius, uint32_t x, uint32_t y, uint32_t to_x,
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
