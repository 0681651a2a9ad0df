/* A run's record, opened to take its populations from. */
#ifndef SK_EXPERIMENT_SAVED_H
#define SK_EXPERIMENT_SAVED_H

#include "io/metadata.h"
#include "island/batch.h"

/* Zeroed is safe to free. It holds no file open, so there may be thousands. */
typedef struct {
    char *path; /* as it was given */
    sk_metadata metadata;
    int *generations; /* (generation_count), ascending: the first, the archived ones and the last */
    int generation_count;
} sk_saved;

/* Refuses a record with no generation. Free it either way. */
bool sk_saved_read(sk_saved *saved, const char *path, sk_error *error);
/* Fails unless both have the same kinds, in the same order. */
bool sk_saved_check_kinds(const sk_saved *one, const sk_saved *other, sk_error *error);
/* An island as a generation began or, if `scored`, once that has been played again. Free it either way. */
bool sk_saved_island(const sk_saved *saved, int generation, int index, bool scored, sk_backend *backend,
                     int threads, sk_island *island, sk_error *error);
void sk_saved_free(sk_saved *saved);

static inline int sk_saved_last(const sk_saved *saved) {
    return saved->metadata.end_generation - 1;
}

/* An island's settings with its overrides, but without the schedule. */
static inline const sk_scenario *sk_saved_scenario(const sk_saved *saved, int island) {
    return sk_config_island(saved->metadata.config, island);
}

#endif
