/* What a node makes of its summed inputs. */
#ifndef SK_BRAIN_ACTIVATION_H
#define SK_BRAIN_ACTIVATION_H

#include "config/config.h"
#include "core/maths.h"

#define SK_MOST_SUM 0x1p20f

typedef struct {
    int function; /* SK_SIGMOID and so on */
    float slope;
} sk_activation;

/* No value depends on the sign of a zero sum, so a backend may pad a node with links of weight 0. */
SK_RULE float sk_activated(sk_activation activation, float sum) {
    return activation.function == SK_SIGMOID ? sk_sigmoid(activation.slope * sk_clamp(sum, SK_MOST_SUM))
           : activation.function == SK_TANH  ? sk_tanh(sum)
           : activation.function == SK_RELU  ? sk_least(sk_most(sum, 0), SK_MOST_SUM)
                                             : sk_clamp(sum, SK_MOST_SUM) + 0.f;
}

SK_RULE void sk_activate_as(int function, float slope, float *sums, int rows, ptrdiff_t stride, int n) {
    const sk_activation activation = {function, slope};
    SK_UNROLL_ON_GPU(1)
    for (; rows; rows--, sums += stride)
        SK_EACH (i, n) sums[i] = sk_activated(activation, sums[i]);
}

/* Turns n sums in each of `rows` rows into values, in place. Each function has its own loop, so that no loop
 * has a branch. */
SK_RULE void sk_activate(sk_activation activation, float *sums, int rows, ptrdiff_t stride, int n) {
    if (activation.function == SK_SIGMOID)
        sk_activate_as(SK_SIGMOID, activation.slope, sums, rows, stride, n);
    else if (activation.function == SK_TANH)
        sk_activate_as(SK_TANH, activation.slope, sums, rows, stride, n);
    else if (activation.function == SK_RELU)
        sk_activate_as(SK_RELU, activation.slope, sums, rows, stride, n);
    else
        sk_activate_as(SK_LINEAR, activation.slope, sums, rows, stride, n);
}

/* The slope of the function where it gave `value`. */
SK_RULE float sk_activation_slope(sk_activation activation, float value) {
    return sk_pick(activation.function == SK_SIGMOID, activation.slope * value * (1 - value),
                   sk_pick(activation.function == SK_TANH, fmaf(-value, value, 1),
                           sk_pick((value > 0) | (activation.function == SK_LINEAR), 1, 0)));
}

/* The map from an activation's values onto [-1, 1]. An offset of -0 leaves every bit alone. */
typedef struct {
    float scale, offset, inverse_scale, inverse_offset;
} sk_signing;

SK_RULE sk_signing sk_signing_of(sk_activation activation) {
    const sk_signing same = {1, -0.f, 1, -0.f}, stretched = {2, -1, 0.5f, 0.5f};
    return activation.function == SK_TANH || activation.function == SK_LINEAR ? same : stretched;
}
SK_RULE float sk_signed(sk_signing signing, float value) {
    return fmaf(signing.scale, sk_least(value, 1), signing.offset);
}
SK_RULE float sk_unsigned(sk_signing signing, float wish) {
    return fmaf(signing.inverse_scale, wish, signing.inverse_offset);
}

#endif
