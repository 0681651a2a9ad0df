#include "cli/forecast_report.h"
#include "cli/options.h"
#include "cli/say.h"
#include "config/dotted.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/folder.h"
#include "io/lock.h"
#include "library/request.h"

typedef struct {
    const char *file, *output, *steps;
    sk_words sets;
    bool quiet;
} command_options;

static sk_fc_model *load(const sk_ranks *ranks, const command_options *given, sk_error *error) {
    cJSON *tree = sk_request_load(ranks, given->file, error);
    if (!tree) return NULL;
    for (int i = 0; i < given->sets.count && cJSON_IsObject(tree); i++)
        sk_dotted_assign(tree, given->sets.words[i], error);
    if (given->steps && cJSON_IsObject(tree)) {
        char *assignment = sk_format("steps=%s", given->steps);
        sk_dotted_assign(tree, assignment, error);
        free(assignment);
    }
    return sk_fc_model_read(tree, given->file, error);
}

static bool check_memory(const sk_ranks *ranks, const sk_fc_model *model, sk_error *error) {
    /* Rank 0 has the most patches, and a growing buffer may take twice its contents. */
    const double need = 2 * sk_fc_record_bytes(model) * sk_ranks_first(ranks, 1, model->patch_count);
    const double memory = sk_memory_at_hand(sk_node_find(ranks).size);
    if (need > memory)
        sk_fail(error, SK_BAD_INPUT,
                "this forecast's record needs about %s of memory per rank, but %s is at hand; raise "
                "log_interval, or use fewer steps or more nodes",
                sk_word_bytes(need).text, sk_word_bytes(memory).text);
    return sk_ranks_agree(ranks, error);
}

static bool check_unused(const char *folder, sk_error *error) {
    return !sk_folder_holds_run(folder) ||
           sk_fail(error, SK_BAD_INPUT, "%s already holds a forecast or a run; give another --output",
                   folder);
}

/* Returns the folder's lock, or NULL. */
static sk_lock *claim_folder(const sk_fc_model *model, const char *output, sk_path *folder, sk_error *error) {
    if (output) *folder = sk_path_in("", output);
    if (!(output ? check_unused(output, error) && sk_folder_make(output, error)
                 : sk_folder_make_dated(&(sk_config){.output_dir = model->output_dir}, folder, error)))
        return NULL;
    sk_lock *lock = sk_lock_take(folder->text, error);
    if (lock && check_unused(folder->text, error)) /* another may have just finished there */
        sk_folder_drop_temporaries(folder->text);
    return lock;
}

static void perform(const sk_ranks *ranks, const sk_fc_model *model, const char *folder, bool quiet,
                    sk_error *error) {
    sk_buffer rows[SK_FC_TABLE_COUNT] = {0}, report = {0};
    double imbalance = 0;
    for (int p = sk_ranks_first(ranks, ranks->rank, model->patch_count);
         p < sk_ranks_first(ranks, ranks->rank + 1, model->patch_count); p++) {
        sk_fc_forecast forecast = sk_fc_forecast_make(model, p, rows);
        if (!quiet) sk_fc_report(&forecast, &report);
        imbalance = SK_MAX(imbalance, forecast.imbalance);
        sk_fc_forecast_free(&forecast);
    }
    sk_ranks_most(ranks, &imbalance, 1);
    sk_ranks_gather(ranks, &report);
    const bool written = sk_fc_record_write(ranks, folder, model, rows, error);
    if (imbalance > SK_FC_MOST_IMBALANCE)
        sk_fail(error, SK_FAILED,
                "the energy check failed: a step is out by %.1e of its flow; do not trust %s", imbalance,
                folder);
    else if (written && !quiet)
        sk_say("%senergy balances in every step, to %.1e of its flow\nwrote %s", sk_buffer_text(&report),
               imbalance, sk_path_in(folder, "run.h5").text);
    for (int t = 0; t < SK_FC_TABLE_COUNT; t++) sk_buffer_free(&rows[t]);
    sk_buffer_free(&report);
}

static sk_status forecast(const sk_ranks *ranks, sk_arguments arguments, sk_error *error) {
    command_options given = {0};
    const sk_option options[] = {
        {"--output", NULL, "DIR", "The forecast's folder; by default a dated one in output_dir",
         .text = &given.output},
        {"--steps", NULL, "N", "Months to forecast", .text = &given.steps},
        {"--set", NULL, "KEY=VALUE", "Change the model, like species.grazer.radius=0.02",
         .list = &given.sets},
        {"--quiet", "-q", NULL, "Print only warnings and errors", .flag = &given.quiet},
    };
    const sk_syntax syntax = {
        "forecast MODEL.json [OPTION]...",
        "Predicts a food web's populations and evolution from formulas, without simulating individuals.\n"
        "Prints the final populations, each hunt's stages and what limits each species, and records\n"
        "every step in run.h5. Under mpirun the patches are spread over the ranks.",
        options,
        SK_COUNT(options),
        &given.file,
        1,
        1};
    sk_fc_model *model = sk_options_parse(&syntax, arguments, error) ? load(ranks, &given, error) : NULL;
    if (model && !error->count && check_memory(ranks, model, error)) {
        sk_path folder = {0};
        sk_lock *lock = ranks->rank ? NULL : claim_folder(model, given.output, &folder, error);
        sk_ranks_share(ranks, &folder, sizeof folder);
        if (sk_ranks_agree(ranks, error)) perform(ranks, model, folder.text, given.quiet, error);
        sk_lock_release(lock);
    }
    sk_fc_model_free(model);
    free(given.sets.words);
    return SK_OK;
}

const sk_command sk_command_forecast = {"forecast", "Predict a food web's populations from formulas", true,
                                        forecast};
