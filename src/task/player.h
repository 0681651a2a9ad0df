/* One member's turn at a task that has no world. A task's file needs no other header. */
#ifndef SK_TASK_PLAYER_H
#define SK_TASK_PLAYER_H

#include "brain/network.h"
#include "config/task.h"
#include "core/buffer.h"
#include "core/random.h"

typedef struct sk_player {
    const sk_kind *kind;
    const void *settings;      /* what the task's `settings` filled */
    const sk_network *network; /* in `room`, or else borrowed */
    sk_buffer room;
    float *inputs; /* (kind->inputs), for the task to fill. The network's other values follow */
    float measures[SK_MOST_MEASURES]; /* for the task to fill, in the order of its own list; 0 at first */
    sk_rng rng;                       /* all members of a generation get the same draws */
    int64_t steps;                    /* answers so far */
} sk_player;

/* The outputs (kind->outputs) for the inputs. They last until the next answer. */
const float *sk_player_answer(sk_player *player);
/* An output as a share of its range, from 0 to 1. A linear output's range is taken to be -1 to 1. */
double sk_player_share(const sk_player *player, float output);
/* Blanks a recurrent brain's memory, as it is at first. */
void sk_player_forget(sk_player *player);

/* The member's numbers, in a task that is done with vectors: (kind->dimensions). */
static inline const float *sk_player_vector(const sk_player *player) {
    return sk_network_weights(player->network);
}

/* The rest is for the engine. */

/* A player with a blank memory, which takes over `room`. */
sk_player sk_player_make(const sk_scenario *scenario, int kind, const sk_network *network, sk_buffer room,
                         sk_rng rng);
void sk_player_free(sk_player *player);
/* One step of a NEAT brain. values: (sk_network_values), with the inputs filled in, and the memory as the
 * last step left it. Returns the outputs, within the values. */
const float *sk_neat_step(const sk_kind *kind, const sk_network *network, float *values);

#endif
