#include "core/memory.h"
#include "io/export.h"
#include "io/schema.h"

#include <string.h>

bool sk_export_open_csv(const sk_export *export, const char *name, sk_csv *csv) {
    char *file = sk_format("%s.csv", name);
    bool ok = !export->record->error->count &&
              sk_csv_open(csv, sk_path_in(export->folder, file).text, export->record->error);
    free(file);
    return ok;
}

static void put_cell(sk_csv *csv, const void *row, const sk_column *column, const cJSON *names) {
    const void *value = (const char *)row + column->offset;
    switch (column->type) {
    case SK_F32: sk_csv_float(csv, *(const float *)value); break;
    case SK_F64: sk_csv_real(csv, *(const double *)value); break;
    case SK_U64: sk_csv_whole(csv, *(const uint64_t *)value); break;
    default: {
        const int64_t number = sk_scan_integer(row, column);
        const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(names, (int)number));
        if (name)
            sk_csv_text(csv, name);
        else if (names && number == SK_NONE)
            sk_csv_text(csv, "");
        else
            sk_csv_int(csv, number);
    }
    }
}

static void put_table(const sk_export *export, const sk_table *table) {
    sk_csv csv;
    if (!sk_export_open_csv(export, table->name, &csv)) return;
    cJSON **names = SK_NEW(cJSON *, table->column_count);
    for (int c = 0; c < table->column_count; c++) {
        names[c] = sk_catalogue_names(export->record, &table->columns[c]);
        sk_csv_text(&csv, table->columns[c].name);
    }
    sk_csv_end_row(&csv);
    const sk_column *count = sk_scan_column(table, "count");
    sk_scan scan = sk_scan_begin(export->record, table, export->choice);
    for (const void *row; !ferror(csv.file) && (row = sk_scan_next(&scan)); sk_csv_end_row(&csv))
        for (int c = 0; c < table->column_count; c++) {
            if (count && !sk_scan_integer(row, count) && sk_column_needs_members(table, &table->columns[c]))
                sk_csv_text(&csv, "");
            else
                put_cell(&csv, row, &table->columns[c], names[c]);
        }
    sk_csv_close(&csv, export->record->error);
    sk_scan_free(&scan);
    for (int c = 0; c < table->column_count; c++) cJSON_Delete(names[c]);
    free(names);
}

static void put_texts(sk_csv *csv, const char *const *texts) {
    while (*texts) sk_csv_text(csv, *texts++);
    sk_csv_end_row(csv);
}

/* Only the attributes that fit on one line: the seed, the versions and the like. */
static void put_attributes(const sk_export *export) {
    sk_csv csv;
    if (!sk_export_open_csv(export, "attributes", &csv)) return;
    put_texts(&csv, (const char *[]){"attribute", "value", NULL});
    for (const cJSON *item = export->record->attributes->child; item; item = item->next)
        if (item->valuestring && !strchr(item->valuestring, '\n'))
            put_texts(&csv, (const char *[]){item->string, item->valuestring, NULL});
    sk_csv_close(&csv, export->record->error);
}

static void put_columns(const sk_export *export) {
    sk_csv csv;
    if (!sk_export_open_csv(export, "columns", &csv)) return;
    put_texts(&csv, (const char *[]){"table", "column", "units", "description", NULL});
    for (int t = 0; t < export->catalogue->count; t++) {
        const sk_table *table = &export->catalogue->tables[t];
        for (const sk_column *c = table->columns;
             export->wanted[t] && c < table->columns + table->column_count; c++)
            put_texts(&csv, (const char *[]){table->name, c->name, c->units, c->description, NULL});
    }
    sk_csv_close(&csv, export->record->error);
}

void sk_export_csv(const sk_export *export) {
    for (int t = 0; t < export->catalogue->count; t++)
        if (export->wanted[t]) put_table(export, &export->catalogue->tables[t]);
    put_attributes(export);
    put_columns(export);
}
