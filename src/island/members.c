/* Which member had which slot, and how each fared. */
#include "brain/layers.h"
#include "core/memory.h"
#include "island/deal.h"
#include "island/rounds.h"

int sk_island_seated(const sk_island *island, int k) {
    if (island->rounds) return island->rounds->kinds[k].held;
    const int members = island->populations[k].count;
    return members && island->scenario->deals ? island->plan.kinds[k].count : members;
}

int sk_island_holder(const sk_island *island, int k, int slot) {
    if (slot >= sk_island_seated(island, k)) return SK_NONE;
    return island->rounds ? island->rounds->kinds[k].holders[slot] : slot;
}

int sk_island_slot(const sk_island *island, int k, int seat) {
    if (!island->rounds) return seat;
    const int slot = sk_rounds_lifetimes(island->rounds, k)[seat].slot;
    return island->rounds->kinds[k].holders[slot] == seat ? slot : SK_NONE;
}

const sk_individual *sk_island_member(const sk_island *island, int world, int k, int slot) {
    const size_t creature = (size_t)world * (size_t)island->plan.creatures +
                            (size_t)(island->plan.kinds[k].first_creature + slot);
    const int holder = sk_island_holder(island, k, slot);
    if (holder == SK_NONE) return NULL;
    return &island->populations[k].members[island->scenario->deals ? island->cast[creature] : holder];
}

void sk_island_keep_learnt(const sk_island *island, int k, int seat, const sk_world *world,
                           sk_weight_source weights) {
    const sk_kind_plan *kind = &island->plan.kinds[k];
    if (!kind->learns) return;
    const int slot = kind->first + sk_island_slot(island, k, seat);
    if (weights.fetch) weights.fetch(weights.context, slot);
    sk_layers_store(island->populations[k].members[seat].genome, &kind->layers,
                    sk_weights_of(kind, world->state, slot), kind->count);
}

static void measure_kind(sk_island *island, int k, const sk_world *worlds, int threads) {
    const sk_kind_plan *kind = &island->plan.kinds[k];
    const sk_population *population = &island->populations[k];
    const size_t count = (size_t)population->count;
    sk_results *results = &island->results[k];
    const size_t each = (size_t)island->plan.measures * sizeof(float);
    results->measures = sk_resize(results->measures, count, each);
    results->deaths = sk_resize(results->deaths, count, 1);
    results->links = sk_resize(results->links, count, sizeof(int));
    if (island->rounds) {
        const sk_lifetime *lives = sk_rounds_lifetimes(island->rounds, k);
        for (size_t i = 0; i < count; i++) results->deaths[i] = lives[i].death;
        if (count) memcpy(results->measures, island->rounds->kinds[k].measures.data, count * each);
    } else if (island->scenario->deals) {
        sk_deal_measures(island, k, worlds);
    } else {
        memcpy(results->measures, worlds->measures + (ptrdiff_t)kind->first_creature * island->plan.measures,
               count * each);
        memcpy(results->deaths, worlds->deaths + kind->first_creature, count);
    }
#pragma omp parallel for num_threads(threads) if (threads > 1 && population->count >= SK_WORTH_THREADS)
    for (int i = 0; i < population->count; i++) {
        const sk_genome *genome = population->members[i].genome;
        if (!kind->layers.count) sk_population_prefetch(population, i);
        results->links[i] = kind->layers.count ? kind->layers.weights : sk_genome_enabled_links(genome);
    }
}

void sk_island_measure(sk_island *island, const sk_world *worlds, int threads) {
    if (island->rounds) sk_rounds_measure(island, worlds);
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->plan.kinds[k].thinks) measure_kind(island, k, worlds, threads);
}
