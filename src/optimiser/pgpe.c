/* PGPE (Sehnke and others 2010): pairs of samples on opposite sides of a centre give gradients for the
 * centre, which follows Adam, and for each weight's deviation. Fitness counts by its rank. */
#include "core/wide.h"
#include "evolve/weights.h"
#include "optimiser/samples.h"

#define MOMENTUM 0.9f
#define SQUARE_MOMENTUM 0.999f
#define MOST_CHANGE 0.2f /* of a deviation, in one generation */

typedef struct {
    const cJSON *start;
    double step_size, centre_rate, step_size_rate;
} settings;

/* clang-format off */
static const sk_setting rows[] = {
    SK_SAMPLING_SETTINGS(settings, "0.1", 1e-6),
    {SK_KEY(settings, centre_rate), SK_REAL, "0.02", 0, SK_MOST_WEIGHT, 0, "Adam's learning rate for the centre: about the most that a weight moves in a generation", NULL},
    {SK_KEY(settings, step_size_rate), SK_REAL, "0.1", 0, 1000, 0, "The learning rate for the weights' standard deviations, which change by at most a fifth in a generation", NULL},
};
/* clang-format on */

/* The saved state. The arrays of a `search` follow. */
typedef struct {
    int sampled; /* members; 0 until the search begins. Of an odd number, the first is the centre */
    float faded, square_faded; /* the momenta, to the power of Adam's steps */
    float arrays[];
} state;

typedef struct {
    const sk_breeder *breeder;
    const settings *settings;
    state *is;
    int n;
    float *centre, *deviation, *gradient, *square; /* (n); the last two are Adam's running means */
} search;

static size_t state_size(const sk_kind *kind) {
    return sizeof(state) + 4 * (size_t)sk_samples_dimensions(kind) * sizeof(float);
}

static search search_of(const sk_breeder *b) {
    state *is = b->state;
    const ptrdiff_t n = sk_samples_dimensions(b->kind);
    return (search){
        b, b->settings, is, (int)n, is->arrays, is->arrays + n, is->arrays + 2 * n, is->arrays + 3 * n};
}

static float *point_of(const search *s, int member) {
    return sk_sample_point(s->breeder->kind, &s->breeder->population->members[member]);
}

/* Moves the centre to a point, and starts Adam afresh. */
static void centre_on(const search *s, const float *point) {
    memmove(s->centre, point, (size_t)s->n * sizeof *point);
    memset(s->gradient, 0, 2 * (size_t)s->n * sizeof *point);
    s->is->faded = s->is->square_faded = 1;
}

static void begin(const search *s) {
    if (s->settings->start) sk_samples_read_start(s->breeder->kind, s->settings->start, s->centre);
    centre_on(s, s->settings->start ? s->centre : point_of(s, s->breeder->population->ranked[0]));
    for (int i = 0; i < s->n; i++) s->deviation[i] = (float)s->settings->step_size;
}

/* `plus` comes with standard normal numbers. */
SK_WIDE(mirror, (const search *s, float *plus, float *minus), (s, plus, minus)) {
    const float *centre = s->centre, *deviation = s->deviation;
    const int n = s->n;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        const float step = plus[i] * deviation[i];
        plus[i] = sk_clamp(centre[i] + step, SK_MOST_WEIGHT);
        minus[i] = sk_clamp(centre[i] - step, SK_MOST_WEIGHT);
    }
}

static void sample(const search *s) {
    sk_population *population = s->breeder->population;
    const int count = s->is->sampled = population->count;
    const int threads = sk_breeder_threads(s->breeder);
    population->elites = count % 2;
    if (count % 2) memcpy(point_of(s, 0), s->centre, (size_t)s->n * sizeof *s->centre);
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int member = count % 2; member < count; member += 2) {
        sk_rng rng = sk_sample_rng(s->breeder, member);
        sk_weights_draw_normal(point_of(s, member), s->n, &rng);
        mirror(s, point_of(s, member), point_of(s, member + 1));
    }
}

/* A new array (members), from -0.5 for the worst to 0.5 for the best. Equals share the mean of their ranks.
 */
static float *merits_of(const sk_population *population) {
    const int count = population->count;
    float *merits = SK_NEW(float, count);
    for (int first = 0, end = 0; first < count; first = end) {
        const double fitness = sk_population_nth_best(population, first)->fitness;
        while (end < count && sk_population_nth_best(population, end)->fitness == fitness) end++;
        for (int rank = first; rank < end; rank++)
            merits[population->ranked[rank]] = 0.5f - (float)(first + end - 1) / (float)(2 * count - 2);
    }
    return merits;
}

/* sums: (2, n), for the centre and for the deviations. */
SK_WIDE(add_pair,
        (const search *s, const float *plus, const float *minus, float gap, float mean, float *sums),
        (s, plus, minus, gap, mean, sums)) {
    const float *deviation = s->deviation;
    const int n = s->n;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        const float step = (plus[i] - minus[i]) * 0.5f;
        sums[i] = fmaf(gap, step, sums[i]);
        sums[n + i] = fmaf(mean, fmaf(step, step, -deviation[i] * deviation[i]), sums[n + i]);
    }
}

static void follow(const search *s, const float *sums, int pairs) {
    const float rate = (float)s->settings->centre_rate, deviation_rate = (float)s->settings->step_size_rate;
    const float filled = 1 - (s->is->faded *= MOMENTUM),
                square_filled = 1 - (s->is->square_faded *= SQUARE_MOMENTUM);
    for (int i = 0; i < s->n; i++) {
        const float gradient = sums[i] / (float)pairs, deviation = s->deviation[i];
        s->gradient[i] = MOMENTUM * s->gradient[i] + (1 - MOMENTUM) * gradient;
        s->square[i] = SQUARE_MOMENTUM * s->square[i] + (1 - SQUARE_MOMENTUM) * gradient * gradient;
        const float move = rate * (s->gradient[i] / filled) / (sqrtf(s->square[i] / square_filled) + 1e-8f),
                    change = deviation_rate * sums[s->n + i] / (float)pairs / deviation;
        s->centre[i] = sk_clamp(s->centre[i] + move, SK_MOST_WEIGHT);
        s->deviation[i] =
            sk_most(sk_least(deviation + sk_clamp(change, MOST_CHANGE * deviation), SK_MOST_WEIGHT), 1e-9f);
    }
}

static void learn(const search *s) {
    const sk_population *population = s->breeder->population;
    const sk_individual *members = population->members;
    float *merits = merits_of(population), *sums = SK_NEW(float, 2 * (size_t)s->n), baseline = 0;
    int *firsts = SK_NEW(int, population->count), pairs = 0;
    for (int i = s->is->sampled % 2; i + 1 < SK_MIN(s->is->sampled, population->count); i += 2)
        if (members[i].birth != SK_MIGRANT && members[i + 1].birth != SK_MIGRANT) firsts[pairs++] = i;
    for (const int *i = firsts; i < firsts + pairs; i++) baseline += merits[*i] + merits[*i + 1];
    for (const int *i = firsts; i < firsts + pairs; i++)
        add_pair(s, point_of(s, *i), point_of(s, *i + 1), (merits[*i] - merits[*i + 1]) / 2,
                 (merits[*i] + merits[*i + 1] - baseline / (float)pairs) / 2, sums);
    if (pairs) follow(s, sums, pairs);
    free(merits);
    free(sums);
    free(firsts);
}

/* Whether the fittest is a migrant that beats every sample. */
static bool is_outdone(const sk_population *population) {
    int rank = 0;
    while (rank < population->count && sk_population_nth_best(population, rank)->birth == SK_MIGRANT) rank++;
    return rank == population->count ||
           sk_population_nth_best(population, 0)->fitness > sk_population_nth_best(population, rank)->fitness;
}

static void found(const sk_breeder *b) {
    const search s = search_of(b);
    if (!s.settings->start) return;
    begin(&s);
    sample(&s);
}

static void breed(const sk_breeder *b) {
    const search s = search_of(b);
    if (s.is->sampled <= 0)
        begin(&s);
    else if (is_outdone(b->population))
        centre_on(&s, point_of(&s, b->population->ranked[0]));
    else
        learn(&s);
    sk_samples_renew(b);
    sample(&s);
}

static void settle(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, sk_kind *kind) {
    (void)scenario;
    sk_samples_check(reading, item, kind, ((const settings *)sk_optimiser_settings(kind))->start, 2);
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    const settings *own = sk_optimiser_settings(kind);
    sk_prose(text,
             "PGPE (Sehnke and others 2010) samples the %d numbers of each genome in mirrored pairs about a "
             "centre, which starts at %s.",
             sk_samples_dimensions(kind),
             own->start ? "the `start_point` of the settings, in place of any founder"
                        : "the fittest founder");
    sk_prose(
        text,
        "The centre follows the gradient of ranked fitness by Adam, with a learning rate of %g and decay "
        "rates of %g and %g.",
        own->centre_rate, MOMENTUM, SQUARE_MOMENTUM);
    sk_prose(
        text,
        "Each number's standard deviation starts at %g and adapts with a learning rate of %g, by at most "
        "%g%% in a generation.",
        own->step_size, own->step_size_rate, 100 * MOST_CHANGE);
}

SK_OPTIMISER(pgpe) = {
    .help = "PGPE with Adam, for a brain of layers or a vector. In an odd population the first member is the "
            "centre",
    .migrant =
        "A migrant is played in the place of a sample, whose pair is left out of the gradient. If it beats "
        "every sample, the centre moves to it.",
    .settings = &(const sk_section){"The breeding `pgpe`", rows, SK_COUNT(rows)},
    .settings_size = sizeof(settings),
    .settle = settle,
    .describe = describe,
    .state_size = state_size,
    .found = found,
    .breed = breed};
