#include "library/agreement.h"

#include "config/dotted.h"
#include "core/hash.h"
#include "mpi/meeting.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

bool sk_agreement_check_tree(const sk_ranks *ranks, const cJSON *own, sk_error *error) {
    if (ranks->size == 1) return true;
    char *text = sk_json_print(own);
    sk_buffer first = {0};
    sk_buffer_printf(&first, "%s", text);
    sk_ranks_share_buffer(ranks, &first);
    cJSON *theirs =
        strcmp(first.data, text) ? sk_json_parse(first.data, first.size, "rank 0's config", error) : NULL;
    if (theirs) compare_settings(theirs, own, ranks->rank, error);
    cJSON_Delete(theirs);
    free(text);
    sk_buffer_free(&first);
    return sk_ranks_agree(ranks, error);
}

bool sk_agreement_check_config(const sk_ranks *ranks, const sk_config *config, sk_error *error) {
    if (ranks->size == 1) return true;
    cJSON *own = sk_config_tree(config);
    cJSON_DeleteItemFromObjectCaseSensitive(own, "typed"); /* one config can be typed in many ways */
    const bool agreed = sk_agreement_check_tree(ranks, own, error);
    cJSON_Delete(own);
    return agreed;
}

bool sk_agreement_check_parent(const sk_ranks *ranks, const char *run_id, sk_error *error) {
    return check_text(ranks, "the run_id of the run to start from", run_id, error);
}

/* False for a file that cannot be opened, and for a pipe, which can be read only once. */
static bool hash_file(const char *path, double *hash) {
    struct stat found;
    FILE *file = !stat(path, &found) && S_ISREG(found.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    char block[1 << 14];
    uint64_t sum = 0;
    for (size_t got; (got = fread(block, 1, sizeof block, file));) sum = sk_hash_bytes(sum, block, got);
    fclose(file);
    *hash = (double)(sum & SK_EXACT_MASK);
    return true;
}

static bool check_file(const sk_ranks *ranks, const char *path, sk_error *error) {
    double own = 0;
    const bool has_it = hash_file(path, &own);
    double extremes[] = {has_it ? own : -INFINITY, has_it ? -own : -INFINITY};
    sk_ranks_most(ranks, extremes, SK_COUNT(extremes));
    if (extremes[0] <= -extremes[1]) return true;
    double holders[] = {has_it && own == extremes[0] ? ranks->rank : 0,
                        has_it && own == -extremes[1] ? ranks->rank : 0};
    sk_ranks_most(ranks, holders, SK_COUNT(holders));
    return sk_fail(error, SK_BAD_INPUT,
                   "%s has other contents on rank %.0f than on rank %.0f, and these ranks share their work; "
                   "give a path that names the same file on all of them",
                   path, SK_MIN(holders[0], holders[1]), SK_MAX(holders[0], holders[1]));
}

/* `checked` has the paths so far, since each of many islands may have a scenario that names the same file. */
static void check_once(const sk_ranks *ranks, const char *path, cJSON *checked, sk_error *error) {
    if (!path || sk_json_get(checked, path)) return;
    cJSON_AddNullToObject(checked, path);
    check_file(ranks, path, error);
}

bool sk_agreement_check_file(const sk_ranks *ranks, const char *path, sk_error *error) {
    if (ranks->size > 1) check_file(ranks, path, error);
    return !error->count;
}

bool sk_agreement_check_files(const sk_ranks *ranks, const sk_config *config, sk_error *error) {
    if (ranks->size == 1) return true;
    cJSON *checked = cJSON_CreateObject();
    for (int s = 0; s < config->scenario_count; s++)
        for (int k = 0; k < config->scenarios[s]->kind_count; k++) {
            const sk_kind *kind = &config->scenarios[s]->kinds[k];
            check_once(ranks, kind->founders, checked, error);
            for (int p = 0; p < kind->part_count; p++) check_once(ranks, kind->parts[p].file, checked, error);
        }
    cJSON_Delete(checked);
    return !error->count;
}
