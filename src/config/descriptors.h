/* A kind's `descriptors`: the measures that tell one behaviour from another, for a map of elites or for
 * novelty. */
#ifndef SK_CONFIG_DESCRIPTORS_H
#define SK_CONFIG_DESCRIPTORS_H

#include "config/config.h"
#include "config/setting.h"

extern const sk_section sk_descriptor_settings; /* fills sk_descriptor */
extern const sk_section sk_novelty_settings;    /* sk_novelty */

/* The kind's measures and fitness must have been read. */
void sk_descriptors_read(const sk_reading *reading, const cJSON *item, sk_kind *kind);
/* Writes the descriptors and novelty's settings into the kind's expanded config. */
void sk_descriptors_write(const sk_kind *kind, cJSON *object);
/* The same number for two kinds whose niches mean the same, and 0 for a kind that has none. */
uint64_t sk_descriptors_hash(const sk_kind *kind);

#endif
