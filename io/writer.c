#include "io/writer.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/checksum.h"
#include "io/packed.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The most rows that are written at once. MPI counts bytes in an int, and a column is a copy. */
enum { ROWS_PER_WRITE = 1 << 17, METADATA_BYTES = 1 << 18 };

static hid_t plain_layout(const sk_table *table, const sk_column *column, hid_t space, const void *context) {
    (void)table, (void)column, (void)space, (void)context;
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    return creation;
}

static off_t bytes_needed(const sk_outline *outline) {
    char *attributes = cJSON_PrintUnformatted(outline->attributes);
    size_t bytes = METADATA_BYTES + 2 * strlen(attributes);
    cJSON_free(attributes);
    for (int t = 0; t < outline->table_count && !outline->layout; t++)
        bytes += (size_t)outline->rows[t] * sk_table_stored_size(&outline->tables[t]);
    return (off_t)bytes;
}

/* Where space cannot be reserved, as on older Lustre and NFS, it is at least checked. Returns an errno. */
static int reserve(int file, off_t bytes) {
    struct statvfs disk;
    if (!fallocate(file, 0, 0, bytes)) return 0;
    if (errno != EOPNOTSUPP && errno != ENOSYS && errno != EINTR) return errno;
    return !fstatvfs(file, &disk) && disk.f_blocks &&
                   (double)disk.f_bavail * (double)disk.f_frsize < (double)bytes
               ? ENOSPC
               : 0;
}

static void lay_out(sk_writer *writer, const sk_outline *outline, sk_error *error) {
    hid_t access = sk_h5_access();
    H5Pset_fapl_sec2(access);
    H5Pset_sieve_buf_size(access, 0); /* or HDF5 reads around each small write */
    writer->file = H5Fcreate(writer->temporary.text, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    int *descriptor;
    bool ok = writer->file >= 0 && H5Fget_vfd_handle(writer->file, H5P_DEFAULT, (void **)&descriptor) >= 0;
    int cause = ok ? reserve(*descriptor, bytes_needed(outline)) : 0;
    ok = ok && !cause && sk_h5_put_attributes(writer->file, outline->attributes);
    ok = ok && sk_checksum_store(writer->file, "/", sk_checksum_attributes(outline->attributes));
    for (int t = 0; ok && t < outline->table_count; t++)
        ok = sk_h5_put_table(writer->file, &outline->tables[t], outline->rows[t],
                             outline->layout ? outline->layout : plain_layout, outline->context) &&
             (outline->is_index || sk_checksum_store(writer->file, outline->tables[t].name, 0));
    haddr_t end; /* all is allocated now, so the spare room can go */
    ok = ok && H5Fget_eoa(writer->file, &end) >= 0;
    if (ok && ftruncate(*descriptor, (off_t)end)) ok = !(cause = errno);
    if (ok && writer->ranks->size > 1) ok = H5Fclose(writer->file) >= 0;
    if (ok) return;
    sk_fail(error, SK_FAILED, "cannot write %s (%s): %s", writer->path.text,
            sk_word_bytes((double)bytes_needed(outline)).text, cause ? strerror(cause) : sk_h5_cause());
    unlink(writer->temporary.text);
}

/* Whether the system has refused a write. MPI's own errors do not say why, and Open MPI can drop the
 * error of a collective write altogether. */
static bool was_refused(void) {
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
}

static void lose(const sk_writer *writer) __attribute__((noreturn));
static void lose(const sk_writer *writer) {
    const char *cause = was_refused() ? strerror(errno) : sk_h5_cause();
    unlink(writer->temporary.text);
    sk_fatal("cannot write %s on rank %d: %s", writer->path.text, writer->ranks->rank, cause);
}

/* MPI-IO reads what comes before a colon as a file system's name, so it reaches the folder by a descriptor.
 */
static bool open_together(sk_writer *writer, sk_error *error) {
    const sk_path folder = sk_path_folder(writer->temporary.text);
    const char *slash = strrchr(writer->temporary.text, '/');
    if (!sk_file_exists(writer->temporary.text))
        sk_fail(error, SK_FAILED, "cannot write %s: all ranks must see its folder, on a shared file system",
                writer->path.text);
    if (!sk_ranks_agree(writer->ranks, error)) return false;
    writer->folder = open(folder.text, O_PATH | O_CLOEXEC);
    if (writer->folder < 0) sk_fatal("cannot open %s: %s", folder.text, strerror(errno));
    char *name = sk_format("/proc/self/fd/%d/%s", writer->folder, slash ? slash + 1 : writer->temporary.text);
    hid_t access = sk_h5_access();
    H5Pset_fapl_mpio(access, writer->ranks->comm, MPI_INFO_NULL);
    H5Pset_all_coll_metadata_ops(access, true);
    writer->file = H5Fopen(name, H5F_ACC_RDWR, access);
    free(name);
    H5Pclose(access);
    if (writer->file < 0) lose(writer);
    H5Pset_dxpl_mpio(writer->transfer = H5Pcreate(H5P_DATASET_XFER), H5FD_MPIO_COLLECTIVE);
    return true;
}

bool sk_writer_open(sk_writer *writer, const sk_ranks *ranks, const char *path, const sk_outline *outline,
                    sk_error *error) {
    *writer = (sk_writer){
        ranks, sk_path_in("", path), sk_path_temporary(path), H5I_INVALID_HID, H5P_DEFAULT, outline, NULL,
        -1};
    if (!ranks->rank) lay_out(writer, outline, error);
    sk_ranks_share(ranks, &writer->temporary, sizeof writer->temporary);
    if (!sk_ranks_agree(ranks, error) || (ranks->size > 1 && !open_together(writer, error))) return false;
    writer->checksums = SK_NEW(uint64_t, outline->table_count);
    return true;
}

/* The part of a table's extent that some stretches cover. */
static hid_t select_stretches(hid_t dataset, const sk_stretch *stretches, int count) {
    hid_t space = H5Dget_space(dataset);
    H5Sselect_none(space);
    for (const sk_stretch *s = stretches; s < stretches + count; s++)
        if (s->count)
            H5Sselect_hyperslab(space, H5S_SELECT_OR, &(hsize_t){(hsize_t)s->first}, NULL, &(hsize_t){1},
                                &(hsize_t){(hsize_t)s->count});
    return space;
}

static void put_values(sk_writer *writer, hid_t dataset, sk_type type, hid_t selection, const void *values) {
    const hsize_t count = (hsize_t)H5Sget_select_npoints(selection);
    hid_t memory = H5Screate_simple(1, &(hsize_t){SK_MAX(count, 1)}, NULL);
    if (!count) H5Sselect_none(memory);
    errno = 0;
    if (H5Dwrite(dataset, sk_h5_type(type), memory, selection, writer->transfer, values) < 0) lose(writer);
    if (was_refused()) lose(writer);
    H5Sclose(memory);
    if (H5Dclose(dataset) < 0) lose(writer);
}

static hid_t open_column(const sk_writer *writer, const sk_table *table, const sk_column *column) {
    hid_t dataset = sk_h5_open_column(writer->file, table, column);
    if (dataset < 0) lose(writer);
    return dataset;
}

static void add_to_checksum(sk_writer *writer, const sk_table *table, const sk_column *column,
                            const char *values, const sk_stretch *stretches, int count) {
    for (const sk_stretch *s = stretches; s < stretches + count; s++) {
        writer->checksums[table - writer->outline->tables] +=
            sk_checksum_values(table, column, s->first, s->count, values);
        values += (size_t)s->count * sk_type_size(column->type);
    }
}

void sk_writer_put_column(sk_writer *writer, const sk_table *table, const sk_column *column,
                          const void *values, sk_stretch stretch) {
    hid_t dataset = open_column(writer, table, column), selection = select_stretches(dataset, &stretch, 1);
    add_to_checksum(writer, table, column, values, &stretch, 1);
    put_values(writer, dataset, column->type, selection, values);
    H5Sclose(selection);
}

static void put_round(sk_writer *writer, const sk_table *table, const char *rows, size_t row_count,
                      const sk_stretch *stretches, int count) {
    void *values = sk_resize(NULL, row_count, sizeof(uint64_t));
    hid_t selection = H5I_INVALID_HID;
    for (const sk_column *column = table->columns; column < table->columns + table->column_count; column++) {
        hid_t dataset = open_column(writer, table, column);
        if (selection < 0) selection = select_stretches(dataset, stretches, count);
        sk_column_extract(table, column, rows, row_count, values);
        add_to_checksum(writer, table, column, values, stretches, count);
        put_values(writer, dataset, column->type, selection, values);
    }
    H5Sclose(selection);
    free(values);
    int *descriptor; /* the disk can start on this table while the next is transposed */
    if (writer->ranks->size == 1 && H5Fget_vfd_handle(writer->file, H5P_DEFAULT, (void **)&descriptor) >= 0)
        sync_file_range(*descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

/* This rank's rows, or entries of a packed table, fill its stretches in ascending order. */
static void put_in_rounds(sk_writer *writer, const sk_table *table, const void *rows, bool are_entries,
                          const sk_stretch *stretches, int count) {
    const sk_stretch *const end = stretches + count;
    sk_packed_place place = {rows, 0};
    sk_buffer taken = {0}, unpacked = {0};
    int64_t used = 0; /* of the first stretch */
    for (size_t done = 0;;) {
        int64_t size = 0;
        for (taken.size = 0; stretches < end && size < ROWS_PER_WRITE;) {
            sk_stretch piece = {stretches->first + used,
                                SK_MIN(stretches->count - used, ROWS_PER_WRITE - size)};
            SK_PUT(&taken, piece);
            size += piece.count;
            used += piece.count;
            if (used == stretches->count) stretches++, used = 0;
        }
        double anyone = (double)size;
        sk_ranks_most(writer->ranks, &anyone, 1);
        if (anyone == 0) break; /* HDF5 fails a collective write of nothing */
        unpacked.size = 0;
        if (are_entries)
            sk_packed_take(&place, sk_buffer_grow(&unpacked, (size_t)size * table->row_size), size);
        const char *own = are_entries || !size ? unpacked.data : (const char *)rows + done * table->row_size;
        put_round(writer, table, own, (size_t)size, (const sk_stretch *)taken.data,
                  (int)(taken.size / sizeof(sk_stretch)));
        done += (size_t)size;
    }
    sk_buffer_free(&taken);
    sk_buffer_free(&unpacked);
}

void sk_writer_put_rows(sk_writer *writer, const sk_table *table, const void *rows, sk_stretch stretch) {
    put_in_rounds(writer, table, rows, false, &stretch, 1);
}

/* Overwrites the checksums of 0 that lay_out stored, which are already right for empty tables. */
static void store_checksums(sk_writer *writer) {
    const sk_outline *outline = writer->outline;
    sk_checksum_add_up(writer->ranks, writer->checksums, outline->table_count);
    for (int t = 0; t < outline->table_count; t++)
        if (writer->checksums[t] &&
            !sk_checksum_store(writer->file, outline->tables[t].name, writer->checksums[t]))
            lose(writer);
    free(writer->checksums);
}

/* Checks the written file against its checksums, reading it without MPI-IO. */
static void read_back(const sk_writer *writer, sk_error *error) {
    sk_reader reader;
    sk_error damage = {0};
    sk_reader_open(&reader, writer->temporary.text, &damage);
    if (!sk_checksum_check_together(writer->ranks, &reader, writer->outline->tables,
                                    writer->outline->table_count))
        sk_fail(error, SK_FAILED,
                "%s does not read back as it was written, so it is discarded: the disk is full or "
                "failing, or MPI-IO lost data (with Open MPI, try OMPI_MCA_io=^ompio)",
                writer->temporary.text);
    sk_reader_close(&reader);
    sk_error_clear(&damage);
}

bool sk_writer_close(sk_writer *writer, const char *previous, sk_error *error) {
    const sk_ranks *ranks = writer->ranks;
    errno = 0;
    store_checksums(writer);
    if (H5Fclose(writer->file) < 0) lose(writer);
    if (ranks->size > 1) {
        H5Pclose(writer->transfer);
        close(writer->folder);
    }
    sk_file_sync(writer->temporary.text, error);
    if (sk_ranks_agree(ranks, error) && ranks->size > 1) read_back(writer, error);
    if (!error->count && !ranks->rank) {
        if (previous) rename(writer->path.text, previous); /* there may be none yet */
        sk_file_publish(writer->temporary.text, writer->path.text, error);
    }
    if (error->count && !ranks->rank) unlink(writer->temporary.text);
    return sk_ranks_agree(ranks, error);
}

/* Turns this rank's, the lower ranks' and everyone's rows per key into this rank's stretches. */
static int64_t find_stretches(const int64_t *mine, const int64_t *before, const int64_t *all, int keys,
                              sk_buffer *stretches) {
    int64_t total = 0;
    for (int key = 0; key < keys; total += all[key++]) {
        sk_stretch next = {total + before[key], mine[key]};
        sk_stretch *last = stretches->size ? (sk_stretch *)(stretches->data + stretches->size) - 1 : NULL;
        if (last && last->first + last->count == next.first)
            last->count += next.count;
        else if (next.count)
            SK_PUT(stretches, next);
    }
    return total;
}

static void count_by_key(const sk_table *table, const sk_buffer *rows, int first, int64_t *counts) {
    for (size_t at = 0; at < rows->size;) {
        const void *row = rows->data + at;
        counts[*(const int32_t *)row - first] += table->is_packed ? sk_packed_rows(row) : 1;
        at += table->is_packed ? sk_packed_size(row) : table->row_size;
    }
}

bool sk_writer_write(const sk_ranks *ranks, const char *path, const char *previous, sk_outline outline,
                     const sk_buffer *rows, int first, int end, int64_t *totals, sk_error *error) {
    const int keys = end - first, tables = outline.table_count;
    const size_t cells = (size_t)keys * (size_t)tables;
    int64_t *mine = SK_NEW(int64_t, 3 * cells + (size_t)tables), *before = mine + cells,
            *all = before + cells, *sums = all + cells;
    sk_buffer *stretches = SK_NEW(sk_buffer, tables);
    for (int t = 0; t < tables; t++)
        count_by_key(&outline.tables[t], &rows[t], first, mine + (ptrdiff_t)t * keys);
    sk_ranks_sums(ranks, mine, before, all, (int)cells);
    for (size_t t = 0, at = 0; t < (size_t)tables; t++, at += (size_t)keys)
        sums[t] = find_stretches(mine + at, before + at, all + at, keys, &stretches[t]);
    if (totals) memcpy(totals, sums, (size_t)tables * sizeof *sums);
    outline.rows = sums;
    sk_writer writer;
    bool ok = sk_writer_open(&writer, ranks, path, &outline, error);
    for (int t = 0; t < tables; t++) {
        if (ok)
            put_in_rounds(&writer, &outline.tables[t], rows[t].data, outline.tables[t].is_packed,
                          (const sk_stretch *)stretches[t].data,
                          (int)(stretches[t].size / sizeof(sk_stretch)));
        sk_buffer_free(&stretches[t]);
    }
    free(stretches);
    free(mine);
    return ok && sk_writer_close(&writer, previous, error);
}
