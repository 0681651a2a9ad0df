/* The host's side of the rounds of births that the device holds (rounds.h). */
#ifndef SK_CUDA_HANDOVER_H
#define SK_CUDA_HANDOVER_H

#include "world/world.h"

SK_BEGIN_C

/* Whether any setup has births, and the device can hold the rounds of all that do. */
bool sk_device_can_hold_rounds(const sk_setup *setups, int count);

/* What a setup with births needs. */
typedef struct {
    const void *settings;     /* the same for setups that can share their kinds' settings */
    size_t kind_bytes, bytes; /* in `up`: those settings, and the rest */
    size_t work_bytes;
    size_t log_bytes; /* a first guess */
    int slots;        /* of the kinds that persist */
    int warps;        /* enough for a thread to each held slot of the largest such kind */
    int value_rows;
    bool has_mates;
} sk_round_needs;

sk_round_needs sk_handover_measure(const sk_setup *setup);

typedef struct {
    size_t kinds, rounds; /* in `up`: an sk_device_kind for each kind, and an sk_device_rounds */
    size_t work;          /* into the work of the whole batch, which is never copied */
} sk_round_places;

/* Fills the host's copy of `up`, for a device that has it at `device_up`. */
void sk_handover_pack(const sk_setup *setup, sk_round_places places, bool with_kinds, char *up,
                      const char *device_up);

/* Hands the children in a log to their islands, and overwrites parts of the log. The worlds must hold the
 * state that the device left. */
void sk_handover_take_log(sk_world *worlds, int count, char *log, size_t bytes, int threads);

SK_END_C

#endif
