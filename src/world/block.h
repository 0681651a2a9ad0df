/* What a rule works on: a block of things of one kind. It is up to 64 SIMD lanes on the cpu backend, and one
 * thing on the others. A rule is written once, as loops over the block's lanes.
 *
 * In SIMD lanes some may be dead, so a rule changes state only where sk_is_alive. The dead find nothing. */
#ifndef SK_WORLD_BLOCK_H
#define SK_WORLD_BLOCK_H

#include "core/atomic.h"
#include "core/random.h"
#include "world/measures.h"

enum { SK_BLOCK_LANES = 64 };

#if SK_WIDTH > 1
#include "core/simd.h"
enum { SK_LANES = SK_BLOCK_LANES };
#define SK_LANES_ALIGNED _Alignas(64)
#else
enum { SK_LANES = 1 };
#define SK_LANES_ALIGNED
#endif

/* Words from one row of values to the next. */
#ifndef SK_VALUE_STRIDE
#define SK_VALUE_STRIDE SK_LANES
#endif

#define SK_NO_CLAIM UINT64_MAX

/* What a motion may stop a creature from doing in this tick. */
enum { SK_NO_EATING = 1, SK_NO_STRIKING = 2, SK_NO_GUARDING = 4 };

/* What all blocks of a world share. In SIMD lanes a block may hold several worlds that have one plan and are
 * at one tick. A slot's number then has its world's in the bits from `slot_bits` up, so a rule may compare
 * slots and keep them in scratch, but not in a field. */
typedef struct {
    const sk_plan *plan;
    const sk_keys *keys; /* rules ask for these two, and the maps, by lane: see sk_keys_of */
    sk_world_status *status;
    uint32_t *rows, *scratch; /* of the first slot, or in SIMD lanes of the first lane */
    unsigned stride;          /* words from one row to the next */
    const int *lane_of;       /* (slots), in SIMD lanes; their blocks are `block_words` apart */
    size_t block_words;
    uint64_t *winners;       /* (slots): the least claim on each; SK_NO_CLAIM between ticks */
    uint32_t *maps;          /* (plan->map_words) */
    sk_world *const *worlds; /* in SIMD lanes */
    uint32_t *wakes; /* in SIMD lanes: for each vector with no brains, the next tick that may change it */
    int slot_bits;
    int first_slot; /* on a GPU, whose rows hold one world after another: this world's first slot */
} sk_tick;

/* The nearest of a target within range. Where there is none, d2 is SK_FAR, and x and y are 0. */
typedef struct {
    SK_LANES_ALIGNED uint32_t x[SK_LANES];
    uint32_t y[SK_LANES];
    float d2[SK_LANES];
    int count[SK_LANES]; /* of all in sight; the search may stop at the query's `enough` */
    int place[SK_LANES]; /* see sk_seen_slot */
} sk_sighting;

/* A rank is the bits of an offset's x and y, and its length squared, which is SK_FAR for none. */
enum { SK_RANK_ROWS = 3 };

/* What the engine keeps for each lane within a phase. */
typedef struct {
    sk_sighting seen;
    float range2[SK_LANES];  /* of the query under way; negative for the dead */
    int abstains[SK_LANES];  /* SK_NO_EATING and so on */
    int was_alive[SK_LANES]; /* when the tick began; from SK_BEFORE_MOVING on */
    /* For learning: the summed directions to turn and to move in, with the heading as +x, and the rate. */
    float turn_x[SK_LANES], turn_y[SK_LANES], move_x[SK_LANES], move_y[SK_LANES], rate[SK_LANES];
} sk_locals;

typedef struct {
    sk_tick tick;
    const sk_kind_plan *kind;
    int k;
    int n; /* lanes: a multiple of SK_WIDTH. It is 0 in a GPU's thread that only helps others to search */
    uint32_t *rows, *scratch;
    const int *slot;
    const float *body; /* (SK_BODY_PARAMETERS, body_stride) */
    unsigned body_stride;
    float *values;           /* inputs, bias, hidden nodes; the temporaries lie before it */
    float *outputs, *pushes; /* activated; and for learning, rate * (wanted - found) */
    sk_locals *locals;
    const sk_query *query;
    const float *range2;   /* of that query, for each lane */
    const int *seen_slots; /* by place, in SIMD lanes */
    /* In SIMD lanes, for a query that is `ranked`: (ranked, SK_RANK_ROWS, SK_LANES). Each lane gets its
     * neighbours either here, the nearest first, or else as pairs. */
    const float *ranks;
    void *backend;
    bool lean; /* see sk_part_is_lean. A constant, so that the other parts' code is left out */
} sk_block;

/* A loop over the few lanes for which a condition on `i` holds. Unlike SK_EACH it may branch, and reach other
 * things. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#if SK_WIDTH > 1
#define SK_LANES_WHERE(i, n, condition)            \
    ({                                             \
        _Alignas(64) int holds[SK_LANES];          \
        const int lanes = (n);                     \
        SK_EACH (i, lanes) holds[i] = (condition); \
        sk_nonzero(holds, lanes);                  \
    })
#define SK_EACH_BIT(i, bits)                                                                                 \
    for (int64_t i##_left = (int64_t)(bits), i; i##_left && (i = __builtin_ctzll((uint64_t)i##_left), true); \
         i##_left = (int64_t)((uint64_t)i##_left & ((uint64_t)i##_left - 1)))
#define SK_EACH_OF_WHERE(i, n, condition) SK_EACH_BIT (i, SK_LANES_WHERE(i, n, condition))
#else
#define SK_EACH_OF_WHERE(i, n, condition) for (int i = 0; i < 1 && (n) > 0 && (condition); i++)
#endif
#define SK_EACH_WHERE(i, b, condition) SK_EACH_OF_WHERE (i, (b)->n, condition)
/* NOLINTEND(bugprone-macro-parentheses) */

SK_RULE size_t sk_stride(const sk_block *b) {
    return SK_LANES > 1 ? (unsigned)SK_LANES : sk_afresh(b->tick.stride);
}

SK_RULE sk_state sk_self(const sk_block *b) {
    return sk_state_over(b->rows, sk_stride(b));
}
SK_RULE float *sk_field_floats(const sk_block *b, int row) {
    return (float *)(b->rows + (unsigned)row * sk_stride(b));
}
SK_RULE int *sk_field_ints(const sk_block *b, int row) {
    return (int *)(b->rows + (unsigned)row * sk_stride(b));
}
SK_RULE float *sk_scratch_floats(const sk_block *b, int row) {
    return (float *)(b->scratch + (unsigned)row * sk_stride(b));
}
SK_RULE int *sk_scratch_ints(const sk_block *b, int row) {
    return (int *)(b->scratch + (unsigned)row * sk_stride(b));
}
SK_RULE const float *sk_body_row(const sk_block *b, int parameter) {
    return b->body +
           (unsigned)parameter * (size_t)(SK_LANES > 1 ? (unsigned)SK_LANES : sk_afresh(b->body_stride));
}
SK_RULE float *sk_input(const sk_block *b, const sk_op *op, int n) {
    return b->values + (ptrdiff_t)(op->input + n) * SK_VALUE_STRIDE;
}
SK_RULE const float *sk_output(const sk_block *b, int n) {
    return b->outputs + (ptrdiff_t)n * SK_VALUE_STRIDE;
}
SK_RULE float *sk_push(const sk_block *b, int n) {
    return b->pushes + (ptrdiff_t)n * SK_VALUE_STRIDE;
}
SK_RULE float *sk_temporary(const sk_block *b, int row) {
    return b->values - (ptrdiff_t)(row + 1) * SK_VALUE_STRIDE;
}

SK_RULE bool sk_is_inherited(sk_number number) {
    return number.word >= 0xffff0000u;
}

/* Lane i's own value of a number. No kind of a lean world inherits one. */
SK_RULE int sk_own_int(const sk_block *b, sk_number number, ptrdiff_t i) {
#if SK_WIDTH > 1
    const int word = (int)number.word, inherited = -sk_is_inherited(number);
    return (sk_field_ints(b, ~word & inherited)[i] & inherited) | (word & ~inherited);
#else
    return !b->lean && sk_is_inherited(number) ? sk_field_ints(b, (int)~number.word)[i] : (int)number.word;
#endif
}
SK_RULE float sk_own_float(const sk_block *b, sk_number number, ptrdiff_t i) {
#if SK_WIDTH > 1
    const int inherited = sk_is_inherited(number);
    return sk_pick(inherited, sk_field_floats(b, (int)~number.word & -inherited)[i],
                   sk_from_bits(number.word));
#else
    return !b->lean && sk_is_inherited(number) ? sk_field_floats(b, (int)~number.word)[i]
                                               : sk_from_bits(number.word);
#endif
}

SK_RULE sk_vector sk_facing_of(const sk_block *b, sk_facing rows, ptrdiff_t i) {
    const sk_vector facing = {sk_temporary(b, rows.x)[i], sk_temporary(b, rows.y)[i]};
    return facing;
}

SK_RULE bool sk_is_alive(sk_state self, ptrdiff_t i) {
    return self.status[i] == SK_ALIVE;
}

/* The keys, status and maps of lane i's world, and the lane's number within its kind, for random draws. */
#if SK_WIDTH > 1
SK_RULE sk_world *sk_world_of(const sk_block *b, ptrdiff_t i) {
    return b->tick.worlds[b->slot[i] >> b->tick.slot_bits];
}
#define SK_OF_WORLD(b, i, in_world, alone) (in_world)
#else
#define SK_OF_WORLD(b, i, in_world, alone) ((void)(i), (alone))
#endif
#ifdef SK_IN_WARPS /* a GPU's thread finds its world only when a rule asks, which spares registers */
SK_RULE sk_tick sk_own_tick(const sk_block *b);
#else
#define sk_own_tick(b) ((b)->tick)
#endif
SK_RULE const sk_keys *sk_keys_of(const sk_block *b, ptrdiff_t i) {
    return SK_OF_WORLD(b, i, &sk_world_of(b, i)->setup.keys, sk_own_tick(b).keys);
}
SK_RULE sk_world_status *sk_status_of(const sk_block *b, ptrdiff_t i) {
    return SK_OF_WORLD(b, i, &sk_world_of(b, i)->status, sk_own_tick(b).status);
}
SK_RULE uint32_t *sk_maps_for(const sk_block *b, ptrdiff_t i) {
    return SK_OF_WORLD(b, i, sk_maps_of(b->tick.plan, sk_world_of(b, i)->state.x), sk_own_tick(b).maps);
}
SK_RULE int sk_place_in_kind(const sk_block *b, ptrdiff_t i) {
    return SK_OF_WORLD(b, i, b->slot[i] & (int)((1u << b->tick.slot_bits) - 1),
                       b->slot[i] - sk_own_tick(b).first_slot) -
           b->kind->first;
}

/* The ticks completed. */
SK_RULE int sk_now(const sk_block *b) {
    return sk_own_tick(b).status->tick;
}

SK_RULE int sk_seen_slot(const sk_block *b, ptrdiff_t i) {
    return SK_LANES > 1 ? b->seen_slots[b->locals->seen.place[i]] : b->locals->seen.place[i];
}

/* Words from the first slot's to another slot's. */
SK_RULE size_t sk_offset_of(const sk_tick *tick, int slot) {
    if (SK_LANES == 1) return (unsigned)slot;
    const unsigned lane = (unsigned)tick->lane_of[slot];
    return lane / SK_LANES * tick->block_words + lane % SK_LANES;
}

/* Another thing's scratch. Within a phase, others may only read it, add to it atomically, or all set it
 * alike. */
SK_RULE uint32_t *sk_scratch_of(const sk_block *b, int slot, int row) {
    return b->tick.scratch + sk_offset_of(&b->tick, slot) + (unsigned)row * sk_stride(b);
}

/* Says that a claim on another thing will soon follow. It only serves speed. */
SK_RULE void sk_expect_claim(const sk_block *b, int slot) {
#if SK_WIDTH > 1
    __builtin_prefetch(b->tick.winners + slot, 1);
    __builtin_prefetch(b->tick.lane_of + slot);
#else
    (void)b, (void)slot;
#endif
}

/* Marks another thing as eaten. */
SK_RULE void sk_mark_claimed(const sk_block *b, int slot) {
    sk_atomic_set(sk_scratch_of(b, slot, SK_CLAIMED), 1);
    if (SK_LANES > 1) sk_atomic_set(b->tick.wakes + (unsigned)b->tick.lane_of[slot] / SK_WIDTH, 0);
}

/* Another thing's field, which no rule may change in the same step. */
SK_RULE float sk_float_of(const sk_block *b, int slot, int row) {
    return ((const float *)b->tick.rows)[sk_offset_of(&b->tick, slot) + (unsigned)row * sk_stride(b)];
}

/* Whether the things of a target can differ in body. Corpses may date from before a change of settings. */
SK_RULE bool sk_bodies_differ(const sk_plan *plan, int target) {
    return target >= SK_CORPSES ? plan->body_row != SK_NONE : plan->kinds[target].varies;
}

/* A body parameter of another thing. */
SK_RULE float sk_parameter_of(const sk_block *b, int target, int slot, int parameter) {
    const sk_plan *plan = b->tick.plan;
    if (!sk_bodies_differ(plan, target)) return plan->kinds[target % SK_CORPSES].body[parameter];
    return sk_float_of(b, slot, plan->body_row + parameter);
}

/* A slot at a distance, as a number whose order is the rule: nearest first, then the lowest slot. */
SK_RULE uint64_t sk_rank(float d2, int slot) {
    return (uint64_t)sk_bits(d2) << 32 | (uint32_t)slot;
}

#if SK_WIDTH == 1
/* The block of one slot. `slot` and `locals` must outlast it. */
SK_RULE sk_block sk_block_of(const sk_tick *tick, int k, const int *slot, sk_locals *locals) {
    sk_block b;
    memset(&b, 0, sizeof b);
    b.tick = *tick;
    b.kind = &tick->plan->kinds[k];
    b.k = k;
    b.n = 1;
    b.rows = tick->rows + *slot;
    b.scratch = tick->scratch + *slot;
    b.slot = slot;
    b.body = b.kind->varies ? (const float *)b.rows + (unsigned)tick->plan->body_row * (size_t)tick->stride
                            : b.kind->body;
    b.body_stride = b.kind->varies ? tick->stride : 1;
    b.locals = locals;
    return b;
}
#endif

#endif
