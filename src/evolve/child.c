#include "evolve/child.h"

#include "evolve/markers.h"
#include "evolve/vary.h"

sk_individual sk_child_begin(const sk_breeding *breeding) {
    return (sk_individual){
        .id = sk_breeding_next_id(breeding), .born = breeding->generation, .origin = breeding->island};
}

sk_rng sk_child_rng(const sk_breeding *breeding, int member) {
    return sk_rng_make(
        sk_random_key(breeding->seed, breeding->island, breeding->kind, SK_FOR_BREEDING, breeding->tick),
        breeding->generation, member);
}

void sk_child_make(sk_individual *child, const sk_individual *a, const sk_individual *b, const sk_neat *neat,
                   sk_rng *rng) {
    if (!neat->evolve) b = a;
    if (b->fitness > a->fitness || (b->fitness == a->fitness && b->id < a->id)) {
        const sk_individual *fitter = b;
        b = a;
        a = fitter;
    }
    child->parent_a = a->id;
    child->parent_b = a == b ? SK_NONE : b->id;
    child->birth = a == b ? SK_CLONE : SK_CROSSOVER;
    child->species = a->species;
    child->fitness = a->fitness;
    child->markers = sk_markers_inherit(a->markers, b->markers, neat, rng);
    child->genome = a == b ? sk_genome_copy(a->genome) : sk_vary_cross(a->genome, b->genome, neat, rng);
    if (neat->evolve) child->genome = sk_vary_mutate(child->genome, neat, child->born, rng);
}

static int tournament(sk_pool pool, const sk_neat *neat, sk_rng *rng) {
    return pool.members[sk_rng_least_below(rng, sk_fit_to_breed(pool.count, neat), neat->tournament_size)];
}

sk_parents sk_parents_by_tournament(sk_pool kin, sk_pool all, const sk_neat *neat, sk_rng *rng) {
    const int a = tournament(kin, neat, rng);
    if (!sk_rng_chance(rng, neat->crossover_rate)) return (sk_parents){a, a};
    return (sk_parents){a, tournament(sk_rng_chance(rng, neat->interspecies_rate) ? all : kin, neat, rng)};
}
