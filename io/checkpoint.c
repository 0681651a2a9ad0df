#include "io/checkpoint.h"

#include "core/memory.h"
#include "io/checksum.h"
#include "io/collect.h"
#include "io/owner.h"
#include "io/writer.h"

#include <stdio.h>
#include <string.h>

bool sk_checkpoint_write(const sk_ranks *ranks, const char *folder, const sk_metadata *metadata,
                         const sk_island *islands, int count, const sk_pedigree *pedigree, sk_error *error) {
    const int generation = metadata->end_generation;
    sk_buffer rows[] = {{0}, pedigree->rows};
    for (int i = 0; i < count; i++) sk_collect_state(rows, &islands[i]);
    cJSON *attributes =
        sk_metadata_attributes(metadata, "checkpoint", metadata->first_generation, generation);
    sk_schema schema;
    const sk_table tables[] = {sk_tables[SK_ARCHIVE],
                               sk_schema_of_config(&schema, metadata->config)[SK_ANCESTORS]};
    const sk_outline outline = {.tables = tables,
                                .table_count = 1 + sk_config_keeps_ancestors(metadata->config),
                                .attributes = attributes};
    bool ok = sk_writer_write(ranks, sk_path_in(folder, SK_CHECKPOINT).text,
                              sk_path_in(folder, SK_PREVIOUS_CHECKPOINT).text, outline, rows, generation - 1,
                              generation + 1, NULL, error);
    cJSON_Delete(attributes);
    sk_buffer_free(rows);
    return ok;
}

static bool note_soundness(sk_reader *reader, int generation, int index, bool sound) {
    if (!sound && !reader->failed)
        sk_fail(reader->error, SK_BAD_INPUT,
                "%s is damaged: the state of island %d at generation %d fails its checksum",
                reader->path.text, index, generation);
    reader->failed |= !sound;
    return sound;
}

bool sk_checkpoint_island(sk_reader *reader, const sk_config *config, int generation, int index,
                          sk_island *island) {
    sk_buffer words = {0};
    const sk_cursor bytes = sk_reader_get_bytes(reader, &sk_tables[SK_ARCHIVE], generation, index, &words);
    *island = (sk_island){0};
    const bool sound = !bytes.failed && sk_island_unpack(island, config, bytes) && island->index == index &&
                       island->generation == generation;
    sk_buffer_free(&words);
    return note_soundness(reader, generation, index, sound);
}

bool sk_file_is_checkpoint(const char *path) {
    sk_error ignored = {0};
    sk_reader reader;
    const bool is =
        sk_reader_open(&reader, path, &ignored) && !strcmp(sk_reader_text(&reader, "contents"), "checkpoint");
    sk_reader_close(&reader);
    sk_error_clear(&ignored);
    return is || !strcmp(basename(path), SK_CHECKPOINT); /* a damaged one must not pass for its folder */
}

bool sk_checkpoint_check(const sk_ranks *ranks, const char *path, sk_metadata *metadata, sk_error *error) {
    sk_reader reader;
    *metadata = (sk_metadata){0};
    if (sk_reader_open(&reader, path, error) && sk_checksum_check(&reader, NULL, 0) &&
        sk_metadata_read(metadata, &reader)) {
        const int islands = metadata->config->islands, end = sk_ranks_first(ranks, ranks->rank + 1, islands);
        const int generation = metadata->end_generation;
        sk_buffer words = {0};
        for (int i = sk_ranks_first(ranks, ranks->rank, islands); i < end && !reader.failed; i++) {
            const sk_cursor bytes =
                sk_reader_get_bytes(&reader, &sk_tables[SK_ARCHIVE], generation, i, &words);
            note_soundness(&reader, generation, i, sk_island_is_intact(bytes, i, generation));
        }
        sk_buffer_free(&words);
    }
    sk_schema schema;
    sk_checksum_check_together(ranks, &reader, &sk_schema_of_record(&schema, reader.attributes)[SK_ANCESTORS],
                               1);
    sk_reader_close(&reader);
    if (sk_ranks_agree(ranks, error)) return true;
    sk_metadata_free(metadata);
    return false;
}

/* Collective: as sk_checkpoint_check, but it also refuses the checkpoint of a run other than the folder's. */
static bool check_in_folder(const sk_ranks *ranks, const char *folder, const char *path,
                            sk_metadata *metadata, sk_error *error) {
    if (!sk_checkpoint_check(ranks, path, metadata, error)) return false;
    if (!ranks->rank) sk_owner_check(folder, path, metadata->run_id, error);
    if (sk_ranks_agree(ranks, error)) return true;
    sk_metadata_free(metadata);
    return false;
}

bool sk_checkpoint_find(const sk_ranks *ranks, const char *folder, bool mend, sk_metadata *metadata,
                        sk_path *path, char **note, sk_error *error) {
    const sk_path newest = sk_path_in(folder, SK_CHECKPOINT),
                  previous = sk_path_in(folder, SK_PREVIOUS_CHECKPOINT);
    sk_error first = {0}, second = {0};
    *note = NULL;
    *path = newest;
    if (check_in_folder(ranks, folder, newest.text, metadata, &first)) return true;
    const int length = (int)strcspn(first.lines.data, "\n");
    if (check_in_folder(ranks, folder, previous.text, metadata, &second)) {
        *note = sk_format("%.*s; falling back to the previous checkpoint, at generation %d", length,
                          first.lines.data, metadata->end_generation);
        if (!mend) *path = previous;
        if (mend && !ranks->rank) { /* or the next checkpoint would keep the damaged one as its previous */
            rename(newest.text, sk_path_in(folder, "checkpoint.damaged.h5").text);
            sk_file_publish(previous.text, newest.text, error);
        }
    } else {
        sk_fail(error, SK_BAD_INPUT, "%.*s", length, first.lines.data);
        sk_fail(error, SK_BAD_INPUT, "%.*s", (int)strcspn(second.lines.data, "\n"), second.lines.data);
        sk_fail(error, SK_BAD_INPUT,
                "no checkpoint is usable; --from %s@GENERATION starts a new run from the record", folder);
    }
    sk_error_clear(&first);
    sk_error_clear(&second);
    return sk_ranks_agree(ranks, error);
}
