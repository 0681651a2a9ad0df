/* skerry.h: the record so far, as tables. Its older rows are in run.h5, and the rest in the ranks' memory. */
#include "core/memory.h"
#include "io/checksum.h"
#include "io/digest.h"
#include "library/simulation.h"

/* A record in memory is copied to every rank while it is within both of these. */
#define MOST_SHARED_BYTES 1e9
enum { SHARES_OF_MEMORY = 8 };

_Static_assert(SK_I8 == (int)SKERRY_INT8 && SK_F64 == (int)SKERRY_FLOAT64, "types are the same outside");

const void *skerry_values(const skerry_table *table, const char *name, skerry_type type) {
    for (int c = 0; c < table->column_count; c++)
        if (!strcmp(table->columns[c].name, name) && table->columns[c].type == type)
            return table->columns[c].values;
    return NULL;
}

static int generation_at(const sk_buffer *rows, size_t offset) {
    return *(const int32_t *)(rows->data + offset);
}

/* Collective: a new buffer of all the ranks' bytes, in rank order. */
static sk_buffer pooled(const sk_ranks *ranks, const sk_buffer *mine) {
    sk_buffer all = {0};
    sk_buffer_put(&all, mine->data, mine->size);
    sk_ranks_gather(ranks, &all);
    sk_ranks_share_buffer(ranks, &all);
    return all;
}

/* Collective: appends these ranks' rows that are neither saved nor shared, in the record's order. */
static void add_unsaved(const sk_run *run, const sk_ranks *ranks, sk_table_id id, sk_buffer *rows) {
    sk_schema schema;
    const size_t size = sk_schema_of_config(&schema, run->metadata.config)[id].row_size;
    const int first = sk_record_written(&run->recording.record);
    sk_buffer all = pooled(ranks, &run->recording.record.rows.tables[id]);
    if (all.size) {
        const int generations = run->metadata.end_generation - first;
        size_t *next = SK_NEW(size_t, generations + 1); /* the offset of each generation's next row */
        for (size_t at = 0; at < all.size; at += size) next[generation_at(&all, at) - first + 1] += size;
        for (int g = 0; g < generations; g++) next[g + 1] += next[g];
        char *sorted = sk_buffer_grow(rows, all.size);
        for (size_t at = 0; at < all.size; at += size) {
            size_t *place = &next[generation_at(&all, at) - first];
            memcpy(sorted + *place, all.data + at, size);
            *place += size;
        }
        free(next);
    }
    sk_buffer_free(&all);
}

/* Collective: appends the whole pedigree. */
static void add_pedigree(const sk_run *run, sk_buffer *rows) {
    sk_buffer all = pooled(run->ranks, &run->recording.record.pedigree.rows);
    sk_buffer_put(rows, all.data, all.size);
    sk_buffer_free(&all);
}

void sk_run_share_rows(sk_run *run) {
    if (run->ranks->size == 1 || sk_run_has_folder(run)) return;
    sk_rows *own = &run->recording.record.rows;
    sk_buffer_free(&run->shared.tables[SK_ANCESTORS]);
    int64_t bytes = (int64_t)(sk_rows_bytes(own) + run->recording.record.pedigree.rows.size), before, total;
    sk_ranks_sums(run->ranks, &bytes, &before, &total, 1);
    double excess = (double)total + (double)sk_rows_bytes(&run->shared) -
                    SK_MIN(sk_memory_at_hand(run->machine.place.size) / SHARES_OF_MEMORY, MOST_SHARED_BYTES);
    sk_ranks_most(run->ranks, &excess, 1);
    if (excess > 0) return;
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        if (!sk_tables[t].is_packed) add_unsaved(run, run->ranks, (sk_table_id)t, &run->shared.tables[t]);
    add_pedigree(run, &run->shared.tables[SK_ANCESTORS]);
    sk_rows_free(own);
    run->shared_end = run->metadata.end_generation;
}

/* Appends the table's rows that are in files, up to this process's generation: a forked child's parent may
 * have written more since. */
static void add_saved(const sk_run *run, sk_table_id id, sk_buffer *rows, sk_error *error) {
    const sk_record *record = &run->recording.record;
    const int end = record->merged ? run->metadata.end_generation : sk_record_written(record);
    if (!record->merged && !record->part_count) return;
    sk_schema schema;
    const sk_table *table = &sk_schema_of_config(&schema, run->metadata.config)[id];
    sk_reader reader;
    sk_reader_open_run(&reader, run->folder.text, error);
    sk_checksum_check(&reader, table, 1);
    sk_reader_get(&reader, table, 0, sk_reader_seek(&reader, table, end, 0), rows);
    sk_reader_close(&reader);
}

bool sk_run_read_rows(const sk_run *run, sk_table_id id, sk_buffer *rows, sk_error *error) {
    const sk_record *record = &run->recording.record;
    const int end = run->metadata.end_generation;
    const bool is_pedigree = id == SK_ANCESTORS && sk_config_keeps_ancestors(run->metadata.config);
    /* A pedigree that came from another run is in no part before the first generation. */
    const bool is_at_hand = is_pedigree && (run->ranks->size == 1 || end == run->metadata.first_generation)
                                ? false
                                : record->merged || SK_MAX(sk_record_written(record), run->shared_end) == end;
    const sk_ranks *ranks = is_at_hand ? &sk_lone_rank : run->ranks;
    if (!is_at_hand &&
        !sk_run_meet(run, error, "reads %s, which is still with the ranks,", sk_tables[id].name))
        return false;
    if (is_pedigree && !is_at_hand) {
        add_pedigree(run, rows);
        return true;
    }
    add_saved(run, id, rows, error);
    sk_buffer_put(rows, run->shared.tables[id].data, run->shared.tables[id].size);
    add_unsaved(run, ranks, id, rows);
    return sk_ranks_agree(ranks, error);
}

static int find_table(const char *name, sk_error *error) {
    sk_buffer names = {0};
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        if (!sk_tables[t].is_packed && !strcmp(sk_tables[t].name, name)) return t;
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        if (!sk_tables[t].is_packed) sk_buffer_printf(&names, "%s%s", t ? ", " : "", sk_tables[t].name);
    sk_fail(error, SK_BAD_INPUT, "there is no table %s; choose from %s", name, names.data);
    sk_buffer_free(&names);
    return SK_NONE;
}

skerry_table sk_table_publish(const sk_table *table, const sk_buffer *rows, sk_buffer *columns,
                              sk_buffer *values) {
    const size_t count = rows->size / table->row_size;
    columns->size = values->size = 0;
    char *next =
        sk_buffer_grow(values, count * sk_table_stored_size(table) + 8 * (size_t)table->column_count);
    for (const sk_column *c = table->columns; c < table->columns + table->column_count; c++) {
        const skerry_column column = {c->name, c->units, c->description, (skerry_type)c->type, next};
        sk_column_extract(table, c, rows->data, count, next);
        next += SK_ROUND_UP(count * sk_type_size(c->type), 8);
        SK_PUT(columns, column);
    }
    return (skerry_table){(int64_t)count, table->column_count, (const skerry_column *)columns->data};
}

typedef struct {
    const char *name;
    skerry_table *table;
} reading;

static void undefine_means_of_none(sk_buffer *rows) {
    const sk_table *table = &sk_tables[SK_GENERATIONS];
    for (size_t at = 0; at < rows->size; at += table->row_size)
        for (int c = 0; c < table->column_count && !((sk_generation_row *)(rows->data + at))->count; c++)
            if (sk_column_needs_members(table, &table->columns[c]))
                *(double *)(rows->data + at + table->columns[c].offset) = NAN;
}

static void read_table(sk_run *run, void *argument, sk_error *error) {
    const reading *r = argument;
    const int id = find_table(r->name, error);
    if (id == SK_NONE) return;
    sk_buffer rows = {0};
    if (sk_run_read_rows(run, (sk_table_id)id, &rows, error)) {
        if (id == SK_GENERATIONS) undefine_means_of_none(&rows);
        *r->table = sk_table_publish(&sk_schema_of_config(&run->schema, run->metadata.config)[id], &rows,
                                     &run->columns, &run->values);
    }
    sk_buffer_free(&rows);
}

skerry_status skerry_read(skerry_simulation *simulation, const char *name, skerry_table *table) {
    *table = (skerry_table){0};
    return sk_run_call(simulation, read_table, &(reading){name, table});
}

static void digest_results(sk_run *run, void *digest, sk_error *error) {
    sk_rows rows = {0};
    for (int t = 0; t < SK_TABLE_COUNT && !error->count; t++)
        if (sk_digest_covers((sk_table_id)t)) sk_run_read_rows(run, (sk_table_id)t, &rows.tables[t], error);
    *(uint64_t *)digest = sk_digest_rows(&rows);
    sk_rows_free(&rows);
}

skerry_status skerry_digest(skerry_simulation *simulation, uint64_t *digest) {
    return sk_run_call(simulation, digest_results, digest);
}
