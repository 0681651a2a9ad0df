/* Lists a tournament's trials, and the matches that they need. */
#include "core/memory.h"
#include "core/text.h"
#include "experiment/knock_out.h"
#include "experiment/shelf.h"
#include "experiment/tournament.h"

#include <ctype.h>
#include <string.h>

/* Rank 0 gathers all scores, and can take 2 GB. */
#define MOST_SCORES (2e9 / sizeof(sk_score))
#define MOST_TRIALS 2e6

const char *const sk_against_names[] = {"unevolved", "scripted", "generations", "islands", "runs"};
const char *const sk_entrant_names[] = {"population", "champion", "scripted"};

typedef struct {
    int *values;
    int count;
} numbers;

typedef struct {
    sk_trial trial;
    sk_lineup lineup;
    size_t place;
    sk_side last; /* the last saved side. Sorting by it brings a saved island's matches together */
} entry;

typedef struct {
    const sk_tournament_rules *rules;
    const sk_scenario *kinds;
    numbers *generations, *islands; /* (run_count) */
    const sk_buffer *knock_outs;
    sk_buffer entries;
    bool full;
} drawing;

static bool read_number(const char **text, int last, long *value) {
    char *end = NULL;
    if (!strncmp(*text, "last", 4)) return *text += 4, *value = last, true;
    if (!isdigit((unsigned char)**text)) return false;
    *value = strtol(*text, &end, 10);
    *text = end;
    return true;
}

/* Reads text like "0,10-12,last" or "0-last/20". Each number must be from `first` to `last`. */
static bool read_numbers(const char *text, int first, int last, numbers *list) {
    do {
        long from, to, step = 1;
        if (!read_number(&text, last, &from)) return false;
        to = from;
        if (*text == '-' && (text++, !read_number(&text, last, &to))) return false;
        if (*text == '/' && (text++, !read_number(&text, last, &step))) return false;
        if (from < first || to < from || to > last || step < 1 || step > INT32_MAX || (*text && *text != ','))
            return false;
        list->values = sk_resize(list->values, (size_t)(list->count + (to - from) / step + 1), sizeof(int));
        for (long value = from; value <= to; value += step) list->values[list->count++] = (int)value;
    } while (*text++);
    return true;
}

/* In a chain, a run gives only the generations before the next run branched from it. */
static void choose_in_chain(drawing *d, int r) {
    const sk_saved *run = &d->rules->runs[r];
    const int end = r + 1 < d->rules->run_count ? run[1].metadata.first_generation : INT32_MAX;
    numbers *own = &d->generations[r];
    if (!d->rules->generations)
        *own = (numbers){sk_copy(run->generations, (size_t)run->generation_count * sizeof(int)),
                         run->generation_count};
    const int listed = own->count;
    own->count = 0;
    for (int i = 0; i < listed; i++)
        if (own->values[i] >= run->metadata.first_generation && own->values[i] < end)
            own->values[own->count++] = own->values[i];
}

static void choose(drawing *d, int r, sk_error *error) {
    const sk_tournament_rules *rules = d->rules;
    const sk_saved *run = &rules->runs[r];
    const int last = sk_saved_last(rules->chain ? &rules->runs[rules->run_count - 1] : run);
    const int first = (rules->chain ? rules->runs : run)->metadata.first_generation,
              islands = run->metadata.config->islands;
    if (rules->generations && !read_numbers(rules->generations, first, last, &d->generations[r]))
        sk_fail(error, SK_BAD_INPUT,
                "--generations is %s, but must be like 0,10-12,last or 0-last/20, and %s has generations %d "
                "to %d",
                rules->generations, rules->chain ? "the chain" : run->path, first, last);
    if (rules->chain) choose_in_chain(d, r);
    if (!read_numbers(rules->islands ? rules->islands : "0-last", 0, islands - 1, &d->islands[r]))
        sk_fail(error, SK_BAD_INPUT, "--islands is %s, but must be like 0,2-3, and %s has islands 0 to %d",
                rules->islands, run->path, islands - 1);
    if (rules->against >> SK_AGAINST_ISLANDS & 1 && islands < 2)
        sk_fail(error, SK_BAD_INPUT, "--against islands needs two islands or more, and %s has one",
                run->path);
}

static numbers generations_of(const drawing *d, int r, sk_against against) {
    const sk_saved *run = &d->rules->runs[r];
    if (d->rules->generations) return d->generations[r];
    const bool last_only = against >= SK_AGAINST_ISLANDS || d->rules->entrants == SK_SIDE_SCRIPTED;
    if (d->rules->chain && !last_only) return d->generations[r];
    return last_only ? (numbers){run->generations + run->generation_count - 1, 1}
                     : (numbers){run->generations, run->generation_count};
}

static sk_side fixed(sk_side_sort sort) {
    return (sk_side){sort, SK_NONE, SK_NONE, SK_NONE};
}

static void add_entry(drawing *d, entry e) {
    e.place = d->entries.size / sizeof e;
    SK_PUT(&d->entries, e);
    d->full |= (double)e.place >= MOST_TRIALS ||
               (double)e.place * d->rules->episodes * d->kinds->kind_count >= MOST_SCORES;
}

static void add_knock_outs(drawing *d, entry e) {
    const sk_side me = e.trial.entrant;
    e.lineup.knocked_kind = e.trial.kind;
    for (size_t i = 0; i < d->knock_outs->size / sizeof(char *); i++) {
        const sk_scenario *home = sk_saved_scenario(&d->rules->runs[me.run], me.island);
        e.lineup.knock_out = (int)i + 1;
        if (sk_knock_out_find(&(sk_knock_out){0}, home, e.trial.kind, ((char **)d->knock_outs->data)[i]))
            add_entry(d, e);
    }
}

static void enter(drawing *d, sk_side entrant, sk_side opponent, int world_run, int world) {
    if (d->rules->world_run != SK_NONE) world_run = d->rules->world_run;
    world %= d->rules->runs[world_run].metadata.config->islands;
    if (entrant.sort == SK_SIDE_SCRIPTED) entrant = fixed(SK_SIDE_SCRIPTED);
    for (int k = 0; k < d->kinds->kind_count && !d->full; k++) {
        if (!sk_kind_thinks(&d->kinds->kinds[k])) continue;
        entry e = {{entrant, opponent, k, 0}, {.world_run = world_run, .world = world}, 0, {0}};
        for (int other = 0; other < d->kinds->kind_count; other++)
            if (sk_kind_thinks(&d->kinds->kinds[other]))
                e.lineup.sides[other] = other == k ? entrant : opponent;
        add_entry(d, e);
        add_knock_outs(d, e);
    }
}

static void find_opponents(drawing *d, sk_side me, sk_against against) {
    const numbers islands = d->islands[me.run];
    switch (against) {
    case SK_AGAINST_UNEVOLVED: enter(d, me, fixed(SK_SIDE_UNEVOLVED), me.run, me.island); break;
    case SK_AGAINST_SCRIPTED: enter(d, me, fixed(SK_SIDE_SCRIPTED), me.run, me.island); break;
    case SK_AGAINST_GENERATIONS:
        for (int r = d->rules->chain ? 0 : me.run; r < (d->rules->chain ? d->rules->run_count : me.run + 1);
             r++) {
            const numbers theirs = generations_of(d, r, against);
            for (int g = 0; g < theirs.count && !d->full; g++)
                enter(d, me, (sk_side){me.sort, r, theirs.values[g], me.island}, me.run, me.island);
        }
        break;
    case SK_AGAINST_ISLANDS:
        for (int i = 0; i < islands.count && !d->full; i++)
            for (int w = 0; w < islands.count; w++)
                enter(d, me, (sk_side){me.sort, me.run, me.generation, islands.values[i]}, me.run,
                      islands.values[w]);
        break;
    default:
        for (int r = 0; r < d->rules->run_count; r++) {
            const numbers theirs = generations_of(d, r, against);
            for (int g = 0; g < theirs.count && !d->full; g++)
                for (int i = 0; i < d->islands[r].count; i++)
                    enter(d, me, (sk_side){me.sort, r, theirs.values[g], d->islands[r].values[i]}, 0, 0);
        }
    }
}

static int compare_words(const void *left, const void *right, size_t size) {
    for (const int *a = left, *b = right; size; size -= sizeof(int), a++, b++)
        if (*a != *b) return SK_ORDER(*a, *b);
    return 0;
}

static int by_place(const sk_side *a, const sk_side *b) {
    return a->run != b->run         ? SK_ORDER(a->run, b->run)
           : a->island != b->island ? SK_ORDER(a->island, b->island)
                                    : SK_ORDER(a->generation, b->generation);
}

static sk_side last_saved(const sk_lineup *lineup) {
    sk_side last = {0};
    for (const sk_side *side = lineup->sides; side < lineup->sides + SK_MOST_KINDS; side++)
        if (sk_side_is_saved(*side) && by_place(side, &last) > 0) last = *side;
    return last;
}

static int by_trial(const entry *a, const entry *b) {
    int order = by_place(&a->last, &b->last);
    if (!order) order = compare_words(&a->lineup, &b->lineup, sizeof a->lineup);
    return order ? order : SK_ORDER(a->trial.kind, b->trial.kind);
}

static int by_trial_then_place(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return by_trial(a, b) ? by_trial(a, b) : SK_ORDER(a->place, b->place);
}

/* A match that serves several trials is played once, and a trial that is listed twice is kept once. Sorting
 * the lineups also means that a rank replays few islands, and holds few at one time. */
static void merge(sk_tournament *t, entry *entries, size_t count) {
    t->trials = SK_NEW(sk_trial, count);
    t->lineups = SK_NEW(sk_lineup, count);
    for (size_t i = 0; i < count; i++) entries[i].last = last_saved(&entries[i].lineup);
    if (count) qsort(entries, count, sizeof *entries, by_trial_then_place);
    for (size_t i = 0; i < count; i++) {
        entry *e = &entries[i];
        if (!i || compare_words(&e->lineup, &e[-1].lineup, sizeof e->lineup))
            t->lineups[t->lineup_count++] = e->lineup;
        t->trials[e->place] = e->trial;
        t->trials[e->place].lineup = i && !by_trial(e, e - 1) ? SIZE_MAX : t->lineup_count - 1;
    }
    for (size_t i = 0; i < count; i++)
        if (t->trials[i].lineup != SIZE_MAX) t->trials[t->trial_count++] = t->trials[i];
}

static void check_rules(const sk_tournament_rules *rules, sk_error *error) {
    const sk_saved *runs = rules->runs;
    for (int r = 1; r < SK_MAX(rules->run_count, rules->world_run + 1); r++)
        sk_saved_check_kinds(&runs[0], &runs[r], error);
    if (rules->against >> SK_AGAINST_RUNS & 1 && rules->run_count < 2)
        sk_fail(error, SK_BAD_INPUT, "--against runs needs two runs or more");
    if (rules->entrants == SK_SIDE_SCRIPTED && rules->against >> SK_AGAINST_GENERATIONS)
        sk_fail(error, SK_BAD_INPUT, "--entrant scripted goes only with --against unevolved or scripted");
    for (int r = 1; rules->chain && r < rules->run_count; r++)
        if (!runs[r].metadata.parent || !strstr(runs[r].metadata.parent, runs[r - 1].metadata.run_id))
            sk_fail(error, SK_BAD_INPUT,
                    "--chain needs each run to come from the one before, but %s did not come from %s",
                    runs[r].path, runs[r - 1].path);
    if (rules->episodes < 1) sk_fail(error, SK_BAD_INPUT, "--episodes must be at least 1");
    if (rules->ticks > 10000000) sk_fail(error, SK_BAD_INPUT, "--ticks must be at most 10000000");
    if (rules->entrants == SK_SIDE_SCRIPTED && rules->knock_out_count)
        sk_fail(error, SK_BAD_INPUT, "--knock-out does not go with --entrant scripted");
}

/* Appends the name of each sense that any kind has in any run that enters. */
static void list_senses(const sk_tournament_rules *rules, sk_buffer *names) {
    for (const sk_saved *run = rules->runs; run < rules->runs + rules->run_count; run++)
        for (int k = 0; k < run->metadata.config->scenarios[0]->kind_count; k++)
            sk_knock_out_list_senses(run->metadata.config->scenarios[0], k, names);
}

static void check_knock_out(const sk_tournament_rules *rules, const char *name, sk_error *error) {
    for (const sk_saved *run = rules->runs; run < rules->runs + rules->run_count; run++)
        for (int k = 0; k < run->metadata.config->scenarios[0]->kind_count; k++)
            if (sk_knock_out_find(&(sk_knock_out){0}, run->metadata.config->scenarios[0], k, name)) return;
    sk_buffer names = {0}, text = {0};
    list_senses(rules, &names);
    for (size_t i = 0; i < names.size / sizeof(char *); i++) {
        sk_buffer_printf(&text, ", %s", ((char **)names.data)[i]);
        free(((char **)names.data)[i]);
    }
    sk_fail(error, SK_BAD_INPUT, "--knock-out is %s, but must be senses, an input's label, a node's id%s%s",
            name, text.size ? ", or one of:" : "", text.size ? text.data + 1 : "");
    sk_buffer_free(&names);
    sk_buffer_free(&text);
}

static void list_knock_outs(sk_tournament *t, sk_error *error) {
    for (int i = 0; i < t->rules.knock_out_count; i++)
        if (!strcmp(t->rules.knock_outs[i], "senses")) list_senses(&t->rules, &t->knock_outs);
    for (int i = 0; i < t->rules.knock_out_count; i++) {
        const char *name = t->rules.knock_outs[i];
        bool listed = !strcmp(name, "senses");
        for (size_t n = 0; n < t->knock_outs.size / sizeof(char *); n++)
            listed |= !strcmp(name, ((char **)t->knock_outs.data)[n]);
        if (listed) continue;
        check_knock_out(&t->rules, name, error);
        char *copy = sk_copy_text(name);
        SK_PUT(&t->knock_outs, copy);
    }
}

bool sk_tournament_draw(sk_tournament *t, sk_tournament_rules rules, sk_error *error) {
    *t = (sk_tournament){.rules = rules, .kinds = rules.runs[0].metadata.config->scenarios[0]};
    drawing d = {.rules = &rules,
                 .kinds = t->kinds,
                 .knock_outs = &t->knock_outs,
                 .generations = SK_NEW(numbers, rules.run_count),
                 .islands = SK_NEW(numbers, rules.run_count)};
    check_rules(&rules, error);
    list_knock_outs(t, error);
    for (int r = 0; r < rules.run_count && !error->count; r++) choose(&d, r, error);
    for (sk_against against = 0; against < SK_AGAINST_COUNT && !error->count; against++)
        for (int r = 0; r < rules.run_count && rules.against >> against & 1; r++) {
            const numbers generations = generations_of(&d, r, against);
            for (int g = 0; g < generations.count && !d.full; g++)
                for (int i = 0; i < d.islands[r].count; i++)
                    find_opponents(
                        &d, (sk_side){rules.entrants, r, generations.values[g], d.islands[r].values[i]},
                        against);
        }
    if (d.full)
        sk_fail(error, SK_BAD_INPUT,
                "that tournament would have millions of rows; choose fewer runs, --generations, --islands or "
                "--episodes");
    else
        merge(t, (entry *)d.entries.data, d.entries.size / sizeof(entry));
    for (int r = 0; r < rules.run_count; r++) {
        free(d.generations[r].values);
        free(d.islands[r].values);
    }
    free(d.generations);
    free(d.islands);
    sk_buffer_free(&d.entries);
    return !error->count;
}
