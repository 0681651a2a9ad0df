/* Plays one group of worlds at a time, or one world with a team of threads. It keeps only scratch memory
 * between groups, so a thread can play many in the same cache. A lone world stays packed, in case it is
 * played on. */
#ifndef SK_CPU_ENGINE_H
#define SK_CPU_ENGINE_H

#include "cpu/index.h"
#include "world/backend.h"

/* One thread's scratch. */
typedef struct {
    _Alignas(64) float *values; /* (rows, SK_BLOCK_LANES), in `memory` */
    sk_buffer memory, pairs, neighbours;
    sk_buffer ready; /* uint64_t: a bit for each slot that the thread offers to the next round of births */
    _Alignas(64) float vacant[SK_MOST_LISTED * 16]; /* for sk_scan_one_list, at any width */
    float ranks[SK_MOST_RANKED * SK_RANK_ROWS * SK_BLOCK_LANES];
} sk_worker;

typedef struct sk_engine sk_engine;

/* The steps of a tick, for one share of one kind. kernels.c is built once for each instruction set. */
typedef struct {
    int width;
    void (*decide)(const sk_engine *engine, int kind, int share, int thread); /* what is left of any share */
    void (*sense)(const sk_engine *engine, int kind, int thread); /* for a controlled kind, between ticks */
    void (*touch)(const sk_engine *engine, int kind, int thread);
    void (*act)(const sk_engine *engine, int kind, int thread);
    void (*regrow)(const sk_engine *engine, int kind, int thread); /* for a kind with no brain */
    void (*advance_maps)(const sk_tick *tick, int thread, int threads);
    void (*sift)(sk_index *index, int worlds, bool moved); /* brings its sieve and stripes up to date */
} sk_kernels;

extern const sk_kernels sk_kernels_portable, sk_kernels_avx2, sk_kernels_avx512;

struct sk_engine {
    sk_lanes kinds[SK_MOST_KINDS];
    sk_index indexes[SK_MOST_TARGETS];
    const sk_kernels *kernels;
    sk_group group;
    sk_tick tick;
    sk_buffer memory;
    sk_worker *workers; /* (most_threads) */
    int most_threads;
    int threads; /* of the team that packed the group */
    int team;    /* the threads that are playing */
    double *profile;
    unsigned stale; /* a bit for each kind to pack before the next tick */
    int last_tick;
    bool has_newborns, done, cancelled;
};

/* The births of the engine's world, if a round follows the tick under way. */
static inline const sk_births *sk_engine_next_round(const sk_engine *engine) {
    const sk_births *births = engine->group.worlds[0]->setup.births;
    return births && engine->tick.status->tick + 1 - births->last_tick == births->interval ? births : NULL;
}

/* The cpu backend with any build of the kernels. */
sk_backend *sk_cpu_create_with(const sk_kernels *kernels, int threads);

sk_engine *sk_engine_create(const sk_kernels *kernels, int most_threads);
/* Plays a group, as sk_grouping_make gives it. More than one thread is only for one world. Unless the world
 * `is_read`, its state may be left out of date before its end: this engine must then play it on, and on as
 * many threads. False if it was cancelled. */
bool sk_engine_play(sk_engine *engine, sk_world *const *worlds, int count, int ticks, int threads,
                    bool is_read, sk_cancel cancel);
void sk_engine_free(sk_engine *engine);

#endif
