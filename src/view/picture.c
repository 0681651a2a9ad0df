#include "view/picture.h"

#include "brain/layers.h"
#include "config/food_web.h"
#include "config/settings.h"
#include "core/clones.h"
#include "io/collect.h"
#include "island/dispersal.h"
#include "view/legend.h"
#include "view/reply.h"
#include "view/shades.h"
#include "world/probe.h"

#include <string.h>

enum { ALIVE, DEAD, CORPSE, ABSENT };

/* A scene lists the lives of the first world. */
static int listed_count(const sk_island *island, int k) {
    return sk_lives_count(sk_island_lives(island, 0, k));
}

static const sk_individual *listed(const sk_island *island, int k, int i) {
    return &sk_island_players(island, 0, k)->members[sk_lives_row(sk_island_lives(island, 0, k), i)->member];
}

static void add_members(const sk_island *island, int k, cJSON *kind) {
    const sk_generation_row row = sk_collect_summary(island, k);
    sk_reply_number(kind, "worst", row.worst_fitness);
    sk_reply_number(kind, "mean", row.mean_fitness);
    sk_reply_number(kind, "best", row.best_fitness);
    sk_reply_number(kind, "members", row.count);
    sk_reply_number(kind, "speciesCount", row.species);
    sk_buffer ids = {0}, species = {0}, fitness = {0};
    for (int i = 0; i < listed_count(island, k); i++) {
        sk_reply_append(&ids, (double)listed(island, k, i)->id);
        sk_reply_append(&species, listed(island, k, i)->species);
        sk_reply_append(&fitness, listed(island, k, i)->fitness);
    }
    sk_reply_list(kind, "ids", &ids);
    sk_reply_list(kind, "species", &species);
    sk_reply_list(kind, "fitness", &fitness);
}

/* Traits with these names are drawn. */
static void add_appearance(const sk_island *island, int k, cJSON *kind) {
    static const char *const names[] = {"shape", "red", "green", "blue"};
    const sk_form *form = &island->scenario->kinds[k].neat.form;
    cJSON *appearance = cJSON_AddObjectToObject(kind, "appearance");
    for (int n = 0; n < SK_COUNT(names); n++)
        for (int t = 0; t < form->trait_count; t++) {
            if (strcmp(form->traits[t].name, names[n]) != 0) continue;
            const int most = form->traits[t].levels - 1;
            sk_buffer levels = {0};
            for (int i = 0; i < listed_count(island, k); i++) {
                const int level = listed(island, k, i)->genome->heritage.traits[t];
                sk_reply_append(&levels, n ? level * UINT8_MAX / most : level);
            }
            sk_reply_list(appearance, names[n], &levels);
        }
}

static void append_body(const float *body, sk_buffer *radii, sk_buffer *sights) {
    sk_reply_append(radii, body[SK_RADIUS]);
    sk_reply_append(sights, sqrtf(body[SK_SIGHT2]));
}

static void append_body_of(const sk_island *island, int k, int i, sk_buffer *radii, sk_buffer *sights) {
    float body[SK_BODY_PARAMETERS];
    sk_plan_body(&island->plan, &island->plan.kinds[k], listed(island, k, i)->genome->heritage.traits, body);
    append_body(body, radii, sights);
}

/* Adds a radius and a range of sight for each slot or, where all bodies are alike, once. */
static void add_bodies(const sk_island *island, const sk_world *world, int k, cJSON *kind) {
    const sk_kind_plan *plan = &island->plan.kinds[k];
    const int members = sk_island_lives(island, 0, k)->first_count;
    sk_buffer radii = {0}, sights = {0};
    for (int i = 0; i < (plan->varies ? plan->count : 1); i++) {
        float body[SK_BODY_PARAMETERS];
        for (int p = 0; p < SK_BODY_PARAMETERS; p++)
            body[p] = plan->varies ? sk_body_of(&island->plan, plan, world->state, plan->first + i, p)
                                   : plan->body[p];
        if (!plan->thinks) body[SK_SIGHT2] = 0;
        if (i < members) /* a newborn may have taken the slot by now */
            append_body_of(island, k, i, &radii, &sights);
        else
            append_body(body, &radii, &sights);
    }
    sk_reply_list(kind, "radii", &radii);
    sk_reply_list(kind, "sights", &sights);
}

static void add_births(const sk_island *island, int k, cJSON *births) {
    const sk_lives *lives = sk_island_lives(island, 0, k);
    sk_buffer ticks = {0}, places = {0}, radii = {0}, sights = {0};
    for (int i = lives->first_count; i < sk_lives_count(lives); i++) {
        sk_reply_append(&ticks, sk_lives_row(lives, i)->first_tick);
        sk_reply_append(&places, sk_lives_row(lives, i)->slot);
        if (island->plan.kinds[k].varies) append_body_of(island, k, i, &radii, &sights);
    }
    sk_reply_list(births, "ticks", &ticks);
    sk_reply_list(births, "places", &places);
    sk_reply_list(births, "radii", &radii);
    sk_reply_list(births, "sights", &sights);
}

/* A rectangle has a radius of 0, and a disc a width and a height of 0. */
static void add_zones(const sk_scenario *scenario, cJSON *zones) {
    for (const sk_zone *zone = scenario->zones; zone < scenario->zones + scenario->zone_count; zone++) {
        cJSON *item = sk_reply_item(zones);
        sk_reply_number(item, "x", zone->x);
        sk_reply_number(item, "y", zone->y);
        sk_reply_number(item, "radius", zone->radius);
        sk_reply_number(item, "width", zone->width);
        sk_reply_number(item, "height", zone->height);
        cJSON_AddBoolToObject(item, "outside", zone->outside);
        cJSON_AddStringToObject(item, "effect", zone->blocked ? "blocks" : zone->grows ? "grows" : "hinders");
    }
}

void sk_picture_scene(const sk_island *island, const sk_world *world, cJSON *scene) {
    const sk_plan *plan = &island->plan;
    sk_reply_number(scene, "island", island->index);
    sk_reply_number(scene, "generation", island->generation);
    sk_reply_number(scene, "ticks", world->status.tick);
    sk_reply_number(scene, "width", plan->space.width);
    sk_reply_number(scene, "height", plan->space.height);
    sk_reply_number(scene, "slots", plan->slots);
    cJSON_AddBoolToObject(scene, "walls", plan->space.walls);
    cJSON_AddBoolToObject(scene, "persists", plan->persists);
    add_zones(island->scenario, cJSON_AddArrayToObject(scene, "zones"));
    cJSON *barriers = cJSON_AddArrayToObject(scene, "barriers");
    for (int i = 0; i < island->scenario->barrier_count; i++)
        sk_settings_write(&sk_barrier_settings, &island->scenario->barriers[i], sk_reply_item(barriers));
    cJSON *kinds = cJSON_AddArrayToObject(scene, "kinds");
    for (int k = 0; k < plan->kind_count; k++) {
        cJSON *kind = sk_reply_item(kinds);
        sk_legend_describe(island, k, kind);
        add_bodies(island, world, k, kind);
        add_appearance(island, k, kind);
        if (plan->kinds[k].thinks) add_members(island, k, kind);
        if (plan->kinds[k].thinks && island->scenario->birth_interval)
            add_births(island, k, cJSON_AddObjectToObject(kind, "births"));
    }
}

bool sk_picture_is_creature(const sk_island *island, int slot) {
    if (slot >= island->plan.slots) return false;
    const int k = sk_plan_kind_of(&island->plan, slot);
    return sk_island_member(island, 0, k, slot - island->plan.kinds[k].first);
}

static void add_vitals(const sk_playback *playback, int slot, cJSON *vitals) {
    const sk_world *world = playback->world;
    static const char *const statuses[SK_VACANT + 1] = {[SK_ALIVE] = "alive",
                                                        [SK_EATEN] = "eaten",
                                                        [SK_STARVED] = "starved",
                                                        [SK_KILLED] = "killed",
                                                        [SK_AGED] = "dead of age",
                                                        [SK_CULLED] = "culled",
                                                        [SK_VACANT] = "gone to another island"};
    const sk_plan *plan = world->setup.plan;
    const int k = sk_plan_kind_of(plan, slot);
    const sk_tick_sample sample = sk_sample_of(plan, &plan->kinds[k], world->state, slot);
    cJSON_AddStringToObject(vitals, "fate", statuses[sample.status]);
    sk_reply_number(vitals, "energy", sample.energy);
    sk_reply_number(vitals, "meals", sample.meals);
    sk_reply_number(vitals, "age", world->state.age[slot]);
    if (sk_scenario_is_struck(playback->island.scenario, k))
        sk_reply_number(vitals, "health", sk_state_floats(world->state, sk_plan_row(plan, "health"))[slot]);
    sk_buffer list = {0};
    if (sample.status == SK_ALIVE) {
        float values[SK_MOST_VALUES];
        const float *outputs = sk_world_probe(world, slot, values);
        for (const float *value = values; value < outputs + plan->kinds[k].outputs; value++)
            sk_reply_append(&list, *value);
    }
    sk_reply_list(vitals, "values", &list);
}

typedef struct {
    uint8_t state, level;
} condition;

static condition condition_of(const sk_playback *playback, int k, int slot) {
    const sk_world *world = playback->world;
    const sk_kind_plan *kind = &world->setup.plan->kinds[k];
    const int corpse_ticks = playback->island.scenario->kinds[k].body.corpse_ticks;
    const int64_t remains = sk_remains_of(world->setup.plan, world->state, slot);
    if (world->state.status[slot] == SK_ALIVE) return (condition){ALIVE, 0};
    if (remains) return (condition){CORPSE, (uint8_t)(UINT8_MAX * remains / SK_MAX(corpse_ticks, remains))};
    if (!kind->thinks || corpse_ticks || world->state.status[slot] == SK_VACANT ||
        !sk_genome_in(&world->setup, kind, slot))
        return (condition){ABSENT, 0};
    const int died = playback->births[slot] + world->state.age[slot];
    return (condition){DEAD, (uint8_t)SK_MIN(world->status.tick - died, UINT8_MAX)};
}

/* headings: (slots). */
SK_ALSO_WITH_FMA static void note_headings(const sk_world *world, const sk_kind_plan *kind,
                                           uint16_t *headings) {
    memset(headings + kind->first, 0, (size_t)kind->count * sizeof *headings);
    for (int slot = kind->first; kind->thinks && slot < kind->first + kind->count; slot++) {
        const sk_tick_sample sample = sk_sample_of(world->setup.plan, kind, world->state, slot);
        headings[slot] = (uint16_t)(int)(sk_atan2_pi(sample.vy, sample.vx) * 0x1p15f);
    }
}

/* What a picture of the whole landscape needs, if its borders are not to show: the things that have walked
 * off the tile, and the travellers that are missing this tick. */
static void add_crossings(const sk_playback *playback, const uint8_t *states, cJSON *frame) {
    const sk_island *island = &playback->island;
    const int tick = playback->world->status.tick;
    sk_buffer strays = {0}, arriving = {0};
    for (int k = 0; tick && k < island->plan.kind_count; k++) {
        const int first = island->plan.kinds[k].first;
        if (!sk_kind_crosses_borders(&island->scenario->kinds[k])) continue;
        for (int slot = 0, held = sk_lives_held(sk_island_lives(island, 0, k)), laps[2]; slot < held;
             slot++) {
            if (states[first + slot] == ABSENT) continue;
            sk_dispersal_laps(island, k, playback->world, slot, laps);
            for (int i = 0; (laps[0] || laps[1]) && i < 3; i++)
                sk_reply_append(&strays, i ? laps[i - 1] : first + slot);
        }
    }
    if (tick && sk_dispersal_ends_leg(island->scenario, tick))
        SK_EACH_TRAVELLER (one, &island->incoming) {
            const double numbers[] = {one->kind, one->x, one->y};
            for (int i = 0; one->tick == tick && i < SK_COUNT(numbers); i++)
                sk_reply_append(&arriving, numbers[i]);
        }
    sk_reply_list(frame, "strays", &strays);
    sk_reply_list(frame, "arriving", &arriving);
}

void sk_picture_frame(const sk_playback *playback, int slot, cJSON *frame, sk_buffer *bytes) {
    const sk_world *world = playback->world;
    const sk_plan *plan = world->setup.plan;
    const size_t n = (size_t)plan->slots;
    uint32_t *x = sk_buffer_grow(bytes, n * 12), *y = x + n;
    uint16_t *heading = (uint16_t *)(y + n);
    uint8_t *state = (uint8_t *)(heading + n), *level = state + n;
    const int signal_row = sk_plan_row(plan, "signal.0");
    sk_buffer alive = {0};
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_kind_plan *kind = &plan->kinds[k];
        sk_reply_append(&alive, world->status.count[k][SK_ALIVE]);
        note_headings(world, kind, heading);
        for (int i = kind->first; i < kind->first + kind->count; i++) {
            const condition now = condition_of(playback, k, i);
            x[i] = world->state.x[i] << plan->space.walls;
            y[i] = world->state.y[i] << plan->space.walls;
            state[i] = now.state;
            level[i] = now.state == ALIVE && signal_row != SK_NONE
                           ? (uint8_t)(UINT8_MAX * sk_state_floats(world->state, signal_row)[i])
                           : now.level;
        }
    }
    sk_reply_number(frame, "tick", world->status.tick);
    sk_reply_list(frame, "alive", &alive);
    add_crossings(playback, state, frame);
    if (plan->map_count)
        sk_shades_add(playback->island.scenario, world, cJSON_AddArrayToObject(frame, "maps"));
    if (slot != SK_NONE) add_vitals(playback, slot, cJSON_AddObjectToObject(frame, "vitals"));
}

static void add_network(const sk_world *world, const sk_kind_plan *kind, int slot, cJSON *object) {
    sk_buffer room = {0};
    const sk_network *network = sk_plan_network(kind, sk_genome_in(&world->setup, kind, slot), &room);
    const sk_weights present = sk_present_weights(kind, world->state, slot, network);
    sk_buffer from = {0}, to = {0}, weights = {0};
    for (int w = 0, source, node; w < kind->layers.weights; w++) {
        sk_layers_ends(&kind->layers, kind->inputs, w, &source, &node);
        sk_reply_append(&from, source);
        sk_reply_append(&to, node);
        sk_reply_append(&weights, present.first[w]);
    }
    for (int node = 0, at = 0; at < network->terms; node++)
        for (; at < sk_network_ends(network)[node]; at++) {
            sk_reply_append(&from, sk_network_terms(network)[at].source);
            sk_reply_append(&to, network->inputs + 1 + node);
            sk_reply_append(&weights, sk_network_terms(network)[at].weight);
        }
    sk_reply_number(object, "inputs", network->inputs);
    sk_reply_number(object, "hidden", network->hidden);
    sk_reply_number(object, "outputs", network->outputs);
    sk_reply_list(object, "from", &from);
    sk_reply_list(object, "to", &to);
    sk_reply_list(object, "weights", &weights);
    sk_buffer_free(&room);
}

void sk_picture_creature(const sk_playback *playback, int slot, cJSON *creature) {
    static const char *const births[] = {[SK_FOUNDER] = "founder",
                                         [SK_CLONE] = "clone",
                                         [SK_CROSSOVER] = "crossover",
                                         [SK_MIGRANT] = "migrant"};
    const sk_island *island = &playback->island;
    const int k = sk_plan_kind_of(&island->plan, slot), member = slot - island->plan.kinds[k].first;
    const sk_individual *one = sk_island_member(island, 0, k, member);
    sk_reply_number(creature, "slot", slot);
    sk_reply_number(creature, "kind", k);
    sk_reply_number(creature, "id", (double)one->id);
    sk_reply_number(creature, "born", one->born);
    sk_reply_number(creature, "origin", one->origin);
    cJSON_AddStringToObject(creature, "birth", births[one->birth]);
    sk_reply_number(creature, "nodes", sk_genome_nodes(one->genome));
    sk_reply_number(creature, "links", sk_genome_enabled_links(one->genome));
    const sk_form *form = &island->scenario->kinds[k].neat.form;
    cJSON *traits = cJSON_AddArrayToObject(creature, "traits");
    for (int t = 0; t < form->trait_count; t++) {
        cJSON *trait = sk_reply_item(traits);
        cJSON_AddStringToObject(trait, "name", form->traits[t].name);
        sk_reply_number(trait, "value", sk_trait_value(&form->traits[t], one->genome->heritage.traits[t]));
    }
    add_network(playback->world, &island->plan.kinds[k], slot, cJSON_AddObjectToObject(creature, "network"));
}
