#include "evolve/child.h"

#include "evolve/markers.h"
#include "evolve/vary.h"

sk_individual sk_child_begin(const sk_breeding *breeding) {
    return (sk_individual){
        .id = sk_breeding_next_id(breeding), .born = breeding->generation, .origin = breeding->island};
}

void sk_child_descend(sk_individual *child, const sk_individual *fitter, const sk_individual *other,
                      const sk_neat *neat, const sk_rng *rng) {
    child->parent_a = fitter->id;
    child->parent_b = fitter == other ? SK_NONE : other->id;
    child->birth = fitter == other ? SK_CLONE : SK_CROSSOVER;
    child->species = fitter->species;
    child->fitness = fitter->fitness;
    child->markers = sk_markers_inherit(fitter->markers, other->markers, neat, rng);
}

void sk_child_make(sk_individual *child, const sk_individual *a, const sk_individual *b, const sk_neat *neat,
                   sk_rng *rng) {
    if (!neat->evolve) b = a;
    if (sk_is_fitter(b->fitness, b->id, a->fitness, a->id)) {
        const sk_individual *fitter = b;
        b = a;
        a = fitter;
    }
    sk_child_descend(child, a, b, neat, rng);
    child->genome = a == b ? sk_genome_copy(a->genome) : sk_vary_cross(a->genome, b->genome, neat, rng);
    if (neat->evolve) child->genome = sk_vary_mutate(child->genome, neat, child->born, rng);
}

sk_parents sk_parents_by_tournament(sk_pool kin, sk_pool all, const sk_neat *neat, sk_rng *rng) {
    const sk_winners won = sk_hold_tournaments(kin.count, all.count, neat, rng);
    return (sk_parents){kin.members[won.a], (won.b_is_of_all ? all : kin).members[won.b]};
}
