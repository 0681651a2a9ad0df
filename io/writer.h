/* Writes one HDF5 file of tables, collectively, under a temporary name.
 *
 * Rank 0 reserves the space and lays the file out alone, so a full disk is found while it can still
 * be reported. Then all ranks write values. A failure at that stage is fatal: it may have reached
 * one rank only, and closing the file would hang or hide it. What several ranks wrote is read
 * back against its checksums before it gets its name, since MPI-IO has been seen to lose data in
 * silence. Every call here is collective. */
#ifndef SK_IO_WRITER_H
#define SK_IO_WRITER_H

#include "io/files.h"
#include "io/h5.h"
#include "mpi/ranks.h"

typedef struct {
    const sk_table *tables;
    const int64_t *rows; /* (table_count), over all ranks */
    int table_count;
    const cJSON *attributes; /* only rank 0's are used */
    sk_h5_layout *layout;    /* NULL for plain datasets */
    const void *context;
    bool is_index; /* its values are in other files, which have their checksums */
} sk_outline;

/* Consecutive rows of a table in the file. */
typedef struct {
    int64_t first, count;
} sk_stretch;

typedef struct {
    const sk_ranks *ranks;
    sk_path path, temporary;
    hid_t file, transfer;
    const sk_outline *outline;
    uint64_t *checksums; /* (table_count): of what this rank has written */
    int folder;          /* a descriptor, where several ranks write */
} sk_writer;

/* Until sk_writer_close, the outline must last. */
bool sk_writer_open(sk_writer *writer, const sk_ranks *ranks, const char *path, const sk_outline *outline,
                    sk_error *error);
/* This rank's rows of one of the outline's tables. Some rank must have rows. */
void sk_writer_put_rows(sk_writer *writer, const sk_table *table, const void *rows, sk_stretch stretch);
void sk_writer_put_column(sk_writer *writer, const sk_table *table, const sk_column *column,
                          const void *values, sk_stretch stretch);
/* Once all ranks have synced, gives the file its name. A file of that name is first renamed to
 * `previous`, unless that is NULL. If any rank already has an error, the file is removed instead. */
bool sk_writer_close(sk_writer *writer, const char *previous, sk_error *error);

/* A whole file at once. Each rank has rows (table_count), or entries for a packed table. They are ordered by
 * a leading int32 in [first, end), such as the generation; within one value of it, lower ranks come first.
 * The outline's `rows` is not used. If `totals` (table_count) is not NULL, it gets the rows written. */
bool sk_writer_write(const sk_ranks *ranks, const char *path, const char *previous, sk_outline outline,
                     const sk_buffer *rows, int first, int end, int64_t *totals, sk_error *error);

#endif
