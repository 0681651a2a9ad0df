/* Seeded random combinations of the parts that worlds are made of. */
#include "support/picks.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdio.h>

typedef struct {
    sk_buffer *text;
    sk_rng *rng;
    sk_rng measuring, landscape, heredity, mapping; /* apart, so that these change no other choice */
    int kinds, episodes;
    bool has_zones, spawns; /* the latter for the kind under way */
    bool deals, has_maps;
    bool has_borders; /* some kind crosses them */
    double top_speed; /* of the kind under way */
    bool persists;    /* some kind does */
    bool single;      /* a generation has one world, so that every kind may persist */
    bool corpses[SK_MOST_KINDS], thinks[SK_MOST_KINDS];
    int signals[SK_MOST_KINDS];
    bool marks[SK_MOST_KINDS];
    bool shared[SK_MOST_KINDS]; /* as a food */
    sk_buffer sets;             /* the items that the trait `hue` of the kind under way sets */
} maker;

static void add_target(const maker *m, int k, bool corpses) {
    sk_buffer_printf(m->text, "{'kind': 'k%d', 'corpses': %s, ", k, corpses ? "true" : "false");
}

/* Now and then lets the trait `hue` set a setting, and says so. A list's item has a prefix. */
static bool inherit(maker *m, const char *prefix, const char *key, const char *values) {
    if (m->sets.size > 700 || sk_rng_below(&m->heredity, 4)) return false;
    sk_buffer_printf(&m->sets, "{'setting': '%s%s', 'values': [%s]}, ", prefix, key, values);
    return true;
}

/* The value is drawn either way, so that inheritance changes no other choice. */
static void add_or_inherit(maker *m, const char *prefix, const char *key, double value, const char *values) {
    if (!inherit(m, prefix, key, values)) add_number(m->text, key, value);
}

static void add_windows(maker *m) {
    sk_rng *rng = &m->mapping;
    if (m->has_maps && sk_rng_below(rng, 3)) {
        sk_buffer_printf(m->text, "{'sense': 'window', 'beyond': -1, 'cells': %g, ", AMONG(1, 3, 5));
        add_word(m->text, rng, "map", "soil grass");
        sk_buffer_printf(m->text, "}, {'sense': 'smell', 'map': 'grass'}, ");
    }
    if (sk_rng_below(rng, 5)) return;
    add_target(m, sk_rng_below(rng, m->kinds), false);
    sk_buffer_printf(m->text, "'sense': 'window', 'cells': 3, 'cell_size': %g}, ", AMONG(0, 6, 40));
}

static void add_grazing(maker *m, int k) {
    sk_rng *rng = &m->mapping;
    if (m->marks[k] && sk_rng_below(rng, 2)) sk_buffer_printf(m->text, "'mark_map': 'grass', ");
    if (!sk_rng_below(rng, 4)) return;
    sk_buffer_printf(m->text, "'grazes': {'map': 'grass', 'bite': %g, ", AMONG(0.03, 1));
    sk_buffer_printf(m->text, "'energy': %g}, ", AMONG(20, -5));
}

/* Some are wide enough for vectors. */
static void add_maps(maker *m, bool may_house) {
    sk_rng *rng = &m->mapping;
    sk_buffer_printf(m->text, "'maps': [");
    for (int changes = 0; changes < 2; changes++) {
        sk_buffer_printf(m->text, "{'name': '%s', 'noise': 15, 'high': 1.5, ", changes ? "grass" : "soil");
        add_number(m->text, "cells", AMONG(1, 7, 21));
        add_number(m->text, "speed", AMONG(1, 1, 0.3));
        add_number(m->text, "sight", AMONG(1, 1, 0.3));
        add_number(m->text, "cost", AMONG(0, 2));
        if (!sk_rng_below(rng, 3)) sk_buffer_printf(m->text, "'kinds': 'k0', ");
        if (!changes) sk_buffer_printf(m->text, may_house ? "'grows': 'k%d'}, " : "}, ", m->kinds - 1);
    }
    add_number(m->text, "spread", AMONG(0, 0.3));
    add_number(m->text, "fade", AMONG(0, 0.1));
    add_number(m->text, "growth", AMONG(0, 0.2));
    add_number(m->text, "regrowth", AMONG(0, 0, 0.05));
    add_number(m->text, "sprout", AMONG(0, 0, 0.05));
    add_number(m->text, "sprout_beside", AMONG(0, 0.3));
    if (sk_rng_below(rng, 2)) sk_buffer_printf(m->text, "'capacity_map': 'soil', ");
    if (sk_rng_below(rng, 2)) sk_buffer_printf(m->text, "'fertility_map': 'soil', ");
    sk_buffer_printf(m->text, "}], ");
}

static void add_senses(maker *m, int count, bool learns) {
    static const char *const outward[] = {"nearest", "eye", "rays", "density"};
    static const char *const inward[] = {"energy", "velocity", "walls", "age", "speed", "health", "gain"};
    sk_rng *rng = m->rng;
    sk_buffer_printf(m->text, "'senses': [");
    for (int i = 0; i < count; i++) {
        const int k = sk_rng_below(rng, m->kinds), sense = sk_rng_below(rng, i ? 4 : 3);
        if (i && !sk_rng_below(rng, 3)) {
            sk_buffer_printf(m->text, "{'sense': '%s'}, ", inward[sk_rng_below(rng, SK_COUNT(inward))]);
            continue;
        }
        const bool listens = sense == 1 && m->signals[k] && sk_rng_below(rng, 4);
        add_target(m, k, !listens && m->corpses[k] && sk_rng_below(rng, 2));
        if (listens) {
            add_number(m->text, "channel", sk_rng_below(rng, m->signals[k]));
            add_number(m->text, "range", AMONG(0, 15, 300));
        }
        if (sense == 1 || sense == 2) {
            add_number(m->text, "cells", AMONG(1, 3, 6));
            add_number(m->text, "angle", AMONG(30, 170, 225, 360));
            add_number(m->text, "offset", AMONG(0, 0, -60, 180));
            add_number(m->text, "binary", AMONG(0, 0, 1));
        }
        if (sense == 0 && sk_rng_below(&m->landscape, 2))
            add_number(m->text, "neighbours", 2 + sk_rng_below(&m->landscape, 4));
        if (learns && sense < 3) {
            add_number(m->text, "turn_reward", AMONG(1, -2));
            add_number(m->text, "move_reward", AMONG(0, 1, -100));
        }
        sk_buffer_printf(m->text, "'sense': '%s'}, ", listens ? "signal" : outward[sense]);
    }
    for (int k = 0; k < m->kinds; k++)
        if (m->marks[k]) sk_buffer_printf(m->text, "{'sense': 'smell', 'kind': 'k%d'}, ", k);
    for (int k = 0; k < m->kinds; k++)
        if (m->thinks[k] && !sk_rng_below(&m->heredity, 4))
            sk_buffer_printf(m->text, "{'sense': 'trait', 'kind': 'k%d', 'trait': 'hue'}, ", k);
    if (!sk_rng_below(&m->heredity, 6)) sk_buffer_printf(m->text, "{'sense': 'trait', 'trait': 'hue'}, ");
    add_windows(m);
    rng = &m->landscape;
    if (!sk_rng_below(rng, 3))
        sk_buffer_printf(m->text, "{'sense': 'rangefinders', 'cells': 3, 'range': 30, 'angle': %g}, ",
                         AMONG(90, 360));
    sk_buffer_printf(m->text, "], ");
}

static void add_mind(maker *m, int k) {
    enum { DIRECT, STEER, ACTIONS, VECTOR, MOTIONS, ACTION_COUNT = 12 };
    static const char *const motions[MOTIONS] = {"direct", "steer", "actions", "vector"};
    sk_rng *rng = m->rng;
    const int motion = sk_rng_below(rng, MOTIONS), brain = sk_rng_below(rng, 4),
              senses = 2 + sk_rng_below(rng, 4);
    const int outputs = (motion == ACTIONS ? ACTION_COUNT : 2) + m->signals[k] + m->marks[k];
    const bool learns = brain && sk_rng_below(rng, 2);
    add_senses(m, senses, learns);
    add_word(m->text, rng, "sensors", sk_rng_below(&m->landscape, 4) ? "polar vector" : "offset");
    add_number(m->text, "recurrent", AMONG(0, 0, 1));
    add_number(m->text, "max_hidden_nodes", AMONG(2, 6));
    add_word(m->text, rng, "activation_function", "sigmoid tanh relu");
    add_word(m->text, rng, "motion", motions[motion]);
    add_number(m->text, "signals", m->signals[k]);
    add_or_inherit(m, "", "signal_cost", AMONG(0, 0.5), "1, 0");
    add_number(m->text, "marks", m->marks[k]);
    add_number(m->text, "mark_cells", AMONG(1, 5, 12));
    add_number(m->text, "mark_cost", AMONG(0, 0.5));
    if (motion == STEER) {
        add_word(m->text, rng, "steering", "signed raw difference");
        add_or_inherit(m, "", "min_speed", AMONG(0, 1, 50, -2), "-2, 3");
        add_or_inherit(m, "", "turn_acceleration", sk_rng_below(&m->landscape, 2) * 5, "1, 20");
        add_or_inherit(m, "", "start_speed", AMONG(0, 2), "0, 4");
        add_or_inherit(m, "", "turn", AMONG(10, 180), "5, 180");
    }
    if (brain == 1) sk_buffer_printf(m->text, "'layers': %d, ", outputs);
    if (brain >= 2)
        sk_buffer_printf(m->text, "'layers': [4, 3, %d], 'activations': ['relu', 'sigmoid', 'tanh'], ",
                         outputs);
    if (brain == 3) sk_buffer_printf(m->text, "'parts': [{'layers': [2, 3, 2]}, {'layers': [3, 2]}], ");
    if (!learns) return;
    add_or_inherit(m, "", "learning_rate", AMONG(0.1, 100), "0, 1");
    add_number(m->text, "inherit_learning", AMONG(0, 1));
    add_or_inherit(m, "", "learning_halflife", AMONG(0, 10), "0, 0, 10");
    add_or_inherit(m, "", "learning_lineage_halflife", AMONG(0, 2), "3, 0");
}

static void add_traits(maker *m) {
    static const char *const traits[] = {"'sets': 'speed', 'most': 9, 'cost': 0.5, 'step': 30",
                                         "'sets': 'vision_range', 'least': 5, 'most': 90",
                                         "'sets': 'radius', 'most': 12",
                                         "'sets': 'attack', 'most': 3, 'initial': 1",
                                         "'sets': 'defence', 'most': 1",
                                         "'sets': 'health', 'least': 0.5, 'most': 5",
                                         "'sets': 'max_energy', 'most': 120",
                                         "'sets': 'nutrients', 'most': 2",
                                         "'sets': 'energy_drain_per_tick', 'most': 4",
                                         "'levels': 3, 'distance': 4"};
    sk_rng *rng = m->rng;
    sk_buffer_printf(m->text, "'traits': [");
    for (int t = 0; t < SK_COUNT(traits); t++) {
        if (sk_rng_below(rng, 4)) continue;
        sk_buffer_printf(m->text, "{'name': 't%d', %s}, ", t, traits[t]);
        if (!t) m->top_speed = 9;
    }
    sk_buffer_printf(m->text, "{'name': 'hue', 'most': 1, 'step': 60, 'blends': %d, 'sets': [%s]}], ",
                     sk_rng_below(&m->heredity, 2), sk_buffer_text(&m->sets));
    sk_buffer_free(&m->sets);
}

static void add_body(maker *m, int k) {
    sk_rng *rng = m->rng;
    add_number(m->text, "speed", m->top_speed = AMONG(0, 3, 3, 8, 900));
    add_number(m->text, "vision_range", AMONG(10, 40, 40, 5000));
    add_number(m->text, "energy_drain_per_tick", AMONG(0, 1, 3));
    add_number(m->text, "max_energy", AMONG(0, 110));
    add_or_inherit(m, "", "max_age", AMONG(0, 0, 25), "3, 40");
    add_or_inherit(m, "", "move_cost", AMONG(0, 2), "0, 3, 1");
    add_number(m->text, "health", AMONG(1, 6));
    add_or_inherit(m, "", "healing", AMONG(0, 0.3), "0, 1");
    add_or_inherit(m, "", "attack_cost", AMONG(0, 3), "3, 0");
    if (m->corpses[k]) inherit(m, "", "corpse_ticks", "0, 9");
    add_number(m->text, "corpse_ticks", m->corpses[k] ? AMONG(1, 6, 30) : 0);
}

static void add_appetites(maker *m) {
    sk_rng *rng = m->rng;
    int meals = 0;
    char item[24];
    sk_buffer_printf(m->text, "'diet': [");
    for (int k = 0; k < m->kinds; k++)
        for (int corpses = 0; corpses <= m->corpses[k]; corpses++) {
            if (sk_rng_below(rng, corpses || !m->thinks[k] ? 4 : 2) == 0 ||
                (m->thinks[k] && !corpses && sk_rng_below(rng, 2)))
                continue;
            add_target(m, k, corpses);
            snprintf(item, sizeof item, "diet.%d.", meals++);
            add_number(m->text, "shared", m->shared[k]);
            if (!sk_rng_below(&m->heredity, 3)) add_or_inherit(m, item, "needs", 2, "1, 3");
            add_or_inherit(m, item, "reach", AMONG(2, 6, 20), "25, 1");
            add_number(m->text, "used_up", AMONG(0, 1, 1));
            if (sk_rng_below(rng, 2)) {
                add_or_inherit(m, item, "chance", AMONG(1, 0.5), "0, 1, 1");
                add_or_inherit(m, item, "confusion_range", AMONG(0, 15), "1, 20");
                add_or_inherit(m, item, "handling_ticks", AMONG(0, 3), "0, 4");
                add_number(m->text, "angle", AMONG(360, 120));
            }
            if (sk_rng_below(rng, 3))
                add_or_inherit(m, item, "energy", AMONG(20, 20, -30), "-30, 40");
            else
                add_number(m->text, "refill", 1);
            sk_buffer_printf(m->text, "}, ");
        }
    sk_buffer_printf(m->text, "], 'attacks': [");
    for (int k = 0; k < m->kinds; k++)
        if (!sk_rng_below(m->thinks[k] ? rng : &m->landscape, 3)) {
            sk_buffer_printf(m->text, "{'kind': 'k%d', ", k);
            snprintf(item, sizeof item, "attacks.k%d.", k);
            add_or_inherit(m, item, "reach", AMONG(4, 15), "2, 20");
            sk_buffer_printf(m->text, "}, ");
        }
    sk_buffer_printf(m->text, "], ");
}

/* Returns whether the kind persists. */
static bool add_breeding(maker *m, bool may_persist) {
    static const char *const names[] = {"neat", "roulette", "spawn", "replace"};
    sk_rng *rng = m->rng;
    enum { NEAT, ROULETTE, SPAWN, REPLACE };
    const int breeding = sk_rng_below(rng, may_persist ? 4 : 2);
    add_word(m->text, rng, "breeding", names[breeding]);
    add_word(m->text, rng, "weight_mutation", "gaussian uniform scale");
    add_number(m->text, "mutation_halflife", AMONG(0, 2));
    add_or_inherit(m, "", "add_node_rate", AMONG(0, 0.7), "0, 1");
    add_number(m->text, "add_connection_rate", AMONG(0.05, 1));
    add_number(m->text, "delete_node_rate", AMONG(0, 0.2));
    add_number(m->text, "delete_connection_rate", AMONG(0, 1));
    add_word(m->text, rng, "species_share", "wins mean");
    add_number(m->text, "target_species", AMONG(0, 3));
    add_number(m->text, "compatibility_threshold", AMONG(0.2, 3));
    if (sk_rng_below(rng, 2)) sk_buffer_printf(m->text, "'disable_inherit_rate': null, ");
    inherit(m, "", "weight_mutation_power", "0.1, 3");
    inherit(m, "", "trait_mutation_rate", "1, 0.1");
    add_number(m->text, "evolve", AMONG(0, 1, 1, 1, 1));
    m->spawns = breeding == SPAWN;
    if (breeding < SPAWN) return false;
    m->persists = true;
    add_word(m->text, rng, "after_extinction", "nothing afresh elites");
    add_number(m->text, "room_for_migrants", AMONG(0, 1));
    add_word(m->text, rng, "rank_by", "rate total");
    add_number(m->text, "species_max_age", AMONG(0, 0, 3));
    if (breeding == REPLACE) {
        add_number(m->text, "regrow_lost_species", AMONG(0, 1));
        return true;
    }
    add_number(m->text, "max_count", AMONG(0, 50, 70));
    add_or_inherit(m, "", "spawn_interval", AMONG(1, 15), "1, 15");
    const double cost = AMONG(0, 20, 70);
    add_number(m->text, "spawn_cost", cost);
    add_word(m->text, rng, "child_energy", cost > 0 ? "paid initial" : "initial");
    inherit(m, "", "spawn_cost", "5, 60");
    inherit(m, "", "spawn_min_energy", "0, 110");
    inherit(m, "", "spawn_delay", "6, 0");
    add_or_inherit(m, "", "mate_range", AMONG(0, 0, 30), "5, 60");
    if (sk_rng_below(&m->heredity, 2)) {
        sk_buffer_printf(m->text, "'mate_trait': 'hue', ");
        add_or_inherit(m, "", "mate_tolerance", 0.3, "0, 1");
    }
    add_number(m->text, "spawn_across_zones", AMONG(0, 1));
    add_or_inherit(m, "", "spawn_distance", AMONG(0, 10), "0, 15");
    return true;
}

/* `side` is the shorter one of a world that could be a tile of a landscape, or else 0. */
static void add_dispersal(maker *m, double side) {
    if (!m->spawns) return;
    if (side > 25 * m->top_speed) {
        sk_buffer_printf(m->text, "'migration': {'select': 'border'}, ");
        m->has_borders = true;
    } else if (sk_rng_below(&m->heredity, 3)) {
        sk_buffer_printf(m->text, "'migration': {'move': true, 'rate': 0.3}, ");
    }
}

/* Their centres lie within the smallest world. */
static void add_zones(const maker *m) {
    sk_rng *rng = m->rng;
    sk_buffer_printf(m->text, "'zones': [");
    for (int count = 1 + sk_rng_below(rng, 3); count--;) {
        const int k = sk_rng_below(rng, m->kinds), effect = sk_rng_below(rng, 3);
        sk_buffer_printf(m->text, "{'%s': 'k%d', ", effect ? "kinds" : "grows", k);
        add_number(m->text, "x", AMONG(0, 20, 40));
        add_number(m->text, "y", AMONG(0, 15, 30));
        if (sk_rng_below(rng, 2))
            add_number(m->text, "radius", AMONG(12, 100));
        else
            sk_buffer_printf(m->text, "'height': 20, 'width': %g, ", AMONG(15, 1000));
        add_number(m->text, "outside", AMONG(0, 0, 1));
        add_number(m->text, "blocked", effect == 1);
        add_number(m->text, "speed", AMONG(0, 0.5, 1));
        add_number(m->text, "sight", AMONG(0.3, 1));
        sk_buffer_printf(m->text, "}, ");
    }
    sk_buffer_printf(m->text, "], ");
}

/* Their ends lie within the smallest world. On a torus they cannot stop the largest bodies. */
static void add_barriers(maker *m) {
    sk_rng *rng = &m->landscape;
    sk_buffer_printf(m->text, "'barriers': [");
    for (int count = sk_rng_below(rng, 4); count--;) {
        sk_buffer_printf(m->text, "{");
        add_number(m->text, "x1", AMONG(0, 20));
        add_number(m->text, "y1", AMONG(0, 10, 30));
        add_number(m->text, "x2", AMONG(0, 20, 40));
        add_number(m->text, "y2", AMONG(5, 29));
        sk_buffer_printf(m->text, sk_rng_below(rng, 3) ? "}, " : "'kinds': 'k0'}, ");
    }
    sk_buffer_printf(m->text, "], ");
}

static void add_thing(maker *m, int k) {
    sk_rng *rng = &m->landscape;
    add_number(m->text, "drift", AMONG(0, 0, 2, 300));
    add_number(m->text, "health", AMONG(1, 3));
    add_number(m->text, "defence", AMONG(0, 0.5));
    add_number(m->text, "corpse_ticks", m->corpses[k] ? AMONG(1, 4) : 0);
}

static void add_measures(maker *m, int k) {
    static const char *const takes[] = {"sum", "mean", "least", "most", "first", "last"};
    const char *const sources[] = {"x",
                                   "y",
                                   "vx",
                                   "meals",
                                   "energy",
                                   "alive",
                                   "speed",
                                   "tick",
                                   "nearest.k0",
                                   "input.0",
                                   "output.1",
                                   m->has_zones ? "zones.0" : "distance",
                                   m->spawns ? "children" : "age"};
    sk_rng *rng = &m->measuring;
    sk_buffer_printf(m->text, "'measures': [");
    for (int n = sk_rng_below(rng, 2) ? sk_rng_below(rng, 8) : 0; n--;) {
        const char *of = sources[sk_rng_below(rng, SK_COUNT(sources))];
        sk_buffer_printf(m->text, "{'name': 'm%d', 'of': '%s', 'take': '%s'}, ", n + k, of,
                         takes[sk_rng_below(rng, SK_COUNT(takes))]);
    }
    sk_buffer_printf(m->text, "], ");
}

static void add_teams(const maker *m, int count) {
    sk_rng *rng = m->rng;
    const int team = sk_rng_below(rng, 2) ? 1 : 1 + sk_rng_below(rng, count);
    add_number(m->text, "team", team);
    add_number(m->text, "population", sk_rng_below(rng, 2 * count / team + 1));
    add_word(m->text, rng, "credit", "individual group");
}

static void add_schedule(const maker *m) {
    sk_buffer_printf(m->text, "'schedule': [{'setting': 'kinds.k0.energy_drain_per_tick', 'generations': [1, "
                              "4], 'values': [0, 2], 'ramp': true},"
                              " {'setting': 'kinds.k0.move_cost', 'generations': [0, 1], 'values': [0, 1], "
                              "'period': 3, 'islands': 0},"
                              " {'setting': 'kinds.k0.radius', 'generations': [0, 2], 'values': [12, 1]},"
                              " {'setting': 'generation_ticks', 'generations': 3, 'values': 5}, ");
    if (!m->single)
        sk_buffer_printf(m->text,
                         "{'setting': 'kinds.k0.population', 'generations': [2, 4], 'values': [2, 0]}");
    sk_buffer_printf(m->text, "], ");
}

sk_config *random_parts(int seed) {
    sk_rng rolled = sk_rng_make((uint64_t)seed, 1, 0), *rng = &rolled;
    sk_buffer text = {0};
    maker m = {.text = &text,
               .rng = rng,
               .measuring = sk_rng_make((uint64_t)seed, 2, 0),
               .heredity = sk_rng_make((uint64_t)seed, 5, 0),
               .landscape = sk_rng_make((uint64_t)seed, 3, 0),
               .mapping = sk_rng_make((uint64_t)seed, 7, 0),
               .kinds = 1 + sk_rng_below(rng, 4)};
    add_number(&text, "format", 2); /* under which a setting that does nothing is let be */
    add_number(&text, "seed", seed + 1);
    const double width = AMONG(40, 200, 400), height = AMONG(30, 150, 300);
    add_number(&text, "grid_width", width);
    add_number(&text, "grid_height", height);
    const double ticks = AMONG(1, 8, 14);
    add_number(&text, "generation_ticks", ticks);
    add_number(&text, "episodes", m.episodes = (int)AMONG(1, 1, 1, 2));
    const bool walls = sk_rng_below(rng, 2);
    sk_buffer_printf(&text, "'boundary_mode': '%s', ", walls ? "clamp" : "wrap");
    if (walls || SK_MIN(width, height) >= 150) add_barriers(&m);
    m.deals = !sk_rng_below(rng, 6);
    m.single = m.episodes == 1 && !m.deals;
    const bool is_scheduled = !sk_rng_below(rng, 3);
    if (is_scheduled) add_schedule(&m);
    for (int k = 0; k < m.kinds; k++) {
        m.thinks[k] = !k || sk_rng_below(rng, 3);
        m.corpses[k] = sk_rng_below(m.thinks[k] ? rng : &m.landscape, 2);
        m.signals[k] = m.thinks[k] ? (int)AMONG(0, 1, 3) : 0;
        m.shared[k] = !sk_rng_below(&m.heredity, 4);
        m.marks[k] = m.thinks[k] && !sk_rng_below(rng, 3);
    }
    m.has_zones = sk_rng_below(rng, 2);
    if (m.has_zones) add_zones(&m);
    m.has_maps = !sk_rng_below(&m.mapping, 3);
    const bool is_housed = m.has_maps && !m.has_zones; /* the last kind, by a map */
    if (m.has_maps) add_maps(&m, is_housed);
    sk_buffer_printf(&text, "'migration': {'interval': 2}, 'diversity_interval': 3, 'kinds': [");
    for (int k = 0; k < m.kinds; k++) {
        sk_buffer_printf(&text, "{'name': 'k%d', ", k);
        const int count = (int)AMONG(1, 9, 35, 45);
        add_number(&text, "count", count);
        add_number(&text, "radius", AMONG(1, 6));
        add_number(&text, "solid", AMONG(0, 1));
        if (k && !sk_rng_below(rng, 3)) sk_buffer_printf(&text, "'looks_like': 'k0', ");
        if (!m.has_zones && !sk_rng_below(&m.landscape, 4) && !(is_housed && k == m.kinds - 1))
            sk_buffer_printf(&text, "'start': {'x': 20, 'y': 12%s}, ", m.thinks[k] ? ", 'heading': 90" : "");
        if (m.thinks[k]) {
            add_mind(&m, k);
            add_body(&m, k);
            add_appetites(&m);
            if (m.has_maps) add_grazing(&m, k);
            const bool persists = add_breeding(&m, m.single || k);
            add_traits(&m);
            add_dispersal(&m, walls || ticks < 2 || is_scheduled ? 0 : SK_MIN(width, height));
            add_measures(&m, k);
            if (m.deals && !persists) add_teams(&m, count);
        } else {
            add_number(&text, "respawn_rate", AMONG(0, 0.1, 1));
            add_thing(&m, k);
        }
        sk_buffer_printf(&text, "}, ");
    }
    sk_config *config = config_from("{%s], 'birth_interval': %g}", text.data,
                                    m.has_borders ? 1
                                    : m.persists  ? AMONG(0, 1, 1, 3)
                                                  : 0);
    sk_buffer_free(&text);
    return config;
}
