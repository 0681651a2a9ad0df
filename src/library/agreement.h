/* Ranks that share a run must have been asked for the same run. All functions are collective. */
#ifndef SK_LIBRARY_AGREEMENT_H
#define SK_LIBRARY_AGREEMENT_H

#include "config/config.h"
#include "config/json.h"
#include "mpi/ranks.h"

#include <skerry.h>

/* Rank 0 alone reads and names files, so another rank's names would be ignored without a word. `config` is
 * the config's path, or a phrase that stands for a config given as text. */
bool sk_agreement_check_options(const sk_ranks *ranks, const skerry_options *options, const char *config,
                                sk_error *error);
/* Names the first setting in which a rank differs from rank 0. */
bool sk_agreement_check_config(const sk_ranks *ranks, const sk_config *config, sk_error *error);
/* The same for any JSON that each rank has read, such as a sweep. */
bool sk_agreement_check_tree(const sk_ranks *ranks, const cJSON *own, sk_error *error);
/* Each rank reads files of genomes for itself. These two fail if a file's bytes differ between two ranks: the
 * file at `path`, or any that the config names. A rank need not have a file that its islands do not use. */
bool sk_agreement_check_file(const sk_ranks *ranks, const char *path, sk_error *error);
bool sk_agreement_check_files(const sk_ranks *ranks, const sk_config *config, sk_error *error);
/* Each rank also reads the run that a branch starts from. Fails unless all found the same run_id. */
bool sk_agreement_check_parent(const sk_ranks *ranks, const char *run_id, sk_error *error);

#endif
