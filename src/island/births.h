/* Who is born to a kind that persists, and where. */
#ifndef SK_ISLAND_BIRTHS_H
#define SK_ISLAND_BIRTHS_H

#include "island/island.h"

typedef struct {
    sk_individual child; /* owns its genome */
    bool placed;         /* at x and y; otherwise it appears anywhere */
    uint32_t x, y;
    float energy; /* that its parent gave it, or 0 for the kind's initial_energy */
} sk_birth;

/* A world in the midst of its generation. */
typedef struct {
    sk_world *world;
    sk_weight_source weights;
} sk_birth_round;

/* Both append an sk_birth for each child, and charge the parents that spawn.
 * Between generations: the population is ranked, and `state` starts at the kind's first slot. */
void sk_births_list(sk_island *island, sk_state state, const sk_breeding *breeding, sk_buffer *births);
/* Within one: parents are ranked by the config's fitness so far, and a kind that has died out stays so. */
void sk_births_list_in_round(sk_island *island, int kind, const sk_birth_round *round, sk_buffer *births);

static inline void sk_birth_place(const sk_birth *birth, sk_state state, int slot) {
    state.status[slot] = birth->placed ? SK_UNBORN_HERE : SK_UNBORN;
    state.x[slot] = birth->x;
    state.y[slot] = birth->y;
    state.earned[slot] = birth->energy;
}

#endif
