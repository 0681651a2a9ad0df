/* What the configs of formats 1 and 2 left unsaid. They kept each kind as it was typed, so they are read
 * under the defaults of their time, which are then written out like any other value. */
#ifndef SK_CONFIG_MIGRATE_H
#define SK_CONFIG_MIGRATE_H

#include "config/setting.h"

/* The first format whose configs are complete, and say which format they have. */
enum { SK_EXPANDED_FORMAT = 3 };

/* The middle of a message: a run's folder comes before it, and the config given for the resume after it. */
#define SK_OLD_DEFAULTS_HINT \
    "began under the defaults of an earlier release; to go on under those, add \"format\": 2 to"

/* Whether a release of format 1 or 2 wrote this config. */
bool sk_migrate_is_old(const cJSON *tree);
/* Readies a config whose `format` is 1 or 2 for reading. */
void sk_migrate_config(const sk_reading *reading, cJSON *tree);
/* The defaults that a format had, where today's differ. NULL if none does. */
const sk_preset *sk_migrate_defaults(int format);

#endif
