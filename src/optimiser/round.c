#include "optimiser/round.h"

/* Slots are tested this many at a time, since a large world has long stretches with no free slot. */
enum { STRETCH = 64 };

static int free_in_stretch(const sk_birth_round *round, int first) {
    const int *status = round->state.status + first,
              *remains = sk_state_ints(round->state, round->plan->remains_row) + first;
    int count = 0;
#pragma omp simd reduction(+ : count)
    for (int i = 0; i < STRETCH; i++) count += (status[i] != SK_ALIVE) & !remains[i];
    return count;
}

int sk_round_next_free(const sk_birth_round *round, int slot) {
    for (;; slot++) {
        while (slot % STRETCH == 0 && slot + STRETCH <= round->slots && !free_in_stretch(round, slot))
            slot += STRETCH;
        if (sk_round_is_free(round, slot)) return slot;
    }
}

/* Counts down from the last slot, since most free slots are near the end. */
int sk_round_room(const sk_birth_round *round, int enough) {
    int count = -round->kept_free, left = round->slots;
    for (; left >= STRETCH && count < enough; left -= STRETCH)
        count += free_in_stretch(round, left - STRETCH);
    while (left-- && count < enough) count += sk_round_is_free(round, left);
    return SK_MAX(SK_MIN(count, enough), 0);
}
