#include "experiment/compare.h"
#include "support/support.h"

/* The effect of a treatment that adds `gain` to each of three runs, which lie `apart`. */
static sk_interval effect_of(double gain, double apart) {
    static sk_sample samples[6];
    for (int i = 0; i < SK_COUNT(samples); i++) {
        samples[i].treatment = i / 3, samples[i].replicate = i % 3;
        samples[i].values[0][SK_LIVING] = 79.1 + apart * (i % 3) + gain * (i >= 3);
    }
    sk_buffer effects = {0};
    sk_compare(samples, SK_COUNT(samples), 0, (const uint64_t[SK_MOST_KINDS]){1 << SK_LIVING}, &effects);
    const sk_interval difference = ((const sk_effect *)effects.data)->difference;
    sk_buffer_free(&effects);
    return difference;
}

START_TEST(pairs_that_differ_equally_are_judged_by_the_spread_of_the_runs) {
    const sk_interval slight = effect_of(0.3, 1), large = effect_of(30, 1), fixed = effect_of(0.3, 0);
    ck_assert(slight.low < 0 && slight.high > 0.6);
    ck_assert(large.low > 0);
    ck_assert(fixed.low == fixed.high);
    ck_assert(effect_of(0, 1).high == 0);
}

void tests(TCase *all) {
    tcase_add_test(all, pairs_that_differ_equally_are_judged_by_the_spread_of_the_runs);
}
