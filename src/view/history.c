#include "view/history.h"

#include "core/memory.h"
#include "io/schema.h"
#include "island/traveller.h"
#include "view/reply.h"

enum { MOST_POINTS = 1000, ROWS_PER_READ = 1 << 15 };

/* A power of two, so that a longer run's points are among a shorter one's. */
static int stride_for(int generations) {
    int stride = 1;
    while (generations / stride > MOST_POINTS) stride *= 2;
    return stride;
}

static void read_standings(sk_source *source, int64_t first, int64_t count, int stride,
                           sk_buffer *standings) {
    sk_buffer block = {0};
    sk_reader_get(&source->record, &sk_tables[SK_GENERATIONS], first, count, &block);
    const sk_generation_row *rows = (const sk_generation_row *)block.data;
    for (size_t i = 0; i < block.size / sizeof *rows; i++) {
        const sk_generation_row *row = &rows[i];
        const sk_fitness_range standing = {{row->key.generation, row->key.island, row->key.kind},
                                           row->worst_fitness,
                                           row->count ? row->mean_fitness : NAN,
                                           row->best_fitness};
        if ((row->key.generation - source->first) % stride == 0) SK_PUT(standings, standing);
    }
    sk_buffer_free(&block);
}

static void thin(sk_history *history, const sk_source *source) {
    sk_fitness_range *all = (sk_fitness_range *)history->standings.data;
    size_t kept = 0;
    history->stride = SK_MAX(history->stride, stride_for(source->recorded - source->first));
    for (size_t i = 0; i < history->standings.size / sizeof *all; i++)
        if ((all[i].key.generation - source->first) % history->stride == 0) all[kept++] = all[i];
    history->standings.size = kept * sizeof *all;
}

static void catch_up(sk_history *history, sk_source *source) {
    const int64_t rows =
        sk_source_has_rows(source) ? sk_reader_rows(&source->record, &sk_tables[SK_GENERATIONS]) : 0;
    if (rows > history->rows_read) thin(history, source);
    while (history->rows_read < rows) {
        const int64_t count = SK_MIN(rows - history->rows_read, ROWS_PER_READ);
        const size_t before = history->standings.size;
        read_standings(source, history->rows_read, count, history->stride, &history->standings);
        if (source->record.failed || !sk_source_is_current(source)) {
            history->standings.size = before;
            return;
        }
        history->rows_read += count;
    }
}

/* Standings as a table of columns. */
typedef struct {
    sk_buffer generation, island, kind, worst, mean, best;
} columns;

static void append(columns *to, const sk_fitness_range *standing) {
    if (isnan(standing->mean)) return; /* it has died out */
    sk_reply_append(&to->generation, standing->key.generation);
    sk_reply_append(&to->island, standing->key.island);
    sk_reply_append(&to->kind, standing->key.part);
    sk_reply_append(&to->worst, standing->worst);
    sk_reply_append(&to->mean, standing->mean);
    sk_reply_append(&to->best, standing->best);
}

static void add_standings(cJSON *reply, columns *from) {
    cJSON *table = cJSON_AddObjectToObject(reply, "standings");
    sk_reply_list(table, "generation", &from->generation);
    sk_reply_list(table, "island", &from->island);
    sk_reply_list(table, "kind", &from->kind);
    sk_reply_list(table, "worst", &from->worst);
    sk_reply_list(table, "mean", &from->mean);
    sk_reply_list(table, "best", &from->best);
}

void sk_history_chart(sk_history *history, sk_source *source, const sk_computed *computed, int island,
                      cJSON *reply) {
    catch_up(history, source);
    size_t ahead;
    const sk_fitness_range *recorded = (const sk_fitness_range *)history->standings.data,
                           *noted = sk_computed_fitness(computed, source->recorded, source->end, &ahead);
    const size_t behind = history->standings.size / sizeof *recorded;
    const int stride =
        stride_for((ahead ? noted[ahead - 1].key.generation : source->recorded) - source->first);
    columns table = {0};
    for (size_t i = 0; i < behind + ahead; i++) {
        const sk_fitness_range *one = i < behind ? &recorded[i] : &noted[i - behind];
        if (i < behind && one->key.generation >= source->recorded) continue; /* a resume dropped it */
        if (one->key.island == island && (one->key.generation - source->first) % stride == 0)
            append(&table, one);
    }
    add_standings(reply, &table);
}

typedef struct {
    int generation; /* that they left, or SK_NONE */
    sk_buffer from, to, kind;
} crossings;

static void cross(crossings *moves, int generation, int from, int to, int kind) {
    moves->generation = SK_MAX(moves->generation, generation);
    sk_reply_append(&moves->from, from);
    sk_reply_append(&moves->to, to);
    sk_reply_append(&moves->kind, kind);
}

static void list_noted_moves(const sk_source *source, const sk_computed *computed, int before,
                             crossings *moves) {
    size_t count;
    const sk_computed_migration *all = sk_computed_migrations(computed, source->recorded, before, &count);
    if (!count) return;
    all = sk_computed_migrations(computed, all[count - 1].key.generation, before, &count);
    for (const sk_computed_migration *one = all; one < all + count; one++)
        if (one->migrant.id != SK_NONE)
            cross(moves, one->key.generation, one->migrant.route.source, one->key.island,
                  one->migrant.route.kind);
}

static void list_recorded_moves(sk_reader *record, int before, crossings *moves) {
    const sk_table *table = &sk_tables[SK_MIGRATIONS];
    const int64_t end = sk_reader_seek(record, table, before, 0);
    if (!end) return;
    int32_t generation;
    sk_reader_column(record, table, table->columns, end - 1, 1, &generation);
    const int64_t first = sk_reader_seek(record, table, generation, 0);
    sk_buffer block = {0};
    sk_reader_get(record, table, first, end - first, &block);
    const sk_migration_row *rows = (const sk_migration_row *)block.data;
    for (size_t i = 0; i < block.size / sizeof *rows; i++)
        cross(moves, generation, rows[i].source, rows[i].key.island, rows[i].key.kind);
    sk_buffer_free(&block);
}

/* Creatures that moved in one generation, as against the copies that migrate. */
static void list_travellers(sk_source *source, const sk_computed *computed, int generation,
                            crossings *moves) {
    size_t count;
    const sk_computed_travellers *all =
        sk_computed_all_travellers(computed, generation, generation + 1, &count);
    for (size_t i = 0; i < count; i++)
        SK_EACH_TRAVELLER (one, &all[i].packed)
            cross(moves, generation, one->source, one->destination, one->kind);
    if (generation < source->first || generation >= source->recorded) return;
    const sk_table *table = &sk_tables[SK_MOVES];
    const int64_t first = sk_reader_seek(&source->record, table, generation, 0);
    sk_buffer block = {0};
    sk_reader_get(&source->record, table, first,
                  sk_reader_seek(&source->record, table, generation + 1, 0) - first, &block);
    const sk_move_row *rows = (const sk_move_row *)block.data;
    for (size_t i = 0; i < block.size / sizeof *rows; i++)
        cross(moves, generation, rows[i].source, rows[i].key.island, rows[i].key.kind);
    sk_buffer_free(&block);
}

void sk_history_map(sk_source *source, const sk_computed *computed, int generation, cJSON *reply) {
    sk_buffer read = {0};
    size_t count;
    const sk_fitness_range *standings = sk_computed_fitness(computed, generation, generation + 1, &count);
    if (generation < source->recorded) {
        const sk_table *table = &sk_tables[SK_GENERATIONS];
        const int64_t first = sk_reader_seek(&source->record, table, generation, 0);
        read_standings(source, first, sk_reader_seek(&source->record, table, generation + 1, 0) - first, 1,
                       &read);
        standings = (const sk_fitness_range *)read.data;
        count = read.size / sizeof *standings;
    }
    columns table = {0};
    for (size_t i = 0; i < count; i++) append(&table, &standings[i]);
    add_standings(reply, &table);
    sk_buffer_free(&read);

    crossings moves = {.generation = SK_NONE};
    list_noted_moves(source, computed, generation, &moves);
    if (moves.generation == SK_NONE && sk_source_has_rows(source))
        list_recorded_moves(&source->record, generation, &moves);
    if (sk_scenario_moves(source->config->scenarios[0]))
        list_travellers(source, computed, generation - 1, &moves);
    cJSON *migration = cJSON_AddObjectToObject(reply, "migration");
    sk_reply_number(migration, "generation", moves.generation);
    sk_reply_list(migration, "from", &moves.from);
    sk_reply_list(migration, "to", &moves.to);
    sk_reply_list(migration, "kind", &moves.kind);
}

void sk_history_free(sk_history *history) {
    sk_buffer_free(&history->standings);
}
