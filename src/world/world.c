#include "world/world.h"

#include "core/random.h"

sk_keys sk_keys_make(uint64_t seed, int island, int generation, int episode, int kinds) {
    sk_keys keys = {.generation = generation};
    for (int kind = 0; kind < kinds; kind++) {
        keys.placing[kind] = sk_random_key(seed, island, kind, SK_FOR_PLACING, episode);
        keys.regrowing[kind] = sk_random_key(seed, island, kind, SK_FOR_REGROWING, episode);
    }
    return keys;
}

/* Those that starve or die of age have lived through their last tick, and the eaten and killed have not. */
int64_t sk_world_steps(const sk_world *world) {
    int64_t steps = world->status.survivals;
    for (int k = 0; k < world->setup.plan->kind_count; k++)
        steps += world->status.count[k][SK_STARVED] + world->status.count[k][SK_AGED];
    return steps;
}

int sk_setup_members(const sk_setup *setup, int k) {
    const sk_kind_plan *kind = &setup->plan->kinds[k];
    int members = kind->thinks ? kind->count : 0;
    while (members && !setup->genomes[kind->first_creature + members - 1]) members--;
    return members;
}

void sk_world_log(sk_world *world) {
    const sk_plan *plan = world->setup.plan;
    if (!sk_tick_is_logged(world->status.tick, world->setup.log_every)) return;
    sk_tick_sample *frame =
        world->frames + (size_t)(world->status.tick / world->setup.log_every) * (size_t)plan->slots;
    for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
        for (int slot = kind->first; slot < kind->first + kind->count; slot++)
            frame[slot] = sk_sample_of(plan, kind, world->state, slot);
}

static bool same_bytes(const void *a, const void *b, size_t count, size_t size) {
    return !count || !memcmp(a, b, count * size);
}

static bool states_agree(const sk_world *a, const sk_world *b) {
    const sk_plan *plan = a->setup.plan;
    for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
        for (int i = 0; kind->learns && i < kind->count; i++) {
            const float *ours = sk_weights_of(kind, a->state, kind->first + i),
                        *theirs = sk_weights_of(kind, b->state, kind->first + i);
            for (size_t w = 0; a->setup.genomes[kind->first_creature + i] && w < (size_t)kind->layers.weights;
                 w++)
                if (sk_bits(ours[w]) != sk_bits(theirs[w])) return false;
        }
    return same_bytes(a->state.x, b->state.x, 1, sk_carried_bytes(plan));
}

static bool measures_agree(const sk_world *a, const sk_world *b) {
    const size_t each = (size_t)a->setup.plan->measures;
    for (size_t i = 0; i < (size_t)a->setup.plan->creatures; i++)
        if (a->setup.genomes[i] &&
            (a->deaths[i] != b->deaths[i] ||
             !same_bytes(a->measures + i * each, b->measures + i * each, each, sizeof(float))))
            return false;
    return true;
}

bool sk_worlds_agree(const sk_world *a, const sk_world *b) {
    const sk_plan *plan = a->setup.plan;
    const size_t samples = (size_t)sk_frames_within(a->status.tick, a->setup.log_every) * (size_t)plan->slots;
    return same_bytes(&a->status, &b->status, 1, sizeof a->status) &&
           (a->setup.brief || states_agree(a, b)) &&
           same_bytes(a->frames, b->frames, samples, sizeof(sk_tick_sample)) &&
           (!a->setup.measured || measures_agree(a, b));
}
