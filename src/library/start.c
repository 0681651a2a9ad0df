/* Sets a launch up: its config, its machine, its islands and its folder. Nothing is written until all
 * of the input has been found good. */
#include "config/measures.h"
#include "config/migrate.h"
#include "config/scenario.h"
#include "config/task.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/checkpoint.h"
#include "io/checksum.h"
#include "io/folder.h"
#include "io/founders.h"
#include "io/replay.h"
#include "library/agreement.h"
#include "library/copy.h"
#include "library/estimate.h"
#include "library/interventions.h"
#include "library/launch.h"
#include "library/mend.h"
#include "library/simulation.h"

#include <inttypes.h>
#include <strings.h>

/* The state that a launch takes up. With no config in its metadata, the islands are founded. */
typedef struct {
    sk_path path; /* a checkpoint, or with `replayed` a record */
    sk_metadata metadata;
    int generation;
    bool replayed;
} origin;

static bool ask_rank_0(const sk_run *run, bool (*question)(const char *), const char *path) {
    bool answer = !run->ranks->rank && question(path);
    sk_ranks_share(run->ranks, &answer, sizeof answer);
    return answer;
}

static bool find_checkpoint(const sk_run *run, const char *folder, bool mend, origin *from, sk_error *error) {
    char *note;
    bool found = sk_checkpoint_find(run->ranks, folder, mend, &from->metadata, &from->path, &note, error);
    if (note) sk_warning(sk_run_messages(run), "%s", note);
    free(note);
    from->generation = from->metadata.end_generation;
    return found;
}

static sk_changes changes_of(const sk_request *request) {
    sk_changes changes = {.sets.words = (const char **)request->options.settings};
    while (changes.sets.words && changes.sets.words[changes.sets.count]) changes.sets.count++;
    return changes;
}

/* The request's config, or else `tree`, with the changes, and with the earlier run's islands and seed
 * where it names none. */
static sk_config *config_after(const sk_run *run, const sk_config *earlier, const cJSON *tree,
                               const char *file, sk_error *error) {
    const sk_request *request = run->request;
    const sk_changes changes = changes_of(request);
    cJSON *own = sk_config_tree(earlier);
    sk_config *config = sk_request_config(request->tree ? request->tree
                                          : tree        ? tree
                                                        : own,
                                          request->tree ? request->file : file, &changes, earlier->islands,
                                          earlier->seed, error);
    cJSON_Delete(own);
    return config;
}

static bool plan_fresh(sk_run *run, sk_error *error) {
    uint64_t seed = sk_entropy() % SK_EXACT_MASK + 1; /* any program's doubles can hold it */
    sk_ranks_share(run->ranks, &seed, sizeof seed);
    const sk_request *request = run->request;
    if (!request->tree) return sk_fail(error, SK_BAD_INPUT, "a new run needs a config");
    const sk_changes changes = changes_of(request);
    sk_config *config =
        sk_request_config(request->tree, request->file, &changes, run->ranks->size, seed, error);
    if (config) run->metadata = sk_metadata_new(config, 0);
    return config;
}

/* A run killed before its first checkpoint has only its config, and starts again. */
static bool find_resumable(sk_run *run, const cJSON *saved, const char *file, origin *from, sk_error *error) {
    const char *folder = run->folder.text;
    if (ask_rank_0(run, sk_folder_has_checkpoint, folder)) {
        if (!find_checkpoint(run, folder, true, from, error)) return false;
        run->metadata = from->metadata;
        from->metadata = (sk_metadata){0};
        run->recording.checkpoint = from->generation;
        return sk_metadata_check_results(&run->metadata, folder, error);
    }
    if (ask_rank_0(run, sk_file_exists, sk_path_in(folder, "run.h5").text))
        return sk_fail(error, SK_BAD_INPUT,
                       "%s has no checkpoint; --from %s starts a new run where its record ends", folder,
                       folder);
    sk_config *config = saved ? sk_config_read(saved, file, 1, 0, error) : NULL;
    run->metadata = sk_metadata_new(config, 0);
    return (config && config->seed) || sk_fail(error, SK_BAD_INPUT, "%s holds no run to resume", folder);
}

/* The measures that a function gave joined the run's config, and the caller's config need not list them. This
 * adds them, and takes ownership of `config`. */
static sk_config *with_earlier_measures(sk_config *config, const sk_config *earlier, sk_error *error) {
    const sk_scenario *was = earlier->scenarios[0];
    if (!config || was->task != SK_TASK_FUNCTION || sk_scenario_misfit(was, config->scenarios[0]))
        return config;
    sk_buffer names = {0};
    for (int k = 0; k < was->kind_count; k++)
        for (int m = 0; m < was->kinds[k].measure_count; m++)
            sk_measure_list_put(&names, k, was->kinds[k].measures[m].name);
    sk_config *whole = sk_config_with_measures(config, &names, error);
    sk_buffer_free(&names);
    sk_config_free(config);
    return whole;
}

static bool plan_resumed(sk_run *run, origin *from, sk_error *error) {
    const char *folder = run->folder.text;
    const sk_path file = sk_path_in(folder, "config.json");
    if (!run->ranks->rank) run->recording.lock = sk_lock_take(folder, error);
    if (!sk_ranks_agree(run->ranks, error)) return false;
    cJSON *saved =
        ask_rank_0(run, sk_file_exists, file.text) ? sk_request_load(run->ranks, file.text, error) : NULL;
    if (error->count && ask_rank_0(run, sk_folder_has_checkpoint, folder))
        sk_fail(error, SK_BAD_INPUT,
                "the record and its checkpoints hold the config too: delete %s, and a resume writes it again",
                file.text);
    sk_config *config = NULL;
    if (!error->count && find_resumable(run, saved, file.text, from, error) && run->metadata.config)
        config = with_earlier_measures(config_after(run, run->metadata.config, saved, file.text, error),
                                       run->metadata.config, error);
    cJSON_Delete(saved);
    char *change = config ? sk_config_first_change(run->metadata.config, config) : NULL;
    if (change)
        sk_fail(error, SK_BAD_INPUT,
                "a resume cannot change %s, since that changes results; --from %s starts a new run from its "
                "state",
                change, folder);
    free(change);
    if (config && config->log_lives != run->metadata.config->log_lives)
        sk_fail(error, SK_BAD_INPUT,
                "a resume cannot change log_lives, since a record keeps its lives in one way; --from %s "
                "starts a new run from its state",
                folder);
    if (error->count && run->request->tree && run->metadata.config &&
        run->metadata.config->scenarios[0]->format < SK_EXPANDED_FORMAT &&
        sk_config_format(run->request->tree) >= SK_EXPANDED_FORMAT)
        sk_fail(error, SK_BAD_INPUT, "%s " SK_OLD_DEFAULTS_HINT " %s", folder, run->request->file);
    if (!config) return false;
    sk_config_free(run->metadata.config);
    run->metadata.config = config;
    if (config->max_generations && config->max_generations < from->generation)
        sk_fail(error, SK_BAD_INPUT,
                "%s already has %d generations, more than the %d asked for; --generations is the total",
                folder, from->generation, config->max_generations);
    return !error->count;
}

/* Splits DIR@GENERATION. The generation is SK_NONE where there is none. */
static sk_path split_origin(const char *text, int *generation) {
    sk_path path = sk_path_in("", text);
    char *at = strrchr(path.text, '@');
    uint64_t whole;
    *generation = SK_NONE;
    if (at && !sk_file_exists(text) && sk_parse_whole(at + 1, &whole) && whole <= INT32_MAX) {
        *at = '\0';
        *generation = (int)whole;
    }
    return path;
}

static bool find_in_record(const sk_run *run, const char *folder, origin *from, sk_error *error) {
    sk_reader reader;
    from->replayed = true;
    if (sk_reader_open_run(&reader, folder, error)) sk_metadata_read(&from->metadata, &reader);
    from->path = reader.path;
    const int first = from->metadata.first_generation, end = from->metadata.end_generation;
    if (from->generation == SK_NONE) from->generation = end;
    if (sk_reader_close(&reader) && (from->generation < first || from->generation > end))
        sk_fail(error, SK_BAD_INPUT, "--from asks for generation %d, but %s has generations %d to %d",
                from->generation, folder, first, end);
    return sk_ranks_agree(run->ranks, error);
}

static bool take_checkpoint(const sk_run *run, sk_path file, origin *from, sk_error *error) {
    const int wanted = from->generation;
    if (!sk_checkpoint_check(run->ranks, file.text, &from->metadata, error)) return false;
    from->path = file;
    from->generation = from->metadata.end_generation;
    return wanted == SK_NONE || wanted == from->generation ||
           sk_fail(error, SK_BAD_INPUT,
                   "%s holds only generation %d; for generation %d, give the run's folder", file.text,
                   from->generation, wanted);
}

static char *describe_parent(const char *folder, const origin *from) {
    cJSON *parent = cJSON_CreateObject();
    char *absolute = realpath(folder, NULL);
    cJSON_AddStringToObject(parent, "path", absolute ? absolute : folder);
    cJSON_AddStringToObject(parent, "run_id", from->metadata.run_id);
    cJSON_AddItemToObject(parent, "generation", sk_json_real(from->generation));
    char *text = sk_json_print(parent);
    cJSON_Delete(parent);
    free(absolute);
    return text;
}

static bool plan_branch(sk_run *run, origin *from, sk_error *error) {
    const sk_path given = split_origin(run->request->options.from, &from->generation);
    const bool exact = ask_rank_0(run, sk_file_is_checkpoint, given.text);
    const sk_path folder = (exact ? sk_folder_of : sk_folder_meant)(given.text);
    const bool latest = from->generation == SK_NONE && ask_rank_0(run, sk_folder_has_checkpoint, folder.text);
    if (!(exact    ? take_checkpoint(run, given, from, error)
          : latest ? find_checkpoint(run, folder.text, false, from, error)
                   : find_in_record(run, folder.text, from, error)))
        return false;
    const sk_config *parent = from->metadata.config;
    sk_config *config = parent ? config_after(run, parent, NULL, from->path.text, error) : NULL;
    if (!config) return false;
    run->metadata = sk_metadata_new(config, from->generation);
    run->metadata.parent = describe_parent(folder.text, from);
    const char *misfit = config->islands != parent->islands
                             ? "islands"
                             : sk_scenario_misfit(parent->scenarios[0], config->scenarios[0]);
    if (misfit)
        sk_fail(error, SK_BAD_INPUT, "--from cannot change %s: the saved populations would not fit", misfit);
    const char *unread = NULL;
    for (int island = 0; !misfit && !unread && island < config->islands; island++)
        unread =
            sk_scenario_founding_change(sk_config_island(parent, island), sk_config_island(config, island));
    if (unread)
        sk_fail(error, SK_BAD_INPUT,
                "--from cannot change %s, which only founding reads: the saved populations go on as they are",
                unread);
    if (config->max_generations && config->max_generations <= from->generation)
        sk_fail(error, SK_BAD_INPUT,
                "the new run starts at generation %d, and --generations is the total: give more than %d",
                from->generation, from->generation);
    return !error->count;
}

static bool claim_resources(sk_run *run, sk_error *error) {
    const sk_config *config = run->metadata.config;
    const sk_ranks *ranks = run->ranks;
    sk_run_check_task(run, error);
    if (!sk_ranks_agree(ranks, error) || !sk_machine_check_ranks(ranks->size, config->islands, error))
        return false;
    sk_machine_options options = {run->options.backend, run->options.threads, run->request->place};
    if (options.backend && !strcasecmp(options.backend, "cuda"))
        sk_config_check_world(config, "the run", "the backend cuda", error);
    else if (!sk_scenario_has_world(config->scenarios[0]) &&
             (!options.backend || !strcasecmp(options.backend, "auto")))
        options.backend = "cpu";
    if (!sk_machine_choose(&run->machine, ranks, options, error)) return false;
    run->first_island = sk_ranks_first(ranks, ranks->rank, config->islands);
    const int count = sk_ranks_first(ranks, ranks->rank + 1, config->islands) - run->first_island;
    const sk_estimate need = sk_estimate_make(config, run->first_island, run->first_island + count);
    const bool on_gpu = run->machine.backend == SK_CUDA;
    sk_machine_check_room(&run->machine, &need, error);
    run->recording.part_bytes = need.part;
    if (!sk_ranks_agree(ranks, error)) return false;
    sk_machine_announce(&run->machine, sk_run_messages(run), need.creatures);
    run->islands = SK_NEW(sk_island, run->island_count = count);
    run->batch_count = on_gpu && !sk_config_couples_islands(config) ? SK_MIN(count, SK_MOST_BATCHES) : 1;
    for (int b = 0, first = 0; b < run->batch_count; first += run->batches[b++].count)
        run->batches[b] = (sk_batch){.backend = sk_machine_backend(&run->machine),
                                     .islands = run->islands + first,
                                     .count = (count - first) / (run->batch_count - b),
                                     .threads = run->machine.threads,
                                     .log_every = config->tick_log_enabled ? config->tick_log_interval : 0};
    return true;
}

/* A replayed island has its parent's config. Packing and unpacking moves it under the new one. */
static void replay_island(sk_run *run, sk_reader *reader, const origin *from, int i) {
    sk_island then;
    sk_buffer bytes = {0};
    if (sk_replay(reader, &from->metadata, from->generation, run->first_island + i, run->batches[0].backend,
                  run->machine.threads, &then)) {
        sk_island_pack(&then, &bytes);
        if (!sk_island_unpack(&run->islands[i], run->metadata.config,
                              (sk_cursor){.data = bytes.data, .left = bytes.size}))
            sk_fail(reader->error, SK_FAILED, "island %d does not fit the new config", then.index);
    }
    sk_island_free(&then);
    sk_buffer_free(&bytes);
}

static bool populate(sk_run *run, const origin *from, sk_error *error) {
    const sk_config *config = run->metadata.config;
    if (run->request->original) {
        sk_copy_populate(run);
    } else if (*from->path.text) {
        if (from->metadata.config && !sk_agreement_check_parent(run->ranks, from->metadata.run_id, error))
            return false;
        sk_reader reader;
        sk_reader_open(&reader, from->path.text, error);
        for (int i = 0; i < run->island_count && !error->count; i++) {
            if (from->replayed)
                replay_island(run, &reader, from, i);
            else
                sk_checkpoint_island(&reader, config, from->generation, run->first_island + i,
                                     &run->islands[i]);
        }
        sk_reader_close(&reader);
    } else if (sk_agreement_check_files(run->ranks, config, error)) {
#pragma omp parallel for num_threads(run->machine.threads) if (run->island_count > 1)
        for (int i = 0; i < run->island_count; i++)
            sk_island_found(&run->islands[i], config, run->first_island + i);
        sk_founders_apply(run->islands, run->island_count, error);
    }
    for (int i = 0; from->metadata.config && i < run->island_count; i++) /* a branch has met no target yet */
        for (int k = 0; k < SK_MOST_KINDS; k++) run->islands[i].best[k] = NAN;
    const bool is_resumed = *from->path.text && !from->metadata.config,
               has_begun = is_resumed || run->request->original;
    if (!sk_ranks_agree(run->ranks, error) ||
        !sk_scheduled_genomes_load(run, run->metadata.end_generation + has_begun, error))
        return false;
    for (int i = 0; !has_begun && i < run->island_count; i++)
        sk_run_intervene(run, &run->islands[i], from->metadata.config);
    sk_machine_verify(&run->machine, run->batches[0].backend, run->islands, error);
    return sk_ranks_agree(run->ranks, error);
}

/* A record has the ancestors of its last generation alone, so a branch from an earlier one gets none. */
static bool take_pedigree(sk_run *run, const origin *from, sk_error *error) {
    const sk_config *parent = from->metadata.config;
    const bool is_inherited = !parent || sk_config_keeps_ancestors(parent);
    if (parent && is_inherited && from->generation && from->generation < from->metadata.end_generation)
        sk_warning(sk_run_messages(run),
                   "%s keeps only the ancestors of its last generation, so this run's lineages will start at "
                   "generation %d",
                   from->path.text, from->generation);
    if (!*from->path.text || !sk_config_keeps_ancestors(run->metadata.config)) return true;
    sk_pedigree *pedigree = &run->recording.record.pedigree;
    if (is_inherited) {
        sk_reader reader;
        sk_schema schema;
        if (sk_reader_open(&reader, from->path.text, error) && from->replayed && !run->ranks->rank)
            sk_checksum_check(&reader, &sk_schema_of_config(&schema, from->metadata.config)[SK_ANCESTORS], 1);
        sk_pedigree_read(pedigree, &reader, run->islands, run->island_count);
        sk_reader_close(&reader);
    }
    if (!sk_ranks_agree(run->ranks, error)) return false;
    if (parent) sk_pedigree_add_living(pedigree, run->ranks, &run->metadata, run->islands, run->island_count);
    return true;
}

static bool plan_room(sk_run *run, bool resumed, sk_error *error) {
    const char *folder = run->request->options.output ? run->folder.text : run->metadata.config->output_dir;
    if (!run->ranks->rank)
        sk_room_plan(&run->progress.room, &run->metadata, folder, !resumed, sk_run_messages(run), error);
    return sk_ranks_agree(run->ranks, error);
}

static void make_folder(sk_run *run, sk_error *error) {
    if (!(run->request->options.output ? sk_folder_make(run->folder.text, error)
                                       : sk_folder_make_dated(run->metadata.config, &run->folder, error)))
        return;
    run->recording.lock = sk_lock_take(run->folder.text, error);
    if (!error->count) sk_folder_check_unused(run->folder.text, error); /* a run may have just ended there */
}

/* A branch saves its state before its config: a config alone would start again from founders. */
static bool open_folder(sk_run *run, bool resumed, sk_error *error) {
    const sk_ranks *ranks = run->ranks;
    if (!ranks->rank && !resumed) make_folder(run, error);
    if (!sk_ranks_agree(ranks, error)) return false;
    sk_ranks_share(ranks, &run->folder, sizeof run->folder);
    sk_ranks_share(ranks, run->metadata.run_id, sizeof run->metadata.run_id);
    sk_launch_begin(ranks, &run->machine, &run->metadata);
    if (!ranks->rank) sk_folder_drop_temporaries(run->folder.text);
    if (!resumed && run->metadata.parent) {
        if (!sk_checkpoint_write(ranks, run->folder.text, &run->metadata, run->islands, run->island_count,
                                 &run->recording.record.pedigree, error))
            return false;
        run->recording.checkpoint = run->metadata.end_generation;
    }
    if (!ranks->rank) sk_folder_put_config(run->folder.text, run->metadata.config, error);

    return sk_ranks_agree(ranks, error) && sk_run_recover(run, error);
}

static bool plan(sk_run *run, bool resumed, origin *from, sk_error *error) {
    const sk_request *request = run->request;
    if (request->original) return sk_copy_plan(run, error);
    if (resumed) return plan_resumed(run, from, error);
    if (run->options.flags & SKERRY_RESUME)
        return sk_fail(
            error, SK_BAD_INPUT,
            "%s holds no run to resume; give a run's folder, or start from an earlier checkpoint with --from",
            run->folder.text);
    if (!(request->options.from ? plan_branch(run, from, error) : plan_fresh(run, error))) return false;
    return !request->options.output || run->ranks->rank || sk_folder_check_unused(run->folder.text, error);
}

bool sk_run_start(sk_run *run, sk_error *error) {
    const sk_request *request = run->request;
    if (request->options.output)
        run->folder = run->options.flags & SKERRY_RESUME ? sk_folder_meant(request->options.output)
                                                         : sk_path_in("", request->options.output);
    const bool resumed = run->options.flags & (SKERRY_RESUME | SKERRY_RESUME_IF_EXISTS) &&
                         ask_rank_0(run, sk_folder_holds_run, run->folder.text);
    const bool in_memory = !request->options.output && !(run->options.flags & SKERRY_DATED_OUTPUT);
    origin from = {0};
    run->recording.record = (sk_record){
        .ranks = run->ranks, .folder = in_memory ? NULL : run->folder.text, .metadata = &run->metadata};
    bool ok = plan(run, resumed, &from, error);
    ok = sk_ranks_agree(run->ranks, error) && ok &&
         sk_agreement_check_config(run->ranks, run->metadata.config, error) && claim_resources(run, error) &&
         (in_memory || plan_room(run, resumed, error)) && populate(run, &from, error) &&
         take_pedigree(run, &from, error) && (in_memory || open_folder(run, resumed, error));
    sk_metadata_free(&from.metadata);
    if (!ok) return false;
    const sk_config *config = run->metadata.config;
    sk_note(sk_run_messages(run), "%s %s: seed %" PRIu64 ", %d island%s on %d rank%s, from generation %d",
            resumed ? "resuming" : "running", in_memory ? "in memory" : run->folder.text, config->seed,
            config->islands, config->islands > 1 ? "s" : "", run->ranks->size,
            run->ranks->size > 1 ? "s" : "", run->metadata.end_generation);
    return true;
}

void sk_run_free(sk_run *run) {
    sk_driver_free(&run->loop.driver);
    sk_mail_free(&run->all.mail);
    for (int b = 0; b < run->batch_count; b++) {
        run->batches[b].backend->destroy(run->batches[b].backend);
        sk_batch_free(&run->batches[b]);
    }
    for (int i = 0; i < run->island_count; i++) sk_island_free(&run->islands[i]);
    free(run->islands);
    sk_island_free(&run->fetched);
    sk_scheduled_genomes_free(run);
    sk_record_free(&run->recording.record);
    sk_metadata_free(&run->metadata);
    sk_lock_release(run->recording.lock);
    sk_progress_free(&run->progress);
    sk_buffer_free(&run->columns);
    sk_buffer_free(&run->values);
    free(run);
}
