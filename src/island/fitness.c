#include "island/fitness.h"

#include "config/food_web.h"

enum { SLOTS_AT_ONCE = 64 };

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

/* Sets measure m in `count` rows of measures, if the kind's fitness has a use for it. */
SK_RULE void read_measure(const sk_kind *kind, const sk_world *world, int k, int m, int first, int count,
                          float (*rows)[SK_MOST_MEASURES]) {
    const sk_plan *plan = world->setup.plan;
    const sk_state state = world->state;
    if (m != SK_MEASURE_MEALS && kind->fitness.of[m] == 0) return;
    for (int i = 0; i < count; i++)
        rows[i][m] = (float)sk_measure_of(plan, &plan->kinds[k], m, state, plan->kinds[k].first + first + i);
}

/* A stepped world asks this of all its creatures in every tick, so it reads a measure at a time. */
void sk_fitness_in_slots(const sk_scenario *scenario, const sk_world *world, int k, int first, int count,
                         const sk_anatomy *anatomies, double *fitness) {
    const sk_kind *kind = &scenario->kinds[k];
    float rows[SLOTS_AT_ONCE][SK_MOST_MEASURES];
    sk_fitness_by_food(scenario, world, k, first, count, fitness);
    for (int done = 0; done < count; done += SLOTS_AT_ONCE) {
        const int some = SK_MIN(count - done, SLOTS_AT_ONCE);
#pragma GCC unroll 8 /* each standard measure then has a loop with no choice in it */
        for (int m = 0; m < SK_STANDARD_MEASURES; m++)
            read_measure(kind, world, k, m, first + done, some, rows);
        for (int m = SK_STANDARD_MEASURES; m < kind->measure_count; m++)
            read_measure(kind, world, k, m, first + done, some, rows);
        for (int i = 0; i < some; i++)
            fitness[done + i] = sk_fitness_of(kind, rows[i], fitness[done + i], anatomies[done + i]);
    }
}

double sk_fitness_in_world(const sk_scenario *scenario, const sk_world *world, int k, int slot,
                           sk_anatomy anatomy) {
    double fitness;
    sk_fitness_in_slots(scenario, world, k, slot, 1, &anatomy, &fitness);
    return fitness;
}
