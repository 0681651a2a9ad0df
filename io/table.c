#include "io/table.h"

#include <string.h>

static const struct {
    size_t size;
    const char *name;
} types[] = {[SK_I8] = {1, "int8"},    [SK_I32] = {4, "int32"},   [SK_I64] = {8, "int64"},
             [SK_U64] = {8, "uint64"}, [SK_F32] = {4, "float32"}, [SK_F64] = {8, "float64"}};

size_t sk_type_size(sk_type type) {
    return types[type].size;
}

size_t sk_table_stored_size(const sk_table *table) {
    size_t size = 0;
    for (int c = 0; c < table->column_count; c++) size += sk_type_size(table->columns[c].type);
    return size;
}

static void copy_strided(char *to, size_t to_step, const char *from, size_t from_step, size_t count,
                         size_t size) {
    switch (size) { /* a constant size makes each copy one move */
    case 1:
        for (size_t i = 0; i < count; i++) to[i * to_step] = from[i * from_step];
        break;
    case 4:
        for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, 4);
        break;
    default:
        for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, 8);
        break;
    }
}

void sk_column_extract(const sk_table *table, const sk_column *column, const void *rows, size_t count,
                       void *values) {
    size_t size = sk_type_size(column->type);
    if (count) copy_strided(values, size, (const char *)rows + column->offset, table->row_size, count, size);
}

void sk_column_insert(const sk_table *table, const sk_column *column, const void *values, size_t count,
                      void *rows) {
    size_t size = sk_type_size(column->type);
    if (count) copy_strided((char *)rows + column->offset, table->row_size, values, size, count, size);
}

static bool is_alike(const sk_column *a, const sk_column *b) {
    return a->type == b->type && !strcmp(a->name, b->name) && !strcmp(a->units, b->units) &&
           !strcmp(a->description, b->description);
}

/* The first of the tables that has a column just like this one. One of them must. */
static const sk_table *first_with(const sk_table *table, const sk_column *column) {
    for (;; table++)
        for (int c = 0; c < table->column_count; c++)
            if (is_alike(&table->columns[c], column)) return table;
}

/* Names the columns that earlier tables have described. */
static void refer_back(const sk_table *tables, const sk_table *table, sk_buffer *text) {
    const char *lead = " It has";
    for (const sk_table *earlier = tables; earlier < table; earlier++) {
        int count = 0, listed = 0;
        for (int c = 0; c < table->column_count; c++)
            count += first_with(tables, &table->columns[c]) == earlier;
        for (const sk_column *c = table->columns; listed < count; c++) {
            if (first_with(tables, c) != earlier) continue;
            listed++;
            sk_buffer_printf(text, "%s `%s`", listed == 1 ? lead : listed == count ? " and" : ",", c->name);
        }
        if (count) sk_buffer_printf(text, " as in `/%s`", earlier->name), lead = ", and";
    }
    if (*lead == ',') sk_buffer_printf(text, ".");
}

void sk_tables_document(const sk_table *tables, int count, sk_buffer *text) {
    for (const sk_table *table = tables; table < tables + count; table++) {
        const char *head = "\n| Column | Type | Units | Meaning |\n|---|---|---|---|\n";
        sk_buffer_printf(text, "### `/%s`\n\n%s.", table->name, table->description);
        refer_back(tables, table, text);
        sk_buffer_printf(text, "\n");
        for (const sk_column *c = table->columns; c < table->columns + table->column_count; c++) {
            if (first_with(tables, c) != table) continue;
            sk_buffer_printf(text, "%s| `%s` | %s | %s | %s |\n", head, c->name, types[c->type].name,
                             c->units, c->description);
            head = "";
        }
        sk_buffer_printf(text, "\n");
    }
}
