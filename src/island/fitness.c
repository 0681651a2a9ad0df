#include "island/fitness.h"

#include "config/food_web.h"
#include "core/memory.h"
#include "island/rounds.h"

typedef struct {
    int kind;
    sk_anatomy anatomy;
    const float *measures; /* as they are recorded, so that a reader can recompute the fitness */
    double by_food;        /* what the weights of single foods give, where it has several */
} performance;

static double moonai_fitness(const sk_scenario *world, const performance *p) {
    const sk_life *life = &world->kinds[p->kind].life;
    double diagonal = sqrt(world->grid_width * world->grid_width + world->grid_height * world->grid_height);
    return life->fitness_survival_weight * p->measures[SK_MEASURE_AGE] / world->generation_ticks +
           life->fitness_kill_weight * p->measures[SK_MEASURE_MEALS] +
           life->fitness_energy_weight * p->measures[SK_MEASURE_ENERGY] / life->initial_energy +
           life->fitness_distance_weight * p->measures[SK_MEASURE_DISTANCE] / diagonal -
           life->complexity_penalty_weight * (p->anatomy.nodes + p->anatomy.links);
}

static bool weighs_foods(const sk_kind *kind) {
    for (int m = 0; kind->diet_count > 1 && m < kind->diet_count; m++)
        if (kind->fitness.meals[m] != 0) return true;
    return false;
}

/* Adds to sums (count) for the slots from the kind's `first` on. Only a kind with several foods counts each.
 */
static void weigh_foods(const sk_scenario *scenario, int k, const sk_world *world, int first, int count,
                        double *sums) {
    const sk_plan *plan = world->match.plan;
    const sk_kind *kind = &scenario->kinds[k];
    for (int m = 0; m < kind->diet_count; m++) {
        const sk_meals_name name = sk_meals_name_of(scenario, kind->diet[m].kind, '.');
        const int *meals = sk_state_ints(world->state, sk_plan_row(plan, name.text)) + plan->kinds[k].first;
        for (int i = 0; i < count; i++) sums[i] += kind->fitness.meals[m] * meals[first + i];
    }
}

/* Into means (members), which are 0. They are taken over the same creatures as a member's measures. */
static void average_foods(const sk_island *island, int k, const sk_world *worlds, double *means) {
    const sk_population *population = &island->populations[k];
    const int seats = sk_island_seated(island, k);
    int *lives = SK_NEW(int, population->count);
    for (int w = 0; w < island->scenario->worlds; w++) {
        if (sk_island_plays_hall(island, w, k)) continue;
        double *own = SK_NEW(double, seats), all = 0;
        weigh_foods(island->scenario, k, &worlds[w], 0, seats, own);
        for (int seat = 0; seat < seats; seat++) all += own[seat];
        for (int seat = 0; seat < seats; seat++) {
            const ptrdiff_t member = sk_island_member(island, w, k, seat) - population->members;
            means[member] += island->scenario->kinds[k].credit == SK_CREDIT_GROUP ? all / seats : own[seat];
            lives[member]++;
        }
        free(own);
    }
    for (int i = 0; i < population->count; i++) means[i] /= SK_MAX(lives[i], 1);
    free(lives);
}

static double fitness_of(const sk_scenario *scenario, const performance *p) {
    const sk_kind *kind = &scenario->kinds[p->kind];
    if (!kind->fitness_json) return moonai_fitness(scenario, p);
    const sk_fitness_weights *weights = &kind->fitness;
    double sum = kind->diet_count == 1 ? weights->meals[0] * p->measures[SK_MEASURE_MEALS] : p->by_food;
    for (int m = 0; m < kind->measure_count; m++)
        if (weights->of[m] != 0) sum += weights->of[m] * p->measures[m]; /* in a tournament one may be NaN */
    sum += weights->nodes * p->anatomy.nodes;
    sum += weights->links * p->anatomy.links;
    for (int t = 0; t < kind->neat.form.trait_count; t++)
        sum += weights->traits[t] * sk_trait_value(&kind->neat.form.traits[t], p->anatomy.heritage.traits[t]);
    return sum;
}

double *sk_fitness_of_members(const sk_island *island, int k, const sk_world *worlds, int threads) {
    const sk_population *population = &island->populations[k];
    double *fitness = SK_NEW(double, population->count);
    if (island->rounds) { /* the world no longer holds them all */
        for (int i = 0; i < population->count; i++)
            fitness[i] = sk_rounds_lifetimes(island->rounds, k)[i].fitness;
        return fitness;
    }
    if (weighs_foods(&island->scenario->kinds[k])) average_foods(island, k, worlds, fitness);
    const sk_results *results = &island->results[k];
#pragma omp parallel for num_threads(threads) if (threads > 1 && population->count >= SK_WORTH_THREADS)
    for (int i = 0; i < population->count; i++) {
        const sk_genome *genome = population->members[i].genome;
        const sk_anatomy anatomy = {sk_genome_nodes(genome), results->links[i], genome->heritage};
        fitness[i] = fitness_of(island->scenario,
                                &(performance){k, anatomy, sk_island_measures(island, k, i), fitness[i]});
    }
    return fitness;
}

double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int k, int seat,
                           sk_anatomy anatomy) {
    const sk_plan *plan = world->match.plan;
    float measures[SK_MOST_MEASURES] = {0};
    sk_measures_of(plan, &plan->kinds[k], world->state, plan->kinds[k].first + seat, measures);
    performance p = {k, anatomy, measures, 0};
    if (weighs_foods(&scenario->kinds[k])) weigh_foods(scenario, k, world, seat, 1, &p.by_food);
    return fitness_of(scenario, &p);
}

bool sk_fitness_needs_state(const sk_scenario *scenario) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (weighs_foods(&scenario->kinds[k])) return true;
    return false;
}
