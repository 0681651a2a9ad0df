/* What evolution strategies share. Their members are samples of a distribution over the weights of a brain of
 * layers, less any that are frozen. */
#ifndef SK_OPTIMISER_SAMPLES_H
#define SK_OPTIMISER_SAMPLES_H

#include "brain/layers.h"
#include "optimiser/breeder.h"

/* The rows of `start_point` and `step_size`, for a struct with the members `start` and `step_size`. */
/* clang-format off */
#define SK_SAMPLING_SETTINGS(owner, default_step, least_step) \
    {"start_point", offsetof(owner, start), SK_VALUES, NULL, 0, 0, 0, "The first mean: a number for each weight, or one for all. Without it the first members are ordinary founders, and the search starts from the fittest", NULL}, \
    {SK_KEY(owner, step_size), SK_REAL, default_step, least_step, SK_MOST_WEIGHT, 0, "The first standard deviation of each weight", NULL}
/* clang-format on */

static inline int sk_samples_dimensions(const sk_kind *kind) {
    return kind->neat.form.layers.weights - sk_layers_frozen(&kind->neat.form.layers);
}
/* (dimensions) */
static inline float *sk_sample_point(const sk_kind *kind, const sk_individual *member) {
    return sk_genome_weights(member->genome) + sk_layers_frozen(&kind->neat.form.layers);
}

/* For `settle`: refuses a kind that cannot be searched so, and a `start_point` that does not fit. */
void sk_samples_check(const sk_reading *reading, const cJSON *item, const sk_kind *kind, const cJSON *start,
                      int least_population);
/* Into point (dimensions). */
void sk_samples_read_start(const sk_kind *kind, const cJSON *start, float *point);

/* Makes every member a new child of the fittest, whose point is still to be set. */
void sk_samples_renew(const sk_breeder *breeder);
/* The random stream for the point of a member. */
sk_rng sk_sample_rng(const sk_breeder *breeder, int member);

#endif
