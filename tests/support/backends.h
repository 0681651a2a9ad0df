/* Every way of playing a world. */
#ifndef SK_TESTS_BACKENDS_H
#define SK_TESTS_BACKENDS_H

#include "cpu/cpu.h"
#include "cpu/engine.h"
#include "cuda/gpu.h"

/* Vectors of 16, built without AVX-512. */
extern const sk_kernels sk_kernels_wide;

enum { REFERENCE, PORTABLE, AVX2, WIDEST, THREADED, GPU, GPU_STATE, GPU_BLOCKS, GPU_TEAMS };
#if !SK_HAS_CUDA
enum { BACKENDS = GPU };
#elif defined(__SANITIZE_ADDRESS__) /* it sees only the host's side, which the paths share */
enum { BACKENDS = GPU + 1 };
#else
enum { BACKENDS = GPU_TEAMS + 1 };
#endif

static inline sk_backend *backend_number(int index) {
    switch (index) {
    case REFERENCE: return sk_reference_create();
    case PORTABLE: return sk_cpu_create(SK_ISA_PORTABLE, 1);
    case AVX2: return sk_cpu_create(SK_MIN(SK_ISA_AVX2, sk_cpu_best_isa()), 1);
    case WIDEST:
        return sk_cpu_best_isa() == SK_ISA_AVX2 ? sk_cpu_create_with(&sk_kernels_wide, 1)
                                                : sk_cpu_create(sk_cpu_best_isa(), 1);
    case THREADED: return sk_cpu_create(sk_cpu_best_isa(), 3);
    case GPU_STATE: return sk_gpu_create(0, (sk_gpu_options){.path = SK_GPU_STATE, .threads = 64}, 2);
    case GPU_BLOCKS: return sk_gpu_create(0, (sk_gpu_options){.path = SK_GPU_BLOCKS, .threads = 32}, 2);
    case GPU_TEAMS: return sk_gpu_create(0, (sk_gpu_options){.path = SK_GPU_TEAMS, .threads = 32}, 2);
    default: return sk_gpu_create(0, (sk_gpu_options){.path = SK_GPU_SHARED}, 2);
    }
}

#endif
