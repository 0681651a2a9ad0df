#include "forecast/web.h"

#include "core/memory.h"

/* The share of a living population that hunters can take in one step. */
static const double available = 0.25;

sk_fc_web sk_fc_web_make(const sk_fc_model *model, int patch) {
    const int count = model->species_count;
    sk_fc_web web = {model,
                     &model->patches[patch],
                     SK_NEW(sk_fc_traits, count + 1),
                     SK_NEW(sk_fc_body, count + 1),
                     SK_NEW(double, count + 1),
                     SK_NEW(sk_fc_fate, count),
                     SK_NEW(sk_fc_hunt, model->link_count),
                     SK_NEW(sk_fc_claim, model->link_count + count),
                     SK_NEW(int, count + 3)};
    for (int s = 0; s < count; s++) {
        web.traits[s] = model->species[s].traits;
        web.populations[s] = model->species[s].population;
    }
    const sk_fc_start *starts = (const sk_fc_start *)web.patch->starts.data;
    for (size_t i = 0; i < web.patch->starts.size / sizeof *starts; i++)
        web.populations[starts[i].species] = starts[i].population;
    web.bodies[count] = (sk_fc_body){.profile = web.patch->food.radius, .energy = web.patch->food.energy};
    web.populations[count] = web.patch->food.count;
    sk_fc_web_refresh(&web);
    return web;
}

/* The J per step that an individual can put into offspring, and that it can use in all. */
static double offspring(const sk_fc_web *web, int s) {
    return web->traits[s].mating_frequency * web->bodies[s].energy;
}
static double appetite(const sk_fc_web *web, int s) {
    return web->bodies[s].metabolism + offspring(web, s);
}

typedef struct {
    int supply, species;
    double rank; /* ascends with the claim's cap / weight */
    int *claim;
} bidder;

static int in_serving_order(const void *a, const void *b) {
    const bidder *x = a, *y = b;
    if (x->supply != y->supply) return SK_ORDER(x->supply, y->supply);
    return x->rank != y->rank ? SK_ORDER(x->rank, y->rank) : SK_ORDER(x->species, y->species);
}

/* Populations cancel out of every cap / weight, so this order lasts as long as the traits. */
static void order_claims(sk_fc_web *web) {
    const sk_fc_model *model = web->model;
    const int light = model->species_count + 1;
    bidder *bidders = SK_NEW(bidder, model->link_count + model->species_count);
    int count = 0;
    for (const sk_fc_link *link = model->links; count < model->link_count; count++, link++)
        bidders[count] =
            (bidder){link->prey, link->hunter, -web->bodies[link->hunter].speed, &web->hunts[count].claim};
    for (int s = 0; s < model->species_count; s++) {
        const double r = web->bodies[s].profile;
        if (!model->species[s].link_count)
            bidders[count++] = (bidder){light, s, appetite(web, s) / (r * r), &web->fates[s].claim};
    }
    qsort(bidders, (size_t)count, sizeof *bidders, in_serving_order);
    for (int supply = 0, i = 0; supply <= light; web->first_claim[++supply] = i)
        for (; i < count && bidders[i].supply == supply; i++) *bidders[i].claim = i;
    free(bidders);
}

void sk_fc_web_refresh(sk_fc_web *web) {
    const sk_fc_model *model = web->model;
    for (int s = 0; s < model->species_count; s++) web->bodies[s] = sk_fc_body_of(&web->traits[s]);
    for (int l = 0; l < model->link_count; l++) {
        const sk_fc_link link = model->links[l];
        const sk_fc_body *hunter = &web->bodies[link.hunter], *prey = &web->bodies[link.prey];
        sk_fc_hunt *hunt = &web->hunts[l];
        hunt->search = sk_fc_search_for(web->traits[link.hunter].senses, web->traits[link.prey].camouflage,
                                        web->patch->camouflage, prey->profile, hunter->speed + prey->speed);
        hunt->chase = sk_fc_chase_of(sk_fc_adjusted_speed(hunter, prey), hunter->endurance, prey->speed,
                                     prey->endurance, hunt->search.gap);
        hunt->wins = sk_fc_wins(hunter, prey);
    }
    order_claims(web);
}

static sk_fc_outcome outcome_of(const sk_fc_hunt *hunt, double hunters, double prey) {
    if (hunters <= 0) return SK_FC_NO_HUNTERS;
    if (prey <= 0) return SK_FC_NO_PREY;
    if (hunt->detections <= 0) return SK_FC_UNDETECTED;
    if (hunt->chase.success <= 0) return SK_FC_UNCAUGHT;
    return hunt->wins ? SK_FC_HUNTED : SK_FC_OUTWEIGHED;
}

inline sk_fc_demand sk_fc_web_demand(const sk_fc_web *web, int link, double kill_time) {
    const int s = web->model->links[link].hunter;
    const double most_kills = SK_FC_STEP_SECONDS / kill_time;
    const double effort =
        sk_fc_effort(web->hunts[link].priority, web->bodies[s].metabolism, offspring(web, s),
                     most_kills * web->bodies[web->model->links[link].prey].energy);
    return (sk_fc_demand){effort, web->fates[s].before * effort * most_kills};
}

static void claim_prey(sk_fc_web *web, int s) {
    const int first = web->model->species[s].first_link, end = first + web->model->species[s].link_count;
    const sk_fc_link *links = web->model->links;
    sk_fc_fate *fate = &web->fates[s];
    double priorities = 0, efforts = 0;
    for (int l = first; l < end; l++) {
        sk_fc_hunt *hunt = &web->hunts[l];
        const double prey = web->populations[links[l].prey];
        hunt->detections = prey / web->patch->volume * hunt->search.detected;
        hunt->outcome = outcome_of(hunt, fate->before, prey);
        if (hunt->outcome == SK_FC_HUNTED) priorities += links[l].priority;
    }
    fate->rivalry = sk_fc_rivalry(&web->traits[s], fate->before / web->patch->volume);
    for (int l = first; l < end; l++) {
        sk_fc_hunt *hunt = &web->hunts[l];
        sk_fc_demand demand = {0};
        hunt->kill_time = hunt->priority = 0;
        if (hunt->outcome == SK_FC_HUNTED) {
            hunt->kill_time = sk_fc_kill_time(hunt->detections, &hunt->chase, fate->rivalry);
            if (priorities > 0) hunt->priority = links[l].priority / priorities;
            demand = sk_fc_web_demand(web, l, hunt->kill_time);
        }
        efforts += hunt->effort = demand.effort;
        web->claims[hunt->claim] =
            (sk_fc_claim){.cap = demand.kills, .weight = demand.kills * web->bodies[s].speed};
    }
    fate->free_time = SK_MAX(0, 1 - efforts);
}

static void claim_light(sk_fc_web *web, int s) {
    sk_fc_fate *fate = &web->fates[s];
    const double r = web->bodies[s].profile;
    web->claims[fate->claim] =
        (sk_fc_claim){.cap = fate->before * appetite(web, s), .weight = fate->before * r * r};
    fate->free_time = 1;
}

static void share_out(sk_fc_web *web, int supply, double amount) {
    const int first = web->first_claim[supply];
    sk_fc_share(amount, web->claims + first, web->first_claim[supply + 1] - first);
}

static void settle(sk_fc_web *web, int s) {
    const sk_fc_species *species = &web->model->species[s];
    sk_fc_fate *fate = &web->fates[s];
    fate->eaten = 0;
    fate->intake = species->link_count ? 0 : web->claims[fate->claim].got;
    for (int c = web->first_claim[s]; c < web->first_claim[s + 1]; c++) fate->eaten += web->claims[c].got;
    for (int l = species->first_link; l < species->first_link + species->link_count; l++)
        fate->intake += web->claims[web->hunts[l].claim].got * web->bodies[web->model->links[l].prey].energy;
    fate->change = sk_fc_change_of(&web->traits[s], &web->bodies[s], fate->before, fate->eaten, fate->intake,
                                   fate->free_time);
    web->populations[s] = fate->change.next;
}

void sk_fc_web_step(sk_fc_web *web) {
    const int count = web->model->species_count;
    for (int s = 0; s < count; s++) {
        web->fates[s].before = web->populations[s];
        if (web->model->species[s].link_count)
            claim_prey(web, s);
        else
            claim_light(web, s);
    }
    for (int s = 0; s < count; s++) share_out(web, s, available * web->populations[s]);
    share_out(web, count, web->patch->food.count);
    share_out(web, count + 1, web->patch->light);
    for (int s = 0; s < count; s++) settle(web, s);
}

void sk_fc_web_free(sk_fc_web *web) {
    free(web->traits);
    free(web->bodies);
    free(web->populations);
    free(web->fates);
    free(web->hunts);
    free(web->claims);
    free(web->first_claim);
}
