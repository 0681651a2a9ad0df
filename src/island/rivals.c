#include "island/rivals.h"

#include "core/memory.h"
#include "island/fitness.h"

static void admit(sk_island *island, int k, const sk_genome *genome) {
    sk_hall_admit(&island->halls[k], sk_genome_copy(genome), island->scenario->hall_of_fame);
}

void sk_rivals_honour(sk_island *island) {
    if (!island->scenario->hall_of_fame || island->generation % island->scenario->hall_interval) return;
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->populations[k].count) /* a kind that persists may have died out */
            admit(island, k, sk_population_nth_best(&island->populations[k], 0)->genome);
}

void sk_rivals_welcome(sk_island *island, int k, const sk_genome *genome) {
    /* An empty hall waits for its champion, so that all halls fill at once. */
    if (island->scenario->hall_shared && island->halls[k].count) admit(island, k, genome);
}

static double mean_of_the_living(const sk_island *island, int k, const sk_world *worlds) {
    const int count = island->scenario->worlds / island->scenario->episodes,
              slots = island->plan.kinds[k].count;
    double sum = 0;
    for (int w = 0; w < count; w++)
        for (int slot = 0; slot < slots; slot++)
            sum += sk_fitness_in_world(island->scenario, &worlds[w], k, slot,
                                       sk_anatomy_of(sk_island_member(island, w, k, slot)->genome));
    return sum / count / slots;
}

static void score_hall(sk_island *island, int k, const sk_world *worlds) {
    sk_hall *hall = &island->halls[k];
    const double mark = mean_of_the_living(island, k, worlds);
    int *played = SK_NEW(int, hall->count), *won = SK_NEW(int, hall->count);
    for (int w = 0; w < island->scenario->worlds; w++) {
        const sk_lives *lives = sk_island_lives(island, w, k);
        for (int slot = 0; lives->from_hall && slot < sk_lives_count(lives); slot++) {
            const int member = sk_lives_row(lives, slot)->member;
            played[member]++;
            won[member] += sk_fitness_in_world(island->scenario, &worlds[w], k, slot,
                                               sk_anatomy_of(hall->genomes[member])) >= mark;
        }
    }
    sk_hall_note(hall, played, won);
    free(played);
    free(won);
}

void sk_rivals_score(sk_island *island, const sk_world *worlds) {
    for (int k = 0; island->scenario->hall_draw == SK_DRAW_WINNERS && k < island->plan.kind_count; k++)
        if (island->halls[k].count && !sk_kind_persists(&island->scenario->kinds[k]))
            score_hall(island, k, worlds);
}
