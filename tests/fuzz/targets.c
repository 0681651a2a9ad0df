#include "fuzz/targets.h"
#include "brain/links.h"

#include "config/dotted.h"
#include "core/hash.h"
#include "core/memory.h"
#include "io/genome_json.h"
#include "support/backends.h"
#include "support/networks.h"
#include "support/scenes.h"
#include "support/support.h"

enum { TICKS = 3, MOST_SLOTS = 500, MOST_WORDS = 100000, INPUTS = 3, OUTPUTS = 2 };

/* Binary inputs start with a byte that picks one of these. */
static const sk_config *world_number(unsigned char number) {
    static sk_config *worlds[FUZZ_SAMPLES];
    number %= FUZZ_SAMPLES;
    if (!worlds[number])
        worlds[number] = number ? random_parts(number)
                                : config_from("{'predator_count': 2, 'prey_count': 3, 'food_count': 4, "
                                              "'hall_of_fame': 2, 'episodes': 2, 'add_node_rate': 1}");
    return worlds[number];
}

/* A generation cut short, on the plain backend and the fast one. */
static void live(sk_island *island) {
    sk_batch batches[2];
    island->plan.ticks = SK_MIN(island->plan.ticks, TICKS);
    for (int b = 0; b < 2; b++) {
        batches[b] = (sk_batch){.backend = backend_number(b ? WIDEST : REFERENCE),
                                .islands = island,
                                .count = 1,
                                .threads = 1,
                                .whole = true};
        sk_batch_start(&batches[b], NULL);
        sk_batch_wait(&batches[b], NULL);
    }
    if (!sk_worlds_agree(batches[0].worlds[0], batches[1].worlds[0])) sk_fatal("the backends disagree");
    sk_batch_score(batches);
    sk_batch_breed(batches);
    for (int b = 0; b < 2; b++) {
        batches[b].backend->destroy(batches[b].backend);
        sk_batch_free(&batches[b]);
    }
}

/* A state that a run has reached must be one that it can resume from. */
static void live_and_resume(sk_island *island) {
    const sk_config *config = island->config;
    sk_buffer bytes = {0};
    live(island);
    live(island);
    sk_island_pack(island, &bytes);
    sk_island_free(island);
    if (!sk_island_unpack(island, config, (sk_cursor){.data = bytes.data, .left = bytes.size}))
        sk_fatal("a checkpoint is refused");
    sk_buffer_free(&bytes);
}

/* Takes the tree. */
static bool use_config(cJSON *tree, sk_error *error) {
    sk_config *config = tree && !error->count ? sk_config_read(tree, "fuzz", 1, 1, error) : NULL;
    cJSON_Delete(tree);
    sk_error_clear(error);
    if (!config) return false;
    char *text = sk_config_text(config);
    sk_config *again = sk_config_parse(text, "resolved", error);
    if (!again || sk_config_first_change(config, again))
        sk_fatal("the resolved config is not the same: %s", sk_buffer_text(&error->lines));
    const sk_scenario *scenario = sk_config_island(config, 0);
    sk_island island = {0};
    sk_plan plan;
    sk_plan_make(&plan, scenario);
    if (plan.slots <= MOST_SLOTS && plan.words <= MOST_WORDS && scenario->episodes <= 3) {
        sk_island_found(&island, config, 0);
        live_and_resume(&island);
    }
    sk_plan_free(&plan);
    sk_island_free(&island);
    sk_config_free(again);
    sk_config_free(config);
    free(text);
    return true;
}

static bool accepts_config(const char *data, size_t size) {
    sk_error error = {0};
    return use_config(sk_json_parse(data, size, "fuzz", &error), &error);
}

static void put_json(cJSON *tree, sk_buffer *bytes) {
    char *text = cJSON_PrintUnformatted(tree);
    sk_buffer_printf(bytes, "%s", text);
    cJSON_free(text);
    cJSON_Delete(tree);
}

static void sample_config(int number, sk_buffer *bytes) {
    if (number)
        put_json(cJSON_Duplicate(world_number((unsigned char)number)->scenarios[0]->tree, true), bytes);
    else
        sk_buffer_printf(bytes,
                         "{\"islands\": 3, \"prey_count\": 5, /* c */ \"migration\": {\"edges\": [[0, 1]]},"
                         "\"overrides\": [{\"islands\": \"0-1\", \"set\": {\"kinds.prey.speed\": 1e0}},]}");
}

/* A line for each --set. */
static bool accepts_set(const char *data, size_t size) {
    if (!size) return false;
    sk_error error = {0};
    cJSON *tree = sk_config_tree(world_number((unsigned char)*data));
    char *lines = sk_format("%.*s", (int)size - 1, data + 1);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) sk_dotted_assign(tree, line, &error);
    free(lines);
    return use_config(tree, &error);
}

/* It shrinks the world, so whatever has a place must move to the corner, or go. */
static void sample_set(int number, sk_buffer *bytes) {
    const sk_scenario *world = world_number((unsigned char)number)->scenarios[0];
    sk_buffer_printf(bytes, "%cbarriers=[]\n", FUZZ_SAMPLES + number);
    for (int k = 0; k < world->kind_count; k++)
        if (world->kinds[k].start_json) sk_buffer_printf(bytes, "kinds.%d.start.x=0\n", k);
    sk_buffer_printf(bytes,
                     "zones=[{\"x\": 0, \"y\": 0, \"radius\": "
                     "1}]\ngrid_width=1e%d\ninitial_energy=1e%d\nmigration={\"count\": "
                     "1}\nkinds.%s={\"count\": 1, \"team\": 1}",
                     number - 6, 9 - number, number ? "0" : "prey");
}

/* Takes the genome. */
static void use_genome(sk_genome *genome) {
    const bool silent[SK_MOST_INPUTS + 1] = {0};
    cJSON *saved = cJSON_CreateObject();
    sk_error error = {0};
    sk_genome_to_json(genome, false, saved);
    sk_genome *again = sk_genome_from_json(saved, genome->inputs, genome->outputs, false, "saved", 0, &error);
    if (!again || again->link_count != genome->link_count || again->hidden != genome->hidden)
        sk_fatal("a saved genome does not come back: %s", sk_buffer_text(&error.lines));
    if (!genome->shape) free(compile_network(genome, silent)); /* a flat genome has no links to compile */
    cJSON_Delete(saved);
    free(again);
    free(genome);
}

static bool accepts_genome(const char *data, size_t size) {
    sk_error error = {0};
    cJSON *tree = sk_json_parse(data, size, "fuzz", &error);
    sk_genome *genome = tree ? sk_genome_from_json(tree, INPUTS, OUTPUTS, false, "fuzz", 0, &error) : NULL;
    const bool accepted = genome != NULL;
    if (genome) use_genome(genome);
    cJSON_Delete(tree);
    sk_error_clear(&error);
    return accepted;
}

static void sample_genome(int number, sk_buffer *bytes) {
    sk_genome *genome = sk_genome_full(INPUTS, OUTPUTS);
    cJSON *tree = cJSON_CreateObject();
    for (int i = 0; i < number / 2; i++) genome = sk_genome_split(genome, genome->link_count - 1 - i, i);
    genome->heritage.trait_count = genome->heritage.depth = number % 3;
    sk_genome_to_json(genome, number % 2, tree);
    put_json(tree, bytes);
    free(genome);
}

static int first_thinker(const sk_config *config) {
    int k = 0;
    while (!sk_kind_thinks(&config->scenarios[0]->kinds[k])) k++;
    return k;
}

static bool accepts_migrant(const char *data, size_t size) {
    if (!size) return false;
    const sk_config *config = world_number((unsigned char)*data);
    sk_cursor bytes = {.data = data + 1, .left = size - 1};
    const sk_individual migrant =
        sk_individual_unpack(&bytes, &config->scenarios[0]->kinds[first_thinker(config)].neat.form);
    if (migrant.genome) use_genome(migrant.genome);
    return !bytes.failed;
}

static void sample_migrant(int number, sk_buffer *bytes) {
    const sk_config *config = world_number((unsigned char)number);
    sk_island island;
    sk_island_found(&island, config, 0);
    grow_networks(&island, 4);
    sk_buffer_put(bytes, &(char){(char)number}, 1);
    sk_individual_pack(island.populations[first_thinker(config)].members, bytes);
    sk_island_free(&island);
}

/* The checksum is made to fit, or the fuzzer would get no further than that. */
static bool accepts_checkpoint(const char *data, size_t size) {
    if (!size) return false;
    const uint64_t checksum = sk_hash_bytes(0, data + 1, size - 1);
    sk_buffer bytes = {0};
    sk_island island;
    sk_buffer_put(&bytes, data + 1, size - 1);
    SK_PUT(&bytes, checksum);
    const bool accepted = sk_island_unpack(&island, world_number((unsigned char)*data),
                                           (sk_cursor){.data = bytes.data, .left = bytes.size});
    if (accepted) live(&island);
    sk_island_free(&island);
    sk_buffer_free(&bytes);
    return accepted;
}

static void sample_checkpoint(int number, sk_buffer *bytes) {
    sk_island island;
    sk_island_found(&island, world_number((unsigned char)number), 0);
    live(&island);
    sk_buffer_put(bytes, &(char){(char)number}, 1);
    sk_island_pack(&island, bytes);
    bytes->size -= sizeof(uint64_t);
    sk_island_free(&island);
}

#define TARGET(name) \
    { #name, accepts_##name, sample_##name }
const fuzz_target fuzz_targets[FUZZ_TARGETS] = {TARGET(config), TARGET(set), TARGET(genome), TARGET(migrant),
                                                TARGET(checkpoint)};
