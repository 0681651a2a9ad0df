#include "brain/links.h"
#include "brain/network.h"
#include "core/memory.h"
#include "core/random.h"
#include "io/genome_json.h"
#include "support/networks.h"
#include "support/support.h"

#include <string.h>

/* From text in which ' stands for ", for a kind with two inputs and one output. */
static sk_genome *parse(const char *nodes, const char *connections, sk_error *error) {
    char *text = sk_format("{'nodes': [%s], 'connections': [%s]}", nodes, connections);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    cJSON *tree = sk_json_parse(text, strlen(text), "g.json", error);
    ck_assert_ptr_nonnull(tree);
    sk_genome *genome = sk_genome_from_json(tree, 2, 1, false, "g.json", 0, error);
    cJSON_Delete(tree);
    free(text);
    return genome;
}

/* Frees the genome. */
static float output_of(sk_genome *genome, int function, float a, float b) {
    ck_assert_ptr_nonnull(genome);
    sk_network *network = compile_network(genome, NULL);
    float values[64] = {a, b};
    const float output = *sk_network_run(network, (sk_activation){function, 1}, values, 1);
    free(network);
    free(genome);
    return output;
}

#define FIXED "{'id': 0, 'type': 0}, {'id': 1, 'type': 0}, {'id': 2, 'type': 3}, {'id': 3, 'type': 2}"
#define HIDDEN(id) ", {'id': " #id ", 'type': 1}"
#define LINK(from, to, weight, n) \
    "{'in': " #from ", 'out': " #to ", 'weight': " #weight ", 'innovation': " #n "},"

START_TEST(a_saved_genome_gives_the_same_outputs_bit_for_bit) {
    sk_rng rng = sk_rng_make(1, 0, 0);
    for (int trial = 0; trial < 200; trial++) {
        sk_genome *genome = sk_genome_full(2, 1);
        for (int i = 0; i < trial % 20; i++)
            genome = sk_genome_split(genome, (int)(sk_rng_word(&rng) % (unsigned)genome->link_count), 0);
        for (int i = 0; i < genome->link_count; i++) {
            genome->genes[i].weight = (float)sk_rng_normal(&rng);
            genome->genes[i].enabled |= i & 1;
        }
        sk_error error = {0};
        cJSON *object = cJSON_CreateObject();
        sk_genome_to_json(genome, trial & 1, object);
        char *text = sk_json_print(object);
        cJSON *again = sk_json_parse(text, strlen(text), "g.json", &error);
        sk_genome *loaded = sk_genome_from_json(again, 2, 1, false, "g.json", 0, &error);
        ck_assert(loaded && sk_genome_hash(loaded) == sk_genome_hash(genome));
        ck_assert_float_eq(output_of(loaded, SK_TANH, 0.3f, -0.7f), output_of(genome, SK_TANH, 0.3f, -0.7f));
        cJSON_Delete(object);
        cJSON_Delete(again);
        free(text);
    }
}

START_TEST(nodes_of_any_ids_are_taken_in_the_order_listed) {
    sk_error error = {0};
    const char *nodes = "{'id': 9, 'type': 'output'}, {'id': 8, 'type': 'input'}, {'id': 7, 'type': 'Bias'},"
                        "{'id': 6, 'type': 'input'}, {'id': 1, 'type': 'hidden'}";
    const char *links = LINK(8, 1, 2, 0) LINK(1, 9, 3, 1) LINK(6, 9, 10, 2) LINK(7, 9, 0.5, 3);
    ck_assert_float_eq(output_of(parse(nodes, links, &error), SK_RELU, 1, 100), 2 * 3 + 1000 + 0.5);
}

START_TEST(a_hidden_node_with_an_inputs_or_outputs_id_is_told_apart) {
    sk_error error = {0};
    const char *as_input = LINK(1, 3, 2, 1) LINK(0, 1, 3, 40) LINK(1, 3, 5, 41);
    ck_assert_float_eq(output_of(parse(FIXED HIDDEN(1), as_input, &error), SK_RELU, 1, 100), 200 + 3 * 5);
    const char *as_output = LINK(1, 3, 2, 1) LINK(0, 3, 3, 40) LINK(3, 3, 5, 41) LINK(2, 3, 0.5, 50);
    ck_assert_float_eq(output_of(parse(FIXED HIDDEN(3), as_output, &error), SK_RELU, 1, 100),
                       200 + 3 * 5 + 0.5);
}

static const struct {
    const char *nodes, *connections, *message;
} faults[] = {
    {FIXED HIDDEN(4) HIDDEN(5), LINK(4, 5, 1, 0) LINK(5, 4, 1, 1), "its links form a cycle"},
    {FIXED HIDDEN(4), LINK(3, 4, 1, 0), "a link leaves an output"},
    {FIXED, LINK(0, 3, 1, 0) LINK(0, 3, 2, 1), "a link is repeated"},
    {FIXED, LINK(0, 7, 1, 0), "names node 7, which is not among its nodes"},
    {FIXED, LINK(0, 3, 1e999, 0), "\"weight\" must be a number between -1024 and 1024"},
    {FIXED, LINK(-1, 3, 1, 0), "\"in\" must be a node's id"},
    {FIXED, "{'in': 0, 'out': 3, 'weight': 1, 'enabled': 'no'}", "must be true or false"},
    {FIXED ", {'id': 4, 'type': 0}", "",
     "it has 3 inputs, 1 bias and 1 outputs, but this kind needs 2, 1 and 1"},
    {FIXED ", {'id': 4, 'type': 4}", "", "\"type\" must be input, hidden"},
    {FIXED HIDDEN(4) HIDDEN(4), "", "node 4 is listed twice"},
};

START_TEST(an_unsound_genome_is_refused_by_name) {
    sk_error error = {0};
    ck_assert_ptr_null(parse(faults[_i].nodes, faults[_i].connections, &error));
    ck_assert_msg(strstr(error.lines.data, faults[_i].message), "%s", error.lines.data);
    ck_assert_ptr_nonnull(strstr(error.lines.data, "g.json:1: genome 0: "));
    ck_assert_int_eq(error.status, SK_BAD_INPUT);
    sk_error_clear(&error);
}

void tests(TCase *all) {
    tcase_add_test(all, a_saved_genome_gives_the_same_outputs_bit_for_bit);
    tcase_add_test(all, nodes_of_any_ids_are_taken_in_the_order_listed);
    tcase_add_test(all, a_hidden_node_with_an_inputs_or_outputs_id_is_told_apart);
    tcase_add_loop_test(all, an_unsound_genome_is_refused_by_name, 0, SK_COUNT(faults));
}
