/* skerry.h: what the engine computes from stored files. */
#include "config/expand.h"
#include "core/memory.h"
#include "io/genome_file.h"
#include "io/genome_json.h"
#include "io/neat_python.h"
#include "library/again.h"
#include "library/calls.h"

/* The caller's arguments. */
typedef struct {
    const skerry_recorded *at;
    const char *output, *kind, *other;
    int count, episode, every, food, cells;
    skerry_map_reader *read;
} request;

static bool check_size(const skerry_recorded *at, sk_error *error) {
    return (at && at->size == sizeof *at) ||
           sk_fail(error, SK_BAD_INPUT, "the size must be sizeof(skerry_recorded), which is %zu here",
                   sizeof *at);
}

static void replay(void *argument, sk_error *error) {
    const request *r = argument;
    sk_again again;
    if (!check_size(r->at, error)) return;
    if (sk_again_open(&again, r->at, error))
        sk_again_write_ticks(&again, r->count, r->episode, r->every, r->food, r->output);
    sk_again_close(&again);
}

skerry_status skerry_replay(const skerry_recorded *at, int count, int episode, int every, int food,
                            const char *output) {
    request r = {
        .at = at, .output = output, .count = count, .episode = episode, .every = every, .food = food};
    return sk_call_exclusive(replay, &r);
}

static void replay_maps(void *argument, sk_error *error) {
    const request *r = argument;
    sk_again again;
    if (!check_size(r->at, error)) return;
    if (sk_again_open(&again, r->at, error))
        sk_again_read_maps(&again, r->count, r->episode, r->every, r->read);
    sk_again_close(&again);
}

skerry_status skerry_replay_maps(const skerry_recorded *at, int count, int episode, int every,
                                 skerry_map_reader *read) {
    request r = {.at = at, .count = count, .episode = episode, .every = every, .read = read};
    return sk_call_exclusive(replay_maps, &r);
}

static void probe(void *argument, sk_error *error) {
    const request *r = argument;
    sk_again again;
    if (!check_size(r->at, error)) return;
    if (sk_again_open(&again, r->at, error))
        sk_again_write_response(&again, r->kind, r->other, r->cells, r->output);
    sk_again_close(&again);
}

skerry_status skerry_probe(const skerry_recorded *at, const char *kind, const char *other, int cells,
                           const char *output) {
    request r = {.at = at, .output = output, .kind = kind, .other = other, .cells = cells};
    return sk_call_exclusive(probe, &r);
}

static const char *keep_json(cJSON *tree) {
    sk_buffer *result = sk_call_result();
    char *text = sk_json_print(tree);
    sk_buffer_printf(result, "%s", text);
    free(text);
    cJSON_Delete(tree);
    return result->data;
}

typedef struct {
    const char *config, *json;
    int island, generation;
} settings_request;

static void find_settings(void *argument, sk_error *error) {
    settings_request *r = argument;
    sk_config *config = sk_config_parse(r->config, "the config", error);
    if (config && (r->island < 0 || r->island >= config->islands))
        sk_fail(error, SK_BAD_INPUT, "island is %d, but must be from 0 to %d", r->island,
                config->islands - 1);
    if (r->generation < 0)
        sk_fail(error, SK_BAD_INPUT, "generation is %d, but cannot be negative", r->generation);
    sk_scheduled held = {0};
    if (!error->count)
        r->json = keep_json(sk_scenario_expand(sk_schedule_at(config, r->island, r->generation, &held)));
    sk_scheduled_free(&held);
    sk_config_free(config);
}

skerry_status skerry_settings(const char *config, int island, int generation, const char **json) {
    settings_request r = {config, NULL, island, generation};
    const skerry_status status = sk_call_concurrent(find_settings, &r);
    *json = r.json;
    return status;
}

typedef struct {
    const char *path, *activation, *json;
    int index, recurrent;
    double slope;
} genome_request;

static void read_genome(void *argument, sk_error *error) {
    genome_request *r = argument;
    const int function = sk_neat_python_activation(r->activation);
    if (function == SK_NONE)
        sk_fail(error, SK_BAD_INPUT, "activation_function is %s, but must be sigmoid, tanh or relu",
                r->activation);
    if (!(r->slope > 0)) sk_fail(error, SK_BAD_INPUT, "sigmoid_slope is %g, but must be above 0", r->slope);
    if (error->count) return;
    sk_kind *kind = SK_NEW(sk_kind, 1);
    kind->life.activation_function = function;
    kind->life.sigmoid_slope = r->slope;
    kind->neat.recurrent = r->recurrent;
    sk_genome_list list = sk_genome_file_load(r->path, kind, NULL, error);
    if (!error->count && (r->index < -list.count || r->index >= list.count))
        sk_fail(error, SK_BAD_INPUT, "the file has only %d", list.count);
    if (!error->count) {
        cJSON *tree = cJSON_CreateObject();
        sk_genome_to_json(list.genomes[r->index + (r->index < 0) * list.count], false, tree);
        r->json = keep_json(tree);
    }
    sk_genome_list_free(&list);
    free(kind);
}

skerry_status skerry_read_genome(const char *path, int index, const char *activation_function,
                                 double sigmoid_slope, int recurrent, const char **json) {
    genome_request r = {path, activation_function, NULL, index, recurrent, sigmoid_slope};
    const skerry_status status = sk_call_concurrent(read_genome, &r);
    *json = r.json;
    return status;
}
