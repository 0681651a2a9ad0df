#include "optimiser/mates.h"

#include "core/memory.h"

typedef struct {
    uint32_t x, y;
    int slot; /* SK_NONE once it has a mate */
    float look, tolerance;
} suitor;

/* Suitors by cell. A cell is at least mate_range wide, and there are no more cells than suitors need. */
typedef struct {
    const sk_space *space;
    int cols, rows;
    int *ends; /* (cols * rows + 1): where each cell's suitors begin, and then their count */
    suitor *suitors;
} grid;

static int cells_along(double side, double range, int count) {
    return (int)SK_MAX(SK_MIN(0.999 * side / range, sqrt(2.0 * count)), 1);
}

static int cell_along(const grid *g, uint32_t coordinate, int cells) {
    return (int)((uint64_t)coordinate * (uint64_t)cells >> (32 - g->space->walls));
}

static int cell_of(const grid *g, uint32_t x, uint32_t y) {
    return cell_along(g, y, g->rows) * g->cols + cell_along(g, x, g->cols);
}

static suitor suitor_in(const sk_birth_round *round, int slot) {
    const sk_spawning *spawning = &round->kind->spawning;
    suitor one = {round->state.x[slot], round->state.y[slot], slot, 0, 0};
    if (!spawning->mate_trait) return one;
    const sk_heritage *heritage = &round->population->members[round->holders[slot]].genome->heritage;
    one.look = (float)sk_trait_value(&round->kind->neat.form.traits[spawning->compared_trait],
                                     heritage->traits[spawning->compared_trait]);
    one.tolerance = (float)spawning->mate_tolerance;
    return one;
}

/* places: (count), which gets each ready creature's place among the grid's suitors. */
static grid sort_suitors(const sk_birth_round *round, const int *ready, int count, int *places) {
    const sk_space *space = &round->plan->space;
    const double range = round->kind->spawning.mate_range;
    grid g = {space, cells_along(space->width, range, count), cells_along(space->height, range, count), NULL,
              sk_resize(NULL, (size_t)count, sizeof(suitor))};
    g.ends = SK_NEW(int, g.cols *g.rows + 1);
    for (int i = 0; i < count; i++)
        g.ends[places[i] = cell_of(&g, round->state.x[ready[i]], round->state.y[ready[i]])]++;
    for (int cell = 0; cell < g.cols * g.rows; cell++) g.ends[cell + 1] += g.ends[cell];
    for (int i = count; i--;) g.suitors[places[i] = --g.ends[places[i]]] = suitor_in(round, ready[i]);
    return g;
}

/* The cells beside one, along an axis. They wrap, which between walls only adds suitors that are too far. */
static int nearby(int cell, int step, int cells) {
    cell += step;
    return cell < 0 ? cells - 1 : cell < cells ? cell : 0;
}

static suitor *choose(const grid *g, const suitor *one, float range2) {
    const int col = cell_along(g, one->x, g->cols), row = cell_along(g, one->y, g->rows);
    suitor *best = NULL;
    for (int down = -1; down < SK_MIN(g->rows - 1, 2); down++)
        for (int across = -1; across < SK_MIN(g->cols - 1, 2); across++) {
            const int cell = nearby(row, down, g->rows) * g->cols + nearby(col, across, g->cols);
            for (suitor *other = g->suitors + g->ends[cell]; other < g->suitors + g->ends[cell + 1];
                 other++) {
                const float d2 = sk_distance2(g->space, one->x, one->y, other->x, other->y);
                if (d2 > range2 || other->slot == SK_NONE || other == one ||
                    fabsf(one->look - other->look) > SK_MIN(one->tolerance, other->tolerance) ||
                    (best && d2 == range2 && other->slot > best->slot))
                    continue;
                best = other;
                range2 = d2;
            }
        }
    return best;
}

int sk_mates_pair(const sk_birth_round *round, const int *ready, int count, sk_couple *couples) {
    if (count < 2) return 0;
    const float range = (float)round->kind->spawning.mate_range;
    int *places = sk_resize(NULL, (size_t)count, sizeof *places), paired = 0;
    const grid g = sort_suitors(round, ready, count, places);
    for (int i = 0; i < count; i++) {
        suitor *one = &g.suitors[places[i]],
               *mate = one->slot != SK_NONE ? choose(&g, one, range * range) : NULL;
        if (!mate) continue;
        couples[paired++] = (sk_couple){one->slot, mate->slot};
        one->slot = mate->slot = SK_NONE;
    }
    free(places);
    free(g.ends);
    free(g.suitors);
    return paired;
}
