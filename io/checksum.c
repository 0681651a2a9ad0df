#include "io/checksum.h"

#include "core/hash.h"
#include "core/memory.h"

enum { ROWS_PER_READ = 1 << 16 };

static uint64_t hash_text(uint64_t hash, const char *text) {
    return sk_hash_bytes(hash, text, strlen(text));
}

/* Each value is multiplied by a key for its row, and the product's halves are folded. That is a third of
 * sk_hash's work, which shows where every tick is logged. */
static inline uint64_t sum_values(uint64_t salt, int64_t first, const char *values, size_t size,
                                  int64_t count) {
    const uint64_t stride = UINT64_C(0x9e3779b97f4a7c15), mask = UINT64_C(0xbf58476d1ce4e5b9);
    uint64_t sum = 0, key = salt + (uint64_t)first * stride;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++, key += stride) {
        uint64_t value = 0;
        memcpy(&value, values + (size_t)i * size, size);
        const __uint128_t product = (__uint128_t)(value ^ mask) * key;
        sum += (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return sum;
}

uint64_t sk_checksum_values(const sk_table *table, const sk_column *column, int64_t first, int64_t count,
                            const void *values) {
    const uint64_t salt = hash_text(hash_text(0, table->name), column->name);
    switch (sk_type_size(column->type)) { /* a constant size makes each copy one move */
    case 1: return sum_values(salt, first, values, 1, count);
    case 4: return sum_values(salt, first, values, 4, count);
    default: return sum_values(salt, first, values, 8, count);
    }
}

/* The names are fixed, so that a user may add attributes. */
uint64_t sk_checksum_attributes(const cJSON *attributes) {
    static const char *const names[] = {"contents", "run_id", "build",  "config",     "launches",
                                        "parent",   "kinds",  "labels", "trait_names"};
    uint64_t hash = 0;
    for (int i = 0; i < SK_COUNT(names); i++) {
        const cJSON *value = sk_json_get(attributes, names[i]);
        for (const cJSON *item = sk_json_first(value); item; item = sk_json_next(value, item))
            hash = hash_text(hash, item->valuestring);
    }
    return hash;
}

void sk_checksum_add_up(const sk_ranks *ranks, uint64_t *sums, int count) {
    if (ranks->size > 1) MPI_Allreduce(MPI_IN_PLACE, sums, count, MPI_UINT64_T, MPI_SUM, ranks->comm);
}

/* 53 bits are kept, so that doubles hold them. */
bool sk_checksum_store(hid_t file, const char *path, uint64_t sum) {
    hid_t group = H5Gopen2(file, path, H5P_DEFAULT), scalar = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Aexists(group, SK_CHECKSUM) > 0 ? H5Aopen(group, SK_CHECKSUM, H5P_DEFAULT)
                                                        : H5Acreate2(group, SK_CHECKSUM, H5T_NATIVE_INT64,
                                                                     scalar, H5P_DEFAULT, H5P_DEFAULT);
    const bool ok =
        attribute >= 0 && H5Awrite(attribute, H5T_NATIVE_UINT64, &(uint64_t){sum & SK_EXACT_MASK}) >= 0;
    if (attribute >= 0) H5Aclose(attribute);
    if (group >= 0) H5Gclose(group);
    H5Sclose(scalar);
    return ok;
}

/* False if the group at `path` has no checksum. An unreadable one gives a value that matches nothing. */
static bool find_stored(const sk_reader *reader, const char *path, uint64_t *sum) {
    if (reader->failed || H5Aexists_by_name(reader->file, path, SK_CHECKSUM, H5P_DEFAULT) <= 0) return false;
    hid_t attribute = H5Aopen_by_name(reader->file, path, SK_CHECKSUM, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) != 1 || H5Aread(attribute, H5T_NATIVE_UINT64, sum) < 0)
        *sum = UINT64_MAX;
    H5Sclose(space);
    H5Aclose(attribute);
    return true;
}

bool sk_checksum_compare(sk_reader *reader, const sk_table *table, uint64_t sum) {
    uint64_t stored;
    if (find_stored(reader, table->name, &stored) && stored != (sum & SK_EXACT_MASK))
        reader->failed = !sk_fail(reader->error, SK_BAD_INPUT, "%s is damaged: /%s fails its checksum",
                                  reader->path.text, table->name);
    return !reader->failed;
}

static uint64_t read_share(const sk_ranks *ranks, sk_reader *reader, const sk_table *table, void *values) {
    const int64_t rows = sk_reader_rows(reader, table), end = rows * (ranks->rank + 1) / ranks->size;
    uint64_t sum = 0;
    for (const sk_column *column = table->columns; column < table->columns + table->column_count; column++)
        for (int64_t first = rows * ranks->rank / ranks->size; first < end && !reader->failed;
             first += ROWS_PER_READ) {
            const int64_t count = SK_MIN(end - first, ROWS_PER_READ);
            sk_reader_column(reader, table, column, first, count, values);
            sum += sk_checksum_values(table, column, first, count, values);
            sk_reader_tell(reader, "checking column", column - table->columns + 1, table->column_count);
        }
    return sum;
}

static void check_attributes(sk_reader *reader) {
    uint64_t stored;
    if (find_stored(reader, "/", &stored) &&
        stored != (sk_checksum_attributes(reader->attributes) & SK_EXACT_MASK))
        reader->failed =
            !sk_fail(reader->error, SK_BAD_INPUT, "%s is damaged: its root attributes fail their checksum",
                     reader->path.text);
}

bool sk_checksum_check_together(const sk_ranks *ranks, sk_reader *reader, const sk_table *tables, int count) {
    uint64_t *sums = SK_NEW(uint64_t, count), *values = sk_resize(NULL, ROWS_PER_READ, sizeof(uint64_t));
    check_attributes(reader);
    for (int t = 0; t < count; t++) sums[t] = read_share(ranks, reader, &tables[t], values);
    reader->failed = !sk_ranks_agree(ranks, reader->error);
    sk_checksum_add_up(ranks, sums, count);
    for (int t = 0; t < count; t++) sk_checksum_compare(reader, &tables[t], sums[t]);
    free(values);
    free(sums);
    reader->failed = !sk_ranks_agree(ranks, reader->error);
    return !reader->failed;
}

bool sk_checksum_check(sk_reader *reader, const sk_table *tables, int count) {
    const cJSON *names = sk_json_get(reader->attributes, "parts");
    if (reader->failed || !sk_checksum_check_together(&sk_lone_rank, reader, tables, names ? 0 : count))
        return false;
    for (const cJSON *name = sk_json_first(names); name && !reader->failed;
         name = sk_json_next(names, name)) {
        sk_reader part;
        sk_reader_open(&part, sk_path_in(sk_path_folder(reader->path.text).text, name->valuestring).text,
                       reader->error);
        part.progress = reader->progress;
        part.context = reader->context;
        sk_checksum_check_together(&sk_lone_rank, &part, tables, count);
        reader->failed = !sk_reader_close(&part);
    }
    return !reader->failed;
}
