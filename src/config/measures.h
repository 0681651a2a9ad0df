/* A kind's measures: the numbers that are taken of each life, and that become columns of /population. */
#ifndef SK_CONFIG_MEASURES_H
#define SK_CONFIG_MEASURES_H

#include "config/settings.h"

/* Lists a kind's measures: the standard five, those at the top of the config, its own, and its parts'. Its
 * senses must have been read. `top` and `own` are the readings of the config and of the kind. */
void sk_measures_read(const sk_reading *top, const sk_reading *own, const sk_scenario *scenario,
                      sk_kind *kind);
/* Once the whole scenario is read: refuses measures of what their kinds do not have, and too many names. */
void sk_measures_check(const sk_reading *top, const sk_scenario *scenario);

/* N, if `of` is `prefix` followed by a whole number N, as "zones.2" is. Otherwise SK_NONE. */
int sk_measure_index(const char *of, const char *prefix);
/* The place of a name among a kind's measures, or SK_NONE. */
int sk_measure_find(const sk_kind *kind, const char *name);
/* The setting's word for how a measure is taken, such as "mean". */
const char *sk_measure_take(const sk_measure *measure);

/* The different names that the kinds declare, in order of first use. They are borrowed from the scenario. */
typedef struct {
    const char *names[SK_MOST_DECLARED];
    int count;
} sk_measure_names;

sk_measure_names sk_declared_measures(const sk_scenario *scenario);
/* Whether each kind has measures of the same names, in the same order, in two scenarios of the same kinds. */
bool sk_measures_match(const sk_scenario *a, const sk_scenario *b);

/* Appends a name for one of kind k's measures to a list, which is plain bytes and so may pass between ranks.
 */
void sk_measure_list_put(sk_buffer *list, int k, const char *name);
/* For a config whose task is a function: a new one that also has the listed measures. NULL on error. */
sk_config *sk_config_with_measures(const sk_config *config, const sk_buffer *list, sk_error *error);

/* A new list of what a measure of kind k can be `of`, apart from zones, inputs and outputs. Only planning
 * tells which fields a kind has, so src/world/measures.c defines this. */
cJSON *sk_measurable_names(const sk_scenario *scenario, int k);

#endif
