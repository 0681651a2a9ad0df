#include "library/mend.h"

#include "core/memory.h"
#include "io/checkpoint.h"
#include "io/recovery.h"
#include "io/replay.h"
#include "library/estimate.h"
#include "library/interventions.h"

#include <unistd.h>

/* A second run of the same islands, through one gap. It writes parts, but no checkpoint and no index. */
typedef struct {
    sk_recording recording; /* first, since the recorder's context points to it */
    sk_metadata metadata;   /* the run's, borrowed, but with an end_generation of its own */
    sk_run *run;
    const sk_gap *gap;
    sk_island *islands;
} mending;

static bool refuse(const sk_gap *gap, const char *reason, sk_error *error) {
    for (const char *line = gap->causes; *line; line = strchr(line, '\n') + 1)
        sk_fail(error, SK_BAD_INPUT, "%.*s", (int)strcspn(line, "\n"), line);
    return sk_fail(
        error, SK_BAD_INPUT,
        "generations %d to %d cannot be played again, since %s; restore the file, or go on in a new "
        "folder with --from",
        gap->first, gap->end - 1, reason);
}

/* A saved state has a checksum of its own, so one in a damaged file may well be sound. */
static bool load_saved(const mending *m, const char *path, int i) {
    sk_error ignored = {0};
    sk_reader reader;
    const bool loaded = sk_reader_open(&reader, path, &ignored) &&
                        !strcmp(sk_reader_text(&reader, "run_id"), m->metadata.run_id) &&
                        sk_checkpoint_island(&reader, m->metadata.config, m->gap->first,
                                             m->run->first_island + i, &m->islands[i]);
    if (!loaded) sk_island_free(&m->islands[i]);
    sk_reader_close(&reader);
    sk_error_clear(&ignored);
    return loaded;
}

static bool load_island(const mending *m, sk_reader *earlier, int i) {
    const sk_run *run = m->run;
    bool loaded = load_saved(m, sk_path_in(run->folder.text, SK_PREVIOUS_CHECKPOINT).text, i);
    for (int d = 0; !loaded && d < m->gap->damaged_count; d++)
        loaded = load_saved(m, m->gap->damaged[d].text, i);
    return loaded || sk_replay(earlier, &m->metadata, m->gap->first, run->first_island + i,
                               run->batches[0].backend, run->machine.threads, &m->islands[i]);
}

/* Collective: whether `holds` is true on every rank. */
static bool on_all_ranks(const sk_ranks *ranks, bool holds) {
    double fails = !holds;
    sk_ranks_most(ranks, &fails, 1);
    return fails == 0;
}

/* Brings the islands to the gap's first generation. */
static bool load_islands(const mending *m, sk_error *error) {
    const sk_run *run = m->run;
    const sk_record *record = &m->recording.record;
    sk_path index = sk_path_temporary(sk_path_in(run->folder.text, "run.h5").text);
    if (!run->ranks->rank)
        sk_record_parts_index(index.text, &m->metadata, record->parts, record->part_count, error);
    sk_ranks_share(run->ranks, &index, sizeof index);
    if (!sk_ranks_agree(run->ranks, error)) return false;
    sk_error ignored = {0};
    sk_reader earlier;
    bool loaded = sk_reader_open(&earlier, index.text, &ignored);
    for (int i = 0; loaded && i < run->island_count; i++) loaded = load_island(m, &earlier, i);
    sk_reader_close(&earlier);
    sk_error_clear(&ignored);
    loaded = on_all_ranks(run->ranks, loaded);
    if (!run->ranks->rank) unlink(index.text);
    return loaded || refuse(m->gap, "no saved state leads to them", error);
}

/* Gives each damaged file a second name in the run's folder, which nothing removes. */
static bool keep_damaged(const mending *m, sk_error *error) {
    for (int d = 0; d < m->gap->damaged_count && !m->run->ranks->rank; d++) {
        const char *path = m->gap->damaged[d].text, *name = basename(path);
        char *kept = sk_format("%.*sdamaged.h5", (int)(strlen(name) - strlen("h5")), name);
        sk_file_twin(path, sk_path_in(m->run->folder.text, kept).text, error);
        free(kept);
    }
    return sk_ranks_agree(m->run->ranks, error);
}

/* The last part waits until the islands are known to have come out right. */
static bool save(void *context, sk_save how, sk_error *error) {
    mending *m = context;
    (void)how;
    return m->metadata.end_generation == m->gap->end || sk_record_cut(&m->recording.record, error);
}

static void vote(void *context, sk_sync_flags *mine) {
    const sk_run *run = context;
    if (run->options.stop && *run->options.stop) mine->stop = SK_STOP_SIGNAL;
}

static sk_batch batch_of(const mending *m, int first, int count) {
    return (sk_batch){.backend = m->run->batches[0].backend,
                      .islands = m->islands + first,
                      .count = count,
                      .threads = m->run->machine.threads,
                      .log_every = m->run->batches[0].log_every};
}

static sk_status play(mending *m, sk_error *error) {
    sk_run *run = m->run;
    sk_ranked_islands all = {{.ranks = run->ranks}, m->metadata.config};
    sk_batch batch = batch_of(m, 0, run->island_count);
    sk_loop loop = {.driver = {.batches = &batch,
                               .batch_count = 1,
                               .peers = sk_peers_of_ranks(&all),
                               .recorder = sk_recording_recorder(&m->recording, SK_PART_GENERATIONS)},
                    .observer = {.context = run,
                                 .cancel = run->options.stop,
                                 .vote = vote,
                                 .bred = sk_run_intervene_after_breeding}};
    loop.driver.recorder.save = save;
    sk_loop_begin(&loop);
    const sk_status status = sk_loop_run(&loop, m->gap->end, error);
    sk_driver_free(&loop.driver);
    sk_batch_free(&batch);
    sk_mail_free(&all.mail);
    return status;
}

static bool is_as_checkpointed(const mending *m, int i) {
    sk_buffer again = {0}, saved = {0};
    for (int k = 0; k < m->islands[i].plan.kind_count; k++) {
        if (!m->islands[i].plan.kinds[k].thinks) continue;
        sk_population_pack(&m->islands[i].populations[k], &again);
        sk_population_pack(&m->run->islands[i].populations[k], &saved);
    }
    const bool same =
        again.size == saved.size && (!saved.size || !memcmp(again.data, saved.data, saved.size));
    sk_buffer_free(&again);
    sk_buffer_free(&saved);
    return same;
}

static bool plays_on_as_recorded(const mending *m, int i) {
    sk_error ignored = {0};
    sk_reader next;
    sk_batch batch = batch_of(m, i, 1);
    sk_driver driver = {.batches = &batch, .batch_count = 1};
    const bool same = sk_reader_open(&next, m->gap->next.text, &ignored) && sk_replay_play(&next, &driver);
    sk_driver_free(&driver);
    sk_batch_free(&batch);
    sk_reader_close(&next);
    sk_error_clear(&ignored);
    return same;
}

static bool came_out_right(const mending *m) {
    bool right = m->metadata.end_generation == m->gap->end;
    for (int i = 0; right && i < m->run->island_count; i++)
        right = *m->gap->next.text ? plays_on_as_recorded(m, i) : is_as_checkpointed(m, i);
    return on_all_ranks(m->run->ranks, right);
}

static bool play_again(mending *m, sk_error *error) {
    const sk_gap *gap = m->gap;
    sk_record *record = &m->recording.record;
    const int sound_parts = record->part_count;
    const sk_messages to = sk_run_messages(m->run);
    for (const char *line = gap->causes; *line; line = strchr(line, '\n') + 1)
        sk_warning(to, "%.*s", (int)strcspn(line, "\n"), line);
    sk_warning(to, "playing generations %d to %d again", gap->first, gap->end - 1);
    const sk_status status = play(m, error);
    if (status == SK_STOPPED && sk_record_cut(record, error)) {
        sk_note(to, "stopped at generation %d of those, and saved", m->metadata.end_generation);
        sk_fail(error, SK_STOPPED, "the record is not whole yet; resume again to go on");
    }
    if (error->count) return false;
    if (came_out_right(m)) return sk_record_cut(record, error);
    for (int p = sound_parts; p < record->part_count && !record->ranks->rank; p++)
        unlink(sk_record_part_path(record->folder, &m->metadata, &record->parts[p]).text);
    return refuse(gap, "they do not lead to the generation that follows them", error);
}

static bool fill_gap(void *context, const sk_gap *gap, sk_error *error) {
    sk_run *run = context;
    if (run->options.task || sk_recording_was_given_fitness(&run->metadata, gap->first, gap->end))
        return refuse(gap, "a callback gave their fitness", error);
    sk_record *record = &run->recording.record;
    mending m = {run->recording, run->metadata, run, gap, SK_NEW(sk_island, run->island_count)};
    m.metadata.end_generation = gap->first;
    m.recording.record.metadata = m.recording.metadata = &m.metadata;
    m.recording.record.rows = (sk_rows){0};
    m.recording.islands = m.islands;
    m.recording.island_count = run->island_count;
    const bool filled = load_islands(&m, error) && keep_damaged(&m, error) && play_again(&m, error);
    record->parts = m.recording.record.parts;
    record->part_count = m.recording.record.part_count;
    sk_rows_free(&m.recording.record.rows);
    for (int i = 0; i < run->island_count; i++) sk_island_free(&m.islands[i]);
    free(m.islands);
    return filled;
}

bool sk_run_recover(sk_run *run, sk_error *error) {
    return sk_record_recover(&run->recording.record, fill_gap, run, error);
}
