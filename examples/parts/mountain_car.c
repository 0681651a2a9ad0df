/* The task `mountain_car`: a car that is too weak to drive up a hill must swing its way to the top.
 * Build it in with -DSKERRY_PARTS=examples/parts. */
#include "task/player.h"

typedef struct {
    int steps;
} car_settings;

static const sk_setting keys[] = {
    {SK_KEY(car_settings, steps), SK_INT, "200", 1, 1e6, 0, "Steps that the car has to reach the top", NULL}};
static const sk_section section = {"The `task_settings` of `mountain_car`", keys, SK_COUNT(keys)};

enum { SWING, SOLVED };
static const char *const measures[] = {"swing", "solved", NULL};

/* Plain arithmetic and the functions of core/maths.h give the same bits everywhere. Those of libm do not. */
static double score(sk_player *player) {
    const int most_steps = ((const car_settings *)player->settings)->steps;
    const float top = 0.5f, wall = -1.2f, fastest = 0.07f;
    float place = -0.5f + sk_rng_within(&player->rng, 0.1), speed = 0, left = place, right = place;
    int steps = 0;
    for (; steps < most_steps && place < top; steps++) {
        player->inputs[0] = place;
        player->inputs[1] = speed / fastest;
        const float push = (float)(2 * sk_player_share(player, *sk_player_answer(player)) - 1);
        const float slope = sk_cos_turns(place * (float)(3 / (2 * SK_PI)));
        speed = sk_clamp(speed + 0.001f * push - 0.0025f * slope, fastest);
        place = SK_MAX(place + speed, wall);
        if (place == wall) speed = 0;
        left = SK_MIN(left, place);
        right = SK_MAX(right, place);
    }
    player->measures[SWING] = right - left;
    player->measures[SOLVED] = place >= top ? 1 : 0;
    return (double)(right - left) + (most_steps - steps);
}

static void describe(const void *own, sk_buffer *text) {
    sk_prose(text,
             "The task is to drive an underpowered car up a hill within %d steps, from its position and "
             "velocity. The score is the width of its swing plus the steps that it has to spare.",
             ((const car_settings *)own)->steps);
}

SK_TASK(mountain_car) = {
    .help = "to drive a weak car up a hill. The score is the width of its swing, plus the steps to spare",
    .describe = describe,
    .inputs = 2,
    .outputs = 1,
    .settings = &section,
    .measures = measures,
    .score = score};
