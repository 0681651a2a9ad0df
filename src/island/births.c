#include "island/births.h"

#include "core/memory.h"
#include "evolve/child.h"
#include "island/fitness.h"
#include "island/rounds.h"

#include <float.h>

typedef struct {
    sk_island *island;
    const sk_plan *plan;
    const sk_kind *kind;
    sk_population *population;
    const sk_breeding *breeding;
    sk_state state;
    int slots;
    const sk_birth_round *round; /* NULL between generations */
    sk_buffer *births;
} breeders;

static bool is_free(const breeders *m, int slot) {
    return sk_target_of(m->plan, m->breeding->kind, m->state, slot) == SK_NONE;
}

/* The slots that children may take, up to `enough`. */
static int count_free(const breeders *m, int enough) {
    int count = m->round ? -m->island->rounds->kinds[m->breeding->kind].kept_free : 0;
    for (int slot = 0; slot < m->slots && count < enough; slot++) count += is_free(m, slot);
    return SK_MAX(count, 0);
}

static sk_birth *add_birth(const breeders *m) {
    sk_birth *birth = sk_buffer_grow(m->births, sizeof *birth);
    *birth = (sk_birth){.child = sk_child_begin(m->breeding)};
    return birth;
}

static void make_child(const breeders *m, sk_individual *child, sk_parents parents, sk_rng *rng) {
    const sk_individual *members = m->population->members;
    if (m->round)
        sk_island_keep_learnt(m->island, m->breeding->kind, parents.a, m->round->world, m->round->weights);
    if (m->round && parents.b != parents.a)
        sk_island_keep_learnt(m->island, m->breeding->kind, parents.b, m->round->world, m->round->weights);
    sk_child_make(child, &members[parents.a], &members[parents.b], &m->kind->neat, rng);
}

/* Whether a blocked zone lies on the way from a parent to its child, which is (across, down) long. The way is
 * tried in steps no longer than a move, so that a wall that holds the parent holds the child. */
static bool way_is_barred(const breeders *m, int slot, float across, float down) {
    enum { FEWEST_STEPS = 64, MOST_STEPS = 4096 };
    const unsigned barred = m->plan->kinds[m->breeding->kind].barred;
    const double distance = m->kind->spawning.spawn_distance;
    if (!barred || distance == 0) return false;
    const double speed = sk_body_of(m->plan, &m->plan->kinds[m->breeding->kind], m->state, slot, SK_SPEED);
    const int steps = speed > 0 ? (int)SK_MIN(FEWEST_STEPS + distance / speed, MOST_STEPS) : MOST_STEPS;
    for (int step = 1; step < steps; step++) {
        const float share = (float)step / (float)steps;
        if (sk_zones_hold(m->plan, barred,
                          sk_step_along(m->plan->space.walls, m->state.x[slot], across * share),
                          sk_step_along(m->plan->space.walls, m->state.y[slot], down * share)))
            return true;
    }
    return false;
}

static void spawn_from(const breeders *m, int slot) {
    const sk_space *space = &m->plan->space;
    const sk_spawning *spawning = &m->kind->spawning;
    sk_rng rng = sk_child_rng(m->breeding, slot);
    const sk_vector way = sk_direction(sk_random_unit(sk_rng_word(&rng)));
    const float across = way.x * (float)(spawning->spawn_distance / space->width),
                down = way.y * (float)(spawning->spawn_distance / space->height);
    sk_birth *birth = add_birth(m);
    birth->placed = true;
    birth->x = sk_step_along(space->walls, m->state.x[slot], across);
    birth->y = sk_step_along(space->walls, m->state.y[slot], down);
    if (sk_zones_hold(m->plan, m->plan->kinds[m->breeding->kind].barred, birth->x, birth->y) ||
        (!spawning->spawn_across_zones && way_is_barred(m, slot, across, down))) {
        birth->x = m->state.x[slot];
        birth->y = m->state.y[slot];
    }
    const int parent = sk_island_holder(m->island, m->breeding->kind, slot);
    make_child(m, &birth->child, (sk_parents){parent, parent}, &rng);
    float cost = (float)spawning->spawn_cost;
    if (spawning->child_energy == SK_CHILD_GETS_PAID)
        birth->energy = cost =
            SK_MIN(cost, sk_energy_of(m->plan, &m->plan->kinds[m->breeding->kind], m->state, slot));
    m->state.earned[slot] -= cost;
    if (m->plan->children_row != SK_NONE) sk_state_ints(m->state, m->plan->children_row)[slot]++;
    m->state.due[slot] = m->state.age[slot] + spawning->spawn_interval;
    if (m->round)
        SK_PUT(&m->round->world->match.births->changed,
               ((sk_changed_slot){m->plan->kinds[m->breeding->kind].first + slot, false}));
}

/* Where more are ready than there is room for, lots are drawn, and the others stay ready. */
static void spawn(const breeders *m) {
    const sk_kind_plan *kind = &m->plan->kinds[m->breeding->kind];
    const int held = sk_island_seated(m->island, m->breeding->kind);
    int *ready = sk_resize(NULL, (size_t)held, sizeof *ready), count = 0;
    /* One that has paid all that it had lives until the next tick, with nothing to give. */
    const double least = m->kind->spawning.child_energy == SK_CHILD_GETS_PAID
                             ? SK_MAX(m->kind->spawning.spawn_min_energy, FLT_MIN)
                             : m->kind->spawning.spawn_min_energy;
    for (int slot = 0; slot < held; slot++) {
        ready[count] = slot;
        count += (m->state.status[slot] == SK_ALIVE) & (m->state.age[slot] >= m->state.due[slot]) &
                 (sk_energy_of(m->plan, kind, m->state, slot) >= least);
    }
    sk_rng lots = sk_child_rng(m->breeding, SK_NONE);
    for (int i = 0, room = count_free(m, count); i < count && room; i++) {
        if (room < count - i && sk_rng_below(&lots, count - i) >= room) continue;
        spawn_from(m, ready[i]);
        room--;
    }
    free(ready);
}

/* Best first. `seats` has room for all the slots. */
static sk_pool rank_the_living(const breeders *m, int *seats) {
    const int k = m->breeding->kind, held = sk_island_seated(m->island, k);
    int count = 0;
    for (int slot = 0; slot < held; slot++) {
        if (m->state.status[slot] != SK_ALIVE) continue;
        sk_individual *one = &m->population->members[seats[count++] = sk_island_holder(m->island, k, slot)];
        if (m->round)
            one->fitness = sk_fitness_in_world(m->island->scenario, m->round->world, k, slot,
                                               sk_anatomy_of(one->genome));
    }
    sk_population_order(m->population, seats, count, m->breeding->threads);
    return (sk_pool){seats, count};
}

/* The living of one species. Those that have not been given one count as another. */
typedef struct {
    int species, count, *seats;
} kinship;

static const kinship *kin_of(const breeders *m, sk_buffer *known, sk_pool all, int species) {
    for (size_t i = 0; i < known->size / sizeof(kinship); i++)
        if (((const kinship *)known->data)[i].species == species) return (const kinship *)known->data + i;
    kinship *kin = sk_buffer_grow(known, sizeof *kin);
    *kin = (kinship){species, 0, sk_resize(NULL, (size_t)all.count, sizeof(int))};
    for (int i = 0; i < all.count; i++) {
        kin->seats[kin->count] = all.seats[i];
        kin->count += m->population->members[all.seats[i]].species == species;
    }
    kin->seats = sk_resize(kin->seats, (size_t)kin->count, sizeof(int));
    return kin;
}

static int species_in(const breeders *m, int slot) {
    const int seat = sk_island_holder(m->island, m->breeding->kind, slot);
    return seat != SK_NONE ? m->population->members[seat].species
                           : sk_state_ints(m->state, m->plan->species_row)[slot];
}

/* A child takes the place of the one that it replaces, and comes from its species while any of that lives. */
static void replace(const breeders *m) {
    int room = count_free(m, m->slots);
    if (!room) return;
    int *seats = sk_resize(NULL, (size_t)m->slots, sizeof *seats);
    const sk_pool all = rank_the_living(m, seats);
    sk_buffer known = {0};
    for (int slot = 0; room; slot++) {
        if (!is_free(m, slot)) continue;
        room--;
        const bool had_one = m->state.status[slot] != SK_VACANT;
        const kinship *kin = had_one ? kin_of(m, &known, all, species_in(m, slot)) : NULL;
        const bool has_kin = kin && kin->count;
        sk_birth birth = {.placed = had_one, .x = m->state.x[slot], .y = m->state.y[slot]};
        if (!has_kin && m->kind->persistence.regrow_lost_species) {
            birth.child = sk_population_founder(m->population, &m->kind->neat, m->breeding, slot);
        } else {
            sk_rng rng = sk_child_rng(m->breeding, slot);
            const sk_pool pool = has_kin ? (sk_pool){kin->seats, kin->count} : all;
            birth.child = sk_child_begin(m->breeding);
            make_child(m, &birth.child, sk_parents_by_tournament(pool, all, &m->kind->neat, &rng), &rng);
        }
        SK_PUT(m->births, birth);
    }
    for (size_t i = 0; i < known.size / sizeof(kinship); i++) free(((kinship *)known.data)[i].seats);
    sk_buffer_free(&known);
    free(seats);
}

static void regrow(const breeders *m) {
    const sk_neat *neat = &m->kind->neat;
    const int way = m->kind->persistence.after_extinction;
    const int elites =
        way == SK_REGROW_FROM_ELITES ? SK_MIN(SK_MAX(neat->elites, 1), m->population->count) : 0;
    for (int i = 0; way != SK_STAY_EXTINCT && i < m->kind->count; i++) {
        if (!elites) {
            const sk_birth founder = {.child = sk_population_founder(m->population, neat, m->breeding, i)};
            SK_PUT(m->births, founder);
            continue;
        }
        const sk_individual *parent = sk_island_nth_best(m->island, m->breeding->kind, i % elites);
        sk_rng rng = sk_child_rng(m->breeding, i);
        sk_child_make(&add_birth(m)->child, parent, parent, neat, &rng);
    }
}

static void list(sk_island *island, sk_state state, const sk_breeding *breeding, const sk_birth_round *round,
                 sk_buffer *births) {
    const int k = breeding->kind;
    const breeders m = {island,   &island->plan, &island->scenario->kinds[k], &island->populations[k],
                        breeding, state,         island->plan.kinds[k].count, round,
                        births};
    bool lives = false;
    for (int slot = 0, held = sk_island_seated(island, k); slot < held && !lives; slot++)
        lives = state.status[slot] == SK_ALIVE;
    if (lives && m.kind->breeding == SK_BREED_SPAWN)
        spawn(&m);
    else if (lives)
        replace(&m);
    else if (!round)
        regrow(&m);
}

void sk_births_list(sk_island *island, sk_state state, const sk_breeding *breeding, sk_buffer *births) {
    list(island, state, breeding, NULL, births);
}

void sk_births_list_in_round(sk_island *island, int k, const sk_birth_round *round, sk_buffer *births) {
    sk_breeding breeding = sk_island_breeding(island, k, 1);
    breeding.tick = round->world->status.tick;
    list(island, sk_state_from(round->world->state, island->plan.kinds[k].first), &breeding, round, births);
}
