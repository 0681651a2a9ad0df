#include "io/h5.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/heap.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void sk_h5_setup(void) {
    /* HDF5 1.10 locks a virtual dataset's sources whatever the property list says, and reads fill values
     * where it cannot. It looks at this variable once, on its first call. */
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", true);
}

hid_t sk_h5_type(sk_type type) {
    const hid_t types[] = {
        [SK_I8] = H5T_NATIVE_INT8,    [SK_I32] = H5T_NATIVE_INT32, [SK_I64] = H5T_NATIVE_INT64,
        [SK_U64] = H5T_NATIVE_UINT64, [SK_F32] = H5T_NATIVE_FLOAT, [SK_F64] = H5T_NATIVE_DOUBLE};
    return types[type];
}

static char cause[200];

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *unused) {
    (void)unused;
    const char *number = strstr(entry->desc, "errno = ");
    if (!depth)
        snprintf(cause, sizeof cause, "%s",
                 number ? strerror((int)strtol(number + 8, NULL, 10)) : entry->desc);
    return 0;
}

/* HDF5 calls this in place of printing its stack, which the next call would clear. */
static herr_t note_failure(hid_t stack, void *unused) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, keep_innermost, unused);
}

const char *sk_h5_cause(void) {
    return cause;
}

hid_t sk_h5_access(void) {
    H5dont_atexit(); /* its clean-up crashes on a file that could not be written */
    H5Eset_auto2(H5E_DEFAULT, note_failure, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V110);
    return access;
}

/* `count` is SK_NONE for a scalar. */
static bool put_attribute(hid_t object, const char *name, hid_t type, int count, const void *values) {
    const hsize_t size = (hsize_t)count;
    hid_t space = count == SK_NONE ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, NULL);
    hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = attribute >= 0 && (!count || H5Awrite(attribute, type, values) >= 0);
    if (attribute >= 0) H5Aclose(attribute);
    H5Sclose(space);
    return ok;
}

static bool put_strings(hid_t object, const char *name, int count, const void *values) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    bool ok = put_attribute(object, name, type, count, values);
    H5Tclose(type);
    return ok;
}

static bool put_text(hid_t object, const char *name, const char *text) {
    return put_strings(object, name, SK_NONE, &text);
}

static bool put_list(hid_t object, const cJSON *list) {
    const char **texts = SK_NEW(const char *, cJSON_GetArraySize(list));
    int count = 0;
    for (const cJSON *item = list->child; item; item = item->next) texts[count++] = item->valuestring;
    bool ok = put_strings(object, list->string, count, texts);
    free(texts);
    return ok;
}

bool sk_h5_put_attributes(hid_t object, const cJSON *attributes) {
    bool ok = true;
    for (const cJSON *item = attributes->child; item && ok; item = item->next) {
        uint64_t whole;
        if (cJSON_IsArray(item))
            ok = put_list(object, item);
        else if (cJSON_IsRaw(item) && sk_parse_whole(item->valuestring, &whole))
            ok = put_attribute(object, item->string,
                               strcmp(item->string, "seed") ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64, SK_NONE,
                               &whole);
        else
            ok = put_text(object, item->string, item->valuestring);
    }
    return ok;
}

static cJSON *get_strings(hid_t attribute, hid_t type, hid_t space) {
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const bool scalar = H5Sget_simple_extent_type(space) == H5S_SCALAR;
    cJSON *value = NULL;
    if (H5Tis_variable_str(type) <= 0) {
        char *text = sk_alloc(H5Tget_size(type) + 1, 1);
        if (scalar && H5Aread(attribute, type, text) >= 0) value = cJSON_CreateString(text);
        free(text);
        return value;
    }
    if (!sk_heap_is_passable(attribute, type, (size_t)count)) return NULL;
    char **texts = SK_NEW(char *, count);
    if (!count || H5Aread(attribute, type, texts) >= 0)
        value = scalar ? cJSON_CreateString(texts[0] ? texts[0] : "") : cJSON_CreateArray();
    for (hssize_t i = 0; i < count; i++) {
        if (value && !scalar) cJSON_AddItemToArray(value, cJSON_CreateString(texts[i] ? texts[i] : ""));
        H5free_memory(texts[i]);
    }
    free(texts);
    return value;
}

enum { TEXT_IS_LOST = 1 };

static herr_t get_attribute(hid_t object, const char *name, const H5A_info_t *info, void *attributes) {
    (void)info;
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    if (attribute < 0) return -1;
    hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    uint64_t whole;
    cJSON *value = NULL;
    if (H5Tget_class(type) == H5T_STRING)
        value = get_strings(attribute, type, space);
    else if (H5Tget_class(type) == H5T_INTEGER && H5Sget_simple_extent_npoints(space) == 1 &&
             H5Aread(attribute, H5T_NATIVE_UINT64, &whole) >= 0)
        value = sk_json_whole(whole);
    if (value) cJSON_AddItemToObject(attributes, name, value);
    const bool is_lost = !value && H5Tis_variable_str(type) > 0;
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return is_lost ? TEXT_IS_LOST : 0;
}

cJSON *sk_h5_get_attributes(hid_t object) {
    cJSON *attributes = cJSON_CreateObject();
    const herr_t outcome =
        H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, get_attribute, attributes);
    if (!outcome) return attributes;
    if (outcome < 0) note_failure(H5E_DEFAULT, NULL); /* a failed iteration does not call it */
    if (outcome == TEXT_IS_LOST) snprintf(cause, sizeof cause, "the text of its attributes is damaged");
    cJSON_Delete(attributes);
    return NULL;
}

bool sk_h5_put_table(hid_t file, const sk_table *table, int64_t rows, sk_h5_layout *layout,
                     const void *context) {
    hid_t order = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_link_creation_order(order, H5P_CRT_ORDER_TRACKED); /* readers then list the columns in our order */
    H5Pset_link_phase_change(order, 32, 0);
    hid_t group = H5Gcreate2(file, table->name, H5P_DEFAULT, order, H5P_DEFAULT);
    H5Pclose(order);
    if (group < 0) return false;
    hid_t space = H5Screate_simple(1, &(hsize_t){(hsize_t)rows}, NULL);
    bool ok = put_text(group, "description", table->description);
    for (const sk_column *column = table->columns; ok && column < table->columns + table->column_count;
         column++) {
        hid_t creation = layout(table, column, space, context);
        H5Pset_obj_track_times(creation, false);
        hid_t dataset = H5Dcreate2(group, column->name, sk_h5_type(column->type), space, H5P_DEFAULT,
                                   creation, H5P_DEFAULT);
        ok = dataset >= 0 && put_text(dataset, "units", column->units) &&
             put_text(dataset, "description", column->description);
        if (dataset >= 0) H5Dclose(dataset);
        H5Pclose(creation);
    }
    H5Sclose(space);
    H5Gclose(group);
    return ok;
}

hid_t sk_h5_open_column(hid_t file, const sk_table *table, const sk_column *column) {
    char path[128];
    snprintf(path, sizeof path, "/%s/%s", table->name, column->name);
    return H5Dopen2(file, path, H5P_DEFAULT);
}
