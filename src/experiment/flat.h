/* A config's settings as text, by dotted key. */
#ifndef SK_EXPERIMENT_FLAT_H
#define SK_EXPERIMENT_FLAT_H

#include "config/config.h"
#include "config/json.h"

typedef struct {
    cJSON *settings; /* without a kind's settings that only repeat the top level's */
    cJSON *all;
} sk_flat;

sk_flat sk_flat_make(const sk_config *config);
/* NULL if there is no such setting. */
const char *sk_flat_value(const sk_flat *flat, const char *key);
void sk_flat_free(sk_flat *flat);

#endif
