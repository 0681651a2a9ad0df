/* What the two indexes have in common: masks.cuh is for a small world, and cells.cuh for a large one. Either
 * finds the things in a box around a creature, and only ever discards what cannot matter. */
#ifndef SK_CUDA_INDEX_CUH
#define SK_CUDA_INDEX_CUH

#include "cuda/warp.cuh"
#include "world/pairs.h"

/* One thread's view of its world's index. */
struct sk_index {
    bool in_cells;    /* constant in a kernel, which therefore has the code of only one index */
    bool bundled;     /* also constant */
    bool may_be_near; /* also constant: the state is in shared memory, and the maps and brains may be */
    const sk_job *job;
    sk_team_state *team;
    const sk_device_plan *plan;
    int world;        /* within its bundle */
    float *warp_rows; /* the thread's word in the first of SK_WARP_ROWS */

    sk_mask_group *groups;
    sk_point *points; /* (slots) */

    sk_entry *entries;
    int *counts, *starts; /* (segments, SK_SEGMENT + 1); the counts are all 0 after each sum */
    int *places;          /* (slots): each one's place within its cell */
    int searchers;        /* adjacent threads that search for one creature: a power of 2 */
};

SK_DEVICE const sk_index *sk_index_of(const sk_block *b) {
    return (const sk_index *)b->backend;
}

/* Whether the maps and the brains are in shared memory. */
SK_DEVICE bool sk_all_is_near(const sk_index *index) {
    return index->may_be_near && index->job->shape.path == SK_GPU_SHARED;
}

/* A world's words in global memory. */
SK_DEVICE uint32_t *sk_home_of(const sk_index *index, int w) {
    return (uint32_t *)(index->job->down + (size_t)index->team->worlds[w].place.words * SK_LINE_BYTES);
}

/* Adds what belongs to one world to a tick that has what its bundle shares. */
SK_DEVICE sk_tick sk_tick_in_world(sk_tick tick, const sk_index *index, int w) {
    sk_world_in_hand *world = index->team->worlds + w;
    tick.keys = &((const sk_device_setup *)index->job->up)[world->place.number].keys;
    tick.status = &world->status;
    tick.maps = sk_maps_of(tick.plan, sk_all_is_near(index) ? tick.rows : sk_home_of(index, w));
    tick.first_slot = w * (int)index->team->bundle.slots;
    return tick;
}

SK_DEVICE sk_tick sk_own_tick(const sk_block *b) {
    const sk_index *index = sk_index_of(b);
    return index && index->bundled ? sk_tick_in_world(b->tick, index, sk_afresh(index->world)) : b->tick;
}

SK_DEVICE sk_point sk_point_of(const sk_block *b, int slot) {
    const sk_index *index = sk_index_of(b);
    const sk_state all = sk_state_over(b->tick.rows, b->tick.stride);
    return index->in_cells ? sk_point{all.x[slot], all.y[slot]} : index->points[slot];
}

/* Pixels from a creature to the sides of the box that it searches. */
struct sk_box {
    float left, right, up, down;
};

/* The box around the part of a lane's range that is not behind the query's field of view. */
SK_DEVICE sk_box sk_box_in_view(const sk_block *b, ptrdiff_t lane) {
    const float range = sqrtf(fabsf(b->range2[lane])), behind = b->query->behind;
    if (behind >= SK_FAR) return {range, range, range, range};
    const sk_vector facing = sk_facing_of(b, b->query->facing, lane);
    const float back_x = sk_least(fmaf(range, fabsf(facing.y), behind), range),
                back_y = sk_least(fmaf(range, fabsf(facing.x), behind), range);
    return {facing.x > 0 ? back_x : range, facing.x > 0 ? range : back_x, facing.y > 0 ? back_y : range,
            facing.y > 0 ? range : back_y};
}

/* The box around the part of a lane's range that lies between two directions from its heading. */
SK_DEVICE sk_box sk_box_between(const sk_block *b, ptrdiff_t lane, const sk_vector *edges) {
    if (!edges || (edges[0].x == 0 && edges[0].y == 0) || b->query->behind >= SK_FAR)
        return sk_box_in_view(b, lane);
    const float range = sqrtf(fabsf(b->range2[lane])),
                margin = fmaf(0x1p-8f, range, sk_most(b->query->range.beyond_sight, 0));
    const sk_vector facing = sk_facing_of(b, b->query->facing, lane), first = sk_turn(edges[0], facing),
                    last = sk_turn(edges[1], facing);
    /* An axis that lies between the edges is reached in full. */
    const auto side = [&](bool holds_axis, float of_first, float of_last) {
        return sk_least(fmaf(range, holds_axis ? 1 : sk_most(sk_most(of_first, 0), of_last), margin), range);
    };
    return {
        side(first.y > 0 && last.y < 0, -first.x, -last.x), side(first.y < 0 && last.y > 0, first.x, last.x),
        side(first.x < 0 && last.x > 0, -first.y, -last.y), side(first.x > 0 && last.x < 0, first.y, last.y)};
}

/* Cells or stripes along one axis, from `first` to before `end`. On a torus they may run over either side,
 * but never meet. */
struct sk_span {
    int first, end;
};

/* `back` and `on` are pixels, which `scale` turns into 2^-24ths of the world. 3 more of those cover the
 * rounding. */
SK_DEVICE sk_span sk_span_around(uint32_t coordinate, int walls, float back, float on, float scale,
                                 int parts) {
    const int at = (int)(coordinate << walls >> 8), low = at - (int)sk_least(fmaf(back, scale, 3), 0x1p24f),
              high = at + (int)sk_least(fmaf(on, scale, 3), 0x1p24f);
    const int first = parts == SK_STRIPES ? low >> 19 : (int)((int64_t)low * parts >> 24),
              end = (parts == SK_STRIPES ? high >> 19 : (int)((int64_t)high * parts >> 24)) + 1;
    return {walls ? SK_MAX(first, 0) : first, SK_MIN(end, walls ? parts : first + parts)};
}

struct sk_spans {
    sk_span across, down;
};

SK_DEVICE sk_spans sk_spans_of(const sk_block *b, sk_box box, int cols, int rows) {
    const sk_scales scales = sk_index_of(b)->plan->scales;
    const sk_point at = sk_point_of(b, *b->slot);
    return {sk_span_around(at.x, scales.walls, box.left, box.right, scales.x, cols),
            sk_span_around(at.y, scales.walls, box.up, box.down, scales.y, rows)};
}

/* Up to 64 things that lie together in an index: bit n of `low` and then of `high` is the thing at
 * `first` + n. */
struct sk_things {
    int first;
    uint32_t low, high;
};

/* A search's best so far. `place` is in the index, or SK_NONE. */
struct sk_best {
    float d2;
    int place, count; /* `count` is of the things in sight */
};

#endif
