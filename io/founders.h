/* A kind's `founders` setting: it starts from saved genomes. */
#ifndef SK_IO_FOUNDERS_H
#define SK_IO_FOUNDERS_H

#include "island/island.h"

/* islands: (count), consecutive and freshly founded under one config. On each, a kind's members take its
 * file's genomes in turn. If the genomes name several kinds, it takes only its own. Each rank reads the files
 * for itself. */
bool sk_founders_apply(sk_island *islands, int count, sk_error *error);
/* Fails if sk_founders_apply would fail on any island. */
bool sk_founders_check(const sk_config *config, sk_error *error);

#endif
