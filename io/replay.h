/* Recomputes any island at any generation of a run, alone, from its record: the last archived state
 * before it, and the migrants that arrived since. */
#ifndef SK_IO_REPLAY_H
#define SK_IO_REPLAY_H

#include "io/metadata.h"
#include "io/schema.h"
#include "run/driver.h"

/* Sets `island` to island `index` as it stood just before `generation` was played, which may be the
 * metadata's end_generation. Each generation on the way is checked against the record. The island
 * borrows the metadata's config, and is to be freed either way. Failures go to the reader. */
bool sk_replay(sk_reader *record, const sk_metadata *metadata, int generation, int index, sk_backend *backend,
               int threads, sk_island *island);

/* Before an island is played: gives it that generation's travellers, and what a fitness function decided. */
void sk_replay_given(sk_reader *record, sk_island *island);
/* Whether a scored island has the recorded fitness and state_hash. Failures go to the reader. */
bool sk_replay_check(sk_reader *record, const sk_island *island);
/* Plays, scores and checks the one island of a driver. False also if that was cancelled. */
bool sk_replay_play(sk_reader *record, sk_driver *driver);
/* Breeds the driver's island, and repeats the interventions of its next generation. */
void sk_replay_breed(sk_reader *record, sk_driver *driver);
/* An sk_peers exchange for one scored island. Any migrants that the record garbles are left out, and the
 * next check then fails. */
void sk_replay_arrivals(sk_reader *record, const sk_island *island, sk_migrant *migrants, int count);

typedef struct {
    sk_reader *record;
    const sk_island *island;
} sk_replay_source;

/* Peers that give a driver of that one island its recorded arrivals. They borrow `source`. */
sk_peers sk_replay_peers(sk_replay_source *source);

/* The latest archived generation that is not after `generation`; else 0, which follows from the seed. */
int sk_replay_start(sk_reader *record, int generation);

#endif
