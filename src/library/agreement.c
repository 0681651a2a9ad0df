#include "library/agreement.h"

#include "config/dotted.h"
#include "mpi/meeting.h"

#include <stdlib.h>
#include <string.h>

/* NULL stands for a value that is not given. */
static bool compare(const char *name, const char *first, const char *own, int rank, sk_error *error) {
    if (first && own ? !strcmp(first, own) : first == own) return true;
    return sk_fail(error, SK_BAD_INPUT,
                   "%s is %s on rank 0 but %s on rank %d, and these ranks share one run; for a run on each "
                   "rank, give it a communicator of its own, or set SKERRY_MPI=0",
                   name, first ? first : "not given", own ? own : "not given", rank);
}

static bool check_text(const sk_ranks *ranks, const char *name, const char *own, sk_error *error) {
    sk_buffer first = {0};
    if (own) sk_buffer_put(&first, own, strlen(own) + 1);
    sk_ranks_share_buffer(ranks, &first);
    compare(name, first.size ? first.data : NULL, own, ranks->rank, error);
    sk_buffer_free(&first);
    return sk_ranks_agree(ranks, error);
}

bool sk_agreement_check_options(const sk_ranks *ranks, const skerry_options *options, const char *config,
                                sk_error *error) {
    const unsigned flags = options->flags;
    const char *resume = flags & SKERRY_RESUME             ? "needed"
                         : flags & SKERRY_RESUME_IF_EXISTS ? "allowed"
                                                           : NULL;
    return sk_ranks_meet(ranks, 0, "opens a simulation", error) &&
           check_text(ranks, "the config", config, error) &&
           check_text(ranks, "the output", options->output, error) &&
           check_text(ranks, "the run to start from", options->from, error) &&
           check_text(ranks, "a resume", resume, error) &&
           check_text(ranks, "SKERRY_DATED_OUTPUT", flags & SKERRY_DATED_OUTPUT ? "set" : NULL, error) &&
           check_text(ranks, "SKERRY_EVERY_GENERATION", flags & SKERRY_EVERY_GENERATION ? "set" : NULL,
                      error);
}

static void compare_settings(const cJSON *first, const cJSON *own, int rank, sk_error *error) {
    cJSON *sides[] = {sk_dotted_flatten(first), sk_dotted_flatten(own)};
    for (int side = 0; side < SK_COUNT(sides); side++)
        for (const cJSON *item = sides[side]->child; item && !error->count; item = item->next)
            compare(item->string, cJSON_GetStringValue(sk_json_get(sides[0], item->string)),
                    cJSON_GetStringValue(sk_json_get(sides[1], item->string)), rank, error);
    for (int side = 0; side < SK_COUNT(sides); side++) cJSON_Delete(sides[side]);
}

bool sk_agreement_check_config(const sk_ranks *ranks, const sk_config *config, sk_error *error) {
    if (ranks->size == 1) return true;
    cJSON *own = sk_config_tree(config);
    cJSON_DeleteItemFromObjectCaseSensitive(own, "typed"); /* one config can be typed in many ways */
    char *text = sk_json_print(own);
    sk_buffer first = {0};
    sk_buffer_printf(&first, "%s", text);
    sk_ranks_share_buffer(ranks, &first);
    cJSON *theirs =
        strcmp(first.data, text) ? sk_json_parse(first.data, first.size, "rank 0's config", error) : NULL;
    if (theirs) compare_settings(theirs, own, ranks->rank, error);
    cJSON_Delete(theirs);
    cJSON_Delete(own);
    free(text);
    sk_buffer_free(&first);
    return sk_ranks_agree(ranks, error);
}
