#include "world/births.h"

#include "core/parallel.h"
#include "world/all_pairs.h"
#include "world/compile.h"
#include "world/delivery.h"

void sk_births_restart(const sk_setup *setup) {
    sk_births *births = setup->births;
    if (!births) return;
    births->last_tick = 0;
    births->changed.size = 0;
    births->restart(births);
}

void sk_births_hold_round(sk_world *world, sk_slot_source source) {
    sk_births *births = world->setup.births;
    births->last_tick = world->status.tick;
    births->changed.size = 0;
    births->hold_round(births, world, source);
}

static void hold_if_due(void *context, int w) {
    sk_world *world = (sk_world *)context + w;
    if (sk_births_are_due(world)) sk_births_hold_round(world, (sk_slot_source){0});
}

void sk_births_hold_rounds(sk_world *worlds, int count, int threads) {
    for (int w = 0; w < count; w++)
        if (sk_births_call_back(&worlds[w])) threads = 1;
    sk_parallel_for(count, threads, hold_if_due, worlds);
}

void sk_births_deliver(sk_world *world, int slot) {
    const sk_plan *plan = world->setup.plan;
    const int k = sk_plan_kind_of(plan, slot);
    const sk_kind_plan *kind = &plan->kinds[k];
    const sk_genome *genome = sk_genome_in(&world->setup, kind, slot);
    sk_bare_network room = {0};
    world->status.count[k][SK_ALIVE] += sk_deliver(plan, world->setup.keys, world->status.tick, world->state,
                                                   k, slot, sk_compile_bare(plan, kind, genome, &room));
    sk_begin_weights(kind, genome, world->state, slot);
    SK_PUT(&world->setup.births->changed, ((sk_changed_slot){slot, true}));
}
