/* The settings of a kind that its traits set. */
#ifndef SK_CONFIG_EFFECTS_H
#define SK_CONFIG_EFFECTS_H

#include "core/portable.h"

#include <math.h>

SK_BEGIN_C

enum { SK_MOST_TRAIT_EFFECTS = 24, SK_MOST_CURVE_VALUES = 9 };

/* A number that follows a trait, along straight lines between values that are spread evenly over its levels.
 */
typedef struct {
    int trait, levels;
    int count; /* of the values; 0 where no trait sets the number */
    int is_whole;
    double scale; /* by which the values follow time_step */
    double values[SK_MOST_CURVE_VALUES];
} sk_curve;

/* Each line is worked out from its lower end, so that the number is exact there, and never falls below it.
 * Stored runs depend on the rounding to floats. */
SK_RULE double sk_curve_value(const sk_curve *curve, int level) {
    const double span = (curve->levels - 1) / (double)(curve->count - 1);
    const int first = SK_MIN((int)(level / span), curve->count - 2);
    const int falls = curve->values[first + 1] < curve->values[first];
    const double low = curve->values[first + falls], high = curve->values[first + 1 - falls];
    const float step = (float)((high - low) * curve->scale / span);
    const double value = (float)(low * curve->scale) + step * fabs(level - (first + falls) * span);
    return curve->is_whole ? SK_MAX(floor(value + 0.5), (double)(low > 0)) : value;
}

/* Whether the number is simply the value of a trait that has this range. */
static inline bool sk_curve_is_plain(const sk_curve *curve, double least, double most) {
    return curve->count == 2 && curve->values[0] == least && curve->values[1] == most;
}

typedef struct {
    char name[48];      /* the setting's, like "speed" or "diet.0.reach" */
    int offset;         /* of its field within the sk_kind */
    double least, most; /* over all levels */
    sk_curve curve;
} sk_trait_effect;

/* The kind's field for each of these settings holds its highest value, so that searches and checks allow for
 * it. */
typedef struct {
    int count;
    sk_trait_effect list[SK_MOST_TRAIT_EFFECTS];
} sk_trait_effects;

/* A genome's value of the setting at an offset, which is `usual` unless a trait sets it. levels: (traits). */
SK_RULE double sk_own_setting(const sk_trait_effects *effects, const uint8_t *levels, size_t offset,
                              double usual) {
    for (int e = 0; e < effects->count; e++) {
        const sk_trait_effect *effect = &effects->list[e];
        if (effect->offset == (int)offset) return sk_curve_value(&effect->curve, levels[effect->curve.trait]);
    }
    return usual;
}

/* The first effect on any of the `size` bytes of a kind from `offset` on, or NULL. */
const sk_trait_effect *sk_effect_within(const sk_trait_effects *effects, size_t offset, size_t size);
bool sk_effects_set(const sk_trait_effects *effects, const char *name);

SK_END_C

#endif
