/* Two poles hinged on a cart, after Wieland (1991), as the NEAT paper sets them up. Units are SI. */
#ifndef SK_TASK_CART_H
#define SK_TASK_CART_H

#include "task/player.h"

enum { SK_POLE_PLACES = 3, SK_POLE_VARIABLES = 6, SK_POLE_OTHER_STARTS = 625 };
enum { SK_BALANCED_STEPS = 100000, SK_CALM_STEPS = 100 };

/* The cart, the long pole and the short one. A positive angle leans toward positive x. */
typedef struct {
    double place[3], speed[3];
} sk_poles;

/* At rest, with the long pole one degree from upright. */
sk_poles sk_poles_start(void);
/* The n-th of the starts that test a solution: five values each for the place and speed of the cart and of
 * the long pole. */
sk_poles sk_poles_other_start(int n);
/* Holds a force on the cart for 0.02 s. */
void sk_poles_push(sk_poles *poles, double force);
/* Whether the cart is on its track, and both poles within 36 degrees of upright. */
bool sk_poles_stand(const sk_poles *poles);
/* The steps, up to `most_steps`, for which a brain keeps the poles up from a start, with a blank memory at
 * first. With SK_POLE_PLACES inputs it senses no speeds. unrest: (SK_CALM_STEPS) or NULL. It gets an entry
 * for each of the last steps, in no order: the absolute places and speeds of the cart and the long pole,
 * summed. */
int sk_poles_balance(sk_player *player, sk_poles poles, int most_steps, double *unrest);
/* Says what both tasks have in common, for a paper's methods. */
void sk_poles_describe(sk_buffer *text);

#endif
