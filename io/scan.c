#include "io/scan.h"

#include <string.h>

enum { ROWS_PER_BLOCK = 1 << 15 };

const sk_column *sk_scan_column(const sk_table *table, const char *name) {
    for (int c = 0; c < table->column_count; c++)
        if (!strcmp(table->columns[c].name, name)) return &table->columns[c];
    return NULL;
}

int64_t sk_scan_integer(const void *row, const sk_column *column) {
    const void *value = (const char *)row + column->offset;
    return column->type == SK_I8    ? *(const int8_t *)value
           : column->type == SK_I32 ? *(const int32_t *)value
                                    : *(const int64_t *)value;
}

sk_scan sk_scan_begin(sk_reader *reader, const sk_table *table, sk_choice choice) {
    sk_scan scan = {.reader = reader,
                    .table = table,
                    .choice = choice,
                    .island = sk_scan_column(table, "island"),
                    .kind = sk_scan_column(table, "kind")};
    const bool ordered = sk_scan_column(table, "generation") == table->columns && scan.island;
    scan.next = ordered ? sk_reader_seek(reader, table, choice.generations.first, 0) : 0;
    scan.end = ordered ? sk_reader_seek(reader, table, choice.generations.last + 1, 0)
                       : sk_reader_rows(reader, table);
    return scan;
}

static bool within(const void *row, const sk_column *column, sk_range range) {
    return !column ||
           (sk_scan_integer(row, column) >= range.first && sk_scan_integer(row, column) <= range.last);
}

static const void *peek(sk_scan *scan) {
    for (;; scan->at += scan->table->row_size) {
        if (scan->at == scan->block.size) {
            const int64_t count = SK_MIN(scan->end - scan->next, ROWS_PER_BLOCK);
            scan->at = scan->block.size = 0;
            sk_reader_get(scan->reader, scan->table, scan->next, count, &scan->block);
            scan->next += count;
            sk_reader_tell(scan->reader, scan->table->name, scan->next, scan->end);
        }
        if (!scan->block.size) return NULL;
        const void *row = scan->block.data + scan->at;
        if (within(row, scan->island, scan->choice.islands) && within(row, scan->kind, scan->choice.kinds))
            return row;
    }
}

const void *sk_scan_next(sk_scan *scan) {
    const void *row = peek(scan);
    if (row) scan->at += scan->table->row_size;
    return row;
}

const void *sk_scan_next_of(sk_scan *scan, int generation) {
    const void *row = peek(scan);
    return row && sk_scan_integer(row, scan->table->columns) == generation ? sk_scan_next(scan) : NULL;
}

void sk_scan_free(sk_scan *scan) {
    sk_buffer_free(&scan->block);
}
