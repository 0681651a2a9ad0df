/* The choice of backend, device and threads for this rank. */
#ifndef SK_LIBRARY_MACHINE_H
#define SK_LIBRARY_MACHINE_H

#include "cpu/cpu.h"
#include "cuda/gpu.h"
#include "island/island.h"
#include "library/estimate.h"
#include "library/messages.h"
#include "mpi/node.h"

enum { SK_MOST_THREADS = 1024 };

typedef enum { SK_REFERENCE, SK_CPU, SK_CUDA, SK_AUTO } sk_backend_choice;
extern const char *const sk_backend_names[SK_AUTO + 1];

/* What the user asked for. Zeroed is "auto". */
typedef struct {
    const char *backend;
    int threads;
    const sk_node_place *place; /* for a rank that works alone within a larger job; else NULL */
} sk_machine_options;

typedef struct {
    sk_backend_choice backend; /* never SK_AUTO */
    int rank, threads;
    sk_isa isa;
    int device;
    sk_gpu gpu;
    sk_gpu_path gpu_path;
    sk_node_place place;
    const char *why;  /* the reason for this choice of backend */
    int sharers;      /* ranks that use its GPU, itself included */
    int most_sharers; /* of one GPU, anywhere in the job */
    bool mixed;       /* some ranks have a GPU and some have none */
} sk_machine;

/* Collective. */
bool sk_machine_choose(sk_machine *machine, const sk_ranks *ranks, sk_machine_options options,
                       sk_error *error);
/* Says what was chosen and why, and what is being wasted. `creatures` is this rank's, over all episodes. */
void sk_machine_announce(const sk_machine *machine, sk_messages to, double creatures);
bool sk_machine_check_ranks(int ranks, int islands, sk_error *error);
/* Fails unless what one rank needs fits into its share of memory, and into its GPU. */
bool sk_machine_check_room(const sk_machine *machine, const sk_estimate *need, sk_error *error);
sk_backend *sk_machine_backend(const sk_machine *machine);

/* On a GPU, plays a few ticks of the island there and on the CPU, and fails unless they agree. */
bool sk_machine_verify(const sk_machine *machine, sk_backend *backend, sk_island *island, sk_error *error);

#endif
