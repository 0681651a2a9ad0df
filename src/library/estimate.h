/* What a run will need, from its config. */
#ifndef SK_LIBRARY_ESTIMATE_H
#define SK_LIBRARY_ESTIMATE_H

#include "config/config.h"

typedef struct {
    double creatures;                 /* over all episodes */
    double memory, gpu_memory;        /* bytes; on a GPU the largest island's, as islands can take turns */
    double disk_per_generation;       /* bytes, with every kind at its max_count */
    double first_disk_per_generation; /* the same, at the founders' counts */
    double lives_per_generation;      /* bytes of the rows of lives, at max_count, written or only pruned */
    double ancestors;  /* bytes of /ancestors, after the generations asked for or else a part's */
    double checkpoint; /* bytes, without the ancestors */
    double part;       /* bytes of rows that make a part due to be written */
} sk_estimate;

/* A part holds at most this much of a rank's rows. As genomes grow it holds fewer generations, so that
 * memory stays as estimated. */
enum { SK_PART_BYTES = 256 << 20, SK_PART_GENERATIONS = 1000 };

/* For one process that holds the islands from `first` up to `end`, with networks of their founders' size. */
sk_estimate sk_estimate_make(const sk_config *config, int first, int end);
/* For all islands, with networks of their mean size over the generations from `first` up to `end`, if they
 * grow as fast as mutation adds to them. Selection against size makes that less. */
sk_estimate sk_estimate_grown(const sk_config *config, int first, int end);

#endif
