#include "io/owner.h"

#include "io/checkpoint.h"
#include "io/record_part.h"

#include <stdio.h>
#include <string.h>

/* A file, and the run that it names. */
typedef struct {
    const char *name;
    char run_id[sizeof((sk_metadata *)NULL)->run_id];
} witness;

static void add_witness(sk_buffer *witnesses, const char *name, const cJSON *attributes) {
    const char *run_id = cJSON_GetStringValue(sk_json_get(attributes, "run_id"));
    witness added = {.name = name};
    if (!run_id) return;
    snprintf(added.run_id, sizeof added.run_id, "%s", run_id);
    SK_PUT(witnesses, added);
}

static int count_for(const sk_buffer *witnesses, const char *run_id) {
    const witness *all = (const witness *)witnesses->data;
    int count = 0;
    for (size_t i = 0; i < witnesses->size / sizeof *all; i++) count += !strcmp(all[i].run_id, run_id);
    return count;
}

static void add_parts(sk_buffer *witnesses, const char *folder) {
    sk_buffer runs = {0}, list = sk_record_parts_list(folder);
    const sk_listed_part *files = (const sk_listed_part *)list.data;
    for (size_t i = 0; i < list.size / sizeof *files; i++) {
        witness added = {.name = "parts/"};
        memcpy(added.run_id, files[i].name, sizeof added.run_id - 1);
        if (!count_for(&runs, added.run_id)) SK_PUT(&runs, added);
    }
    if (runs.size) sk_buffer_put(witnesses, runs.data, runs.size);
    sk_buffer_free(&runs);
    sk_buffer_free(&list);
}

/* A file that cannot be read names no run. */
static sk_buffer list_witnesses(const char *folder) {
    static const char *const records[] = {"run.h5", SK_CHECKPOINT, SK_PREVIOUS_CHECKPOINT};
    sk_buffer witnesses = {0};
    sk_error ignored = {0};
    for (int i = 0; i < SK_COUNT(records); i++) {
        sk_reader reader;
        if (sk_reader_open(&reader, sk_path_in(folder, records[i]).text, &ignored))
            add_witness(&witnesses, records[i], reader.attributes);
        sk_reader_close(&reader);
        sk_error_clear(&ignored);
    }
    cJSON *status = sk_json_load(sk_path_in(folder, "status.json").text, &ignored);
    add_witness(&witnesses, "status.json", status);
    cJSON_Delete(status);
    sk_error_clear(&ignored);
    add_parts(&witnesses, folder);
    return witnesses;
}

bool sk_owner_check(const char *folder, const char *path, const char *run_id, sk_error *error) {
    sk_buffer witnesses = list_witnesses(folder);
    const witness *all = (const witness *)witnesses.data, *rival = NULL;
    int most = 0;
    for (size_t i = 0; i < witnesses.size / sizeof *all; i++) {
        const int count = count_for(&witnesses, all[i].run_id);
        if (count <= most || !strcmp(all[i].run_id, run_id)) continue;
        rival = &all[i];
        most = count;
    }
    const int own = count_for(&witnesses, run_id);
    const bool is_own = !rival || own > most;
    if (!is_own && own < most)
        sk_fail(error, SK_BAD_INPUT, "%s is another run's: its run_id is %s, but that of its folder is %s",
                path, run_id, rival->run_id);
    else if (!is_own)
        sk_fail(error, SK_BAD_INPUT,
                "%s and %s are of different runs, and nothing tells which belongs in the folder; move the "
                "other run's files away",
                path, sk_path_in(folder, rival->name).text);
    sk_buffer_free(&witnesses);
    return is_own;
}
