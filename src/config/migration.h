/* Reads the settings of migration between islands. */
#ifndef SK_CONFIG_MIGRATION_H
#define SK_CONFIG_MIGRATION_H

#include "config/settings.h"

/* Lays an object's settings over those that `migration` has inherited. `object` may be NULL. A rate of 0
 * means no migrants, unless a count is stated: in the object, or with `has_count` in what was inherited. */
void sk_migration_read(const sk_reading *outer, const cJSON *object, bool has_count, sk_migration *migration);
/* Fills `edges`, for the topology that has them. */
void sk_migration_read_edges(const sk_reading *top, sk_migration *migration, int islands);

#endif
