#include "io/record_part.h"

#include "core/memory.h"
#include "io/checksum.h"
#include "io/writer.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROWS_PER_COPY = 1 << 19 };

sk_path sk_record_part_name(const sk_metadata *metadata, const sk_record_part *part) {
    char name[64];
    snprintf(name, sizeof name, "%s-%d-%d.h5", metadata->run_id, part->first, part->end);
    return sk_path_in("parts", name);
}

sk_path sk_record_part_path(const char *folder, const sk_metadata *metadata, const sk_record_part *part) {
    return sk_path_in(folder, sk_record_part_name(metadata, part).text);
}

bool sk_record_part_parse_name(const char *name, sk_record_part *part) {
    char *end;
    if (strspn(name, "0123456789abcdef") != 16 || name[16] != '-') return false;
    part->first = (int)strtol(name + 17, &end, 10);
    part->end = *end == '-' ? (int)strtol(end + 1, &end, 10) : 0;
    return part->end > 0 && part->end >= part->first && !strncmp(end, ".h5", 3);
}

sk_buffer sk_record_parts_list(const char *folder) {
    sk_buffer list = {0};
    DIR *listing = opendir(sk_path_in(folder, "parts").text);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        sk_listed_part file = {0};
        snprintf(file.name, sizeof file.name, "%s", entry->d_name);
        if (sk_record_part_parse_name(file.name, &file.part)) SK_PUT(&list, file);
    }
    if (listing) closedir(listing);
    return list;
}

double sk_record_part_bytes(const sk_metadata *metadata, const sk_record_part *part) {
    sk_schema schema;
    const sk_table *tables = sk_schema_of_config(&schema, metadata->config);
    double bytes = 0;
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        bytes += (double)part->rows[t] * (double)sk_table_stored_size(&tables[t]);
    return bytes;
}

bool sk_record_part_write(const sk_ranks *ranks, const char *path, const sk_metadata *metadata,
                          const sk_rows *rows, sk_record_part *part, sk_error *error) {
    cJSON *attributes = sk_metadata_attributes(metadata, "run", part->first, part->end);
    sk_schema schema;
    const sk_outline outline = {.tables = sk_schema_of_config(&schema, metadata->config),
                                .table_count = SK_TABLE_COUNT,
                                .attributes = attributes};
    const int earliest = SK_MIN(part->first, part->end - 1); /* the generation that /ancestors has */
    bool ok =
        sk_writer_write(ranks, path, NULL, outline, rows->tables, earliest, part->end, part->rows, error);
    cJSON_Delete(attributes);
    return ok;
}

sk_record_part sk_record_parts_sum(const sk_record_part *parts, int count) {
    sk_record_part sum = {parts[0].first, parts[count - 1].end, {0}};
    for (int p = 0; p < count; p++)
        for (int t = 0; t < SK_TABLE_COUNT; t++) sum.rows[t] += parts[p].rows[t];
    return sum;
}

typedef struct {
    const sk_metadata *metadata;
    const sk_table *tables;
    const sk_record_part *parts;
    sk_reader *readers;
    int count;
    uint64_t *checksums; /* (count, SK_TABLE_COUNT): of what this rank has read */
} sources;

static void read_across(const sources *from, int table, const sk_column *column, sk_stretch wanted,
                        char *values) {
    int64_t start = 0;
    for (int p = 0; p < from->count; start += from->parts[p++].rows[table]) {
        int64_t first = SK_MAX(start, wanted.first),
                end = SK_MIN(start + from->parts[p].rows[table], wanted.first + wanted.count);
        if (first >= end) continue;
        char *own = values + (size_t)(first - wanted.first) * sk_type_size(column->type);
        sk_reader_column(&from->readers[p], &from->tables[table], column, first - start, end - first, own);
        from->checksums[p * SK_TABLE_COUNT + table] +=
            sk_checksum_values(&from->tables[table], column, first - start, end - first, own);
    }
}

/* Ranks take blocks of each column in turn. */
static void copy_table(sk_writer *writer, const sources *from, int table, int64_t rows, void *values) {
    const sk_ranks *ranks = writer->ranks;
    const sk_table *t = &from->tables[table];
    const int64_t block = SK_MIN((rows + ranks->size - 1) / ranks->size, ROWS_PER_COPY);
    for (const sk_column *column = t->columns; column < t->columns + t->column_count; column++)
        for (int64_t done = 0; done < rows; done += block * ranks->size) {
            const int64_t first = SK_MIN(done + block * ranks->rank, rows);
            const sk_stretch mine = {first, SK_MIN(block, rows - first)};
            read_across(from, table, column, mine, values);
            sk_writer_put_column(writer, t, column, values, mine);
        }
}

/* A part that goes beyond the run is being cut, so that not all of it was read. Nor were the outdated
 * ancestors of a part that was once a finished record. */
static void check_sources(const sk_ranks *ranks, const sources *from, sk_error *error) {
    if (!sk_ranks_agree(ranks, error)) return;
    sk_checksum_add_up(ranks, from->checksums, from->count * SK_TABLE_COUNT);
    for (int p = 0; p < from->count && from->parts[p].end <= from->metadata->end_generation; p++)
        for (int t = 0; t < SK_TABLE_COUNT; t++)
            if (t != SK_ANCESTORS || from->parts[p].rows[t])
                sk_checksum_compare(&from->readers[p], &from->tables[t],
                                    from->checksums[p * SK_TABLE_COUNT + t]);
}

bool sk_record_parts_merge(const sk_ranks *ranks, const char *folder, const sk_metadata *metadata,
                           const sk_record_part *parts, int count, const char *path, sk_error *error) {
    sk_schema schema;
    const sources from = {metadata, sk_schema_of_config(&schema, metadata->config),
                          parts,    SK_NEW(sk_reader, count),
                          count,    SK_NEW(uint64_t, count * SK_TABLE_COUNT)};
    const sk_record_part sum = sk_record_parts_sum(parts, count);
    for (int p = 0; p < count; p++)
        sk_reader_open_part(&from.readers[p], sk_record_part_path(folder, metadata, &parts[p]).text, error);
    cJSON *attributes =
        sk_metadata_attributes(metadata, "run", sum.first, SK_MIN(sum.end, metadata->end_generation));
    const sk_outline outline = {
        .tables = from.tables, .rows = sum.rows, .table_count = SK_TABLE_COUNT, .attributes = attributes};
    sk_writer writer;
    bool ok = sk_ranks_agree(ranks, error) && sk_writer_open(&writer, ranks, path, &outline, error);
    void *values = sk_resize(NULL, ROWS_PER_COPY, sizeof(uint64_t));
    for (int t = 0; ok && t < SK_TABLE_COUNT; t++) copy_table(&writer, &from, t, sum.rows[t], values);
    if (ok) check_sources(ranks, &from, error);
    ok = ok && sk_writer_close(&writer, NULL, error);
    for (int p = 0; p < count; p++) sk_reader_close(&from.readers[p]);
    cJSON_Delete(attributes);
    free(values);
    free(from.readers);
    free(from.checksums);
    return ok;
}

/* Other programs read a missing part as the fill value, so that is one which cannot pass for data. */
static hid_t virtual_layout(const sk_table *table, const sk_column *column, hid_t space,
                            const void *context) {
    const sources *from = context;
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE), place = H5Scopy(space);
    char *name = sk_format("/%s/%s", table->name, column->name);
    H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE,
                      &(double){column->type == SK_F32 || column->type == SK_F64 ? NAN : -128});
    hsize_t start = 0;
    for (const sk_record_part *part = from->parts; part < from->parts + from->count; part++) {
        const hsize_t rows = (hsize_t)part->rows[table - from->tables];
        if (!rows) continue;
        hid_t source = H5Screate_simple(1, &rows, NULL);
        H5Sselect_hyperslab(place, H5S_SELECT_SET, &start, NULL, &(hsize_t){1}, &rows);
        if (H5Pset_virtual(creation, place, sk_record_part_name(from->metadata, part).text, name, source) < 0)
            sk_fatal("cannot index %s: %s", name, sk_h5_cause());
        H5Sclose(source);
        start += rows;
    }
    free(name);
    H5Sclose(place);
    return creation;
}

bool sk_record_parts_index(const char *path, const sk_metadata *metadata, const sk_record_part *parts,
                           int count, sk_error *error) {
    sk_schema schema;
    const sources from = {metadata, sk_schema_of_config(&schema, metadata->config), parts, NULL, count, NULL};
    const sk_record_part sum = count ? sk_record_parts_sum(parts, count) : (sk_record_part){0};
    cJSON *attributes =
        sk_metadata_attributes(metadata, "run", metadata->first_generation, metadata->end_generation);
    cJSON *names = cJSON_AddArrayToObject(attributes, "parts");
    for (int p = 0; p < count; p++)
        cJSON_AddItemToArray(names, cJSON_CreateString(sk_record_part_name(metadata, &parts[p]).text));
    const sk_outline outline = {.tables = from.tables,
                                .rows = sum.rows,
                                .table_count = SK_TABLE_COUNT,
                                .attributes = attributes,
                                .layout = virtual_layout,
                                .context = &from,
                                .is_index = true};
    sk_writer writer;
    bool ok = sk_writer_open(&writer, &sk_lone_rank, path, &outline, error) &&
              sk_writer_close(&writer, NULL, error);
    cJSON_Delete(attributes);
    return ok;
}
