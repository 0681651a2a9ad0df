/* Where things are, and how far apart.
 *
 * A coordinate is a fraction of the world. On a torus it takes all 32 bits, so wrapping is exact and
 * free. Between walls it takes 31: no difference can then wrap, and one offset serves both. */
#ifndef SK_WORLD_SPACE_H
#define SK_WORLD_SPACE_H

#include "core/maths.h"

/* A squared distance beyond any in a world. */
#define SK_FAR 1e30f

typedef struct {
    double width, height;   /* pixels */
    float pixel_x, pixel_y; /* pixels per unit of a coordinate */
    int walls;              /* 1 or 0: also the shift that takes a coordinate to 32 bits */
} sk_space;

static inline sk_space sk_space_make(double width, double height, bool walls) {
    double unit = walls ? 0x1p-31 : 0x1p-32;
    sk_space space = {width, height, (float)(width * unit), (float)(height * unit), walls};
    return space;
}

/* A coordinate in pixels, along an axis of length `extent`. */
static inline double sk_space_pixels(const sk_space *space, uint32_t coordinate, double extent) {
    return (double)(coordinate << space->walls) * 0x1p-32 * extent;
}

/* The coordinate at a fraction of the world. Beyond a side it wraps, or stops at the wall. */
static inline uint32_t sk_space_coordinate(const sk_space *space, double fraction) {
    return space->walls ? (uint32_t)SK_MIN(SK_MAX(fraction, 0) * 0x1p31, INT32_MAX)
                        : (uint32_t)(int64_t)(fraction * 0x1p32);
}

/* Pixels from one coordinate to another, the short way round. */
SK_RULE float sk_offset(uint32_t from, uint32_t to, float pixel) {
    return (float)(int32_t)(to - from) * pixel;
}

SK_RULE float sk_length2(float dx, float dy) {
    return fmaf(dx, dx, dy * dy);
}

typedef struct {
    float x, y;
} sk_vector;

SK_RULE sk_vector sk_vector_of(float x, float y) {
    const sk_vector v = {x, y};
    return v;
}

/* Pixels from one place to another. */
SK_RULE sk_vector sk_between(const sk_space *space, uint32_t x, uint32_t y, uint32_t to_x, uint32_t to_y) {
    return sk_vector_of(sk_offset(x, to_x, space->pixel_x), sk_offset(y, to_y, space->pixel_y));
}

SK_RULE float sk_distance2(const sk_space *space, uint32_t x, uint32_t y, uint32_t to_x, uint32_t to_y) {
    const sk_vector offset = sk_between(space, x, y, to_x, to_y);
    return sk_length2(offset.x, offset.y);
}

/* The unit vector at an angle in turns, from +x toward +y. */
SK_RULE sk_vector sk_direction(float turns) {
    const sk_vector unit = {sk_cos_turns(turns), sk_cos_turns(turns - 0.25f)};
    return unit;
}

/* Rotations by the angle of a unit vector. */
SK_RULE sk_vector sk_turn(sk_vector v, sk_vector by) {
    const sk_vector turned = {fmaf(v.x, by.x, -v.y * by.y), fmaf(v.x, by.y, v.y * by.x)};
    return turned;
}
SK_RULE sk_vector sk_turn_back(sk_vector v, sk_vector by) {
    by.y = -by.y;
    return sk_turn(v, by);
}

SK_RULE sk_vector sk_add(sk_vector sum, float scale, sk_vector v) {
    const sk_vector added = {fmaf(scale, v.x, sum.x), fmaf(scale, v.y, sum.y)};
    return added;
}

/* A fraction of the world in `units` per world. It is cut toward 0, so a move never gains length. */
SK_RULE int32_t sk_space_units(float fraction, float units) {
    return (int32_t)sk_clamp(fraction * units, 0x1.fffffep30f);
}

SK_RULE uint32_t sk_step_wrapped(uint32_t from, float fraction) {
    fraction = sk_clamp(fraction, 0x1p22f);
    return from + (uint32_t)sk_space_units(fraction - sk_round(fraction), 0x1p32f);
}

SK_RULE uint32_t sk_step_walled(uint32_t from, float fraction) {
    int32_t step = sk_space_units(fraction, 0x1p31f), at = (int32_t)from;
    step = SK_MAX(step, -at);
    return from + (uint32_t)SK_MIN(step, INT32_MAX - at);
}

SK_RULE uint32_t sk_step_along(int walls, uint32_t from, float fraction) {
    const uint32_t walled = sk_step_walled(from & INT32_MAX, fraction),
                   wrapped = sk_step_wrapped(from, fraction);
    return walls ? walled : wrapped;
}

#endif
