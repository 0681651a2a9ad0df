#include "island/rounds.h"

#include "core/memory.h"
#include "island/dispersal.h"
#include "island/fitness.h"
#include "island/learning.h"
#include "island/persist.h"
#include "island/route.h"
#include "optimiser/handover.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `k` is a name that the macro declares
#define EACH_BROOD(k, rounds)               \
    for (int k = 0; k < SK_MOST_KINDS; k++) \
        if ((rounds)->persisting >> k & 1)
// NOLINTEND(bugprone-macro-parentheses)

static sk_lives *lives_of(const sk_rounds *rounds, int k) {
    return sk_island_lives(rounds->island, rounds->world, k);
}

static const sk_genome **genome_in(const sk_rounds *rounds, int k, int slot) {
    return rounds->island->genomes_of[rounds->world] + rounds->island->plan.kinds[k].first_creature + slot;
}

static void add_member(sk_brood *brood, sk_individual member) {
    sk_population *population = &brood->population;
    if (population->count == brood->capacity)
        population->members = sk_resize(population->members,
                                        (size_t)(brood->capacity += brood->capacity / 2 + 8), sizeof member);
    population->members[population->count++] = member;
}

/* A parent's genome takes in what it has learnt, so a world needs its own copies of such genomes. */
static void begin_brood(sk_rounds *rounds, int k) {
    const sk_island *island = rounds->island;
    const sk_population *from = &island->populations[k];
    const bool copies = rounds->births.interval && sk_learning_is_inherited(island, k);
    sk_brood *brood = &rounds->kinds[k];
    *brood =
        (sk_brood){.population = {.inputs = from->inputs, .outputs = from->outputs, .count = from->count},
                   .capacity = from->count,
                   .first_owned = copies ? 0 : from->count};
    sk_individual *members = brood->population.members =
        sk_resize(NULL, (size_t)from->count, sizeof *members);
    for (int i = 0; i < from->count; i++) {
        members[i] = from->members[i];
        if (copies) members[i].genome = sk_genome_copy(members[i].genome);
    }
    if (rounds->births.interval && island->scenario->kinds[k].persistence.room_for_migrants)
        brood->kept_free = sk_routes_count_arrivals(island->config, island->generation, island->index, k);
    const sk_buffer *given = &island->given[k].parents;
    for (size_t i = 0; i < given->size / sizeof(sk_given_parents); i++)
        brood->next_given += ((const sk_given_parents *)given->data)[i].world < rounds->world;
}

static void end_brood(sk_rounds *rounds, int k) {
    sk_brood *brood = &rounds->kinds[k];
    sk_learning_forget(&brood->learnt);
    for (int i = brood->first_owned; i < brood->population.count; i++)
        free(brood->population.members[i].genome);
    free(brood->population.members);
    sk_buffer_free(&brood->chosen);
    sk_buffer_free(&brood->positions);
}

static void restart(sk_births *births) {
    sk_rounds *rounds = (sk_rounds *)births;
    const sk_island *island = rounds->island;
    if (!rounds->has_played) return;
    EACH_BROOD (k, rounds) {
        sk_lives *lives = lives_of(rounds, k);
        end_brood(rounds, k);
        for (int slot = 0; slot < sk_lives_held(lives); slot++)
            *genome_in(rounds, k, slot) =
                slot < lives->first_count ? sk_learning_brain(island, k, slot) : NULL;
        sk_lives_reset(lives, lives->first_count, island->plan.measures);
        begin_brood(rounds, k);
    }
    rounds->next_id = island->next_id;
    rounds->alive.size = rounds->outgoing.size = 0;
    rounds->has_played = false;
}

/* A round, with what its functions need. */
typedef struct {
    sk_birth_round round;
    sk_rounds *rounds;
    sk_world *world; /* NULL for the last round of a generation */
    bool is_given;   /* a fitness function has changed the ranking */
} held_round;

/* The last round has the fitness with which the generation was scored. */
static void rate(sk_birth_round *round, const int *members, int count) {
    held_round *s = (held_round *)round;
    if (!s->world) return;
    sk_source_fetch(&round->source, SK_FETCH_ROWS_OF_KIND, round->plan->kinds[round->breeding.kind].first);
    s->is_given = sk_island_rate(s->rounds->island, s->rounds->world, round->breeding.kind, s->world,
                                 round->population->members, members, count);
}

/* In a replay: the parents that a fitness function chose for this child, if it did. */
static sk_parents recall_parents(const held_round *s, sk_parents parents) {
    const sk_birth_round *round = &s->round;
    const sk_buffer *all = &s->rounds->island->given[round->breeding.kind].parents;
    int *next = &s->rounds->kinds[round->breeding.kind].next_given;
    if ((size_t)*next >= all->size / sizeof(sk_given_parents)) return parents;
    const sk_given_parents given = ((const sk_given_parents *)all->data)[*next];
    if (given.world != s->rounds->world || given.tick != round->breeding.tick) return parents;
    ++*next;
    for (int i = 0; i < 2; i++) /* a damaged record fails its check later */
        if (given.slots[i] < 0 || given.slots[i] >= round->held ||
            round->state.status[given.slots[i]] != SK_ALIVE)
            return parents;
    parents = (sk_parents){round->holders[given.slots[0]], round->holders[given.slots[1]]};
    round->population->members[parents.b].fitness = 0;
    round->population->members[parents.a].fitness = 1; /* the first is the fitter */
    return parents;
}

static void mate(sk_birth_round *round, sk_individual *child, sk_parents parents, sk_rng *rng) {
    const held_round *s = (held_round *)round;
    const int k = round->breeding.kind;
    const sk_lives *lives = lives_of(s->rounds, k);
    const sk_individual *members = round->population->members;
    if (s->world) parents = recall_parents(s, parents);
    const int slots[2] = {sk_lives_row(lives, parents.a)->slot, sk_lives_row(lives, parents.b)->slot};
    if (s->world && sk_learning_is_inherited(s->rounds->island, k)) {
        sk_learning_store(s->world, k, slots[0], s->round.source, members[parents.a].genome);
        if (slots[1] != slots[0])
            sk_learning_store(s->world, k, slots[1], s->round.source, members[parents.b].genome);
    }
    sk_child_make(child, &members[parents.a], &members[parents.b], &round->kind->neat, rng);
    if (!s->is_given) return;
    const int fitter = child->parent_a != members[parents.a].id;
    SK_PUT(&s->rounds->kinds[k].chosen,
           ((sk_given_parents){s->rounds->world, round->breeding.tick, {slots[fitter], slots[!fitter]}}));
}

static void changed(sk_birth_round *round, int slot) {
    const held_round *s = (held_round *)round;
    if (s->world)
        SK_PUT(&s->rounds->births.changed,
               ((sk_changed_slot){round->plan->kinds[round->breeding.kind].first + slot, false}));
}

static sk_birth_round round_of(sk_rounds *rounds, const sk_breeding *breeding, sk_population *population,
                               sk_state all, sk_buffer *births) {
    const sk_island *island = rounds->island;
    const sk_kind_plan *kind = &island->plan.kinds[breeding->kind];
    const sk_lives *lives = lives_of(rounds, breeding->kind);
    return (sk_birth_round){.plan = &island->plan,
                            .kind = &island->scenario->kinds[breeding->kind],
                            .breeding = *breeding,
                            .population = population,
                            .state = sk_state_from(all, kind->first),
                            .holders = (const int *)lives->latest.data,
                            .slots = kind->count,
                            .held = sk_lives_held(lives),
                            .births = births,
                            .rate = rate,
                            .mate = mate,
                            .changed = changed};
}

static bool has_died_out(const sk_birth_round *round) {
    for (int slot = 0; slot < round->held; slot++)
        if (round->state.status[slot] == SK_ALIVE) return false;
    return true;
}

/* Ends the last life in a slot, and begins a member's. */
static void begin_life(sk_rounds *rounds, int k, int slot, sk_individual member, const sk_world *world,
                       sk_slot_source source) {
    const sk_island *island = rounds->island;
    sk_lives *lives = lives_of(rounds, k);
    sk_brood *brood = &rounds->kinds[k];
    const int last = sk_lives_in_slot(lives, slot);
    if (last != SK_NONE) sk_island_end_life(island, rounds->world, k, last, world);
    if (last != SK_NONE && sk_learning_is_inherited(island, k))
        sk_learning_store(world, k, slot, source, brood->population.members[last].genome);
    *genome_in(rounds, k, slot) = member.genome;
    sk_lives_add(lives, brood->population.count, slot, rounds->births.last_tick, island->plan.measures);
    add_member(brood, member);
}

static void admit(const held_round *s, int slot, const sk_birth *birth) {
    sk_rounds *rounds = s->rounds;
    const sk_island *island = rounds->island;
    const int k = s->round.breeding.kind, first = island->plan.kinds[k].first;
    const sk_lives *lives = lives_of(rounds, k);
    begin_life(rounds, k, slot, birth->child, s->world, s->round.source);
    sk_lives_row(lives, sk_lives_in_slot(lives, slot))->has_arrived = birth->body.left > 0;
    if (birth->learnt) *genome_in(rounds, k, slot) = birth->learnt;
    sk_learning_keep(&rounds->kinds[k].learnt, sk_lives_in_slot(lives, slot), birth->learnt);
    sk_birth_place(birth, &island->plan, s->world->state, first + slot);
    sk_births_deliver(s->world, first + slot);
    sk_dispersal_note_birth(rounds, k, s->world, slot, birth->start.placed ? birth->beside : SK_NONE);
}

static sk_breeding breeding_of(sk_rounds *rounds, int k) {
    sk_breeding breeding = sk_island_breeding(rounds->island, k, 1);
    breeding.tick = rounds->births.last_tick;
    breeding.next_id = &rounds->next_id;
    return breeding;
}

/* Travellers and then children take the free slots in order. A kind that has died out stays so until the last
 * round. */
static void hold_round(sk_births *births, sk_world *world, sk_slot_source source) {
    sk_rounds *rounds = (sk_rounds *)births;
    sk_island *island = rounds->island;
    rounds->has_played = true;
    int *alive = sk_buffer_grow(&rounds->alive, (size_t)island->plan.kind_count * sizeof *alive);
    for (int k = 0; k < island->plan.kind_count; k++) alive[k] = world->status.count[k][SK_ALIVE];
    EACH_BROOD (k, rounds) {
        if (island->controlled >> k & 1) continue;
        const sk_breeding breeding = breeding_of(rounds, k);
        held_round s = {
            round_of(rounds, &breeding, &rounds->kinds[k].population, world->state, &rounds->newborn), rounds,
            world, false};
        s.round.source = source;
        s.round.kept_free = rounds->kinds[k].kept_free;
        rounds->newborn.size = 0;
        sk_dispersal_begin_round(rounds, k, world, source);
        if (!rounds->world)
            sk_dispersal_list_arrivals(island, &s.round, breeding.tick, &rounds->kinds[k].next_incoming);
        alive[k] += (int)(rounds->newborn.size / sizeof(sk_birth));
        if (!has_died_out(&s.round)) sk_optimiser_of(s.round.kind)->give_birth(&s.round);
        const sk_birth *birth = (const sk_birth *)rounds->newborn.data;
        for (int slot = 0, left = (int)(rounds->newborn.size / sizeof *birth); left--; slot++)
            admit(&s, slot = sk_round_next_free(&s.round, slot), birth++);
    }
}

static sk_brood_view view_brood(sk_births *births, int k) {
    sk_rounds *rounds = (sk_rounds *)births;
    const sk_island *island = rounds->island;
    const sk_kind *kind = &island->scenario->kinds[k];
    if (!sk_kind_persists(kind)) return (sk_brood_view){.kind = kind};
    return (sk_brood_view){.kind = kind,
                           .breeding = breeding_of(rounds, k),
                           .population = &rounds->kinds[k].population,
                           .holders = (const int *)lives_of(rounds, k)->latest.data,
                           .held = sk_lives_held(lives_of(rounds, k)),
                           .kept_free = rounds->kinds[k].kept_free,
                           .foods = sk_fitness_food_rows(island->scenario, &island->plan, k)};
}

static void take_round(sk_births *births, int tick, const int *alive) {
    sk_rounds *rounds = (sk_rounds *)births;
    rounds->has_played = true;
    births->last_tick = tick;
    sk_buffer_put(&rounds->alive, alive, (size_t)rounds->island->plan.kind_count * sizeof *alive);
}

static void take_child(sk_births *births, const sk_world *world, sk_birth_note note,
                       const sk_genome *genome) {
    sk_rounds *rounds = (sk_rounds *)births;
    const sk_neat *neat = &rounds->island->scenario->kinds[note.k].neat;
    const sk_population *population = &rounds->kinds[note.k].population;
    const sk_lives *lives = lives_of(rounds, note.k);
    const sk_breeding breeding = breeding_of(rounds, note.k);
    sk_individual child;
    if (note.fitter == SK_NONE) {
        child = sk_population_founder(population, neat, &breeding, note.member);
    } else {
        const sk_rng rng = sk_child_rng(&breeding, note.member);
        child = sk_child_begin(&breeding);
        child.genome = sk_genome_copy(genome);
        sk_child_descend(&child, &population->members[sk_lives_in_slot(lives, note.fitter)],
                         &population->members[sk_lives_in_slot(lives, note.other)], neat, &rng);
    }
    begin_life(rounds, note.k, note.slot, child, world, (sk_slot_source){0});
}

static const struct sk_handover handover = {view_brood, take_round, take_child};

static bool needs_host(const sk_rounds *rounds, int k) {
    const sk_island *island = rounds->island;
    const sk_kind *kind = &island->scenario->kinds[k];
    return !sk_handover_knows(kind) || rounds->births.calls_back || island->given[k].parents.size ||
           island->controlled >> k & 1 || sk_dispersal_acts_in_rounds(rounds, k);
}

static void regrow(const sk_island *island, const sk_birth_round *round) {
    const sk_neat *neat = &round->kind->neat;
    const int way = round->kind->persistence.after_extinction;
    const int elites =
        way == SK_REGROW_FROM_ELITES ? SK_MIN(SK_MAX(neat->elites, 1), round->population->count) : 0;
    for (int i = 0; way != SK_STAY_EXTINCT && i < round->kind->count; i++) {
        if (!elites) {
            const sk_birth founder = {
                .child = sk_population_founder(round->population, neat, &round->breeding, i)};
            SK_PUT(round->births, founder);
            continue;
        }
        const sk_individual *parent = sk_island_nth_best(island, round->breeding.kind, i % elites);
        sk_rng rng = sk_child_rng(&round->breeding, i);
        sk_child_make(&sk_round_add(round)->child, parent, parent, neat, &rng);
    }
}

void sk_rounds_hold_last(sk_island *island, const sk_breeding *breeding, sk_buffer *births) {
    held_round s = {.round = round_of(island->rounds, breeding, &island->populations[breeding->kind],
                                      sk_persist_state(island), births),
                    .rounds = island->rounds};
    s.round.kept_free = sk_dispersal_count_removed(island, breeding->kind);
    sk_dispersal_list_arrivals(island, &s.round, INT32_MAX,
                               &island->rounds->kinds[breeding->kind].next_incoming);
    if (has_died_out(&s.round)) {
        if (!births->size) regrow(island, &s.round);
    } else if (!sk_kind_crosses_borders(
                   s.round.kind)) { /* or a child could be born beyond a border, too late to cross */
        sk_optimiser_of(s.round.kind)->give_birth(&s.round);
    }
}

void sk_rounds_begin(sk_island *island) {
    unsigned persisting = 0;
    for (int k = 0; k < island->plan.kind_count; k++)
        persisting |= (unsigned)sk_kind_persists(&island->scenario->kinds[k]) << k;
    island->rounds = SK_NEW(sk_rounds, island->scenario->worlds);
    for (int w = 0; w < island->scenario->worlds; w++) {
        sk_rounds *rounds = &island->rounds[w];
        *rounds = (sk_rounds){.births = {.interval = island->scenario->birth_interval,
                                         .restart = restart,
                                         .hold_round = hold_round,
                                         .handover = &handover},
                              .island = island,
                              .world = w,
                              .persisting = persisting,
                              .next_id = island->next_id};
        for (int k = 0; k < island->plan.kind_count; k++)
            rounds->births.least_energy[k] = sk_spawning_energy(&island->scenario->kinds[k]);
        EACH_BROOD (k, rounds) {
            begin_brood(rounds, k);
            rounds->births.calls_back |= island->judge.rate && !sk_kind_spawns(&island->scenario->kinds[k]);
            if (needs_host(rounds, k)) rounds->births.handover = NULL;
        }
    }
}

/* The brood is left with the island's former members, and frees those genomes that it had copied. */
void sk_rounds_adopt(sk_island *island) {
    sk_rounds *rounds = island->rounds;
    if (rounds->is_adopted) return;
    rounds->is_adopted = true;
    island->next_id = rounds->next_id;
    EACH_BROOD (k, rounds) {
        sk_population *own = &rounds->kinds[k].population, *population = &island->populations[k];
        const sk_population lived = *own;
        own->members = population->members;
        own->count = population->count;
        population->members = NULL;
        sk_population_set(population, lived.members, lived.count);
    }
}

void sk_rounds_end(sk_island *island) {
    for (int w = 0; island->rounds && w < island->dealt_worlds; w++) {
        sk_rounds *rounds = &island->rounds[w];
        EACH_BROOD (k, rounds) end_brood(rounds, k);
        sk_buffer_free(&rounds->births.changed);
        sk_buffer_free(&rounds->alive);
        sk_buffer_free(&rounds->outgoing);
        sk_buffer_free(&rounds->newborn);
    }
    free(island->rounds);
    island->rounds = NULL;
}

void sk_rounds_pack(const sk_rounds *rounds, sk_buffer *bytes) {
    SK_PUT(bytes, rounds->next_id);
    SK_PUT(bytes, rounds->births.last_tick);
    EACH_BROOD (k, rounds) SK_PUT(bytes, rounds->kinds[k].next_incoming);
    EACH_BROOD (k, rounds) {
        const sk_brood *brood = &rounds->kinds[k];
        SK_PUT(bytes, brood->population.count);
        for (int i = brood->first_owned; i < brood->population.count; i++) {
            sk_individual_pack(&brood->population.members[i], bytes);
            SK_PUT(bytes, *sk_lives_row(lives_of(rounds, k), i));
        }
    }
}

static void unpack_brood(sk_rounds *rounds, int k, sk_cursor *bytes) {
    const sk_island *island = rounds->island;
    sk_brood *brood = &rounds->kinds[k];
    sk_lives *lives = lives_of(rounds, k);
    int count;
    SK_GET(bytes, count);
    while (brood->population.count > brood->first_owned)
        free(brood->population.members[--brood->population.count].genome);
    for (int i = brood->first_owned; i < count; i++) {
        const sk_individual member = sk_individual_unpack(bytes, &island->scenario->kinds[k].neat.form);
        sk_lifetime life;
        SK_GET(bytes, life);
        add_member(brood, member);
        if (i < lives->first_count || bytes->failed) continue;
        *genome_in(rounds, k, life.slot) = member.genome;
        sk_lives_add(lives, i, life.slot, life.first_tick, island->plan.measures);
    }
}

void sk_rounds_unpack(sk_rounds *rounds, sk_cursor *bytes) {
    rounds->has_played = true;
    SK_GET(bytes, rounds->next_id);
    SK_GET(bytes, rounds->births.last_tick);
    EACH_BROOD (k, rounds) SK_GET(bytes, rounds->kinds[k].next_incoming);
    EACH_BROOD (k, rounds) unpack_brood(rounds, k, bytes);
}
