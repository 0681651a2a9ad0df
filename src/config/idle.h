/* Finds the settings that a config states, and that do nothing on any island in any generation. */
#ifndef SK_CONFIG_IDLE_H
#define SK_CONFIG_IDLE_H

#include "config/settings.h"

/* Zeroed is empty. Both are objects by dotted key. */
typedef struct {
    cJSON *idle; /* why a setting did nothing in some scenario, with its line */
    cJSON *used; /* the settings that did something in some scenario */
} sk_idle;

/* Takes in one of the config's scenarios, which was read without error. */
void sk_idle_note(sk_idle *found, const sk_scenario *scenario);
/* Refuses each setting that no scenario used, and empties `found`. */
void sk_idle_refuse(sk_idle *found, const sk_reading *reading);

#endif
