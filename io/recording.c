#include "io/recording.h"

#include "core/text.h"
#include "io/checkpoint.h"
#include "io/collect.h"
#include "io/journal.h"

/* Whether the generation under way goes into the archive. */
static bool archives(const sk_recording *r) {
    const int generation = r->metadata->end_generation;
    return r->record.folder && (generation == r->metadata->first_generation
                                    ? sk_metadata_archives_first(r->metadata)
                                    : generation % r->metadata->config->archive_interval == 0);
}

static void played(void *context, const sk_batch *batch) {
    sk_recording *r = context;
    for (int i = 0; archives(r) && i < batch->count; i++)
        sk_collect_state(&r->record.rows.tables[SK_ARCHIVE], &batch->islands[i]);
}

static void scored(void *context, const sk_batch *batch) {
    sk_recording *r = context;
    sk_collect_batch(&r->record.rows, batch,
                     r->metadata->end_generation % r->metadata->config->log_interval == 0);
}

static void sampled(void *context, const sk_island *island, const sk_migrant *samples, int count) {
    sk_collect_diversity(&((sk_recording *)context)->record.rows, island, samples, count);
}

static void breeding(void *context, const sk_batch *batch) {
    sk_record *record = &((sk_recording *)context)->record;
    for (int i = 0; i < batch->count; i++)
        sk_journal_collect(&record->rows, &batch->islands[i], record->folder);
}

static void admitted(void *context, const sk_island *island, const sk_migrant *migrant) {
    sk_collect_migrant(&((sk_recording *)context)->record.rows, island, migrant);
}

static void ended(void *context, const sk_timing *spent) {
    sk_recording *r = context;
    const double n = r->island_count;
    double steps = 0;
    for (int i = 0; i < r->island_count; i++) steps += (double)r->islands[i].steps;
    sk_timing_row *rows = sk_rows_add(&r->record.rows, SK_TIMING, (size_t)r->island_count);
    for (int i = 0; i < r->island_count; i++)
        rows[i] = (sk_timing_row){r->metadata->end_generation,
                                  r->islands[i].index,
                                  r->record.ranks->rank,
                                  r->islands[i].steps,
                                  spent->simulate * (steps > 0 ? (double)r->islands[i].steps / steps : 1 / n),
                                  spent->breed / n,
                                  spent->migrate / n,
                                  spent->write / n,
                                  spent->wait / n};
    r->metadata->end_generation++;
}

static void dropped(void *context) {
    sk_recording *r = context;
    sk_schema schema;
    sk_rows_drop_from(&r->record.rows, sk_schema_of_config(&schema, r->metadata->config),
                      r->metadata->end_generation);
}

/* Rows give up to half of their room to genomes, which grow. Those are held about four times over: as
 * parents, children, bundles and archive. An archive that is about to be taken counts as rows, so that a
 * large one is written before the next generation needs the memory. */
static bool is_full(void *context, double growth) {
    const sk_recording *r = context;
    double rows = growth * (double)sk_rows_bytes(&r->record.rows), genomes = 0;
    if (!r->record.folder || (rows < r->part_bytes / 2 && !archives(r))) return false;
    for (const sk_island *island = r->islands; island < r->islands + r->island_count; island++)
        for (const sk_population *p = island->populations; p < island->populations + SK_MOST_KINDS; p++)
            for (int i = 0; i < p->count; i++) genomes += (double)sk_genome_bytes(p->members[i].genome);
    if (archives(r)) rows += genomes;
    return rows >= r->part_bytes / 2 && rows + 4 * genomes >= r->part_bytes;
}

static int generation_in(const cJSON *launch, const char *name) {
    const cJSON *item = sk_json_get(launch, name);
    uint64_t whole = 0;
    return cJSON_IsRaw(item) && sk_parse_whole(item->valuestring, &whole) ? (int)whole : 0;
}

bool sk_recording_was_given_fitness(const sk_metadata *metadata, int first, int end) {
    for (const cJSON *launch = metadata->launches->child; launch; launch = launch->next)
        if (sk_json_get(launch, "given_fitness") && generation_in(launch, "first_generation") < end &&
            generation_in(launch, "end_generation") > first)
            return true;
    return false;
}

void sk_recording_prune(sk_recording *r) {
    sk_pedigree_update(&r->record.pedigree, r->record.ranks, r->metadata, &r->record.rows, r->islands,
                       r->island_count);
}

/* The order is the one that record.h relies on. */
static bool save(void *context, sk_save how, sk_error *error) {
    sk_recording *r = context;
    sk_record *record = &r->record;
    const int generation = r->metadata->end_generation;
    sk_recording_prune(r);
    if (record->merged || !record->folder) return true;
    cJSON *launch = cJSON_GetArrayItem(r->metadata->launches, cJSON_GetArraySize(r->metadata->launches) - 1);
    cJSON_ReplaceItemInObjectCaseSensitive(launch, "end_generation", sk_json_real(generation));
    double given =
        (double)(record->rows.tables[SK_GIVEN_FITNESS].size + record->rows.tables[SK_GIVEN_PARENTS].size);
    sk_ranks_most(record->ranks, &given, 1);
    if (given > 0 && !sk_json_get(launch, "given_fitness")) cJSON_AddTrueToObject(launch, "given_fitness");
    if (r->lock && !sk_lock_is_own(r->lock))
        sk_fail(error, SK_FAILED,
                "another skerry has taken over %s, so this one ends and writes no more there",
                record->folder);
    if (!sk_ranks_agree(record->ranks, error) || !sk_record_cut(record, error)) return false;
    if (r->checkpoint != generation &&
        !sk_checkpoint_write(record->ranks, record->folder, r->metadata, r->islands, r->island_count,
                             &record->pedigree, error))
        return false;
    r->checkpoint = generation;
    if (how == SK_SAVE_FINALLY ? sk_record_finish(record, error)
                               : sk_record_publish(record, how == SK_SAVE_ON_THE_WAY, error))
        return true;
    if (error->status == SK_BAD_INPUT) /* which here is a part that a merge could not read */
        sk_fail(error, error->status = SK_FAILED,
                "the run is saved; a resume plays the damaged generations again");
    return false;
}

sk_recorder sk_recording_recorder(sk_recording *recording, int generations_per_part) {
    return (sk_recorder){
        recording, played, scored, sampled, breeding, admitted, ended, dropped, generations_per_part,
        is_full,   save};
}
