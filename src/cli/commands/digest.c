#include "io/digest.h"

#include "cli/options.h"
#include "cli/say.h"
#include "io/checksum.h"
#include "io/schema.h"

#include <inttypes.h>

static sk_status digest(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    const char *path = NULL;
    const sk_syntax syntax = {
        "digest DIR",
        "Prints a hash of each table's values, all but /timing. The last line is one hash of the\n"
        "results, which no logging setting changes: equal runs have equal ones. It first checks\n"
        "the record against its checksums, and says what is damaged.",
        NULL,
        0,
        &path,
        1,
        1};
    if (!sk_options_parse(&syntax, arguments, error)) return SK_OK;
    sk_reader reader;
    uint64_t hashes[SK_TABLE_COUNT];
    bool shown[SK_TABLE_COUNT]; /* an empty table that may be missing must not tell two records apart */
    sk_reader_open_run(&reader, path, error);
    reader.progress = sk_say_progress;
    sk_schema schema;
    const sk_table *tables = sk_schema_of_record(&schema, reader.attributes);
    sk_checksum_check(&reader, tables, SK_TABLE_COUNT);
    for (int t = 0; t < SK_TABLE_COUNT; t++) {
        shown[t] = t != SK_TIMING && (!tables[t].optional || sk_reader_rows(&reader, &tables[t]));
        hashes[t] = shown[t] ? sk_digest_table(&reader, &tables[t]) : 0;
    }
    const uint64_t results = sk_digest_results(&reader);
    if (!sk_reader_close(&reader)) return SK_OK;
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        if (shown[t]) sk_say("%-19s%016" PRIx64, sk_tables[t].name, hashes[t]);
    sk_say("%-19s%016" PRIx64, "results", results);
    return SK_OK;
}

const sk_command sk_command_digest = {"digest", "Hash a run's record, to show that two runs are the same",
                                      false, digest};
