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

static void add(sk_outcome_sum *sum, sk_outcome outcome) {
    sum->meals += outcome.meals;
    sum->age += outcome.age;
    sum->energy += outcome.energy;
    sum->distance += outcome.distance;
    sum->alive += outcome.alive;
    sum->episodes++;
}

void sk_deal_outcomes(sk_island *island, int k, const sk_world *worlds) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const int first_creature = island->plan.kinds[k].first_creature;
    sk_results *results = &island->results[k];
    memset(results->deaths, 0, (size_t)kind->population);
    sk_outcome_sum *sums = SK_NEW(sk_outcome_sum, kind->population);
    for (int w = 0; w < island->scenario->worlds; w++) {
        if (sk_island_plays_hall(island, w, k)) continue;
        const sk_outcome *own = worlds[w].outcomes + first_creature;
        const int *cast = island->cast + first_of(island, w, k);
        sk_outcome_sum all = {0};
        for (int seat = 0; seat < kind->count; seat++) add(&all, own[seat]);
        const sk_outcome mean = sk_outcome_mean(all);
        for (int seat = 0; seat < kind->count; seat++) {
            if (!sums[cast[seat]].episodes)
                results->deaths[cast[seat]] = worlds[w].deaths[first_creature + seat];
            add(&sums[cast[seat]], kind->credit == SK_CREDIT_GROUP ? mean : own[seat]);
        }
    }
    for (int i = 0; i < kind->population; i++) results->outcomes[i] = sk_outcome_mean(sums[i]);
    free(sums);
}
