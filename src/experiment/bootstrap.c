#include "experiment/bootstrap.h"

#include "core/memory.h"
#include "core/random.h"

#define RISK 0.05

/* Enough resamples are drawn to leave TAIL of them beyond the interval, within these bounds. */
enum { TAIL = 40, LEAST_RESAMPLES = 4000, MOST_RESAMPLES = 200000, LEAST_VALUES = 3 };

static int ascending(const void *left, const void *right) {
    return SK_ORDER(*(const double *)left, *(const double *)right);
}

sk_interval sk_describe(const double *values, int count) {
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) sum += values[i] - values[0]; /* exact where all are equal */
    const double mean = count ? values[0] + sum / count : NAN;
    for (int i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    return (sk_interval){mean, count > 1 ? sqrt(squares / (count - 1)) : NAN, NAN, NAN};
}

sk_interval sk_bootstrap_mean(const double *values, int count, int comparisons) {
    sk_interval all = sk_describe(values, count);
    const double risk = RISK / comparisons;
    const int resamples = (int)SK_MIN(SK_MAX(TAIL / risk, LEAST_RESAMPLES), MOST_RESAMPLES);
    if (count < LEAST_VALUES) return all;
    if (all.deviation == 0) return (sk_interval){all.mean, 0, all.mean, all.mean};
    double *drawn = SK_NEW(double, count), *errors = SK_NEW(double, resamples);
    sk_rng rng = sk_rng_make(sk_random_key(0, 0, 0, SK_FOR_TRIALS, 0), 0, 0);
    /* Without the blur, resamples that repeat one value would make the far tail many times too wide. The
     * blur's width follows Silverman's rule. */
    const double blur = 1.06 * all.deviation * sk_exp(-0.2f * sk_log((float)count));
    for (int r = 0; r < resamples; r++) {
        for (int i = 0; i < count; i++) {
            drawn[i] = values[sk_rng_below(&rng, count)];
            drawn[i] += blur * sk_rng_normal(&rng);
        }
        const sk_interval again = sk_describe(drawn, count);
        errors[r] = again.deviation > 0 ? fabs(again.mean - all.mean) / again.deviation : INFINITY;
    }
    qsort(errors, (size_t)resamples, sizeof *errors, ascending);
    const int beyond = (int)(risk * (resamples + 1));
    const double reach = beyond ? errors[resamples - beyond] * all.deviation : INFINITY;
    free(drawn);
    free(errors);
    return isfinite(reach) ? (sk_interval){all.mean, all.deviation, all.mean - reach, all.mean + reach} : all;
}

/* The distance that a standard normal value passes, on either side, with this chance. */
static double normal_reach(double risk) {
    double low = 0, high = 16;
    for (int step = 0; step < 40; step++) {
        const double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > risk ? &low : &high) = middle;
    }
    return high;
}

sk_interval sk_paired_shares(const double *differences, int count, int comparisons) {
    sk_interval all = sk_describe(differences, count);
    if (count < LEAST_VALUES) return all;
    const double pairs = count + 2; /* the adjustment adds a pair that differs in each direction */
    double up = 1, down = 1;
    for (int i = 0; i < count; i++) {
        up += SK_MAX(differences[i], 0);
        down += SK_MAX(-differences[i], 0);
    }
    const double middle = (up - down) / pairs;
    const double reach =
        normal_reach(RISK / comparisons) * sqrt(((up + down) / pairs - middle * middle) / pairs);
    all.low = SK_MAX(middle - reach, -1);
    all.high = SK_MIN(middle + reach, 1);
    return all;
}
