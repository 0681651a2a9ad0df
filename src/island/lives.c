#include "island/lives.h"

void sk_lives_reset(sk_lives *lives, int count, int measures) {
    lives->rows.size = lives->measures.size = lives->latest.size = 0;
    lives->first_count = count;
    sk_lifetime *rows = sk_buffer_grow(&lives->rows, (size_t)count * sizeof *rows);
    int *latest = sk_buffer_grow(&lives->latest, (size_t)count * sizeof *latest);
    sk_buffer_grow(&lives->measures, (size_t)count * (size_t)measures * sizeof(float));
    for (int i = 0; i < count; i++) {
        rows[i] = (sk_lifetime){.member = i, .slot = i};
        latest[i] = i;
    }
}

void sk_lives_add(sk_lives *lives, int member, int slot, int first_tick, int measures) {
    const int nobody = SK_NONE;
    while (sk_lives_held(lives) <= slot) SK_PUT(&lives->latest, nobody);
    ((int *)lives->latest.data)[slot] = sk_lives_count(lives);
    SK_PUT(&lives->rows, ((sk_lifetime){.member = member, .slot = slot, .first_tick = first_tick}));
    sk_buffer_grow(&lives->measures, (size_t)measures * sizeof(float));
}

void sk_lives_free(sk_lives *lives) {
    sk_buffer_free(&lives->rows);
    sk_buffer_free(&lives->measures);
    sk_buffer_free(&lives->latest);
}
