/* A part: a whole record of some generations of a run, in parts/ within its folder. Where a run keeps only
 * ancestors, its last part has no generations and holds /ancestors, which counts in no other part. */
#ifndef SK_IO_RECORD_PART_H
#define SK_IO_RECORD_PART_H

#include "io/metadata.h"
#include "io/schema.h"
#include "mpi/ranks.h"

typedef struct {
    int first, end; /* generations */
    int64_t rows[SK_TABLE_COUNT];
} sk_record_part;

/* A path from the run's folder. The name holds the run's id, since HDF5 would take a missing source from
 * any file of the same name under the working directory. */
sk_path sk_record_part_name(const sk_metadata *metadata, const sk_record_part *part);
sk_path sk_record_part_path(const char *folder, const sk_metadata *metadata, const sk_record_part *part);
/* Whether a file in parts/ is named as a part of any run, and which generations it then holds. */
bool sk_record_part_parse_name(const char *name, sk_record_part *part);

typedef struct {
    char name[NAME_MAX + 1];
    sk_record_part part; /* with no rows counted */
} sk_listed_part;
/* A new list (sk_listed_part) of the files in a run's parts/ that are named as parts of any run. */
sk_buffer sk_record_parts_list(const char *folder);

/* The bytes that the values of a part take in a file. */
double sk_record_part_bytes(const sk_metadata *metadata, const sk_record_part *part);

/* Collective: writes all ranks' rows of generations part->first up to part->end, and counts them. */
bool sk_record_part_write(const sk_ranks *ranks, const char *path, const sk_metadata *metadata,
                          const sk_rows *rows, sk_record_part *part, sk_error *error);

/* Collective: copies consecutive parts into one file. Only each part's first `rows` are taken. The merge
 * fails, and writes nothing, if a part is damaged. */
bool sk_record_parts_merge(const sk_ranks *ranks, const char *folder, const sk_metadata *metadata,
                           const sk_record_part *parts, int count, const char *path, sk_error *error);
sk_record_part sk_record_parts_sum(const sk_record_part *parts, int count);

/* One process: writes virtual datasets over the parts to `path`, which is in the run's folder. */
bool sk_record_parts_index(const char *path, const sk_metadata *metadata, const sk_record_part *parts,
                           int count, sk_error *error);

#endif
