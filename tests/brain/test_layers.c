/* Brains of layers: hand-worked outputs, and backpropagation against finite differences. */
#include "brain/dense.h"
#include "brain/layers.h"
#include "brain/links.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "support/support.h"

#include <stdio.h>

enum { MOST = 200 };

static sk_config *brain(const char *shape) {
    return config_from("{'kinds': {'name': 'a', 'count': 1, 'speed': 0, 'motion': 'direct', 'senses': "
                       "[{'sense': 'energy'}, {'sense': 'age'},"
                       " {'sense': 'velocity'}], %s}}",
                       shape);
}

static void lay_out(const sk_genome *genome, const sk_form *form, float *weights) {
    memcpy(weights, sk_genome_weights(genome), (size_t)form->layers.weights * sizeof *weights);
}

START_TEST(two_layers_give_the_hand_worked_outputs) {
    sk_config *config = brain("'layers': [2, 2], 'activation_function': 'relu'");
    const sk_form *form = &config->scenarios[0]->kinds[0].neat.form;
    /* Nodes 0 to 3 are inputs, 4 the bias, 5 and 6 outputs, and 7 and 8 hidden. */
    static const struct {
        int from, to;
        float weight;
    } links[] = {{0, 7, -0.3f}, {1, 7, 0.8f}, {4, 7, 0.5f}, {2, 8, -1}, {4, 8, 0.1f},
                 {7, 5, 2},     {8, 5, 9},    {4, 5, -1},   {7, 6, -1}};
    sk_genome *genome = sk_layers_genome(form);
    ck_assert_int_eq(genome->link_count, 5 * 2 + 3 * 2);
    for (int i = 0; i < SK_COUNT(links); i++) {
        ck_assert(sk_genome_has_link(genome, links[i].from, links[i].to));
        *sk_genome_weight(genome, sk_genome_seek(genome, links[i].from, links[i].to)) = links[i].weight;
    }
    float weights[MOST], values[MOST] = {0.5f, 1, 0.7f, 0, 1};
    lay_out(genome, form, weights);
    sk_dense_run(&form->layers, 4, 1, weights, 1, values, 1, 1);
    ck_assert_float_eq_tol(values[5], 1.15, 1e-6);
    ck_assert_float_eq(values[6], 0);
    ck_assert_float_eq_tol(values[7], 1.3, 1e-6);
    ck_assert_float_eq(values[8], 0);
    free(genome);
    sk_config_free(config);
}

static const char *const shapes[] = {"'layers': 2", "'layers': [7, 2], 'activations': ['relu', 'tanh']",
                                     "'layers': [3, 4, 2], 'activations': ['tanh', 'sigmoid', 'sigmoid']",
                                     ("'layers': [5, 5, 2], 'activation_function': 'tanh', 'parts': "
                                      "[{'layers': [2, 3, 2]}, {'layers': [4, 2]}]")};

static const double inputs[] = {0.3, -0.8, 0.5, 0.9}, wanted[] = {0.9, 0.1}, SLOPE = 1.5;

/* Straight from the genome's links, in doubles. */
static double value_of(const sk_genome *genome, const sk_form *form, sk_node node, int changed, double by) {
    if (node <= 4) return node < 4 ? inputs[node] : 1;
    const int place = node < 7 ? (int)node + form->layers.hidden : (int)node - 2;
    const sk_layer *layer = form->layers.layer;
    double sum = 0;
    while (place >= layer->first + layer->size) layer++;
    for (int i = 0; i < genome->link_count; i++)
        if (sk_genome_link(genome, i).to == node)
            sum += (sk_genome_link(genome, i).weight + (i == changed) * by) *
                   value_of(genome, form, sk_genome_link(genome, i).from, changed, by);
    return layer->activation == SK_RELU   ? fmax(sum, 0)
           : layer->activation == SK_TANH ? tanh(sum)
                                          : 1 / (1 + exp(-SLOPE * sum));
}

static double loss(const sk_genome *genome, const sk_form *form, int changed, double by) {
    return (pow(value_of(genome, form, 5, changed, by) - wanted[0], 2) +
            pow(value_of(genome, form, 6, changed, by) - wanted[1], 2)) /
           2;
}

START_TEST(a_step_of_learning_is_minus_the_gradient) {
    sk_config *config = brain(shapes[_i % SK_COUNT(shapes)]);
    const sk_neat *neat = &config->scenarios[0]->kinds[0].neat;
    const sk_form *form = &neat->form;
    sk_rng rng = sk_rng_make((uint64_t)_i, 0, 0);
    sk_genome *genome = sk_vary_found(4, 2, neat, &rng);
    float weights[MOST], values[MOST], pushes[MOST];
    for (int i = 0; i <= 4; i++) values[i] = i < 4 ? (float)inputs[i] : 1;
    lay_out(genome, form, weights);
    sk_dense_run(&form->layers, 4, (float)SLOPE, weights, 1, values, 1, 1);
    for (int o = 0, at = 5 + form->layers.hidden; o < 2; o++, at++) {
        ck_assert_double_eq_tol(values[at], value_of(genome, form, 5 + (sk_node)o, SK_NONE, 0), 1e-5);
        pushes[at] = (float)wanted[o] - values[at];
    }
    sk_dense_learn(&form->layers, 4, (float)SLOPE, weights, 1, values, pushes, 1, 1);
    int frozen = 0;
    for (int link = 0; link < form->layers.weights; link++) {
        const ptrdiff_t w = sk_genome_weight(genome, link) - sk_genome_weights(genome);
        const double step = weights[w] - *sk_genome_weight(genome, link);
        const double slope = (loss(genome, form, link, 1e-6) - loss(genome, form, link, -1e-6)) / 2e-6;
        frozen += w < sk_layers_frozen(&form->layers);
        ck_assert_double_eq_tol(step, w < sk_layers_frozen(&form->layers) ? 0 : -slope, 1e-5);
    }
    ck_assert_int_eq(frozen, _i % SK_COUNT(shapes) == 3 ? 2 * 2 + 3 * 3 + 2 * 4 : 0);
    free(genome);
    sk_config_free(config);
}

/* The same genome with links of its own goes through NEAT's code, which is the oracle. */
START_TEST(a_flat_genome_is_hashed_unpacked_varied_and_compared_as_if_it_had_links) {
    char shape[300];
    snprintf(
        shape, sizeof shape,
        "'layers': [%d, %d, 2], 'weight_mutation_chance': %g, 'weight_replace_rate': 0.2, 'mutation_rate': 1,"
        " 'weight_mutation': '%s', 'traits': {'name': 'x'}",
        1 + _i, 1 + 7 * _i % 23, _i % 2 ? 1 : 0.4, _i % 3 ? "gaussian" : "scale");
    sk_config *config = brain(shape);
    sk_neat neat = config->scenarios[0]->kinds[0].neat;
    neat.add_node_rate = neat.add_connection_rate = neat.toggle_rate = 0;
    sk_rng rng = sk_rng_make((uint64_t)_i, 0, 0);
    sk_genome *a = sk_vary_found(4, 2, &neat, &rng), *b = sk_vary_found(4, 2, &neat, &rng);
    for (int w = 0; _i % 4 == 0 && w < a->link_count; w += 3) /* so that the order of a sum matters */
        sk_genome_weights(a)[w] *= 1e-11f, sk_genome_weights(b)[w] = 0;
    sk_genome *linked_a = sk_genome_with_links(a), *linked_b = sk_genome_with_links(b);
    ck_assert(a->shape && !linked_a->shape && sk_genome_bytes(a) <= 68 + 4 * (size_t)a->link_count);
    ck_assert_double_eq(sk_vary_distance(a, b, &neat), sk_vary_distance(linked_a, linked_b, &neat));
    sk_rng same = rng;
    sk_genome *child = sk_vary_mutate(sk_vary_cross(a, b, &neat, &rng), &neat, 1, &rng),
              *linked = sk_vary_mutate(sk_vary_cross(linked_a, linked_b, &neat, &same), &neat, 1, &same);
    ck_assert_uint_eq(sk_genome_hash(child), sk_genome_hash(linked));
    ck_assert_uint_ne(sk_genome_hash(child), sk_genome_hash(a));
    sk_buffer bytes = {0};
    sk_genome_pack(child, &bytes);
    sk_genome_pack(linked, &bytes);
    sk_cursor packed = {.data = bytes.data, .left = bytes.size};
    sk_genome *again = sk_genome_unpack(&packed, &neat.form), *old = sk_genome_unpack(&packed, &neat.form);
    ck_assert_mem_eq(again, child, sk_genome_bytes(child));
    ck_assert_mem_eq(old, child, sk_genome_bytes(child));
    linked->genes[_i % linked->link_count].enabled = false;
    ck_assert(!sk_layers_flatten(&linked, &neat.form));
    sk_genome *all[] = {a, b, linked_a, linked_b, child, linked, again, old};
    for (int i = 0; i < SK_COUNT(all); i++) free(all[i]);
    sk_buffer_free(&bytes);
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_test(all, two_layers_give_the_hand_worked_outputs);
    tcase_add_loop_test(all, a_step_of_learning_is_minus_the_gradient, 0, 20);
    tcase_add_loop_test(all, a_flat_genome_is_hashed_unpacked_varied_and_compared_as_if_it_had_links, 0, 40);
}
