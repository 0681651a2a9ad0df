#include "core/memory.h"
#include "io/checksum.h"
#include "io/export.h"
#include "io/replay.h"
#include "io/writer.h"

#include <string.h>

enum { ROWS_PER_CHUNK = 1 << 15, KEY_COLUMNS = 3 };

static hid_t compressed_layout(const sk_table *table, const sk_column *column, hid_t space,
                               const void *context) {
    (void)table, (void)column, (void)context;
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    const hssize_t rows = H5Sget_simple_extent_npoints(space);
    /* A chunk's index takes 2 kB, which a short column would not win back. */
    if (rows < 1000 || H5Zfilter_avail(H5Z_FILTER_DEFLATE) <= 0) return creation;
    H5Pset_chunk(creation, 1, &(hsize_t){(hsize_t)SK_MIN(rows, ROWS_PER_CHUNK)});
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 4);
    return creation;
}

static bool replay_needs(const sk_table *table) {
    static const sk_table_id needed[] = {SK_GENERATIONS,      SK_MIGRATIONS,        SK_MIGRATION_LINKS,
                                         SK_MIGRATION_TRAITS, SK_MIGRATION_MARKERS, SK_GIVEN_FITNESS,
                                         SK_GIVEN_PARENTS,    SK_ARCHIVE,           SK_JOURNAL};
    for (int i = 0; i < SK_COUNT(needed); i++)
        if (!strcmp(table->name, sk_tables[needed[i]].name)) return true;
    return false;
}

/* What a replay needs is kept from the last archived state on, which may be before the first generation. */
static sk_choice choice_for(const sk_export *export, int t) {
    sk_choice choice = export->choice;
    if (export->metadata && replay_needs(&export->catalogue->tables[t]))
        choice.generations.first = sk_replay_start(export->record, choice.generations.first);
    else if (!export->wanted[t])
        choice.generations.first = choice.generations.last + 1;
    return choice;
}

static int64_t count_rows(const sk_export *export, int t) {
    sk_table keys = export->catalogue->tables[t];
    if (!export->metadata) return export->wanted[t] ? sk_reader_rows(export->record, &keys) : 0;
    keys.column_count = SK_MIN(keys.column_count, KEY_COLUMNS);
    sk_scan scan = sk_scan_begin(export->record, &keys, choice_for(export, t));
    int64_t count = 0;
    while (sk_scan_next(&scan)) count++;
    sk_scan_free(&scan);
    return count;
}

static void copy_rows(const sk_export *export, int t, int64_t count, sk_writer *writer) {
    const sk_table *table = &export->catalogue->tables[t];
    sk_scan scan = sk_scan_begin(export->record, table, choice_for(export, t));
    sk_buffer rows = {0};
    for (sk_stretch chunk = {0, 0}; chunk.first < count && !export->record->failed;
         chunk.first += ROWS_PER_CHUNK) {
        const void *row;
        rows.size = 0;
        for (chunk.count = 0; chunk.count < ROWS_PER_CHUNK && (row = sk_scan_next(&scan)); chunk.count++)
            sk_buffer_put(&rows, row, table->row_size);
        if (!export->record->failed) sk_writer_put_rows(writer, table, rows.data, chunk);
    }
    sk_buffer_free(&rows);
    sk_scan_free(&scan);
}

static cJSON *attributes_for(const sk_export *export) {
    const sk_metadata *metadata = export->metadata;
    const sk_range chosen = export->choice.generations;
    if (!metadata) {
        cJSON *attributes = cJSON_Duplicate(export->record->attributes, true);
        cJSON_DeleteItemFromObjectCaseSensitive(attributes, "parts");
        cJSON_DeleteItemFromObjectCaseSensitive(attributes, SK_CHECKSUM);
        return attributes;
    }
    return sk_metadata_attributes(metadata, "run", SK_MAX(chosen.first, metadata->first_generation),
                                  SK_MIN(chosen.last + 1, metadata->end_generation));
}

void sk_export_h5(const sk_export *export) {
    const sk_catalogue *catalogue = export->catalogue;
    sk_error *error = export->record->error;
    int64_t *rows = SK_NEW(int64_t, catalogue->count);
    for (int t = 0; t < catalogue->count; t++) rows[t] = count_rows(export, t);
    cJSON *attributes = attributes_for(export);
    const sk_outline outline = {.tables = catalogue->tables,
                                .rows = rows,
                                .table_count = catalogue->count,
                                .attributes = attributes,
                                .layout = compressed_layout};
    sk_writer writer;
    if (!error->count &&
        sk_writer_open(&writer, &sk_lone_rank, sk_path_in(export->folder, "run.h5").text, &outline, error)) {
        for (int t = 0; t < catalogue->count; t++) copy_rows(export, t, rows[t], &writer);
        sk_writer_close(&writer, NULL, error);
    }
    cJSON_Delete(attributes);
    free(rows);
}
