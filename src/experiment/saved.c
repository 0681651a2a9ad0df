#include "experiment/saved.h"

#include "core/memory.h"
#include "io/replay.h"
#include "io/schema.h"

#include <string.h>

static void add_generation(sk_saved *saved, int generation) {
    saved->generations = sk_resize(saved->generations, (size_t)saved->generation_count + 1, sizeof(int));
    saved->generations[saved->generation_count++] = generation;
}

static void list_generations(sk_saved *saved, sk_reader *record) {
    const sk_table *archive = &sk_tables[SK_ARCHIVE];
    const int64_t rows = sk_reader_rows(record, archive);
    for (int32_t generation = saved->metadata.first_generation; generation < sk_saved_last(saved);) {
        add_generation(saved, generation);
        const int32_t before = generation;
        const int64_t row = sk_reader_seek(record, archive, generation + 1, 0);
        if (row < rows) sk_reader_column(record, archive, archive->columns, row, 1, &generation);
        if (generation <= before) break;
    }
    add_generation(saved, sk_saved_last(saved));
}

bool sk_saved_read(sk_saved *saved, const char *path, sk_error *error) {
    sk_reader record;
    *saved = (sk_saved){.path = sk_copy_text(path)};
    const bool read = sk_reader_open_run(&record, path, error) && sk_metadata_read(&saved->metadata, &record);
    if (read) list_generations(saved, &record);
    if (!sk_reader_close(&record) || !read) return false;
    return saved->metadata.end_generation > saved->metadata.first_generation ||
           sk_fail(error, SK_BAD_INPUT, "%s has recorded no generation yet", path);
}

bool sk_saved_check_kinds(const sk_saved *one, const sk_saved *other, sk_error *error) {
    const sk_scenario *a = one->metadata.config->scenarios[0], *b = other->metadata.config->scenarios[0];
    bool same = a->kind_count == b->kind_count;
    for (int k = 0; same && k < a->kind_count; k++)
        same = !strcmp(a->kinds[k].name, b->kinds[k].name) && a->kinds[k].brain == b->kinds[k].brain;
    return same || sk_fail(error, SK_BAD_INPUT, "%s and %s have different kinds", one->path, other->path);
}

bool sk_saved_island(const sk_saved *saved, int generation, int index, bool scored, sk_backend *backend,
                     int threads, sk_island *island, sk_error *error) {
    sk_reader record;
    sk_batch batch = {.backend = backend, .islands = island, .count = 1, .threads = threads};
    *island = (sk_island){0};
    const bool found = sk_reader_open_run(&record, saved->path, error) &&
                       sk_replay(&record, &saved->metadata, generation, index, backend, threads, island);
    if (found && scored) {
        sk_replay_given(&record, island);
        sk_batch_start(&batch, NULL);
        sk_batch_wait(&batch, NULL);
        sk_batch_score(&batch);
        sk_replay_check(&record, island);
    }
    sk_batch_free(&batch);
    return sk_reader_close(&record) && found;
}

void sk_saved_free(sk_saved *saved) {
    sk_metadata_free(&saved->metadata);
    free(saved->path);
    free(saved->generations);
    *saved = (sk_saved){0};
}
