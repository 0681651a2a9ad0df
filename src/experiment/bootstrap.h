/* Means with bootstrap intervals. */
#ifndef SK_EXPERIMENT_BOOTSTRAP_H
#define SK_EXPERIMENT_BOOTSTRAP_H

/* What the values cannot tell is NaN. */
typedef struct {
    double mean, deviation;
    double low, high;
} sk_interval;

/* Only the mean and the standard deviation. */
sk_interval sk_describe(const double *values, int count);

/* The smoothed, symmetric bootstrap-t interval of a mean, which keeps its coverage with ten values where the
 * percentile interval does not. It is widened, after Bonferroni, so that `comparisons` of them all hold
 * with 95% confidence. The same values always give the same interval. */
sk_interval sk_bootstrap_mean(const double *values, int count, int comparisons);

/* The same for paired differences between shares, each from -1 to 1. Those are often all alike, which a
 * bootstrap takes for certainty, so this is Bonett and Price's adjusted Wald interval. */
sk_interval sk_paired_shares(const double *differences, int count, int comparisons);

#endif
