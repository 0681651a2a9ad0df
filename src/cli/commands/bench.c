#include "cli/bench_report.h"
#include "cli/options.h"
#include "cli/say.h"
#include "config/task.h"
#include "core/embedded.h"
#include "core/memory.h"
#include "core/text.h"
#include "library/request.h"

#include <string.h>

/* Unless told otherwise, a GPU gets as many islands as hold about this many creatures. */
enum { CREATURES_PER_GPU = 1 << 20, MOST_LISTED = 16 };

/* The files of configs/shapes. */
extern const sk_embedded sk_bench_shapes[];

typedef struct {
    int values[MOST_LISTED], count;
} numbers;

typedef struct {
    const sk_ranks *ranks;
    sk_words worlds, backends;
    sk_changes changes;
    const char *networks;
    numbers scales, threads;
    int islands, generations;
    double seconds;
    bool json, has_scales;
    cJSON *rows;
    sk_error *error;
} bench;

static numbers numbers_of(const char *flag, const char *text, sk_error *error) {
    numbers list = {{0}, 0};
    char *copy = sk_copy_text(text), *rest = copy;
    for (const char *word; (word = strsep(&rest, ","));) {
        uint64_t value;
        if (list.count < MOST_LISTED && sk_parse_whole(word, &value) && value && value <= 1000000)
            list.values[list.count++] = (int)value;
        else
            sk_fail(error, SK_BAD_INPUT, "%s is %s, but must be up to %d whole numbers from 1, like 1,10",
                    flag, text, MOST_LISTED);
    }
    free(copy);
    return list;
}

static double creatures_in(const sk_scenario *world, bool *grows) {
    double creatures = 0;
    for (const sk_kind *kind = world->kinds; kind < world->kinds + world->kind_count; kind++) {
        creatures += sk_kind_thinks(kind) ? sk_kind_slots(kind) : 0;
        *grows |= kind->brain == SK_BRAIN_NEAT;
    }
    return creatures;
}

/* Steps are those of all ranks, and each time is the slowest rank's. */
static sk_speed measure_on_all(const sk_speed_trial *trial, const sk_ranks *ranks) {
    const int first = sk_ranks_first(ranks, ranks->rank, trial->config->islands);
    sk_batch batch =
        sk_speed_start(trial, first, sk_ranks_first(ranks, ranks->rank + 1, trial->config->islands) - first);
    sk_ranks_most(ranks, &(double){0}, 1); /* so that all start together */
    sk_speed speed = sk_speed_measure(trial, &batch);
    sk_speed_end(&batch);
    const int64_t steps = speed.agent_steps;
    int64_t before;
    sk_ranks_sums(ranks, &steps, &before, &speed.agent_steps, 1);
    sk_ranks_most(ranks, &speed.seconds, 1);
    sk_ranks_most(ranks, speed.step_seconds, SK_STEP_COUNT);
    sk_ranks_most(ranks, speed.phase_seconds, SK_PHASE_COUNT);
    return speed;
}

static void measure(bench *b, const char *name, const sk_config *base, int scale, const sk_machine *machine) {
    bool grows = false;
    const double creatures = creatures_in(base->scenarios[0], &grows) * scale;
    if (!grows && b->networks && !strcmp(b->networks, "grown"))
        sk_warn("note: %s has no networks that grow", name);
    const double filling = machine->backend == SK_CUDA
                               ? CREATURES_PER_GPU / (creatures * base->scenarios[0]->worlds)
                           : scale == 1 ? machine->threads
                                        : 1;
    double each = b->islands ? b->islands : SK_MIN(SK_MAX((int)filling, 1), SK_MOST_ISLANDS / b->ranks->size);
    sk_ranks_most(b->ranks, &each, 1);
    cJSON *tree = sk_speed_scale(base, scale, (int)SK_MIN(each * b->ranks->size, INT32_MAX));
    sk_config *config = sk_config_read(tree, name, 1, 1, b->error);
    const sk_estimate need = config ? sk_estimate_make(config, 0, (int)each) : (sk_estimate){0};
    sk_machine_check_room(machine, &need, b->error);
    for (int grown = 0; grown <= grows && sk_ranks_agree(b->ranks, b->error) && config; grown++) {
        if (b->networks && grown != !strcmp(b->networks, "grown")) continue;
        const sk_speed_trial trial = {config,
                                      sk_machine_backend(machine),
                                      machine->backend == SK_CPU,
                                      machine->threads,
                                      grown,
                                      b->generations,
                                      b->seconds};
        const sk_speed speed = measure_on_all(&trial, b->ranks);
        cJSON *row = sk_bench_row(name, scale, creatures, &trial, machine, b->ranks->size, &speed);
        if (!b->json && !b->rows->child) sk_bench_print_header();
        if (!b->json) sk_bench_print(row);
        cJSON_AddItemToArray(b->rows, row);
        trial.backend->destroy(trial.backend);
    }
    sk_config_free(config);
    cJSON_Delete(tree);
}

/* Frees `tree`. A shape is made for its size, and so by default it is not scaled. */
static void measure_world(bench *b, const char *name, cJSON *tree, bool is_shape) {
    const int scales = is_shape && !b->has_scales ? 1 : b->scales.count;
    sk_config *base = tree ? sk_request_config(tree, name, &b->changes, 1, 1, b->error) : NULL;
    if (base) sk_config_check_world(base, name, "bench", b->error);
    for (int s = 0; base && s < scales; s++)
        for (int k = 0; k < SK_MAX(b->backends.count, 1); k++)
            for (int t = 0; t < SK_MAX(b->threads.count, 1) && !b->error->count; t++) {
                const sk_machine_options options = {b->backends.count ? b->backends.words[k] : NULL,
                                                    b->threads.values[t], NULL};
                sk_machine machine;
                if (!sk_machine_choose(&machine, b->ranks, options, b->error)) continue;
                if (!b->json && !b->rows->child)
                    sk_machine_announce(&machine, sk_say_messages, CREATURES_PER_GPU);
                measure(b, name, base, b->scales.values[s], &machine);
            }
    sk_config_free(base);
    cJSON_Delete(tree);
}

/* Measures the file named `wanted`, or with NULL every file that does not set `islands`, since those are
 * sized for a machine. False if no file was chosen. */
static bool measure_among(bench *b, const sk_embedded *files, const char *wanted) {
    bool found = false;
    for (const sk_embedded *file = files; file->name && !b->error->count; file++) {
        char *name = sk_format("%.*s", (int)strcspn(file->name, "."), file->name);
        cJSON *tree = sk_json_parse((const char *)file->bytes, file->size, file->name, b->error);
        const bool chosen = wanted ? !strcmp(wanted, name) : !sk_json_get(tree, "islands");
        if (chosen) measure_world(b, name, cJSON_Duplicate(tree, true), files == sk_bench_shapes);
        found |= chosen;
        cJSON_Delete(tree);
        free(name);
    }
    return found;
}

static bool measure_shipped(bench *b, const char *wanted) {
    const bool found = measure_among(b, sk_shipped_configs, wanted);
    return measure_among(b, sk_bench_shapes, wanted) || found;
}

static void measure_all(bench *b) {
    if (!b->worlds.count) measure_shipped(b, NULL);
    for (const char **name = b->worlds.words; name < b->worlds.words + b->worlds.count && !b->error->count;
         name++)
        if (!measure_shipped(b, *name))
            measure_world(b, *name, sk_request_load(b->ranks, *name, b->error), false);
    char *text = sk_json_print(b->rows);
    if (b->json && !b->error->count) sk_say("%.*s", (int)strlen(text) - 1, text);
    free(text);
}

static sk_status run(const sk_ranks *ranks, sk_arguments arguments, sk_error *error) {
    bench b = {.ranks = ranks, .seconds = 0.5, .rows = cJSON_CreateArray(), .error = error};
    const char *scales = NULL, *threads = NULL, *seconds = NULL;
    const sk_option options[] = {
        {"--world", NULL, "W",
         "A shipped config's name, a shape (duel, forager, wide-brains or large-ecology), or a config file; "
         "may be repeated. By default the shapes, and the shipped configs that do not fix their islands",
         .list = &b.worlds},
        {"--scale", NULL, "N,...", "Times the world's area and counts; by default 1,10, or 1 for a shape",
         .text = &scales},
        {"--networks", NULL, "N", "young or grown; by default both, where they can grow",
         .text = &b.networks},
        {"--backend", NULL, "B", "auto (the default), cpu, cuda or reference; may be repeated",
         .list = &b.backends},
        {"--threads", NULL, "N,...",
         "Threads per rank; by default OMP_NUM_THREADS, or its share of the cores", .text = &threads},
        {"--islands", NULL, "N",
         "Per rank. By default enough for a GPU, one per thread at scale 1, or else one",
         .whole = &b.islands},
        {"--seconds", NULL, "S", "Each row plays whole generations for at least this long; 0.5 by default",
         .text = &seconds},
        {"--generations", "-g", "N", "Or each plays exactly this many", .whole = &b.generations},
        {"--set", NULL, "KEY=VALUE", "Change a setting of each world, before it is scaled",
         .list = &b.changes.sets},
        {"--json", NULL, NULL, "Print JSON in place of the table", .flag = &b.json},
    };
    const sk_syntax syntax = {
        "bench [OPTION]...",
        "Measures agent-steps (thinks of living creatures) per second, and where the time goes.\n"
        "It evolves each world from generation 0, with no migration and no record.",
        options,
        SK_COUNT(options),
        NULL,
        0,
        0};
    if (sk_options_parse(&syntax, arguments, error)) {
        b.has_scales = scales;
        b.scales = numbers_of("--scale", scales ? scales : "1,10", error);
        if (threads) b.threads = numbers_of("--threads", threads, error);
        if (seconds && (!sk_parse_real(seconds, &b.seconds) || b.seconds < 0))
            sk_fail(error, SK_BAD_INPUT, "--seconds is %s, but must be a number, like 0.5", seconds);
        if (b.networks && strcmp(b.networks, "young") != 0 && strcmp(b.networks, "grown") != 0)
            sk_fail(error, SK_BAD_INPUT, "--networks is %s, but must be young or grown", b.networks);
        if (!error->count) measure_all(&b);
    }
    cJSON_Delete(b.rows);
    free(b.worlds.words);
    free(b.backends.words);
    free(b.changes.sets.words);
    return SK_OK;
}

const sk_command sk_command_bench = {"bench", "Measure speed, by world, size, backend and phase", true, run};
