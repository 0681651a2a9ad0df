/* The forecast's formulas, each once. docs/forecast.md numbers them and gives their symbols.
 * Only + - * / and the square root touch a result. */
#ifndef SK_FORECAST_RULES_H
#define SK_FORECAST_RULES_H

#include "forecast/model.h"

enum { SK_FC_STEP_SECONDS = 2592000 };

/* What follows from an individual's traits. */
typedef struct {
    double radius, endurance;
    double profile; /* the radius of a disc as large as its outline from the side */
    double mass, metabolism, strength, acceleration, speed, energy;
} sk_fc_body;

sk_fc_body sk_fc_body_of(const sk_fc_traits *traits);

/* The chance that one sense notices prey within its reach. */
double sk_fc_perceive(const sk_fc_sense *sense, double prey_camouflage, double patch_camouflage);
/* The chance that any sense does, at a distance. All three arrays are (SK_FC_SENSES). */
double sk_fc_detect(const sk_fc_sense *senses, const double *prey_camouflage, const double *patch_camouflage,
                    double distance);

/* One hunter's search. Times the prey's density, the volumes give prey per second. */
typedef struct {
    double surveyed, detected; /* m³/s */
    double gap;                /* m, at the start of a chase */
} sk_fc_search;

/* `speeds` is the hunter's plus the prey's. */
sk_fc_search sk_fc_search_for(const sk_fc_sense *senses, const double *prey_camouflage,
                              const double *patch_camouflage, double prey_radius, double speeds);

/* One way of running prey down. */
typedef struct {
    double time, success;
} sk_fc_run;

typedef struct {
    sk_fc_run endurance, sprint; /* zero where that way is closed */
    double sprint_share, success, duration;
} sk_fc_chase;

double sk_fc_adjusted_speed(const sk_fc_body *hunter, const sk_fc_body *prey);
/* `speed` is the adjusted one. */
sk_fc_chase sk_fc_chase_of(double speed, double endurance, double prey_speed, double prey_endurance,
                           double gap);

static inline bool sk_fc_wins(const sk_fc_body *hunter, const sk_fc_body *prey) {
    return hunter->mass >= prey->mass;
}

/* The share of hunts lost to a species' own members, at a density in individuals per m³. */
static inline double sk_fc_rivalry(const sk_fc_traits *traits, double density) {
    return SK_MIN(0.9999, traits->intraspecific_rate * density * (1 + traits->clustering));
}

/* Seconds per kill. `detections` is per second, and it and the chase's success must be above 0. */
static inline double sk_fc_kill_time(double detections, const sk_fc_chase *chase, double rivalry) {
    return (1 / detections + chase->duration) / (chase->success * (1 - rivalry));
}

/* The share of a step spent on one prey. All in J per step: `offspring` is the cost of breeding all
 * of the time, and `yield` what hunting this prey all of the time would bring. */
static inline double sk_fc_effort(double priority, double metabolism, double offspring, double yield) {
    return yield <= metabolism ? priority : priority * ((metabolism + offspring) / (yield + offspring));
}

static inline double sk_fc_attempts(double kills, double success) {
    return success > 0 ? kills / success : 0;
}

/* A bid for part of a supply. */
typedef struct {
    double cap, weight;
    double got;
    double weight_onward; /* scratch */
} sk_fc_claim;

/* Shares in proportion to weight, and shares again what the capped leave. The claims must ascend in
 * cap / weight, which makes it one pass. */
void sk_fc_share(double supply, sk_fc_claim *claims, int count);

/* What a step does to a population, in individuals. */
typedef struct {
    double starved, survivors, births, aged;
    double lost; /* the last fraction of an individual */
    double next;
} sk_fc_change;

/* `intake` is the whole population's, in J. */
sk_fc_change sk_fc_change_of(const sk_fc_traits *traits, const sk_fc_body *body, double population,
                             double eaten, double intake, double free_time);

#endif
