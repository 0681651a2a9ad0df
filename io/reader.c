#include "io/reader.h"

#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool damaged(sk_reader *reader, const char *what, const char *cause) {
    if (!reader->failed)
        sk_fail(reader->error, SK_BAD_INPUT, "cannot read %s%s%s: %s", what, *what ? " from " : "",
                reader->path.text, cause);
    reader->failed = true;
    return false;
}

static const char *text_of(const cJSON *attributes, const char *name) {
    const cJSON *item = sk_json_get(attributes, name);
    return item && item->valuestring ? item->valuestring : "";
}

/* The name that a file with these attributes has as a part, without its ending. The caller frees it. */
static char *part_name_of(const cJSON *attributes) {
    return sk_format("%s-%s-%s", text_of(attributes, "run_id"), text_of(attributes, "first_generation"),
                     text_of(attributes, "end_generation"));
}

static bool open_file(sk_reader *reader, const char *path, sk_error *error) {
    hid_t access = sk_h5_access();
    *reader = (sk_reader){
        .path = sk_path_in("", path), .file = H5Fopen(path, H5F_ACC_RDONLY, access), .error = error};
    const bool opened = reader->file >= 0 && (reader->attributes = sk_h5_get_attributes(reader->file));
    H5Pclose(access);
    if (!opened) return damaged(reader, "", sk_h5_cause());
    return sk_reader_int(reader, "format_version") <= SK_FORMAT_VERSION ||
           damaged(reader, "", "a later version of Skerry wrote it; use that version");
}

static void close_file(sk_reader *reader) {
    if (reader->file >= 0) H5Fclose(reader->file);
    cJSON_Delete(reader->attributes);
    reader->file = H5I_INVALID_HID;
    reader->attributes = NULL;
}

bool sk_reader_open_part(sk_reader *reader, const char *path, sk_error *error) {
    if (!open_file(reader, path, error)) return false;
    char *own = part_name_of(reader->attributes);
    const char *name = basename(path);
    const size_t length = strlen(own);
    if (strncmp(name, own, length) != 0 || strcmp(name + length, ".h5") != 0 ||
        strcmp(text_of(reader->attributes, "contents"), "run") != 0 ||
        sk_json_get(reader->attributes, "parts"))
        reader->failed =
            !sk_fail(error, SK_BAD_INPUT,
                     "%s is damaged: it is not the part that its name says, but a file of %s", path, own);
    free(own);
    return !reader->failed;
}

/* HDF5 would quietly read a missing part as fill values. Only if `thorough` are the parts opened. */
static bool check_parts(sk_reader *reader, bool thorough) {
    const cJSON *names = sk_json_get(reader->attributes, "parts");
    for (const cJSON *name = names ? names->child : NULL; name && !reader->failed; name = name->next) {
        const sk_path path = sk_path_in(sk_path_folder(reader->path.text).text, name->valuestring);
        if (!sk_file_exists(path.text)) {
            reader->failed = !sk_fail(reader->error, SK_BAD_INPUT, "cannot read %s: its part %s is missing",
                                      reader->path.text, name->valuestring);
        } else if (thorough) {
            sk_reader part;
            reader->failed = !sk_reader_open_part(&part, path.text, reader->error);
            close_file(&part);
        }
    }
    return !reader->failed;
}

bool sk_reader_open(sk_reader *reader, const char *path, sk_error *error) {
    return open_file(reader, path, error) && check_parts(reader, true);
}

bool sk_reader_open_run(sk_reader *reader, const char *path, sk_error *error) {
    struct stat found;
    bool is_folder = !stat(path, &found) && S_ISDIR(found.st_mode);
    return sk_reader_open(reader, is_folder ? sk_path_in(path, "run.h5").text : path, error);
}

bool sk_reader_close(sk_reader *reader) {
    const bool ok = check_parts(reader, false);
    close_file(reader);
    return ok;
}

const char *sk_reader_text(sk_reader *reader, const char *name) {
    const cJSON *item = sk_json_get(reader->attributes, name);
    if (item && item->valuestring) return item->valuestring;
    damaged(reader, name, "it has no such attribute; is it one of Skerry's files?");
    return "";
}

int sk_reader_int(sk_reader *reader, const char *name) {
    uint64_t value;
    if (sk_parse_whole(sk_reader_text(reader, name), &value) && value <= INT32_MAX) return (int)value;
    damaged(reader, name, "it is not a whole number");
    return 0;
}

static hid_t open_column(sk_reader *reader, const sk_table *table, const sk_column *column) {
    hid_t dataset = reader->failed ? H5I_INVALID_HID : sk_h5_open_column(reader->file, table, column);
    if (dataset < 0) damaged(reader, table->name, sk_h5_cause());
    return dataset;
}

int64_t sk_reader_rows(sk_reader *reader, const sk_table *table) {
    if (table->optional && !reader->failed && !H5Lexists(reader->file, table->name, H5P_DEFAULT)) return 0;
    hid_t dataset = open_column(reader, table, table->columns);
    if (dataset < 0) return 0;
    hid_t space = H5Dget_space(dataset);
    int64_t rows = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    H5Dclose(dataset);
    return SK_MAX(rows, 0);
}

static void read_values(sk_reader *reader, const sk_table *table, hid_t dataset, sk_type type, int64_t first,
                        int64_t count, void *values) {
    const hsize_t start = (hsize_t)first, size = (hsize_t)count;
    if (!reader->failed) {
        hid_t space = H5Dget_space(dataset), memory = H5Screate_simple(1, &size, NULL);
        if (H5Sget_simple_extent_ndims(space) != 1 ||
            H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, NULL, &size, NULL) < 0 ||
            H5Dread(dataset, sk_h5_type(type), memory, space, H5P_DEFAULT, values) < 0)
            damaged(reader, table->name, sk_h5_cause());
        H5Sclose(memory);
        H5Sclose(space);
    }
    if (reader->failed) memset(values, 0, size * sk_type_size(type));
}

void sk_reader_column(sk_reader *reader, const sk_table *table, const sk_column *column, int64_t first,
                      int64_t count, void *values) {
    if (count <= 0) return;
    hid_t dataset = open_column(reader, table, column);
    read_values(reader, table, dataset, column->type, first, count, values);
    if (dataset >= 0) H5Dclose(dataset);
}

void sk_reader_get(sk_reader *reader, const sk_table *table, int64_t first, int64_t count, sk_buffer *rows) {
    if (count <= 0) return;
    const size_t bytes = (size_t)count * table->row_size;
    void *added = memset(sk_buffer_grow(rows, bytes), 0, bytes),
         *values = sk_resize(NULL, (size_t)count, sizeof(uint64_t));
    for (const sk_column *column = table->columns; column < table->columns + table->column_count; column++) {
        sk_reader_column(reader, table, column, first, count, values);
        sk_column_insert(table, column, values, (size_t)count, added);
    }
    free(values);
    if (reader->failed) rows->size -= bytes;
}

int64_t sk_reader_seek(sk_reader *reader, const sk_table *table, int generation, int island) {
    int64_t low = 0, high = sk_reader_rows(reader, table);
    if (!high) return 0;
    hid_t keys[2] = {open_column(reader, table, &table->columns[0]),
                     open_column(reader, table, &table->columns[1])};
    while (low < high && !reader->failed) {
        const int64_t middle = low + (high - low) / 2;
        int32_t found[2];
        for (int k = 0; k < 2; k++) read_values(reader, table, keys[k], SK_I32, middle, 1, &found[k]);
        if (found[0] < generation || (found[0] == generation && found[1] < island))
            low = middle + 1;
        else
            high = middle;
    }
    for (int k = 0; k < 2; k++)
        if (keys[k] >= 0) H5Dclose(keys[k]);
    return low;
}

sk_cursor sk_reader_get_bytes(sk_reader *reader, const sk_table *table, int generation, int island,
                              sk_buffer *words) {
    const int64_t first = sk_reader_seek(reader, table, generation, island);
    const int64_t count = SK_MAX(sk_reader_seek(reader, table, generation, island + 1) - first, 0);
    sk_buffer_reuse(words, (size_t)count * sizeof(uint64_t));
    if (count) sk_reader_column(reader, table, &table->columns[2], first, count, words->data);
    sk_cursor all = {.data = words->data, .left = reader->failed ? 0 : words->size};
    sk_cursor bytes = sk_cursor_take_sized(&all);
    bytes.failed |= all.failed;
    return bytes;
}

void sk_reader_get_island(sk_reader *reader, const sk_table *table, int generation, int island,
                          sk_buffer *rows) {
    const int64_t first = sk_reader_seek(reader, table, generation, island);
    sk_reader_get(reader, table, first, sk_reader_seek(reader, table, generation, island + 1) - first, rows);
}
