/* Stands in for the backend in a build without CUDA. */
#include "core/error.h"
#include "cuda/gpu.h"

static const char reason[] = "this build has no CUDA: nvcc was not found, or was switched off";

int sk_gpu_count(const char **why) {
    *why = reason;
    return 0;
}

bool sk_gpu_describe(int device, sk_gpu *gpu, const char **why) {
    (void)device, (void)gpu;
    *why = reason;
    return false;
}

sk_backend *sk_gpu_create(int device, sk_gpu_options options, int threads) {
    (void)device, (void)options, (void)threads;
    sk_fatal("%s", reason);
}
