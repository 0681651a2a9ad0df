#include "experiment/shelf.h"

#include "core/memory.h"

#include <stdlib.h>

enum { MOST_BYTES = 256 << 20 };

typedef struct {
    sk_side side;
    size_t lineup;
} use;

typedef struct {
    const use *next; /* the island's first use that may still lie ahead, or NULL after its last */
    sk_island *island;
    size_t bytes;
} kept;

static int by_side(const use *a, const use *b) {
    return memcmp(&a->side, &b->side, sizeof a->side);
}

static int by_side_then_lineup(const void *left, const void *right) {
    const use *a = left, *b = right;
    return by_side(a, b) ? by_side(a, b) : SK_ORDER(a->lineup, b->lineup);
}

sk_shelf sk_shelf_make(const sk_arena *arena, const sk_lineup *lineups, size_t count) {
    sk_shelf shelf = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        const sk_scenario *world = arena->runs[lineups[i].world_run].metadata.config->scenarios[0];
        for (int k = 0; k < arena->kinds; k++)
            if (sk_kind_thinks(&world->kinds[k]) && sk_side_is_saved(lineups[i].sides[k]))
                SK_PUT(&shelf.uses, ((use){lineups[i].sides[k], i}));
    }
    if (shelf.uses.size)
        qsort(shelf.uses.data, shelf.uses.size / sizeof(use), sizeof(use), by_side_then_lineup);
    return shelf;
}

/* The first use of a side by that lineup or a later one, or NULL. */
static const use *next_use(const sk_shelf *shelf, use from) {
    const use *low = (const use *)shelf->uses.data, *const end = low + shelf->uses.size / sizeof(use);
    for (const use *high = end; low < high;) {
        const use *middle = low + (high - low) / 2;
        if (by_side_then_lineup(middle, &from) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && !by_side(low, &from) ? low : NULL;
}

/* An island in memory takes up to twice its packed size. */
static size_t bytes_of(const sk_island *island) {
    sk_buffer packed = {0};
    sk_island_pack(island, &packed);
    const size_t bytes = sizeof *island + 2 * packed.size;
    sk_buffer_free(&packed);
    return bytes;
}

/* Champions are known only once their generation has been played again. */
const sk_island *sk_shelf_island(sk_shelf *shelf, sk_side side, sk_error *error) {
    for (size_t i = shelf->kept.size / sizeof(kept); i--;) {
        const kept *one = (const kept *)shelf->kept.data + i;
        if (!by_side(one->next, &(use){side, 0})) return one->island;
    }
    const sk_arena *arena = shelf->arena;
    kept one = {next_use(shelf, (use){side, 0}), SK_NEW(sk_island, 1), 0};
    const bool found =
        sk_saved_island(&arena->runs[side.run], side.generation, side.island, side.sort == SK_SIDE_CHAMPION,
                        arena->venue.backend, arena->venue.threads, one.island, error);
    shelf->bytes += one.bytes = found ? bytes_of(one.island) : 0;
    SK_PUT(&shelf->kept, one);
    return found ? one.island : NULL;
}

static void drop(sk_shelf *shelf, kept *one) {
    shelf->bytes -= one->bytes;
    sk_island_free(one->island);
    free(one->island);
    *one = *(kept *)(shelf->kept.data + (shelf->kept.size -= sizeof *one));
}

void sk_shelf_tidy(sk_shelf *shelf, size_t next) {
    kept *all = (kept *)shelf->kept.data;
    for (size_t i = shelf->kept.size / sizeof *all; i--;)
        if (all[i].next->lineup < next && !(all[i].next = next_use(shelf, (use){all[i].next->side, next})))
            drop(shelf, &all[i]);
    while (shelf->bytes > MOST_BYTES) {
        kept *last = all;
        for (size_t i = shelf->kept.size / sizeof *all; i--;)
            if (all[i].next->lineup > last->next->lineup) last = &all[i];
        if (last->next->lineup == next) return;
        drop(shelf, last);
    }
}

void sk_shelf_free(sk_shelf *shelf) {
    sk_shelf_tidy(shelf, SIZE_MAX);
    sk_buffer_free(&shelf->uses);
    sk_buffer_free(&shelf->kept);
}
