/* Two poles on a cart, from their places alone. */
#include "task/cart.h"

enum { TRIAL_STEPS = 1000, STARTS_TO_PASS = 200 };

enum { STEPS };
static const char *const measures[] = {"steps", NULL};

/* Gruau's fitness, under which shaking the cart does not make up for the missing velocities. */
static double score(sk_player *player) {
    double unrest[SK_CALM_STEPS] = {0}, sum = 0;
    const int steps = sk_poles_balance(player, sk_poles_start(), TRIAL_STEPS, unrest);
    for (int i = 0; i < SK_CALM_STEPS; i++) sum += unrest[i];
    const double calm = steps < SK_CALM_STEPS ? 0 : 0.75 / SK_MAX(sum, 1e-30);
    player->measures[STEPS] = (float)steps;
    return 0.1 * steps / TRIAL_STEPS + 0.9 * calm;
}

/* From how many of 625 starts the brain keeps the poles up for 1,000 steps. They are not tried unless it
 * lasts 100,000 steps from the usual start. */
static int count_starts(sk_player *player) {
    const bool lasts =
        sk_poles_balance(player, sk_poles_start(), SK_BALANCED_STEPS, NULL) == SK_BALANCED_STEPS;
    int starts = 0;
    for (int n = 0; lasts && n < SK_POLE_OTHER_STARTS; n++)
        starts += sk_poles_balance(player, sk_poles_other_start(n), TRIAL_STEPS, NULL) == TRIAL_STEPS;
    return starts;
}

static void describe(const void *own, sk_buffer *text) {
    (void)own;
    sk_poles_describe(text);
    sk_prose(
        text,
        "The network senses the three positions, but no velocity. Its score is Gruau's damping fitness, "
        "0.1 t / %d + 0.9 × 0.75 / S, where t is the number of steps that it lasts out of %d. S sums the "
        "absolute positions and velocities of the cart and the long pole over the last %d steps, and the "
        "second term is 0 for a shorter trial.",
        TRIAL_STEPS, TRIAL_STEPS, SK_CALM_STEPS);
}

SK_TASK(double_pole_no_velocity) = {
    .help =
        "to balance two poles on a cart, from their places alone. The score is Gruau's damping fitness over "
        "1,000 steps, and `steps` is how many of those they stay up",
    .describe = describe,
    .inputs = SK_POLE_PLACES,
    .outputs = 1,
    .measures = measures,
    .score = score,
    .exam = {"starts", count_starts, STARTS_TO_PASS}};
