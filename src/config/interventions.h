/* The items of a schedule that remove creatures or introduce genomes. */
#ifndef SK_CONFIG_INTERVENTIONS_H
#define SK_CONFIG_INTERVENTIONS_H

#include "config/settings.h"

/* Checks an item whose keys have been read, and fills in its `kind` and `ids`. */
void sk_intervention_read(const sk_reading *reading, const sk_scenario *scenario, sk_change *item);
/* The kind of that name, or SK_NONE after reporting why it cannot be removed or introduced. */
int sk_intervention_kind(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                         const char *name, bool removes);

/* Sorts ids (count), drops repeats, and returns how many are left. */
int sk_ids_sort(int64_t *ids, int count);
int sk_ids_compare(const void *left, const void *right);

#endif
