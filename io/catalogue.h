/* The tables that a file holds, as the file itself describes them, whatever wrote it. */
#ifndef SK_IO_CATALOGUE_H
#define SK_IO_CATALOGUE_H

#include "io/reader.h"

/* Zeroed is safe to free. It owns the tables and their text. */
typedef struct {
    sk_table *tables;
    int count;
    cJSON *text;
    bool is_damaged; /* some of the text could not be read */
} sk_catalogue;

/* Failures go to the reader. */
sk_catalogue sk_catalogue_read(sk_reader *reader);
void sk_catalogue_free(sk_catalogue *catalogue);

/* A new list of the names that an index or a code stands for, or NULL if it has none. */
cJSON *sk_catalogue_names(const sk_reader *reader, const sk_column *column);

#endif
