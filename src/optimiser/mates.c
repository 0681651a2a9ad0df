#include "optimiser/mates.h"

#include "core/clones.h"
#include "core/memory.h"
#include "optimiser/suitors.h"

SK_ALSO_WITH_FMA static sk_suitor *choose(const sk_suitors *all, const sk_suitor *one) {
    return sk_suitors_choose(all, *one);
}

int sk_mates_pair(const sk_birth_round *round, const int *ready, int count, sk_couple *couples) {
    if (count < 2) return 0;
    sk_suitors all = sk_suitors_plan(&round->plan->space, round->kind->spawning.mate_range, count);
    all.firsts = SK_NEW(int, (size_t)all.cols *(size_t)all.rows);
    all.suitors = sk_resize(NULL, (size_t)count, sizeof(sk_suitor));
    for (int i = count; i--;) {
        sk_suitor *one = &all.suitors[i];
        *one = sk_suitor_of(round->kind, round->state, ready[i],
                            round->population->members[round->holders[ready[i]]].genome);
        int *list = sk_suitors_list_of(&all, one);
        one->next = *list;
        *list = i + 1;
    }
    int paired = 0;
    for (const sk_suitor *one = all.suitors; one < all.suitors + count; one++) {
        int *list = sk_suitors_list_of(&all, one);
        *list = one->next; /* no later suitor chooses it */
        sk_suitor *mate = one->slot != SK_NONE ? choose(&all, one) : NULL;
        if (!mate) continue;
        couples[paired++] = (sk_couple){one->slot, mate->slot};
        mate->slot = SK_NONE;
    }
    free(all.firsts);
    free(all.suitors);
    return paired;
}
