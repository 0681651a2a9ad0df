/* A generation of a task that has no world. Each member has one trial, which gives it a score and measures.
 */
#ifndef SK_ISLAND_TRIALS_H
#define SK_ISLAND_TRIALS_H

#include "island/island.h"
#include "task/player.h"
#include "world/backend.h"

#define SK_MOST_FITNESS 1e100 /* so that any population's sum is finite */

/* Makes room for the trials of all members, with results of 0. */
void sk_trials_begin(sk_island *island);
/* Sets a member's score. */
void sk_trials_score(sk_island *island, int kind, int member, double score);
/* A member's measures, in the order of its kind's. */
static inline float *sk_trials_measures(const sk_island *island, int kind, int member) {
    return island->trials.measures[kind] + (ptrdiff_t)member * island->plan.measures;
}
/* Counts steps that brains took. */
static inline void sk_trials_count_steps(sk_island *island, int64_t steps) {
    island->trials.world.status.survivals += steps;
}

/* The draws of the present generation's trials of a kind. */
sk_rng sk_trials_rng(const sk_island *island, int kind);
/* A player for a member of a dealt island. The caller frees it. */
sk_player sk_trials_player(const sk_island *island, int kind, int member);
/* Tries all members of a dealt island, for a task that has a `score`. False if that was cancelled. */
bool sk_trials_play(sk_island *island, int threads, sk_cancel cancel);
void sk_trials_free(sk_trials *trials);

#endif
