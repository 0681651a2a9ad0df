#include "io/digest.h"

#include "core/hash.h"
#include "core/memory.h"
#include "io/checksum.h"

enum { ROWS_PER_BLOCK = 1 << 16 }; /* part of the hash's definition */

/* The counts are fixed, so that a column added at the end of a table changes no published digest. */
static const struct {
    sk_table_id table;
    int columns;
} unthinned[] = {{SK_GENERATIONS, 16}, {SK_EPISODES, 8}, {SK_MIGRATIONS, 9}, {SK_MIGRATION_LINKS, 9}};

/* The rows are the reader's, or where that is NULL those `held`. */
static uint64_t hash_columns(sk_reader *reader, const sk_buffer *held, const sk_table *table, int columns,
                             uint64_t hash) {
    const int64_t rows = reader ? sk_reader_rows(reader, table) : (int64_t)(held->size / table->row_size);
    void *values = SK_NEW(uint64_t, ROWS_PER_BLOCK);
    for (const sk_column *column = table->columns; column < table->columns + columns; column++)
        for (int64_t first = 0; first < rows && !(reader && reader->failed); first += ROWS_PER_BLOCK) {
            const int64_t count = SK_MIN(rows - first, ROWS_PER_BLOCK);
            if (reader)
                sk_reader_column(reader, table, column, first, count, values);
            else
                sk_column_extract(table, column, held->data + (size_t)first * table->row_size, (size_t)count,
                                  values);
            if (reader) sk_reader_tell(reader, table->name, column - table->columns + 1, columns);
            hash = sk_hash_bytes(hash, values, (size_t)count * sk_type_size(column->type));
        }
    free(values);
    return sk_hash(hash, (uint64_t)rows);
}

static uint64_t hash_results(sk_reader *reader, const sk_rows *rows) {
    uint64_t hash = 0;
    for (int i = 0; i < SK_COUNT(unthinned); i++)
        hash = hash_columns(reader, &rows->tables[unthinned[i].table], &sk_tables[unthinned[i].table],
                            unthinned[i].columns, hash);
    return hash;
}

uint64_t sk_digest_table(sk_reader *reader, const sk_table *table) {
    return hash_columns(reader, &(sk_buffer){0}, table, table->column_count, 0);
}

uint64_t sk_digest_results(sk_reader *reader) {
    for (int i = 0; i < SK_COUNT(unthinned); i++)
        sk_checksum_check(reader, &sk_tables[unthinned[i].table], 1);
    return hash_results(reader, &(sk_rows){0});
}

uint64_t sk_digest_rows(const sk_rows *rows) {
    return hash_results(NULL, rows);
}

bool sk_digest_covers(sk_table_id table) {
    for (int i = 0; i < SK_COUNT(unthinned); i++)
        if (unthinned[i].table == table) return true;
    return false;
}
