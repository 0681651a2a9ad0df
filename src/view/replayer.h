/* Takes an island to any generation, a little at a time, so that the server stays answerable.
 *
 * Within the record, each generation on the way is checked against it, and migrants come from it.
 * Beyond the record, the islands that send migrants are played too, as far as they are needed.
 * Where creatures move, all islands are. */
#ifndef SK_VIEW_REPLAYER_H
#define SK_VIEW_REPLAYER_H

#include "view/company.h"
#include "view/island_cache.h"
#include "view/source.h"

typedef struct {
    int island, generation;
} sk_moment;

typedef struct {
    sk_source *source; /* borrowed */
    sk_batch batch;    /* its worlds are those last played */
    sk_driver driver;
    sk_cancel cancel;
    sk_island_cache cache;
    sk_computed computed;
    sk_company company;
    sk_island staged; /* see sk_replayer_stage */
    int staged_ticks; /* that it has played, or 0 if it is not under way */
    bool staged_is_recorded;
    int first_guess; /* the record's end when the replayer first went beyond it, or SK_NONE */
    double deadline; /* by sk_clock */
    bool has_played; /* since the deadline was set */
    sk_moment last;  /* that was played */
} sk_replayer;

/* It takes the backend. The replayer must not be moved afterwards. */
void sk_replayer_init(sk_replayer *replayer, sk_source *source, sk_backend *backend, int threads,
                      sk_cancel cancel);
void sk_replayer_free(sk_replayer *replayer);
/* From now on, work pauses after this long, though never before one generation has been played. */
void sk_replayer_allow(sk_replayer *replayer, double seconds);
bool sk_replayer_is_late(const sk_replayer *replayer);

/* Sets `island` as it stood before `goal`'s generation was played. False with no error means that
 * time ran out, and that another call will carry on. The island is to be freed either way. */
bool sk_replayer_reach(sk_replayer *replayer, sk_moment goal, sk_island *island, sk_error *error);
/* Gives an island that has been reached what it will get from outside while it plays. */
void sk_replayer_give(sk_replayer *replayer, sk_island *island);
/* Plays and scores a generation in `staged`, also in parts if it is long. It returns as sk_replayer_reach
 * does, and fails if the island differs from the record. */
bool sk_replayer_stage(sk_replayer *replayer, sk_moment goal, sk_error *error);
/* Frees the staged island. Its next generation is cached first, unless that awaits migrants from an island
 * not yet played. */
void sk_replayer_unstage(sk_replayer *replayer, sk_error *error);
/* Beyond the record the viewer cannot know what a caller did, such as an intervention. If the record has
 * grown since such a guess, this forgets all that may rest on it, and returns true. */
bool sk_replayer_forget_guesses(sk_replayer *replayer);

#endif
