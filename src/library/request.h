/* What a user asks of a run, and the config that this comes to. */
#ifndef SK_LIBRARY_REQUEST_H
#define SK_LIBRARY_REQUEST_H

#include "config/json.h"
#include "core/embedded.h"
#include "library/machine.h"

#include <skerry.h>

/* Words in the order given. Zeroed is empty; free `words` when done. */
typedef struct {
    const char **words;
    int count;
} sk_words;

void sk_words_add(sk_words *list, const char *word);

/* Changes to a config. Free `sets.words` when done. */
typedef struct {
    const char *seed, *generations, *islands, *checkpoint;
    sk_words sets;
} sk_changes;

/* The same as skerry_options' settings, in a new list that ends in NULL. */
char **sk_changes_list(const sk_changes *changes);
void sk_changes_free_list(char **list);

/* What a copy of a simulation starts from. */
typedef struct {
    const char *config, *parent; /* JSON; the second may be "" */
    int first_generation, end_generation;
    sk_cursor islands; /* each packed, with its size before it */
} sk_original;

/* Everything is borrowed. */
typedef struct {
    skerry_options options;      /* but for its `config` */
    const cJSON *tree;           /* the config; NULL takes that of the run resumed or started from */
    const char *file;            /* what messages call it */
    const sk_node_place *place;  /* as in sk_machine_options */
    const sk_original *original; /* for a copy; else NULL */
} sk_request;

/* Collective: rank 0 reads the file, or else the shipped config of that name, and all parse it. NULL on
 * error. */
cJSON *sk_request_load(const sk_ranks *ranks, const char *path, sk_error *error);

/* The configs that are built in, by their files' names. */
extern const sk_embedded sk_shipped_configs[];

/* A tree with the changes laid over it, read as by sk_config_read. */
sk_config *sk_request_config(const cJSON *tree, const char *file, const sk_changes *changes, int islands,
                             uint64_t seed, sk_error *error);

#endif
