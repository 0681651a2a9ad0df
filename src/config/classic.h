/* MoonAI's flat keys, which stand for its three kinds. */
#ifndef SK_CONFIG_CLASSIC_H
#define SK_CONFIG_CLASSIC_H

#include "config/settings.h"

/* Whether a config has no list of kinds. A world then has the classic ones, and any other task one kind. */
static inline bool sk_classic_is_meant(const cJSON *tree) {
    const cJSON *kinds = sk_json_get(tree, "kinds");
    return !cJSON_IsArray(kinds) && !sk_json_get(kinds, "name");
}

/* MoonAI's senses, motion, fitness and breeding, which its kinds take as their defaults. */
extern const sk_preset sk_classic_presets[];

/* Leaves the scenario's tree with a list of kinds, made from the shorthand where it has none. */
const cJSON *sk_classic_list_kinds(const sk_reading *reading, sk_scenario *scenario);

#endif
