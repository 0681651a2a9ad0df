#include "island/deal.h"

#include "core/memory.h"
#include "core/random.h"

static size_t first_of(const sk_island *island, int world, int k) {
    return (size_t)world * (size_t)island->plan.creatures + (size_t)island->plan.kinds[k].first_creature;
}

/* As from a deck of cards, which is shuffled again when it runs out, and for each episode. */
static void deal_kind(sk_island *island, int k) {
    const sk_scenario *scenario = island->scenario;
    const sk_kind *kind = &scenario->kinds[k];
    const sk_hall *hall = &island->halls[k];
    sk_rng rng = sk_rng_make(sk_random_key(island->config->seed, island->index, k, SK_FOR_DEALING, 0),
                             island->generation, 0);
    int *deck = SK_NEW(int, kind->population), left = 0;
    for (int i = 0; i < kind->population; i++) deck[i] = i;
    for (int w = 0; w < scenario->worlds; w++) {
        const bool from_hall = sk_island_plays_hall(island, w, k);
        if (w % (scenario->worlds / scenario->episodes) == 0) left = 0;
        for (int first = 0; first < kind->count; first += kind->team) {
            if (!left) left = kind->population;
            const int drawn = sk_rng_below(&rng, left--), member = deck[drawn];
            deck[drawn] = deck[left];
            deck[left] = member;
            const sk_network *network = from_hall ? hall->networks[sk_rng_below(&rng, hall->count)]
                                                  : island->networks[island->first_member[k] + member];
            for (int seat = first; seat < SK_MIN(first + kind->team, kind->count); seat++) {
                island->cast[first_of(island, w, k) + (size_t)seat] = member;
                island->dealt[first_of(island, w, k) + (size_t)seat] = network;
            }
        }
    }
    free(deck);
}

void sk_deal_genomes(sk_island *island) {
    const size_t creatures = (size_t)island->scenario->worlds * (size_t)island->plan.creatures;
    if (!island->cast) {
        island->cast = SK_NEW(int, creatures);
        island->dealt = SK_NEW(const sk_network *, creatures);
    }
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->plan.kinds[k].thinks) deal_kind(island, k);
}

/* Gives each member the mean of measure m over its creatures, and the death of the first of them. */
static void deal_measure(sk_island *island, int k, int m, const sk_world *worlds) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const ptrdiff_t first_creature = island->plan.kinds[k].first_creature, stride = island->plan.measures;
    sk_mean *means = SK_NEW(sk_mean, kind->population);
    for (int w = 0; w < island->scenario->worlds; w++) {
        if (sk_island_plays_hall(island, w, k)) continue;
        const float *own = worlds[w].measures + first_creature * stride + m;
        const int *cast = island->cast + first_of(island, w, k);
        sk_mean all = {0};
        for (int seat = 0; kind->credit == SK_CREDIT_GROUP && seat < kind->count; seat++)
            sk_mean_add(&all, own[seat * stride]);
        const float group = sk_mean_value(all);
        for (int seat = 0; seat < kind->count; seat++) {
            if (!means[cast[seat]].lives)
                island->results[k].deaths[cast[seat]] = worlds[w].deaths[first_creature + seat];
            sk_mean_add(&means[cast[seat]], kind->credit == SK_CREDIT_GROUP ? group : own[seat * stride]);
        }
    }
    for (int i = 0; i < kind->population; i++) sk_island_measures(island, k, i)[m] = sk_mean_value(means[i]);
    free(means);
}

void sk_deal_measures(sk_island *island, int k, const sk_world *worlds) {
    memset(island->results[k].deaths, 0, (size_t)island->scenario->kinds[k].population);
    for (int m = 0; m < island->plan.measures; m++) deal_measure(island, k, m, worlds);
}
