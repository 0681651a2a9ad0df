/* skerry.h: the neighbours of recorded places. A world's own searches are in its backend. */
#include "core/memory.h"
#include "library/calls.h"

#include <math.h>
#include <string.h>

typedef struct {
    double x, y;
} point;

typedef struct {
    int cells;
    double per_pixel;
    double period; /* pixels, or infinity between walls */
} axis;

/* One frame's points, sorted by cell. A row's cells lie together, so a search reads one stretch of each row.
 */
typedef struct {
    axis across, down;
    double spacing; /* pixels between points, were they spread evenly */
    int *starts;    /* (cells + 1) */
    point *points;
    sk_buffer memory;
} grid;

/* The caller's arguments. */
typedef struct {
    const skerry_places *from, *among;
    double width, height, radius;
    bool wraps;
    double *nearest;
    int32_t *counts;
} request;

static axis axis_of(double length, double side, int most, bool wraps) {
    const int cells = (int)SK_MAX(SK_MIN(length / side, most), 1);
    return (axis){cells, cells / length, wraps ? length : INFINITY};
}

static int cell_along(axis a, double place) {
    return (int)SK_MAX(SK_MIN(place * a.per_pixel, a.cells - 1), 0);
}

static int cell_of(const grid *g, double x, double y) {
    return cell_along(g->down, y) * g->across.cells + cell_along(g->across, x);
}

static void sort_frame(grid *g, const request *r, const double *x, const double *y, int count) {
    g->spacing = sqrt(r->width * r->height / count);
    g->across = axis_of(r->width, g->spacing / 2, 2 * count, r->wraps);
    g->down = axis_of(r->height, SK_MAX(g->spacing, r->radius), count, r->wraps);
    const size_t cells = (size_t)g->across.cells * (size_t)g->down.cells;
    g->points = sk_buffer_reuse(&g->memory, (size_t)count * sizeof(point) + (cells + 1) * sizeof(int));
    g->starts = memset(g->points + count, 0, (cells + 1) * sizeof(int));
    for (int i = 0; i < count; i++) g->starts[cell_of(g, x[i], y[i])]++;
    for (size_t cell = 0; cell < cells; cell++) g->starts[cell + 1] += g->starts[cell];
    for (int i = 0; i < count; i++) g->points[--g->starts[cell_of(g, x[i], y[i])]] = (point){x[i], y[i]};
}

/* Cells along an axis. On a torus `last` may lie beyond the end, which stands for the start again. */
typedef struct {
    int first, last;
} span;

static span span_of(axis a, double place, double reach) {
    const double low = place - reach, high = place + reach;
    if (isinf(a.period) || (low >= 0 && high < a.period))
        return (span){cell_along(a, low), cell_along(a, high)};
    const int first = cell_along(a, low < 0 ? low + a.period : low),
              last = cell_along(a, low < 0 ? high : high - a.period);
    return 2 * reach >= a.period || last >= first ? (span){0, a.cells - 1} : (span){first, last + a.cells};
}

typedef struct {
    double least2, second2; /* the two least squared distances */
    int count;
} finding;

static inline void scan(const grid *g, int first_cell, int last_cell, point at, double radius2, finding *f) {
    for (const point *p = g->points + g->starts[first_cell]; p < g->points + g->starts[last_cell + 1]; p++) {
        const double dx = fabs(p->x - at.x), dy = fabs(p->y - at.y);
        const double x = SK_MIN(dx, g->across.period - dx), y = SK_MIN(dy, g->down.period - dy);
        const double d2 = x * x + y * y, further = SK_MAX(d2, f->least2);
        f->second2 = SK_MIN(further, f->second2);
        f->least2 = SK_MIN(d2, f->least2);
        f->count += d2 <= radius2;
    }
}

/* Looks at all points within `reach`, and perhaps at others. */
static finding search(const grid *g, point at, double reach, double radius) {
    const span cols = span_of(g->across, at.x, reach), rows = span_of(g->down, at.y, reach);
    const int across = g->across.cells;
    finding f = {INFINITY, INFINITY, 0};
    for (int row = rows.first; row <= rows.last; row++) {
        const int start = (row < g->down.cells ? row : row - g->down.cells) * across;
        scan(g, start + cols.first, start + SK_MIN(cols.last, across - 1), at, radius * radius, &f);
        if (cols.last >= across) scan(g, start, start + cols.last - across, at, radius * radius, &f);
    }
    return f;
}

/* Fills in the results for row i. Where `from` is `among`, the nearest point is the row itself, so the second
 * nearest is taken. */
static void answer(const grid *g, const request *r, int64_t i) {
    const bool is_among = r->from == r->among;
    for (double reach = 1.000001 * SK_MAX(r->radius, g->spacing);; reach *= 2) {
        const finding f = search(g, (point){r->from->x[i], r->from->y[i]}, reach, r->radius);
        const double nearest = sqrt(is_among ? f.second2 : f.least2);
        r->nearest[i] = isinf(nearest) ? NAN : nearest;
        r->counts[i] = f.count - is_among;
        if (nearest < reach || reach > r->width + r->height) return;
    }
}

static bool check_places(const request *r, const skerry_places *places, sk_error *error) {
    for (int64_t i = 0; i < places->rows; i++) {
        const double x = places->x[i], y = places->y[i];
        if (!(x >= 0 && x <= r->width && y >= 0 && y <= r->height))
            return sk_fail(error, SK_BAD_INPUT, "the place %g, %g is not within the world", x, y);
        if (i && places->ticks[i] < places->ticks[i - 1])
            return sk_fail(error, SK_BAD_INPUT, "places must be in the order of their ticks");
    }
    return true;
}

static void find_neighbours(void *argument, sk_error *error) {
    const request *r = argument;
    const skerry_places *from = r->from, *among = r->among;
    if (!(r->width > 0 && r->height > 0 && isnormal(r->width * r->height) && r->radius >= 0))
        sk_fail(error, SK_BAD_INPUT, "width and height must be finite and above 0, and radius at least 0");
    if (error->count || !check_places(r, from, error) || !check_places(r, among, error)) return;
    grid g = {0};
    for (int64_t i = 0, first = 0, end = 0; i < from->rows; i++) {
        if (!i || from->ticks[i] != from->ticks[i - 1]) {
            for (first = end; first < among->rows && among->ticks[first] < from->ticks[i];) first++;
            for (end = first; end < among->rows && among->ticks[end] == from->ticks[i];) end++;
            if (end > first) sort_frame(&g, r, among->x + first, among->y + first, (int)(end - first));
        }
        r->nearest[i] = NAN;
        r->counts[i] = 0;
        if (end > first) answer(&g, r, i);
    }
    sk_buffer_free(&g.memory);
}

skerry_status skerry_neighbours(const skerry_places *from, const skerry_places *among, double width,
                                double height, int wraps, double radius, double *nearest, int32_t *counts) {
    return sk_call_concurrent(find_neighbours,
                              &(request){from, among, width, height, radius, wraps, nearest, counts});
}
