#include "island/fitness.h"

#include "config/food_web.h"

bool sk_fitness_weighs_foods(const sk_kind *kind) {
    for (int m = 0; kind->diet_count > 1 && m < kind->diet_count; m++)
        if (kind->fitness.meals[m] != 0) return true;
    return false;
}

sk_food_rows sk_fitness_food_rows(const sk_scenario *scenario, const sk_plan *plan, int k) {
    const sk_kind *kind = &scenario->kinds[k];
    sk_food_rows foods = {.count = sk_fitness_weighs_foods(kind) ? kind->diet_count : 0};
    for (int m = 0; m < foods.count; m++) {
        const sk_meals_name name = sk_meals_name_of(scenario, kind->diet[m].kind, '.');
        foods.rows[m] = sk_plan_row(plan, name.text);
    }
    return foods;
}

void sk_fitness_by_food(const sk_scenario *scenario, const sk_world *world, int k, int first, int count,
                        double *by_food) {
    const sk_plan *plan = world->setup.plan;
    const sk_food_rows foods = sk_fitness_food_rows(scenario, plan, k);
    const int *words = (const int *)world->state.x + plan->kinds[k].first + first;
    for (int i = 0; i < count; i++)
        by_food[i] =
            sk_fitness_of_foods(&scenario->kinds[k], &foods, words + i, world->state.y - world->state.x);
}

void sk_fitness_in_slots(const sk_scenario *scenario, const sk_world *world, int k, int first, int count,
                         const sk_anatomy *anatomies, double *fitness) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind_plan *kind = &plan->kinds[k];
    float measures[SK_MOST_MEASURES] = {0};
    sk_fitness_by_food(scenario, world, k, first, count, fitness);
    for (int i = 0; i < count; i++) {
        sk_measures_of(plan, kind, world->state, kind->first + first + i, measures);
        fitness[i] = sk_fitness_of(&scenario->kinds[k], measures, fitness[i], anatomies[i]);
    }
}

double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int k, int slot,
                           sk_anatomy anatomy) {
    double fitness;
    sk_fitness_in_slots(scenario, world, k, slot, 1, &anatomy, &fitness);
    return fitness;
}
