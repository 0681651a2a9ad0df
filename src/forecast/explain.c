#include "forecast/explain.h"

#include <math.h>

const char *const sk_fc_limit_names[] = {"none",   "absent",  "breeding", "predation", "light",
                                         "supply", "no_prey", "search",   "chase",     "rivals"};
const char *const sk_fc_outcome_names[] = {"hunted",     "no_hunters", "no_prey",
                                           "undetected", "uncaught",   "outweighed"};

/* How far a pressure is eased to see what that gains. */
static const double relief = 0.01;

typedef struct {
    double time, supply, predation;
} easing;

typedef struct {
    double intake, next;
} prospect;

static double intake_of(const sk_fc_claim *claim, double wanted, easing ease) {
    return claim->got < claim->cap ? SK_MIN(wanted, claim->got * (1 + ease.supply)) : wanted;
}

/* Works out the species' latest step again under less pressure. A claim that fell short gains only from an
 * eased supply, however much more the species wants. */
static prospect replay(const sk_fc_web *web, int s, easing ease) {
    const sk_fc_species *species = &web->model->species[s];
    const sk_fc_fate *fate = &web->fates[s];
    const sk_fc_claim *light = &web->claims[fate->claim];
    double intake = species->link_count ? 0 : intake_of(light, light->cap, ease), efforts = 0;
    for (int l = species->first_link; l < species->first_link + species->link_count; l++) {
        const sk_fc_hunt *hunt = &web->hunts[l];
        if (hunt->outcome != SK_FC_HUNTED) continue;
        const sk_fc_demand demand = sk_fc_web_demand(web, l, hunt->kill_time * (1 - ease.time));
        intake += intake_of(&web->claims[hunt->claim], demand.kills, ease) *
                  web->bodies[web->model->links[l].prey].energy;
        efforts += demand.effort;
    }
    const sk_fc_change change =
        sk_fc_change_of(&web->traits[s], &web->bodies[s], fate->before, fate->eaten * (1 - ease.predation),
                        intake, SK_MAX(0, 1 - efforts));
    return (prospect){intake, change.next + change.lost};
}

/* The stage that takes most of a species' hunting time. */
static sk_fc_limit slowest_stage(const sk_fc_web *web, int s) {
    const sk_fc_species *species = &web->model->species[s];
    double all = 0, search = 0;
    for (int l = species->first_link; l < species->first_link + species->link_count; l++) {
        const sk_fc_hunt *hunt = &web->hunts[l];
        all += hunt->effort;
        if (hunt->effort > 0) search += hunt->effort / (hunt->detections * hunt->kill_time);
    }
    const double rivals = all * web->fates[s].rivalry, chase = all - rivals - search;
    if (all <= 0) return SK_FC_BY_NO_PREY;
    return search >= SK_MAX(chase, rivals) ? SK_FC_BY_SEARCH
           : chase >= rivals               ? SK_FC_BY_CHASE
                                           : SK_FC_BY_RIVALS;
}

/* Counting each cause's losses would mislead: hunters that eat all of the food also lose breeding
 * time to the search, but a quicker search would gain them nothing. */
sk_fc_limit sk_fc_limit_of(const sk_fc_web *web, int s) {
    const sk_fc_fate *fate = &web->fates[s];
    if (fate->before <= 0) return SK_FC_BY_ABSENCE;
    const bool hunts = web->model->species[s].link_count > 0;
    const prospect plain = replay(web, s, (easing){0}), quicker = replay(web, s, (easing){.time = relief}),
                   richer = replay(web, s, (easing){.supply = relief}),
                   safer = replay(web, s, (easing){.predation = relief});
    const sk_fc_limit supply = hunts ? SK_FC_BY_SUPPLY : SK_FC_BY_LIGHT, time = slowest_stage(web, s);
    if (fate->intake < fate->before * web->bodies[s].metabolism * (1 - 1e-9)) /* hungry beyond rounding */
        return !hunts || richer.intake > quicker.intake ? supply : time;
    const struct {
        sk_fc_limit limit;
        double next;
    } cases[] = {{SK_FC_BY_BREEDING, plain.next + relief * fate->change.aged},
                 {SK_FC_BY_PREDATION, safer.next},
                 {supply, richer.next},
                 {time, quicker.next}};
    int best = 0;
    for (int i = 1; i < SK_COUNT(cases); i++)
        if (cases[i].next > cases[best].next) best = i;
    return cases[best].limit;
}

sk_fc_stages sk_fc_stages_of(const sk_fc_web *web, int link) {
    const sk_fc_hunt *hunt = &web->hunts[link];
    const sk_fc_claim *claim = &web->claims[hunt->claim];
    sk_fc_stages s = {.search_success =
                          hunt->search.surveyed > 0 ? hunt->search.detected / hunt->search.surveyed : 0,
                      .search_time = hunt->detections > 0 ? 1 / hunt->detections : -1,
                      .gap = hunt->search.gap,
                      .sprint_share = hunt->chase.sprint_share,
                      .chase_success = hunt->chase.success,
                      .chase_time = hunt->chase.duration,
                      .combat_success = hunt->wins,
                      .within_success = 1 - web->fates[web->model->links[link].hunter].rivalry,
                      .between_success = claim->cap > 0 ? claim->got / claim->cap : 1,
                      .kill_time = hunt->outcome == SK_FC_HUNTED ? hunt->kill_time : -1,
                      .priority = hunt->priority,
                      .effort = hunt->effort,
                      .wanted = claim->cap,
                      .kills = claim->got,
                      .outcome = hunt->outcome};
    if (hunt->outcome == SK_FC_HUNTED)
        s.success = s.search_success * s.chase_success * s.within_success * s.between_success;
    s.attempts = sk_fc_attempts(s.kills, s.success);
    return s;
}

sk_fc_budget sk_fc_budget_of(const sk_fc_web *web) {
    const int count = web->model->species_count;
    sk_fc_budget budget = {0};
    double gain = 0; /* by species: a difference of two totals would lose it in their rounding */
    for (int s = 0; s < count; s++) {
        const sk_fc_fate *fate = &web->fates[s];
        const double energy = web->bodies[s].energy;
        gain += (web->populations[s] - fate->before) * energy;
        budget.heat += fate->intake - fate->change.births * energy;
        budget.dead += (fate->change.starved + fate->change.aged + fate->change.lost) * energy;
    }
    for (int c = web->first_claim[count]; c < web->first_claim[count + 1]; c++)
        budget.food += web->claims[c].got * web->patch->food.energy;
    for (int c = web->first_claim[count + 1]; c < web->first_claim[count + 2]; c++)
        budget.light += web->claims[c].got;
    const double in = budget.light + budget.food, out = budget.heat + budget.dead;
    if (in + out != 0) budget.imbalance = fabs(gain - (in - out)) / (in + out);
    return budget;
}

double sk_fc_stored(const sk_fc_web *web) {
    double stored = 0;
    for (int s = 0; s < web->model->species_count; s++) stored += web->populations[s] * web->bodies[s].energy;
    return stored;
}
