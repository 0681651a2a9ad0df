/* What a researcher does to an island between two generations: removing creatures, and introducing genomes.
 *
 * Each act changes the island at once, and is noted in its `interventions` until the next generation has been
 * recorded. A replay does the noted acts again. */
#ifndef SK_ISLAND_INTERVENTIONS_H
#define SK_ISLAND_INTERVENTIONS_H

#include "island/island.h"

enum { SK_REMOVED, SK_INTRODUCED };

/* An act. Any genome that was given follows it. The layout is stored. */
typedef struct {
    int size; /* in bytes, with this header; a multiple of 8 */
    int kind, action;
    int member; /* that was removed or replaced, or SK_NONE */
    int64_t id;
} sk_intervention;

/* The act at an offset into an island's `interventions`, which it moves on; or NULL at the end. */
const sk_intervention *sk_interventions_next(const sk_buffer *interventions, size_t *at);

/* These three are for a kind that persists. The first sets found (count) to 1 for those of the ascending ids
 * that are of its living members or waiting travellers. The others return how many they removed. */
void sk_interventions_find(const sk_island *island, int kind, const int64_t *ids, int count, double *found);
int sk_interventions_remove_ids(sk_island *island, int kind, const int64_t *ids, int count);
/* Removes a random `fraction` of the living, rounded to the nearest creature. */
int sk_interventions_remove_share(sk_island *island, int kind, double fraction);

/* Brings in `count` founders, which take the genomes (genome_count) in turn, or are random if there are none.
 * In a kind that is bred afresh they replace the last members, and at most all. Returns how many came. */
int sk_interventions_introduce(sk_island *island, int kind, sk_genome *const *genomes, int genome_count,
                               int count);

/* Does what an item of the schedule says. genomes: (genome_count), from its file. */
void sk_interventions_apply(sk_island *island, const sk_change *item, sk_genome *const *genomes,
                            int genome_count);

/* Repeats the acts that another copy of this island noted, and skips any that do not fit. */
void sk_interventions_repeat(sk_island *island, const sk_buffer *interventions);

#endif
