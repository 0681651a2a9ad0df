#include "task/cart.h"

#include "core/maths.h"

#define GRAVITY 9.8
#define CART_MASS 1.0
#define HINGE_FRICTION 2e-6
#define STEP 0.01
#define MOST_FORCE 10
#define HALF_TRACK 2.4
#define FALLEN (SK_PI / 5)

static const double half_length[3] = {0, 0.5, 0.05}, mass[3] = {0, 0.1, 0.01};

/* By series, so that no result depends on libm. The error is below 1e-9 up to one radian. */
static void sine_and_cosine(double x, double *sine, double *cosine) {
    double s = 1, c = 1;
    for (int n = 12; n > 0; n -= 2) {
        s = 1 - s * (x * x * (1.0 / (n * (n + 1))));
        c = 1 - c * (x * x * (1.0 / (n * (n - 1))));
    }
    *sine = x * s;
    *cosine = c;
}

/* How fast each variable changes. Each pole adds an effective force and mass to the cart's. */
static sk_poles rates(const sk_poles *now, double force) {
    sk_poles rate;
    double inertia = CART_MASS, cosine[3], toppling[3];
    for (int i = 1; i < 3; i++) {
        double sine;
        sine_and_cosine(now->place[i], &sine, &cosine[i]);
        const double moment = mass[i] * half_length[i];
        toppling[i] = GRAVITY * sine - HINGE_FRICTION * now->speed[i] / moment;
        force += moment * now->speed[i] * now->speed[i] * sine - 0.75 * mass[i] * cosine[i] * toppling[i];
        inertia += mass[i] * (1 - 0.75 * cosine[i] * cosine[i]);
    }
    rate.speed[0] = force / inertia;
    for (int i = 1; i < 3; i++)
        rate.speed[i] = 0.75 * (toppling[i] - rate.speed[0] * cosine[i]) / half_length[i];
    for (int i = 0; i < 3; i++) rate.place[i] = now->speed[i];
    return rate;
}

static sk_poles after(sk_poles poles, const sk_poles *rate, double seconds) {
    for (int i = 0; i < 3; i++) {
        poles.place[i] += seconds * rate->place[i];
        poles.speed[i] += seconds * rate->speed[i];
    }
    return poles;
}

sk_poles sk_poles_start(void) {
    return (sk_poles){.place[1] = SK_PI / 180};
}

sk_poles sk_poles_other_start(int n) {
    static const double share[5] = {-0.9, -0.5, 0, 0.5, 0.9};
    return (sk_poles){.place = {2.16 * share[n % 5], 3.6 * SK_PI / 180 * share[n / 25 % 5]},
                      .speed = {1.35 * share[n / 5 % 5], 8.6 * SK_PI / 180 * share[n / 125]}};
}

/* Two steps of fourth-order Runge-Kutta. */
void sk_poles_push(sk_poles *poles, double force) {
    static const double ahead[4] = {0, STEP / 2, STEP / 2, STEP},
                        share[4] = {STEP / 6, STEP / 3, STEP / 3, STEP / 6};
    for (int step = 0; step < 2; step++) {
        const sk_poles start = *poles;
        sk_poles rate = {{0}, {0}};
        for (int stage = 0; stage < 4; stage++) {
            const sk_poles probe = after(start, &rate, ahead[stage]);
            rate = rates(&probe, force);
            *poles = after(*poles, &rate, share[stage]);
        }
    }
}

bool sk_poles_stand(const sk_poles *poles) {
    return fabs(poles->place[0]) <= HALF_TRACK && fabs(poles->place[1]) <= FALLEN &&
           fabs(poles->place[2]) <= FALLEN;
}

static double unrest_of(const sk_poles *poles) {
    return fabs(poles->place[0]) + fabs(poles->speed[0]) + fabs(poles->place[1]) + fabs(poles->speed[1]);
}

/* The paper gives no scales; these are those of its authors' program. */
static void sense(const sk_poles *poles, bool speeds, float *inputs) {
    static const double span[3] = {4.8, 0.52, 0.52};
    for (int i = 0; i < 3; i++) {
        *inputs++ = (float)(poles->place[i] / span[i]);
        if (speeds) *inputs++ = (float)(poles->speed[i] / 2);
    }
}

int sk_poles_balance(sk_player *player, sk_poles poles, int most_steps, double *unrest) {
    sk_player_forget(player);
    for (int step = 0; step < most_steps; step++) {
        sense(&poles, player->kind->inputs == SK_POLE_VARIABLES, player->inputs);
        sk_poles_push(&poles, MOST_FORCE * (2 * sk_player_share(player, *sk_player_answer(player)) - 1));
        if (!sk_poles_stand(&poles)) return step;
        if (unrest) unrest[step % SK_CALM_STEPS] = unrest_of(&poles);
    }
    return most_steps;
}

void sk_poles_describe(sk_buffer *text) {
    sk_prose(text,
             "The task is to balance two poles of %g m (%g kg) and %g m (%g kg) on a cart of %g kg, starting "
             "with the long pole tilted by 1°.",
             2 * half_length[1], mass[1], 2 * half_length[2], mass[2], CART_MASS);
    sk_prose(text,
             "In each step of %g s the network's output sets a force of up to %d N in either direction, and "
             "the motion is integrated by two steps of fourth-order Runge–Kutta.",
             2 * STEP, MOST_FORCE);
    sk_prose(
        text,
        "A trial fails when the cart is more than %g m from the centre or a pole leans by more than %g°.",
        HALF_TRACK, FALLEN * 180 / SK_PI);
}
