/* Worlds that are played together, so that small ones share their vectors. They have one plan and are at one
 * tick. A slot of the group is a world's number, shifted up by `slot_bits`, plus a slot of that world. */
#ifndef SK_CPU_GROUP_H
#define SK_CPU_GROUP_H

#include "core/buffer.h"
#include "world/world.h"

enum { SK_MOST_GROUPED = 128 };

typedef struct {
    const sk_plan *plan;
    int count, slot_bits;
    int running;                       /* the worlds that have not been retired */
    sk_world *worlds[SK_MOST_GROUPED]; /* only a lone world may have births or controls */
    bool retired[SK_MOST_GROUPED];     /* the world ended before the others, and its slots are final */
} sk_group;

SK_RULE int sk_group_world(const sk_group *group, int slot) {
    return slot >> group->slot_bits;
}

/* The slot within its own world. */
SK_RULE int sk_group_own_slot(const sk_group *group, int slot) {
    return slot & (int)((1u << group->slot_bits) - 1);
}

/* The length of an array that has an element for every slot. */
SK_RULE size_t sk_group_slots(const sk_group *group) {
    return ((size_t)(group->count - 1) << group->slot_bits) + (size_t)group->plan->slots;
}

void sk_group_set(sk_group *group, sk_world *const *worlds, int count);
/* The living of kind k, in the worlds that are still running. */
int sk_group_alive(const sk_group *group, int k);

/* A batch's worlds, divided into groups. Zeroed is empty. */
typedef struct {
    int count;
    sk_world **worlds; /* group g is from starts[g] to starts[g + 1] */
    int *starts;
    sk_buffer memory;
} sk_grouping;

/* Groups the worlds that have work left, for vectors of `width` lanes and for this many threads. */
void sk_grouping_make(sk_grouping *grouping, sk_world *worlds, int count, int width, int threads);

#endif
