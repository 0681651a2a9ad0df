/* A config as a run keeps it: every setting written out, and under `typed` the text that they came from.
 *
 * The settings that are written out decide. `typed` only tells which were chosen and which followed from
 * others, so that a change to a stored config reaches as far as the same change to its original. */
#ifndef SK_CONFIG_STORED_H
#define SK_CONFIG_STORED_H

#include "config/config.h"
#include "config/json.h"

/* A new tree that gives the same config as `tree`, and is ready for changes by dotted key. For a stored
 * config this is its `typed` text, with any edits by hand to the written-out settings carried over. */
cJSON *sk_stored_reopen(const cJSON *tree);

#endif
