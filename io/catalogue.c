#include "io/catalogue.h"

#include "core/memory.h"

#include <string.h>

static herr_t add_name(hid_t group, const char *name, const H5L_info_t *info, void *names) {
    (void)group, (void)info;
    cJSON_AddItemToArray(names, cJSON_CreateString(name));
    return 0;
}

/* In the order of writing, where the group has kept that. */
static const cJSON *list_members(sk_catalogue *catalogue, hid_t group) {
    cJSON *names = cJSON_CreateArray();
    if (H5Literate(group, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, add_name, names) < 0)
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name, names);
    cJSON_AddItemToArray(catalogue->text, names);
    return names;
}

static const char *attribute(sk_catalogue *catalogue, hid_t object, const char *name) {
    cJSON *attributes = sk_h5_get_attributes(object);
    const char *text = cJSON_GetStringValue(sk_json_get(attributes, name));
    catalogue->is_damaged |= !attributes;
    if (attributes) cJSON_AddItemToArray(catalogue->text, attributes);
    return text ? text : "";
}

static bool read_column(sk_catalogue *catalogue, hid_t group, sk_column *column) {
    hid_t dataset = H5Dopen2(group, column->name, H5P_DEFAULT);
    if (dataset < 0) return false;
    hid_t stored = H5Dget_type(dataset), native = H5Tget_native_type(stored, H5T_DIR_DEFAULT);
    bool known = false;
    for (sk_type type = SK_I8; type <= SK_F64 && !known; type++)
        known = H5Tequal(native, sk_h5_type(column->type = type)) > 0;
    column->units = attribute(catalogue, dataset, "units");
    column->description = attribute(catalogue, dataset, "description");
    H5Tclose(native);
    H5Tclose(stored);
    H5Dclose(dataset);
    return known;
}

/* In memory each column gets eight bytes of a row. */
static bool read_table(sk_catalogue *catalogue, hid_t file, sk_table *table) {
    hid_t group = H5Gopen2(file, table->name, H5P_DEFAULT);
    if (group < 0) return false;
    const cJSON *names = list_members(catalogue, group);
    sk_column *column = SK_NEW(sk_column, cJSON_GetArraySize(names));
    table->columns = column;
    table->description = attribute(catalogue, group, "description");
    bool ok = names->child;
    for (const cJSON *name = names->child; name && ok; name = name->next, table->column_count++) {
        *column = (sk_column){.name = name->valuestring, .offset = table->row_size};
        table->row_size += sizeof(uint64_t);
        ok = read_column(catalogue, group, column++);
    }
    H5Gclose(group);
    return ok;
}

sk_catalogue sk_catalogue_read(sk_reader *reader) {
    sk_catalogue catalogue = {.text = cJSON_CreateArray()};
    if (reader->failed) return catalogue;
    const cJSON *names = list_members(&catalogue, reader->file);
    catalogue.tables = SK_NEW(sk_table, cJSON_GetArraySize(names));
    for (const cJSON *name = names->child; name && !reader->failed; name = name->next) {
        sk_table *table = &catalogue.tables[catalogue.count++];
        table->name = name->valuestring;
        if (!read_table(&catalogue, reader->file, table))
            reader->failed =
                !sk_fail(reader->error, SK_BAD_INPUT, "cannot read %s: /%s is not a table of numbers",
                         reader->path.text, table->name);
    }
    if (catalogue.is_damaged && !reader->failed)
        reader->failed =
            !sk_fail(reader->error, SK_BAD_INPUT, "%s is damaged: its tables' descriptions cannot be read",
                     reader->path.text);
    return catalogue;
}

void sk_catalogue_free(sk_catalogue *catalogue) {
    for (int t = 0; t < catalogue->count; t++) free((void *)catalogue->tables[t].columns);
    free(catalogue->tables);
    cJSON_Delete(catalogue->text);
    *catalogue = (sk_catalogue){0};
}

/* A code's description lists its names: "0 founder, 1 clone". */
static cJSON *code_names(const char *description) {
    cJSON *names = cJSON_CreateArray();
    for (const char *at = description; *(at += strspn(at, ", 0123456789")); at += strcspn(at, ",")) {
        char *name = sk_format("%.*s", (int)strcspn(at, ","), at);
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
        free(name);
    }
    return names;
}

cJSON *sk_catalogue_names(const sk_reader *reader, const sk_column *column) {
    char *key = sk_format("%s_names", column->name);
    const cJSON *listed = sk_json_get(reader->attributes, strcmp(column->name, "kind") ? key : "kinds");
    free(key);
    if (cJSON_IsArray(listed)) return cJSON_Duplicate(listed, true);
    return strcmp(column->units, "code") ? NULL : code_names(column->description);
}
