#include "island/rounds.h"

#include "core/memory.h"
#include "island/births.h"
#include "island/fitness.h"
#include "island/route.h"

static void free_members(sk_individual *members, int count) {
    for (int i = 0; i < count; i++) free(members[i].genome);
}

static void free_network(const sk_island *island, int creature) {
    const sk_network *network = island->rounds->networks[creature];
    if (network != island->networks[creature]) free((void *)network);
}

static void begin_lifetime(sk_rounds *rounds, int k, int slot, int first_tick) {
    const size_t bytes = (size_t)rounds->island->plan.measures * sizeof(float);
    SK_PUT(&rounds->kinds[k].lifetimes, ((sk_lifetime){.slot = slot, .first_tick = first_tick}));
    memset(sk_buffer_grow(&rounds->kinds[k].measures, bytes), 0, bytes);
}

static void restart_kind(sk_rounds *rounds, int k) {
    sk_kind_rounds *own = &rounds->kinds[k];
    sk_population *population = &rounds->island->populations[k];
    sk_individual *members = SK_NEW(sk_individual, own->first_count);
    own->lifetimes.size = own->measures.size = 0;
    for (int seat = 0; seat < own->first_count; seat++) {
        members[seat] = own->first_members[seat];
        members[seat].genome = sk_genome_copy(members[seat].genome);
        begin_lifetime(rounds, k, seat, 0);
    }
    free_members(population->members, population->count);
    sk_population_seat(population, members, own->held = own->first_count);
    for (int slot = 0; slot < rounds->island->plan.kinds[k].count; slot++)
        own->holders[slot] = slot < own->held ? slot : SK_NONE;
}

static void restart(sk_births *births) {
    sk_rounds *rounds = (sk_rounds *)births;
    sk_island *island = rounds->island;
    island->next_id = rounds->first_id;
    rounds->alive.size = 0;
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->plan.kinds[k].thinks) restart_kind(rounds, k);
    for (int creature = 0; creature < island->plan.creatures; creature++) {
        free_network(island, creature);
        rounds->networks[creature] = island->networks[creature];
    }
}

static void complete_lifetime(const sk_island *island, const sk_world *world, int k, int seat) {
    const sk_kind_plan *kind = &island->plan.kinds[k];
    sk_lifetime *life = &sk_rounds_lifetimes(island->rounds, k)[seat];
    sk_measures_of(&island->plan, kind, world->state, kind->first + life->slot,
                   (float *)island->rounds->kinds[k].measures.data + (ptrdiff_t)seat * island->plan.measures);
    life->death = (int8_t)world->state.status[kind->first + life->slot];
    life->fitness = sk_fitness_in_world(island->scenario, world, k, life->slot,
                                        sk_anatomy_of(island->populations[k].members[seat].genome));
}

static void admit(sk_rounds *rounds, const sk_birth_round *round, int k, int slot, const sk_birth *birth) {
    sk_island *island = rounds->island;
    sk_world *world = round->world;
    const sk_kind_plan *kind = &island->plan.kinds[k];
    sk_kind_rounds *own = &rounds->kinds[k];
    if (own->holders[slot] != SK_NONE) {
        complete_lifetime(island, world, k, own->holders[slot]);
        sk_island_keep_learnt(island, k, own->holders[slot], world, round->weights);
    }
    own->holders[slot] = island->populations[k].count;
    own->held = SK_MAX(own->held, slot + 1);
    sk_population_add(&island->populations[k], birth->child);
    begin_lifetime(rounds, k, slot, world->status.tick);
    free_network(island, kind->first_creature + slot);
    rounds->networks[kind->first_creature + slot] =
        sk_plan_compile(&island->plan, k, birth->child.genome, NULL);
    sk_birth_place(birth, world->state, kind->first + slot);
    sk_births_deliver(world, kind->first + slot);
}

/* Children take the free slots in order. */
static void hold_round(sk_births *births, sk_world *world, sk_weight_source weights) {
    sk_rounds *rounds = (sk_rounds *)births;
    sk_island *island = rounds->island;
    const sk_birth_round round = {world, weights};
    for (int k = 0; k < island->plan.kind_count; k++) {
        const int first = island->plan.kinds[k].first;
        SK_PUT(&rounds->alive, world->status.count[k][SK_ALIVE]);
        if (!sk_kind_persists(&island->scenario->kinds[k]) || rounds->passed_over >> k & 1) continue;
        rounds->newborn.size = 0;
        sk_births_list_in_round(island, k, &round, &rounds->newborn);
        const sk_birth *birth = (const sk_birth *)rounds->newborn.data;
        for (int slot = 0, left = (int)(rounds->newborn.size / sizeof *birth); left; slot++)
            if (sk_target_of(&island->plan, k, world->state, first + slot) == SK_NONE)
                admit(rounds, &round, k, slot, birth++), left--;
    }
}

void sk_rounds_begin(sk_island *island) {
    sk_rounds *rounds = island->rounds = SK_NEW(sk_rounds, 1);
    *rounds = (sk_rounds){.births = {.interval = island->scenario->birth_interval,
                                     .restart = restart,
                                     .hold_round = hold_round},
                          .island = island,
                          .first_id = island->next_id,
                          .networks = SK_NEW(const sk_network *, island->plan.creatures)};
    for (int k = 0; k < island->plan.kind_count; k++) {
        sk_population *population = &island->populations[k];
        if (!island->plan.kinds[k].thinks) continue;
        rounds->kinds[k] = (sk_kind_rounds){.first_members = population->members,
                                            .first_count = population->count,
                                            .holders = SK_NEW(int, island->plan.kinds[k].count)};
        const sk_kind *kind = &island->scenario->kinds[k];
        if (sk_kind_persists(kind) && kind->persistence.room_for_migrants)
            rounds->kinds[k].kept_free =
                sk_routes_count_arrivals(island->config, island->generation, island->index, k);
        population->members = NULL;
        population->count = 0;
    }
    restart(&rounds->births);
}

void sk_rounds_undo(sk_island *island) {
    if (island->rounds) restart(&island->rounds->births);
    sk_rounds_end(island);
}

void sk_rounds_end(sk_island *island) {
    sk_rounds *rounds = island->rounds;
    if (!rounds) return;
    for (int creature = 0; creature < island->plan.creatures; creature++) free_network(island, creature);
    for (sk_kind_rounds *own = rounds->kinds; own < rounds->kinds + SK_MOST_KINDS; own++) {
        free_members(own->first_members, own->first_count);
        free(own->first_members);
        free(own->holders);
        sk_buffer_free(&own->lifetimes);
        sk_buffer_free(&own->measures);
    }
    sk_buffer_free(&rounds->births.changed);
    sk_buffer_free(&rounds->alive);
    sk_buffer_free(&rounds->newborn);
    free(rounds->networks);
    free(rounds);
    island->rounds = NULL;
}

sk_island sk_rounds_undone(const sk_island *island) {
    sk_island undone = *island;
    if (!island->rounds) return undone;
    undone.rounds = NULL;
    undone.next_id = island->rounds->first_id;
    for (int k = 0; k < island->plan.kind_count; k++) {
        undone.populations[k].members = island->rounds->kinds[k].first_members;
        undone.populations[k].count = island->rounds->kinds[k].first_count;
    }
    return undone;
}

void sk_rounds_pack(const sk_rounds *rounds, sk_buffer *bytes) {
    const sk_island *island = rounds->island;
    SK_PUT(bytes, island->next_id);
    SK_PUT(bytes, rounds->births.last_tick);
    sk_buffer_put_sized(bytes, rounds->alive.data, rounds->alive.size);
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_population *population = &island->populations[k];
        const sk_kind_rounds *own = &rounds->kinds[k];
        if (!island->plan.kinds[k].thinks) continue;
        SK_PUT(bytes, population->count);
        for (int seat = 0; seat < population->count; seat++)
            sk_individual_pack(&population->members[seat], bytes);
        sk_buffer_put_sized(bytes, own->lifetimes.data, own->lifetimes.size);
        sk_buffer_put_sized(bytes, own->measures.data, own->measures.size);
        SK_PUT(bytes, own->held);
        sk_buffer_put(bytes, own->holders, (size_t)own->held * sizeof *own->holders);
    }
}

static void unpack_buffer(sk_buffer *buffer, sk_cursor *bytes) {
    const sk_cursor contents = sk_cursor_take_sized(bytes);
    buffer->size = 0;
    sk_buffer_put(buffer, contents.data, contents.left);
}

static void unpack_kind(sk_rounds *rounds, int k, sk_cursor *bytes) {
    sk_island *island = rounds->island;
    sk_population *population = &island->populations[k];
    sk_kind_rounds *own = &rounds->kinds[k];
    int count;
    SK_GET(bytes, count);
    sk_individual *members = SK_NEW(sk_individual, count);
    for (int seat = 0; seat < count; seat++)
        members[seat] = sk_individual_unpack(bytes, &island->scenario->kinds[k].neat.form);
    free_members(population->members, population->count);
    sk_population_seat(population, members, count);
    unpack_buffer(&own->lifetimes, bytes);
    unpack_buffer(&own->measures, bytes);
    SK_GET(bytes, own->held);
    sk_cursor_get(bytes, own->holders, (size_t)own->held * sizeof *own->holders);
    for (int slot = 0; slot < own->held && !bytes->failed; slot++)
        if (own->holders[slot] >= own->first_count)
            rounds->networks[island->plan.kinds[k].first_creature + slot] =
                sk_plan_compile(&island->plan, k, members[own->holders[slot]].genome, NULL);
}

void sk_rounds_unpack(sk_rounds *rounds, sk_cursor *bytes) {
    SK_GET(bytes, rounds->island->next_id);
    SK_GET(bytes, rounds->births.last_tick);
    unpack_buffer(&rounds->alive, bytes);
    for (int k = 0; k < rounds->island->plan.kind_count; k++)
        if (rounds->island->plan.kinds[k].thinks) unpack_kind(rounds, k, bytes);
}

void sk_rounds_measure(const sk_island *island, const sk_world *world) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind_rounds *own = &island->rounds->kinds[k];
        for (int slot = 0; slot < own->held; slot++)
            if (own->holders[slot] != SK_NONE) complete_lifetime(island, world, k, own->holders[slot]);
    }
}
