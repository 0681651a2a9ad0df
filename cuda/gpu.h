/* The backend for NVIDIA GPUs. A build without CUDA has these functions too, and finds no device. */
#ifndef SK_CUDA_GPU_H
#define SK_CUDA_GPU_H

#include "world/backend.h"

SK_BEGIN_C

typedef struct {
    char name[256];
    char identity[16]; /* the same for one card, whichever number a process sees it under */
    int multiprocessors;
    double memory; /* bytes */
} sk_gpu;

/* How many devices this process can see. With none, *why says why. */
int sk_gpu_count(const char **why);
/* False, with *why, if the device is taken, or this build has no code that it can run. */
bool sk_gpu_describe(int device, sk_gpu *gpu, const char **why);

/* Where a world is played. One that does not fit where it is asked for goes to a team. Otherwise the
 * backend takes the last that still leaves a multiprocessor 24 warps, or as many as its registers allow, or a
 * block for every world. Teams are for worlds that are few and large. */
typedef enum {
    SK_GPU_AUTO,
    SK_GPU_TEAMS,  /* by one or more blocks, in global memory */
    SK_GPU_BLOCKS, /* by one block, with its index in shared memory */
    SK_GPU_STATE,  /* the same, with its state there too */
    SK_GPU_SHARED, /* and its brains */
    SK_GPU_PATHS
} sk_gpu_path;
static const char *const sk_gpu_path_names[SK_GPU_PATHS] = {"auto", "phases", "blocks", "state", "shared"};

/* These options change no result. Zeros leave the choice to the backend. */
typedef struct {
    sk_gpu_path path;
    int threads; /* of a block */
    int bundle;  /* the worlds of one plan that a block plays together, up to 32, where `path` allows it */
    int sharers; /* ranks that divide the device's memory among them */
} sk_gpu_options;

/* Backends on one device run at the same time. `threads` pack networks on the host. */
sk_backend *sk_gpu_create(int device, sk_gpu_options options, int threads);

/* How the last batch was launched, for the GPU report. Only a build with CUDA has this. */
typedef struct {
    sk_gpu_path path;
    int threads, blocks_per_world, worlds_per_block, turns;
    int registers, local_bytes; /* of a thread */
    int shared_bytes;           /* of a block */
    double occupancy;           /* the share of a multiprocessor's threads that can be resident */
} sk_gpu_launch;

sk_gpu_launch sk_gpu_last_launch(sk_backend *backend);

SK_END_C

#endif
