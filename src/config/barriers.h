/* Reads a world's barriers, once its kinds are known. */
#ifndef SK_CONFIG_BARRIERS_H
#define SK_CONFIG_BARRIERS_H

#include "config/settings.h"

void sk_barriers_read(const sk_reading *reading, sk_scenario *scenario);

#endif
