#include "library/interventions.h"

#include "config/interventions.h"
#include "core/memory.h"
#include "island/interventions.h"
#include "library/agreement.h"
#include "library/mend.h"

#include <inttypes.h>

/* Collective. Each rank reads the file for itself, as it does a kind's founders. */
static sk_genome_list load_genomes(const sk_run *run, const char *file, int k, sk_error *error) {
    const sk_kind *kind = &run->metadata.config->scenarios[0]->kinds[k];
    sk_genome_list list = {0};
    if (file && sk_agreement_check_file(run->ranks, file, error))
        list = sk_genome_file_load(file, kind, &kind->neat.form, error);
    if (!sk_ranks_agree(run->ranks, error)) sk_genome_list_free(&list);
    return list;
}

bool sk_scheduled_genomes_load(sk_run *run, int generation, sk_error *error) {
    const sk_schedule *schedule = &run->metadata.config->schedule;
    for (int c = 0; c < schedule->count && !error->count; c++) {
        const sk_change *item = &schedule->changes[c];
        if (!item->genomes || !sk_change_comes_from(item, generation)) continue;
        run->scheduled_genomes[c] = load_genomes(run, item->genomes, item->kind, error);
        if (error->count) sk_fail(error, SK_BAD_INPUT, "schedule.genomes cannot be %s", item->genomes);
    }
    return !error->count;
}

void sk_scheduled_genomes_free(sk_run *run) {
    for (int c = 0; c < SK_MOST_CHANGES; c++) sk_genome_list_free(&run->scheduled_genomes[c]);
}

static bool lists(const sk_config *config, const cJSON *item) {
    for (int c = 0; config && c < config->schedule.count; c++)
        if (sk_json_same(config->schedule.changes[c].item, item)) return true;
    return false;
}

void sk_run_intervene(const sk_run *run, sk_island *island, const sk_config *done) {
    const sk_schedule *schedule = &island->config->schedule;
    for (int c = 0; c < schedule->count; c++) {
        const sk_change *item = &schedule->changes[c];
        const sk_genome_list *list = &run->scheduled_genomes[c];
        if (!item->setting && sk_change_is_due(item, island->index, island->generation) &&
            !lists(done, item->item))
            sk_interventions_apply(island, item, list->genomes, list->count);
    }
}

void sk_run_intervene_after_breeding(void *run, sk_island *island) {
    sk_run_intervene(run, island, NULL);
}

/* A caller's arguments. */
typedef struct {
    const char *kind, *genomes;
    int island, count;
    double fraction;
    const int64_t *ids;
    int64_t *done;
} request;

/* Collective: checks an intervention's arguments. Returns its kind, or SK_NONE after a failure. */
static int begin(sk_run *run, const request *r, bool removes, sk_error *error) {
    const sk_config *config = run->metadata.config;
    if (!sk_run_may_change(run, error) ||
        !sk_run_meet(run, error, "%s %s on island %d (%d, %g)", removes ? "removes" : "introduces", r->kind,
                     r->island, r->count, r->fraction))
        return SK_NONE;
    const int k = sk_intervention_kind(&(sk_reading){.file = "the intervention", .error = error}, NULL,
                                       config->scenarios[0], r->kind, removes);
    if (r->island < SKERRY_ALL_ISLANDS || r->island >= config->islands)
        sk_fail(error, SK_BAD_INPUT, "island is %d, but must be from 0 to %d", r->island,
                config->islands - 1);
    if (r->count < 0 || r->count > SK_MOST_PER_KIND)
        sk_fail(error, SK_BAD_INPUT, "count is %d, but must be from 0 to %d", r->count, SK_MOST_PER_KIND);
    if (!(r->fraction >= 0 && r->fraction <= 1))
        sk_fail(error, SK_BAD_INPUT, "fraction is %g, but must be between 0 and 1", r->fraction);
    if (!error->count && run->recording.record.merged)
        sk_run_recover(run, error); /* so that it is saved again */
    return error->count ? SK_NONE : k;
}

static bool is_meant(const request *r, const sk_island *island) {
    return r->island == SKERRY_ALL_ISLANDS || r->island == island->index;
}

/* Collective: ends an intervention that affected `own` individuals on this rank. If it affected any, the
 * checkpoint is out of date, and a world that had come to nothing may live again. */
static void end(sk_run *run, const request *r, int64_t own) {
    int64_t before, total;
    sk_ranks_sums(run->ranks, &own, &before, &total, 1);
    if (r->done) *r->done = total;
    if (!total) return;
    run->recording.checkpoint = SK_NONE;
    run->loop.vitality = SK_LIVELY;
    run->progress.info.is_finished = sk_loop_is_finished(&run->loop);
}

static void remove_share(sk_run *run, void *argument, sk_error *error) {
    const request *r = argument;
    const int k = begin(run, r, true, error);
    if (k == SK_NONE) return;
    int64_t removed = 0;
    for (sk_island *island = run->islands; island < run->islands + run->island_count; island++)
        if (is_meant(r, island)) removed += sk_interventions_remove_share(island, k, r->fraction);
    end(run, r, removed);
}

skerry_status skerry_remove(skerry_simulation *simulation, const char *kind, int island, double fraction,
                            int64_t *removed) {
    return sk_run_call(simulation, remove_share,
                       &(request){.kind = kind, .island = island, .fraction = fraction, .done = removed});
}

static void remove_ids(sk_run *run, void *argument, sk_error *error) {
    const request *r = argument;
    const int k = begin(run, r, true, error);
    if (k == SK_NONE) return;
    int64_t *ids = sk_copy(r->ids, (size_t)r->count * sizeof *ids), removed = 0;
    const int count = sk_ids_sort(ids, r->count);
    double *found = SK_NEW(double, count);
    for (int i = 0; i < run->island_count; i++) sk_interventions_find(&run->islands[i], k, ids, count, found);
    sk_ranks_most(run->ranks, found, count);
    for (int i = 0; i < count && !error->count; i++)
        if (found[i] == 0)
            sk_fail(error, SK_BAD_INPUT, "no living %s has the id %" PRId64 ", so none was removed", r->kind,
                    ids[i]);
    for (int i = 0; i < run->island_count && !error->count; i++)
        removed += sk_interventions_remove_ids(&run->islands[i], k, ids, count);
    if (!error->count) end(run, r, removed);
    free(found);
    free(ids);
}

skerry_status skerry_remove_ids(skerry_simulation *simulation, const char *kind, const int64_t *ids,
                                int count, int64_t *removed) {
    return sk_run_call(
        simulation, remove_ids,
        &(request){.kind = kind, .island = SKERRY_ALL_ISLANDS, .count = count, .ids = ids, .done = removed});
}

static void introduce(sk_run *run, void *argument, sk_error *error) {
    const request *r = argument;
    const int k = begin(run, r, false, error);
    if (k == SK_NONE) return;
    sk_genome_list list = load_genomes(run, r->genomes, k, error);
    const int count = r->count ? r->count : list.count;
    if (!count && !error->count)
        sk_fail(error, SK_BAD_INPUT, "give genomes to introduce, or a count of random founders");
    int64_t introduced = 0;
    for (sk_island *island = run->islands; island < run->islands + run->island_count && !error->count;
         island++)
        if (is_meant(r, island))
            introduced += sk_interventions_introduce(island, k, list.genomes, list.count, count);
    if (!error->count) end(run, r, introduced);
    sk_genome_list_free(&list);
}

skerry_status skerry_introduce(skerry_simulation *simulation, const char *kind, int island,
                               const char *genomes, int count, int64_t *introduced) {
    return sk_run_call(
        simulation, introduce,
        &(request){.kind = kind, .island = island, .genomes = genomes, .count = count, .done = introduced});
}
