#include "evolve/vary.h"

#include "evolve/variation.h"

sk_genome *sk_vary_blank(int inputs, int outputs, const sk_neat *neat) {
    return neat->form.layers.count ? sk_layers_genome(&neat->form) : sk_genome_full(inputs, outputs);
}

sk_genome *sk_vary_found(int inputs, int outputs, const sk_neat *neat, sk_rng *rng) {
    sk_genome *genome = sk_vary_blank(inputs, outputs, neat);
    sk_vary_draw(genome, neat, rng);
    return genome;
}

sk_genome *sk_vary_cross(const sk_genome *fitter, const sk_genome *other, const sk_neat *neat, sk_rng *rng) {
    sk_genome *child = sk_genome_copy(fitter);
    sk_walk walk;
    sk_vary_mix(child, fitter, other, neat, rng, &walk);
    return child;
}

sk_genome *sk_vary_mutate(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng) {
    sk_walk walk;
    return sk_vary_change(genome, neat, generation, rng, &walk);
}

static uint32_t newest(const sk_genome *genome) {
    uint32_t born = 0;
    for (int i = 0; i < genome->link_count; i++) born = SK_MAX(born, (uint32_t)genome->genes[i].born);
    return born;
}

static double plus_traits(double distance, const sk_genome *a, const sk_genome *b, const sk_neat *neat) {
    for (int t = 0; t < a->heritage.trait_count; t++)
        distance += a->heritage.traits[t] != b->heritage.traits[t] ? neat->form.traits[t].distance : 0;
    return distance;
}

double sk_vary_least_distance(const sk_genome *a, const sk_genome *b, const sk_neat *neat) {
    return plus_traits(0, a, b, neat);
}

double sk_vary_distance(const sk_genome *a, const sk_genome *b, const sk_neat *neat) {
    if (a->shape)
        return plus_traits(neat->c3_weight * sk_weights_difference(a, b) / a->link_count, a, b, neat);
    const sk_gene *x = a->genes, *x_end = x + a->link_count, *y = b->genes, *y_end = y + b->link_count;
    uint16_t numbers[SK_MOST_NODES];
    sk_genome_align(a, b, numbers);
    uint32_t newest_a = UINT32_MAX, newest_b = UINT32_MAX; /* found when they are first needed */
    int matched = 0, excess = 0;
    double difference = 0;
    for (;;) {
        const sk_gene *start = x, *stop = x + SK_MIN(x_end - x, y_end - y);
        for (; x < stop && sk_our_key(x) == sk_their_key(y, numbers); x++, y++)
            difference += fabsf(x->weight - y->weight);
        matched += (int)(x - start);
        if (x == x_end && y == y_end) break;
        if (y == y_end || (x < x_end && sk_our_key(x) < sk_their_key(y, numbers)))
            excess += (uint32_t)x++->born > (newest_b = newest_b == UINT32_MAX ? newest(b) : newest_b);
        else
            excess += (uint32_t)y++->born > (newest_a = newest_a == UINT32_MAX ? newest(a) : newest_a);
    }
    int disjoint = a->link_count + b->link_count - 2 * matched - excess;
    int size = neat->normalise_distance ? SK_MAX(SK_MAX(a->link_count, b->link_count), 1) : 1;
    double distance = (neat->c1_excess * excess + neat->c2_disjoint * disjoint) / size +
                      neat->c3_weight * difference / SK_MAX(matched, 1);
    return plus_traits(distance, a, b, neat);
}
