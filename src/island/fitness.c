#include "island/fitness.h"

#include "config/food_web.h"

bool sk_fitness_weighs_foods(const sk_kind *kind) {
    for (int m = 0; kind->diet_count > 1 && m < kind->diet_count; m++)
        if (kind->fitness.meals[m] != 0) return true;
    return false;
}

void sk_fitness_by_food(const sk_scenario *scenario, const sk_world *world, int k, int first, int count,
                        double *by_food) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind *kind = &scenario->kinds[k];
    for (int i = 0; i < count; i++) by_food[i] = 0;
    if (!sk_fitness_weighs_foods(kind)) return;
    for (int m = 0; m < kind->diet_count; m++) {
        const sk_meals_name name = sk_meals_name_of(scenario, kind->diet[m].kind, '.');
        const int *meals = sk_state_ints(world->state, sk_plan_row(plan, name.text)) + plan->kinds[k].first;
        for (int i = 0; i < count; i++) by_food[i] += kind->fitness.meals[m] * meals[first + i];
    }
}

double sk_fitness_of(const sk_scenario *scenario, int k, const float *measures, double unmeasured,
                     sk_anatomy anatomy) {
    const sk_kind *kind = &scenario->kinds[k];
    const sk_fitness_weights *weights = &kind->fitness;
    double sum = kind->diet_count == 1 ? weights->meals[0] * measures[SK_MEASURE_MEALS] : unmeasured;
    for (int m = 0; m < kind->measure_count; m++)
        if (weights->of[m] != 0)
            sum += weights->of[m] * measures[m] / weights->per[m]; /* in a tournament one may be NaN */
    sum += weights->genes * (anatomy.nodes + anatomy.links);
    sum += weights->nodes * anatomy.nodes;
    sum += weights->links * anatomy.links;
    for (int t = 0; t < kind->neat.form.trait_count; t++)
        sum += weights->traits[t] * sk_trait_value(&kind->neat.form.traits[t], anatomy.heritage.traits[t]);
    return sum;
}

void sk_fitness_in_slots(const sk_scenario *scenario, const sk_world *world, int k, int first, int count,
                         const sk_anatomy *anatomies, double *fitness) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind_plan *kind = &plan->kinds[k];
    float measures[SK_MOST_MEASURES] = {0};
    sk_fitness_by_food(scenario, world, k, first, count, fitness);
    for (int i = 0; i < count; i++) {
        sk_measures_of(plan, kind, world->state, kind->first + first + i, measures);
        fitness[i] = sk_fitness_of(scenario, k, measures, fitness[i], anatomies[i]);
    }
}

double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int k, int slot,
                           sk_anatomy anatomy) {
    double fitness;
    sk_fitness_in_slots(scenario, world, k, slot, 1, &anatomy, &fitness);
    return fitness;
}
