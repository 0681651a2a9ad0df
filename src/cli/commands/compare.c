#include "experiment/compare.h"
#include "config/task.h"

#include "cli/experiment.h"
#include "cli/options.h"
#include "cli/say.h"
#include "core/memory.h"
#include "core/text.h"
#include "experiment/genome_diff.h"
#include "experiment/manifest.h"

#include <strings.h>

typedef struct {
    const char *paths[2], *baseline, *against, *output;
    int last, episodes, ticks;
    sk_words measures;
    sk_machine_options machine;
} command_options;

/* The runs to compare. Two lone runs are two treatments of one replicate. */
typedef struct {
    sk_sweep sweep; /* zeroed for two runs */
    int baseline, count;
    sk_saved *runs;
    sk_sample *samples;
    sk_buffer effects;
} study;

static const char *name_of(const study *s, int treatment) {
    return s->sweep.tree ? s->sweep.treatments[treatment].name : s->runs[treatment].path;
}

static const sk_config *config_of(const study *s, int treatment) {
    return s->sweep.tree ? s->sweep.treatments[treatment].config : s->runs[treatment].metadata.config;
}

static bool reconcile(const command_options *given, sk_error *error) {
    if (given->against && strcmp(given->against, "unevolved") != 0 && strcmp(given->against, "scripted") != 0)
        sk_fail(error, SK_BAD_INPUT, "--against is %s, but must be unevolved or scripted", given->against);
    if (given->against && given->last)
        sk_fail(error, SK_BAD_INPUT, "--last does not go with --against, which plays the last generation");
    if (!given->against && given->ticks) sk_fail(error, SK_BAD_INPUT, "--ticks goes only with --against");
    if (!given->against && given->episodes != SK_NONE)
        sk_fail(error, SK_BAD_INPUT, "--episodes goes only with --against");
    if (given->paths[1] && given->baseline)
        sk_fail(error, SK_BAD_INPUT, "--baseline goes with a sweep; of two runs, the first is the baseline");
    if (!given->paths[1] && !sk_file_exists(sk_path_in(given->paths[0], SK_SWEEP_FILE).text))
        sk_fail(error, SK_BAD_INPUT, "%s is not a sweep's folder; give one, or two runs", given->paths[0]);
    sk_check_new_file(given->output, error);
    return !error->count;
}

static void add_run(study *s, const char *path, int treatment, int replicate, sk_error *error) {
    s->runs = sk_resize(s->runs, (size_t)s->count + 1, sizeof *s->runs);
    s->samples = sk_resize(s->samples, (size_t)s->count + 1, sizeof *s->samples);
    s->samples[s->count] = (sk_sample){.treatment = treatment, .replicate = replicate};
    sk_saved *run = &s->runs[s->count++];
    if (sk_saved_read(run, path, error) && error->count == 0) sk_saved_check_kinds(s->runs, run, error);
}

static void find_baseline(const command_options *given, study *s, sk_error *error) {
    const char *nearest = NULL;
    for (int t = 0; given->baseline && t < s->sweep.treatment_count; t++) {
        sk_keep_nearest(given->baseline, name_of(s, t), &nearest);
        if (!strcmp(given->baseline, name_of(s, t))) s->baseline = t;
    }
    if (given->baseline && strcmp(given->baseline, name_of(s, s->baseline)) != 0)
        sk_fail(error, SK_BAD_INPUT, "--baseline is %s, but there is no such treatment; the nearest is %s",
                given->baseline, nearest);
    if (s->sweep.treatment_count < 2)
        sk_fail(error, SK_BAD_INPUT, "%s has one treatment, so there is nothing to compare", given->paths[0]);
}

static void gather_sweep(const command_options *given, study *s, sk_error *error) {
    const char *folder = given->paths[0];
    const sk_sweep *sweep = &s->sweep;
    if (sk_sweep_load(&s->sweep, sk_path_in(folder, SK_SWEEP_FILE).text, error))
        find_baseline(given, s, error);
    for (int task = 0; task < sk_sweep_tasks(sweep) && !error->count; task++) {
        sk_say_count("opening run", (size_t)task + 1, (size_t)sk_sweep_tasks(sweep));
        const sk_task_state state = sk_task_look(sweep, folder, task);
        if (state.status == SK_TASK_DONE)
            add_run(s, sk_task_folder(sweep, folder, task).text, task % sweep->treatment_count,
                    task / sweep->treatment_count, error);
        else
            sk_say("left out: %s (%s%s%s)", sk_task_folder(sweep, "", task).text,
                   sk_task_status_names[state.status], *state.error ? ": " : "", state.error);
    }
}

/* The place of the baseline's first run among the runs, or their count if it has none. */
static int first_baseline_run(const study *s) {
    int first = 0;
    while (first < s->count && s->samples[first].treatment != s->baseline) first++;
    return first;
}

/* The scenario of the baseline's first run, which must exist. It names the kinds, traits and measures. */
static const sk_scenario *world_of(const study *s) {
    return s->runs[first_baseline_run(s)].metadata.config->scenarios[0];
}

/* Every run plays in the baseline's world, against the same rivals, in the same episodes. */
static void play(const command_options *given, study *s, int world, sk_error *error) {
    const sk_against against =
        strcmp(given->against, "scripted") ? SK_AGAINST_UNEVOLVED : SK_AGAINST_SCRIPTED;
    const sk_tournament_rules rules = {.runs = s->runs,
                                       .run_count = s->count,
                                       .world_run = world,
                                       .against = 1u << against,
                                       .generations = "last",
                                       .seed = 1,
                                       .episodes = given->episodes == SK_NONE ? SK_TOURNAMENT_EPISODES
                                                                              : given->episodes,
                                       .ticks = given->ticks};
    sk_tournament tournament;
    sk_machine machine;
    if (sk_tournament_draw(&tournament, rules, error) &&
        sk_machine_choose(&machine, &sk_lone_rank, given->machine, error) &&
        sk_hold_tournament(&tournament, &sk_lone_rank, &machine, error))
        sk_sample_tournament(s->samples, &tournament, world_of(s));
    sk_tournament_free(&tournament);
}

static uint64_t bit_of(sk_statistic measure) {
    return (uint64_t)1 << measure;
}

static bool was_taken(const study *s, int k, sk_statistic measure) {
    for (int r = 0; r < s->count; r++)
        if (!isnan(s->samples[r].values[k][measure])) return true;
    return false;
}

/* Adds a bit for the measure of this name to each kind that has it. measures: (SK_MOST_KINDS). */
static void choose_measure(const command_options *given, const study *s, const char *name, uint64_t *measures,
                           sk_error *error) {
    sk_buffer taken = {0};
    bool found = false;
    sk_buffer_printf(&taken, " ");
    for (sk_statistic m = 0; m < SK_STATISTICS; m++)
        for (int k = 0; k < world_of(s)->kind_count; k++) {
            if (!was_taken(s, k, m)) continue;
            const sk_meals_name own = sk_statistic_name(world_of(s), k, m);
            char *word = sk_format(" %s ", own.text);
            if (!strstr(taken.data, word)) sk_buffer_printf(&taken, "%s", word + 1);
            free(word);
            if (strcmp(name, own.text) != 0) continue;
            measures[k] |= bit_of(m);
            found = true;
        }
    if (!found)
        sk_fail(error, SK_BAD_INPUT, "--measure is %s, but the measures %s --against are:%.*s", name,
                given->against ? "with" : "without", taken.size > 1 ? (int)taken.size - 1 : 5,
                taken.size > 1 ? taken.data : " none");
    sk_buffer_free(&taken);
}

/* A bit for each measure of kind k that is compared by default. Counts are included only where the
 * population's size is an outcome, and extinction only where some run had one. Where a kind persists, its
 * recorded fitness and meals are left out: they are lifetime totals, which age alone raises. */
static uint64_t usual_measures(const command_options *given, const study *s, int k) {
    const uint64_t counts = bit_of(SK_MEMBERS) | bit_of(SK_LIVING);
    uint64_t usual = ~(bit_of(SK_EXTINCT) | counts);
    for (int r = 0; r < s->count; r++) {
        const sk_config *config = s->runs[r].metadata.config;
        if (s->samples[r].values[k][SK_EXTINCT] > 0) usual |= bit_of(SK_EXTINCT);
        for (int i = 0; i < config->scenario_count; i++) {
            const sk_kind *kind = &config->scenarios[i]->kinds[k];
            if (sk_kind_spawns(kind)) usual |= counts;
            if (kind->is_bodiless) usual &= ~(bit_of(SK_MEALS) | bit_of(SK_AGE));
            if (sk_kind_persists(kind) && !given->against) usual &= ~(bit_of(SK_FITNESS) | bit_of(SK_MEALS));
        }
    }
    return usual;
}

static bool measure(const command_options *given, study *s, sk_error *error) {
    const int first = first_baseline_run(s);
    if (first == s->count)
        return sk_fail(error, SK_BAD_INPUT, "the baseline, %s, has no finished run", name_of(s, s->baseline));
    for (int i = 0; i < s->count && !error->count; i++) {
        sk_say_count("measuring run", (size_t)i + 1, (size_t)s->count);
        sk_sample_record(&s->samples[i], &s->runs[i], world_of(s), given->last, error);
    }
    for (int i = 0; i < s->count && given->against && !error->count; i++)
        sk_config_check_world(s->runs[i].metadata.config, s->runs[i].path, "--against", error);
    if (given->against && !error->count) play(given, s, first, error);
    if (error->count) return false;
    uint64_t measures[SK_MOST_KINDS] = {0};
    for (int i = 0; i < given->measures.count; i++)
        choose_measure(given, s, given->measures.words[i], measures, error);
    for (int k = 0; k < SK_MOST_KINDS && !given->measures.count; k++)
        measures[k] = usual_measures(given, s, k);
    sk_compare(s->samples, s->count, s->baseline, measures, &s->effects);
    return !error->count;
}

static const char *kind_name(const study *s, const sk_effect *effect) {
    return world_of(s)->kinds[effect->kind].name;
}

static sk_meals_name measure_name(const study *s, const sk_effect *effect) {
    return sk_statistic_name(world_of(s), effect->kind, effect->measure);
}

/* The pairs of a baseline run and a treatment's run that share a seed. An effect has fewer pairs where its
 * measure is undefined in some runs. */
static int count_pairs(const study *s, int treatment) {
    int pairs = 0;
    for (const sk_sample *own = s->samples; own < s->samples + s->count; own++)
        for (int b = 0; b < s->count && own->treatment == treatment; b++)
            pairs += s->samples[b].treatment == s->baseline && s->samples[b].replicate == own->replicate;
    return pairs;
}

static void say_heading(const study *s, const sk_effect *effect, int pairs) {
    sk_buffer lines = {0};
    sk_compare_settings(config_of(s, s->baseline), config_of(s, effect->treatment), &lines);
    sk_say("\n%s against %s, %d pair%s of runs", name_of(s, effect->treatment), name_of(s, s->baseline),
           pairs, pairs > 1 ? "s" : "");
    sk_say("%s  %-12s %-13s %10s %10s %11s%s", lines.size ? lines.data : "  no setting differs\n", "kind",
           "measure", "baseline", "treatment", "difference", pairs > 1 ? "      g  interval" : "");
    sk_buffer_free(&lines);
}

static void say_effect(const study *s, const sk_effect *e, int pairs) {
    const sk_interval *d = &e->difference;
    sk_buffer line = {0};
    sk_buffer_printf(&line, "  %-12s %-13s %10.4g %10.4g %+11.3g", kind_name(s, e), measure_name(s, e).text,
                     e->baseline, e->value, d->mean);
    if (pairs > 1) sk_buffer_printf(&line, isnan(e->hedges_g) ? "      -  " : "  %+5.1f  ", e->hedges_g);
    if (pairs > 1 && isnan(d->low)) sk_buffer_printf(&line, "too few runs");
    if (!isnan(d->low))
        sk_buffer_printf(&line, "%+.3g to %+.3g%s", d->low, d->high, d->low > 0 || d->high < 0 ? " *" : "");
    if (e->pairs < pairs) sk_buffer_printf(&line, " (%d pair%s)", e->pairs, e->pairs > 1 ? "s" : "");
    sk_say("%s", line.data);
    sk_buffer_free(&line);
}

static void report(const command_options *given, const study *s) {
    const sk_effect *effects = (const sk_effect *)s->effects.data;
    const size_t count = s->effects.size / sizeof *effects;
    if (given->against)
        sk_say("The last generation against %s rivals, in the baseline's world.", given->against);
    else
        sk_say("Means over the last %s generations%s.",
               given->last ? sk_word_real(given->last).text : "tenth of the",
               sk_scenario_has_world(world_of(s))
                   ? ", against each run's own rivals; --against uses fixed ones"
                   : "");
    int pairs = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || effects[i].treatment != effects[i - 1].treatment)
            say_heading(s, &effects[i], pairs = count_pairs(s, effects[i].treatment));
        say_effect(s, &effects[i], pairs);
    }
    bool has_extinction = false;
    for (int k = 0; k < SK_MOST_KINDS; k++) has_extinction |= usual_measures(given, s, k) >> SK_EXTINCT & 1;
    if (has_extinction)
        sk_say("\nextinct is the share of islands on which the kind died out. Its count there is 0 and its "
               "means are\n"
               "undefined, so those compare only the pairs in which it lived on in both runs.");
    if (s->sweep.tree)
        sk_say("\nRuns are paired by seed; g is Hedges'. All %zu intervals hold together at 95%%; "
               "* leaves out 0.",
               count);
    else
        sk_say("\nOne run each gives no interval: islands and generations are not replicates. skerry sweep "
               "runs many seeds.");
}

static void write_table(const command_options *given, const study *s, sk_error *error) {
    sk_csv csv;
    if (!sk_csv_open(&csv, given->output, error)) return;
    sk_csv_names(
        &csv,
        "treatment,baseline,kind,measure,pairs,baseline_mean,treatment_mean,difference,low,high,hedges_g");
    sk_csv_end_row(&csv);
    for (size_t i = 0; i < s->effects.size / sizeof(sk_effect); i++) {
        const sk_effect *e = (const sk_effect *)s->effects.data + i;
        const sk_meals_name measured = measure_name(s, e);
        const char *texts[] = {name_of(s, e->treatment), name_of(s, s->baseline), kind_name(s, e),
                               measured.text};
        const double numbers[] = {e->pairs,          e->baseline,        e->value,   e->difference.mean,
                                  e->difference.low, e->difference.high, e->hedges_g};
        for (int c = 0; c < SK_COUNT(texts); c++) sk_csv_text(&csv, texts[c]);
        for (int c = 0; c < SK_COUNT(numbers); c++) sk_csv_real(&csv, numbers[c]);
        sk_csv_end_row(&csv);
    }
    sk_csv_close(&csv, error);
}

static bool is_json(const char *path) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    return ending && !strcasecmp(ending, ".json") && !sk_file_exists(sk_path_in(path, ".").text);
}

static void compare_genomes(const command_options *given, sk_error *error) {
    sk_buffer lines = {0};
    if (!is_json(given->paths[0]) || !is_json(given->paths[1]))
        sk_fail(error, SK_BAD_INPUT, "give two JSON files of genomes, two runs, or a sweep's folder");
    else if (given->baseline || given->last || given->against || given->output || given->ticks ||
             given->episodes != SK_NONE || given->measures.count)
        sk_fail(error, SK_BAD_INPUT,
                "--baseline, --last, --against, --episodes, --ticks, --measure and --output go with runs, "
                "not genomes");
    else if (sk_genome_diff(given->paths[0], given->paths[1], &lines, error))
        sk_say("%.*s", (int)lines.size - 1, lines.data);
    sk_buffer_free(&lines);
}

static void compare_runs(const command_options *given, sk_error *error) {
    study s = {0};
    if (!given->paths[1]) gather_sweep(given, &s, error);
    for (int i = 0; i < 2 && given->paths[1]; i++) add_run(&s, given->paths[i], i, 0, error);
    if (!error->count && measure(given, &s, error)) {
        report(given, &s);
        if (given->output) write_table(given, &s, error);
    }
    for (int i = 0; i < s.count; i++) {
        sk_saved_free(&s.runs[i]);
        free(s.samples[i].died_out);
    }
    free(s.runs);
    free(s.samples);
    sk_buffer_free(&s.effects);
    sk_sweep_free(&s.sweep);
}

static sk_status compare(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    command_options given = {.episodes = SK_NONE};
    const sk_option options[] = {
        {"--baseline", NULL, "NAME", "The treatment that the others are compared with; by default the first",
         .text = &given.baseline},
        {"--last", NULL, "N", "Average the last N generations; by default the last tenth",
         .whole = &given.last},
        {"--against", NULL, "WHOM", "Instead, play the last generation against unevolved or scripted rivals",
         .text = &given.against},
        {"--episodes", NULL, "N", "Episodes per match of --against; 8 by default", .whole = &given.episodes},
        {"--ticks", NULL, "N",
         "Ticks in each of those; by default generation_ticks, and at least 500 where the world persists",
         .whole = &given.ticks},
        {"--measure", NULL, "NAME", "Compare only this, which narrows the intervals; may be repeated",
         .list = &given.measures},
        {"--output", NULL, "FILE", "Also write the effects as CSV", .text = &given.output},
        SK_MACHINE_OPTIONS(given.machine),
    };
    const sk_syntax syntax = {
        "compare (RUN RUN | SWEEP | A.json B.json) [OPTION]...",
        "Shows the settings that differ, and what difference they make. For a sweep, each effect has a\n"
        "bootstrap interval over its runs, corrected for the number of comparisons. Of two files of\n"
        "genomes, it shows how the first in each differ.",
        options,
        SK_COUNT(options),
        given.paths,
        1,
        2};
    const bool parsed = sk_options_parse(&syntax, arguments, error);
    if (parsed && (is_json(given.paths[0]) || is_json(given.paths[1])))
        compare_genomes(&given, error);
    else if (parsed && reconcile(&given, error))
        compare_runs(&given, error);
    free(given.measures.words);
    return SK_OK;
}

const sk_command sk_command_compare = {"compare", "Compare two runs, two genomes, or a sweep's treatments",
                                       false, compare};
