/* Reads what one island lives under: the world and its kinds. */
#ifndef SK_CONFIG_SCENARIO_H
#define SK_CONFIG_SCENARIO_H

#include "config/settings.h"

/* Reports the keys that do not belong at the top, and removes any that belong in a kind. True if `tree` is an
 * object. */
bool sk_scenario_check_keys(const sk_reading *reading, cJSON *tree);
/* Takes `tree`, a whole config. Gives a scenario even where it reports errors. */
sk_scenario *sk_scenario_read(const sk_reading *reading, cJSON *tree, int islands);
/* Reads the scenario that results from laying `changes`, an object with dotted keys, over `base`. `refusal`
 * ends the message about a setting of the whole run. */
sk_scenario *sk_scenario_derive(const sk_reading *reading, const sk_scenario *base, const cJSON *changes,
                                int islands, const char *refusal);
void sk_scenario_free(sk_scenario *scenario);

/* Sets kind k's population in a shallow copy of a scenario, and counts its worlds again. False if the
 * population needs too many worlds. */
bool sk_scenario_repopulate(sk_scenario *scenario, int k, int population);

/* Marks the islands that `list`, the key `islands` of `owner`, names. marked: (islands). */
bool sk_islands_mark(const sk_reading *reading, const char *owner, const cJSON *list, int islands,
                     bool *marked);

/* What keeps a genome of `a` from working in `b`, or NULL if every one would. */
const char *sk_scenario_misfit(const sk_scenario *a, const sk_scenario *b);
/* Of scenarios that fit each other: a setting that `b` changes though only founding reads it, or NULL. */
const char *sk_scenario_founding_change(const sk_scenario *a, const sk_scenario *b);

#endif
