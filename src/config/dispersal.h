/* What a config needs for its creatures to move between islands. */
#ifndef SK_CONFIG_DISPERSAL_H
#define SK_CONFIG_DISPERSAL_H

#include "config/settings.h"

/* Refuses a kind whose `migration` cannot move it. `item` is the kind's. */
void sk_dispersal_check(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                        const sk_kind *kind);
/* A setting that two scenarios of one run must agree on to exchange creatures, and do not; or NULL. */
const char *sk_dispersal_misfit(const sk_scenario *a, const sk_scenario *b);

#endif
