#include "island/persist.h"

#include "core/memory.h"
#include "island/learning.h"
#include "island/rounds.h"
#include "world/ground.h"
#include "world/maps.h"

static bool maps_stand_still(const sk_island *island, const sk_world *world) {
    const sk_plan *plan = &island->plan;
    for (int m = 0; m < plan->map_count; m++) {
        const sk_map_plan *map = &plan->maps[m];
        const float *was = sk_map_levels(plan, sk_maps_of(plan, island->carried), map, 0),
                    *is = sk_world_levels(world, m);
        for (int cell = 0; map->changes && cell < map->cols * map->rows; cell++)
            if (was[cell] != is[cell] ||
                (map->sprouts &&
                 is[cell] < sk_soil_row(plan, map->capacity, cell / map->cols)[cell % map->cols]))
                return false;
    }
    return true;
}

/* Whether the next generation would repeat this one: nothing changed, and no clock is running. */
static bool stands_still(const sk_island *island, const sk_world *world) {
    const sk_state was = sk_persist_state(island), is = world->state;
    const size_t bytes = (size_t)island->plan.slots * sizeof(uint32_t);
    if (!maps_stand_still(island, world)) return false;
    for (int row = 0; row < island->plan.first_tally_row; row++)
        if (row != SK_AGE_ROW && (row < SK_FIXED_ROWS || row >= island->plan.first_part_row) &&
            memcmp(sk_state_ints(was, row), sk_state_ints(is, row), bytes) != 0)
            return false;
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind_plan *plan = &island->plan.kinds[k];
        const sk_kind *kind = &island->scenario->kinds[k];
        const bool has_room = sk_kind_spawns(kind) && world->status.count[k][SK_ALIVE] < plan->count;
        const bool timed = kind->body.max_age || kind->persistence.species_max_age || plan->learns;
        if (!plan->thinks && plan->respawn_rate > 0 && world->status.count[k][SK_ALIVE] < plan->count)
            return false;
        for (int slot = plan->first; plan->thinks && slot < plan->first + plan->count; slot++)
            if (is.status[slot] == SK_ALIVE &&
                (timed || sk_body_of(&island->plan, plan, is, slot, SK_DRAIN) > 0 ||
                 (has_room && is.earned[slot] >= SK_LOWEST(kind, kind->spawning.spawn_min_energy))))
                return false;
    }
    return true;
}

static bool is_too_old(const sk_island *island, int k, const sk_species *species) {
    const int most = island->scenario->kinds[k].persistence.species_max_age;
    return most && species->age > most;
}

void sk_persist_begin(sk_island *island) {
    island->carried = sk_alloc(sk_carried_bytes(&island->plan), 1);
    sk_maps_begin(&island->plan, island->carried);
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind_plan *kind = &island->plan.kinds[k];
        const int taken =
            sk_kind_persists(&island->scenario->kinds[k]) ? island->populations[k].count : kind->count;
        for (int slot = 0; slot < kind->count; slot++)
            sk_persist_kind_state(island, k).status[slot] = slot < taken ? SK_UNBORN : SK_VACANT;
    }
}

static const sk_species *species_of(const sk_population *population, const sk_individual *member) {
    const sk_species *species = population->species;
    while (species->id != member->species) species++;
    return species;
}

/* A slot remembers the species of its last creature, for the child that replaces it. */
static void note_species(const sk_island *island, int k, sk_state state) {
    const bool culls = island->scenario->kinds[k].persistence.species_max_age;
    for (int slot = 0; slot < sk_lives_held(sk_island_lives(island, 0, k)); slot++) {
        const sk_individual *member = sk_island_member(island, 0, k, slot);
        if (!member) continue;
        sk_state_ints(state, island->plan.species_row)[slot] = member->species;
        if (culls && state.status[slot] == SK_ALIVE &&
            is_too_old(island, k, species_of(&island->populations[k], member)))
            state.status[slot] = SK_CULLED;
    }
}

void sk_persist_keep(sk_island *island, const sk_world *world) {
    island->still = island->carried && stands_still(island, world);
    if (!island->carried) island->carried = sk_reserve_aligned(sk_carried_bytes(&island->plan), 1);
    memcpy(island->carried, world->state.x, sk_carried_bytes(&island->plan));
    sk_maps_carry(&island->plan, island->carried, world->status.tick);
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind_plan *kind = &island->plan.kinds[k];
        const sk_state state = sk_persist_kind_state(island, k);
        for (int i = 0; !kind->thinks && i < kind->count; i++) /* ticks start again from 0 */
            if (state.status[i] != SK_ALIVE && state.due[i] != INT32_MAX) state.due[i] -= world->status.tick;
        note_species(island, k, state);
        if (sk_kind_persists(&island->scenario->kinds[k])) sk_learning_carry(island, k, world);
    }
}

static void drop_old_species(sk_island *island, int k) {
    sk_population *population = &island->populations[k];
    int kept = 0;
    for (sk_species *s = population->species; s < population->species + population->species_count; s++) {
        if (is_too_old(island, k, s))
            free(s->representative);
        else
            population->species[kept++] = *s;
    }
    population->species_count = kept;
}

/* Moves a kind's `living` to its first slots and its `corpses` to its last, and empties the other slots.
 * sources: (living + corpses), their old slots. */
static void rearrange(sk_state state, int rows, int slots, const int *sources, int living, int corpses) {
    int *moved = SK_NEW(int, living + corpses);
    for (int field = 0; field < rows; field++) {
        int *words = sk_state_ints(state, field);
        for (int i = 0; i < living + corpses; i++) moved[i] = words[sources[i]];
        memcpy(words, moved, (size_t)living * sizeof *words);
        memset(words + living, 0, (size_t)(slots - living - corpses) * sizeof *words);
        for (int i = 0; i < corpses; i++) words[slots - 1 - i] = moved[living + i];
    }
    for (int slot = living; slot < slots - corpses; slot++) state.status[slot] = SK_VACANT;
    free(moved);
}

void sk_persist_turn_over(sk_island *island, int k, const sk_breeding *breeding) {
    const sk_kind_plan *kind = &island->plan.kinds[k];
    const sk_state state = sk_persist_kind_state(island, k);
    sk_population *population = &island->populations[k];
    if (!sk_kind_persists(&island->scenario->kinds[k])) {
        sk_persist_welcome_all(island, k);
        return;
    }
    sk_buffer list = {0}, learnt = {0};
    sk_rounds_hold_last(island, breeding, &list);
    const sk_birth *births = (const sk_birth *)list.data;
    const int born = (int)(list.size / sizeof *births);
    sk_individual *next = SK_NEW(sk_individual, population->count + born);
    int *sources = SK_NEW(int, kind->count), living = 0, corpses = 0;
    for (int i = 0; i < population->count; i++) {
        const int slot = sk_lives_slot(sk_island_lives(island, 0, k), i);
        if (slot == SK_NONE || state.status[slot] != SK_ALIVE) {
            free(population->members[i].genome);
            continue;
        }
        const sk_genome *brain = sk_learning_kept(island, k, i);
        if (brain) sk_learning_keep(&learnt, living, sk_genome_copy(brain));
        next[living] = population->members[i];
        sources[living++] = slot;
    }
    for (int i = kind->count;
         i-- && living + born + corpses < kind->count;) /* a regrowth may crowd corpses out */
        if (sk_remains_of(&island->plan, state, i)) sources[living + corpses++] = i;
    rearrange(state, island->plan.rows, kind->count, sources, living, corpses);
    for (int i = 0; i < born; i++) {
        next[living + i] = births[i].child;
        sk_birth_place(&births[i], &island->plan, state, living + i);
        sk_learning_keep(&learnt, living + i, births[i].learnt);
        island->still &= !births[i].body.left;
    }
    sk_population_set(population, next, living + born);
    population->elites = living;
    sk_learning_forget(&island->learnt[k]);
    island->learnt[k] = learnt;
    drop_old_species(island, k);
    free(sources);
    sk_buffer_free(&list);
}

bool sk_persist_add_member(sk_island *island, int k) {
    const sk_kind_plan *kind = &island->plan.kinds[k];
    sk_population *population = &island->populations[k];
    const int count = population->count;
    if (count == kind->count || sk_persist_kind_state(island, k).status[count] != SK_VACANT) return false;
    sk_population_add(population, (sk_individual){0});
    return true;
}

void sk_persist_welcome(sk_island *island, int k, int slot) {
    sk_persist_kind_state(island, k).status[slot] = SK_UNBORN;
    island->still = false;
}

void sk_persist_welcome_all(sk_island *island, int k) {
    for (int slot = 0; slot < island->plan.kinds[k].count; slot++) sk_persist_welcome(island, k, slot);
}
