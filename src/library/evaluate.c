/* skerry.h: the caller's own weights, tried in place of a kind's members. */
#include "config/descriptors.h"
#include "config/scenario.h"
#include "core/hash.h"
#include "core/memory.h"
#include "island/visit.h"
#include "library/simulation.h"
#include "library/spread.h"

#include <inttypes.h>

/* The caller's arguments. */
typedef struct {
    const char *kind;
    int island;
    uint64_t seed;
    skerry_weights weights;
    skerry_table *table;
    bool of_elites;
} request;

/* Collective: gives any of the run's islands, fetched from its rank if need be. The result lasts until the
 * run plays on. NULL on error. */
static const sk_island *island_of(sk_run *run, int index, sk_error *error) {
    const sk_config *config = run->metadata.config;
    if (run->ranks->size == 1 && index >= 0 && index < config->islands) return &run->islands[index];
    if (run->fetched.config && run->fetched.index == index) return &run->fetched;
    sk_buffer bytes = {0};
    if (!sk_run_pack_island(run, index, &bytes, error)) return NULL;
    sk_island_free(&run->fetched);
    if (!sk_island_unpack(&run->fetched, config, (sk_cursor){.data = bytes.data, .left = bytes.size}))
        sk_fatal("an island's own state does not unpack");
    sk_buffer_free(&bytes);
    return &run->fetched;
}

static int find_layered(const sk_scenario *scenario, const char *name, sk_error *error) {
    for (int k = 0; k < scenario->kind_count; k++) {
        if (strcmp(scenario->kinds[k].name, name) != 0) continue;
        if (scenario->kinds[k].neat.form.layers.count) return k;
        sk_fail(error, SK_BAD_INPUT,
                "%s has neither layers nor dimensions, so its members are no arrays of weights", name);
        return SK_NONE;
    }
    sk_fail(error, SK_BAD_INPUT, "there is no kind called %s", name);
    return SK_NONE;
}

static void put_elites(const sk_island *island, int k, sk_buffer *weights, sk_error *error) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const sk_niches *map = &island->kept[k].niches;
    if (!(kind->breeding_flags & SK_KEEPS_A_MAP)) {
        sk_fail(error, SK_BAD_INPUT, "%s keeps no map of elites, since its breeding is %s", kind->name,
                sk_optimiser_names[kind->breeding]);
        return;
    }
    const bool is_current =
        map->layout == sk_descriptors_hash(kind); /* a schedule may just have changed it */
    for (int niche = 0; is_current && niche < kind->niches; niche++) {
        const sk_occupant *occupant = sk_niches_find(map, niche);
        if (occupant)
            sk_buffer_put(weights, sk_genome_weights(occupant->elite.genome),
                          (size_t)kind->neat.form.layers.weights * sizeof(float));
    }
}

static void read_weights(sk_run *run, void *argument, sk_error *error) {
    request *r = argument;
    if (!sk_run_meet(run, error, "reads the weights of %s on island %d", r->kind, r->island)) return;
    const sk_island *island = island_of(run, r->island, error);
    const int k = island ? find_layered(island->scenario, r->kind, error) : SK_NONE;
    if (k == SK_NONE) return;
    sk_buffer *values = sk_call_result();
    if (r->of_elites)
        put_elites(island, k, values, error);
    else
        sk_island_put_weights(island, k, values);
    const int columns = island->scenario->kinds[k].neat.form.layers.weights;
    r->weights = (skerry_weights){(int)(values->size / sizeof(float) / (size_t)columns), columns,
                                  (const float *)values->data};
}

static skerry_status call_for_weights(skerry_simulation *simulation, request r, skerry_weights *weights) {
    const skerry_status status = sk_run_call(simulation, read_weights, &r);
    *weights = r.weights;
    return status;
}

skerry_status skerry_read_weights(skerry_simulation *simulation, const char *kind, int island,
                                  skerry_weights *weights) {
    return call_for_weights(simulation, (request){.kind = kind, .island = island}, weights);
}

skerry_status skerry_read_elites(skerry_simulation *simulation, const char *kind, int island,
                                 skerry_weights *weights) {
    return call_for_weights(simulation, (request){.kind = kind, .island = island, .of_elites = true},
                            weights);
}

static size_t count_of(skerry_weights weights) {
    return (size_t)SK_MAX(weights.rows, 0) * (size_t)SK_MAX(weights.columns, 0);
}

static bool check(const sk_scenario *scenario, const sk_kind *kind, skerry_weights weights, sk_error *error) {
    if (scenario->task == SK_TASK_FUNCTION)
        return sk_fail(
            error, SK_BAD_INPUT,
            "the task is a function, but evaluate needs one that the engine plays, such as a world");
    if (sk_kind_persists(kind))
        return sk_fail(
            error, SK_BAD_INPUT,
            "%s is born and dies within its world, so a brain has no episode of its own there; evaluate "
            "needs a breeding other than spawn or replace",
            kind->name);
    if (weights.rows < 1 || weights.rows > SK_MOST_PER_KIND ||
        weights.columns != kind->neat.form.layers.weights)
        return sk_fail(error, SK_BAD_INPUT,
                       "the weights are %d rows of %d, but %s needs from 1 to %d rows of %d", weights.rows,
                       weights.columns, kind->name, SK_MOST_PER_KIND, kind->neat.form.layers.weights);
    const size_t count = count_of(weights);
    int unsound = 0;
    for (size_t i = 0; i < count; i++) unsound |= !(fabsf(weights.values[i]) <= SK_MOST_WEIGHT);
    for (size_t i = 0; unsound; i++)
        if (!(fabsf(weights.values[i]) <= SK_MOST_WEIGHT))
            return sk_fail(error, SK_BAD_INPUT, "weight %zu of row %zu is %g, but must be between %g and %g",
                           i % (size_t)weights.columns, i / (size_t)weights.columns, weights.values[i],
                           -SK_MOST_WEIGHT, SK_MOST_WEIGHT);
    return true;
}

static void publish(sk_run *run, const sk_island *island, int k, skerry_table *table) {
    const sk_kind *kind = &island->scenario->kinds[k];
    const sk_results *results = &island->results[k];
    const size_t count = (size_t)results->count;
    run->columns.size = 0;
    double *values =
        sk_buffer_reuse(&run->values, count * (1 + (size_t)kind->measure_count) * sizeof *values);
    SK_PUT(&run->columns, ((skerry_column){"fitness", "fitness", "The config's", SKERRY_FLOAT64, values}));
    for (int i = 0; i < results->count; i++) *values++ = results->fitness[i];
    const sk_kind *lasting =
        &run->metadata.config->scenarios[0]->kinds[k]; /* a schedule's scenario is freed */
    for (int m = 0; m < kind->measure_count; m++) {
        SK_PUT(&run->columns, ((skerry_column){lasting->measures[m].name, "its source's", "As in /population",
                                               SKERRY_FLOAT64, values}));
        for (int i = 0; i < results->count; i++) *values++ = sk_island_measures(island, k, i)[m];
    }
    *table =
        (skerry_table){results->count, 1 + kind->measure_count, (const skerry_column *)run->columns.data};
}

/* Worlds with births call back into their island, so every rank plays all of those. */
static bool play(sk_run *run, sk_island *island) {
    const bool spreads = run->ranks->size > 1 && !island->plan.persists;
    sk_backend *own = run->batches[0].backend;
    sk_batch batch = {.backend = spreads ? sk_spread_create(run->ranks, own) : own,
                      .islands = island,
                      .count = 1,
                      .threads = run->machine.threads};
    const sk_cancel cancel = run->ranks->size == 1 ? run->options.stop : NULL;
    run->loop.driver.started[0] = false; /* this displaces any generation that the backend had begun */
    sk_mutex_hold(false);
    sk_batch_start(&batch, cancel);
    const bool whole = sk_batch_wait(&batch, cancel);
    if (whole) sk_island_measure(island, batch.worlds[0], batch.threads);
    sk_mutex_hold(true);
    if (spreads) batch.backend->destroy(batch.backend);
    sk_batch_free(&batch);
    return whole;
}

static void try_weights(sk_run *run, const sk_island *host, sk_scenario *scenario, int k, const request *r,
                        sk_error *error) {
    sk_config config = *host->config; /* it borrows all that it does not replace */
    config.seed = r->seed;
    config.schedule.count = 0;
    config.scenarios = &scenario;
    config.scenario_count = 1;
    config.scenario_of = SK_NEW(int, config.islands);
    sk_island guest;
    sk_island_visit(&guest, host, &config, k, r->weights.values);
    if (play(run, &guest))
        publish(run, &guest, k, r->table);
    else
        sk_fail(error, SK_STOPPED, "the evaluation was asked to stop");
    sk_island_end_visit(&guest, k);
    free(config.scenario_of);
}

static void evaluate(sk_run *run, void *argument, sk_error *error) {
    const request *r = argument;
    const uint64_t hash =
        run->ranks->size > 1 ? sk_hash_bytes(0, r->weights.values, count_of(r->weights) * sizeof(float)) : 0;
    if (!sk_run_check_own(run, error) ||
        !sk_run_meet(run, error,
                     "evaluates %d rows with the hash %" PRIx64 " as %s of island %d, under seed %" PRIu64,
                     r->weights.rows, hash, r->kind, r->island, r->seed))
        return;
    const sk_island *host = island_of(run, r->island, error);
    const int k = host ? find_layered(host->scenario, r->kind, error) : SK_NONE;
    if (k == SK_NONE || !check(host->scenario, &host->scenario->kinds[k], r->weights, error)) return;
    sk_scenario *scenario = sk_copy(host->scenario, sizeof *scenario);
    if (sk_scenario_repopulate(scenario, k, r->weights.rows))
        try_weights(run, host, scenario, k, r, error);
    else
        sk_fail(error, SK_BAD_INPUT, "%d rows of weights take more than %d worlds; evaluate fewer at a time",
                r->weights.rows, SK_MOST_WORLDS);
    free(scenario);
}

skerry_status skerry_evaluate(skerry_simulation *simulation, const char *kind, int island, uint64_t seed,
                              const skerry_weights *weights, skerry_table *table) {
    *table = (skerry_table){0};
    return sk_run_call(simulation, evaluate, &(request){kind, island, seed, *weights, table, false});
}
