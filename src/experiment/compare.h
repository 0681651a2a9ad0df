/* Compares treatments with a baseline. The run is the replicate: its islands are averaged first. */
#ifndef SK_EXPERIMENT_COMPARE_H
#define SK_EXPERIMENT_COMPARE_H

#include "config/food_web.h"
#include "experiment/bootstrap.h"
#include "experiment/tournament.h"

typedef enum {
    SK_EXTINCT, /* the share of islands on which the kind has died out by the end */
    SK_MEMBERS, /* in a generation, including those born within it */
    SK_LIVING,  /* at a generation's end */
    SK_TRAIT,   /* the first of one for each of a kind's traits */
    SK_FITNESS = SK_TRAIT + SK_MOST_TRAITS,
    SK_MEALS,
    SK_AGE,
    SK_CAPTURE_RATE,
    SK_SPECIES_COUNT,
    SK_HIDDEN_NODES,
    SK_ENERGY,
    SK_MEALS_BY_FOOD,                                 /* the first of one for each target */
    SK_DECLARED = SK_MEALS_BY_FOOD + SK_MOST_TARGETS, /* the first of one for each declared measure */
    SK_STATISTICS = SK_DECLARED + SK_MOST_DECLARED
} sk_statistic;
_Static_assert(SK_STATISTICS <= 64, "a word has a bit for each");

/* Empty for a trait that the kind lacks, and for a food or a declared measure that the world lacks. */
sk_meals_name sk_statistic_name(const sk_scenario *world, int kind, sk_statistic measure);

/* One run, measured. NaN is a measure that was not taken. */
typedef struct {
    int treatment, replicate; /* runs of one replicate are paired */
    double values[SK_MOST_KINDS][SK_STATISTICS];
    unsigned *died_out; /* (islands), owned: a bit for each kind that has died out there by the end */
} sk_sample;

/* Means over the run's last generations: `last` of them, or a tenth if that is 0. An island on
 * which a kind has died out adds to its counts, but to no other mean. Traits and declared measures are
 * numbered as those of the same names are in `world`. */
bool sk_sample_record(sk_sample *sample, const sk_saved *run, const sk_scenario *world, int last,
                      sk_error *error);
/* Takes the statistics from a played tournament against a fixed rival. samples: (runs), already filled by
 * sk_sample_record; only their SK_EXTINCT and traits are kept. */
void sk_sample_tournament(sk_sample *samples, const sk_tournament *tournament, const sk_scenario *world);

typedef struct {
    int treatment, kind, pairs;
    sk_statistic measure;
    double baseline, value; /* means over the pairs */
    sk_interval difference;
    double hedges_g; /* the difference in pooled standard deviations, corrected for few runs */
} sk_effect;

/* Appends an sk_effect for each other treatment, kind and measure that has a pair of runs. Their intervals
 * all hold together. measures: (SK_MOST_KINDS), with a bit for each sk_statistic that is wanted. */
void sk_compare(const sk_sample *samples, int count, int baseline, const uint64_t *measures,
                sk_buffer *effects);

/* Appends a line, "  KEY: A -> B", for each setting that differs. */
void sk_compare_settings(const sk_config *a, const sk_config *b, sk_buffer *lines);

#endif
