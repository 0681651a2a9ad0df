/* Plays saved, unevolved and scripted creatures against each other, with no breeding. */
#ifndef SK_EXPERIMENT_ARENA_H
#define SK_EXPERIMENT_ARENA_H

#include "experiment/saved.h"
#include "world/backend.h"

typedef enum { SK_SIDE_POPULATION, SK_SIDE_CHAMPION, SK_SIDE_SCRIPTED, SK_SIDE_UNEVOLVED } sk_side_sort;

/* Who plays a kind. `run` indexes the arena's runs. The scripted and the unevolved have SK_NONE for the rest.
 */
typedef struct {
    sk_side_sort sort;
    int run, generation, island;
} sk_side;

/* A match. The world gives each kind its count, body and sight; a side brings its brains and senses. */
typedef struct {
    int world_run, world;         /* a run and one of its islands */
    sk_side sides[SK_MOST_KINDS]; /* zeroed for a kind with no brain */
    int knock_out, knocked_kind;  /* 1 + its place in the arena's list; or both 0 for none */
} sk_lineup;

/* How a kind did in one episode. Its prey are the kinds with a brain that it eats, or else itself. */
typedef struct {
    int ticks, count;
    double meals, age, alive, energy, fitness; /* means */
    double captures, prey_ticks;
    float meals_of[SK_MOST_TARGETS];  /* means, or NaN for what it does not eat */
    float declared[SK_MOST_DECLARED]; /* means of the measures that the kind declares in the match's world */
    float links_cut;                  /* mean enabled links that a knock-out cut */
} sk_score;

/* Where an arena plays. */
typedef struct {
    sk_backend *backend; /* borrowed */
    int threads;
    bool is_gpu;
    void (*progress)(size_t done, size_t count); /* of lineups; or NULL */
} sk_venue;

typedef struct {
    const sk_saved *runs; /* borrowed. All have the same kinds */
    sk_venue venue;
    uint64_t seed; /* decides the episodes and the unevolved, whatever the lineup */
    int episodes;
    int kinds;
    int ticks;                     /* of an episode; 0 for the world's own */
    const char *const *knock_outs; /* see knock_out.h */
} sk_arena;

/* Appends scores, (count, episodes, kinds). They do not depend on how lineups are split between calls. */
bool sk_arena_play(const sk_arena *arena, const sk_lineup *lineups, size_t count, sk_buffer *scores,
                   sk_error *error);

#endif
