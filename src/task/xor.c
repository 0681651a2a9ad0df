/* XOR, as the NEAT paper scores it (Stanley and Miikkulainen, 2002). */
#include "task/player.h"

enum { SOLVED };
static const char *const measures[] = {"solved", NULL};

static double score(sk_player *player) {
    double error = 0;
    bool right = true;
    for (int pattern = 0; pattern < 4; pattern++) {
        const int a = pattern & 1, b = pattern >> 1;
        player->inputs[0] = (float)a;
        player->inputs[1] = (float)b;
        const float output = (float)sk_player_share(player, *sk_player_answer(player));
        error += fabsf((float)(a ^ b) - output);
        right &= (output >= 0.5f) == (a ^ b);
    }
    player->measures[SOLVED] = right;
    return (4 - error) * (4 - error);
}

static void describe(const void *own, sk_buffer *text) {
    (void)own;
    sk_prose(text,
             "The task is the exclusive or of two binary inputs. A network's score is (4 − e)², where e "
             "is the sum of its absolute errors over the four patterns, and it solves the task if all "
             "four outputs lie on the correct side of 0.5.");
}

SK_TASK(xor) = {
    .help = "to give the exclusive or of two inputs. The score is the square of 4 less the summed "
            "errors, and `solved` is 1 where all four outputs lie on the right side of 0.5",
    .describe = describe,
    .inputs = 2,
    .outputs = 1,
    .is_one_step = true,
    .measures = measures,
    .score = score};
