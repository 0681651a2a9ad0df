/* Things sorted by cell, afresh in each tick, and the searches that tick.h asks for.
 *
 * The order within a cell, and of the segments, depends on timing. No search does. */
#ifndef SK_CUDA_INDEX_CUH
#define SK_CUDA_INDEX_CUH

#include "cuda/launch.cuh"
#include "world/pairs.h"

/* These only steer speed. */
enum { SK_LISTED = 48 };    /* up to this many things, all threads of a warp go through them all together */
#define SK_FIRST_SEARCH 5.f /* things that the first search for the nearest expects to find */

typedef struct {
    const sk_mesh *meshes;
    sk_entry *entries;
    int *counts, *starts; /* (segments, SK_SEGMENT + 1); the counts are all 0 after each sum */
    int *places;          /* (slots): each one's place within its cell */
    int *totals;          /* (SK_MOST_TARGETS) */
} sk_index;

SK_RULE int sk_cell_word(int cell) {
    return cell + (int)((unsigned)cell / SK_SEGMENT);
}

SK_RULE int sk_cell_along(uint32_t coordinate, int cells) {
    return (int)((uint64_t)coordinate * (uint32_t)cells >> 32);
}

/* Where a slot's cell is counted, or SK_NONE if it is in none. */
SK_RULE int sk_index_word_of(const sk_index *index, const sk_plan *plan, int k, sk_state all, int slot) {
    const int target = sk_target_of(plan, k, all, slot), shift = plan->space.walls;
    if (target == SK_NONE || !index->meshes[target].cols) return SK_NONE;
    const sk_mesh *mesh = &index->meshes[target];
    return sk_cell_word(mesh->first_cell + sk_cell_along(all.y[slot] << shift, mesh->rows) * mesh->cols +
                        sk_cell_along(all.x[slot] << shift, mesh->cols));
}

/* The three steps of the sort, with a barrier after each. The totals start at 0. */
SK_RULE void sk_index_count(const sk_index *index, const sk_plan *plan, int k, sk_state all, int slot) {
    const int word = sk_index_word_of(index, plan, k, all, slot);
    index->places[slot] = word == SK_NONE ? SK_NONE : sk_atomic_add(&index->counts[word], 1);
}

SK_RULE void sk_index_sum(const sk_index *index, int segment) {
    int target = 0, sum = 0, before[SK_SEGMENT];
    int *counts = index->counts + segment * (SK_SEGMENT + 1),
        *starts = index->starts + segment * (SK_SEGMENT + 1);
    while (segment >= index->meshes[target].end_segment) target++;
    SK_UNROLL
    for (int i = 0; i < SK_SEGMENT; i++) {
        before[i] = sum;
        sum += counts[i];
    }
    const int first = index->meshes[target].first_entry + sk_atomic_add(&index->totals[target], sum);
    SK_UNROLL
    for (int i = 0; i < SK_SEGMENT; i++) {
        starts[i] = first + before[i];
        counts[i] = 0;
    }
    starts[SK_SEGMENT] = first + sum;
}

SK_RULE void sk_index_place(const sk_index *index, const sk_plan *plan, sk_state all, int slot) {
    const int place = index->places[slot];
    if (place == SK_NONE) return;
    const sk_entry entry = {all.x[slot], all.y[slot], slot, 0};
    index->entries[index->starts[sk_index_word_of(index, plan, sk_plan_kind_of(plan, slot), all, slot)] +
                   place] = entry;
}

/* Goes through the entries of the cells around a creature, in runs that lie together. */
typedef struct {
    int at, end; /* the present run */
    int first_col, width, col, row, left_in_row, rows_left;
} sk_window;

/* The cells along one axis within some pixels of a coordinate, with a margin for all rounding. */
SK_RULE void sk_span(uint32_t coordinate, int walls, float pixels, float pixel, int cells, int *first,
                     int *count) {
    const int64_t at = coordinate << walls,
                  reach = (int64_t)(sk_least(pixels / pixel * 1.0001f + 8, 0x1p31f) * (walls ? 2 : 1));
    int low = (int)((at - reach) * cells >> 32), high = (int)((at + reach) * cells >> 32);
    if (walls) low = SK_MAX(low, 0), high = SK_MIN(high, cells - 1);
    *first = low < 0 ? low + cells : low;
    *count = SK_MIN(high - low + 1, cells);
}

/* With no rows left at the start, its one run has all of the target. */
SK_RULE sk_window sk_window_around(const sk_block *b, float pixels) {
    const sk_index *index = (const sk_index *)b->backend;
    const sk_space *space = &b->tick.plan->space;
    const sk_mesh *mesh = &index->meshes[b->query->target];
    const int total = index->totals[b->query->target];
    sk_window window = {mesh->first_entry, mesh->first_entry + total, 0, 0, 0, 0, 0, 0};
    if (total <= SK_LISTED) return window;
    sk_span(*sk_self(b).x, space->walls, pixels, space->pixel_x, mesh->cols, &window.first_col,
            &window.width);
    sk_span(*sk_self(b).y, space->walls, pixels, space->pixel_y, mesh->rows, &window.row, &window.rows_left);
    window.end = window.at;
    window.col = window.first_col;
    window.left_in_row = window.width;
    return window;
}

SK_RULE bool sk_window_next(const sk_block *b, sk_window *window) {
    if (!window->rows_left) return false;
    const sk_index *index = (const sk_index *)b->backend;
    const sk_mesh *mesh = &index->meshes[b->query->target];
    const int cols = mesh->cols, cell = mesh->first_cell + window->row * cols + window->col;
    const int count = SK_MIN(SK_MIN(window->left_in_row, cols - window->col),
                             SK_SEGMENT - (int)((unsigned)cell % SK_SEGMENT));
    window->at = index->starts[sk_cell_word(cell)];
    window->end = index->starts[sk_cell_word(cell) + count];
    window->col = window->col + count < cols ? window->col + count : 0;
    if (window->left_in_row -= count) return true;
    window->left_in_row = window->width;
    window->col = window->first_col;
    window->row = window->row + 1 < mesh->rows ? window->row + 1 : 0;
    window->rows_left--;
    return true;
}

/* It looks close by first, and further only if that could change the answer. */
SK_RULE void sk_find_nearest(const sk_block *b) {
    const sk_index *index = (const sk_index *)b->backend;
    const sk_space space = b->tick.plan->space;
    const uint32_t x = *sk_self(b).x, y = *sk_self(b).y;
    const float range = sqrtf(*b->locals->range2), sight2 = *sk_body_row(b, SK_SIGHT2);
    const int total = index->totals[b->query->target], enough = b->query->enough, me = *b->slot;
    const float area = space.pixel_x * space.pixel_y * (space.walls ? 0x1p62f : 0x1p64f);
    float pixels = sqrtf(area * sk_most(SK_FIRST_SEARCH, 2.f * (float)enough) /
                         ((float)SK_PI * (float)SK_MAX(total, 1)));
    uint64_t best;
    int count, place;
    for (pixels = total <= SK_LISTED ? range : sk_least(pixels, range);;) {
        sk_window window = sk_window_around(b, pixels);
        best = sk_rank(SK_FAR, SK_NONE);
        count = 0;
        place = SK_NONE;
        while (window.at < window.end || sk_window_next(b, &window))
            for (; window.at < window.end; window.at++) {
                const sk_entry other = index->entries[window.at];
                const float d2 = other.slot == me ? 2 * SK_FAR : sk_distance2(&space, x, y, other.x, other.y);
                count += d2 <= sight2;
                if (sk_rank(d2, other.slot) < best) best = sk_rank(d2, other.slot), place = window.at;
            }
        const float d2 = sk_from_bits((uint32_t)(best >> 32));
        if (pixels >= range || (count >= enough && d2 <= pixels * pixels)) break;
        pixels =
            sk_least(range, count >= enough && place != SK_NONE ? 1.001f * sqrtf(d2) : 3 * pixels + 0x1p-60f);
    }
    sk_sighting *seen = &b->locals->seen;
    const sk_entry none = {0, 0, SK_NONE, 0}, nearest = place == SK_NONE ? none : index->entries[place];
    *seen->x = nearest.x;
    *seen->y = nearest.y;
    *seen->d2 = sk_from_bits((uint32_t)(best >> 32));
    *seen->count = count;
    *seen->place = nearest.slot;
}

/* Up to 32 entries are first sifted into the bits of a word, so that the threads of a warp enter a rule
 * together. */
typedef struct {
    sk_window window;
    int first;
    uint32_t near;
} sk_sieve;

SK_RULE sk_sieve sk_sieve_around(const sk_block *b) {
    const sk_sieve sieve = {sk_window_around(b, sqrtf(*b->locals->range2)), 0, 0};
    return sieve;
}

SK_RULE bool sk_sieve_fill(const sk_block *b, sk_sieve *sieve) {
    sk_window *window = &sieve->window;
    if (window->at == window->end && !sk_window_next(b, window)) return false;
    const sk_entry *entries = ((const sk_index *)b->backend)->entries;
    const sk_space space = b->tick.plan->space;
    const uint32_t x = *sk_self(b).x, y = *sk_self(b).y;
    sieve->first = window->at;
    window->at = SK_MIN(window->end, window->at + 32);
    for (int at = window->at - 1; at >= sieve->first; at--) {
        const sk_entry other = entries[at];
        sieve->near =
            2 * sieve->near +
            ((other.slot != *b->slot) & (sk_distance2(&space, x, y, other.x, other.y) <= *b->locals->range2));
    }
    return true;
}

SK_RULE int sk_lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __ffs((int)bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

SK_RULE bool sk_sieve_take(const sk_block *b, sk_sieve *sieve, sk_neighbour *other) {
    if (!sieve->near) return false;
    const sk_entry entry = ((const sk_index *)b->backend)->entries[sieve->first + sk_lowest_bit(sieve->near)];
    sieve->near &= sieve->near - 1;
    *other->x = entry.x;
    *other->y = entry.y;
    *other->slot = entry.slot;
    return true;
}

#define SK_EACH_NEIGHBOUR(other, b)                                      \
    for (sk_sieve sieve = sk_sieve_around(b); sk_sieve_fill(b, &sieve);) \
        for (sk_neighbour other[1]; sk_sieve_take(b, &sieve, other);)

#endif
