#include "optimiser/handover.h"

#include "config/optimiser.h"

extern SK_OPTIMISER(spawn);
extern SK_OPTIMISER(replace);

bool sk_handover_knows(const sk_kind *kind) {
    const sk_optimiser *optimiser = sk_optimiser_of(kind);
    return optimiser == &sk_optimiser_replace || optimiser == &sk_optimiser_spawn;
}
