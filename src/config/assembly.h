/* Reads what a kind is made of, once all kinds have their names, and checks that it fits together. */
#ifndef SK_CONFIG_ASSEMBLY_H
#define SK_CONFIG_ASSEMBLY_H

#include "config/settings.h"

/* Call it once every kind's traits are read. `item` is the kind's object, and `reading` lies within it. `top`
 * is the reading of the whole config. */
void sk_kind_assemble(const sk_reading *top, const sk_reading *reading, const sk_scenario *scenario,
                      const cJSON *item, sk_kind *kind);
/* Once all kinds are assembled. */
void sk_kind_check_regrowth(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, int k);
void sk_kind_check_sharing(const sk_reading *reading, const sk_scenario *scenario, int k);
/* The kind with this name. Otherwise SK_NONE, and an error about `item`, which is the value of `key`. */
int sk_kind_find(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, const char *key,
                 const char *name);
/* A bit for each kind that `list` names. */
unsigned sk_kinds_find(const sk_reading *reading, const sk_scenario *scenario, const cJSON *list);

#endif
