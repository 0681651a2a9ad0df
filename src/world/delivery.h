/* Brings a child to life within an episode, on the host or on a device. Include it as tick.h is included. */
#ifndef SK_WORLD_DELIVERY_H
#define SK_WORLD_DELIVERY_H

#include "world/tick.h"

/* The slot is of kind k, and has the status SK_UNBORN or SK_UNBORN_HERE. Returns whether it is alive. A
 * learner still needs its weights. */
SK_RULE bool sk_deliver(const sk_plan *plan, sk_keys keys, int tick, sk_state all, int k, int slot,
                        const sk_network *network) {
    /* Without the tick in the key, all who are born in one slot would draw alike. */
    keys.placing[k] = sk_hash(keys.placing[k], (uint64_t)tick);
    sk_tick view;
    memset(&view, 0, sizeof view);
    view.plan = plan;
    view.keys = &keys;
    view.rows = view.scratch = all.x;
    view.stride = (unsigned)plan->slots;
    const sk_block b = sk_block_of(&view, k, &slot, NULL);
    return sk_begin(&b, network, true);
}

#endif
