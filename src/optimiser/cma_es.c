/* CMA-ES, with the active update and the constants of Hansen's tutorial (arXiv 1604.00772). A Cholesky factor
 * stands for the root of the covariance (Krause and others 2016). The diagonal form is Ros and Hansen's
 * (2008).
 *
 * Steps are read back from the members' weights, so that a migrant is a sample like any other once its step
 * has been shortened (Hansen 2011). Every sum is taken in a fixed order. */
#include "core/wide.h"
#include "evolve/weights.h"
#include "optimiser/samples.h"

enum { FULL, DIAGONAL, USUALLY_FULL = 256, MOST_FULL = 4096 };

typedef struct {
    const cJSON *start;
    double step_size;
    int covariance, patience;
    bool restarts;
} settings;

/* clang-format off */
static const sk_setting rows[] = {
    SK_SAMPLING_SETTINGS(settings, "0.5", 1e-9),
    {SK_KEY(settings, covariance), SK_CHOICE, NULL, 0, 0, 0, "A full matrix, whose cost grows with the square of the number of weights; or only its diagonal, whose cost is linear. By default `full` up to 256 weights", SK_CHOICES("full", "diagonal")},
    {SK_KEY(settings, restarts), SK_BOOL, "true", 0, 0, 0, "Whether a search that has converged begins again, from `start_point` or else from a new founder's weights", NULL},
    {SK_KEY(settings, patience), SK_INT, "0", 0, SK_BIG, 0, "A search also begins again after this many generations without a new best fitness; 0 means never", NULL},
};
/* clang-format on */

/* The saved state. The arrays of a `search` follow. */
typedef struct {
    double sigma;     /* 0 until the search begins */
    double path_fill; /* the share of its stationary variance that the step-size path has reached */
    double best;
    int64_t generations, improved; /* since the search began; and the last in which `best` rose */
    double arrays[];
} state;

/* A full matrix is held as the rows of its upper triangle, and a diagonal one as a vector. */
typedef struct {
    const sk_breeder *breeder;
    const settings *settings;
    state *is;
    int n;
    bool full;
    double *mean, *step_path, *shape_path; /* (n) */
    double *covariance, *root;             /* covariance = transpose(root) * root */
} search;

static size_t matrix_size(const sk_kind *kind) {
    const size_t n = (size_t)sk_samples_dimensions(kind);
    return ((const settings *)sk_optimiser_settings(kind))->covariance == FULL ? n * (n + 1) / 2 : n;
}

static size_t state_size(const sk_kind *kind) {
    return sizeof(state) + (3 * (size_t)sk_samples_dimensions(kind) + 2 * matrix_size(kind)) * sizeof(double);
}

static search search_of(const sk_breeder *b) {
    search s = {.breeder = b, .settings = b->settings, .is = b->state, .n = sk_samples_dimensions(b->kind)};
    s.full = s.settings->covariance == FULL;
    s.mean = s.is->arrays;
    s.step_path = s.mean + s.n;
    s.shape_path = s.step_path + s.n;
    s.covariance = s.shape_path + s.n;
    s.root = s.covariance + matrix_size(b->kind);
    return s;
}

/* Where row i starts, at the diagonal. */
static ptrdiff_t row(const search *s, ptrdiff_t i) {
    return s->full ? i * s->n - i * (i - 1) / 2 : i;
}

SK_WIDE(add_scaled, (double *to, double scale, const double *from, int count), (to, scale, from, count)) {
#pragma omp simd
    for (int i = 0; i < count; i++) to[i] += scale * from[i];
}

static void scale(double *values, double by, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] *= by;
}

static double length(const double *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += values[i] * values[i];
    return sqrt(sum);
}

/* Turns a step into the standard normal numbers that would give it. */
static void whiten(const search *s, double *step) {
    for (int i = 0; i < s->n; i++) {
        step[i] /= s->root[row(s, i)];
        if (s->full) add_scaled(step + i + 1, -step[i], s->root + row(s, i) + 1, s->n - i - 1);
    }
}

static void add_square(const search *s, double weight, const double *step) {
    if (s->full)
        for (int i = 0; i < s->n; i++)
            add_scaled(s->covariance + row(s, i), weight * step[i], step + i, s->n - i);
    else
        for (int i = 0; i < s->n; i++) s->covariance[i] += weight * step[i] * step[i];
}

static double widest(const search *s) {
    double most = 0;
    for (int i = 0; i < s->n; i++) most = SK_MAX(most, s->covariance[row(s, i)]);
    return sqrt(most);
}

/* False if the covariance is too near to singular. */
static bool factor(const search *s) {
    const double least = 1e-8 * widest(s);
    memcpy(s->root, s->covariance, (size_t)row(s, s->n) * sizeof *s->root);
    for (int i = 0; i < s->n; i++) {
        double *own = s->root + row(s, i);
        if (!(*own > least * least)) return false;
        *own = sqrt(*own);
        for (int j = 1; s->full && j < s->n - i; j++) own[j] /= *own;
        for (int j = 1; s->full && j < s->n - i; j++)
            add_scaled(s->root + row(s, i + j), -own[j], own + j, s->n - i - j);
    }
    return true;
}

/* Resets the paths and the covariance, and keeps only the mean. */
static void forget(const search *s, double sigma) {
    memset(s->step_path, 0, (size_t)(s->root + row(s, s->n) - s->step_path) * sizeof(double));
    for (int i = 0; i < s->n; i++) s->covariance[row(s, i)] = s->root[row(s, i)] = 1;
    s->is->sigma = sigma;
    s->is->path_fill = 0;
    s->is->generations = s->is->improved = 0;
}

/* Starts the search from `start_point`, or else from `point`, or where that is NULL from random weights. */
static void begin(const search *s, const float *point) {
    const sk_kind *kind = s->breeder->kind;
    float *start = SK_NEW(float, s->n);
    sk_rng rng = sk_sample_rng(s->breeder, SK_NONE);
    if (s->settings->start) sk_samples_read_start(kind, s->settings->start, start);
    for (int i = 0; i < s->n; i++)
        s->mean[i] = s->settings->start ? start[i]
                     : point            ? point[i]
                                        : sk_rng_within(&rng, kind->neat.initial_weight_range);
    free(start);
    forget(s, s->settings->step_size);
}

static void sample(const search *s) {
    const sk_population *population = s->breeder->population;
    const int threads = sk_breeder_threads(s->breeder);
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int member = 0; member < population->count; member++) {
        float *point = sk_sample_point(s->breeder->kind, &population->members[member]);
        double *step = SK_NEW(double, s->n);
        sk_rng rng = sk_sample_rng(s->breeder, member);
        sk_weights_draw_normal(point, s->n, &rng);
        if (s->full)
            for (int i = 0; i < s->n; i++) add_scaled(step + i, point[i], s->root + row(s, i), s->n - i);
        else
            for (int i = 0; i < s->n; i++) step[i] = point[i] * s->root[i];
        for (int i = 0; i < s->n; i++)
            point[i] = sk_clamp((float)(s->mean[i] + s->is->sigma * step[i]), SK_MOST_WEIGHT);
        free(step);
    }
}

/* In the tutorial's names. */
typedef struct {
    double *weights; /* (members), by rank; owned */
    double mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu;
} rates;

static rates rates_of(const search *s) {
    const int count = s->breeder->population->count;
    const double n = s->n, faster = s->full ? 1 : (n + 2) / 3;
    rates r = {.weights = SK_NEW(double, count)};
    double sums[2] = {0}, squares[2] = {0}; /* of the better half, and of the worse */
    for (int i = 0; i < count; i++) {
        const double weight = r.weights[i] = sk_log((float)(count + 1) / (float)(2 * i + 2));
        sums[weight < 0] += fabs(weight);
        squares[weight < 0] += weight * weight;
    }
    const double mu = r.mu_eff = sums[0] * sums[0] / squares[0], mu_worse = sums[1] * sums[1] / squares[1];
    r.c_sigma = (mu + 2) / (n + mu + 3);
    r.d_sigma = 1 + 2 * SK_MAX(sqrt(SK_MAX(mu - 1, 0) / (n + 1)) - 1, 0) + r.c_sigma;
    r.c_c = (4 + mu / n) / (n + 4 + 2 * mu / n);
    r.c_1 = faster * 2 / ((n + 1.3) * (n + 1.3) + mu);
    r.c_mu = SK_MIN(1 - r.c_1, faster * 2 * (0.25 + mu + 1 / mu - 2) / ((n + 2) * (n + 2) + mu));
    const double worse =
        SK_MIN(SK_MIN(1 + r.c_1 / r.c_mu, 1 + 2 * mu_worse / (mu + 2)), (1 - r.c_1 - r.c_mu) / (n * r.c_mu));
    for (int i = 0; i < count; i++) r.weights[i] *= r.weights[i] < 0 ? worse / sums[1] : 1 / sums[0];
    return r;
}

/* A member's step, and the same whitened, each (n). Returns the length of the latter. The bound for a member
 * that was sampled here is met only where rounding or learning has moved its weights. */
static double step_of(const search *s, const sk_individual *member, double *step, double *white) {
    const float *point = sk_sample_point(s->breeder->kind, member);
    for (int i = 0; i < s->n; i++) white[i] = step[i] = (point[i] - s->mean[i]) / s->is->sigma;
    whiten(s, white);
    const double found = length(white, s->n),
                 most = sqrt(s->n) + (member->birth == SK_MIGRANT ? 2. * s->n / (s->n + 2) : 6);
    if (found <= most) return found;
    scale(step, most / found, (size_t)s->n);
    scale(white, most / found, (size_t)s->n);
    return most;
}

/* Adds the members' steps to the covariance, and their weighted means to `move` and `white_move`. */
static void recombine(const search *s, rates *r, double *move, double *white_move) {
    const sk_population *population = s->breeder->population;
    double *step = SK_NEW(double, 2 * (size_t)s->n), *white = step + s->n, total = 0;
    for (int rank = 0; rank < population->count; rank++) { /* a poor migrant says nothing about this place */
        if (r->weights[rank] < 0 && sk_population_nth_best(population, rank)->birth == SK_MIGRANT)
            r->weights[rank] = 0;
        total += r->weights[rank];
    }
    scale(s->covariance, SK_MAX(1 - r->c_1 - r->c_mu * total, 0), (size_t)row(s, s->n));
    for (int rank = 0; rank < population->count; rank++) {
        const double weight = r->weights[rank],
                     size = step_of(s, sk_population_nth_best(population, rank), step, white);
        if (weight > 0) add_scaled(move, weight, step, s->n), add_scaled(white_move, weight, white, s->n);
        if (size > 1e-9) add_square(s, r->c_mu * weight * (weight < 0 ? s->n / (size * size) : 1), step);
    }
    free(step);
}

static void learn(const search *s) {
    rates r = rates_of(s);
    state *is = s->is;
    const double n = s->n, usual_length = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    double *move = SK_NEW(double, 2 * (size_t)s->n), *white_move = move + s->n;
    recombine(s, &r, move, white_move);
    add_scaled(s->mean, is->sigma, move, s->n);

    scale(s->step_path, 1 - r.c_sigma, (size_t)s->n);
    add_scaled(s->step_path, sqrt(r.c_sigma * (2 - r.c_sigma) * r.mu_eff), white_move, s->n);
    is->path_fill += (1 - is->path_fill) * r.c_sigma * (2 - r.c_sigma);
    const double progress = length(s->step_path, s->n) / usual_length;
    is->sigma *= sk_exp((float)SK_MIN(r.c_sigma / r.d_sigma * (progress - 1), 1));

    scale(s->shape_path, 1 - r.c_c, (size_t)s->n);
    if (progress < (1.4 + 2 / (n + 1)) * sqrt(is->path_fill)) /* else the step size is still growing fast */
        add_scaled(s->shape_path, sqrt(r.c_c * (2 - r.c_c) * r.mu_eff), move, s->n);
    add_square(s, r.c_1, s->shape_path);
    free(move);
    free(r.weights);

    const double best = sk_population_nth_best(s->breeder->population, 0)->fitness;
    if (!is->generations++ || best > is->best) is->best = best, is->improved = is->generations;
    const int gap = s->full ? 1 + (int)(0.1 / (n * (r.c_1 + r.c_mu))) : 1; /* keeps the cost quadratic */
    if (is->generations % gap == 0 && !factor(s)) forget(s, is->sigma * widest(s));
}

/* The deviation below which the weights, as floats, can hardly differ. */
static double finest(const search *s) {
    double largest = 0;
    for (int i = 0; i < s->n; i++) largest = SK_MAX(largest, fabs(s->mean[i]));
    return 0x1p-24 * largest + 1e-12 * s->settings->step_size;
}

/* Equal fitness alone is no sign of convergence: all members may have failed, or all may be perfect. */
static bool has_converged(const search *s, double deviation) {
    const sk_population *population = s->breeder->population;
    return deviation < finest(s) || (deviation < 1e-3 * s->settings->step_size &&
                                     sk_population_nth_best(population, 0)->fitness ==
                                         sk_population_nth_best(population, population->count - 1)->fitness);
}

static void restart_or_bound(const search *s) {
    const double width = widest(s), deviation = s->is->sigma * width;
    const int patience = s->settings->patience;
    if (s->settings->restarts &&
        (has_converged(s, deviation) || (patience && s->is->generations - s->is->improved >= patience)))
        begin(s, NULL);
    else if (width < 1e-50 || width > 1e50) /* the two factors of the deviation have drifted apart */
        forget(s, SK_MAX(deviation, finest(s)));
    else if (deviation < finest(s) || deviation > SK_MOST_WEIGHT)
        s->is->sigma = SK_MIN(SK_MAX(deviation, finest(s)), SK_MOST_WEIGHT) / width;
}

static void found(const sk_breeder *b) {
    const search s = search_of(b);
    if (!s.settings->start) return;
    begin(&s, NULL);
    sample(&s);
}

static void breed(const sk_breeder *b) {
    const search s = search_of(b);
    if (s.is->sigma > 0) {
        learn(&s);
        restart_or_bound(&s);
    } else {
        begin(&s, sk_sample_point(b->kind, sk_population_nth_best(b->population, 0)));
    }
    sk_samples_renew(b);
    sample(&s);
}

static void settle(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, sk_kind *kind) {
    (void)scenario;
    settings *own = sk_optimiser_settings(kind);
    const int n = sk_samples_dimensions(kind);
    sk_samples_check(reading, item, kind, own->start, 4);
    if (!sk_json_get(item, "covariance")) own->covariance = n <= USUALLY_FULL ? FULL : DIAGONAL;
    if (own->covariance == FULL && n > MOST_FULL)
        sk_reading_fail(reading, item,
                        "covariance is full, which takes at most %d weights, not %d; use diagonal", MOST_FULL,
                        n);
    if (own->patience && !own->restarts) sk_reading_fail(reading, item, "patience goes only with restarts");
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    const settings *own = sk_optimiser_settings(kind);
    sk_prose(text,
             "CMA-ES, with the active update and the constants of Hansen's tutorial (2016), samples the %d "
             "numbers of each genome from a normal distribution with a %s covariance matrix.",
             sk_samples_dimensions(kind), own->covariance == FULL ? "full" : "diagonal");
    sk_prose(text, "The search starts from %s with a step size of %g, and %s when it has converged.",
             own->start ? "the `start_point` of the settings, in place of any founder,"
                        : "the fittest founder",
             own->step_size, own->restarts ? "restarts" : "does not restart");
    if (own->patience)
        sk_prose(text, "It restarts after %s without a new best.",
                 sk_counted(own->patience, "generation").text);
}

SK_OPTIMISER(cma_es) = {
    .help = "CMA-ES, for a brain of layers or a vector",
    .migrant = "A migrant is played in the place of a sample. If it ranks in the better half, it pulls the "
               "distribution toward itself, by no more than a distant sample would.",
    .settings = &(const sk_section){"The breeding `cma_es`", rows, SK_COUNT(rows)},
    .settings_size = sizeof(settings),
    .settle = settle,
    .describe = describe,
    .state_size = state_size,
    .found = found,
    .breed = breed};
