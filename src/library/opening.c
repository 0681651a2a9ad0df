/* skerry.h: opening a simulation, on the ranks that the caller means. */
#include "library/agreement.h"
#include "library/simulation.h"

#include <string.h>

bool sk_options_read(const skerry_options *given, skerry_options *options, sk_error *error) {
    *options = (skerry_options){0};
    if (!given || given->size != sizeof *given)
        return sk_fail(error, SK_BAD_INPUT,
                       "the options' size must be sizeof(skerry_options), which is %zu here; build the "
                       "program against this library's skerry.h",
                       sizeof *given);
    *options = *given;
    if (options->flags >= 2 * SKERRY_ALONE)
        sk_fail(error, SK_BAD_INPUT, "the options have a flag that this version does not know");
    if (options->threads < 0)
        sk_fail(error, SK_BAD_INPUT, "threads is %d, but cannot be negative", options->threads);
    if (options->flags & (SKERRY_RESUME | SKERRY_RESUME_IF_EXISTS) && !options->output)
        sk_fail(error, SK_BAD_INPUT, "to resume a run, give its folder as the output");
    if (options->flags & SKERRY_RESUME && options->from)
        sk_fail(error, SK_BAD_INPUT, "a run is either resumed or started from another, not both");
    if (options->flags & SKERRY_ALONE && options->comm)
        sk_fail(error, SK_BAD_INPUT, "a simulation is either alone or on a communicator, not both");
    return !error->count;
}

static const sk_ranks *ranks_meant(const skerry_options *options, sk_error *error) {
    if (options->comm) return sk_ranks_of(options->comm, error);
    const sk_ranks *ranks = options->flags & SKERRY_ALONE ? &sk_lone_rank : sk_ranks_join(true);
    return sk_ranks_check_caller(ranks, error) ? ranks : NULL;
}

static bool is_json(const char *config) {
    return config && config[strspn(config, " \t\r\n")] == '{' && !sk_file_exists(config);
}

typedef struct {
    const skerry_options *options;
    sk_run *run;
} opening;

static void open_run(void *argument, sk_error *error) {
    opening *o = argument;
    sk_request request = {0};
    const sk_ranks *ranks =
        sk_options_read(o->options, &request.options, error) ? ranks_meant(&request.options, error) : NULL;
    const char *config = request.file = request.options.config;
    if (!ranks || !sk_agreement_check_options(ranks, &request.options,
                                              is_json(config) ? "given in full" : config, error))
        return;
    const sk_node_place place = sk_node_find_in_job(ranks);
    cJSON *tree = NULL;
    if (is_json(config))
        tree = sk_json_parse(config, strlen(config), request.file = "the config", error);
    else if (config)
        tree = sk_request_load(ranks, config, error);
    request.tree = tree;
    request.place = &place;
    if (sk_ranks_agree(ranks, error)) o->run = sk_run_open(ranks, &request, error);
    cJSON_Delete(tree);
}

skerry_status skerry_open(const skerry_options *options, skerry_simulation **simulation) {
    opening o = {options, NULL};
    const skerry_status status = sk_call_exclusive(open_run, &o);
    *simulation = o.run;
    return status;
}
