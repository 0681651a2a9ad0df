/* A sweep: treatments times seeds, from one JSON file. */
#ifndef SK_EXPERIMENT_SWEEP_H
#define SK_EXPERIMENT_SWEEP_H

#include "config/config.h"
#include "config/json.h"

enum { SK_MOST_TASKS = 100000, SK_MOST_TREATMENTS = 2000 };

typedef struct {
    char *name;        /* safe as a folder's */
    cJSON *changes;    /* what it sets */
    cJSON *tree;       /* its whole config, but for the seed */
    sk_config *config; /* the same, read */
} sk_treatment;

/* Zeroed is safe to free. It owns all that it points to. */
typedef struct {
    cJSON *tree;      /* the file, with its config written in */
    const char *from; /* the run that all start from, as for --from; or NULL. It is in `tree` */
    bool migrated;    /* its file is of an old format, and does not say so */
    sk_treatment *treatments;
    uint64_t *seeds;
    int treatment_count, seed_count;
} sk_sweep;

/* Reads the file, and checks every treatment's config. Free it either way. */
bool sk_sweep_load(sk_sweep *sweep, const char *path, sk_error *error);
/* After the file at `path` was refused: adds the likely cause, if `folder` holds runs of an old format. */
void sk_sweep_explain_failure(const sk_sweep *sweep, const char *path, const char *folder, sk_error *error);
void sk_sweep_free(sk_sweep *sweep);

/* Tasks go seed by seed, so that added seeds renumber none. */
static inline int sk_sweep_tasks(const sk_sweep *sweep) {
    return sweep->treatment_count * sweep->seed_count;
}
static inline const sk_treatment *sk_sweep_treatment(const sk_sweep *sweep, int task) {
    return &sweep->treatments[task % sweep->treatment_count];
}
static inline uint64_t sk_sweep_seed(const sk_sweep *sweep, int task) {
    return sweep->seeds[task / sweep->treatment_count];
}

#endif
