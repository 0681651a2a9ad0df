/* Reads a kind's `traits`, and the settings that they stand in for. */
#ifndef SK_CONFIG_TRAITS_H
#define SK_CONFIG_TRAITS_H

#include "config/settings.h"

/* Call it once the kind's own settings are read; it needs no other kind. `reading` lies within the kind. */
void sk_traits_read(const sk_reading *reading, const sk_scenario *scenario, sk_kind *kind);
/* Gives each setting that a trait sets its highest value. */
void sk_traits_fill(sk_kind *kind);
/* Once all kinds are assembled: refuses a trait that sets what has no bearing on the kind. */
void sk_traits_check(const sk_reading *reading, const sk_scenario *scenario, const sk_kind *kind);
/* The place of the trait with this name, or SK_NONE. */
int sk_trait_find(const sk_kind *kind, const char *name);
/* A new value for the `sets` of a trait: a name where that says all, or else a list of every effect. */
cJSON *sk_trait_sets(const sk_kind *kind, int trait);

#endif
