/* How each member fared, from the table of lives. */
#include "core/memory.h"
#include "island/fitness.h"
#include "island/rounds.h"
#include "optimiser/novelty.h"

const sk_population *sk_island_players(const sk_island *island, int world, int k) {
    const bool is_apart =
        island->rounds && !island->rounds[world].is_adopted && sk_kind_persists(&island->scenario->kinds[k]);
    return is_apart ? &island->rounds[world].kinds[k].population : &island->populations[k];
}

const sk_individual *sk_island_member(const sk_island *island, int world, int k, int slot) {
    const sk_lives *lives = sk_island_lives(island, world, k);
    const int row = sk_lives_in_slot(lives, slot);
    if (row == SK_NONE || lives->from_hall) return NULL;
    return &sk_island_players(island, world, k)->members[sk_lives_row(lives, row)->member];
}

void sk_island_end_life(const sk_island *island, int number, int k, int row, const sk_world *world) {
    const sk_plan *plan = &island->plan;
    const sk_lives *lives = sk_island_lives(island, number, k);
    sk_lifetime *life = sk_lives_row(lives, row);
    const int slot = plan->kinds[k].first + life->slot;
    sk_measures_of(plan, &plan->kinds[k], world->state, slot, sk_lives_measures(lives, row, plan->measures));
    life->death = (int8_t)world->state.status[slot];
    sk_fitness_by_food(island->scenario, world, k, life->slot, 1, &life->by_food);
}

/* The same for all the lives that still have their slots, from what the backend has measured. */
static void end_lives(const sk_island *island, int number, int k, const sk_world *world) {
    const sk_lives *lives = sk_island_lives(island, number, k);
    const ptrdiff_t first = island->plan.kinds[k].first_creature, each = island->plan.measures;
    const int held = sk_lives_held(lives);
    double *by_food = sk_fitness_weighs_foods(&island->scenario->kinds[k]) ? SK_NEW(double, held) : NULL;
    if (by_food) sk_fitness_by_food(island->scenario, world, k, 0, held, by_food);
    for (int slot = 0; slot < held; slot++) {
        const int row = sk_lives_in_slot(lives, slot);
        if (row == SK_NONE) continue;
        float *measures = sk_lives_measures(lives, row, (int)each);
        for (int m = 0; m < each; m++) measures[m] = world->measures[(first + slot) * each + m];
        sk_lives_row(lives, row)->death = world->deaths[first + slot];
        sk_lives_row(lives, row)->by_food = by_food ? by_food[slot] : 0;
    }
    free(by_food);
}

/* Gives each life the means over all of its kind in its world. */
static void share_credit(const sk_lives *lives, int each) {
    const int count = sk_lives_count(lives);
    double by_food = 0;
    for (int row = 0; row < count; row++) by_food += sk_lives_row(lives, row)->by_food;
    for (int row = 0; row < count; row++) sk_lives_row(lives, row)->by_food = by_food / count;
    for (int m = 0; m < each; m++) {
        double total = 0;
        for (int row = 0; row < count; row++) total += sk_lives_measures(lives, row, each)[m];
        for (int row = 0; row < count; row++) sk_lives_measures(lives, row, each)[m] = (float)(total / count);
    }
}

static void resize_results(sk_results *results, const sk_individual *members, int count, int each) {
    results->members = members;
    results->count = count;
    results->measures = sk_resize(results->measures, (size_t)count, (size_t)each * sizeof(float));
    results->deaths = sk_resize(results->deaths, (size_t)count, 1);
    results->links = sk_resize(results->links, (size_t)count, sizeof(int));
    results->fitness = sk_resize(results->fitness, (size_t)count, sizeof(double));
}

void sk_results_free(sk_results *results) {
    free(results->measures);
    free(results->deaths);
    free(results->links);
    free(results->fitness);
    free(results->by_rate);
}

/* Sets a member's links and fitness, once it has its measures. */
static void appraise(const sk_island *island, int k, sk_results *results, int i, double unmeasured) {
    const sk_anatomy anatomy = sk_anatomy_of(results->members[i].genome);
    results->links[i] = anatomy.links;
    results->fitness[i] =
        sk_fitness_of(&island->scenario->kinds[k], results->measures + (ptrdiff_t)i * island->plan.measures,
                      unmeasured, anatomy);
}

/* A member has the death of its first life. Lives are added in the table's order, which fixes the rounding.
 */
static void measure_kind(sk_island *island, int k, const sk_world *worlds, int threads) {
    const sk_population *population = sk_island_players(island, 0, k);
    const int count = population->count, each = island->plan.measures;
    const ptrdiff_t lives_column = each + 1, columns = each + 2; /* the measures, by_food, and the lives */
    sk_results *results = &island->results[k];
    resize_results(results, population->members, count, each);
    double *totals = SK_NEW(double, count *columns);
    for (int w = 0; w < island->scenario->worlds; w++) {
        const sk_lives *lives = sk_island_lives(island, w, k);
        if (!sk_island_counts(island, w, k)) continue;
        end_lives(island, w, k, &worlds[w]);
        if (island->scenario->kinds[k].credit == SK_CREDIT_GROUP) share_credit(lives, each);
        for (int row = 0; row < sk_lives_count(lives); row++) {
            const sk_lifetime *life = sk_lives_row(lives, row);
            const float *measures = sk_lives_measures(lives, row, each);
            double *total = totals + life->member * columns;
            if (total[lives_column]++ == 0) results->deaths[life->member] = life->death;
            for (int m = 0; m < each; m++) total[m] += measures[m];
            total[each] += life->by_food;
        }
    }
#pragma omp parallel for num_threads(threads) if (threads > 1 && count >= SK_WORTH_THREADS)
    for (int i = 0; i < count; i++) {
        double *total = totals + i * columns;
        sk_population_prefetch(population, i);
        for (int m = 0; total[lives_column] > 1 && m <= each; m++) total[m] /= total[lives_column];
        for (int m = 0; m < each; m++) results->measures[(ptrdiff_t)i * each + m] = (float)total[m];
        appraise(island, k, results, i, total[each]);
    }
    free(totals);
}

/* A task's score is the fitness, unrounded, unless the kind weighs measures. */
static void measure_trials(sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    sk_results *results = &island->results[k];
    const size_t count = (size_t)population->count;
    resize_results(results, population->members, population->count, island->plan.measures);
    memcpy(results->measures, island->trials.measures[k],
           count * (size_t)island->plan.measures * sizeof(float));
    memset(results->deaths, SK_ALIVE, count);
    for (int i = 0; i < population->count; i++)
        appraise(island, k, results, i,
                 island->scenario->kinds[k].fitness_json ? 0 : island->trials.scores[k][i]);
}

void sk_island_measure(sk_island *island, const sk_world *worlds, int threads) {
    if (island->is_measured) return;
    island->is_measured = true;
    for (int k = 0; k < island->plan.kind_count; k++) {
        if (!island->plan.kinds[k].thinks) continue;
        if (island->scenario->kinds[k].is_bodiless)
            measure_trials(island, k);
        else
            measure_kind(island, k, worlds, threads);
        const sk_breeder breeder = sk_island_breeder(island, k, threads);
        sk_novelty_add(&breeder, island->results[k].fitness);
    }
}

bool sk_island_rate(const sk_island *island, int number, int k, const sk_world *world, sk_individual *members,
                    const int *living, int count) {
    const sk_lives *lives = sk_island_lives(island, number, k);
    const int each = island->plan.measures;
    sk_individual *listed = sk_resize(NULL, (size_t)count, sizeof *listed);
    sk_results results = {0};
    resize_results(&results, listed, count, each);
    for (int i = 0; i < count; i++) {
        sk_island_end_life(island, number, k, living[i], world);
        listed[i] = members[living[i]];
        results.deaths[i] = SK_ALIVE;
        memcpy(results.measures + (ptrdiff_t)i * each, sk_lives_measures(lives, living[i], each),
               (size_t)each * sizeof(float));
        appraise(island, k, &results, i, sk_lives_row(lives, living[i])->by_food);
    }
    const sk_judge *judge = &island->judge;
    double *given = judge->rate ? judge->rate(judge->context, island, k, &results) : NULL;
    const bool is_given = given != NULL;
    for (int i = 0; i < count; i++) members[living[i]].fitness = (given ? given : results.fitness)[i];
    free(given);
    free(listed);
    sk_results_free(&results);
    return is_given;
}
