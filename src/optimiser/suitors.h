/* The search for a mate, which the host and a device both compile. */
#ifndef SK_OPTIMISER_SUITORS_H
#define SK_OPTIMISER_SUITORS_H

#include "brain/genome.h"
#include "config/kind.h"
#include "world/world.h"

/* A creature that is ready to spawn. */
typedef struct {
    uint32_t x, y;
    int slot; /* SK_NONE once another has taken it */
    float range2, look, tolerance;
    int next; /* the number of the next in its cell, counting from 1; or 0 */
} sk_suitor;

/* Suitors by cell. A cell is at least mate_range wide. */
typedef struct {
    const sk_space *space;
    int cols, rows;
    uint32_t reach_x,
        reach_y; /* a little over the longest mate_range, in 2^-32 of the world, and at most half of it */
    int *firsts; /* (cols * rows): as a suitor's `next` */
    sk_suitor *suitors;
} sk_suitors;

/* A grid with no arrays yet, and no more cells than `count` suitors need. */
static inline sk_suitors sk_suitors_plan(const sk_space *space, double range, int count) {
    const double most = sqrt(2.0 * count);
    const sk_suitors all = {space,
                            (int)SK_MAX(SK_MIN(0.999 * space->width / range, most), 1),
                            (int)SK_MAX(SK_MIN(0.999 * space->height / range, most), 1),
                            (uint32_t)(SK_MIN(1.0001 * range / space->width + 1e-9, 0.5) * 0x1p32),
                            (uint32_t)(SK_MIN(1.0001 * range / space->height + 1e-9, 0.5) * 0x1p32),
                            NULL,
                            NULL};
    return all;
}

/* `state` starts at the kind's first slot. The genome is read only where a trait decides. */
SK_RULE sk_suitor sk_suitor_of(const sk_kind *kind, sk_state state, int slot, const sk_genome *genome) {
    const sk_spawning *spawning = &kind->spawning;
    const float range = (float)SK_OWN_SPAWNING(kind, &genome->heritage, mate_range);
    sk_suitor one = {state.x[slot], state.y[slot], slot, range * range, 0, 0, 0};
    if (!spawning->mate_trait) return one;
    one.look = (float)sk_trait_value(&kind->neat.form.traits[spawning->compared_trait],
                                     genome->heritage.traits[spawning->compared_trait]);
    one.tolerance = (float)SK_OWN_SPAWNING(kind, &genome->heritage, mate_tolerance);
    return one;
}

SK_RULE int sk_suitors_cell_along(const sk_suitors *all, uint32_t coordinate, int cells) {
    return (int)((uint64_t)coordinate * (uint64_t)cells >> (32 - all->space->walls));
}

/* Where the list of a suitor's cell begins. */
SK_RULE int *sk_suitors_list_of(const sk_suitors *all, const sk_suitor *one) {
    return &all->firsts[sk_suitors_cell_along(all, one->y, all->rows) * all->cols +
                        sk_suitors_cell_along(all, one->x, all->cols)];
}

/* The cells within reach of a coordinate, along an axis. Those beyond the last wrap, which between walls only
 * adds suitors that are too far. */
typedef struct {
    int first, end;
} sk_suitors_span;

SK_RULE sk_suitors_span sk_suitors_around(const sk_suitors *all, uint32_t coordinate, uint32_t reach,
                                          int cells) {
    const uint64_t from = (uint32_t)((coordinate << all->space->walls) - reach);
    const int first = (int)(from * (uint64_t)cells >> 32),
              last = (int)((from + 2 * (uint64_t)reach) * (uint64_t)cells >> 32);
    const sk_suitors_span span = {first, SK_MIN(last + 1, first + cells)};
    return span;
}

/* The nearest single suitor that is near and alike enough for both, or NULL. Ties go to the lowest slot.
 * Suitors choose in the order of their slots, so an earlier one that suits this one is already taken. */
SK_RULE sk_suitor *sk_suitors_choose(const sk_suitors *all, sk_suitor one) {
    const sk_suitors_span across = sk_suitors_around(all, one.x, all->reach_x, all->cols),
                          down = sk_suitors_around(all, one.y, all->reach_y, all->rows);
    float range2 = one.range2;
    sk_suitor *best = NULL;
    for (int row = down.first; row < down.end; row++)
        for (int col = across.first; col < across.end; col++) {
            const int cell = (row < all->rows ? row : row - all->rows) * all->cols +
                             (col < all->cols ? col : col - all->cols);
            for (int number = all->firsts[cell]; number; number = all->suitors[number - 1].next) {
                sk_suitor *other = &all->suitors[number - 1];
                const float d2 = sk_distance2(all->space, one.x, one.y, other->x, other->y);
                if (d2 > SK_MIN(range2, other->range2) || other->slot <= one.slot ||
                    fabsf(one.look - other->look) > SK_MIN(one.tolerance, other->tolerance) ||
                    (best && d2 == range2 && other->slot > best->slot))
                    continue;
                best = other;
                range2 = d2;
            }
        }
    return best;
}

#endif
