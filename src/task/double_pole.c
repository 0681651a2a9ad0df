/* Two poles on a cart, with their velocities as inputs. */
#include "task/cart.h"

enum { SOLVED };
static const char *const measures[] = {"solved", NULL};

static double score(sk_player *player) {
    const int steps = sk_poles_balance(player, sk_poles_start(), SK_BALANCED_STEPS, NULL);
    player->measures[SOLVED] = steps == SK_BALANCED_STEPS ? 1 : 0;
    return steps;
}

static void describe(const void *own, sk_buffer *text) {
    (void)own;
    sk_poles_describe(text);
    sk_prose(text,
             "The network senses the three positions and their velocities. Its score is the number of steps "
             "before failure, and it solves the task by lasting %d steps.",
             SK_BALANCED_STEPS);
}

SK_TASK(double_pole) = {
    .help = "to balance two poles on a cart, from their places and velocities. The score is "
            "the steps that they stay up, and `solved` is 1 where that is all of 100,000",
    .describe = describe,
    .inputs = SK_POLE_VARIABLES,
    .outputs = 1,
    .measures = measures,
    .score = score};
