#define SK_WIDTH 4
#include "brain/links.h"
#include "core/memory.h"
#include "cpu/bundle.h"
#include "evolve/vary.h"
#include "support/networks.h"
#include "support/support.h"

/* Two inputs (0, 1), the bias (2) and one output (3). */
static sk_genome *genome_of(const sk_link *links, int count, const char **fault) {
    return sk_genome_from_links(2, 1, links, count, false, fault);
}

static sk_genome *grown(int seed, int rounds) {
    const sk_neat neat = {.mutation_rate = 0.5,
                          .weight_mutation_power = 0.5,
                          .initial_weight_range = 1,
                          .add_node_rate = 0.4,
                          .add_connection_rate = 0.9,
                          .add_connection_tries = 20,
                          .toggle_rate = 0.3,
                          .max_hidden_nodes = 50};
    sk_rng rng = sk_rng_make((uint64_t)seed, 0, 0);
    sk_genome *genome = sk_vary_found(5, 2, &neat, &rng);
    for (int round = 0; round < rounds; round++) genome = sk_vary_mutate(genome, &neat, round, &rng);
    return genome;
}

START_TEST(a_hand_worked_network_gives_its_value) {
    const sk_link links[] = {{3, 0, 1, 0, true},      {3, 1, 100, 0, false}, {3, 50, -2, 0, true},
                             {50, 70, 0.5f, 0, true}, {70, 1, 3, 0, true},   {70, 2, -1, 0, true},
                             {3, 2, 6, 0, true},      {90, 0, 9, 0, true}};
    const char *fault;
    sk_genome *genome = genome_of(links, SK_COUNT(links), &fault);
    sk_network *network = compile_network(genome, NULL);
    ck_assert_int_eq(genome->hidden, 3);
    ck_assert_int_eq(network->hidden, 2); /* node 90 leads nowhere */
    float values[8] = {0.25f, 2};         /* node 70 = 3 * 2 - 1 = 5; node 50 = 2.5; output = 0.25 + 6 - 5 */
    ck_assert(*sk_network_run(network, (sk_activation){SK_RELU, 1}, values, 1) == 1.25f);
    free(network);
    free(genome);
}

/* Straight from the genome, by recursion, in doubles. */
static double value_of(const sk_genome *genome, sk_node node, const float *inputs, int function) {
    if (node <= (sk_node)genome->inputs) return node < (sk_node)genome->inputs ? inputs[node] : 1;
    double sum = 0;
    for (int i = 0; i < genome->link_count; i++) {
        const sk_link link = sk_genome_link(genome, i);
        if (link.to == node && link.enabled)
            sum += link.weight * value_of(genome, link.from, inputs, function);
    }
    return function == SK_SIGMOID ? 1 / (1 + exp(-2 * sum)) : function == SK_TANH ? tanh(sum) : fmax(sum, 0);
}

START_TEST(compiled_and_bundled_networks_compute_their_genomes) {
    enum { LANES = SK_LANES, USED = 7 };
    const sk_activation activation = {_i % 3, 2};
    const bool silent[5 + 1] = {[3] = true};
    sk_network *networks[USED];
    sk_genome *genomes[USED];
    float together[60][LANES] = {0}, alone[USED][2];
    for (int lane = 0; lane < USED; lane++) {
        sk_genome *genome = genomes[lane] = grown(_i * 8 + lane, lane * 6);
        float values[60] = {0.5f, -1, (float)lane / 9, 0, 0.125f, 1};
        for (int input = 0; input <= 5; input++) together[input][lane] = values[input];
        memcpy(alone[lane],
               sk_network_run(networks[lane] = compile_network(genome, silent), activation, values, 1),
               sizeof *alone);
        for (int o = 0; o < 2; o++)
            ck_assert_double_eq_tol(alone[lane][o], value_of(genome, 6 + (sk_node)o, values, _i % 3), 2e-4);
    }
    /* Every other case starts from a few of the smallest, and takes the rest in one by one. */
    const sk_kind_plan kind = {.inputs = 5,
                               .outputs = 2,
                               .silent[3] = true,
                               .activation = activation,
                               .output_activation = activation};
    sk_bundle_store store = {0};
    const int first = _i % 2 ? 2 : USED;
    sk_bundle bundle = sk_bundle_make(&store, &kind, (const sk_genome *const *)genomes, first, SK_WIDTH);
    for (int lane = first - 1; first < USED && lane < USED; lane++) {
        sk_bundle_replace(&store, &bundle, lane, networks[(lane + 3) % USED], SK_WIDTH);
        sk_bundle_replace(&store, &bundle, lane, networks[lane], SK_WIDTH);
    }
    const float *outputs = sk_bundle_run(&store, bundle, &kind, (float *)together);
    for (int lane = 0; lane < USED; lane++) {
        ck_assert(outputs[lane] == alone[lane][0] && outputs[LANES + lane] == alone[lane][1]);
        free(networks[lane]);
        free(genomes[lane]);
    }
    sk_bundle_store_free(&store);
}

static uint32_t rows_in_use(const sk_bundle_store *store, sk_bundle bundle, int outputs) {
    const uint16_t *code = (const uint16_t *)(store->code.data + bundle.code);
    uint32_t rows = 0;
    for (int node = 0; node < bundle.hidden + outputs; node++)
        for (int steps = *code++; steps; steps--) {
            const sk_step *step = (const sk_step *)code;
            rows += step->terms;
            code = sk_step_sources(step) + step->terms;
        }
    return rows;
}

/* All the bundles have the same births, so only the first needs more rows than it ends with. */
START_TEST(bundles_reuse_the_rows_that_births_leave) {
    const sk_kind_plan kind = {.inputs = 5, .outputs = 2};
    const sk_genome *const nobody[SK_LANES] = {0};
    sk_bundle_store store = {0};
    for (int b = 0; b < 5; b++) {
        const uint32_t before = sk_bundle_rows_in(&store, SK_WIDTH);
        sk_bundle bundle = sk_bundle_make(&store, &kind, nobody, SK_LANES, SK_WIDTH);
        for (int birth = 0; birth < 30; birth++) {
            sk_genome *genome = grown(birth, birth);
            sk_network *network = compile_network(genome, NULL);
            sk_bundle_replace(&store, &bundle, birth % SK_WIDTH, network, SK_WIDTH);
            free(network);
            free(genome);
        }
        const uint32_t spare = sk_bundle_rows_in(&store, SK_WIDTH) - before - rows_in_use(&store, bundle, 2);
        ck_assert_int_eq(spare > 0, b == 0);
    }
    sk_bundle_store_free(&store);
}

START_TEST(a_genome_may_have_32767_nodes_and_no_more) {
    const char *fault;
    sk_genome *most = sk_genome_from_links(32765, 1, &(sk_link){32766, 32764, 1, 0, true}, 1, false, &fault);
    ck_assert(sk_genome_link(most, 0).to == 32766 && sk_genome_link(most, 0).from == 32764);
    ck_assert_ptr_null(sk_genome_from_links(32766, 1, &(sk_link){32767, 0, 1, 0, true}, 1, false, &fault));
    ck_assert_str_eq(fault, "it has more than 32767 nodes");
    free(most);
}

START_TEST(the_same_split_gives_the_same_node_and_a_second_gives_another) {
    sk_genome *a = sk_genome_split(sk_genome_full(2, 1), 1, 4);
    sk_genome *b = sk_genome_split(sk_genome_split(sk_genome_full(2, 1), 0, 7), 1, 9);
    const int in_b = sk_genome_number(b, sk_genome_id(a, 4));
    ck_assert(sk_genome_has_link(b, 1, in_b) && sk_genome_has_link(b, in_b, 3));
    a = sk_genome_split(a, 1, 5);
    ck_assert(a->hidden == 2 && sk_genome_id(a, 4) < sk_genome_id(a, 5));
    free(a);
    free(b);
}

START_TEST(unsound_genomes_are_refused_by_cause) {
    static const struct {
        sk_link links[2];
        const char *fault;
    } cases[] = {{{{50, 60, 1, 0, true}, {60, 50, 1, 0, false}}, "cycle"},
                 {{{3, 0, 1, 0, true}, {3, 0, 2, 0, true}}, "repeated"},
                 {{{3, 0, 1, 0, true}, {1, 0, 1, 0, true}}, "into an input"},
                 {{{3, 0, NAN, 0, true}, {3, 1, 1, 0, true}}, "weight"},
                 {{{3, 0, 1, 0, true}, {3, 50, 1, 0, true}}, "no link into it"},
                 {{{3, 0, 1, 0, true}, {50, 3, 1, 0, true}}, "leaves an output"}};
    for (int i = 0; i < SK_COUNT(cases); i++) {
        const char *fault;
        ck_assert_ptr_null(genome_of(cases[i].links, 2, &fault));
        ck_assert_msg(strstr(fault, cases[i].fault), "%s", fault);
    }
}

START_TEST(a_packed_genome_comes_back_whole_and_a_cut_one_does_not) {
    sk_genome *genome = grown(_i, 60);
    sk_buffer bytes = {0};
    sk_genome_pack(genome, &bytes);
    const sk_form form = {.inputs = 5, .outputs = 2};
    sk_genome *again = sk_genome_unpack(&(sk_cursor){.data = bytes.data, .left = bytes.size}, &form);
    ck_assert(again && genome->hidden > 5);
    ck_assert_mem_eq(again, genome, sk_genome_bytes(genome));
    for (size_t size = 0; size < bytes.size; size += 3)
        ck_assert_ptr_null(sk_genome_unpack(&(sk_cursor){.data = bytes.data, .left = size}, &form));
    sk_buffer_free(&bytes);
    free(genome);
    free(again);
}

/* The release hashed its links as they lay in memory, after four counts. */
START_TEST(a_genome_hashes_as_its_links) {
    sk_genome *genome = grown(_i, 9 * _i);
    sk_buffer bytes = {0};
    SK_PUT(&bytes, ((int[]){5, 2, genome->hidden, genome->link_count}));
    for (int i = 0; i < genome->link_count; i++)
        *(sk_link *)sk_buffer_grow(&bytes, sizeof(sk_link)) = sk_genome_link(genome, i);
    ck_assert_uint_eq(sk_genome_hash(genome), sk_hash_bytes(0, bytes.data, bytes.size));
    sk_buffer_free(&bytes);
    free(genome);
}

void tests(TCase *all) {
    tcase_add_test(all, a_hand_worked_network_gives_its_value);
    tcase_add_loop_test(all, compiled_and_bundled_networks_compute_their_genomes, 0, 30);
    tcase_add_test(all, bundles_reuse_the_rows_that_births_leave);
    tcase_add_test(all, a_genome_may_have_32767_nodes_and_no_more);
    tcase_add_test(all, the_same_split_gives_the_same_node_and_a_second_gives_another);
    tcase_add_loop_test(all, a_genome_hashes_as_its_links, 0, 10);
    tcase_add_test(all, unsound_genomes_are_refused_by_cause);
    tcase_add_loop_test(all, a_packed_genome_comes_back_whole_and_a_cut_one_does_not, 0, 10);
}
