/* One patch's food web as it changes. Whatever depends on traits alone is worked out when they
 * change, so a step costs a few operations per link and per species. */
#ifndef SK_FORECAST_WEB_H
#define SK_FORECAST_WEB_H

#include "forecast/rules.h"

/* Whether a prey is hunted, or the first reason why not. */
typedef enum {
    SK_FC_HUNTED,
    SK_FC_NO_HUNTERS,
    SK_FC_NO_PREY,
    SK_FC_UNDETECTED,
    SK_FC_UNCAUGHT,
    SK_FC_OUTWEIGHED,
    SK_FC_OUTCOME_COUNT
} sk_fc_outcome;

/* One hunter's hunt of one prey. The fields from `outcome` on are of the latest step. */
typedef struct {
    sk_fc_search search;
    sk_fc_chase chase;
    bool wins;
    int claim; /* its cap is the kills wanted, and it gets those made */
    sk_fc_outcome outcome;
    double detections; /* per second */
    double kill_time;  /* s; 0 unless hunted */
    double priority;   /* among the prey that are hunted */
    double effort;
} sk_fc_hunt;

/* A species in the latest step. */
typedef struct {
    int claim; /* a plant's, for light */
    double before, rivalry, free_time, eaten, intake;
    sk_fc_change change;
} sk_fc_fate;

/* It owns its arrays. Those over prey have the species and then food. */
typedef struct {
    const sk_fc_model *model;
    const sk_fc_patch *patch;
    sk_fc_traits *traits; /* (prey); call sk_fc_web_refresh after a change */
    sk_fc_body *bodies;   /* (prey) */
    double *populations;  /* (prey) */
    sk_fc_fate *fates;    /* (species) */
    sk_fc_hunt *hunts;    /* (links) */
    sk_fc_claim *claims;  /* on each prey, and then on light */
    int *first_claim;     /* (prey + 2) */
} sk_fc_web;

sk_fc_web sk_fc_web_make(const sk_fc_model *model, int patch);
void sk_fc_web_refresh(sk_fc_web *web);
void sk_fc_web_step(sk_fc_web *web);
void sk_fc_web_free(sk_fc_web *web);

typedef struct {
    double effort, kills;
} sk_fc_demand;

/* What a link's hunters would spend and want in the latest step, at some time per kill. */
sk_fc_demand sk_fc_web_demand(const sk_fc_web *web, int link, double kill_time);

#endif
