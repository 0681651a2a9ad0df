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

/* A kind's slots in the masks, where they make groups of 64. The last group ends at `end_slot`. In a bundle
 * these are the first world's slots. Cells use only `count`, the number of held slots. */
typedef struct __attribute__((aligned(16))) {
    int first_slot, end_slot, end_group, count;
} sk_mask_range;

/* Up to 32 slots of one kind, which a warp notes in the masks together. */
typedef struct __attribute__((aligned(16))) {
    int first;      /* the thing of its first lane, as team.cuh packs it */
    uint32_t lanes; /* those that have a thing */
    int number;     /* among the halves of all groups; SK_NONE if the kind is not searched */
    int log;        /* see sk_bits_log, but at most 5 */
} sk_mask_word;

/* In the masks each world of a bundle has 2 to this power of bits for a kind of `count` slots, so that no
 * small world lies across two words. */
SK_RULE int sk_bits_log(int count) {
#ifdef __CUDA_ARCH__
    return 32 - __clz(SK_MAX(count - 1, 0));
#else
    return count > 1 ? 32 - __builtin_clz((unsigned)count - 1) : 0;
#endif
}

SK_RULE int sk_bits_of_kind(int worlds, int count) {
    return ((worlds - 1) << sk_bits_log(count)) + count;
}

typedef struct __attribute__((aligned(8))) {
    uint32_t x, y;
} sk_point;

/* A thing in the cells: one 16-byte load. */
typedef struct __attribute__((aligned(16))) {
    uint32_t x, y;
    int slot, unused;
} sk_entry;

/* The bundle that a team is playing. Threads read this again whenever they need it, and so keep no registers
 * for it. It holds offsets, not pointers, so that the compiler knows that the memory is global. */
typedef struct __attribute__((aligned(16))) {
    int worlds;      /* 0 when none is left */
    unsigned plan;   /* so many 16 bytes into `up` */
    unsigned slots;  /* of a world */
    unsigned stride; /* of the rows, which have the slots of one world after those of another */
} sk_bundle_place;

/* One world of that bundle. */
typedef struct __attribute__((aligned(8))) {
    int number;
    unsigned words; /* so many lines into `down`, which `kept` follows */
} sk_world_place;

typedef struct {
    sk_world_place place;
    sk_world_status status;
    int begun;  /* in an earlier launch */
    int played; /* the last tick of this launch, or SK_NONE */
    int last_tick, stop;
} sk_world_in_hand;

/* What the threads of a team tell each other. A team is the blocks that play one bundle together. */
typedef struct {
    sk_bundle_place bundle;
    sk_mask_range ranges[SK_MOST_KINDS];
    int totals[SK_MOST_TARGETS]; /* of the cells */
    int creature_words, words;   /* with masks: the words of the kinds that act, and all words */
    int deciding, acting;        /* how many of the roster decide, and how many act */
    int played, logs, stop;      /* whether any world has played or is to be logged, and whether all stop */
    long long start;             /* the clerks' clock as the launch began */
    sk_world_in_hand worlds[1];  /* and as many more as a bundle has */
} sk_team_state;

/* What a kernel is compiled for. The first two forms play one world in place, and the others play a copy of a
 * bundle. */
typedef enum {
    SK_IN_CELLS,   /* a large world, whose state is in global memory */
    SK_IN_MASKS,   /* a small one, in one block */
    SK_IN_BUNDLES, /* several small ones */
    SK_WITH_STATE, /* one or several, with their state in shared memory */
    SK_KERNEL_FORMS
} sk_kernel_form;

SK_RULE constexpr bool sk_is_bundled(sk_kernel_form form) {
    return form >= SK_IN_BUNDLES;
}

/* The warps of a kernel that a multiprocessor must be able to hold, which limits their registers. The full
 * kernels have some to spare, for parts that are yet to come. */
static __host__ __device__ constexpr int sk_resident_warps(bool full, sk_kernel_form form) {
    return full ? (form == SK_IN_CELLS || form == SK_IN_BUNDLES ? 16 : 20) : form == SK_IN_CELLS ? 24 : 28;
}

/* A launch. A team has a `near` area, which is its block's shared memory unless the path is SK_GPU_TEAMS, and
 * a `far` one in global memory. */
typedef struct {
    sk_gpu_path path;
    sk_kernel_form form;
    bool full;
    int threads, team_blocks, teams;
    int bundle;    /* the most worlds that a team has at once */
    int searchers; /* threads for each creature */
    size_t shared_bytes, far_bytes;
    size_t entries, counts, starts, places;    /* in `near`, after the sk_team_state: the cells, */
    size_t groups, mask_words, points, roster; /* or else the masks */
    size_t winners, scratch, rows;             /* in `near` from SK_GPU_STATE on, and otherwise in `far` */
    size_t networks, brains; /* in `near` on the path SK_GPU_SHARED; else `brains` is in `far` */
    size_t values;           /* in shared memory if they fit, and otherwise in `far` */
    bool values_are_shared;
} sk_launch_shape;

/* The one argument of every kernel. */
typedef struct {
    sk_layout layout;
    sk_launch_shape shape;
    const char *up;
    char *down, *far;
    int bundles;
    size_t numbers; /* in `up`: see sk_layout_bundle */
    /* These follow the numbers in `up`, and are never copied there. The children's networks follow the log,
     * and also have `log_room` bytes. */
    size_t round_work, children, log, log_room;
    size_t kept;        /* where the `kept` area starts, in bytes from `down` */
    unsigned *arrivals; /* for each team, a cache line that counts blocks at its barriers; 0 at first */
    int advance, ticks; /* the number of this advance, from 1, and the ticks that it adds */
} sk_job;

enum { SK_LINE_BYTES = 128 };

/* The kernel that plays worlds, and the one that then takes their measures. */
typedef void (*sk_kernel)(sk_job job);
sk_kernel sk_play_kernel(sk_kernel_form form, bool full);
sk_kernel sk_measuring_kernel(void);

/* See rounds.cu. */
typedef struct {
    sk_kernel mark_slots, choose_mates, log_rounds, make_children;
} sk_round_kernels;
sk_round_kernels sk_birth_kernels(void);

/* Chooses how to launch on the current device, within what `options` fixes. */
cudaError_t sk_shape_choose(sk_launch_shape *shape, const sk_layout *layout, sk_gpu_options options,
                            const cudaDeviceProp *device);

#endif
