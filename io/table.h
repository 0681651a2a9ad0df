/* A table is a group of equal-length, one-dimensional numeric datasets. In memory it is an array of
 * structs. One description drives writing, reading, hashing and the docs. */
#ifndef SK_IO_TABLE_H
#define SK_IO_TABLE_H

#include "core/buffer.h"

typedef enum { SK_I8, SK_I32, SK_I64, SK_U64, SK_F32, SK_F64 } sk_type;

typedef struct {
    const char *name;
    size_t offset; /* in the row's struct */
    sk_type type;
    const char *units, *description;
} sk_column;

typedef struct {
    const char *name, *description;
    size_t row_size;
    const sk_column *columns;
    int column_count;
    bool optional;  /* a file that an earlier release wrote lacks it, and reads as having no rows */
    bool is_packed; /* it holds bytes that only Skerry reads, and its rows wait as entries (packed.h) */
} sk_table;

/* A column for a member of a row's struct; its type follows from the member's. */
#define SK_COLUMN(row, member, units, description) SK_COLUMN_AS(#member, row, member, units, description)
#define SK_COLUMN_AS(name, row, member, units, description) \
    { name, offsetof(row, member), SK_TYPE_OF(((row *)0)->member), units, description }
#define SK_TYPE_OF(value)       \
    _Generic(value, int8_t      \
             : SK_I8, int32_t   \
             : SK_I32, int64_t  \
             : SK_I64, uint64_t \
             : SK_U64, float    \
             : SK_F32, double   \
             : SK_F64)
#define SK_TABLE(name, description, row, columns) \
    { name, description, sizeof(row), columns, SK_COUNT(columns), false, false }
#define SK_OPTIONAL_TABLE(name, description, row, columns) \
    { name, description, sizeof(row), columns, SK_COUNT(columns), true, false }

size_t sk_type_size(sk_type type);
/* Bytes of one row in a file. */
size_t sk_table_stored_size(const sk_table *table);

/* Copy one column out of `count` rows, and into them. */
void sk_column_extract(const sk_table *table, const sk_column *column, const void *rows, size_t count,
                       void *values);
void sk_column_insert(const sk_table *table, const sk_column *column, const void *values, size_t count,
                      void *rows);

/* Appends a section of Markdown for each table. A column that several have is described once. */
void sk_tables_document(const sk_table *tables, int count, sk_buffer *text);

#endif
