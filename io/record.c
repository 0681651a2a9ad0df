#include "io/record.h"

#include "core/memory.h"
#include "io/open_indexes.h"

#include <string.h>
#include <unistd.h>

enum { PARTS_PER_MERGE = 16 };

static sk_path path_of(const sk_record *record, const sk_record_part *part) {
    return sk_record_part_path(record->folder, record->metadata, part);
}

sk_record_part *sk_record_add_part(sk_record *record, sk_record_part part) {
    record->parts = sk_resize(record->parts, (size_t)record->part_count + 1, sizeof(sk_record_part));
    record->parts[record->part_count] = part;
    return &record->parts[record->part_count++];
}

int sk_record_written(const sk_record *record) {
    return record->part_count ? record->parts[record->part_count - 1].end
                              : record->metadata->first_generation;
}

/* `in_use` has a line for each part, as in an index. */
static bool is_unused(const char *name, const void *in_use) {
    sk_record_part part;
    char *line = sk_format("parts/%s\n", name);
    const bool unused = sk_record_part_parse_name(name, &part) && !strstr(in_use, line);
    free(line);
    return unused;
}

/* A new list of the parts that run.h5 shows. */
static sk_record_part *shown_parts(const sk_record *record, int *count) {
    sk_record_part *parts = SK_NEW(sk_record_part, record->part_count + 1);
    for (*count = 0; *count < record->part_count; ++*count) parts[*count] = record->parts[*count];
    if (record->pedigree_part.end) parts[(*count)++] = record->pedigree_part;
    return parts;
}

static bool write_pedigree(sk_record *record, sk_error *error) {
    const int end = record->metadata->end_generation;
    if (!sk_config_keeps_ancestors(record->metadata->config) || record->merged || !record->part_count ||
        record->pedigree_part.end == end)
        return true;
    sk_record_part *part = &record->pedigree_part;
    *part = (sk_record_part){end, end, {0}};
    return sk_record_part_write(record->ranks, path_of(record, part).text, record->metadata,
                                &(sk_rows){.tables[SK_ANCESTORS] = record->pedigree.rows}, part, error);
}

static void drop_unused(sk_record *record) {
    const sk_path folder = sk_path_in(record->folder, "parts");
    sk_buffer in_use = {0};
    sk_open_indexes_sweep(record->folder, &in_use);
    int count;
    sk_record_part *parts = shown_parts(record, &count);
    for (int p = 0; p < count && !record->merged; p++)
        sk_buffer_printf(&in_use, "%s\n", sk_record_part_name(record->metadata, &parts[p]).text);
    free(parts);
    sk_folder_sweep(folder.text, is_unused, sk_buffer_text(&in_use));
    sk_buffer_free(&in_use);
    if (record->merged) rmdir(folder.text);
    record->stale_bytes = 0;
}

static void write_index(const sk_record *record, sk_error *error) {
    sk_open_indexes_watch(record->folder);
    int count;
    sk_record_part *parts = shown_parts(record, &count);
    sk_record_parts_index(sk_path_in(record->folder, "run.h5").text, record->metadata, parts, count, error);
    free(parts);
}

bool sk_record_settle(sk_record *record, sk_error *error) {
    if (!write_pedigree(record, error)) return false;
    if (!record->ranks->rank) {
        if (!record->merged &&
            (record->part_count || sk_file_exists(sk_path_in(record->folder, "run.h5").text)))
            write_index(record, error);
        if (!error->count) drop_unused(record);
    }
    return sk_ranks_agree(record->ranks, error);
}

bool sk_record_cut(sk_record *record, sk_error *error) {
    const int first = sk_record_written(record), end = record->metadata->end_generation;
    if (first == end) return true;
    /* Where only ancestors are kept, any lives left here are of generations that were played again. */
    if (sk_config_keeps_ancestors(record->metadata->config))
        record->rows.tables[SK_POPULATION].size = record->rows.tables[SK_BIRTHS].size = 0;
    sk_record_part *part = sk_record_add_part(record, (sk_record_part){first, end, {0}});
    bool ok = sk_record_part_write(record->ranks, path_of(record, part).text, record->metadata, &record->rows,
                                   part, error);
    sk_rows_free(&record->rows); /* the tables' shares change as genomes grow */
    return ok;
}

/* Merges the last parts once the oldest of them is no longer much the largest. */
static bool merge_small_parts(sk_record *record, sk_error *error) {
    if (record->part_count < PARTS_PER_MERGE) return true;
    sk_record_part *oldest = &record->parts[record->part_count - PARTS_PER_MERGE];
    const sk_record_part sum = sk_record_parts_sum(oldest, PARTS_PER_MERGE);
    if (oldest->end - oldest->first > (sum.end - sum.first) / (PARTS_PER_MERGE / 2)) return true;
    if (!sk_record_parts_merge(record->ranks, record->folder, record->metadata, oldest, PARTS_PER_MERGE,
                               path_of(record, &sum).text, error))
        return false;
    *oldest = sum;
    record->stale_bytes = sk_record_part_bytes(record->metadata, &sum);
    record->part_count -= PARTS_PER_MERGE - 1;
    return true;
}

bool sk_record_publish(sk_record *record, bool tidy, sk_error *error) {
    if (!record->ranks->rank) drop_unused(record); /* what the last call merged: its readers have had time */
    if ((tidy && !merge_small_parts(record, error)) || !write_pedigree(record, error)) return false;
    if (!record->ranks->rank) write_index(record, error);
    return sk_ranks_agree(record->ranks, error);
}

bool sk_record_finish(sk_record *record, sk_error *error) {
    const sk_path path = sk_path_in(record->folder, "run.h5");
    if (record->merged) return true;
    if (!record->ranks->rank) drop_unused(record); /* the merge needs their room */
    if (!write_pedigree(record, error)) return false;
    if (!record->ranks->rank) sk_open_indexes_watch(record->folder);
    int count;
    sk_record_part *parts = shown_parts(record, &count);
    if (!count)
        sk_record_part_write(
            record->ranks, path.text, record->metadata, &record->rows,
            &(sk_record_part){record->metadata->first_generation, record->metadata->end_generation, {0}},
            error);
    else if (count > 1)
        sk_record_parts_merge(record->ranks, record->folder, record->metadata, parts, count, path.text,
                              error);
    else if (!record->ranks->rank) /* a lone part already is the record */
        sk_file_twin(path_of(record, record->parts).text, path.text, error);
    free(parts);
    record->merged = sk_ranks_agree(record->ranks, error);
    if (record->merged) record->pedigree_part.end = 0;
    if (record->merged && !record->ranks->rank) drop_unused(record);
    return record->merged;
}

void sk_record_free(sk_record *record) {
    sk_rows_free(&record->rows);
    sk_pedigree_free(&record->pedigree);
    free(record->parts);
}
