/* The rules of variation, which the host and a device both compile. They work on a genome in place. vary.h
 * has the host's operators, which also allocate. */
#ifndef SK_EVOLVE_VARIATION_H
#define SK_EVOLVE_VARIATION_H

#include "brain/layers.h"
#include "brain/links.h"
#include "evolve/weights.h"

/* On a device a whole warp calls these rules, and shares out the loops over weights. One of its threads runs
 * each SK_ALONE block for the others. */
#ifndef SK_IN_WARPS
#define SK_ALONE(rng)
#endif

/* The most that one mutation adds: a split's two, and one more. */
enum { SK_MOST_NEW_LINKS = 3 };

/* Gives a founder its random weights and traits. */
SK_RULE void sk_vary_draw(sk_genome *genome, const sk_neat *neat, sk_rng *rng) {
    const sk_form *form = &neat->form;
    SK_ALONE(rng) {
        for (int i = 0; i < genome->link_count; i++)
            *sk_genome_weight(genome, i) = sk_rng_within(rng, neat->initial_weight_range);
        genome->heritage.trait_count = form->trait_count;
        for (int t = 0; t < form->trait_count; t++) {
            const int drawn = sk_rng_below(rng, form->traits[t].levels), given = form->traits[t].first_level;
            genome->heritage.traits[t] = (uint8_t)(given == SK_NONE ? drawn : given);
        }
    }
}

SK_RULE void sk_vary_cross_links(sk_genome *child, const sk_genome *fitter, const sk_genome *other,
                                 const sk_neat *neat, sk_rng *rng, sk_walk *walk) {
    const sk_gene *ours = fitter->genes, *theirs = other->genes, *end = theirs + other->link_count;
    const uint16_t *numbers = walk->numbers;
    uint32_t coins = 0;
    sk_genome_align(fitter, other, walk->numbers);
    for (int i = 0, links = fitter->link_count; i < links; i++, ours++, coins >>= 1) {
        const uint32_t key = sk_our_key(ours);
        if (i % 32 == 0) coins = sk_rng_word(rng);
        if (__builtin_expect(theirs == end || sk_their_key(theirs, numbers) != key, 0)) {
            while (theirs < end && sk_their_key(theirs, numbers) < key) theirs++;
            if (theirs == end || sk_their_key(theirs, numbers) != key) continue;
        }
        const uint32_t swapped = -(coins & 1), weight = sk_bits(ours->weight);
        child->genes[i].weight = sk_from_bits(weight ^ ((weight ^ sk_bits(theirs->weight)) & swapped));
        if (!(ours->enabled & theirs->enabled))
            child->genes[i].enabled = isnan(neat->disable_inherit_rate)
                                          ? (swapped ? theirs : ours)->enabled
                                          : !sk_rng_chance(rng, neat->disable_inherit_rate);
        theirs++;
    }
}

/* Crosses `child`, which is a copy of the fitter parent, with the other parent. The child keeps its
 * structure, so that no cycle can form. */
SK_RULE void sk_vary_mix(sk_genome *child, const sk_genome *fitter, const sk_genome *other,
                         const sk_neat *neat, sk_rng *rng, sk_walk *walk) {
    if (child->shape) sk_weights_cross(child, other, rng);
    SK_ALONE(rng) {
        const int frozen = child->shape ? sk_layers_frozen(&neat->form.layers) : 0;
        for (int w = 0; w < frozen; w++) sk_genome_weights(child)[w] = sk_genome_weights(fitter)[w];
        if (!child->shape) sk_vary_cross_links(child, fitter, other, neat, rng, walk);
        const uint32_t coins = child->heritage.trait_count ? sk_rng_word(rng) : 0;
        for (int t = 0; t < child->heritage.trait_count; t++) {
            const unsigned coin = coins >> t & 1, ours = fitter->heritage.traits[t],
                           theirs = other->heritage.traits[t];
            const unsigned either = coin ? theirs : ours;
            child->heritage.traits[t] =
                (uint8_t)(neat->form.traits[t].blends ? (ours + theirs + coin) / 2 : either);
        }
    }
}

SK_RULE float sk_vary_power(const sk_neat *neat, const sk_heritage *own) {
    const double power = SK_OWN_NEAT(neat, own, weight_mutation_power),
                 halflife = SK_OWN_NEAT(neat, own, mutation_halflife);
    if (halflife == 0) return (float)power;
    const double least = SK_OWN_NEAT(neat, own, mutation_floor);
    const float left = sk_exp((float)(-SK_LN2 * own->depth / SK_MAX(halflife, 1e-6)));
    return (float)(least + (power - least) * left);
}

/* Mutates the weights in the order of the links, in which the links into outputs come first. */
SK_RULE void sk_vary_weights(sk_genome *genome, const sk_neat *neat, sk_rng *rng) {
    const sk_mutation how = sk_mutation_of(neat, &genome->heritage, sk_vary_power(neat, &genome->heritage));
    if (!genome->shape) {
        sk_weights_mutate(&genome->genes->weight, sizeof(sk_gene) / sizeof(float), genome->link_count, how,
                          rng);
        return;
    }
#ifndef SK_IN_WARPS /* no world has vectors */
    if (sk_genome_is_vector(genome) && neat->weight_mutation == SK_MUTATE_GAUSSIAN &&
        neat->weight_mutation_chance >= 1) {
        sk_weights_step_all(sk_genome_weights(genome), genome->link_count, how.power, neat, rng);
        return;
    }
#endif
    const int outputs = genome->shape->output_links, hidden = genome->link_count - outputs,
              frozen = sk_layers_frozen(&neat->form.layers);
    sk_weights_mutate(sk_genome_weights(genome) + hidden, 1, outputs, how, rng);
    sk_weights_mutate(sk_genome_weights(genome) + frozen, 1, hidden - frozen, how, rng);
}

/* Steps the traits and lengthens the lineage. */
SK_RULE void sk_vary_heritage(sk_heritage *heritage, const sk_neat *neat, sk_rng *rng) {
    if (neat->form.counts_depth && heritage->depth < INT32_MAX) heritage->depth++;
    const double rate = SK_OWN_NEAT(neat, heritage, trait_mutation_rate);
    for (int t = 0; t < heritage->trait_count; t++) {
        const sk_trait *trait = &neat->form.traits[t];
        if (!sk_rng_chance(rng, rate)) continue;
        const int step = sk_rng_below(rng, 2 * trait->step) - trait->step;
        const int level = heritage->traits[t] + step + (step >= 0);
        heritage->traits[t] = (uint8_t)SK_MIN(SK_MAX(level, 0), trait->levels - 1);
    }
}

SK_RULE bool sk_vary_may_split(const sk_genome *genome, int link, const sk_neat *neat) {
    return genome->genes[link].enabled &&
           (neat->split_bias_links || genome->genes[link].from != genome->inputs);
}

SK_RULE sk_genome *sk_vary_add_node(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng) {
    int candidates = 0, link = 0;
    for (int i = 0; i < genome->link_count; i++) candidates += sk_vary_may_split(genome, i, neat);
    if (!candidates || genome->hidden >= neat->max_hidden_nodes) return genome;
    for (int skip = sk_rng_below(rng, candidates); skip || !sk_vary_may_split(genome, link, neat); link++)
        skip -= sk_vary_may_split(genome, link, neat);
    return sk_genome_split(genome, link, generation);
}

SK_RULE sk_genome *sk_vary_add_link(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng,
                                    sk_walk *walk) {
    const bool loops = sk_form_loops(&neat->form);
    const int first_output = genome->inputs + 1, sources = first_output + (loops ? genome->outputs : 0);
    for (int attempt = 0; attempt < neat->add_connection_tries; attempt++) {
        const int drawn = sk_rng_below(rng, sources + genome->hidden);
        const int from = drawn < sources ? drawn : sk_genome_fixed_nodes(genome) + drawn - sources;
        const int to = first_output + sk_rng_below(rng, genome->outputs + genome->hidden);
        if (sk_genome_has_link(genome, from, to) ||
            (!loops && drawn >= sources && sk_genome_reaches(genome, to, from, walk)))
            continue;
        genome = sk_genome_make_room(genome, 1, 0);
        sk_genome_add_link(genome, from, to, sk_rng_within(rng, neat->initial_weight_range), generation);
        break;
    }
    return genome;
}

SK_RULE void sk_vary_delete_node(sk_genome *genome, sk_rng *rng) {
    const int node = sk_genome_fixed_nodes(genome) + sk_rng_below(rng, genome->hidden);
    const int first = sk_genome_seek(genome, 0, node);
    sk_genome_delete(genome, first, sk_genome_seek(genome, 0, node + 1) - first);
}

typedef struct {
    double add_node, add_connection, toggle, delete_node, delete_connection;
} sk_structure_rates;

SK_RULE sk_structure_rates sk_structure_rates_of(const sk_neat *neat, const sk_heritage *own) {
    const sk_structure_rates rates = {
        SK_OWN_NEAT(neat, own, add_node_rate), SK_OWN_NEAT(neat, own, add_connection_rate),
        SK_OWN_NEAT(neat, own, toggle_rate), SK_OWN_NEAT(neat, own, delete_node_rate),
        SK_OWN_NEAT(neat, own, delete_connection_rate)};
    return rates;
}

/* A rate of 0 takes no draw, so that a run without deletion keeps its random stream. */
SK_RULE void sk_vary_delete(sk_genome *genome, sk_structure_rates rates, sk_rng *rng) {
    if (rates.delete_node > 0 && sk_rng_chance(rng, rates.delete_node) && genome->hidden)
        sk_vary_delete_node(genome, rng);
    if (rates.delete_connection > 0 && sk_rng_chance(rng, rates.delete_connection) && genome->link_count)
        sk_genome_delete(genome, sk_rng_below(rng, genome->link_count), 1);
}

SK_RULE sk_genome *sk_vary_structure(sk_genome *genome, const sk_neat *neat, sk_structure_rates rates,
                                     int generation, sk_rng *rng, sk_walk *walk) {
    if (sk_rng_chance(rng, rates.add_node)) genome = sk_vary_add_node(genome, neat, generation, rng);
    if (sk_rng_chance(rng, rates.add_connection))
        genome = sk_vary_add_link(genome, neat, generation, rng, walk);
    if (sk_rng_chance(rng, rates.toggle) && genome->link_count) {
        sk_gene *gene = &genome->genes[sk_rng_below(rng, genome->link_count)];
        gene->enabled = !gene->enabled;
    }
    sk_vary_delete(genome, rates, rng);
    return genome;
}

/* Applies each mutation with its own chance, at the rates that the genome's traits gave beforehand; layers
 * keep their shape. On the host the genome may move. */
SK_RULE sk_genome *sk_vary_change(sk_genome *genome, const sk_neat *neat, int generation, sk_rng *rng,
                                  sk_walk *walk) {
    if (sk_rng_chance(rng, SK_OWN_NEAT(neat, &genome->heritage, mutation_rate)))
        sk_vary_weights(genome, neat, rng);
    SK_ALONE(rng) {
        const sk_structure_rates rates = sk_structure_rates_of(neat, &genome->heritage);
        sk_vary_heritage(&genome->heritage, neat, rng);
        if (!genome->shape) genome = sk_vary_structure(genome, neat, rates, generation, rng, walk);
    }
    return genome;
}

#endif
