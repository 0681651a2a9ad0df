/* The index of a large world: things sorted by cell, afresh in each tick.
 *
 * The order within a cell, and of the segments, depends on timing. No search's result does. */
#ifndef SK_CUDA_CELLS_CUH
#define SK_CUDA_CELLS_CUH

#include "cuda/index.cuh"

/* Up to this many things of a target are all tried, whatever their cells. It only steers speed. */
enum { SK_LISTED = 24 };

SK_DEVICE int sk_cell_word(int cell) {
    return cell + (int)((unsigned)cell / SK_SEGMENT);
}

SK_DEVICE int sk_cell_along(uint32_t coordinate, int cells) {
    return (int)((uint64_t)coordinate * (uint32_t)cells >> 32);
}

/* The word of `counts` for a slot's cell, or SK_NONE if the slot is in no cell. */
SK_DEVICE int sk_cells_word_of(const sk_index *index, const sk_plan *plan, int k, sk_state all, int slot) {
    const int target = sk_target_of(plan, k, all, slot), shift = plan->space.walls;
    if (target == SK_NONE || !index->plan->meshes[target].cols) return SK_NONE;
    const sk_mesh *mesh = &index->plan->meshes[target];
    return sk_cell_word(mesh->first_cell + sk_cell_along(all.y[slot] << shift, mesh->rows) * mesh->cols +
                        sk_cell_along(all.x[slot] << shift, mesh->cols));
}

/* The three steps of the sort, with a barrier after each. The totals start at 0. */
SK_DEVICE void sk_cells_count(const sk_index *index, const sk_plan *plan, int k, sk_state all, int slot) {
    const int word = sk_cells_word_of(index, plan, k, all, slot);
    index->places[slot] = word == SK_NONE ? SK_NONE : sk_atomic_add(&index->counts[word], 1);
}

SK_DEVICE void sk_cells_sum(const sk_index *index, int segment) {
    int target = 0, sum = 0, before[SK_SEGMENT];
    int *counts = index->counts + segment * (SK_SEGMENT + 1),
        *starts = index->starts + segment * (SK_SEGMENT + 1);
    while (segment >= index->plan->meshes[target].end_segment) target++;
#pragma unroll
    for (int i = 0; i < SK_SEGMENT; i++) {
        before[i] = sum;
        sum += counts[i];
    }
    const int first =
        index->plan->meshes[target].first_entry + sk_atomic_add(&index->team->totals[target], sum);
#pragma unroll
    for (int i = 0; i < SK_SEGMENT; i++) {
        starts[i] = first + before[i];
        counts[i] = 0;
    }
    starts[SK_SEGMENT] = first + sum;
}

SK_DEVICE void sk_cells_place(const sk_index *index, const sk_plan *plan, int k, sk_state all, int slot) {
    const int place = index->places[slot];
    if (place == SK_NONE) return;
    const sk_entry entry = {all.x[slot], all.y[slot], slot, 0};
    index->entries[index->starts[sk_cells_word_of(index, plan, k, all, slot)] + place] = entry;
}

/* Goes through the entries of the cells around a creature, in runs that lie together. A creature's searchers
 * take the rows in turn. */
struct sk_window {
    int at, end; /* the present run */
    int first_col, width, col, row, left_in_row, rows_left;
};

/* A target with few things gives a window with no rows, whose one run holds them all. */
SK_DEVICE sk_window sk_window_within(const sk_block *b, sk_box box) {
    const sk_index *index = sk_index_of(b);
    const sk_mesh *mesh = &index->plan->meshes[b->query->target];
    const int total = index->team->totals[b->query->target], searcher = sk_lane() & (index->searchers - 1);
    if (total <= SK_LISTED) return {mesh->first_entry, mesh->first_entry + (searcher ? 0 : total)};
    const auto [across, down] = sk_spans_of(b, box, mesh->cols, mesh->rows);
    const int col = across.first + (across.first < 0 ? mesh->cols : 0), width = across.end - across.first;
    return {0, 0, col, width, col, down.first + searcher, width, down.end - down.first - searcher};
}

SK_DEVICE bool sk_window_next(const sk_block *b, sk_window *window) {
    if (window->rows_left <= 0) return false;
    const sk_index *index = sk_index_of(b);
    const sk_mesh *mesh = &index->plan->meshes[b->query->target];
    const int cols = mesh->cols, rows = mesh->rows,
              row = window->row + (window->row < 0       ? rows
                                   : window->row >= rows ? -rows
                                                         : 0),
              cell = mesh->first_cell + row * cols + window->col;
    const int count = SK_MIN(SK_MIN(window->left_in_row, cols - window->col),
                             SK_SEGMENT - (int)((unsigned)cell % SK_SEGMENT));
    window->at = index->starts[sk_cell_word(cell)];
    window->end = index->starts[sk_cell_word(cell) + count];
    window->col = window->col + count < cols ? window->col + count : 0;
    if (window->left_in_row -= count) return true;
    window->left_in_row = window->width;
    window->col = window->first_col;
    window->row += index->searchers;
    window->rows_left -= index->searchers;
    return true;
}

SK_DEVICE bool sk_window_has_more(const sk_block *b, sk_window *window) {
    return window->at < window->end || sk_window_next(b, window);
}

/* Takes the run's next 32 entries, and returns those that are in range. */
SK_DEVICE sk_things sk_window_sift(const sk_block *b, sk_window *window, float range2) {
    const sk_entry *entries = sk_index_of(b)->entries;
    const sk_space space = b->tick.plan->space;
    const uint32_t x = *sk_self(b).x, y = *sk_self(b).y;
    sk_things near = {window->at, 0, 0};
    window->at = SK_MIN(window->end, window->at + 32);
#pragma unroll 1
    for (int at = window->at - 1; at >= near.first; at--) {
        const sk_entry other = entries[at];
        near.low = 2 * near.low +
                   ((other.slot != *b->slot) & (sk_distance2(&space, x, y, other.x, other.y) <= range2));
    }
    return near;
}

/* All of a creature's searchers call this, and get the same answer. */
SK_DEVICE sk_best sk_cells_nearest(const sk_block *b, float pixels, float sight2) {
    const sk_index *index = sk_index_of(b);
    const sk_space space = b->tick.plan->space;
    const uint32_t x = *sk_self(b).x, y = *sk_self(b).y;
    uint64_t least = sk_rank(SK_FAR, SK_NONE);
    int place = SK_NONE, count = 0;
    for (sk_window window = sk_window_within(b, {pixels, pixels, pixels, pixels});
         sk_window_has_more(b, &window);)
#pragma unroll 1
        for (; window.at < window.end; window.at++) {
            const sk_entry other = index->entries[window.at];
            const float d2 = sk_distance2(&space, x, y, other.x, other.y);
            const bool is_other = other.slot != *b->slot,
                       is_best = is_other & (sk_rank(d2, other.slot) < least);
            count += is_other & (d2 <= sight2);
            least = is_best ? sk_rank(d2, other.slot) : least;
            place = is_best ? window.at : place;
        }
    for (int step = 1; step < index->searchers; step *= 2) {
        const uint32_t together = ((1u << index->searchers) - 1) << (sk_lane() & -index->searchers);
        const uint64_t its_least = __shfl_xor_sync(together, least, step);
        const int its_place = __shfl_xor_sync(together, place, step);
        count += __shfl_xor_sync(together, count, step);
        if (its_least < least) least = its_least, place = its_place;
    }
    return {sk_from_bits((uint32_t)(least >> 32)), place, count};
}

#endif
