/* skerry.h: fitness from a callback. */
#include "core/memory.h"
#include "io/collect.h"
#include "island/trials.h"
#include "library/simulation.h"
#include "library/traits.h"

/* Species are formed only once fitness is known. */
static void leave_out_species(skerry_table *table, skerry_column *columns) {
    int kept = 0;
    for (int c = 0; c < table->column_count; c++)
        if (strcmp(columns[c].name, "species") != 0) columns[kept++] = columns[c];
    table->column_count = kept;
}

/* `fitness` has a value for each of the rows. */
static bool ask(const sk_callback *callback, const sk_table *population, const sk_buffer *rows,
                const sk_form *form, const sk_results *results, double *fitness) {
    sk_buffer columns = {0}, values = {0};
    skerry_table table = sk_table_publish(population, rows, &columns, &values);
    sk_trait_columns traits;
    sk_trait_columns_add(&traits, form, (size_t)results->count, &columns);
    for (int i = 0; i < results->count; i++)
        sk_trait_columns_set(&traits, (size_t)i, form, results->members[i].genome);
    table.column_count += form->trait_count;
    table.columns = (const skerry_column *)columns.data;
    leave_out_species(&table, (skerry_column *)columns.data);
    const bool ok = !callback->function(callback->context, &table, fitness);
    sk_trait_columns_free(&traits);
    sk_buffer_free(&columns);
    sk_buffer_free(&values);
    return ok;
}

/* An sk_judge. After a failure, which `error` keeps, the function is not called again in that generation. */
static double *rate(void *context, const sk_island *island, int k, const sk_results *results) {
    sk_callback *callback = context;
    const int count = results->count;
    const char *name = island->scenario->kinds[k].name;
    if (callback->error.count || !count) return NULL;
    sk_buffer buffer = {0};
    sk_schema schema;
    const sk_table *population = &sk_schema_of_config(&schema, island->config)[SK_POPULATION];
    sk_collect_members(&buffer, island, k, results);
    double *fitness = sk_copy(results->fitness, (size_t)count * sizeof *fitness);
    bool changed = false,
         ok = ask(callback, population, &buffer, &island->scenario->kinds[k].neat.form, results, fitness) ||
              sk_fail(&callback->error, SK_FAILED,
                      "the fitness callback failed for %s of island %d, generation %d", name, island->index,
                      island->generation);
    for (int i = 0; ok && i < count; i++) {
        changed |= fitness[i] != results->fitness[i];
        ok = fabs(fitness[i]) <= SK_MOST_FITNESS ||
             sk_fail(&callback->error, SK_BAD_INPUT,
                     "the fitness callback gave %g for row %d of %s on island %d, but fitness must be "
                     "between %g and %g",
                     fitness[i], i, name, island->index, -SK_MOST_FITNESS, SK_MOST_FITNESS);
    }
    if (ok && changed && !island->scenario->kinds[k].fitness_counts)
        ok = sk_fail(
            &callback->error, SK_BAD_INPUT,
            "the fitness callback changed the fitness of %s, but that goes only with " SK_FITNESS_NEEDS,
            name);
    sk_buffer_free(&buffer);
    if (ok && changed) return fitness;
    free(fitness);
    return NULL;
}

static bool assess(void *context, sk_batch *batch) {
    sk_run *run = context;
    if (run->options.task && !sk_run_call_task(run, &run->fitness.error)) return false;
    for (sk_island *island = batch->islands; run->fitness.function && island < batch->islands + batch->count;
         island++) {
        sk_island_measure(island, batch->worlds[island - batch->islands], batch->threads);
        for (int k = 0; k < island->plan.kind_count; k++) {
            double *fitness = rate(&run->fitness, island, k, &island->results[k]);
            if (fitness)
                sk_buffer_put(&island->given[k].fitness, fitness,
                              (size_t)island->results[k].count * sizeof *fitness);
            free(fitness);
        }
    }
    return !run->fitness.error.count;
}

void sk_run_connect_callbacks(sk_run *run) {
    run->loop.driver.assessor =
        (sk_assessor){run->fitness.function || run->options.task ? assess : NULL, run};
    for (int b = 0; b < run->batch_count; b++)
        run->batches[b].judge = (sk_judge){run->fitness.function ? rate : NULL, &run->fitness};
}

static void set_fitness(sk_run *run, void *callback, sk_error *error) {
    (void)error;
    run->fitness = *(sk_callback *)callback;
    sk_run_connect_callbacks(run);
}

skerry_status skerry_set_fitness(skerry_simulation *simulation, skerry_fitness *fitness, void *context) {
    return sk_run_call(simulation, set_fitness, &(sk_callback){.function = fitness, .context = context});
}
