/* What is being watched: a run's folder, which may be changing, or a config alone. */
#ifndef SK_VIEW_SOURCE_H
#define SK_VIEW_SOURCE_H

#include "io/metadata.h"
#include "island/island.h"

#include <sys/stat.h>

/* Zeroed is safe to free. */
typedef struct {
    const char *name;  /* borrowed: the path that the user gave */
    sk_config *config; /* owned */
    sk_path folder;    /* "" for a config */
    sk_path path;      /* of the record */
    /* Generations from `first` up to `end` can be shown, and the record holds those before `recorded`. */
    int first, recorded, end;
    bool running;
    bool first_is_saved;  /* else the first generation is founded */
    bool knows_beginning; /* from the files that a run has before it has rows */
    bool is_open;
    sk_reader record;
    struct stat opened; /* the record's file as it then was */
} sk_source;

bool sk_source_of_run(sk_source *source, const char *path, sk_error *error);
/* Takes the config. */
void sk_source_of_config(sk_source *source, const char *name, sk_config *config);
void sk_source_free(sk_source *source);

/* Catches up with the folder. Until the next call, the record's failures go to `error`. */
bool sk_source_refresh(sk_source *source, sk_error *error);
/* Lets go of the record's files until the next refresh. */
void sk_source_rest(sk_source *source);
/* Whether what was read since the last refresh can be trusted. A run replaces its index and then
 * removes the old parts, which HDF5 quietly reads as zeros. */
bool sk_source_is_current(const sk_source *source);

static inline bool sk_source_has_rows(const sk_source *source) {
    return source->recorded > source->first;
}

/* The number of islands if they are the tiles of a landscape, and otherwise 0. */
int sk_source_tiles(const sk_source *source);

/* For an island that has just come to its generation: does the interventions that the record has for it or,
 * beyond the record, those of the schedule. */
bool sk_source_intervene(sk_source *source, sk_island *island, sk_error *error);

/* The latest generation, not after the one given, that needs no playing to reach. */
int sk_source_start(sk_source *source, int generation);
/* An island at such a generation. It is to be freed either way. */
bool sk_source_island(sk_source *source, int generation, int index, sk_island *island, sk_error *error);

#endif
