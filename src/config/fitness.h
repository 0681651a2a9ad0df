/* Reads a kind's `fitness`. */
#ifndef SK_CONFIG_FITNESS_H
#define SK_CONFIG_FITNESS_H

#include "config/settings.h"

/* Once the kind's diet, traits and measures are read. `item` is the kind's object. */
void sk_fitness_read(const sk_reading *reading, const cJSON *item, sk_kind *kind);

#endif
