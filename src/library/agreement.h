/* Ranks that share a run must have been asked for the same run. Both functions are collective. */
#ifndef SK_LIBRARY_AGREEMENT_H
#define SK_LIBRARY_AGREEMENT_H

#include "config/config.h"
#include "mpi/ranks.h"

#include <skerry.h>

/* Rank 0 alone reads and names files, so another rank's names would be passed over without a word. `config`
 * is its path, or says that it is text. */
bool sk_agreement_check_options(const sk_ranks *ranks, const skerry_options *options, const char *config,
                                sk_error *error);
/* Names the first setting in which a rank differs from rank 0. */
bool sk_agreement_check_config(const sk_ranks *ranks, const sk_config *config, sk_error *error);

#endif
