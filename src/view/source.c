#include "view/source.h"

#include "config/dispersal.h"
#include "config/json.h"
#include "config/task.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/checkpoint.h"
#include "io/folder.h"
#include "io/founders.h"
#include "io/genome_file.h"
#include "io/journal.h"
#include "io/replay.h"
#include "island/interventions.h"

#include <string.h>

static sk_path file_in(const sk_source *source, const char *name) {
    return sk_path_in(source->folder.text, name);
}

/* Islands borrow the config, so the first one read stays. */
static bool adopt_config(sk_source *source, sk_config **config, sk_error *error) {
    if (!sk_config_check_world(*config, source->name, "the viewer", error)) return false;
    if (!source->config) {
        source->config = *config;
        *config = NULL;
        return true;
    }
    char *change = sk_config_first_change(source->config, *config);
    const bool same = !change || sk_fail(error, SK_BAD_INPUT,
                                         "%s now holds another run (%s differs); start the viewer again",
                                         source->name, change);
    free(change);
    return same;
}

static bool open_record(sk_source *source, sk_error *error) {
    sk_metadata metadata = {0};
    source->is_open = true;
    source->knows_beginning = false;
    const bool ok = sk_reader_open(&source->record, source->path.text, error) &&
                    sk_metadata_read(&metadata, &source->record) &&
                    (!strcmp(sk_reader_text(&source->record, "contents"), "run") ||
                     sk_fail(error, SK_BAD_INPUT, "%s is not a run's record; give the run's folder",
                             source->path.text)) &&
                    sk_metadata_check_results(&metadata, source->name, error);
    if (ok) {
        source->first = metadata.first_generation;
        source->recorded = metadata.end_generation;
        source->first_is_saved = sk_metadata_archives_first(&metadata);
    }
    source->record.failed = !ok || !adopt_config(source, &metadata.config, error);
    sk_metadata_free(&metadata);
    return !source->record.failed;
}

/* Before a run has rows it has a config and, if it branches from another, a checkpoint. */
static bool read_beginning(sk_source *source, sk_error *error) {
    const sk_path checkpoint = file_in(source, SK_CHECKPOINT), file = file_in(source, "config.json");
    sk_metadata metadata = {0};
    if (sk_file_exists(checkpoint.text)) {
        sk_reader reader;
        if (sk_reader_open(&reader, checkpoint.text, error) && sk_metadata_read(&metadata, &reader))
            sk_metadata_check_results(&metadata, source->name, error);
        sk_reader_close(&reader);
    } else if (!sk_file_exists(file.text)) {
        sk_fail(error, SK_BAD_INPUT, "%s is not a run's folder: it has neither run.h5 nor config.json",
                source->name);
    } else {
        cJSON *tree = sk_json_load(file.text, error);
        metadata.config = tree ? sk_config_read(tree, file.text, 1, 0, error) : NULL;
        cJSON_Delete(tree);
    }
    source->first_is_saved = metadata.parent != NULL;
    source->first = source->recorded = metadata.parent ? metadata.end_generation : 0;
    source->knows_beginning = !error->count && adopt_config(source, &metadata.config, error);
    sk_metadata_free(&metadata);
    return source->knows_beginning;
}

/* A run writes its record about once a minute, but says every second how far it has got. */
static int generations_done(const sk_source *source) {
    sk_error ignored = {0};
    cJSON *status = sk_json_load(file_in(source, "status.json").text, &ignored);
    const cJSON *item = sk_json_get(status, "generation");
    uint64_t done = 0;
    if (!cJSON_IsRaw(item) || !sk_parse_whole(item->valuestring, &done) || done > SK_MOST_GENERATIONS)
        done = 0;
    cJSON_Delete(status);
    sk_error_clear(&ignored);
    return (int)done;
}

bool sk_source_is_current(const sk_source *source) {
    struct stat now;
    return !source->is_open || (!stat(source->path.text, &now) && now.st_ino == source->opened.st_ino &&
                                now.st_mtim.tv_sec == source->opened.st_mtim.tv_sec &&
                                now.st_mtim.tv_nsec == source->opened.st_mtim.tv_nsec);
}

void sk_source_rest(sk_source *source) {
    if (!source->is_open) return;
    source->record.failed = true; /* its parts may rightly be gone by now */
    sk_reader_close(&source->record);
    source->is_open = false;
}

bool sk_source_refresh(sk_source *source, sk_error *error) {
    if (!*source->folder.text) return true;
    source->running = sk_folder_is_locked(source->folder.text); /* asked first: a run may end meanwhile */
    if (source->record.failed || !sk_source_is_current(source)) sk_source_rest(source);
    source->record.error = error;
    if (!source->is_open && !stat(source->path.text, &source->opened) && !open_record(source, error))
        return false;
    if (!(source->is_open && sk_source_has_rows(source)) && !source->knows_beginning &&
        !read_beginning(source, error))
        return false;
    source->end = SK_MAX(SK_MAX(source->recorded, source->first + 1), generations_done(source));
    return true;
}

bool sk_source_of_run(sk_source *source, const char *path, sk_error *error) {
    *source = (sk_source){.name = path, .folder = sk_folder_meant(path)};
    struct stat found;
    source->path =
        !stat(path, &found) && S_ISREG(found.st_mode) ? sk_path_in("", path) : file_in(source, "run.h5");
    return sk_source_refresh(source, error);
}

void sk_source_of_config(sk_source *source, const char *name, sk_config *config) {
    *source = (sk_source){.name = name,
                          .config = config,
                          .end = config->max_generations ? config->max_generations : SK_MOST_GENERATIONS};
}

void sk_source_free(sk_source *source) {
    sk_source_rest(source);
    sk_config_free(source->config);
    source->config = NULL;
}

int sk_source_start(sk_source *source, int generation) {
    const int archived = sk_source_has_rows(source) ? sk_replay_start(&source->record, generation) : 0;
    return SK_MAX(archived, source->first);
}

/* A replay or an export may hold only some of a run's islands. */
static bool check_held(sk_source *source, int generation, int index, sk_error *error) {
    const sk_table *table = &sk_tables[SK_GENERATIONS];
    return sk_reader_seek(&source->record, table, generation, index) <
               sk_reader_seek(&source->record, table, generation, index + 1) ||
           sk_fail(error, SK_BAD_INPUT, "%s does not hold island %d at generation %d", source->name, index,
                   generation);
}

int sk_source_tiles(const sk_source *source) {
    const sk_config *config = source->config;
    return config->islands > 1 && sk_scenario_is_tiled(config->scenarios[0]) ? config->islands : 0;
}

bool sk_source_intervene(sk_source *source, sk_island *island, sk_error *error) {
    if (island->generation < source->recorded) {
        sk_journal_repeat_interventions(&source->record, island);
        return true;
    }
    const sk_schedule *schedule = &source->config->schedule;
    for (const sk_change *item = schedule->changes; item < schedule->changes + schedule->count; item++) {
        if (item->setting || !sk_change_is_due(item, island->index, island->generation)) continue;
        const sk_kind *kind = &source->config->scenarios[0]->kinds[item->kind];
        sk_genome_list list = item->genomes
                                  ? sk_genome_file_load(item->genomes, kind, &kind->neat.form, error)
                                  : (sk_genome_list){0};
        if (!error->count) sk_interventions_apply(island, item, list.genomes, list.count);
        sk_genome_list_free(&list);
    }
    return !error->count;
}

bool sk_source_island(sk_source *source, int generation, int index, sk_island *island, sk_error *error) {
    if (generation == source->first && !source->first_is_saved) {
        sk_island_found(island, source->config, index);
        if (!sk_founders_apply(island, 1, error)) return false;
        return sk_source_intervene(source, island, error);
    }
    if (sk_source_has_rows(source))
        return check_held(source, generation, index, error) &&
               sk_checkpoint_island(&source->record, source->config, generation, index, island);
    sk_reader reader;
    sk_reader_open(&reader, file_in(source, SK_CHECKPOINT).text, error);
    sk_checkpoint_island(&reader, source->config, generation, index, island);
    return sk_reader_close(&reader);
}
