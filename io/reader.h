/* Reads a file of tables, in one process. After the first failure every read gives nothing, so
 * callers may read on and check once, with sk_reader_close. */
#ifndef SK_IO_READER_H
#define SK_IO_READER_H

#include "io/files.h"
#include "io/h5.h"

typedef struct {
    sk_path path;
    hid_t file;
    cJSON *attributes;
    sk_error *error;
    bool failed;
    /* NULL, or set after opening to hear how far long work on the file has come. */
    void (*progress)(void *context, const char *what, int64_t done, int64_t count);
    void *context;
} sk_reader;

static inline void sk_reader_tell(const sk_reader *reader, const char *what, int64_t done, int64_t count) {
    if (reader->progress) reader->progress(reader->context, what, done, count);
}

/* Refuses a newer format, and an index that lacks one of its parts. Close it whatever this returns. */
bool sk_reader_open(sk_reader *reader, const char *path, sk_error *error);
/* The same for a part, which must be of the run and the generations that its name says. */
bool sk_reader_open_part(sk_reader *reader, const char *path, sk_error *error);
/* The same for a run's record, given its folder or the file itself. */
bool sk_reader_open_run(sk_reader *reader, const char *path, sk_error *error);
/* False if anything failed, or if a part has gone in the meantime. */
bool sk_reader_close(sk_reader *reader);

/* Root attributes. A missing one is a failure, and reads as "" or 0. The text is the reader's. */
const char *sk_reader_text(sk_reader *reader, const char *name);
int sk_reader_int(sk_reader *reader, const char *name);

int64_t sk_reader_rows(sk_reader *reader, const sk_table *table);
void sk_reader_column(sk_reader *reader, const sk_table *table, const sk_column *column, int64_t first,
                      int64_t count, void *values);
/* Appends rows, as structs. */
void sk_reader_get(sk_reader *reader, const sk_table *table, int64_t first, int64_t count, sk_buffer *rows);

/* For tables ordered by their first two columns, generation and island: the first row at or after
 * a pair, by bisection, and the rows of one pair. */
int64_t sk_reader_seek(sk_reader *reader, const sk_table *table, int generation, int island);
void sk_reader_get_island(sk_reader *reader, const sk_table *table, int generation, int island,
                          sk_buffer *rows);
/* For a table of packed bytes: the bytes of one generation and island, which lie in `words`. The cursor has
 * failed if there are none. */
sk_cursor sk_reader_get_bytes(sk_reader *reader, const sk_table *table, int generation, int island,
                              sk_buffer *words);

#endif
