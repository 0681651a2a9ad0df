#include "island/deal.h"

#include "core/memory.h"
#include "core/random.h"
#include "island/learning.h"

/* Members are drawn as cards are. The deck is shuffled again when it runs out, and for each episode. */
typedef struct {
    sk_rng rng;
    int *members, size, left;
} deck;

static int draw(deck *d) {
    if (!d->left) d->left = d->size;
    const int drawn = sk_rng_below(&d->rng, d->left--), member = d->members[drawn];
    d->members[drawn] = d->members[d->left];
    return d->members[d->left] = member;
}

/* Without a deck, members take the slots in order, and so do past champions, from a start that moves on with
 * each generation. */
static void deal_teams(const sk_island *island, int world, int k, deck *d, sk_lives *lives) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const sk_hall *hall = &island->halls[k];
    const bool by_wins = lives->from_hall && island->scenario->hall_draw == SK_DRAW_WINNERS;
    double *wheel = by_wins ? sk_hall_wheel(hall) : NULL;
    sk_rng spins = by_wins ? sk_island_rng(island, k, SK_FOR_RIVALS, world, 0) : (sk_rng){0};
    for (int first = 0; first < kind->count; first += kind->team) {
        int member = d ? draw(d) : first;
        if (lives->from_hall)
            member = d ? sk_rng_below(&d->rng, hall->count) : (island->generation + first) % hall->count;
        if (by_wins) member = sk_roulette_spin(wheel, hall->count, sk_rng_word(&spins));
        for (int slot = first; slot < SK_MIN(first + kind->team, kind->count); slot++)
            sk_lives_row(lives, slot)->member = member;
    }
    free(wheel);
}

static const sk_genome **genomes_in(const sk_island *island, int world) {
    return island->dealt + (size_t)world * (size_t)island->plan.creatures;
}

static void deal_kind(sk_island *island, int k) {
    const sk_scenario *scenario = island->scenario;
    const sk_kind_plan *plan = &island->plan.kinds[k];
    const bool persists = sk_kind_persists(&scenario->kinds[k]), shuffled = scenario->deals && !persists;
    const int members = island->populations[k].count, held = persists ? members : plan->count;
    deck d = {sk_island_rng(island, k, SK_FOR_DEALING, 0, 0), shuffled ? SK_NEW(int, members) : NULL, members,
              0};
    for (int i = 0; shuffled && i < members; i++) d.members[i] = i;
    for (int w = 0; w < scenario->worlds; w++) {
        sk_lives *lives = sk_island_lives(island, w, k);
        if (w % (scenario->worlds / scenario->episodes) == 0) d.left = 0;
        sk_lives_reset(lives, held, island->plan.measures);
        lives->from_hall = sk_island_plays_hall(island, w, k);
        if (shuffled || lives->from_hall) deal_teams(island, w, k, shuffled ? &d : NULL, lives);
        const sk_genome **to = genomes_in(island, w) + plan->first_creature;
        for (int slot = 0; slot < held; slot++) {
            const int member = sk_lives_row(lives, slot)->member;
            to[slot] =
                lives->from_hall ? island->halls[k].genomes[member] : sk_learning_brain(island, k, member);
        }
        for (int slot = held; slot < plan->count; slot++) to[slot] = NULL;
    }
    free(d.members);
}

void sk_deal_lives(sk_island *island) {
    const size_t worlds = (size_t)island->scenario->worlds, creatures = (size_t)island->plan.creatures;
    if (!island->lives) {
        island->dealt_worlds = island->scenario->worlds;
        island->lives = SK_NEW(sk_lives, island->dealt_worlds * island->plan.kind_count);
        island->dealt = SK_NEW(const sk_genome *, worlds *creatures);
        island->genomes_of = SK_NEW(const sk_genome **, worlds);
    }
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->plan.kinds[k].thinks) deal_kind(island, k);
    /* A backend keeps one copy of brains that neighbouring worlds share. Births would make them differ. */
    for (int w = 0; w < island->scenario->worlds; w++) {
        const sk_genome **own = genomes_in(island, w);
        const bool repeats = w && !island->scenario->birth_interval &&
                             !memcmp(own, own - creatures, creatures * sizeof(sk_genome *));
        island->genomes_of[w] = repeats ? island->genomes_of[w - 1] : own;
    }
}
