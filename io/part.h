/* A part: a whole record of some generations of a run, in parts/ within its folder. */
#ifndef SK_IO_PART_H
#define SK_IO_PART_H

#include "io/metadata.h"
#include "io/schema.h"
#include "mpi/ranks.h"

typedef struct {
    int first, end; /* generations */
    int64_t rows[SK_TABLE_COUNT];
} sk_part;

/* Relative to the run's folder. The run's id is in it, since HDF5 would take a missing source from
 * any file of the same name under the working directory. */
sk_path sk_part_name(const sk_metadata *metadata, const sk_part *part);
sk_path sk_part_path(const char *folder, const sk_metadata *metadata, const sk_part *part);
/* Whether a file in parts/ is named as a part of any run, and which generations it then holds. */
bool sk_part_parse_name(const char *name, sk_part *part);
/* Those of its values, in a file. */
double sk_part_bytes(const sk_part *part);

/* Collective: writes all ranks' rows of generations part->first up to part->end, and counts them. */
bool sk_part_write(const sk_ranks *ranks, const char *path, const sk_metadata *metadata, const sk_rows *rows,
                   sk_part *part, sk_error *error);

/* Collective: copies consecutive parts into one file. Only each one's first `rows` are taken. It fails,
 * and writes nothing, if one is damaged. */
bool sk_parts_merge(const sk_ranks *ranks, const char *folder, const sk_metadata *metadata,
                    const sk_part *parts, int count, const char *path, sk_error *error);
sk_part sk_parts_sum(const sk_part *parts, int count);

/* One process: writes virtual datasets over the parts to `path`, which is in the run's folder. */
bool sk_parts_index(const char *path, const sk_metadata *metadata, const sk_part *parts, int count,
                    sk_error *error);

#endif
