#include "island/dispersal.h"

#include "core/memory.h"
#include "island/learning.h"
#include "island/persist.h"
#include "island/route.h"
#include "world/life.h"

/* A position that does not wrap: its high half counts tiles from the creature's own. */
typedef struct {
    int64_t x, y;
} position;

static bool follows_positions(const sk_rounds *rounds, int k) {
    return !rounds->world && rounds->island->borders != SK_CLOSED &&
           sk_kind_crosses_borders(&rounds->island->scenario->kinds[k]);
}

static position *position_of(const sk_rounds *rounds, int k, int slot) {
    return (position *)rounds->kinds[k].positions.data + slot;
}

/* The creature must have gone less than half a tile. */
static position moved_to(position from, uint32_t x, uint32_t y) {
    return (position){from.x + (int32_t)(x - (uint32_t)from.x), from.y + (int32_t)(y - (uint32_t)from.y)};
}

static sk_state state_of(const sk_island *island, int k, sk_state all) {
    return sk_state_from(all, island->plan.kinds[k].first);
}

/* The world itself placed a founder, so a founder's start is found by undoing its first move. */
static void find_starts(sk_rounds *rounds, int k, const sk_world *world) {
    const sk_island *island = rounds->island;
    const sk_kind_plan *kind = &island->plan.kinds[k];
    const sk_state now = state_of(island, k, world->state),
                   before = island->carried ? sk_persist_kind_state(island, k) : now;
    sk_buffer_reuse(&rounds->kinds[k].positions, (size_t)kind->count * sizeof(position));
    for (int slot = 0; slot < sk_island_lives(island, 0, k)->first_count; slot++) {
        const float across = now.vx[slot] * sk_body_of(&island->plan, kind, now, slot, SK_STEP_X),
                    down = now.vy[slot] * sk_body_of(&island->plan, kind, now, slot, SK_STEP_Y);
        *position_of(rounds, k, slot) =
            island->carried && before.status[slot] != SK_UNBORN
                ? (position){before.x[slot], before.y[slot]}
                : (position){sk_step_wrapped(now.x[slot], -across), sk_step_wrapped(now.y[slot], -down)};
    }
}

void sk_dispersal_note_birth(sk_rounds *rounds, int k, const sk_world *world, int slot, int beside) {
    if (!follows_positions(rounds, k)) return;
    const sk_state state = state_of(rounds->island, k, world->state);
    position place = {state.x[slot], state.y[slot]};
    if (beside != SK_NONE)
        place = moved_to(moved_to(*position_of(rounds, k, beside), state.x[beside], state.y[beside]),
                         state.x[slot], state.y[slot]);
    *position_of(rounds, k, slot) = place;
}

/* The island on whose tile a slot's creature now is. The dead stay on this one. */
static int tile_of(const sk_rounds *rounds, int k, sk_state state, int slot) {
    const sk_island *island = rounds->island;
    if (state.status[slot] != SK_ALIVE) return island->index;
    position *place = position_of(rounds, k, slot);
    const position now = moved_to(*place, state.x[slot], state.y[slot]);
    *place = (position){state.x[slot], state.y[slot]};
    return now.x == place->x && now.y == place->y ? island->index
                                                  : sk_torus_step(island->config->islands, island->index,
                                                                  (int)(now.x >> 32), (int)(now.y >> 32));
}

static void depart(sk_island *island, sk_traveller head, sk_leaver leaver) {
    head.source = island->index;
    head.x = leaver.state.x[leaver.slot];
    head.y = leaver.state.y[leaver.slot];
    leaver.plan = &island->plan;
    sk_traveller_pack(&island->rounds->outgoing, head, &leaver);
    leaver.state.status[leaver.slot] = SK_VACANT;
}

/* A backend may play the ticks before a leg again, so only the last leg's travellers are kept. */
static void end_leg(sk_rounds *rounds, int k, sk_world *world, sk_slot_source source) {
    sk_island *island = rounds->island;
    const int tick = world->status.tick;
    if (rounds->outgoing.size && ((const sk_traveller *)rounds->outgoing.data)->tick != tick)
        rounds->outgoing.size = 0;
    const sk_kind_plan *kind = &island->plan.kinds[k];
    const sk_state state = state_of(island, k, world->state);
    for (int slot = 0; slot < sk_lives_held(sk_island_lives(island, 0, k)); slot++) {
        const int destination = tile_of(rounds, k, state, slot);
        if (destination == island->index) continue;
        const sk_individual *member = sk_island_member(island, 0, k, slot);
        sk_source_fetch(&source, SK_FETCH_ROWS, kind->first + slot);
        sk_genome *learnt =
            kind->learns && !sk_learning_is_inherited(island, k) ? sk_genome_copy(member->genome) : NULL;
        if (kind->learns) sk_learning_store(world, k, slot, source, learnt ? learnt : member->genome);
        depart(island, (sk_traveller){.kind = (int16_t)k, .destination = destination, .tick = tick},
               (sk_leaver){.member = member, .learnt = learnt, .state = state, .slot = slot});
        free(learnt);
        world->status.count[k][SK_ALIVE]--;
        SK_PUT(&rounds->births.changed, ((sk_changed_slot){kind->first + slot, false}));
    }
}

bool sk_dispersal_acts_in_rounds(const sk_rounds *rounds, int k) {
    return follows_positions(rounds, k) || (!rounds->world && rounds->island->incoming.size);
}

void sk_dispersal_begin_round(sk_rounds *rounds, int k, sk_world *world, sk_slot_source source) {
    if (!follows_positions(rounds, k)) return;
    const bool is_first = world->status.tick == 1,
               ends_leg = sk_dispersal_ends_leg(rounds->island->scenario, world->status.tick);
    if (is_first || ends_leg)
        sk_source_fetch(&source, is_first ? SK_FETCH_ROWS_OF_KIND : SK_FETCH_PLACES_OF_KIND,
                        rounds->island->plan.kinds[k].first);
    if (is_first) find_starts(rounds, k, world);
    if (ends_leg) end_leg(rounds, k, world, source);
}

static void depart_at_end(sk_island *island, int k, int slot, int destination) {
    const int member = sk_lives_in_slot(sk_island_lives(island, 0, k), slot);
    depart(island,
           (sk_traveller){
               .kind = (int16_t)k, .destination = destination, .tick = island->scenario->generation_ticks},
           (sk_leaver){.member = &island->populations[k].members[member],
                       .learnt = sk_learning_kept(island, k, member),
                       .state = sk_persist_kind_state(island, k),
                       .slot = slot});
    island->still = false;
}

static void cross_borders(sk_island *island, int k) {
    const sk_state state = sk_persist_kind_state(island, k);
    for (int slot = 0; slot < sk_lives_held(sk_island_lives(island, 0, k)); slot++) {
        const int destination = tile_of(island->rounds, k, state, slot);
        if (destination != island->index) depart_at_end(island, k, slot, destination);
    }
}

void sk_dispersal_laps(const sk_island *island, int k, const sk_world *world, int slot, int laps[2]) {
    const sk_state state = state_of(island, k, world->state);
    const position now = moved_to(*position_of(island->rounds, k, slot), state.x[slot], state.y[slot]);
    laps[0] = (int)(now.x >> 32);
    laps[1] = (int)(now.y >> 32);
}

/* A new array: the slots of a scored kind's living creatures, best first. */
static int *rank_the_living(const sk_island *island, int k, int *count) {
    const sk_population *population = &island->populations[k];
    const sk_state state = sk_persist_kind_state(island, k);
    int *slots = SK_NEW(int, population->count);
    *count = 0;
    for (int n = 0; n < population->count; n++) {
        const int member = (int)(sk_island_nth_best(island, k, n) - population->members);
        const int slot = sk_lives_slot(sk_island_lives(island, 0, k), member);
        if (slot != SK_NONE && state.status[slot] == SK_ALIVE) slots[(*count)++] = slot;
    }
    return slots;
}

/* With a rate each creature leaves by chance. Otherwise `select` picks `count` of them. */
static void emigrate(sk_island *island, int k) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const sk_migration *migration = &kind->migration;
    if (!migration->interval || (island->generation + 1) % migration->interval) return;
    sk_neighbours to = sk_routes_takers(migration, island->config->islands, island->index);
    sk_rng rng = sk_island_rng(island, k, SK_FOR_MOVING, 0, 0);
    int count = 0, *living = to.count ? rank_the_living(island, k, &count) : NULL;
    const int draws = migration->select == SK_SELECT_TOURNAMENT ? kind->neat.tournament_size : 1;
    for (int left = 0, next = 0; next < count && (migration->rate > 0 || left < migration->count); left++) {
        int chosen = next;
        if (migration->rate > 0)
            chosen = next += sk_rng_misses(&rng, migration->rate);
        else if (migration->select != SK_SELECT_BEST)
            chosen += sk_rng_least_below(&rng, count - next, draws);
        if (chosen >= count) break;
        const int slot = living[chosen];
        memmove(living + next + 1, living + next, (size_t)(chosen - next) * sizeof *living);
        next++;
        const int turn =
            sk_routes_turn(migration, island->generation, left, migration->count, to.count, &rng);
        depart_at_end(island, k, slot, sk_neighbour_at(&to, turn));
    }
    free(living);
    free(to.listed);
}

void sk_dispersal_end_generation(sk_island *island) {
    if (island->borders == SK_CLOSED || !island->rounds) return;
    island->rounds->outgoing.size = 0;
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind *kind = &island->scenario->kinds[k];
        if (sk_kind_moves(kind)) (sk_kind_crosses_borders(kind) ? cross_borders : emigrate)(island, k);
    }
}

void sk_dispersal_take(sk_island *island, sk_buffer *travellers) {
    sk_buffer_put(travellers, island->rounds->outgoing.data, island->rounds->outgoing.size);
    island->rounds->outgoing.size = 0;
}

/* A traveller keeps its place, unless its new island has a blocked zone there. */
static void avoid_blocked_zones(const sk_birth_round *round, sk_birth *birth) {
    const sk_plan *plan = round->plan;
    const unsigned barred = plan->kinds[round->breeding.kind].barred;
    if (!barred) return;
    sk_rng rng = sk_rng_make(sk_hash(round->breeding.seed, (uint64_t)birth->child.id),
                             round->breeding.generation, round->breeding.tick);
    for (int tries = 0;
         tries < SK_PLACING_TRIES && sk_zones_hold(plan, barred, birth->start.x, birth->start.y); tries++) {
        birth->start.x = sk_rng_word(&rng) >> plan->space.walls;
        birth->start.y = sk_rng_word(&rng) >> plan->space.walls;
    }
}

/* The next traveller of a kind that has come before `tick`, from the offset `at` on, or NULL. */
static const sk_traveller *seek(const sk_island *island, int k, int tick, size_t *at) {
    while (*at < island->incoming.size) {
        const sk_traveller *one = (const sk_traveller *)(island->incoming.data + *at);
        if (one->tick >= tick) break;
        *at += (size_t)one->size;
        if (one->kind == k && !one->is_removed) return one;
    }
    return NULL;
}

void sk_dispersal_list_arrivals(const sk_island *island, sk_birth_round *round, int tick, size_t *next) {
    const int k = round->breeding.kind;
    int due = 0;
    for (size_t at = *next; seek(island, k, tick, &at);) due++;
    const int count = sk_round_room(round, due);
    for (int i = 0; i < count; i++) {
        const sk_traveller *one = seek(island, k, tick, next);
        sk_birth birth = sk_traveller_arrive(one, island->scenario, round->breeding.generation);
        if (one->field_count) avoid_blocked_zones(round, &birth);
        SK_PUT(round->births, birth);
    }
    round->kept_free += count;
}

/* A removed traveller lands as a culled member, so that the record has its life. False if no slot is free. */
static bool land_removed(sk_island *island, const sk_traveller *one) {
    if (!sk_persist_add_member(island, one->kind)) return false;
    const sk_population *population = &island->populations[one->kind];
    const sk_state state = sk_persist_kind_state(island, one->kind);
    const sk_birth birth = sk_traveller_arrive(one, island->scenario, island->generation);
    population->members[population->count - 1] = birth.child;
    sk_birth_place(&birth, &island->plan, state, population->count - 1);
    state.status[population->count - 1] = SK_CULLED;
    free(birth.learnt);
    island->still = false;
    return true;
}

int sk_dispersal_count_removed(const sk_island *island, int k) {
    int count = 0;
    SK_EACH_TRAVELLER (one, &island->incoming) count += one->kind == k && one->is_removed;
    return count;
}

void sk_dispersal_keep_waiting(sk_island *island) {
    sk_buffer waiting = {0};
    SK_EACH_TRAVELLER (one, &island->incoming) {
        one->tick = 0;
        const size_t at = (size_t)((char *)one - island->incoming.data);
        if (one->is_removed ? !land_removed(island, one)
                            : at >= island->rounds->kinds[one->kind].next_incoming)
            sk_buffer_put(&waiting, one, (size_t)one->size);
    }
    sk_buffer_free(&island->incoming);
    island->incoming = waiting;
}

size_t sk_dispersal_waiting_bytes(const sk_island *island) {
    size_t bytes = 0;
    SK_EACH_TRAVELLER (one, &island->incoming) bytes += one->tick ? 0 : (size_t)one->size;
    return bytes;
}
