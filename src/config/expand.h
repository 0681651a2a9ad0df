/* Writes a scenario out, with every setting that applies. */
#ifndef SK_CONFIG_EXPAND_H
#define SK_CONFIG_EXPAND_H

#include "config/settings.h"

/* A new object: the world, the settings of the top, and the list of kinds. Each value has its own type, each
 * list is a list, and times and rates are as they were given, before `time_step`. */
cJSON *sk_scenario_expand(const sk_scenario *scenario);

/* A new list with an item for each group of islands that overrides reach: its `islands`, and the `settings`
 * in which it differs, where `kinds` is an object by name. A setting that no longer applies is null. */
cJSON *sk_config_expand_overrides(const sk_config *config);

#endif
