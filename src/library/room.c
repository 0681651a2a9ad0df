#include "library/room.h"

#include "core/clock.h"
#include "core/text.h"
#include "io/checkpoint.h"
#include "library/estimate.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#define SECONDS_BETWEEN_ASKING 1.0

/* For the files' own headers, and for the small files. */
enum { SPARE_BYTES = 4 << 20 };

/* On the disk of `folder`, or of the nearest folder above it that exists. Infinite where it cannot be told.
 */
static double free_bytes(const char *folder) {
    sk_path path = sk_path_in("", *folder ? folder : ".");
    while (!sk_file_exists(path.text) && strcmp(path.text, sk_path_folder(path.text).text) != 0)
        path = sk_path_folder(path.text);
    struct statvfs disk;
    return statvfs(path.text, &disk) || !disk.f_blocks ? INFINITY
                                                       : (double)disk.f_bavail * (double)disk.f_frsize;
}

/* Three checkpoints exist for a moment, and the rows that are coming may hold a fourth as their archive. Any
 * ancestors are in those three, in two parts and in the merged record. */
static double bytes_needed(double coming, double checkpoint, double ancestors) {
    return 2 * coming + 4 * checkpoint + 6 * ancestors + SPARE_BYTES;
}

bool sk_room_plan(sk_room *room, const sk_metadata *metadata, const char *folder, bool is_new, sk_messages to,
                  sk_error *error) {
    const sk_config *config = metadata->config;
    const sk_estimate young = sk_estimate_make(config, 0, config->islands);
    *room = (sk_room){.per_generation = young.first_disk_per_generation,
                      .checkpoint = young.checkpoint,
                      .ancestors = young.ancestors};
    if (!is_new) return true;
    const int first = metadata->end_generation, end = config->max_generations;
    const bool has_end = end && !sk_config_has_target(config);
    const int generations = has_end ? end - first : 1;
    const sk_estimate grown = sk_estimate_grown(config, first, first + generations);
    const double least = bytes_needed(room->per_generation * generations, room->checkpoint, grown.ancestors),
                 at_hand = free_bytes(folder);
    if (least > at_hand)
        return sk_fail(
            error, SK_BAD_INPUT,
            "this run needs about %s of disk, which is twice its record, but %s has %s free; %sraise "
            "log_interval or archive_interval, log fewer ticks, or play fewer generations (with "
            "--generations 0 it stops in time)",
            sk_word_bytes(least).text, folder, sk_word_bytes(at_hand).text,
            sk_config_keeps_ancestors(config) ? "" : "set log_lives to ancestors, ");
    if (!has_end) return true;
    const double most =
        bytes_needed(grown.disk_per_generation * generations, grown.checkpoint, grown.ancestors);
    if (most > at_hand)
        sk_warning(to,
                   "as genomes and populations grow, this run may need up to %s of disk, but %s is free; it "
                   "will save and stop in time",
                   sk_word_bytes(most).text, sk_word_bytes(at_hand).text);
    return true;
}

static double pedigree_bytes(const sk_record *record) {
    return sk_record_part_bytes(record->metadata, &record->pedigree_part);
}

static void ask_disk(sk_room *room, const sk_record *record) {
    struct stat found;
    if (room->asked > 0 && room->written == sk_record_written(record) &&
        sk_clock() - room->asked < SECONDS_BETWEEN_ASKING)
        return;
    room->free = free_bytes(record->folder);
    room->asked = sk_clock();
    room->written = sk_record_written(record);
    if (!stat(sk_path_in(record->folder, SK_CHECKPOINT).text, &found))
        room->checkpoint = (double)found.st_size - pedigree_bytes(record);
}

bool sk_room_is_short(sk_room *room, const sk_recording *recording, int ahead) {
    const sk_record *record = &recording->record;
    const sk_config *config = record->metadata->config;
    const int done = record->metadata->end_generation;
    ask_disk(room, record);
    sk_schema schema;
    const sk_table *tables = sk_schema_of_config(&schema, config);
    double unsaved = 0, saved = 0, lives = 0; /* this rank's islands stand for all */
    for (int t = 0; t < SK_TABLE_COUNT; t++) {
        const bool is_pruned = sk_config_keeps_ancestors(config) && (t == SK_POPULATION || t == SK_BIRTHS);
        const size_t held = tables[t].is_packed ? sizeof(uint64_t) : tables[t].row_size;
        *(is_pruned ? &lives : &unsaved) += (double)record->rows.tables[t].size / (double)held *
                                            (double)sk_table_stored_size(&tables[t]) * config->islands /
                                            recording->island_count;
    }
    /* A pedigree grows by no more than the new lives, and seldom by more than a young one's whole size. */
    const double ancestors = pedigree_bytes(record) + SK_MIN(lives, room->ancestors);
    for (int p = 0; p < record->part_count; p++)
        saved += sk_record_part_bytes(record->metadata, &record->parts[p]);
    if (done > room->written) room->per_generation = unsaved / (done - room->written);
    if (config->max_generations) ahead = SK_MIN(ahead, config->max_generations - done);
    return room->free < SK_MAX(saved - record->stale_bytes, 0) +
                            bytes_needed(unsaved + ahead * room->per_generation, room->checkpoint, ancestors);
}
