#include "io/metadata.h"

#include "config/measures.h"
#include "config/part.h"
#include "core/memory.h"
#include "core/version.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

sk_metadata sk_metadata_new(sk_config *config, int first_generation) {
    sk_metadata metadata = {
        config, "", first_generation, first_generation, SK_RESULTS_VERSION, cJSON_CreateArray(), NULL};
    snprintf(metadata.run_id, sizeof metadata.run_id, "%016" PRIx64, sk_entropy());
    return metadata;
}

bool sk_metadata_read(sk_metadata *metadata, sk_reader *reader) {
    *metadata = (sk_metadata){.first_generation = sk_reader_int(reader, "first_generation"),
                              .end_generation = sk_reader_int(reader, "end_generation"),
                              .results_version = sk_reader_int(reader, "results_version")};
    snprintf(metadata->run_id, sizeof metadata->run_id, "%s", sk_reader_text(reader, "run_id"));
    const char *config = sk_reader_text(reader, "config"), *launches = sk_reader_text(reader, "launches");
    if (reader->failed) return false;
    if (sk_json_get(reader->attributes, "parent"))
        metadata->parent = sk_copy_text(sk_reader_text(reader, "parent"));
    metadata->config = sk_config_parse(config, reader->path.text, reader->error);
    metadata->launches = sk_json_parse(launches, strlen(launches), reader->path.text, reader->error);
    reader->failed = !metadata->config || !metadata->launches;
    return !reader->failed;
}

static void add_text(cJSON *object, const char *name, char *text) {
    cJSON_AddStringToObject(object, name, text);
    free(text);
}

static char *labels_of(const sk_scenario *scenario) {
    cJSON *labels = cJSON_CreateObject();
    for (const sk_kind *kind = scenario->kinds; kind < scenario->kinds + scenario->kind_count; kind++) {
        if (!sk_kind_thinks(kind)) continue;
        cJSON *own = cJSON_AddObjectToObject(labels, kind->name);
        cJSON_AddItemToObject(own, "inputs", sk_input_labels(scenario, kind));
        cJSON_AddItemToObject(own, "outputs", sk_output_labels(kind, false));
        cJSON_AddBoolToObject(own, "linear_outputs", sk_kind_gives_sums(kind));
    }
    char *text = sk_json_print(labels);
    cJSON_Delete(labels);
    return text;
}

cJSON *sk_metadata_attributes(const sk_metadata *metadata, const char *contents, int first, int end) {
    const sk_scenario *scenario = metadata->config->scenarios[0];
    cJSON *attributes = cJSON_CreateObject();
    cJSON_AddStringToObject(attributes, "contents", contents);
    cJSON_AddItemToObject(attributes, "format_version", sk_json_whole(SK_FORMAT_VERSION));
    cJSON_AddItemToObject(attributes, "results_version", sk_json_whole((uint64_t)metadata->results_version));
    cJSON_AddItemToObject(attributes, "seed", sk_json_whole(metadata->config->seed));
    cJSON_AddItemToObject(attributes, "first_generation", sk_json_whole((uint64_t)first));
    cJSON_AddItemToObject(attributes, "end_generation", sk_json_whole((uint64_t)end));
    cJSON_AddStringToObject(attributes, "run_id", metadata->run_id);
    cJSON_AddStringToObject(attributes, "build", sk_build);
    add_text(attributes, "config", sk_config_text(metadata->config));
    if (metadata->config->scenario_count > 1)
        cJSON_AddStringToObject(attributes, "island_settings", sk_config_island_settings(metadata->config));
    add_text(attributes, "launches", sk_json_print(metadata->launches));
    if (metadata->parent) cJSON_AddStringToObject(attributes, "parent", metadata->parent);
    cJSON *kinds = cJSON_AddArrayToObject(attributes, "kinds");
    for (int k = 0; k < scenario->kind_count; k++)
        cJSON_AddItemToArray(kinds, cJSON_CreateString(scenario->kinds[k].name));
    add_text(attributes, "labels", labels_of(scenario));
    const sk_measure_names declared = sk_declared_measures(scenario);
    if (declared.count)
        cJSON_AddItemToObject(attributes, "measures",
                              cJSON_CreateStringArray(declared.names, declared.count));
    cJSON *traits = NULL;
    for (int k = 0; k < scenario->kind_count; k++)
        for (int t = 0; t < scenario->kinds[k].neat.form.trait_count; t++) {
            if (!traits) traits = cJSON_AddArrayToObject(attributes, "trait_names");
            if (scenario->kinds[k].neat.form.traits[t].number == cJSON_GetArraySize(traits))
                cJSON_AddItemToArray(traits, cJSON_CreateString(scenario->kinds[k].neat.form.traits[t].name));
        }
    return attributes;
}

bool sk_metadata_check_results(const sk_metadata *metadata, const char *name, sk_error *error) {
    return metadata->results_version == SK_RESULTS_VERSION ||
           sk_fail(
               error, SK_BAD_INPUT,
               "%s has results_version %d, but this build has %d and would compute other results; use the "
               "build that made it, or start a new run from a saved state with --from",
               name, metadata->results_version, SK_RESULTS_VERSION);
}

bool sk_metadata_archives_first(const sk_metadata *metadata) {
    for (int s = 0; s < metadata->config->scenario_count; s++)
        for (int k = 0; k < metadata->config->scenarios[s]->kind_count; k++)
            if (sk_kind_reads_files(&metadata->config->scenarios[s]->kinds[k])) return true;
    return metadata->parent != NULL;
}

void sk_metadata_free(sk_metadata *metadata) {
    sk_config_free(metadata->config);
    cJSON_Delete(metadata->launches);
    free(metadata->parent);
    *metadata = (sk_metadata){0};
}
