#include "evolve/vary.h"

#include "brain/layers.h"
#include "evolve/weights.h"

sk_genome *sk_vary_found(int inputs, int outputs, const sk_neat *neat, sk_rng *rng) {
    const sk_form *form = &neat->form;
    sk_genome *genome = form->layers.count ? sk_layers_genome(form) : sk_genome_full(inputs, outputs);
    for (int i = 0; i < genome->link_count; i++)
        *sk_genome_weight(genome, i) = sk_rng_within(rng, neat->initial_weight_range);
    genome->heritage.trait_count = form->trait_count;
    for (int t = 0; t < form->trait_count; t++) {
        const int drawn = sk_rng_below(rng, form->traits[t].levels), given = form->traits[t].first_level;
        genome->heritage.traits[t] = (uint8_t)(given == SK_NONE ? drawn : given);
    }
    return genome;
}

static bool same_link(const sk_link *a, const sk_link *b) {
    return !((a->to ^ b->to) | (a->from ^ b->from));
}

static void cross_links(sk_genome *child, const sk_genome *fitter, const sk_genome *other,
                        const sk_neat *neat, sk_rng *rng) {
    const sk_link *ours = fitter->links, *theirs = other->links, *end = theirs + other->link_count;
    uint32_t coins = 0;
    for (int i = 0, links = fitter->link_count; i < links; i++, ours++, coins >>= 1) {
        if (i % 32 == 0) coins = sk_rng_word(rng);
        if (__builtin_expect(theirs == end || !same_link(theirs, ours), 0)) {
            while (theirs < end && sk_link_order(theirs, ours) < 0) theirs++;
            if (theirs == end || !same_link(theirs, ours)) continue;
        }
        const uint32_t swapped = -(coins & 1), weight = sk_bits(ours->weight);
        child->links[i].weight = sk_from_bits(weight ^ ((weight ^ sk_bits(theirs->weight)) & swapped));
        if (!(ours->enabled & theirs->enabled))
            child->links[i].enabled = isnan(neat->disable_inherit_rate)
                                          ? (swapped ? theirs : ours)->enabled
                                          : !sk_rng_chance(rng, neat->disable_inherit_rate);
        theirs++;
    }
}

sk_genome *sk_vary_cross(const sk_genome *fitter, const sk_genome *other, const sk_neat *neat, sk_rng *rng) {
    sk_genome *child = sk_genome_copy(fitter);
    if (child->shape) {
        sk_weights_cross(child, other, rng);
        memcpy(sk_genome_weights(child), sk_genome_weights(fitter),
               (size_t)sk_layers_frozen(&neat->form.layers) * sizeof(float));
    } else {
        cross_links(child, fitter, other, neat, rng);
    }
    const uint32_t coins = child->heritage.trait_count ? sk_rng_word(rng) : 0;
    for (int t = 0; t < child->heritage.trait_count; t++)
        if (coins >> t & 1) child->heritage.traits[t] = other->heritage.traits[t];
    return child;
}

static float mutation_power(const sk_neat *neat, int depth) {
    if (neat->mutation_halflife == 0) return (float)neat->weight_mutation_power;
    const float left = sk_exp((float)(-SK_LN2 * depth / SK_MAX(neat->mutation_halflife, 1e-6)));
    return (float)(neat->mutation_floor + (neat->weight_mutation_power - neat->mutation_floor) * left);
}

/* In the order of the links, in which the outputs' come first. */
static void mutate_weights(sk_genome *genome, const sk_neat *neat, sk_rng *rng) {
    const float power = mutation_power(neat, genome->heritage.depth);
    if (!genome->shape) {
        sk_weights_mutate(&genome->links->weight, sizeof(sk_link) / sizeof(float), genome->link_count, power,
                          neat, rng);
        return;
    }
    if (sk_genome_is_vector(genome) && neat->weight_mutation == SK_MUTATE_GAUSSIAN &&
        neat->weight_mutation_chance >= 1) {
        sk_weights_step_all(sk_genome_weights(genome), genome->link_count, power, neat, rng);
        return;
    }
    const int outputs = genome->shape->output_links, hidden = genome->link_count - outputs,
              frozen = sk_layers_frozen(&neat->form.layers);
    sk_weights_mutate(sk_genome_weights(genome) + hidden, 1, outputs, power, neat, rng);
    sk_weights_mutate(sk_genome_weights(genome) + frozen, 1, hidden - frozen, power, neat, rng);
}

void sk_vary_heritage(sk_heritage *heritage, const sk_neat *neat, sk_rng *rng) {
    if (neat->form.counts_depth && heritage->depth < INT32_MAX) heritage->depth++;
    for (int t = 0; t < heritage->trait_count; t++) {
        const sk_trait *trait = &neat->form.traits[t];
        if (!sk_rng_chance(rng, neat->trait_mutation_rate)) continue;
        const int step = sk_rng_below(rng, 2 * trait->step) - trait->step;
        const int level = heritage->traits[t] + step + (step >= 0);
        heritage->traits[t] = (uint8_t)SK_MIN(SK_MAX(level, 0), trait->levels - 1);
    }
}

static bool may_split(const sk_genome *genome, int link, const sk_neat *neat) {
    return genome->links[link].enabled &&
           (neat->split_bias_links || genome->links[link].from != (sk_node)genome->inputs);
}

static sk_genome *add_node(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng) {
    int candidates = 0, link = 0;
    for (int i = 0; i < genome->link_count; i++) candidates += may_split(genome, i, neat);
    if (!candidates || genome->hidden >= neat->max_hidden_nodes) return genome;
    for (int skip = sk_rng_below(rng, candidates); skip || !may_split(genome, link, neat); link++)
        skip -= may_split(genome, link, neat);
    return sk_genome_split(genome, link, generation);
}

static sk_genome *add_link(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng) {
    sk_node hidden[SK_MOST_HIDDEN];
    sk_genome_hidden_nodes(genome, hidden);
    const bool loops = sk_form_loops(&neat->form);
    const int first_output = genome->inputs + 1, sources = first_output + (loops ? genome->outputs : 0);
    for (int attempt = 0; attempt < neat->add_connection_tries; attempt++) {
        int a = sk_rng_below(rng, sources + genome->hidden);
        int b = sk_rng_below(rng, genome->outputs + genome->hidden);
        sk_node from = a < sources ? (sk_node)a : hidden[a - sources];
        sk_node to = b < genome->outputs ? (sk_node)first_output + (sk_node)b : hidden[b - genome->outputs];
        if (sk_genome_has_link(genome, from, to) ||
            (!loops && a >= sources && sk_genome_reaches(genome, to, from)))
            continue;
        float weight = sk_rng_within(rng, neat->initial_weight_range);
        return sk_genome_add_link(genome,
                                  (sk_link){to, from, weight, (uint32_t)generation & INT32_MAX, true});
    }
    return genome;
}

static void delete_node(sk_genome *genome, sk_rng *rng) {
    sk_node hidden[SK_MOST_HIDDEN];
    sk_genome_hidden_nodes(genome, hidden);
    const sk_node node = hidden[sk_rng_below(rng, genome->hidden)];
    const int first = sk_genome_seek(genome, 0, node);
    sk_genome_delete(genome, first, sk_genome_seek(genome, 0, node + 1) - first);
}

/* A rate of 0 takes no draw, so that results without deletion do not depend on it. */
static void delete_genes(sk_genome *genome, const sk_neat *neat, sk_rng *rng) {
    if (neat->delete_node_rate > 0 && sk_rng_chance(rng, neat->delete_node_rate) && genome->hidden)
        delete_node(genome, rng);
    if (neat->delete_connection_rate > 0 && sk_rng_chance(rng, neat->delete_connection_rate) &&
        genome->link_count)
        sk_genome_delete(genome, sk_rng_below(rng, genome->link_count), 1);
}

sk_genome *sk_vary_mutate(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng) {
    if (sk_rng_chance(rng, neat->mutation_rate)) mutate_weights(genome, neat, rng);
    sk_vary_heritage(&genome->heritage, neat, rng);
    if (genome->shape) return genome;
    if (sk_rng_chance(rng, neat->add_node_rate)) genome = add_node(genome, neat, generation, rng);
    if (sk_rng_chance(rng, neat->add_connection_rate)) genome = add_link(genome, neat, generation, rng);
    if (sk_rng_chance(rng, neat->toggle_rate) && genome->link_count) {
        sk_link *link = &genome->links[sk_rng_below(rng, genome->link_count)];
        link->enabled = !link->enabled;
    }
    delete_genes(genome, neat, rng);
    return genome;
}

static uint32_t newest(const sk_genome *genome) {
    uint32_t born = 0;
    for (int i = 0; i < genome->link_count; i++) born = SK_MAX(born, (uint32_t)genome->links[i].born);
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
    const sk_link *x = a->links, *x_end = x + a->link_count, *y = b->links, *y_end = y + b->link_count;
    uint32_t newest_a = UINT32_MAX, newest_b = UINT32_MAX; /* found when they are first needed */
    int matched = 0, excess = 0;
    double difference = 0;
    for (;;) {
        const sk_link *start = x, *stop = x + SK_MIN(x_end - x, y_end - y);
        for (; x < stop && same_link(x, y); x++, y++) difference += fabsf(x->weight - y->weight);
        matched += (int)(x - start);
        if (x == x_end && y == y_end) break;
        if (y == y_end || (x < x_end && sk_link_order(x, y) < 0))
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
