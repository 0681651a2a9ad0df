#include "cpu/grid.h"

#define AT(count, lane) ((lane) < (count) ? 0 : SK_FAR)
#define ROW(n) \
    { AT(n, 0), AT(n, 1), AT(n, 2), AT(n, 3), AT(n, 4), AT(n, 5), AT(n, 6), AT(n, 7) }
#define ROWS(count) [count] = ROW(count), [SK_GOES_ON + (count)] = ROW(count)

_Alignas(64) const float sk_vacancies[SK_GOES_ON + SK_BUCKET_SIZE + 1][SK_BUCKET_SIZE] = {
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
    grid->buckets = sk_buffer_reuse(&grid->memory,
                                    room * (sizeof(sk_bucket) + sizeof(sk_bucket_notes) + 1) + sizeof(int));
    grid->notes = (sk_bucket_notes *)(grid->buckets + room);
    grid->fill = memset(grid->notes + room, 0, (size_t)grid->used);
    grid->notes[0] = (sk_bucket_notes){.next = 0};
}

/* Puts an empty bucket behind a cell's first, and returns it. */
static int insert_bucket(sk_grid *grid, int cell) {
    const int added = grid->spare ? grid->spare : grid->used++;
    if (grid->spare) grid->spare = grid->notes[added].next;
    grid->notes[added].next = sk_grid_next(grid, cell);
    grid->fill[added] = grid->fill[cell] & SK_GOES_ON;
    grid->fill[cell] |= SK_GOES_ON;
    return grid->notes[cell].next = added;
}

int sk_grid_add(sk_grid *grid, int cell, uint32_t x, uint32_t y, int slot) {
    int bucket = cell;
    if (grid->fill[cell] >= SK_BUCKET_SIZE) {
        if (grid->fill[cell] == SK_BUCKET_SIZE) grid->notes[cell].population = SK_BUCKET_SIZE;
        grid->crowding += grid->notes[cell].population++;
        bucket = sk_grid_next(grid, cell);
        if (!bucket || grid->fill[bucket] % SK_GOES_ON == SK_BUCKET_SIZE) bucket = insert_bucket(grid, cell);
    }
    const int lane = grid->fill[bucket]++ % SK_GOES_ON;
    grid->buckets[bucket].x[lane] = x;
    grid->buckets[bucket].y[lane] = y;
    grid->notes[bucket].slot[lane] = slot;
    return sk_place_at(bucket, lane);
}

int sk_grid_remove(sk_grid *grid, int cell, int place) {
    const int last = grid->fill[cell] & SK_GOES_ON ? grid->notes[cell].next : cell;
    const int lane = --grid->fill[last] % SK_GOES_ON, slot = grid->notes[last].slot[lane];
    const int bucket = place / SK_BUCKET_WORDS, gap = place % SK_BUCKET_WORDS;
    grid->buckets[bucket].x[gap] = grid->buckets[last].x[lane];
    grid->buckets[bucket].y[gap] = grid->buckets[last].y[lane];
    grid->notes[bucket].slot[gap] = slot;
    if (last != cell) grid->crowding -= --grid->notes[cell].population;
    if (last != cell && !lane) {
        grid->fill[cell] = SK_BUCKET_SIZE + grid->fill[last];
        grid->notes[cell].next = grid->notes[last].next;
        grid->notes[last].next = grid->spare;
        grid->spare = last;
    }
    return place == sk_place_at(last, lane) ? SK_NONE : slot;
}
