/* A patch's forecast from its first step to its last. Patches share nothing, so it does not matter
 * which rank runs one. */
#ifndef SK_FORECAST_FORECAST_H
#define SK_FORECAST_FORECAST_H

#include "forecast/record.h"

/* The most that a step's energy may be out by, over its flow. */
#define SK_FC_MOST_IMBALANCE 1e-9

/* How a species fared. */
typedef struct {
    double least, most; /* of its population, in the second half of the steps */
    int last_step;      /* the last step that the species began alive, or 0 */
    sk_fc_limit limit;  /* in that step */
} sk_fc_course;

/* It owns what it points to. */
typedef struct {
    sk_fc_web web;         /* after the last step */
    sk_fc_course *courses; /* (species) */
    double imbalance;      /* the worst of any step, recorded or not */
} sk_fc_forecast;

/* Appends the patch's rows to `rows` (SK_FC_TABLE_COUNT). */
sk_fc_forecast sk_fc_forecast_make(const sk_fc_model *model, int patch, sk_buffer *rows);
void sk_fc_forecast_free(sk_fc_forecast *forecast);

#endif
