/* A world's state: a row of four-byte words for each field, with a word for each slot. A slot holds a thing,
 * living or not, and the dead keep what they had. The plan lists a world's fields by name. */
#ifndef SK_WORLD_STATE_H
#define SK_WORLD_STATE_H

#include "core/portable.h"

/* A slot's status. Those up to SK_VACANT are the record's codes. */
enum {
    SK_ALIVE,
    SK_EATEN,
    SK_STARVED,
    SK_KILLED,
    SK_AGED,
    SK_CULLED,     /* with its species */
    SK_VACANT,     /* a slot that nobody has had, or whose creature has moved to another island */
    SK_UNBORN,     /* to appear anywhere, as the next generation begins */
    SK_UNBORN_HERE /* the same, at the slot's place */
};

/* Nothing lives longer, so that no age overflows. */
enum { SK_OLDEST = 1000000000 };

/* The rows that every world has, in the order of sk_state. Its parts add more. */
enum {
    SK_X_ROW,
    SK_Y_ROW,
    SK_VX_ROW,
    SK_VY_ROW,
    SK_EARNED_ROW,
    SK_DISTANCE_ROW,
    SK_AGE_ROW,
    SK_MEALS_ROW,
    SK_STATUS_ROW,
    SK_DUE_ROW,
    SK_FIXED_ROWS
};

/* Body parameters. A world has rows for them where traits make them differ, or where it persists. */
enum {
    SK_SPEED,  /* pixels per tick */
    SK_STEP_X, /* the same, in widths and heights of the world */
    SK_STEP_Y,
    SK_SIGHT2, /* the range of sight, squared */
    SK_PER_SIGHT,
    SK_DRAIN,
    SK_RADIUS,
    SK_ATTACK,
    SK_DEFENCE,
    SK_FULL_HEALTH,
    SK_NUTRIENTS,
    SK_MAX_ENERGY, /* SK_FAR for no limit */
    SK_BODY_PARAMETERS
};

/* Beyond any value that the rules make. */
#define SK_LARGE 1e25

typedef enum { SK_FLOAT_FIELD, SK_INT_FIELD, SK_COORDINATE_FIELD } sk_field_type;

enum { SK_FIELD_NAME_BYTES = 80 };

/* A part's field is 0 at birth, unless the part then sets it, and in a saved world that lacks it. */
typedef struct {
    char name[SK_FIELD_NAME_BYTES];
    sk_field_type type;
    double least, most; /* a saved world is refused beyond these */
} sk_field;

/* The fixed rows, by name. */
typedef struct {
    uint32_t *x, *y;
    float *vx, *vy;  /* the last move that it chose, as a fraction of top speed */
    float *earned;   /* initial energy and all meals, less what it spent; see sk_energy */
    float *distance; /* pixels travelled */
    int *age, *meals, *status;
    int *due; /* the tick at which an eaten thing returns, or the age at which a creature may spawn */
} sk_state;

SK_RULE sk_state sk_state_over(uint32_t *words, size_t stride) {
    sk_state state = {words,
                      words + SK_Y_ROW * stride,
                      (float *)(words + SK_VX_ROW * stride),
                      (float *)(words + SK_VY_ROW * stride),
                      (float *)(words + SK_EARNED_ROW * stride),
                      (float *)(words + SK_DISTANCE_ROW * stride),
                      (int *)(words + SK_AGE_ROW * stride),
                      (int *)(words + SK_MEALS_ROW * stride),
                      (int *)(words + SK_STATUS_ROW * stride),
                      (int *)(words + SK_DUE_ROW * stride)};
    return state;
}

/* The same rows, starting at a later slot. */
SK_RULE sk_state sk_state_from(sk_state all, int slot) {
    return sk_state_over(all.x + slot, (size_t)(all.y - all.x));
}

SK_RULE float *sk_state_floats(sk_state state, int row) {
    return (float *)(state.x + row * (state.y - state.x));
}
SK_RULE int *sk_state_ints(sk_state state, int row) {
    return (int *)(state.x + row * (state.y - state.x));
}

/* Energy is derived, not run down, so that rounding errors do not pile up over a life. */
SK_RULE float sk_energy(float earned, float drain, int age) {
    return earned - drain * (float)age;
}

#endif
