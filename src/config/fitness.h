/* Reads a kind's `fitness`. A kind with a body that has none gets MoonAI's formula. */
#ifndef SK_CONFIG_FITNESS_H
#define SK_CONFIG_FITNESS_H

#include "config/settings.h"

/* Once the kind's diet, traits and measures are read. `item` is the kind's object. */
void sk_fitness_read(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                     sk_kind *kind);

#endif
