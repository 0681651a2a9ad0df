#include "cpu/grid.h"

#define AT(own, count, lane) ((lane) < (count) && (lane) + 1 != (own) ? 0 : SK_FAR)
#define ROW(o, n) \
    { AT(o, n, 0), AT(o, n, 1), AT(o, n, 2), AT(o, n, 3), AT(o, n, 4), AT(o, n, 5), AT(o, n, 6), AT(o, n, 7) }
#define TWO(o, n) [n] = ROW(o, n), [SK_GOES_ON + (n)] = ROW(o, n)
#define ROWS(o) \
    { TWO(o, 0), TWO(o, 1), TWO(o, 2), TWO(o, 3), TWO(o, 4), TWO(o, 5), TWO(o, 6), TWO(o, 7), TWO(o, 8) }

_Alignas(64) const float sk_vacancies[SK_BUCKET_SIZE + 1][SK_FILLS][SK_BUCKET_SIZE] = {
    ROWS(0), ROWS(1), ROWS(2), ROWS(3), ROWS(4), ROWS(5), ROWS(6), ROWS(7), ROWS(8)};

static int cells_across(double extent, double side, int most) {
    return (int)SK_MAX(1, SK_MIN(extent / side, SK_MIN(most, SK_MOST_CELLS_ACROSS)));
}

void sk_grid_reset(sk_grid *grid, const sk_space *space, double side, int planes, int most_cells,
                   int most_things) {
    grid->cols = cells_across(space->width, side, most_cells);
    grid->rows = cells_across(space->height, side, most_cells / grid->cols);
    grid->shift = space->walls;
    grid->cell_width = (float)(space->width / grid->cols);
    grid->cell_height = (float)(space->height / grid->rows);
    grid->used = sk_grid_plane(grid, planes);
    grid->crowding = grid->spare = 0;
    const size_t room = (size_t)grid->used + (size_t)most_things / SK_BUCKET_SIZE;
    grid->buckets = sk_buffer_reuse(
        &grid->memory,
        room * (sizeof(sk_bucket) + sizeof(sk_bucket_notes) + 2 * sizeof(int) + 1) + sizeof(int));
    grid->notes = (sk_bucket_notes *)(grid->buckets + room);
    grid->next = (int *)(grid->notes + room);
    grid->population = grid->next + room;
    grid->fill = memset(grid->population + room, 0, (size_t)grid->used);
    grid->notes[0] = (sk_bucket_notes){.slot = {0}};
    grid->next[0] = 0;
}

/* Puts an empty bucket behind a cell's first, and returns it. */
static int insert_bucket(sk_grid *grid, int cell) {
    const int added = grid->spare ? grid->spare : grid->used++;
    if (grid->spare) grid->spare = grid->next[added];
    grid->next[added] = sk_grid_next(grid, cell);
    grid->fill[added] = grid->fill[cell] & SK_GOES_ON;
    grid->fill[cell] |= SK_GOES_ON;
    return grid->next[cell] = added;
}

int sk_grid_add(sk_grid *grid, int cell, uint32_t x, uint32_t y, int slot, int lane) {
    int bucket = cell;
    if (grid->fill[cell] >= SK_BUCKET_SIZE) {
        if (grid->fill[cell] == SK_BUCKET_SIZE) grid->population[cell] = SK_BUCKET_SIZE;
        grid->crowding += grid->population[cell]++;
        bucket = sk_grid_next(grid, cell);
        if (!bucket || grid->fill[bucket] % SK_GOES_ON == SK_BUCKET_SIZE) bucket = insert_bucket(grid, cell);
    }
    const int at = grid->fill[bucket]++ % SK_GOES_ON;
    grid->buckets[bucket].x[at] = x;
    grid->buckets[bucket].y[at] = y;
    grid->notes[bucket].slot[at] = slot;
    grid->notes[bucket].lane[at] = lane;
    return sk_place_at(bucket, at);
}

int sk_grid_remove(sk_grid *grid, int cell, int place) {
    const int last = grid->fill[cell] & SK_GOES_ON ? grid->next[cell] : cell;
    const int at = --grid->fill[last] % SK_GOES_ON, lane = grid->notes[last].lane[at];
    const int bucket = place / SK_BUCKET_WORDS, gap = place % SK_BUCKET_WORDS;
    grid->buckets[bucket].x[gap] = grid->buckets[last].x[at];
    grid->buckets[bucket].y[gap] = grid->buckets[last].y[at];
    grid->notes[bucket].slot[gap] = grid->notes[last].slot[at];
    grid->notes[bucket].lane[gap] = lane;
    if (last != cell) grid->crowding -= --grid->population[cell];
    if (last != cell && !at) {
        grid->fill[cell] = SK_BUCKET_SIZE + grid->fill[last];
        grid->next[cell] = grid->next[last];
        grid->next[last] = grid->spare;
        grid->spare = last;
    }
    return place == sk_place_at(last, at) ? SK_NONE : lane;
}
