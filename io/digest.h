/* Hashes of a record's values. They do not depend on how the file is laid out. */
#ifndef SK_IO_DIGEST_H
#define SK_IO_DIGEST_H

#include "io/reader.h"
#include "io/schema.h"

uint64_t sk_digest_table(sk_reader *reader, const sk_table *table);

/* One hash of the results, which no logging setting changes. The reader fails if they are damaged. */
uint64_t sk_digest_results(sk_reader *reader);
/* The same, of rows in memory. It reads only the tables that it covers. */
uint64_t sk_digest_rows(const sk_rows *rows);
bool sk_digest_covers(sk_table_id table);

#endif
