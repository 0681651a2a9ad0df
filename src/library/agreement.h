/* Ranks that share a run must have been asked for the same run. All functions are collective. */
#ifndef SK_LIBRARY_AGREEMENT_H
#define SK_LIBRARY_AGREEMENT_H

#include "config/config.h"
#include "config/json.h"
#include "mpi/ranks.h"

#include <skerry.h>

/* Rank 0 alone reads and names files, so another rank's names would be passed over without a word. `config`
 * is its path, or says that it is text. */
bool sk_agreement_check_options(const sk_ranks *ranks, const skerry_options *options, const char *config,
                                sk_error *error);
/* Names the first setting in which a rank differs from rank 0. */
bool sk_agreement_check_config(const sk_ranks *ranks, const sk_config *config, sk_error *error);
/* The same for any JSON that each rank has read, such as a sweep. */
bool sk_agreement_check_tree(const sk_ranks *ranks, const cJSON *own, sk_error *error);
/* Each rank reads the config's files of genomes for itself. Names the first whose bytes differ between two
 * ranks. A rank need not have a file that its islands do not use. */
bool sk_agreement_check_file(const sk_ranks *ranks, const char *path, sk_error *error);
bool sk_agreement_check_files(const sk_ranks *ranks, const sk_config *config, sk_error *error);
/* Each rank also reads the run that a branch starts from. */
bool sk_agreement_check_parent(const sk_ranks *ranks, const char *run_id, sk_error *error);

#endif
