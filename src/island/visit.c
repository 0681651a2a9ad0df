#include "island/visit.h"

#include "brain/layers.h"
#include "core/memory.h"
#include "island/rounds.h"

void sk_island_put_weights(const sk_island *island, int kind, sk_buffer *weights) {
    const sk_population *population = &island->populations[kind];
    const size_t each = (size_t)island->plan.kinds[kind].layers.weights * sizeof(float);
    char *row = each ? sk_buffer_grow(weights, (size_t)population->count * each) : NULL;
    for (int i = 0; each && i < population->count; i++, row += each)
        memcpy(row, sk_genome_weights(population->members[i].genome), each);
}

void sk_island_visit(sk_island *guest, const sk_island *host, const sk_config *config, int kind,
                     const float *weights) {
    sk_island_lay_out(guest, config, host->index, host->generation);
    guest->next_id = host->next_id;
    guest->carried = host->carried;
    for (int k = 0; k < guest->plan.kind_count; k++) {
        guest->halls[k] = host->halls[k];
        if (k == kind) continue;
        guest->populations[k] = host->populations[k];
        guest->learnt[k] = host->learnt[k];
    }
    const sk_population *own = &host->populations[kind];
    const sk_layers *layers = &guest->plan.kinds[kind].layers;
    sk_population *visitors = &guest->populations[kind];
    visitors->count = guest->scenario->kinds[kind].population;
    visitors->members = SK_NEW(sk_individual, visitors->count);
    for (int i = 0; i < visitors->count; i++, weights += layers->weights) {
        visitors->members[i].genome = sk_genome_copy(own->members->genome); /* for its traits */
        sk_layers_store(visitors->members[i].genome, layers, weights);
    }
}

void sk_island_end_visit(sk_island *guest, int kind) {
    sk_rounds_end(guest);
    guest->carried = NULL;
    for (int k = 0; k < guest->plan.kind_count; k++) {
        guest->halls[k] = (sk_hall){0};
        guest->learnt[k] = (sk_buffer){0};
        if (k != kind) guest->populations[k] = (sk_population){0};
    }
    sk_island_free(guest);
}
