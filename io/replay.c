#include "io/replay.h"

#include "brain/layers.h"
#include "core/memory.h"
#include "io/checkpoint.h"
#include "io/collect.h"
#include "io/genome_rows.h"
#include "io/journal.h"
#include "island/trials.h"

bool sk_replay_check(sk_reader *record, const sk_island *island) {
    sk_buffer buffer = {0};
    sk_reader_get_island(record, &sk_tables[SK_GENERATIONS], island->generation, island->index, &buffer);
    const sk_generation_row *row = (const sk_generation_row *)buffer.data;
    size_t left = buffer.size / sizeof *row;
    if (!left && !record->failed)
        record->failed = !sk_fail(record->error, SK_BAD_INPUT, "%s does not hold island %d at generation %d",
                                  record->path.text, island->index, island->generation);
    for (int k = 0; k < island->plan.kind_count && !record->failed; k++) {
        if (!island->plan.kinds[k].thinks) continue;
        const sk_generation_row again = sk_collect_summary(island, k);
        record->failed = !left || row->state_hash != again.state_hash ||
                         row->best_fitness != again.best_fitness || row->mean_fitness != again.mean_fitness;
        if (record->failed)
            sk_fail(record->error, SK_FAILED,
                    "%s of island %d, generation %d, do not match %s: mean fitness %.17g now, %.17g recorded",
                    island->scenario->kinds[k].name, island->index, island->generation, record->path.text,
                    again.mean_fitness, left ? row->mean_fitness : 0);
        else
            row++, left--;
    }
    sk_buffer_free(&buffer);
    return !record->failed;
}

/* Where the task is the caller's function, its results are read from /population. A row's fitness stands for
 * the score: where the two differ, breeding does not use the score. */
static void replay_trials(sk_reader *record, sk_island *island) {
    const sk_measure_names declared = sk_declared_measures(island->scenario);
    sk_schema schema;
    const sk_table *table = &sk_schema_of_config(&schema, island->config)[SK_POPULATION];
    sk_buffer rows = {0};
    sk_reader_get_island(record, table, island->generation, island->index, &rows);
    sk_trials_begin(island);
    size_t at = 0;
    for (int k = 0; k < island->plan.kind_count; k++)
        for (int i = 0; i < island->populations[k].count && at < rows.size; i++, at += table->row_size) {
            const sk_individual_row *row = (const sk_individual_row *)(rows.data + at);
            float *measures = sk_trials_measures(island, k, i);
            sk_trials_score(island, k, i, isfinite(row->fitness) ? row->fitness : 0);
            memcpy(measures, row->measures, SK_STANDARD_MEASURES * sizeof *measures);
            for (int n = 0; n < declared.count; n++) {
                const int m = sk_measure_find(&island->scenario->kinds[k], declared.names[n]);
                const float value = row->measures[SK_STANDARD_MEASURES + n];
                if (m != SK_NONE && isfinite(value)) measures[m] = value;
            }
        }
    if (!rows.size && !record->failed)
        record->failed =
            !sk_fail(record->error, SK_BAD_INPUT,
                     "generation %d of %s cannot be played again: its task was a function, and /population "
                     "lacks what that gave. It has every generation under a log_interval of 1",
                     island->generation, record->path.text);
    sk_buffer_free(&rows);
}

void sk_replay_given(sk_reader *record, sk_island *island) {
    if (island->scenario->task == SK_TASK_FUNCTION) replay_trials(record, island);
    sk_buffer fitness = {0}, parents = {0};
    sk_island_forget_given(island);
    sk_journal_give_travellers(record, island);
    sk_reader_get_island(record, &sk_tables[SK_GIVEN_FITNESS], island->generation, island->index, &fitness);
    sk_reader_get_island(record, &sk_tables[SK_GIVEN_PARENTS], island->generation, island->index, &parents);
    for (size_t i = 0; i < fitness.size / sizeof(sk_given_row); i++) {
        const sk_given_row *row = (const sk_given_row *)fitness.data + i;
        if ((uint8_t)row->key.kind < SK_MOST_KINDS && isfinite(row->fitness))
            SK_PUT(&island->given[row->key.kind].fitness, row->fitness);
    }
    for (size_t i = 0; i < parents.size / sizeof(sk_given_parents_row); i++) {
        const sk_given_parents_row *row = (const sk_given_parents_row *)parents.data + i;
        if ((uint8_t)row->key.kind < SK_MOST_KINDS)
            SK_PUT(&island->given[row->key.kind].parents,
                   ((sk_given_parents){row->episode, row->tick, {row->agent_a, row->agent_b}}));
    }
    sk_buffer_free(&fitness);
    sk_buffer_free(&parents);
}

/* Gives a genome to the first route that is bound for the row's population and has none. */
static void fill_route(const sk_migration_row *row, sk_genome *genome, uint64_t markers, sk_migrant *migrants,
                       int count) {
    for (sk_migrant *m = migrants; m < migrants + count; m++) {
        if (m->route.destination != row->key.island || m->route.kind != row->key.kind || m->route.is_sample ||
            m->original.genome)
            continue;
        m->original = (sk_individual){.id = row->source_id,
                                      .origin = row->origin,
                                      .fitness = row->fitness,
                                      .genome = genome,
                                      .markers = markers};
        return;
    }
    free(genome);
}

/* rows: sk_marker_row, of which it takes the next if that is this migrant's. */
static uint64_t take_markers(sk_cursor *rows, int64_t id) {
    sk_marker_row row = {0};
    if (rows->left && ((const sk_marker_row *)rows->data)->id == id) SK_GET(rows, row);
    return row.markers;
}

void sk_replay_arrivals(sk_reader *record, const sk_island *island, sk_migrant *migrants, int count) {
    sk_buffer moves = {0}, genes = {0}, levels = {0}, alleles = {0};
    sk_reader_get_island(record, &sk_tables[SK_MIGRATIONS], island->generation, island->index, &moves);
    if (moves.size) {
        sk_reader_get_island(record, &sk_tables[SK_MIGRATION_LINKS], island->generation, island->index,
                             &genes);
        sk_reader_get_island(record, &sk_tables[SK_MIGRATION_TRAITS], island->generation, island->index,
                             &levels);
        sk_reader_get_island(record, &sk_tables[SK_MIGRATION_MARKERS], island->generation, island->index,
                             &alleles);
    }
    sk_cursor links = {.data = genes.data, .left = genes.size},
              traits = {.data = levels.data, .left = levels.size},
              markers = {.data = alleles.data, .left = alleles.size};
    for (size_t i = 0; i < moves.size / sizeof(sk_migration_row); i++) {
        const sk_migration_row *row = (const sk_migration_row *)moves.data + i;
        if (row->key.kind < 0 || row->key.kind >= island->scenario->kind_count) continue;
        const sk_form *form = &island->scenario->kinds[row->key.kind].neat.form;
        sk_genome *genome =
            sk_genome_from_rows(form->inputs, form->outputs, row->depth,
                                sk_cursor_take(&links, (size_t)row->genes * sizeof(sk_link_row)),
                                sk_cursor_take(&traits, (size_t)row->traits * sizeof(sk_trait_row)));
        if (genome && form->layers.count) sk_layers_flatten(&genome, form);
        if (genome && sk_genome_fits(genome, form))
            fill_route(row, genome, take_markers(&markers, row->id), migrants, count);
        else
            free(genome);
    }
    sk_buffer_free(&moves);
    sk_buffer_free(&genes);
    sk_buffer_free(&levels);
    sk_buffer_free(&alleles);
}

static void exchange(void *context, int generation, sk_migrant *migrants, int count) {
    (void)generation;
    const sk_replay_source *source = context;
    sk_replay_arrivals(source->record, source->island, migrants, count);
}

sk_peers sk_replay_peers(sk_replay_source *source) {
    return (sk_peers){.context = source, .exchange = exchange};
}

bool sk_replay_play(sk_reader *record, sk_driver *driver) {
    sk_replay_given(record, driver->batches->islands);
    if (!sk_driver_play(driver)) return false;
    sk_driver_score(driver);
    return sk_replay_check(record, driver->batches->islands);
}

void sk_replay_breed(sk_reader *record, sk_driver *driver) {
    sk_driver_breed(driver);
    sk_journal_repeat_interventions(record, driver->batches->islands);
}

int sk_replay_start(sk_reader *record, int generation) {
    const sk_table *archive = &sk_tables[SK_ARCHIVE];
    const int64_t after = sk_reader_seek(record, archive, generation + 1, 0);
    int32_t found = 0;
    if (after) sk_reader_column(record, archive, archive->columns, after - 1, 1, &found);
    return found;
}

bool sk_replay(sk_reader *record, const sk_metadata *metadata, int generation, int index, sk_backend *backend,
               int threads, sk_island *island) {
    const int start = sk_replay_start(record, generation);
    *island = (sk_island){0};
    if ((start < generation || !start) &&
        !sk_metadata_check_results(metadata, record->path.text, record->error))
        record->failed = true;
    if (record->failed) return false;
    if (start || sk_metadata_archives_first(metadata)) {
        sk_checkpoint_island(record, metadata->config, start, index, island);
    } else {
        sk_island_found(island, metadata->config, index);
        sk_journal_repeat_interventions(record, island);
    }
    sk_batch batch = {.backend = backend, .islands = island, .count = 1, .threads = threads};
    sk_driver driver = {
        .batches = &batch, .batch_count = 1, .peers = sk_replay_peers(&(sk_replay_source){record, island})};
    while (!record->failed && island->generation < generation && sk_replay_play(record, &driver)) {
        sk_replay_breed(record, &driver);
        sk_reader_tell(record, "generation", island->generation - start, generation - start);
    }
    sk_driver_free(&driver);
    sk_batch_free(&batch);
    return !record->failed;
}
