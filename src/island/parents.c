#include "island/parents.h"

#include "island/traveller.h"

void sk_island_list_parents(const sk_island *island, sk_buffer *ids) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_population *population = &island->populations[k];
        for (int i = 0; i < population->count; i++) {
            const sk_individual *member = &population->members[i];
            const int64_t id = member->born < island->generation ? member->id : member->parent_a;
            SK_PUT(ids, id);
        }
        const sk_niches *niches = &island->kept[k].niches;
        for (int n = 0; n < sk_niches_count(niches); n++)
            if (sk_niches_nth(niches, n)->elite.genome) SK_PUT(ids, sk_niches_nth(niches, n)->elite.id);
    }
    SK_EACH_TRAVELLER (one, &island->incoming)
        if (one->field_count) SK_PUT(ids, one->id);
    sk_outbox_list(&island->outbox, ids);
}
