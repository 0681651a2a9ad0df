#include "experiment/compare.h"

#include "core/memory.h"
#include "experiment/flat.h"
#include "io/checksum.h"
#include "io/scan.h"
#include "io/schema.h"

#include <string.h>

#define ROUNDING 1e-9

sk_meals_name sk_statistic_name(const sk_scenario *world, int kind, sk_statistic measure) {
    static const sk_meals_name names[] = {
        {"extinct"}, {"count"},        {"alive"},   [SK_FITNESS] = {"fitness"}, {"meals"},
        {"age"},     {"capture_rate"}, {"species"}, {"hidden_nodes"},           {"energy"}};
    const sk_form *form = &world->kinds[kind].neat.form;
    const int trait = (int)measure - SK_TRAIT;
    if (trait >= 0 && trait < form->trait_count) {
        sk_meals_name name;
        snprintf(name.text, sizeof name.text, "trait_%.70s", form->traits[trait].name);
        return name;
    }
    if (measure < SK_MEALS_BY_FOOD) return names[measure];
    if (measure >= SK_DECLARED) {
        const sk_measure_names all = sk_declared_measures(world);
        const char *declared = all.names[measure - SK_DECLARED];
        sk_meals_name name;
        snprintf(name.text, sizeof name.text, "%s", declared ? declared : "");
        return name;
    }
    const int target = (int)measure - SK_MEALS_BY_FOOD;
    return target % SK_CORPSES < world->kind_count ? sk_meals_name_of(world, target, '_')
                                                   : (sk_meals_name){""};
}

static void forget(sk_sample *sample, sk_statistic first, sk_statistic end) {
    for (int k = 0; k < SK_MOST_KINDS; k++)
        for (sk_statistic m = first; m < end; m++) sample->values[k][m] = NAN;
}

typedef struct {
    sk_generation_row *rows;
    size_t count;
} summaries;

/* A table's rows of the generations from `first` on. The caller frees them. */
static sk_buffer read_rows_from(sk_reader *record, const sk_table *table, int first) {
    const int64_t row = sk_reader_seek(record, table, first, 0);
    sk_buffer rows = {0};
    sk_reader_get(record, table, row, sk_reader_rows(record, table) - row, &rows);
    return rows;
}

static summaries read_from(sk_reader *record, int first) {
    const sk_buffer rows = read_rows_from(record, &sk_tables[SK_GENERATIONS], first);
    return (summaries){(sk_generation_row *)rows.data, rows.size / sizeof(sk_generation_row)};
}

static bool has_died_out(const sk_config *config, const sk_generation_row *last) {
    const sk_kind *kind = &sk_config_island(config, last->key.island)->kinds[last->key.kind];
    return !last->count || (last->alive == 0 && sk_kind_spawns(kind) &&
                            kind->persistence.after_extinction == SK_STAY_EXTINCT);
}

/* `window` has the rows of that many generations, less any that were never played because nothing lived. */
static void take_record_means(const sk_config *config, summaries last, summaries window, int generations,
                              int k, sk_sample *sample) {
    double *values = sample->values[k];
    double sums[SK_ENERGY] = {[SK_CAPTURE_RATE] = NAN}, islands = 0, living = 0;
    for (const sk_generation_row *row = last.rows; row < last.rows + last.count; row++) {
        if (row->key.kind != k || (unsigned)row->key.island >= (unsigned)config->islands) continue;
        const bool is_dead = has_died_out(config, row);
        sample->died_out[row->key.island] |= (unsigned)is_dead << k;
        sums[SK_EXTINCT] += is_dead;
        islands++;
    }
    for (const sk_generation_row *row = window.rows; row < window.rows + window.count; row++) {
        if (row->key.kind != k || (unsigned)row->key.island >= (unsigned)config->islands) continue;
        sums[SK_MEMBERS] += row->count;
        sums[SK_LIVING] += row->alive;
        if (!row->count || sample->died_out[row->key.island] >> k & 1) continue;
        sums[SK_FITNESS] += row->mean_fitness;
        sums[SK_MEALS] += row->mean_meals;
        sums[SK_AGE] += row->mean_age;
        sums[SK_SPECIES_COUNT] += row->species;
        sums[SK_HIDDEN_NODES] += row->mean_hidden_nodes;
        living++;
    }
    if (islands == 0) return;
    values[SK_EXTINCT] = sums[SK_EXTINCT] / islands;
    for (int m = SK_MEMBERS; m <= SK_LIVING; m++) values[m] = sums[m] / islands / generations;
    for (int m = SK_FITNESS; m < SK_ENERGY && living > 0; m++) values[m] = sums[m] / living;
}

/* The mean of one trait, which has this number in the record. */
static double trait_mean(const sk_config *config, const sk_sample *sample, sk_buffer window, int k,
                         int number) {
    const sk_trait_summary_row *rows = (const sk_trait_summary_row *)window.data;
    double sum = 0, count = 0;
    for (size_t i = 0; i < window.size / sizeof *rows; i++) {
        const unsigned island = (unsigned)rows[i].key.island;
        if (rows[i].key.kind != k || rows[i].trait != number || island >= (unsigned)config->islands ||
            sample->died_out[island] >> k & 1)
            continue;
        sum += rows[i].mean;
        count++;
    }
    return count > 0 ? sum / count : NAN;
}

static void take_traits(sk_sample *sample, const sk_config *config, const sk_scenario *world,
                        sk_reader *record, int first) {
    const sk_scenario *own = config->scenarios[0];
    sk_buffer window = {0};
    for (int k = 0; k < own->kind_count; k++) {
        const sk_form *form = &own->kinds[k].neat.form, *named = &world->kinds[k].neat.form;
        if (form->trait_count && !window.size) {
            sk_checksum_check(record, &sk_tables[SK_TRAITS], 1);
            sk_buffer_free(&window);
            window = read_rows_from(record, &sk_tables[SK_TRAITS], first);
        }
        for (int t = 0; t < form->trait_count; t++)
            for (int n = 0; n < named->trait_count; n++)
                if (!strcmp(form->traits[t].name, named->traits[n].name))
                    sample->values[k][SK_TRAIT + n] =
                        trait_mean(config, sample, window, k, form->traits[t].number);
    }
    sk_buffer_free(&window);
}

/* Means over the rows of /population from generation `first` on. */
static void take_declared(sk_sample *sample, const sk_config *config, const sk_scenario *world,
                          sk_reader *record, int first) {
    const sk_measure_names declared = sk_declared_measures(world);
    if (!declared.count) return;
    sk_schema schema;
    const sk_table *table = &sk_schema_of_config(&schema, config)[SK_POPULATION];
    const sk_column *columns[SK_MOST_DECLARED];
    for (int n = 0; n < declared.count; n++) columns[n] = sk_scan_column(table, declared.names[n]);
    const sk_choice choice = {
        {first, SK_WHOLE_RANGE.last}, {0, config->islands - 1}, {0, world->kind_count - 1}};
    double sums[SK_MOST_KINDS][SK_MOST_DECLARED] = {0}, lives[SK_MOST_KINDS] = {0};
    sk_checksum_check(record, table, 1);
    sk_scan scan = sk_scan_begin(record, table, choice);
    for (const sk_individual_row *row; (row = sk_scan_next(&scan));) {
        if (sample->died_out[row->key.island] >> row->key.kind & 1) continue;
        lives[row->key.kind]++;
        for (int n = 0; n < declared.count; n++)
            sums[row->key.kind][n] +=
                columns[n] ? *(const float *)((const char *)row + columns[n]->offset) : NAN;
    }
    for (int k = 0; k < world->kind_count; k++)
        for (int n = 0; n < declared.count && lives[k] > 0; n++)
            sample->values[k][SK_DECLARED + n] = sums[k][n] / lives[k];
    sk_scan_free(&scan);
}

bool sk_sample_record(sk_sample *sample, const sk_saved *run, const sk_scenario *world, int last,
                      sk_error *error) {
    const sk_config *config = run->metadata.config;
    sk_reader record;
    sk_reader_open_run(&record, run->path, error);
    sk_checksum_check(&record, &sk_tables[SK_GENERATIONS], 1);
    const int first = run->metadata.first_generation, played = sk_reader_int(&record, "end_generation");
    const summaries final = read_from(&record, played - 1);
    bool is_lifeless = true;
    for (size_t i = 0; i < final.count; i++) is_lifeless &= !final.rows[i].count;
    const int end = is_lifeless ? SK_MAX(played, config->max_generations) : played;
    const int generations = last ? SK_MIN(last, end - first) : SK_MAX((end - first) / 10, 1);
    const summaries window = read_from(&record, end - generations);
    forget(sample, SK_EXTINCT, SK_STATISTICS);
    sample->died_out = SK_NEW(unsigned, config->islands);
    for (int k = 0; k < config->scenarios[0]->kind_count; k++)
        take_record_means(config, final, window, generations, k, sample);
    take_traits(sample, config, world, &record, end - generations);
    const int last_logged = SK_MAX(played - 1, 0) / config->log_interval * config->log_interval;
    take_declared(sample, config, world, &record, SK_MIN(end - generations, last_logged));
    free(final.rows);
    free(window.rows);
    return sk_reader_close(&record);
}

typedef struct {
    double values[SK_STATISTICS], captures, prey_ticks, episodes;
} totals;

static void add_score(totals *sum, const sk_tournament *t, const sk_trial *trial, int episode,
                      const sk_measure_names *declared) {
    const sk_score score = sk_tournament_score(t, trial, episode);
    if (!score.count) return;
    for (int n = 0; n < declared->count; n++)
        sum->values[SK_DECLARED + n] += sk_tournament_measure(t, trial, episode, declared->names[n]);
    sum->values[SK_FITNESS] += score.fitness;
    sum->values[SK_MEALS] += score.meals;
    sum->values[SK_AGE] += score.age;
    sum->values[SK_ENERGY] += score.energy;
    for (int target = 0; target < SK_MOST_TARGETS; target++)
        sum->values[SK_MEALS_BY_FOOD + target] += isnan(score.meals_of[target]) ? 0 : score.meals_of[target];
    sum->captures += score.captures;
    sum->prey_ticks += score.prey_ticks;
    sum->episodes++;
}

/* A match ends when the prey are gone, so a top hunter's age and meals say little; how fast it catches does.
 */
static void take_means(const totals *sum, const sk_scenario *kinds, int k, unsigned foods, int declared,
                       double *values) {
    const bool hunts = sk_scenario_hunts(kinds, k), has_choice = foods & (foods - 1);
    if (sum->episodes == 0) return;
    values[SK_FITNESS] = sum->values[SK_FITNESS] / sum->episodes;
    values[SK_ENERGY] = sum->values[SK_ENERGY] / sum->episodes;
    for (int m = SK_MEALS_BY_FOOD; m < SK_DECLARED && has_choice; m++)
        if (foods >> (m - SK_MEALS_BY_FOOD) & 1) values[m] = sum->values[m] / sum->episodes;
    for (int m = SK_DECLARED; m < SK_DECLARED + declared; m++) values[m] = sum->values[m] / sum->episodes;
    if (hunts && sum->prey_ticks > 0) values[SK_CAPTURE_RATE] = sum->captures / sum->prey_ticks;
    if (hunts && !sk_scenario_is_hunted(kinds, k)) return;
    values[SK_MEALS] = sum->values[SK_MEALS] / sum->episodes;
    values[SK_AGE] = sum->values[SK_AGE] / sum->episodes;
}

void sk_sample_tournament(sk_sample *samples, const sk_tournament *t, const sk_scenario *world) {
    const sk_measure_names declared = sk_declared_measures(world);
    const sk_trial *trial = t->trials, *const end = trial + t->trial_count;
    unsigned foods[SK_MOST_KINDS];
    for (int k = 0; k < SK_MOST_KINDS; k++) foods[k] = sk_tournament_foods(t, k);
    for (int r = 0; r < t->rules.run_count; r++) {
        totals sums[SK_MOST_KINDS] = {0};
        for (; trial < end && trial->entrant.run == r; trial++)
            for (int episode = 0; episode < t->rules.episodes &&
                                  !(samples[r].died_out[trial->entrant.island] >> trial->kind & 1);
                 episode++)
                add_score(&sums[trial->kind], t, trial, episode, &declared);
        forget(&samples[r], SK_MEMBERS, SK_TRAIT);
        forget(&samples[r], SK_FITNESS, SK_STATISTICS);
        for (int k = 0; k < t->kinds->kind_count; k++)
            if (sk_kind_thinks(&t->kinds->kinds[k]))
                take_means(&sums[k], t->kinds, k, foods[k], declared.count, samples[r].values[k]);
    }
}

/* samples by (treatment, replicate); NULL where a run is missing. */
typedef struct {
    const sk_sample **cells;
    int treatments, replicates;
    double *base, *own, *differences; /* (replicates) */
} design;

static int pair_up(const design *d, int baseline, const sk_effect *effect) {
    int pairs = 0;
    for (int r = 0; r < d->replicates; r++) {
        const sk_sample *a = d->cells[baseline * d->replicates + r],
                        *b = d->cells[effect->treatment * d->replicates + r];
        if (!a || !b) continue;
        d->base[pairs] = a->values[effect->kind][effect->measure];
        d->own[pairs] = b->values[effect->kind][effect->measure];
        d->differences[pairs] = d->own[pairs] - d->base[pairs];
        pairs += !isnan(d->differences[pairs]);
    }
    return pairs;
}

static void estimate(const design *d, int baseline, int comparisons, sk_effect *effect) {
    const int pairs = pair_up(d, baseline, effect);
    const sk_interval base = sk_describe(d->base, pairs), own = sk_describe(d->own, pairs);
    const double pooled = sqrt((base.deviation * base.deviation + own.deviation * own.deviation) / 2);
    effect->baseline = base.mean;
    effect->value = own.mean;
    effect->difference = (effect->measure == SK_EXTINCT ? sk_paired_shares : sk_bootstrap_mean)(
        d->differences, pairs, comparisons);
    /* Pairs that tie by chance are no proof. Their interval is that of runs which were not paired. */
    if (effect->measure != SK_EXTINCT && effect->difference.deviation < ROUNDING * pooled &&
        effect->difference.mean != 0) {
        const double reach = sqrt(2) * (sk_bootstrap_mean(d->base, pairs, comparisons).high - base.mean);
        effect->difference.low -= reach;
        effect->difference.high += reach;
    }
    effect->hedges_g = pooled > 0 ? effect->difference.mean / pooled * (1 - 3.0 / (8 * pairs - 9)) : NAN;
}

void sk_compare(const sk_sample *samples, int count, int baseline, const uint64_t *measures,
                sk_buffer *effects) {
    design d = {.treatments = baseline + 1};
    for (int i = 0; i < count; i++) {
        d.treatments = SK_MAX(d.treatments, samples[i].treatment + 1);
        d.replicates = SK_MAX(d.replicates, samples[i].replicate + 1);
    }
    d.cells = SK_NEW(const sk_sample *, d.treatments *d.replicates);
    d.base = SK_NEW(double, 3 * d.replicates);
    d.own = d.base + d.replicates;
    d.differences = d.own + d.replicates;
    for (int i = 0; i < count; i++)
        d.cells[samples[i].treatment * d.replicates + samples[i].replicate] = &samples[i];
    for (int t = 0; t < d.treatments; t++)
        for (int k = 0; k < SK_MOST_KINDS && t != baseline; k++)
            for (sk_statistic m = 0; m < SK_STATISTICS; m++) {
                sk_effect effect = {.treatment = t, .kind = k, .measure = m};
                if (measures[k] >> m & 1 && (effect.pairs = pair_up(&d, baseline, &effect)))
                    SK_PUT(effects, effect);
            }
    const int comparisons = (int)(effects->size / sizeof(sk_effect));
    for (int i = 0; i < comparisons; i++) estimate(&d, baseline, comparisons, (sk_effect *)effects->data + i);
    free(d.cells);
    free(d.base);
}

void sk_compare_settings(const sk_config *a, const sk_config *b, sk_buffer *lines) {
    sk_flat flats[2] = {sk_flat_make(a), sk_flat_make(b)};
    for (int side = 0; side < 2; side++)
        for (const cJSON *item = flats[side].settings->child; item; item = item->next) {
            const char *key = item->string, *one = sk_flat_value(&flats[0], key),
                       *other = sk_flat_value(&flats[1], key);
            if ((side && sk_json_get(flats[0].settings, key)) || (one && other && !strcmp(one, other)))
                continue;
            sk_buffer_printf(lines, "  %s: %s -> %s\n", key, one ? one : "(none)", other ? other : "(none)");
        }
    sk_flat_free(&flats[0]);
    sk_flat_free(&flats[1]);
}
