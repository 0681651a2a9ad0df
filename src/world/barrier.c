#include "world/barrier.h"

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
