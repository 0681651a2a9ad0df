/* A tournament: who is tried against whom, and the table of how they did. */
#ifndef SK_EXPERIMENT_TOURNAMENT_H
#define SK_EXPERIMENT_TOURNAMENT_H

#include "experiment/arena.h"
#include "io/csv.h"
#include "mpi/ranks.h"

typedef enum {
    SK_AGAINST_UNEVOLVED,
    SK_AGAINST_SCRIPTED,
    SK_AGAINST_GENERATIONS,
    SK_AGAINST_ISLANDS,
    SK_AGAINST_RUNS,
    SK_AGAINST_COUNT
} sk_against;

enum { SK_TOURNAMENT_EPISODES = 8 }; /* by default */

extern const char *const sk_against_names[SK_AGAINST_COUNT];
extern const char *const sk_entrant_names[SK_SIDE_UNEVOLVED];

/* Everything is borrowed. */
typedef struct {
    const sk_saved *runs;
    int run_count;    /* of those that enter; the world's run may come after them */
    int world_run;    /* SK_NONE: the entrant's own, but the first run's against runs */
    unsigned against; /* a bit for each sk_against */
    sk_side_sort entrants;
    bool chain; /* each run came from the one before, and together they are one history */
    const char *generations, *islands; /* like "0,10-12,last", or NULL for the usual ones */
    uint64_t seed;
    int episodes;
    int ticks;                     /* of an episode; 0 for the world's own */
    const char *const *knock_outs; /* (knock_out_count); "senses" stands for each sense in turn */
    int knock_out_count;
} sk_tournament_rules;

/* One kind of an entrant, against all other kinds of an opponent. */
typedef struct {
    sk_side entrant, opponent;
    int kind;
    size_t lineup; /* trials may share one */
} sk_trial;

/* Zeroed is safe to free. */
typedef struct {
    sk_tournament_rules rules;
    const sk_scenario *kinds; /* for their names */
    sk_trial *trials;
    sk_lineup *lineups;
    size_t trial_count, lineup_count;
    sk_buffer knock_outs; /* of char *, owned */
    sk_buffer scores;     /* on rank 0, once played */
} sk_tournament;

/* Checks the rules and lists the trials. Free it either way. */
bool sk_tournament_draw(sk_tournament *tournament, sk_tournament_rules rules, sk_error *error);
/* Collective: shares the lineups out among the ranks, and gathers the scores on rank 0. */
bool sk_tournament_play(sk_tournament *tournament, const sk_ranks *ranks, sk_venue venue, sk_error *error);
/* A trial's score in one episode. */
sk_score sk_tournament_score(const sk_tournament *tournament, const sk_trial *trial, int episode);
/* The mean of a declared measure in that episode. NaN if the kind has none of that name there, or has died
 * out. */
float sk_tournament_measure(const sk_tournament *tournament, const sk_trial *trial, int episode,
                            const char *name);
/* A bit for each target that a kind eats in any of the matches' worlds; with SK_NONE, that any kind does. */
unsigned sk_tournament_foods(const sk_tournament *tournament, int kind);
void sk_tournament_write(const sk_tournament *tournament, sk_csv *csv);
void sk_tournament_free(sk_tournament *tournament);

#endif
