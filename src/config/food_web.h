/* Who lives on whom, by the kinds' diets. Eating a corpse, or a thing with no brain, is not hunting. */
#ifndef SK_CONFIG_FOOD_WEB_H
#define SK_CONFIG_FOOD_WEB_H

#include "config/config.h"

#include <stdio.h>

static inline bool sk_scenario_preys_on(const sk_scenario *world, int hunter, int prey) {
    const sk_kind *kind = &world->kinds[hunter];
    for (int i = 0; i < kind->diet_count; i++)
        if (kind->diet[i].kind == prey) return sk_kind_thinks(&world->kinds[prey]);
    return false;
}

static inline bool sk_scenario_hunts(const sk_scenario *world, int kind) {
    for (int other = 0; other < world->kind_count; other++)
        if (sk_scenario_preys_on(world, kind, other)) return true;
    return false;
}

static inline bool sk_scenario_is_hunted(const sk_scenario *world, int kind) {
    for (int other = 0; other < world->kind_count; other++)
        if (sk_scenario_preys_on(world, other, kind)) return true;
    return false;
}

static inline bool sk_scenario_is_struck(const sk_scenario *world, int kind) {
    for (const sk_kind *other = world->kinds; other < world->kinds + world->kind_count; other++)
        for (int i = 0; i < other->attack_count; i++)
            if (other->attacks[i].kind == kind) return true;
    return false;
}

/* Whether eaters by these two meals count together, toward what they need and what they share. */
static inline bool sk_meals_compete(const sk_meal *a, const sk_meal *b) {
    return a->kind == b->kind && a->used_up == b->used_up;
}

/* Whether it matters how many eaters go for one thing. */
static inline bool sk_meal_is_joint(const sk_scenario *world, const sk_meal *meal) {
    for (const sk_kind *kind = world->kinds; kind < world->kinds + world->kind_count; kind++)
        for (const sk_meal *other = kind->diet; other < kind->diet + kind->diet_count; other++)
            if (sk_meals_compete(meal, other) && (other->needs > 1 || other->shared)) return true;
    return false;
}

typedef struct {
    char text[80];
} sk_meals_name;

/* What the count of meals of one food is called: "meals_deer_corpses" in a table, and with dots as a field.
 */
static inline sk_meals_name sk_meals_name_of(const sk_scenario *world, int target, char between) {
    sk_meals_name name;
    const char joint[] = {between, '\0'};
    snprintf(name.text, sizeof name.text, "meals%c%.60s%s%s", between, world->kinds[target % SK_CORPSES].name,
             target >= SK_CORPSES ? joint : "", target >= SK_CORPSES ? "corpses" : "");
    return name;
}

#endif
