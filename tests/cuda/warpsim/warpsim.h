/* warpsim stands in for CUDA's runtime, and runs the PTX that nvcc emits on an emulated H100.
 * It makes about 100,000 agent-steps a second, and refuses what it cannot compute exactly.
 * docs/contributing.md says what it cannot tell.
 *
 * The C tests and build/tests/skerry-emulated are linked with it. The real program needs CUDA's shared
 * runtime:
 *
 *   cmake -B build-shared -DSKERRY_TESTS=ON -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared -DCMAKE_CUDA_ARCHITECTURES=90
 *   cmake --build build-shared --parallel --target skerry warpsim
 *   LD_PRELOAD=$PWD/build-shared/tests/libwarpsim.so build-shared/skerry run configs/classic.json \
 *       -g 2 --backend cuda
 *
 * Its settings are variables of the environment:
 * - WARPSIM_SMS: the card's multiprocessors; 2, where an H100 has 132.
 * - WARPSIM_SEED: the seed of the random order of blocks, warps and atomic operations; 1.
 * - WARPSIM_CARDS, WARPSIM_MEMORY: the machine's cards, and the bytes of each; one of 80 GiB.
 * - WARPSIM_LEDGER: a new file, through which processes share the cards' memory.
 * - WARPSIM_FAULT: `bit` flips a bit in each download, `busy` refuses the card, `lost` fails after some
 * launches, and `hang` never finishes one.
 * - WARPSIM_CLOCK_SCALE: how many times as fast a kernel's clock runs, so that launches run out of time.
 * - WARPSIM_COUNTERS, WARPSIM_PROFILE_ROWS: a file for the counts of the kernels' work, and the length of
 * their profiles.
 *
 * This header has what a test can ask of it. */
#ifndef SK_TESTS_WARPSIM_H
#define SK_TESTS_WARPSIM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The calls that the program has made. A test may reset them. */
typedef struct {
    long launches, copies, waits, allocations;
    size_t bytes_down;
} warpsim_calls;

__attribute__((visibility("default"))) extern warpsim_calls warpsim_called;

#ifdef __cplusplus
}
#endif

#endif
