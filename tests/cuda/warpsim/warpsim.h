/* warpsim stands in for CUDA's runtime, and runs the PTX that nvcc emits on an emulated H100.
 * docs/contributing.md describes its settings, and what it cannot tell. This is what a test can ask of it. */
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
