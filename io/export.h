/* Writes chosen rows of a record in other forms, into a folder that exists. Failures go to the record's
 * error, and may leave some files behind. */
#ifndef SK_IO_EXPORT_H
#define SK_IO_EXPORT_H

#include "io/catalogue.h"
#include "io/csv.h"
#include "io/metadata.h"
#include "io/scan.h"
#include "world/backend.h"

typedef struct {
    sk_reader *record;
    const sk_metadata *metadata; /* NULL unless the record is a run's */
    const sk_catalogue *catalogue;
    const bool *wanted; /* (catalogue->count) */
    sk_choice choice;
    const char *folder;
    sk_backend *backend; /* if set, sk_export_genomes gives all members of one generation */
    int threads;
} sk_export;

/* A file per wanted table, with indices and codes by name, then attributes.csv and columns.csv. */
void sk_export_csv(const sk_export *export);
/* A compressed run.h5 with the wanted tables' rows, and with those that a replay needs. */
void sk_export_h5(const sk_export *export);
/* These two need metadata. The champions, as genomes.json; and MoonAI's files for one island. */
void sk_export_genomes(const sk_export *export);
void sk_export_moonai(const sk_export *export);

/* For the exporters themselves. The first opens NAME.csv, unless there has been a failure. */
bool sk_export_open_csv(const sk_export *export, const char *name, sk_csv *csv);
void sk_export_moonai_genomes(const sk_export *export);

#endif
