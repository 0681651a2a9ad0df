/* Accounts of a web's latest step: each hunt's stages, what limits each species, and where the energy
 * went. None of it feeds back into the forecast. */
#ifndef SK_FORECAST_EXPLAIN_H
#define SK_FORECAST_EXPLAIN_H

#include "forecast/web.h"

/* The record stores these numbers, so new ones go at the end. */
typedef enum {
    SK_FC_BY_NOTHING,
    SK_FC_BY_ABSENCE,
    SK_FC_BY_BREEDING,
    SK_FC_BY_PREDATION,
    SK_FC_BY_LIGHT,
    SK_FC_BY_SUPPLY,
    SK_FC_BY_NO_PREY,
    SK_FC_BY_SEARCH,
    SK_FC_BY_CHASE,
    SK_FC_BY_RIVALS,
    SK_FC_LIMIT_COUNT
} sk_fc_limit;

extern const char *const sk_fc_limit_names[SK_FC_LIMIT_COUNT],
    *const sk_fc_outcome_names[SK_FC_OUTCOME_COUNT];

/* The pressure whose easing would have gained the species the most. */
sk_fc_limit sk_fc_limit_of(const sk_fc_web *web, int species);

/* A stage's success is a share of the hunts that reach it. Times are in s, and -1 for never. */
typedef struct {
    double search_success, search_time, gap, sprint_share, chase_success, chase_time;
    double combat_success, within_success, between_success, success, kill_time;
    double priority, effort, wanted, kills, attempts;
    int32_t outcome;
} sk_fc_stages;

sk_fc_stages sk_fc_stages_of(const sk_fc_web *web, int link);

/* In J. */
typedef struct {
    double light, food, heat, dead;
    double imbalance; /* the change in bodies' energy that these do not explain, over their sum */
} sk_fc_budget;

sk_fc_budget sk_fc_budget_of(const sk_fc_web *web);
/* The energy in all bodies. */
double sk_fc_stored(const sk_fc_web *web);

#endif
