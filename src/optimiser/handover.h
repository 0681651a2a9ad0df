/* How a device holds a world's rounds of births by itself. It is told which member holds each slot, and makes
 * children by the rules that the host uses (spawning.h, suitors.h, evolve/variation.h, world/delivery.h). The
 * host takes them in afterwards, in the order of their births, and only then gives them their ancestry. */
#ifndef SK_OPTIMISER_HANDOVER_H
#define SK_OPTIMISER_HANDOVER_H

#include "evolve/child.h"
#include "evolve/fitness.h"
#include "world/births.h"

/* One kind in one world, as it now is. Only `kind` is set unless the kind persists. */
typedef struct {
    const sk_kind *kind;
    sk_breeding breeding;
    const sk_population *population;
    const int *holders; /* (held): the latest member in each slot, or SK_NONE */
    int held, kept_free;
    sk_food_rows foods;
} sk_brood_view;

/* Slots are counted from the kind's first. */
typedef struct {
    int k, slot;
    int member;        /* whose random stream it used */
    int fitter, other; /* its parents' slots, which may be the same; SK_NONE for a founder */
} sk_birth_note;

/* Whether a device can run the kind's optimiser. It cannot run those from outside the tree. */
bool sk_handover_knows(const sk_kind *kind);

struct sk_handover {
    sk_brood_view (*view)(sk_births *births, int k);
    /* alive: (kinds), before the round. */
    void (*take_round)(sk_births *births, int tick, const int *alive);
    /* Takes in a child of the latest round, and copies its genome. In `world`, the child's slot must be as
     * its last creature left it. */
    void (*take_child)(sk_births *births, const sk_world *world, sk_birth_note note, const sk_genome *genome);
};

#endif
