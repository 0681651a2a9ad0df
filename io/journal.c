#include "io/journal.h"

#include "io/collect.h"
#include "island/dispersal.h"
#include "island/interventions.h"

static void add_interventions(sk_rows *rows, const sk_island *island) {
    for (int k = 0; island->interventions.size && k < island->plan.kind_count; k++) {
        size_t at = 0;
        for (const sk_intervention *act; (act = sk_interventions_next(&island->interventions, &at));)
            if (act->kind == k)
                *(sk_intervention_row *)sk_rows_add(rows, SK_INTERVENTIONS, 1) =
                    (sk_intervention_row){sk_row_key_of(island, k), act->id, (int8_t)act->action};
    }
}

static void add_moves(sk_rows *rows, const sk_island *island) {
    const sk_space *space = &island->plan.space;
    for (int k = 0; island->incoming.size && k < island->plan.kind_count; k++)
        SK_EACH_TRAVELLER (one, &island->incoming)
            if (one->tick && one->kind == k)
                *(sk_move_row *)sk_rows_add(rows, SK_MOVES, 1) =
                    (sk_move_row){.key = sk_row_key_of(island, k),
                                  .tick = one->tick - 1,
                                  .source = one->source,
                                  .id = one->id,
                                  .x = sk_space_pixels(space, one->x, space->width),
                                  .y = sk_space_pixels(space, one->y, space->height),
                                  .age = one->age,
                                  .energy = one->energy};
}

void sk_journal_collect(sk_rows *rows, const sk_island *island, bool for_replay) {
    add_interventions(rows, island);
    add_moves(rows, island);
    const size_t waiting = sk_dispersal_waiting_bytes(island), came = island->incoming.size - waiting;
    if (!for_replay || (!came && !island->interventions.size)) return;
    sk_buffer *entries = &rows->tables[SK_JOURNAL];
    const size_t start = sk_packed_begin(entries, island->generation, island->index);
    sk_buffer_put_sized(entries, island->interventions.data, island->interventions.size);
    if (came) sk_buffer_put(entries, island->incoming.data + waiting, came);
    sk_packed_end(entries, start);
}

/* Appends one half of an island's entry. If the record garbles it, the generation's check fails later. */
static void read_entry(sk_reader *record, const sk_island *island, bool interventions, sk_buffer *half) {
    sk_buffer words = {0};
    sk_cursor rest =
        sk_reader_get_bytes(record, &sk_tables[SK_JOURNAL], island->generation, island->index, &words);
    const sk_cursor first = sk_cursor_take_sized(&rest), wanted = interventions ? first : rest;
    if (!rest.failed) sk_buffer_put(half, wanted.data, wanted.left);
    sk_buffer_free(&words);
}

void sk_journal_repeat_interventions(sk_reader *record, sk_island *island) {
    sk_buffer acts = {0};
    read_entry(record, island, true, &acts);
    sk_interventions_repeat(island, &acts);
    sk_buffer_free(&acts);
}

void sk_journal_give_travellers(sk_reader *record, sk_island *island) {
    island->borders = SK_AS_RECORDED;
    if (!sk_scenario_moves(island->scenario)) return;
    sk_buffer travellers = {0};
    read_entry(record, island, false, &travellers);
    if (sk_travellers_are_sound(&travellers, island->scenario))
        sk_buffer_put(&island->incoming, travellers.data, travellers.size);
    sk_buffer_free(&travellers);
}
