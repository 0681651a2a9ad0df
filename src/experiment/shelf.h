/* The saved islands that an arena's lineups need. They take time to play again, so each is kept until its
 * last lineup, as far as there is room. */
#ifndef SK_EXPERIMENT_SHELF_H
#define SK_EXPERIMENT_SHELF_H

#include "experiment/arena.h"

typedef struct {
    const sk_arena *arena;
    sk_buffer uses; /* of each side, by each lineup that it is in */
    sk_buffer kept;
    size_t bytes; /* of the kept islands */
} sk_shelf;

static inline bool sk_side_is_saved(sk_side side) {
    return side.sort == SK_SIDE_POPULATION || side.sort == SK_SIDE_CHAMPION;
}

sk_shelf sk_shelf_make(const sk_arena *arena, const sk_lineup *lineups, size_t count);
/* A saved side's island, which lasts until the next tidying. NULL on error. */
const sk_island *sk_shelf_island(sk_shelf *shelf, sk_side side, sk_error *error);
/* Frees the islands that no lineup from `next` on needs, and then, while too much memory is held, the islands
 * that are needed last. */
void sk_shelf_tidy(sk_shelf *shelf, size_t next);
void sk_shelf_free(sk_shelf *shelf);

#endif
