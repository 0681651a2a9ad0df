#include "config/effects.h"

#include <string.h>

const sk_trait_effect *sk_effect_within(const sk_trait_effects *effects, size_t offset, size_t size) {
    for (int e = 0; e < effects->count; e++)
        if ((size_t)effects->list[e].offset - offset < size) return &effects->list[e];
    return NULL;
}

bool sk_effects_set(const sk_trait_effects *effects, const char *name) {
    for (int e = 0; e < effects->count; e++)
        if (!strcmp(effects->list[e].name, name)) return true;
    return false;
}
