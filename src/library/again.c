#include "library/again.h"

#include "config/task.h"
#include "core/memory.h"
#include "core/text.h"
#include "experiment/response.h"
#include "io/collect.h"
#include "io/folder.h"
#include "io/record_part.h"
#include "library/bookmark.h"
#include "library/maps.h"

enum { MOST_CELLS = 1000, MOST_TICKS_BETWEEN_FRAMES = 1000000000 };

bool sk_again_open(sk_again *a, const skerry_recorded *at, sk_error *error) {
    const sk_node_place place = sk_node_find_in_job(&sk_lone_rank);
    *a = (sk_again){.at = *at};
    const bool is_open = sk_reader_open_run(&a->record, at->record, error);
    a->record.progress = at->progress;
    a->record.context = at->context;
    return is_open && sk_metadata_read(&a->metadata, &a->record) &&
           sk_machine_choose(&a->machine, &sk_lone_rank,
                             (sk_machine_options){at->backend, at->threads, &place}, error);
}

bool sk_again_close(sk_again *a) {
    const sk_error *error = a->record.error;
    sk_driver_free(&a->driver);
    if (a->batch.backend) a->batch.backend->destroy(a->batch.backend);
    sk_batch_free(&a->batch);
    sk_island_free(&a->island);
    sk_metadata_free(&a->metadata);
    return sk_reader_close(&a->record) && !error->count;
}

static bool check_place(const sk_again *a, sk_error *error) {
    const sk_metadata *metadata = &a->metadata;
    if (metadata->end_generation == metadata->first_generation)
        sk_fail(error, SK_BAD_INPUT, "%s has recorded no generation yet", a->at.record);
    else if (a->at.generation < metadata->first_generation || a->at.generation >= metadata->end_generation)
        sk_fail(error, SK_BAD_INPUT, "--generation must be one of the record's: %d to %d",
                metadata->first_generation, metadata->end_generation - 1);
    if (a->at.island < 0 || a->at.island >= metadata->config->islands)
        sk_fail(error, SK_BAD_INPUT, "--island is %d, but the islands are 0 to %d", a->at.island,
                metadata->config->islands - 1);
    return sk_metadata_check_results(metadata, a->at.record, error) && !error->count;
}

/* Plays and scores the island's next generation. */
static bool play(sk_again *a) {
    sk_error *error = a->record.error;
    sk_reader_tell(&a->record, "generation", a->island.generation - a->first, a->end - a->first);
    if (!(a->at.stop && *a->at.stop) && sk_replay_play(&a->record, &a->driver)) return true;
    if (!error->count) sk_fail(error, SK_STOPPED, "the replay was asked to stop");
    return false;
}

/* Sets the island to how it stood before the generation asked for, from which `count` will be played. */
static bool reach(sk_again *a, int count) {
    sk_machine_announce(&a->machine, a->messages,
                        sk_estimate_make(a->metadata.config, a->at.island, a->at.island + 1).creatures);
    a->batch = (sk_batch){.backend = sk_machine_backend(&a->machine),
                          .islands = &a->island,
                          .count = 1,
                          .threads = a->machine.threads};
    a->source = (sk_replay_source){&a->record, &a->island};
    a->driver = (sk_driver){
        .batches = &a->batch, .batch_count = 1, .peers = sk_replay_peers(&a->source), .cancel = a->at.stop};
    const int archived = sk_replay_start(&a->record, a->at.generation);
    bool ok = sk_bookmark_take(a->at.bookmark, &a->metadata, a->at.island, archived, a->at.generation,
                               &a->island) ||
              sk_replay(&a->record, &a->metadata, archived, a->at.island, a->batch.backend, a->batch.threads,
                        &a->island);
    a->first = a->island.generation;
    a->end = a->at.generation + count;
    while (ok && a->island.generation < a->at.generation && (ok = play(a)))
        sk_replay_breed(&a->record, &a->driver);
    if (ok && a->island.generation > a->first) sk_bookmark_set(a->at.bookmark, &a->metadata, &a->island);
    return ok;
}

static bool check_span(const sk_again *a, int count, int episode, int every, int least_every,
                       sk_error *error) {
    const sk_config *config = a->metadata.config;
    const int left = a->metadata.end_generation - a->at.generation;
    if (count < 1 || count > left)
        sk_fail(error, SK_BAD_INPUT,
                "--count is %d, but must be from 1 to %d, which reaches the record's end", count, left);
    if (every < least_every || every > MOST_TICKS_BETWEEN_FRAMES)
        return sk_fail(error, SK_BAD_INPUT, "--every is %d, but must be from %d to %d", every, least_every,
                       MOST_TICKS_BETWEEN_FRAMES);
    sk_scheduled scheduled = {0};
    const int episodes = sk_schedule_at(config, a->at.island, a->at.generation, &scheduled)->worlds;
    sk_scheduled_free(&scheduled);
    if (episode < 0 || episode >= episodes)
        sk_fail(error, SK_BAD_INPUT, "--episode is %d, but the episodes are 0 to %d", episode, episodes - 1);
    return !error->count;
}

static bool check_ticks(const sk_again *a, int count, int episode, int every, sk_error *error) {
    if (!check_span(a, count, episode, every, 1, error)) return false;
    sk_config logged = *a->metadata.config;
    logged.tick_log_enabled = true;
    logged.tick_log_interval = every;
    logged.max_generations = logged.log_interval = logged.archive_interval = 1;
    const sk_estimate one = sk_estimate_make(&logged, a->at.island, a->at.island + 1);
    const double need = one.memory + (count - 1) * one.disk_per_generation;
    if (need > sk_memory_at_hand(1))
        sk_fail(error, SK_BAD_INPUT,
                "every tick of that island needs about %s of memory, but %s is at hand; --every keeps fewer",
                sk_word_bytes(need).text, sk_word_bytes(sk_memory_at_hand(1)).text);
    return !error->count;
}

/* The replay's record is a run of one island, whose parent is the original. */
static void write_record(sk_again *a, int count, const sk_rows *rows, const char *folder, sk_error *error) {
    sk_metadata *metadata = &a->metadata;
    sk_record_part part = {.first = a->at.generation, .end = a->at.generation + count};
    free(metadata->parent);
    metadata->parent =
        sk_format("{\"run_id\": \"%s\", \"generation\": %d, \"island\": %d, \"episode\": %d}\n",
                  metadata->run_id, a->at.generation, a->at.island, a->batch.log_episode);
    metadata->config->tick_log_enabled = true;
    metadata->config->tick_log_interval = a->batch.log_every;
    if (sk_folder_make(folder, error) &&
        sk_record_part_write(&sk_lone_rank, sk_path_in(folder, "run.h5").text, metadata, rows, &part, error))
        sk_folder_put_config(folder, metadata->config, error);
}

void sk_again_write_ticks(sk_again *a, int count, int episode, int every, bool food, const char *folder) {
    sk_error *error = a->record.error;
    sk_rows rows = {0};
    a->metadata.config->tick_log_food |= food;
    a->metadata.config->log_lives = SK_LOG_ALL_LIVES;
    bool ok = sk_config_check_world(a->metadata.config, a->at.record, "a replay of ticks", error) &&
              check_place(a, error) && check_ticks(a, count, episode, every, error) &&
              sk_folder_check_unused(folder, error) && reach(a, count);
    a->batch.log_every = every;
    a->batch.log_episode = episode;
    for (int done = 0; ok && done < count; done++) {
        if (done) sk_replay_breed(&a->record, &a->driver);
        sk_collect_state(&rows.tables[SK_ARCHIVE], &a->island);
        if ((ok = play(a))) sk_collect_batch(&rows, &a->batch, true);
    }
    if (ok) write_record(a, count, &rows, folder, error);
    sk_rows_free(&rows);
}

typedef struct {
    const sk_again *again;
    skerry_map_reader *read;
} map_reading;

static void show_maps(void *context, const sk_world *world) {
    const map_reading *to = context;
    const sk_island *island = &to->again->island;
    skerry_map maps[SK_COUNT(island->scenario->maps)];
    for (int m = 0; m < island->scenario->map_count; m++)
        maps[m] = sk_map_publish(island->scenario, world, m);
    to->read(to->again->at.context, island->generation, world->status.tick - 1, maps,
             island->scenario->map_count);
}

void sk_again_read_maps(sk_again *a, int count, int episode, int every, skerry_map_reader *read) {
    sk_error *error = a->record.error;
    map_reading to = {a, read};
    bool ok = sk_config_check_world(a->metadata.config, a->at.record, "a replay of maps", error) &&
              check_place(a, error) && check_span(a, count, episode, every, 0, error) && reach(a, count);
    a->batch.whole = true;
    a->batch.onlooker = (sk_onlooker){.see = show_maps, .context = &to, .episode = episode, .every = every};
    for (int done = 0; ok && done < count; done++) {
        if (done) sk_replay_breed(&a->record, &a->driver);
        ok = episode < a->island.scenario->worlds
                 ? play(a)
                 : sk_fail(error, SK_BAD_INPUT, "generation %d has no episode %d", a->island.generation,
                           episode);
    }
    a->batch.onlooker = (sk_onlooker){0};
}

static int find_kind(const sk_scenario *world, const char *flag, const char *name, sk_error *error) {
    const char *nearest = NULL;
    for (int k = 0; k < world->kind_count; k++) {
        if (!strcmp(name, world->kinds[k].name)) return k;
        sk_keep_nearest(name, world->kinds[k].name, &nearest);
    }
    sk_fail(error, SK_BAD_INPUT, "%s is %s, but there is no such kind; the nearest is %s", flag, name,
            nearest);
    return SK_NONE;
}

void sk_again_write_response(sk_again *a, const char *kind, const char *other, int cells, const char *file) {
    sk_error *error = a->record.error;
    const sk_scenario *world = a->metadata.config->scenarios[0];
    if (!sk_config_check_world(a->metadata.config, a->at.record, "a probe", error)) return;
    const int k = find_kind(world, "--kind", kind, error), around = find_kind(world, "--other", other, error);
    if (cells < 1 || cells > MOST_CELLS)
        sk_fail(error, SK_BAD_INPUT, "--cells is %d, but must be from 1 to %d", cells, MOST_CELLS);
    if (sk_file_exists(file)) sk_fail(error, SK_BAD_INPUT, "%s already exists; give another --output", file);
    if (!check_place(a, error) || !reach(a, 1) || !play(a)) return;
    sk_csv csv;
    if (!a->island.populations[k].count) {
        sk_fail(error, SK_BAD_INPUT, "no %s with a brain lives in generation %d of island %d", kind,
                a->at.generation, a->at.island);
    } else if (sk_csv_open(&csv, file, error)) {
        sk_response_write(&a->island, k, around, cells, &csv);
        sk_csv_close(&csv, error);
    }
}
