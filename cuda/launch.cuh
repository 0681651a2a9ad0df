/* What the backend's host code and its kernels share. */
#ifndef SK_CUDA_LAUNCH_CUH
#define SK_CUDA_LAUNCH_CUH

#include "cuda/gpu.h"
#include "cuda/layout.h"

#include <cuda_runtime.h>

enum { SK_WARP = 32, SK_MOST_BLOCK_THREADS = 384, SK_STRIPES = 32 };

/* A bit for each of 64 slots. */
typedef struct __attribute__((aligned(8))) {
    uint32_t words[2];
} sk_mask;

/* See masks.cuh. */
typedef struct {
    sk_mask before_x[SK_STRIPES], before_y[SK_STRIPES];
    sk_mask present[2]; /* the living, and the corpses */
} sk_mask_group;

typedef struct __attribute__((aligned(8))) {
    uint32_t x, y;
} sk_point;

/* A thing in the cells: one 16-byte load. */
typedef struct __attribute__((aligned(16))) {
    uint32_t x, y;
    int slot, unused;
} sk_entry;

/* The world that a team has in hand. Threads read this again whenever they need it, and so keep no registers
 * for it. From places, unlike from pointers, the compiler knows that memory is global. */
typedef struct __attribute__((aligned(16))) {
    int number;     /* SK_NONE when none is left */
    unsigned plan;  /* so many 16 bytes into `up` */
    unsigned words; /* so many lines into `down`, which `kept` follows */
    unsigned slots;
} sk_world_place;

/* What the threads of a team tell each other. A team is the blocks that play one world together. */
typedef struct {
    sk_world_place world;
    sk_world_status status;
    int totals[SK_MOST_TARGETS]; /* of the cells */
    int deciding, acting;        /* with masks: how many of the roster do each */
    int played;                  /* with masks: the last tick of this launch, or SK_NONE */
    int last_tick, stop;
    long long start; /* the clock of the thread that decides when to stop */
} sk_team_state;

/* What a kernel is compiled for. */
typedef enum {
    SK_IN_CELLS,   /* a large world, whose state is in global memory */
    SK_IN_MASKS,   /* a small one, in one block */
    SK_WITH_STATE, /* the same, with its state in shared memory */
    SK_KERNEL_FORMS
} sk_kernel_form;

/* A launch. A team has a `near` area, which is its block's shared memory unless the path is SK_GPU_TEAMS, and
 * a `far` one in global memory. */
typedef struct {
    sk_gpu_path path;
    sk_kernel_form form;
    bool full;
    int threads, team_blocks, teams;
    int searchers; /* threads for each creature */
    size_t shared_bytes, far_bytes;
    size_t entries, counts, starts, places; /* in `near`, after the sk_team_state: the cells, */
    size_t groups, points, roster;          /* or else the masks */
    size_t winners, scratch;                /* in `near` from SK_GPU_STATE on, and otherwise in `far` */
    size_t words, networks;                 /* in `near`, where the path has them there */
    size_t values;                          /* in shared memory if they fit, and otherwise in `far` */
    bool values_are_shared;
} sk_shape;

/* The one argument of every kernel. */
typedef struct {
    sk_layout layout;
    sk_shape shape;
    const char *up;
    char *down, *far;
    size_t kept;        /* its place after `down`, with which it shares an arena */
    unsigned *arrivals; /* for each team, a cache line that counts blocks at its barriers; 0 at first */
    int advance, ticks; /* its number, from 1, and the ticks that it adds */
} sk_job;

enum { SK_LINE_BYTES = 128 };

/* The kernel that plays worlds and the one that then takes their measures.
 */
typedef void (*sk_kernel)(sk_job job);
sk_kernel sk_play_kernel(sk_kernel_form form, bool full);
sk_kernel sk_measuring_kernel(void);

/* Chooses how to launch on the current device, within what `wish` fixes. */
cudaError_t sk_shape_choose(sk_shape *shape, const sk_layout *layout, sk_gpu_wish wish,
                            const cudaDeviceProp *device);

#endif
