/* The breeding `spawn`: a creature with enough energy has a child beside it, on a timer. */
#include "config/migrate.h"
#include "config/traits.h"
#include "optimiser/breeder.h"
#include "optimiser/mates.h"
#include "optimiser/spawning.h"

#include <float.h>

/* clang-format off */
static const sk_setting rows[] = {
    {SK_KEY(sk_spawning, max_count), SK_INT, NULL, 0, SK_MOST_PER_KIND, 0, "Required: the most creatures on an island, corpses included; 0 means `count`", NULL},
    {SK_KEY(sk_spawning, spawn_interval), SK_INT, "50", 1, 1e8, SK_DURATION | SK_HERITABLE, "Ticks of age between one creature's children", NULL},
    {SK_KEY(sk_spawning, spawn_delay), SK_INT, "0", 0, 1e8, SK_DURATION | SK_HERITABLE, "Extra ticks before a creature's first child", NULL},
    {SK_KEY(sk_spawning, spawn_min_energy), SK_REAL, NULL, 0, SK_BIG, SK_OPTIONAL | SK_HERITABLE, "The least energy with which a creature has a child; by default one and a half times `spawn_cost`", NULL},
    {SK_KEY(sk_spawning, spawn_cost), SK_REAL, NULL, 0, SK_BIG, SK_OPTIONAL | SK_HERITABLE, "Energy that a child costs its parent; by default half of `initial_energy`, or of `max_energy` if that is less", NULL},
    {SK_KEY(sk_spawning, child_energy), SK_CHOICE, "paid", 0, 0, 0, "A child starts with what its parent paid, which is at most all that the parent had; or with `initial_energy`, whatever the cost", SK_CHOICES("paid", "initial")},
    {SK_KEY(sk_spawning, spawn_distance), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "Pixels from the parent at which a child appears, in a random direction", NULL},
    {SK_KEY(sk_spawning, spawn_across_zones), SK_BOOL, "false", 0, 0, 0, "Whether a child may appear beyond a blocked zone; if not, it appears where its parent is", NULL},
    {SK_KEY(sk_spawning, mate_range), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE | SK_ZERO_IS_OFF, "Above 0 a child has two parents, who are both ready and within this many pixels. Each pays `spawn_cost`", NULL},
    {SK_KEY(sk_spawning, mate_trait), SK_TEXT, NULL, 0, 60, 0, "A trait in which mates must be alike", NULL},
    {SK_KEY(sk_spawning, mate_tolerance), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "The most that a creature lets its mate differ in `mate_trait`, in that trait's units", NULL},
};
/* clang-format on */

const sk_section sk_spawning_settings = {"A kind that spawns", rows, SK_COUNT(rows)};

static void find_mate_trait(const sk_reading *reading, const cJSON *item, sk_kind *kind) {
    sk_spawning *spawning = &kind->spawning;
    if (!spawning->mate_trait && spawning->mate_tolerance > 0)
        sk_reading_fail(reading, sk_json_get(item, "mate_tolerance"),
                        "mate_tolerance goes only with a mate_trait");
    if (!spawning->mate_trait) return;
    if (!sk_json_get(item, "mate_tolerance") && !sk_kind_effect(kind, &spawning->mate_tolerance))
        sk_reading_fail(reading, sk_json_get(item, "mate_trait"),
                        "mate_tolerance is missing: give the most by which mates may differ in %s",
                        spawning->mate_trait);
    spawning->compared_trait = sk_trait_find(kind, spawning->mate_trait);
    if (spawning->compared_trait != SK_NONE) return;
    sk_reading_fail(reading, sk_json_get(item, "mate_trait"),
                    "mate_trait is %s, but the kind has no such trait", spawning->mate_trait);
}

static void settle(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, sk_kind *kind) {
    if (kind->is_bodiless) return;
    sk_spawning *spawning = &kind->spawning;
    const double most = kind->body.max_energy > 0 ? kind->body.max_energy : SK_BIG;
    if (isnan(spawning->spawn_cost)) spawning->spawn_cost = SK_MIN(kind->life.initial_energy, most) / 2;
    if (isnan(spawning->spawn_min_energy))
        spawning->spawn_min_energy = SK_MIN(1.5 * spawning->spawn_cost, SK_BIG);
    find_mate_trait(reading, item, kind);
    if (sk_json_get(item, "regrow_lost_species"))
        sk_reading_fail(reading, sk_json_get(item, "regrow_lost_species"),
                        "regrow_lost_species goes only with the breeding replace");
    if (spawning->max_count && spawning->max_count < kind->count)
        sk_reading_fail(reading, item, "max_count is %d, which is below count", spawning->max_count);
    if (scenario->format >= SK_EXPANDED_FORMAT && !sk_json_get(item, "max_count"))
        sk_reading_fail(reading, item,
                        "max_count is missing: give the most that an island may hold, with room to spare if "
                        "food is to be the limit");
    if (scenario->format >= SK_EXPANDED_FORMAT && kind->body.max_age &&
        kind->body.max_age <=
            SK_LOWEST(kind, spawning->spawn_delay) + SK_LOWEST(kind, spawning->spawn_interval))
        sk_reading_fail(
            reading, item,
            "max_age is not above spawn_delay and spawn_interval together, so it could never have a child");
    if (spawning->child_energy != SK_CHILD_GETS_PAID) return;
    if ((float)SK_LOWEST(kind, spawning->spawn_cost) == 0)
        sk_reading_fail(reading, item,
                        "spawn_cost is 0, so a child would have no energy; the child_energy initial gives it "
                        "some for nothing");
    const double least = SK_LOWEST(kind, spawning->spawn_min_energy);
    if (least > most)
        sk_reading_fail(reading, item,
                        "spawn_min_energy is %g, which is above max_energy, so it could never have a child",
                        least);
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    const sk_spawning *s = &kind->spawning;
    const bool is_sum =
        s->spawn_delay && (sk_kind_effect(kind, &s->spawn_delay) || sk_kind_effect(kind, &s->spawn_interval));
    sk_prose(text,
             "A creature with an energy of at least %s has a child, at a cost of %s, no earlier than the age "
             "of %s%s%s and no more often than once in %s.",
             SK_FIGURE(kind, s->spawn_min_energy).text, SK_FIGURE(kind, s->spawn_cost).text,
             is_sum ? SK_COUNTED(kind, s->spawn_delay, "tick").text : "", is_sum ? " + " : "",
             is_sum || !s->spawn_delay ? SK_COUNTED(kind, s->spawn_interval, "tick").text
                                       : sk_counted(s->spawn_delay + s->spawn_interval, "tick").text,
             SK_COUNTED(kind, s->spawn_interval, "tick").text);
    if (s->mate_range > 0)
        sk_prose(text, "It needs a mate, the nearest within %s pixels that is also ready, who pays likewise.",
                 SK_FIGURE(kind, s->mate_range).text);
    if (s->mate_trait)
        sk_prose(text, "Mates may differ in %s by at most %s.", sk_named(s->mate_trait).text,
                 SK_FIGURE(kind, s->mate_tolerance).text);
    if (s->spawn_distance > 0)
        sk_prose(text, "The child appears %s pixels from its parent in a random direction,",
                 SK_FIGURE(kind, s->spawn_distance).text);
    else
        sk_prose(text, "The child appears where its parent is,");
    if (s->child_energy == SK_CHILD_GETS_PAID)
        sk_prose(text, "with the energy that was paid for it.");
    else
        sk_prose(text, "with an energy of %g.", kind->life.initial_energy);
    sk_prose(text,
             "Where an island has too little room for all the children that are due, they are drawn by lot.");
}

static const sk_heritage *heritage_in(const sk_birth_round *round, int slot) {
    return &round->population->members[round->holders[slot]].genome->heritage;
}

static void charge(sk_birth_round *round, int slot, sk_birth *birth) {
    birth->start.energy += sk_spawn_charge(round->plan, round->breeding.kind, round->kind,
                                           heritage_in(round, slot), round->state, slot);
    round->changed(round, slot);
}

/* Crossover favours the fitter parent, but here fitness must select nothing. So the first parent stands in
 * for the fitter one. */
static void cross(sk_birth_round *round, sk_couple slots, sk_individual *child, sk_rng *rng) {
    const sk_parents parents = {round->holders[slots.first], round->holders[slots.second]};
    sk_individual *members = round->population->members;
    const double fitness = members[parents.b].fitness;
    if (parents.b != parents.a) members[parents.b].fitness = -INFINITY;
    round->mate(round, child, parents, rng);
    members[parents.b].fitness = fitness;
}

static void spawn_from(sk_birth_round *round, sk_couple slots) {
    sk_rng rng = sk_child_rng(&round->breeding, slots.first);
    const bool has_two = slots.second != slots.first;
    if (has_two && sk_rng_below(&rng, 2)) slots = (sk_couple){slots.second, slots.first};
    const int first = round->plan->kinds[round->breeding.kind].first;
    sk_source_fetch(&round->source, SK_FETCH_ROWS, first + slots.first);
    if (has_two) sk_source_fetch(&round->source, SK_FETCH_ROWS, first + slots.second);
    sk_birth *birth = sk_round_add(round);
    birth->start =
        sk_spawn_beside(round->plan, round->breeding.kind, round->kind, heritage_in(round, slots.first),
                        round->state, slots.first, sk_rng_word(&rng));
    birth->beside = slots.first;
    cross(round, slots, &birth->child, &rng);
    charge(round, slots.first, birth);
    if (has_two) charge(round, slots.second, birth);
}

/* A parent that has paid all that it had lives until the next tick, with nothing to give. Energies are
 * floats, so the setting is rounded up. */
float sk_spawning_energy(const sk_kind *kind) {
    if (!sk_kind_spawns(kind)) return INFINITY;
    const double lowest = SK_LOWEST(kind, kind->spawning.spawn_min_energy);
    const double least = kind->spawning.child_energy == SK_CHILD_GETS_PAID ? SK_MAX(lowest, FLT_MIN) : lowest;
    return (float)least < least ? nextafterf((float)least, INFINITY) : (float)least;
}

/* Of `count` creatures that have reached the kind's lowest spawn_min_energy, keeps those that have reached
 * the value of their own trait. */
static int keep_willing(const sk_birth_round *round, int *ready, int count) {
    const sk_kind_plan *kind = &round->plan->kinds[round->breeding.kind];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        sk_source_fetch(&round->source, SK_FETCH_ROWS, kind->first + ready[i]);
        if (sk_is_willing(round->kind, heritage_in(round, ready[i]),
                          sk_energy_of(round->plan, kind, round->state, ready[i])))
            ready[kept++] = ready[i];
    }
    return kept;
}

/* ready: (held). Returns how many slots it lists. A creature that the backend marked may have left. */
static int list_ready(const sk_birth_round *round, int *ready) {
    const sk_kind_plan *kind = &round->plan->kinds[round->breeding.kind];
    const sk_state state = round->state;
    const uint64_t *marked = round->source.ready;
    const float least = sk_spawning_energy(round->kind);
    int count = 0;
    for (int slot = 0; !marked && slot < round->held; slot++) {
        ready[count] = slot;
        count +=
            sk_is_ready_to_spawn(state, slot, sk_body_of(round->plan, kind, state, slot, SK_DRAIN), least);
    }
    for (int word = kind->first / 64; marked && word * 64 < kind->first + round->held; word++)
        for (uint64_t bits = marked[word]; bits; bits &= bits - 1) {
            const int slot = word * 64 + __builtin_ctzll(bits) - kind->first;
            if (slot >= 0 && slot < round->held && state.status[slot] == SK_ALIVE) ready[count++] = slot;
        }
    return count;
}

/* In a large world each parent's genome is a cache miss. Prefetching them all lets the misses overlap. */
static void fetch_parents(const sk_birth_round *round, const int *ready, int count) {
    for (int i = 0; i < count; i++) {
        const char *genome = (const char *)round->population->members[round->holders[ready[i]]].genome;
        for (int at = 0; at < 512; at += 64) __builtin_prefetch(genome + at);
    }
}

/* Where more parents are ready than there is room for, lots are drawn, and the others stay ready. */
static void give_birth(sk_birth_round *round) {
    int *ready = sk_resize(NULL, (size_t)round->held, sizeof *ready);
    int count = list_ready(round, ready);
    if (sk_kind_effect(round->kind, &round->kind->spawning.spawn_min_energy))
        count = keep_willing(round, ready, count);
    sk_couple *couples = round->kind->spawning.mate_range > 0 ? SK_NEW(sk_couple, count / 2) : NULL;
    if (couples) count = sk_round_room(round, 1) ? sk_mates_pair(round, ready, count, couples) : 0;
    int room = sk_round_room(round, count);
    if (!couples && room == count) fetch_parents(round, ready, count);
    sk_rng lots = sk_child_rng(&round->breeding, SK_NONE);
    for (int i = 0; i < count && room; i++) {
        if (room < count - i && !sk_wins_lot(sk_rng_word(&lots), room, count - i)) continue;
        spawn_from(round, couples ? couples[i] : (sk_couple){ready[i], ready[i]});
        room--;
    }
    free(ready);
    free(couples);
}

SK_OPTIMISER(spawn) = {.help = "A creature with enough energy has a child beside it, on a timer",
                       .migrant = SK_MIGRANT_SETTLES,
                       .flags = SK_MUTATES | SK_PERSISTS | SK_SPAWNS,
                       .settings = &sk_spawning_settings,
                       .settings_at = offsetof(sk_kind, spawning),
                       .settle = settle,
                       .describe = describe,
                       .give_birth = give_birth};
