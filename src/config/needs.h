/* Which settings have a bearing on a kind. */
#ifndef SK_CONFIG_NEEDS_H
#define SK_CONFIG_NEEDS_H

#include "config/settings.h"

/* What a kind would need for a setting to do anything, like "the brain neat". NULL if the setting applies.
 * This goes by what the kind is made of, and not by whether a rate is 0, so that a control may switch a
 * mechanism off and leave its other settings standing. */
const char *sk_setting_lacks(const sk_scenario *scenario, const sk_kind *kind, const char *key);
/* As sk_setting_lacks, but NULL too for a setting that a trait sets. */
const char *sk_mechanism_lacks(const sk_scenario *scenario, const sk_kind *kind, const char *key);
/* Whether a kind with no brain can have this key. */
bool sk_suits_no_brain(const char *key);

#endif
